"""`webenv mcp`"""


def mcp() -> None:
    """Serve MCP."""
    raise NotImplementedError
