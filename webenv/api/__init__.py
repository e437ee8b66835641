"""Episodes for agents in other processes: a dealer that hands them out, an HTTP API on it, and that API's clients."""

MAX_OPEN = 16
IDLE_SECONDS = 600.0
