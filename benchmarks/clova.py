"""What CLOVA's visual tools gain from learning, and what they lose. It needs the extra `vision`.

Twelve invented things are learnt from a labelled folder, and then looked for in scenes that also hold look-alikes
that were never taught, and everyday objects. docs/visual-tools.md explains the figures.
"""

import argparse
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from clova_scenes import KNOWN, Scene, Thing, emblems, gadgets, portraits, scenes

from webenv_agents.clova.vision import PromptPools, Region, Toolbox, concept_key, counterexamples_in, examples_in
from webenv_agents.clova.vision.matching import cut_out
from webenv_agents.clova.vision.regions import overlap

CONCEPTS, PICTURES, MISLABELLED = 12, 6, 2
QUESTION = "what is this?"
VQA_PICTURES, VQA_SCENES = 2, 6
Figures = dict[str, str]


@dataclass(frozen=True)
class Trial:
    names: list[str]
    folder: Path
    scenes: list[Scene]


def prepare(things: Sequence[Thing], seed: int, count: int, folder: Path) -> Trial:
    rng, taught = Random(seed), things[:CONCEPTS]
    for thing in taught:
        (folder / thing.name).mkdir(parents=True)
        for number, picture in enumerate(portraits(thing, rng, PICTURES)):
            picture.save(folder / thing.name / f"{number}.png")
    shown = scenes([(taught, 4), (things[CONCEPTS:], 2), (KNOWN, 2)], rng, count)
    return Trial([thing.name for thing in taught], folder, shown)


def teach(trial: Trial, toolbox: Toolbox, tool: str, validate: bool, mislabelled: int) -> str:
    tried = kept = 0
    for place, name in enumerate(trial.names):
        examples = examples_in(trial.folder, name)
        examples += [examples_in(trial.folder, trial.names[place - 1 - n])[-1] for n in range(mislabelled)]
        if tool == "vqa":
            examples = [replace(example, question=QUESTION, answer=name) for example in examples[:VQA_PICTURES]]
        lesson = toolbox.learn(tool, name, examples, validate, counterexamples_in(trial.folder, name))
        tried, kept = tried + lesson.tried, kept + lesson.kept
    return f"{kept} of {tried}"


def classified(trial: Trial, toolbox: Toolbox) -> Figures:
    """Each object's box is given, and every name competes: the twelve taught and the 72 everyday ones."""
    labels, rights = [*trial.names, *(thing.name for thing in KNOWN)], []
    for scene in trial.scenes:
        asked = [name for name in scene.boxes if name in labels]
        said = toolbox.classify(scene.picture, [Region(scene.boxes[name]) for name in asked], labels)
        rights += [(name, region.label == name) for name, region in zip(asked, said, strict=True)]
    return _shares(trial, rights)


def located(trial: Trial, toolbox: Toolbox) -> Figures:
    """Every name is looked for in every scene. A box is right if it overlaps the true one by half."""

    def tally(names: Sequence[str]) -> str:
        counts: Counter[str] = Counter()
        for scene in trial.scenes:
            for name in names:
                found, truth = toolbox.loc(scene.picture, name), scene.boxes.get(name)
                is_hit = bool(truth) and any(overlap(region.box, truth) >= 0.5 for region in found)
                counts.update(there=bool(truth), hits=is_hit, false=len(found) - is_hit)
        score = 200 * counts["hits"] / (counts["there"] + counts["hits"] + counts["false"])
        return f"{score:.1f} ({counts['hits']} of {counts['there']} found, {counts['false']} false)"

    return {"taught": tally(trial.names), "known": tally([thing.name for thing in KNOWN])}


def answered(trial: Trial, toolbox: Toolbox) -> Figures:
    """An open answer about each object alone. It is right if it holds the name."""
    names, rights = [*trial.names, *(thing.name for thing in KNOWN)], []
    for scene in trial.scenes[:VQA_SCENES]:
        for name in filter(names.__contains__, scene.boxes):
            said = toolbox.vqa(cut_out(scene.picture, scene.boxes[name]), QUESTION)
            rights.append((name, concept_key(name) in concept_key(said)))
    return _shares(trial, rights)


def _shares(trial: Trial, rights: Sequence[tuple[str, bool]]) -> Figures:
    def share(is_taught: bool) -> str:
        marks = [right for name, right in rights if (name in trial.names) == is_taught]
        return f"{100 * sum(marks) / len(marks):.1f} ({sum(marks)} of {len(marks)})"

    return {"taught": share(True), "known": share(False)}


MEASURES: dict[str, Callable[[Trial, Toolbox], Figures]] = {"classify": classified, "loc": located, "vqa": answered}


def run(family: str, trial: Trial, tool: str) -> None:
    def report(condition: str, kept: str, toolbox: Toolbox) -> None:
        figures = MEASURES[tool](trial, toolbox)
        print(
            f"| {family} | {tool.upper()} | {condition} | {kept} | {figures['taught']} | {figures['known']} |",
            flush=True,
        )

    report("frozen", "", Toolbox())
    # One wiki picture cannot outvote a wrong one, and VQA takes its answers on trust.
    for mislabelled in (0, MISLABELLED) if family == "gadgets" and tool != "vqa" else (0,):
        for validate in (True, False):
            with TemporaryDirectory() as folder:
                toolbox = Toolbox(prompts=PromptPools(folder))
                condition = (
                    "learnt" + f", {mislabelled} mislabelled" * bool(mislabelled) + ", no validation" * (not validate)
                )
                report(condition, teach(trial, toolbox, tool, validate, mislabelled), toolbox)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="of the world and the pictures; 1 was used for tuning")
    parser.add_argument("--scenes", type=int, default=30)
    parser.add_argument("--tools", nargs="+", choices=MEASURES, default=list(MEASURES))
    parser.add_argument("--families", nargs="+", choices=("emblems", "gadgets"), default=("emblems", "gadgets"))
    arguments = parser.parse_args()
    print("| Concepts | Tool | Model | Prompts kept | Taught | Known |\n|---|---|---|---|---|---|")
    for family in arguments.families:
        things = emblems(arguments.seed) if family == "emblems" else gadgets(arguments.seed, CONCEPTS + 6)
        with TemporaryDirectory() as folder:
            trial = prepare(things, arguments.seed, arguments.scenes, Path(folder))
            for tool in arguments.tools:
                run(family, trial, tool)


if __name__ == "__main__":
    main()
