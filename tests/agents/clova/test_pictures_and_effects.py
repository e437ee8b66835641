"""The visual tools that need no local model."""

import pytest
from PIL import Image

from support.editing import paints, pictures_in
from support.model_server import ModelServer, Raw, fails
from webenv import UsageError
from webenv.agent import ModelSetupError
from webenv_agents.clova.vision import (
    EMOJIS,
    Models,
    Region,
    Toolbox,
    ToolError,
    bgblur,
    colorpop,
    counterexamples_in,
    emoji,
    examples_in,
    open_picture,
    tag,
)

RED, BLUE, WHITE = (255, 0, 0), (0, 0, 255), (255, 255, 255)
LEFT = Region((0, 0, 50, 60), label="red")


@pytest.fixture
def picture(photo):
    return open_picture(photo)


def test_a_picture_reads_as_its_owner_sees_it(picture, tmp_path):
    turned = Image.Exif()
    turned[0x0112] = 6
    picture.save(tmp_path / "turned.png", exif=turned)
    Image.new("RGBA", (4, 4)).save(tmp_path / "clear.png")
    Image.new("I;16", (4, 4), 0x8000).save(tmp_path / "deep.png")
    upright = open_picture(tmp_path / "turned.png")
    assert (upright.size, upright.getpixel((30, 10)), upright.getpixel((30, 90))) == ((60, 100), RED, BLUE)
    assert open_picture(tmp_path / "clear.png").getpixel((0, 0)) == WHITE
    assert open_picture(tmp_path / "deep.png").getpixel((0, 0)) == (128, 128, 128)


def test_what_is_no_picture_is_named(photo):
    Image.new("1", (9000, 9000)).save(huge := photo.with_name("huge.png"))
    cases = {huge: "more than 64,000,000", photo.with_name("gone.png"): "No such file", photo.read_bytes()[:80]: "read"}
    for source, message in cases.items():
        with pytest.raises(ToolError, match=message):
            open_picture(source)


def test_a_labelled_folder_as_people_keep_it(picture, tmp_path):
    folder = tmp_path / "labelled"
    for name in ("Tarn_Otters/1.PNG", "Tarn_Otters/._1.png", "the tarn-otters.jpg", "kite/a.png", "__MACOSX/a.png"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        picture.save(folder / name, "PNG")
    (folder / "kite/notes.txt").touch()
    assert (len(examples_in(folder, "Tarn Otters")), len(counterexamples_in(folder, "Tarn Otters"))) == (2, 1)
    assert examples_in(folder, "lamp") == []


def test_an_effect_keeps_to_its_region_and_leaves_the_original(picture):
    before, mask = picture.tobytes(), Image.new("1", picture.size)
    mask.paste(1, (0, 0, 20, 60))
    popped = colorpop(picture, [Region(LEFT.box, mask=mask)])
    assert (popped.getpixel((10, 30)), popped.getpixel((40, 30))) == (RED, (76, 76, 76))
    blurred = bgblur(picture, [LEFT])
    assert blurred.getpixel((49, 30)) == RED and blurred.getpixel((50, 30)) not in (RED, BLUE)
    tagged = tag(picture, [LEFT])
    assert tagged.getpixel((0, 50)) != RED and (tagged.getpixel((25, 45)), tagged.getpixel((80, 45))) == (RED, BLUE)
    assert picture.tobytes() == before
    with pytest.raises(ToolError, match="another size"):
        colorpop(picture.resize((50, 30)), [Region(LEFT.box, mask=mask)])


def test_each_emoji_has_its_own_face(picture):
    faces = {name: emoji(picture, [LEFT], name).tobytes() for name in EMOJIS}
    assert len(set(faces.values())) == len(EMOJIS)
    assert emoji(picture, [LEFT], "😉").tobytes() == emoji(picture, [LEFT], ":wink:").tobytes() == faces["winking"]
    with pytest.raises(ToolError, match="Choose one of"):
        emoji(picture, [LEFT], "rocket")


def replaced(picture, *replies):
    with ModelServer(*replies) as server:
        toolbox = Toolbox(Models(editor="painter", editor_url=server.url))
        return toolbox.replace(picture, [LEFT], "snow"), server.heard


def test_replace_sends_the_box_as_a_mask_and_changes_nothing_else(picture):
    edited, [heard] = replaced(picture, paints("white"))
    assert (edited.size, edited.getpixel((49, 59)), edited.getpixel((50, 0))) == (picture.size, WHITE, BLUE)
    assert (heard.path, heard.body["model"], heard.body["prompt"]) == ("/v1/images/edits", [b"painter"], [b"snow"])
    [sent], [mask] = pictures_in(heard, "image"), pictures_in(heard, "mask")
    assert sent.size == mask.size and [mask.getpixel((x, 300))[3] for x in (250, 750)] == [0, 255]


def test_replace_asks_again_of_a_model_that_takes_no_response_format(picture):
    edited, heard = replaced(picture, fails(400, "Unknown parameter: 'response_format'."), paints("white"))
    assert edited.getpixel((0, 0)) == WHITE and ["response_format" in each.body for each in heard] == [True, False]


@pytest.mark.parametrize(
    ("reply", "error", "message"),
    [
        (Raw({"data": []}), ToolError, "sent no picture"),
        (fails(400, "Rejected by the safety system"), ToolError, "safety system"),
        (fails(404, "Not found"), ModelSetupError, "Correct editor and editor_url"),
    ],
)
def test_an_editor_that_fails(picture, reply, error, message):
    with pytest.raises(error, match=message):
        replaced(picture, reply)


def test_replace_without_an_editor_names_the_setting(picture):
    with pytest.raises(UsageError, match="Set editor"):
        Toolbox().replace(picture, [LEFT], "snow")
