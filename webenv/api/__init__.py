"""Episodes for agents in other processes: a dealer that hands them out, an HTTP API on it, and that API's clients."""

__all__ = ["IDLE_SECONDS", "MAX_OPEN"]

MAX_OPEN = 16
IDLE_SECONDS = 600.0
