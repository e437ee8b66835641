"""What a visual goal says is read back from its words, and looked for in the photos of the site's own results."""

import re

import pytest

from support.site_client import Client
from webenv import registry
from webenv.task.sample import idle_verdict, sampled
from webenv_sites.classifieds import SITE
from webenv_sites.classifieds.catalog import CITIES_OF, REGION_OF
from webenv_sites.classifieds.seed.goods import all_goods
from webenv_sites.kit import url
from webenv_sites.kit.pictures import COLORS, stored_picture
from webenv_sites.kit.prose import slugify
from webenv_tasks.kit.pictures import colors_unlike

WORDS = {
    "color": {color: color for color in COLORS},
    "pattern": {"stripes": "striped", "polka dots": "dotted", "checks": "checked"},
    "scene": {"on grass": "grass", "on a beach": "beach", "in the snow": "snow"},
    "kind": {kind: kind for goods in all_goods() if goods.is_mixed for kind in goods.kinds},
}


def named(goal, words):
    (found,) = {word for word in words if re.search(rf"\b{word}\b", goal)}
    return found


def covers(instance):
    """The cover photo of each listing that the goal's category and place find, by the listing's id."""
    goal = instance.task.goal
    place, category = named(goal, [*REGION_OF, *CITIES_OF]), named(goal, [f"under {g.category}" for g in all_goods()])
    query = {"category": slugify(category.removeprefix("under ")), "city" if place in REGION_OF else "region": place}
    page = Client(SITE, instance.world).get(url("/search", **query)).page
    assert not page.select(".pager")
    keys = {card.a["href"].rpartition("/")[2]: card.img["src"][7:-6] for card in page.select(".card")}
    return {number: stored_picture(instance.world["classifieds"], key) for number, key in keys.items()}


@pytest.mark.parametrize(
    ("name", "traits"),
    [
        ("open_by_color_and_pattern", ("color", "pattern")),
        ("save_all_of_color", ("color",)),
        ("rate_by_scene", ("scene",)),
        ("link_to_clear_out", ("kind",)),
    ],
)
def test_just_the_listings_that_the_checks_want_fit_the_goal(name, traits):
    for seed in range(12):
        with sampled(registry.template(f"classifieds.{name}"), seed) as (_, instance):
            wanted = {trait: WORDS[trait][named(instance.task.goal, WORDS[trait])] for trait in traits}
            shown = covers(instance)
            fitting = {number for number, photo in shown.items() if wanted.items() <= vars(photo).items()}
            expected = " ".join(finding.expected for finding in idle_verdict(instance, "").findings)
            assert fitting == {*re.findall(r"listing(?:/|_id )(\d+)", expected)}
            assert bool(fitting) == instance.task.possible
            if color := wanted.get("color"):
                assert {photo.color for photo in shown.values()} <= {color, *colors_unlike(color)}
