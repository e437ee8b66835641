"""One person under several commit identities."""

import pytest

from support.code_host import OPEN, OPEN_ID, PASSWORD, USERS
from support.site_rows import written
from webenv.world.clock import START
from webenv_sites.gitlab.git import Author, Repository

EMAILS = "/-/profile/emails"


def test_an_added_address_links_its_commits_to_the_account_until_it_is_removed(visitor, db, world):
    Repository(db, OPEN_ID).commit("main", {"a": "b"}, "From the laptop", Author("td", "TD@laptop.example"), START)
    developer = visitor("developer", f"{OPEN}/-/graphs/main")
    assert "td TD@laptop.example No account" in developer.last.text
    developer.get(EMAILS)
    developer.press("Add email address", email="td@Laptop.example")
    assert "td TD@laptop.example Tess Developer @t.developer" in developer.get(f"{OPEN}/-/graphs/main").text
    assert developer.get(f"{OPEN}/-/commits/main").texts(".small-print a") == ["@t.developer", "@t.owner"]
    assert "Also commits as td@laptop.example" in visitor(None, "/t.developer").last.text
    assert visitor("owner").post(f"{EMAILS}/remove", {"address": "td@laptop.example"}).status == 404
    developer.get(EMAILS)
    developer.press("Remove: td@laptop.example")
    assert written(world) == ["updated branches.commit_id"]


@pytest.mark.parametrize(
    ("email", "message"),
    [
        ("T.Owner@mail.example", "Another account"),
        ("OTHER@work.example", "Another account"),
        ("t.guest@mail.example", "Your account already"),
        ("no address", "Enter an email address"),
    ],
)
def test_an_address_belongs_to_one_account(visitor, db, email, message):
    db.insert("user_emails", email="other@work.example", user_id=USERS["t.owner"], created_at="2025-01-01 09:00:00")
    assert message in visitor("guest", EMAILS).press("Add email address", email=email).errors["email"]
    account = {"name": "Nia", "username": "t.nia", "password": PASSWORD, "again": PASSWORD}
    assert set(visitor(None, "/register").press("Create account", account, email=email).errors) == {"email"}


def test_an_account_has_at_most_ten_other_addresses(visitor):
    guest = visitor("guest", EMAILS)
    refusals = [guest.press("Add email address", email=f"me{number}@work.example").errors for number in range(11)]
    assert not any(refusals[:10]) and "at most 10" in refusals[10]["email"]


def test_the_log_of_an_unknown_author_is_empty(visitor):
    page = visitor(None, f"{OPEN}/-/commits/main?author=no@such.example").last
    assert page.errors == {"author": "No author matches “no@such.example”."} and not page.texts(".entry")


def test_an_address_with_an_accented_capital_is_not_added_twice(visitor):
    developer = visitor("developer", EMAILS)
    developer.press("Add email address", email="ÄB@x.example")
    assert "already has" in developer.press("Add email address", email="ÄB@x.example").errors["email"]
