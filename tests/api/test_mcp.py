"""`webenv mcp`, as a process."""

import base64
import json
import signal
import subprocess
import sys

import anyio
import pytest
from mcp import Client, StdioServerParameters

from support.running import BORROW, borrowing, child_environment, lines, results, summary
from webenv import actions
from webenv.cli import main


def test_the_sdks_client_completes_a_task_and_hangs_up_in_the_next(tmp_path):
    flags = ["--task", BORROW, "--seeds", "918273-918275", "--out", str(tmp_path), "--image", "screenshot"]
    server = StdioServerParameters(
        command=sys.executable, args=["-m", "webenv", "mcp", *flags], env=child_environment()
    )

    async def converse():
        async with Client(server) as client:
            tools = {tool.name: tool.input_schema for tool in (await client.list_tools()).tools}
            assert list(tools) == ["next_task", "look", *(verb.name for verb in actions.VERBS), "batch"]
            assert (await client.call_tool("click", {"id": 1})).is_error
            first = await client.call_tool("next_task")
            assert base64.b64decode(first.content[1].data).startswith(b"\x89PNG")
            assert (await client.call_tool("look")).content == first.content
            assert (await client.call_tool("next_task")).is_error
            text = (await client.call_tool("click", {"element": 1})).content[0].text
            assert text.startswith("Error: The tool click takes these arguments: id.")
            text = (await client.call_tool("batch", {"actions": ["wait", "scroll [down]"]})).content[0].text
            assert "Steps left: 27" in text
            while "The task is over" not in text:
                assert "91827" not in text and "tiny.borrow" not in text
                action = actions.parse(borrowing(text))
                text = (await client.call_tool(type(action).__name__.lower(), vars(action))).content[0].text
            assert text.endswith("It passed. Tasks left: 2. Call next_task.")
            await client.call_tool("next_task")

    anyio.run(converse)
    [passed] = [line for line in results(tmp_path) if line["success"]]
    assert (passed["steps"], passed["invalid_actions"]) == (6, 1)
    assert lines(tmp_path / passed["trace"])[-2]["action"] == "stop []"
    assert summary(tmp_path)["settings"]["track"] == "mcp" and (tmp_path / "report.html").exists()


@pytest.mark.parametrize(
    ("leave", "end"),
    [(lambda process: process.stdin.close(), "out_of_budget"), (subprocess.Popen.terminate, "environment_error")],
    ids=["the client hangs up", "the server is stopped"],
)
def test_stdout_has_only_the_protocol_and_a_task_that_is_left_is_recorded(tmp_path, leave, end):
    (tmp_path / "noisy.py").write_text("print('Hello')\nfrom support.tiny_tasks import borrow\n")
    out = tmp_path / "run"
    command = [sys.executable, "-m", "webenv", "mcp", "--task", f"{tmp_path}/noisy.py:borrow", "--out", out]
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "next_task"}},
    ]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=child_environment(), **pipes) as process:
        try:
            for message in messages:
                print(json.dumps({"jsonrpc": "2.0", **message}), file=process.stdin, flush=True)
                if "id" in message:
                    assert "result" in json.loads(process.stdout.readline())
            leave(process)
            assert process.wait(120) in (0, 128 + signal.SIGTERM)
            assert process.stdout.read() == ""
        finally:
            process.kill()
    assert (summary(out)["complete"], summary(out)["ends"]) == (end == "out_of_budget", {end: 1})


def test_without_the_extra_it_says_how_to_install_it(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "mcp", None)
    assert main(["mcp"]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert "pip install -e '.[mcp]'" in line
