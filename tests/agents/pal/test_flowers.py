"""One program, through the real client, browser, sites and grader. Replies are scripted, so no model is measured."""

import json
import re
from pathlib import Path

from support.model_server import ModelServer
from support.running import lines, results, run
from webenv.observation import parse_tree

TASK = "cross.flowers_for_top_spender"
PROGRAM = Path(__file__).with_name("flowers_program.txt").read_text()


def model(program, rest=""):
    """It knows nothing of the episode but what the prompt says."""

    def reply(heard):
        elements = parse_tree(heard.user)
        if heard.user.startswith("Goal: Extract"):
            region = next(each for each in elements if each.role == "region" and "Default shipping" in each.name)
            return json.dumps([line.name for line in region.children if line.role == "StaticText"])
        if heard.user.startswith("Goal: open the report"):
            links = [each for each in elements if (each.role, each.name) == ("link", "Customer totals report")]
            return f"Action: click [{links[0].id}]" if links else "Action: stop []"
        return f"```python\n{rest if 'did not finish' in heard.user else program}```"

    return reply


def play(out, server, seeds):
    assert (
        run(out, "pal", "--model=scripted", "--base-url", server.url, "--seeds", seeds, "--no-screenshots", task=TASK)
        == 0
    )
    return results(out)


def thoughts(out, result):
    return [line["turn"]["thought"] for line in lines(out / result["trace"]) if line["kind"] == "step"]


def test_one_program_solves_several_seeds(tmp_path):
    with ModelServer(model(PROGRAM)) as server:
        played = play(tmp_path, server, "0,1,3")
    assert [(result["success"], result["invalid_actions"]) for result in played] == [(True, 0)] * 3
    assert len(server.heard) == 3 * 4, "a plan, two turns of `do`, and an `extract`"
    assert played[0]["usage"]["output"] == 4 * 7
    recipients = {thought for result in played for thought in thoughts(tmp_path, result) if "Full name" in thought}
    assert len(recipients) == 3


def test_it_recovers_from_a_planted_error_and_does_nothing_twice(tmp_path):
    checkout = '    click("button", "Proceed to checkout")\n'
    planted = PROGRAM.replace(checkout, checkout.replace("Proceed to checkout", "Pay now"))
    rest = "def solve():\n" + checkout + PROGRAM.partition(checkout)[2]  # It uses the address that was read before.
    with ModelServer(model(planted, rest)) as server:
        [result] = play(tmp_path, server, "2")
    assert result["success"]
    assert thoughts(tmp_path, result).count("click('button', 'Add to cart')") == 1
    repair = server.heard[-1].user
    assert re.search(r'Line \d+: click\("button", "Pay now"\)\nLookupError: There is no button', repair)
    assert "URL: http://shop.test/cart" in repair
