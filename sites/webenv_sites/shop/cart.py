"""A shopper's cart. A shopper is `customer:12`, or `guest:` and a session's token."""

from dataclasses import dataclass

from webenv.world import Database, Row
from webenv_sites.kit import Refusal, day
from webenv_sites.shop.catalogue import VARIANT_PICTURE, full_name

MOST_OF_ONE_ITEM = 99

_ITEM = "v.id AS variant_id, v.product_id, p.name, p.slug, p.enabled, v.sku, v.size, v.color, v.price"
_AVAILABLE = "v.stock * v.in_stock * p.enabled AS available, iif(v.in_stock AND p.enabled, v.restock_on, NULL) AS due"


def customer_shopper(customer_id: int) -> str:
    return f"customer:{customer_id}"


def shortage(item: Row, quantity: int) -> str:
    """Why this many of an item cannot be bought, or nothing if they can."""
    if not item.available and not item.due:
        return f"{full_name(item)} is out of stock."
    if quantity > item.available and not item.due:
        return f"We have only {item.available} of {full_name(item)} in stock."
    if quantity > MOST_OF_ONE_ITEM:
        return f"An order can hold at most {MOST_OF_ONE_ITEM} of {full_name(item)}."
    return ""


def back_order_note(line: Row) -> str:
    """Says how much of a cart's line would have to wait for stock, if any would."""
    lacking = line.quantity - line.available
    return f"{lacking} on back order, expected {day(line.due)}" if line.due and lacking > 0 else ""


@dataclass(frozen=True)
class Cart:
    db: Database
    shopper: str

    def lines(self) -> list[Row]:
        return self.db.all(
            f"SELECT {_ITEM}, {_AVAILABLE}, quantity, {VARIANT_PICTURE} AS picture"
            " FROM cart_items JOIN variants v ON v.id = variant_id JOIN products p ON p.id = v.product_id"
            " WHERE shopper = ? ORDER BY added_at, v.id",
            self.shopper,
        )

    def count(self) -> int:
        return int(self.db.value("SELECT total(quantity) FROM cart_items WHERE shopper = ?", self.shopper))

    def subtotal(self) -> int:
        return sum(line.price * line.quantity for line in self.lines())

    def check_stock(self) -> None:
        for line in self.lines():
            if problem := shortage(line, line.quantity):
                raise Refusal(problem)

    def add(self, variant_id: int, quantity: int, now: str) -> None:
        """Add to what the cart already holds, or refuse if there is not enough."""
        item = self.db.one(
            f"SELECT {_ITEM}, {_AVAILABLE} FROM variants v JOIN products p ON p.id = v.product_id WHERE v.id = ?",
            variant_id,
        )
        held = sum(row.quantity for row in self.db.find("cart_items", shopper=self.shopper, variant_id=variant_id))
        if problem := shortage(item, held + quantity):
            raise Refusal(f"{problem} Your cart already has {held}." if held else problem)
        self._increase(variant_id, quantity, now)

    def set_quantity(self, variant_id: int, quantity: int) -> None:
        line = {"shopper": self.shopper, "variant_id": variant_id}
        if quantity:
            self.db.update("cart_items", line, quantity=quantity)
        else:
            self.db.delete("cart_items", **line)

    def empty(self) -> None:
        self.db.delete("cart_items", shopper=self.shopper)

    def absorb(self, other: "Cart") -> None:
        """Take over another cart's lines. Stock is checked later, so that nothing is dropped unseen."""
        for line in self.db.find("cart_items", shopper=other.shopper):
            self._increase(line.variant_id, line.quantity, line.added_at)
        other.empty()

    def _increase(self, variant_id: int, quantity: int, now: str) -> None:
        self.db.run(
            "INSERT INTO cart_items (shopper, variant_id, quantity, added_at) VALUES (?, ?, ?, ?)"
            " ON CONFLICT DO UPDATE SET quantity = quantity + excluded.quantity",
            *(self.shopper, variant_id, quantity, now),
        )
