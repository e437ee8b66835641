"""Joins the shards of a run into one folder, as if it had been run in one go."""

from collections.abc import Sequence

from webenv.errors import UsageError
from webenv.run.folder import RunFolder, differences


def merge(shards: Sequence[RunFolder], out: RunFolder) -> None:
    """Shards that are missing or unfinished leave the run incomplete. `webenv run` on `out` then does the rest."""
    first = shards[0].settings()
    seen: dict[int, RunFolder] = {}
    for shard in shards:
        settings = shard.settings()
        if not settings.get("shard"):
            raise UsageError(f"{shard.path} is not a shard: it was run without --shard.")
        if shard.path.resolve() == out.path.resolve():
            raise UsageError(f"{out.path} is one of the shards. Choose another --out.")
        index, count = settings["shard"]
        if (other := seen.setdefault(index, shard)) is not shard:
            raise UsageError(f"{other.path} and {shard.path} are both shard {index}/{count}.")
        if found := differences(first | {"shard": first["shard"][1]}, settings | {"shard": count}):
            raise UsageError(f"{shards[0].path} and {shard.path} are not shards of one run: {found}.")
    with out.claim(first | {"shard": None, "episodes": first["episodes_of_all_shards"]}):
        results = out.results()
        for shard in shards:
            for key, result in shard.results().items():
                if key not in results or not results[key].graded:
                    out.receive(result, shard.files_of(result))
                    results[key] = result
        out.rewrite(sorted(results.values(), key=lambda result: (result.trial, result.task, result.seed)))
