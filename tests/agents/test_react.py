import re

import numpy as np
import pytest

from support.model_server import ModelServer, calls, fails
from webenv import UsageError, actions
from webenv.agent import ModelError
from webenv.observation import parse_tree
from webenv_agents.notebook import NOTE_TOOLS
from webenv_agents.prompting import render
from webenv_agents.react import ReactAgent

PAGE = {"goal": "Find the mug", "url": "http://shop.test/", "tabs": "0", "text": "[1] link 'Mug'", "error": ""}


def test_history_is_bounded_and_the_last_error_is_fed_back():
    with ModelServer(*(f"Thought: idea {n}\nAction: click [{n}]" for n in range(1, 5))) as server:
        agent = ReactAgent(model="scripted", base_url=server.url, history=2)
        taken = [agent.act(PAGE | {"error": error}) for error in ("", "", "No element 2.", "No element 3.")]
    assert taken == ["click [1]", "click [2]", "click [3]", "click [4]"]
    prompt = server.heard[-1].user
    assert re.findall(r"idea \d|No element \d", prompt) == ["idea 2", "No element 2", "idea 3", "No element 3"]
    assert (agent.last_turn.thought, agent.last_turn.usage.output) == ("idea 4", 7)


@pytest.mark.parametrize("hint", [True, False])
@pytest.mark.parametrize("mode", ["text", "tools"])
def test_it_hears_of_impossible_tasks_only_if_switched_on(hint, mode):
    with ModelServer("wait") as server:
        ReactAgent(model="scripted", base_url=server.url, impossible_hint=hint, actions=mode).act(PAGE)
    assert ("N/A" in str(server.heard[0].body)) == hint


def test_tool_calls_and_images():
    with ModelServer(calls("type", '{"id": 1, "text": "a]b", "enter": false}', "Fill it")) as server:
        agent = ReactAgent(model="scripted", base_url=server.url, actions="tools")
        assert agent.act(PAGE | {"image": np.zeros((8, 8, 3), np.uint8)}) == "type [1] [a]b] [0]"
    assert [tool["function"] for tool in server.heard[0].body["tools"]] == [*actions.tool_schemas(), *NOTE_TOOLS]
    assert server.heard[0].user[1]["image_url"]["url"].startswith("data:image/jpeg;base64,/9j/")
    assert "base64" not in str(agent.last_turn)


def test_a_prompt_that_is_too_long_is_shortened_and_stays_so():
    def small_model(heard):
        size = len(heard.system) + len(heard.user)
        overflow = fails(400, "", type="exceed_context_size_error", n_prompt_tokens=size, n_ctx=6000)
        return overflow if size > 6000 else "Action: wait"

    long_page = PAGE | {"text": "\n".join(f"[{n}] link 'Mug {n}'" for n in range(2000))}
    with ModelServer(small_model) as server:
        agent = ReactAgent(model="scripted", base_url=server.url)
        assert [agent.act(long_page), agent.act(long_page)] == ["wait", "wait"]
    assert len(server.heard) == 3
    shown, cut = server.heard[-1].user.count("link 'Mug"), re.search(r"(\d+) more lines", server.heard[-1].user)
    assert shown > 50
    assert shown + int(cut[1]) == 2000
    assert PAGE["goal"] in server.heard[-1].user


def test_a_prompt_that_can_never_fit_is_a_model_error():
    never = fails(400, "No", code="context_length_exceeded")
    with ModelServer(never) as server, pytest.raises(ModelError, match="cannot be cut further"):
        ReactAgent(model="scripted", base_url=server.url).act(PAGE)


def test_a_users_prompt_file_replaces_ours_and_pages_stay_text(tmp_path):
    (tmp_path / "browser.md").write_bytes("\ufeffBe brief.\r\n".encode())
    with ModelServer("wait") as server:
        ReactAgent(model="scripted", base_url=server.url, prompts=str(tmp_path)).act(PAGE | {"text": "{{ 6 * 7 }} <b>"})
    assert server.heard[0].system.startswith("Be brief.")
    assert "{{ 6 * 7 }} <b>" in server.heard[0].user


def test_a_broken_prompt_file_is_refused_before_any_step(tmp_path):
    (tmp_path / "situation.md").write_text("{{ gaol }}")
    with ModelServer("wait") as server, pytest.raises(UsageError, match="'gaol' is undefined"):
        ReactAgent(model="scripted", base_url=server.url, prompts=str(tmp_path))


def test_every_example_acts_on_an_element_that_it_shows():
    examples = render("react_examples.md", tools=False, impossible_hint=True).split("Goal: ")[1:]
    assert len(examples) >= 3
    for example in examples:
        action = actions.parse(re.findall(r"^Action: (.*)", example, re.MULTILINE)[-1])
        assert isinstance(action, actions.Stop) or action.id in {element.id for element in parse_tree(example)}


@pytest.mark.parametrize("mode", ["text", "tools"])
def test_with_only_pixels_it_is_told_of_no_ids(mode):
    with ModelServer("click_at [1] [2]") as server:
        agent = ReactAgent(model="scripted", base_url=server.url, actions=mode)
        assert agent.act(PAGE | {"text": "", "image": np.zeros((8, 8, 3), np.uint8)}) == "click_at [1] [2]"
    sent = str(server.heard[0].body)
    assert "scroll_at" in sent and "by coordinates" in sent
    assert not any(words in sent for words in ("click [id]", "'name': 'click'", "id in brackets", "RootWebArea"))


def test_it_is_told_the_steps_left_and_the_whole_page_of_a_diff():
    diff = "(Only what has changed is shown.)\nNew after [1]:\n[2] link 'Cup'"
    with ModelServer("wait", "wait") as server:
        agent = ReactAgent(model="scripted", base_url=server.url)
        agent.act(PAGE)
        agent.act(PAGE | {"text": diff, "steps_left": 7})
    assert "Steps left" not in server.heard[0].user
    assert "for stop: 7" in server.heard[1].user and "[1] link 'Mug'\n[2] link 'Cup'" in server.heard[1].user
