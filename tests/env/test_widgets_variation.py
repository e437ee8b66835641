"""Under the variation `widgets`, each form of a widget does what the usual one does."""

from contextlib import contextmanager
from urllib.parse import parse_qs, urlsplit

import pytest

from support.pages import Visitor
from support.playing import errand_at, play, play_errand
from webenv.env.gym_envs import TaskEnv
from webenv.env.variations import widgets
from webenv.env.variations.widget_view import in_usual_widgets
from webenv.observation import parse_tree
from webenv_tasks.kit import enter, read_options, read_pages, read_table

CUSTOMER = "bnorwood56"
ORDERS = "http://shop.test/orders"
CONTACT = "http://shop.test/contact"


@pytest.fixture
def visit(monkeypatch):
    @contextmanager
    def visit(address, viewport=(1280, 720), **forms):
        monkeypatch.setattr(widgets, "_FORMS", {"menus": ("",)} | {name: (form,) for name, form in forms.items()})
        errand = errand_at(address, user=CUSTOMER, max_steps=60)
        with TaskEnv(errand, variation="widgets", image="screenshot", viewport=viewport) as env:
            visitor = Visitor(env, 0)
            visitor.follow = lambda steps: play_errand(env, errand, in_usual_widgets(steps))
            yield visitor

    return visit


def query(visitor):
    return parse_qs(urlsplit(visitor.obs["url"]).query)


def orders_shown(visitor):
    return [each.name for each in parse_tree(visitor.text) if each.role == "link" and each.name.startswith("0000")]


def test_a_searchable_dropdown_is_worked_by_clicks_by_keys_and_by_select(visit):
    with visit(ORDERS, choices="search") as visitor:
        assert "options" not in visitor.find("Status", "combobox").states
        visitor.do("click [{Status}]").do("write [canc]")
        assert [each.name for each in visitor.find("Options").children] == ["Cancelled"]
        visitor.do("press [Enter]")
        assert visitor.find("Status", "combobox").states["value"] == "Cancelled"
        visitor.do("select [{Status}] [Complete]").do("click [{Filter}]")
        assert query(visitor) == {"status": ["complete"]}


def test_a_short_list_becomes_chips_and_a_long_one_a_dropdown(visit):
    with visit("http://shop.test/search?q=kettle", choices="chips") as visitor:
        assert "options" not in visitor.text
    with visit(CONTACT, choices="chips") as visitor:
        visitor.do("click [{Something else}]")
        assert [chip.name for chip in visitor.find("Topic", "listbox").children if chip.states.get("selected")] == [
            "Something else"
        ]
        [form] = [form for form in visitor.env.outcome("").tabs[0].forms if "topic" in form.values]
        assert form.values["topic"] == ("Something else",)


@pytest.mark.parametrize("form", ["", "search", "chips"])
def test_a_solution_reads_and_chooses_options_in_every_form(visit, form):
    def steps(page):
        assert "Something else" in (yield from read_options(page, "Topic"))
        yield from enter(page, {"Topic": "Something else"})
        assert page.find("combobox", "Topic").states["value"] == "Something else"

    with visit(CONTACT, choices=form) as visitor:
        visitor.follow(steps)


def test_a_native_date_field_sends_the_same_value(visit):
    with visit(ORDERS, dates="native") as visitor:
        assert visitor.find("From").role == "Date"
        visitor.do("type [{From}] [2025-03-04] [1]")
        assert query(visitor) == {"from": ["2025-03-04"]}


@pytest.mark.parametrize(("form", "action"), [("more", "click [{Show more results}]"), ("endless", "scroll [down]")])
def test_a_list_grows_in_place_and_back_returns_to_the_page_of_the_row(visit, form, action):
    with visit(ORDERS, paging=form, viewport=(1280, 600)) as visitor:
        first = orders_shown(visitor)
        assert "link 'Next'" not in visitor.text
        grown = orders_shown(visitor.do(action))
        assert (len(grown), grown[: len(first)]) == (2 * len(first), first)
        assert f"1-{len(grown)} of" in visitor.text
        assert not query(visitor)
        visitor.do(f"click [{{{grown[-1]}}}]").do("go_back")
        assert query(visitor) == {"page": ["2"]}
        assert grown[-1] in orders_shown(visitor)


def test_a_solution_reads_each_row_once_however_a_list_is_paged(visit):
    found = {}
    for form in ("", "more", "endless"):

        def steps(page, form=form):
            found[form] = yield from read_pages(page, lambda page: read_table(page, "Orders"))

        # In the tall window, an endless list loads further pages by itself.
        with visit(ORDERS, paging=form, viewport=(1280, 1600)) as visitor:
            visitor.follow(steps)
    assert len(found[""]) > 20
    assert found[""] == found["more"] == found["endless"]


def test_a_late_section_shows_once_it_is_scrolled_to(visit):
    with visit(ORDERS, content="late", viewport=(1280, 240)) as visitor:
        assert not orders_shown(visitor)
        assert orders_shown(visitor.do("hover [{Scroll here to load more}]"))
        assert "Scroll here" not in visitor.text
    with visit(ORDERS, content="late") as visitor:
        assert orders_shown(visitor)


@pytest.mark.parametrize("forms", [{"buttons": "icons"}, {"menus": "top"}])
def test_icons_and_top_menus_change_the_picture_and_no_name(visit, forms):
    with visit(ORDERS) as usual, visit(ORDERS, **forms) as other:
        assert (usual.obs["image"] != other.obs["image"]).any()
        assert usual.lines == other.lines


def test_the_forms_follow_the_seed_and_the_reference_passes_in_each():
    seen = []
    with TaskEnv("shop.reorder", variation="widgets") as env:
        for seed in (0, 1, 2, 3, 4, 5, 0):
            steps = list(play(env, env.reset(seed=seed)[0]))
            assert steps[-1][1] == 1
            seen.append("\n".join(step[0]["text"] for step in steps))
    assert seen[0] == seen[-1]
    assert {"haspopup: 'dialog'" in text for text in seen} == {"] Date '" in text for text in seen} == {True, False}
