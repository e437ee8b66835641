"""Filling the cart and placing orders."""

from collections.abc import Iterable
from functools import partial
from random import Random

from webenv.actions import TabFocus
from webenv.premises import Given, Named, Ranked
from webenv.solution import Page, Steps
from webenv.task import Redraw, Task, template
from webenv.world import Row, World
from webenv_sites.kit.money import dollars
from webenv_sites.shop.orders import STATUSES
from webenv_sites.shop.summaries import refresh_product
from webenv_tasks.kit import draw, draw_several, find_in_pages, month_of, read_cents, read_facts, read_pages
from webenv_tasks.shop.checks import COMPARING, in_cart, ordered
from webenv_tasks.shop.listings import narrow, open_category, open_product, read_cards
from webenv_tasks.shop.records import (
    budget,
    home_of,
    lines_of,
    only_variant,
    orders_of,
    product_url,
    products_in,
    regular,
    shelf,
    shipping_method,
    some_friend,
    specs_in,
    with_size_and_color,
)
from webenv_tasks.shop.steps import add_to_cart, check_out, list_orders
from webenv_tasks.shop.words import TO_HOME

UNITS = {"oz": "ounce", "bags": "tea bag", "bars": "bar", "cans": "can", "cartons": "carton"}
GROCERIES = ("Cereal", "Chocolate", "Coffee", "Jams & Honey", "Juice", "Nuts", "Pasta", "Shampoo", "Soups", "Tea")


UNIT_PRICE = (
    "Of the products in my open tabs, put one pack of the one with the lowest price per {unit} in my cart.",
    "I have {count} products open in tabs. Work out which is cheapest per {unit}, and add one of it to the cart.",
    "Compare the open tabs by price per {unit}. Add the best value to my cart, quantity 1, and do not check out.",
)


@template(family="shop-cart-best-unit-price", kind="mutate")
def cart_best_unit_price(world: World, rng: Random) -> Task:
    """Among open tabs, put the lowest unit price in the cart. It is never the lowest price."""
    customer, category = regular(world, rng), shelf(world, rng, *GROCERIES)
    packs = specs_in(world, category, "Pack size")
    variants = {each: variant for each in products_in(world, category) if (variant := only_variant(world, each))}
    tabs = draw_several(rng, variants, rng.randint(3, 5))
    unit_price = {product: product.price / packs[product.id].amount for product in tabs}
    best = min(tabs, key=unit_price.__getitem__)
    (unit,) = {UNITS[pack.value.split()[1]] for pack in packs.values()}

    def solve(page: Page, per_unit: bool = True) -> Steps:
        prices = []
        for index in range(len(tabs)):
            yield TabFocus(index)
            amount = float(read_facts(page, "Specifications")["Pack size"].split()[0]) if per_unit else 1
            prices.append(read_cents(page.find("main").text) / amount)
        yield TabFocus(prices.index(min(prices)))
        yield page.click("button", "Add to cart")

    return Task(
        goal=rng.choice(UNIT_PRICE).format(unit=unit, count=len(tabs)),
        user=customer.username,
        start=[product_url(product) for product in tabs],
        checks=[in_cart(customer, variants[best].id)],
        premises=[
            Ranked(map(round, unit_price.values()), lowest=True),
            Given("another has a lower price", any(product.price < best.price for product in tabs)),
        ],
        permits=[COMPARING],
        solution=solve,
        decoy=partial(solve, per_unit=False),
    )


BEST_RATED = (
    "Buy the highest-rated product in the {category} category that costs {most} or less and has at least {reviews}"
    " reviews. I need just one.",
    "In the {category} category, consider what has {reviews} or more reviews and a price of no more than {most}."
    " Order one of whichever has the best rating.",
    "I want the best-rated item of the {category} category, priced up to and including {most}, but ignore any with"
    " fewer than {reviews} reviews. Place an order for one.",
)


@template(family="shop-buy", kind="mutate")
def buy_best_rated(world: World, rng: Random) -> Task:
    """Order the best-rated product within a budget, passing over those with too few reviews."""
    customer, category, method = regular(world, rng), shelf(world, rng), shipping_method(world, rng)
    goods, home, reviews = products_in(world, category), home_of(world, customer), rng.choice([3, 5, 8])
    most = budget(rng, goods)
    fitting = [product for product in goods if product.price <= most and product.review_count >= reviews]
    best = draw(rng, sorted(fitting, key=lambda product: -product.rating)[:1])
    tempting = [each for each in goods if each not in fitting and (each.rating or 0) >= best.rating]
    near_miss = draw(rng, [each for each in tempting if each.name != best.name and only_variant(world, each)])
    if len(fitting) < 3 or not (variant := only_variant(world, best)):
        raise Redraw("there is little to choose from, or the winner is sold out or has options")

    def buy(page: Page, name: str) -> Steps:
        yield from open_product(page, name)
        yield page.click("button", "Add to cart")
        yield from check_out(page, home, method)

    def solve(page: Page) -> Steps:
        yield from open_category(page, category)
        yield from narrow(page, most=most)
        cards = [card for card in (yield from read_pages(page, read_cards)) if card.review_count >= reviews]
        yield from buy(page, max(cards, key=lambda card: card.rating).name)

    wish = rng.choice(BEST_RATED).format(category=category.name, most=dollars(most), reviews=reviews)
    return Task(
        goal=f"{wish} {TO_HOME.format(method=method.name)}",
        user=customer.username,
        max_steps=45,
        checks=ordered(world, customer, {variant.id: 1}, home, method),
        premises=[
            Ranked(each.rating for each in fitting),
            *(Named("shop.products", name=p.name) for p in (best, near_miss)),
        ],
        permits=[COMPARING],
        solution=solve,
        decoy=partial(buy, name=near_miss.name),
    )


GIFT = (
    'Order {count} of "{name}" in size {size} and the color {color} for {friend}, who is in my address book. Use'
    ' {method} shipping and a saved card, and add the gift message "{message}"',
    'I want to send {friend} a present, at the address that I have saved: "{name}", {color}, size {size}, quantity'
    ' {count}. Ship it {method}, pay with a saved card, and have the gift message read "{message}"',
    'Buy "{name}" (size {size}, {color}, quantity {count}) with a saved card, and send it by {method} shipping to'
    ' {friend} from my address book. The gift message is "{message}"',
)
MESSAGES = ("Happy birthday!", "Thank you for everything.", "Saw this and thought of you.", "Get well soon!")


@template(family="shop-buy", kind="mutate")
def send_gift(world: World, rng: Random) -> Task:
    """Order a variant for a friend, with a quantity, a shipping method and a message."""
    customer, method, count = regular(world, rng), shipping_method(world, rng), rng.randint(1, 3)
    message = rng.choice(MESSAGES)
    friend = some_friend(world, rng, customer)
    product = with_size_and_color(world, rng)
    stocked = "SELECT * FROM variants WHERE product_id = ? AND in_stock AND stock >= ? ORDER BY id"
    variant, other = draw_several(rng, world["shop"].all(stocked, product.id, count), 2)

    def solve(page: Page, variant: Row = variant) -> Steps:
        yield from open_product(page, product.name)
        yield from add_to_cart(page, variant, count)
        yield from check_out(page, friend, method, message)

    options = {"name": product.name, "size": variant.size, "color": variant.color, "count": count}
    return Task(
        goal=rng.choice(GIFT).format(friend=friend.name, method=method.name, message=message, **options),
        user=customer.username,
        max_steps=45,
        checks=ordered(world, customer, {variant.id: count}, friend, method, message),
        premises=[
            Named("shop.products", name=product.name),
            Named("shop.addresses", customer_id=customer.id, name=friend.name),
        ],
        solution=solve,
        decoy=partial(solve, variant=other),
    )


REORDER = (
    "An order that I placed {month} was cancelled. Order all of it again, in the same options and quantities.",
    "I still want what was in my cancelled order placed {month}. Buy the same items, options and quantities again.",
    "Find the order that I placed {month} whose status is Cancelled, and place a new one for exactly its contents.",
)


def restock(world: World, lines: Iterable[Row]) -> None:
    """Make sure that these lines of old orders can be bought again."""
    shop = world["shop"]
    for line in lines:
        shop.run("UPDATE variants SET in_stock = 1, stock = max(stock, ?) WHERE id = ?", line.quantity, line.variant_id)
        shop.update("products", line.product_id, enabled=1)
        refresh_product(shop, line.product_id)


@template(family="shop-reorder", kind="mutate")
def reorder(world: World, rng: Random) -> Task:
    """Buy the contents of a cancelled order again."""
    customer, method = regular(world, rng), shipping_method(world, rng)
    cancelled, home = orders_of(world, customer, "cancelled"), home_of(world, customer)
    order = draw(rng, cancelled)
    month, lines = month_of(order.day), lines_of(world, order)
    other = draw(rng, [each for each in orders_of(world, customer, "complete", "refunded") if each.day in month])
    restock(world, [*lines, *lines_of(world, other)])
    quantities = {line.variant_id: line.quantity for line in lines}

    def solve(page: Page, order: Row = order) -> Steps:
        yield from list_orders(page, status=STATUSES[order.status])
        yield page.click((yield from find_in_pages(page, "button", f"Reorder: {order.number}")))
        yield from check_out(page, home, method)

    def item_by_item(page: Page) -> Steps:
        for line in lines:
            yield from list_orders(page, holding=order.number)
            yield page.click("link", order.number)
            yield page.click("link", line.name)
            yield from add_to_cart(page, line, line.quantity)
        yield from check_out(page, home, method)

    return Task(
        goal=f"{rng.choice(REORDER).format(month=month)} {TO_HOME.format(method=method.name)}",
        user=customer.username,
        max_steps=30 + 10 * len(lines),
        checks=ordered(world, customer, quantities, home, method),
        premises=[
            Given("it is that month's only cancelled order", sum(each.day in month for each in cancelled) == 1),
            Given("the other held other things", quantities.keys() != {x.variant_id for x in lines_of(world, other)}),
        ],
        solution=solve,
        other_solutions=[item_by_item],
        decoy=partial(solve, order=other),
    )
