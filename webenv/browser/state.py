"""The browser layer's state by how long it lasts: an episode's, a step's, and the events between two steps."""

import asyncio
from dataclasses import dataclass, field

from playwright.async_api import Page

from webenv.browser.dialog import DialogPage
from webenv.browser.proxy import Network
from webenv.browser.reading import Reading
from webenv.browser.tab import FileField
from webenv.browser.window import Window

_MAX_NOTICES = 20


@dataclass
class BrowserEvents:
    """What the browser has reported by itself, such as an alert or a download, and no step has collected yet.

    Only the event handlers of `Context` add to it.
    """

    notices: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    file_chooser: FileField | None = None
    """The file field whose chooser was last opened."""

    def add_notice(self, notice: str) -> None:
        if len(self.notices) < _MAX_NOTICES:
            self.notices.append(notice)


@dataclass
class EpisodeState:
    """All that belongs to one episode. A reset replaces the whole object, so a field here cannot reach the next one.

    By default no origin is allowed, which is the state between two episodes.
    """

    network: Network = field(default_factory=Network)
    clipboard: str = ""
    events: BrowserEvents = field(default_factory=BrowserEvents)
    reading: Reading = field(default_factory=Reading)
    """The last reading of a page, to which the agent's ids refer."""
    dialog_page: DialogPage | None = None
    """The dialog that the agent was last shown in place of the page."""
    window: Window | None = None
    """The bars above the page, with `image="window"`."""
    file_chooser: FileField | None = None
    """The file field whose chooser the last action opened, and that `write` may answer."""
    expected_popups: int = 0
    """How many tabs a page has asked for that have not appeared yet."""
    pending_popups: list[Page] = field(default_factory=list)
    """Tabs that a page has opened, and that are not yet among the context's tabs."""
    downloads_started: int = 0
    running_downloads: set[asyncio.Task[None]] = field(default_factory=set)
    used_local_storage: bool = False


class StepResult:
    """What one step has found. Its notices and errors include those of `events`, in the order in which they arose.

    It is filled in as the step goes, since a dialog or the deadline may cancel the step at any `await`, and what was
    found until then must still reach the agent.
    """

    def __init__(self, events: BrowserEvents) -> None:
        self.reading: Reading | None = None
        """The settled page. None if the step was cut short."""
        self.copied: str | None = None
        """The text that the page put on the clipboard, if it did."""
        self._events = events
        self._notices: list[str] = []
        self._errors: list[str] = []

    @property
    def has_errors(self) -> bool:
        return bool(self._errors or self._events.errors)

    def add_notice(self, notice: str) -> None:
        self._collect_events()
        self._notices.append(notice)

    def add_error(self, error: str) -> None:
        self._collect_events()
        self._errors.append(error)

    def replace_errors(self, error: str) -> None:
        self._collect_events()
        self._errors = [error]

    def finish(self) -> tuple[list[str], str]:
        """Return the notices and the error text for the observation. Later events go to the next step."""
        self._collect_events()
        return self._notices[:_MAX_NOTICES], " ".join(dict.fromkeys(self._errors))

    def _collect_events(self) -> None:
        self._notices += self._events.notices
        self._errors += self._events.errors
        self._events.notices.clear()
        self._events.errors.clear()
