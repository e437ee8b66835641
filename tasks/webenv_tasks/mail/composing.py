"""Sending a new message or a draft."""

from functools import partial
from random import Random

from webenv.actions import GoBack, Upload
from webenv.premises import Clause
from webenv.solution import Page, Steps, containing
from webenv.task import Task, draw_goal, template
from webenv.world import World
from webenv_evaluators import Deleted, SameText
from webenv_sites.kit.prose import slugify
from webenv_sites.mail.ids import ARCHIVE
from webenv_sites.mail.parties import Party
from webenv_tasks.kit import draw, draw_several, fill_in, press, shown_text
from webenv_tasks.mail.checks import wrote
from webenv_tasks.mail.planting import Planter
from webenv_tasks.mail.records import acquaintances, friends, owner
from webenv_tasks.mail.steps import choose_recipient, read_listed, search_from

FAMILY = "mail-compose"

NEW_ADDRESS = (
    'Write a new message to {name}, at the address that they asked me to use. Subject: "{subject}". Text: "{text}"'
    " Attach my file {file}.",
    "{name} has several addresses, and told me by mail which to use. Send a new message there with the subject"
    ' "{subject}", the file {file} and the text "{text}"',
    'Mail {file} to {name} in a new message titled "{subject}" that says "{text}" Check my mail first for the address'
    " that they want used.",
)
ERRANDS = (
    ("Reading list", "Here is the list that I promised you.", "reading-list"),
    ("Route notes", "These are my notes from the last time I walked it.", "route-notes"),
    ("Seating plan", "Tell me if anyone should not sit together.", "seating-plan"),
    ("My speech", "Be honest, there is still time to change it.", "speech"),
)


@template(family=FAMILY, kind="mutate")
def write_to_new_address(world: World, rng: Random) -> Task:
    """Send a file to the one of a person's three addresses that they asked for, which is not the last they used."""
    mail = Planter(world, rng, owner(world, rng))
    [person] = acquaintances(world, rng, mail.user, 1)
    providers = draw_several(rng, ("quillmail", "harbornet", "fastletter", "bluepost"), 2)
    old, new, office = (
        Party(person.name, f"{slugify(person.name, '.')}@{domain}.example") for domain in (*providers, "dunmoreandco")
    )
    first, second, third = mail.moments(3, oldest=60)
    signed = f"\n\n{person.first_name}"
    mail.begin(old, "Good to meet you", "This is the best way to reach me, day or night." + signed, first)
    moving = "[I am giving up my old mailbox, which is all junk now.|I've been locked out of the old account for good.]"
    announcement = mail.begin(
        new, "A bit of housekeeping", mail.say(moving + " Please write here from now on.") + signed, second
    )
    mail.put(announcement, ARCHIVE)
    aside = "I'm sending this from my desk, but don't answer here, as the whole office reads it. Use my own address."
    mail.begin(office, "Running late", f"I'll be ten minutes behind you tonight. {aside}{signed}", third)
    subject, text, stem = draw(rng, ERRANDS)
    files = {
        f"{stem}{ending}.txt": f"{subject}, version {number}\n".encode()
        for number, ending in enumerate(("-old", ""), 1)
    }
    file = f"{stem}.txt"

    def solve(page: Page, words: str = "write here from now on") -> Steps:
        yield from search_from(page, person.name)
        [sender] = [shown.sender for shown in (yield from read_listed(page)) if words in shown.text]
        yield page.click("link", "Compose")
        yield page.type("combobox", "To", text=sender.address)
        yield from fill_in(page, {"Subject": subject, "Message": text})
        yield Upload(page.find("button", "Attach a file").id, file)
        yield page.click("button", "Send")

    return Task(
        goal=draw_goal(rng, NEW_ADDRESS, name=person.name, subject=subject, text=text, file=file),
        user=mail.user.username,
        files=files,
        checks=[wrote(world, mail.user, new, SameText(subject), SameText(text), files={file: files[file]})],
        solution=solve,
        decoy=partial(solve, words="best way to reach me"),
    )


DRAFT = (
    "I drafted three answers to {name} about {topic}. Send the one in which I {stance}, as it stands but with {copied}"
    " in Cc, and discard the other two.",
    "In my drafts are three versions of a message to {name} on {topic}. Add {copied} in Cc to the one in which I"
    " {stance} and send it. Then discard the other two versions.",
    "I have made up my mind about {topic}: I {stance}. Send {name} the draft that says so, with a Cc to {copied} and no"
    " other edit. Discard my two other drafts on it.",
)
TOPICS = ("being treasurer", "sharing the studio", "the sailing course", "running the stall")
STANCES = {
    "accept without conditions": "I kept looking for a reason to refuse and found none. I'm in, whatever it involves.",
    "decline": "I would so like to say yes, and I nearly did. But it can't be me, not this year or next.",
    "accept only if someone helps": "I can't face it alone. Find me a second pair of hands and the answer is yes.",
    "ask for more time": "It isn't a no, and it isn't a yes yet either. May I have another two weeks?",
}


@template(family=FAMILY, kind="mutate")
def send_right_draft(world: World, rng: Random) -> Task:
    """Send one of three drafts that begin alike, with a copy to someone, and discard the others."""
    mail = Planter(world, rng, owner(world, rng))
    person, copied = friends(world, rng, mail.user, 2)
    topic = draw(rng, TOPICS)
    subject = f"About {topic}"
    opening = f"Hi {person.first_name},\n\nThank you for asking me, and sorry to have been so slow about {topic}."
    drafts = {
        stance: mail.draft(person, subject, f"{opening} {STANCES[stance]}\n\n{mail.me.first_name}", moment)
        for stance, moment in zip(draw_several(rng, STANCES, 3), mail.moments(3, oldest=20), strict=True)
    }
    stance, other = draw_several(rng, drafts, 2)

    def open_drafts(page: Page) -> Steps:
        yield page.click("link", containing("Drafts"), within=page.find("navigation", "Mailbox"))

    def solve(page: Page, wanted: str = stance) -> Steps:
        yield from open_drafts(page)
        for index in reversed(range(len(drafts))):
            yield page.click(page.all("link", subject, within=page.find("main"))[index])
            if STANCES[wanted] in shown_text(page):
                yield GoBack()
            else:
                yield from press(page, "Discard draft")
        yield page.click("link", subject, within=page.find("main"))
        yield from choose_recipient(page, "Cc", copied.name)
        yield page.click("button", "Send")

    text = SameText(drafts[stance].body, quoted=False)
    return Task(
        goal=draw_goal(rng, DRAFT, name=person.name, topic=topic, stance=stance, copied=copied.name),
        user=mail.user.username,
        checks=[
            wrote(world, mail.user, person, SameText(subject, quoted=False), text, cc=[copied]),
            *(Deleted("mail.drafts", draft.id) for draft in drafts.values()),
        ],
        premises=[Clause(stance, right=drafts[stance].id, without=drafts[other].id)],
        solution=solve,
        decoy=partial(solve, wanted=other),
    )
