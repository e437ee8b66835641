"""The adapter behind `--agent browsergym:module:object`. It gives our observation under BrowserGym's keys."""

import time
from collections.abc import Sequence
from html import escape
from typing import Any

import numpy as np

from webenv.actions import Stop
from webenv.actions.browsergym import calls_in
from webenv.agent import Turn
from webenv.browser.rendering.line import CONTROL_ROLES
from webenv.compat.adapters import adapted, tabs_of
from webenv.observation import Element, Observation, parse_tree
from webenv_agents.prompting import image_part

_TAGS = {
    **{"RootWebArea": "html", "link": "a", "button": "button", "image": "img", "heading": "h2", "option": "option"},
    **{"table": "table", "row": "tr", "cell": "td", "list": "ul", "listitem": "li", "StaticText": "span"},
    **dict.fromkeys(("textbox", "searchbox", "checkbox", "radio", "spinbutton", "slider"), "input"),
}
_ELEMENT_NODE, _TEXT_NODE, _DOCUMENT_NODE = 1, 3, 9


def adapt(theirs: Any) -> type:
    return adapted(BrowserGymAgent, theirs, "get_action", {"image": "screenshot"})


class BrowserGymAgent:
    """Runs a BrowserGym agent. The calls of one reply are a batch."""

    def __init__(self, agent: Any) -> None:
        self._agent = agent
        self._started = time.time()
        self._reply = ""

    def act(self, observation: Observation) -> str | list[str]:
        if not self._ask(observation):
            return str(Stop())
        # In brackets, a reply without a call cannot pass for one of our own actions.
        return list(calls_in(self._reply)) or f"({self._reply[:200]})"

    def _ask(self, observation: Observation) -> bool:
        """Ask the agent, and return whether it goes on. In BrowserGym, an action of None ends the episode."""
        goal = observation["goal"]
        theirs = page_keys(observation) | {
            "goal": goal,
            "goal_object": goal_object(observation),
            "chat_messages": ({"role": "user", "timestamp": self._started, "message": goal},),
            "last_action": self._reply,
            "last_action_error": observation["error"],
            "elapsed_time": np.array([time.time() - self._started]),
        }
        if prepare := getattr(self._agent, "obs_preprocessor", None):
            theirs = prepare(theirs)
        answer = self._agent.get_action(theirs)
        reply, notes = answer if isinstance(answer, tuple) else (answer, None)
        self._reply = "" if reply is None else str(reply)
        thought = notes.get("think") if isinstance(notes, dict) else getattr(notes, "think", None)
        self.last_turn = Turn(thought=str(thought or ""), details={"calls": self._reply})
        return reply is not None


def goal_object(observation: Observation) -> tuple[dict[str, Any], ...]:
    return {"type": "text", "text": observation["goal"]}, *map(image_part, observation.get("goal_images", ()))


def page_keys(observation: Observation) -> dict[str, Any]:
    """The keys that describe the browser, as opposed to the episode."""
    elements = parse_tree(observation["text"])
    tabs = tabs_of(observation)
    notices = [line for line in observation["text"].split("\n") if line.strip() and not parse_tree(line)]
    return {
        "url": observation["url"],
        "open_pages_urls": tuple(tab.url for tab in tabs),
        "open_pages_titles": tuple(tab.title for tab in tabs),
        "active_page_index": np.array([next((index for index, tab in enumerate(tabs) if tab.current), 0)]),
        "screenshot": observation.get("image"),
        "axtree_object": {"nodes": _ax_nodes(elements, notices)},
        "dom_object": _Snapshot(elements).as_dict(),
        "extra_element_properties": {str(element.id): _properties(element) for element in elements},
        "focused_element_bid": next((str(each.id) for each in elements if each.states.get("focused")), ""),
    }


def _properties(element: Element) -> dict[str, Any]:
    is_control = element.role in CONTROL_ROLES
    return {"visibility": 1.0, "bbox": None, "clickable": is_control, "set_of_marks": is_control}


def _ax_nodes(elements: Sequence[Element], notices: Sequence[str]) -> list[dict[str, Any]]:
    """Return the accessibility tree's nodes, root first. Notices, such as an alert's text, come first within it."""
    nodes = [_ax_node(element) for element in elements] or [_node("0", "RootWebArea", "")]
    alerts = [_node(f"notice-{number}", "alert", text) for number, text in enumerate(notices)]
    orphans = [str(element.id) for element in elements[1:] if not element.parent]
    nodes[0]["childIds"] = [*(alert["nodeId"] for alert in alerts), *nodes[0]["childIds"], *orphans]
    return [*nodes, *alerts]


def _node(id: str, role: str, name: str) -> dict[str, Any]:
    words = {"role": {"type": "role", "value": role}, "name": {"type": "computedString", "value": name}}
    return {"nodeId": id, "ignored": False, **words, "properties": [], "childIds": []}


def _ax_node(element: Element) -> dict[str, Any]:
    node = _node(str(element.id), element.role, element.name)
    states = dict(element.states)
    if element.role == "generic":
        states["clickable"] = True  # Or BrowserGym would leave it out as a mere wrapper.
    if "value" in states:
        node["value"] = {"type": "string", "value": states.pop("value")}
    if element.role != "StaticText" and element.id > 0:
        node["browsergym_id"] = str(element.id)
    node["properties"] = [{"name": name, "value": {"value": value}} for name, value in states.items()]
    return node | {"childIds": [str(child.id) for child in element.children]}


class _Snapshot:
    """A pruned page in the layout of `DOMSnapshot.captureSnapshot`. BrowserGym pastes its strings into HTML."""

    def __init__(self, elements: Sequence[Element]) -> None:
        self._strings: dict[str, int] = {}
        self._nodes: list[tuple[int, int, int, int, list[int]]] = []
        places: dict[Element | None, int] = {None: self._add(-1, _DOCUMENT_NODE, "#document")}
        for element in elements:
            tag = "select" if "options" in element.states else _TAGS.get(element.role, "div")
            attributes = {**({"bid": element.id} if element.id > 0 else {}), "role": element.role, **element.states}
            if has_no_text := tag in ("input", "img", "select") or bool(element.children):
                attributes["aria-label"] = element.name
            places[element] = self._add(places[element.parent], _ELEMENT_NODE, tag.upper(), **attributes)
            if not has_no_text:
                self._add(places[element], _TEXT_NODE, "#text", element.name)

    def as_dict(self) -> dict[str, Any]:
        columns = ("parentIndex", "nodeType", "nodeName", "nodeValue", "attributes")
        nodes: dict[str, Any] = dict(zip(columns, map(list, zip(*self._nodes, strict=True)), strict=True))
        nodes["contentDocumentIndex"] = {"index": [], "value": []}
        return {"documents": [{"nodes": nodes}], "strings": list(self._strings)}

    def _add(self, parent: int, kind: int, name: str, text: str | None = None, /, **attributes: object) -> int:
        pairs = [self._index(str(part)) for pair in attributes.items() for part in pair]
        self._nodes.append((parent, kind, self._index(name), -1 if text is None else self._index(text), pairs))
        return len(self._nodes) - 1

    def _index(self, text: str) -> int:
        return self._strings.setdefault(escape(text, quote=False).replace('"', "&quot;"), len(self._strings))
