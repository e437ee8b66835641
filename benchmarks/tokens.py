"""Counts the tokens of the observations of three runs of one suite, and checks that the shorter texts lose nothing.

    pip install tiktoken
    python benchmarks/tokens.py EARLIER TREE DIFF

Each is a run of the reference agent: at an earlier commit, at this one, and at this one with `--text diff`.
"""

import argparse
import re
from collections import Counter
from pathlib import Path

import tiktoken

from webenv.browser.rendering.line import CONTROL_ROLES
from webenv.observation import apply_diff, parse_tree
from webenv.observation.diffs import split_notices
from webenv.run import RunFolder

ENCODINGS = ("o200k_base", "cl100k_base", "r50k_base")


def observations(path: Path) -> dict[object, list[dict[str, str]]]:
    folder = RunFolder(path)
    traces = {key: folder.trace_of(result) for key, result in folder.results().items()}
    return {key: [line["observation"] for line in trace if "observation" in line] for key, trace in traces.items()}


def sizes(run: dict[object, list[dict[str, str]]]) -> dict[str, float]:
    """The mean size of an observation's text, by unit."""
    texts = [each["text"] for episode in run.values() for each in episode]
    totals = {name: sum(map(len, tiktoken.get_encoding(name).encode_ordinary_batch(texts))) for name in ENCODINGS}
    return {name: total / len(texts) for name, total in (totals | {"characters": sum(map(len, texts))}).items()}


def content(text: str) -> Counter[str]:
    """Each control as often as it is there, and each word once."""
    elements = parse_tree(text)
    words = {word for each in elements for word in re.findall(r"\w+", f"{each.name} {[*each.states.values()]}")}
    controls = [f"{each.role} {each.name!r}" for each in elements if each.role in CONTROL_ROLES]
    return Counter([*words - {"False"}, *controls])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("earlier", "tree", "diff"):
        parser.add_argument(name, type=Path)
    earlier, tree, diff = map(observations, vars(parser.parse_args()).values())

    print("| Unit | Earlier | Tree | Saved | Diff | Further saved |\n|---|--:|--:|--:|--:|--:|")
    for (unit, old), new, least in zip(sizes(earlier).items(), sizes(tree).values(), sizes(diff).values(), strict=True):
        print(f"| {unit} | {old:,.0f} | {new:,.0f} | {1 - new / old:.1%} | {least:,.0f} | {1 - least / new:.1%} |")

    same = Counter[bool]()
    for key, episode in diff.items():
        whole = ""
        for changes, full in zip(episode, tree[key], strict=True):
            whole = apply_diff(whole, changes["text"])
            same[whole == split_notices(full["text"])[1]] += 1
    print(f"The diffs add up to the tree at {same[True]:,} of {same.total():,} steps.")

    lost = Counter[str]()
    pages = 0
    for key in earlier.keys() & tree.keys():
        for old, new in zip(earlier[key], tree[key], strict=False):
            if (old["goal"], old["url"]) != (new["goal"], new["url"]):
                break
            pages += 1
            lost += content(old["text"]) - content(new["text"])
    print(f"On {pages:,} pages that both runs met, the tree lacks: {dict(lost.most_common(30)) or 'nothing'}")


if __name__ == "__main__":
    main()
