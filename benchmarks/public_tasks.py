"""Loads the public task files, and counts the WebArena tasks that a fixed answer passes with no browser and no judge.

python benchmarks/public_tasks.py FOLDER

FOLDER holds WebArena's test.raw.json, VisualWebArena's three test_*.raw.json, and webarena-verified.json.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

from webenv.compat.scoring.judge import Judge
from webenv.compat.scoring.scorer import Scorer
from webenv.compat.tasks.reading import read_tasks

FILES = {
    "webarena": ["test.raw.json"],
    "visualwebarena": ["test_classifieds.raw.json", "test_reddit.raw.json", "test_shopping.raw.json"],
    "webarena-verified": ["webarena-verified.json"],
}


class NoJudge(Judge):
    def means_the_same(self, *texts):
        return False

    gives_the_reason = means_the_same


def passes(task, answer):
    return task.evaluators == ["string_match"] and Scorer(task, None, NoJudge()).verdict(answer).success


def raw(path):
    return json.loads(path.read_text(encoding="utf-8"))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    for format, names in FILES.items():
        tasks = [task for name in names for task in read_tasks(folder / name)]
        print(f"{format}: {len(tasks)} tasks, read as {dict(Counter(task.format for task in tasks))}")
        print("  Tasks by evaluator:", dict(Counter(name for task in tasks for name in sorted(set(task.evaluators)))))
        if format != "webarena-verified":
            print("  Tasks by helper:", dict(Counter(name for task in tasks for name in task.fields.eval.helpers)))
            judged = sum('"fuzzy_match"' in json.dumps(task["eval"]) for name in names for task in raw(folder / name))
            print(f"  A language model judges {judged}.")
            for answer in ("N/A", "0"):
                print(f"  The answer {answer!r} passes {sum(passes(task, answer) for task in tasks)}.")


if __name__ == "__main__":
    main()
