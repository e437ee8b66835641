"""Forms: named fields, and what a visitor entered in them."""

from collections.abc import Mapping
from typing import Any

from webenv.world import Row
from webenv_sites.kit.bodies import Sent
from webenv_sites.kit.fields import Field, File, Invalid
from webenv_sites.kit.sessions import token
from webenv_sites.kit.urls import address, pairs

Fields = Mapping[str, Field]


def _shown_name(name: str) -> str:
    return f"{name}.shown"


class Form:
    """Fields with their first values or, once `sent`, with what was entered. `form["name"]` is a parsed value.

    If `initial` is a `Row`, the form edits that record. Its page then says what each field showed, and a field that
    comes back unedited has the record's value of now, so that saving never undoes what others did in the meantime.
    Any other mapping only suggests values, and what is sent holds.
    """

    def __init__(
        self, fields: Fields, sent: Sent | None = None, initial: Mapping[str, Any] | Row | None = None
    ) -> None:
        first = dict(initial or {})
        self._of_record = first.keys() & fields.keys() if isinstance(initial, Row) else set()
        self.fields = fields
        self.submitted = sent is not None
        self.errors: dict[str, str] = {}
        self.values = {name: first.get(name, field.default) for name, field in fields.items()}
        self._first_shown = {name: field.show(self.values[name]) for name, field in fields.items()}
        self.entered = dict(self._first_shown)
        if sent is not None:
            self._read(sent)

    def _read(self, sent: Sent) -> None:
        for name, field in self.fields.items():
            self.entered[name] = self._merged(name, field.take(sent, name), sent.all(_shown_name(name)))
            try:
                self.values[name] = field.read(self.entered[name])
            except Invalid as problem:
                self.errors[name] = str(problem)
            # Read as empty, a file would silently clear an optional field.
            if name in sent.files and not isinstance(field, File):
                self.errors[name] = "This field does not take a file."

    def _merged(self, name: str, entered: Any, shown: list[str]) -> Any:
        """The visitor's edit, applied to the record as it is now."""
        if not shown or name not in self._of_record:
            return entered
        current = self._first_shown[name]
        if not isinstance(entered, list):
            return current if shown == [token(entered)] else entered
        kept = [value for value in current if value in entered or token(value) not in shown]
        return kept + [value for value in entered if value not in current and token(value) not in shown]

    def shown(self, name: str) -> list[tuple[str, str]]:
        """The hidden fields that tell, when the form comes back, what this field of a record showed."""
        if name not in self._of_record:
            return []
        value = self._first_shown[name]
        # The empty text makes a list with nothing chosen send a field too.
        texts = ["", *value] if isinstance(value, list) else [value]
        return [(_shown_name(name), token(text)) for text in texts]

    def __getitem__(self, name: str) -> Any:
        return self.values[name]

    @property
    def accepted(self) -> bool:
        return self.submitted and not self.errors

    @property
    def changes(self) -> dict[str, Any]:
        """The values that the visitor edited. Saving only these leaves every other column exactly as it was."""
        return {name: value for name, value in self.values.items() if self.entered[name] != self._first_shown[name]}

    def reject(self, name: str, message: str) -> None:
        """Put a message beside a field, unless it has one."""
        self.errors.setdefault(name, message)

    def ignore(self, *names: str) -> None:
        """Drop the messages of fields that turned out not to apply."""
        for name in names:
            self.errors.pop(name, None)


class Filters(Form):
    """The state of a list, read from the query string: search words, filters, order and page.

    Each state has one address: values in their plain form, in the fields' order, without defaults.
    """

    def __init__(self, fields: Fields, path: str, query: Sent) -> None:
        super().__init__(fields, query)
        self.path = path
        self.dropped = [name for name in self.errors if not fields[name].typed]
        """The choices that are not, or no longer, on offer. A POST must not act on their defaults instead."""
        self.ignore(*self.dropped)
        self.entered |= {name: fields[name].show(self[name]) for name in fields if name not in self.errors}

    def pairs(self, **changes: Any) -> list[tuple[str, str]]:
        """The query for this state with some values changed. None means the default."""
        values = self.values | changes
        chosen = {name: field for name, field in self.fields.items() if values[name] not in (None, field.default)}
        return pairs({name: field.show(values[name]) for name, field in chosen.items()})

    def url(self, **changes: Any) -> str:
        """The address of this list with some values changed, on its first page unless `page` is one of them."""
        return address(self.path, self.pairs(**{"page": None, **changes}))

    def without(self, *names: str) -> list[tuple[str, str]]:
        """What a form that sets these fields must carry along as hidden ones."""
        return self.pairs(**dict.fromkeys(("page", *names)))
