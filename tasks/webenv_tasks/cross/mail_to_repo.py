"""Work that arrives by mail, and is done on the code host."""

from functools import partial
from random import Random

from webenv.actions import TabFocus, Upload
from webenv.premises import Clause
from webenv.solution import Page, Steps
from webenv.task import Task, draw_goal, template
from webenv.world import World
from webenv_evaluators import ANY, Among, Id, Inserted, SameText
from webenv_tasks.cross.tabs import tabs_of
from webenv_tasks.gitlab.checks import Committed
from webenv_tasks.gitlab.code_steps import commit
from webenv_tasks.gitlab.planting import Workspace, plant_project
from webenv_tasks.gitlab.steps import open_project
from webenv_tasks.gitlab.ticket_steps import file_issue
from webenv_tasks.kit import draw, draw_several
from webenv_tasks.kit.matchers import same_lines, stating
from webenv_tasks.mail.checks import replied
from webenv_tasks.mail.planting import Planter, csv_file
from webenv_tasks.mail.records import acquaintances, owner_among
from webenv_tasks.mail.steps import open_attachment, open_thread, reply, search_from
from webenv_tasks.mail.words import plain_dollars

FAMILY = "cross-mail-to-repo"
SITES = ("mail", "gitlab")


def _join_project(world: World, rng: Random, names: tuple[str, ...], description: str) -> tuple[Planter, Workspace]:
    """Somebody with a full mailbox maintains a new project."""
    space = plant_project(world, rng, names, description)
    accounts = {row.username: row for row in world["gitlab"].all("SELECT * FROM users WHERE id != ?", space.owner.id)}
    user = owner_among(world, rng, accounts)
    space.admit(accounts[user.username], "maintainer")
    return Planter(world, rng, user), space


UPLOAD = (
    "{name} has mailed me several versions of {file}. Upload the one that they finally told me to use to the top folder"
    " of {project} on Keelson, on its main branch and under that name.",
    "Download {file} from my mail, in the version that {name} settled on, and add it as {file} to the root of the"
    " main branch of Keelson's {project}.",
    "The project {project} on Keelson needs {file} at the top level of main. Take it from {name}'s mail, and mind what"
    " they wrote about which version is right.",
)
TABLES = {
    "zones.csv": ("Zone", ("North", "South", "Islands", "Highlands", "Harbor", "Old town")),
    "fares.csv": ("Ticket", ("Single", "Return", "Day", "Week", "Child", "Bicycle")),
    "fees.csv": ("Service", ("Setup", "Storage", "Support", "Export", "Backup", "Training")),
}
VERSIONS = (
    "Here is a first go at the table.",
    "This one has the figures from accounts.",
    "And here it is with next year's increase worked in.",
)
VERDICTS = (
    "Accounts had it wrong, and the increase is off. Go back to my first attempt, please.",
    "The increase has been put off, so use the one with the figures from accounts.",
)


@template(family=FAMILY, kind="mutate", sites=SITES)
def commit_mailed_file(world: World, rng: Random) -> Task:
    """Download the right one of three attachments of one name, and upload it to a repository."""
    mail, space = _join_project(
        world, rng, ("price-tables", "tariff-data", "rate-cards"), "The tables behind our quotes."
    )
    [sender] = acquaintances(world, rng, mail.user, 1)
    file = draw(rng, TABLES)
    heading, items = TABLES[file]
    tables = [
        csv_file([(heading, "Dollars"), *((item, plain_dollars(5 * rng.randint(40, 900))) for item in items)])
        for _ in VERSIONS
    ]
    first, *later, last = mail.moments(4, oldest=20)
    subject = mail.say("[The table you wanted|Numbers for the repo|New prices]")
    message = mail.begin(sender, subject, VERSIONS[0], first, files={file: tables[0]})
    for text, table, moment in zip(VERSIONS[1:], tables[1:], later, strict=True):
        mail.answer(message, sender, text, moment, files={file: table})
    right = rng.randrange(len(VERDICTS))
    mail.answer(message, sender, VERDICTS[right], last)

    def solve(page: Page, version: int = right) -> Steps:
        yield from search_from(page, sender.name)
        yield from open_thread(page, subject)
        yield page.click("link", f"Download: {file}", within=page.all("article")[version])
        yield TabFocus(1)
        yield from open_project(page, space.project)
        yield page.click("link", "Upload file")
        yield Upload(page.find("button", "File").id, file)
        yield from commit(page)

    return Task(
        goal=draw_goal(rng, UPLOAD, name=sender.name, file=file, project=space.project.path),
        user=mail.user.username,
        start=tabs_of(SITES),
        checks=[
            Committed(space.project, {file: same_lines(tables[right].decode(), f"version {right + 1} of the table")})
        ],
        premises=[Clause("finally told me|settled on|which version is right", right=right, without=2)],
        solution=solve,
        decoy=partial(solve, version=2),
    )


REPORT = (
    "{name} mailed me logs of a crash. In {project} on Keelson, open an issue whose title is the message of the error"
    " that stopped the program in the log they want me to look at. Then reply to them with just the issue's number.",
    "Read {name}'s mail about a crash, and find the error that ended the run in the right log. File an issue in"
    " Keelson's {project} with just that error's message as its title, and reply with only the new issue's number.",
    "File {name}'s crash report from my mail as an issue in {project} on Keelson. Its title is the bare message of the"
    " error that stopped the run, from the log that counts. Answer their mail with nothing but the issue's number.",
)
ERRORS = (
    "cannot open the calendar of holidays",
    "ledger is locked by another process",
    "no rate is known for this currency",
    "too many open files in the archive",
    "the template has an unclosed block",
    "clock moved backwards during export",
    "column count differs from the header",
)


@template(family=FAMILY, kind="mutate", sites=SITES)
def file_mailed_crash(world: World, rng: Random) -> Task:
    """File an issue that is titled from an attached log, and reply to the mail with its number."""
    mail, space = _join_project(
        world, rng, ("nightly-export", "ledger-sync", "report-runner"), "Writes the nightly reports."
    )
    [sender] = acquaintances(world, rng, mail.user, 1)
    fatal, stale, *survived = draw_several(rng, ERRORS, 4)

    def log(last: str) -> bytes:
        lines = ["INFO starting", *(f"ERROR {error}\nINFO recovered, going on" for error in survived), f"ERROR {last}"]
        return "\n".join([*lines, "INFO exiting with status 1", ""]).encode()

    names = [f"run-{number}.txt" for number in draw_several(rng, range(300, 990), 2)]
    text = "The export died on me again last night. I'm attaching the logs of two runs."
    subject = mail.say("[It crashed again|Export trouble|Last night's run]")
    files = dict(sorted(zip(names, (log(fatal), log(stale)), strict=True)))
    message = mail.begin(sender, subject, text, mail.moments(1, oldest=12)[0], files=files)
    mail.answer(
        message, sender, f"Never mind {names[1]}, that was my own typo in the settings. The other is the real one."
    )
    number = world["gitlab"].value("SELECT last_issue_number + 1 FROM projects WHERE id = ?", space.project.id)

    def solve(page: Page, name: str = names[0], error: str = fatal) -> Steps:
        yield from search_from(page, sender.name)
        yield from open_thread(page, subject)
        yield from open_attachment(page, name)
        yield page.click("link", "Back to the conversation")
        yield TabFocus(1)
        yield from open_project(page, space.project)
        yield from file_issue(page, error, name)
        given = page.url.rpartition("/")[2]
        yield TabFocus(0)
        yield from reply(page, f"#{given}")

    title = Among([SameText(each, quoted=False) for each in (fatal, f"ERROR {fatal}")])
    me = world["gitlab"].find("users", username=mail.user.username)[0]
    return Task(
        goal=draw_goal(rng, REPORT, name=sender.name, project=space.project.path),
        user=mail.user.username,
        start=tabs_of(SITES),
        checks=[
            Inserted("gitlab.issues", project_id=space.project.id, author_id=me.id, title=title, description=ANY),
            replied(world, mail.user, message, stating(Id(number))),
        ],
        premises=[Clause("want me to look at|the right log|that counts", right=fatal, without=stale)],
        solution=solve,
        decoy=partial(solve, name=names[1], error=stale),
    )
