import pytest

from support.site_rows import written
from support.storefront import CUSTOMER, LAMP, SHIRT


def test_saving_untouched_records_writes_nothing(manager, world, db):
    most_variants = db.value("SELECT product_id FROM variants GROUP BY 1 ORDER BY count(*) DESC LIMIT 1")
    forms = {f"/products/{most_variants}": "product", "/products/7": "product", "/customers/5/edit": "customer"}
    for path, noun in (forms | {"/rules/2": "rule", "/rules/3": "rule", "/pages/2": "page"}).items():
        manager.get(path)
        assert "has been saved" in manager.press(f"Save {noun}").toasts[0]
    assert written(world) == []


def test_edits_reach_the_storefront(manager, tess, world):
    manager.get(f"/products/{LAMP}")
    manager.press("Save product", {f"price-{LAMP}": "17.50", "on_sale": True, "specifications": "Material: Tin"})
    assert written(world) == ["inserted product_specs", "updated products.on_sale", "updated variants.price"]
    assert tess.get("/search?q=zyzzy+lamp").texts(".price")[:1] == ["$17.50 Sale"]
    manager.press("Save product", enabled=False)
    assert tess.get("/p/zyzzy-lamp").status == 404


def test_bad_values_are_explained_beside_their_fields(manager, world):
    manager.get(f"/products/{SHIRT}")
    bad = {"brand": "Nobody", "specifications": "Tin", f"price-{SHIRT}": "0", f"stock-{SHIRT + 1}": "-1"}
    assert set(manager.press("Save product", bad).errors) == set(bad)
    assert written(world) == []


def test_a_new_product_can_be_bought_and_deleted_without_trace(manager, tess, world, db):
    like = db.one("SELECT b.name, category_id FROM products p JOIN brands b ON b.id = brand_id WHERE p.id = 1")
    values = {"name": "Zyzzy Lamp", "brand": like.name.upper(), "category_id": like.category_id, "price": 8, "stock": 2}
    manager.get("/products/new")
    assert list(manager.press("Create product", values, sku="zyzzy-lamp").errors) == ["sku"]
    manager.press("Create product", sku="", size="M")
    tess.get("/p/zyzzy-lamp-2")
    assert tess.press("Add to cart").toasts == ["Added to your cart: Zyzzy Lamp"]
    manager.press("Delete product")
    assert written(world) == []


def test_the_generator_adds_only_missing_combinations(manager, tess, db):
    manager.get("/options")
    assert "value" in manager.press("Add value", attribute="color", value="red").errors
    manager.press("Add value", value="Sea Green")
    manager.get(f"/products/{SHIRT}/variants")
    assert "size" in manager.press("Generate variants", size="M", color="Red", stock=4).errors
    assert manager.press("Generate variants", size=["S", "M"], color=["Red", "Sea Green"]).toasts == [
        "2 variants added."
    ]
    assert db.find("variants", sku="ZYZZY-SHIRT-M-SEA-GREEN")[0].price == 1000
    tess.get("/p/zyzzy-shirt")
    assert "Added" in tess.press("Add to cart", size="S", color="Sea Green").toasts[0]
    assert "cannot be removed" in manager.post("/options/remove?attribute=color&value=Sea+Green").toasts[0]


def test_what_was_ordered_cannot_be_deleted(manager, world, order):
    for address in (f"/products/{LAMP}/delete", f"/variants/{LAMP}/remove"):
        assert "has been ordered" in manager.post(address).toasts[0]
    assert written(world) == []


def test_a_review_counts_only_while_it_is_approved(manager, tess, db):
    tess.get("/p/zyzzy-lamp/review")
    tess.press("Submit review", stars=4, nickname="T", title="Quixotic", body="Bright.")
    review = db.find("reviews", customer_id=CUSTOMER)[0]
    assert manager.get("/reviews?q=quixotic").texts("td a") == [str(review.id)]
    manager.press("Approve", ids=review.id)
    assert "4.0 stars, 1 review" in tess.get("/p/zyzzy-lamp").text
    assert "Nothing matches" in manager.press("Delete", ids=review.id).text
    assert "No reviews yet" in tess.get("/p/zyzzy-lamp").text


def test_a_renamed_product_is_found_by_both_names_and_its_orders_keep_the_old_one(manager, tess, world, order):
    manager.get(f"/products/{LAMP}")
    manager.press("Save product", {"name": "Quux Light"})
    manager.press("Save product", {"name": "Frobnitz Light"})
    assert written(world) == ["updated products.name"]
    assert manager.get("/products?q=quux").texts("td a") == ["Frobnitz Light"]
    assert tess.get("/search?q=quux+light").texts("article > a")[0] == "Frobnitz Light"
    assert "Zyzzy Lamp" in tess.get(f"/orders/{order.number}").text


@pytest.mark.parametrize(
    ("edits", "refused"),
    [
        ({"status": 1}, "status"),
        ({"status": 2}, "status"),
        ({"status": 2, "restock_on": "2025-06-01"}, "restock_on"),
        ({"restock_on": "soon"}, "restock_on"),
    ],
)
def test_a_status_must_agree_with_the_quantity_and_the_restock_date(manager, world, edits, refused):
    sold_out = SHIRT + 2
    manager.get(f"/products/{SHIRT}")
    reply = manager.press("Save product", {f"{name}-{sold_out}": value for name, value in edits.items()})
    assert list(reply.errors) == [f"{refused}-{sold_out}"]
    assert written(world) == []


def test_a_restock_date_puts_a_sold_out_variant_on_back_order(manager, world):
    manager.get(f"/products/{SHIRT}")
    manager.press("Save product", {f"restock_on-{SHIRT + 2}": "2025-07-04", f"status-{SHIRT + 2}": 2})
    assert written(world) == ["updated variants.restock_on"]
    listed = manager.get("/inventory?q=zyzzy&status=2")
    assert listed.texts("td .badge, td.day-cell") == [
        "On back order",
        "Jul 4, 2025",
    ]


def test_a_variant_that_was_added_while_the_editor_was_open_does_not_block_it(manager, signed_in, db):
    manager.get(f"/products/{SHIRT}")
    colleague = signed_in("merchandiser")
    colleague.get(f"/products/{SHIRT}/variants")
    colleague.press("Generate variants", size="L", color="Red", stock=4)
    assert manager.press("Save product", {f"price-{SHIRT}": "11"}).toasts == ["The product has been saved."]
    assert db.find("variants", product_id=SHIRT, size="L")[0].stock == 4
