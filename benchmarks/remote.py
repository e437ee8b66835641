"""Starts a contender in its own process, and BrowserGym in its own virtual environment."""

import json
import subprocess
import sys
import venv
from pathlib import Path
from typing import NamedTuple

from webenv.browser import find_chromium

FOLDER = Path(__file__).parent
BROWSERGYM = "browsergym-core==0.14.3"


class Reply(NamedTuple):
    milliseconds: float
    url: str
    text: str


class Remote:
    def __init__(self, name: str) -> None:
        python = _browsergym_python() if name == "BrowserGym" else sys.executable
        command = [python, FOLDER / "contenders.py", name, find_chromium()]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def __call__(self, *request: str) -> Reply:
        print(json.dumps(request), file=self.process.stdin, flush=True)
        return Reply(*json.loads(self.process.stdout.readline()))

    def close(self) -> None:
        self.process.communicate()


def _browsergym_python() -> Path:
    home = FOLDER / ".venv-browsergym"
    python = home / "bin" / "python"
    if not (home / "installed").exists():
        print(f"Installing {BROWSERGYM} into {home}.", file=sys.stderr)
        venv.create(home, with_pip=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", BROWSERGYM], check=True)
        (home / "installed").touch()
    return python
