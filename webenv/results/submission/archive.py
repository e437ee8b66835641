"""A submission's file: a zip of three members. It is read in memory, within limits, and never extracted."""

import hashlib
import io
import json
import os
import zipfile
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path, PureWindowsPath
from typing import Any

from webenv.errors import UsageError
from webenv.results.submission.contents import (
    FORMAT,
    MAX_EPISODES,
    Manifest,
    Submission,
    SubmittedEpisode,
    short_line,
    validated,
)
from webenv.run.plan import Key, describe

MANIFEST, EPISODES, CHECKSUMS = "submission.json", "episodes.jsonl", "SHA256SUMS"
MAX_FILE_BYTES = 40_000_000
MAX_UNPACKED_BYTES = {MANIFEST: 100_000, EPISODES: 128_000_000, CHECKSUMS: 1_000}
MAX_EPISODE_BYTES = 16_000_000
MAX_MEMBERS = 16
MAX_DEPTH = 8
_MEMBER_SIGNATURE = b"PK\x01\x02"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, OverflowError, RuntimeError, ValueError)


def write_submission(manifest: Mapping[str, Any], episodes: Iterable[Mapping[str, Any]], path: Path) -> Submission:
    """Write a submission, if it can be read back. The same run always gives the same members."""
    members = {
        MANIFEST: json.dumps({"format": FORMAT, **manifest}, indent=2).encode() + b"\n",
        EPISODES: "".join(json.dumps(episode) + "\n" for episode in episodes).encode(),
    }
    content = zipped(members | {CHECKSUMS: checksums(members)})
    try:
        submission = _parse(content)
    except UsageError as error:
        raise UsageError(f"This run cannot be submitted: {error}") from None
    draft = path.parent / f".submission.{os.getpid()}"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(content)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}.") from error
    return submission


def zipped(members: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)  # A `ZipInfo` has a fixed date.
    return buffer.getvalue()


def checksums(members: Mapping[str, bytes]) -> bytes:
    """List checksums as `sha256sum` does. They catch only accidents: whoever edits a member can mend them."""
    return "".join(f"{hashlib.sha256(members[name]).hexdigest()}  {name}\n" for name in (MANIFEST, EPISODES)).encode()


def read_submission(path: Path) -> Submission:
    """Read a submission. Raises `UsageError` with the reason, for anything but a well-formed file."""
    name = short_line(str(path))
    try:
        if not path.is_file():
            hint = " `webenv submit` packs a run's folder into one." if path.is_dir() else ""
            raise UsageError(f"There is no file {name}.{hint}")
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise UsageError(f"Cannot read {name}: {error.strerror}.") from error
    try:
        return _parse(content)
    except UsageError as error:
        raise UsageError(f"{name} is refused: {error}") from None


def _parse(content: bytes) -> Submission:
    if len(content) > MAX_FILE_BYTES:
        raise UsageError(f"it is over the limit of {MAX_FILE_BYTES:,} bytes.")
    if content.count(_MEMBER_SIGNATURE) > MAX_MEMBERS:  # Counted here, since opening a zip lists them all.
        raise UsageError(f"it has more than {MAX_MEMBERS} members.")
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = _members(archive)
    except UsageError:
        raise
    except _DAMAGE as error:
        raise UsageError(f"it is cut short, damaged or no zip file ({short_line(str(error))}).") from None
    if members[CHECKSUMS].lower().split() != checksums(members).lower().split():
        raise UsageError("its checksums are wrong, so it was edited after `webenv submit` made it.")
    manifest = validated(Manifest, _object(members[MANIFEST], MANIFEST), MANIFEST)
    return Submission(manifest, _episodes(members[EPISODES], manifest), hashlib.sha256(content).hexdigest())


def _members(archive: zipfile.ZipFile) -> dict[str, bytes]:
    names = archive.namelist()
    for name in names:
        if (path := PureWindowsPath(name)).anchor or ".." in path.parts:  # It knows both kinds of slash.
            raise UsageError(f"the path {short_line(name)!r} leaves the archive.")
        if names.count(name) > 1:
            raise UsageError(f"it holds {short_line(name)!r} twice.")
    # First, since a newer format may have other members.
    found = _object(_member(archive, MANIFEST), MANIFEST).get("format")
    if type(found) is not int or found != FORMAT:
        advice = " Upgrade webenv-gym." if type(found) is int and found > FORMAT else ""
        raise UsageError(f"it has format {short_line(repr(found))}, and this webenv reads format {FORMAT}.{advice}")
    if others := [name for name in names if name not in MAX_UNPACKED_BYTES]:
        raise UsageError(f"it holds {short_line(others[0])!r}, which is no part of a submission.")
    return {name: _member(archive, name) for name in MAX_UNPACKED_BYTES}


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    if name not in archive.namelist():
        raise UsageError(f"it has no {name}.")
    info = archive.getinfo(name)
    most = MAX_UNPACKED_BYTES[name]
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # zipfile unpacks the others unbounded.
        raise UsageError(f"{name} is compressed otherwise than by deflate.")
    if info.file_size > most:
        raise UsageError(f"{name} unpacks to more than the limit of {most:,} bytes.")
    with archive.open(info) as member:
        return member.read(most + 1)  # The stated size may be a lie.


def _episodes(content: bytes, manifest: Manifest) -> dict[Key, SubmittedEpisode]:
    if content.count(b"\n") > MAX_EPISODES:
        raise UsageError(f"it has more than the limit of {MAX_EPISODES:,} episodes.")
    episodes: dict[Key, SubmittedEpisode] = {}
    for number, line in enumerate(content.split(b"\n"), 1):
        where = f"line {number} of {EPISODES}"
        if len(line) > MAX_EPISODE_BYTES:
            raise UsageError(f"{where} is over the limit of {MAX_EPISODE_BYTES:,} bytes.")
        if line.strip():
            episode = validated(SubmittedEpisode, _object(line, where), where)
            if episodes.setdefault(episode.key, episode) is not episode:
                raise UsageError(f"{describe(episode.key)} is in it twice.")
            if episode.spending.restores and not manifest.given.forks:
                raise UsageError(f"{describe(episode.key)} went back to a snapshot, yet the agent had no forks.")
    return episodes


def _object(content: bytes, where: str) -> dict[str, Any]:
    too_deep = UsageError(f"{where} is nested more than {MAX_DEPTH} deep.")
    try:
        found = json.loads(content)  # From bytes, json drops a BOM.
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        raise UsageError(f"{where} is not JSON ({short_line(str(error))}).") from None
    if not isinstance(found, dict):
        raise UsageError(f"{where} is not a JSON object.")
    level: list[Any] = [found]
    for _ in range(MAX_DEPTH):
        within = (item for each in level for item in (each.values() if isinstance(each, dict) else each))
        level = [item for item in within if isinstance(item, dict | list)]
    if level:
        raise too_deep
    return found
