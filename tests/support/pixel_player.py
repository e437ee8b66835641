"""Plays a reference solution in the pixels-only mode, with the pointer and the keys alone.

It peeks at the tree, which the solution needs, and at where elements lie. It changes nothing but through actions.
"""

from webenv import actions
from webenv._support import loop
from webenv.browser.rendering.tree import as_tree
from webenv.browser.rendering.window import layout
from webenv.observation import BARS_HEIGHT, parse_tree
from webenv.solution import Player, SolutionError

OPTIONS = {"text": None, "image": "window"}
_LONGEST_SCROLL = 600
"""An agent scrolls less than a screen at a time, or it would miss what passes."""
_MOST_SCROLLS = 40
# A point of the element's box at which the pointer reaches it, or else the middle of the box and of its pane.
_LOCATE = """function () {
  const element = this.nodeType === Node.TEXT_NODE ? this.parentElement : this;
  const places = [element, ...(element.labels ?? [])];
  const isOwn = (hit) =>
    places.some((place) => place.contains(hit) && (hit.closest("a, button") ?? place).contains(place));
  for (const box of places.flatMap((place) => [...place.getClientRects()])) {
    for (const [across, down] of [[0.5, 0.5], [0.1, 0.5], [0.5, 0.1], [0.9, 0.9]]) {
      const [x, y] = [box.left + box.width * across, box.top + box.height * down].map(Math.floor);
      const hit = document.elementFromPoint(x, y);
      if (hit && isOwn(hit)) return { point: [x, y] };
    }
  }
  const middle = ({ left, top, width, height }) => [left + width / 2, top + height / 2];
  const own = middle(element.getBoundingClientRect());
  const isInSight = ([x, y]) => x >= 0 && x < innerWidth && y >= 0 && y < innerHeight;
  const shown = [...element.closest("select")?.options ?? []].map((option) => middle(option.getBoundingClientRect()));
  const listed = shown.filter((point) => document.elementFromPoint(...point)?.localName === "option");
  if (listed.length) return { own, pane: listed[listed.length >> 1] };
  for (let pane = element.parentElement; pane && pane !== document.body; pane = pane.parentElement) {
    const box = pane.getBoundingClientRect();
    const hides = own[0] < box.left || own[0] > box.right || own[1] < box.top || own[1] > box.bottom;
    if (!hides || !/auto|scroll/.test(getComputedStyle(pane).overflow)) continue;
    const part = [middle(box)[0], (Math.max(box.top, 0) + Math.min(box.bottom, innerHeight)) / 2];
    if (box.top < innerHeight && box.bottom > 0 && isInSight(part)) return { own, pane: part };
  }
  return { own, pane: null };
}"""


class EpisodeOver(Exception):
    pass


class PixelPlayer:
    def __init__(self, env, seed=None, task=None):
        self.env = env
        self.observation, self.info = env.reset(seed=seed, options={"task": task} if task else None)
        self.budget = self.info["steps_left"]
        self.taken = []
        self._notices = [self.observation["text"]]

    def play(self):
        """Return the verdict."""
        player = Player(self.env.instance.task.solution)
        try:
            while True:
                seen = self.observation | {"text": "\n".join(filter(None, [*self._notices, self._tree]))}
                self._notices = []
                self._do(actions.parse(player.act(seen)))
        except EpisodeOver:
            return self.info["verdict"]

    @property
    def _episode(self):
        return self.env.host.episode

    @property
    def _tree(self):
        return "\n".join(as_tree(self._episode.last.view.lines, condensed=True))

    def _take(self, action):
        assert getattr(action, "id", None) is None
        self.taken.append(action)
        self.observation, _, terminated, truncated, self.info = self.env.step(str(action))
        self._notices.append(self.observation["text"])
        if terminated or truncated:
            raise EpisodeOver

    def _do(self, action):
        match action:
            case actions.Click(id):
                self._click(id)
            case actions.Hover(id):
                self._take(actions.HoverAt(*self._point(id)))
            case actions.Type(id, text, enter):
                self._type(id, text)
                if enter:
                    self._take(actions.Press("Enter"))
            case actions.Clear(id):
                self._type(id, "")
            case actions.Select(id, labels):
                for label in labels:
                    self._select(id, label)
            case actions.Press(keys, id) if id is not None:
                self._click(id)
                self._take(actions.Press(keys))
            case actions.Upload(id, file):
                self._click(id)
                self._take(actions.Write(file))
            case actions.Drag(id, to):
                self._point(to)
                start = self._point(id)
                self._take(actions.DragAt((start, self._point(to))))
            case actions.Scroll(direction, id):
                point = self._point(id) if id else self._middle
                self._take(actions.ScrollAt(*point, 0, _LONGEST_SCROLL * (1 if direction == "down" else -1)))
            case actions.Goto(url):
                self._click_bars("address")
                self._take(actions.Write(url))
                self._take(actions.Press("Enter"))
            case actions.GoBack() | actions.GoForward():
                self._click_bars("back" if isinstance(action, actions.GoBack) else "forward")
            case actions.TabFocus(index):
                self._click_bars("tab", index)
            case actions.NewTab():
                self._click_bars("new_tab")
            case actions.CloseTab():
                self._take(actions.Press("Control+w"))
            case actions.ClickAt(x, y):
                self._take(actions.ClickAt(x, y + BARS_HEIGHT))
            case _:
                self._take(action)

    def _element(self, id):
        return next(each for each in parse_tree(self._tree) if each.id == id)

    def _click(self, id):
        self._take(actions.ClickAt(*self._point(id)))

    def _click_bars(self, name, index=0):
        width = self._episode.browser.context.viewport[0]
        left, top, right, bottom = layout(width, len(self._episode.last.view.tabs), False)[name, index]
        self._take(actions.ClickAt(int(left + right) // 2, int(top + bottom) // 2))

    def _type(self, id, text):
        had_text = "value" in self._element(id).states
        self._click(id)
        if had_text:
            self._take(actions.Press("Control+a"))
        if text or had_text:
            self._take(actions.Write(text) if text else actions.Press("Delete"))

    def _select(self, id, label):
        if "options" in self._element(id).states:
            self._click(id)
        else:
            self._type(id, label)
        options = [each for each in parse_tree(self._tree) if each.role == "option" and each.name == label]
        if not options:
            raise SolutionError(f"The open list has no {label!r}")
        self._click(options[0].id)

    @property
    def _middle(self):
        width, height = self._episode.browser.context.viewport
        return width // 2, BARS_HEIGHT + height // 2

    def _point(self, id):
        """Scroll until the pointer can reach the element, and return where."""
        state = self._episode.browser.context.state
        if state.dialog_page:
            left, top, right, bottom = self.env.box_of(id)
            return int(left + right) // 2, int(top + bottom) // 2
        for _ in range(_MOST_SCROLLS):
            place, (x, y) = loop.run(_locate(state.reading.targets[id]))
            width, height = self._episode.browser.context.viewport
            aim = [sum(pair) for pair in zip(place.get("point") or place["own"], (x, y), strict=True)]
            if "point" in place and 0 <= aim[0] < width and 0 <= aim[1] < height:
                return int(aim[0]), int(aim[1]) + BARS_HEIGHT
            pane = place.get("pane")
            at = (int(pane[0] + x), int(pane[1] + y) + BARS_HEIGHT) if pane else (2, self._middle[1])
            across = aim[0] - at[0] if pane or not 0 <= aim[0] < width else 0
            down = aim[1] + BARS_HEIGHT - at[1]
            self._take(
                actions.ScrollAt(
                    *at, *(int(max(-_LONGEST_SCROLL, min(each, _LONGEST_SCROLL))) for each in (across, down))
                )
            )
        raise SolutionError(f"{self._element(id)} cannot be scrolled into reach")


async def _locate(target):
    """Where the element is in its frame, and where that frame is."""
    frame = target.frame
    handle = await frame.call("node", target.index)
    reply = await frame.send("Runtime.callFunctionOn", objectId=handle, functionDeclaration=_LOCATE, returnByValue=True)
    x = y = 0
    while frame.parent:
        *_, left, top, _ = await frame.parent.call("box", frame.line)
        x, y, frame = x + left, y + top, frame.parent
    return reply["result"]["value"], (x, y)
