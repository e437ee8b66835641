"""With the real encoder, which the first run downloads."""

import json
import sys

import numpy as np
import pytest

from webenv import UsageError
from webenv.cli import main
from webenv_agents.retrieval import best, dense
from webenv_agents.retrieval.encoder import ENCODER, Encoder
from webenv_agents.retrieval.library import make_retriever
from webenv_agents.retrieval.training import contrastive_loss, hard_batches

PASSAGES = ["Remove files from the disk", "Play a song", "Show tomorrow's weather"]
JARGON = {"twiddle": 0, "zorch": 1, "blorple": 2}


def test_dense_finds_a_passage_that_shares_no_word_with_the_request():
    retriever = make_retriever("dense", PASSAGES)
    requests = ["erase documents", "listen to music", "will it rain"]
    assert [best(retriever.scores(request), 1) for request in requests] == [[0], [1], [2]]


def test_one_line_is_not_drowned_by_the_others_of_its_passage(monkeypatch):
    chores = ["Bake bread", "Water the garden", "Paint a fence", "Walk the dog", "File a tax return", "Tune a piano"]
    passages = ["Tips\nLook after the parts of a bicycle", "\n".join(["Tips", *chores, "Oil a bicycle chain", *chores])]
    assert best(make_retriever("dense", passages).scores("oil the chain of my bicycle"), 2) == [1, 0]
    monkeypatch.setattr(dense, "SHORTLIST", 1)
    assert best(make_retriever("dense", passages).scores("oil the chain of my bicycle"), 2) == [1]


def test_like_requests_share_a_batch_and_none_is_lost():
    rng = np.random.default_rng(0)
    topics = np.tile([[1, 0], [0, 1]], (10, 1)) + rng.normal(0, 0.01, (20, 2))
    batches = hard_batches(np.arange(20), topics, 6, rng)
    assert sorted(np.concatenate(batches)) == list(range(20))
    assert [(len(batch), len(set(batch % 2))) for batch in batches] == [(5, 1)] * 4


def test_a_vector_depends_on_neither_its_batch_nor_the_cache(tmp_path, monkeypatch):
    texts = ["Short", "long " * 2000, "", "half \ud800", "nul \0", "Short"]
    monkeypatch.setenv("WEBENV_CACHE", str(tmp_path / "together"))
    encoder = Encoder(ENCODER)
    together = encoder.encode(texts)
    monkeypatch.setattr(encoder, "run", None)
    assert all(map(np.array_equal, encoder.encode(texts[::-1]), together[::-1]))
    monkeypatch.setenv("WEBENV_CACHE", str(tmp_path / "alone"))
    assert Encoder(ENCODER).encode(["Short"])[0] == pytest.approx(together[0], abs=5e-3)


def test_the_gradient_is_the_slope_of_the_loss():
    rng = np.random.default_rng(0)
    weights, direction = np.eye(6) + 0.3 * rng.normal(size=(6, 6)), rng.normal(size=(6, 6))
    requests, passages = ([rng.normal(size=(n, 6)) for n in counts] for counts in ((2, 1, 3, 2, 4), (3, 5, 1)))
    batch = requests, passages, np.array([0, 2, 1, 1, 0]), 0.2
    ahead, behind = (contrastive_loss(weights + step * direction, *batch)[0] for step in (1e-3, -1e-3))
    assert (contrastive_loss(weights, *batch)[1] * direction).sum() == pytest.approx((ahead - behind) / 2e-3, rel=0.01)


def test_training_teaches_jargon_that_holds_for_new_wordings(tmp_path):
    wordings = ["{}", "please {} it", "how do I {}", "{} now"]
    pairs = [{"request": one.format(word), "passage": PASSAGES[JARGON[word]]} for word in JARGON for one in wordings]
    (tmp_path / "pairs.jsonl").write_text("\r\n\r\n".join(map(json.dumps, pairs)), "utf-16")
    trained = str(tmp_path / "trained")
    assert main(["train-retriever", str(tmp_path / "pairs.jsonl"), "--out", trained, "--epochs", "20"]) == 0

    def found(retriever):
        return [make_retriever(retriever, PASSAGES).scores(f"I want to {word}").argmax() for word in JARGON]

    assert found(trained) == [0, 1, 2] != found("dense")


GOOD = '{"request": "a", "passage": "b"}\n{"request": "c", "passage": "d"}\n'


@pytest.mark.parametrize(
    ("content", "flags", "message"),
    [
        (GOOD + '\n{"request": "e"}', [], "Line 4 of"),
        (GOOD + '{"request": " ", "passage": "f"}', [], "Line 3 of"),
        (GOOD + "[1]", [], "Line 3 of"),
        (GOOD + "{oops", [], "Line 3 of"),
        ("", [], "two different passages"),
        (GOOD, ["--temperature", "0"], "above 0"),
        (GOOD, ["--learning-rate", "nan"], "above 0"),
        (GOOD, ["--learning-rate", "1e12"], "Lower --learning-rate"),
        (GOOD, ["--out", "nowhere/head"], "Cannot write"),
        (GOOD, ["--out", "pairs.jsonl"], "Cannot write"),
        (GOOD, ["--encoder", "."], "Cannot load the encoder"),
    ],
)
def test_bad_training_input_is_explained(tmp_path, monkeypatch, capsys, content, flags, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pairs.jsonl").write_text(content)
    assert main(["train-retriever", "pairs.jsonl", "--out", "head", *flags]) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "head").exists()


@pytest.mark.parametrize("content", [b"", b"text", b"PK\3\4 torn"])
def test_a_file_that_is_no_retriever_is_refused(tmp_path, content):
    (tmp_path / "head").write_bytes(content)
    with pytest.raises(UsageError, match="is not a retriever"):
        make_retriever(str(tmp_path / "head"), PASSAGES)


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ({"requests": np.eye(2)}, "has format 1"),
        ({"format": 3}, "has format 3"),
        ({"format": dense.FORMAT, "matrix": np.eye(2)}, "another encoder"),
    ],
)
def test_a_retriever_of_another_format_or_width_is_refused(tmp_path, saved, message):
    np.savez(tmp_path / "head.npz", encoder=ENCODER, **saved)
    with pytest.raises(UsageError, match=f"{message}.*Train it again"):
        make_retriever(str(tmp_path / "head.npz"), PASSAGES)


def test_without_the_extra_the_error_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(UsageError, match=r"needs onnxruntime.*\[dense\]"):
        Encoder(ENCODER)
