"""Turns the browser's view into an observation. It remembers what it last showed, for diffs and for cut texts."""

from collections.abc import Sequence

from webenv import actions
from webenv.browser.rendering import TextRenderer
from webenv.browser.rendering.images import as_array, draw_marks, zoomed
from webenv.browser.session import BrowserSession, View
from webenv.env.options import Options
from webenv.observation import Observation
from webenv.observation.diffs import diff_of, split_notices
from webenv.outcome import TabState

_SMALLEST_ZOOM = 8


class Observer:
    """Makes the observations of one episode."""

    def __init__(self, browser: BrowserSession, options: Options, goal_images: Sequence[bytes] = ()) -> None:
        self.tree = ""
        """With `text="diff"`, the tree that the diffs so far add up to."""
        self._browser = browser
        self._options = options
        self._goal_images = [as_array(file) for file in goal_images if options.has_images]
        self._renderer = TextRenderer(browser.settings)
        self._last: View | None = None

    def answers(self, action: object) -> bool:
        """Whether the action only asks for another look at the page, so that the browser has nothing to do."""
        return isinstance(action, actions.Zoom) or (isinstance(action, actions.Find) and self._options.text is not None)

    def excerpt_after(self, action: object) -> int | None:
        """The line at which the next or the previous part of a cut text starts, if the action scrolls to one."""
        if isinstance(action, actions.Scroll) and action.id is None:
            return self._renderer.excerpt.turned(action.direction)
        return None

    def first_id(self, excerpt_start: int) -> int | None:
        """The element to scroll to, so that the screen follows the text."""
        if self._options.viewport_only or self._options.text == "marks":
            return None
        return next((line.id for line in self._renderer.excerpt.lines[excerpt_start:] if line.id), None)

    async def observe(
        self,
        goal: str,
        view: View,
        notices: Sequence[str] = (),
        action: object = None,
        excerpt_start: int | None = None,
    ) -> Observation:
        """Make the observation that follows an action, with `notices` above the browser's own."""
        error = action.reason if isinstance(action, actions.Invalid) else self._why_no_zoom(action)
        zoom = action if isinstance(action, actions.Zoom) and not error else None
        notices = [*notices, *view.notices]
        if zoom:
            notices.append("This image is enlarged. Coordinates are still those of the whole screenshot.")
        observation: Observation = {
            "goal": goal,
            "url": next((tab.url for tab in view.tabs if tab.active), ""),
            "tabs": "\n".join(_describe(index, tab) for index, tab in enumerate(view.tabs)),
            "text": self._text(view, notices, action, excerpt_start),
            "error": error or view.error,
        }
        if self._options.image:
            image = await self._browser.image()
            if self._options.image == "marks":
                draw_marks(image, view.lines)
            if zoom:
                image = zoomed(image, (zoom.x, zoom.y, zoom.x + zoom.width, zoom.y + zoom.height))
            observation["image"] = as_array(image, self._options.image_size)
        if self._options.has_images:
            observation["goal_images"] = tuple(pixels.copy() for pixels in self._goal_images)
        if self._options.pictures:
            observation["pictures"] = tuple((id, as_array(png)) for id, png in await self._browser.pictures())
        return observation

    def _why_no_zoom(self, action: object) -> str:
        if not isinstance(action, actions.Zoom):
            return ""
        if not self._options.image:
            return "There is no screenshot to zoom into."
        width, height = self._options.image_size
        if min(action.width, action.height) < _SMALLEST_ZOOM:
            return f"The region must be at least {_SMALLEST_ZOOM} pixels wide and high."
        if min(action.x, action.y) < 0 or action.x + action.width > width or action.y + action.height > height:
            return f"The region reaches outside the image, which is {width} by {height} pixels."
        return ""

    def _text(self, view: View, notices: Sequence[str], action: object, excerpt_start: int | None) -> str:
        if self._options.text is None:
            return "\n".join(notices)
        if isinstance(action, actions.Find):
            return self._renderer.render_found(notices, view.lines, action.text)
        is_same_document = self._last is not None and view.document is not None and view.document == self._last.document
        was_whole = not self._renderer.excerpt.lines
        text = self._page_text(view, notices, excerpt_start)
        if self._options.text != "diff":
            return text
        before = self.tree
        shown, self.tree = split_notices(text)
        if is_same_document and was_whole and not self._renderer.excerpt.lines:
            return "\n".join([*shown, diff_of(before, self.tree)])
        return text

    def _page_text(self, view: View, notices: Sequence[str], excerpt_start: int | None) -> str:
        last = self._last
        self._last = view
        if excerpt_start is not None:
            return self._renderer.render(notices, view.lines, excerpt_start, scrolled=False)
        if last is None or last.document != view.document:
            return self._renderer.render(notices, view.lines, 0, scrolled=True)
        scrolled = last.scroll != view.scroll
        start = 0 if scrolled and self._options.viewport_only else self._renderer.excerpt.start
        return self._renderer.render(notices, view.lines, start, scrolled)


def _describe(index: int, tab: TabState) -> str:
    return f"Tab {index}{' (current)' if tab.active else ''}: {tab.title!r} {tab.url}"
