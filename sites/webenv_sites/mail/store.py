"""The mail site's database."""

from pathlib import Path

from webenv_sites.kit import site_store
from webenv_sites.mail.grading import BOOKKEEPING, DEFAULTS
from webenv_sites.mail.seed import populate

STORE = site_store(
    Path(__file__).parent,
    populate,
    kit_tables=("pictures",),
    after_seeding="indexes.sql",
    bookkeeping=BOOKKEEPING,
    defaults=DEFAULTS,
    sources=("seed", "attachments.py", "ids.py", "parties.py"),
)
