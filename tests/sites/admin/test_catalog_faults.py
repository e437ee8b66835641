"""The catalogue as staff and shoppers meet it, in real Chromium and through the public actions."""

import re

import gymnasium as gym
import pytest

from support import playing, storefront
from support.playing import play_errand
from support.site_client import Client
from support.storefront import LAMP, SHIRT
from webenv.actions import GoBack, Goto, TabFocus, Upload
from webenv.solution import containing
from webenv.task import Task, template
from webenv_sites import admin
from webenv_sites.kit.pictures import Traits, picture_file
from webenv_sites.kit.uploads import image_name
from webenv_sites.shop.pictures import gallery
from webenv_tasks.kit import enter, read_table, shown_text

PHOTO = picture_file(Traits("lamp", "green"))


def _errand(office="/", shop="/", **task):
    """A manager has the back office open in the first tab, and Tess the shop in the second."""

    @template(family="admin-scripts", kind="mutate", sites=("admin", "shop"))
    def errand(world, rng):
        storefront.plant(world["shop"])
        return Task(
            goal="Look around.",
            checks=[],
            user={"admin": world["shop"].find("staff", role="manager")[0].username, "shop": storefront.USER},
            start=[f"http://admin.shop.test{office}", f"http://shop.test{shop}"],
            files={"lamp.jpg": PHOTO},
            **task,
        )

    return errand


@pytest.fixture(scope="module")
def env():
    """With screenshots, since pictures are not loaded without them."""
    with gym.make("webenv/Task-v0", task=_errand(), max_steps=60, image="screenshot", viewport=(1280, 844)) as env:
        yield env


@pytest.fixture
def play(env):
    return lambda steps, *starts, **task: play_errand(env, _errand(*starts, **task), steps).after["shop"]


@pytest.fixture
def evaluate(env):
    """Runs a script in the active tab."""
    return lambda script: playing.evaluate(env, script)


def buy_lamps(page, count):
    yield TabFocus(1)
    yield page.type("spinbutton", "Quantity", text=str(count))
    yield page.click("button", "Add to cart")
    yield page.click("link", containing("Cart ("))
    for button in ("Proceed to checkout", "Continue to payment", "Confirm card", "Place order"):
        yield page.click("button", button)


def test_a_variant_whose_last_unit_is_bought_is_out_of_stock_everywhere(play):
    def steps(page):
        yield from buy_lamps(page, 3)
        yield Goto("http://shop.test/p/zyzzy-lamp")
        assert "Out of stock" in page.text and not page.has("button", "Add to cart")
        yield TabFocus(0)
        yield Goto("http://admin.shop.test/inventory?q=zyzzy-lamp")
        assert read_table(page, "Inventory")[0]["Stock status"] == "Out of stock"
        yield page.click("link", "Zyzzy Lamp")
        assert page.find("combobox", containing("Stock status")).states["value"] == "Out of stock"
        yield page.type("spinbutton", containing("Quantity"), text="4", enter=True)
        assert page.find("combobox", containing("Stock status")).states["value"] == "In stock"

    play(steps, "/", "/p/zyzzy-lamp")


def test_saving_the_editor_undoes_nothing_that_others_did_while_it_was_open(play, env):
    theirs = {}

    def steps(page):
        yield from buy_lamps(page, 3)
        db = env.unwrapped.instance.world["shop"]
        colleague = Client(admin.SITE, env.unwrapped.instance.world, db.find("staff", role="merchandiser")[0].username)
        colleague.get(f"/products/{LAMP}")
        cells = {"price": "31", "list_price": "40", "restock_on": "2025-07-04"}
        brand = db.value("SELECT name FROM brands WHERE id != (SELECT brand_id FROM products WHERE id = ?)", LAMP)
        edits = {"brand": brand, "on_sale": True, "specifications": "Material: Tin", "description": "Theirs."}
        colleague.press("Save product", edits | {f"{name}-{LAMP}": value for name, value in cells.items()})
        theirs.update(product=db.find("products", id=LAMP)[0], variant=db.find("variants", id=LAMP)[0])
        yield TabFocus(0)
        yield page.type("textbox", "Name", text="Zyzzy Light", enter=True)
        assert "has been saved" in page.text

    db = play(steps, f"/products/{LAMP}", "/p/zyzzy-lamp")
    (product,) = db.find("products", id=LAMP)
    assert (theirs["variant"].stock, theirs["variant"].price) == (0, 3100)
    assert db.find("variants", id=LAMP) == [theirs["variant"]]
    assert dict(product) == {**theirs["product"], "name": "Zyzzy Light", "updated_at": product.updated_at}
    assert db.find("product_specs", product_id=LAMP, value="Tin")


def test_a_new_product_is_given_a_picture_that_shoppers_see(play, env, evaluate):
    def steps(page):
        brand = env.unwrapped.instance.world["shop"].value("SELECT name FROM brands")
        yield from enter(page, {"Brand": brand, "Name": "Quux Lamp", "Category": "Lamps", "Price": 9, "Quantity": 2})
        yield page.click("button", "Create product")
        yield page.click("link", "Edit pictures")
        yield Upload(page.find("button", "Picture file").id, "lamp.jpg")
        yield page.click("button", "Upload picture")
        yield TabFocus(1)
        yield Goto("http://shop.test/p/quux-lamp")
        assert evaluate("photo.naturalWidth") == 400

    db = play(steps, "/products/new")
    assert gallery(db, db.find("products", slug="quux-lamp")[0].id)[0].picture == image_name(PHOTO)


def test_the_picture_follows_the_color_that_is_chosen(play, env, evaluate):
    def steps(page):
        db = env.unwrapped.instance.world["shop"]
        product = db.one(
            "SELECT id, slug FROM products JOIN product_summaries s ON s.product_id = id WHERE enabled AND available"
            " AND id IN (SELECT product_id FROM product_pictures WHERE position = 4) LIMIT 1"
        )
        pictures = gallery(db, product.id)
        yield TabFocus(1)
        yield Goto(f"http://shop.test/p/{product.slug}")
        for shown in (pictures[-1], pictures[-2], pictures[0]):
            yield page.click("radio", shown.color)
            assert shown.picture in evaluate("photo.src")

    play(steps)


def test_part_of_a_sku_finds_the_product_in_the_shop_and_in_the_back_office(play, env):
    def steps(page):
        product = env.unwrapped.instance.world["shop"].one("SELECT * FROM products WHERE enabled LIMIT 1")
        for part in (product.sku[:-1], product.sku[-4:], product.sku[1:-1].lower()):
            yield page.type("textbox", containing("Search by"), text=part, enter=True)
            assert page.has("link", product.name)
        yield page.click("link", "Inventory")
        yield page.type("textbox", containing("Search by"), text="zzy-shirt-1", enter=True)
        assert [row["SKU"] for row in read_table(page, "Inventory")] == ["ZYZZY-SHIRT-1"]
        yield TabFocus(1)
        yield page.type("combobox", "Search products", text=product.sku[1:-1], enter=True)
        assert page.has("link", product.name)

    play(steps, "/products")


@pytest.mark.parametrize("path", ["/search?q=hoodie", "/c/clothing-shoes"])
def test_results_are_in_sight_on_a_phone_and_the_filters_open(play, evaluate, path):
    def steps(page):
        yield TabFocus(1)
        assert evaluate("document.documentElement.scrollWidth") <= 390
        assert evaluate("document.querySelectorAll('article .price')[1].getBoundingClientRect().bottom") <= 844
        yield page.click("button", "Filters")
        yield page.click("checkbox", re.compile(r"^Navy \("))
        yield page.click("button", "Apply filters")
        assert page.url.endswith("color=Navy")

    play(steps, "/", path, viewport=(390, 844))


def boxes(page):
    return page.all("checkbox", containing("Select "))[1:]


def test_ticks_outlast_paging_sorting_and_a_visit_but_not_an_action(play):
    names = []

    def steps(page):
        for _ in range(2):
            names.append(boxes(page)[1].name.removeprefix("Select "))
            yield page.click(boxes(page)[1])
            yield page.click("link", "Next")
        yield page.click("link", read_table(page, "Products")[0]["Name"])
        yield GoBack()
        assert "2 selected, 2 of them on other pages" in shown_text(page)
        yield page.select("Per page", "50")
        assert [box.name for box in boxes(page) if box.states["checked"]] == [f"Select {name}" for name in names]
        yield page.click("link", "Page 2")
        yield page.click("button", "Disable")
        assert "2 products disabled" in page.text and "0 selected" in shown_text(page)

    db = play(steps, "/products?status=1")
    assert all(db.find("products", name=name, enabled=0) for name in names)


def test_all_that_match_are_selected_but_for_an_exception(play):
    def steps(page):
        yield page.click("button", containing("that match"))
        yield page.click(boxes(page)[0])
        yield page.click("button", "Enable")

    assert len(play(steps, "/products?status=0").find("products", enabled=0)) == 1


def test_ticks_that_a_filter_hides_are_dropped(play):
    def steps(page):
        yield page.click("checkbox", "Select Zyzzy Lamp")
        yield page.type("textbox", containing("Search by"), text="zyzzy shirt", enter=True)
        yield page.click("checkbox", "Select all")
        yield page.click("button", "Disable")

    db = play(steps, "/products?q=zyzzy")
    assert db.column("SELECT id FROM products WHERE id >= ? AND NOT enabled", LAMP) == [SHIRT]


def test_an_episode_does_not_inherit_the_ticks_of_the_one_before(play):
    def steps(page):
        assert "0 selected" in shown_text(page)
        yield page.click("checkbox", "Select all")

    for _ in range(2):
        play(steps, "/products?q=zyzzy")
