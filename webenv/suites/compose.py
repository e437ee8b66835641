"""Composes `test`, its subsets `lite` and `smoke`, and `shifts`."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, zip_longest
from typing import TypeVar

from webenv import registry
from webenv.seeding import stable_hash
from webenv.suites.picking import GuessBudget, Picker, Pool, Unit
from webenv.suites.suite import TEST_SEEDS, Entry, Suite
from webenv.task import ERRAND, FIXED, Template

EPISODES_PER_TEMPLATE = 5
LITE_EPISODES = 150
SMOKE_EPISODES = 10
EPISODES_PER_IMPOSSIBLE = 20
SHIFT_SIZES = (5, 10, 20, 40, 80, 160)
TRAINING_SHIFT_SIZES = (1, 2, 3, 5, 10)
_SEEDS_SEARCHED_FOR_IMPOSSIBLE = 40
_EPISODES_PER_GUESSABLE_UNIT = 150
"""Pairs make units fewer than episodes, so this keeps any one answer under 1% of the units."""

T = TypeVar("T")


def pick_test(templates: Sequence[Template]) -> list[Unit]:
    pools = [Pool(template, 0) for template in templates]
    episodes = {template.id: EPISODES_PER_TEMPLATE for template in templates}
    have_impossible = [
        pool.template.id
        for pool in sorted(pools, key=lambda pool: stable_hash("impossible", pool.template.id))
        if not all(each.possible for each in pool.samples(_SEEDS_SEARCHED_FOR_IMPOSSIBLE))
    ]
    wanted = max(1, round(sum(episodes.values()) / EPISODES_PER_IMPOSSIBLE))
    return _pick(pools, episodes, Counter((have_impossible * (EPISODES_PER_TEMPLATE // 2))[:wanted]))


def _pick(pools: Iterable[Pool], episodes: Mapping[str, int], impossible: Counter[str]) -> list[Unit]:
    budget = GuessBudget(max(1, sum(episodes.values()) // _EPISODES_PER_GUESSABLE_UNIT))
    picked = (Picker(pool, budget).pick(episodes[pool.template.id], impossible[pool.template.id]) for pool in pools)
    return list(chain(*picked))


def pick_lite(test: Sequence[Unit]) -> list[Unit]:
    """Pick as many templates as fit, with the same share of impossible instances as `test`."""
    shuffled = sorted(test, key=lambda unit: stable_hash("lite", unit[0].template.id, unit[0].seed))
    spread = _round_robin(shuffled, lambda unit: unit[0].template.id)
    impossible = [unit for unit in spread if not unit[0].possible][: LITE_EPISODES // EPISODES_PER_IMPOSSIBLE]
    return _first(impossible + [unit for unit in spread if unit[0].possible], LITE_EPISODES)


def pick_smoke(test: Sequence[Unit]) -> list[Unit]:
    """Pick from each site and kind in turn. A small budget and a brief goal stand for a short episode."""
    ordinary = [unit for unit in test if len(unit) == 1 and set(unit[0].template.tags) <= {FIXED, ERRAND}]
    ordinary.sort(key=lambda unit: (unit[0].max_steps, len(unit[0].goal)))
    taken: list[Unit] = []
    while ordinary and len(taken) < SMOKE_EPISODES:
        taken.append(min(ordinary, key=lambda unit: _likeness(unit[0].template, taken)))
        ordinary = [unit for unit in ordinary if unit[0].template is not taken[-1][0].template]
    return taken


def _likeness(template: Template, units: Sequence[Unit]) -> tuple[int, int, int]:
    """How many of the units share its site, both its site and kind, and its kind."""
    sites = [unit[0].template.id.partition(".")[0] == template.id.partition(".")[0] for unit in units]
    kinds = [unit[0].template.kind == template.kind for unit in units]
    return sum(sites), sum(map(min, sites, kinds)), sum(kinds)


def _round_robin(items: Iterable[T], group_of: Callable[[T], Hashable]) -> list[T]:
    """The first of each group, then the second of each, and so on."""
    groups: dict[Hashable, list[T]] = {}
    for item in items:
        groups.setdefault(group_of(item), []).append(item)
    return [item for turn in zip_longest(*groups.values()) for item in turn if item is not None]


def _first(units: Iterable[Unit], episodes: int) -> list[Unit]:
    taken = []
    for unit in units:
        if len(unit) <= episodes:
            taken.append(unit)
            episodes -= len(unit)
    return taken


def as_suite(name: str, units: Iterable[Unit]) -> Suite:
    named = [(each, f"{unit[0].template.id}/{min(member.seed for member in unit)}") for unit in units for each in unit]
    # In order of seed, so that an episode's place does not tell whether it is the impossible one of a pair.
    named.sort(key=lambda pair: (pair[0].template.id, pair[0].seed))
    return Suite(
        name=name,
        version=1,
        templates=tuple(sorted({each.template.id for each, _ in named})),
        episodes=tuple(Entry(s.template.id, s.template.version, s.seed, unit, s.possible) for s, unit in named),
        generated=True,
    )


def shifts_suite() -> Suite:
    """No constant answer passes a shift, so its seeds need no picking and are the same in every world."""
    templates = [registry.template(f"shift.{size}") for size in SHIFT_SIZES]
    seeds = TEST_SEEDS[:EPISODES_PER_TEMPLATE]
    episodes = tuple(Entry(each.id, each.version, seed, f"{each.id}/{seed}") for each in templates for seed in seeds)
    return Suite(name="shifts", version=1, templates=tuple(sorted(each.id for each in templates)), episodes=episodes)


def in_world(suite: Suite, world_seed: int) -> Suite:
    """Return a suite of the same templates in the same numbers, with seeds and pairs that suit another world."""
    episodes = Counter(entry.task for entry in suite.episodes)
    impossible = Counter(entry.task for entry in suite.episodes if not entry.possible)
    units = _pick((Pool(registry.template(name), world_seed) for name in suite.templates), episodes, impossible)
    return replace(as_suite(suite.name, units), version=suite.version, world_seed=world_seed)
