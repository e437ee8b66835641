import subprocess
import sys

from support.ray_cluster import ray_cluster
from support.running import BORROW, child_environment, lines, results, run

AGENT = """
import os
from beside import KEY_LENGTH
from support.running import borrowing

class Agent:
    def act(self, obs):
        assert len(os.environ["OPENAI_API_KEY"]) == KEY_LENGTH
        if not os.path.exists("died"):  # In the node's folder.
            open("died", "w").close()
            os._exit(1)
        return borrowing(obs["goal"] + obs["text"])
"""


def test_code_goes_to_the_node_traces_come_back_and_a_lost_worker_is_replaced(tmp_path):
    (tmp_path / "my.py").write_text(AGENT)
    (tmp_path / "beside.py").write_text("KEY_LENGTH = 12")
    with ray_cluster(1) as (address, _):
        options = ["--agent", "my.py:Agent", "--task", BORROW, "--seeds", "0-1", "--ray", address, "--out", "run"]
        variables = child_environment() | {"OPENAI_API_KEY": "k" * 12}
        subprocess.run([sys.executable, "-m", "webenv", "run", *options], cwd=tmp_path, env=variables, check=True)
    found = results(tmp_path / "run")
    assert [(result["success"], result["retries"]) for result in found] == [(True, 1), (True, 1)]
    for result in found:
        end = lines(tmp_path / "run" / result["trace"])[-1]
        assert end["success"] and (tmp_path / "run" / end["screenshot"]).is_file()


def test_without_ray_there_is_a_hint(tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "ray", None)
    assert run(tmp_path, "Idle", "--ray", "127.0.0.1:1") == 2
    assert ".[ray]" in capsys.readouterr().err
