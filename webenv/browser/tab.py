"""One tab, driven over the DevTools protocol: calls into its frames, and the state of its navigations."""

import asyncio
import json
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager, AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass
from typing import Any

from playwright.async_api import CDPSession, Error, Page

from webenv.browser.display import FRAME_SECONDS, Display
from webenv.browser.isolated_frames import IsolatedFrames
from webenv.browser.script import page_script
from webenv.browser.storage import STORAGE_EVENTS, SessionStorage, after_event
from webenv.errors import EnvError

OBJECT_GROUP = "webenv"

Point = dict[str, float]


class Interrupted(Exception):
    """The document went away during a call: it navigated, or its frame or tab closed."""


class Refused(Exception):
    """An action cannot be done. The message tells the agent why."""


@dataclass(frozen=True)
class FileField:
    """An `<input type=file>` element."""

    session: CDPSession
    node: dict[str, Any]
    """The parameter that names it in that session."""

    async def set_file(self, path: str) -> None:
        await _send(self.session, "DOM.setFileInputFiles", files=[path], **self.node)


@dataclass(frozen=True)
class Frame:
    """A frame's current document."""

    tab: "Tab"
    document: str | None = None
    """The protocol's handle on it. The top frame needs none."""
    parent: "Frame | None" = None
    line: int = 0
    """The line of the parent's snapshot that is this frame's element."""
    isolated: CDPSession | None = None
    """Its process's session, if that is not the tab's."""

    @property
    def session(self) -> CDPSession:
        return self.isolated or self.tab.session

    async def send(self, method: str, **parameters: Any) -> dict[str, Any]:
        return await _send(self.session, method, **parameters)

    async def call(self, name: str, *arguments: object) -> Any:
        """Make one of the calls of `page/api.js`. One that returns a node gives a handle on it."""
        expression = f"window.__webenv?.({json.dumps(name)}, {json.dumps(arguments)})"
        result = await self._evaluate(expression)
        if result["type"] == "undefined":  # Error pages and some empty documents start without our script.
            result = await self._evaluate(expression, setup=page_script())
        if "objectId" in result:
            self.tab.holds_objects = True
            return result["objectId"]
        reply = json.loads(result["value"])
        if "ticket" in reply:  # The call waits for frames or for a screenshot, and goes on when it is resumed.
            if reply["wanted"] == "screenshot":
                self.tab.early_screenshot = asyncio.create_task(self.tab.screenshot())
            with self.tab.drawing() if reply["wanted"] == "frames" else nullcontext():
                return await self.call("resume", reply["ticket"], reply["wanted"])
        if "lost" in reply:
            raise Interrupted
        if "refusal" in reply:
            raise Refused(reply["refusal"])
        return reply.get("value")

    async def evaluate(self, expression: str) -> Any:
        """Return the value of one of our own expressions, or None if it throws."""
        reply = await self.tab.send("Runtime.evaluate", expression=expression, returnByValue=True)
        return None if "exceptionDetails" in reply else reply["result"].get("value")

    async def child(self, line: int) -> "Frame":
        element = await self.call("node", line)
        node = (await self.send("DOM.describeNode", objectId=element, pierce=True, depth=0))["node"]
        if "contentDocument" not in node:
            return await self._isolated_child(line, node.get("frameId", ""))
        identity = node["contentDocument"]["backendNodeId"]
        document = await self.send("DOM.resolveNode", backendNodeId=identity, objectGroup=OBJECT_GROUP)
        return Frame(self.tab, document["object"]["objectId"], self, line, self.isolated)

    async def _isolated_child(self, line: int, frame_id: str) -> "Frame":
        if (session := await self.tab.isolated_frames.session_of(frame_id)) is None:
            raise Interrupted
        try:
            document = await _send(session, "Runtime.evaluate", expression="document", objectGroup=OBJECT_GROUP)
        except Interrupted:
            self.tab.isolated_frames.forget(frame_id)
            raise
        return Frame(self.tab, document["result"]["objectId"], self, line, session)

    async def _evaluate(self, expression: str, setup: str = "") -> dict[str, Any]:
        options: dict[str, Any] = {"awaitPromise": True, "objectGroup": OBJECT_GROUP}
        if self.document is None:
            reply = await self.tab.send("Runtime.evaluate", expression=setup + expression, **options)
        else:
            function = f"function () {{ {setup} return {expression}; }}"
            reply = await self.send(
                "Runtime.callFunctionOn", objectId=self.document, functionDeclaration=function, **options
            )
        if details := reply.get("exceptionDetails"):
            raise EnvError(f"Cannot read {self.tab.url}: {details.get('exception', {}).get('description', details)}")
        result: dict[str, Any] = reply["result"]
        return result


class Tab:
    """A browser tab. It follows its navigations by the protocol's events, and calls `on_change` when one ends."""

    def __init__(
        self,
        page: Page,
        session: CDPSession,
        display: Display,
        on_change: Callable[[], None],
        on_session: Callable[[CDPSession], Awaitable[None]],
    ) -> None:
        """`on_session` is called with the tab's session, and with that of each isolated frame."""
        self._on_session = on_session
        self.isolated_frames = IsolatedFrames(page, self._listen)
        self.page = page
        self.session = session
        self._display = display
        self._on_change = on_change
        self.top = Frame(self)
        self.url = page.url
        self.title = ""
        self.opener: Tab | None = None
        self.navigating: set[str] = set()
        """The ids of the frames that are waiting for a new document."""
        self.changed = False
        """Whether, since this was last cleared, a frame within has changed or a navigation has been planned."""
        self.navigation_aborted = False
        """Whether a navigation ended with no new document: a download, or a page that the proxy kept back."""
        self.unreachable_url = ""
        """What the tab was asked for, if it shows Chromium's error page instead."""
        self.early_screenshot: asyncio.Task[bytes | None] | None = None
        """The screenshot that was begun with the last reading, if one was."""
        self.through_history = False
        """Whether the last navigation went back or forward, or reloaded the page."""
        self.storage: SessionStorage = {}
        self.storage_at_load: SessionStorage = {}
        """What the session storage held when the present document came."""
        self.ids: defaultdict[str, dict[int, int]] = defaultdict(dict)
        """The id of each element that the present page has shown, by its document and its key."""
        self.last_id = 0
        self.uncollected_documents = 0
        self.holds_objects = False
        self.pointer: Point | None = None
        """Where the pointer is. None if it has not been on the page since the last navigation."""
        self.held_keys: set[str] = set()
        self._top_id = ""
        self._pointer_leaving: asyncio.Task[None] | None = None

    async def start(self) -> None:
        self._top_id = (await self.send("Target.getTargetInfo"))["targetInfo"]["targetId"]
        await self._listen(self.session)

    async def _listen(self, session: CDPSession) -> None:
        session.on("Page.frameRequestedNavigation", self._on_requested)
        session.on("Page.frameStartedNavigating", self._on_started)
        session.on("Page.frameNavigated", self._on_committed)
        session.on("Page.navigatedWithinDocument", self._on_moved)
        session.on("Page.frameStoppedLoading", self._on_stopped)
        session.on("Page.frameDetached", self._on_stopped)
        for name in STORAGE_EVENTS:
            session.on(name, self._on_storage)
        await asyncio.gather(session.send("Page.enable"), self._on_session(session))

    @property
    def awaits_document(self) -> bool:
        return self._top_id in self.navigating

    async def send(self, method: str, **parameters: Any) -> dict[str, Any]:
        return await _send(self.session, method, **parameters)

    def drawing(self, interval: float = FRAME_SECONDS) -> AbstractContextManager[None]:
        """Draw frames while the block runs."""
        return self._display.drawing(self.session, interval)

    def pause_frames(self) -> AbstractAsyncContextManager[None]:
        """Draw no frames while the block runs, since it sends input that may open a dialog."""
        return self._display.pause_frames()

    async def screenshot(self) -> bytes | None:
        return await self._display.screenshot(self.session)

    async def flush_input(self) -> bool:
        """Let the page handle the input so far. Returns False if it is navigating, so that more input would race."""
        with suppress(Interrupted):
            return bool(await self.top.call("flushInput"))
        return False

    async def release_objects(self) -> None:
        if self.holds_objects:
            self.holds_objects = False
            await self.send("Runtime.releaseObjectGroup", objectGroup=OBJECT_GROUP)
            for session in self.isolated_frames.sessions:
                with suppress(Interrupted):
                    await _send(session, "Runtime.releaseObjectGroup", objectGroup=OBJECT_GROUP)

    async def go_through_history(self, steps: int) -> bool:
        """Go forward, or back if `steps` is negative. Returns False if the history ends before."""
        history = await self.send("Page.getNavigationHistory")
        index = history["currentIndex"] + steps
        if not 0 <= index < len(history["entries"]):
            return False
        with suppress(Interrupted):
            await self.send("Page.navigateToHistoryEntry", entryId=history["entries"][index]["id"])
        return True

    async def stop_loading(self) -> None:
        await self.send("Page.stopLoading")
        self.navigating.clear()

    def _on_requested(self, event: dict[str, Any]) -> None:
        self.changed = True

    def _on_started(self, event: dict[str, Any]) -> None:
        self.changed = True
        if event["frameId"] == self._top_id:
            self.through_history = event["navigationType"] not in ("differentDocument", "sameDocument")
        if "samedocument" not in event["navigationType"].lower():
            self.navigating.add(event["frameId"])
            if event["frameId"] == self._top_id and self.pointer:
                self.pointer = None
                self._pointer_leaving = asyncio.create_task(self._remove_pointer())

    async def _remove_pointer(self) -> None:
        """Move the pointer away, or the next page would open the hover menu under it, if it drew a frame in time."""
        with suppress(Interrupted):
            await self.send("Input.dispatchMouseEvent", type="mouseMoved", x=-1, y=-1)

    def _on_committed(self, event: dict[str, Any]) -> None:
        frame = event["frame"]
        if frame["id"] == self._top_id:
            self.unreachable_url = frame.get("unreachableUrl", "")
            self.url = self.unreachable_url or frame["url"] + frame.get("urlFragment", "")
            self.uncollected_documents += 1
            self.storage_at_load = self.storage
            self._display.note_document(self.session, is_error_page=bool(self.unreachable_url))
            self.navigating.clear()
            self.navigation_aborted = False
            self.changed = False
        self.navigating.discard(frame["id"])
        self._on_change()

    def _on_storage(self, event: dict[str, Any]) -> None:
        self.storage = after_event(self.storage, event)

    def _on_moved(self, event: dict[str, Any]) -> None:
        if event["frameId"] == self._top_id:
            self.url = event["url"]

    def _on_stopped(self, event: dict[str, Any]) -> None:
        if event["frameId"] in self.navigating:
            self.navigation_aborted |= event["frameId"] == self._top_id
            self.navigating.discard(event["frameId"])
            self._on_change()


async def _send(session: CDPSession, method: str, **parameters: Any) -> dict[str, Any]:
    try:
        return await session.send(method, parameters)
    except Error as error:
        raise Interrupted(error.message) from error
