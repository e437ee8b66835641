"""Moving, labelling and reporting several conversations."""

from datetime import timedelta
from functools import partial
from random import Random

from webenv.premises import Named, Selection
from webenv.solution import Page, Steps
from webenv.task import Task, draw_goal, template
from webenv.world import World
from webenv_sites.kit.prose import slugify
from webenv_sites.mail.ids import ARCHIVE, SPAM
from webenv_sites.mail.parties import Party
from webenv_tasks.kit import day_of, draw, draw_several, spoken
from webenv_tasks.mail.checks import labelled, moved, moved_to_new_folder
from webenv_tasks.mail.planting import Planter
from webenv_tasks.mail.records import acquaintances, company, friends, owner
from webenv_tasks.mail.steps import (
    add_label,
    create_folder,
    move_to,
    open_thread,
    read_listed,
    search,
    search_from,
    subjects_with,
    tick,
)

FAMILY = "mail-file"

OLD_MAIL = (
    'Make a folder "{folder}" and move into it every conversation from {address} dated on or before {day}, archived'
    " ones too.",
    'I want the mail that {address} sent on or before {day} in a new folder called "{folder}", wherever it is now.',
    'Create the folder "{folder}". Then file there all that came from {address} on or before {day}, and not only what'
    " sits in the inbox.",
)
CLUBS = ("Kestrel Rowing Club", "Foxglove Theatre", "Old Mill Museum", "Starling Youth Band")
CLUB_NEWS = {
    "Renewals are open": "It is that time of year. The fee is unchanged, and the form is shorter.",
    "Volunteers wanted": "We need six people with a free afternoon and no fear of ladders.",
    "Minutes of the annual meeting": "Eleven members came, and agreed about nearly everything.",
    "A new roof at last": "Thanks to your donations, the buckets can be retired.",
    "Open day": "Bring a friend. There will be demonstrations, and a raffle.",
    "Lost and found": "We have one boot, two flasks and a trombone mute.",
    "A word from the chair": "It has been a year of small triumphs and one flood.",
    "Changes to opening times": "We will open an hour later on weekdays, and stay later too.",
    "Our summer program": "There is something on every week until September.",
    "Tell us what you think": "Our survey has only four questions, and one is about biscuits.",
}


@template(family=FAMILY, kind="mutate")
def file_old_mail(world: World, rng: Random) -> Task:
    """Move one sender's mail up to a day into a new folder, and leave that of a sender with the same name."""
    mail = Planter(world, rng, owner(world, rng))
    name = draw(rng, CLUBS)
    club, shop = company(name, "news"), company(name, "giftshop")
    folder = mail.say("[Old {word} news|{word} 2025|{word} mail]", word=name.split()[-1])
    subjects = draw_several(rng, CLUB_NEWS, 8)
    messages = [
        mail.begin(club, subject, f"Dear member,\n\n{CLUB_NEWS[subject]}\n\n{name}", moment)
        for subject, moment in zip(subjects, mail.moments(8, oldest=70), strict=True)
    ]
    last = rng.randint(3, 5)
    day = day_of(messages[last].sent_at)
    mail.put(draw(rng, messages[:last]), ARCHIVE)
    early = messages[0].sent_at[:11] + "22:30:00"
    offer = mail.begin(shop, "Tea towels are back", f"Members get a tenth off this month.\n\n{name}", early)
    [friend] = friends(world, rng, mail.user, 1)
    mention = f"Do you still get the mail from {club.address}? I think I've fallen off their list."
    aside = mail.begin(friend, name, mention, messages[1].sent_at[:11] + "22:40:00")
    chosen = Selection(
        [*reversed(messages), offer, aside],
        {
            club.address: lambda each: each.sender == club.address,
            "on or before": lambda each: day_of(each.sent_at) <= day,
        },
    )

    def solve(page: Page, days_later: int = 1, by_hand: bool = False) -> Steps:
        yield from create_folder(page, folder)
        if by_hand:
            yield from search(page, f"from:{club.address}", club.address)
            yield from tick(page, [message.subject for message in chosen.rows])
        else:
            yield from search(page, f"from:{club.address} before:{day + timedelta(days_later)}", club.address, day)
            yield page.click("checkbox", "Select all")
        yield from move_to(page, folder)

    return Task(
        goal=draw_goal(rng, OLD_MAIL, folder=folder, address=club.address, day=spoken(day)),
        user=mail.user.username,
        checks=[moved_to_new_folder(mail.user, chosen.rows, folder)],
        premises=[chosen],
        solution=solve,
        other_solutions=[partial(solve, by_hand=True)],
        decoy=partial(solve, days_later=0),
    )


TAKERS = (
    'I offered my spare {goods} around, and several people wrote. Put the label "{label}" on the conversations of those'
    " who still want some.",
    'Read the mail about my spare {goods}, and label as "{label}" each conversation whose sender does still want some.',
    'Some of those who wrote about the {goods} still want some, and some do not. Give the label "{label}" to the'
    " conversations of the first kind only.",
)
GOODS = ("dahlia tubers", "paving stones", "quince jelly", "knitting yarn", "firewood")
WANTING = (
    ("I hear you have {goods} going. I'd gladly take some off your hands.",),
    ("Go on then, you have twisted my arm about the {goods}. I won't say no.",),
    ("No room here for {goods}, I'm afraid.", "I have cleared a shelf in the shed, so keep some for me after all."),
    ("Please save me some {goods}.", "I can't fetch anything until next month, but don't give my share away."),
)
NOT_WANTING = (
    ("I'd love some {goods}, yes please.", "My neighbor has just given me more than I can use, so cross me off."),
    ("Put me down for the {goods}!", "I have been overruled at home. Let someone else have them."),
    ("I would want the {goods} if we weren't moving abroad. Good luck finding takers.",),
    ("Thanks for last year's {goods}. We still have plenty, so none for us.",),
)
TAKERS_SUBJECTS = (
    "{Goods}", "Your {goods}", "About your offer", "Saw your note", "The card in the window", "Spares",
    "Heard from a neighbor", "Your notice",
)  # fmt: skip


@template(family=FAMILY, kind="mutate")
def label_takers(world: World, rng: Random) -> Task:
    """Label the conversations of those who want something in the end, which takes reading each."""
    mail = Planter(world, rng, owner(world, rng))
    goods, label = draw(rng, GOODS), draw(rng, ("Promised", "Set aside", "Pickup"))
    label_id = mail.label(label)
    count = rng.randint(3, 4)
    stories = draw_several(rng, [*draw_several(rng, WANTING, count), *draw_several(rng, NOT_WANTING, 7 - count)], 7)
    people = [*friends(world, rng, mail.user, 3), *acquaintances(world, rng, mail.user, 4)]
    plots = zip(
        stories, draw_several(rng, people, 7), draw_several(rng, TAKERS_SUBJECTS, 7), mail.moments(7), strict=True
    )
    threads = {}
    for story, person, subject, moment in plots:
        threads[story] = mail.begin(person, mail.say(subject, goods=goods), story[0].format(goods=goods), moment)
        for text in story[1:]:
            noted = mail.answer(threads[story], mail.me, mail.say("[Noted.|All right.|Thanks for saying.]"))
            mail.answer(noted, person, text)
    takers = Selection(reversed(stories), {"still want some": lambda story: story in WANTING})

    def solve(page: Page, chosen: list[tuple[str, ...]] = takers.rows) -> Steps:
        yield from search(page, goods)
        messages = yield from read_listed(page)
        yield from tick(page, [subjects_with(messages, story[0].format(goods=goods))[0] for story in chosen])
        yield from add_label(page, label)

    return Task(
        goal=draw_goal(rng, TAKERS, goods=goods, label=label),
        user=mail.user.username,
        checks=labelled([threads[story] for story in takers.rows], label_id),
        premises=[takers, Named("mail.labels", user_id=mail.user.id, name=label)],
        max_steps=40,
        solution=solve,
        decoy=partial(solve, chosen=[*takers.rows, next(story for story in stories if story not in WANTING)]),
    )


IMPOSTORS = (
    "{bank} only ever writes from {address}. Report as spam every conversation that uses its name as the sender but"
    " comes from any other address.",
    "Someone is posing as {bank}, whose one real address is {address}. Move the mail sent under its name from any other"
    " address to Spam.",
    "Check the mail from {bank}. The real ones come from {address}; report those from any other address as spam.",
)
BANKS = ("Stonebridge Savings", "Meridian Credit Union", "Pennywell Bank", "Lowland Trust")
BANK_MAIL = {
    "Please review your details": "We check our records once a year. Sign in and see that your address is right.",
    "Your new card is on its way": "It should arrive within a week. Your old card works until you use the new one.",
    "Urgent: unusual payment": "We stopped a payment that did not look like you. Please get in touch today.",
    "Interest rates are changing": "From next month your savings will earn a little more.",
    "Your annual summary": "Your summary of fees and interest can now be read in your account.",
    "Action needed on your account": "One of your standing orders could not be paid. Please look into it.",
    "Branch closed for repairs": "The High Street branch is shut for two weeks. The cash machine stays open.",
    "Confirm your phone number": "We could not reach you by text. Please confirm your number.",
}


@template(family=FAMILY, kind="mutate")
def report_impostors(world: World, rng: Random) -> Task:
    """Report the mail that bears a bank's name but comes from look-alike addresses."""
    mail = Planter(world, rng, owner(world, rng))
    name = draw(rng, BANKS)
    bank, domain = company(name, "service"), slugify(name, "")
    look_alikes = (
        f"service@{domain}.example.secure-login.example",
        f"service@{slugify(name)}.example",
        f"service@{domain[:4]}{domain[3:]}.example",
        f"{domain}@account-service.example",
    )
    fakes = [Party(name, address) for address in draw_several(rng, look_alikes, rng.randint(2, 3))]
    senders = draw_several(rng, [*fakes, *[bank] * (6 - len(fakes))], 6)
    messages = [
        mail.begin(sender, subject, f"Dear customer,\n\n{BANK_MAIL[subject]}\n\n{name}", moment)
        for sender, subject, moment in zip(senders, draw_several(rng, BANK_MAIL, 6), mail.moments(6), strict=True)
    ]
    chosen = Selection(
        reversed(messages), {"any other address|one real address": lambda each: each.sender != bank.address}
    )

    def solve(page: Page, count: int | None = None, one_by_one: bool = False) -> Steps:
        yield from search_from(page, name)
        subjects = [shown.subject for shown in (yield from read_listed(page)) if shown.sender != bank][:count]
        if one_by_one:
            for subject in subjects:
                yield from open_thread(page, subject)
                yield from move_to(page, "Spam")
        else:
            yield from tick(page, subjects)
            yield page.click("button", "Report spam")

    return Task(
        goal=draw_goal(rng, IMPOSTORS, bank=name, address=bank.address),
        user=mail.user.username,
        checks=moved(chosen.rows, SPAM),
        premises=[chosen],
        solution=solve,
        other_solutions=[partial(solve, one_by_one=True)],
        decoy=partial(solve, count=1),
    )
