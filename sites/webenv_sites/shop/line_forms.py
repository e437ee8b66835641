"""Forms that ask how many units of each line a step is for."""

from collections.abc import Sequence
from dataclasses import dataclass

from webenv.world import Row
from webenv_sites.kit import Fields, Form, Refusal
from webenv_sites.kit.bodies import Sent
from webenv_sites.kit.fields import Integer
from webenv_sites.shop.catalogue import full_name


@dataclass(frozen=True)
class LineFields:
    """A number field for each line that has units to give. A field is named for its line's variant."""

    verb: str
    all_lines: Sequence[Row]
    limit: str
    """The lines' column that has the most that can be entered."""
    key: str = "id"
    """The lines' column that has the id of the order's line."""

    @property
    def lines(self) -> dict[str, Row]:
        return {f"quantity-{line.variant_id}": line for line in self.all_lines if line[self.limit] > 0}

    @property
    def fields(self) -> Fields:
        return {
            name: Integer(f"{self.verb}: {full_name(line)}", most=line[self.limit], required=False, default=0)
            for name, line in self.lines.items()
        }

    @property
    def everything(self) -> dict[str, int]:
        """A form's first values, with every unit chosen."""
        return {name: line[self.limit] for name, line in self.lines.items()}

    def chosen(self, form: Form) -> dict[int, int]:
        """Units by the id of the order's line, without the lines that have none."""
        return {line[self.key]: form[name] for name, line in self.lines.items() if form[name]}

    def refuse_if_outdated(self, posted: Sent) -> None:
        """A line that has no units left has no field either, so a quantity for it would be passed over in silence."""
        asked = {name for name, text in posted.pairs if name.startswith("quantity-") and text.strip("0 ")}
        if asked - self.lines.keys():
            raise Refusal("This order has changed since you opened the form. Check it, and try again.")

    def require_some(self, form: Form) -> None:
        if form.submitted and self.lines and not self.chosen(form) and not form.errors.keys() & self.lines.keys():
            form.reject(next(iter(self.lines)), "Enter a quantity for at least one item.")
