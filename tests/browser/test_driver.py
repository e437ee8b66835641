"""`driver.js` edits Playwright's messages, so a new release of either side could silently undo its saving."""

from webenv._support import loop


def test_playwright_is_not_told_of_the_requests_of_our_tabs(browse):
    page = browse("<a href=/?again>Again</a>")
    env = page.env.unwrapped
    heard = []

    async def listen():
        env.host.episode.browser.context.active.page.on("request", lambda request: heard.append(request))

    loop.run(listen())
    assert page.do("click [{Again}]").obs["url"].endswith("?again")
    assert heard == []
