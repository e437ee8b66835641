"""The `caption` agent, and the models that put pictures into words for it."""

from webenv_agents.captions.agent import CaptionAgent

__all__ = ["CaptionAgent"]
