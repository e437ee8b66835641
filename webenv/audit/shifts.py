"""The rules on a shift: it can be done in either order from what is shown, and each event matters where it should."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import apsw

from webenv.audit.events import CueWatcher, without_event
from webenv.audit.playthrough import Playthrough, play_solution
from webenv.audit.problem import Problems, excerpt
from webenv.audit.solution_rules import knowledge_problems, solution_problems
from webenv.env.gym_envs import TaskEnv
from webenv.env.task_episode import TaskEpisode
from webenv.env.task_session import TaskSession
from webenv.grading import Verdict
from webenv.outcome import Outcome
from webenv.solution import Solution, SolutionError, play
from webenv.task.assessment import grade_task
from webenv.task.instance import Instance
from webenv.task.sample import sample
from webenv.task.shift import Lapse
from webenv.task.shift_grading import Owners
from webenv.world import Change, World
from webenv.world.recorder import Changeset

RULE = "lapse"


def shift_problems(env: TaskEnv, seed: int) -> Problems:
    cues = CueWatcher(env)
    with play_solution(env, seed, lambda task: task.solution, step=cues.step) as reference:
        instance = replace(env.instance, world=reference.outcomes[0].after)
        yield from _played_problems(instance, reference, "The solution")
        if grade_task(instance.task, replace(reference.outcomes[0], answer="")).credited(Verdict((), ())).reward:
            yield "idle", "Doing nothing gets an errand right."
        if reference.success:
            yield from cues.problems(reference.solved)
            yield from _lapse_problems(env, reference.solved)
        with play_solution(env, seed, lambda task: task.other_solutions[0]) as other:
            yield from _played_problems(instance, other, "The solution in the other order")
    if len({sample(instance.template, seed, instance.world.seed).digest for _ in range(2)}) > 1:
        yield "repeatable", "The same seed gave two instances."


def _played_problems(instance: Instance, run: Playthrough, name: str) -> Problems:
    yield from solution_problems(run, name)
    yield from knowledge_problems(instance, run, name)


def _lapse_problems(env: TaskEnv, solved: Outcome) -> Problems:
    """For each event, go from the right outcome, which the env holds, to that of an agent which missed it."""
    right = env.host.episode.session
    task = right.instance.task
    assert task.shift
    owners = Owners(task.shift.errands, solved)
    owned = [(owners.of(change), change) for change in solved.changes]
    changesets = right.world.changesets()
    right = right.fork()
    for event in task.events:
        lapse = task.shift.lapse(event.name)
        try:
            if lapse is None:
                lapse = Lapse(frozenset(errand.id for errand in task.shift.errands if event.name in errand.events))
                verdict = grade_task(task, without_event(solved, event.name))
            elif lapse.errands:
                undone = [change for owner, change in owned if owner in lapse.undone]
                verdict = _misled(env, _branch(right, changesets, undone), lapse.solution)
            else:
                continue
        except SolutionError as error:
            yield RULE, f"Ignoring {event.name!r}, {excerpt(event.cue)}, could not be played: {error}"
            continue
        failed = {each.id for each in verdict.errands if not each.verdict.success}
        if failed != lapse.errands or verdict.unclaimed:
            cause = f"Ignoring {event.name!r}, {excerpt(event.cue)}, should fail just {sorted(lapse.errands)}."
            yield RULE, f"{cause} {verdict.explain()}"


def _branch(right: TaskSession, changesets: Mapping[str, Changeset], undone: Iterable[Change]) -> TaskSession:
    session = right.fork()
    session.world.start_recording(changesets)
    for change in undone:
        _take_back(session.world, change)
    return session


def _take_back(world: World, change: Change) -> None:
    database = world[change.store]
    # What triggers and cascades did is among the changes, and is taken back in its own turn.
    database.connection.config(apsw.SQLITE_DBCONFIG_ENABLE_TRIGGER, 0)
    database.run("PRAGMA foreign_keys = OFF")
    database.delete(change.table, **dict(change.key))
    if change.before:
        database.insert(change.table, **dict(change.before))
    database.run("PRAGMA foreign_keys = ON")
    database.connection.config(apsw.SQLITE_DBCONFIG_ENABLE_TRIGGER, 1)


def _misled(env: TaskEnv, session: TaskSession, solution: Solution | None) -> Verdict:
    if solution is None:
        with session.world:
            return session.grade("")
    host = env.host
    observation, _ = host.run(host.begin(lambda browser: TaskEpisode(browser, env.options, session)))
    for _ in play(solution, observation, env.step):
        pass
    return host.run(host.call(TaskEpisode.evaluate))
