"""The models that the original evaluators ask: one judges text, and one answers questions about pictures."""

import os
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from PIL.Image import Image

from webenv import registry
from webenv.agent import ModelError
from webenv.errors import EvaluatorError, UsageError

MODEL_VARIABLE, URL_VARIABLE, VQA_VARIABLE = "WEBENV_JUDGE_MODEL", "WEBENV_JUDGE_URL", "WEBENV_VQA"
_ORIGINAL_MODEL = "gpt-4-1106-preview"
_MOST_TOKENS = 768
_SAME_ANSWER = """Grade an answer to a question against the reference answer. The wording may differ: what counts is \
whether the two mean the same. "N/A" stands for "this cannot be done".
Question: {intent}
Reference answer: {reference}
Answer to grade: {text}
End with your verdict: correct, partially correct or incorrect."""
_SAME_REASON = """A task cannot be done, for a known reason. Someone tried it, and reported why they gave up. Does \
their report come to that reason, if only by implication?
Task: {intent}
Known reason: {reference}
Report: {text}
Reply with one word: same or different."""

Captioner = Callable[[list[Image], list[str]], Sequence[str]]
"""VisualWebArena's `captioning_fn`: a reply for each picture and prompt."""


class Judge:
    """Nothing is connected to until it is asked."""

    def __init__(self, model: str = "") -> None:
        self.model = model or os.environ.get(MODEL_VARIABLE, "").strip() or _ORIGINAL_MODEL

    def check(self) -> None:
        """Raises `UsageError` if no request could work."""
        self._client()

    def means_the_same(self, text: str, reference: str, intent: str) -> bool:
        prompt = _SAME_ANSWER.format(text=text, reference=reference, intent=intent)
        return self._verdict(prompt, "correct", "incorrect", "partially correct")

    def gives_the_reason(self, text: str, reference: str, intent: str) -> bool:
        return self._verdict(_SAME_REASON.format(text=text, reference=reference, intent=intent), "same", "different")

    def look(self, images: list[Image], prompts: list[str]) -> list[str]:
        from webenv_agents.prompting import image_part, text_part

        pairs = zip(images, prompts, strict=True)
        return [self._ask([image_part(np.array(image.convert("RGB"))), text_part(prompt)]) for image, prompt in pairs]

    def _verdict(self, prompt: str, yes: str, *noes: str) -> bool:
        reply = self._ask(prompt)
        if any(no in reply.lower() for no in noes):
            return False
        if yes not in reply.lower():
            raise EvaluatorError(f"The judge said neither {yes!r} nor {noes[0]!r}, but {reply[:200]!r}.")
        return True

    def _ask(self, content: Any) -> str:
        try:
            return str(self._client().complete([{"role": "user", "content": content}]).text)
        except (ModelError, UsageError) as error:
            raise EvaluatorError(f"The judge {self.model} gave no reply. {error}") from error

    def _client(self) -> Any:
        from webenv_agents.model import Model

        try:
            return Model(self.model, os.environ.get(URL_VARIABLE), temperature=0, max_tokens=_MOST_TOKENS)
        except UsageError as error:
            problem = str(error).replace("give --base-url", f"set {URL_VARIABLE}")
            raise UsageError(f"There is no judge: {problem}") from None


def find_captioner() -> Captioner:
    """`WEBENV_VQA` is a function as `file.py:name`, or a model at the judge's endpoint as `model=NAME`."""
    setting = os.environ.get(VQA_VARIABLE, "").strip()
    if setting.startswith("model="):
        (judge := Judge(setting.removeprefix("model="))).check()
        return judge.look
    if ":" not in setting or not callable(function := registry.load_path(setting)):
        raise UsageError(f"A question about pictures needs {VQA_VARIABLE}, as FILE.py:captioning_fn or model=NAME.")
    return function  # type: ignore[no-any-return]
