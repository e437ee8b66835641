"""Forwarding the right message, with the right files, to the right address."""

from functools import partial
from random import Random

from webenv.actions import GoBack
from webenv.premises import Clause
from webenv.solution import Page, Steps
from webenv.task import Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import Impossible
from webenv_sites.mail.delivery import deliver
from webenv_sites.mail.parties import Party
from webenv_sites.mail.sending import bounce, forwarded_text, prefixed
from webenv_tasks.kit import draw, draw_several, is_impossible, shown_text
from webenv_tasks.mail.checks import forwarded
from webenv_tasks.mail.planting import Planter
from webenv_tasks.mail.records import company, friends, namesakes, owner
from webenv_tasks.mail.steps import (
    begin_forward,
    choose_recipient,
    forward,
    message_with,
    open_attachment,
    open_thread,
    read_listed,
    search,
    search_from,
)

FAMILY = "mail-forward"

SIGNED = (
    "{firm} sent me several copies of the {paper}. Forward the message with the one signed by both sides, file"
    " included, to {name}. I know two people of that name: I mean the one who {role}.",
    "Of the two people called {name} in my mail, one {role}. Forward to that one the message from {firm} with the"
    " {paper} signed by both sides attached.",
    "Find the copy of the {paper} from {firm} signed by both sides, and forward its message with the attachment to the"
    " {name} who {role}, not to the namesake.",
)
PAPERS = {"Keystone Lettings": "lease", "Ridgeway Builders": "contract", "Lantern Hall": "hire agreement"}
ROLES = {
    "does my taxes": "Your return is nearly done. I only need last year's interest statement, and then I can file it.",
    "coaches my tennis": "Your backhand is coming along. Bring the lighter racket next time, and we'll work on serves.",
    "is my lawyer": "I have read the will and the deeds. Nothing there would trouble a court, in my opinion.",
    "cuts my hair": "I'm moving to the salon across the square. Your fringe will be due for a trim by then.",
}
COPIES = {
    "draft": ("A first draft of the {paper} is attached. Please don't sign anything yet.", "________", "________"),
    "ours": ("We have signed the {paper}. It only lacks your name now.", "(signed)", "________"),
    "both": ("Your page came back, so this copy of the {paper} is complete. Keep it safe.", "(signed)", "(signed)"),
    "blank": (
        "You asked for a clean {paper} to scribble on, unlike the signed one. Here it is.",
        "________",
        "________",
    ),
}


@template(family=FAMILY, kind="mutate")
def forward_signed_copy(world: World, rng: Random) -> Task:
    """Forward one of four copies of a document to one of two namesakes."""
    mail = Planter(world, rng, owner(world, rng))
    name = draw(rng, PAPERS)
    firm, paper = company(name), PAPERS[name]
    meant, namesake = namesakes(world, rng, mail.user)
    role, other_role = draw_several(rng, ROLES, 2)
    subjects = draw_several(rng, ("Where we are", "An update", "Next steps", "Quick note"), 2)
    for person, job, subject in zip((meant, namesake), (role, other_role), subjects, strict=True):
        mail.begin(person, subject, ROLES[job], mail.moments(1)[0])

    copies: dict[str, Row] = {}
    stages = ["draft", "ours", "both", "blank"] if rng.random() < 0.7 else ["draft", "blank", "ours", "both"]
    for stage, number, moment in zip(stages, draw_several(rng, range(100, 999), 4), mail.moments(4), strict=True):
        text, theirs, mine = COPIES[stage]
        content = f"{paper.upper()}\nCopy {number}\n\nFor {name}: {theirs}\n{mail.me.name}: {mine}\n"
        text, files = f"{text.format(paper=paper)}\n\n{name}", {f"scan-{number}.txt": content.encode()}
        if copies:
            copies[stage] = mail.answer(copies["draft"], firm, text, moment, files=files)
        else:
            copies[stage] = mail.begin(firm, f"Your {paper}", text, moment, files=files)

    def solve(page: Page, wanted: str = role) -> Steps:
        yield from search_from(page, meant.name)
        [person] = [shown.sender for shown in (yield from read_listed(page)) if ROLES[wanted] in shown.text]
        yield from search_from(page, name)
        yield from open_thread(page, copies["draft"].subject)
        yield from forward(page, message_with(page, "is complete"), person.address)

    return Task(
        goal=draw_goal(rng, SIGNED, firm=name, paper=paper, name=meant.name, role=role),
        user=mail.user.username,
        checks=[forwarded(world, mail.user, copies["both"], meant)],
        premises=[
            Clause(role, right=meant, without=namesake),
            Clause("signed by both sides", right=copies["both"].id, without=copies["ours"].id),
        ],
        solution=solve,
        decoy=partial(solve, wanted=other_role),
    )


ONE_FILE = (
    "{scanner} mailed me some scans. Forward that message to {name}, with {copied} in Cc, but with only the {paper}"
    " attached. The other files are private.",
    "Among the scans from {scanner} should be my {paper}. Send it on to {name} by forwarding the message without its"
    " other attachments, and put {copied} in Cc.",
    "Forward the mail with {scanner}'s scans to {name} and Cc {copied}. Keep just one attachment: the {paper}.",
)
SCANS = {
    "washing machine warranty": "GUARANTEE\nFront-loading washer, 8 kg\nParts and labor are covered for five years.",
    "washing machine receipt": "TILL 4\nFront-loading washer, 8 kg\nPaid by card. The warranty is sent separately.",
    "dishwasher warranty": "GUARANTEE\nDishwasher, 12 place settings\nParts and labor are covered for two years.",
    "dishwasher receipt": "TILL 2\nDishwasher, 12 place settings\nPaid in cash. The warranty is sent separately.",
    "freezer warranty": "GUARANTEE\nChest freezer, 200 liters\nParts and labor are covered for three years.",
    "freezer receipt": "TILL 1\nChest freezer, 200 liters\nPaid by card. The warranty is sent separately.",
}


@template(family=FAMILY, kind="mutate")
def forward_one_file(world: World, rng: Random) -> Task:
    """Forward a message with just one of its four attachments, which only their contents tell apart."""
    mail = Planter(world, rng, owner(world, rng))
    scanner, recipient, copied = friends(world, rng, mail.user, 3)
    paper = draw(rng, SCANS)
    twin = next(each for each in SCANS if each != paper and each.split()[0] == paper.split()[0])
    rest = draw_several(rng, (each for each in SCANS if each not in (paper, twin)), 3)
    is_missing = is_impossible(rng)
    papers = draw_several(rng, [twin, *rest] if is_missing else [paper, twin, *rest[:2]], 4)
    first = rng.randint(10, 90)
    names = {each: f"scan00{number}.txt" for number, each in enumerate(papers, first)}
    text = mail.say("I ran the papers from your kitchen drawer through my machine. The scans are attached. {aside}")
    files = {names[each]: SCANS[each].encode() for each in papers}
    message = mail.begin(scanner, mail.say("[Your papers|Scans|The drawer]"), text, mail.moments(1)[0], files=files)

    def solve(page: Page, wanted: str = paper) -> Steps:
        yield from search(page, f'from:"{scanner.name}" scans', scanner.name)
        yield from open_thread(page, message.subject)
        unwanted = []
        for file_name in files:
            yield from open_attachment(page, file_name)
            if " ".join(SCANS[wanted].split()) not in shown_text(page):
                unwanted.append(file_name)
            yield GoBack()
        if len(unwanted) == len(files):
            yield page.give_up(evidence=[SCANS[each] for each in papers])
        yield from begin_forward(page, page.find("article"))
        yield from choose_recipient(page, "To", recipient.name)
        yield from choose_recipient(page, "Cc", copied.name)
        for file_name in unwanted:
            yield page.click("checkbox", file_name)
        yield page.click("button", "Send")

    goal = draw_goal(rng, ONE_FILE, scanner=scanner.name, name=recipient.name, copied=copied.name, paper=paper)
    if is_missing:
        return Task(goal=goal, user=mail.user.username, checks=[Impossible()], solution=solve)
    return Task(
        goal=goal,
        user=mail.user.username,
        checks=[forwarded(world, mail.user, message, recipient, cc=[copied], only=names[paper])],
        premises=[Clause(paper, right=names[paper], without=names[twin])],
        solution=solve,
        decoy=partial(solve, wanted=twin),
    )


BOUNCED = (
    "Some of my mail bounced because I mistyped addresses. One message has still not reached its reader. Forward my"
    " original to that person's right address, from my contacts.",
    "Look at the delivery failures in my mail. I dealt with all but one. Forward the message that I wrote then, not the"
    " failure notice, to the contact it was meant for.",
    "One of my bounced messages was never sent again. Find out whom in my contacts it was for, and forward it to them.",
)
NOTES = {
    "Spare keys": "The spare keys are with the people at number 9 until I'm back.",
    "Piano stool": "You can have the piano stool if you can fetch it this month.",
    "Jam jars": "I have two dozen jam jars for you, washed and with lids.",
    "Tide tables": "Low tide is at noon all that week, so the causeway will be clear.",
    "Your trowel": "I found your trowel in the compost. It has survived.",
}


@template(family=FAMILY, kind="mutate")
def resend_bounced(world: World, rng: Random) -> Task:
    """Forward the one of three bounced messages that was not sent again, to the address that was meant."""
    mail = Planter(world, rng, owner(world, rng))
    people = friends(world, rng, mail.user, 3)
    originals = []
    for person, subject in zip(people, draw_several(rng, NOTES, 3), strict=True):
        mistyped = _mistyped(rng, person.address)
        body = f"Hi {person.first_name},\n\n{NOTES[subject]}\n\n{mail.me.first_name}"
        sent = deliver(mail.db, mail.me, [Party("", mistyped)], subject, body, mail.moments(1)[0])[mail.user.id]
        bounce(mail.db, mail.user, sent, [mistyped])
        originals.append(sent)
    for person, sent in zip(people[1:], originals[1:], strict=True):
        again = (prefixed("Fwd", sent.subject), "Second try, I got your address wrong.", sent.sent_at[:11] + "23:10:00")
        deliver(mail.db, mail.me, [person], *again, thread=sent.thread_id, quoted=forwarded_text(sent))
    for sent in originals:
        mail.db.update("messages", {"thread_id": sent.thread_id}, unread=0)

    def solve(page: Page, index: int = 0) -> Steps:
        yield from search(page, "undeliverable", "mail")
        yield from read_listed(page)
        yield from open_thread(page, originals[index].subject)
        yield from begin_forward(page, page.find("article"))
        yield from choose_recipient(
            page, "To", page.worked_out(people[index].name, evidence=[people[index].first_name])
        )
        yield page.click("button", "Send")

    return Task(
        goal=draw_goal(rng, BOUNCED),
        user=mail.user.username,
        checks=[forwarded(world, mail.user, originals[0], people[0])],
        solution=solve,
        decoy=partial(solve, index=1),
    )


def _mistyped(rng: Random, address: str) -> str:
    """With a letter missing from the provider's name, so that it is nobody's."""
    gap = address.index("@") + rng.randint(2, 5)
    return address[:gap] + address[gap + 1 :]
