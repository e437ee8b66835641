"""Each tool on its real model, before and after it learns."""

import pytest
from matplotlib.cbook import get_sample_data
from PIL import Image

from support.editing import paints, pictures_in
from support.model_server import ModelServer
from webenv import UsageError
from webenv_agents.clova.vision import Example, Models, PromptPools, Region, Toolbox
from webenv_agents.clova.vision.regions import overlap
from webenv_sites.kit.pictures import Traits, draw

LEFT, RIGHT = Region((0, 0, 300, 300)), Region((300, 0, 600, 300))
INVENTED = "brenduline"
"""A made-up name for a teapot."""


def photo(kind, color="red", view=0):
    return draw(Traits(kind, color, view=view), 300)


def side_by_side(left, right):
    picture = Image.new("RGB", (600, 300))
    for part, region in ((left, LEFT), (right, RIGHT)):
        picture.paste(part, region.box)
    return picture


SCENE = side_by_side(photo("bicycle", "green"), photo("teapot", "blue"))
TEAPOTS = [Example(photo("teapot", "red")), Example(photo("teapot", "yellow", view=1))]
OTHERS = [photo("lamp"), photo("bicycle")]


@pytest.fixture
def toolbox(tmp_path):
    return Toolbox(prompts=PromptPools(tmp_path))


def sides(regions):
    return ["left" if region.box[2] <= 300 else "right" if region.box[0] >= 300 else "both" for region in regions]


def test_loc_finds_what_is_there(toolbox):
    assert [sides(toolbox.loc(SCENE, name)) for name in ("bicycle", "teapot", "giraffe")] == [["left"], ["right"], []]


def test_facedet_finds_a_face_and_names_nobody(toolbox):
    with Image.open(get_sample_data("grace_hopper.jpg", asfileobj=False)) as portrait:
        [found] = toolbox.facedet(portrait)
    assert found.label == "face" and overlap(found.box, (170, 120, 355, 335)) > 0.5 and toolbox.facedet(SCENE) == []


def test_seg_learns_a_name_and_outlines_the_thing(toolbox):
    assert toolbox.seg(SCENE, INVENTED) == []
    assert toolbox.learn("seg", INVENTED, TEAPOTS, against=OTHERS).kept == 2
    [teapot] = toolbox.seg(SCENE, INVENTED)
    assert sides([teapot]) == ["right"] and overlap(teapot.mask.getbbox(), teapot.box) > 0.7
    assert teapot.mask.getpixel((450, 170)) and not teapot.mask.getpixel(teapot.box[:2])
    assert toolbox.loc(SCENE, INVENTED) == [], "Each tool has a pool of its own."


def test_classify_and_select_learn_a_name_and_keep_the_others(toolbox):
    def classified():
        return [region.label for region in toolbox.classify(SCENE, [LEFT, RIGHT], ["bicycle", "jug", INVENTED])]

    assert classified() == ["bicycle", "jug"]
    assert sides(toolbox.select(SCENE, [LEFT, RIGHT], "green bicycle")) == ["left"]
    for tool in ("classify", "select"):
        assert toolbox.learn(tool, INVENTED, TEAPOTS, against=OTHERS).kept == 2
    assert classified() == ["bicycle", INVENTED]
    [chosen] = toolbox.select(SCENE, [LEFT, RIGHT], INVENTED)
    assert sides([chosen]) == ["right"] and chosen.score > 0.01


def test_vqa_learns_an_answer_for_like_pictures_only(toolbox):
    question, teapot = "what is this?", photo("teapot")
    assert toolbox.vqa(teapot, "what color is the teapot?") == "red"
    before = toolbox.vqa(photo("bicycle"), question)
    assert toolbox.learn("vqa", "samovar", [Example(teapot, question=question, answer="Samovar")]).kept == 1
    assert toolbox.vqa(photo("teapot", view=1), question) == "samovar"
    assert toolbox.vqa(photo("bicycle"), question) == before


def test_replace_sends_a_picture_of_what_it_has_learnt(tmp_path):
    with ModelServer(paints("white")) as server:
        toolbox = Toolbox(Models(editor="painter", editor_url=server.url), PromptPools(tmp_path))
        assert toolbox.learn("replace", INVENTED, TEAPOTS, against=OTHERS).kept == 2
        for name in (INVENTED, "kite"):
            toolbox.replace(SCENE, [LEFT], name)
    assert [len(pictures_in(heard, "image")) for heard in server.heard] == [2, 1]


def test_a_model_that_does_not_fit_names_its_setting(tmp_path):
    with pytest.raises(UsageError, match=r"Cannot load the detector.*Set detector"):
        Toolbox(Models(detector=str(tmp_path))).loc(SCENE, "teapot")
    with pytest.raises(UsageError, match="The matcher must be a model of the type siglip"):
        Toolbox(Models(matcher=Models().detector)).classify(SCENE, None, ["teapot"])
