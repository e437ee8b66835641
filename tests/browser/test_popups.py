"""What Chromium would show in a window of its own is shown in the page or kept shut, and holds up no screenshot."""

import html

import numpy as np
import pytest

from webenv.browser import deadlines

SIZES = """<select aria-label=Size onchange="say('changed to ' + value)" onblur="say('blurred')">
    <option>Small<option>Medium<option disabled>Gone<optgroup label=Big><option>Large</select>"""
SHADOWED = f"<p id=host></p><script>host.attachShadow({{mode: 'closed'}}).innerHTML = `{SIZES}`</script>"
PLACES = {
    "page": SIZES,
    "modal dialog": f"<dialog>{SIZES}</dialog><script>$('dialog').showModal()</script>",
    "clipping pane": f"<div style='height: 30px; overflow: hidden'>{SIZES}</div>",
    "shadow root": SHADOWED,
    "frame": f'<iframe srcdoc="{html.escape(f"<script>say = parent.eval(`say`)</script>{SIZES}")}"></iframe>',
}
OPENING_KEYS = ("Space", "Enter", "F4", "Alt+ArrowDown", "Alt+ArrowUp")


@pytest.fixture
def look(browse, monkeypatch):
    """A screenshot that is held up gives a grey picture once the deadline has passed."""
    monkeypatch.setattr(deadlines, "STEP_SECONDS", 10.0)
    return lambda html: browse(html, image="screenshot")


def is_drawn(page):
    return not page.error and page.obs["image"][-1, -1].min() > 200


def click_on(page, name, across=0.5):
    left, top, right, bottom = page.env.box_of(page.find(name).id)
    return page.do(f"click_at [{left + (right - left) * across:.0f}] [{(top + bottom) / 2:.0f}]")


def is_highlighted(page, name):
    _, top, right, bottom = map(int, page.env.box_of(page.find(name).id))
    red, _, blue = page.obs["image"][(top + bottom) // 2, right - 3]
    return red < 80 and blue > 160


@pytest.mark.parametrize("place", PLACES)
def test_a_list_opens_in_the_screenshot_and_a_click_picks_from_it(look, place):
    page = click_on(look(PLACES[place]), "Size")
    assert page.find("Size").states["expanded"] and page.find("Gone").states["disabled"]
    assert is_highlighted(page, "Small")
    click_on(page, "Large")
    assert page.find("Size").states["value"] == "Large" and "option 'Large'" not in page.text
    assert page.text.count("changed to") == 1 and "blurred" not in page.text


def test_keys_open_a_list_and_pick_from_it(look):
    page = look(SIZES)
    for keys in OPENING_KEYS:
        page.reset().do(f"press [{{Size}}] [{keys}]").do("press [ArrowDown]")
        assert is_highlighted(page, "Medium") and "changed" not in page.text, keys
        assert "changed to Medium" in page.do("press [Enter]").text
        assert "expanded" not in page.find("Size").states
    assert "changed to Large" in page.do("press [ArrowDown]").text  # Closed, it has its usual keys again.


@pytest.mark.parametrize(
    ("action", "value"),
    [
        ("press [Escape]", "Small"),
        ("click_at [600] [400]", "Small"),
        ("type [{Note}] [x] [0]", "Small"),
        ("click [{Medium}]", "Medium"),
        ("select [{Size}] [Large]", "Large"),
    ],
)
def test_an_open_list_closes(look, action, value):
    page = look(f"{SIZES}<input aria-label=Note style='margin-left: 200px'>")
    beside = page.env.box_of(page.find("Note").id)[0]
    assert page.do("click [{Size}]").env.box_of(page.find("Note").id)[0] == beside
    page.do(action)
    assert is_drawn(page) and "option 'Medium'" not in page.text and page.find("Size").states["value"] == value
    assert "option 'Medium'" in page.do("click [{Size}]").text


def test_a_long_list_scrolls_and_the_page_does_not(browse):
    options = "".join(f"<option>No. {number}" for number in range(100))
    page = browse(f"<select aria-label=N>{options}</select><p style='height: 3000px'>", viewport_only=True)
    assert "option 'No. 40'" not in page.do("click [{N}]").text
    assert "option 'No. 40'" in page.do("scroll [down]").text and page.env.box_of(page.find("N").id)
    assert "option 'No. 0'" in page.do("scroll [up]").text


def test_each_action_starts_a_new_search_in_a_select(browse):
    page = browse(SIZES).do("press [{Size}] [m]").do("press [l]")
    assert page.find("Size").states["value"] == "Large"


@pytest.mark.parametrize("label", ["<label for=s>Which</label>{}", "<label>Which {}</label>"])
def test_a_click_on_a_selects_label_holds_nothing_up(look, label):
    page = look(label.format(SIZES.replace("<select", "<select id=s"))).do("click_at [20] [18]")
    assert is_drawn(page) and "picker" not in page.text
    assert page.do("press [ArrowDown]").do("press [Enter]").find("Size").states["value"] == "Medium"


def test_a_script_can_open_a_list(look):
    page = look(f"{SIZES}<button onclick=\"$('select').showPicker()\">Open</button>").do("click [{Open}]")
    assert is_highlighted(page, "Small")


PICKS = {
    "date": ("2025-03-14", ["Next month", "April 9, 2025"], "2025-04-09"),
    "time": ("14:30", ["Hour 09", "Minute 05"], "09:05"),
    "datetime-local": ("2025-03-14T14:30", ["March 2, 2025", "Minute 45"], "2025-03-02T14:45"),
    "month": ("2025-03", ["Previous year", "July 2024"], "2024-07"),
    "week": ("2025-W52", ["December 30, 2025"], "2026-W01"),
    "color": ("#336699", ["#ff0055"], "#ff0055"),
}


@pytest.mark.parametrize("kind", PICKS)
def test_a_picker_is_in_the_screenshot_and_clicks_set_its_field(look, kind):
    start, picks, value = PICKS[kind]
    page = look(f"<input type={kind} value={start} aria-label=F onchange=\"say('set to ' + value)\">")
    closed = page.obs["image"]
    assert is_drawn(click_on(page, "F", across=0.93)) and not np.array_equal(page.obs["image"][60:], closed[60:])
    for name in picks:
        click_on(page, name)
    assert page.find("F").states["value"] == value and f"set to {value}" in page.text and "Picker" not in page.text


@pytest.mark.parametrize("place", ["{}", "<dialog>{}</dialog><script>$('dialog').showModal()</script>"])
def test_keys_and_scripts_open_a_picker_and_it_keeps_to_the_fields_limits(look, place):
    field = "<input type=date value=2025-03-14 min=2025-03-10 aria-label=F>"
    page = look(place.format(f"{field}<button onclick=\"$('input').showPicker()\">Open</button>"))
    for action in ("press [{F}] [Space]", "press [{F}] [F4]", "press [{F}] [Alt+ArrowDown]", "click [{Open}]"):
        assert is_drawn(page.do(action)) and page.find("March 9, 2025").states["disabled"], action
        assert "Picker" not in page.do("press [Escape]").text
    assert page.do("click [{Open}]").do("click [{March 10, 2025}]").find("F").states["value"] == "2025-03-10"
    assert "Picker" not in page.do("click [{Open}]").do("click_at [1200] [9]").text


def test_a_click_on_a_part_of_a_date_lets_keys_set_it(look):
    page = click_on(look("<input type=date aria-label=F>"), "F", across=0.1).do("write [03/14/2025]")
    assert page.find("F").states["value"] == "2025-03-14" and "Picker" not in page.text


def test_enter_in_a_date_sends_its_form(browse):
    page = browse("<form method=post><input type=date name=day aria-label=Day><button name=by value=b>Go</button>")
    assert page.do("type [{Day}] [2025-03-14] [1]").lines == [
        "StaticText 'ECHO_day_2025-03-14'",
        "StaticText 'ECHO_by_b'",
    ]


def test_a_list_in_a_frame_without_scripts_is_shut_again(look):
    page = click_on(look(f'<iframe sandbox srcdoc="{html.escape(SIZES)}"></iframe>'), "Size")
    assert is_drawn(page) and "Use: select [id]" in page.text
    assert page.do("select [{Size}] [Large]").find("Size").states["value"] == "Large"


def test_the_browsers_other_windows_hold_nothing_up(look):
    page = look("""<input list=l aria-label=Town><datalist id=l><option>Oslo</datalist><input type=file aria-label=File>
        <select multiple size=1 aria-label=Many><option>A<option>B</select><button onclick=print()>Print</button>""")
    for action in (
        *("click [{Town}]", "press [ArrowDown]", "press [Shift+F10]", "click('2', button='right')"),
        *("click [{File}]", "press [{File}] [Space]", "click [{Many}]", "press [{Many}] [Space]", "click [{Print}]"),
    ):
        assert is_drawn(page.do(action)), action


def test_a_validation_message_is_drawn_whole_at_once(look):
    page = look("<form><input aria-label=Mail required><button>Send</button></form>")
    first = page.do("press [{Mail}] [Enter]").obs["image"]
    assert first[40:60, :150].min() < 100
    assert np.array_equal(page.do("press [Enter]").obs["image"], first)
    assert page.do("wait").obs["image"][40:60, :150].min() > 200


@pytest.mark.parametrize(
    "form",
    [
        "<form><input aria-label=Mail required oninvalid='event.preventDefault()'><button>Send</button>",
        "<form><input aria-label=Mail required><button type=button onclick='form.checkValidity()'>Send</button>",
    ],
)
def test_a_page_that_checks_its_own_form_keeps_the_focus(browse, form):
    page = browse(form).do("click [{Send}]")
    assert page.find("Send").states["focused"] and "did not send" not in page.text
