"""Compares an observation with Chromium's own accessibility tree of the same page."""

import asyncio
import re
from collections import Counter
from dataclasses import dataclass, field

from webenv._support import loop
from webenv.browser.rendering.line import CONTROL_ROLES

# Text is compared word by word. A control with no role is named by its text, and a row by its cells: neither is
# Chromium's way.
_UNCOMPARED_ROLES = {"RootWebArea", "StaticText", "generic", "row"}
# A cell whose content is listed beneath it does not repeat that as its name.
_CELL_ROLES = {"cell", "gridcell", "columnheader", "rowheader"}
_NAMED_BY_AUTHOR_ONLY = {"article", "status", "alert", "log", "blockquote", "group", "list", "listitem", "tabpanel"}


@dataclass
class Agreement:
    counts: Counter = field(default_factory=Counter)
    differences: list[str] = field(default_factory=list)
    """Those that are not deliberate. All count against the shares."""
    pages: set[str] = field(default_factory=set)

    def note(self, what, agrees, difference, deliberate=False):
        self.counts[what, "all"] += 1
        self.counts[what, "agreeing"] += bool(agrees)
        if not (agrees or deliberate):
            self.differences.append(f"{what}: {difference}")

    def share(self, what):
        return self.counts[what, "agreeing"] / self.counts[what, "all"]

    def add(self, env, obs):
        """Compare the top frame of the env's active tab, unless a page of that kind has been compared."""
        session, page = env.unwrapped.host.episode.browser, re.sub(r"\d+|\?.*", "", obs["url"])
        if not session.context.dialog and page not in self.pages:
            self.pages.add(page)
            loop.run(self._compare(session.context.active, session.context.state.reading, obs))

    async def _compare(self, tab, reading, obs):
        tree = (await tab.send("Accessibility.getFullAXTree"))["nodes"]
        await tab.send("Accessibility.disable")
        theirs = {node["backendDOMNodeId"]: node for node in tree if "backendDOMNodeId" in node and not node["ignored"]}
        # What lies behind a modal dialog can be seen, so we list it. Chromium does not.
        is_modal = await tab.top.evaluate("Boolean(document.querySelector('dialog:modal'))")
        listed = set()
        targets = [each for each in [*reading.targets.values()][1:] if each.frame is tab.top]
        targets = [each for each in targets if each.line.role != "StaticText"]
        for target, identity in zip(targets, await asyncio.gather(*map(_identity, targets)), strict=True):
            line = target.line
            listed.add(identity)
            if line.role in _UNCOMPARED_ROLES or (is_modal and identity not in theirs):
                continue
            role, name = _role_and_name(theirs.get(identity, {}))
            difference = f"{line.role} {line.name!r} is {role} {name!r} at {obs['url']}"
            self.note("roles", line.role == role, difference, deliberate=(line.role, role) == ("group", "generic"))
            if line.name or (line.role not in _CELL_ROLES and (name or line.role not in _NAMED_BY_AUTHOR_ONLY)):
                holds_only_text = not name and line.role not in CONTROL_ROLES
                self.note("names", line.name == name, difference, deliberate=holds_only_text)
        shown = "".join(f"{line.name}{line.states}" for line in reading.lines).casefold()
        by_id = {node["nodeId"]: node for node in tree}
        for identity, node in theirs.items():
            role, name = _role_and_name(node)
            if role in CONTROL_ROLES - {"generic", "option"} and not _is_part_of_a_field(node, by_id):
                self.note("controls", identity in listed, f"{role} {name!r} is missing at {obs['url']}")
            elif role == "StaticText" and not _is_part_of_a_field(node, by_id):
                for word in re.findall(r"\w+", name):
                    self.note("words", word.casefold() in shown, f"{word!r} of {name!r} is missing at {obs['url']}")


async def _identity(target):
    handle = await target.frame.call("node", target.index)
    return (await target.frame.tab.send("DOM.describeNode", objectId=handle))["node"]["backendNodeId"]


def _role_and_name(node):
    return node.get("role", {}).get("value", "none"), " ".join(node.get("name", {}).get("value", "").split())


def _is_part_of_a_field(node, by_id):
    """Chromium lists the day, the month and the picker's button of a date field as controls of their own."""
    while node := by_id.get(node.get("parentId")):
        if _role_and_name(node)[0] in ("Date", "DateTime", "InputTime"):
            return True
    return False
