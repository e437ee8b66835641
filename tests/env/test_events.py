"""Events in a task session: when they happen, and that their rows are never the agent's."""

import pytest

from webenv.env.task_session import TaskSession
from webenv.errors import EnvError
from webenv.events import Event
from webenv.footprint import Write
from webenv.task import Task, template
from webenv.task.instance import instantiate
from webenv_evaluators import After, Updated

NEW_ID = 900_000


def session_with(*events, checks=()):
    @template(family="admin-events", kind="mutate")
    def eventful(world, rng):
        return Task(goal="Look around.", checks=checks, events=events)

    return TaskSession(instantiate(eventful, 0))


def event(name="it", write=lambda world: None, **when):
    return Event(name=name, write=write, cue="A cue.", **when)


def step(session, write=lambda shop: None):
    session.tick()
    write(session.world["shop"])
    session.end_step()


def reprice(shop):
    shop.update("variants", 1, price=123)


def changed(session):
    return [(change.table, change.kind, change.columns) for change in session.world.changes()]


REPRICED = Write("shop.variants", {"id": 1}).matches


def test_an_event_with_no_trigger_happens_before_the_first_step():
    assert session_with(event()).happened == {"it": 0}


def test_events_wait_for_steps_for_writes_and_for_each_other():
    session = session_with(
        event("timed", delay=2),
        event("written", on=[REPRICED]),
        event("chained", after="written"),
        event("late", after="timed", on=[REPRICED], delay=3),
    )
    for number in range(1, 10):
        step(session, reprice if number == 4 else lambda shop: None)
    assert session.happened == {"timed": 2, "written": 5, "chained": 5, "late": 8}


def test_patience_runs_out_only_after_steps_without_a_write():
    session = session_with(event(on=[lambda change: False], patience=3))
    for number in range(1, 10):
        step(session, reprice if number == 3 else lambda shop: None)
    assert session.happened == {"it": 7}


def test_nothing_happens_in_the_step_that_stops():
    session = session_with(event(delay=1))
    session.tick(is_last=True)
    assert session.happened == {}


@pytest.mark.parametrize(
    ("by_the_world", "left"),
    [
        (lambda shop: shop.update("variants", 2, price=5), [("variants", "updated", ("price",))]),
        (lambda shop: shop.update("variants", 1, stock=999), [("variants", "updated", ("price",))]),
        (lambda shop: shop.update("variants", 1, price=7), []),
        (lambda shop: shop.run("DELETE FROM reviews WHERE id < 30"), [("variants", "updated", ("price",))]),
    ],
    ids=["another row", "another column", "the same column", "deletions with triggers"],
)
def test_only_the_agents_own_changes_are_left(by_the_world, left):
    session = session_with(event(on=[REPRICED], write=lambda world: by_the_world(world["shop"])))
    step(session, reprice)
    step(session)
    assert changed(session) == left
    assert [entry.step for entry in session.outcome("").log] == [1]


def test_undoing_an_events_write_is_the_agents_change():
    session = session_with(event(write=lambda world: world["shop"].update("variants", 1, price=7), delay=1))
    price = session.world["shop"].find("variants", id=1)[0].price
    step(session, lambda shop: shop.update("variants", 1, price=price))
    (change,) = session.world.changes()
    assert (change.before.price, change.after.price) == (7, price)


def test_a_check_may_name_a_row_that_an_event_inserts():
    def insert(world):
        world["shop"].insert("variants", id=NEW_ID, product_id=1, sku="NEW", price=1, stock=1)

    arrival = event(write=insert, delay=2)
    session = session_with(arrival, checks=[After(arrival, Updated("shop.variants", NEW_ID, stock=5))])
    step(session)
    assert "ended before that came" in session.grade("").explain()
    step(session)
    assert not session.grade("").success
    step(session, lambda shop: shop.update("variants", NEW_ID, stock=5))
    assert session.grade("").success


def test_a_fork_keeps_its_own_events_and_start():
    session = session_with(event(write=lambda world: world["shop"].update("variants", 1, stock=999), delay=2))
    step(session, reprice)
    fork = session.fork()
    fork.world.start_recording(session.world.changesets())
    step(session)
    assert (fork.happened, fork.outcome("").before["shop"].find("variants", id=1, stock=999)) == ({}, [])
    step(fork)
    assert fork.world.changes() == session.world.changes()
    assert changed(fork) == [("variants", "updated", ("price",))]


def test_an_event_that_raises_is_a_fault():
    session = session_with(event(write=lambda world: 1 / 0, delay=1))
    with pytest.raises(EnvError, match="The event 'it' raised ZeroDivisionError"):
        step(session)
