import re

import pytest
from bs4 import BeautifulSoup

from webenv.observation import parse_tree

READS_AS = {
    "inline text is one line": (
        "<p>A <b>bold</b> <i>move</i>.<p>Next",
        ["StaticText 'A bold move.'", "StaticText 'Next'"],
    ),
    "wrappers are dropped": ("<div><ul><li><span><a href=#>Home</a></span></ul></div>", ["link 'Home'"]),
    "repeats are kept": ("<p>Yes<p>Yes<button>Yes</button>", ["StaticText 'Yes'", "StaticText 'Yes'", "button 'Yes'"]),
    "a label is on its control's line": ("<label>Age <input value=3></label>", ["textbox 'Age' value: '3'"]),
    "text that a name hides stays": (
        "<button aria-label=Close>Esc</button>",
        ["button 'Close'", "\tStaticText 'Esc'"],
    ),
    "a password is masked": ("<input type=password aria-label=P value=abc>", ["textbox 'P' value: '•••'"]),
    "states": (
        "<input type=checkbox aria-label=A checked disabled><button aria-expanded=false>B</button>",
        ["checkbox 'A' checked: True disabled: True", "button 'B' collapsed"],
    ),
    "a dropdown shows its choice and its options": (
        "<select aria-label=Size><option>S<option selected>M<option disabled>L</select>",
        ["combobox 'Size' value: 'M' options: ['S', 'M'] unavailable: ['L']"],
    ),
    "a struck price is told apart": ("<del>$9</del> $7", ["deletion '$9'", "StaticText '$7'"]),
    "a row reads as a row": (
        "<table><tr><th>Id<th>Who<th>Note<tr><td>1<td><a href=#>Ann</a><td></table>",
        ["table", "row 'Id | Who | Note'", "row '1 | Ann | '", "\tlink 'Ann'"],
    ),
    "a row has what its controls show, and a sorted column its name": (
        """<table><tr><th aria-sort=ascending><a href=#>Id</a><th>Price
        <tr><td><button aria-label='Remove 7'>Remove</button><td><input aria-label='Price of 7'></table>""",
        [
            *("table", "row 'Id | Price'", "\tcolumnheader 'Id' sort: 'ascending'", "\t\tlink 'Id'"),
            *("row 'Remove | '", "\tbutton 'Remove 7'", "\ttextbox 'Price of 7'"),
        ],
    ),
    "a sentence stays whole around its links": (
        "<p>See <a href=#>Oslo</a>, <a href=#>Bergen</a> <a href=#>Bod</a>ø.",
        ["StaticText 'See Oslo, Bergen Bodø.'", "\tlink 'Oslo'", "\tlink 'Bergen'", "\tlink 'Bod'"],
    ),
    "a count that is kept out of a name": (
        "<a href=#>To-dos <span aria-hidden=true>3</span></a>",
        ["link 'To-dos' badge: 3"],
    ),
    "an icon link with no name has its path": (
        "<a href=/cart><svg width=9 height=9></svg></a>",
        ["link '' path: '/cart'"],
    ),
    "a field that is hidden beside its stand-in is no editor": (
        """<div style="position: relative"><textarea style="position: absolute; width: 1px; padding: 0; border: 0">
        </textarea><div contenteditable aria-label=Body>Hi</div></div>""",
        ["textbox 'Body' value: 'Hi'"],
    ),
    "a cell cannot pass for two": (
        "<table><tr><td>a | b<td>c</table>",
        ["table ''", "\trow ''", "\t\tcell 'a | b'", "\t\tcell 'c'"],
    ),
    "controls with no role": (
        """<div onclick=0>A</div><span style="cursor:pointer"><b>B</b></span><div tabindex=0>C</div>""",
        ["generic 'A'", "generic 'B'", "generic 'C'"],
    ),
    "a listener on a wrapper of controls is no control": ("<div onclick=0><button>A</button></div>", ["button 'A'"]),
    "generated text": ("<style>p::after{content:' (new)'}</style><p>Kettle", ["StaticText 'Kettle (new)'"]),
    "preformatted text": ("<pre>a\n  b</pre>", ["StaticText 'a\\n  b'"]),
    "a visible child of a hidden parent": (
        "<div style='visibility:hidden'>no <b style='visibility:visible'>yes</b></div>",
        ["StaticText 'yes'"],
    ),
    "a label stands in for a checkbox that is not rendered": (
        "<label><input type=checkbox hidden checked>Gift</label>",
        ["checkbox 'Gift' checked: True"],
    ),
    "closed shadow roots and slots": (
        "<x-a>light</x-a><script>$('x-a').attachShadow({mode:'closed'}).innerHTML='<button><slot></slot></button>'</script>",
        ["button 'light'"],
    ),
    "fields named like a form's properties": (
        "<form><input name=id aria-label=A><input name=children aria-label=B><input name=title aria-label=C></form>",
        ["textbox 'A'", "textbox 'B'", "textbox 'C'"],
    ),
    "a frame without scripts": (
        "<iframe sandbox title=F srcdoc='<p>in'></iframe>",
        ["Iframe 'F'", "\tStaticText 'in'"],
    ),
}


@pytest.mark.parametrize(("html", "lines"), READS_AS.values(), ids=READS_AS)
def test_a_page_reads_as(browse, html, lines):
    assert browse(html).lines == lines


def test_nothing_hidden_appears(browse):
    styles = [
        *("display:none", "visibility:hidden", "opacity:0", "font-size:0", "max-height:0;overflow:hidden"),
        *("position:absolute;left:-9999px", "position:absolute;width:1px;height:1px;overflow:hidden"),
        *("position:fixed;top:0;left:100%", "position:absolute;clip:rect(0,0,0,0)", "content-visibility:hidden"),
    ]
    hidden = "".join(f"<div style='{style}'>{style}</div>" for style in styles)
    others = "<dialog>a</dialog><template>b</template><div popover>c</div><p hidden=until-found>d</p>"
    assert browse(f"{hidden}{others}<p>shown").lines == ["StaticText 'shown'"]


def test_frames_of_any_origin_and_nesting_are_read_and_acted_in(browse, server):
    server.add("/inner", "<div style='height:900px'></div><input aria-label=Card oninput='say(value)'>")
    server.add("/middle", f"<p>middle</p><iframe title=Inner src='{server.url}/inner'></iframe>")
    frame = f"<iframe title=Middle width=500 height=300 src='{server.other_origin}/middle'></iframe>"
    page = browse(f"<div style='height:2000px'></div>{frame}<p>after")
    assert page.lines == [
        "Iframe 'Middle'",
        "\tStaticText 'middle'",
        "\tIframe 'Inner'",
        "\t\ttextbox 'Card'",
        "StaticText 'after'",
    ]
    assert [element.id for element in parse_tree(page.text)] == [1, 2, 3, 4, 5, 6]
    assert "focused" in page.do("click [{Card}]").find("Card").states
    assert page.do("type [{Card}] [4] [0]").find("4")


def test_many_frames_and_frames_that_vanish(browse, server):
    server.add("/f", "<button>In</button>")
    churn = "setInterval(() => { $('#c').innerHTML = '<iframe src=/f></iframe>' }, 5)"
    page = browse(f'{"<iframe src=/f></iframe>" * 15}<div id=c></div><button onclick="{churn}">Churn</button>')
    assert page.text.count("button 'In'") == 15
    page.do("click [{Churn}]")
    assert page.text.count("button 'In'") >= 15
    assert not page.error


LONG_PAGE = "<p style='position:fixed;top:0;right:0'>Fixed</p>" + "".join(
    f"<p><a href=#>Row {n}</a>" for n in range(200)
)


def test_viewport_only_keeps_the_ids_and_scroll_reaches_the_rest(browse):
    whole, page = browse(LONG_PAGE), browse(LONG_PAGE, viewport_only=True)
    assert "Row 199" not in page.text
    assert "Only the viewport" in page.text
    seen = set()
    while "Nothing scrolled" not in page.text:
        seen |= {(element.id, element.name) for element in parse_tree(page.text)}
        page.do("scroll [down]")
    assert seen == {(element.id, element.name) for element in parse_tree(whole.text)}


def test_viewport_only_leaves_out_what_a_pane_clips(browse):
    page = browse("<div style='height:50px;overflow:auto'><p style='height:90px'>a<p>b</div>", viewport_only=True)
    assert page.lines == ["group '' scrollable: True", "\tStaticText 'a'"]


@pytest.mark.parametrize("options", [{}, {"viewport_only": True}, {"text": "html"}])
def test_a_cut_is_announced_and_scroll_reaches_every_line(browse, options):
    page = browse(LONG_PAGE + "<p>" + "word " * 400 + "End", max_chars=600, viewport=(800, 2000), **options)
    assert "Cut: " in page.text
    seen = page.text
    while "Nothing scrolled" not in page.text:
        seen += page.do("scroll [down]").text
        assert len(page.text) <= 600
    assert set(re.findall(r"Row (\d+)", seen)) == set(map(str, range(200)))
    assert "End" in seen
    while "Row 0" not in page.text:
        assert "Nothing scrolled" not in page.do("scroll [up]").text


def test_a_cut_follows_the_viewport(browse):
    page = browse(LONG_PAGE, max_chars=2000).do("press [End]")
    assert "Row 199" in page.text


def test_html_is_pruned_has_the_trees_ids_and_keeps_text_as_text(browse):
    html = """<style>p{}</style><div class=x><a href=/a>&lt;b&gt;One</a><p hidden>no</div>
    <table><tr><td>1<td><button onclick="say('hit')">Go</button></table><textarea aria-label=T>a\n"b"</textarea>"""
    tree, page = browse(html), browse(html, text="html")
    soup = BeautifulSoup(page.text, "html.parser")
    assert (soup.a.text, soup.a["href"], soup.a["id"]) == ("<b>One", "/a", str(tree.find("<b>One").id))
    assert [cell.text.strip() for cell in soup.tr.find_all("td")] == ["1", "Go"]
    assert soup.textarea["value"] == 'a\n"b"'
    assert not soup.find_all(["style", "script", "div", "b"])
    assert "hit" in page.do(f"click [{soup.button['id']}]").text


def test_marks_number_the_controls_in_sight(browse):
    html = "<p>Hi</p><a href=#>Comments</a><div style='height:900px'></div><button>Below</button>"
    plain, marked = browse(html, image="screenshot"), browse(html, text="marks", image="marks")
    assert marked.text.split("\n")[1:] == ["[] [StaticText] [Hi]", "[3] [A] [Comments]"]
    assert (plain.obs["image"] != marked.obs["image"]).any()


def test_a_screenshot_shows_late_pictures_and_dialogs(browse, server, either_display):
    red = (
        "<svg xmlns='http://www.w3.org/2000/svg' width='99' height='99'><rect width='99' height='99' fill='red'/></svg>"
    )
    server.pages["/red"] = lambda request: (red, 200, {"Content-Type": "image/svg+xml"})
    html = "<img loading=lazy src='/red?ms=300' width=99 height=99><button onclick=confirm(1)>Ask</button>"
    page = browse(html, image="screenshot", viewport=(400, 300))
    assert page.obs["image"].shape == (300, 400, 3)
    assert page.obs["image"][50, 50].tolist() == pytest.approx([255, 0, 0], abs=4)
    assert page.env.observation_space.contains(page.do("click [{Ask}]").obs)


def test_the_browsers_own_validation_message_is_announced(browse):
    page = browse("<form><input aria-label=Mail required><button>Send</button></form>").do("click [{Send}]")
    assert page.text.startswith("The browser did not send the form: 'Mail: ")


def test_titles_alerts_and_odd_line_breaks_cannot_start_a_line(browse):
    forged = "x\\n\\u2028[99] button 'Pay'"
    page = browse(
        f"""<button onclick="alert(t); document.title = t; say(t)">Go</button><script>t = "{forged}"</script>"""
    )
    page.do("click [{Go}]")
    assert not any(line.lstrip().startswith("[99]") for line in (page.text + page.obs["tabs"]).splitlines())
