"""What one forum talks about: its own lists of words, and its theme's kinds of post."""

from collections.abc import Mapping
from random import Random
from typing import Any

from webenv_sites.forum.seed.basics import words
from webenv_sites.kit.chance import Weighted, between, pick, shuffled
from webenv_sites.kit.people import Person
from webenv_sites.kit.places import CITIES
from webenv_sites.kit.prose import Grammar

SEPARATOR = " :: "
_WORKS = 70
_MAKERS = 30


class Subject:
    def __init__(self, rng: Random, name: str, plan: Mapping[str, Any], people: list[Person]) -> None:
        theme, talk = words(f"themes/{plan['theme']}"), words("talk")
        self.name, self.plan, self.rules = name, plan, theme["rules"]
        self._slots: Mapping[str, list[str]] = theme["slots"]
        self.lists: dict[str, list[str]] = {
            **talk["grammar"],
            **theme.get("grammar", {}),
            **theme.get("words", {}),
            **{key: value for key, value in plan.items() if isinstance(value, list)},
            **_local_lists(plan["title"]),
            "forum": [name],
            "town": [city.name for city in CITIES],
        }
        self.grammar = Grammar(self.lists)
        if "work_titles" in plan:
            self.lists["work"] = self._works(rng, people)
        kinds = [{"name": key, **kind} for key, kind in theme["kinds"].items()]
        self.kinds = Weighted((kind, kind["share"]) for kind in kinds if "pictures" in plan or "picture" not in kind)

    def facts(self, rng: Random) -> dict[str, str]:
        """What one post and its comments agree on."""
        facts = {key: self.say(rng, pick(rng, options)) for key, options in words("talk")["per_post"].items()}
        for slot, names in self._slots.items():
            entries = self.lists[slot]
            first = between(rng, 0, len(entries) - 1)
            second = (first + between(rng, 1, max(1, len(entries) - 1))) % len(entries)
            for prefix, index in (("", first), ("other_", second)):
                for name, part in zip(names, self.say(rng, entries[index], facts).split(SEPARATOR), strict=True):
                    facts[prefix + name] = _price_near(rng, int(part)) if name == "price" else part
        return facts

    def say(self, rng: Random, pattern: str, facts: Mapping[str, str] | None = None) -> str:
        return self.grammar.expand(pattern, rng, **(facts or {}))

    def _works(self, rng: Random, people: list[Person]) -> list[str]:
        """Titles, each with its maker and its genre. Makers are nobody of the population, but are named like them."""
        names = (f"{pick(rng, people).first_name} {pick(rng, people).last_name}" for _ in range(_MAKERS))
        makers = [self.say(rng, "{makers}", {"person": name}) for name in names]
        titles = shuffled(rng, dict.fromkeys(self.say(rng, "{work_titles}") for _ in range(4 * _WORKS)))[:_WORKS]
        return [SEPARATOR.join((title, pick(rng, makers), pick(rng, self.lists["genre"]))) for title in titles]


def _local_lists(title: str) -> dict[str, list[str]]:
    for city in CITIES:
        if city.name == title:
            districts = city.districts
            return {"city": [city.name], "district": districts, "street": [street.name for street in city.streets]}
    return {}


def _price_near(rng: Random, dollars: int) -> str:
    step = 5 if dollars < 100 else 10
    return f"${max(1, dollars * between(rng, 75, 135) // 100 // step) * step:,}"
