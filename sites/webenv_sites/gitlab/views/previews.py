"""Showing Markdown as it will look, before it is saved."""

from starlette.responses import JSONResponse, Response

from webenv_sites.gitlab.access import Project
from webenv_sites.gitlab.fields import DESCRIPTION
from webenv_sites.gitlab.markup import discussion_text
from webenv_sites.gitlab.views.routing import ProjectRouter
from webenv_sites.kit import Visit

router = ProjectRouter(login=True)


@router.post("/-/preview_markdown")
def preview(visit: Visit, project: Project) -> Response:
    text = visit.accepted_form({"text": DESCRIPTION})["text"]
    return JSONResponse({"html": discussion_text(text, project)})
