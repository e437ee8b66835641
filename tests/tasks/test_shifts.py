"""Drawing shifts, and playing them in Chromium."""

from collections import Counter
from itertools import pairwise

import pytest

from support.playing import play, play_until_stop
from webenv import registry, solution
from webenv.actions import Goto
from webenv.audit import audit
from webenv.env.episode import PIXEL_STEPS
from webenv.env.gym_envs import TaskEnv
from webenv.env.task_session import TaskSession
from webenv.errors import UsageError
from webenv.solution import Player
from webenv.task.instance import instantiate
from webenv.task.sample import sample
from webenv.world.clock import TODAY
from webenv_tasks.mail import steps as mail
from webenv_tasks.shift import errand_templates, shift_of
from webenv_tasks.shift.ledger import ledger_after
from webenv_tasks.shift.task import PATIENCE

TWO = shift_of([registry.template("admin.cancel_order"), registry.template("admin.variant_stock")])


def drawn(name, seed):
    instance = instantiate(registry.template(name), seed)
    instance.world.close()
    return instance.task


def sources(task):
    return [errand.id.partition("-")[2] for errand in task.shift.errands]


@pytest.mark.parametrize("size", [1, 2, 3, 4, 9, 16, 33, 200])
def test_a_shift_has_as_many_errands_as_its_name_says(size):
    for seed in range(1 if size > 100 else 4):
        assert len({errand.id for errand in drawn(f"shift.{size}", seed).shift.errands}) == size


@pytest.mark.parametrize("name", ["shift.0", "shift.201", "shift.05", "shift.x", "shift.train", "shift.-1", "shift"])
def test_other_names_are_refused_with_the_range(name):
    with pytest.raises(UsageError, match="N from 1 to 200"):
        registry.template(name)


def test_a_seed_means_one_shift():
    shift = registry.template("shift.12")
    assert len({sample(shift, seed).digest for seed in (0, 0, 1)}) == 2


def test_a_training_shift_has_only_training_families():
    held_out = {each.id for each in errand_templates() if each.split == "held-out"}
    assert held_out.isdisjoint(sources(drawn("shift.train.120", 0)))
    assert not held_out.isdisjoint(sources(drawn("shift.120", 0)))
    assert (registry.template("shift.train.5").split, registry.template("shift.5").split) == ("train", "held-out")


def test_changes_to_errands_grow_faster_than_the_errands():
    def changes_for_each(size):
        errands = [errand for seed in range(3) for errand in drawn(f"shift.{size}", seed).shift.errands]
        return sum(len(errand.stages) - 1 for errand in errands) / len(errands)

    assert changes_for_each(80) > 1.5 * changes_for_each(10)


def test_all_mail_comes_to_an_agent_that_only_waits_and_the_longest_day_ends_before_midnight():
    instance = instantiate(registry.template("shift.200"), 0)
    session = TaskSession(instance)
    mails = [event.name for event in instance.task.events if event.name.startswith("mail ")]
    steps = 0
    while mails[-1] not in session.happened:
        session.tick()
        steps += 1
    arrivals = sorted({session.happened[name] for name in mails})
    assert max(later - earlier for earlier, later in pairwise(arrivals)) <= PATIENCE + 1
    assert steps < instance.task.max_steps / 3
    assert session.world.changes() == ()
    session.world.clock.steps = instance.task.max_steps * PIXEL_STEPS
    assert session.world.clock.now.date() == TODAY


def test_the_audit_passes_a_shift():
    assert audit(["shift.14"], seeds=[0]) == []


@pytest.mark.parametrize("part", range(4))
def test_errands_can_be_done_side_by_side(part):
    templates = errand_templates()[part::4]
    with TaskEnv(shift_of(templates)) as env:
        *_, (*_, info) = play(env, env.reset(seed=0)[0])
    assert info["verdict"]["success"], info["verdict"]["explanation"]
    assert len(info["verdict"]["errands"]) > 0.7 * len(templates)


@pytest.fixture(scope="module")
def env():
    with TaskEnv(TWO, partial_credit=True) as env:
        yield env


def solved(env):
    """An episode of a cancellation and a question, both of which can be done and have been."""
    for seed in range(20):
        obs, _ = env.reset(seed=seed)
        if all(request.task.possible for request in requests_of(env)):
            return play_until_stop(env, obs, env.instance.task.solution).page
    raise AssertionError("no seed has two possible errands")


def requests_of(env):
    return list(ledger_after(env.instance.task.solution.args[1]).entries)


def go_on(env, steps):
    obs, *_ = env.step("goto [http://mail.test/inbox]")
    *_, (_, reward, _, _, info) = solution.play(steps, obs, env.step)
    return reward, info["verdict"]


def replying(env, name, *texts):
    subject = next(request.subject for request in requests_of(env) if request.name == name)

    def steps(page):
        for text in texts:
            yield Goto("http://mail.test/inbox")
            yield from mail.open_thread(page, subject)
            yield from mail.reply(page, text)

    return steps


def failed(verdict):
    return [errand["id"].partition("-")[2] for errand in verdict["errands"] if not errand["success"]]


def test_doing_nothing_earns_nothing(env):
    env.reset(seed=0)
    _, reward, _, _, info = env.step("stop []")
    assert (reward, len(failed(info["verdict"]))) == (0, 2)


def test_a_word_of_thanks_is_harmless_unless_it_takes_the_place_of_an_answer(env):
    solved(env)
    assert go_on(env, replying(env, "admin.cancel_order", "Done, and thank you!"))[0] == 1
    solved(env)
    reward, verdict = go_on(env, replying(env, "admin.variant_stock", "SKU: X; quantity: 1"))
    assert (reward, failed(verdict)) == (0.5, ["admin.variant_stock"])


def test_an_answer_may_be_put_right_and_have_a_greeting(env):
    solved(env)
    request = next(each for each in requests_of(env) if each.is_question)
    right = f"Hi {request.sender.first_name},\n\n{request.task.checks[0].right_answer()}\n\nBest regards"
    assert go_on(env, replying(env, "admin.variant_stock", "No idea yet.", right))[0] == 1


def test_a_change_that_belongs_to_no_errand_fails_the_shift_and_costs_an_errand(env):
    solved(env)
    env.instance.world["shop"].update("pages", 1, title="Another title")
    reward, verdict = go_on(env, lambda page: iter(()))
    assert (reward, verdict["success"], failed(verdict), len(verdict["unclaimed"])) == (0.5, False, [], 1)


def test_a_change_within_an_errands_rows_fails_that_errand(env):
    solved(env)
    (rows,) = next(each for each in requests_of(env) if not each.is_question).task.reads
    env.instance.world["shop"].update("order_addresses", {"order_id": min(rows.ids), "kind": "billing"}, city="Else")
    reward, verdict = go_on(env, lambda page: iter(()))
    assert (reward, failed(verdict), verdict["unclaimed"]) == (0, ["admin.cancel_order"], [])


def test_step_rewards_rise_and_fall_with_the_errands_and_add_up_to_the_credit():
    def is_changed_later(errand, task):
        firsts = [event.name for event in task.events if event.patience and event.after]
        order = [event.name for event in task.events]
        return order.index(errand.stages[0].since) < order.index(firsts[0]) <= order.index(errand.stages[-1].since)

    tasks = ((seed, drawn("shift.5", seed)) for seed in range(40))
    seed = next(
        seed
        for seed, task in tasks
        if any(
            is_changed_later(each, task) and len(each.stages) == 2 and "approved" not in str(each.stages[0])
            for each in task.shift.errands
        )
    )
    with TaskEnv("shift.5", step_rewards=True) as env:
        taken = list(play(env, env.reset(seed=seed)[0]))
    rewards = [round(reward * 5) for _, reward, *_ in taken]
    assert (sum(rewards), taken[-1][-1]["verdict"]["credit"], rewards[-1]) == (5, 1, 0)
    assert Counter(rewards)[-1] >= 1
    ranges = sorted(stretch for errand in taken[-1][-1]["verdict"]["errands"] for stretch in errand["steps"])
    assert [first for first, _ in ranges] == [1, *(last + 1 for _, last in ranges[:-1])]


def test_a_restored_shift_gets_the_same_mail_at_the_same_steps():
    with TaskEnv("shift.5") as env:
        obs, _ = env.reset(seed=1)
        player = Player(env.instance.task.solution)
        for _ in range(12):
            obs, *_ = env.step(player.act(obs))
        snapshot = env.snapshot()
        first = [taken[0] for taken in solution.play(player, obs, env.step)]
        happened = env.outcome().events
        env.restore(snapshot)
        again = [env.step(action) for action in player.actions[12:]]
        assert [taken[0] for taken in again] == first
        assert (env.outcome().events, again[-1][1]) == (happened, 1)
    assert max(happened.values()) > 12
