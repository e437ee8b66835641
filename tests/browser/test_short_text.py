"""What keeps an observation short: a tree that says each thing once, diffs, and `find`."""

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from webenv.browser.rendering import Line
from webenv.browser.rendering.tree import as_tree
from webenv.env.gym_envs import TaskEnv
from webenv.observation import apply_diff, parse_tree
from webenv.observation.diffs import diff_of, merge_texts, split_notices
from webenv.solution import Player, play

TITLE = "Pike Glass Kettle, 1.2 L"
CARD = f"""<main><article><h2><a href=#>{TITLE}</a></h2><p>4 stars<p>$50.99</p>
    <button aria-label="Add to cart: {TITLE}">Add</button></article></main><p>Hi"""
NAMES = st.sampled_from(["", "a", TITLE, f"Buy {TITLE}", "it's \"x\"\n[9] link 'y'", "…", "Gone: [2]", "a | b"])
STATES = st.sampled_from([None, {"expanded": False}, {"value": " collapsed"}, {"expanded": False, "current": "page"}])


@st.composite
def pages(draw):
    """The lines of a page. Drawn twice, they share some ids, and mostly in the same order."""
    lines = [Line(0, "RootWebArea", "Page", id=1)]
    for id in sorted(draw(st.sets(st.integers(2, 14))), reverse=draw(st.integers(0, 9)) == 0):
        depth = draw(st.integers(1, lines[-1].depth + 1))
        for role in draw(st.lists(st.sampled_from(["main", "article", "region"]), max_size=2)):
            lines.append(Line(depth, role, draw(NAMES), draw(STATES)))
            depth += 1
        lines += [Line(depth, "StaticText", name) for name in draw(st.lists(NAMES, max_size=2))]
        lines.append(Line(depth, draw(st.sampled_from(["link", "button", "row"])), draw(NAMES), draw(STATES), id=id))
    return lines


def text_of(lines):
    return "\n".join(as_tree(lines, condensed=True))


@given(pages(), st.booleans())
def test_a_tree_reads_back_as_it_was_written(lines, condensed):
    def depth(element):
        return depth(element.parent) + 1 if element.parent else 0

    elements = parse_tree("\n".join(["Alert: 'x'", *as_tree(lines, condensed)]))
    read = [(depth(each), each.role, each.name, each.states, max(each.id, 0)) for each in elements]
    assert read == [(line.depth, line.role, line.name, line.states or {}, line.id or 0) for line in lines]
    assert len({each.id for each in elements}) == len(elements)


@given(st.lists(pages().map(text_of), min_size=2, max_size=4))
def test_diffs_add_up_to_the_tree_one_by_one_and_merged(trees):
    diffs = [f"Alert: 'x'\n{diff_of(before, after)}" for before, after in pairwise(trees)]
    assert [apply_diff(before, diff) for before, diff in zip(trees, diffs, strict=False)] == trees[1:]
    assert apply_diff(trees[0], merge_texts([*diffs, "(Found: no line has 'x'.)"], are_diffs=True)) == trees[-1]


def test_a_card_says_its_title_once_and_has_ids_only_for_what_can_be_used(browse):
    page = browse(CARD)
    assert page.text.split("\n")[1:] == [
        *("main", "article", f"[2] link {TITLE!r}", "'4 stars' '$50.99'", "[3] button 'Add to cart:'…"),
        *("", "", "[4] StaticText 'Hi'"),
    ]
    assert page.find(f"Add to cart: {TITLE}").parent.parent.role == "main"


@pytest.mark.parametrize("script", ["$('main').onclick = () => {}", "addEventListener('pointerup', () => {})"])
def test_what_the_page_listens_to_keeps_its_id(browse, script):
    assert all(each.id > 0 for each in parse_tree(browse(f"{CARD}<script>{script}</script>").text))


def test_a_very_long_list_is_cut_and_its_options_can_be_found_and_chosen(browse):
    page = browse(f"<select aria-label=N>{''.join(f'<option>No. {n}' for n in range(249))}</select>")
    assert len(page.find("N").states["options"]) == 50 and page.find("N").states["more_options"] == 199
    assert page.do("find [no. 248]").find("N").states["options"] == ["No. 248"]
    assert page.do("select [{N}] [No. 248]").find("N").states["value"] == "No. 248"


def test_a_diff_has_only_what_came_went_or_changed(browse):
    script = "a.remove(); say('New')"
    page = browse(f'<p id=a>Old</p><button onclick="{script}">Go</button>' + "<p>Stays" * 20, text="diff")
    assert page.env.step("click [3]")[0]["text"].split("\n") == [
        "(Only what has changed is shown.)",
        "Gone: [2] StaticText 'Old'",
        *("Changed:", "[3] button 'Go' focused: True"),
        *("New after [23]:", "[24] StaticText 'New'"),
    ]
    assert page.env.step("wait")[0]["text"] == "(Nothing on the page has changed.)"
    assert page.env.step("reload")[0]["text"] == page.text


def test_a_diff_of_another_tree_is_refused():
    with pytest.raises(ValueError, match=r"no \[7\]"):
        apply_diff("[1] RootWebArea ''", "(Only what has changed is shown.)\nGone: [7] link 'a'")


@pytest.mark.parametrize("options", [{}, {"viewport_only": True}, {"max_chars": 1500}], ids=str)
def test_the_diffs_of_an_episode_give_its_tree_at_every_step(options):
    with TaskEnv("admin.create_coupon") as env:
        first = env.reset(seed=0)[0]
        player = Player(env.instance.task.solution)
        list(play(player, first, env.step))
    with (
        TaskEnv("admin.create_coupon", **options) as whole,
        TaskEnv("admin.create_coupon", text="diff", **options) as env,
    ):
        whole.reset(seed=0)
        tree = apply_diff("", env.reset(seed=0)[0]["text"])
        for action in ["find [rule]", *player.actions]:
            tree = apply_diff(tree, env.step(action)[0]["text"])
            expected = split_notices(whole.step(action)[0]["text"])[1]
            assert tree == expected or action.startswith("find")


def test_a_restore_gives_the_whole_tree_and_diffs_go_on_from_it():
    with TaskEnv("shop.reorder", text="diff") as env:
        tree = env.reset(seed=0)[0]["text"]
        typing = f"type [{next(each.id for each in parse_tree(tree) if each.role == 'combobox')}] [lamp] [0]"
        tree = apply_diff(tree, env.step(typing)[0]["text"])
        snapshot = env.snapshot()
        later = env.step("press [Escape]")[0]["text"]
        assert env.restore(snapshot)["text"] == tree and env.step("press [Escape]")[0]["text"] == later


def test_find_shows_each_match_with_its_record_and_its_id_works(browse):
    rows = "".join(f"<tr><td>Order {n}<td><button onclick='say({n})'>Ship</button>" for n in range(300))
    page = browse(f"<table aria-label=Orders>{rows}</table>", viewport_only=True).do("find [ORDER  277]")
    assert page.text.split("\n")[0] == "(Found: 1 line has 'ORDER  277'.)"
    assert [each.name for each in parse_tree(page.text)] == ["", "Orders", "Order 277 | Ship", "Ship"]
    assert page.do("click [{Ship}]").do("find [277]").find("277")
    assert "301 lines have 'order '. These are the first 20." in page.do("find [order ]").text
    assert page.do("find [refund]").text == "(Found: no line has 'refund'.)"
