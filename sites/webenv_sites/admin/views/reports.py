"""The pages of the reports, and the list of search terms."""

from datetime import date, timedelta

from starlette.responses import Response

from webenv_sites.admin.grid import Column, Grid, add_grid, quantities, words
from webenv_sites.admin.reports import REPORTS, Report
from webenv_sites.admin.roles import Area, may, require
from webenv_sites.kit import Filters, NotFound, Visit

router = Area("insights")

_SEARCH_TERMS = Grid(
    path="/search-terms",
    title="Search terms",
    noun="term",
    table="search_terms t",
    key="t.term",
    columns=(
        Column("term", "Term", "t.term"),
        Column("results", "Results", "t.results", "count"),
        Column("uses", "Uses", "t.uses", "count"),
    ),
    sort="term",
    search=words("q", "Search terms", "instr(t.term, lower(?))"),
    criteria=(*quantities("results", "Results", "t.results"), *quantities("uses", "Uses", "t.uses")),
)
add_grid(router, "/search-terms", lambda visit: _SEARCH_TERMS)


@router.get("/reports")
def index(visit: Visit) -> Response:
    return visit.render("reports.html", reports=[report for report in REPORTS if may(visit, report.right)])


@router.get("/reports/{slug}.csv")
def export(visit: Visit, slug: str) -> Response:
    return _grid(visit, _report(visit, slug)).export(visit)


@router.get("/reports/{slug}")
def report_page(visit: Visit, slug: str) -> Response:
    report = _report(visit, slug)
    grid = _grid(visit, report)
    context = {"report": report, "ranges": _ranges(visit.today)}
    filters = visit.filters(grid.fields)
    if filters["from"] or filters["to"]:
        return grid.show(visit, "report.html", **context)
    return visit.render("report.html", grid=grid, filters=filters, page=None, **context)


def _report(visit: Visit, slug: str) -> Report:
    for report in REPORTS:
        if report.slug == slug:
            require(visit, report.right)
            return report
    raise NotFound


def _grid(visit: Visit, report: Report) -> Grid:
    return report.grid(**Filters(report.layout, visit.path, visit.query).values)


def _ranges(today: date) -> dict[str, dict[str, str]]:
    starts = {
        "Last 7 days": today - timedelta(6),
        "Last 30 days": today - timedelta(29),
        "Year to date": date(today.year, 1, 1),
    }
    return {name: {"from": str(first), "to": str(today)} for name, first in starts.items()}
