"""What a tool learns from, and what came of it."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from webenv.errors import UsageError
from webenv_agents.clova.vision.pictures import SUFFIXES, open_picture
from webenv_agents.clova.vision.regions import Box

MOST_EXAMPLES = 8
"""How many pictures of a concept are taken from a folder."""
MOST_COUNTEREXAMPLES = 24


@dataclass(frozen=True)
class Example:
    """A picture of a concept. VQA needs the question and its answer."""

    picture: Image.Image
    boxes: tuple[Box, ...] = ()
    """Where the concept is. With none, it is the picture's main object."""
    question: str = ""
    answer: str = ""


@dataclass(frozen=True)
class Lesson:
    tool: str
    concept: str
    tried: int
    kept: int
    reasons: tuple[str, ...] = ()
    """For each example, why its prompt was kept or dropped."""

    def __str__(self) -> str:
        return f"{self.tool.upper()} kept {self.kept} of {self.tried} prompts for {self.concept!r}."


def concept_key(name: str) -> str:
    """`The Tarn-Otters` and `tarn_otters` are one concept."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", name).casefold())
    return " ".join(words[1:] if len(words) > 1 and words[0] in ("a", "an", "the") else words)


def examples_in(folder: Path | str, concept: str) -> list[Example]:
    """The concept's pictures in a labelled folder: `CONCEPT/*.jpg`, or `CONCEPT.jpg`. There may be none."""
    files = _labelled(Path(folder)).get(concept_key(concept), [])
    return [Example(open_picture(file)) for file in files[:MOST_EXAMPLES]]


def counterexamples_in(folder: Path | str, concept: str) -> list[Image.Image]:
    """Pictures of the folder's other concepts, taken from each in turn."""
    others = [files for key, files in _labelled(Path(folder)).items() if key != concept_key(concept)]
    dealt = [files[turn] for turn in range(MOST_EXAMPLES) for files in others if turn < len(files)]
    return [open_picture(file) for file in dealt[:MOST_COUNTEREXAMPLES]]


def _labelled(folder: Path) -> dict[str, list[Path]]:
    if not folder.is_dir():
        raise UsageError(f"There is no folder of labelled pictures at {folder}.")
    found: dict[str, list[Path]] = {}
    for file in sorted([*folder.glob("*"), *folder.glob("*/*")]):
        first, *rest = parts = file.relative_to(folder).parts
        is_hidden = any(part.startswith((".", "__MACOSX")) for part in parts)
        if file.suffix.lower() in SUFFIXES and file.is_file() and not is_hidden:
            found.setdefault(concept_key(first if rest else file.stem), []).append(file)
    return found
