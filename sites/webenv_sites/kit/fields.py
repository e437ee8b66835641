"""The kinds of field that forms are made of. Each turns typed text into a value, and back."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Any, ClassVar

from webenv_sites.kit.bodies import MEGABYTE, Sent, Upload
from webenv_sites.kit.money import dollars

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]")


class Invalid(Exception):
    """Its message is shown beside the field."""


@dataclass(frozen=True)
class Field:
    label: str
    _: KW_ONLY
    required: bool = True
    default: Any = None
    """What a new form shows, and what an optional field means when left empty."""
    hint: str = ""

    widget: ClassVar[str] = "text"
    """How the `field` macro draws it."""
    typed: ClassVar[bool] = True
    """Whether people type it. Among filters, a bad value of any other field is dropped without a message."""
    missing: ClassVar[str] = "This field is required."

    def take(self, sent: Sent, name: str) -> Any:
        """What was entered, as the form will show it again."""
        return self.tidy(sent.get(name))

    def tidy(self, text: str) -> str:
        return " ".join(text.split())

    def read(self, entered: Any) -> Any:
        if entered:
            return self.parse(entered)
        if self.required:
            raise Invalid(self.missing)
        return self.default

    def parse(self, entered: Any) -> Any:
        raise NotImplementedError

    def show(self, value: Any) -> Any:
        return "" if value is None else self.tidy(str(value))


@dataclass(frozen=True, kw_only=True)
class Text(Field):
    default: Any = ""
    shortest: int = 1
    longest: int = 100
    pattern: str = ""
    mismatch: str = "This is not in the expected format."

    def parse(self, entered: str) -> str:
        if len(entered) > self.longest:
            raise Invalid(f"Use at most {self.longest:,} characters. This has {len(entered):,}.")
        if len(entered) < self.shortest:
            raise Invalid(f"Use at least {self.shortest} characters.")
        if _CONTROL_CHARACTERS.search(entered):
            raise Invalid("Remove the control characters from this text.")
        if self.pattern and not re.fullmatch(self.pattern, entered):
            raise Invalid(self.mismatch)
        return entered


@dataclass(frozen=True, kw_only=True)
class LongText(Text):
    longest: int = 5000
    widget = "textarea"

    def tidy(self, text: str) -> str:
        return text.replace("\r\n", "\n").replace("\r", "\n").strip()


@dataclass(frozen=True, kw_only=True)
class Email(Text):
    longest: int = 254
    pattern: str = r"[^@\s<>,;]+@[\w-]+(\.[\w-]+)+"
    mismatch: str = "Enter an email address, such as name@mail.example."


@dataclass(frozen=True, kw_only=True)
class Phone(Text):
    longest: int = 25
    pattern: str = r"\+?[ ().-]*([0-9][ ().-]*){7,15}"
    mismatch: str = "Enter a phone number of 7 to 15 digits."


@dataclass(frozen=True, kw_only=True)
class Password(Text):
    """Taken exactly as typed, and never shown again."""

    longest: int = 128
    widget = "password"

    def tidy(self, text: str) -> str:
        return text


@dataclass(frozen=True, kw_only=True)
class Integer(Field):
    least: int = 0
    most: int = 1_000_000
    widget = "number"

    def parse(self, entered: str) -> int:
        if not re.fullmatch(r"[+-]?[0-9]{1,18}", entered) or not self.least <= int(entered) <= self.most:
            raise Invalid(f"Enter a whole number from {self.least:,} to {self.most:,}.")
        return int(entered)


@dataclass(frozen=True, kw_only=True)
class Money(Field):
    """Typed in dollars; its value is cents."""

    least: int = 0
    most: int = 100_000_000

    def parse(self, entered: str) -> int:
        amount = entered.removeprefix("$").strip()
        if not re.fullmatch(r"([0-9]{1,15}|[0-9]{1,3}(,[0-9]{3}){1,4})(\.[0-9]{0,2})?|\.[0-9]{1,2}", amount):
            raise Invalid("Enter an amount, such as 25 or 24.99.")
        cents = int(Decimal(amount.replace(",", "")) * 100)
        if not self.least <= cents <= self.most:
            raise Invalid(f"Enter an amount from {dollars(self.least)} to {dollars(self.most)}.")
        return cents

    def show(self, value: int | None) -> str:
        return "" if value is None else f"{value // 100}.{value % 100:02}".removesuffix(".00")


@dataclass(frozen=True, kw_only=True)
class Date(Field):
    """Its value is ISO text, as the databases store it."""

    widget = "date"

    def parse(self, entered: str) -> str:
        for layout in ("%Y-%m-%d", "%m/%d/%Y", "%b %d, %Y", "%B %d, %Y"):
            with suppress(ValueError):
                day = datetime.strptime(entered, layout).date()
                if date(1900, 1, 1) <= day <= date(2199, 12, 31):
                    return day.isoformat()
        raise Invalid("Enter a date as YYYY-MM-DD, such as 2025-03-28.")


@dataclass(frozen=True, kw_only=True)
class Checkbox(Field):
    required: bool = False
    default: Any = False
    widget = "checkbox"
    typed = False
    missing = "Tick this box to go on."

    def parse(self, entered: str) -> bool:
        if entered.lower() in ("1", "on", "true", "yes"):
            return True
        if entered.lower() not in ("0", "off", "false", "no"):
            raise Invalid("Tick this box, or leave it empty.")
        if self.required:
            raise Invalid(self.missing)
        return False

    def show(self, value: Any) -> str:
        return "1" if value else ""


@dataclass(frozen=True, kw_only=True)
class Choice(Field):
    options: Mapping[Any, str] | Sequence[Any]
    """Values with their labels, or values that are their own labels."""
    blank: str = "Choose…"
    """The label of the empty option, which is offered when there is no default."""
    widget = "select"
    typed = False
    missing = "Choose one of the options."

    @property
    def labels(self) -> dict[str, str]:
        """The labels by value, with each value as a browser sends it."""
        named = self.options if isinstance(self.options, Mapping) else {value: value for value in self.options}
        return {str(value): str(label) for value, label in named.items()}

    def parse(self, entered: Any) -> Any:
        alike = [value for value in self.options if str(value).casefold() == entered.casefold()]
        if alike:
            # Options that users named, such as branches, may differ in letter case alone.
            return next((value for value in alike if str(value) == entered), alike[0])
        raise Invalid("Choose one of the options.")


@dataclass(frozen=True, kw_only=True)
class Radios(Choice):
    widget = "radios"


@dataclass(frozen=True, kw_only=True)
class Choices(Choice):
    """Any number of the options. Its value is a tuple, in the options' order."""

    required: bool = False
    default: Any = ()
    widget = "checkboxes"

    def take(self, sent: Sent, name: str) -> list[str]:
        return sent.all(name)

    def parse(self, entered: list[str]) -> tuple[Any, ...]:
        chosen = [Choice.parse(self, text) for text in entered]
        return tuple(value for value in self.options if value in chosen)

    def show(self, value: Any) -> list[str]:
        return [str(item) for item in value]


@dataclass(frozen=True, kw_only=True)
class File(Field):
    suffixes: tuple[str, ...]
    megabytes: int = 2
    widget = "file"
    missing = "Choose a file."

    def take(self, sent: Sent, name: str) -> Upload | None:
        return sent.files.get(name)

    def parse(self, entered: Upload) -> Upload:
        if not entered.name.lower().endswith(self.suffixes):
            raise Invalid(f"Choose a file of one of these types: {', '.join(self.suffixes)}.")
        if len(entered.name) > 200 or not entered.name.isprintable():
            raise Invalid("Give the file a plain name of at most 200 characters.")
        if not entered.content:
            raise Invalid("This file is empty.")
        if len(entered.content) > self.megabytes * MEGABYTE:
            raise Invalid(f"Choose a file of at most {self.megabytes} MB.")
        return entered
