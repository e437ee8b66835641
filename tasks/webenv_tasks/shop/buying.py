"""Filling the cart and placing orders."""

from collections.abc import Iterable
from functools import partial
from itertools import product as pairs
from random import Random

from webenv.actions import TabFocus
from webenv.footprint import Rows
from webenv.premises import Clause, Named, Ranked, Require, Selection
from webenv.solution import Page, Steps
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.task.errands import given_user
from webenv.world import Row, World
from webenv_sites.kit.money import dollars
from webenv_sites.shop.cart import customer_shopper
from webenv_sites.shop.summaries import refresh_product
from webenv_tasks.kit import draw, draw_several, month_of, read_cents, read_facts, read_pages, return_to
from webenv_tasks.shop.checks import in_cart, ordered
from webenv_tasks.shop.listings import narrow, open_category, open_product, read_cards
from webenv_tasks.shop.order_pages import read_items
from webenv_tasks.shop.planting import add_friends
from webenv_tasks.shop.records import (
    as_listed,
    budgets,
    home_of,
    lines_of,
    only_variant,
    orders_of,
    product_url,
    products,
    products_in,
    regular,
    shelf,
    shipping_method,
    signed_in,
    some_friend,
    specs_in,
    with_size_and_color,
)
from webenv_tasks.shop.selecting import Conditions, draw_selection, leaders
from webenv_tasks.shop.steps import add_to_cart, check_out, list_orders, table_rows
from webenv_tasks.shop.words import TO_HOME

UNITS = {"oz": "ounce", "bags": "tea bag", "bars": "bar", "cans": "can", "cartons": "carton"}
GROCERIES = ("Cereal", "Chocolate", "Coffee", "Jams & Honey", "Juice", "Nuts", "Pasta", "Shampoo", "Soups", "Tea")


UNIT_PRICE = (
    "Of the products in my open tabs, put one pack of the one with the lowest price per {unit} in my cart.",
    "I have {count} products open in tabs. Work out which is cheapest per {unit}, and add one of it to the cart.",
    "Compare the open tabs by price per {unit}. Add the best value to my cart, quantity 1, and do not check out.",
)


@template(family="shop-cart-best-unit-price", kind="mutate", version=2)
def cart_best_unit_price(world: World, rng: Random) -> Task:
    """Among open tabs, put the lowest unit price in the cart. It is never the first tab or the lowest price."""
    customer, category = regular(world, rng), shelf(world, rng, *GROCERIES)
    packs = specs_in(world, category, "Pack size")
    # A product on the wrong shelf may be counted in another unit.
    misfiled = set(world["shop"].column("SELECT product_id FROM misfiled_products"))
    goods = [each for each in products_in(world, category) if each.id not in misfiled]
    variants = {each: variant for each in goods if (variant := only_variant(world, each))}
    tabs = draw_several(rng, variants, rng.randint(3, 5))
    unit_price = {product: product.price / packs[product.id].amount for product in tabs}
    chosen = Selection(tabs, result=partial(min, key=unit_price.__getitem__), rank="lowest|cheapest|best value")
    best = chosen.result
    (unit,) = {UNITS[packs[product.id].value.split()[1]] for product in tabs}

    def solve(page: Page, per_unit: bool = True) -> Steps:
        prices = []
        for index in range(len(tabs)):
            yield TabFocus(index)
            amount = float(read_facts(page, "Specifications")["Pack size"].split()[0]) if per_unit else 1
            prices.append(read_cents(page.find("main").text) / amount)
        yield TabFocus(prices.index(min(prices)))
        yield page.click("button", "Add to cart")

    return Task(
        goal=draw_goal(rng, UNIT_PRICE, unit=unit, count=len(tabs)),
        user=customer.username,
        start=[product_url(product) for product in tabs],
        checks=[in_cart(customer, variants[best].id)],
        premises=[
            Ranked(map(round, unit_price.values()), lowest=True),
            chosen,
            Clause(f"per {unit}", right=best.price, without=min(product.price for product in tabs)),
        ],
        solution=solve,
        decoy=partial(solve, per_unit=False),
    )


def _read_at_checkout(customer: Row) -> list[Rows]:
    """An order takes all that is in the cart, and goes to a saved address on a saved card."""
    own = f"customer_id = {customer.id}"
    cart = Rows("shop.cart_items", where=f"shopper = '{customer_shopper(customer.id)}'")
    return [cart, Rows("shop.addresses", where=own), Rows("shop.cards", where=own)]


BEST_RATED = (
    "Buy the highest-rated product in the {category} category that costs {most} or less and has at least {reviews}"
    " reviews. I need just one.",
    "In the {category} category, consider what has {reviews} or more reviews and a price of no more than {most}."
    " Order one of whichever has the best rating.",
    "I want the best-rated item of the {category} category, priced up to and including {most}, but ignore any with"
    " fewer than {reviews} reviews. Place an order for one.",
)


def _best_rating(goods: Iterable[Row]) -> float:
    return max(product.rating or 0 for product in goods)


@template(family="shop-buy", kind="mutate", version=2, tags=[ERRAND])
def buy_best_rated(world: World, rng: Random) -> Task:
    """Order the best-rated product within a budget, passing over those with too few reviews."""
    customer, category, method = signed_in(world, rng), shelf(world, rng), shipping_method(world, rng)
    goods = products_in(world, category)
    home = home_of(world, customer)
    listed = as_listed(each for each in goods if each.available)

    def select(terms: tuple[int, int]) -> Selection[Row]:
        most, reviews = terms
        conditions: Conditions = {
            dollars(most): lambda each: each.price <= most,
            f"{reviews} reviews|{reviews} or more reviews": lambda each: each.review_count >= reviews,
        }
        return Selection(listed, conditions, result=_best_rating, rank="highest-rated|best rating|best-rated")

    def has_a_winner(chosen: Selection[Row]) -> bool:
        winner, *tied = leaders(chosen, "rating")
        return len(chosen.rows) >= 3 and not tied and bool(only_variant(world, winner))

    (most, reviews), chosen = draw_selection(world, rng, pairs(budgets(goods), (3, 5, 8)), select, has_a_winner)
    (best,) = leaders(chosen, "rating")
    variant = world["shop"].find("variants", product_id=best.id)[0]
    tempting = [each for each in goods if (each.rating or 0) > best.rating]
    near_miss = draw(rng, [each for each in tempting if only_variant(world, each)])
    anywhere = products(world, "s.min_price <= ? AND s.review_count >= ? AND s.rating >= ?", most, reviews, best.rating)

    def buy(page: Page, name: str) -> Steps:
        yield from open_product(page, name)
        yield page.click("button", "Add to cart")
        yield from check_out(page, home, method)

    def solve(page: Page) -> Steps:
        yield from open_category(page, category)
        yield from narrow(page, most=most)
        cards = [card for card in (yield from read_pages(page, read_cards)) if card.review_count >= reviews]
        yield from buy(page, max(cards, key=lambda card: card.rating).name)

    wish = draw_goal(rng, BEST_RATED, category=category.name, most=dollars(most), reviews=reviews)
    return Task(
        goal=wish.then(TO_HOME.format(method=method.name)),
        user=customer.username,
        max_steps=45,
        checks=ordered(world, customer, {variant.id: 1}, home, method),
        premises=[
            chosen,
            Clause(category.name, right=best.rating, without=_best_rating(anywhere)),
            Ranked(each.rating for each in chosen.rows),
            Require("nothing that is sold out does as well", [x for x in anywhere if x in goods] == [best]),
            *(Named("shop.products", name=p.name) for p in (best, near_miss)),
        ],
        reads=[Rows("shop.categories", category.id), *_read_at_checkout(customer)],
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


@template(family="shop-buy", kind="mutate", version=2, tags=[ERRAND])
def send_gift(world: World, rng: Random) -> Task:
    """Order a variant for a friend, with a quantity, a shipping method and a message."""
    customer, method, count = signed_in(world, rng), shipping_method(world, rng), rng.randint(1, 3)
    message = rng.choice(MESSAGES)
    if given_user():
        # Unlike a regular, the desk's owner may have saved nobody's address.
        add_friends(world, rng, customer, 2)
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
        goal=draw_goal(rng, GIFT, friend=friend.name, method=method.name, message=message, **options),
        user=customer.username,
        max_steps=45,
        checks=ordered(world, customer, {variant.id: count}, friend, method, message),
        premises=[
            Named("shop.products", name=product.name),
            Named("shop.addresses", customer_id=customer.id, name=friend.name),
        ],
        reads=[Rows("shop.products", product.id), *_read_at_checkout(customer)],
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


@template(family="shop-reorder", kind="mutate", version=2)
def reorder(world: World, rng: Random) -> Task:
    """Buy the contents of a cancelled order again."""
    customer, method = regular(world, rng), shipping_method(world, rng)
    orders = orders_of(world, customer)
    home = home_of(world, customer)

    def contents(order: Row) -> dict[int, int]:
        return {line.variant_id: line.quantity for line in lines_of(world, order)}

    def select(order: Row) -> Selection[Row]:
        month = month_of(order.day)
        conditions: Conditions = {
            "cancelled": lambda each: each.status == "cancelled",
            str(month): lambda each: each.day in month,
        }
        return Selection(orders, conditions, result=lambda found: contents(found[0]))

    cancelled = [each for each in orders if each.status == "cancelled"]
    order, chosen = draw_selection(world, rng, cancelled, select, lambda chosen: len(chosen.rows) == 1)
    month = month_of(order.day)
    latest_of_month = next(each for each in orders if each.day in month)
    restock(world, [*lines_of(world, order), *lines_of(world, latest_of_month)])

    def solve(page: Page, status: str = "Cancelled") -> Steps:
        yield from list_orders(page, status=status, period=month)
        yield page.click("button", within=table_rows(page, "Orders")[0])
        yield from check_out(page, home, method)

    def item_by_item(page: Page) -> Steps:
        yield from list_orders(page, status="Cancelled", period=month)
        yield page.click("link", within=table_rows(page, "Orders")[0])
        order_page = page.url
        for item in read_items(page):
            yield from return_to(page, order_page)
            yield page.click("link", item.name, within=page.find("table", "Items ordered"))
            yield from add_to_cart(page, item, item.quantity)
        yield from check_out(page, home, method)

    return Task(
        goal=draw_goal(rng, REORDER, month=month).then(TO_HOME.format(method=method.name)),
        user=customer.username,
        max_steps=30 + 10 * len(chosen.result),
        checks=ordered(world, customer, chosen.result, home, method),
        premises=[chosen],
        solution=solve,
        other_solutions=[item_by_item],
        decoy=partial(solve, status=""),
    )
