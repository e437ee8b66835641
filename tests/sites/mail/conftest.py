"""People of the tests' own, whose mailboxes start empty."""

import pytest

from support.site_rows import account
from webenv_sites.mail import SITE
from webenv_sites.mail.attachments import keep_file
from webenv_sites.mail.delivery import deliver
from webenv_sites.mail.parties import Party

_IDS = {"ann": 9001, "bob": 9002, "cat": 9003}


def _plant(db):
    for name, user_id in _IDS.items():
        db.insert("users", id=user_id, name=f"{name.title()} Lee", **account(name, "password1") | _address(name))


def _address(name):
    return {"email": f"{name}@post.example"}


def _party(name):
    return Party(f"{name.title()} Lee", _address(name)["email"])


def _mail_ann(db, subject="Hello", body="How are you?", *, sender="bob", day="2025-06-10", cc=(), files=None, **more):
    attachments = [keep_file(db, name, content) for name, content in (files or {}).items()]
    envelope = (_party(sender), [_party("ann")], subject, body, f"{day} 12:00:00")
    return deliver(db, *envelope, cc=list(map(_party, cc)), attachments=attachments, **more)[_IDS["ann"]]


@pytest.fixture
def plant():
    return _plant


@pytest.fixture
def site():
    return SITE


@pytest.fixture
def deliver_to_ann():
    """For a world that is not the fixture's."""
    return _mail_ann


@pytest.fixture
def mail_ann(db):
    """Delivers a message to Ann, and returns her copy."""
    return lambda *texts, **options: _mail_ann(db, *texts, **options)
