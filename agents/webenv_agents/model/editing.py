"""Asks an OpenAI-compatible endpoint to repaint a part of a picture."""

import base64
import json
from collections.abc import Sequence
from typing import Any

import openai

from webenv.agent import ModelError, ModelSetupError
from webenv_agents.model.endpoint import Endpoint, connect
from webenv_agents.model.failures import explain


def edit_image(model: str, base_url: str | None, pictures: Sequence[bytes], mask: bytes, prompt: str) -> bytes:
    """The first picture, repainted where the mask is transparent. The others are references. All are PNG files."""
    endpoint = Endpoint.find(base_url)
    files = [(f"picture-{number}.png", png, "image/png") for number, png in enumerate(pictures, 1)]
    request: dict[str, Any] = {"model": model, "prompt": prompt, "mask": ("mask.png", mask, "image/png")}
    try:
        body = _send(endpoint, request | {"image": files if len(files) > 1 else files[0]})
    except openai.APIError as error:
        if getattr(error, "status_code", None) in (404, 405):
            advice = "Correct editor and editor_url: most addresses end in /v1"
            raise ModelSetupError(f"{endpoint} edits no images with {model!r}. {advice}.") from None
        raise explain(error, endpoint, model, list) from None
    try:
        return base64.b64decode(json.loads(body)["data"][0]["b64_json"])
    except (ValueError, LookupError, TypeError, RecursionError):
        raise ModelError(f"{endpoint} sent no picture: {endpoint.hide_key(body)[:300]}") from None


def _send(endpoint: Endpoint, request: dict[str, Any]) -> str:
    """Some models send a link unless they are asked for the file. Others always send it, and refuse to be asked."""
    edit = connect(endpoint).images.with_raw_response.edit
    try:
        return str(edit(**request, response_format="b64_json").text)
    except openai.BadRequestError as error:
        if "response_format" not in str(error.body):
            raise
    return str(edit(**request).text)
