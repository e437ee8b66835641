import json

import pytest

from support.task_files import page_check, saved, task
from webenv.cli import main
from webenv.compat.tasks.reading import choose, read_tasks

ANSWER = {"reference_answers": {"exact_match": "Café"}}
TASKS = [task(2, "Où?", **ANSWER), task(10, sites=["reddit", "gitlab"], reference_url="__REDDIT__/f")]
LINES = "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in TASKS)


def listed(path, capsys):
    assert main(["tasks", "--tasks-file", str(path), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


@pytest.mark.parametrize(
    "content",
    [
        LINES.encode(),
        LINES.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        LINES.encode("utf-16"),
        LINES.replace('"shopping"', '" Shopping"').encode(),
        json.dumps({"tasks": TASKS}, indent=2).encode(),
        json.dumps([each | {"owner": "me", "geolocation": None, "storage_state": None} for each in TASKS]).encode(),
    ],
)
def test_however_it_was_saved_a_file_reads_the_same(content, tmp_path, capsys):
    (tmp_path / "mine").write_bytes(content)
    clean = listed(saved(tmp_path, TASKS), capsys)
    assert listed(tmp_path / "mine", capsys) == clean
    assert [(each["id"], each["kind"]) for each in clean] == [
        ("shopping.2", "answer"),
        ("reddit-gitlab.10", "navigate"),
    ]


def test_in_a_folder_a_tasks_own_file_counts_over_the_list(tmp_path, capsys):
    clean = listed(saved(tmp_path, TASKS), capsys)
    saved(tmp_path, [each | {"start_url": "__MAP__"} for each in TASKS])
    for each in TASKS:
        (tmp_path / f"{each['task_id']}.json").write_text(json.dumps(each))
    assert listed(tmp_path, capsys) == clean


@pytest.mark.parametrize(
    ("given", "format"),
    [
        (task(**ANSWER), "webarena"),
        (task(**ANSWER, image=None), "visualwebarena"),
        (task(reference_answers={"one_of": ["a"]}), "visualwebarena"),
        (task(reference_url="__MAP__", url_note="EXACT"), "visualwebarena"),
    ],
)
def test_the_format_is_told_from_the_task(given, format, tmp_path):
    assert read_tasks(saved(tmp_path, given))[0].format == format


@pytest.mark.parametrize(
    ("tasks", "said"),
    [
        ([], "holds no tasks"),
        ([task(**ANSWER), 3], "Item 2"),
        ({"task_ids": [1]}, "only lists ids"),
        ([task(**ANSWER), task(intent="other", **ANSWER)], "Two different tasks have the id shopping.0"),
        (task(7, None, **ANSWER), "task 7, intent: it is missing"),
        (task(), "anything would pass"),
        (task(reference_url=""), "url_match needs reference_url"),
        (task(reference_answers={"must_inclde": ["a"]}), "eval.reference_answers: it has none of"),
        (task(program_html=[page_check("window.x", exact_match="")]), "program_html.0.locator"),
        (task(program_html=[page_check("", required_values=["about 3"])]), "not a comparison"),
        (task(program_html=[page_check("func:print('x')", exact_match="")]), "Unknown helper 'print'"),
        (task(program_html=[page_check("func:get_query_text(__page__, str(1))", exact_match="")]), "plain strings"),
        (task(program_html=[page_check("func:get_query_text('h1')", exact_match="")]), "(__page__, 'selector')"),
    ],
)
def test_what_cannot_be_scored_is_refused_in_one_line(tasks, said, tmp_path, capsys):
    assert main(["tasks", "--tasks-file", str(saved(tmp_path, tasks))]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert said in line and "tasks.json" in line


def test_broken_json_is_placed(tmp_path, capsys):
    (tmp_path / "cut").write_text(LINES + '{"task_id": }')
    assert main(["tasks", "--tasks-file", str(tmp_path / "cut")]) == 2
    assert "line 3" in capsys.readouterr().err


def test_tasks_are_chosen_by_id_site_number_or_subset(tmp_path):
    tasks = read_tasks(saved(tmp_path, TASKS))
    (subset := tmp_path / "hard.json").write_text('{"task_ids": [10]}')
    for name in ("reddit-gitlab.10", "reddit-gitlab", "10", "0,3-10", str(subset)):
        assert choose(tasks, [name]) == tasks[1:]
