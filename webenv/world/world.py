"""The private world of one episode."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from typing import Protocol, Self

from webenv.errors import unknown
from webenv.world.base_image import base_image
from webenv.world.changes import Change
from webenv.world.clock import Clock
from webenv.world.database import Database
from webenv.world.overlay import Overlay, connect
from webenv.world.recorder import Changeset, Recorder
from webenv.world.store import Store


class Feed(Protocol):
    """A source that keeps a database up to date with a real application, which holds the rows itself."""

    def catch_up(self, database: Database) -> None: ...

    def accounts_entered(self) -> Iterable[str]:
        """The user names of the accounts that requests have signed in to so far."""

    def close(self) -> None: ...


class World:
    """One episode's private copies of some databases, and its clock. `world["shop"]` is a `Database`.

    Args:
        stores: What the databases are made from. Each is opened on first use.
        seed: The world seed, which decides their data.
        sites: The names of the sites that are served. The stores do not tell, since sites may share one.
    """

    def __init__(self, stores: Iterable[Store], seed: int = 0, sites: Iterable[str] = ()) -> None:
        self.seed = seed
        self.sites = tuple(sites)
        self.clock = Clock()
        self.happened: frozenset[str] = frozenset()
        """Things that come about only once, and belong to no site."""
        self.sign_ins: tuple[tuple[str, str], ...] = ()
        """The site and user name of each account that was entered by its password without having been in use."""
        self.stores = {store.name: store for store in stores}
        self.feeds: dict[str, Feed] = {}
        """By store. They catch up before changes are read or the world is forked, and a fork has none."""
        self._overlays: dict[str, Overlay] = {}
        self._databases: dict[str, Database] = {}
        self._recording = False
        self._since_start: dict[str, Recorder] = {}
        self._since_last_take: dict[str, Recorder] = {}

    def __getitem__(self, name: str) -> Database:
        if name not in self._databases:
            if name not in self.stores:
                raise unknown("database", name, self.stores)
            if name not in self._overlays:
                self._overlays[name] = Overlay(base_image(self.stores[name], self.seed).content)
            self._databases[name] = Database(connect(self._overlays[name]))
            if self._recording:
                self._record(name)
        return self._databases[name]

    @property
    def in_use(self) -> list[str]:
        """The names of the stores that have been opened, here or before a fork. The others are as they were seeded."""
        return sorted(self._overlays)

    def start_recording(self, earlier: Mapping[str, Changeset] | None = None) -> None:
        """Count writes as changes from here on. What a template planted before does not count.

        Args:
            earlier: For a fork that is to go on where its origin was, the origin's `changesets`.
        """
        earlier = earlier or {}
        for name in earlier:
            self[name]
        self._recording = True
        for name in self._databases:
            self._record(name, earlier.get(name))

    def changesets(self) -> dict[str, Changeset]:
        return {name: found for name, recorder in self._since_start.items() if (found := recorder.changeset())}

    def changes(self) -> tuple[Change, ...]:
        """Return the net changes since `start_recording`, less bookkeeping. A change that was undone is none."""
        self._catch_up()
        return tuple(change for name in sorted(self._since_start) for change in self._since_start[name].changes())

    def take_writes(self) -> tuple[Change, ...]:
        """Return the changes since the last call, for a log in which undone changes still show."""
        self._catch_up()
        writes: list[Change] = []
        for name, recorder in sorted(self._since_last_take.items()):
            if changes := recorder.changes():
                writes += changes
                recorder.close()
                self._since_last_take[name] = self._recorder(name)
        return tuple(writes)

    def disown_writes(self, start: "World") -> "World":
        """Make the writes since `take_writes` the world's own, so that `changes` leaves them out.

        Args:
            start: The world as it was when the recording began.

        Returns:
            That world as it is with those writes. `changes` is then what differs from it.
        """
        written = {name: recorder for name, recorder in self._since_last_take.items() if recorder.changes()}
        if not written:
            return start
        with start.fork() as moved:
            for name, recorder in written.items():
                self._since_start[name].rebase(recorder.copy_to(moved[name]))
            self.take_writes()
            return moved.fork()

    @contextmanager
    def watching(self, names: Iterable[str]) -> Iterator[Callable[[], list[Change]]]:
        """Give a function that lists the changes to these open databases since the block began."""
        with ExitStack() as stack:
            recorders = [stack.enter_context(closing(self._recorder(name))) for name in names]
            yield lambda: [change for recorder in recorders for change in recorder.changes()]

    def fork(self) -> "World":
        """Return an independent world in the same state, which is not recording. It costs a copy of a dict."""
        self._catch_up()
        fork = World(self.stores.values(), self.seed, self.sites)
        fork.clock = replace(self.clock)
        fork.happened = self.happened
        fork.sign_ins = self.sign_ins
        fork._overlays = {name: overlay.copy() for name, overlay in self._overlays.items()}
        return fork

    def close(self) -> None:
        for feed in self.feeds.values():
            feed.close()
        for recorders in (self._since_start, self._since_last_take):
            for recorder in recorders.values():
                recorder.close()
            recorders.clear()
        for database in self._databases.values():
            database.connection.close()
        self._databases.clear()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _catch_up(self) -> None:
        for name, feed in self.feeds.items():
            feed.catch_up(self[name])
            entered = ((name, user) for user in feed.accounts_entered())
            self.sign_ins = tuple(dict.fromkeys([*self.sign_ins, *entered]))

    def _record(self, name: str, earlier: Changeset | None = None) -> None:
        self._since_start[name] = self._recorder(name, earlier)
        self._since_last_take[name] = self._recorder(name)

    def _recorder(self, name: str, earlier: Changeset | None = None) -> Recorder:
        store = self.stores[name]
        return Recorder(store, self._databases[name], base_image(store, self.seed).tables, earlier)
