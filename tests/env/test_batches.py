"""Batches, the count of steps that are left, and ids that stay with their elements."""

import pytest

from support.pages import Visitor
from webenv.env.gym_envs import TaskEnv

FORM = """<input aria-label=Q><button onclick="alert('sent ' + $('input').value)">Send</button>
    <button disabled>Off</button><a href=/next>Next</a>"""


def test_an_element_keeps_its_id_and_a_new_one_gets_the_next(browse):
    toast = "t = document.createElement('p'); t.append('Saved'); document.body.prepend(t); n.textContent++"
    page = browse(f'<p id=n>0</p><button onclick="{toast}">Save</button><button onclick="t.remove()">Hide</button>')
    assert page.do("click [3]").text.split("\n")[1:3] == ["[5] StaticText 'Saved'", "[2] StaticText '1'"]
    assert page.do("click [4]").find("Save").id == 3
    assert page.do("click [5]").error == "[5] is no longer on the page."
    assert page.do("click [3]").find("Saved").id == 6
    assert page.do("reload").text.split("\n")[-1] == "[4] button 'Hide'"


def test_ids_last_through_hiding_frames_dialogs_and_other_tabs(browse):
    page = browse("""<button onclick="a.hidden = !a.hidden">Toggle</button><a id=a href=#>A</a>
        <iframe srcdoc="<button onclick=confirm(1)>In</button>"></iframe>""")
    ids = [page.find(name).id for name in ("A", "In")]
    page.do("click [{Toggle}]").do("click [{In}]").do("click [{OK}]").do("new_tab").do("tab_focus [0]")
    assert [page.do("click [{Toggle}]").find("A").id, page.find("In").id] == ids


def test_a_batch_takes_a_step_for_each_action_and_keeps_all_notices(browse):
    env = browse(FORM, max_steps=9).env
    observation, *_, info = env.step(["type [2] [a] [0]", "click [3]", "type [2] [b] [0]", "click [3]"])
    assert observation["text"].split("\n")[:3] == ["Alert: 'sent a'", "Alert: 'sent b'", "[1] RootWebArea ''"]
    assert (observation["error"], info["steps_left"]) == ("", 5)


@pytest.mark.parametrize(
    ("batch", "error", "steps"),
    [
        (["hover [2]", "click [4]", "click [3]"], "stopped at action 2 of 3: [4] button 'Off' is disabled", 2),
        (["hover [2]", None, "click [3]"], "stopped at action 2 of 3: An action is a string", 2),
        (["click [5]", "click [3]"], "stopped before action 2 of 2: [3] is no longer what you saw", 1),
        (["click [3]"] * 51, "has 51 actions, so none was taken. It may have 1 to 50", 1),
        ([], "has 0 actions", 1),
        ('["click [3]"]', "Give a batch as a list", 1),
    ],
)
def test_a_batch_stops_at_the_first_error(browse, server, batch, error, steps):
    server.add("/next", FORM)
    observation, *_, info = browse(FORM, max_steps=99).env.step(batch)
    assert error in observation["error"] and "Alert" not in observation["text"] and info["steps_left"] == 99 - steps


def test_a_batch_does_not_act_on_a_row_that_now_shows_another_record(browse):
    page = browse("""<button onclick="$('b').textContent = 'Bob'">Sort</button>
        <ul><li><b>Ann</b> <button onclick="say('removed')">Remove</button></ul>""")
    observation = page.env.step(["click [2]", f"click [{page.find('Remove').id}]"])[0]
    assert "no longer what you saw" in observation["error"] and "removed" not in observation["text"]


def test_a_batch_ends_with_its_episode(browse):
    _, _, terminated, truncated, info = browse(FORM, max_steps=2).env.step(["wait", "wait", "stop [x]"])
    assert (terminated, truncated, info["steps_left"]) == (False, True, 0)
    observation, _, terminated, _, info = browse(FORM).env.step(["stop [x]", "click [3]"])
    assert terminated and "Alert" not in observation["text"] and info["steps_left"] is None


def test_steps_left_counts_down_from_the_tasks_budget_and_follows_a_restore():
    with TaskEnv("shop.reorder") as env:
        budget = env.reset(seed=0)[1]["steps_left"]
        assert budget == env.instance.task.max_steps
        Visitor(env, seed=0).do("wait")
        snapshot = env.snapshot()
        assert env.step(["wait", "wait"])[-1]["steps_left"] == budget - 3
        env.restore(snapshot)
        assert env.step("stop []")[-1]["steps_left"] == budget - 2
