"""A static site of the submissions verified here: one page without scripts, and its numbers as JSON."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

import jinja2

from webenv.errors import UsageError
from webenv.results.formatting import dollars, percent, span
from webenv.results.leaderboard.boards import boards, earlier_claims
from webenv.results.leaderboard.plot import plot
from webenv.results.report import ASSETS
from webenv.results.report.size_chart import SizeAxis
from webenv.results.shift_wording import horizon_span, horizon_value, steps_text
from webenv.results.submission import Submission, Verification
from webenv.results.submission.verification import receipts_folder
from webenv.run.storage import FORMAT, replace_file

__all__ = ["submission_files", "write_site"]


def submission_files(folder: Path, out: Path) -> list[Path]:
    """List the files directly in a folder, except hidden ones and Markdown."""
    if receipts_folder().resolve().is_relative_to(folder.resolve()):
        raise UsageError(f"The cache is within {folder}, where a submitter could forge a receipt. Set WEBENV_CACHE.")
    if out.resolve() == folder.resolve():
        raise UsageError(f"The site's files would be taken for submissions in {folder}. Choose another --out.")
    if out.is_file():
        raise UsageError(f"{out} is a file. Give --out a folder.")
    try:
        paths = sorted(path for path in folder.iterdir() if not path.is_dir())
    except OSError as error:
        raise UsageError(f"Cannot read the folder {folder}: {error.strerror}.") from error
    return [path for path in paths if not path.name.startswith(".") and path.suffix.lower() != ".md"]


def write_site(
    verified: Mapping[str, Verification], out: Path, earlier: Mapping[str, Submission] | None = None
) -> Path:
    """Write the site and return its page. `earlier` is on earlier versions of suites. Both are by file name."""
    shown = boards(verified)
    claims = earlier_claims(earlier or {})
    release = version("webenv-gym")
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader([Path(__file__).parent, ASSETS]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"dollars": dollars, "percent": percent, "span": span}
    templates.filters |= {"horizon": horizon_value, "horizon_span": horizon_span, "steps": steps_text}
    templates.globals["SizeAxis"] = SizeAxis
    page = templates.get_template("leaderboard.html").render(boards=shown, earlier=claims, release=release, plot=plot)
    numbers = {"format": FORMAT, "webenv_version": release, "boards": [asdict(board) for board in shown]}
    numbers["earlier"] = [asdict(claim) for claim in claims]
    replace_file(out / "leaderboard.json", json.dumps(numbers, indent=2) + "\n")
    replace_file(out / "index.html", page)
    return out / "index.html"
