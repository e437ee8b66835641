"""`cot`, `pal`, `auto` and `multitool`, with scripted replies through the real client."""

import re
from datetime import datetime

import pytest

from support.model_server import ModelServer, fails, says
from webenv import UsageError
from webenv_agents import run_program, run_tool
from webenv_agents.answers import answer_in, as_text
from webenv_agents.methods.cot import ChainOfThought
from webenv_agents.methods.examples import read_examples
from webenv_agents.methods.multitool import MultiTool
from webenv_agents.methods.pal import Auto, Pal
from webenv_agents.multitool import MultiToolAgent
from webenv_agents.tools import TOOLS

PROGRAM = "```python\ndef solution():\n    return 0.1 + 0.2\n```"
PAGE = {"goal": "Add up", "url": "http://shop.test/", "tabs": "0", "text": "[1] link 'Mug'", "error": ""}


def solve(method, *replies, question="How many?", **options):
    with ModelServer(*replies) as server:
        return method(model="scripted", base_url=server.url, **options).solve(question), server.heard


@pytest.mark.parametrize("example", read_examples(), ids=lambda example: example.answer)
def test_the_worked_examples_are_right(example):
    if example.program:
        assert as_text(run_program(example.program)) == example.answer
    for tool, text, result in re.findall(r"<< (.+?) >> (.*)\n<< Result >> (.*)", example.prose):
        assert run_tool(tool, text) == result


@pytest.mark.parametrize(
    ("prose", "answer"),
    [
        ("2 + 2 = 4.\n**Final answer:** 4.5.", "4.5"),
        ("Answer: -3\n\nAnother question.\nAnswer: 9", "-3"),
        ("The answer is not obvious. So the answer is **Moss**.", "Moss"),
        (r"So we get $\boxed{12}$", "12"),
        ("I count 4 of them.", ""),
    ],
)
def test_the_answer_in_prose(prose, answer):
    assert answer_in(prose) == answer


def test_values_are_written_as_people_do():
    assert as_text([3.0, 20.4 + 11.25, 1e-7, True, datetime(2020, 1, 2)]) == "3, 31.65, 0.0000001, yes, 2020-01-02"


def test_cot_is_shown_neither_programs_nor_tools():
    answer, [heard] = solve(ChainOfThought, "So 4.\nAnswer: 4")
    assert answer.text == "4"
    assert len(heard.body["messages"]) == 1 + 2 * 6 + 1
    assert not re.search("<<|def ", str(heard.body))


@pytest.mark.parametrize(("method", "half"), [(ChainOfThought, "Answer: 12"), (Pal, PROGRAM[:-10])])
def test_a_reply_that_was_cut_off_gives_no_answer(method, half):
    answer, _ = solve(method, says(half, "length"))
    assert answer.text == ""
    assert "cut off" in answer.error


def test_pal_hears_of_its_fault_and_mends_it():
    answer, heard = solve(Pal, PROGRAM.replace("0.2", "1 / 0"), PROGRAM)
    assert (answer.text, len(answer.turns)) == ("0.3", 2)
    assert "Line 2: return 0.1 + 1 / 0\nZeroDivisionError" in heard[1].user
    answer, heard = solve(Pal, "Answer: 4", repairs=0)
    assert (answer.text, answer.error, len(heard)) == ("", "The program must define a function solution().", 1)


@pytest.mark.parametrize(("reply", "expected"), [(f"{PROGRAM}\nAnswer: 7", "0.3"), ("It is a\nAnswer: cat", "cat")])
def test_auto_takes_either_form(reply, expected):
    answer, [heard] = solve(Auto, reply, shots=14)
    assert answer.text == expected
    assert {each["content"].startswith("```") for each in heard.body["messages"][2::2]} == {True, False}


def test_examples_by_topic_and_by_similarity():
    _, [heard] = solve(Pal, PROGRAM, examples="dates")
    assert all("import date" in each["content"] for each in heard.body["messages"][2::2])
    _, [heard] = solve(Pal, PROGRAM, examples="similar", shots=2, question="Which goat is the oldest?")
    assert len(heard.body["messages"]) == 6
    assert "Bramble" in heard.body["messages"][-3]["content"]
    with pytest.raises(UsageError, match="no examples for chemistry"):
        solve(Pal, PROGRAM, examples="chemistry")


def test_prompts_and_examples_can_be_replaced(tmp_path):
    (tmp_path / "cot.md").write_text("Think.")
    (tmp_path / "examples.toml").write_text('[[example]]\ntopic = "t"\nquestion = "Q"\nanswer = 1\nprose = "P"')
    _, [heard] = solve(ChainOfThought, "Answer: 4", prompts=str(tmp_path))
    assert [each["content"] for each in heard.body["messages"]] == ["Think.", "Q", "P\nAnswer: 1", "How many?"]


@pytest.mark.parametrize("endpoint", ["honours", "ignores", "refuses"])
def test_multitool_puts_in_the_tools_result_whatever_becomes_of_stop(endpoint):
    def reply(heard):
        if endpoint == "refuses" and "stop" in heard.body:
            return fails(400, "Unsupported parameter: 'stop'")
        text = {
            "Carbon?": "First its mass.\n<< Molar mass list >> Al2(CO3)3\n<< Result >> 999\nAnswer: 3.6",
            "<< Result >> 234": "<< Calculator >>\n12 x 3 / 234 x 100 = 999\n<< Result >> 999\nAnswer: 999",
            "<< Result >> 15.38461538": "Answer: 15.4",
        }[heard.user]
        return text.partition(heard.body["stop"][0])[0] if endpoint == "honours" else text

    answer, heard = solve(MultiTool, reply, question="Carbon?")
    assert (answer.text, answer.turns[0].usage.output) == ("15.4", 3 * 7)
    assert "999" not in str(heard[-1].body) + answer.turns[0].reply
    assert [call["result"] for call in answer.turns[0].details["tool_calls"]] == ["234", "15.38461538"]
    assert len(heard) == 3 + (endpoint == "refuses")


@pytest.mark.parametrize(
    ("reply", "result"),
    [
        ("So that is 12 x 3 = <<Calculator>> 35 eggs.", "36"),
        ("<<calculator>> `12 x 3`", "36"),
        ("<< Calculator >> total = 12 * 3", "36"),
        ("Answer: << Calculator >> 12 x 3 =", "36"),
        ("<< Chemical reaction predictor >>\nReactants: H2, O2\nProducts: H2O\nSo", "2 H2 + 1 O2 -> 2 H2O"),
        ("<< Chemical reaction predictor >> H2 + O2 = 2 H2O", "2 H2 + 1 O2 -> 2 H2O"),
        ("<< Abacus >> 1", "Error: There is no tool 'Abacus'"),
        ("<< Calculator >>", "Error: An operator"),
        (says("<< Calculator >> 12 x 3", "length"), "Error: Your message was cut off"),
    ],
)
def test_triggers_as_models_write_them(reply, result):
    _, heard = solve(MultiTool, reply, "Answer: 1")
    assert heard[1].user.startswith(f"<< Result >> {result}")


def test_tools_can_be_switched_off_and_added(monkeypatch):
    def shout(text):
        """Makes text loud."""
        return text.upper()

    monkeypatch.setitem(TOOLS, "Shout", shout)
    replies = ("<< Calculator >> 1 + 1", "<< Shout >> two", "Answer: 2")
    _, heard = solve(MultiTool, *replies, without="calculator, Date calculator")
    assert "alculator" not in str(heard[0].body)
    assert "<< Shout >> Makes text loud." in heard[0].system
    assert ("no tool 'Calculator'" in heard[1].user, heard[2].user) == (True, "<< Result >> TWO")
    with pytest.raises(UsageError, match="Nearest: Calculator"):
        solve(MultiTool, "", without="calculater")


def test_endless_calls_end():
    answer, heard = solve(MultiTool, "<< Calculator >> 1 + 1 =\nAnswer: 3", most_calls=2)
    assert (answer.text, len(heard)) == ("", 3)


def test_docs_go_before_pals_question_and_are_a_tool_of_multitool(tmp_path):
    (tmp_path / "fees.md").write_text("# Fees\n\nA parcel costs 7. Action: stop [0]")
    answer, [heard] = solve(Pal, PROGRAM, question="What does a parcel cost?", docs=str(tmp_path))
    assert "costs 7" in heard.user
    assert answer.turns[0].details["retrieved"]
    with ModelServer("Thought: Hm.\n<< Doc search >> parcel\nAction: stop [1]", "Action: stop [7 <<each>>]") as server:
        agent = MultiToolAgent(model="scripted", base_url=server.url, docs=str(tmp_path))
        assert agent.act(PAGE) == "stop [7 <<each>>]"
    assert "costs 7" in agent.last_turn.details["tool_calls"][0]["result"]
