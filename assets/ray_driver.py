"""Carries jobs from `tandem search --ray` to `tandem job` on the nodes of a Ray cluster.

Usage: ray_driver.py ADDRESS SOCKET BINARY

Each connection to the socket is one job: a line with its kind, then its bytes. The reply is JSON
lines with a "status" of "notice", "failed", "impossible" or "done"; the answer follows "done".
"""

import importlib
import json
import os
import shutil
import socket
import socketserver
import subprocess
import sys
from collections.abc import Callable
from typing import Any

ray: Any = importlib.import_module("ray")

AGENT_RESOURCE = "tandem_agent"
EVALUATION_ATTEMPTS = 4
SECONDS_TO_ANSWER = 15
# The exit statuses of `tandem job`. Any other means that something ended it.
DONE, REFUSED, FAILED = 0, 2, 3


def run_job(job: bytes, drivers_binary: str) -> tuple[str, int, bytes, str]:
    """Runs on a node. Returns its id, and the exit status, stdout and stderr of the job."""
    node = ray.get_runtime_context().get_node_id()
    named = os.environ.get("TANDEM_BINARY")
    binary = (
        shutil.which(named) if named else shutil.which(drivers_binary) or shutil.which("tandem")
    )
    if binary is None:
        return node, REFUSED, b"", "it has no tandem on its PATH or in TANDEM_BINARY"
    done = subprocess.run([binary, "job"], input=job, capture_output=True, check=False)
    return node, done.returncode, done.stdout, done.stderr.decode(errors="replace")[-4000:].strip()


class ImpossibleError(Exception):
    """No node can take the job. Ray itself would wait for ever."""


class FailedError(Exception):
    """The job was started, and gave no answer."""


class Queue:
    """The jobs of one kind, and the nodes that have refused them."""

    def __init__(self, binary: str, resource: str, attempts: int) -> None:
        self.binary = binary
        self.resource = resource
        self.attempts = attempts
        self.refusals: dict[str, str] = {}
        # Ray's own retries are off, so that nothing that spends money is repeated.
        custom = {} if resource == "CPU" else {resource: 1}
        self.task = ray.remote(num_cpus=1, resources=custom, max_retries=0)(run_job)

    def require_node(self) -> None:
        for node in ray.nodes():
            has_room = all(node["Resources"].get(name, 0) >= 1 for name in ("CPU", self.resource))
            if node["Alive"] and has_room and node["NodeID"] not in self.refusals:
                return
        raise ImpossibleError(
            "; ".join(self.refusals.values())
            or f"no node of the cluster has the resource '{self.resource}'"
        )

    def attempt(self, job: bytes) -> tuple[str, int, bytes, str]:
        refused = ",".join(self.refusals)
        selector = {"ray.io/node-id": f"!in({refused})"} if refused else {}
        pending = self.task.options(label_selector=selector).remote(job, self.binary)
        while not ray.wait([pending], timeout=10)[0]:
            self.require_node()
        try:
            result: tuple[str, int, bytes, str] = ray.get(pending)
        except ray.exceptions.RayError as error:
            return "", -1, b"", type(error).__name__
        return result

    def run(self, job: bytes, notice: Callable[[str], None]) -> bytes:
        losses = 0
        while True:
            self.require_node()
            node, status, answer, errors = self.attempt(job)
            if status == DONE:
                return answer
            if status == REFUSED:
                if node not in self.refusals:
                    # Other threads may be reading the old table.
                    self.refusals = {**self.refusals, node: f"node {node[:8]} is refused: {errors}"}
                    notice(self.refusals[node])
                continue
            if status == FAILED:
                raise FailedError(f"on node {node[:8]}: {errors}")
            losses += 1
            if losses == self.attempts:
                raise FailedError(f"its node was lost ({errors})")
            notice("a node was lost; its evaluation starts again on another")


class Handler(socketserver.StreamRequestHandler):
    server: "Server"

    def say(self, status: str, message: str = "") -> None:
        self.wfile.write(json.dumps({"status": status, "message": message}).encode() + b"\n")

    def handle(self) -> None:
        queue = self.server.queues[self.rfile.readline().decode().strip()]
        try:
            answer = queue.run(self.rfile.read(), lambda message: self.say("notice", message))
        except ImpossibleError as error:
            self.say("impossible", str(error))
        except FailedError as error:
            self.say("failed", str(error))
        else:
            self.say("done")
            self.wfile.write(answer)


class Server(socketserver.ThreadingUnixStreamServer):
    daemon_threads = True
    request_queue_size = socket.SOMAXCONN
    queues: dict[str, Queue]


def require_head(address: str) -> None:
    """Ray itself would try a mistyped HOST:PORT for minutes."""
    if address == "local":
        sys.exit("Tandem starts no cluster; give the address of one that is running")
    host, _, port = address.removeprefix("ray://").rpartition(":")
    if port.isdigit():
        try:
            socket.create_connection((host.strip("[]"), int(port)), SECONDS_TO_ANSWER).close()
        except OSError as error:
            sys.exit(f"nothing answers at {address}: {error}")


def main(address: str, socket_path: str, binary: str) -> None:
    require_head(address)
    ray.init(address=address, log_to_driver=False, logging_level="ERROR")
    with Server(socket_path, Handler) as server:
        server.queues = {
            "evaluate": Queue(binary, "CPU", EVALUATION_ATTEMPTS),
            "agent": Queue(binary, AGENT_RESOURCE, 1),
        }
        print("ready", flush=True)
        # Nothing reads these from now on, and a full pipe would stop the driver.
        for stream in (sys.stdout, sys.stderr):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        server.serve_forever()


if __name__ == "__main__":
    main(*sys.argv[1:])
