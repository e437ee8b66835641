"""The agent on pages made of text, so that each action that it takes can be seen."""

import gc
import textwrap

import psutil
import pytest

from support.model_server import ModelServer, fails
from webenv.agent import ModelError
from webenv_agents.pal.agent import PalAgent
from webenv_agents.pal.subroutines import SUBROUTINES
from webenv_agents.sandbox import interpreter

PAGES = 3


def page(number):
    return f"""[1] RootWebArea 'Orders'
\t[2] button 'Buy'
\t[3] textbox 'Note' value: 'page {number}'
\t[4] combobox 'Status' options: ['Any', 'Paid']
\t[5] table 'Orders'
\t\t[6] row 'Order | Total'
\t\t[7] row 'A{number} | {number}.10'
\t\t\t[8] button 'Cancel'
\t\t[9] row 'B{number} | 0.10'
\t\t\t[10] button 'Cancel'
\t[11] button 'Locked'
\t[12] link 'Next' disabled: {number == PAGES}"""


def code(text):
    text = textwrap.dedent(text).strip()
    return f"```python\n{text}\n```"


def solve(*lines):
    return code("def solve():\n" + "".join(f"    {line}\n" for line in lines))


def observe(number=1, error=""):
    return {"goal": "Tidy up", "url": f"http://shop.test/{number}", "tabs": "", "text": page(number), "error": error}


def play(*replies, **options):
    """The actions of an episode, and the prompts that the model heard."""
    taken, number = [], 1
    with ModelServer(*replies) as server:
        agent = PalAgent(model="scripted", base_url=server.url, **options)
        while not (taken and taken[-1].startswith("stop")):
            number += taken[-1:] == ["click [12]"]
            taken.append(agent.act(observe(number, "It is covered." if taken[-1:] == ["click [11]"] else "")))
            assert len(taken) < 30
    return taken, [f"{heard.system}\n{heard.user}" for heard in server.heard]


def test_loops_sums_and_dates_are_the_interpreters():
    taken, prompts = play(
        code("""
        from datetime import date
        def solve():
            total = 0
            while True:
                total += sum(float(row["Total"]) for row in read_table("Orders"))
                if not next_page():
                    return [total, date.today(), find("textbox", "note")["value"]]
        print(solve())
        """)
    )
    assert taken == ["click [12]", "click [12]", "stop [6.6, 2025-06-17, page 3]"]
    assert len(prompts) == 1
    assert [name for name in SUBROUTINES if f"{name}(" not in prompts[0]] == []


def test_each_exact_subroutine_is_one_step():
    lines = ['goto("/cart")', 'type("Note", 12, enter=True)', 'select("Status", "Paid")', 'act("go_back")']
    taken, _ = play(solve(*lines, 'click("button", "Cancel", within=read_table()[1])'))
    expected = ["goto [http://shop.test/cart]", "type [3] [12] [1]", "select [4] [Paid]", "go_back", "click [10]"]
    assert taken == [*expected, "stop []"]


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("clik(1)", "Line 3: clik(1)\nNameError: name 'clik' is not defined"),
        ("import os", "ImportError: os is not available"),
        ("open('notes')", "no files"),
        ("if", "SyntaxError"),
        ("any(click(each) for each in find_all('button'))", "Use a for loop"),
    ],
)
def test_what_can_be_caught_before_running_costs_no_step(line, told):
    taken, prompts = play(solve("click('button', 'Buy')", line), solve("return 1"))
    assert taken == ["stop [1]"]
    assert told in prompts[1]


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("click('button', 'Bye')", "Nearest: button 'Buy'"),
        ("click('button', 'Cancel')", "2 elements fit"),
        ("click(None)", "Wrong arguments for click(target, name, within)"),
        ("click({'id': 2})", "not an element"),
        ("act('dance')", "Unknown action"),
        ("extract('it', len)", "The type must be"),
        ("while True: pass", "TimeoutError"),
        ("while True: find('button')", "Does a loop never end?"),
        ("[0] * 10**10", "MemoryError"),
        ("return 'a' * 10**6", "too long"),
        ("huge = 10**9999; 1 / 0", "huge = (too large"),
    ],
)
def test_a_fault_is_reported_with_what_was_done(line, told, monkeypatch):
    monkeypatch.setattr(interpreter, "SECONDS", 0.3)
    monkeypatch.setattr(interpreter, "MOST_CALLS", 50)
    taken, prompts = play(solve("click('button', 'Buy')", line), solve("return 1"))
    assert taken == ["click [2]", "stop [1]"]
    assert told in prompts[1]
    assert "effects remain:\nclick('button', 'Buy')" in prompts[1]


def test_the_rest_has_the_variables_and_functions():
    first = """
    def double(n): return 2 * n
    def solve():
        total = 20
        def half(): return total // 2
        next_page()
        click("button", "Locked")
    """
    taken, prompts = play(code(first), solve("total += 1", "next_page()", "return double(total), half()"))
    assert taken == ["click [12]", "click [11]", "click [12]", "stop [42, 10]"]
    assert 'Line 6: click("button", "Locked")\nRuntimeError: It is covered.' in prompts[1]
    assert "total = 20" in prompts[1]
    assert "URL: http://shop.test/2" in prompts[1]


def test_a_whole_program_sent_again_repeats_no_step():
    program = """
    def solve():
        seen = [extract("the title")]
        while True:
            seen.append(read_table()[0]["Order"])
            click(find("button", "Buy"))
            try: click("button", "OK")
            except LookupError: pass
            assert len(seen) != FAILS_AT
            if not next_page():
                return seen
    """
    versions = [code(program.replace("FAILS_AT", count)) for count in "349"]
    taken, prompts = play(versions[0], '"T"', *versions[1:])
    assert taken == ["click [2]", "click [12]", "click [2]", "click [12]", "click [2]", "stop [T, A1, A2, A3]"]
    assert len(prompts) == 4


def test_a_rest_that_starts_as_the_program_did_is_run():
    first = solve("next_page()", "click('button', 'Buy')", "1 / 0")
    assert play(first, solve("next_page()"))[0] == ["click [12]", "click [2]", "click [12]", "stop []"]


def test_an_element_of_an_earlier_page_is_found_again_or_refused():
    lines = ["buy, cancel = find('button', 'Buy'), find('button', 'Cancel')", "next_page()", "click(buy)"]
    taken, prompts = play(solve(*lines, "click(cancel)"), repairs=1)
    assert taken == ["click [12]", "click [2]", "stop []"]
    assert "found on an earlier page" in prompts[1]


def test_it_gives_up_without_claiming_that_the_task_is_impossible():
    taken, prompts = play("I would rather not.", repairs=2)
    assert (taken, len(prompts)) == (["stop []"], 3)


def test_do_is_react_whose_stop_ends_only_the_call():
    taken, prompts = play(solve("return do('turn a page') + '!'"), "Action: click [12]", "Action: stop [turned]")
    assert taken == ["click [12]", "stop [turned!]"]
    assert "Goal: turn a page" in prompts[1]


@pytest.mark.parametrize(("reply", "steps", "told"), [("stop [N/A]", 0, "no way"), ("wait", 2, "within 2 steps")])
def test_do_can_fail(reply, steps, told):
    program = solve("try: do('fly')", "except Exception as error: return str(error)")
    taken, _ = play(program, f"Action: {reply}", do_steps=2)
    assert len(taken) == steps + 1
    assert told in taken[-1]


def test_extract_is_typed_and_asks_again_once():
    taken, prompts = play(solve("return sum(extract('totals', list[float]))"), '["$1"]', "```json\n[1.5, 2]\n```")
    assert taken == ["stop [3.5]"]
    assert "valid number" in prompts[2]
    program = "from datetime import date\ndef solve():\n    return extract('it', dict[str, date | None])['a'].year"
    assert play(code(program), '{"a": "2020-01-02", "b": null}')[0] == ["stop [2020]"]


def test_a_loop_that_only_extracts_is_ended():
    taken, prompts = play(solve("while True: extract('it', int)"), "1", repairs=0)
    assert (taken, len(prompts)) == (["stop []"], 30)


def test_a_program_cannot_swallow_a_model_error():
    with pytest.raises(ModelError):
        play(solve("try: extract('it')", "except Exception: pass"), fails(400, "Down"))


GRAPH = """
PLAN = {"solve": ["note", "price"], "note": ["price"], "price": [], "buy": []}
def solve(note, price): return note
def note(price):
    text = f"costs {price}"
    type("Note", text)
    click("button", "Locked")
def price():
    next_page()
    return read_table()[0]["Total"]
def buy(): click("button", "Buy")
"""


def test_a_graph_runs_in_dependency_order_and_finished_subgoals_stay_so():
    taken, prompts = play(code(GRAPH), code("def note(price): return text"), plan="graph")
    assert taken == ["click [12]", "type [3] [costs 2.10] [0]", "click [11]", "click [2]", "stop [costs 2.10]"]
    assert "price returned '2.10'" in prompts[1]
    mended = GRAPH.replace('click("button", "Locked")', "return text")
    assert play(code(GRAPH), code(mended), plan="graph")[0] == taken


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ('"price": []', '"price": ["note"]', "need each other"),
        ('"buy": []', '"buy": ["solve"]', "need each other"),
        ('"buy": []', '"buy": ["sell"]', "no subgoal sell"),
        ("def buy()", "def sell()", "must define a function buy()"),
        ("def note(price)", "def note()", "It must be note(price)"),
        ("PLAN =", "plan =", "Start with the graph"),
    ],
)
def test_a_bad_graph_costs_no_step(old, new, told):
    taken, prompts = play(code(GRAPH.replace(old, new)), plan="graph", repairs=1)
    assert taken == ["stop []"]
    assert told in prompts[1]


@pytest.mark.parametrize("plan", ["program", "graph"])
def test_the_prompts_own_example_runs(plan):
    def reply(heard):
        if "writing one Python program" in heard.system:
            return heard.system.rpartition("90 days?")[2]
        return '[["Complete", 2], ["Pending", 1]]' if "Extract" in heard.user else "Action: stop []"

    with ModelServer(reply) as server:
        agent = PalAgent(model="scripted", base_url=server.url, plan=plan)
        last = observe(PAGES) | {"text": "[1] link 'Orders'"}
        assert [agent.act(last) for _ in range(2 if plan == "program" else 1)][-1] == "stop [$2.00]"


def test_docs_reach_the_planner_and_the_trace(tmp_path):
    (tmp_path / "tidy.md").write_text("# Tidy up\n\nPress the broom.")
    with ModelServer(solve("pass")) as server:
        agent = PalAgent(model="scripted", base_url=server.url, docs=str(tmp_path))
        agent.act(observe())
    assert "Press the broom." in server.heard[0].user
    assert "Tidy up" in agent.last_turn.details["retrieved"][0]


def test_an_episode_that_runs_out_of_steps_leaves_no_program_waiting():
    def workers():
        return sum(child.name() == "monty" for child in psutil.Process().children())

    gc.disable()
    try:
        with ModelServer(solve("while True: click('button', 'Buy')")) as server:
            before = workers()
            for _ in range(8):
                PalAgent(model="scripted", base_url=server.url).act(observe())
        assert workers() <= before + 3
    finally:
        gc.enable()
