"""The seeded mailboxes, and a crawl through one."""

from collections import Counter

from support.crawler import crawl, submit_bad_values
from support.site_client import Client
from webenv.site import find_site, new_world
from webenv.world.clock import START, stamp
from webenv_sites.kit.people import PASSWORD, population
from webenv_sites.mail.ids import INBOX, SPAN
from webenv_sites.mail.parties import owner_of
from webenv_sites.mail.seed.accounts import COLLEAGUES, HOUSEHOLDS
from webenv_sites.mail.views.lists import PAGE_SIZE


def test_everyone_gets_mail_at_the_address_that_the_other_sites_have(db, guest):
    with new_world([find_site("admin")]) as world:
        staff = world["shop"].find("staff")
    for person in (*population(0), *staff):
        assert owner_of(db, person.email).username == person.username
    guest.get("/login")
    assert guest.press("Sign in", login=staff[0].username, password=PASSWORD).address == "/inbox"


def test_a_full_mailbox_has_several_pages_and_namesakes(db):
    inboxes = Counter(db.column("SELECT user_id FROM threads WHERE folder_id = ?", INBOX))
    assert min(inboxes[user_id] for user_id in (*HOUSEHOLDS, *COLLEAGUES)) > PAGE_SIZE + 15
    assert len(inboxes) == len(population(0))
    with_namesakes = db.column("SELECT DISTINCT user_id FROM contacts GROUP BY user_id, name HAVING count(*) > 1")
    assert len(with_namesakes) > 0.95 * len(HOUSEHOLDS)


def test_threads_agree_with_their_messages(db):
    summary = "SELECT thread_id, max(sent_at) AS latest, max(id) AS id FROM messages GROUP BY 1"
    threads = db.all(f"SELECT t.*, latest, m.id AS message FROM threads t LEFT JOIN ({summary}) m ON thread_id = t.id")
    assert all(each.last_at == each.latest < stamp(START) and each.message // SPAN == each.user_id for each in threads)
    assert not db.value("SELECT count(*) FROM messages WHERE body || subject GLOB '*[{}|]*' OR instr(body, 'NAME')")


def test_every_link_works_and_every_form_survives_bad_values(site, world, db):
    sql = "SELECT username FROM users JOIN drafts ON user_id = users.id ORDER BY users.id LIMIT 1"
    client = Client(site, world, db.value(sql))
    pages = crawl(client, "/search?q=has%3Aattachment", "/", "/search?q=is%3Aodd", per_kind=4)
    assert any("/files/" in url for url in pages) and any("/drafts/" in url for url in pages)
    assert world.changes() == ()
    assert submit_bad_values(client, pages) >= 10
