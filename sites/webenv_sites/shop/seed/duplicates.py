"""People who signed up twice: with another email address, and often with their name written another way."""

import unicodedata
from dataclasses import replace
from random import Random

from webenv_sites.kit.chance import between, pick
from webenv_sites.kit.people import Person
from webenv_sites.kit.prose import slugify

_PROVIDERS = ("workpost", "oldmail", "quickbox", "postbox", "mailhaven")


def other_email(rng: Random, first_name: str, last_name: str) -> str:
    """The population's addresses have two digits at most, so this is none of theirs."""
    first, last = slugify(first_name, ""), slugify(last_name, "")
    mailbox = pick(rng, (f"{first}{last}", f"{first[0]}{last}", f"{last}.{first[0]}", first))
    return f"{mailbox}{between(rng, 100, 999)}@{pick(rng, _PROVIDERS)}.example"


def second_identity(rng: Random, person: Person) -> Person:
    """Their home and their phone are the same, which is how staff can tell them from a namesake."""
    first, last = person.first_name, person.last_name
    spellings = (
        (first, last),
        (_plain(first), _plain(last)),
        (_plain(first).lower(), _plain(last).lower()),
        (f"{first[0]}.", last),
        (f"{first} {pick(rng, 'ABDEJLMRST')}.", last),
        (first, _plain(last).upper()),
    )
    first, last = pick(rng, spellings)
    email = other_email(rng, person.first_name, person.last_name)
    return replace(person, first_name=first, last_name=last, email=email, username=f"{person.username}.2")


def _plain(name: str) -> str:
    """As typed in a hurry, without accents and apostrophes."""
    letters = unicodedata.normalize("NFKD", name.replace("'", ""))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
