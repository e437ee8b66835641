"""The rule-based user, on model-written questions. `pytest -s` prints the scores and each miss."""

import tomllib
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from webenv import registry
from webenv.dialogue.replying import reply_to
from webenv.instance import instantiate


@cache
def task_with_a_user(template_id):
    for seed in range(20):
        instance = instantiate(registry.template(template_id), seed)
        with instance.world:
            if instance.task.persona:
                return replace(instance.task, persona=replace(instance.task.persona, manner="plain"))
    raise AssertionError(f"{template_id} has no user.")


def is_answered_rightly(task, question, asked_for, opening=None):
    facts = {fact.name: fact for fact in task.persona.facts}
    values = {name: fact.value for name, fact in facts.items()}
    others = {f"{name}_other": fact.other_option for name, fact in facts.items()}
    reply = reply_to(question.format(**values, **others), task.persona, task.goal, ())
    given = {name for name, fact in facts.items() if fact.sentence in reply.text}
    opens_rightly = reply.text.startswith(opening) if opening else True
    return given == set(reply.told) == set(asked_for.split()) and opens_rightly


@pytest.mark.parametrize("name", ["questions.toml", "more_questions.toml", "last_questions.toml"])
def test_nine_questions_in_ten_are_answered_and_irrelevant_ones_are_told_nothing(name):
    relevant, irrelevant = {}, {}
    for template_id, cases in tomllib.loads(Path(__file__).with_name(name).read_text("utf-8")).items():
        task = task_with_a_user(template_id)
        for case in cases:
            (relevant if case[1] else irrelevant)[case[0]] = is_answered_rightly(task, *case)
    for kind, scores in (("relevant", relevant), ("irrelevant", irrelevant)):
        print(
            f"{sum(scores.values())} of {len(scores)} {kind}", *(q for q in scores if not scores[q]), sep="\n  missed: "
        )
    assert len(relevant) >= 100
    assert sum(relevant.values()) >= 0.9 * len(relevant)
    assert all(irrelevant.values())
