"""A template on the real shop that stays the same whatever becomes of the built-in ones."""

from webenv.task import Task, template
from webenv_evaluators import Inserted


@template(family="shop-wish", kind="mutate")
def wish_for(world, rng):
    shop = world["shop"]
    customer = rng.choice(shop.all("SELECT * FROM customers ORDER BY id LIMIT 5"))
    shop.delete("wishlist_items", customer_id=customer.id)
    product = shop.one("SELECT * FROM products WHERE name LIKE '%Cordless Kettle' AND enabled ORDER BY id LIMIT 1")

    def solve(page):
        yield page.type("combobox", "Search products", text=product.name, enter=True)
        yield page.click("button", f"Add to wish list: {product.name}")

    return Task(
        solution=solve,
        goal=f'Put "{product.name}" on my wish list.',
        user=customer.username,
        checks=[Inserted("shop.wishlist_items", customer_id=customer.id, product_id=product.id)],
    )
