"""A native `confirm` or `prompt`, shown as a small page of its own until the agent answers it."""

from playwright.async_api import Dialog

from webenv import actions
from webenv.browser.devices import read_keys
from webenv.browser.rendering import Line
from webenv.browser.tab import Refused

_EDITING_KEYS = (["ControlOrMeta", "a"], ["Backspace"], ["Delete"])


class DialogPage:
    """The lines that show a dialog, and the actions that answer it."""

    def __init__(self, dialog: Dialog, viewport: tuple[int, int]) -> None:
        self.dialog = dialog
        self._text = dialog.default_value
        self._is_selected = True
        self._viewport = viewport

    def lines(self) -> list[Line]:
        width = min(self._viewport[0] - 20, 460)
        left = (self._viewport[0] - width) / 2
        right = left + width
        lines = [Line(0, "dialog", self.dialog.message, {"modal": True}, (left, 10, right, 196))]
        if self.dialog.type == "prompt":
            states = {"value": self._text} if self._text else None
            lines.append(Line(1, "textbox", self.dialog.message, states, (left + 12, 104, right - 12, 140)))
        lines.append(Line(1, "button", "OK", None, (right - 168, 150, right - 94, 186)))
        lines.append(Line(1, "button", "Cancel", None, (right - 86, 150, right - 12, 186)))
        for number, line in enumerate(lines, 1):
            line.id = number
        return lines

    def decide(self, action: actions.Action) -> bool | None:
        """Return True if the action accepts the dialog, False if it dismisses it, and None if it leaves it open."""
        lines = self.lines()
        buttons = {line.id: line.name == "OK" for line in lines if line.role == "button"}
        textboxes = [line.id for line in lines if line.role == "textbox"]
        match action:
            case actions.Click(id) if id in buttons or id in textboxes:
                return buttons.get(id)
            case actions.ClickAt(x, y):
                hits = (
                    line
                    for line in lines
                    if line.box and line.box[0] <= x <= line.box[2] and line.box[1] <= y <= line.box[3]
                )
                return next((buttons[line.id] for line in hits if line.id in buttons), None)
            case actions.Type(id, text, enter) if id in textboxes:
                self._text = text
                return True if enter else None
            case actions.Write(text) if textboxes:
                self._text = text if self._is_selected else self._text + text
                self._is_selected = False
                return None
            case actions.Press(keys) if textboxes and (spelt := read_keys(keys)) in _EDITING_KEYS:
                if len(spelt) == 1:
                    self._text = "" if self._is_selected else self._text[:-1]
                self._is_selected = len(spelt) > 1
                return None
            case actions.Clear(id) if id in textboxes:
                self._text = ""
                return None
            case actions.Press(keys, id) if keys.lower() in ("enter", "escape", "esc"):
                return keys.lower() == "enter" and buttons.get(id, True)
        raise Refused("A dialog is open. Click its 'OK' or its 'Cancel' first.")

    async def close(self, accepted: bool) -> None:
        await (self.dialog.accept(self._text) if accepted else self.dialog.dismiss())
