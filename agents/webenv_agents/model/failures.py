"""What an endpoint's errors mean, and what to do about them."""

import re
import time
from collections.abc import Callable, Mapping, Sequence
from difflib import get_close_matches
from email.utils import mktime_tz, parsedate_tz

import openai

from webenv.agent import ModelError, ModelSetupError
from webenv_agents.model.endpoint import Endpoint

_TOO_LONG = re.compile(
    r"context_length_exceeded|exceed_context_size|string_above_max_length|maximum (context|model) length"
    r"|context (length|size|window)|(prompt|input) is too long|input token count",
    re.IGNORECASE,
)
_LIMIT = re.compile(r"n_ctx'?: (\d+)|maximum (?:context|model) length (?:is|of) (\d+)|> (\d+) maximum")
_SENT = re.compile(
    r"n_prompt_tokens'?: (\d+)|(?:resulted in|requested|request has|too long:) (\d+) (?:input )?tokens|\(length (\d+)\)"
)
_NO_SUCH_MODEL = re.compile(r"model_not_found|model\b.{0,120}(not found|not exist)|(invalid|unknown) model", re.I)
_NO_IMAGES = re.compile(
    r"(image|vision|multi-?modal).{0,80}(not supported|unsupported|only supported)|mmproj|is not a multimodal model"
    r"|(not|n't) (support|accept|have).{0,40}(image|vision|multi-?modal)|that support image"
    r"|unknown variant .image_url",
    re.IGNORECASE,
)
_BAD_KEY = re.compile(r"API key not valid|Incorrect API key")
_NO_CREDIT = re.compile(
    r"insufficient_quota|(spend|usage)_limit_exceeded|billing_not_active|credit_balance_exhausted|balance is too low"
)
_NO_CHAT = re.compile(r"not a chat model|only supported in v1/responses")
_SETTING = re.compile(r"temperature|max_(completion_)?tokens|reasoning_effort")
_NOT_TAKEN = re.compile(r"unsupported|(not|n't) support|deprecated|only \S+ is allowed|not permitted")
_REFUSALS = (openai.BadRequestError, openai.UnprocessableEntityError)
_LONGEST_QUOTE = 300
_LONGEST_WAIT = 120
"""In seconds. The library does not wait longer for a retry, and the next episode would only be refused too."""


class PromptTooLong(ModelError):
    share: float | None = None
    """How much of the prompt would have fitted, if the endpoint said."""


def could_not_connect(error: openai.APIError) -> bool:
    """As opposed to a connection that was made, and then broke or timed out."""
    return type(error.__cause__).__name__ in ("ConnectError", "ConnectTimeout", "ProxyError")


def ran_out_of_tokens(error: openai.APIError) -> bool:
    """OpenAI may answer so, and not with a reply that is cut off, when the reasoning has used up the limit."""
    return isinstance(error, _REFUSALS) and "model output limit was reached" in str(error.body)


def refused_parameters(error: openai.APIError) -> set[str]:
    """Reasoning models take no temperature or `stop`, and have another name for `max_tokens`."""
    said = str(error.body).lower() if isinstance(error, _REFUSALS) else ""
    if re.search(r"\bstop", said) and not _SETTING.search(said):
        return {"stop"}
    return set(re.findall(r"\b(?:temperature|max_tokens|stop)", said)) if _NOT_TAKEN.search(said) else set()


def explain(error: openai.APIError, endpoint: Endpoint, model: str, served: Callable[[], Sequence[str]]) -> ModelError:
    """The error to raise once the library has given up. `served` lists the endpoint's models."""
    if could_not_connect(error):
        cause = f"Cannot reach {endpoint} ({error.__cause__})."
        return ModelSetupError(f"{cause} Start the server, or correct --base-url or OPENAI_BASE_URL.")
    if not isinstance(error, openai.APIStatusError):
        return ModelError(f"{endpoint} did not answer: {error.message}")
    status, body = error.status_code, endpoint.hide_key(str(error.body))
    said = error.body.get("message", body) if isinstance(error.body, dict) else body
    quote = " ".join(endpoint.hide_key(str(said)).split())[:_LONGEST_QUOTE]
    if status == 401 or _BAD_KEY.search(body):  # Not quoted: providers echo a part of the key.
        problem = "refused the key in OPENAI_API_KEY" if endpoint.key else "wants a key"
        return ModelSetupError(f"{endpoint} {problem}. Set OPENAI_API_KEY to a key that is valid there.")
    if status == 402 or _NO_CREDIT.search(body):
        return ModelSetupError(f"The account at {endpoint} is out of credit. Add some, then resume. It said: {quote}")
    if (wait := _seconds_to_wait(error.response.headers)) > _LONGEST_WAIT:
        return ModelSetupError(f"{endpoint} asks for a pause of {wait} seconds. Resume the run then. It said: {quote}")
    if status == 413 or (status != 429 and _TOO_LONG.search(body)):
        return _too_long(body, quote)
    if status != 429 and _NO_IMAGES.search(body):
        advice = "Choose one that does, or an agent that sends none, such as react without --image"
        return ModelSetupError(f"The model {model!r} takes no images. {advice}. It said: {quote}")
    if _NO_CHAT.search(body):
        return ModelSetupError(f"The model {model!r} serves no chat completions. Choose another. It said: {quote}")
    if isinstance(error, _REFUSALS) and _SETTING.search(quote):
        return ModelSetupError(f"The model {model!r} refuses a setting. Change it, or leave it out. It said: {quote}")
    if status in (400, 403, 404) and _NO_SUCH_MODEL.search(body):
        nearest = ", ".join(get_close_matches(model, served(), n=5, cutoff=0))
        hint = f" Nearest: {nearest}." if nearest else ""
        return ModelSetupError(f"{endpoint} has no model {model!r}. Correct --model.{hint}")
    if status in (404, 405):
        return not_a_chat_endpoint(endpoint, f"status {status}")
    if status == 403 and not re.search("moderation|flagged", body):
        return ModelSetupError(f"{endpoint} denied access. Check what OPENAI_API_KEY may use. It said: {quote}")
    return ModelError(f"{endpoint} answered with status {status}: {quote}")


def not_a_chat_endpoint(endpoint: Endpoint, sign: str) -> ModelSetupError:
    return ModelSetupError(f"{endpoint} serves no chat completions ({sign}). Correct --base-url: most end in /v1.")


def _seconds_to_wait(headers: Mapping[str, str]) -> int:
    """In each of the forms that the library reads."""
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        if number := re.fullmatch(r"([0-9]{1,15})(\.[0-9]*)?", headers.get(name, "")):
            return int(number[1]) // per_second
    moment = parsedate_tz(headers.get("retry-after", ""))
    return int(mktime_tz(moment) - time.time()) if moment and moment[0] < 10_000 else 0


def _too_long(body: str, quote: str) -> PromptTooLong:
    error = PromptTooLong(f"The prompt is too long for the model: {quote}")
    limit, sent = (int(m[m.lastindex or 0]) if (m := pattern.search(body)) else 0 for pattern in (_LIMIT, _SENT))
    if 0 < limit < sent:
        error.share = limit / sent
    return error
