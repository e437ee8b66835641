"""Episodes of random input of every kind, and their replay in another process."""

import hashlib
import json
import os
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from queue import SimpleQueue
from random import Random

from support.random_agent import SITES, TEXTS, choose, starts_on
from webenv import EnvError, actions
from webenv.browser.rendering.line import CONTROL_ROLES
from webenv.env.gym_envs import TaskEnv
from webenv.observation import BARS_HEIGHT, parse_tree
from webenv.observation import TEXTS as TEXT_KEYS

KEYS = (
    *("Tab", "Tab", "Shift+Tab", "Enter", "Enter", "Shift+Enter", "Control+Enter", "Alt+Enter", "Space", "Escape"),
    *("ArrowDown", "ArrowUp", "ArrowLeft", "ArrowRight", "Alt+ArrowDown", "Alt+ArrowLeft", "Shift+ArrowLeft"),
    *("PageDown", "PageUp", "Home", "End", "Backspace", "Delete", "F4", "F5", "Shift+F10", "a", "+"),
    *("Control+a", "Control+c", "Control+x", "Control+v", "Control+z"),
)
OPENING_KEYS = ("Space", "Enter", "F4", "Alt+ArrowDown")
LIST_KEYS = ("ArrowDown", "ArrowDown", "ArrowUp", "End", "Enter", "Enter", "Space", "Tab", "Escape")
SHORTCUTS = ("Control+l", "Control+f", "Control+t", "Control+w", "Control+Tab", "F5", "Alt+ArrowLeft", "Enter")
BUTTONS = ("left", "left", "right", "middle")
FRAGMENTS = ("#", "#top", "#main", "#content", "#comments", "#L12")
MANY_LINES = "line\n" * 2000


class RandomInput:
    """An agent that uses every verb but `stop`, and BrowserGym's calls for what our verbs lack."""

    def __init__(self, seed, env):
        self._rng = Random(seed)
        self._env = env
        self._tried = Counter()

    def act(self, obs):
        self._elements = parse_tree(obs["text"])
        if not self._elements:  # As after a `find` that found nothing.
            return "wait"
        self._controls = [each for each in self._elements if each.role in CONTROL_ROLES] or self._elements
        self._url = obs["url"]
        lists = [each for each in self._elements if "options" in each.states and each.children]
        if lists and self._rng.random() < 0.8:
            return str(self._use_list(lists[0]))
        if self._url == "about:blank" and self._rng.random() < 0.6:
            return str(actions.Goto(self._env.instance.task.start[0]))
        ways = {self._use_control: 32, self._press: 24, self._point: 12, self._open_list: 8, self._navigate: 9}
        ways |= {self._use_other_verb: 8, self._gesture: 7, self._use_points: 12}
        ways |= {self._use_window: 20} if self._env.options.image == "window" else {}
        (way,) = self._rng.choices(list(ways), list(ways.values()))
        return str(way())

    def _use_control(self):
        return choose(self._rng, self._elements, self._tried)[0]

    def _press(self):
        return actions.Press(self._rng.choice(KEYS), self._rng.choice([None, self._control()]))

    def _point(self):
        return self._click_at(self._control())

    def _open_list(self):
        selects = [each.id for each in self._elements if "options" in each.states]
        if not selects:
            return self._use_control()
        id = self._rng.choice(selects)
        return self._rng.choice(
            [actions.Click(id), self._click_at(id), actions.Press(self._rng.choice(OPENING_KEYS), id)]
        )

    def _use_list(self, select):
        id = self._rng.choice(select.children).id
        keys = actions.Press(self._rng.choice(LIST_KEYS))
        return self._rng.choice([actions.Click(id), self._click_at(id), keys, keys])

    def _navigate(self):
        fragment = actions.Goto(self._rng.choice(FRAGMENTS))
        home = self._env.instance.task.start[0] + self._rng.choice(FRAGMENTS)
        moves = [fragment, actions.Goto(home), actions.GoBack(), actions.GoBack(), actions.GoForward()]
        return self._rng.choice(
            [*moves, actions.NewTab(), actions.TabFocus(self._rng.randrange(2)), actions.CloseTab()]
        )

    def _use_other_verb(self):
        rng = self._rng
        id = self._control()
        file = rng.choice([*self._env.instance.task.files, "none.txt"])
        return rng.choice(
            [
                *(actions.Hover(id), actions.Drag(id, rng.choice(self._elements).id), actions.Upload(id, file)),
                *(actions.Scroll("down"), actions.Scroll("up"), actions.Scroll("down", id)),
                *(actions.Clear(self._field()), actions.Type(self._field(), MANY_LINES, enter=False)),
                *(actions.Wait(), actions.Ask("Which one do you mean?")),
            ]
        )

    def _use_points(self):
        rng = self._rng
        x, y = self._anywhere()
        on_control = replace(self._click_at(self._control()), button=rng.choice(BUTTONS), count=rng.randint(1, 3))
        return rng.choice(
            [
                *(on_control, actions.HoverAt(x, y), actions.DragAt(tuple(self._anywhere() for _ in range(3)))),
                *(actions.ScrollAt(x, y, rng.choice([0, 200]), rng.randint(-500, 900)), actions.Scroll("right")),
                *(actions.Write(rng.choice(TEXTS)), actions.Zoom(x // 2, y // 2, 300, 200)),
                *(actions.Find(rng.choice(["e", "help"])), actions.Reload()),
            ]
        )

    def _use_window(self):
        rng = self._rng
        x, y = self._anywhere()
        scrollbar = self._env.options.viewport[0] - 8
        return rng.choice(
            [
                *(actions.ClickAt(x // 3, rng.randrange(BARS_HEIGHT)), actions.Press(rng.choice(SHORTCUTS))),
                *(actions.ClickAt(scrollbar, y), actions.DragAt(((scrollbar, BARS_HEIGHT + 40), (scrollbar, y)))),
                actions.Write(rng.choice(["help", "/"])),
            ]
        )

    def _gesture(self):
        rng = self._rng
        id = self._control()
        x, y = self._anywhere()
        return rng.choice(
            [
                *(f"dblclick('{id}')", f"mouse_dblclick({x}, {y})", f"click('{id}', modifiers=['Control'])"),
                *(f"click('{id}', button='middle')", f"click('{id}', button='right')", f"mouse_move({x}, {y})"),
                *(f"mouse_drag_and_drop{(x, y, *self._anywhere())}", f"scroll_at({x}, {y}, 0, 300)"),
                "keyboard_type({!r})".format(rng.choice(TEXTS) + rng.choice(["", "\n", "\nmore"])),
            ]
        )

    def _control(self):
        """Each role is as likely as any other, or nearly all would be links."""
        role = self._rng.choice(sorted({each.role for each in self._controls}))
        return self._rng.choice([each.id for each in self._controls if each.role == role])

    def _field(self):
        return self._rng.choice([each for each in self._controls if each.role == "textbox"] or self._controls).id

    def _anywhere(self):
        return tuple(self._rng.randrange(side) for side in self._env.options.image_size)

    def _click_at(self, id):
        """On the element if it is in sight, and else anywhere."""
        if box := self._env.box_of(id):
            return actions.ClickAt(int(self._rng.uniform(box[0], box[2])), int(self._rng.uniform(box[1], box[3])))
        return actions.ClickAt(*self._anywhere())


@dataclass
class Record:
    """One episode. `texts` and `pixels` have an entry for the reset and for each action."""

    number: int
    task: str = ""
    actions: list[str] = field(default_factory=list)
    texts: list[dict[str, str]] = field(default_factory=list)
    pixels: list[str] = field(default_factory=list)
    verdict: dict | None = None
    fault: str = ""


@dataclass(frozen=True)
class Experiment:
    steps: int
    """The random ones. A `stop` follows them."""
    at_once: int
    image: str | None = "screenshot"
    keep: str | None = None
    """A folder for the screenshots."""

    def record(self, numbers):
        """An episode's number picks its site, task, seed and input."""
        return self._play_all([(number, None) for number in numbers])

    def replay_elsewhere(self, records):
        """In another process, with another hash seed, and in the opposite order, so that each has other neighbours."""
        order = {"experiment": asdict(self), "scripts": [(each.number, each.actions) for each in reversed(records)]}
        path = os.pathsep.join([str(Path(__file__).parents[1]), *sys.path])
        done = subprocess.run(
            [sys.executable, "-m", __name__],
            input=json.dumps(order),
            env=os.environ | {"PYTHONHASHSEED": "7", "PYTHONPATH": path},
            stdout=subprocess.PIPE,
            text=True,
            check=True,
        )
        return [Record(**each) for each in reversed(json.loads(done.stdout))]

    def _play_all(self, scripts):
        idle = SimpleQueue()

        def play(script):
            env = idle.get()
            try:
                return self._play(env, *script)
            finally:
                idle.put(env)

        with ExitStack() as stack:
            for _ in range(self.at_once):
                idle.put(stack.enter_context(TaskEnv(image=self.image, max_steps=self.steps + 1)))
            with ThreadPoolExecutor(self.at_once) as threads:
                return list(threads.map(play, scripts))

    def _play(self, env, number, given):
        template = Random(number).choice(starts_on(SITES[number % len(SITES)]))
        record = Record(number, template.id)
        agent = RandomInput(number, env)
        try:
            obs, info = env.reset(seed=number, options={"task": template})
            self._note(record, env, obs)
            for step in range(self.steps + 1 if given is None else len(given)):
                if given is not None:
                    record.actions.append(given[step])
                else:
                    record.actions.append(agent.act(obs) if step < self.steps else "stop []")
                obs, *_, info = env.step(record.actions[-1])
                self._note(record, env, obs)
            record.verdict = json.loads(json.dumps(info.get("verdict")))
        except EnvError as error:
            record.fault = str(error)
        return record

    def _note(self, record, env, obs):
        record.texts.append({key: obs[key] for key in TEXT_KEYS})
        if self.image:
            record.pixels.append(hashlib.sha256(obs["image"]).hexdigest())
            if self.keep:
                Path(self.keep, f"{record.number}-{len(record.actions)}-{record.pixels[-1][:8]}.jpg").write_bytes(
                    env.screenshot()
                )


def difference(first, second):
    """The first way in which a replay differs from its episode, in words. Empty if there is none."""
    name = f"Episode {first.number} ({first.task})"
    if fault := first.fault or second.fault:
        return f"{name} had a fault: {fault}"
    for step, action in enumerate(["reset", *first.actions]):
        keys = [key for key, text in first.texts[step].items() if text != second.texts[step][key]]
        if second.pixels and first.pixels[step] != second.pixels[step]:
            keys.append("pixels")
        if keys:
            return f"{name} differs in {' and '.join(keys)} at step {step}, after {action[:80]!r}"
    return "" if first.verdict == second.verdict else f"{name} differs in its verdict"


if __name__ == "__main__":
    order = json.load(sys.stdin)
    replays = Experiment(**order["experiment"])._play_all(order["scripts"])
    json.dump([asdict(each) for each in replays], sys.stdout)
