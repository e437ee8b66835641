"""The code in a page of the docs."""

import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
_FILE_NAME = re.compile(r"(?:#|--|\{#) ([\w/]+\.\w+)\b")


def blocks(page, language=r"\w+"):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.DOTALL | re.MULTILINE)


def save_files(page, folder):
    """Save each block whose first line is a comment that names a file."""
    for code in blocks(page):
        if named := _FILE_NAME.match(code):
            (folder / named[1]).parent.mkdir(parents=True, exist_ok=True)
            (folder / named[1]).write_text(code, encoding="utf-8")


def shell(script, folder, **variables):
    """Run commands as a reader would, with this Python's environment active, and return what they print."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, **variables}
    done = subprocess.run(["bash", "-ec", script], cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
