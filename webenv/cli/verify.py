"""`webenv verify`"""


def verify() -> None:
    """Check a submission."""
    raise NotImplementedError
