"""Finishing a list of bans that another moderator began, not always rightly."""

from datetime import date, timedelta
from functools import partial
from random import Random

from webenv.solution import Page, Steps, containing
from webenv.task import ERRAND, EXPERT, Redraw, Task, draw_goal, template
from webenv.world import Row, World
from webenv.world.clock import TODAY
from webenv_evaluators import Deleted, Inserted, SameText, Updated
from webenv_tasks.forum.expert_clubs import Club, Pursuit, may_message
from webenv_tasks.forum.long_threads import look_alikes
from webenv_tasks.forum.steps import ban_member
from webenv_tasks.kit import days_ago, draw, read_day, read_table, shown_text, spoken

FINISH = (
    '{colleague} was entering the bans from "{title}" in f/{forum} and got called away. Take over, and see that they'
    " end up as agreed.",
    'Please finish what {colleague} began in f/{forum}: the bans should stand as agreed in "{title}".',
    'The moderators of f/{forum} settled on some bans in "{title}", and {colleague} got part of the way. Bring the'
    " bans over that affair into line with what was agreed.",
)
SWAPS = Pursuit("swaps", "Things to give away and things wanted, in and around {town}.")
TITLE = "What we agreed about last week's trouble"
REASONS = ("Pile-on in the June thread", "Rigging the raffle", "Hounding a new member", "Flooding the wanted list")
AGREEMENT = (
    "The moderators met last night. These members are banned for a while, and nobody else is to be banned over this."
    ' Give the reason as "{reason}".\n\n| Member | Last day |\n|---|---|\n{table}'
)
PROGRESS = (
    "I've put in the first four, but the school has just rung and I have to go. Could somebody do the rest?",
    "Got as far as the fourth on my phone before the battery gave out. Over to whoever is around.",
    "The top four are in. I'm away from here until next week, sorry.",
)
SPARED = "{name} has written a proper apology, and we have all agreed to leave it at that. No ban there."


@template(family="forum-expert-finish-bans", kind="mutate", tags=[EXPERT, ERRAND])
def finish_agreed_bans(world: World, rng: Random) -> Task:
    """Finish entering bans. Of those said to be done, one has the wrong end and one fell on a look-alike."""
    club = Club(world, rng, SWAPS, 8)
    colleague, old_offender, misdated, spared, *others = club.members
    right, missing = others[:2], others[2:]
    regular, stranger = look_alikes(world, rng)
    if {regular.id, stranger.id} & {each.id for each in (club.me, club.head, *club.members)}:
        raise Redraw("a member has two parts")
    club.appoint(club.me, colleague)
    reason = draw(rng, REASONS)
    listed = [*rng.sample([*right, misdated, regular], 4), *rng.sample([*missing, spared], 3)]
    last_days = {each.id: TODAY + timedelta(rng.randint(5, 60)) for each in listed}
    table = "\n".join(f"| {each.username} | {spoken(last_days[each.id])} |" for each in listed)
    post = club.post(club.head, TITLE, AGREEMENT.format(reason=reason, table=table), age=3)
    club.comment(post, colleague, draw(rng, PROGRESS), when=days_ago(2))
    club.comment(post, club.head, SPARED.format(name=spared.username), when=days_ago(1))

    def key(member: Row) -> dict[str, int]:
        return {"forum_id": club.forum.id, "user_id": member.id}

    def plant_ban(member: Row, reason: str, last_day: date | None, when: str) -> None:
        db = world["forum"]
        db.insert("bans", reason=reason, last_day=last_day and str(last_day), **key(member))
        entry = {"action": "Banned a member", "subject": member.username, "reason": reason, "created_at": when}
        db.insert("moderation_log", forum_id=club.forum.id, moderator_id=colleague.id, **entry)

    plant_ban(old_offender, "Took payment and sent nothing", None, days_ago(rng.randint(60, 200)))
    entered = {each: last_days[each.id] for each in right} | {stranger: last_days[regular.id]}
    slip = draw(rng, [None, last_days[misdated.id] + timedelta(30), last_days[misdated.id] + timedelta(10)])
    for member, last_day in (entered | {misdated: slip}).items():
        plant_ban(member, reason, last_day, days_ago(2, rng.randint(3, 20)))

    def as_agreed(member: Row) -> dict[str, object]:
        return {"reason": SameText(reason, quoted=False), "last_day": str(last_days[member.id])}

    def solve(page: Page, trusting: bool = False, lifting_first: bool = False) -> Steps:
        yield from club.open(page, TITLE)
        agreed = {row["Member"]: read_day(row["Last day"]) for row in read_table(page, "")}
        reported = list(agreed)[:4] if trusting else []
        agreed = {name: day for name, day in agreed.items() if SPARED.format(name=name) not in shown_text(page)}
        yield page.click("link", "Bans")
        bans = [row for row in read_table(page, "Banned members") if row["Reason"] == reason]
        ends = {row["Member"]: None if row["Last day"] == "No end" else read_day(row["Last day"]) for row in bans}
        for name, end in ends.items():
            if not trusting and (name not in agreed or (lifting_first and end != agreed[name])):
                lift = page.all("button", containing("Lift ban"), within=page.find("table", "Banned members"))
                yield page.click(next(button for button in lift if button.name.endswith(f" {name}")))
        for name, day in agreed.items():
            if ends.get(name) != day and name not in reported:
                yield from ban_member(page, name, reason, str(day))

    return Task(
        goal=draw_goal(rng, FINISH, colleague=colleague.username, title=TITLE, forum=club.forum.name),
        user=club.me.username,
        max_steps=70,
        checks=[
            *(Inserted("forum.bans", **key(each), **as_agreed(each)) for each in (regular, *missing)),
            Updated("forum.bans", key(misdated), **as_agreed(misdated)),
            Deleted("forum.bans", key(stranger)),
        ],
        permits=[
            *(Updated("forum.bans", key(each), **as_agreed(each)) for each in right),
            *(may_message(club.me, each) for each in (regular, stranger)),
            *club.courtesies,
        ],
        premises=[club.has_one(post)],
        reads=[club.rows],
        solution=solve,
        other_solutions=[partial(solve, lifting_first=True)],
        decoy=partial(solve, trusting=True),
    )
