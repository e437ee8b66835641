"""`webenv leaderboard`"""


def leaderboard() -> None:
    """Build a leaderboard."""
    raise NotImplementedError
