"""Scripted replies for clova, chosen by what each request asks for."""

import textwrap
from dataclasses import dataclass, field

from support.model_server import ModelServer

NOTHING = "Blame: nothing"


def program(text):
    return f"```python\ndef solve():\n{textwrap.indent(textwrap.dedent(text).strip(), '    ')}\n```"


@dataclass
class Tutor:
    """Each reply is text, or a function of the request's text. `asked` has each request's kind and text."""

    program: object
    plan: object = "1. Look.\n2. Answer."
    whole: object = NOTHING
    local: object = NOTHING
    listed: object = ""
    asked: list = field(default_factory=list)

    def __call__(self, heard):
        marks = {"Write no code yet": "plan", "Write a function": "program", "List what": "listed"}
        reflection = "whole" if "Read the whole attempt" in heard.user else "local"
        kind = next((kind for mark, kind in marks.items() if mark in heard.system), reflection)
        self.asked.append((kind, heard.user))
        reply = getattr(self, kind)
        return reply(heard.user) if callable(reply) else reply

    def requests(self, kind):
        return [text for asked, text in self.asked if asked == kind]

    def serving(self):
        return ModelServer(self)
