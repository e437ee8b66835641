"""Joins the files in `page/` into the one script that runs in every document before the page's own."""

import re
from datetime import UTC
from functools import cache
from pathlib import Path

from webenv.world import clock

_FOLDER = Path(__file__).parent / "page"
_PARTS = (
    "activity",
    "streams",
    "settle",
    "allowlist",
    "clipboard",
    "dom",
    "roles",
    "names",
    "visibility",
    "folding",
    "editors",
    "walk",
    "snapshot",
    "pictures",
    "aim",
    "outcome",
    "fields",
    "typing",
    "choosing",
    "scrolling",
    "dragging",
    "editing",
    "mouse_hold",
    "modifiers",
    "dropdown",
    "calendar",
    "pickers",
    "validation",
    "api",
)


def _source(part: str) -> str:
    return re.sub(r"(?m)^\s*//.*\n|^ +", "", (_FOLDER / f"{part}.js").read_text("utf-8"))


@cache
def page_script(fixed_clock: bool = False) -> str:
    body = "".join(map(_source, _PARTS))
    if fixed_clock:
        body += f"{_source('clock')}startClockAt({clock.START.replace(tzinfo=UTC).timestamp() * 1000:.0f});"
    return f"(() => {{\nif (window.__webenv) return;\n{body}\n}})();"
