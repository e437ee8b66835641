"""The report of shifts: made-up ones of any length, and a real one."""

import pytest
from playwright.sync_api import expect

from support.made_up_runs import shift, shifts_passing, write_lines, write_run
from support.running import lines, results, summary
from support.submitting import webenv
from webenv.results.report import screenshots
from webenv.results.report.viewer import errand_by_line

AGENT = """
from webenv.solution import Player

class Agent:
    needs_solution = True

    def __init__(self, solution):
        self.player, self.steps = Player(solution), 0

    def act(self, obs):
        self.steps += 1
        return "stop []" if self.steps > {steps} else self.player.act(obs)
"""


def long_trace(one, stretches):
    """The trace of a made-up shift. `stretches` has each errand's ranges of steps."""
    page = "".join(f"[{n}] link 'Product {n} of the catalogue'\n" for n in range(2, 60))
    steps = [
        {"kind": "step", "step": n, "action": "click [1]", "error": "", "turn": {"reply": f"Reply {n}."}}
        | {"observation": {"goal": "Cover a desk.", "url": "", "tabs": "", "text": f"[1] button 'Button {n}'\n{page}"}}
        for n in range(1, one.steps + 1)
    ]
    errands = [
        each | {"title": f"Request {n}", "explanation": f"{'✓' if each['success'] else '✗'} Reason {n}.", "steps": own}
        for n, (each, own) in enumerate(zip(one.errands, stretches, strict=True), 1)
    ]
    return [{"kind": "start"}, *steps, {"kind": "end", "verdict": {"errands": errands}}]


def test_the_report_and_the_terminal_lead_with_the_horizon(tmp_path, open_report, capsys):
    folder = write_run(tmp_path, shifts_passing(5, 4, 3, 1, 0, cost=1))
    assert webenv("report", folder) == 0
    said = capsys.readouterr().out
    estimate = f"{summary(folder)['horizon']['estimate']:.1f}"
    assert said.index("Errands right") < said.index(f"Horizon: {estimate} errands") < said.index("shift.10")
    page = open_report(folder)
    expect(page.locator(".tiles").first.locator(".value")).to_have_text([estimate, "98.5%", "10.0", "$0.0323"])
    chart = page.get_by_label("Whole-shift success by number of errands")
    expect(chart.locator("circle")).to_contain_text([f"{n} of 5 passed" for n in (5, 4, 3, 1, 0)])
    crossing = "line => [...line.points].find(point => point.y >= 0.5).matrixTransform(line.getScreenCTM()).x"
    marked = chart.locator(".horizon").bounding_box()["x"]
    assert chart.locator(".fit").evaluate(crossing) == pytest.approx(marked, abs=10)
    page.get_by_role("button", name="admin.cancel_order").click()
    expect(page.locator("#range")).to_have_text("1–12 of 12 episodes")
    expect(page.locator("#episodes tr").first).to_contain_text("9 of 10")


@pytest.mark.parametrize("success", [None, False, True])
def test_one_shift_gives_no_horizon(tmp_path, open_report, success):
    assert webenv("report", write_run(tmp_path, [shift(5, success=success, errands=None)])) == 0
    page = open_report(tmp_path)
    expect(page.locator(".tiles .value").first).to_have_text("Not measured")
    expect(page.locator(".fit, .band, .horizon")).to_have_count(0)


def test_five_thousand_steps_are_grouped_by_errand_and_loaded_in_parts(tmp_path, open_report):
    one = shift(200, wrong=[3, 150, 200], steps=5000)
    stretches = [[[25 * n + 1, 25 * n + 25]] for n in range(199)] + [[]]
    stretches[2].append([4976, 4990])
    folder = write_run(tmp_path, [one])
    write_lines(folder / one.trace, long_trace(one, stretches))
    assert webenv("report", folder) == 0
    assert sum(path.stat().st_size for path in folder.glob("report/*/*")) < (folder / one.trace).stat().st_size / 5

    page = open_report(folder, "#shift.200/0/0/1")
    expect(page.locator("#steps summary")).to_have_count(201)
    expect(page.locator("#steps a")).to_have_count(25)
    expect(page.locator("#verdict")).to_contain_text("197 of 200 errands right.")
    expect(page.locator(".errand").last).to_contain_text("✗ Reason 200.No step wrote anything for it.")
    for step, errand in ((51, 3), (3726, 150), (4976, 3), (51, 3)):
        page.keyboard.press("f")
        expect(page.locator("#done")).to_contain_text(f"Reply {step}.")
        expect(page.locator("#errand")).to_contain_text(f"✗ Reason {errand}.")
        expect(page.locator("[aria-current]")).to_contain_text(f"Button {step}'")
        expect(page.locator("[aria-current]")).to_be_in_viewport()
    assert [url.rpartition("/")[2] for url in open_report.requests[1:]] == ["0-0.js", "0-0.37.js", "0-0.49.js"]

    page.get_by_label("Only failed").check()
    shown = page.locator("#steps summary:visible")
    expect(shown).to_contain_text(["Request 3", "Request 150", "Request 200", "After the last"])
    expect(shown).to_have_count(4)
    shown.last.click()
    page.get_by_role("link", name="Button 4995").click()
    expect(page.locator("mark")).to_contain_text("Button 4995")
    expect(page.locator("#errand")).to_be_hidden()

    (folder / "report/shift.200/0-0.20.js").unlink()
    open_report(folder, "#shift.200/0/0/2001")
    expect(page.locator("#seen")).to_contain_text("The file of this step is missing.")


def test_steps_that_were_taken_back_do_not_move_an_errands_steps():
    kinds = ["start", "step", "snapshot", "step", "step", "restore", "step", "step", "step"]
    end = {"kind": "end", "verdict": {"errands": [{"steps": [[1, 1], [3, 3]]}, {"steps": [[2, 2]]}]}}
    trace = [*({"kind": kind, "snapshot": 0} for kind in kinds), end]
    assert errand_by_line(trace) == {1: 0, 3: 1, 4: 1, 6: 1, 7: 0}


def test_a_real_shift_that_stops_early_and_its_screenshots(tmp_path, open_report, monkeypatch, capsys):
    def errands_of(folder):
        return lines(folder / results(folder)[0]["trace"])[-1]["verdict"]["errands"]

    def pictures():
        return sorted(int(path.stem.rpartition("-")[2]) for path in folder.glob("traces/*/*/*.jpg"))

    flags = ("--task", "shift.2", "--seeds", "0", "--no-screenshots", "--out")
    assert webenv("run", "--agent", "reference", *flags, tmp_path / "whole") == 0
    first_done = errands_of(tmp_path / "whole")[0]["steps"][-1][-1]
    (tmp_path / "early.py").write_text(AGENT.format(steps=first_done))
    folder = tmp_path / "early"
    assert webenv("run", "--agent", f"{tmp_path / 'early.py'}:Agent", *flags, folder) == 0
    assert "Errands: 1 of 2 right (50.0%)" in capsys.readouterr().out
    done, undone = errands_of(folder)
    assert results(folder)[0]["errands"] == [
        {"id": done["id"], "success": True},
        {"id": undone["id"], "success": False},
    ]
    page = open_report(folder, "#shift.2/0/0/1")
    expect(page.locator("#errand")).to_contain_text(done["id"])
    expect(page.locator(".errand")).to_contain_text(undone["id"])

    monkeypatch.setattr(screenshots, "MOST_OF_A_SHIFT", 2)
    assert webenv("report", folder, "--screenshots") == 0
    assert f"Left out: {first_done + 2} screenshots." in capsys.readouterr().out and pictures() == []
    trace = lines(path := folder / results(folder)[0]["trace"])
    trace[-1]["verdict"]["errands"][0]["success"] = False
    write_lines(path, trace)
    assert webenv("report", folder, "--screenshots") == 0 and pictures() == [1, 2]
    assert webenv("report", folder, "--screenshots", "--seeds", "0", "--steps", "4") == 0 and pictures() == [1, 2, 4]


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--steps", "1-5"], "Add --screenshots"),
        (["--screenshots", "--steps", "9-3"], "Cannot read the steps '9-3'"),
        (["--screenshots", "--seeds", "7"], "no episode with seed 7"),
    ],
)
def test_a_bad_choice_of_screenshots_is_named(tmp_path, capsys, flags, said):
    assert webenv("report", write_run(tmp_path, [shift(5)]), *flags) == 2
    assert said in capsys.readouterr().err
