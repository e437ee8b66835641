import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from webenv import actions
from webenv_agents.model import Reply, ToolCall
from webenv_agents.replies import read_choice


@pytest.mark.parametrize(
    ("text", "action"),
    [
        ("click [3]", "click [3]"),
        ("Thought: not click [2].\r\nAction: click [3]\r\n", "click [3]"),
        ("Thought: It is there. Action: Click [3].", "click [3]"),
        ("**Thought:** go\n**Action:** `click [3]`", "click [3]"),
        ("Action:\n```text\nclick [3]\n```\nThat opens [4].", "click [3]"),
        ("Action: **go_back**", "go_back"),
        ("Action: go_back\nThen I look at [4].", "go_back"),
        ("```\ngo_back\n```", "go_back"),
        ("```stop [4]```", "stop [4]"),
        ("I tried `click [2]`. In summary, the next action I will perform is ```click [3]```", "click [3]"),
        ("<action>click [3]</action>", "click [3]"),
        ("Wait.\nI open it.\nclick [3]", "click [3]"),
        ("Action: click [3] (the link [3] 'Orders')", "click [3]"),
        ("Action: stop [$4.50]\n\nI read it in row [12].", "stop [$4.50]"),
        ("Action: type [3] [Dear Al,\n\nsee [1] and `x`] [0]", "type [3] [Dear Al,\n\nsee [1] and `x`] [0]"),
        ("Action: `type [3] [use `x` here] [0]`", "type [3] [use `x` here] [0]"),
        ("Action: type [3] [a ] b] [0]", "type [3] [a ] b] [0]"),
        ("Action: type [3] [mug] [0]\nclick [4]", "type [3] [mug] [0]"),
        ("Action: type [3] [mug]\nObservation: [1] link 'Mug'\nAction: stop [done]", "type [3] [mug] [1]"),
        ("Action: select [3] [Red] [Blue]", "select [3] [Red] [Blue]"),
    ],
)
def test_the_action_is_found(text, action):
    choice = read_choice(Reply(text=text))
    assert (choice.action, choice.problem) == (action, "")


def test_the_thought_is_what_comes_before():
    assert read_choice(Reply(text="Thought: One.\nTwo.\nAction: wait")).thought == "One.\nTwo."


@pytest.mark.parametrize(
    ("reply", "problem"),
    [
        (Reply(), "no action"),
        (Reply(refusal="I cannot help."), "no action"),
        (Reply(text="Stop and think about it."), "no action"),
        (Reply(text="I will `stop` once I know."), "no action"),
        (Reply(text="Thought: It is 42.\nAction: stop", finish_reason="length"), "cut off"),
        (Reply(text="Thought: I could use `stop` later, but", finish_reason="length"), "cut off"),
        (Reply(text="I could `click [2]`.\nAction: click Orders"), "click [id]"),
        (Reply(text="Action: stop [42", finish_reason="length"), "cut off"),
        (Reply(tool_calls=(ToolCall("click", "{id: 3"),)), "JSON"),
        (Reply(tool_calls=(ToolCall("stop", '{"result": "4"}'),)), "answer"),
    ],
)
def test_an_unreadable_reply_is_an_action_that_the_environment_refuses(reply, problem):
    choice = read_choice(reply)
    assert problem in choice.problem
    assert isinstance(actions.parse(choice.action), actions.Invalid)


PIECES = st.sampled_from(["Action:", "stop", "type", " ", "[", "]", "1", "`", "```", "\n", "x", "*", "wait"])


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(PIECES).map("".join))
def test_there_is_a_problem_exactly_when_the_action_is_invalid(text):
    choice = read_choice(Reply(text=text))
    assert bool(choice.problem) == isinstance(actions.parse(choice.action), actions.Invalid)
