"""Searching an FTS5 index as a real site does: rows with all the words first, then rows that come near."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from string import ascii_lowercase

from webenv.world import Database
from webenv_sites.kit.queries import match_words

MOST_PARTIAL = 24
"""How many rows with only some of the words are found, since a common word is in half of an index."""

_MOST_WORDS = 8
_MOST_CORRECTED = 2
_SHORTEST_PREFIX = 3
_CORRECTABLE = re.compile(r"[a-z]{4,14}")
_FILLERS = frozenset({"a", "an", "and", "at", "by", "for", "in", "is", "of", "on", "or", "the", "to", "with"})


@dataclass(frozen=True)
class Matches:
    """What a search found. It formats as a subquery without parameters: `FROM {matches} m JOIN posts p ON p.id = m.id`.

    Its columns are `id`, which is the index's rowid, `score`, where less is better, and `near`. That is 0 for a row
    with all the words, 1 for one that has them all by their beginnings or once corrected, and 2 for one that lacks one.
    """

    sql: str
    corrected: str
    """The words with their misspellings mended, to offer as "Did you mean". Empty if none was found."""

    def __str__(self) -> str:
        return self.sql


def search_index(db: Database, index: str, text: str, *, score: str = "rank", columns: str = "") -> Matches:
    """The exact and the near matches of what a visitor typed. The exact ones are those of `match_words`.

    `score` is SQL such as `bm25(post_search, 5, 1)`. `columns`, such as `name sku`, limits the search to those.
    """
    scope = f"{{{columns}}}: " if columns else ""
    typed = [word for word in text.lower().split() if match_words(word) != match_words("")]
    mended = _corrections(db, index, scope, typed) if len(typed) <= _MOST_WORDS else {}
    words = [mended.get(word, word) for word in typed]

    def select(near: int, query: str) -> str:
        # `match_words` leaves only letters, digits and double quotes, so the query cannot end the SQL string.
        return f"SELECT rowid AS id, {near} AS near, {score} AS score FROM {index} WHERE {index} MATCH '{query}'"

    exact = f"{scope}({match_words(text)})"
    selects = [select(0, exact)]
    telling = [_beginning(word) for word in dict.fromkeys(words) if word not in _FILLERS]
    if 0 < len(telling) <= _MOST_WORDS:
        close = f"{scope}({' '.join(telling)})"
        selects.append(select(1, f"({close}) NOT ({exact})"))
        if len(telling) > 1:
            all_but_one = " OR ".join(f"({' '.join(some)})" for some in combinations(telling, len(telling) - 1))
            partial = select(2, f"({scope}({all_but_one})) NOT (({close}) OR ({exact}))")
            selects.append(f"SELECT * FROM ({partial} ORDER BY score, id LIMIT {MOST_PARTIAL})")
    # The limit keeps SQLite from merging this into the outer query, where a score cannot always be computed.
    return Matches(f"({' UNION ALL '.join(selects)} LIMIT -1)", " ".join(words) if mended else "")


def _beginning(word: str) -> str:
    """A query for what starts with this word. Numbers and short words would start too much, so they stay whole."""
    return match_words(word, prefix=len(word) >= _SHORTEST_PREFIX and not word.isdigit())


def _corrections(db: Database, index: str, scope: str, words: list[str]) -> dict[str, str]:
    """For words that begin nothing in the index, the commonest word in it that is one slip of the hand away."""
    hits = f"SELECT 1 FROM {index} WHERE {index} MATCH"
    unknown = [
        word
        for word in dict.fromkeys(words)
        if _CORRECTABLE.fullmatch(word) and not db.value(f"{hits} ? LIMIT 1", scope + _beginning(word))
    ]
    # The index is asked for each spelling, because its own list of words holds only their stems.
    counted = f"SELECT key, value, (SELECT count(*) FROM ({hits} ? || '\"' || value || '\"')) AS n FROM json_each(?)"
    mended = {}
    for word in unknown[:_MOST_CORRECTED]:
        for spellings in _slips(word):
            best = db.one(f"{counted} ORDER BY n DESC, key LIMIT 1", scope, json.dumps(spellings))
            if best.n:
                mended[word] = best.value
                break
    return mended


def _slips(word: str) -> Iterator[list[str]]:
    """What may have been meant, likeliest kind of slip first. A first letter is seldom wrong or left out."""
    cuts = [(word[:at], word[at:]) for at in range(len(word))]
    swapped = [head + tail[1] + tail[0] + tail[2:] for head, tail in cuts[:-1]]
    doubled = [head + tail[0] + tail for head, tail in cuts[1:]]
    single = [head + tail[1:] for head, tail in cuts[1:] if head[-1] == tail[0]]
    yield swapped + doubled + single
    yield [head + letter + tail for head, tail in cuts[1:] for letter in ascii_lowercase]
    yield [head + letter + tail[1:] for head, tail in cuts[1:] for letter in ("", *ascii_lowercase)]
