"""An ordinary job on each of 20 front-end libraries, by observations and actions alone: `make test-widgets`.

Each script in `pages/` sets its library up, and defines `state()`, which reads the library's own model.
"""

import mimetypes
import re
from pathlib import Path

import pytest

from support.pages import PageServer, Visitor
from webenv._support import loop
from webenv.env.gym_envs import OpenEnv
from webenv.observation import parse_tree

FOLDER = Path(__file__).parent
BUILT = FOLDER / "node_modules" / ".built"
CODE = 'def limits(plan):\n    if plan == "pro":\n        return {"seats": [5, 10]}\n    return None'
JOBS = {}


def job(*names):
    return lambda function: JOBS.update(dict.fromkeys(names, function))


class Worker(Visitor):
    """A visitor for whom any error, and any page that does not settle, is a failure."""

    def do(self, action):
        super().do(action)
        assert not self.error and "had not settled" not in self.text, f"{action}: {self.error}\n{self.text}"
        return self

    def first(self, role, pattern=""):
        found = [each for each in parse_tree(self.text) if each.role == role and re.search(pattern, each.name)]
        assert found, f"no {role} {pattern!r} in:\n{self.text}"
        return found[0]


class Packages(dict):
    """A server's pages, and the files of the installed packages."""

    def __contains__(self, path):
        return super().__contains__(path) or (path.startswith("/node_modules/") and (FOLDER / path[1:]).is_file())

    def __missing__(self, path):
        kind = mimetypes.guess_type(path)[0] or "application/octet-stream"
        return lambda request: ((FOLDER / path[1:]).read_bytes(), 200, {"Content-Type": kind})


@job("select2")
def choose_from_remote_data_and_add_chips(page):
    port, labels = (each for each in parse_tree(page.text) if each.role == "combobox")
    page.do(f"select [{port.id}] [Bremen]").do(f"select [{labels.id}] [bug] [urgent]")
    return ["Bremen", ["bug", "urgent"]]


@job("quill")
def replace_rich_text_and_make_it_bold(page):
    assert page.first("textbox").states["value"] == "Earlier text"
    page.do(f"type [{page.first('textbox').id}] [Milk\nBread] [0]").do("press [Shift+Home]").do("click [{bold}]")
    return [{"insert": "Milk\n"}, {"attributes": {"bold": True}, "insert": "Bread"}, {"insert": "\n"}]


@job("tinymce")
def replace_rich_text_in_a_frame(page):
    page.do(f"type [{page.first('textbox').id}] [Dear Ann,\n\nThe parcel left today.] [0]")
    return "<p>Dear Ann,</p>\n<p>The parcel left today.</p>"


@job("trix")
def replace_rich_text_and_add_to_it(page):
    page.do("type [{Note}] [Milk\nBread] [0]").do("write [ and jam]")
    return "Milk\nBread and jam\n"


@job("codemirror5", "codemirror6", "monaco", "ace")
def read_code_and_replace_it(page):
    editor = page.first("textbox")
    assert editor.states["value"] == "retries = 1\nprint(retries)"
    page.do(f"type [{editor.id}] [{CODE}] [0]")
    assert page.first("textbox").states["value"] == CODE
    return CODE


@job("sortablejs")
def move_an_item_down_its_list_and_another_to_the_next(page):
    page.do("drag [{Wash}] [{Boil}]").do("drag [{Serve}] [{Peel}]").do("drag [{Chop}] [{Shop}]")
    return [["Serve", "Peel", "Boil", "Wash"], ["Chop", "Shop"]]


@job("ag_grid")
def scroll_to_a_row_and_edit_its_cell(page):
    for _ in range(10):
        if "'Part 40'" in page.text:
            break
        page.do(f"scroll [{page.first('gridcell').id}] [down]")
    page.do("type [{1040}] [7]")
    return [["Part 40", 7]]


@job("shoelace")
def fill_in_a_dialog_of_web_components(page):
    page.do("click [{Edit}]").do("type [{Name}] [Lamp] [0]").do("select [{Size}] [Large]").do("click [{Save}]")
    page.do(f"click [{page.first('switch').id}]")
    return ["Lamp", "l", False, True]


@job("antd")
def fill_in_a_form_with_a_virtual_list(page):
    page.do(f"select [{page.first('combobox', 'Depot').id}] [Depot 57]")
    page.do(f"select [{page.first('combobox', 'Goods').id}] [Nuts] [Washers]").do("press [Escape]")
    page.do(f"type [{page.first('textbox', 'Day').id}] [2025-03-14] [0]")
    page.do(f"type [{page.first('spinbutton').id}] [12] [0]").do("click [{Save}]")
    assert "Booking saved" in page.text
    return {"depot": "depot 57", "goods": ["nuts", "washers"], "day": "2025-03-14", "pallets": 12}


@job("bootstrap")
def rename_in_a_modal_that_a_menu_opens(page):
    page.do("click [{Actions}]").do("click [{Rename}]").do("type [{Name}] [Spring sale] [0]").do("click [{Done}]")
    return "Spring sale"


@job("flatpickr")
def pick_a_day_of_another_month(page):
    page.do("click [{Arrival}]").do("select [{Month}] [May]").do("click [{May 21, 2025}]")
    return ["2025-05-21"]


@job("tabulator")
def edit_a_cell_and_sort_by_its_column(page):
    page.do("type [{250}] [9]").do("click [{Stock}]")
    return [["Washers", 3], ["Nuts", 9], ["Bolts", 14]]


@job("nouislider")
def move_one_handle_by_keys_and_drag_the_other(page):
    page.do("press [{Lowest price}] [ArrowRight]")
    left, top, right, bottom = page.env.box_of(page.find("Highest price").id)
    x, y = (left + right) / 2, (top + bottom) / 2
    page.do(f"drag_at [{x}] [{y}] [{x - 80}] [{y}]")
    return [30, 60]


@job("leaflet")
def zoom_and_pan_a_map_and_read_a_marker(page):
    page.do("click [{Zoom in}]").do("drag_at [200] [300] [100] [300]").do("click [{Depot}]")
    assert "Open until 6 pm" in page.text
    return [7, True, True]


@job("imask")
def type_into_masked_fields(page):
    assert 'now reads "(415) 555-0134"' in page.do("type [{Phone}] [4155550134] [0]").text
    page.do("type [{Amount}] [12500.5] [0]")
    return ["4155550134", 12500.5]


@job("choices")
def choose_a_name_that_begins_another(page):
    page.do(f"select [{page.first('combobox').id}] [Guinea-Bissau]").do(
        f"select [{page.first('combobox').id}] [Guinea]"
    )
    return "Guinea"


@job("react_select")
def change_one_choice_and_make_several(page):
    page.do("select [{Trim}] [Red]").do("select [{Colors}] [Blue] [Green]")
    return {"trim": "red", "colors": ["blue", "green"]}


def state_of(page):
    return loop.run(page.env.host.episode.browser.evaluate("state()"))


def test_every_page_has_a_job():
    assert sorted(JOBS) == sorted(path.stem for path in (FOLDER / "pages").iterdir()) and len(JOBS) == 20


@pytest.mark.parametrize("library", JOBS)
def test_a_job_leaves_the_library_in_the_right_state(library):
    styles = f"<link rel=stylesheet href=/node_modules/.built/{library}.css>" * (BUILT / f"{library}.css").exists()
    with PageServer() as server:
        server.pages = Packages()
        script = f"<script type=module src=/node_modules/.built/{library}.js></script>"
        server.pages["/"] = f"<!doctype html><meta charset=utf-8>{styles}<body>{script}"
        with OpenEnv(f"{server.url}/") as env:
            page = Worker(env)
            expected = JOBS[library](page)
            assert state_of(page) == expected, page.text
