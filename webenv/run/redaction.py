"""Keeps keys out of everything that a run writes or prints."""

import math
import os
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote, unquote

HIDDEN = "[hidden]"
_SHORTEST_SECRET = 8
"""A shorter one, such as a local server's `EMPTY`, would also match ordinary text. It is hidden only in settings."""
_SECRET_NAME = re.compile(
    r"(?:^|[_-])(?:(?:api|access|secret)?key|token|secret|password|auth|authorization|credentials?|sig)$", re.IGNORECASE
)
_SECRET_VARIABLE = re.compile(r"(?:API_?KEY|ACCESS_KEY|ADMIN_KEY|TOKEN|SECRET)$", re.IGNORECASE)
_SECRET_PART = re.compile(
    r"(?<=://)(?P<login>[^/\s]+)(?=@)|(?<=[?&])(?P<name>[\w-]+)=(?P<value>[^&#\s]+)|\bsk-[\w-]{8,}"
)


class Redactor:
    """Knows the secrets in the environment and in an agent's arguments."""

    def __init__(self, arguments: Mapping[str, Any]) -> None:
        self._found = {value.strip() for name, value in os.environ.items() if _SECRET_VARIABLE.search(name)}
        self._masked("", os.environ.get("OPENAI_BASE_URL", ""))
        self.arguments: dict[str, Any] = self._masked("", arguments)
        """The arguments without their secrets."""
        forms = {form for secret in self._found for form in (secret, unquote(secret), quote(secret, safe=""))}
        self._secrets = sorted((form for form in forms if len(form) >= _SHORTEST_SECRET), key=len, reverse=True)

    def clean(self, value: Any) -> Any:
        """Any value as plain JSON values, with every secret hidden."""
        if isinstance(value, Mapping):
            return {str(key): self.clean(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [self.clean(item) for item in value]
        if value is None or isinstance(value, int) or (isinstance(value, float) and math.isfinite(value)):
            return value
        text = str(value)
        for secret in self._secrets:
            text = text.replace(secret, HIDDEN)
        return text

    def _masked(self, name: str, value: Any) -> Any:
        if isinstance(value, Mapping):
            return {key: self._masked(str(key), item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [self._masked(name, item) for item in value]
        if _SECRET_NAME.search(name) and value is not None and not isinstance(value, bool):
            self._found.update((str(value), str(value).rpartition(" ")[2]))  # The second is for `Bearer KEY`.
            return HIDDEN
        return _SECRET_PART.sub(self._mask_part, value) if isinstance(value, str) else value

    def _mask_part(self, match: re.Match[str]) -> str:
        if match["name"]:
            if match["name"] == "api-version":
                return match[0]
            self._found.add(match["value"])
            return f"{match['name']}={HIDDEN}"
        self._found.update((match[0], match[0].partition(":")[2]))
        return HIDDEN
