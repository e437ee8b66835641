"""A project's board: its issues as cards, in lists by label."""

from dataclasses import dataclass

from starlette.responses import Response

from webenv.world import Row
from webenv_sites.gitlab.access import Project
from webenv_sites.gitlab.tickets import ISSUE, Ticket
from webenv_sites.gitlab.views.routing import ProjectRouter
from webenv_sites.gitlab.views.ticket_forms import label_options
from webenv_sites.gitlab.views.ticket_lists import described, ticket_matches
from webenv_sites.kit import Visit
from webenv_sites.kit.fields import Choice, Text

router = ProjectRouter()

_MOST_CARDS = 15
_NEWEST = "tickets.number DESC"
_HAS_LABEL = "EXISTS (SELECT 1 FROM issue_labels WHERE issue_id = tickets.id AND label_id IN ({}))"


@dataclass(frozen=True)
class Lane:
    key: str
    """`open`, `closed` or a label's id."""
    title: str
    color: str | None
    total: int
    cards: list[Row]


@router.form("/-/boards")
def board(visit: Visit, project: Project) -> Response:
    """Posting adds a list."""
    if visit.is_post:
        project.require("plan")
    form = visit.form({"label": _new_list(project)})
    if form.accepted:
        last = visit.db.value("SELECT max(position) FROM board_lists WHERE project_id = ?", project.id) or 0
        visit.db.insert("board_lists", label_id=form["label"], project_id=project.id, position=last + 1)
        return visit.redirect(visit.url, "The list was added.")

    filters = visit.filters({"search": Text("Search cards", required=False, longest=200)})
    where = ticket_matches(visit, ISSUE, filters["search"], project)

    def lane(key: str, title: str, condition: str, color: str | None = None) -> Lane:
        sql = f"SELECT id FROM issues AS tickets WHERE {where} AND {condition} ORDER BY {_NEWEST}"
        ids = visit.db.all(sql, *where.parameters)
        return Lane(key, title, color, len(ids), described(visit.db, ISSUE, ids[:_MOST_CARDS]))

    labels = _listed_labels(project)
    unlisted = f"NOT {_HAS_LABEL.format(', '.join(str(label.id) for label in labels))}"
    lanes = [
        lane("open", "Open", f"state = 'opened' AND {unlisted}"),
        *(
            lane(str(one.id), one.name, f"state = 'opened' AND {_HAS_LABEL.format(one.id)}", one.color)
            for one in labels
        ),
        lane("closed", "Closed", "state = 'closed'"),
    ]
    return visit.render("planning/board.html", project=project, filters=filters, lanes=lanes, form=form)


@router.post("/-/boards/move/{number:int}", login=True)
def move(visit: Visit, project: Project, number: int) -> Response:
    project.require("plan")
    issue = Ticket(visit, project, ISSUE, number)
    listed = {label.id: label.name for label in _listed_labels(project)}
    titles = {"open": "Open", **listed, "closed": "Closed"}
    form = visit.accepted_form({side: Choice(side, options=titles) for side in ("source", "target")})
    source, target, labels = form["source"], form["target"], {*issue.ids("labels")}
    if target == "open":
        issue.change({"labels": labels - {*listed}})
    elif target != "closed":
        issue.change({"labels": labels - {source} | {target}})
    issue.set_state("closed" if target == "closed" else "opened")
    return visit.done(project.at("boards"), f"{issue.reference} was moved to {titles[target]}.")


@router.post("/-/boards/lists/{label_id:int}/delete", login=True)
def remove_list(visit: Visit, project: Project, label_id: int) -> Response:
    project.require("plan")
    visit.find("board_lists", label_id=label_id, project_id=project.id)
    visit.db.delete("board_lists", label_id=label_id)
    return visit.back(project.at("boards"), "The list was removed. Its issues keep their label.")


def _listed_labels(project: Project) -> list[Row]:
    sql = "SELECT labels.* FROM board_lists JOIN labels ON id = label_id WHERE board_lists.project_id = ?"
    return project.db.all(f"{sql} ORDER BY position, id", project.id)


def _new_list(project: Project) -> Choice:
    listed = {label.id for label in _listed_labels(project)}
    options = {label_id: name for label_id, name in label_options(project).items() if label_id not in listed}
    return Choice("Label for a new list", options=options, blank="Choose a label")
