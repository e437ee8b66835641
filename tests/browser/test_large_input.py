"""However much an action holds, it is done quickly or refused. The deadline of a step is the limit on time."""

import pytest

AREA = "<textarea aria-label=F oninput='document.title = ++count' {}></textarea><script>count = 0</script>"
LINES = "".join(f" <{number}>&amp;\n" for number in range(5000)) + "\n" * 5000 + "end"


def value_in(page):
    assert not page.error
    return page.find("F").states["value"]


@pytest.mark.parametrize(
    "action",
    [f"type [{{F}}] [{LINES}] [0]", f"keyboard_type({LINES!r})", f"keyboard_insert_text({LINES!r})"],
    ids=lambda action: action[:13],
)
def test_ten_thousand_lines_go_in_as_a_few_edits(browse, action):
    page = browse(AREA.format("autofocus")).do(action)
    assert value_in(page) == LINES
    assert int(page.find(None, "RootWebArea").name) <= 3


def test_many_lines_replace_many_lines_in_an_editable_element(browse):
    page = browse("<div contenteditable aria-label=F></div>")
    for text in (LINES, "\n".join(["a  b"] * 10_000)):
        assert value_in(page.do(f"type [{{F}}] [{text}] [0]")) == text


def test_many_lines_keep_to_maxlength_and_can_be_cleared(browse):
    page = browse(AREA.format("maxlength=3000")).do(f"type [{{F}}] [{LINES}] [0]")
    assert page.find("F").states["value"] == LINES[:3000] and "did not take the text" in page.error
    assert "value" not in page.do("clear [{F}]").find("F").states


@pytest.mark.parametrize("unit", ["x", " ", "\t", "word ", "\u0301", "😀", "a中"], ids=ascii)
def test_the_longest_text_can_be_typed_and_read_back(browse, unit):
    text = "a" + unit * (99_000 // len(unit)) + "z"
    page = browse("<textarea aria-label=F oninput='out.textContent = value'></textarea><pre id=out></pre>")
    assert value_in(page.do(f"type [{{F}}] [{text}] [0]")) == text


def test_a_field_takes_no_more_than_the_limit_by_any_means(browse):
    page = browse(AREA.format("")).do("type [{F}] [old] [0]")
    too_many = "\n" * 20_000
    assert "would hold 20,001 lines; the limit is 20,000" in page.do(f"type [{{F}}] [{too_many}] [0]").error
    assert "the limit is 20,000" in page.do(f"keyboard_insert_text({too_many!r})").error
    assert "the limit is 5,000" in page.do(f"type [{{F}}] [{'aא' * 40_000}] [0]").error
    assert page.find("F").states["value"] == "old"
    page.do(f"type [{{F}}] [{'word ' * 18_000}] [0]").do("press [Control+a]").do("press [Control+c]")
    assert len(value_in(page.do("press [Control+v]").do("press [Control+v]"))) == 180_000
    assert "would hold 270,000 characters; the limit is 200,000" in page.do("press [Control+v]").error


def test_too_many_options_for_a_custom_list_are_refused(browse):
    page = browse("<ul role=listbox aria-label=F><li role=option onclick=\"say('hit')\">a</ul>")
    assert "at most 20 options" in page.do("select [{F}]" + " [a]" * 20_000).error
    assert "hit" not in page.text


def test_too_long_a_url_is_refused(browse):
    assert "the limit is 8,000" in browse("").do(f"goto [/echo?q={'x' * 90_000}]").error
