"""`webenv compare`"""


def compare() -> None:
    """Compare two runs."""
    raise NotImplementedError
