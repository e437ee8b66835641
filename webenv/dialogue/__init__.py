"""The simulated user whom `ask` reaches. docs/dialogue.md says how it understands a question."""

from webenv.dialogue.persona import Fact, Manner, Persona
from webenv.dialogue.topics import APPROVAL, Topic, topic

__all__ = ["APPROVAL", "Fact", "Manner", "Persona", "Topic", "topic"]
