"""The fields of an issue or a merge request."""

from webenv.world import Row
from webenv_sites.gitlab.access import Project
from webenv_sites.gitlab.fields import DESCRIPTION
from webenv_sites.gitlab.tickets import ISSUE, Kind, Ticket
from webenv_sites.kit import Fields
from webenv_sites.kit.fields import Choice, Choices, Date, Field, Text

WORDING: Fields = {"title": Text("Title", longest=255), "description": DESCRIPTION}


def planning_fields(project: Project, kind: Kind, ticket: Ticket | None = None) -> dict[str, Field]:
    """Members and active milestones are offered, and also whatever the ticket has now."""
    fields: dict[str, Field] = {
        part: Choices(
            part.capitalize(), options=person_options(project.members + (ticket.people(part) if ticket else []))
        )
        for part in kind.parts
    }
    fields["labels"] = Choices("Labels", options=label_options(project))
    milestones = milestone_options(project, ticket.milestone_id if ticket else None)
    fields["milestone_id"] = Choice("Milestone", options=milestones, required=False, blank="No milestone")
    if kind is ISSUE:
        fields["due_date"] = Date("Due date", required=False)
    return fields


def current_values(ticket: Ticket) -> Row:
    return Row(dict(ticket) | {name: ticket.ids(name) for name in (*ticket.kind.parts, "labels")})


def person_options(people: list[Row]) -> dict[int, str]:
    return {person.id: f"{person.name} @{person.username}" for person in people}


def label_options(project: Project) -> dict[int, str]:
    labels = project.db.all("SELECT id, name FROM labels WHERE project_id = ? ORDER BY name", project.id)
    return {label.id: label.name for label in labels}


def milestone_options(project: Project, also: int | None = None) -> dict[int, str]:
    sql = "SELECT id, title FROM milestones WHERE project_id = ? AND (state = 'active' OR id = ?) ORDER BY number"
    return {milestone.id: milestone.title for milestone in project.db.all(sql, project.id, also)}
