"""What the browser has been through in an episode, and the places from which another can be led to the same state.

A page's state cannot be copied, so it is replayed, from a checkpoint: a page that was all there was when it loaded.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from webenv._support.asgi import Request
from webenv._support.spool import Place, Spool
from webenv.actions.gestures import Gesture, HoldButton, HoldKey
from webenv.browser.proxy import Downloads
from webenv.browser.proxy.tape import Answers
from webenv.browser.session import View
from webenv.env.episode import Move


@dataclass(frozen=True)
class JournalEntry:
    """One step: its action, what the sites answered, and the state in which it left the browser."""

    action: Move | None
    """None for the opening."""
    answers: Answers
    view: View
    downloads: Downloads
    clipboard: str
    notices: Sequence[str] = ()
    """The lines that showed what the user said."""
    requests: Sequence[Request] = ()
    """The requests behind `answers`. The audit sends them again."""

    @property
    def url(self) -> str:
        return self.view.tabs[0].url

    @property
    def holds_input(self) -> bool:
        """Whether the step held a key or a button down, which outlasts the page."""
        inputs = self.action.inputs if isinstance(self.action, Gesture) else ()
        return any(isinstance(each, HoldKey | HoldButton) for each in inputs)

    @property
    def loading(self) -> Answers:
        """The answers from the page's own on, without the form or the redirects that led to it.

        There are none if the page itself answered a form, since opening its URL would not be the same.
        """
        places = [index for index, (url, _) in enumerate(self.answers) if url == self.url.partition("#")[0]]
        return self.answers[places[-1] :] if places and self.requests[places[-1]].method == "GET" else ()


@dataclass(frozen=True)
class _Link:
    """An entry as it is kept in the spool."""

    previous: Place | None
    entry: JournalEntry
    downloads: int
    """Its index in `Journal.downloads`. Files stay out of the spool, which would hold each once for every step."""
    is_checkpoint: bool


@dataclass(frozen=True)
class Bookmark:
    """Where an entry is. Its `number` is that of its step."""

    number: int
    place: Place
    is_checkpoint: bool


@dataclass(frozen=True)
class Journal:
    """The steps of an episode so far. They are in a spool, so that neither memory nor a step's cost grows with them.

    `plus` returns a new journal, so snapshots and their branches can share the entries.
    """

    spool: Spool = field(default_factory=Spool)
    length: int = 0
    last: Place | None = None
    downloads: tuple[Downloads, ...] = ()
    """Each state that the episode's files have been in."""
    document: object = None
    has_held_input: bool = False

    def plus(self, entry: JournalEntry) -> "Journal":
        view = entry.view
        has_held_input = self.has_held_input or entry.holds_input
        is_new_page = view.document not in (None, self.document) and not view.through_history and bool(entry.loading)
        is_checkpoint = is_new_page and len(view.tabs) == 1 and view.storage_at_load is not None and not has_held_input
        downloads = self.downloads
        if not downloads or downloads[-1].files.keys() != entry.downloads.files.keys():
            downloads = (*downloads, entry.downloads.copy())
        kept = replace(entry, view=replace(view, lines=()), downloads=Downloads({}))
        last = self.spool.add(_Link(self.last, kept, len(downloads) - 1, is_checkpoint))
        return Journal(self.spool, self.length + 1, last, downloads, view.document or self.document, has_held_input)

    def backwards(self) -> Iterator[Bookmark]:
        """The entries' bookmarks, from the last step to the opening."""
        place = self.last
        for number in reversed(range(self.length)):
            assert place
            link: _Link = self.spool.read(place)
            yield Bookmark(number, place, link.is_checkpoint)
            place = link.previous

    def read(self, bookmark: Bookmark) -> JournalEntry:
        link: _Link = self.spool.read(bookmark.place)
        return replace(link.entry, downloads=self.downloads[link.downloads])

    @property
    def entries(self) -> Sequence[JournalEntry]:
        """All entries in order, which this reads into memory."""
        return [self.read(bookmark) for bookmark in self.backwards()][::-1]
