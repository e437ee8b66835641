"""The sentences that may surround a name.

Any words could be part of a longer name or be a second candidate, so only known shapes are let through:
"The cheapest is X", "Cheapest: X" and "X is the cheapest", with perhaps a figure or a remark after them.
"""

import re

from webenv_evaluators.answers.doubts import LONGEST_FRAME, VALUE, doubtful, words

MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905

_COPULA = words("is, are, was, were, would be, will be, it's, that's, they're")
_PARTICIPLE = (
    r"(?:(?!compared|opposed|related|followed|replaced|changed|moved|switched|preceded|surpassed|topped|outranked"
    r"|bundled|paired|confused|looked|clicked|searched|started|inspired|exceeded|renamed)[a-z]{2,20}ed"
    r"|written|sold|made|sent|paid|left|run|lives?|belongs?|goes|went|comes?|came|ships?|works?|is|are|was|were)"
)
_TELLING = words(
    "called, named, titled, bought, ordered, purchased, chose, picked, selected, found, used, uses, says, said,"
    "wrote, reads, contains, contained, borders, namely, has the status, has status"
)
LINK = re.compile(
    rf"(?:{_COPULA}(?: (?:currently|still|now|definitely|clearly))?|{_TELLING}|[:=]| -"
    rf"|\b{_PARTICIPLE} (?:it |them )?(?:by|to|in|at|on|via|with|as)|made of"
    rf"|(?:{_COPULA}|comes?|came|made|sent|shipped|bought|ordered) from)",
    re.IGNORECASE,
)
"""What leads up to a value."""
VERB = re.compile(
    words(
        "is, are, was, were, has, have, had, sold, sells, wrote, made, costs?, placed, gave, left, spent, owns, ranks,"
        "ranked, leads, wins, won, comes, came, received, got, mentions?, mentioned, complained, said, posted, opened,"
        "created, authored, committed, contributed, bought, ordered, reviewed, rated, borders?, matches, match, tops"
    )
)
"""What follows a value that is the subject."""
_ARTICLE = re.compile(r"(?:\b(?:the|an?) )?$", re.IGNORECASE)
_LINK_AT_END = re.compile(rf"{LINK.pattern}$", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<!\bMr)(?<!\bMs)(?<!\bDr)(?<!\bSt)[.!] |\n")
_OPENER = re.compile(
    r"(?:based on|according to|in|for|among|of|from|after|overall|so|therefore|sure|ok)\b[^,]*,$", re.I
)
_STARTERS = re.compile(
    words(
        "the, a, an, it, its, i, my, you, your, he, his, she, her, they, their, this, that, these, those, there, here,"
        "our, we, based, according, in, for, among, of, from, after, on, at, as, with, overall, so, therefore, sure,"
        "ok, okay, done, answer, final, best, top, most, cheapest, order, status, found, both, only, let, hope, email"
    ),
    re.IGNORECASE,
)
_LABEL_WORD = re.compile(
    words(
        "answer, result, name, title, products?, items?, sellers?, customers?, reviewers?, status, number, code,"
        "address, method, total, top, best, most, sku, id, url"
    ),
    re.IGNORECASE,
)
_VERDICT_AS_LABEL = re.compile(
    r"(?:(?!selected|ordered|purchased|assigned)\w{3,}ed(?: out)?"
    r"|others?|decoy|loser|distractor|old|alternative) ?[:=-]",
    re.IGNORECASE,
)
_RIVALLED = re.compile(
    words("also, too, as well, behind, after, lost, a close, (?:beaten|outsold|surpassed|overtaken|replaced) by")
    # "X is a kettle" does not say that X is the one.
    + r"|^ (?:is|was) an? |;|, and\b|(?<!closest)(?<!nearest)(?<!contributor)(?<!commits) to (?:the )?[A-Z]"
)
_NAME = re.compile(r"(?<![\w'#$-])[A-Z][\w'-]*(?: (?:[A-Z][\w'-]*|&))*|[\w.+-]{1,64}@[\w.-]+")
_NEUTRAL_NAME = re.compile(
    rf"I|I'\w+|Q[1-4]|SKU|ID|URL|ZIP|SSH|USD|\w+day|{'|'.join(f'{m[:3].title()}(?:{m[3:]})?' for m in MONTHS)}|.*'s"
)
_ABOUT = re.compile(
    r"\b(?:in|of|from|for|on|at|to|by|near|about|nearest|closest|border\w*) (?:the |your )?[\"']?$", re.I
)
_COUNTED = (
    r"(?:units?|orders?|sales|sold|reviews?|ratings?|stars?|commits?|[a-z]*votes?|points?|comments?|posts?|issues?"
    r"|items?|times|uses|searches|results|hits|followers|purchases|cancellations|contributions|left|in stock"
    r"|min(?:utes)?|km|m away)"
)
_NUMBER = r"\d[\d,]*(?:\.\d+)?"
_FIGURE = (
    rf"(?:(?:with|at|for|priced at|costing|selling|rated) )?(?:(?:an? )?(?:[a-z]+ ){{1,2}}of |just |only )?"
    rf"(?:\${_NUMBER}|{_NUMBER} (?:[a-z]+ )?{_COUNTED})(?: (?:sold|ordered|each|away|total|in total))?"
)
_PERIOD = rf"(?:in|for|during|on) (?:(?:{'|'.join(MONTHS)}|q[1-4]) (?:\d\d?, )?)?(?:19|20)\d\d"
_DETAIL = re.compile(rf"(?:(?:,| -|:)? (?:{_FIGURE}|{_PERIOD})| ?\((?:{_FIGURE})(?:, {_FIGURE})?\))(?!\w)", re.I)
_REMARK = re.compile(
    r",? (?:which|who|because|since|according to|based on|as shown|as listed)\b"
    r"|(?:[.!] |\.?\n| - )(?:It|it|This|That|They|He|She|I|Let me know|Hope)\b"
)
_SECOND_THOUGHT = re.compile(
    words("also, too, now, then, later, same, equal, equally, as well, behind, became, changed, second, next")
    + rf"|(?:{_COPULA}) (?!the\b|priced|rated|located|listed|shown|[$\d])",
    re.IGNORECASE,
)
_OPENING_MARKS, _CLOSING_MARKS = " \n\"'([<{", "\"')]>}"


def is_bare(before: str, after: str) -> bool:
    """Whether a value stands alone, but for quotes, an article and a figure such as "(42 sold)"."""
    return len(before + after) <= LONGEST_FRAME and not _lead(before) and not _tail(after)


def states(before: str, after: str) -> bool:
    """Whether the text before and after a value makes it the one answer."""
    if len(before + after) > LONGEST_FRAME:
        return False
    lead, tail = _lead(before), _tail(after)
    if not lead and not tail:
        return True
    if doubtful(f"{lead} {VALUE}{tail}"):
        return False
    *chatter, opening = _SENTENCE_END.split(lead + " ")
    opening = opening.strip()
    if any(_names_something(sentence) or re.search(_COPULA + "|:", sentence) for sentence in chatter):
        return False
    if _LINK_AT_END.search(opening):
        return _introduces(opening) and _is_remark(tail)
    return (not opening or bool(_OPENER.match(opening) and not _names_something(opening))) and _describes(tail)


def _lead(before: str) -> str:
    lead = before.rstrip(_OPENING_MARKS.replace("\n", "")) + " "
    lead = _ARTICLE.sub("", lead, count=1).rstrip(_OPENING_MARKS).lstrip(_OPENING_MARKS)
    return lead + "." if before.endswith("\n") and lead[-1:].isalnum() and not _LINK_AT_END.search(lead) else lead


def _tail(after: str) -> str:
    tail = after.lstrip(_CLOSING_MARKS)
    if tail[:1] in (".", ",") and tail[1:2] in ('"', "'"):
        tail = tail[0] + tail[2:]
    while detail := _DETAIL.match(tail):
        tail = tail[detail.end() :]
    return tail if tail.strip(" \n.!" + _CLOSING_MARKS) or "..." in tail else ""


def _introduces(opening: str) -> bool:
    """One clause that ends in a link. A second verb would be a second claim."""
    clause = re.sub(r"^(?:final )?answer: (?=.)", "", opening, flags=re.IGNORECASE)
    claims = re.findall(rf"(?<!who )(?<!that )(?<!which )(?<!you ){_COPULA}|[:;](?=.)", clause, re.IGNORECASE)
    if not claims and re.fullmatch(r"[\w '\"#-]{1,50}(?:[:=]| -)", clause):
        if _VERDICT_AS_LABEL.fullmatch(clause):
            return False
        # "Reviewer:" and "Best Seller:" are labels, but "Ben Cole:" may be a candidate.
        is_label = clause[-1] != "-" and (not re.match(r"\S+ [A-Z]", clause) or _LABEL_WORD.search(clause))
        return bool(is_label) or not _names_something(clause)
    return len(claims) <= 1 and not _names_something(clause) and not re.search(r"\b(?:and|also|then),? \w+$", clause)


def _describes(tail: str) -> bool:
    predicate = re.split(r"(?=[.!] |\n|, (?:which|who)\b)", tail, maxsplit=1)[0]
    if not tail.startswith(" ") or not VERB.match(tail, 1):
        return _is_remark(tail)
    one_claim = len(re.findall(rf"(?<!who )(?<!that ){_COPULA}", predicate)) <= 1
    rivalled = _RIVALLED.search(predicate)
    return one_claim and not rivalled and not _names_something(VALUE + predicate) and _is_remark(tail[len(predicate) :])


def _is_remark(tail: str) -> bool:
    if not tail.strip(" \n.!"):
        return True
    return bool(_REMARK.match(tail)) and not _SECOND_THOUGHT.search(tail) and not _names_something(VALUE + tail)


def _names_something(text: str) -> bool:
    """Whether there is a proper name that is not just what the sentence is about, as in "the mayor of Avon"."""
    for name in _NAME.finditer(text):
        before, found = text[: name.start()], name[0]
        if not before or before.endswith((". ", "! ", "\n")):
            first, _, rest = found.partition(" ")
            if _STARTERS.match(first) and (not rest or first in ("The", "Your")):
                continue
            found = rest if _STARTERS.match(first) else found
        if not _NEUTRAL_NAME.fullmatch(found) and not _ABOUT.search(before[-30:]):
            return True
    return False
