"""What the audit cannot see of visual templates: their cover, the browser's cache, and the grid's columns."""

from io import BytesIO
from pathlib import Path
from random import Random

import numpy as np
import pytest
from PIL import Image

from support.site_client import Client
from webenv import UsageError, registry
from webenv.env.gym_envs import TaskEnv
from webenv.site import find_site, new_world
from webenv.task import VISUAL, Task, template
from webenv.task.sample import sample
from webenv_evaluators import Impossible
from webenv_sites.kit.pictures import Traits, picture_url
from webenv_tasks.forum import visual_posting
from webenv_tasks.forum.records import post_url
from webenv_tasks.forum.visual_albums import hang, member_album
from webenv_tasks.kit.pictures import (
    CLEAR_COLORS,
    DEMANDS,
    colors_unlike,
    near_misses,
    patterned,
    plant_picture,
    visual,
)
from webenv_tasks.shop.visual_choosing import COLUMNS, cart_neighbour

TEMPLATES = [each for site in ("shop", "forum", "cross") for each in registry.templates(site) if VISUAL in each.tags]
GUIDE = (Path(__file__).parents[2] / "docs" / "vision.md").read_text("utf-8")


@pytest.mark.parametrize("demand", DEMANDS)
def test_every_demand_has_a_template(demand):
    assert any(demand in each.tags for each in TEMPLATES)


def test_the_guide_lists_every_template():
    assert [each.id for each in TEMPLATES if f"`{each.id}`" not in GUIDE] == []


def test_a_misspelt_demand_is_refused():
    with pytest.raises(UsageError, match="visual-color"):
        visual("colour")


def test_no_colour_that_a_goal_names_is_near_another():
    for color in CLEAR_COLORS:
        assert {color, *colors_unlike(color, among=CLEAR_COLORS)} == set(CLEAR_COLORS)
    assert {"navy", "teal", "blue"}.isdisjoint(colors_unlike("blue"))


def test_the_first_near_misses_differ_in_one_trait_only():
    for rng in map(Random, range(5)):
        wanted = patterned(rng, "kite")
        misses = near_misses(rng, wanted, 14)
        assert [len(vars(miss).items() - vars(wanted).items()) for miss in misses] == [1] * 6 + [2] * 8
        assert (misses[0].color, misses[1].pattern) == (wanted.color, wanted.pattern)


def test_only_a_picture_whose_key_is_its_hash_may_be_cached():
    site = find_site("forum")
    with new_world((site,), 0) as world:
        seeded = world["forum"].value("SELECT key FROM pictures")
        planted = plant_picture(world["forum"], "here", Traits("mug", "red"))
        assert planted == plant_picture(world["forum"], "here", Traits("hat", "blue"))
        headers = [Client(site, world).get(picture_url(key)).headers["cache-control"] for key in (seeded, planted)]
    assert "immutable" in headers[0]
    assert headers[1] == "no-store"


def showing(color):
    @template(family="forum-look", kind="navigate")
    def look(world, rng):
        (post,) = member_album(world, Random(0), ["pics"]).posts
        hang(world, [post], [Traits("ball", color)])
        return Task(goal="Look.", checks=[Impossible()], start=[post_url(post)])

    return look


def test_the_next_episode_shows_its_own_picture_at_the_same_address():
    with TaskEnv(showing("red"), pictures=True) as env:
        seen = [env.reset(seed=0, options={"task": showing(color)})[0] for color in ("red", "green", "blue")]
    assert len({obs["text"] for obs in seen}) == 1
    assert [np.median(obs["pictures"][0][1][150:250, 150:250], axis=(0, 1)).argmax() for obs in seen] == [0, 1, 2]


def test_an_instance_does_not_depend_on_the_jpeg_encoder(monkeypatch):
    before, encode = sample(visual_posting.post_matching_file, 0), visual_posting.picture_file

    def encode_otherwise(picture):
        Image.open(BytesIO(encode(picture))).save(file := BytesIO(), "JPEG", quality=50)
        return file.getvalue()

    monkeypatch.setattr(visual_posting, "picture_file", encode_otherwise)
    assert sample(visual_posting.post_matching_file, 0).digest == before.digest


def test_a_listing_has_the_columns_that_goals_about_its_grid_assume():
    with TaskEnv(cart_neighbour, image="screenshot") as env:
        screen = env.reset(seed=0)[0]["image"].astype(int)
    # Near its top edge, each photo is an unbroken stretch of the studio's paper.
    paper = np.pad(abs(screen - (243, 244, 246)).max(axis=2) <= 3, ((0, 0), (1, 1)))
    stretches = [np.diff(np.flatnonzero(np.diff(row)))[::2] for row in paper]
    assert max((lengths > 190).sum() for lengths in stretches) == COLUMNS
