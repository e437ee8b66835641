"""Episodes that passed, as conversations for fine-tuning."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from webenv.actions import help_text
from webenv.observation.diffs import expand_diff
from webenv.run.folder import RunFolder
from webenv.run.storage import FORMAT
from webenv.run.trace import played_steps

Line = Mapping[str, Any]
FAILED, NOT_TRAIN = "did not pass", "are not from train"
_MOST_EARLIER_ACTIONS = 200
"""With all of them, the export of a long episode would grow with the square of its steps."""
_SYSTEM = f"""You do a task in a web browser. Each message shows the page. Reply with one action.

{help_text()}

If the task cannot be done, reply: stop [N/A]"""


def conversations(folder: RunFolder, left_out: Counter[str], *, per_step: bool, force: bool) -> Iterator[Line]:
    """Yield a run's conversations. Each episode that gives none is counted in `left_out`, by the reason."""
    for result in folder.results().values():
        if not result.success:
            left_out[FAILED] += 1
        elif not force and not result.is_from_train:
            left_out[NOT_TRAIN] += 1
        else:
            steps = played_steps(folder.trace_of(result))
            for messages in _each_step(steps) if per_step else [_whole(steps)]:
                yield {"messages": messages, "task": result.task, "seed": result.seed, "format": FORMAT}


def _whole(steps: Sequence[Line]) -> list[Line]:
    messages: list[Line] = [{"role": "system", "content": _SYSTEM}]
    for number, step in enumerate(steps):
        weight = {} if _is_exemplary(step) else {"weight": 0}
        messages.append({"role": "user", "content": _situation(step["observation"], with_goal=number == 0)})
        messages.append({"role": "assistant", "content": step["action"], **weight})
    return messages


def _each_step(steps: Sequence[Line]) -> Iterator[list[Line]]:
    """A conversation for each step, with the agent's own prompt and reply if it kept them."""
    tree = ""
    for number, step in enumerate(steps):
        tree, text = expand_diff(tree, step["observation"]["text"])
        if not _is_exemplary(step):
            continue
        turn = step.get("turn") or {}
        if turn.get("prompt") and turn.get("reply"):
            prompt, reply = turn["prompt"], turn["reply"]
            asked = [{"role": "user", "content": prompt}] if isinstance(prompt, str) else prompt
        else:
            earlier = [each["action"] for each in steps[max(0, number - _MOST_EARLIER_ACTIONS) : number]]
            content = _situation(step["observation"] | {"text": text}, earlier=earlier)
            asked = [{"role": "system", "content": _SYSTEM}, {"role": "user", "content": content}]
            reply = step["action"]
        yield [*asked, {"role": "assistant", "content": reply}]


def _is_exemplary(step: Line) -> bool:
    return not step["error"] and not step.get("forced")


def _situation(observation: Line, with_goal: bool = True, earlier: Sequence[str] = ()) -> str:
    parts = {
        "Goal": observation["goal"] if with_goal else "",
        "Your actions so far": "\n".join(earlier),
        "Error": observation["error"],
        "Tabs": observation["tabs"],
        "Page": observation["text"],
    }
    return "\n\n".join(f"{heading}:\n{text}" for heading, text in parts.items() if text)
