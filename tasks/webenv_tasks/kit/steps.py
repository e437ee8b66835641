"""Steps that work on any site."""

from collections.abc import Generator, Mapping

from webenv.actions import Action, Goto, Press, Reload
from webenv.solution import Page, Steps
from webenv_tasks.kit.reading import shown_text

Values = Mapping[str, object]
"""What to enter in a form, by the labels of its fields. Empty text leaves a field as it is."""


def enter(page: Page, values: Values) -> Steps:
    """Fill in a form's text boxes, number fields and dropdowns, by their labels."""
    for label, value in values.items():
        if value == "":
            continue
        control = next(each for role in ("textbox", "spinbutton", "combobox") for each in page.all(role, label))
        yield page.select(control, str(value)) if "options" in control.states else page.type(control, text=str(value))


def read_options(page: Page, label: str) -> Generator[Action, None, list[str]]:
    """A dropdown's options. One that shows them only while it is open is opened, and closed again."""
    if options := page.find("combobox", label).states["options"]:
        return list(options)
    yield page.click("combobox", label)
    options = [option.name for option in page.all("option", within=page.find("listbox", "Options"))]
    yield Press("Escape")
    return options


def fill_in(page: Page, texts: Mapping[str, str]) -> Steps:
    """Type into several text boxes, by their labels."""
    for label, text in texts.items():
        yield page.fill(label, text)


def press(page: Page, button: str) -> Steps:
    """Press a button, and confirm if the page asks."""
    yield page.click("button", button)
    if page.has("button", "OK"):
        yield page.click("button", "OK")


def return_to(page: Page, url: str) -> Steps:
    """Go to an address, unless it is open already."""
    if page.url != url:
        yield Goto(url)


def reload_until(page: Page, words: str) -> Steps:
    """Wait for an event, by reloading until the page shows these words."""
    while words not in shown_text(page):
        yield Reload()
