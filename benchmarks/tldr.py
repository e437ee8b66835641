"""Recall of BM25, dense and trained dense on the tldr pages, for commands that training never saw.

    python benchmarks/tldr.py PAGES --out runs/tldr

PAGES is the folder `pages` of github.com/tldr-pages/tldr, or an archive of it. The description of every other example
becomes a request for its page. A page is indexed by its name and summary, and with --keep-examples also by the examples
that are not requests. OUT gets those pages (docs/), the requests (train.jsonl, validation.jsonl, test.jsonl) and the
trained retriever (trained.npz). Other flags go to `webenv train-retriever`.
"""

import argparse
import json
import re
import tarfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from webenv.cli import main as webenv
from webenv.seeding import stable_hash
from webenv_agents.retrieval import Library, Passage
from webenv_agents.retrieval.passages import read_folder

DEPTHS = (1, 5, 10)
SPLITS = ("train",) * 8 + ("validation", "test")


@dataclass(frozen=True)
class Page:
    name: str
    command: str
    summary: str
    examples: list[tuple[str, str]]
    """Descriptions and command lines."""

    @property
    def split(self) -> str:
        """By the program, so that `git commit` is not tested after training on `git push`."""
        return SPLITS[stable_hash("tldr", re.split(r"[\s_.-]", self.command.lower())[0]) % len(SPLITS)]


def read_pages(source: Path) -> list[Page]:
    """Of the common and Linux pages. Those that only point to another page are left out."""
    if source.is_dir():
        files = {path: path.read_bytes() for path in source.rglob("*.md")}
    else:
        with tarfile.open(source) as archive:
            files = {Path(one.name): archive.extractfile(one).read() for one in archive if one.name.endswith(".md")}
    pages = {}
    for path in sorted(path for path in files if path.parent.name in ("common", "linux")):
        text = files[path].decode().replace("{{", "").replace("}}", "")
        summary = " ".join(re.findall(r"^> (?!More information)(.*)", text, re.M))
        examples = [
            (re.sub(r"\[(\w+)\]", r"\1", description), code)  # The brackets of "E[x]tract" hint at an option.
            for description, code in re.findall(r"^- (.*):\n\n`(.*)`", text, re.M)
            if not code.startswith("tldr ")
        ]
        if examples:
            pages.setdefault(path.stem, Page(path.stem, text.partition("\n")[0].lstrip("# "), summary, examples))
    return [page for page in pages.values() if not page.name.startswith(".")]


def without_name(description: str, command: str) -> str:
    """Without the name, and without each word of it."""
    words = sorted({*command.split(), *re.findall(r"\w+", command)}, key=lambda word: (-len(word), word))
    name = "|".join(map(re.escape, words))
    return " ".join(re.sub(rf"`?(?<!\w)(?:{name})(?!\w)`?", " ", description, flags=re.I).split())


def prepare(pages: list[Page], out: Path, keep_examples: bool) -> list[Passage]:
    """Writes the docs and the requests, and returns the passages."""
    (out / "docs").mkdir(parents=True, exist_ok=True)
    for page in pages:
        kept = "".join(f"\n{description}: `{code}`\n" for description, code in page.examples[1::2] if keep_examples)
        (out / "docs" / f"{page.name}.md").write_text(f"# {page.command}\n\n{page.summary}\n{kept}", "utf-8")
    passages = read_folder(out / "docs")
    first_passage = {passage.page: str(passage) for passage in reversed(passages)}
    uses = Counter(without_name(text, page.command).lower() for page in pages for text, _ in page.examples)
    lines = {split: [] for split in SPLITS}
    for page in pages:
        for description, code in page.examples[::2]:
            request = without_name(description, page.command)
            if uses[request.lower()] == 1:  # "Display help" has no one right page.
                row = {"request": request, "target": code, "pages": [page.name], "passage": first_passage[page.name]}
                lines[page.split].append(json.dumps(row) + "\n")
    for split, rows in lines.items():
        (out / f"{split}.jsonl").write_text("".join(rows))
        print(f"{split}: {len(rows)} requests, {sum(page.split == split for page in pages)} pages")
    return passages


def hits(library: Library, rows: list[dict]) -> np.ndarray:
    """For each request and depth, whether its page is among that many passages."""
    found = ([passage.page for passage in library.search(row["request"], max(DEPTHS))] for row in rows)
    return np.array(
        [[row["pages"][0] in pages[:depth] for depth in DEPTHS] for row, pages in zip(rows, found, strict=True)]
    )


def gain(better: np.ndarray, worse: np.ndarray, rows: list[dict]) -> list[str]:
    """In points at each depth, with a 95% interval from resampling pages, since a page's requests are alike."""
    _, pages = np.unique([row["pages"][0] for row in rows], return_inverse=True)
    count = pages.max() + 1
    weights = np.random.default_rng(0).multinomial(count, np.ones(count) / count, 2000)[:, pages]
    differences = 100 * (better.astype(float) - worse)
    lows, highs = np.percentile(weights @ differences / weights.sum(axis=1, keepdims=True), (2.5, 97.5), axis=0)
    spans = zip(differences.mean(axis=0), lows, highs, strict=True)
    return [f"{mean:+.1f} ({low:+.1f} to {high:+.1f})" for mean, low, high in spans]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pages", type=Path)
    parser.add_argument("--out", type=Path, default=Path("runs/tldr"))
    parser.add_argument("--split", choices=("validation", "test"), default="test", help="tune on validation only")
    parser.add_argument("--keep-examples", action="store_true")
    arguments, training_flags = parser.parse_known_args()
    out, trained = arguments.out, str(arguments.out / "trained.npz")

    passages = prepare(read_pages(arguments.pages), out, arguments.keep_examples)
    if status := webenv(["train-retriever", str(out / "train.jsonl"), "--out", trained, *training_flags]):
        raise SystemExit(status)
    rows = [json.loads(line) for line in (out / f"{arguments.split}.jsonl").read_text().splitlines()]
    retrievers = {"BM25": "bm25", "dense": "dense", "trained dense": trained}
    results = {name: hits(Library(passages, retriever), rows) for name, retriever in retrievers.items()}

    print(f"\n{len(rows)} {arguments.split} requests, {len(passages)} passages\n")
    print("| |", " | ".join(f"recall@{depth}" for depth in DEPTHS), "|\n|" + "---|" * (1 + len(DEPTHS)))
    for name, found in results.items():
        print(f"| {name} |", " | ".join(f"{share:.1%}" for share in found.mean(axis=0)), "|")
    for name in ("BM25", "dense"):
        print(f"| trained less {name} |", " | ".join(gain(results["trained dense"], results[name], rows)), "|")


if __name__ == "__main__":
    main()
