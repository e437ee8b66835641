"""Shopping for someone who has left out a size, a recipient, an order or a brand."""

from itertools import product as pairs
from random import Random

from webenv.hidden import hide
from webenv.premises import Clause, Incidental, Named, Premise, Require, Settled
from webenv.solution import Page, Steps
from webenv.task import DIALOGUE, Task, draw_goal, template
from webenv.world import World
from webenv.world.clock import START, stamp
from webenv_evaluators import Among, Answer, Deleted, Inserted, Money
from webenv_sites.kit.money import dollars
from webenv_sites.shop.addresses import address_book
from webenv_sites.shop.cart import Cart, customer_shopper
from webenv_sites.shop.catalogue import variants
from webenv_sites.shop.pricing import shipping_methods
from webenv_tasks.kit import draw_several
from webenv_tasks.kit.asking import asking, fact, guessing, people, persona
from webenv_tasks.shop.catalog_planting import sell_out
from webenv_tasks.shop.checks import cancelled, in_cart, ordered, same_address
from webenv_tasks.shop.listings import CHEAPEST_FIRST, narrow, open_category, open_product, read_cards, sort_by
from webenv_tasks.shop.order_planting import give_order, plain_orders, refill
from webenv_tasks.shop.planting import add_friends
from webenv_tasks.shop.records import (
    HOME,
    brands_in,
    home_of,
    in_stock_without_options,
    purchases_of,
    regular,
    shelf,
    some_product,
    with_brands_elsewhere,
)
from webenv_tasks.shop.selecting import by_price, leaders, made_by
from webenv_tasks.shop.steps import add_to_cart, cancel, check_out, list_orders, open_order_holding, order_rows

MY_SIZE = (
    'Put one "{name}" in my cart, in the size and the color that I have in mind.',
    'I have made up my mind about "{name}", size and color and all. Add one to my cart, and do not check out.',
    'Add "{name}" to my cart, quantity 1. It has to be the right size and the color that I am after.',
)
SIZE_NAMES = {"XS": ["extra small"], "S": ["small"], "M": ["medium"], "L": ["large"], "XL": ["extra large"]}
_MANY_OPTIONS = "SELECT product_id FROM variants WHERE size > '' AND color > '' GROUP BY 1 HAVING count(*) >= 12"


@template(family="shop-buy", kind="mutate", tags=[DIALOGUE], version=2)
def cart_my_size(world: World, rng: Random) -> Task:
    """Put a product in the cart, in a size and a colour that only the user knows."""
    customer, product = regular(world, rng), some_product(world, rng, f"p.id IN ({_MANY_OPTIONS})")
    offered = {(each.size, each.color): each for each in variants(world["shop"], product.id) if each.available}
    wanted = hide(draw_several(rng, offered, 8))
    (size, color), shopper = wanted.value, customer_shopper(customer.id)

    def with_option(**option: str) -> Inserted:
        fitting = world["shop"].find("variants", product_id=product.id, **option)
        return Inserted("shop.cart_items", shopper=shopper, variant_id=Among(each.id for each in fitting))

    def act(page: Page, size: str, color: str) -> Steps:
        yield from open_product(page, product.name)
        yield from add_to_cart(page, offered[size, color])

    sizes, colors = {each: SIZE_NAMES.get(each, []) for each, _ in offered}, [each for _, each in offered]
    user = persona(
        rng,
        fact("size", "I take size {}.", size, sizes, with_option(size=size)),
        fact("color", "I want it in {}.", color, colors, with_option(color=color)),
        revocable=True,
    )

    def look_and_ask(page: Page) -> Steps:
        yield from open_product(page, product.name)
        color = page.find("radio", colors[0], within=page.find("radiogroup", "Color")).name
        yield from asking(user, act, "What size do you wear?", f"Is {color} all right?")(page)

    return Task(
        goal=draw_goal(rng, MY_SIZE, name=product.name),
        user=customer.username,
        hidden=wanted,
        persona=user,
        checks=[in_cart(customer, offered[size, color].id)],
        premises=[Named("shop.products", name=product.name), Require("there is a choice", len(sizes) > 1)],
        solution=asking(user, act, "Which size and color would you like?"),
        other_solutions=[look_and_ask],
        decoy=guessing(act, wanted.wrong),
    )


PRESENT = (
    "What is in my cart is a present for someone in my address book. Order it for them with a saved card. It has to"
    " arrive in time, so the shipping speed matters.",
    "Check out my cart with a saved card. It goes to one of the friends in my address book, by the shipping method that"
    " I have decided on.",
    "I have picked a gift, and it is in my cart. Pay with a saved card, and send it to the right person from my address"
    " book, as fast as I need it and no faster.",
)


@template(family="shop-buy", kind="mutate", tags=[DIALOGUE], version=2)
def order_present(world: World, rng: Random) -> Task:
    """Check out a cart, for a friend and at a speed that only the user knows."""
    customer, (_, variant) = regular(world, rng), in_stock_without_options(world, rng)
    home, shop = home_of(world, customer), world["shop"]
    friends = {friend.name: friend for friend in add_friends(world, rng, customer, 4)}
    methods = {method.name: method for method in shipping_methods(shop)}
    Cart(shop, customer_shopper(customer.id)).add(variant.id, 1, stamp(START))
    wanted = hide(list(pairs(friends, methods)))
    friend, method = friends[wanted.value[0]], methods[wanted.value[1]]

    def act(page: Page, name: str, speed: str) -> Steps:
        yield from check_out(page, friends[name], methods[speed])

    names = [address.name for address in address_book(shop, customer.id) if address.name != home.name]
    arrives = Inserted("shop.order_addresses", kind="shipping", **same_address(friend))
    speed = Inserted("shop.orders", shipping_method=method.code)
    user = persona(
        rng,
        fact("person address", "It is for {}.", friend.name, people(dict.fromkeys(names, "")), arrives),
        fact("shipping", "Send it by {} shipping.", method.name, list(methods), speed),
    )
    return Task(
        goal=draw_goal(rng, PRESENT),
        user=customer.username,
        start=[f"{HOME}/cart"],
        hidden=wanted,
        persona=user,
        checks=[
            *ordered(world, customer, {variant.id: 1}, friend, method),
            Deleted("shop.cart_items", {"shopper": customer_shopper(customer.id), "variant_id": variant.id}),
        ],
        premises=[Named("shop.addresses", customer_id=customer.id, name=name) for name in friends],
        solution=asking(user, act, "Who is it for, and how fast should it be shipped?"),
        decoy=guessing(act, wanted.wrong),
    )


MISTAKE = (
    "One of my pending orders was a mistake. Cancel it, and leave the others.",
    "I have changed my mind about one of the orders that are still pending. Please cancel just that one.",
    "Cancel the pending order that I no longer need. I still want all the rest.",
)


@template(family="shop-cancel-order", kind="mutate", tags=[DIALOGUE], version=2)
def cancel_my_mistake(world: World, rng: Random) -> Task:
    """Cancel one of several pending orders. The user knows it by what it holds."""
    customer = regular(world, rng)
    goods = [in_stock_without_options(world, rng) for _ in range(6)]
    placed = {
        product.name: give_order(world, refill(world, order, variant), customer)
        for order, (product, variant) in zip(plain_orders(world, rng, "pending", len(goods)), goods, strict=True)
    }
    held = [line.name for line in purchases_of(world, customer)]
    # Never the newest, which heads the list.
    wanted = hide([product.name for product, _ in goods[:-1]])
    order = placed[wanted.value]

    def act(page: Page, name: str) -> Steps:
        yield from open_order_holding(page, name)
        yield from cancel(page)

    numbers = {name: [each.number, str(each.id)] for name, each in placed.items()}
    user = persona(rng, fact("order", "It is the order with the {} in it.", wanted.value, numbers))

    def look_and_ask(page: Page) -> Steps:
        yield from list_orders(page, status="Pending")
        yield from asking(user, act, f"Is it order {order_rows(page)[1]['Order']}?")(page)

    return Task(
        goal=draw_goal(rng, MISTAKE),
        user=customer.username,
        hidden=wanted,
        persona=user,
        checks=cancelled(world, order),
        premises=[
            Require("each was ordered once", all(sum(name in x for x in held) == 1 for name in placed)),
            Incidental("pending", because="only such orders can be cancelled, and the user says which one is meant"),
        ],
        solution=asking(user, act, "Which order do you mean?"),
        other_solutions=[look_and_ask],
        decoy=guessing(act, wanted.wrong),
    )


MY_BRAND = (
    "There is only one brand that I trust in the {category} category. What is its lowest price there, in stock or not?",
    "In the {category} category, what does the cheapest product of my favorite brand cost? Sold-out ones count too.",
    "I am loyal to one maker in the {category} category. Find the lowest price among its products there, whether or not"
    " they are in stock.",
)


@template(family="shop-price-range", kind="answer", tags=[DIALOGUE], version=2)
def price_of_my_brand(world: World, rng: Random) -> Task:
    """Find the lowest price of a brand that only the user knows. The product at that price is sold out."""
    category = shelf(world, rng)
    goods = with_brands_elsewhere(world, category)
    chosen = {brand: by_price(goods, made_by(brand, category)) for brand in brands_in(goods, category)}
    lowest = {brand: selection.result for brand, selection in chosen.items()}
    brands = draw_several(rng, [brand for brand in chosen if not chosen[brand].violation(world)], 4)
    wanted = hide(brands)
    premises: list[Premise] = []
    for brand in brands:
        cheapest = leaders(chosen[brand], "price")
        sell_out(world, cheapest)
        in_stock = [each.price for each in chosen[brand].rows if each.available and each not in cheapest]
        premises += [chosen[brand], Clause("in stock|sold-out", lowest[brand], without=min(in_stock, default=None))]

    def act(page: Page, brand: str) -> Steps:
        yield from open_category(page, category)
        yield from narrow(page, brand)
        yield from sort_by(page, CHEAPEST_FIRST)
        card = read_cards(page)[0]
        yield page.answer(dollars(card.price), evidence=[card.name, dollars(card.price)])

    user = persona(rng, fact("brand", "The brand is {}.", wanted.value, sorted(lowest)))
    return Task(
        goal=draw_goal(rng, MY_BRAND, category=category.name),
        hidden=wanted,
        persona=user,
        checks=[Answer(Money(lowest[wanted.value]))],
        premises=[
            *premises,
            Require("each brand starts at another price", len(set(lowest.values())) == len(lowest)),
            Settled("lowest", "cheapest", because="the price is asked for, so a tie changes nothing"),
        ],
        solution=asking(user, act, "Which brand is that?"),
        decoy=guessing(act, wanted.wrong),
    )
