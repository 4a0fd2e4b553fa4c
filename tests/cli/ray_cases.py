"""A Ray head and two nodes. test_ray.py runs these in order, as the last two kill nodes."""

import contextlib
import json
import os
import shlex
import shutil
import signal
import socket
import subprocess
import tempfile
from pathlib import Path
from unittest import mock

import pytest
from harness import BINARY, Tandem
from processes import LOOPBACK_ONLY, descendants, wait_until
from search_support import REFILL, calling, copy_of_minimal, costing, findings, patch_calls

ADDRESS = "127.0.0.1:6379"
ON_RAY = ["search", "design", "--ray", ADDRESS]
KEY = "sk-made-up-on-one-node"
SMALL = {"object_store_memory": 80 << 20}


class Node:
    """A node whose `tandem` cannot see the user's folder, and is steered by files in its own."""

    def __init__(self, cluster, folder, hidden, resources, **variables):
        self.cluster, self.folder = cluster, folder
        folder.mkdir()
        apart = [LOOPBACK_ONLY[0], "--die-with-parent", "--dev-bind", "/", "/", "--tmpfs", hidden]
        wrapper = folder / "tandem"
        wrapper.write_text(f"""#!/bin/sh
            cd {folder}
            while test -e hold; do touch held; sleep 0.1; done
            test -e other && other=$PWD/other/lib/libtandem.so
            exec {shlex.join(map(str, apart))} --setenv LD_PRELOAD "$other" \\
                {shlex.quote(str(BINARY))} "$@"\n""")
        wrapper.chmod(0o755)
        with mock.patch.dict(os.environ, variables, TANDEM_BINARY=str(wrapper)):
            self.node = cluster.add_node(num_cpus=1, resources=resources, **SMALL)

    def kill(self):
        """Ends the node and all that runs on it, as a power cut would."""
        raylet = self.node.all_processes["raylet"][0].process.pid
        for pid in [raylet, *descendants(raylet)]:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        self.cluster.remove_node(self.node, allow_graceful=False)

    @contextlib.contextmanager
    def with_other_tools(self):
        """Its Tandem is an installation whose toolchain has another Yosys."""
        other = self.folder / "other"
        for part in ("lib", "share/tandem", "conda-meta"):
            (other / part).mkdir(parents=True)
        shutil.copy(BINARY.parents[1] / "lib/libtandem.so", other / "lib")
        (other / "share/tandem/toolchain").write_text(str(other))
        (other / "conda-meta/yosys-0.1-0.json").touch()
        yield
        shutil.rmtree(other)


@pytest.fixture(scope="module")
def user(tmp_path_factory):
    folder = tmp_path_factory.mktemp("user")
    copy_of_minimal(folder / "design")
    return Tandem(folder)


@pytest.fixture(scope="module")
def nodes(user):
    """The node that holds the key, and a plain one."""
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "run these through test_ray.py"
    # Ray's sockets need a short path.
    with tempfile.TemporaryDirectory(dir="/tmp") as name, mock.patch.dict(os.environ):
        home = Path(name)
        # Without this file the head asks cloud metadata addresses who it is.
        (home / "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
        os.environ.update(HOME=name, RAY_TMPDIR=name, RAY_USAGE_STATS_ENABLED="0")
        os.environ.update(RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0")  # loopback only
        from ray.cluster_utils import Cluster  # it reads those variables as it is imported

        cluster = Cluster()
        try:
            cluster.add_node(num_cpus=0, gcs_server_port=6379, include_dashboard=False, **SMALL)
            yield (
                Node(cluster, home / "keyed", user.folder, {"tandem_agent": 1}, MODEL_KEY=KEY),
                Node(cluster, home / "plain", user.folder, {}),
            )
        finally:
            cluster.shutdown()


def test_nodes_with_other_tool_versions_are_refused(user, nodes):
    with nodes[0].with_other_tools(), nodes[1].with_other_tools():
        message = user.run(*ON_RAY, "--out", "refused", status=3).stderr.splitlines()[-1]
    assert message.count("differ from the control's") == 2 and '"yosys": "0.1-0"' in message
    assert user.json("status", "refused")["control"]["outcome"] == "pending"


def test_agents_work_on_the_node_that_holds_the_key(user, nodes):
    edit = calling(*patch_calls(REFILL), ["evaluate", {}])
    command = f"test ${{#MODEL_KEY}} != 0 && ! test -e {user.folder}/design && {edit}; {costing(1)}"
    command += """; echo "{\\"summary\\": \\"$MODEL_KEY\\"}" """
    agent = ["--agent-command", command, "--budget-usd", 2, "--iterations", 1]
    result = user.json(*ON_RAY, "--out", "agents", *agent)
    assert (result["best"], result["spent_usd"], result["calls"][0]["note"]) == (1, 1, "REDACTED")
    assert "+  wire has_room" in (user.folder / "agents/workers/1/best.diff").read_text()
    assert KEY.encode() not in (user.folder / "agents/run.db").read_bytes()


def in_background(user, *arguments):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([BINARY, *map(str, arguments), "--json"], cwd=user.folder, **pipes)


def test_a_killed_search_leaves_no_agent_spending_on_a_node(user, nodes):
    lock, started = nodes[0].folder / "lock", nodes[0].folder / "started"
    agent = ["--agent-command", f"flock {lock} -c 'touch {started}; sleep 9999'", "--budget-usd", 9]
    search = in_background(user, *ON_RAY, "--out", "agents", *agent)
    wait_until(started.exists, search)
    search.kill()
    search.communicate()
    wait_until(lambda: subprocess.call(["flock", "--nonblock", lock, "true"]) == 0)


def test_a_node_killed_in_mid_search_changes_no_result(user, nodes):
    survivor, doomed = nodes
    local = user.json("search", "design", "--out", "local", "--iterations", 4)
    user.run(*ON_RAY, "--out", "cluster", "--iterations", 1)
    for node in nodes:
        (node.folder / "hold").touch()
    search = in_background(user, *ON_RAY, "--out", "cluster", "--iterations", 4)
    wait_until((doomed.folder / "held").exists, search)
    doomed.kill()
    (survivor.folder / "hold").unlink()
    printed, notices = search.communicate()
    assert search.returncode == 0 and "a node was lost" in notices, notices
    assert findings(json.loads(printed)) == findings(local)


def test_a_call_on_a_lost_node_is_charged_and_never_repeated(user, nodes):
    calls = nodes[0].folder / "calls"
    agent = ["--agent-command", f"echo >>{calls}; sleep 9999", "--budget-usd", 2, "--iterations", 1]
    search = in_background(user, *ON_RAY, "--out", "local", *agent)
    wait_until(calls.exists, search)
    nodes[0].kill()
    result = json.loads(search.communicate()[0])
    assert (search.returncode, result["spent_usd"], calls.read_text()) == (3, 2, "\n")
    assert "node was lost" in result["calls"][0]["note"]
