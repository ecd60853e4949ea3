"""An OpenAI-compatible server that answers from a script."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

# The proof has a network of its own, where every port is free.
PORT = 8765
SETTINGS = f"""\
provider = "scripted"
model = "scripted"
language = "en"
model_titles = false

[providers.scripted]
kind = "openai-compatible"
url = "http://127.0.0.1:{PORT}/v1"

[appearance]
theme = "light"
"""


def stream(delta: dict[str, object], finish: str) -> str:
    choices = [{"index": 0, "delta": delta}, {"index": 0, "delta": {}, "finish_reason": finish}]
    return "".join(f"data: {json.dumps({'choices': [choice]})}\n\n" for choice in choices) + "data: [DONE]\n\n"


def say(text: str) -> str:
    return stream({"role": "assistant", "content": text}, "stop")


def call(tool: str, **arguments: object) -> str:
    function = {"name": tool, "arguments": json.dumps(arguments)}
    calls = [{"index": 0, "id": "call_1", "type": "function", "function": function}]
    return stream({"role": "assistant", "tool_calls": calls}, "tool_calls")


class Provider:
    """Gives its replies in order, and keeps the requests."""

    def __init__(self, *replies: str) -> None:
        self.requests: list[str] = []
        requests, script = self.requests, list(replies)

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                if self.path.endswith("/models"):
                    self.reply("application/json", json.dumps({"data": [{"id": "scripted"}]}))
                else:
                    self.send_error(404)

            def do_POST(self) -> None:
                body = self.rfile.read(int(self.headers["Content-Length"]))
                if self.path.endswith("/chat/completions") and script:
                    requests.append(body.decode())
                    self.reply("text/event-stream", script.pop(0))
                else:
                    self.send_error(404)

            def reply(self, kind: str, body: str) -> None:
                self.send_response(200)
                self.send_header("Content-Type", kind)
                self.end_headers()
                self.wfile.write(body.encode())

            def log_message(self, format: str, *args: object) -> None:
                pass

        threading.Thread(target=HTTPServer(("127.0.0.1", PORT), Handler).serve_forever, daemon=True).start()
