"""Episodes of random input cause no fault, and replay in another process to the same text, pixels and verdict."""

import argparse
import json
import re
import sys
from collections import Counter
from dataclasses import asdict, replace
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.random_replay import Experiment, difference


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=300)
    parser.add_argument("--first", type=int, default=0, help="the number of the first episode")
    parser.add_argument("--only", type=int, nargs="+", help="play the episodes with these numbers instead")
    parser.add_argument("--steps", type=int, default=20)
    parser.add_argument("--at-once", type=int, default=16)
    parser.add_argument("--image", choices=["screenshot", "window"], default="screenshot")
    parser.add_argument("--blind-replay", action="store_true", help="replay without screenshots, as `verify` does")
    parser.add_argument("--keep", help="a folder for the screenshots and texts of both plays")
    arguments = parser.parse_args()
    if arguments.keep:
        Path(arguments.keep).mkdir(parents=True, exist_ok=True)

    experiment = Experiment(arguments.steps, arguments.at_once, arguments.image, keep=arguments.keep)
    records = experiment.record(arguments.only or range(arguments.first, arguments.first + arguments.episodes))
    replays = replace(experiment, image=None if arguments.blind_replay else arguments.image).replay_elsewhere(records)
    if arguments.keep:
        both = [[asdict(each) for each in played] for played in (records, replays)]
        Path(arguments.keep, "episodes.json").write_text(json.dumps(both), "utf-8")

    verbs = Counter(re.split(r"\W", action)[0] for record in records for action in record.actions)
    refused = sum(bool(texts["error"]) for record in records for texts in record.texts)
    print(f"{verbs.total()} actions, of which {refused} were refused:")
    print(", ".join(f"{verb} {count}" for verb, count in verbs.most_common()))
    differences = list(filter(None, map(difference, records, replays)))
    print(*differences, sep="\n")
    faults = sum(bool(each.fault) for each in (*records, *replays))
    print(f"{faults} faults. {len(records) - len(differences)} of {len(records)} episodes replayed the same.")
    sys.exit(bool(differences))


if __name__ == "__main__":
    main()
