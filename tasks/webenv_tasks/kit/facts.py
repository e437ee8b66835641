"""Facts that travel from one page to another: seeing them there, and checking them where they are written down."""

from webenv.actions import Goto
from webenv.solution import Page, SolutionError, Steps
from webenv_evaluators import Answer, Kind, Matcher, Satisfies


def shown_text(page: Page) -> str:
    """All that the page says, with what its fields hold, on one line."""
    parts = (str(part) for element in page.elements for part in (element.name, element.states.get("value", "")))
    return " ".join(" ".join(parts).split())


def require_shown(page: Page, *facts: object) -> None:
    """A solution that writes has no evidence to name, so it proves in this way that an agent could know its facts."""
    shown = shown_text(page)
    for fact in facts:
        if " ".join(str(fact).split()) not in shown:
            raise SolutionError(f"{page.url} does not show {str(fact)!r}")


def return_to(page: Page, url: str) -> Steps:
    """Back to a list, unless it is open."""
    if page.url != url:
        yield Goto(url)


def stating(kind: Kind) -> Matcher:
    """Text that would pass as the answer with this value: `stating(Money(1250))` for a comment or a description."""
    answer = Answer(kind)
    return Satisfies(f"stating {answer.right_answer()}", lambda text: answer.read(str(text or ""))[0] == "right")
