import pytest

from webenv import UsageError
from webenv.run import parse_seeds
from webenv.run.agents import read_arguments
from webenv.run.redaction import Redactor
from webenv.run.storage import read_lines


def test_seeds():
    assert parse_seeds("7-9, 0,3,8") == (0, 3, 7, 8, 9)


@pytest.mark.parametrize("text", ["", "4-0", "-1", "a", "1,,2", "0-99999999999", "²"])
def test_bad_seeds(text):
    with pytest.raises(UsageError):
        parse_seeds(text)


def test_agent_arguments_take_their_parameters_types():
    pairs = ["answer=007", "loud=No", "depth=3", 'api-key={"a": [1]}']
    expected = {"answer": "007", "loud": False, "depth": 3, "api_key": {"a": [1]}}
    assert read_arguments("support.running:Idle", pairs, {"model": None}) == expected


def test_secrets_are_hidden_in_arguments_and_then_everywhere():
    arguments = {
        "base_url": "https://me:pass%40word1@host.example/v1?key=abc&api-version=2",
        "api_key": "short",
        "headers": {"Authorization": "Bearer 0123456789"},
        "note": "use sk-abcdefghijkl for task-abcdefghijkl",
        "max_tokens": 5,
    }
    redactor = Redactor(arguments)
    assert redactor.arguments == {
        "base_url": "https://[hidden]@host.example/v1?key=[hidden]&api-version=2",
        "api_key": "[hidden]",
        "headers": {"Authorization": "[hidden]"},
        "note": "use [hidden] for task-abcdefghijkl",
        "max_tokens": 5,
    }
    assert redactor.clean(["pass@word1 0123456789 short"]) == ["[hidden] [hidden] short"]


def test_a_file_as_an_editor_saves_it_reads_the_same(tmp_path):
    path = tmp_path / "results.jsonl"
    path.write_bytes(b'\xef\xbb\xbf{"a": 1}\r\n\r\n{"a": 2}\r\n{"a"')
    assert read_lines(path) == [{"a": 1}, {"a": 2}]


@pytest.mark.parametrize(("text", "complaint"), [('{}\n{"a\n{}', "Line 2"), ('{"format": 2}', "Upgrade")])
def test_a_damaged_or_newer_file_is_refused(tmp_path, text, complaint):
    (tmp_path / "file").write_text(text)
    with pytest.raises(UsageError, match=complaint):
        read_lines(tmp_path / "file")
