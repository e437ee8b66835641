"""`webenv submit`"""


def submit() -> None:
    """Pack a run."""
    raise NotImplementedError
