"""The program of the image `agent`: it plays a run from the episode API, with the agent that variables name."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from webenv.agent import Agent, ModelError, Turn
from webenv.api.client import Client, RunOver
from webenv.api.containers.playback import Playback, read_recording
from webenv.api.encoding import decode_observation
from webenv.api.messages import EpisodeMessage
from webenv.errors import EnvError, UsageError
from webenv.run.agents import PRIVILEGES, agent_class, needs, next_action, read_arguments
from webenv.run.errors import is_outage

MODEL_VARIABLES = {
    "model": "WEBENV_MODEL",
    "base_url": "OPENAI_BASE_URL",
    "temperature": "WEBENV_TEMPERATURE",
    "max_tokens": "WEBENV_MAX_TOKENS",
}
"""By the name of the flag of `webenv run`."""
HANDOVER_VARIABLE = "WEBENV_HANDOVER"
"""Under Compose, a folder in which the environment leaves the next two files."""
TOKEN_FILE = "token"
ACTIONS_FILE = "actions.json"


def take_run(client: Client, make_agent: Callable[[], Agent]) -> None:
    """Play a run's episodes, each with a new agent. A model's outage raises `ModelError`, or all would be lost."""
    status = client.status()
    if status.mode != "run":
        raise UsageError(f"{client.url} serves endless episodes. Start `webenv serve` with --out for a run.")
    with suppress(RunOver):
        while True:
            agent = make_agent()  # First, so that bad settings cost no episode.
            episode = client.create()
            with _kept_from_idling(client, episode, status.idle_seconds):
                ending = _take_episode(client, episode, agent).ending
            print(f"{ending.end}, reward {ending.reward}" if ending else "", flush=True)


@contextmanager
def _kept_from_idling(client: Client, episode: EpisodeMessage, idle_seconds: float) -> Iterator[None]:
    """Keep looking at the episode, so that waiting for a slow model is not graded as idling."""
    over = threading.Event()

    def look_now_and_then() -> None:
        while not over.wait(idle_seconds / 4):
            with suppress(EnvError, UsageError):  # The agent's own next call reports it.
                client.look(episode)

    threading.Thread(target=look_now_and_then, daemon=True).start()
    try:
        yield
    finally:
        over.set()


def _take_episode(client: Client, episode: EpisodeMessage, agent: Agent) -> EpisodeMessage:
    while not episode.ending:
        turns: list[Turn] = []
        try:
            action = next_action(agent, decode_observation(episode.observation), episode.steps_left, turns)
        except Exception as error:
            episode = client.abort(episode, error)
            if is_outage(error):
                raise ModelError(str(error)) from error
        else:
            episode = client.step(episode, action, *turns)
    return episode


def _chosen_agent(handover: Path | None) -> Callable[[], Agent]:
    if handover and (handover / ACTIONS_FILE).exists():
        return partial(Playback, read_recording(handover / ACTIONS_FILE))
    name = os.environ.get("WEBENV_AGENT") or "react"
    if any(needs(name, privilege) for privilege in PRIVILEGES):
        raise UsageError(f"The agent {name} needs more than observations, so it cannot use the episode API.")
    pairs = [f"{key}={os.environ[variable]}" for key, variable in MODEL_VARIABLES.items() if os.environ.get(variable)]
    return partial(agent_class(name), **read_arguments(name, pairs, {}))


def main() -> int:
    handover = Path(folder) if (folder := os.environ.get(HANDOVER_VARIABLE)) else None
    try:
        take_run(Client(token=(handover / TOKEN_FILE).read_text() if handover else None), _chosen_agent(handover))
    except (EnvError, UsageError, ModelError, OSError) as error:
        print(f"webenv: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
