"""`pal` in rounds, on a page made of text."""

import gc
import weakref

import pytest

from support.model_server import ModelServer, says, several_calls
from webenv import UsageError
from webenv_agents.pal.agent import PalAgent
from webenv_agents.pal.browser import Browser
from webenv_agents.pal.rounds import asks_for_rounds

PAGE = {"goal": "Cover the desk", "url": "http://mail.test/", "tabs": "", "text": "[1] button 'Buy'", "error": ""}
BUY = "click('button', 'Buy')"
STOP = "Action: stop []"


def solve(*lines):
    return "```python\ndef solve():\n" + "".join(f"    {line}\n" for line in lines) + "```"


def play(*replies, rounds="always", **options):
    """The actions of an episode, and the requests."""
    taken = []
    with ModelServer(*replies, STOP) as server:
        agent = PalAgent(model="scripted", base_url=server.url, rounds=rounds, **options)
        while not (taken and taken[-1].startswith("stop")):
            taken.append(agent.act(PAGE))
            assert len(taken) < 30
    return taken, server.heard


@pytest.mark.parametrize(
    ("reply", "wanted"),
    [
        ("ROUNDS", True),
        ("rounds.", True),
        ("The work comes by mail, so: **ROUNDS**", True),
        ("```\nROUNDS\n```\nIt keeps arriving.", True),
        ("This needs no ROUNDS at all.", False),
        (f"{solve('pass')}\nNo need for ROUNDS.", False),
    ],
)
def test_the_wish_for_rounds_is_told_from_a_program(reply, wanted):
    assert asks_for_rounds(reply) == wanted


def test_the_model_chooses_rounds_unless_the_user_has():
    taken, heard = play("ROUNDS", "Action: click [1]", rounds="auto")
    assert taken == ["click [1]", "stop []"]
    assert "ROUNDS" in heard[0].system and "You work in rounds" in heard[1].system
    taken, heard = play("ROUNDS", solve("return 1"), rounds="never")
    assert taken == ["stop [1]"]
    assert "ROUNDS" not in heard[0].system


def test_a_program_has_its_errand_and_the_notes_and_its_end_is_reported():
    handover = "Thought: Now.\nNote [rule]: round down\nAction: errand [Buy [one]\nmug]"
    taken, heard = play(handover, solve(BUY, "return goal_text().upper()"), "Action: wait")
    assert taken == ["click [1]", "wait", "stop []"]
    assert heard[1].user.startswith("Goal: Buy [one]\nmug\n")
    assert "Cover the desk" in heard[1].user and "[rule]: round down" in heard[1].user
    assert heard[2].user.startswith("Goal: Cover the desk")
    assert heard[2].user.endswith("returned: BUY [ONE]\nMUG")
    assert "Outcome: The errand's program has finished" in heard[3].user


def test_errands_and_notes_can_be_tool_calls():
    handover = several_calls(("note", {"name": "a", "text": "open"}), ("errand", {"text": "Buy"}))
    taken, heard = play(handover, solve(BUY), actions="tools")
    assert taken == ["click [1]", "stop []"]
    assert {"errand", "note", "click"} <= {tool["function"]["name"] for tool in heard[0].body["tools"]}
    assert "tools" not in heard[1].body and "[a]: open" in heard[1].user


@pytest.mark.parametrize("reply", ["Action: errand []", says("Action: errand [Set [the] price to 1", "length")])
def test_half_an_errand_is_not_done(reply):
    _, heard = play(reply)
    assert "The errand was empty or cut off." in heard[1].user


def test_a_failure_ends_only_the_errand_and_the_next_has_its_own_repairs():
    failing = solve(BUY, "1 / 0")
    taken, heard = play("errand [A]", failing, failing, "errand [B]", solve("1 / 0"), solve(BUY, BUY), repairs=1)
    assert taken == ["click [1]"] * 3 + ["stop []"]
    assert "ZeroDivisionError" in heard[3].user and f"effects remain:\n{BUY}" in heard[3].user


def test_a_programs_own_stop_ends_only_the_errand():
    taken, heard = play("errand [A]", solve("act('stop [7]')", BUY), "Action: wait")
    assert taken == ["wait", "stop []"]
    assert heard[2].user.endswith("returned: 7")


def test_steps_are_limited_for_each_errand():
    taken, heard = play("errand [A]", solve(f"while True: {BUY}"), "errand [B]", solve(BUY, BUY), errand_steps=2)
    assert taken == ["click [1]"] * 4 + ["stop []"]
    assert "stopped after 2 steps" in heard[2].user
    assert "has finished" in heard[4].user
    with pytest.raises(UsageError, match="errand_steps"):
        play(errand_steps=0)


def test_model_calls_are_limited_for_each_errand():
    errand = ["errand [Count]", solve("return sum([extract('it', int) for _ in range(20)])"), *["1"] * 20]
    _, heard = play(*errand, *errand)
    assert [each.user.endswith("returned: 20") for each in heard].count(True) == 2


def test_errands_that_take_no_step_do_use_up_the_steps():
    assert play(*["errand [Think]", solve("pass")] * 11)[0] == ["wait", "wait", "stop []"]


def test_a_stop_counts_only_when_it_is_given_again():
    taken, heard = play("Action: stop [early]", "Action: click [1]", "Action: stop [1]", "Action: stop [2]")
    assert taken == ["click [1]", "stop [2]"]
    assert "You have not stopped yet." in heard[1].user


def test_old_pages_are_let_go_and_their_elements_refused():
    browser = Browser()
    pages, handles = [], []
    for _ in range(5000):
        browser.show(PAGE)
        pages.append(weakref.ref(browser.page))
        handles.append(browser.page.find("button"))
    gc.collect()
    assert sum(page() is not None for page in pages) == 200
    assert browser.page.element(handles[-200]).name == "Buy"
    with pytest.raises(LookupError, match="too many pages ago"):
        browser.page.element(handles[0])
