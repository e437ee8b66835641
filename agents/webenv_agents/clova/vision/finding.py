"""How LOC and SEG find a thing by its name, and learn to."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PIL import Image

from webenv_agents.clova.vision.detector import Detector
from webenv_agents.clova.vision.examples import Example
from webenv_agents.clova.vision.frozen import digest_of
from webenv_agents.clova.vision.pools import Floats, Learnt
from webenv_agents.clova.vision.regions import Box, Region, area, overlap, shared_area
from webenv_agents.clova.vision.study import Evidence, Material, Recipe, Trial, prompted, study
from webenv_agents.clova.vision.training import Candidates, chance, joined
from webenv_agents.clova.vision.views import TO_TRAIN, TO_VALIDATE, Place, around, on_sheet, sheet

LEAST_SCORE = 0.1
RECIPE = Recipe(restraint=1.5, emphasis=10, anchor=0.5, level=-1)
_ANYTHING = "object"
_MOST_REGIONS = 100
_MOST_SHARED = 0.7
"""Of the smaller of two boxes. Beyond it, they show one thing."""
_NEAR, _FAR = 0.6, 0.4
"""A box that overlaps the true one by this much is right, and by this little wrong."""
_ALIKE = 0.9


def find(detector: Detector, picture: Image.Image, name: str, learnt: Learnt | None = None) -> list[Region]:
    sight = detector.look(picture)
    if learnt:
        logits = prompted(sight.candidates, detector.read(learnt.concept), learnt, sight.feature)
    else:
        logits = sight.candidates.logits(detector.read(name))
    return _apart(sight.boxes, chance(logits), LEAST_SCORE, name)


def find_all(detector: Detector, picture: Image.Image) -> list[Region]:
    """The detector is never sure of a mere object, so the likeliest one sets the standard."""
    scores = _objectness(detector, picture)
    return _apart(detector.look(picture).boxes, scores, max(scores.max() / 3, LEAST_SCORE / 10), _ANYTHING)


def learn_to_find(
    detector: Detector, concept: str, examples: Sequence[Example], against: Sequence[Image.Image], validate: bool
) -> list[Trial]:
    views = ((picture, sheet(picture, TO_TRAIN)) for picture in against)
    others = [joined(detector.look(view).candidates for view in pair) for pair in views]
    evidence = [_evidence(detector, example, TO_TRAIN) for example in examples]
    altered = partial(_evidence, detector, examples[0], TO_VALIDATE)
    return study(Material(detector.read(concept), evidence, altered, others), RECIPE, validate)


def _apart(boxes: Sequence[Box], scores: Floats, least: float, label: str) -> list[Region]:
    found: list[Region] = []
    for index in np.argsort(-scores)[: (scores >= least).sum()]:
        box = boxes[index]
        is_new = all(shared_area(box, r.box) < _MOST_SHARED * min(area(box), area(r.box)) for r in found)
        if is_new and area(box) and len(found) < _MOST_REGIONS:
            found.append(Region(box, round(float(scores[index]), 3), label))
    return found


def _objectness(detector: Detector, picture: Image.Image) -> Floats:
    """A box that reaches three edges is most likely the ground or the sky."""
    sight = detector.look(picture)
    edges = (np.abs(np.subtract(sight.boxes, (0, 0, *picture.size))) < 0.02 * max(picture.size)).sum(1)
    return chance(sight.candidates.logits(detector.read(_ANYTHING)) - 2 * (edges >= 3))


def _main_object(detector: Detector, picture: Image.Image) -> Box:
    boxes = detector.look(picture).boxes
    return boxes[np.argmax(_objectness(detector, picture) * [area(box) for box in boxes])]


def _evidence(detector: Detector, example: Example, places: Sequence[Place]) -> Evidence:
    picture, targets = example.picture, example.boxes or (_main_object(detector, example.picture),)
    subject, inner = picture, targets[0]
    if example.boxes:
        left, top, _, _ = frame = around(picture, inner, 0.15)
        subject, inner = picture.crop(frame), (inner[0] - left, inner[1] - top, inner[2] - left, inner[3] - top)
    parts = [_split(detector, sheet(subject, places), on_sheet(subject, inner, places), is_complete=False)]
    if places is TO_TRAIN:
        parts.append(_split(detector, picture, targets, is_complete=bool(example.boxes)))
    right, wrong = map(joined, zip(*parts, strict=True))
    return Evidence(right, wrong, detector.look(picture).feature, digest_of(picture, example.boxes))


def _split(
    detector: Detector, picture: Image.Image, targets: Sequence[Box], is_complete: bool
) -> tuple[Candidates, Candidates]:
    """The detector's best box for each target, and its wrong ones.

    Unless the targets are complete, a box elsewhere that looks just like one may be another of the kind.
    """
    sight, scores = detector.look(picture), _objectness(detector, picture)
    overlaps = np.array([[overlap(box, target) for box in sight.boxes] for target in targets])
    best = min(_FAR, overlaps.max())
    right = sight.candidates[
        [np.argmax(np.where(row >= min(_NEAR, row.max()), scores, -1)) for row in overlaps if row.max() >= best]
    ]
    is_wrong = overlaps.max(0) < best
    if not is_complete:
        is_alike = (sight.candidates.embeddings @ right.embeddings.T).max(1) > _ALIKE
        is_wrong &= ~(is_alike & (overlaps.max(0) < 0.05))
    return right, sight.candidates[is_wrong]
