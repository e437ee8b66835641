import copy
import pickle
from random import Random

import gymnasium as gym
import pytest

from support import playing
from support.desk_site import STORE, fill_in, two_notes
from webenv import UsageError
from webenv.env.gym_envs import TaskEnv
from webenv.world import World

SAVE_A, SAVE_B, DROP = "type [{Text}] [a]", "type [{Text}] [b]", ["click [{Drop}]", "click [{OK}]"]
WALKS = {
    "a flash, cookies and a half-filled form": [SAVE_A, "type [{Text}] [b] [0]", "click [{Save}]", "click [{Home}]"],
    "a dialog, and a write that is undone": [SAVE_A, "type [{Text}] [x]", *DROP, SAVE_B],
    "history": ["click [{Long}]", "scroll [down]", "click [{Home}]", "go_back", "go_back", "go_forward"],
    "a refused form": ["click [{Save}]", "nonsense", "click [{Long}]", "go_back"],
    "tabs": ["type [{Text}] [a] [0]", "click [{Aside}]", "scroll [down]", "tab_focus [0]", "click [{Save}]"],
    "a download": ["click [{File}]", "click [{Long}]", "click [{File}]", "goto [http://downloads.test/a.csv]"],
    "a held key": ["keyboard_down('Control')", "goto [/?again]", "click [{Long}]"],
    "session storage": ["goto [/counted]", "click [{Home}]", "goto [/counted]", "reload", "go_back", "go_forward"],
    "a refused form, sent again": ["click [{Long}]", "click [{Home}]", "click [{Save}]", "reload"],
    "storage": ["click [{Stored}]", "click [{Home}]", "click [{Stored}]"],
}


def walk(env, obs, actions):
    for action in actions:
        obs, *rest = env.step(fill_in(action, obs["text"]))
        yield obs, *rest


@pytest.fixture(scope="module")
def envs():
    with TaskEnv(two_notes) as one, TaskEnv(two_notes) as other:
        yield one, other


@pytest.mark.parametrize("name", WALKS)
def test_from_every_step_a_restored_episode_goes_on_as_the_first_did(envs, name):
    one, other = envs
    actions = [*WALKS[name], "stop []"]
    obs, _ = one.reset(seed=1)
    taken, snapshots = [(obs,)], [one.snapshot()]
    for step in walk(one, obs, actions):
        taken.append(step)
        snapshots.append(one.snapshot())
    one.reset(seed=2)
    for number, snapshot in enumerate(snapshots):
        obs = other.restore(snapshot)
        assert obs == taken[number][0]
        expected = [(*step[:4], step[4] | {"restored": True}) for step in taken[number + 1 :]]
        assert list(walk(other, obs, actions[number:])) == expected


def test_branches_do_not_meet_and_the_budget_goes_back_too():
    with TaskEnv(two_notes, max_steps=3) as env:
        obs, _ = env.reset(seed=0)
        obs, *_ = next(walk(env, obs, [SAVE_A]))
        fork = env.snapshot()
        *_, (_, reward, _, truncated, info) = walk(env, obs, ["type [{Text}] [x]", SAVE_B])
        assert (reward, truncated, "restored" in info) == (0, True, False)
        *_, (_, reward, _, truncated, info) = walk(env, env.restore(copy.deepcopy(fork)), [SAVE_B, "wait"])
        assert (reward, truncated, info["restored"]) == (1, True, True)
        assert "restored" not in env.reset(seed=0)[1]


def test_an_env_needs_no_reset_before_a_restore(envs):
    obs, _ = envs[0].reset(seed=0)
    with gym.make("webenv/Task-v0") as other:
        with pytest.raises(gym.error.ResetNeeded):
            other.step("wait")
        assert other.unwrapped.restore(envs[0].snapshot()) == obs
        assert other.step("stop []")[-1]["task"] == two_notes.id


def test_a_cut_text_and_the_picture_come_back():
    with TaskEnv(two_notes, max_chars=500, image="screenshot") as env:
        obs, _ = env.reset(seed=0)
        *_, (obs, *_) = walk(env, obs, ["click [{Long}]", "scroll [down]"])
        snapshot = env.snapshot()
        further = env.step("scroll [down]")[0]
        restored = env.restore(snapshot)
        assert "Cut" in obs["text"] and obs["text"] == restored["text"] != further["text"]
        assert (obs["image"] == restored["image"]).all() and (obs["image"] != further["image"]).any()
        assert env.step("scroll [down]")[0]["text"] == further["text"]


def test_a_real_task_passes_when_every_step_is_taken_from_a_snapshot():
    class Restoring(TaskEnv):
        def step(self, action):
            self.restore(self.snapshot())
            return super().step(action)

    with Restoring("gitlab.assign_to_myself") as env:
        assert list(playing.play(env, env.reset(seed=0)[0]))[-1][1] == 1


def test_what_cannot_be_restored_is_refused_and_the_episode_goes_on(envs):
    env, _ = envs
    env.reset(seed=0)
    snapshot = env.snapshot()
    with pytest.raises(UsageError, match="what snapshot"):
        env.restore("snapshot")
    with pytest.raises(UsageError, match="cannot leave its process"):
        pickle.dumps(snapshot)
    with TaskEnv(two_notes, text="html") as other, pytest.raises(UsageError, match="text='tree'"):
        other.restore(snapshot)
    assert env.step("stop []")[2]


@pytest.mark.parametrize("seed", range(30))
def test_changes_are_the_same_however_often_a_world_is_forked(seed):
    rng, whole, forked = Random(seed), World([STORE]), World([STORE])
    whole.start_recording()
    forked.start_recording()
    for _ in range(12):
        row, text = rng.randint(1, 3), rng.choice(["first", "b", None])
        sql = rng.choice(["REPLACE INTO notes VALUES (?1, ?2)", "UPDATE notes SET text = ?2 WHERE id = ?1"])
        write = rng.choice([(sql, row, text), ("DELETE FROM notes WHERE id = ?", row)])
        for world in (whole, forked):
            world["desk"].run(*write)
        if rng.random() < 0.5:
            earlier, forked = forked.changesets(), forked.fork()
            forked.start_recording(earlier)
        assert forked.changes() == whole.changes()


@pytest.mark.parametrize(
    ("actions", "credit"),
    [
        ([], 0),
        ([SAVE_A], 1 / 2),
        ([SAVE_A, SAVE_B], 1),
        ([SAVE_A, SAVE_B, "type [{Text}] [x]"], 2 / 3),
        ([*DROP], 0),
    ],
)
def test_partial_credit_is_for_what_idleness_does_not_earn(actions, credit):
    with TaskEnv(two_notes, partial_credit=True) as env:
        *earlier, (_, reward, *_, info) = walk(env, env.reset(seed=0)[0], [*actions, "stop []"])
    assert not any(step[1] for step in earlier)
    assert reward == info["verdict"]["credit"] == credit
    assert info["verdict"]["success"] == (credit == 1)
