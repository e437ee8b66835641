"""Widgets that are more than one native field. An action on one either takes, or says that it did not."""

import pytest

from webenv.observation import parse_tree

# Keeps its own text, draws it in rows beside line numbers, and indents each line that is typed.
EDITOR = """<div id=face style="position: relative; height: 150px; font: 14px/20px monospace">
    <textarea id=keys aria-label=Code
      style="position: absolute; width: 1px; height: 1px; padding: 0; border: 0"></textarea>
    <div id=rows aria-hidden=true></div></div><script>
    let text = "a = 1\\n  b = 2", all = false;
    const row = (line, n) => `<div style="position: absolute; top: ${n * 20}px; white-space: pre">` +
        `<span style="margin-right: 9px">${n + 1}</span><span>${line}</span></div>`;
    const draw = () => (rows.innerHTML = text.split("\\n").map(row).reverse().join(""));
    const put = (more) => { text = (all ? "" : text) + more; all = false; draw(); };
    face.onmousedown = (event) => { event.preventDefault(); keys.focus(); setInterval(() => {}, 500); };
    keys.onkeydown = (event) => { all ||= event.ctrlKey && event.key === "a"; if (event.key === "Backspace") put(""); };
    keys.oninput = () => { put(keys.value.replaceAll("\\n", "\\n  ")); keys.value = ""; };
    draw();</script>"""
PASTES = """<script>
    keys.onpaste = (event) => { event.preventDefault(); put(event.clipboardData.getData("text")); }</script>"""


def test_an_editor_is_read_without_its_line_numbers_and_replaced_by_pasting(browse):
    page = browse(EDITOR + PASTES)
    assert page.lines == ["textbox 'Code' value: 'a = 1\\n  b = 2'"]
    page.do("type [{Code}] [if x:\n  y\nz] [0]")
    assert (page.find("Code").states["value"], page.error) == ("if x:\n  y\nz", "")
    assert "settled" not in page.text
    assert "value" not in page.do("clear [{Code}]").find("Code").states


def test_an_editor_that_changes_the_text_is_reported(browse):
    assert "did not take the text" in browse(EDITOR).do("type [{Code}] [if x:\ny] [0]").error


SPOILT = {
    "cut short": ("<input maxlength=3", "abcdef", 'reads "abc"'),
    "filtered": ("<input oninput=\"value = value.replace(/\\d/g, '')\"", "a1b2", 'reads "ab"'),
    "no number": ("<input type=number", "many", 'reads ""'),
    "put back later": ("<input value=old oninput=\"setTimeout(() => value = 'old', 200)\"", "new", 'reads "old"'),
    "another amount": ("<input oninput=\"value = (value.replace('.', '') / 100).toFixed(2)\"", "1250", '"12.50"'),
    "keys refused": ("<div contenteditable onbeforeinput='return false'", "text", 'reads ""'),
    "a date put back": ("<input type=date onchange=\"value = '2025-01-01'\"", "2025-03-14", '"2025-01-01"'),
    "a password": ("<input type=password maxlength=2", "secret", 'reads "••"'),
}


@pytest.mark.parametrize(("field", "text", "cause"), SPOILT.values(), ids=SPOILT)
def test_text_that_did_not_take_is_an_error(browse, field, text, cause):
    assert cause in browse(f"{field} aria-label=F>").do(f"type [{{F}}] [{text}] [0]").error


def test_a_form_is_not_sent_with_text_that_did_not_take(browse, server):
    page = browse("<form method=post><input name=q maxlength=3 aria-label=F></form>").do("type [{F}] [abcdef]")
    assert "did not take" in page.error and ("POST", "/") not in server.requests


@pytest.mark.parametrize(
    ("script", "notice"),
    [
        ("value = value.toUpperCase().replace(/(\\w\\w)(\\w)/, '$1-$2')", 'now reads "AB-1"'),
        ("value.length > 2 && setTimeout(() => value = '')", "was emptied by the page"),
    ],
)
def test_text_that_the_page_formats_or_uses_up_is_only_noted(browse, script, notice):
    page = browse(f'<input aria-label=F oninput="{script}">').do("type [{F}] [ab1] [0]")
    assert notice in page.text.split("\n")[0] and not page.error


def test_a_field_that_gives_way_to_another_on_focus(browse):
    page = browse("""<input aria-label=Shown
        onfocus="hidden = true; real.hidden = false; setTimeout(() => real.focus())">
        <input id=real aria-label=Real value=1 hidden>""").do("type [{Shown}] [25] [0]")
    assert (page.find("Real").states["value"], page.error) == ("25", "")


def test_a_cell_that_a_double_click_opens_is_typed_into(browse):
    page = browse("""<div role=grid><div role=row><div role=gridcell tabindex=-1>Bolts</div>
        <div role=gridcell tabindex=-1
        ondblclick="innerHTML = '<input value=14 onchange=say(value)>'; firstChild.focus()"
        >14</div></div></div>""")
    assert "StaticText '9'" in page.do("type [{14}] [9]").text
    assert "no field took the focus" in page.do("type [{Bolts}] [9]").error


def test_a_click_waits_for_the_request_that_leaving_a_field_has_started(browse):
    page = browse("""<input aria-label=Q onchange="fetch('/delay?ms=300').then(() => window.known = value)">
        <button onclick="say(`sent ${window.known}`)">Add</button>""")
    assert "'sent 5'" in page.do("type [{Q}] [5] [0]").do("click [{Add}]").text


def test_write_adds_at_the_focus_in_any_frame_and_presses_no_enter(browse, server):
    page = browse("<iframe srcdoc='<form method=post><input aria-label=Q value=ab></form>'></iframe>")
    assert "takes no text" in page.do("write [x]").error
    page.do("press [{Q}] [End]").do("write [c\nd]")
    assert (page.find("Q").states["value"], page.error) == ("abc d", "")
    assert not any(method == "POST" for method, _ in server.requests)


def dropdown(on_pick, options="<p role=option>Red<p role=option>Dark red"):
    return f"""<div id=box role=combobox aria-label=Color aria-controls=list
        onclick="list.hidden = false">Dark red</div>
        <div id=list role=listbox hidden onclick="hidden = true; {on_pick}">{options}</div>"""


@pytest.mark.parametrize(
    "html",
    [
        dropdown(""),
        dropdown("say('Saving failed')"),
        "<select aria-label=Color onchange='selectedIndex = 0'><option>Dark red<option>Red</select>",
    ],
    ids=["ignored", "refused", "native"],
)
def test_a_choice_that_did_not_take_is_an_error(browse, html):
    assert '"Dark red"' in browse(html).do("select [{Color}] [Red]").error


def test_a_dropdown_with_no_roles_at_all(browse):
    page = browse("""<p>Red</p><div id=box onclick="list.hidden = false">Choose</div>
        <ul id=list hidden onclick="hidden = true; box.textContent = event.target.textContent"><li>Blue<li>Red</ul>""")
    assert page.do("select [{Choose}] [Red]").lines == ["StaticText 'Red'", "generic 'Red'"] and not page.error


def test_an_option_far_down_a_virtual_list_is_scrolled_to(browse):
    page = browse(
        dropdown("box.textContent = event.target.textContent", "")
        + """<script>
        list.style = "height: 100px; overflow: auto; position: relative";
        const option = (n) => `<div role=option style="position: absolute; top: ${n * 20}px">No. ${n}</div>`;
        const draw = () => (list.innerHTML = "<div style='height: 2000px'></div>" +
            [0, 1, 2, 3, 4, 5].map((n) => option(Math.min(99, n + Math.floor(list.scrollTop / 20)))).join(""));
        draw(); list.onscroll = draw;</script>"""
    )
    assert page.do("select [{Color}] [No. 57]").find("Color").states["value"] == "No. 57"
    assert page.do("select [{Color}] [No. 3]").find("Color").states["value"] == "No. 3"
    assert "has no option" in page.do("select [{Color}] [No. 100]").error


ITEMS = "".join(f"<li draggable=true ondragstart='held = this' style='padding: 9px'>{name}" for name in "ABCDE")


@pytest.mark.parametrize(
    ("on_drop", "order", "error"),
    [
        ("item[event.offsetY < item.offsetHeight / 2 ? 'before' : 'after'](held)", "BCDAE", ""),
        ("", "ABCDE", "the page did not change"),
        ("held.nextSibling.after(held)", "BACDE", "came to lie at place 2 of its list, and not at 4"),
    ],
)
def test_a_dragged_item_takes_the_others_place_or_says_so(browse, on_drop, order, error):
    page = browse(f"""<ul ondragover="return false" ondrop="item = event.target; {on_drop}">{ITEMS}</ul>""")
    page.do("drag [{A}] [{D}]")
    assert "".join(each.name for each in parse_tree(page.text)[1:]) == order
    assert error in page.error and bool(error) == bool(page.error)


def test_a_pane_scrolls_sideways(browse):
    page = browse("<div aria-label=Wide style='width: 200px; overflow: auto'><p style='width: 300px'>x</div>")
    assert page.find("Wide").states == {"scrollable": True}
    assert "this is the left edge" in page.do("scroll [{Wide}] [left]").text
    assert "Nothing scrolled" not in page.do("scroll [right]").text
    assert "this is the right edge" in page.do("scroll [{Wide}] [right]").text


def test_a_list_that_moves_by_a_transform_takes_the_wheel(browse):
    page = browse("""<div style="height: 90px; overflow: clip" onwheel="firstChild.textContent = `Row ${event.deltaY}`"
        ><p>Row 0</div>""")
    assert page.do("scroll [{Row 0}] [down]").text.split("\n")[1:] == ["[2] StaticText 'Row 77'"]


def test_a_closed_shadow_root_that_the_server_wrote_is_read_beside_its_slot(browse):
    page = browse("<div><template shadowrootmode=closed><button>In</button><slot></slot></template>Light</div>")
    assert page.lines == ["button 'In'", "StaticText 'Light'"]


def test_write_with_no_field_in_focus_says_so_and_presses_no_button(browse):
    page = browse("<button onclick=\"say('pressed')\">Go</button><script>onkeydown = () => {}</script>")
    assert "takes no text" in page.do("write [ab]").error
    assert "takes no text" in page.do("press [Tab]").do("write [a b]").error and "pressed" not in page.text
    game = browse("<script>onkeydown = (event) => say(event.key)</script>").do("write [ab]")
    assert (game.lines, game.error) == (["StaticText 'a'", "StaticText 'b'"], "")


@pytest.mark.parametrize(
    ("html", "action"),
    [
        ("<div role=combobox aria-label=A {}>Pick</div>", "select [{A}] [x] [y]"),
        ("<div contenteditable aria-label=A {}>Old</div>", "type [{A}] [x]"),
        ("<p {}>A</p><p>B</p>", "drag [{A}] [{B}]"),
        ("<input autofocus onblur=0><button {}>A</button>", "click [{A}]"),
    ],
)
@pytest.mark.parametrize("script", ["location = '/next'", "document.body.replaceChildren('Next')"])
def test_a_page_that_goes_away_at_the_first_press_is_no_fault(browse, server, html, action, script):
    server.add("/next", "Next")
    assert "'Next'" in browse(html.format(f'onmousedown="{script}"')).do(action).text


@pytest.mark.parametrize(("keeps", "error"), [("this.before(value); ", False), ("", True)])
def test_words_that_leave_a_field_must_show_beside_it(browse, keeps, error):
    page = browse(f"""<p>docs <input aria-label=Path oninput="if (value.endsWith('/')) {{ {keeps}value = '' }}">""")
    page.do("type [{Path}] [docs/help/a.txt] [0]")
    assert bool(page.error) == error and ("with the rest beside it" in page.text) != error


@pytest.mark.parametrize("on_paste", ["", "parent.setTimeout(() => textContent = text, 300)"], ids=["never", "late"])
def test_an_editor_that_takes_pasted_text_late_or_never_gets_it_once(browse, on_paste):
    script = f"text = event.clipboardData.getData(`text`); {on_paste}; return false"
    page = browse(f"""<iframe srcdoc="<div contenteditable aria-label=F onpaste='{script}'>Old</div>"></iframe>""")
    assert (page.do("type [{F}] [New] [0]").find("F").states["value"], page.error) == ("New", "")


def test_a_choice_that_the_page_adds_to_is_an_error(browse):
    page = browse("""<select multiple aria-label=Extras onchange="options[2].selected = true">
        <option>Bow<option>Card<option>Insurance</select>""")
    assert 'was changed by the page to "Bow, Insurance"' in page.do("select [{Extras}] [Bow]").error.replace("'", '"')


def test_a_card_is_dropped_on_the_part_of_a_column_that_is_in_sight(browse):
    page = browse("""<div style="display: flex; width: 560px; overflow: clip">
        <section style="flex: 0 0 300px"><button draggable=true>Card</button></section>
        <section aria-label=Done style="flex: 0 0 500px; height: 200px"
            ondragover="return false" ondrop="say('DROPPED')"></section></div>""")
    assert "DROPPED" in page.do("drag [{Card}] [{Done}]").text
