"""The code host, put together."""

from pathlib import Path

from webenv_sites.gitlab.markup import discussion_text, hue, ink_on, linked_text
from webenv_sites.gitlab.views import (
    account,
    boards,
    branches,
    dashboard,
    discussions,
    editor,
    explore,
    files,
    frame,
    groups,
    history,
    issues,
    labels,
    members,
    merge_requests,
    milestones,
    previews,
    profiles,
    project_forms,
    projects,
    reviews,
)
from webenv_sites.kit import Logins, WebApp, help_routes

_FOLDER = Path(__file__).parent.parent
MANUAL = _FOLDER / "manual"
LOGINS = Logins(store="gitlab", table="users", realm="gitlab")

_SITE_WIDE = (account, dashboard, explore, groups, members, project_forms, profiles)
_IN_PROJECTS = (files, editor, branches, history, issues, labels, milestones, boards, merge_requests, reviews)
_HELPERS = (frame.my_counts, frame.open_counts, discussion_text, linked_text, hue, ink_on)

APP = WebApp(
    _FOLDER,
    "gitlab",
    # Any word may be a user's or a group's name, so the site's own pages come first.
    [
        account.logins,
        help_routes(MANUAL),
        *(module.router for module in (*_SITE_WIDE, projects, *_IN_PROJECTS, discussions, previews)),
        *(module.project_router for module in (members, project_forms)),
        *(module.ticket_router for module in (issues, merge_requests)),
    ],
    logins=LOGINS,
    widgets=("menu", "combobox", "date_picker", "dialog", "inline_edit", "bulk", "monospace"),
    helpers={helper.__name__: helper for helper in _HELPERS},
)
