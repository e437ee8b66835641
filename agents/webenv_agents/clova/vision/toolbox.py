"""The tools that need a model. A model is loaded when it is first needed, once in a process."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PIL import Image

from webenv.errors import UsageError, unknown
from webenv_agents.clova.vision.answerer import Answerer
from webenv_agents.clova.vision.answering import answer, learn_to_answer
from webenv_agents.clova.vision.detector import Detector
from webenv_agents.clova.vision.editor import as_picture, as_vector, check_editor, repaint
from webenv_agents.clova.vision.examples import Example, Lesson, concept_key
from webenv_agents.clova.vision.finding import find, find_all, learn_to_find
from webenv_agents.clova.vision.frozen import Frozen, digest_of
from webenv_agents.clova.vision.matcher import Matcher
from webenv_agents.clova.vision.matching import cut_out, learn_to_match, match, subject_of
from webenv_agents.clova.vision.pictures import in_colour
from webenv_agents.clova.vision.pools import Floats, Learnt, PromptPools
from webenv_agents.clova.vision.regions import Region, some, whole, within
from webenv_agents.clova.vision.segmenter import Segmenter
from webenv_agents.clova.vision.settings import Models
from webenv_agents.clova.vision.study import Trial, with_vector
from webenv_agents.clova.vision.training import Candidates, chance
from webenv_agents.errors import ToolError
from webenv_agents.sharing import once

LEARNABLE = ("loc", "vqa", "seg", "select", "classify", "replace")
_MOST_LABELS = 200

_detector, _matcher, _answerer, _segmenter = once(Detector), once(Matcher), once(Answerer), once(Segmenter)


class Toolbox:
    """Input that a tool cannot use raises `ToolError`, and a missing library or model `UsageError`."""

    def __init__(self, models: Models | None = None, prompts: PromptPools | None = None) -> None:
        self.models, self.prompts = models or Models(), prompts

    def loc(self, picture: Image.Image, name: str) -> list[Region]:
        """A box round each thing of that name, the likeliest first. There may be none."""
        return self._find("loc", in_colour(picture), _words(name, "name"))

    def facedet(self, picture: Image.Image) -> list[Region]:
        """A box round each face, labelled `face`."""
        picture = in_colour(picture)
        return [replace(face, label="face") for face in find(_detector(self.models.detector), picture, "human face")]

    def seg(self, picture: Image.Image, name: str = "") -> list[Region]:
        """As `loc`, with masks. With no name, every object."""
        picture = in_colour(picture)
        found = self._find("seg", picture, name) if name.strip() else find_all(_detector(self.models.detector), picture)
        masks = _segmenter(self.models.segmenter).outline(picture, [one.box for one in found]) if found else []
        return [replace(region, mask=mask) for region, mask in zip(found, masks, strict=True)]

    def vqa(self, picture: Image.Image, question: str) -> str:
        """A short answer, in lower case."""
        picture, question = in_colour(picture), _words(question, "question")
        answerer = _answerer(self.models.answerer)
        return answer(
            answerer, picture, question, self.prompts.concepts("vqa", answerer.weights) if self.prompts else ()
        )

    def select(self, picture: Image.Image, regions: Sequence[Region], description: str) -> list[Region]:
        """The one region that best fits the description."""
        description = _words(description, "description")
        logits = self._match("select", self._see(picture, some(regions, "select from")), description)
        best = regions[int(np.argmax(logits))]
        return [replace(best, score=round(float(chance(logits).max()), 3), label=description)]

    def classify(self, picture: Image.Image, regions: Sequence[Region] | None, labels: Sequence[str]) -> list[Region]:
        """Each region, with the label that fits it best and that label's share. `None` stands for the whole picture."""
        if isinstance(labels, str) or not 0 < len(labels) <= _MOST_LABELS:
            raise ToolError(f"CLASSIFY needs a list of 1 to {_MOST_LABELS} labels to choose from.")
        labels = [_words(label, "label") for label in labels]
        regions = [Region(whole(picture))] if regions is None else some(regions, "classify")
        seen = self._see(picture, regions)
        rows = np.array([self._match("classify", seen, label) for label in labels]).T
        return [
            replace(region, score=round(float(1 / np.exp(row - row.max()).sum()), 3), label=labels[np.argmax(row)])
            for region, row in zip(regions, rows, strict=True)
        ]

    def replace(self, picture: Image.Image, regions: Sequence[Region], description: str) -> Image.Image:
        """The picture with what is described painted over the regions' boxes."""
        picture, description = in_colour(picture), _words(description, "description")
        boxes = [within(picture, region.box) for region in some(regions, "replace")]
        check_editor(self.models)
        return repaint(self.models, picture, boxes, description, self._reference(picture, regions, description))

    def learn(
        self,
        tool: str,
        concept: str,
        examples: Sequence[Example],
        validate: bool = True,
        against: Sequence[Image.Image] = (),
    ) -> Lesson:
        """Trains a prompt on each example, and keeps those that validate. `tool` is one of `LEARNABLE`.

        `against` are pictures without the concept. The more they look like it, the better it is told apart.
        """
        if (tool := tool.lower()) not in LEARNABLE:
            raise ToolError(str(unknown("learnable tool", tool, LEARNABLE)))
        if self.prompts is None:
            raise UsageError("A tool can learn only if the toolbox has prompt pools.")
        self.prompts.check_writable()
        if not concept_key(concept):
            raise ToolError("A concept needs a name.")
        if not (examples := _usable(examples, tool)):
            return Lesson(tool, concept, 0, 0)
        model, trials = self._study(tool, concept_key(concept), examples, list(map(in_colour, against)), validate)
        if kept := [trial.prompt for trial in trials if trial.is_kept]:
            self.prompts.add(tool, model.weights, concept, kept)
        reasons = (f"{'Kept' if trial.is_kept else 'Dropped'}: {trial.reason}." for trial in trials)
        return Lesson(tool, concept, len(trials), len(kept), tuple(reasons))

    def _study(
        self, tool: str, concept: str, examples: Sequence[Example], against: Sequence[Image.Image], validate: bool
    ) -> tuple[Frozen, list[Trial]]:
        if tool in ("loc", "seg"):
            detector = _detector(self.models.detector)
            return detector, learn_to_find(detector, concept, examples, against, validate)
        if tool == "vqa":
            answerer = _answerer(self.models.answerer)
            return answerer, learn_to_answer(answerer, examples, validate)
        matcher = _matcher(self.models.matcher)
        trials = learn_to_match(matcher, concept, examples, against, validate)
        if tool == "replace":
            trials = [with_vector(t, as_vector(subject_of(e))) for t, e in zip(trials, examples, strict=True)]
        return matcher, trials

    def _learnt(self, tool: str, model: Frozen, name: str) -> Learnt | None:
        return self.prompts.find(tool, model.weights, name) if self.prompts else None

    def _find(self, tool: str, picture: Image.Image, name: str) -> list[Region]:
        detector = _detector(self.models.detector)
        return find(detector, picture, name, self._learnt(tool, detector, name))

    def _see(self, picture: Image.Image, regions: Sequence[Region]) -> Candidates:
        picture = in_colour(picture)
        parts = [cut_out(picture, within(picture, region.box)) for region in regions]
        return _matcher(self.models.matcher).look(parts)

    def _match(self, tool: str, seen: Candidates, name: str) -> Floats:
        matcher = _matcher(self.models.matcher)
        return match(matcher, seen, name, self._learnt(tool, matcher, name))

    def _reference(self, picture: Image.Image, regions: Sequence[Region], name: str) -> Image.Image | None:
        """Of the concept's pictures, the one most like what is to be replaced. Until one is learnt, no model loads."""
        if not (self.prompts and self.prompts.has_any("replace")):
            return None
        if not (learnt := self._learnt("replace", _matcher(self.models.matcher), name)):
            return None
        feature = self._see(picture, regions[:1]).embeddings[0]
        return as_picture(max(learnt.prompts, key=lambda prompt: float(prompt.feature @ feature)).vector)


def _words(text: str, what: str) -> str:
    if not text.strip():
        raise ToolError(f"The {what} is empty.")
    return " ".join(text.split())


def _usable(examples: Sequence[Example], tool: str) -> list[Example]:
    """Without repeats, each of which would vouch for the other."""
    usable = {}
    for example in examples:
        if tool == "vqa" and not (example.question.strip() and example.answer.strip()):
            raise ToolError("VQA learns from a picture with a question and its answer.")
        picture = in_colour(example.picture)
        boxes = tuple(within(picture, box) for box in example.boxes)
        usable[digest_of(picture, boxes, example.question)] = replace(example, picture=picture, boxes=boxes)
    return list(usable.values())
