"""Does one failed episode teach clova's LOC an emblem? Needs the extra `vision`. The language model is scripted."""

import argparse
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.emblem_hunt import hunt

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", default="1-10", help="The instances that are run before and after learning on 0.")
    parser.add_argument("--out", type=Path, help="A new folder for the runs and the memory.")
    arguments = parser.parse_args()
    out = arguments.out or Path(tempfile.mkdtemp(prefix="clova-"))
    memory = ("--agent-arg", f"memory={out / 'memory'}")
    runs = {
        "Before": hunt(out / "before", arguments.seeds),
        "The episode that it learns from": hunt(out / "learning", "0", "--learn", *memory),
        "After": hunt(out / "after", arguments.seeds, *memory),
    }
    for name, (results, _) in runs.items():
        print(f"{name}: {sum(result['success'] for result in results)} of {len(results)} passed")
