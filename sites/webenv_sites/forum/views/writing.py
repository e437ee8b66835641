"""Pages with a form that may have been closed to the visitor while they were typing."""

from typing import Any

from starlette.responses import Response

from webenv_sites.kit import Form, Visit


def render_writing(visit: Visit, template: str, form: Form, closed: str, **context: Any) -> Response:
    """`closed` says why the form takes nothing, if so. What was sent all the same is refused, and shown again."""
    response = visit.render(template, form=form, closed=closed, **context)
    if closed and form.submitted:
        response.status_code = 403
    return response
