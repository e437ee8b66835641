import json
import subprocess
import sys
from dataclasses import replace
from io import BytesIO
from itertools import combinations, product

import apsw
import numpy as np
import pytest
from PIL import Image

from webenv._support.cache import read_entry, write_entry
from webenv.errors import UsageError
from webenv.world import Database
from webenv_sites.kit.pictures import (
    COLORS,
    KINDS,
    PATTERNS,
    SCENES,
    Chart,
    Emblem,
    Measured,
    Tagged,
    Traits,
    Writing,
    draw,
    picture_file,
    picture_row,
    picture_url,
    stored_picture,
)
from webenv_sites.kit.pictures.figures import (
    CHART_STYLES,
    EMBLEM_DIVISIONS,
    EMBLEM_SHAPES,
    EMBLEM_SYMBOLS,
    WRITING_STYLES,
)
from webenv_sites.kit.pictures.photo import photograph
from webenv_sites.kit.pictures.shapes import drawing, sources
from webenv_sites.kit.pictures.staging import COMPANIONS, IN_FRONT, LYING_ABOUT, MOST_HIDDEN, stage

MUG = Traits("mug", "red")
KEY = picture_row(MUG)["key"]
NOTE = Writing("note", "Zoë's list", ("Milk\t$1.20", "Call (412) 555-0134"))
CHART = Chart("bar", "Laps", ("Jan", "Feb", "Mar"), (12, 30, 21))
FLAG = Emblem("flag", "red", "white", "plain", "star")
SNAPSHOTS = SCENES[1:]
CLUTTER = {name for names in (*COMPANIONS.values(), *IN_FRONT.values(), *LYING_ABOUT.values()) for name in names}
FIGURES = (NOTE, CHART, FLAG, Tagged(MUG, "$4.50"), Measured(MUG, 12))


@pytest.fixture
def db(tmp_path, monkeypatch):
    monkeypatch.setenv("WEBENV_CACHE", str(tmp_path))
    database = Database(apsw.Connection(":memory:"))
    database.run("CREATE TABLE pictures (key TEXT PRIMARY KEY, traits TEXT NOT NULL)")
    database.insert("pictures", **picture_row(MUG))
    return database


def pixels(traits, size=100):
    return np.asarray(draw(traits, size)).astype(int)


def changed(one, other):
    """Which pixels plainly differ."""
    return abs(one - other).max(axis=2) > 24


def colored(traits, staging, size=100):
    """The pixels that show the subject's colour, in a photo that is staged so."""
    red, blue = (np.asarray(photograph(replace(traits, color=color), size, staging)) for color in ("red", "blue"))
    return changed(red.astype(int), blue.astype(int))


def python(code):
    prelude = "import sys; from webenv_sites.kit.pictures import *; "
    return subprocess.run([sys.executable, "-c", prelude + code], capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"kind": "ketle"}, "Nearest: kettle"),
        ({"color": "gray"}, "grey"),
        ({"pattern": None}, "picture pattern"),
        ({"scene": "moon"}, "picture scene"),
        ({"count": 7}, "from 1 to 6"),
        ({"count": True}, "whole number"),
        ({"view": 3}, "from 0 to 2"),
    ],
)
def test_wrong_traits_are_refused(wrong, message):
    with pytest.raises(UsageError, match=message):
        replace(MUG, **wrong)


def test_keys_are_distinct_and_rows_hold_the_traits():
    every = [Traits(*words, view=view) for *words, view in product(KINDS, COLORS, PATTERNS, range(3))]
    assert len({picture_row(traits)["key"] for traits in every}) == len(every)
    assert Traits(**json.loads(picture_row(MUG)["traits"])) == MUG
    assert KEY == "23829a6f8c5ccb93", "Keys are in the sites' data, so every suite changes with them."
    assert (picture_url("ab"), picture_url("ab", small=True)) == ("/media/ab.jpg", "/media/ab-s.jpg")
    assert picture_url("ab.png", small=True) == "/uploads/ab.png"


def test_seed_data_does_not_load_pillow():
    assert python("picture_row(Traits('mug', 'red')); print('PIL' in sys.modules)") == "False\n"


def test_another_process_draws_the_same_pixels():
    pictures = (Traits("teddy bear", "teal", "dotted", 3, "beach", 1), *FIGURES)
    drawn = python(f"print(*(draw(each, 40).tobytes().hex() for each in {pictures!r}))")
    assert drawn.split() == [draw(each, 40).tobytes().hex() for each in pictures]


def test_every_drawing_has_a_name_in_the_traits():
    parts = {"scene": SCENES[1:], "outline": EMBLEM_SHAPES, "division": EMBLEM_DIVISIONS[1:], "symbol": EMBLEM_SYMBOLS}
    named = {*KINDS, *CLUTTER, "emblem disc", *(f"{name} {part}" for part in parts for name in parts[part])}
    scenery = {
        name for kind in KINDS[:40] for scene in SCENES for name in stage(Traits(kind, "red", scene=scene)).scenery
    }
    assert set(sources()) == named | scenery


def test_no_clutter_is_a_kind_or_takes_the_colour_of_a_subject():
    assert CLUTTER.isdisjoint(KINDS)
    assert {shape.paint for name in CLUTTER for shape in drawing(name)}.isdisjoint(("body", "plain", "deep", "pale"))


@pytest.mark.parametrize("kind", KINDS)
def test_colour_and_pattern_show_on_every_kind(kind):
    plain = Traits(kind, "red")
    red, coloured = pixels(plain), colored(plain, stage(plain))
    assert coloured.mean() > 0.045
    assert np.median(red[coloured], axis=0).argmax() == 0
    for pattern in PATTERNS[1:]:
        assert 0.04 < changed(red, pixels(Traits(kind, "red", pattern))).sum() / coloured.sum() < 0.5


@pytest.mark.parametrize(
    ("trait", "values"),
    [("kind", KINDS), ("color", COLORS), ("pattern", PATTERNS), ("scene", SCENES), ("view", range(3))],
)
def test_each_value_of_a_trait_looks_different(trait, values):
    pictures = {value: pixels(replace(MUG, **{trait: value}), 60) for value in values}
    assert [(a, b) for a, b in combinations(values, 2) if changed(pictures[a], pictures[b]).mean() < 0.05] == []


@pytest.mark.parametrize("kind", KINDS)
def test_a_snapshot_hides_some_of_its_subject_and_never_much(kind):
    shares = []
    for place, scene in enumerate(SNAPSHOTS, KINDS.index(kind)):
        traits = Traits(kind, COLORS[place % len(COLORS)], scene=scene, view=place % 3)
        staging = stage(traits)
        seen, whole = colored(traits, staging), colored(traits, replace(staging, in_front=()))
        assert seen.mean() > 0.025
        shares.append(1 - seen.sum() / whole.sum())
    assert 0.02 < max(shares) <= MOST_HIDDEN


@pytest.mark.parametrize(("count", "view", "scene"), list(product(range(2, 7), range(3), ("studio", "room", "beach"))))
def test_each_of_a_group_stands_apart_within_the_picture_and_mostly_shows(count, view, scene):
    traits = Traits("ball", "red", count=count, scene=scene, view=view)
    staging = stage(traits)
    alone = [colored(traits, replace(staging, subjects=(each,), in_front=())) for each in staging.subjects]
    seen = colored(traits, staging)
    assert (len(alone), staging.beside) == (count, ())
    assert sum(alone).max() == 1
    assert not (seen[[0, -1]].any() or seen[:, [0, -1]].any())
    assert min((seen & ball).sum() / ball.sum() for ball in alone) >= 1 - MOST_HIDDEN


@pytest.mark.parametrize("scene", SNAPSHOTS)
def test_the_light_of_a_snapshot_is_uneven_and_leaves_its_middle_bright_and_white(scene):
    for kind in KINDS:
        light = np.frombuffer(stage(Traits(kind, "white", scene=scene)).light, np.uint8).reshape(9, 3)
        assert light[4].min() > 240
        assert 170 < light.min() < light[4].min() - 10


def test_no_greenery_stands_before_plants():
    stagings = [stage(Traits("potted plant", color, count=3, scene="grass")) for color in COLORS]
    assert {thing.name for staging in stagings for thing in staging.in_front} == {"rocks"}


def test_a_product_shot_has_nothing_beside_or_before_it_but_varies():
    stagings = [stage(Traits("mug", color)) for color in COLORS]
    assert not any(staging.beside or staging.in_front or staging.light for staging in stagings)
    assert len({staging.scenery for staging in stagings}) > 2


def test_photos_that_differ_only_in_pattern_are_staged_alike():
    photo = Traits("tent", "green", scene="snow")
    assert stage(photo) == stage(replace(photo, pattern="dotted")) != stage(replace(photo, color="blue"))


@pytest.mark.parametrize(("small", "side"), [(False, 400), (True, 200)])
def test_a_key_gives_a_jpeg(db, small, side):
    image = Image.open(BytesIO(picture_file(stored_picture(db, KEY), small)))
    assert (image.format, image.size) == ("JPEG", (side, side))


@pytest.mark.parametrize("key", ["", "0" * 16, "../mug"])
def test_an_unknown_key_gives_nothing(db, key):
    assert stored_picture(db, key) is None


def test_the_cache_is_read_and_a_cut_file_is_drawn_again(db, tmp_path):
    jpeg = picture_file(stored_picture(db, KEY))
    (file,) = (tmp_path / "pictures").iterdir()
    write_entry(file, b"kept" + jpeg)
    assert picture_file(stored_picture(db, KEY)) == b"kept" + jpeg
    file.write_bytes(jpeg[:100])
    assert picture_file(stored_picture(db, KEY)) == jpeg == read_entry(file)


def test_the_cache_follows_the_traits_under_a_key(db):
    red = picture_file(stored_picture(db, KEY))
    db.update("pictures", {"key": KEY}, traits=picture_row(Traits("mug", "blue"))["traits"])
    assert picture_file(stored_picture(db, KEY)) != red


def test_pictures_are_served_when_the_cache_cannot_be_written(db, tmp_path, monkeypatch):
    jpeg = picture_file(stored_picture(db, KEY))
    (file,) = (tmp_path / "pictures").iterdir()
    file.unlink()
    file.mkdir()
    assert picture_file(stored_picture(db, KEY)) == jpeg
    assert list(file.parent.iterdir()) == [file]
    (tmp_path / "file").touch()
    monkeypatch.setenv("WEBENV_CACHE", str(tmp_path / "file"))
    assert picture_file(stored_picture(db, KEY)) == jpeg


@pytest.mark.parametrize("figure", FIGURES, ids=lambda figure: type(figure).__name__)
def test_a_figure_comes_back_from_its_row(db, figure):
    db.insert("pictures", **(row := picture_row(figure)))
    assert stored_picture(db, row["key"]) == figure


@pytest.mark.parametrize(
    ("figure", "field", "values"),
    [
        (NOTE, "style", WRITING_STYLES),
        (NOTE, "title", ("Ann", "Änn")),
        (NOTE, "lines", (("Milk\t$1.20",), ("Milk\t$1.70",), ("Silk\t$1.20",), ())),
        (Tagged(MUG, ""), "text", ("$4.50", "$4.80")),
        (Measured(MUG, 12), "length", (12, 14, 120)),
        (Measured(MUG, 12), "side", ("width", "height")),
        (CHART, "style", CHART_STYLES),
        *((replace(CHART, style=style), "values", ((120, 300, 210), (121, 300, 210))) for style in CHART_STYLES),
        (FLAG, "shape", EMBLEM_SHAPES),
        (FLAG, "division", EMBLEM_DIVISIONS),
        (FLAG, "symbol", EMBLEM_SYMBOLS),
    ],
)
def test_each_fact_of_a_figure_shows(figure, field, values):
    pictures = {value: pixels(replace(figure, **{field: value}), 200) for value in values}
    assert [(a, b) for a, b in combinations(values, 2) if changed(pictures[a], pictures[b]).sum() < 8] == []


@pytest.mark.parametrize("style", WRITING_STYLES)
def test_the_longest_writing_stays_within_the_picture(style):
    ink = changed(pixels(Writing(style, "W" * 28, ("W" * 34,) * 8), 200), pixels(Writing(style, "", ("",) * 8), 200))
    assert ink.sum() == ink[10:-10, 10:-10].sum() > 0


@pytest.mark.parametrize(
    ("figure", "wrong", "message"),
    [
        (NOTE, {"style": "poster"}, "picture style"),
        (NOTE, {"lines": ("x",) * 9}, "from 0 to 8"),
        (NOTE, {"title": "x" * 29}, "room for 28"),
        (NOTE, {"title": "東京"}, "Latin letters"),
        (NOTE, {"lines": ("a\nb",)}, "one line"),
        (Tagged(MUG, "$1"), {"photo": replace(MUG, count=2)}, "count must be 1"),
        (Measured(MUG, 12), {"length": 37}, "3 to 9 times"),
        (CHART, {"labels": ("Jan",)}, "labels must be 3"),
        (CHART, {"values": (1, 0, 2)}, "from 1 to 9999"),
        (FLAG, {"symbol": "stars"}, "Nearest: star"),
    ],
)
def test_a_figure_that_could_not_be_read_is_refused(figure, wrong, message):
    with pytest.raises(UsageError, match=message):
        replace(figure, **wrong)
