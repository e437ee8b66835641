import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from webenv import actions
from webenv.actions import Invalid, Press, Scroll, Select, Stop, Type, parse

ids = st.integers(0, 10**9 - 1)
pixels = st.integers(-(10**9) + 1, 10**9 - 1)
texts = st.text() | st.text(st.sampled_from('[] 01"\\\n,a'))
FIELDS = {
    **dict.fromkeys(("id", "to", "index"), ids),
    **dict.fromkeys(("x", "y", "dx", "dy", "width", "height"), pixels),
    **dict.fromkeys(("text", "file", "url", "question", "answer"), texts),
    "keys": st.from_regex(r"([A-Z][a-z]+\+)*[!-~]", fullmatch=True),
    "enter": st.booleans(),
    "labels": st.lists(texts, max_size=4).map(tuple),
    "direction": st.sampled_from(["up", "down", "left", "right"]),
    "button": st.sampled_from(["left", "right", "middle"]),
    "count": st.integers(1, 3),
    "path": st.lists(st.tuples(pixels, pixels), min_size=2, max_size=5).map(tuple),
}
any_action = st.one_of(
    *(
        st.builds(verb.action, **{name: FIELDS[name] for name in verb.action.__dataclass_fields__})
        for verb in actions.VERBS
    ),
    st.builds(Press, FIELDS["keys"]),
    st.builds(Scroll, FIELDS["direction"]),
    st.builds(actions.ClickAt, pixels, pixels),
    st.just(actions.CloseTab()),
).filter(lambda action: not isinstance(action, actions.Find) or action.text.strip())
brackets = st.lists(st.sampled_from(["[1]", " [-2]", "[3.5]", " []", "[left]", "[x]"])).map("".join)
almost_actions = st.builds(str.__add__, st.sampled_from([verb.name for verb in actions.VERBS]), texts | brackets)


@given(any_action)
def test_printing_then_parsing_gives_the_same_action(action):
    assert parse(str(action)) == action


@given(any_action)
def test_a_tool_call_gives_the_same_action(action):
    name = str(action).split(" ")[0]
    arguments = json.loads(json.dumps(vars(action)))
    assert actions.from_tool_call(name, arguments) == action


@given(almost_actions | st.text(st.characters(exclude_categories=())))
def test_any_text_is_an_action_or_a_reason(text):
    action = parse(text)
    assert action.reason if isinstance(action, Invalid) else parse(str(action)) == action


@pytest.mark.parametrize(
    ("text", "action"),
    [
        ("type [3] [a]", Type(3, "a", True)),
        ("type [3] [0]", Type(3, "0", True)),
        ("type [3] [a] [0]", Type(3, "a", False)),
        ("type [3] [] [1]", Type(3, "", True)),
        ("type [3] [x [1]\n] [0]] [0]", Type(3, "x [1]\n] [0]", False)),
        ("  CLICK[ 12 ]\r\n", actions.Click(12)),
        ("press [1]", Press("1")),
        ("press [1] [Control+]]", Press("Control+]", 1)),
        ("select [2] [Red] [Dark blue]", Select(2, ("Red", "Dark blue"))),
        ('select [2] ["a] [b", "c"]', Select(2, ("a] [b", "c"))),
        ('select [2] [["a", "b"]]', Select(2, ("a", "b"))),
        ("select [2] [12]", Select(2, ("12",))),
        ("scroll down", Scroll("down")),
        ("scroll [4] [Up]", Scroll("up", 4)),
        ('stop [one\ntwo [x] (y) "z" café]', Stop('one\ntwo [x] (y) "z" café')),
        ("stop", Stop("")),
        ("click_at [3.7] [4] [2]", actions.ClickAt(3, 4, "left", 2)),
        ("click_at [3] [4] [RIGHT]", actions.ClickAt(3, 4, "right")),
        ("drag_at [1] [2.5] [3] [4]", actions.DragAt(((1, 2), (3, 4)))),
        ("scroll_at [1] [2] [0] [-300]", actions.ScrollAt(1, 2, 0, -300)),
        ("write [a] [0]", actions.Write("a] [0")),
    ],
)
def test_text_reads_as(text, action):
    assert parse(text) == action


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("click [a]", "click [id]"),
        ("click [1]\nclick [2]", "one action"),
        ("drag_at []", "The path is empty"),
        ("drag_at [1] [2] [3]", "has 3 numbers"),
        ("drag_at" + " [1]" * 202, "2 to 100 points"),
        ("click_at [1] [2] [left] [4]", "[1|2|3]"),
        ("find [ ]", "find [text]"),
        ("stop 12", "stop [answer]"),
        ("__import__('os')", "Unknown action"),
        ("stop [\ud800]", "not valid Unicode"),
        ("stop [" + "x" * 100_000 + "]", "the limit is 100,000"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_what_is_no_action_is_explained(text, reason):
    assert reason in parse(text).reason


def test_half_a_surrogate_pair_is_refused_also_as_a_json_escape():
    assert "Unicode" in parse(r'select [3] ["\ud800"]').reason


@given(st.sampled_from(actions.tool_schemas()), st.data())
def test_any_arguments_of_a_tool_are_an_action_or_a_reason(tool, data):
    values = st.recursive(st.none() | st.booleans() | st.integers() | st.floats() | texts, st.lists, max_leaves=6)
    arguments = data.draw(st.fixed_dictionaries(dict.fromkeys(tool["parameters"]["properties"], values)))
    action = actions.from_tool_call(tool["name"], arguments)
    assert action.reason if isinstance(action, Invalid) else action.verb() == tool["name"]


def test_an_agent_without_ids_is_told_only_the_verbs_that_it_can_use():
    names = {tool["name"] for tool in actions.tool_schemas(ids=False)}
    assert {"click_at", "write", "press", "scroll", "stop"} <= names and not {"click", "type", "upload"} & names
    assert {line.split()[0].rstrip(":") for line in actions.help_text(ids=False).split("\n")} == names
