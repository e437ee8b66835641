"""`shift.N`: a working day of N errands at one person's desk. docs/shifts.md is the manual."""

import re
from collections.abc import Sequence
from functools import cache, partial

from webenv.errors import UsageError
from webenv.task import SHIFT, Task, Template
from webenv_tasks.shift.desk import SITES
from webenv_tasks.shift.pool import errand_templates
from webenv_tasks.shift.task import make_shift

__all__ = ["LARGEST", "errand_templates", "shift_of", "template_named"]

LARGEST = 200
_NAME = re.compile(r"shift\.(train\.)?([1-9]\d{0,2})")


@cache
def template_named(name: str) -> Template:
    """The template `shift.N`, or `shift.train.N`, which draws its errands from training families only."""
    found = _NAME.fullmatch(name)
    if not found or int(found[2]) > LARGEST:
        raise UsageError(f"There is no task {name!r}. A shift is shift.N or shift.train.N, with N from 1 to {LARGEST}.")
    size = int(found[2])
    pool = [each for each in errand_templates() if each.split == "train" or not found[1]]
    return _template(name, "shift-training" if found[1] else "shift", size, partial(make_shift, size=size, pool=pool))


def shift_of(errands: Sequence[Template]) -> Template:
    """A shift that has one of each of these errands that fits and nothing else, for trying them side by side.

    Args:
        errands: Templates that are tagged `errand`.
    """
    make = partial(make_shift, size=len(errands), pool=errands, is_plain=True)
    return _template("shift.trial", "shift", len(errands), make)


def _template(name: str, family: str, size: int, make: partial[Task]) -> Template:
    summary = f"Cover a desk for a day of {size} errand{'s' * (size > 1)}."
    return Template(
        id=name, version=1, sites=SITES, family=family, kind="mutate", tags=(SHIFT,), summary=summary, make=make
    )
