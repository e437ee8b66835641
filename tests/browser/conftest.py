import pytest

from webenv.browser import session, settling


@pytest.fixture
def short_deadlines(monkeypatch):
    """For tests that wait for a deadline to pass. Call it once the page is open."""

    def shorten():
        monkeypatch.setattr(settling, "PATIENCE_SECONDS", 1.0)
        monkeypatch.setattr(session, "STEP_SECONDS", 4.0)

    return shorten
