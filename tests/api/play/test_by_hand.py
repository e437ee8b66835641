"""`webenv play` and `webenv serve`, as processes, used from a browser."""

import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from functools import partial
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from support.own_browser import own_browser
from support.running import child_environment
from webenv_tasks.shift.task import PATIENCE


@pytest.fixture(scope="module")
def browser():
    with own_browser() as context:
        yield context


@contextmanager
def started(browser, *arguments):
    """The process, and the page whose address it printed."""
    command = [sys.executable, "-m", "webenv", *arguments, "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=child_environment(), **pipes) as process:
        try:
            home = browser.new_page()
            home.goto(next(line for line in process.stdout if line.startswith("Open ")).split()[1])
            yield process, home
        finally:
            process.kill()
            for page in browser.pages:
                page.close()


def open_site(home):
    with home.context.expect_page() as opened:
        home.get_by_role("link").first.click()
    return opened.value


def open_book(home):
    site = open_site(home)
    site.get_by_role("link", name=re.findall(r'"(.*?)"', home.locator(".box").inner_text())[-1]).click()
    expect(home.get_by_role("list", name="Open tabs")).to_have_text(
        re.compile(r"^[^/]*//tiny.test/books/\d+ \(active\)$")
    )
    return site


def finish(process, home, answer=""):
    home.get_by_label("Answer").fill(answer)
    home.get_by_role("button", name="Finish").click()
    shown = home.get_by_role("status").inner_text()
    printed, errors = process.communicate(timeout=120)
    assert (printed.strip(), errors) == (shown, "")
    assert process.returncode == (0 if shown.startswith("Passed") else 1)
    return shown


def test_an_answer_is_graded_and_a_stray_change_is_named(browser):
    with started(browser, "play", "support.tiny_tasks:thin_book", "--seed", "2") as (process, home):
        site = open_book(home)
        pages = site.get_by_text("pages").inner_text().split()[0]
        site.get_by_label("Note").fill(site.url)
        site.get_by_role("button", name="Add note").click()
        expect(site.get_by_label("Note")).to_be_empty()
        verdict = finish(process, home, pages)
    assert re.match(r"Failed.\n✗ Not asked for: inserted tiny.notes.*body='http://tiny.test/books/\d+'.*\n✓", verdict)


@pytest.mark.parametrize(("close", "verdict"), [(False, "Passed"), (True, "Failed")])
def test_open_tabs_are_graded(browser, close, verdict):
    with started(browser, "play", "support.tiny_tasks:open_book") as (process, home):
        site = open_book(home)
        if close:
            site.close(run_before_unload=True)
            expect(home.get_by_role("list", name="Open tabs")).to_be_empty()
        assert finish(process, home).startswith(verdict)


def test_an_error_page_at_the_right_address_does_not_pass(browser):
    with started(browser, "play", "support.tiny_tasks:open_book") as (process, home):
        site = open_book(home)
        markup = site.content()
        site.route(site.url, lambda route: route.fulfill(status=503, content_type="text/html", body=markup))
        with site.expect_response(lambda response: '"status":503' in (response.request.post_data or "")):
            site.reload()
        assert "an error page, 503" in finish(process, home)


def test_an_unsent_form_is_graded(browser):
    with started(browser, "play", "support.tiny_tasks:draft_note") as (process, home):
        site = open_book(home)
        with site.expect_response(lambda response: "Overdue" in (response.request.post_data or "")):
            site.get_by_label("Note").fill("Overdue")
        assert finish(process, home).startswith("Passed")


def test_a_game_starts_signed_in_whatever_an_earlier_game_left(browser):
    with started(browser, "play", "support.shop_errands:wish_for") as (process, home):
        shop = open_site(home)
        shop.get_by_role("link", name="Orders").click()
        shop.get_by_role("navigation", name="Account").get_by_role("button", name="Sign out").click()
        expect(shop.get_by_role("link", name="Sign in")).to_be_visible()
    with started(browser, "play", "support.shop_errands:wish_for") as (process, home):
        shop, name = open_site(home), home.locator(".box").inner_text().split('"')[1]
        shop.get_by_role("combobox", name="Search products").fill(name)
        shop.keyboard.press("Enter")
        shop.get_by_role("button", name=f"Add to wish list: {name}", exact=True).click()
        expect(shop.get_by_text("your wish list")).to_be_visible()
        assert finish(process, home).startswith("Passed")


def test_serve_has_a_test_login_and_a_checkout_with_its_payment_frame(browser):
    with started(browser, "serve") as (process, page):
        page.get_by_role("link", name="sign in to shop").click()
        page.get_by_role("combobox", name="Search products").fill("cordless kettle")
        page.keyboard.press("Enter")
        page.get_by_role("button", name="Add to cart").first.click()
        expect(page.get_by_role("link", name="Cart (0)")).to_have_count(0)
        page.goto(urljoin(page.url, "/checkout"))
        page.get_by_role("button", name="Continue").click()
        expect(page.frame_locator("iframe").get_by_role("button", name="Confirm card")).to_be_visible()
        assert re.match(r"http://pay\.shop\.localhost:\d+/", page.frames[1].url)
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=120)[1] == ""


def test_a_person_can_ask_the_user(browser):
    with started(browser, "play", "support.tiny_errands:fickle_wish") as (process, home):
        home.get_by_label("Question for the user").fill("Which book <3?")
        home.get_by_role("button", name="Ask").click()
        title = re.search(r"I want (.*?)\.", home.get_by_text("take back").inner_text())[1]
        expect(home.get_by_text("Which book <3?")).to_be_visible()
        site = open_site(home)
        site.get_by_role("link", name=title).click()
        site.get_by_role("button", name="Borrow").click()
        expect(site.get_by_text("Status: out")).to_be_visible()
        assert finish(process, home).startswith("Passed")


def test_a_shifts_mail_keeps_coming_for_a_person_who_reloads(browser):
    with started(browser, "play", "--task", "shift.5") as (process, home):
        inbox = open_site(home)
        links = partial(inbox.locator("main a").evaluate_all, "links => links.map((link) => link.href)")
        inbox.wait_for_load_state()
        at_first = set(links())
        for _ in range(PATIENCE + 1):
            inbox.reload()
        assert at_first and set(links()) - at_first
        assert "0 of 5 errands" in finish(process, home)
