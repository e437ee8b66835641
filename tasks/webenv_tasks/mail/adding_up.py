"""Answers that are gathered from several messages."""

from datetime import date
from functools import partial
from random import Random

from webenv.actions import GoBack
from webenv.premises import Clause
from webenv.solution import Page, Steps
from webenv.task import Task, draw_goal, template
from webenv.world import World
from webenv.world.clock import TODAY
from webenv_evaluators import Answer, Money, SetOf
from webenv_sites.kit.money import dollars
from webenv_sites.mail.ids import ARCHIVE
from webenv_tasks.kit import draw, draw_several, month_of, read_cents
from webenv_tasks.mail.planting import Planter, csv_file
from webenv_tasks.mail.records import acquaintances, company, friends, owner
from webenv_tasks.mail.steps import open_thread, read_last_table, read_lines, read_listed, search, subject_of
from webenv_tasks.mail.words import plain_dollars

FAMILY = "mail-totals"

INVOICES = (
    "Add up the invoices that {firm} mailed me {month}. Where one was corrected, take the corrected total.",
    "How much did {firm} bill me in the invoices it sent {month}? A corrected invoice replaces the original.",
    "My mail has invoices from {firm}. What do those sent {month} come to, once corrected?",
)
SERVICES = {
    "Spruce Cleaning": ("Kitchen and bathrooms", "Windows", "Oven", "Ironing", "Carpets"),
    "Wagtail Dog Walking": ("Morning walks", "Evening walks", "Overnight stay", "Bath", "Vet run"),
    "Treble Music School": ("Lessons", "Sheet music", "Exam entry", "Room hire", "Instrument loan"),
    "Hedgerow Gardens": ("Mowing", "Pruning", "Mulch", "Green waste", "Planting"),
}


@template(family=FAMILY, kind="answer")
def total_of_invoices(world: World, rng: Random) -> Task:
    """Add up a month's invoices from their attachments, one archived and one corrected."""
    mail = Planter(world, rng, owner(world, rng))
    name = draw(rng, SERVICES)
    firm, first_day = company(name, "accounts"), date(2025, draw(rng, [4, 5]), 1)
    start = (TODAY - first_day).days
    moments = [
        *mail.moments(1, start + 9, start + 1),
        *mail.moments(3, start, start - 27),
        *mail.moments(1, start - 32, start - 42),
    ]

    def invoice(file_name: str) -> tuple[dict[str, bytes], int]:
        lines = {item: 25 * rng.randint(40, 480) for item in draw_several(rng, SERVICES[name], 3)}
        rows = [(item, plain_dollars(cents)) for item, cents in (*lines.items(), ("Total", sum(lines.values())))]
        return {file_name: csv_file([("Item", "Dollars"), *rows])}, sum(lines.values())

    messages, totals = [], []
    for number, moment in zip(sorted(draw_several(rng, range(2100, 2900), 5)), moments, strict=True):
        files, total = invoice(f"invoice-{number}.csv")
        text = mail.say("[Your invoice is attached.|Here is our latest invoice.] [Thank you for your custom.|]")
        messages.append(mail.begin(firm, f"Invoice {number}", f"{text.strip()}\n\n{name}", moment, files=files))
        totals.append(total)
    mistaken, archived = draw_several(rng, range(1, 4), 2)
    files, corrected = invoice(f"{messages[mistaken].subject.lower().replace(' ', '-')}-b.csv")
    apology = mail.say(
        "[We sent you another customer's lines by mistake.|Our figures were wrong.] Please use this one."
    )
    mail.answer(messages[mistaken], firm, f"{apology}\n\n{name}", files=files)
    mail.put(messages[archived], ARCHIVE)
    as_sent = sum(totals[1:4])
    right = as_sent - totals[mistaken] + corrected
    month = month_of(first_day)

    def solve(page: Page) -> Steps:
        bounds = f"after:{month.first} before:{date(2025, first_day.month + 1, 1)}"
        yield from search(page, f'from:"{name}" {bounds}', name, month.first)
        found = []
        for subject in [subject_of(page, line) for line in read_lines(page)]:
            yield from open_thread(page, subject)
            found.append((yield from read_last_table(page))[-1]["Dollars"])
            yield GoBack()
        yield page.answer(dollars(sum(read_cents(f"${each}") for each in found)), evidence=found)

    def uncorrected(page: Page) -> Steps:
        yield from search(page, name)
        yield page.answer(dollars(as_sent), evidence=[name])

    return Task(
        goal=draw_goal(rng, INVOICES, firm=name, month=month),
        user=mail.user.username,
        checks=[Answer(Money(right))],
        premises=[
            Clause("corrected", dollars(right), dollars(as_sent)),
            Clause(str(month), dollars(right), dollars(right + totals[0] + totals[4])),
        ],
        solution=solve,
        decoy=uncorrected,
    )


GUESTS = (
    "I mailed an invitation to my {event}. Going by all that they have written since, who is coming? Give full names.",
    "Which of the people I invited to the {event} are coming, as my mail stands now? I need their full names.",
    "Read the answers to my {event} invitation, in any conversation, and give the full name of everyone I can expect.",
)
EVENTS = ("housewarming", "barbecue", "picnic", "bonfire", "potluck")
ACCEPTING = (
    "Wouldn't miss it.", "I can't think of anything I'd like more. Shall I bring chairs?", "Put me down, and hungry.",
    "I was meant to be working, but I have swapped shifts, so you'll see me.", "Try and keep me away!",
    "No other plans, for once. See you there.",
)  # fmt: skip
DECLINING = (
    "I would love to, but that's the weekend of my sister's wedding.", "Yes, well, I'll be on a plane. Next time!",
    "Sounds wonderful. Sadly I'm on call and can't leave town.", "Have a glass for me, I'll be at a conference.",
)  # fmt: skip
DROPPING_OUT = (
    "[I spoke too soon|Bad news]: [my parents arrive that very day|I've been sent abroad], so give my seat away."
)
COMING_AFTER_ALL = (
    "[My plans fell through|Everything has changed], so if the {event} is still on, I'll be there after all."
)


@template(family=FAMILY, kind="answer")
def guests_coming(world: World, rng: Random) -> Task:
    """Work out who accepted an invitation, although two changed their minds and one wrote in another thread."""
    mail = Planter(world, rng, owner(world, rng))
    event = draw(rng, EVENTS)
    invited = [*friends(world, rng, mail.user, 4), *acquaintances(world, rng, mail.user, 4)]
    leaver, joiner, _silent, *others = draw_several(rng, invited, len(invited))
    steady = others[: rng.randint(2, 3)]
    sent, *answered, dropped, joined = mail.moments(10, oldest=22)

    text = f"We are having a {event} on the first Saturday of July, from four until whenever. Can you come?"
    invitation = mail.begin(
        mail.me, mail.say("[{Event} in July|Come to our {event}]", event=event), text, sent, to=invited
    )
    yes, no = draw_several(rng, ACCEPTING, 4), draw_several(rng, DECLINING, 4)
    for guest, moment in zip(draw_several(rng, [leaver, joiner, *others], 7), answered, strict=True):
        mail.answer(invitation, guest, (yes if guest in (leaver, *steady) else no).pop(), moment)
    mail.answer(invitation, leaver, mail.say(DROPPING_OUT), dropped)
    subject = mail.say("[Change of plan|Is it too late?|July]")
    mail.begin(joiner, subject, mail.say(COMING_AFTER_ALL, event=event), joined)
    right = sorted(guest.name for guest in (joiner, *steady))

    def solve(page: Page, names: list[str] = right) -> Steps:
        yield from search(page, event)
        yield from read_listed(page)
        yield page.answer(", ".join(names), evidence=names)

    return Task(
        goal=draw_goal(rng, GUESTS, event=event),
        user=mail.user.username,
        checks=[Answer(SetOf(right))],
        premises=[Clause("who is coming|are coming", right=right, without=[guest.name for guest in invited])],
        solution=solve,
        decoy=partial(solve, names=[guest.name for guest in (leaver, *steady)]),
    )
