"""Agents, and the parts that they share: the model client, prompts, and the reading of replies."""
