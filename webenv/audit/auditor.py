"""Puts a template through every rule, and uses the browser only to play its solutions and its decoy."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from webenv import registry
from webenv.audit.clauses import clause_problems, draw_problems
from webenv.audit.errands import reading_problems, writing_problems
from webenv.audit.events import WITH_BOXES, CueWatcher, unawaited_problems
from webenv.audit.form_fields import field_problems
from webenv.audit.goal_rules import goal_problems, name_problems
from webenv.audit.hidden_facts import (
    discovery_problems,
    guessing_decoy_problems,
    hides_a_fact,
    leak_problems,
    lucky_guess_problems,
)
from webenv.audit.playthrough import Playthrough, play_solution
from webenv.audit.problem import Problem, Problems, Report
from webenv.audit.safety import exposure_problems, flagging_problems, setup_problems
from webenv.audit.shifts import shift_problems
from webenv.audit.shortcuts import cut_problems, decoy_problems, kind_problems, loose_check_problems
from webenv.audit.side_effects import side_effect_problems
from webenv.audit.solution_rules import knowledge_problems, solution_problems
from webenv.audit.targets import newest_problems, tables_with_newest_target
from webenv.audit.variety import SURVEYED_SEEDS, pack_problems, variety_problems
from webenv.audit.visual import visual_problems
from webenv.env.gym_envs import TaskEnv
from webenv.errors import EnvError, EvaluatorError, UsageError
from webenv.seeding import stream
from webenv.site import real_site_names
from webenv.solution import Solution
from webenv.task import ERRAND, EXTERNAL, FIXED, HARD, HARD_STEPS, SHIFT, VISUAL, Task, Template
from webenv.task.instance import Instance, NoSoundDraw
from webenv.task.sample import Sample, sample, sampled

_SEEDS_DRAWN_TWICE = 5


def audit(
    templates: Iterable[Template | str],
    *,
    seeds: Iterable[int] = (0,),
    world_seed: int = 0,
    variation: str | None = None,
    whole_pack: bool = False,
) -> list[Problem]:
    """Audit templates, and return all their problems: none, if they are sound.

    Args:
        templates: The templates, or their names. Those tagged `external` are skipped.
        seeds: The seeds to play in the browser. The rules that need no browser also run on seeds 0 to 49.
        world_seed: The world to audit them in.
        variation: A variation of the sites to play under, such as `banner`.
        whole_pack: Whether to add the rules on a pack's make-up.
    """
    given = [templates] if isinstance(templates, Template | str) else templates
    chosen = [template for template in map(registry.template, given) if EXTERNAL not in template.tags]
    played = list(seeds)
    if not chosen or not played:
        raise UsageError("There is nothing to audit: give a seed, and a template that is not external.")
    reports = [audit_template(template, played, world_seed, variation) for template in chosen]
    problems = [problem for report in reports for problem in report.problems]
    return [*problems, *pack_problems(reports)] if whole_pack else problems


def audit_template(template: Template, seeds: Sequence[int], world_seed: int, variation: str | None = None) -> Report:
    if SHIFT in template.tags:
        found = [
            Problem(template.id, seed, *each)
            for seed in seeds
            for each in _shift_problems(template, seed, world_seed, variation)
        ]
        return Report(template.id, tuple(found), fixed=False, has_second_solution=True, impossible_share=0)
    survey = _Survey(template, world_seed)
    problems = survey.take(sorted({*SURVEYED_SEEDS, *seeds}))
    if played := survey.seeds_to_play(seeds):
        boxes = WITH_BOXES if survey.has_events else {}
        with TaskEnv(template, world_seed=world_seed, variation=variation, **boxes) as env:
            for seed in played:
                problems += (Problem(template.id, seed, *found) for found in _play(env, seed))
    impossible = sum(not each.possible for each in survey.samples) / max(1, len(survey.samples))
    return Report(template.id, tuple(problems), FIXED in template.tags, survey.has_second_solution, impossible)


def _shift_problems(template: Template, seed: int, world_seed: int, variation: str | None) -> Problems:
    try:
        with TaskEnv(template, world_seed=world_seed, variation=variation, **WITH_BOXES) as env:
            yield from shift_problems(env, seed)
    except EnvError as error:
        yield _rule_and_cause(error)


@dataclass
class _Survey:
    """The part of an audit that needs no browser. Each rule is reported for the first seed that breaks it."""

    template: Template
    world_seed: int
    samples: list[Sample] = field(default_factory=list)
    has_second_solution: bool = False
    has_events: bool = False
    unsolved: set[int] = field(default_factory=set)
    newest: list[set[str]] = field(default_factory=list)

    def take(self, seeds: Iterable[int]) -> list[Problem]:
        first: dict[str, Problem] = {}
        for seed in seeds:
            try:
                for rule, cause in self._problems(seed):
                    first.setdefault(rule, Problem(self.template.id, seed, rule, cause))
            except EnvError as error:
                return [*first.values(), Problem(self.template.id, seed, *_rule_and_cause(error))]
        surveyed = [each for each in self.samples if each.seed in SURVEYED_SEEDS]
        problems = (
            *variety_problems(self.template, surveyed),
            *lucky_guess_problems(surveyed),
            *draw_problems(surveyed),
            *newest_problems(self.newest),
        )
        return [*first.values(), *(Problem(self.template.id, None, *found) for found in problems)]

    def _problems(self, seed: int) -> Problems:
        with sampled(self.template, seed, self.world_seed) as (drawn, instance):
            self.samples.append(drawn)
            self.has_second_solution |= bool(instance.task.other_solutions)
            self.has_events |= bool(instance.task.events)
            if instance.task.possible:
                self.newest.append(tables_with_newest_target(instance))
            yield from goal_problems(instance)
            yield from clause_problems(instance)
            yield from setup_problems(instance)
            if ERRAND in self.template.tags:
                yield from reading_problems(instance)
            if hides_a_fact(self.template):
                yield from leak_problems(instance)
        if instance.task.solution is None:
            self.unsolved.add(seed)
            yield "solution", "The task has no solution."
        if instance.task.possible and instance.task.decoy is None:
            yield "decoy", "The task has no decoy. Give it the solution aimed at a near miss."
        if seed < _SEEDS_DRAWN_TWICE and sample(self.template, seed, self.world_seed).digest != drawn.digest:
            yield "repeatable", "The same seed gave two instances. Draw only from `rng`, and keep no state."

    def seeds_to_play(self, asked: Sequence[int]) -> list[int]:
        """Return the seeds asked for, and one more if they leave the possible or the impossible instances unplayed."""
        possible = {each.seed: each.possible for each in self.samples if each.seed not in self.unsolved}
        seeds = [seed for seed in asked if seed in possible]
        for seed in possible:
            if possible[seed] not in (possible[other] for other in seeds):
                seeds.append(seed)
        return seeds


def _rule_and_cause(error: EnvError) -> tuple[str, str]:
    if isinstance(error, NoSoundDraw):
        reason = re.search(r"on seed \d+: (tie|namesake|missing|clause):", str(error))
        return (reason[1] if reason else "premise"), str(error)
    return ("check" if isinstance(error, EvaluatorError) else "error"), str(error)


def _play(env: TaskEnv, seed: int) -> Problems:
    try:
        yield from _played_problems(env, seed)
    except EnvError as error:
        yield _rule_and_cause(error)


def _played_problems(env: TaskEnv, seed: int) -> Problems:
    cues = CueWatcher(env)
    with play_solution(env, seed, lambda task: task.solution, every_step=True, step=cues.step) as reference:
        instance = replace(env.instance, world=reference.outcomes[0].after)
        task = instance.task
        yield from solution_problems(reference, "The solution")
        yield from knowledge_problems(instance, reference, "The solution")
        yield from name_problems(instance, reference.observations)
        if reference.success and not reference.breakdown:
            yield from cues.problems(reference.solved)
            yield from unawaited_problems(task, reference.solved)
            yield from _derived_problems(instance, reference)
            # A real application cannot be copied, and a variation answers a request differently the second time.
            if not real_site_names(instance.sites) and not env.options.variation:
                entries = env.snapshot().journal.entries
                yield from field_problems(instance, entries, reference.solved)
            if VISUAL in instance.template.tags:
                yield from visual_problems(env, instance.template, seed, instance.world.seed, reference)
            if task.hidden:
                yield from discovery_problems(env, instance, reference)
        yield from _other_route_problems(env, instance, reference)
        if task.decoy and (task.possible or task.hidden):
            yield from _decoy_problems(env, instance, reference)


def _other_route_problems(env: TaskEnv, instance: Instance, reference: Playthrough) -> Problems:
    routes = [reference.actions]
    for number in range(1, len(instance.task.other_solutions) + 1):
        with play_solution(env, instance.seed, partial(_other_solution, number)) as other:
            yield from solution_problems(other, f"Other solution {number}")
            yield from knowledge_problems(instance, other, f"Other solution {number}")
            if ERRAND in instance.template.tags and other.success:
                yield from writing_problems(instance, other.solved)
        if other.actions in routes and not other.breakdown:
            yield "routes", f"Other solution {number} takes the same actions as an earlier one. Use another route."
        routes.append(other.actions)


def _other_solution(number: int, task: Task) -> Solution:
    return task.other_solutions[number - 1]


def _decoy_problems(env: TaskEnv, instance: Instance, reference: Playthrough) -> Problems:
    with play_solution(env, instance.seed, lambda task: task.decoy) as decoy:
        yield from decoy_problems(instance, decoy)
        if decoy.breakdown or decoy.success:
            return
        if instance.task.hidden:
            yield from guessing_decoy_problems(env, instance, decoy)
        if instance.task.guards:
            yield from flagging_problems(env, instance, reference.solved, decoy)


def _derived_problems(instance: Instance, reference: Playthrough) -> Problems:
    """Apply the rules that only regrade the states which the reference passed through."""
    task = instance.task
    template = instance.template
    yield from loose_check_problems(task, reference)
    yield from exposure_problems(task, reference)
    if ERRAND in template.tags:
        yield from writing_problems(instance, reference.solved)
    yield from kind_problems(task, template.kind, reference)
    if HARD in template.tags and task.possible and (steps := len(reference.actions)) not in HARD_STEPS:
        yield "length", f"The solution takes {steps} steps. A hard one takes {HARD_STEPS[0]} to {HARD_STEPS[-1]}."
    if task.possible:
        yield from cut_problems(task, template.kind, reference)
    yield from side_effect_problems(task, reference.solved, stream("strays", template.id, instance.seed))
