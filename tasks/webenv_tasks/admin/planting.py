"""Staff policies, and near misses among reviews and orders, that a template plants."""

from random import Random
from typing import Any

from webenv.solution import Page, Solution, Steps
from webenv.world import Row, World
from webenv_sites.shop.addresses import postal
from webenv_sites.shop.orders import NewOrder, order_addresses, order_discounts, order_items, place_order, set_status
from webenv_sites.shop.pricing import Discount, Totals
from webenv_sites.shop.summaries import refresh_product
from webenv_tasks.admin.steps import go_to, having, open_row
from webenv_tasks.kit import draw, minutes_ago, read_table
from webenv_tasks.kit.policies import Edition, WrittenPolicy
from webenv_tasks.shop.planting import plant_pages


def in_back_office(world: World, policy: WrittenPolicy[Any], subject: str) -> Solution:
    """As pages that are hidden from shoppers. Managers and merchandisers can open them.

    `subject` is how both the goal's name for the policy and the titles of its editions begin.
    """
    plant_pages(world, policy, published=False)

    def read(page: Page) -> Steps:
        opened: list[str] = []

        def open_next(_: Edition) -> Steps:
            yield from go_to(page, "Pages")
            titles = [row["Title"] for row in read_table(page, "Pages") if row["Title"].lower().startswith(subject)]
            opened.append(min((title for title in titles if "(" not in title and title not in opened), key=len))
            yield from open_row(page, having(Title=opened[-1]))

        yield from policy.read(page, open_next)

    return read


def withhold_review(world: World, rng: Random, where: str, *parameters: object, status: str = "rejected") -> None:
    """Take one of the approved reviews that meet a condition off the storefront, since few are off it."""
    shop = world["shop"]
    sql = f"SELECT id, product_id FROM reviews WHERE +status = 'approved' AND {where} ORDER BY id LIMIT 50"
    review = draw(rng, shop.all(sql, *parameters))
    shop.update("reviews", review.id, status=status)
    refresh_product(shop, review.product_id)


def hand_over(world: World, order: Row, like: Row) -> None:
    """Give an order the customer, the card and the addresses of another."""
    shop = world["shop"]
    names = [shop.value("SELECT first_name FROM customers WHERE id = ?", each.customer_id) for each in (order, like)]
    shop.run("UPDATE order_comments SET body = replace(body, ?, ?) WHERE order_id = ?", *names, order.id)
    shop.run("UPDATE orders SET gift_message = replace(gift_message, ?, ?) WHERE id = ?", *names, order.id)
    shop.update("orders", order.id, customer_id=like.customer_id, payment=like.payment)
    for kind, address in order_addresses(shop, like.id).items():
        shop.update("order_addresses", {"order_id": order.id, "kind": kind}, **postal(address))


def order_again(world: World, order: Row, minutes: int, status: str = "pending") -> Row:
    """Place the same order once more, so many minutes ago. The stock stays as it is."""
    shop = world["shop"]
    lines = order_items(shop, order.id)
    for line in lines:
        shop.run("UPDATE variants SET stock = stock + ? WHERE id = ?", line.quantity, line.variant_id)
    discounts = tuple(Discount(each.name, each.is_coupon, each.amount) for each in order_discounts(shop, order.id))
    totals = Totals(order.subtotal, order.discount, order.shipping, order.tax, order.total, order.coupon, discounts)
    addresses = order_addresses(shop, order.id)
    shipping, billing = (postal(addresses[kind]) for kind in ("shipping", "billing"))
    again = NewOrder(order.customer_id, lines, totals, shipping, billing, order.shipping_method, order.payment)
    placed = place_order(shop, again, minutes_ago(minutes))
    if status != placed.status:
        set_status(shop, placed, status, placed.placed_at)
    return placed
