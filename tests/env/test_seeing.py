"""Pictures in goals and observations, a task's own viewport, and the labels of marks."""

from contextlib import closing
from dataclasses import replace
from itertools import combinations
from random import Random

import gymnasium as gym
import pytest
from PIL import Image, ImageDraw

from support.gallery import WORKS, red_work
from webenv import UsageError
from webenv.api.encoding import decode_observation, encode_observation
from webenv.browser.rendering.images import place_labels
from webenv.env.gym_envs import TaskEnv
from webenv.observation import TEXTS, parse_tree
from webenv.solution import Player
from webenv.task import PHONE

RED = [255, 0, 0]


def shown_at(viewport):
    return replace(red_work, make=lambda world, rng: replace(red_work.make(world, rng), viewport=viewport))


def test_the_goals_pictures_come_with_any_pixels_and_survive_a_restore():
    with TaskEnv(red_work, image="marks") as env, TaskEnv(red_work) as blind:
        obs, _ = env.reset(seed=0)
        assert obs in env.observation_space
        obs["goal_images"][0][:] = 0
        for seen in (env.step("wait")[0], env.restore(env.snapshot()), env.step("stop []")[0]):
            assert [picture[5, 5].tolist() for picture in seen["goal_images"]] == [RED]
        assert set(blind.reset(seed=0)[0]) == set(TEXTS)


def test_pictures_out_of_sight_are_given_with_their_nearest_element():
    with TaskEnv(red_work, pictures=True) as env:
        obs, _ = env.reset(seed=0)
        assert obs in env.observation_space
        pictures = decode_observation(encode_observation(obs))["pictures"]
        assert len(pictures) == WORKS
        (id,) = [id for id, pixels in pictures if pixels[5, 5].tolist() == RED]
        element = next(element for element in parse_tree(obs["text"]) if element.id == id)
        link = next(each for each in (element, *element.descendants()) if each.role == "link")
        env.step(f"click [{link.id}]")
        assert env.step("stop []")[1] == 1


def test_pictures_pass_through_shared_memory():
    with closing(gym.make_vec("webenv/Task-v0", 1, "async", task="support.gallery:red_work", pictures=True)) as envs:
        obs, _ = envs.reset(seed=0)
        assert obs["goal_images"][0][0][5, 5].tolist() == RED
        assert len(obs["pictures"][0]) == WORKS


def test_a_phone_task_is_narrow_within_an_image_of_the_usual_size():
    with TaskEnv(red_work, image="screenshot") as env:
        for template, width in ((shown_at(PHONE), PHONE[0]), (red_work, 1280)):
            obs, _ = env.reset(seed=0, options={"task": template})
            obs, *_ = env.step(Player(env.instance.task.solution).act(obs))
            assert f"{width} wide" in obs["text"]
            assert obs in env.observation_space
            assert obs["image"][300, width - 20].min() > 240
            assert not obs["image"][:, width:].any()


def test_a_viewport_that_does_not_fit_the_image_is_refused():
    env = TaskEnv(shown_at((1280, 720)), image="screenshot", viewport="800x600")
    with env, pytest.raises(UsageError, match="1280x720"):
        env.reset()


@pytest.mark.parametrize("spread", [0, 40, 600])
def test_no_label_hides_another_however_crowded_the_controls(spread):
    rng = Random(spread)
    corners = [(rng.uniform(0, spread), rng.uniform(0, spread)) for _ in range(120)]
    boxes = {id: (x, y, x + 12, y + 12) for id, (x, y) in enumerate(corners, 2)}
    spots = place_labels(boxes, Image.new("RGB", (1280, 720)))
    assert len(spots) == len(corners)
    for one, other in combinations(spots.values(), 2):
        assert one[2] <= other[0] or other[2] <= one[0] or one[3] <= other[1] or other[3] <= one[1]


def test_a_label_moves_off_the_text_above_its_box():
    image = Image.new("RGB", (400, 200), "white")
    ImageDraw.Draw(image).text((100, 86), "A title that lies just above the link", "black")
    [(_, top, right, _)] = place_labels({7: (100, 100, 160, 116)}, image).values()
    assert (top, right) == (100, 100)
