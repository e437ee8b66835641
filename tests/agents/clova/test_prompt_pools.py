"""How the tools' prompts are trained, stored and blended, on made-up vectors."""

import numpy as np
import pytest

from webenv import UsageError
from webenv_agents.clova.vision import PromptPools
from webenv_agents.clova.vision.frozen import unit
from webenv_agents.clova.vision.pools import MOST_PROMPTS, Prompt, Weights, blend
from webenv_agents.clova.vision.study import Evidence, Material, Recipe, study
from webenv_agents.clova.vision.training import Candidates

WEIGHTS = Weights("some/model", "abc123")


def prompt(vector, feature=(1, 0), source="one"):
    return Prompt(np.float32(vector), unit(feature), source)


def test_vectors_are_averaged_by_the_cosine_of_their_features():
    prompts = [prompt([7, 0], (1, 0)), prompt([0, 7], (0, 1)), prompt([99, 99], (-1, 0))]
    assert blend(prompts, unit([3, 4])) == pytest.approx([3, 4], abs=0.001)


def test_prompts_are_found_only_for_their_tool_model_and_concept(tmp_path):
    pools = PromptPools(tmp_path)
    pools.add("loc", WEIGHTS, "The Tarn-Otter", [prompt([1, 2])])
    assert pools.find("loc", WEIGHTS, "tarn otters").prompts[0].vector.tolist() == [1, 2]
    assert not pools.find("seg", WEIGHTS, "tarn otter") and not pools.find("loc", WEIGHTS, "otter")
    assert not pools.find("loc", Weights("some/model", "retrained"), "tarn otter")


def test_an_example_counts_once_and_the_oldest_make_way(tmp_path):
    pools = PromptPools(tmp_path)
    pools.add("loc", WEIGHTS, "../../kite", [prompt([n], source=str(n)) for n in range(MOST_PROMPTS + 1)])
    pools.add("loc", WEIGHTS, "kite", [prompt([-1], source="1")])
    [learnt] = pools.listing()
    assert [each.vector[0] for each in learnt.prompts] == [-1, *range(2, MOST_PROMPTS + 1)]


@pytest.mark.parametrize("damage", [lambda text: text[:-9], lambda text: text.replace('"format": 1', '"format": 2')])
def test_a_damaged_or_newer_file_is_refused_and_left_alone(tmp_path, damage):
    pools = PromptPools(tmp_path)
    pools.add("loc", WEIGHTS, "kite", [prompt([1])])
    [file] = tmp_path.glob("loc/*.json")
    file.write_text(text := damage(file.read_text()))
    with pytest.raises(UsageError, match="Cannot use the prompts"):
        pools.add("loc", WEIGHTS, "kite", [prompt([2])])
    assert file.read_text() == text


@pytest.mark.parametrize(("validate", "kept"), [(True, [True, True, True, False]), (False, [True] * 4)])
def test_validation_drops_the_prompt_of_a_mislabelled_example(validate, kept):
    rng = np.random.default_rng(0)
    text, concept, stranger, *others = unit(rng.normal(size=(9, 32)))

    def views(kind):
        rows = unit(kind + 0.03 * rng.normal(size=(3, 32)))
        return Candidates(rows, np.full(3, 10, np.float32), np.full(3, -5, np.float32))

    kinds = [concept] * 3 + [stranger]
    examples = [Evidence(views(kind), views(others[0]), kind, str(place)) for place, kind in enumerate(kinds)]
    material = Material(text, examples, lambda: examples[0], list(map(views, others)))
    trials = study(material, Recipe(restraint=1, emphasis=5, anchor=0.5, level=0), validate)
    assert [trial.is_kept for trial in trials] == kept
