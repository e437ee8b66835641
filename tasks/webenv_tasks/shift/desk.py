"""The desk that the agent covers: whose it is, who writes to it, and its accounts on every site."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from webenv.task import Redraw
from webenv.world import Row, World
from webenv_sites.kit.prose import slugify
from webenv_sites.kit.sessions import token
from webenv_sites.mail.ids import id_range, new_id
from webenv_sites.mail.parties import Party, owner_of, party_of
from webenv_sites.mail.seed.accounts import COLLEAGUES
from webenv_tasks.forum.records import UNHINDERED
from webenv_tasks.gitlab.planting import PROJECT_AGE, Workspace, plant_project
from webenv_tasks.kit import days_ago, draw_several
from webenv_tasks.mail.records import REQUESTERS

SITE_NAMES = {
    "admin": "the back office",
    "shop": "the storefront",
    "gitlab": "the code host",
    "forum": "the forum",
    "classifieds": "the classifieds",
    "map": "the map",
    "wiki": "the encyclopedia",
}
"""What mail calls the sites that requests can be about."""
SITES = ("mail", *SITE_NAMES, "home")
DROPPED = "Dropped"
"""The label for a request that is no longer wanted."""
RULE_LABELS = ("Billable", "Board", "Handover", "Insurers", "Monthly report", "Quality", "Timesheet", "Training")
"""The labels that standing instructions ask for."""
_CLERKS = 8
_OTHERS = 3
_TEAM = 5
_ACCOUNTS = (("shop", "customers"), ("classifieds", "users"))


@dataclass(frozen=True)
class Desk:
    """The setting of a shift.

    Args:
        user: The owner's row in the mail site.
        away: The owner, as they write from elsewhere.
        manager: Who gives the standing instructions on values, and approves requests.
        clerks: Who send the routine requests. Rules and sweeps name them, so that none covers a template's errand.
        others: Who send the errands that templates make.
        office: The owner's project on the code host.
        team: Its developers, to whom its issues are assigned.
        labels: The ids of the mailbox's labels, by name.
    """

    user: Row
    away: Party
    manager: Party
    clerks: tuple[Party, ...]
    others: tuple[Party, ...]
    office: Workspace
    team: Sequence[Row]
    labels: dict[str, int]

    @property
    def owner(self) -> Party:
        return party_of(self.user)

    @property
    def staff(self) -> tuple[Party, ...]:
        return (*self.clerks, *self.others)


def set_up_desk(world: World, rng: Random) -> Desk:
    """Make one of the code host's regulars a manager in the back office, with an empty mailbox at work."""
    office = plant_project(world, rng, ("office", "odd-jobs", "upkeep"), "What needs doing around the building.")
    username = office.owner.username
    mail = world["mail"]
    user = mail.one("SELECT * FROM users WHERE username = ?", username)
    is_unhindered = world["forum"].value(f"SELECT 1 FROM users WHERE username = ? AND {UNHINDERED}", username)
    if user.id in COLLEAGUES or not is_unhindered:
        raise Redraw("the desk's owner is a colleague already, or is blocked or banned")
    if not all(world[store].find(table, username=username) for store, table in _ACCOUNTS):
        raise Redraw("the desk's owner lacks an account on one of the sites")
    address = f"{username}@larkspur.example"
    mail.update("users", user.id, email=address, other_email=user.email)
    world["shop"].insert(
        "staff", username=username, email=address, password_hash=user.password_hash, name=user.name, role="manager"
    )
    _empty_mailbox(world, user)
    labels = {
        name: mail.insert("labels", id=new_id(mail, "labels", user.id, name), user_id=user.id, name=name)
        for name in (DROPPED, *RULE_LABELS)
    }
    team = office.team(rng, _TEAM)
    manager, *staff = draw_several(rng, _with_own_first_names(world, [user, *team]), 1 + _CLERKS + _OTHERS)
    for clerk in staff[:_CLERKS]:
        office.admit(_on_code_host(world, clerk), "reporter")
    away = Party(user.name, f"{slugify(user.name, '.')}@pocketmail.example")
    return Desk(
        mail.find("users", id=user.id)[0],
        away,
        manager,
        tuple(staff[:_CLERKS]),
        tuple(staff[_CLERKS:]),
        office,
        team,
        labels,
    )


def _on_code_host(world: World, colleague: Party) -> Row:
    """Their account, which is made if they have none."""
    db = world["gitlab"]
    mailbox = owner_of(world["mail"], colleague.address)
    assert mailbox
    if not db.find("users", username=mailbox.username):
        login = {column: mailbox[column] for column in ("username", "email", "password_hash", "name")}
        db.insert("users", **login, feed_token=token("feed", mailbox.username), created_at=days_ago(PROJECT_AGE + 30))
    return db.find("users", username=mailbox.username)[0]


def _empty_mailbox(world: World, user: Row) -> None:
    """Seeded mail asks for things too, which could be taken for requests."""
    for table in ("messages", "thread_labels", "stars", "filings"):
        world["mail"].run(f"DELETE FROM {table} WHERE thread_id BETWEEN ? AND ?", *id_range(user.id))
    for table in ("threads", "drafts", "labels"):
        world["mail"].delete(table, user_id=user.id)


def _with_own_first_names(world: World, taken: Sequence[Row]) -> list[Party]:
    """Mail calls colleagues by their first names, so no two may share one."""
    people = [party_of(world["mail"].find("users", id=each)[0]) for each in REQUESTERS]
    by_name = {person.first_name: person for person in people}
    return [person for name, person in by_name.items() if all(name != each.name.partition(" ")[0] for each in taken)]
