"""One task, done by a person and graded as an agent's would be."""

import re
from dataclasses import asdict
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, PlainTextResponse, RedirectResponse, Response

from webenv.api.play.gateway import FOLDER, OWN_PATH, Gateway, Visit, page
from webenv.api.play.logins import Logins
from webenv.api.play.tabs import Tabs
from webenv.env.task_session import TaskSession
from webenv.errors import EvaluatorError, UsageError
from webenv.grading import Verdict
from webenv.task.instance import Instance


class Play(Gateway):
    """Serves a task's sites to a person. The goal and the answer box are at `localhost`, an origin of their own."""

    def __init__(self, instance: Instance, port: int) -> None:
        if instance.task.page_grader:
            raise UsageError(f"{instance.template.id} is graded by its own page, and cannot be played by hand.")
        super().__init__(instance.sites, instance.world, port)
        self.goal = self.hosts.outward(instance.goal)
        self.ending: Verdict | EvaluatorError | None = None
        self._instance = instance
        self._session = TaskSession(instance)
        self._logins = Logins(self._session.logins)
        self._tabs = Tabs(self.hosts)
        self._talk: list[tuple[str, str]] = []

    async def home(self, request: Request) -> Response:
        task = self._instance.task
        path = request.scope["path"]
        if path == "/":
            start = [self.hosts.outward(url) for url in task.start]
            shown = {"goal": self.goal, "start": start, "talk": self._talk}
            return page("play.html", instance=self._instance, game=self._logins.token, **shown)
        if path == "/tabs":
            return JSONResponse([asdict(tab) for tab in self._tabs.now()])
        if (name := path.removeprefix("/files/")) in task.files:
            download = {"content-disposition": f"attachment; filename*=UTF-8''{quote(name)}"}
            return Response(task.files[name], headers=download, media_type="application/octet-stream")
        for index, picture in enumerate(task.goal_images):
            if path == f"/goal-images/{index}":
                return Response(picture, media_type="image/png" if picture.startswith(b"\x89PNG") else "image/jpeg")
        if path in ("/ask", "/finish") and request.method == "POST":
            async with request.form() as form:
                if form.get("game") != self._logins.token:
                    return PlainTextResponse(f"That form is not from this game. Open {self.url}", 403)
                if path == "/ask":
                    await self._ask(str(form.get("question", "")))
                    return RedirectResponse("/#question", 303)
                self._finish(str(form.get("answer", "")).replace("\r\n", "\n"))
            return page("verdict.html", instance=self._instance, goal=self.goal, ending=self.ending)
        return PlainTextResponse(f"There is no such page. See {self.url}", 404)

    async def visit(self, visit: Visit) -> Response:
        path = visit.request.scope["path"]
        if path == f"{OWN_PATH}watch.js":
            return FileResponse(FOLDER / "watch.js")
        if path == f"{OWN_PATH}tabs":  # A tab that is left from an earlier game names that game, and is ignored.
            taken = visit.request.query_params.get("game") == self._logins.token and self._tabs.take_report(visit.body)
            return Response(status_code=204 if taken else 400)
        # A person waits for an event by reloading the page.
        is_waiting = self._instance.task.events and "text/html" in visit.request.headers.get("accept", "")
        if visit.request.method == "POST" or is_waiting:
            self._session.tick()
        scope = visit.request.scope
        scope["headers"], cookies = self._logins.admit(visit.host, scope["headers"])
        response = await super().visit(visit)
        response.raw_headers[:0] = cookies
        self._session.end_step()
        return self._watched(response)

    def _watched(self, response: Response) -> Response:
        body = bytes(response.body)
        is_page = re.match(rb"\s*<(!doctype|html)", body, re.IGNORECASE)  # A fragment is put into a watched page.
        if is_page and response.headers.get("content-type", "").startswith("text/html"):
            response.body = body + f'<script src="{OWN_PATH}watch.js?game={self._logins.token}"></script>'.encode()
            response.headers["content-length"] = str(len(response.body))
        return response

    async def _ask(self, question: str) -> None:
        turn = await self._session.begin_step(question)
        self._session.end_step(turn)
        self._talk += [("You", question), ("The user", turn.reply.text)]
        # A person need not come back to this page, so a change of mind follows at once.
        if correction := self._session.next_correction():
            self._talk.append(("The user", correction))

    def _finish(self, answer: str) -> None:
        try:
            self.ending = self.ending or self._session.grade(self.hosts.inward(answer), self._tabs.now())
        except EvaluatorError as error:
            self.ending = error
