"""The trivial agents' floor, cached, since it means drawing and grading every instance of a suite."""

import json
from contextlib import suppress
from importlib.metadata import version

from webenv.cache import cache_folder
from webenv.errors import UsageError
from webenv.run.storage import FORMAT, read_object, replace_file
from webenv.suites import Suite
from webenv.suites.floor import floor


def known_floor(suite: Suite) -> float:
    """The best headline score of any constant answer that `floor` tries."""
    path = cache_folder("floors") / f"{suite.hash}-{version('webenv-gym')}.json"
    with suppress(UsageError, KeyError):
        return float(read_object(path)["floor"])
    best = max(floor(suite).values())
    replace_file(path, json.dumps({"format": FORMAT, "floor": best}))
    return best
