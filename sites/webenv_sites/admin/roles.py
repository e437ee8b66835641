"""What each staff role may do."""

from collections.abc import Callable
from typing import Any

from starlette.responses import Response

from webenv_sites.kit import Forbidden, Router, Visit
from webenv_sites.kit.routing import View

ROLES = {"manager": "Manager", "support": "Support", "merchandiser": "Merchandiser"}

# Each right, what it allows, and who has it besides managers.
RIGHTS: dict[str, tuple[str, tuple[str, ...]]] = {
    "orders": ("see and handle orders", ("support",)),
    "refunds": ("issue refunds", ()),
    "customers": ("see and edit customers", ("support",)),
    "catalog": ("see products and stock", ("support", "merchandiser")),
    "products": ("change products and stock", ("merchandiser",)),
    "reviews": ("moderate reviews", ("support", "merchandiser")),
    "rules": ("manage cart price rules", ()),
    "content": ("edit pages and themes", ("merchandiser",)),
    "insights": ("see search terms and product reports", ("merchandiser",)),
    "finance": ("see sales and customer reports", ()),
    "staff": ("manage staff", ()),
}


def role_has(role: str, right: str) -> bool:
    return role == "manager" or role in RIGHTS[right][1]


def may(visit: Visit, right: str) -> bool:
    return role_has(visit.me.role, right)


def refusal(visit: Visit, right: str) -> str:
    return f"Your role, {ROLES[visit.me.role]}, does not allow you to {RIGHTS[right][0]}."


def require(visit: Visit, right: str) -> None:
    if not may(visit, right):
        raise Forbidden(refusal(visit, right))


class Area(Router):
    """Views that are only for staff who have a right."""

    def __init__(self, right: str) -> None:
        super().__init__(login=True)
        self._right = right

    def _route(self, path: str, methods: tuple[str, ...], login: bool) -> Callable[[View], View]:
        add = super()._route(path, methods, login)

        def register(view: View) -> View:
            def guarded(visit: Visit, /, **parameters: Any) -> Response:
                require(visit, self._right)
                return view(visit, **parameters)

            add(guarded)
            return view

        return register
