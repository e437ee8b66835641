"""A product's pictures: their order, their colours, and the files that staff uploaded."""

from collections.abc import Sequence

from starlette.responses import Response

from webenv.world import Database, Row
from webenv_sites.kit import NotFound, Router, Visit
from webenv_sites.kit.uploads import upload_response

router = Router()


def gallery(db: Database, product_id: int) -> list[Row]:
    """In their order, each with the `color` that it is shown for, if any. `picture` is a key or an upload's name."""
    return db.all("SELECT picture, color FROM product_pictures WHERE product_id = ? ORDER BY position", product_id)


def save_gallery(db: Database, product_id: int, pictures: Sequence[Row]) -> None:
    """Put these in the place of the product's pictures. Places whose picture stays are left as they are."""
    db.run("DELETE FROM product_pictures WHERE product_id = ? AND position >= ?", product_id, len(pictures))
    for position, shown in enumerate(pictures):
        db.run(
            "INSERT INTO product_pictures (product_id, position, picture, color) VALUES (?, ?, ?, ?)"
            " ON CONFLICT DO UPDATE SET picture = excluded.picture, color = excluded.color",
            *(product_id, position, shown.picture, shown.color),
        )


@router.get("/uploads/{name}")
def uploaded_picture(visit: Visit, name: str) -> Response:
    """Only what a product shows is public."""
    if not visit.db.value("SELECT 1 FROM product_pictures WHERE picture = ? LIMIT 1", name):
        raise NotFound
    return upload_response(visit, name)
