"""The contenders. Each runs in a process of its own, since the peers need another Playwright.

    contenders.py NAME CHROMIUM

reads requests from its input, a JSON array a line (`["click", "Next"]`), and answers each with
`[milliseconds, url, text]`. Finding the element in the observation is not timed.
"""

import json
import re
import sys
import tempfile
import time
from pathlib import Path


class Webenv:
    def __init__(self, chromium, **options):
        self.options, self.env = options, None

    def open(self, url):
        import gymnasium

        import webenv  # noqa: F401

        self.close()
        self.env = gymnasium.make("webenv/Open-v0", start_url=url, **self.options)
        self.reset()

    def reset(self):
        self.obs = self.env.reset()[0]

    def find(self, name):
        return re.search(rf"\[(\w+)\] link {re.escape(repr(name))}", self.text())[1]

    def click(self, target):
        self.obs = self.env.step(f"click [{target}]")[0]

    def goto(self, url):
        self.obs = self.env.step(f"goto [{url}]")[0]

    def url(self):
        return self.obs["url"]

    def text(self):
        return self.obs["text"]

    def close(self):
        if self.env:
            self.env.close()


def always_launch(chromium):
    """The peers launch browsers in places that take no options."""
    from playwright.sync_api import BrowserType

    launch = BrowserType.launch
    BrowserType.launch = lambda self, **options: launch(self, **options | {"executable_path": chromium})


class BrowserGym(Webenv):
    def __init__(self, chromium):
        always_launch(chromium)
        self.env = None

    def open(self, url):
        import browsergym.core  # noqa: F401
        import gymnasium

        self.close()
        self.env = gymnasium.make("browsergym/openended", task_kwargs={"start_url": url}, headless=True, slow_mo=0)
        self.reset()

    def click(self, target):
        self.obs = self.env.step(f"click({target!r})")[0]

    def goto(self, url):
        self.obs = self.env.step(f"goto({url!r})")[0]

    def text(self):
        from browsergym.utils.obs import flatten_axtree_to_str

        return flatten_axtree_to_str(self.obs["axtree_object"])


class WebArena(Webenv):
    """It observes the whole page, as the others do. It does not wait for a page, but sleeps as its runner has it do."""

    def __init__(self, chromium):
        from webarena.browser_env import ScriptBrowserEnv

        always_launch(chromium)
        self.env = ScriptBrowserEnv(observation_type="accessibility_tree", sleep_after_execution=2.0)

    def open(self, url):
        self.start_url = url
        self.reset()

    def reset(self):
        with tempfile.TemporaryDirectory() as folder:
            (task := Path(folder, "task.json")).write_text(json.dumps({"start_url": self.start_url}))
            self.obs = self.env.reset(options={"config_file": str(task)})[0]

    def find(self, name):
        # It clicks where the element was last seen, and does not scroll there.
        self.env.page.get_by_role("link", name=name, exact=True).first.scroll_into_view_if_needed()
        self.obs = self.env._get_obs()
        return super().find(name)

    def click(self, target):
        from webarena.browser_env import create_id_based_action

        self.obs = self.env.step(create_id_based_action(f"click [{target}]"))[0]

    def url(self):
        return self.env.page.url


class BarePlaywright:
    """Observes nothing: a new context and a load for a reset, a click and a load for a step."""

    def __init__(self, chromium):
        from playwright.sync_api import sync_playwright

        self.playwright = sync_playwright().start()
        self.browser = self.playwright.chromium.launch(executable_path=chromium)
        self.page = None

    def open(self, url):
        self.start_url = url
        self.reset()

    def reset(self):
        if self.page:
            self.page.context.close()
        self.page = self.browser.new_context().new_page()
        self.page.goto(self.start_url)

    def find(self, name):
        # An id, so that the click pays for no search by role.
        script = "name => { [...document.links].find(link => link.innerText.trim() === name).id = 'target' }"
        self.page.evaluate(script, name)
        return "#target"

    def click(self, target):
        self.page.click(target)
        self.page.wait_for_load_state("load")

    def url(self):
        return self.page.url

    def text(self):
        return str(self.page.evaluate("document.querySelectorAll('*').length"))

    def close(self):
        self.playwright.stop()


CONTENDERS = {
    "webenv": Webenv,
    "webenv with a screenshot": lambda chromium: Webenv(chromium, image="screenshot"),
    "webenv with marks": lambda chromium: Webenv(chromium, image="marks"),
    "BrowserGym": BrowserGym,
    "WebArena": WebArena,
    "bare Playwright": BarePlaywright,
}


def main():
    contender = CONTENDERS[sys.argv[1]](sys.argv[2])
    for line in sys.stdin:
        verb, *arguments = json.loads(line)
        if verb == "click":
            arguments = [contender.find(*arguments)]
        start = time.perf_counter()
        getattr(contender, verb)(*arguments)
        elapsed = (time.perf_counter() - start) * 1000
        print(json.dumps([elapsed, contender.url(), contender.text()]), flush=True)
    contender.close()


if __name__ == "__main__":
    main()
