"""Work in the back office for which one fact is missing, and a colleague has to be asked by mail."""

from datetime import timedelta
from functools import partial
from random import Random

from webenv.footprint import Rows
from webenv.premises import Absent, Named
from webenv.solution import Page, Steps
from webenv.task import Task, draw_goal, template
from webenv.world import World
from webenv.world.clock import TODAY
from webenv_evaluators import ANY, After, Inserted, SameText
from webenv_sites.admin.views.rules import KINDS
from webenv_sites.kit.money import dollars
from webenv_sites.kit.prose import series
from webenv_tasks.admin.expert_planting import (
    TAGS,
    courtesies,
    coworker,
    delivered_orders,
    office_hours,
    plant_comment,
    rows_of,
)
from webenv_tasks.admin.order_steps import open_order, refund_by_keyboard
from webenv_tasks.admin.records import staff
from webenv_tasks.admin.steps import go_to
from webenv_tasks.cross.expert_store_tabs import BACK_OFFICE, MAIL, SITES
from webenv_tasks.cross.tabs import tabs_of
from webenv_tasks.kit import draw, enter, require_shown, spoken
from webenv_tasks.mail import steps as mail
from webenv_tasks.mail.correspondents import Correspondent, other_colleagues
from webenv_tasks.mail.planting import Planter
from webenv_tasks.mail.records import mailbox_of

PAY_OUT = (
    "The customers of the orders {numbers} rang to complain last week. Please refund whatever was agreed with each,"
    ' with the reason "{reason}".',
    'Please close the complaints on the orders {numbers}: pay each customer what we agreed, as a "{reason}" refund.',
    'There were complaints about the orders {numbers}. Issue the agreed refunds, under the reason "{reason}".',
)
_GOODWILL = "Goodwill"


@template(family="cross-expert-agreed-refunds", sites=SITES, kind="mutate", tags=TAGS)
def pay_agreed_refunds(world: World, rng: Random) -> Task:
    """Refund what was agreed on three complaints. One sum is on no page, and a comment says who knows it."""
    username = staff(world, rng, "refunds")
    user, clerk = mailbox_of(world, username), coworker(world, rng, username, "support")
    knower = Correspondent(user, draw(rng, [x for x in other_colleagues(world, rng, user, 2) if x.name != clerk.name]))
    raised, replaced, unknown = complaints = delivered_orders(world, rng, 3, (14, 35), "subtotal > 6000")
    offered, settled = sorted(rng.sample(range(500, 2500, 100), 2))
    opening, agreed, demanded = sorted(rng.sample(range(700, 4000, 50), 3))
    name, address = knower.party.name, knower.party.address
    comments = {
        raised: (
            f"Rang to say that the box was crushed. Offered {dollars(offered)} back, and they will think about it.",
            f"They rang again and were not content. We agreed on {dollars(settled)} in all. Not paid yet.",
        ),
        replaced: (
            f"Rang about a missing leaflet. Agreed on {dollars(draw(rng, (400, 500, 600)))} back for the trouble.",
            "They would rather have the leaflet than the money, so we agreed on that instead. It went in the post.",
        ),
        unknown: (
            f"Rang, very cross about the state of the parcel. They want {dollars(demanded)} back. I promised nothing.",
            f"{name} took the second call and agreed on a sum, but did not tell me what. Not paid yet. {name} is quick"
            f" to answer mail: {address}",
        ),
    }
    for order, texts in comments.items():
        for text, age in zip(texts, (5, 4), strict=True):
            plant_comment(world, order, clerk, text, office_hours(rng, age))
    told = f"On order {unknown.number} I began at {dollars(opening)}, and we shook hands on {dollars(agreed)} in all."
    answer = knower.answering(f"order {unknown.number}", told)
    in_turn = sorted(complaints, key=lambda order: order.number)

    def solve(page: Page, asks: bool = True) -> Steps:
        for order in in_turn:
            yield from open_order(page, order.number)
            require_shown(page, *comments[order])
            if order == unknown and asks:
                yield MAIL
                yield from knower.ask(page, order.number, "What refund did you agree on with this order's customer?")
                yield from knower.open_thread(page, order.number)
                require_shown(page, told)
                yield BACK_OFFICE
            if order != replaced:
                amount = settled if order == raised else agreed if asks else demanded
                yield from refund_by_keyboard(page, dollars(amount), _GOODWILL)

    return Task(
        goal=draw_goal(rng, PAY_OUT, numbers=series([order.number for order in in_turn]), reason=_GOODWILL),
        user=username,
        start=tabs_of(SITES),
        max_steps=100,
        events=[answer],
        checks=[
            Inserted("shop.refunds", order_id=raised.id, amount=settled, reason=_GOODWILL),
            After(answer, Inserted("shop.refunds", order_id=unknown.id, amount=agreed, reason=_GOODWILL)),
        ],
        permits=[*courtesies(complaints), knower.permit],
        reads=[rows_of("orders", complaints)],
        writes=[knower.write],
        solution=solve,
        decoy=partial(solve, asks=False),
    )


SET_UP = (
    'Please set up the coupon that {name} described in the mail "{subject}" as a price rule in the back office.',
    '{name} needs a coupon in the back office. The details are in the mail "{subject}". Could you create it?',
    'The mail "{subject}", from {name}, outlines a coupon. Add its price rule in the back office, please.',
)
BRIEF = """Here is where the coupon stands. I am away from tomorrow and will not see mail.

Rule name: {campaign}
Code: {code}
For: {group} accounts only
First day: {first}
Last day: {last}
Minimum subtotal: {minimum}

I had pencilled in {pencilled}% off, but {decider} has the last word on the terms, and was going to settle \
the discount after looking at the margins. I never heard the result. {decider} answers mail quickly, at {address}."""
_CAMPAIGNS = ("Harbor fair", "Midsummer mailing", "Garden show", "Open day", "Radio week", "Anniversary", "Book fair")


@template(family="cross-expert-coupon-brief", sites=SITES, kind="mutate", tags=TAGS)
def set_up_coupon_from_brief(world: World, rng: Random) -> Task:
    """Create a coupon from a mailed brief that leaves the discount to a colleague, who also moves the minimum."""
    username = staff(world, rng, "rules")
    user = mailbox_of(world, username)
    author, decider = (Correspondent(user, party) for party in other_colleagues(world, rng, user, 2))
    campaign, group = draw(rng, _CAMPAIGNS), draw(rng, ("General", "Wholesale", "Retailer"))
    code, subject = f"{campaign.split()[0].upper()}-{rng.randint(100, 999)}", f"{campaign} coupon"
    first = TODAY + timedelta(rng.randint(7, 30))
    last = first + timedelta(rng.randint(5, 20))
    minimum, raised = sorted(rng.sample(range(4000, 10001, 500), 2))
    pencilled, amount = draw(rng, (10, 15, 20)), rng.randrange(600, 1600, 100)
    terms = {"campaign": campaign, "code": code, "group": group, "first": spoken(first), "last": spoken(last)}
    people = {"decider": decider.party.name, "address": decider.party.address}
    brief = BRIEF.format(minimum=dollars(minimum), pencilled=pencilled, **terms, **people)
    Planter(world, rng, user).begin(author.party, subject, brief, office_hours(rng, rng.randint(1, 4)))
    told = (
        f"A percentage would cost us too much on large carts, so {code} is to take a flat {dollars(amount)} off, and"
        f" only from a subtotal of {dollars(raised)}. The rest stays as {author.party.first_name} planned it."
    )
    answer = decider.answering(f"coupon {code}", told)

    def solve(page: Page, asks: bool = True) -> Steps:
        yield MAIL
        yield from author.open_thread(page, subject)
        require_shown(page, *terms.values())
        if asks:
            yield from decider.ask(page, code, "Which discount did you settle on for this coupon?")
            yield from decider.open_thread(page, code)
            mail.message_with(page, told)
        yield BACK_OFFICE
        yield from go_to(page, "Price rules")
        yield page.click("link", "New rule")
        yield page.click("checkbox", group)
        kind, discount, least = ("fixed", dollars(amount), raised) if asks else ("percent", str(pencilled), minimum)
        yield from enter(page, {"Rule name": campaign, "Coupon code": code, "First day": first, "Last day": last})
        yield from enter(page, {"Discount type": KINDS[kind], "Discount": discount, "Minimum subtotal": dollars(least)})
        yield page.click("button", "Save rule")

    rule = Inserted(
        "shop.price_rules",
        Inserted("shop.price_rule_groups", customer_group=group),
        name=SameText(campaign, quoted=False),
        coupon=SameText(code, quoted=False),
        description=ANY,
        kind="fixed",
        amount=amount,
        min_subtotal=raised,
        starts_on=str(first),
        ends_on=str(last),
    )
    return Task(
        goal=draw_goal(rng, SET_UP, name=author.party.name, subject=subject),
        user=username,
        start=tabs_of(SITES),
        max_steps=100,
        events=[answer],
        checks=[After(answer, rule)],
        permits=[author.permit, decider.permit],
        premises=[Named("mail.threads", user_id=user.id, subject=subject), Absent("shop.price_rules", coupon=code)],
        reads=[Rows("shop.price_rules", where=f"coupon = '{code}'")],
        writes=[author.write, decider.write],
        solution=solve,
        decoy=partial(solve, asks=False),
    )
