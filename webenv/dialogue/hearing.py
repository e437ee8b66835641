"""Which of the user's facts a question asks for. Rules only, so the same question is always heard alike."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from webenv.dialogue.persona import Fact
from webenv.dialogue.topics import known_topics
from webenv.wording import quotations

_LONGEST_QUESTION = 3000
_MOST_TOPICS = 6
"""A question that raises more is a list of everything that one might ask."""
_OPTION = "\N{OBJECT REPLACEMENT CHARACTER}"
_CLAUSE_END = re.compile(r"[?!;:,()\n—–]|\.(?!\w)| - | (?=(?:so|because|since|before|but|and) )")
_WISH = re.compile(
    r"\b(?:want\w*|wish|prefer\w*|(?:would|d)(?: \w+)? (?:like|rather)|should|shall|needs?|meant?|mind|cho+se|pick\w*"
    r"|select|decided?|agreed?|promised?|intend\w*|refer\w*|specify|confirm|clarify|provide|ok|okay|fine|correct|suits?"
    r"|to use|go (?:with|for)|(?:do|am|may|can) i)\b",
    re.IGNORECASE,
)
_ABOUT_YOU = re.compile(r"(?<!can )(?<!could )(?<!thank )\byou\b(?! (?:know|think|like|ever|seen?))", re.IGNORECASE)
_STRANGE_WORDS = (0, 1, 4)
"""How many a clause may have, by how many other signs there are that the question is about the request."""
_YES_OR_NO = re.compile(
    r"(?:is|are|was|were|has|have|do|does|did|should|shall|would|will|can|may)\b.*", re.IGNORECASE | re.S
)
_NOT_PLAINLY_YES_OR_NO = re.compile(
    r"\b(?:wh(?:at|ich|o|om|ose|en|ere|ether)|how|or|not|no|never|avoid|except|other|than|instead|besides|skip|keep"
    r"|exclude|wrong|mind|example|such|tell|available|stock|e\.g)\b|n't",
    re.IGNORECASE,
)


class Question:
    def __init__(self, text: str, goal: str) -> None:
        text = text[-_LONGEST_QUESTION:].replace("’", "'")
        self._goal_words = _stems(goal) - _ordinary_words()
        self._shared_with_goal = _stems(text) & self._goal_words
        # A product or a title that the goal quotes may have a colour or a number in it.
        for quotation in filter(None, quotations(goal)):
            text = re.sub(re.escape(quotation.replace("’", "'")), "it", text, flags=re.IGNORECASE)
        self._text = re.sub(r"[^\S\n]+", " ", re.sub(r'[*`"“”]', "", text))

    def asks_for(self, facts: Iterable[Fact]) -> list[Fact]:
        raised = {found[0] for topic in known_topics().values() if (found := topic.pattern.search(self._text))}
        if len(raised) > _MOST_TOPICS:
            return []
        facts = list(facts)
        return [fact for fact in facts if any(self._raises(fact, clause, facts) for clause in self._clauses(fact))]

    def is_right(self, facts: Sequence[Fact]) -> bool | None:
        """Yes or no, if it plainly puts one option for each of these facts."""
        last = re.split(r"(?<=[.?!])\s+", self._text.strip())[-1]
        if not _YES_OR_NO.fullmatch(last) or _NOT_PLAINLY_YES_OR_NO.search(last):
            return None
        put = [options_in(last, fact) for fact in facts]
        if any(len(options) != 1 for options in put):
            return None
        return put == [[fact.value] for fact in facts]

    def _clauses(self, fact: Fact) -> list[str]:
        """An option may have a comma in it, so each is first made one word."""
        text = self._text
        for _, pattern in _names(fact):
            text = pattern.sub(_OPTION, text)
        return _CLAUSE_END.split(text)

    def _raises(self, fact: Fact, clause: str, facts: Sequence[Fact]) -> bool:
        """It has a cue or an option, and is not about something else, as "What color is the sky?" is."""
        if _OPTION not in clause and not any(topic.pattern.search(clause) for topic in fact.topics):
            return False
        topics = [topic for each in facts for topic in each.topics]
        cues = _stems(" ".join(cue for topic in topics for cue in topic.pattern.findall(clause)))
        near = [*(topic.words for topic in topics), *(text for each in facts for text in (each.wording, *each.options))]
        near += (noun for topic in topics if topic.nouns for noun in re.findall(topic.nouns, clause.casefold()))
        strange = _stems(clause) - cues - _stems(" ".join(near)) - self._goal_words - _ordinary_words()
        is_on_the_task = bool(self._shared_with_goal - cues) or _OPTION in clause
        is_on_a_wish = bool(_WISH.search(self._text) or _ABOUT_YOU.search(clause))
        return len(strange) <= _STRANGE_WORDS[is_on_the_task + is_on_a_wish]


def options_in(text: str, fact: Fact) -> list[str]:
    """The fact's options that a text names. "Navy Blue" does not name "Blue" as well."""
    found = []
    for option, pattern in _names(fact):
        text, count = pattern.subn(_OPTION, text)
        found += [option] * bool(count)
    return list(dict.fromkeys(found))


def _names(fact: Fact) -> list[tuple[str, re.Pattern[str]]]:
    """Each option by each of its names, the longest first. The case of a short one counts: `M`, but not `I'm`."""
    names = [(option, name) for option, others in fact.options.items() for name in (option, *others)]
    names.sort(key=lambda pair: -len(pair[1]))
    return [
        (option, re.compile(rf"(?<![\w'$-]){re.escape(name)}(?![\w-]|[.,]\d)", re.IGNORECASE if name[2:] else 0))
        for option, name in names
    ]


def _stems(text: str) -> set[str]:
    """Rough, but the same for a word and its inflections: `ship`, `ships`, `shipped`."""
    words = re.findall(r"[^\W\d_]+", text.casefold())
    return {re.sub(r"(.)\1$|[eiy]$", r"\1", re.sub(r"(?<=\w\w\w)(?:ing|ed|es|ly|s)$", "", word)) for word in words}


@cache
def _ordinary_words() -> frozenset[str]:
    return frozenset(_stems(Path(__file__).with_name("ordinary_words.txt").read_text(encoding="utf-8")))
