"""The tables that the kit needs in every store."""

from pathlib import Path

KIT_SCHEMA: str = (Path(__file__).parent / "logins_schema.sql").read_text(encoding="utf-8")
KIT_BOOKKEEPING: frozenset[str] = frozenset({"sessions", "flashes"})
