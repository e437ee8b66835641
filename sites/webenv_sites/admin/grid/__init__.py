"""The one table that every list and report is shown in: search, filters, sort, paging, bulk actions and export."""

from webenv_sites.admin.grid.actions import BulkAction, BulkForm
from webenv_sites.admin.grid.columns import Column
from webenv_sites.admin.grid.criteria import Criterion, among, amounts, days, quantities, words
from webenv_sites.admin.grid.grid import Grid, add_grid
from webenv_sites.admin.grid.memory import remembered

__all__ = [
    "BulkAction",
    "BulkForm",
    "Column",
    "Criterion",
    "Grid",
    "add_grid",
    "among",
    "amounts",
    "days",
    "quantities",
    "remembered",
    "words",
]
