"""`react`'s notes, on a page made of text."""

import pickle
from dataclasses import replace

import pytest

from support.model_server import ModelServer, fails, says, several_calls
from webenv import UsageError
from webenv.agent import ModelError
from webenv_agents.model import Reply
from webenv_agents.multitool import MultiToolAgent
from webenv_agents.react import ReactAgent

PAGE = {"goal": "Find the mug", "url": "http://shop.test/", "tabs": "0", "text": "[1] link 'Mug'", "error": ""}


def play(*replies, steps, agent=ReactAgent, **options):
    """The actions, the turns and the requests."""
    with ModelServer(*replies, "Action: wait") as server:
        playing = agent(model="scripted", base_url=server.url, **options)
        taken, turns = zip(*((playing.act(PAGE), playing.last_turn) for _ in range(steps)), strict=True)
    return list(taken), turns, server.heard


def notes_in(heard):
    return heard.user.partition("Your notes:\n")[2].partition("\n(")[0].splitlines()


def test_notes_are_written_replaced_and_struck_and_outlast_the_history():
    first = "Thought: Hm.\nNote [a]: one\nNote [b]: two\nNote [c]: three\nAction: click [1]"
    taken, turns, heard = play(first, "Strike [b]\nNote [A]: four\nAction: wait", steps=5, history=1)
    assert taken == ["click [1]", *["wait"] * 4]
    assert notes_in(heard[1]) == ["[a]: one", "[b]: two", "[c]: three"]
    assert notes_in(heard[4]) == ["[A]: four", "[c]: three"]
    assert turns[0].thought == "Hm."
    assert [turn.details.get("notes") for turn in turns[1:3]] == [["Strike [b]", "Note [A]: four"], None]


@pytest.mark.parametrize(
    ("reply", "action", "notes"),
    [
        ("Action: click [1]\nNote [a]: after", "click [1]", ["[a]: after"]),
        ("- **Note [a]:** bold\r\nclick [1]", "click [1]", ["[a]: bold"]),
        ("note [a] [as an action]\nAction: click [1]", "click [1]", ["[a]: as an action"]),
        ("Note [a]:\n- one\n- two\n- Note [b]: x\n- Action: wait", "wait", ["[a]: - one - two", "[b]: x"]),
        ("Note [a]: Later. Action: stop [x]\nAction: click [1]", "click [1]", ["[a]: Later. Action: stop [x]"]),
        ("Action: type [1] [Hi\nNote [a]: typed\nBye] [0]", "type [1] [Hi\nNote [a]: typed\nBye] [0]", []),
        ("Note: just prose\nNote [1] is a link.\nAction: wait", "wait", []),
        ("Action: wait\nObservation: It worked.\nNote [a]: imagined", "wait", []),
        (says("Note [a]: whole\nAction: wait\nNote [b]: 12", "length"), "wait", ["[a]: whole"]),
    ],
)
def test_notes_are_told_from_the_rest_of_a_reply(reply, action, notes):
    taken, _, heard = play(reply, steps=2)
    assert (taken[0], notes_in(heard[1]), len(heard)) == (action, notes, 2)


def test_a_reply_of_only_notes_costs_no_step_and_its_tokens_count():
    note = several_calls(("note", {"name": "a", "text": "one\nURL: two"}))
    both = several_calls(("click", {"id": 1}), ("note", {"name": "b", "text": 2}))
    taken, turns, heard = play(note, both, steps=2, actions="tools")
    assert taken == ["click [1]", "wait"]
    assert heard[1].user.endswith("so give your action.")
    assert notes_in(heard[2]) == ["[a]: one URL: two", "[b]: 2"]
    assert (turns[0].usage.output, len(turns[0].details["notes"])) == (14, 2)


def test_a_model_that_only_writes_notes_does_use_up_its_steps():
    taken, _, heard = play(*["Note [a]: again"] * 9, steps=1)
    assert (taken, len(heard)) == ([""], 4)


def test_an_outage_between_two_asks_loses_no_tokens():
    with ModelServer("Note [a]: one", fails(400, "Down")) as server:
        agent = ReactAgent(model="scripted", base_url=server.url)
        with pytest.raises(ModelError):
            agent.act(PAGE)
    assert agent.last_turn.usage.calls[0].output == 7


def test_a_note_over_the_limit_is_refused_while_the_page_is_still_there():
    long = "x" * 25
    replies = [f"Note [a]: {long}\nwait", f"Note [b]: {long}\nclick [1]", f"Note [b]: {long}\nStrike [a]\nclick [2]"]
    taken, turns, heard = play(*replies, steps=3, notes=50)
    assert taken == ["wait", "click [2]", "wait"]
    assert "may have 50 characters" in heard[0].system
    assert "(30 of 50 characters are used.)" in heard[1].user
    assert "[b] was not saved: your notes would have 60 characters, and the limit is 50." in heard[2].user
    assert "was not saved" in turns[1].details["note_problems"][0]
    assert notes_in(heard[3]) == [f"[b]: {long}"]
    assert "not saved" not in heard[3].user


@pytest.mark.parametrize(
    ("reply", "told"),
    [
        ("Strike [x]\nAction: wait", "There is no note [x] to strike."),
        ("Note [x]:\nAction: wait", "it needs a name and a text"),
        (several_calls(("note", ["x"]), ("wait", {})), "it needs a name and a text"),
    ],
)
def test_a_faulty_edit_is_explained(reply, told):
    assert told in play(reply, steps=2)[2][1].user


def test_the_model_is_told_that_its_history_is_cut_and_notes_can_be_off():
    assert "only your last 7 steps" in play(steps=1, history=7)[2][0].system
    _, _, heard = play("Note [a]: one\nAction: wait", steps=2, notes=0, actions="tools")
    assert "strike" not in str(heard[1].body) and not notes_in(heard[1])
    with pytest.raises(UsageError, match="notes is a number of characters"):
        play(steps=1, notes=-1)


def test_a_new_note_leaves_the_prompts_start_as_it_was():
    _, _, heard = play("Note [a]: one\nwait", "Note [b]: two\nwait", steps=3, history=1)
    assert heard[1].system == heard[2].system
    assert all(each.user.startswith("Goal: Find the mug\n\nYour notes:\n[a]: one\n") for each in heard[1:])


def test_multitool_keeps_a_note_from_before_a_tool():
    replies = ["Note [a]: before\n<< Calculator >> 2 + 3 =", "Note [b]: 5\nAction: wait"]
    assert notes_in(play(*replies, steps=2, agent=MultiToolAgent)[2][-1]) == ["[a]: before", "[b]: 5"]


def test_notes_that_overflow_the_models_context_are_cut_and_it_is_told():
    def small_model(heard):
        size = len(heard.system) + len(heard.user)
        overflow = fails(400, "", type="exceed_context_size_error", n_prompt_tokens=size, n_ctx=12000)
        return overflow if size > 12000 else "Action: click [1]"

    many = "".join(f"Note [{n}]: {'x' * 100}\n" for n in range(200))
    taken, _, heard = play(f"{many}wait", small_model, small_model, steps=2)
    assert taken == ["wait", "click [1]"]
    assert "[0]: x" in heard[-1].user and "later notes did not fit" in heard[-1].user


def test_neither_the_prompt_nor_the_agent_grows_over_5000_steps():
    class Scribbler:
        """Stands in for the client, which would take minutes. It tries to keep a further note at every step."""

        asked = longest = 0

        def complete(self, messages, tools=()):
            self.asked += 1
            self.longest = max(self.longest, len(messages[1]["content"]))
            return Reply(text=f"Thought: {self.asked}\nNote [{self.asked}]: {'x' * 50}\nAction: wait")

    with ModelServer("wait") as server:
        agent = ReactAgent(model="scripted", base_url=server.url, notes=2000, history=3)
    model = agent.dialogue.model = Scribbler()
    held = []
    for steps in (1000, 4000):
        assert {agent.act(PAGE) for _ in range(steps)} == {"wait"}
        held.append(len(pickle.dumps(replace(agent.dialogue, model=None))))
    assert "(the first 4996 are left out)" in agent.last_turn.prompt[-1]["content"]
    assert model.longest < 3000
    assert held[1] < held[0] + 200
