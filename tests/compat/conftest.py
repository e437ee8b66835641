import pytest

from support.stand_in_sites import stand_ins
from support.task_files import forget_deployment
from webenv.compat.scoring import scorer


@pytest.fixture(autouse=True)
def _own_deployment(monkeypatch):
    forget_deployment(monkeypatch)
    monkeypatch.setattr(scorer, "PAUSE_MILLISECONDS", 0)


@pytest.fixture
def sites(monkeypatch, _own_deployment):
    with stand_ins(monkeypatch) as sites:
        yield sites
