"""`ScriptBrowserEnv`: a plain Playwright browser, with none of our engine's settling, host allowlist or grading."""

import asyncio
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from playwright.sync_api import BrowserContext, CDPSession, Error, Page, Request

from webenv.browser.rendering.images import as_array, decode, draw_marks
from webenv.compat.chromium import chromium, sandbox_error
from webenv.compat.tasks.task import AND, asks_for_visual
from webenv.compat.webarena.actions import Action, ActionTypes, DetachedPage, info_of, with_header
from webenv.compat.webarena.config import task_in
from webenv.compat.webarena.execution import Point, perform
from webenv.compat.webarena.marks import Captions, read_marks
from webenv.compat.webarena.trees import read_page

Observation = dict[str, Any]
Transition = tuple[Observation, float, bool, bool, dict[str, Any]]
_VISUAL_TYPES = ("accessibility_tree_with_captioner", "image_som")
_TYPES = ("html", "accessibility_tree", "image", *_VISUAL_TYPES)
_READINGS = 4
# By its end, a navigation that the action set off has begun.
_MOMENT = "new Promise((done) => { requestAnimationFrame(() => requestAnimationFrame(done)); setTimeout(done, 500); })"


class ScriptBrowserEnv(gymnasium.Env[Observation, Action]):
    """WebArena's env. The reward says only that an action raised nothing, and no episode ends by itself.

    Args:
        max_page_length: The size of the text's space. The text is not cut to it.
        headless: Whether the browser has no window.
        slow_mo: Milliseconds by which Playwright slows each operation.
        observation_type: `html`, `accessibility_tree`, `accessibility_tree_with_captioner`, `image` or `image_som`.
        current_viewport_only: Whether the text has only what is in view.
        viewport_size: `width` and `height`, by default 1280 by 720.
        save_trace_enabled: Whether to record a Playwright trace, for `save_trace`.
        sleep_after_execution: Seconds to wait after each action.
        captioning_fn: Captions a list of pictures, for `accessibility_tree_with_captioner` and `image_som`.
    """

    page: Page
    context: BrowserContext

    def __init__(
        self,
        max_page_length: int = 8192,
        headless: bool = True,
        slow_mo: int = 0,
        observation_type: str = "html",
        current_viewport_only: bool = False,
        viewport_size: Mapping[str, int] | None = None,
        save_trace_enabled: bool = False,
        sleep_after_execution: float = 0.0,
        captioning_fn: Callable[..., Any] | None = None,
    ) -> None:
        if observation_type not in _TYPES:
            raise ValueError(f"Unsupported observation type: {observation_type}. The types are {', '.join(_TYPES)}.")
        self.headless = headless
        self.slow_mo = slow_mo
        self.observation_type = observation_type
        self.current_viewport_only = current_viewport_only
        self.save_trace_enabled = save_trace_enabled
        self.viewport_size = dict(viewport_size or {"width": 1280, "height": 720})
        self.sleep_after_execution = sleep_after_execution
        self.reset_finished = False
        picture = spaces.Box(0, 255, (self.viewport_size["height"], self.viewport_size["width"], 3), np.uint8)
        self.observation_space = spaces.Dict({"text": spaces.Text(max_page_length, min_length=0), "image": picture})
        self.action_space = spaces.Dict({"action_type": spaces.Discrete(len(ActionTypes))})  # type: ignore[assignment]
        self._captions = Captions(captioning_fn) if captioning_fn and observation_type in _VISUAL_TYPES else None
        self._browser = ExitStack()
        self._clients: dict[Page, CDPSession] = {}
        self._centres: dict[str, Point] = {}
        self._unreached: list[str] = []

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self.close()
        config = task_in(options["config_file"]).given if options and "config_file" in options else {}
        urls = (config.get("start_url") or "about:blank").split(AND)
        browser = self._browser.enter_context(chromium(self.headless, urls, slow_mo=self.slow_mo))
        viewport: Any = self.viewport_size | (config.get("viewport_size") or {})
        saved = {key: config.get(key) or None for key in ("storage_state", "geolocation")}
        self.context = browser.new_context(viewport=viewport, device_scale_factor=1, **saved)
        if self.save_trace_enabled:
            self.context.tracing.start(screenshots=True, snapshots=True)
        self.context.on("requestfailed", self._on_failed)
        for url in urls:
            self.context.new_page().goto(url)
        self.page = self.context.pages[0]
        self.page.bring_to_front()
        self.reset_finished = True
        observation, info = self._observe("")
        info["page"].content = ""
        return observation, info

    def step(self, action: Action) -> Transition:
        if not self.reset_finished:
            raise RuntimeError("Call reset first before calling step.")
        tabs = len(self.context.pages)
        error = ""
        self._unreached.clear()
        try:
            self.page = perform(action, self.page, self._centres)
        except Exception as failure:
            error = str(failure) or type(failure).__name__
        with suppress(Error):
            self.page.evaluate(_MOMENT)
        with suppress(Error):
            self.page.wait_for_timeout(self.sleep_after_execution * 1000)
        follows_popups = asks_for_visual() or self.observation_type in _VISUAL_TYPES
        if self.page.is_closed() or (follows_popups and len(self.context.pages) > tabs):
            self.page = self.context.pages[-1] if self.context.pages else self.context.new_page()
            self.page.bring_to_front()
        if self._unreached:
            error = str(sandbox_error(self._unreached, self.headless) or error)
        observation, info = self._observe(error)
        return observation, float(not error), False, False, info

    def get_page_client(self, page: Page) -> CDPSession:
        if page not in self._clients:
            self._clients[page] = page.context.new_cdp_session(page)
            self._clients[page].send("Accessibility.enable")
        return self._clients[page]

    def save_trace(self, trace_path: str | Path) -> None:
        if self.save_trace_enabled:
            self.context.tracing.stop(path=trace_path)

    def close(self) -> None:
        self.reset_finished = False
        self._clients = {}
        self._browser.close()

    def _on_failed(self, request: Request) -> None:
        if request.is_navigation_request():
            self._unreached.append(request.url)

    def _observe(self, error: str) -> tuple[Observation, dict[str, Any]]:
        for _ in range(_READINGS - 1):
            with suppress(Error):  # The page is leaving, or never finishes loading.
                self.page.wait_for_load_state(timeout=10_000)
            with suppress(Error):
                return self._read(error)
        return self._read(error)

    def _read(self, error: str) -> tuple[Observation, dict[str, Any]]:
        page = self.page
        kind = self.observation_type
        if self._captions:
            self._captions.add_to(page)
        viewport: Any = page.viewport_size if self.current_viewport_only else None
        if kind == "image_som":
            text, marks = read_marks(page)
            nodes = dict[str, Any]()
        else:
            text, nodes = read_page(self.get_page_client(page), kind == "html", viewport)
            marks = []
            text = with_header(text, [tab.title() for tab in self.context.pages], self.context.pages.index(page))
        bounds = {id: node["union_bound"] for id, node in nodes.items()}
        bounds |= {str(m.id): (*m.box[:2], m.box[2] - m.box[0], m.box[3] - m.box[1]) for m in marks if m.box}
        self._centres = {id: (x + width / 2, y + height / 2) for id, (x, y, width, height) in bounds.items()}
        places = {str(mark.id): (*self._centres[str(mark.id)], *bounds[str(mark.id)][2:]) for mark in marks}
        image = decode(page.screenshot())
        draw_marks(image, marks)
        observation = {"text": text, "image": as_array(image)}
        return observation, info_of(DetachedPage(page.url, page.content()), error, nodes, places)


class AsyncScriptBrowserEnv:
    """A `ScriptBrowserEnv` on a thread of its own. As in the original, its observation is the screenshot alone."""

    def __init__(
        self,
        max_page_length: int = 2048,
        headless: bool = True,
        slow_mo: int = 0,
        timeout: int = 30_000,
        viewport_size: Mapping[str, int] | None = None,
    ) -> None:
        self._env = ScriptBrowserEnv(max_page_length, headless, slow_mo, "image", viewport_size=viewport_size)
        self._thread = ThreadPoolExecutor(1)
        self._timeout = timeout

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        observation, info = self._thread.submit(partial(self._env.reset, seed=seed, options=options)).result()
        self._thread.submit(self._env.context.set_default_timeout, self._timeout).result()
        return observation["image"], info

    def step(self, action: Action) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        observation, reward, terminated, truncated, info = self._thread.submit(self._env.step, action).result()
        return observation["image"], reward, terminated, truncated, info

    def close(self) -> None:
        self._thread.submit(self._env.close).result()

    async def areset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> Any:
        return await asyncio.to_thread(self.reset, seed=seed, options=options)

    async def astep(self, action: Action) -> Any:
        return await asyncio.to_thread(self.step, action)

    async def aclose(self) -> None:
        await asyncio.to_thread(self.close)
