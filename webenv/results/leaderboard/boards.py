"""Sorts verified submissions by suite and track, and ranks them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from webenv._support.cache import cache_folder, read_entry, write_entry
from webenv.results.shifts import size_of
from webenv.results.submission import Status, Submission, Verification
from webenv.results.submission.contents import Conditions
from webenv.results.submission.verification import privilege_of
from webenv.suites import Suite, load_suite
from webenv.suites.behaviour import code_digest
from webenv.suites.floor import floor


@dataclass(frozen=True, kw_only=True)
class BoardRow:
    """A verified submission as a board shows it."""

    rank: int | None = None
    name: str
    url: str
    score: float
    interval: Sequence[float]
    horizon: Mapping[str, Any] | None
    """That of its summary, on a suite that has only shifts."""
    passed: int
    episodes: int
    trials: int
    mean_steps: float
    cost: float | None
    """Dollars an episode, as the submitter states them. None is unknown."""
    retries: int
    following_solution: int
    why_unranked: str
    details: Mapping[str, Any]

    @property
    def resembles_solutions(self) -> bool:
        return self.following_solution > self.passed / 2


@dataclass(frozen=True, kw_only=True)
class Board:
    """The submissions on one suite. Their scores compare, since they were earned on the same tasks and pages."""

    suite: str
    version: int
    hash: str | None
    """None in a private world, whose seed could be searched for with it."""
    episodes: int
    sizes: Sequence[int]
    """The numbers of errands, if the suite has only shifts. It is then ranked by horizon."""
    floor: float
    """The best score of an agent that always gives one answer."""
    tracks: Mapping[str, Sequence[BoardRow]]
    unranked: Sequence[BoardRow]


@dataclass(frozen=True, kw_only=True)
class Claim:
    """What a submission on an earlier version of a suite says of itself. It cannot be replayed, so it has no rank."""

    suite: str
    version: int
    name: str
    url: str
    track: str
    privilege: str
    """What would have kept it from a rank, if anything."""
    passed: int
    episodes: int
    release: str
    """The release that can replay it."""
    file: str
    sha256: str


def boards(verified: Mapping[str, Verification]) -> list[Board]:
    """Make a board for each suite, from verifications by file name."""
    by_suite: dict[tuple[str, str], dict[str, Verification]] = defaultdict(dict)
    for file, verification in verified.items():
        if verification.status is not Status.VERIFIED:
            raise ValueError(f"{file} is not verified, so it has no place on a leaderboard.")
        suite = verification.plan.record["suite"]
        by_suite[suite["name"], suite["hash"]][file] = verification
    return [_board(group) for _, group in sorted(by_suite.items())]


def track_of(given: Conditions) -> str:
    """Name the track of a submission. It competes only with those whose agents were given the same."""
    budget = given.options.max_steps
    extras = {"docs": given.docs, "forks": given.forks, f"a budget of {budget} steps": budget}
    extras[f"the variation {given.options.variation}"] = bool(given.options.variation)
    seen = "Text and images" if given.options.has_images else "Text"
    if given.options.is_pixels_only and not given.options.pictures:
        seen = "Pixels only"
    return ", ".join([seen, *(f"with {extra}" for extra in extras if extras[extra])])


def _board(verified: Mapping[str, Verification]) -> Board:
    tracks: dict[str, list[BoardRow]] = defaultdict(list)
    unranked: list[BoardRow] = []
    for file, verification in verified.items():
        row = _row(file, verification)
        (unranked if row.why_unranked else tracks[track_of(verification.submission.manifest.given)]).append(row)
    plan = next(iter(verified.values())).plan
    suite = load_suite(plan.record["suite"]["source"], plan.settings.world_seed)
    return Board(
        suite=suite.name,
        version=suite.version,
        hash=None if suite.world_seed else suite.hash,
        episodes=len(suite.episodes),
        sizes=_sizes(plan.record["tasks"]),
        floor=_known_floor(suite),
        tracks={track: _ranked(rows) for track, rows in sorted(tracks.items())},
        unranked=sorted(unranked, key=lambda row: row.name),
    )


def _sizes(tasks: Iterable[str]) -> list[int]:
    sizes = sorted(set(map(size_of, tasks)))
    return sizes if all(sizes) else []


def _known_floor(suite: Suite) -> float:
    """The best headline score of a constant answer. It is cached, since it means grading every instance of a suite."""
    path = cache_folder("floors") / f"{suite.hash}-{code_digest(floor.__module__)}"
    if entry := read_entry(path):
        return float(entry)
    best = max(floor(suite).values())
    write_entry(path, repr(best).encode())
    return best


def _ranked(rows: Sequence[BoardRow]) -> list[BoardRow]:
    """Rank rows by merit. Equals share a rank."""
    merits = [_merit(row, rows) for row in rows]
    ranks = (1 + sum(other > merit for other in merits) for merit in merits)
    ranked = (replace(row, rank=rank) for row, rank in zip(rows, ranks, strict=True))
    return sorted(ranked, key=lambda row: (row.rank, row.name))


def _merit(row: BoardRow, rows: Sequence[BoardRow]) -> tuple[float, ...]:
    """The score. For shifts it is the horizon, then the score, then the share of errands right."""
    if row.horizon is None:
        return (row.score,)
    # An entry without an estimate may be the best, the worst or merely erratic, so its passes give it its place.
    matched = (other.horizon["estimate"] or 0 for other in rows if other.horizon and other.score <= row.score)
    return row.horizon["estimate"] or max(matched), row.score, row.horizon["errand_rate"]


def _row(file: str, verification: Verification) -> BoardRow:
    summary = verification.summary()
    manifest = verification.submission.manifest
    given = manifest.given
    options = {key: value for key, value in asdict(given.options).items() if key != "headless"}
    return BoardRow(
        name=manifest.name,
        url=manifest.url,
        score=round(summary["headline"]["score"], 9),  # Or the order of adding up the trials could break a tie.
        interval=summary["headline"]["interval"],
        horizon=summary["horizon"] if _sizes(verification.plan.record["tasks"]) else None,
        passed=summary["passed"],
        episodes=summary["episodes"],
        trials=manifest.trials,
        mean_steps=summary["mean_steps"],
        cost=summary["cost"]["per_episode"],
        retries=sum(result.retries for result in verification.results),
        following_solution=verification.following_solution,
        why_unranked=verification.why_unranked,
        details={
            "Agent": manifest.agent,
            "Arguments": manifest.agent_args,
            "Interface": given.track,
            "Options": options,
            "Limits": given.limits,
            "File": file,
            "SHA-256": verification.submission.sha256,
        },
    )


def earlier_claims(submissions: Mapping[str, Submission]) -> list[Claim]:
    """List submissions, given by file name, in order of name. An order of score would be a ranking."""
    claims = (_claim(file, submission) for file, submission in submissions.items())
    return sorted(claims, key=lambda claim: (claim.suite, -claim.version, claim.name))


def _claim(file: str, submission: Submission) -> Claim:
    manifest = submission.manifest
    return Claim(
        suite=manifest.suite.name,
        version=manifest.suite.version,
        name=manifest.name,
        url=manifest.url,
        track=track_of(manifest.given),
        privilege=privilege_of(manifest.given),
        passed=sum(episode.success for episode in submission.episodes.values()),
        episodes=len(submission.episodes),
        release=manifest.webenv_version,
        file=file,
        sha256=submission.sha256,
    )
