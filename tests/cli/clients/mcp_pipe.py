"""A bare MCP client, for what the real one will not send. As a program it is a scripted agent:

Usage: mcp_pipe.py '[[TOOL, ARGUMENTS], ...]'
"""

import json
import os
import subprocess
import sys
from pathlib import Path


class McpPipe:
    def __init__(self, command, **options):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.server = subprocess.Popen(command, text=True, bufsize=1, **pipes, **options)
        self.requests = 0

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.server.stdin.close()
        assert self.server.wait() == 0

    def send(self, message):
        line = message if isinstance(message, str) else json.dumps({"jsonrpc": "2.0"} | message)
        self.server.stdin.write(line + "\n")

    def receive(self):
        return json.loads(self.server.stdout.readline())

    def request(self, method, params):
        self.requests += 1
        self.send({"id": self.requests, "method": method, "params": params})
        return self.receive()

    def call(self, tool, is_error=False, **arguments):
        """The tool's object, or its text."""
        result = self.request("tools/call", {"name": tool, "arguments": arguments})["result"]
        assert result["isError"] == is_error, result
        return result.get("structuredContent", result["content"][0]["text"])

    def evaluate(self):
        started = self.call("start_evaluation")
        while (report := self.call("poll_evaluation", id=started["id"]))["status"] == "running":
            pass
        return report


if __name__ == "__main__":
    server = json.loads(Path(os.environ["TANDEM_MCP_CONFIG"]).read_text())["mcpServers"]["tandem"]
    with McpPipe([server["command"], *server["args"]]) as client:
        for tool, arguments in json.loads(sys.argv[1]):
            client.evaluate() if tool == "evaluate" else client.call(tool, **arguments)
