"""Through the runner, the real client and the browser. The replies are scripted, so this measures no model."""

import json

import pytest

from support.model_server import ModelServer
from support.running import BORROW, borrowing, lines, results, run, summary
from webenv import registry


@pytest.fixture
def docs(tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/loans.md").write_text("# Loans\n\nTo borrow something, press its button.")
    (tmp_path / "docs/fines.html").write_text("<h1>Fines</h1><p>Lateness costs pennies.")
    return str(tmp_path / "docs")


def attempt(out, agent, *flags, task=BORROW, reply=lambda heard: borrowing(heard.user)):
    """The exit status, and what the model was told at each step."""
    with ModelServer(reply) as server:
        status = run(out, agent, "--model", "scripted", "--base-url", server.url, "--no-screenshots", *flags, task=task)
    return status, [heard.user for heard in server.heard]


def retrieved(out):
    [result] = results(out)
    return [line["turn"]["details"]["retrieved"] for line in lines(out / result["trace"]) if line["kind"] == "step"]


def test_each_step_shows_the_passages_that_its_trace_names(tmp_path, docs, capsys):
    _, prompts = attempt(tmp_path / "run", "docs", "--docs", docs)
    assert summary(tmp_path / "run")["success_rate"] == 1
    assert all("press its button" in prompt and "pennies" not in prompt for prompt in prompts)
    assert retrieved(tmp_path / "run") == [["loans: Loans"]] * len(prompts)
    assert summary(tmp_path / "run")["settings"]["oracle"] is False
    assert "is a control" not in capsys.readouterr().out


def test_the_manuals_are_searched_again_as_the_page_changes(tmp_path):
    replies = iter(["goto [http://shop.test/contact]", "stop []"])
    attempt(tmp_path, "docs", task="support.shop_errands:wish_for", reply=lambda _: next(replies))
    at_home, at_the_form = retrieved(tmp_path)
    assert at_home[0].startswith("shop/wish-list-and-compare: ")
    assert "shop/contact: Getting in touch" in set(at_the_form) - set(at_home)


def test_without_docs_the_prompts_are_those_of_react(tmp_path):
    assert attempt(tmp_path / "a", "docs", "--agent-arg", "show=nothing") == attempt(tmp_path / "b", "react")


def test_the_oracle_shows_the_labelled_page_and_marks_the_run(tmp_path, docs, capsys):
    labels = tmp_path / "labels.jsonl"
    labels.write_text(json.dumps({"template": registry.template(BORROW).id, "pages": ["fines"]}))
    _, prompts = attempt(tmp_path / "run", "docs-oracle", "--docs", docs, "--agent-arg", f"labels={labels}")
    assert "pennies" in prompts[0] and "press its button" not in prompts[0]
    assert summary(tmp_path / "run")["settings"]["oracle"] is True
    assert "is a control" in capsys.readouterr().out
    assert "is a control" in (tmp_path / "run/report.html").read_text("utf-8")


def test_examples_are_other_goals_that_passed_in_an_earlier_run(tmp_path):
    assert run(tmp_path / "earlier", "reference", "--seeds", "0-3", "--no-screenshots") == 0
    flags = ("--docs", str(tmp_path / "earlier"), "--agent-arg", "show=examples")
    _, [prompt] = attempt(tmp_path / "run", "docs", *flags, reply="stop []")
    goal = prompt.removeprefix("Goal: ").partition("\n")[0]
    assert "(button 'Borrow')\nstop [...]" in prompt
    assert f"Request: {goal}" not in prompt


def test_episodes_that_failed_are_no_examples(tmp_path, capsys):
    run(tmp_path / "earlier", "Idle", "--no-screenshots")
    flags = ("--docs", str(tmp_path / "earlier"), "--agent-arg", "show=examples")
    assert attempt(tmp_path / "run", "docs", *flags) == (2, [])
    assert "No episode passed" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("agent", "flags", "message"),
    [
        ("react", "--docs TMP", "no use for --docs"),
        ("docs", "--docs TMP/missing", "no folder of docs"),
        ("docs", "--agent-arg show=examples", "an earlier run"),
        ("docs", "--agent-arg show=examples --docs TMP", "not a run folder"),
        ("docs-oracle", "", "needs --agent-arg labels="),
        ("docs-oracle", "--agent-arg labels=TMP/other.jsonl", "names no pages for"),
        ("docs-oracle", "--agent-arg labels=TMP/bad.jsonl", "Line 2 of"),
        ("docs-oracle", "--agent-arg template=other", "Unknown agent argument"),
    ],
)
def test_bad_input_halts_the_run(tmp_path, capsys, agent, flags, message):
    (tmp_path / "other.jsonl").write_text('{"template": "other", "pages": ["shop/orders"]}')
    (tmp_path / "bad.jsonl").write_text('\n{"template": "other", "pages": "shop/orders"}')
    assert attempt(tmp_path / "run", agent, *(flag.replace("TMP", str(tmp_path)) for flag in flags.split())) == (2, [])
    assert message in capsys.readouterr().err
