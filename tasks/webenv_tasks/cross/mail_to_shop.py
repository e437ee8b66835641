"""Mail that asks for something in the shop, or in its back office."""

from functools import partial
from random import Random

from webenv.actions import TabFocus
from webenv.premises import Clause, Require, Selection
from webenv.solution import Page, Steps
from webenv.task import Redraw, Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import Updated
from webenv_sites.mail.delivery import notification_thread
from webenv_sites.mail.parties import Party, owner_of
from webenv_sites.shop.notices import SENDER
from webenv_tasks.admin import order_steps
from webenv_tasks.admin.records import orders, staff
from webenv_tasks.cross.tabs import tabs_of
from webenv_tasks.kit import days_ago, draw_several, shown_text
from webenv_tasks.mail.checks import forwarded_notification
from webenv_tasks.mail.planting import Planter
from webenv_tasks.mail.records import friends, mailbox_of, owner_among
from webenv_tasks.mail.steps import forward, open_thread, read_listed, search
from webenv_tasks.shop.checks import cancelled
from webenv_tasks.shop.order_planting import give_order, plain_orders, refill
from webenv_tasks.shop.records import in_stock_without_options, purchases_of
from webenv_tasks.shop.steps import cancel, open_order_holding

FAMILY = "cross-mail-to-shop"
SHOP = ("mail", "shop")
BACK_OFFICE = ("mail", "admin")

CANCEL = (
    "I ordered some things from Larkspur Market for {name}, who has since mailed me about dropping one. Cancel that"
    " order in the shop, and forward the shop's cancellation notice to them.",
    "Read what {name} mailed me about the orders I placed for them. Cancel the one they no longer want at Larkspur"
    " Market. The shop will then mail me a notice: forward it to them.",
    "{name} wants one of my Larkspur Market orders called off, as my mail explains. Cancel it, and then forward them"
    " the mail in which the shop confirms the cancellation.",
)


@template(family=FAMILY, kind="mutate", sites=SHOP)
def cancel_and_forward_notice(world: World, rng: Random) -> Task:
    """Cancel the order that a friend's mail ends up naming, and forward the notice that the shop then sends."""
    customers = {row.username: row for row in world["shop"].all("SELECT * FROM customers")}
    mail = Planter(world, rng, owner_among(world, rng, customers))
    customer = customers[mail.user.username]
    [friend] = friends(world, rng, mail.user, 1)
    goods = [in_stock_without_options(world, rng) for _ in range(3)]
    placed = {
        product.name: give_order(world, refill(world, order, variant), customer)
        for order, (product, variant) in zip(plain_orders(world, rng, "pending", 3), goods, strict=True)
    }
    last_placed = max(order.placed_at for order in placed.values())
    if last_placed > days_ago(0, 600):
        raise Redraw("an order is too recent to have been written about")
    dropped, kept, wanted = draw_several(rng, placed, 3)
    order = placed[dropped]
    say = partial(mail.say, dropped=dropped, kept=kept, wanted=wanted)
    text = say("Thanks for ordering for me. I can't wait for the {wanted}. But I can do without the {kept}, sorry.")
    subject = say("[My shopping|Those orders|Second thoughts]")
    message = mail.begin(friend, subject, text, mail.moment_after(last_placed))
    change = "[Wait, I have muddled them.|Scratch that.] That one I do need. It's the {dropped} that I already own."
    mail.answer(message, friend, say(change))
    held = [line.name for line in purchases_of(world, customer)]

    def solve(page: Page, name: str = dropped) -> Steps:
        yield from search(page, f'from:"{friend.name}" ordering', friend.name)
        yield from open_thread(page, subject)
        yield TabFocus(1)
        yield from open_order_holding(page, name)
        yield from cancel(page)
        yield TabFocus(0)
        yield page.click("link", "Wrenpost")
        yield from open_thread(page, _notice(placed[name]))
        yield from forward(page, page.find("article"), friend.address)

    notice = notification_thread(mail.user.id, SENDER.address, _notice(order))
    return Task(
        goal=draw_goal(rng, CANCEL, name=friend.name),
        user=mail.user.username,
        start=tabs_of(SHOP),
        checks=[*cancelled(world, order), forwarded_notification(world, mail.user, notice, friend)],
        premises=[
            Require("each was ordered once", all(sum(name in each for each in held) == 1 for name in placed)),
            Require("the shop has their address", owner_of(mail.db, customer.email) == mail.user),
            Clause("dropping one|no longer want|called off", right=dropped, without=kept),
        ],
        solution=solve,
        decoy=partial(solve, name=kept),
    )


def _notice(order: Row) -> str:
    return f"Your order {order.number} has been cancelled"


HOLD = (
    "Customers have mailed me asking us to hold their orders. In Tillhouse, put on hold each order whose request still"
    " stands and came from the email address on that order.",
    "Go through the requests in my mail to hold an order, and put those orders on hold in the back office. Honor a"
    " request only if it still stands and its sender's address is the one on the order.",
    "In my inbox are several requests to hold an order. Hold in Tillhouse each one that still stands, but only if it"
    " was sent from the address on the order.",
)
REQUESTS = (
    "I'm called away for a fortnight. Could you hold order {number} until I'm back?",
    "Please hold order {number} for now, as we have builders in and no front door.",
    "Is it too late to hold order {number}? There will be nobody here to sign for it.",
    "Would you hold my order, number {number}? I may need to change the address.",
)
FOLLOWING = {
    True: ("My neighbor offered to take it in, but she is away too, so what I asked for stands.",),
    False: ("All sorted at this end, so send it as usual.", "Please ignore that. I'll be home after all."),
}
REQUEST_SUBJECTS = ("A request", "My order", "Not yet, please", "Delivery", "Can it wait?", "Order question")


@template(family=FAMILY, kind="mutate", sites=BACK_OFFICE)
def hold_orders_by_mail(world: World, rng: Random) -> Task:
    """Hold the orders that customers asked to have held, but for a withdrawn request and one from a wrong address."""
    mail = Planter(world, rng, mailbox_of(world, staff(world, rng, "orders")))
    pending = orders(world, "status = 'pending' AND placed_at < ?", days_ago(1))
    by_customer = {order.customer: order for order in pending if owner_of(mail.db, order.email)}
    asked = draw_several(rng, by_customer.values(), 4)
    withdrawn, forged, confirmed, _ = draw_several(rng, asked, 4)
    subjects = draw_several(rng, REQUEST_SUBJECTS, 4)
    for order, subject, text in zip(asked, subjects, draw_several(rng, REQUESTS, 4), strict=True):
        sender = Party(order.customer, order.email)
        if order == forged:
            sender = Party(order.customer, f"{order.email.partition('@')[0]}@quillmail.example")
        message = mail.begin(sender, subject, text.format(number=order.number), mail.moment_after(order.placed_at))
        if order in (withdrawn, confirmed):
            mail.answer(message, sender, rng.choice(FOLLOWING[order == confirmed]))
    conditions = {
        "still stands": lambda order: order != withdrawn,
        "address on|address is the one on": lambda order: order != forged,
    }
    chosen = Selection([withdrawn, *(order for order in asked if order != withdrawn)], conditions)

    def solve(page: Page, is_careful: bool = True) -> Steps:
        yield from search(page, "hold order", "hold")
        messages = yield from read_listed(page)
        yield TabFocus(1)
        for order in (each for each in asked if each != withdrawn):
            [sender] = [shown.sender for shown in messages if order.number in shown.text]
            yield from order_steps.open_order(page, order.number)
            if sender.address in shown_text(page) or not is_careful:
                yield page.click("button", "Hold")

    return Task(
        goal=draw_goal(rng, HOLD),
        user=mail.user.username,
        start=tabs_of(BACK_OFFICE),
        checks=[Updated("shop.orders", order.id, status="on_hold") for order in chosen.rows],
        premises=[chosen],
        max_steps=45,
        solution=solve,
        decoy=partial(solve, is_careful=False),
    )
