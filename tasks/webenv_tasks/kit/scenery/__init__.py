"""Forums, posts, projects and issues that a template plants, so that it knows all that they say."""

from datetime import datetime, timedelta

from webenv.clock import START, stamp

_BETWEEN_REMARKS = timedelta(minutes=47)


def days_ago(days: int, minutes: int = 0) -> str:
    """A moment as the databases store it."""
    return stamp(START - timedelta(days, minutes=minutes))


def next_remark(opened: str, earlier: int) -> str:
    """When the next comment is written in a discussion that has some already."""
    return stamp(datetime.fromisoformat(opened) + (earlier + 1) * _BETWEEN_REMARKS)
