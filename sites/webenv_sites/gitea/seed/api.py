"""Gitea's API, as an administrator who acts for others."""

import json
import secrets
from base64 import b64encode
from typing import Any

from webenv.applications import Running
from webenv.errors import EnvError
from webenv_sites.gitea.finding import RELEASE

_ADMINISTRATOR = "caretaker"


class Api:
    def __init__(self, running: Running) -> None:
        """The first account to register is the administrator. Its password is not kept, so no agent can be it."""
        self._running, password = running, secrets.token_hex(16)
        self._authorization = ""
        if not (version := self.send("GET", "/version")["version"]).lstrip("v").startswith(f"{RELEASE}."):
            raise EnvError(f"This is Gitea {version}, and the tasks are written for {RELEASE}.")
        account = {"user_name": _ADMINISTRATOR, "email": f"{_ADMINISTRATOR}@example.com"}
        running.post("/user/sign_up", **account, password=password, retype=password)
        self._authorization = self._basic = "Basic " + b64encode(f"{_ADMINISTRATOR}:{password}".encode()).decode()
        token = self.send("POST", f"/users/{_ADMINISTRATOR}/tokens", name="seeding", scopes=["all"])
        self._authorization = f"token {token['sha1']}"
        self.send("GET", "/user")  # Gitea saves an avatar when an account is first shown, which must not be graded.

    def send(self, method: str, path: str, user: str = "", /, **fields: Any) -> Any:
        headers = {"Content-Type": "application/json", "Authorization": self._authorization, "Sudo": user}
        sent = [pair for pair in headers.items() if pair[1]]
        response = self._running.request(method, f"/api/v1{path}", sent, json.dumps(fields).encode())
        if response.status >= 300:
            raise EnvError(f"Gitea answered {method} {path} with {response.status}: {response.body[:300]!r}")
        return json.loads(response.body or "null")

    def forget_token(self) -> None:
        self._authorization = self._basic
        self.send("DELETE", f"/users/{_ADMINISTRATOR}/tokens/seeding")
