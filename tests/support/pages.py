"""A loopback server for test pages, and a visitor that acts on elements by their names."""

import html
import re
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import takewhile
from urllib.parse import parse_qsl, urlencode, urlsplit

from webenv._support import loop
from webenv.env.gym_envs import OpenEnv
from webenv.observation import parse_tree

PRELUDE = """<!doctype html><meta charset=utf-8><link rel=icon href="data:,">
<script>
const $ = (selector) => document.querySelector(selector);
const say = (text) => {
  document.documentElement.lastElementChild.appendChild(document.createElement("p")).append(text);
};
</script><body>"""
_PASSIVE_ROLES = {"StaticText", "RootWebArea", "dialog", "row", "cell", "heading"}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url, server = urlsplit(self.path), self.server
        query = dict(parse_qsl(url.query))
        server.requests.append((self.command, self.path))
        server.stopping.wait(int(query.get("ms", 0)) / 1000)
        path = "/" + query["page"] if "page" in query else url.path
        if path in server.pages:
            page = server.pages[path]
            self.reply(*(page(self) if callable(page) else (page,)))
        elif path == "/redirect":
            self.reply("", 302, {"Location": query["to"]})
        elif path == "/echo":
            self.reply("".join(f"<p>{html.escape(f'ECHO_{name}_{value}')}" for name, value in query.items()))
        elif path == "/status":
            self.reply(f"<h1>STATUS_PAGE_{query['code']}</h1>", int(query["code"]))
        elif path == "/download":
            attachment = {"Content-Type": "text/csv", "Content-Disposition": "attachment; filename=report-7431.csv"}
            self.reply("a,b\n1,2\n", 200, attachment)
        else:
            self.reply("{}", 200 if path == "/delay" else 404)

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        self.server.requests.append((self.command, self.path))
        self.reply("", 303, {"Location": "/echo?" + urlencode(parse_qsl(body))})

    def reply(self, body, status=200, headers=None):
        with suppress(ConnectionError):
            self.send_response(status)
            defaults = {"Content-Type": "text/html; charset=utf-8", "Cache-Control": "no-store"}
            for name, value in (defaults | (headers or {})).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body.encode() if isinstance(body, str) else body)

    def log_message(self, *arguments):
        pass


class PageServer(ThreadingHTTPServer):
    """`pages` maps a path to HTML, or to a function of the request that returns body, status and headers."""

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.pages, self.requests, self.connections = {}, [], 0
        self.stopping = threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.other_origin = f"http://localhost:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def verify_request(self, request, address):
        self.connections += 1
        return True

    def add(self, path, body):
        self.pages[path] = PRELUDE + body

    def visit(self, body, **options):
        self.add("/", body)
        return Visitor(OpenEnv(self.url + "/", allow=[self.other_origin], **options))

    def __exit__(self, *exception):
        self.stopping.set()
        self.shutdown()
        self.server_close()


class Visitor:
    def __init__(self, env, seed=None):
        self.env = env
        self.reset(seed)

    def reset(self, seed=None):
        self.obs = self.env.reset(seed=seed)[0]
        return self

    def do(self, action):
        """Take an action in which `{Name}` stands for the id of the element with that name."""
        self.obs = self.env.step(re.sub(r"\[\{(.*?)\}\]", lambda match: f"[{self.find(match[1]).id}]", action))[0]
        return self

    def meanwhile(self, script):
        """Change the page while the agent is thinking."""
        session = self.env.host.episode.browser
        loop.run(session.evaluate(script))
        loop.run(session.context.wait_until(lambda: not session.context.active.navigating))
        return self

    def find(self, name, role=None):
        found = [each for each in parse_tree(self.text) if name in (None, each.name) and role in (None, each.role)]
        assert found, f"no {role or 'element'} {name!r} in:\n{self.text}"
        return min(found, key=lambda each: each.role in _PASSIVE_ROLES)

    @property
    def text(self):
        return self.obs["text"]

    @property
    def error(self):
        return self.obs["error"]

    @property
    def lines(self):
        """The tree without its root and its ids."""
        tree = takewhile(lambda line: not line.startswith("[1] "), reversed(self.text.split("\n")))
        return [re.sub(r"^(\t*)\[\d+\] ", r"\1", line) for line in tree][::-1]
