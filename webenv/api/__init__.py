"""Episodes for agents in other processes.

`server` serves them over HTTP, `client` takes them, and `messages` is what passes between the two. `shell` takes them
for `webenv episode`. `mcp` and `containers` are other fronts on the same server, and `play` serves
the sites to a person's browser.
"""

__all__ = ["DEFAULT_SLOT", "IDLE_SECONDS", "MAX_OPEN", "TOKEN_VARIABLE", "URL_VARIABLE"]

DEFAULT_SLOT = "default"
MAX_OPEN = 16
IDLE_SECONDS = 600.0
URL_VARIABLE = "WEBENV_URL"
TOKEN_VARIABLE = "WEBENV_TOKEN"
"""The only way to give a server its token, since every user of a machine can read a command line."""
