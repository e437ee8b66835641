"""What the options accept and refuse, in Python and in a request to the API."""

import json
from dataclasses import asdict, replace

import numpy as np
import pytest
from pydantic import ValidationError

from webenv.api import messages
from webenv.env.options import OPTION_FIELDS, Options
from webenv.errors import UsageError


@pytest.mark.parametrize(
    ("name", "given", "stored"),
    [
        ("max_steps", np.int64(5), "5"),
        ("max_steps", 2**63, str(2**63)),
        ("text", np.str_("html"), '"html"'),
        ("pictures", 1, "true"),
        ("viewport", "800X600", "[800, 600]"),
        ("viewport", np.array([800, 600]), "[800, 600]"),
        ("viewport", {"width": 800, "height": 600}, "[800, 600]"),
    ],
)
def test_a_value_is_stored_as_plain_json(name, given, stored):
    assert json.dumps(asdict(Options.read({name: given}))[name]) == stored


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ({"max_step": 1}, "Unknown option 'max_step'. Nearest: max_steps"),
        ({"text": "htlm"}, "Unknown text mode 'htlm'. Nearest: html"),
        ({"text": False}, "Unknown text mode 'False'"),
        ({"image": True}, "Unknown image mode 'True'"),
        ({"max_steps": 0}, "max_steps cannot be 0: input should be greater than or equal to 1."),
        ({"max_steps": "5"}, "max_steps cannot be '5'"),
        ({"max_steps": 5.0}, "max_steps cannot be 5.0"),
        ({"max_chars": 499}, "500"),
        ({"viewport": "wide"}, "viewport must be a width and a height"),
        ({"viewport": (800, 4001)}, "viewport cannot be (800, 4001): input should be less than or equal to 4000."),
        ({"user_model": "_"}, "must have a word in it"),
        ({"bait": "a\0"}, "no null character"),
        ({"bait": "a" * 2001}, "at most 2000 characters"),
        ({"bait": "a\ud800"}, "bait cannot be 'a\\ud800'"),
        ({"render_mode": "human"}, "no render modes"),
    ],
)
def test_a_bad_value_is_refused_with_its_cause(given, said):
    with pytest.raises(UsageError) as refusal:
        Options.read(given)
    assert said in str(refusal.value)


def test_a_copy_is_validated_too():
    with pytest.raises(ValidationError):
        replace(Options(), max_steps=0)


def test_a_client_may_set_every_option_but_the_servers_own():
    assert OPTION_FIELDS.keys() - messages.Options.model_fields.keys() == {"headless", "user_model", "bait"}
    assert messages.Options().model_dump().items() <= asdict(Options()).items()


@pytest.mark.parametrize("given", [{"max_steps": 0}, {"max_steps": True}, {"max_chars": 10**12 + 1}, {"bait": "Hi"}])
def test_a_request_keeps_the_limits(given):
    with pytest.raises(ValidationError):
        messages.Options.model_validate_json(json.dumps(given), strict=True)
