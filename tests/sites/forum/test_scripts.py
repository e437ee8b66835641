"""The forum's scripts, in real Chromium and through the public actions."""

import gymnasium as gym

from support.playing import errand_at, play_errand


def test_arrows_cast_reverse_and_withdraw_a_vote_and_show_a_refusal(plant):
    errand = errand_at("http://forum.test/f/quince", plant=plant, user="ann")

    def steps(page):
        for arrow, score, pressed in (("Upvote", "1 point", [True, False]), ("Downvote", "-1 points", [False, True])):
            yield page.click("button", arrow)
            assert page.has("StaticText", score)
            assert [
                page.find("button", name).states.get("pressed", False) for name in ("Upvote", "Downvote")
            ] == pressed
        yield page.click("button", "Downvote")
        assert page.has("StaticText", "0 points")
        yield page.hover("link", "ann")
        yield page.click("button", "Sign out")
        yield page.click("button", "Upvote")
        assert page.has("alert", "Sign in to do this.")

    with gym.make("webenv/Task-v0", task=errand) as env:
        assert not play_errand(env, errand, steps).changes
