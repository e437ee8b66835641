"""What a program can do with the tools that need no model, and what it is told when it goes wrong."""

from dataclasses import fields

import pytest
from PIL import Image

from support.tutoring import Tutor, program
from webenv.cli import main
from webenv_agents.clova.settings import ClovaOptions
from webenv_agents.clova.tools import TOOLS
from webenv_agents.clova.vision import Models

OPENING = "[p] = goal_pictures()\n"
LEFT = "{'box': [0, 0, 50, 60], 'label': 'red'}"


def results(record):
    return record["turns"][-1]["details"]["results"]


@pytest.mark.parametrize(
    ("value", "answer"),
    [
        ("CROP(p, [10, 10, 40, 30])['width']", "30"),
        ("[CROP_LEFTOF(p, [[20, 0, 40, 20]])['width'], CROP_RIGHTOF(p, [20, 0, 40, 20])['width']]", "30, 70"),
        (f"[CROP_ABOVE(p, {LEFT})['height'], CROP_BELOW(picture=p, boxes=[0, 0, 9, 20])['height']]", "30, 50"),
        (f"COUNT([{LEFT}, {LEFT}])", "2"),
        ("EVAL(\"'many' if n > 1 else word\", n=2, word='few')", "many"),
        ("LIST('colours', 2)", "red, navy blue"),
        (f"TAG(p, [{{'box': [50, 0, 100, 60], 'label': 'blue'}}, {LEFT}])", "red, blue"),
        (f"EMOJI(BGBLUR(p, {LEFT}), {LEFT}, 'wink')", "a picture"),
    ],
)
def test_the_fixed_tools(solve, value, answer):
    tutor = Tutor(program(f"{OPENING}RESULT({value})\nreturn 'never'"), listed="1. red\n\n- navy blue\ngreen")
    assert solve(tutor)["answer"] == answer


def test_an_edit_of_one_picture_is_saved_and_each_step_is_shown(photo, tmp_path, capsys):
    tutor = Tutor(program(f"return COLORPOP(goal_pictures()[1], [{LEFT}])"))
    with tutor.serving() as server:
        flags = ["--image", __file__, "--image", photo, "--save", tmp_path / "saved", "--base-url", server.url]
        assert main(["solve", "--method", "clova", "--model", "m", "Make red pop.", *map(str, flags)]) == 0
    [saved] = (tmp_path / "saved").iterdir()
    with Image.open(saved) as picture:
        assert (picture.getpixel((10, 10)), picture.getpixel((90, 10))) == ((255, 0, 0), (29, 29, 29))
    shown = capsys.readouterr().err
    assert str(saved) in shown and "2. COLORPOP(<picture 2, 100 by 60>, [{'box'" in shown
    assert "The goal has 2 pictures." in tutor.requests("plan")[0] and tutor.plan in tutor.requests("program")[0]


@pytest.mark.parametrize(
    ("line", "image", "told"),
    [
        ("return CROP(p, [0, 0, 5, 5])", "data.jsonl", "data.jsonl cannot be read"),
        ("return p", "data.jsonl", "data.jsonl cannot be read"),
        ("return CROP(p, [])", "photo.png", "2. CROP(<picture 1, 100 by 60>, []) failed: There is no box to crop"),
        ("return CROP(p, [200, 0, 300, 9])", "photo.png", "is empty in this picture"),
        ("return CROP('p', [])", "photo.png", "'p' is not a picture"),
        ("return TAG(p, ['cat'])", "photo.png", "'cat' is not a box"),
        ("return LOC(p)", "photo.png", "Wrong arguments for LOC(picture, name)"),
        ("return ZOOM(p)", "photo.png", "name 'ZOOM' is not defined"),
        ("return EVAL('open(\"photo.png\")')", "photo.png", "a program has no files"),
        ("while True: LIST('cats')", "photo.png", "LIST was called 10 times"),
    ],
)
def test_a_fault_is_a_result_that_reflection_reads(solve, tmp_path, line, image, told):
    tutor = Tutor(program(OPENING + line))
    record = solve(tutor, "--learn", images=[image], memory=tmp_path / "memory", without="local")
    assert (record["status"], record["correct"]) == (0, False) and told in tutor.requests("whole")[0]


def test_a_program_can_catch_a_tools_error(solve):
    record = solve(Tutor(program(f"{OPENING}try:\n    CROP(p, [])\nexcept ValueError:\n    return 'none'")))
    assert record["answer"] == "none" and results(record)[-1] == "3. RESULT('none') gave 'none'"


def test_a_missing_model_halts_and_names_what_to_install(solve, capsys):
    assert solve(Tutor(program(f"{OPENING}try:\n    LOC(p, 'cat')\nexcept Exception:\n    pass"))) == {"status": 1}
    assert "[vision]" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("flags", "arguments", "message"),
    [
        ((), {"images": ["absent.png"]}, "There is no picture at"),
        ((), {"images": [3]}, "not a file's name"),
        ((), {"without": "plans"}, "Nearest: plan"),
        ((), {"memory": "absent"}, "There is no memory at absent"),
        ((), {"labelled": "absent"}, "no folder of labelled pictures"),
        ((), {"retriever": "bm52"}, "Unknown retriever"),
        (("--learn",), {}, "memory=FOLDER"),
        (("--learn",), {"target": None}, "needs feedback"),
        (("--method", "cot"), {}, "takes no pictures"),
    ],
)
def test_bad_input_is_refused_before_the_model_is_asked(solve, capsys, flags, arguments, message):
    tutor = Tutor("")
    assert solve(tutor, *flags, **arguments) == {"status": 2} and not tutor.asked
    assert message in capsys.readouterr().err


def test_the_model_is_told_of_every_tool_and_the_user_can_name_every_model(solve):
    told = solve(Tutor(""))["turns"][0]["prompt"][0]["content"]
    assert len(TOOLS) == 20 and [name for name in TOOLS if name not in told] == []
    assert {field.name for field in fields(Models)} <= ClovaOptions.__optional_keys__
