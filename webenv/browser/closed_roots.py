"""Hands the page's script the closed shadow roots that a server wrote, which no script can reach by itself."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from webenv.browser.tab import OBJECT_GROUP, Frame, Interrupted

_ADOPT = "function () { window.__webenv('adoptRoot', [this]); }"


async def adopt_closed_roots(frame: Frame) -> bool:
    """Returns whether the frame has any, and so must be read again."""
    found = False
    with suppress(Interrupted):
        root = await frame.call("root")
        # A search of the markup is many times quicker than a description of every node.
        if (
            'shadowrootmode="closed"'
            in (await frame.send("DOM.getOuterHTML", objectId=root, includeShadowDOM=True))["outerHTML"]
        ):
            described = await frame.send("DOM.describeNode", objectId=root, depth=-1, pierce=True)
            for identity in _closed_roots(described["node"]):
                handle = await frame.send("DOM.resolveNode", backendNodeId=identity, objectGroup=OBJECT_GROUP)
                await frame.send(
                    "Runtime.callFunctionOn", objectId=handle["object"]["objectId"], functionDeclaration=_ADOPT
                )
                found = True
    return found


def _closed_roots(top: dict[str, Any]) -> Iterator[int]:
    waiting = [top]
    while waiting:
        node = waiting.pop()
        if node.get("shadowRootType") == "closed":
            yield node["backendNodeId"]
        waiting += [*node.get("children", ()), *node.get("shadowRoots", ())]
