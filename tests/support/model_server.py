"""An OpenAI-compatible server on loopback whose replies are scripted. It tests wiring, and measures no model."""

import json
import threading
import time
from dataclasses import dataclass, field
from email import message_from_bytes
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

USAGE = {"prompt_tokens": 100, "completion_tokens": 7, "prompt_tokens_details": {"cached_tokens": 60}}
_used_ports = set()


@dataclass
class Raw:
    body: object
    status: int = 200
    headers: dict = field(default_factory=lambda: {"retry-after-ms": "1"})


def says(content, finish_reason="stop", usage=USAGE, **message):
    choice = {
        "index": 0,
        "finish_reason": finish_reason,
        "message": {"role": "assistant", "content": content, **message},
    }
    return Raw({"object": "chat.completion", "choices": [choice], "usage": usage})


def calls(name, arguments, thought=None):
    call = {"id": "1", "type": "function", "function": {"name": name, "arguments": arguments}}
    return says(thought, "tool_calls", tool_calls=[call])


def several_calls(*named_arguments):
    functions = ({"name": name, "arguments": json.dumps(arguments)} for name, arguments in named_arguments)
    made = [{"id": str(n), "type": "function", "function": each} for n, each in enumerate(functions)]
    return says(None, "tool_calls", tool_calls=made)


def fails(status, message, **fields):
    return Raw({"error": {"message": message, **fields}}, status)


@dataclass
class Heard:
    path: str
    headers: dict
    body: dict
    at: float

    @property
    def system(self):
        return self.body["messages"][0]["content"]

    @property
    def user(self):
        return self.body["messages"][-1]["content"]


class ModelServer:
    """A reply is text, a `Raw`, or a function from the `Heard` request to either. The last one repeats."""

    def __init__(self, *replies, host="127.0.0.1"):
        self.replies, self.heard = list(replies), []
        self._server = _on_a_new_port(host)
        self._server.script = self
        self.url = f"http://{host}:{self._server.server_port}/v1"

    def answer(self, heard):
        self.heard.append(heard)
        reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        reply = reply(heard) if callable(reply) else reply
        return says(reply) if isinstance(reply, str) else reply

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self._server.shutdown()
        self._server.server_close()


def _on_a_new_port(host):
    """The client remembers what it has learnt of an address, which must not reach a later test."""
    while (server := ThreadingHTTPServer((host, 0), _Handler)).server_port in _used_ports:
        server.server_close()
    _used_ports.add(server.server_port)
    return server


def _form(headers, sent):
    """The values of each field, as bytes."""
    fields = {}
    for part in message_from_bytes(f"Content-Type: {headers['content-type']}\n\n".encode() + sent).get_payload():
        name = part.get_param("name", header="content-disposition")
        fields.setdefault(name.removesuffix("[]"), []).append(part.get_payload(decode=True))
    return fields


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._send(Raw({"data": [{"id": "scripted"}, {"id": "other"}]}))

    def do_POST(self):
        sent = self.rfile.read(int(self.headers["content-length"]))
        body = _form(self.headers, sent) if self.headers.get_content_maintype() == "multipart" else json.loads(sent)
        headers = {name.lower(): value for name, value in self.headers.items()}
        self._send(self.server.script.answer(Heard(self.path, headers, body, time.monotonic())))

    def _send(self, raw):
        is_text = isinstance(raw.body, str)
        content = (raw.body if is_text else json.dumps(raw.body)).encode()
        self.send_response(raw.status)
        kind = "text/html" if is_text else "application/json"
        for name, value in {"content-type": kind, "content-length": len(content), **raw.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        pass
