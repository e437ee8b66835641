"""The horizon: the number of errands at which half of all shifts pass. docs/results.md gives the method.

The log odds of success fall in a line with log N. The interval comes from the profile likelihood, which, unlike a
standard error or a bootstrap, still means something if every small shift passed and every large one failed.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from webenv.results.intervals import Cluster, critical_t

Status = Literal["measured", "above", "below", "not_falling", "one_size", "no_grades"]
_REACH = math.log(4)
"""An end of the interval that is further than this from the sizes that were run is left open."""
_SHARP_FALL = 2 * math.log(19)
"""From 95% to 5%, in log odds."""
_STEEPEST = 1e5
_HALVINGS = 28
_TOLERANCE = 1e-6


@dataclass(frozen=True)
class Curve:
    """Success against size. Its log odds are `intercept + slope * log(N)`."""

    intercept: float
    slope: float

    def rate(self, size: float) -> float:
        return _logistic(self.intercept + self.slope * math.log(size))


@dataclass(frozen=True)
class Horizon:
    """What a run's shifts say of the horizon.

    Args:
        status: `measured`, or why there is no estimate.
        estimate: The horizon, if it lies among the sizes that were run.
        interval: Its 95% interval. An end that the shifts do not bound is None.
        curve: The fit, if success falls with size.
        separated: Whether no shift passed that was larger than one that failed. The curve's slope is then assumed.
    """

    status: Status
    estimate: float | None = None
    interval: tuple[float | None, float | None] = (None, None)
    curve: Curve | None = None
    separated: bool = False


class _Level(NamedTuple):
    """The seeds of one size. Each counts once, by the share of its trials that passed, since those go together."""

    log_size: float
    passed: float
    failed: float

    @property
    def seeds(self) -> float:
        return self.passed + self.failed


def fit_horizon(seeds_by_size: Mapping[int, Sequence[Cluster]]) -> Horizon:
    """Fit the horizon.

    Args:
        seeds_by_size: For each number of errands, the passes and the graded trials of each seed.
    """
    levels = [_level(size, seeds) for size, seeds in sorted(seeds_by_size.items()) if seeds]
    if not levels:
        return Horizon("no_grades")
    if not _falls(levels):
        return _without_curve(levels)
    smallest, largest = levels[0].log_size, levels[-1].log_size
    largest_pass = max(each.log_size for each in levels if each.passed)
    separated = largest_pass <= min(each.log_size for each in levels if each.failed)
    # If so, the steeper the curve, the better it fits. It is taken to fall sharply from one size to the next.
    steepness = _SHARP_FALL * (len(levels) - 1) / (largest - smallest) if separated else _fitted_steepness(levels)
    intercept = _best_intercept(levels, steepness)
    centre = intercept / steepness
    interval = _interval(levels, centre)
    curve = Curve(round(intercept, 6), round(-steepness, 6))
    if smallest - _TOLERANCE <= centre <= largest + _TOLERANCE:
        return Horizon("measured", _size(centre), interval, curve, separated)
    # Out there, a slip in a small shift flattens the curve, and so would raise the estimate.
    return Horizon("above" if centre > largest else "below", None, interval, curve, separated)


def _level(size: int, seeds: Sequence[Cluster]) -> _Level:
    passed = math.fsum(seed.total / seed.size for seed in seeds)
    return _Level(math.log(size), passed, len(seeds) - passed)


def _falls(levels: Sequence[_Level]) -> bool:
    """Whether the best slope is below 0."""
    rate = sum(each.passed for each in levels) / sum(each.seeds for each in levels)
    return sum((each.passed - rate * each.seeds) * each.log_size for each in levels) < -_TOLERANCE


def _without_curve(levels: Sequence[_Level]) -> Horizon:
    """The best fit is one rate for all sizes, which can bound the horizon on one side at most."""
    is_above = all(each.passed > each.failed for each in levels)
    is_below = all(each.passed < each.failed for each in levels)
    if not is_above and not is_below:
        return Horizon("not_falling" if len(levels) > 1 else "one_size")
    interval = _interval(levels, math.inf if is_above else -math.inf)
    return Horizon("one_size" if len(levels) == 1 else "above" if is_above else "below", None, interval)


def _interval(levels: Sequence[_Level], centre: float) -> tuple[float | None, float | None]:
    """The horizons around the log size `centre` that are plausible, for the shifts as they are or with padding."""
    smallest, largest = levels[0].log_size, levels[-1].log_size
    allowance = critical_t(max(1, round(sum(each.seeds for each in levels)) - 1)) ** 2 / 2
    # Without half a pass and half a failure more, a fall that is sharp by chance brings the coverage down to 90%.
    extra = 0.5 / len(levels)
    padded = [_Level(each.log_size, each.passed + extra, each.failed + extra) for each in levels]
    tests = [_plausibility(each, allowance) for each in (padded, levels)]

    def is_plausible(horizon: float) -> bool:
        return any(test(horizon) for test in tests)

    def end(start: float, limit: float) -> float | None:
        return None if is_plausible(limit) else _size(_last(is_plausible, start, limit))

    low = end(min(centre, largest), smallest - _REACH) if centre > smallest - _REACH else None
    high = end(max(centre, smallest), largest + _REACH) if centre < largest + _REACH else None
    return low, high


def _plausibility(levels: Sequence[_Level], allowance: float) -> Callable[[float], bool]:
    """A test of whether some curve with a given log horizon comes within `allowance` of the best log likelihood."""
    fitted = _fitted_steepness(levels)
    least = _likelihood(levels, _best_intercept(levels, fitted), fitted) - allowance

    def is_plausible(horizon: float) -> bool:
        steepness = _best_steepness(lambda tried: _pull(levels, tried * horizon, tried, horizon))
        return _likelihood(levels, steepness * horizon, steepness) >= least

    return is_plausible


def _fitted_steepness(levels: Sequence[_Level]) -> float:
    return _best_steepness(lambda tried: _pull(levels, _best_intercept(levels, tried), tried, levels[0].log_size))


def _best_intercept(levels: Sequence[_Level], steepness: float) -> float:
    def is_too_low(intercept: float) -> bool:
        return sum(_residual(each, intercept - steepness * each.log_size) for each in levels) > 0

    margin = 30  # In log odds, further than any number of seeds could put a rate from one half.
    return _last(is_too_low, steepness * levels[0].log_size - margin, steepness * levels[-1].log_size + margin)


def _best_steepness(pull: Callable[[float], float]) -> float:
    return math.expm1(_last(lambda tried: pull(math.expm1(tried)) > 0, 0, math.log(_STEEPEST)))


def _pull(levels: Sequence[_Level], intercept: float, steepness: float, pivot: float) -> float:
    """The derivative of the log likelihood, as the curve grows steeper around the log size `pivot`."""
    return sum(_residual(each, intercept - steepness * each.log_size) * (pivot - each.log_size) for each in levels)


def _residual(level: _Level, log_odds: float) -> float:
    """The passes less those expected, in a form that stays exact where the rate is all but 0 or 1."""
    return level.passed * _logistic(-log_odds) - level.failed * _logistic(log_odds)


def _likelihood(levels: Sequence[_Level], intercept: float, steepness: float) -> float:
    odds = ((each, intercept - steepness * each.log_size) for each in levels)
    return sum(each.passed * _log_logistic(value) + each.failed * _log_logistic(-value) for each, value in odds)


def _last(holds: Callable[[float], bool], start: float, limit: float) -> float:
    """The last value that holds on the way from `start` to `limit`, by bisection. It is `start` if none does."""
    for _ in range(_HALVINGS):
        middle = (start + limit) / 2
        start, limit = (middle, limit) if holds(middle) else (start, middle)
    return start


def _logistic(log_odds: float) -> float:
    odds = math.exp(-abs(log_odds))  # At most 1, so it cannot overflow.
    return (1 if log_odds > 0 else odds) / (1 + odds)


def _log_logistic(log_odds: float) -> float:
    return min(log_odds, 0) - math.log1p(math.exp(-abs(log_odds)))


def _size(log_size: float) -> float:
    return round(math.exp(log_size), 2)
