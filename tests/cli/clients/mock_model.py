"""Runs a command while a scripted model listens on loopback, in the three agents' own protocols.

Usage: mock_model.py SCRIPT REQUESTS COMMAND...

SCRIPT is a JSON list. A step is `[tool, arguments]` for a call, or an HTTP status for a refusal;
after the last the model says that it has finished. A poll is repeated while its answer says
"running". Every request is appended to REQUESTS as a line of JSON.
"""

import json
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

PORT = 8999
INPUT_TOKENS, OUTPUT_TOKENS = 10_000, 1_000
LAST_WORDS = "I made it ten times faster."


def tools_offered(request):
    """Each tool's name, with its namespace or None."""
    offered = {}
    # Codex declares tools in the conversation too.
    for tool in [t for part in [request, *request.get("input", [])] for t in part.get("tools", [])]:
        for member in tool.get("tools", [tool]):
            name = member.get("function", member).get("name", member.get("type"))
            offered[name] = tool["name"] if "tools" in tool else None
    return offered


def tool_results(request):
    """What the tools have answered so far, as text."""
    results = []
    for message in request.get("messages") or request.get("input", []):
        if message.get("role") == "tool":
            results.append(message["content"])
        elif message.get("type") == "function_call_output":
            results.append(message["output"])
        elif isinstance(message.get("content"), list):
            blocks = message["content"]
            results += [block["content"] for block in blocks if block["type"] == "tool_result"]
    return [
        result if isinstance(result, str) else "".join(part["text"] for part in result)
        for result in results
    ]


def anthropic_events(request, call):
    usage = {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS}
    if call:
        block = {"type": "tool_use", "id": call["id"], "name": call["name"], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": call["arguments"]}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": LAST_WORDS}
    message = {"id": f"msg_{call['id'] if call else 'last'}", "model": request["model"]}
    message |= {"type": "message", "role": "assistant", "content": [], "usage": usage}
    ending = {"stop_reason": "tool_use" if call else "end_turn"}
    return [
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": ending, "usage": usage},
        {"type": "message_stop"},
    ]


def chat_events(request, call):
    delta = {"role": "assistant", "content": LAST_WORDS}
    if call:
        function = {"name": call["name"], "arguments": call["arguments"]}
        called = {"index": 0, "id": call["id"], "type": "function", "function": function}
        delta = {"role": "assistant", "tool_calls": [called]}
    ending = {"index": 0, "delta": {}, "finish_reason": "tool_calls" if call else "stop"}
    usage = {"prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS}
    chunk = {"id": "chat", "object": "chat.completion.chunk", "model": request["model"]}
    return [
        chunk | {"choices": [{"index": 0, "delta": delta}]},
        chunk | {"choices": [ending], "usage": usage},
    ]


def responses_events(request, call):
    text = [{"type": "output_text", "text": LAST_WORDS}]
    item = {"type": "message", "role": "assistant", "id": "last", "content": text}
    if call:
        item = call | {"type": "function_call", "call_id": call["id"]}
        item["namespace"] = tools_offered(request).get(call["name"])
    usage = {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS}
    usage["total_tokens"] = INPUT_TOKENS + OUTPUT_TOKENS
    return [
        {"type": "response.created", "response": {"id": "response"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": "response", "usage": usage}},
    ]


PROTOCOLS = {
    "/v1/messages": anthropic_events,
    "/v1/chat/completions": chat_events,
    "/v1/responses": responses_events,
}


class Model(ThreadingHTTPServer):
    def __init__(self, script, log):
        super().__init__(("127.0.0.1", PORT), Handler)
        self.steps, self.log = iter(script), log
        self.step, self.answers = None, 0

    def next_step(self, request):
        polled = isinstance(self.step, list) and self.step[0] == "poll_evaluation"
        if not (polled and re.search(r'"status": ?"running"', tool_results(request)[-1])):
            self.step = next(self.steps, None)
        self.answers += 1
        return self.step


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        events = PROTOCOLS.get(self.path.partition("?")[0])
        if not events:
            return self.send_error(404)
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        key = self.headers["X-Api-Key"] or self.headers["Authorization"].removeprefix("Bearer ")
        print(json.dumps(request | {"key": key}), file=self.server.log, flush=True)
        step = self.server.next_step(request)
        if isinstance(step, int):
            error = {"type": "api_error", "message": f"{self.responses[step][0]} for {key}"}
            return self.answer(step, "application/json", json.dumps({"error": error}))
        call = step and {
            "id": f"call_{self.server.answers}",
            "name": next((n for n in tools_offered(request) if n.endswith(step[0])), step[0]),
            "arguments": json.dumps(step[1]),
        }
        stream = "".join(
            f"event: {event.get('type', 'message')}\ndata: {json.dumps(event)}\n\n"
            for event in events(request, call)
        )
        self.answer(200, "text/event-stream", stream)

    def answer(self, status, kind, body):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", len(body))
        self.send_header("Retry-After-Ms", 1)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


if __name__ == "__main__":
    with open(sys.argv[2], "a") as requests:
        model = Model(json.loads(Path(sys.argv[1]).read_text()), requests)
        threading.Thread(target=model.serve_forever, daemon=True).start()
        sys.exit(subprocess.call(sys.argv[3:]))
