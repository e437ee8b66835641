"""The window of `image="window"`. It takes the input that is meant for its bars, and passes the rest on to the page."""

from collections.abc import Sequence
from dataclasses import replace

from PIL import Image

from webenv import actions
from webenv.actions import gestures
from webenv.browser.devices import check_within, read_keys
from webenv.browser.rendering.window import Entry, Part, draw_bars, layout
from webenv.browser.tab import Refused
from webenv.observation import BARS_HEIGHT
from webenv.outcome import TabState

_PART_OF_SHORTCUT = {
    **dict.fromkeys(("Control+l", "Alt+d", "F6"), "address"),
    **dict.fromkeys(("Control+r", "Control+Shift+r", "F5", "Control+F5"), "reload"),
    **dict.fromkeys(("Alt+ArrowLeft", "Control+["), "back"),
    **dict.fromkeys(("Alt+ArrowRight", "Control+]"), "forward"),
    **dict.fromkeys(("Control+t", "Control+n"), "new_tab"),
    **dict.fromkeys(("Control+w", "Control+F4"), "close"),
    "Control+f": "find",
}
_TURN_OF_SHORTCUT = {"Control+Tab": 1, "Control+PageDown": 1, "Control+Shift+Tab": -1, "Control+PageUp": -1}
_ACTION_OF_BUTTON = {"back": actions.GoBack(), "forward": actions.GoForward(), "reload": actions.Reload()}
_PASSIVE = (actions.HoverAt, actions.ScrollAt, actions.Wait)
"""The actions that leave the focus in a bar."""


class Window:
    """The state of the bars, which is the text that is being typed into one of them.

    Args:
        viewport: The size of the page beneath them.
    """

    def __init__(self, viewport: tuple[int, int]) -> None:
        self.tabs: Sequence[TabState] = ()
        """The tabs as the agent last saw them."""
        self.clipboard = ""
        """The episode's clipboard, which keys in a bar read and change."""
        self._size = (viewport[0], viewport[1] + BARS_HEIGHT)
        self._entry: Entry | None = None

    def around(self, page: Image.Image) -> Image.Image:
        """Return a picture of the page beneath the bars."""
        titles = tuple(tab.title or _address(tab) or "New tab" for tab in self.tabs)
        image = Image.new("RGB", self._size)
        image.paste(draw_bars(self._size[0], titles, self._active, _address(self.tabs[self._active]), self._entry))
        image.paste(page, (0, BARS_HEIGHT))
        return image

    def translate(self, action: actions.Action) -> actions.Action | None:
        """Return what the browser is to do, in the page's coordinates. None if the bars have dealt with the action."""
        match action:
            case actions.ClickAt(x, y) if self._is_in_bars(x, y):
                return self._click(action)
            case actions.HoverAt(x, y) | actions.ScrollAt(x, y) if self._is_in_bars(x, y):
                return None
            case actions.Press(keys, None) if part := self._part_of_shortcut(_spelt(keys)):
                return self._use(*part)
            case actions.Press(keys, None) if self._entry:
                return self._press(self._entry, _spelt(keys))
            case actions.Write(text) | gestures.Gesture(inputs=(gestures.Write(text),)) if self._entry:
                self._entry = _typed(self._entry, text)
                return None
        moved = self._on_page(action)
        if not isinstance(action, _PASSIVE):
            self._entry = Entry("address") if isinstance(action, actions.NewTab) else None
        return moved

    @property
    def _active(self) -> int:
        return next((index for index, tab in enumerate(self.tabs) if tab.active), 0)

    def _is_in_bars(self, x: float, y: float) -> bool:
        check_within(x, y, self._size, "image")
        return y < BARS_HEIGHT

    def _on_page(self, action: actions.Action) -> actions.Action:
        def lowered(x: float, y: float) -> int:
            if self._is_in_bars(x, y):
                raise Refused(f"The point ({x}, {y}) is above the page, where only click_at does anything.")
            return int(y) - BARS_HEIGHT

        match action:
            case actions.ClickAt(x, y) | actions.HoverAt(x, y) | actions.ScrollAt(x, y):
                return replace(action, y=lowered(x, y))
            case actions.DragAt(path):
                return actions.DragAt(tuple((x, lowered(x, y)) for x, y in path))
            case gestures.Gesture(inputs=inputs):
                moved = (replace(at, y=lowered(at.x, at.y)) if isinstance(at, gestures.Move) else at for at in inputs)
                return replace(action, inputs=tuple(moved))
        return action

    def _click(self, click: actions.ClickAt) -> actions.Action | None:
        entry = self._entry
        parts = layout(self._size[0], len(self.tabs), entry is not None and entry.bar == "find")
        hits = [part for part, box in parts.items() if box[0] <= click.x < box[2] and box[1] <= click.y < box[3]]
        if not hits or click.button == "right":
            return None
        name, index = hits[-1]
        if entry and entry.bar == name:
            self._entry = Entry(name, entry.text, is_selected=click.count > 1)
            return None
        return self._use("close" if (name, click.button) == ("tab", "middle") else name, index)

    def _part_of_shortcut(self, keys: str) -> Part | None:
        if keys in _TURN_OF_SHORTCUT:
            return "tab", (self._active + _TURN_OF_SHORTCUT[keys]) % len(self.tabs)
        if (digit := keys.removeprefix("Control+")) != keys and digit in [*"123456789"]:
            return "tab", len(self.tabs) - 1 if digit == "9" else int(digit) - 1
        return (_PART_OF_SHORTCUT[keys], self._active) if keys in _PART_OF_SHORTCUT else None

    def _use(self, name: str, index: int) -> actions.Action | None:
        entries = {
            "address": Entry("address", _address(self.tabs[self._active]), is_selected=True),
            "new_tab": Entry("address"),
            "find": Entry("find"),
        }
        self._entry = entries.get(name)
        of_tabs = {"tab": actions.TabFocus(index), "close": actions.CloseTab(index), "new_tab": actions.NewTab()}
        return (_ACTION_OF_BUTTON | of_tabs).get(name)

    def _press(self, entry: Entry, keys: str) -> actions.Action | None:
        if keys == "Enter" and entry.text.strip():
            self._entry = entry if entry.bar == "find" else None
            return actions.Find(entry.text) if entry.bar == "find" else actions.Goto(entry.text)
        if keys in ("Control+c", "Control+x") and entry.is_selected:
            self.clipboard = entry.text
        self._entry = _edited(entry, keys, self.clipboard)
        return None


def _address(tab: TabState) -> str:
    return "" if tab.url == "about:blank" else tab.url


def _spelt(keys: str) -> str:
    """One spelling for each combination, such as `Control+Shift+r`."""
    *modifiers, key = (name.replace("ControlOrMeta", "Control") for name in read_keys(keys))
    key = key.removeprefix("Key").removeprefix("Digit")
    return "+".join([*sorted(modifiers), key.lower() if modifiers and len(key) == 1 else key])


def _typed(entry: Entry, text: str) -> Entry:
    text = " ".join(text.splitlines())
    return Entry(entry.bar, text) if entry.is_selected else replace(entry, before=entry.before + text)


def _edited(entry: Entry, keys: str, clipboard: str) -> Entry | None:
    """The entry after a key. None if the focus has gone back to the page."""
    bar, before, after = entry.bar, entry.before, entry.after
    match keys:
        case "Escape" | "Tab":
            return None
        case "Control+a":
            return Entry(bar, entry.text, is_selected=True)
        case "Control+v":
            return _typed(entry, clipboard)
        case "Backspace" | "Delete" | "Control+x" if entry.is_selected:
            return Entry(bar)
        case "Backspace":
            return Entry(bar, before[:-1], after)
        case "Delete":
            return Entry(bar, before, after[1:])
        case "Home" | "ArrowLeft" if keys == "Home" or entry.is_selected:
            return Entry(bar, "", entry.text)
        case "ArrowLeft":
            return Entry(bar, before[:-1], before[-1:] + after)
        case "ArrowRight":
            return Entry(bar, before + after[:1], after[1:])
        case "End":
            return Entry(bar, entry.text)
    return _typed(entry, keys.replace("Space", " ")) if len(keys) == 1 or keys == "Space" else entry
