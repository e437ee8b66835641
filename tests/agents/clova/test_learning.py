"""Reflection, the pools of examples, and each ablation."""

import pytest

from support.tutoring import NOTHING, Tutor, program
from webenv_agents.clova.memory import Memory
from webenv_agents.clova.reflection import Blame, read_blame

WRONG, RIGHT = (program(f"return CROP(goal_pictures()[0], [0, 0, 999, 999])['{side}']") for side in ("height", "width"))
CRITIQUE = "Wide means width."
BLAME = f"Blame: program\nCritique: {CRITIQUE}"
ALL_KEPT = ["wrong program", "correct plan", "correct program"]


def heeding(request):
    return RIGHT if CRITIQUE in request else WRONG


@pytest.fixture
def learn(solve, tmp_path):
    """Returns what the memory then holds."""

    def learn(tutor, **arguments):
        assert solve(tutor, "--learn", memory=tmp_path / "memory", **arguments)["status"] == 0
        return [f"{each.kind} {each.part}" for each in Memory(tmp_path / "memory").read().examples]

    return learn


def test_a_critique_that_mends_is_kept_for_similar_goals_and_the_score_stays(solve, tmp_path):
    memory, tutor = tmp_path / "memory", Tutor(heeding, whole=BLAME)
    record = solve(tutor, "--learn", memory=memory)
    assert (record["answer"], record["correct"], record["learnt_from_test"]) == ("60", False, False)
    assert [kind for kind, _ in tutor.asked] == ["plan", "program", "whole", "program"]
    assert "Expected: 100" in tutor.requests("whole")[0]
    assert solve(tutor, question="Say how wide the photo is.", memory=memory)["correct"]
    assert not solve(tutor, question="Any cats?", memory=memory)["correct"]
    assert not solve(tutor, question="Say how wide the photo is.")["correct"]


def test_a_plan_that_is_blamed_is_written_anew(learn):
    tutor = Tutor(heeding, plan=lambda request: f"1. {CRITIQUE * (CRITIQUE in request)}")
    tutor.whole = BLAME.replace("program", "the plan")
    assert learn(tutor) == ["wrong plan", "correct plan", "correct program"]


def test_local_reflection_follows_a_failed_retry_and_ends_at_the_first_wrong_step(learn):
    tutor = Tutor(heeding, whole="Blame: program\nCritique: Try harder.")
    tutor.local = lambda request: BLAME.replace("program", "CROP") if "only step 2" in request else NOTHING
    assert learn(tutor) == ALL_KEPT
    assert [kind for kind, _ in tutor.asked[2:]] == ["whole", "program", "local", "local", "local", "program"]
    assert "1. goal_pictures()" in tutor.requests("local")[1] and "2. CROP" not in tutor.requests("local")[1]


def test_a_retry_that_only_repeats_the_expected_answer_mends_nothing(learn):
    assert learn(Tutor(lambda request: program("return 100") if CRITIQUE in request else WRONG, whole=BLAME)) == []


@pytest.mark.parametrize(("without", "kinds"), [("", "whole local"), ("global", "local"), ("local", "whole")])
def test_without_a_kind_of_reflection(learn, without, kinds):
    tutor = Tutor(WRONG)
    assert learn(tutor, without=without) == []
    assert {kind for kind, _ in tutor.asked[2:]} == set(kinds.split())


@pytest.mark.parametrize("without", ["", "results"])
def test_without_results(learn, without):
    learn(tutor := Tutor(WRONG), without=without)
    for request in (tutor.requests("whole")[0], tutor.requests("local")[2]):
        assert "2. CROP(" in request and ("gave <picture 2, 100 by 60>" in request) is (not without)


def test_without_a_plan(learn):
    tutor = Tutor(heeding, local=BLAME.replace("program", "plan"))
    assert learn(tutor, without="plan") == ["wrong program", "correct program"]
    assert not tutor.requests("plan") and not any("plan" in text.lower() for _, text in tutor.asked)


@pytest.mark.parametrize(("without", "other"), [("wrong", "correct"), ("correct", "wrong")])
def test_without_a_pool_it_is_neither_filled_nor_shown(learn, without, other):
    kept = learn(Tutor(heeding, whole=BLAME), without=without)
    assert kept == [each for each in ALL_KEPT if without not in each]
    assert len(learn(Tutor(lambda request: RIGHT if "Critique" in request else WRONG, whole=BLAME))) >= 2
    assert set(learn(Tutor(WRONG, whole=BLAME), without="validation")) == set(ALL_KEPT)
    learn(tutor := Tutor(RIGHT), without=without)
    assert f"A {other} program" in tutor.requests("program")[0] and f"A {without}" not in str(tutor.asked)


@pytest.mark.parametrize(("without", "kept"), [("", []), ("validation", ["wrong program"])])
def test_a_critique_that_does_not_mend_is_kept_only_without_validation(learn, without, kept):
    assert learn(Tutor(WRONG, whole=BLAME), without=without) == kept


def test_the_mark_of_a_test_stays_with_the_memory(solve, tmp_path, capsys):
    assert solve(Tutor(RIGHT), "--learn", memory=tmp_path / "memory", split=" Test")["learnt_from_test"]
    capsys.readouterr()
    assert solve(Tutor(RIGHT), memory=tmp_path / "memory")["learnt_from_test"]
    assert "learnt from test feedback" in capsys.readouterr().out


def test_no_key_is_remembered(learn, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "a-secret-key")
    assert learn(Tutor(RIGHT, plan="1. a-secret-key")) == ALL_KEPT[1:]
    assert "a-secret-key" not in (tmp_path / "memory/memory.json").read_text()


@pytest.mark.parametrize(
    ("reply", "blame"),
    [
        (
            "- **Blame:** `loc`.\r\n**Step**: #4\r\nconcept: 'tarn otter'\r\nCritique: No box.\r\nNone at all.",
            Blame(culprit="LOC", step=4, concept="tarn otter", critique="No box.\r\nNone at all."),
        ),
        ("It miscounts.\nBlame: the program", Blame(culprit="program", critique="It miscounts.")),
        ("Blame: nothing, the plan is right", None),
        ("The program is to blame.", None),
    ],
)
def test_a_reflection_is_read_as_models_write_it(reply, blame):
    assert read_blame(reply) == blame
