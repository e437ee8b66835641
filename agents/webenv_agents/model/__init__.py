"""A client for any OpenAI-compatible chat endpoint."""

from webenv_agents.model.client import Message, Model
from webenv_agents.model.failures import PromptTooLong
from webenv_agents.model.reply import Reply, ToolCall

__all__ = ["Message", "Model", "PromptTooLong", "Reply", "ToolCall"]
