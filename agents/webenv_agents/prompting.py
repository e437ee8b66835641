"""The parts of a prompt, and how they are cut down to a size."""

import base64
import io
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import jinja2
from PIL import Image

from webenv import UsageError
from webenv._support.textfiles import read_text
from webenv.observation import Observation
from webenv_agents.model import Message
from webenv_agents.sharing import once

PROMPTS = Path(__file__).with_name("prompts")
_LEAST_PAGE_CHARS = 400
_LEAST_HISTORY = 2
_NOTES_DIVISOR = 4
"""In a prompt that must be cut, notes get a quarter of the room."""
_NOTEBOOK_DIVISOR = 2
_NOTEBOOK_CUT = "(Your later notes did not fit. Strike or shorten some of these to see them.)"


@once
def _templates(folder: Path | None) -> jinja2.Environment:
    def source(name: str) -> str | None:
        paths = (each / name for each in (folder, PROMPTS) if each)
        return next((read_text(path) for path in paths if path.is_file()), None)

    loader = jinja2.FunctionLoader(source)
    return jinja2.Environment(loader=loader, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True)


def prompt_folder(prompts: str | None) -> Path | None:
    """The folder that the argument `prompts` names."""
    if prompts and not Path(prompts).is_dir():
        raise UsageError(f"There is no folder of prompts at {prompts}.")
    return Path(prompts) if prompts else None


def chat(system: str, user: str) -> list[Message]:
    return [{"role": "system", "content": system}, {"role": "user", "content": user}]


def render(name: str, folder: Path | None = None, /, **values: Any) -> str:
    """Fill in a prompt file. One of the same name in `folder` takes the place of ours."""
    try:
        return _templates(folder).get_template(name).render({"pixels_only": False} | values).strip()
    except jinja2.TemplateError as error:
        raise UsageError(f"Cannot use the prompt {name}, or one that it includes: {error}") from error


@dataclass(frozen=True)
class Step:
    """An earlier step, as the model is reminded of it."""

    number: int
    url: str
    thought: str
    action: str
    error: str = ""
    outcome: str = ""
    """What came of an action that the agent took by itself, and not in the browser."""


@dataclass(frozen=True, kw_only=True)
class Prompt:
    """Two messages, since every chat template takes those. The first never changes, so providers can cache it."""

    instructions: str
    examples: str
    observation: Observation
    history: Sequence[Step]
    notebook: str = ""
    """The model's own notes. They change less often than all that follows, so they come first."""
    notes: str = ""
    """Help for this step, such as passages of a manual."""
    remark: str = ""
    """What the agent has to tell the model about its last reply. It comes last."""
    folder: Path | None = None
    lines_cut: int = 0

    @property
    def size(self) -> int:
        return sum(map(len, self._texts()))

    def messages(self, *, with_image: bool = True) -> list[Message]:
        system, user = self._texts()
        content: Any = user
        if with_image and self.observation.get("image") is not None:
            content = [text_part(user)]
            for number, pixels in enumerate(goal_images := self.observation.get("goal_images", ()), 1):
                content += [text_part(f"Picture {number} of the goal:"), image_part(pixels)]
            content += [*([text_part("The screen:")] if goal_images else []), image_part(self.observation["image"])]
        return [{"role": "system", "content": system}, {"role": "user", "content": content}]

    def within(self, size: int) -> "Prompt":
        """As near to this many characters as it can get: without examples, old steps, notes, the page's end."""
        prompt = self if self.size <= size else replace(self, examples="")
        while prompt.size > size and len(prompt.history) > _LEAST_HISTORY:
            prompt = replace(prompt, history=prompt.history[1:])
        if prompt.size > size and len(prompt.notes) > size // _NOTES_DIVISOR:
            prompt = replace(prompt, notes=prompt.notes[: size // _NOTES_DIVISOR])
        if prompt.size > size and len(prompt.notebook) > size // _NOTEBOOK_DIVISOR:
            shown = prompt.notebook[: size // _NOTEBOOK_DIVISOR].rpartition("\n")[0]
            prompt = replace(prompt, notebook=f"{shown}\n{_NOTEBOOK_CUT}")
        page = self.observation["text"]
        if prompt.size <= size or len(page) <= _LEAST_PAGE_CHARS:
            return prompt
        excess = replace(prompt, lines_cut=len(page)).size - size
        kept = page[: max(_LEAST_PAGE_CHARS, len(page) - excess)]
        if len(whole_lines := kept.rpartition("\n")[0]) > len(kept) / 2:
            kept = whole_lines
        lines_cut = max(1, page.count("\n", len(kept)))
        return replace(prompt, observation={**self.observation, "text": kept}, lines_cut=lines_cut)

    def _texts(self) -> tuple[str, str]:
        values = {"steps_left": None, **self.observation}
        notes = _paragraphs(self.notebook, self.notes)
        values |= {"history": self.history, "notes": notes, "lines_cut": self.lines_cut}
        situation = render("situation.md", self.folder, **values)
        return _paragraphs(self.instructions, self.examples), _paragraphs(situation, self.remark)


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))


def text_part(text: str) -> dict[str, Any]:
    return {"type": "text", "text": text}


def image_part(pixels: Any) -> dict[str, Any]:
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "JPEG", quality=85)
    url = f"data:image/jpeg;base64,{base64.b64encode(file.getvalue()).decode()}"
    return {"type": "image_url", "image_url": {"url": url}}
