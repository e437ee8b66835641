"""A launch finds out what the browser can do, and a failed one names its cause."""

import subprocess
import sys

import pytest

from support.browsers import own_chromium, wrapper
from support.running import child_environment
from webenv import EnvError
from webenv.browser import find_chromium
from webenv.browser.display import OnDemandDisplay
from webenv.env.gym_envs import OpenEnv

DBUS = "[0101/101631.7:ERROR:dbus/bus.cc:405] Failed to connect to the bus"


@pytest.mark.skipif(sys.platform != "linux" or "shell" not in find_chromium().name, reason="Needs the headless shell.")
@pytest.mark.parametrize(
    ("name", "script", "on_demand"),
    [
        ("my-browser", 'exec "$chromium" "$@"', True),
        (
            "chrome-headless-shell",
            'exec "$chromium" "${@/--run-all-compositor-stages-before-draw/--mute-audio}"',
            False,
        ),
    ],
)
def test_drawing_on_demand_is_tried_whatever_the_programs_name(name, script, on_demand, tmp_path, monkeypatch, browse):
    with own_chromium(monkeypatch, wrapper(tmp_path, name, script)):
        html = "<body style='background: red'><script>requestAnimationFrame(() => say('drawn'))</script>"
        page = browse(html, image="screenshot")
        assert isinstance(page.env.host.episode.browser.context.display, OnDemandDisplay) == on_demand
        assert "drawn" in page.text
        assert page.obs["image"][-1, -1, 0] > 240 > 15 > page.obs["image"][-1, -1, 1]


@pytest.mark.parametrize(
    ("said", "named"),
    [
        ("[0101/1.1:FATAL:epoll.cc:142] Check failed: . : Too many open files (24)", "too few file descriptors"),
        ("chrome: error while loading shared libraries: libnss3.so", r"libnss3\.so.*install-deps"),
        ("[0101/1.1:ERROR:shm.cc:1] Creating shared memory failed: No space left on device", "TMPDIR"),
        ("[0101/1.1:FATAL:icu_util.cc:232] Invalid ICU data", "did not start: Invalid ICU data. WEBENV_BROWSER"),
        (DBUS, "exitCode=7"),
    ],
)
def test_a_failed_launch_names_its_cause_and_no_other(said, named, tmp_path, monkeypatch):
    program = wrapper(tmp_path, "failing", f"echo '{DBUS}' >&2; echo '{said}' >&2; exit 7")
    with own_chromium(monkeypatch, program), OpenEnv() as env, pytest.raises(EnvError, match=named) as raised:
        env.reset()
    assert "the bus" not in str(raised.value)
    assert ("install-deps" in str(raised.value)) == ("libraries" in said)


def test_too_few_file_descriptors_are_named():
    program = "from webenv.env.gym_envs import OpenEnv; OpenEnv().reset()"
    command = ["bash", "-c", 'ulimit -n 40 && exec "$@"', "bash", sys.executable, "-c", program]
    errors = subprocess.run(command, env=child_environment(), capture_output=True, text=True, check=False).stderr
    assert "Too few file descriptors" in errors.splitlines()[-1]
    assert "ulimit -n" in errors
