"""What can be done to many rows of a grid at once."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from webenv.world import Row
from webenv_sites.kit import Refusal, Visit
from webenv_sites.kit.bodies import Sent

MOST_SELECTED = 1000


@dataclass(frozen=True)
class BulkAction:
    key: str
    label: str
    done: str
    """Completes "3 orders ..."."""
    apply: Callable[[Visit, Row], object]
    """If it raises a `Refusal` for one row, no row is changed."""
    right: str
    confirm: str = ""


@dataclass(frozen=True)
class BulkForm:
    """An action that asks for more on a page of its own, at `PATH/KEY`. That page reads `held_selection`."""

    key: str
    label: str
    right: str
    confirm: str = ""


def ticked_ids(posted: Sent, noun: str) -> list[int]:
    """Those of the page's boxes, and those of other pages, which come as one field."""
    values: Iterable[str] = (*posted.all("ids"), *posted.get("elsewhere").split(",", MOST_SELECTED + 1))
    ids = Sent(tuple(("id", value) for value in values)).ids("id")
    if not ids:
        raise Refusal(f"Tick at least one {noun} first.")
    check_size(len(ids))
    return ids


def check_size(count: int) -> None:
    if count > MOST_SELECTED:
        raise Refusal(f"At most {MOST_SELECTED:,} records can be selected at once. Narrow the list first.")
