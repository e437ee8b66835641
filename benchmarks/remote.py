"""Starts a contender in its own process, and a peer in its own virtual environment."""

import json
import subprocess
import sys
import venv
from pathlib import Path
from typing import NamedTuple

from webenv.browser import find_chromium

FOLDER = Path(__file__).parent
PEERS = {
    "BrowserGym": ["browsergym-core==0.14.3"],
    "WebArena": ["libwebarena==0.0.5", "playwright==1.44.0"],
}


class Reply(NamedTuple):
    milliseconds: float
    url: str
    text: str


class Remote:
    def __init__(self, name: str) -> None:
        python = _python_of(name) if name in PEERS else sys.executable
        command = [python, FOLDER / "contenders.py", name, find_chromium()]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def __call__(self, *request: str) -> Reply:
        print(json.dumps(request), file=self.process.stdin, flush=True)
        return Reply(*json.loads(self.process.stdout.readline()))

    def close(self) -> None:
        self.process.communicate()


def _python_of(peer: str) -> Path:
    home = FOLDER / f".venv-{peer.lower()}"
    python = home / "bin" / "python"
    if not (home / "installed").exists():
        print(f"Installing {peer} into {home}.", file=sys.stderr)
        venv.create(home, with_pip=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *PEERS[peer]], check=True)
        (home / "installed").touch()
    return python
