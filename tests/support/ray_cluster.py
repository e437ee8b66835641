"""A Ray cluster on loopback. Each node has one core, and is a tree of processes that can be killed."""

import os
import secrets
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from unittest.mock import patch

import psutil

from support.running import child_environment

_START = [Path(sys.executable).with_name("ray"), "start", "--block", "--disable-usage-stats", "--num-cpus=1"]
_SMALL = ["--node-ip-address=127.0.0.1", "--object-store-memory=100000000"]
# `ray start` adds no node to a cluster that is kept to loopback, so this does what `ray.cluster_utils` does.
_JOIN = """
import signal, sys
from ray._private.node import Node
from ray._private.parameter import RayParams
small = dict(node_ip_address="127.0.0.1", num_cpus=1, object_store_memory=10**8)
node = Node(RayParams(gcs_address=sys.argv[1], **small), head=False)
print("It will now block.")
signal.pause()
"""


class Node:
    def __init__(self, folder, *command):
        variables = child_environment() | {"PYTHONUNBUFFERED": "1"}
        # In a folder of its own, where no relative path of the run leads anywhere.
        self.process = subprocess.Popen(command, cwd=folder, env=variables, stdout=subprocess.PIPE, text=True)
        said = []
        for line in self.process.stdout:
            said.append(line)
            if "will now block" in line:
                return
        raise RuntimeError("".join(said))

    def kill(self):
        if self.process.poll() is None:
            root = psutil.Process(self.process.pid)
            for process in [root, *root.children(recursive=True)]:
                with suppress(psutil.Error):
                    process.kill()
        self.process.wait()
        self.process.stdout.close()


@contextmanager
def ray_cluster(size):
    """Gives the address and the nodes, the head first."""
    variables = {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex(32)}
    variables["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"  # On any system, this keeps Ray to loopback.
    variables["RAY_raylet_start_wait_time_s"] = "180"  # On a busy machine, the usual 30 s are too few.
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    address, nodes = f"127.0.0.1:{port}", []
    with ExitStack() as stack:
        stack.enter_context(patch.dict(os.environ, variables))
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="ray", ignore_cleanup_errors=True))
        head = ("--head", f"--port={port}", "--include-dashboard=false", f"--temp-dir={folder}")
        for command in [(*_START, *_SMALL, *head), *[(sys.executable, "-c", _JOIN, address)] * (size - 1)]:
            nodes.append(Node(folder, *command))
            stack.callback(nodes[-1].kill)
        yield address, nodes
