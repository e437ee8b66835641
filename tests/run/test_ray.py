import signal
import subprocess
import sys

from support.ray_cluster import ray_cluster
from support.running import BORROW, child_environment, lines, results, run, summary

AGENT = """
import os
from beside import KEY_LENGTH
from support.running import borrowing

class Agent:
    def act(self, obs):
        assert len(os.environ["OPENAI_API_KEY"]) == KEY_LENGTH and os.environ["WEBENV_USER_BASE_URL"]
        if not os.path.exists("died"):  # In the node's folder.
            open("died", "w").close()
            os._exit(1)
        return borrowing(obs["goal"] + obs["text"])
"""


def test_code_goes_to_the_node_traces_come_back_a_lost_worker_is_replaced_and_a_signal_is_heard(tmp_path):
    (tmp_path / "my.py").write_text(AGENT)
    (tmp_path / "beside.py").write_text("KEY_LENGTH = 12")
    with ray_cluster(1) as (address, _):
        command = [sys.executable, "-m", "webenv", "run", "--agent", "my.py:Agent", "--task", BORROW, "--ray", address]
        variables = child_environment() | {"OPENAI_API_KEY": "k" * 12, "WEBENV_USER_BASE_URL": "unused"}
        subprocess.run([*command, "--seeds", "0-1", "--out", "run"], cwd=tmp_path, env=variables, check=True)
        endless = [*command, "--seeds", "0-999", "--per-worker", "1", "--out", "endless"]
        with subprocess.Popen(endless, cwd=tmp_path, env=variables, stdout=subprocess.PIPE) as process:
            process.stdout.readline()
            process.terminate()
            process.communicate()
    assert process.returncode == 128 + signal.SIGTERM and summary(tmp_path / "endless")["passed"]
    found = results(tmp_path / "run")
    assert [(result["success"], result["retries"]) for result in found] == [(True, 1), (True, 1)]
    for result in found:
        end = lines(tmp_path / "run" / result["trace"])[-1]
        assert end["success"] and (tmp_path / "run" / end["screenshot"]).is_file()


def test_without_ray_there_is_a_hint(tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "ray", None)
    assert run(tmp_path, "Idle", "--ray", "127.0.0.1:1") == 2
    assert ".[ray]" in capsys.readouterr().err
