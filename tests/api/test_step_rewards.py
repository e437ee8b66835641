"""Rewards that are paid step by step: in full for training, and never to the agent of a run."""

import gymnasium as gym

from support.desk_site import fill_in
from support.serving import served, served_run, wait_until
from webenv.api.server.training_source import TrainingSource
from webenv.env.options import Options
from webenv.run import RunFolder

NOTES = "support.desk_site:two_notes"
SAVE_A, SAVE_B, SAVE_X = (f"type [{{Text}}] [{text}]" for text in "abx")


def rewards_of(env, *batches):
    obs, _ = env.reset()
    rewards = []
    for batch in batches:
        obs, reward, *_ = env.step([fill_in(action, obs["text"]) for action in batch])
        rewards.append(reward)
    return rewards


def test_the_remote_env_pays_what_the_local_one_does():
    batches = [["wait"], ["wait", SAVE_A], [SAVE_B], [SAVE_X], ["stop []"], ["wait"]]
    with (
        served(TrainingSource([NOTES], None, 0, Options())) as client,
        gym.make("webenv/Remote-v0", url=client.url, step_rewards=True) as remote,
        gym.make("webenv/Task-v0", task=NOTES, step_rewards=True) as local,
    ):
        assert rewards_of(remote, *batches) == rewards_of(local, *batches) == [0, 0.5, 0.5, 2 / 3 - 1, 0, 0]


def test_an_episode_that_expires_is_not_paid_twice():
    with served(TrainingSource([NOTES], None, 0, Options(step_rewards=True)), idle_seconds=2) as client:
        episode = client.create()
        episode = client.step(episode, fill_in(SAVE_A, episode.observation.text))
        assert episode.reward == 0.5
        wait_until(lambda: not client.status().open)
        episode = client.step(episode, "wait")
        assert (episode.reward, episode.ending.reward) == (0, 0.5)


def test_a_run_tells_only_the_final_credit_and_records_it(tmp_path):
    with (
        served_run(tmp_path, NOTES, trials=2, options=Options(step_rewards=True)) as client,
        gym.make("webenv/Remote-v0", url=client.url) as remote,
    ):
        episode = client.create()
        episode = client.step(episode, fill_in(SAVE_A, episode.observation.text))
        assert episode.reward is client.look(episode).reward is client.finish(episode).reward is None
        assert rewards_of(remote, [SAVE_A], ["stop []"]) == [0, 0.5]
    assert [result.credit for result in RunFolder(tmp_path).results().values()] == [0.5, 0.5]
