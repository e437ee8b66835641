import pytest

from support.running import results, run
from support.task_files import run_file, task, with_ids
from webenv import actions
from webenv.actions.browsergym import calls_in


@pytest.mark.parametrize(
    ("call", "ours"),
    [
        ("click('12')", "click [12]"),
        ("# go_back() would be wrong\n```python\nclick(bid='12', button='left')\n```", "click [12]"),
        ("fill('5', 'a (b) # click(\"1\")\\n')", 'type [5] [a (b) # click("1")\n] [0]'),
        ("select_option('5', ['Red', 'Blue'])", "select [5] [Red] [Blue]"),
        ("press('5', 'Control+a')", "press [5] [Control+a]"),
        ("upload_file('5', '/home/me/cv.pdf')", "upload [5] [cv.pdf]"),
        ("mouse_click(10.7, y=20)", "click_at [10] [20]"),
        ("tab_close()", "close_tab"),
        ("noop(500)", "wait"),
        ("send_msg_to_user('''It's 4''')", "stop [It's 4]"),
        ("report_infeasible('No such order')", "stop [N/A]"),
        ("scroll(0,  200)", "scroll(0, 200)"),
    ],
)
def test_a_call_is_read_and_written_back(call, ours):
    assert str(action := actions.parse(call)) == ours and actions.parse(ours) == action


@pytest.mark.parametrize(
    ("call", "said"),
    [
        ("click('a12')", "not an element's id"),
        ("click('1', colour='red')", "it is written click(bid"),
        ("fill('1', name)", "plain strings"),
        ("fill('1', str(2))", "brackets, quotes or commas|plain strings"),
        ("fill('1', 'unclosed)", "brackets, quotes or commas"),
        ("scroll(0, 1e999)", "not a number of pixels"),
        ("keyboard_type('\\ud800')", "surrogate"),
        ("click('1')\nclick('2')", "one call"),
        ("stop [I would click('1')", "stop [answer]"),
    ],
)
def test_a_bad_call_says_why(call, said):
    assert any(words in actions.parse(call).reason for words in said.split("|"))


def test_prose_and_comments_are_skipped():
    reply = "I'll fill it (first): fill('1', 'a)') # then click('9')\nand click('2')."
    assert list(calls_in(reply)) == ["fill('1', 'a)')", "click('2')"]


PAGE = """<input aria-label=Name value=a><input type=checkbox aria-label=Gift checked>
<button style="position: fixed; inset: 0 auto auto 400px; width: 99px; height: 99px">Pad</button>
<input type=file style="position: fixed; top: 200px; left: 400px" onchange="say(this.files[0].name)">
<div style="position: fixed; top: 300px; height: 50px; width: 99px; overflow: auto"
  onscroll="say(`pane ${scrollTop}`)"><div style="height: 999px"></div></div><div style="height: 3000px"></div>
<script>
for (const name of ["dblclick", "auxclick"]) $("button").addEventListener(name, (e) => say(`${name} ${e.button}`));
$("button").onclick = (e) => e.shiftKey && say(`shift ${e.x}`);
onmouseup = (e) => e.x == 700 && say(`dropped ${window.from}`);
onmousedown = (e) => (window.from = e.x);
onscroll = () => say(`page ${scrollY}`);
</script>"""


def test_the_calls_that_have_no_verb_of_ours(browse, tmp_path):
    (tmp_path / "cv.txt").write_text("Me")
    page = browse(PAGE, files=tmp_path / "cv.txt")
    for calls, shown in [
        ("dblclick('<Pad>')", "dblclick 0"),
        ("click('<Pad>', 'middle')", "auxclick 1"),
        ("click('<Pad>', modifiers=['Shift'])", "shift 449"),
        ("keyboard_down('Shift') ; mouse_click(410, 9) ; keyboard_up('Shift')", "shift 410"),
        ("focus('<Name>') ; keyboard_press('End') ; keyboard_type('b') ; keyboard_insert_text('c')", "value: 'abc'"),
        ("check('<Gift>')", "checked: True"),
        ("uncheck('<Gift>')", "checked: False"),
        ("mouse_drag_and_drop(600, 150, 700, 160)", "dropped 600"),
        ("mouse_down(610, 150) ; mouse_up(700, 160)", "dropped 610"),
        ("mouse_upload_file(410, 210, 'cv.txt')", "'cv.txt'"),
        ("scroll_at(20, 310, 0, 120)", "pane 120"),
        ("mouse_move(700, 400) ; scroll(0, 250)", "page 250"),
    ]:
        for call in calls.split(" ; "):
            assert page.do(with_ids(call, page.text)).error == "", call
        assert shown in page.text, calls
    assert "outside the viewport" in page.do("mouse_move(-1, 5)").error


def bid_of(name, obs):
    return next(node["browsergym_id"] for node in obs["axtree_object"]["nodes"][1:] if node["name"]["value"] == name)


class Borrower:
    def obs_preprocessor(self, obs):
        return obs | {"title": obs["goal_object"][0]["text"].split('"')[1]}

    def get_action(self, obs):
        assert obs["screenshot"].shape == (720, 1280, 3) and obs["open_pages_urls"] == (obs["url"],)
        if "Status: out" in obs["dom_object"]["strings"]:
            return "send_msg_to_user('')", {}
        return f"I'll click('{bid_of('Borrow' if obs['last_action'] else obs['title'], obs)}')", {"think": "So."}


def test_an_agent_for_its_observations_does_our_task(tmp_path):
    assert run(tmp_path, f"browsergym:{__file__}:Borrower") == 0
    assert results(tmp_path)[0]["success"]


class Hasty:
    def get_action(self, obs):
        if obs["last_action"]:
            return f"send_msg_to_user({obs['open_pages_titles'][0] + obs['last_action_error']!r})"
        return "\n".join(f"click('{bid_of(name, obs)}')" for name in ("Grow", "Send", "Grow"))


def test_several_calls_keep_their_elements_while_the_page_changes(sites, tmp_path):
    sites.pages["/shop"] = """<button onclick="this.outerHTML = '<a href=/>1</a> <a href=/>2</a>'">Grow</button>
        <button onclick="document.title = 'Sent'">Send</button>"""
    wanted = {"must_include": ["SentThe batch stopped at action 3 of 3"]}
    assert run_file(tmp_path, task(reference_answers=wanted), agent=f"browsergym:{__file__}:Hasty") == 0
    assert results(tmp_path / "run")[0]["success"]


class Resigned:
    def __init__(self, with_notes: bool):
        self.with_notes = with_notes

    def get_action(self, obs):
        return (None, {"think": "No way."}) if self.with_notes else None


@pytest.mark.parametrize("with_notes", [True, False])
def test_an_action_of_none_ends_the_episode(tmp_path, with_notes):
    assert run(tmp_path, f"browsergym:{__file__}:Resigned", "--agent-arg", f"with_notes={with_notes}") == 0
    [result] = results(tmp_path)
    assert (result["end"], result["steps"], result["success"], result["invalid_actions"]) == ("stopped", 1, False, 0)
