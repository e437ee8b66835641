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
    assert tess.get("/search?q=zyzzy+lamp").texts(".price") == ["$17.50 Sale"]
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
