"""All of these are refused before a browser starts."""

import codecs
import io
import json
import struct
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.submitting import forge, members_of, mended, webenv
from webenv.errors import UsageError
from webenv.results.submission import read_submission
from webenv.results.submission.archive import EPISODES, MANIFEST, MAX_FILE_BYTES, MAX_UNPACKED_BYTES, zipped
from webenv.suites import load_suite


@pytest.fixture(autouse=True)
def _no_browser(made, monkeypatch):
    monkeypatch.setenv("WEBENV_BROWSER", "no-such-browser")


def as_bzip2(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_BZIP2) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def too_large(members):
    return zipped(members | {MANIFEST: members[MANIFEST] + b" " * MAX_UNPACKED_BYTES[MANIFEST]})


def understated(members):
    true_size = len(members[MANIFEST]) + MAX_UNPACKED_BYTES[MANIFEST]
    return too_large(members).replace(struct.pack("<I", true_size), struct.pack("<I", 100))


ARCHIVES = {
    "cut short": lambda members: zipped(members)[:-30],
    "no zip file": lambda members: b"",
    "checksums are wrong": lambda members: zipped(members | {EPISODES: members[EPISODES].replace(b"false", b"true")}),
    "'../up' leaves the archive": lambda members: zipped(members | {"../up": b""}),
    "'/etc/up' leaves the archive": lambda members: zipped(members | {"/etc/up": b""}),
    "up' leaves the archive": lambda members: zipped(members | {"a\\..\\..\\up": b""}),
    "'setup.py', which is no part": lambda members: zipped(members | {"setup.py": b""}),
    "'episodes.jsonl' twice": lambda members: zipped(members | {"episodes.JSONL": b""}).replace(b"JSONL", b"jsonl"),
    "has no episodes.jsonl": lambda members: zipped({MANIFEST: members[MANIFEST]}),
    "more than 16 members": lambda members: zipped(members | {str(n): b"" for n in range(1000)}),
    "format 2, and this webenv reads format 1. Upgrade": lambda _: zipped({MANIFEST: b'{"format": 2}', "new": b""}),
    "limit of 40,000,000 bytes": lambda members: bytes(MAX_FILE_BYTES + 1),
    "unpacks to more than": too_large,
    "damaged": understated,
    "otherwise than by deflate": as_bzip2,
    "limit of 20,000 episodes": lambda members: mended(members | {EPISODES: b"{}\n" * 20_001}),
    "limit of 16,000,000 bytes": lambda members: mended(members | {EPISODES: b" " * 16_000_001}),
    "line 1 of episodes.jsonl is nested more": lambda members: mended(members | {EPISODES: b"[" * 1_000_000}),
    "json is nested more": lambda members: mended(members | {MANIFEST: b'{"a":' * 9 + b"1" + b"}" * 9}),
    "is not JSON": lambda members: mended(members | {EPISODES: b"\xff{"}),
    "not a JSON object": lambda members: mended(members | {EPISODES: b"[]"}),
}
EDITS = {
    "borrow seed 3 is in it twice": lambda manifest, episodes: episodes.append(episodes[3]),
    "browser with a window": lambda manifest, _: manifest["given"]["options"].update(headless=False),
    "bad `given.options.headless`": lambda manifest, _: manifest["given"]["options"].update(headless=0),
    "viewport.0`: Input should": lambda manifest, _: manifest["given"]["options"].update(viewport=[10**6, 10**6]),
    "budget is over the limit": lambda manifest, _: manifest["given"]["options"].update(max_steps=10**9),
    "no actions to replay": lambda manifest, _: manifest["given"].update(track="own-browser"),
    "seed 4 went back to a snapshot": lambda manifest, _: manifest["given"].update(forks=False),
    "bad `trials`": lambda manifest, _: manifest.update(trials=0),
    "bad `name`": lambda manifest, _: manifest.update(name="a\nVerified: all\x1b[8m"),
    "bad `url`": lambda manifest, _: manifest.update(url="javascript:alert(1)"),
    "bad `webenv_version`": lambda manifest, _: manifest.update(webenv_version="1; curl"),
    "bad `success`": lambda _, episodes: episodes[0].update(success="false"),
    "bad `end`": lambda _, episodes: episodes[1].update(end="environment_error"),
    "bad `steps`": lambda _, episodes: episodes[0].update(steps=episodes[0]["steps"][:1] * 100_001),
    "bad `spending.cost`": lambda _, episodes: episodes[0]["spending"].update(cost=float("nan")),
    "bad `spending.retry_cost`": lambda _, episodes: episodes[0]["spending"].update(retry_cost=-1),
    "no fixed episodes": lambda manifest, _: manifest["suite"].update(
        name="train", version=load_suite("train").version
    ),
}


@pytest.mark.parametrize("reason", ARCHIVES)
def test_a_bad_archive_is_refused_with_the_reason(made, tmp_path, capsys, reason):
    (tmp_path / "bad.zip").write_bytes(ARCHIVES[reason](members_of(made.file)))
    assert webenv("verify", tmp_path / "bad.zip", "--suite", made.suite) == 2
    assert reason in capsys.readouterr().err


@pytest.mark.parametrize("reason", EDITS)
def test_a_bad_value_is_refused_with_the_reason(made, tmp_path, capsys, reason):
    assert webenv("verify", forge(made.file, tmp_path / "bad.zip", EDITS[reason]), "--suite", made.suite) == 2
    assert reason in capsys.readouterr().err


@given(place=st.integers(0, 10**6), byte=st.integers(0, 255), in_directory=st.booleans())
def test_a_damaged_byte_is_refused_or_harmless(made, place, byte, in_directory):
    content = bytearray(made.file.read_bytes())
    content[-1 - place % (200 if in_directory else len(content))] = byte
    (damaged := made.file.with_name("damaged.zip")).write_bytes(content)
    try:
        read = read_submission(damaged)
    except UsageError:
        return
    assert read.episodes == read_submission(made.file).episodes


def test_members_saved_on_windows_read_the_same(made, tmp_path):
    members = {name: codecs.BOM_UTF8 + text.replace(b"\n", b"\r\n\r\n") for name, text in members_of(made.file).items()}
    (tmp_path / "saved.zip").write_bytes(mended(members))
    assert read_submission(tmp_path / "saved.zip").episodes == read_submission(made.file).episodes


def test_no_name_in_it_is_imported_or_opened(made, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "trap.py").write_text("open('sprung', 'w')")
    (tmp_path / "trap.json").write_text(json.dumps({"episodes": [{"task": "trap.py:x", "seed": 0}]}))

    def in_tasks(manifest, episodes):
        manifest["agent"] = "trap.py:Agent"
        for episode in episodes:
            episode["task"] = "trap.py:x"

    assert webenv("verify", forge(made.file, tmp_path / "a.zip", in_tasks), "--suite", made.suite) == 1
    assert "EXTRA trap.py:x seed 0" in capsys.readouterr().out
    in_suite = forge(made.file, tmp_path / "b.zip", lambda manifest, _: manifest["suite"].update(name="trap.json"))
    assert webenv("verify", in_suite, "--suite", made.suite) == 2
    assert "name it with --suite" in capsys.readouterr().err
    assert not (tmp_path / "sprung").exists()


def test_an_older_suite_opens_and_its_release_is_named(made, tmp_path, capsys):
    def older(manifest, episodes):
        manifest.update(webenv_version="0.0.3", suite={"name": "smoke", "version": 0, "hash": "0" * 16})

    assert webenv("verify", forge(made.file, tmp_path / "old.zip", older)) == 3
    said = capsys.readouterr().out
    assert "claiming 3 of 7 episodes" in said and "Not verified" in said and "Release 0.0.3 of webenv-gym" in said


def test_another_world_is_refused_on_request(made, capsys):
    assert webenv("verify", made.file, "--suite", made.suite, "--world-seed", 5) == 2
    assert "world seed 0" in capsys.readouterr().err


def test_without_chromium_it_says_so(made, capsys):
    assert webenv("verify", made.file, "--suite", made.suite) == 1
    said = capsys.readouterr()
    assert "Point it at a Chromium" in said.err and "seed" not in said.out
