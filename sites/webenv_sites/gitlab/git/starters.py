"""What a new project or a new licence file can start from."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from webenv_sites.kit.prose import slugify, vocabulary

_DATA = vocabulary(Path(__file__).with_name("starters.toml"))


@dataclass(frozen=True)
class Starter:
    """A project template."""

    name: str
    description: str
    patterns: Mapping[str, str]

    @property
    def message(self) -> str:
        """The message of the commit that it leaves."""
        return f"Initialize from the {self.name} template"

    def files(self, project_name: str) -> dict[str, str]:
        return {path: text.replace("<project>", slugify(project_name) or "app") for path, text in self.patterns.items()}


@dataclass(frozen=True)
class Licence:
    name: str
    terms: str

    def text(self, year: int, holder: str) -> str:
        return f"{self.name}\n\nCopyright (c) {year} {holder}\n\n{self.terms}"


STARTERS: Mapping[str, Starter] = {key: Starter(**values) for key, values in _DATA["starters"].items()}
LICENCES: Mapping[str, Licence] = {key: Licence(**values) for key, values in _DATA["licences"].items()}


def licence_of(text: str) -> Licence | None:
    """The one licence whose terms the text holds, however its lines are broken."""
    words = " ".join(text.split())
    found = [licence for licence in LICENCES.values() if " ".join(licence.terms.split()) in words]
    return found[0] if len(found) == 1 else None
