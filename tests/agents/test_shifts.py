"""Small shifts through the real client, browser, sites and grader. Replies are scripted, so no model is measured."""

import json
import re
from dataclasses import asdict
from urllib.parse import quote

import pytest

from support.model_server import ModelServer, several_calls
from support.running import lines, results, run
from support.small_shift import ADMIN, ORDER, TASK, Shown, in_text, see_to_mail
from webenv import actions


def play(out, agent, model, *arguments):
    with ModelServer(model) as server:
        options = [f"--agent-arg={each}" for each in arguments]
        assert (
            run(out, agent, "--model=scripted", "--base-url", server.url, "--no-screenshots", *options, task=TASK) == 0
        )
    [result] = results(out)
    turns = [line["turn"] for line in lines(out / result["trace"]) if line["kind"] == "step"]
    return result, turns, server.heard


def product_in(request):
    return re.search(r'"(.*?)"', request)[1]


def cancel(shown):
    number = ORDER.search(shown.notes["cancel"].partition(" ")[2])[0]
    if agree := shown.first("button", "OK"):
        return {"cancel": None}, f"click [{agree.id}]"
    if shown.url != (url := f"{ADMIN}/orders/{int(number):09}"):
        return {}, f"goto [{url}]"
    if button := shown.first("button", "Cancel order"):
        return {}, f"click [{button.id}]"
    return {"cancel": None, "answer": f"{shown.notes['cancel'].split()[0]} N/A"}, "wait"


def look_up(shown):
    thread, request = shown.notes["stock"].split(" ", 1)
    name = product_in(request)
    if table := shown.first("table", "Variants"):
        header, *cells = (each.cells for each in table.descendants() if each.role == "row")
        rows = [dict(zip(header, each, strict=False)) for each in cells]
        rest = request.replace(name, "")
        asked = [row for row in rows if row["Color"] in rest and re.search(rf"size {row['Size']}\b", rest)]
        answer = f"SKU: {asked[0]['SKU']}; quantity: {asked[0]['Quantity']}" if asked else "N/A"
        return {"stock": None, "answer": f"{thread} {answer}"}, "wait"
    if "/products?" in shown.url:
        link = next(each for each in shown.elements if (each.role, each.name) == ("link", name))
        return {}, f"click [{link.id}]"
    return {}, f"goto [{ADMIN}/products?q={quote(name)}]"


def forgetful_model(heard):
    """It has no memory, so all that it carries from a mail to the back office and back is in its notes."""
    shown = Shown.in_prompt(heard.user)
    work = next((job for name, job in (("cancel", cancel), ("stock", look_up)) if name in shown.notes), None)
    notes, action = see_to_mail(shown) or (work(shown) if work else ({}, "stop []"))
    if "tools" not in heard.body:
        return in_text(notes, action)
    edits = [("note", {"name": k, "text": v}) if v else ("strike", {"name": k}) for k, v in notes.items()]
    return several_calls(*edits, (action.split()[0], asdict(actions.parse(action))))


@pytest.mark.parametrize("mode", ["text", "tools"])
def test_react_passes_a_shift_on_its_notes(tmp_path, mode):
    result, turns, heard = play(tmp_path, "react", forgetful_model, "history=1", f"actions={mode}")
    assert (result["success"], result["invalid_actions"], result["steps"]) == (True, 0, len(heard))
    edits = [edit.partition(":")[0] for turn in turns for edit in turn["details"].get("notes", ())]
    assert {"Note [cancel]", "Strike [cancel]", "Note [stock]", "Note [answer]"} <= set(edits)
    assert "[cancel]: http://mail.test/threads/" in json.dumps([turn["prompt"] for turn in turns])


def test_without_notes_the_same_model_fails(tmp_path):
    result, _, _ = play(tmp_path, "react", forgetful_model, "history=1", "notes=0")
    assert (result["success"], result["invalid_actions"]) == (False, 0)


CANCEL = r"""
import re
def solve():
    number = int(re.search(r"\d+", goal_text()).group())
    goto(f"http://admin.shop.test/orders/{number:09}")
    if not find_all("button", "Cancel order"):
        return "N/A"
    click("button", "Cancel order")
    click("button", "OK")
"""
LOOK_UP = r"""
import re
def solve():
    name = goal_text().split('"')[1]
    rest = goal_text().replace(name, "")
    goto("http://admin.shop.test/products")
    type("Search by name", name, enter=True)
    click("link", name)
    for row in read_table("Variants"):
        if row["Color"] in rest and re.search("size " + row["Size"] + r"\b", rest):
            return f"SKU: {row['SKU']}; quantity: {row['Quantity']}"
    return "N/A"
"""


def model_in_rounds(heard):
    if "writing one Python program" in heard.system:
        if heard.user.startswith("Goal: You are covering"):
            return "ROUNDS"
        return f"```python{CANCEL if heard.user.startswith('Goal: Cancel') else LOOK_UP}```"
    shown = Shown.in_prompt(heard.user)
    name = next((each for each in ("cancel", "stock") if each in shown.notes), None)
    thread, _, request = shown.notes.get(name, "").partition(" ")
    if returned := re.search(r"^The errand's program has finished, and returned(?:: (.*))?", heard.user, re.MULTILINE):
        return in_text({name: None} | ({"answer": f"{thread} {returned[1]}"} if returned[1] else {}), "wait")
    if step := see_to_mail(shown):
        return in_text(*step)
    if name == "cancel":
        return in_text({}, f"errand [Cancel order {ORDER.search(request)[0]}]")
    return in_text({}, f"errand [Find this out: {request}]" if name else "stop []")


def test_pal_passes_a_shift_with_one_program_for_each_errand(tmp_path):
    result, turns, heard = play(tmp_path, "pal", model_in_rounds, "history=1", "repairs=0")
    assert (result["success"], result["invalid_actions"]) == (True, 0)
    asked_for = [each.user.split()[1] for each in heard if "writing one Python program" in each.system]
    assert asked_for == ["You", "Cancel", "Find"]
    assert result["usage"]["output"] == 7 * len(heard)
    assert sum("outcome" in turn["details"] for turn in turns) == 3, "two errands, and the first stop"
