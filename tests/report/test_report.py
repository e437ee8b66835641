import json
import shutil

import pytest
from playwright.sync_api import expect

from support.own_browser import own_browser
from support.running import results, run
from webenv.cli import main

MARKUP = "</script><img src=x onerror=\"document.title='run'\"><!--"
AGENT = f"""
from support.running import borrowing
from webenv.agent import Turn

class Agent:
    steps = 0

    def act(self, obs):
        self.steps += 1
        self.last_turn = Turn(prompt=[{{"role": "user", "content": "What now?"}}], reply={MARKUP!r})
        return {MARKUP!r} if self.steps == 1 else borrowing(obs["goal"] + obs["text"])
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A run that was moved, and whose agent is gone."""
    base = tmp_path_factory.mktemp("report")
    (base / "gone.py").write_text(AGENT)
    assert run(base / "run", f"{base / 'gone.py'}:Agent", "--task", "support.tiny_tasks:is_in") == 0
    (base / "gone.py").unlink()
    moved = shutil.move(base / "run", base / "moved #1")
    shutil.rmtree(moved / "report")
    assert main(["report", str(moved)]) == 0
    return moved


def test_one_can_step_through_an_episode_from_disk(folder):
    with own_browser() as browser:
        page, requests, errors = browser.new_page(), [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", errors.append)
        page.goto((folder / "report.html").as_uri())
        expect(page.get_by_text("1 of 2 graded episodes passed")).to_be_visible()
        assert len(requests) == 1

        page.get_by_role("link", name="tiny.borrow").click()
        expect(page.get_by_role("status")).to_have_text("Step 1 of 4")
        for text in (MARKUP, "Unknown action", "What now?"):
            expect(page.locator("#done")).to_contain_text(text)
        expect(page.get_by_role("img")).to_have_js_property("naturalWidth", 1280)
        page.keyboard.press("ArrowRight")
        page.keyboard.press("ArrowRight")
        expect(page.locator("mark")).to_contain_text("button 'Borrow'")
        page.keyboard.press("End")
        expect(page.locator("#seen")).to_contain_text("Status: out")
        expect(page.locator("#verdict table")).to_contain_text("tiny.books")

        page.keyboard.press("n")
        expect(page.locator("#verdict")).to_contain_text("failed (agent error) TypeError")
        page.keyboard.press("Escape")
        page.get_by_label("Outcome").select_option("failed")
        expect(page.locator("#episodes a")).to_have_text(["tiny.is_in"])
        assert (errors, page.title() == "run") == ([], False)
        assert all(url.startswith(folder.as_uri()) for url in requests)


def test_a_long_table_grows_on_request_and_no_trace_is_read_from_outside(folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "run")
    (tmp_path / "outside.jsonl").write_text('{"kind": "step", "action": "private"}')
    line = results(folder)[0] | {"task": MARKUP, "trace": "traces/../../outside.jsonl"}
    (copy / "results.jsonl").write_text("".join(json.dumps(line | {"seed": n}) + "\n" for n in range(450)))
    assert main(["report", str(copy)]) == 0
    with own_browser() as browser:
        page = browser.new_page()
        page.goto((copy / "report.html").as_uri())
        page.get_by_role("button", name="250 left").click()
        expect(page.locator("#episodes tr")).to_have_count(400)
        page.locator("#episodes a").last.click()
        expect(page.get_by_role("status")).to_have_text("No trace")
        expect(page.locator("#title")).to_contain_text(MARKUP)
