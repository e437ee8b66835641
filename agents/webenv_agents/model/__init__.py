"""A client for any OpenAI-compatible chat endpoint."""

from webenv_agents.model.client import Completer, Message, Model, ModelOptions
from webenv_agents.model.editing import edit_image
from webenv_agents.model.failures import PromptTooLong
from webenv_agents.model.reply import Reply, ToolCall

__all__ = ["Completer", "Message", "Model", "ModelOptions", "PromptTooLong", "Reply", "ToolCall", "edit_image"]
