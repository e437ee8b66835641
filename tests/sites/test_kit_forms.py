import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from webenv_sites.kit import Form, csv_download, markdown
from webenv_sites.kit.bodies import Sent
from webenv_sites.kit.fields import Checkbox, Choice, Choices, Date, Email, Integer, LongText, Money, Phone, Text

FIELDS = {
    "text": Text("Text", longest=5),
    "long": LongText("Long"),
    "email": Email("Email"),
    "phone": Phone("Phone"),
    "integer": Integer("Integer", least=1, most=9),
    "money": Money("Money"),
    "date": Date("Date"),
    "box": Checkbox("Box"),
    "choice": Choice("Choice", options=(1, 2)),
    "choices": Choices("Choices", options=("a", "b")),
}


def submit(name, text):
    return Form({name: FIELDS[name]}, Sent(((name, text),)))


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("text", " a \t b ", "a b"),
        ("long", "a\r\n\r\n b\r\n", "a\n\n b"),
        ("integer", "09", 9),
        ("money", "$1,234.5", 123450),
        ("money", ".29", 29),
        ("date", "3/4/2025", "2025-03-04"),
        ("date", "Mar 4, 2025", "2025-03-04"),
        ("choice", "2", 2),
        ("box", "", False),
        ("box", "0", False),
        ("box", "On", True),
    ],
)
def test_good_values(name, text, value):
    form = submit(name, text)
    assert form.accepted and form[name] == value


@pytest.mark.parametrize(
    ("name", "text"),
    [
        *[("text", text) for text in (" ", "sixsix", "a\0")],
        *[("integer", text) for text in ("0", "10", "1.0", "²", "9" * 5000)],
        *[("money", text) for text in ("-1", "1.999", "1,00", "NaN", "1e3", "1000000.01")],
        *[("date", text) for text in ("2025-02-30", "0025-01-01", "soon")],
        ("email", "a@b"),
        ("phone", "555"),
        ("choice", "3"),
        ("box", "NaN"),
    ],
    ids=lambda value: repr(value[:12]),
)
def test_bad_values_get_a_message_and_are_kept(name, text):
    form = submit(name, text)
    assert not form.accepted and form.errors[name] and form.entered[name] == text.strip()


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.sampled_from(sorted(set(FIELDS) - {"choices"})), st.text() | st.text("0123456789.,-/$ ", max_size=12))
def test_whatever_is_accepted_reads_back_from_how_it_is_shown(name, text):
    form = submit(name, text)
    assert form.errors or submit(name, FIELDS[name].show(form[name]))[name] == form[name]


def test_several_choices_have_one_order():
    sent = Sent((("choices", "b"), ("choices", "A"), ("choices", "b")))
    assert Form({"choices": FIELDS["choices"]}, sent)["choices"] == ("a", "b")


def test_csv_cells_are_never_formulas():
    cells = ["=A1", " +1", "@x", "-2+3", "\tx", "-2.50", None, "plain"]
    assert csv_download("a.csv", cells, []).body == b"'=A1,' +1,'@x,'-2+3,'\tx,-2.50,,plain\r\n"


def test_markdown_keeps_html_and_script_links_as_text():
    assert markdown("<b>x</b> [y](javascript:z)") == "<p>&lt;b&gt;x&lt;/b&gt; [y](javascript:z)</p>\n"
