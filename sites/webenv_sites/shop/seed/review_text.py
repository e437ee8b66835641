"""The words of a review. Only sentences filed under a topic say anything of it, so its topics are known exactly."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from random import Random
from typing import Any

from webenv_sites.kit.chance import pick
from webenv_sites.kit.prose import Grammar, capitalized, vocabulary
from webenv_sites.shop.seed.basics import DATA
from webenv_sites.shop.seed.product_types import ProductType

SERVICE_TOPICS = ("delivery time", "packaging", "customer service")

_PARAPHRASED_SHARE = 0.5
_ASIDE_SHARE = 0.2

# For each number of stars, the possible counts of topics that are praised and that are faulted.
_MIXES = {
    1: ((0, 1), (0, 1), (0, 2), (0, 2), (0, 3)),
    2: ((0, 1), (0, 2), (0, 2), (1, 1), (1, 2)),
    3: ((1, 1), (1, 1), (1, 1), (0, 1), (2, 1), (1, 2)),
    4: ((1, 0), (2, 0), (1, 1), (1, 1), (2, 1), (2, 1)),
    5: ((0, 0), *[(1, 0)] * 5, *[(2, 0)] * 7, *[(3, 0)] * 2),
}


@dataclass(frozen=True)
class ReviewText:
    title: str
    body: str
    topics: Mapping[str, bool]
    """Every topic that the text speaks of, and whether it is praised."""


@cache
def review_words() -> dict[str, Any]:
    return vocabulary(DATA / "reviews.toml")


@cache
def topic_words() -> dict[str, Any]:
    files = sorted((DATA / "topics").glob("*.toml"))
    return {topic: words for file in files for topic, words in vocabulary(file).items()}


@cache
def paraphrases() -> dict[str, Any]:
    return vocabulary(DATA / "paraphrases.toml")


def write_review(rng: Random, kind: ProductType, stars: int, strengths: Sequence[str], is_buyer: bool) -> ReviewText:
    """`strengths` are the product's topics from best to worst, so that its reviewers tend to agree."""
    words, mood = review_words(), review_words()["stars"][str(stars)]
    topics = _topics(rng, stars, strengths, is_buyer)
    # The side that decided the stars comes first, and a turn of phrase leads to the other.
    leading = [topic for topic, praised in topics.items() if praised == (stars >= 3)]
    trailing = [topic for topic in topics if topic not in leading]
    sentences = [_about(rng, topic, topics[topic]) for topic in leading + trailing]
    if leading and trailing and rng.random() < 0.8:
        sentences[len(leading)] = pick(rng, mood["turns"]) + " " + sentences[len(leading)]
    if topics and rng.random() < _ASIDE_SHARE:
        possible = (*strengths, *SERVICE_TOPICS) if is_buyer else strengths
        sentences += _aside(rng, [topic for topic in possible if topic not in topics])
    if rng.random() < 0.4 or not topics:
        sentences.insert(0, pick(rng, words["openings"] if topics and rng.random() < 0.55 else mood["openings"]))
    if rng.random() < 0.55 or len(sentences) == 1:
        sentences.append(pick(rng, mood["closings"]))
    if leading and stars != 3 and rng.random() < 0.3:
        title = topic_words()[leading[0]]["good" if stars > 3 else "bad"]
    else:
        title = pick(rng, mood["titles"])
    grammar, facts = Grammar(words["grammar"]), kind.wording
    return ReviewText(grammar.expand(title, rng, **facts), _body(rng, grammar, sentences, facts), topics)


def _topics(rng: Random, stars: int, strengths: Sequence[str], is_buyer: bool) -> dict[str, bool]:
    praises, faults = pick(rng, _MIXES[stars])
    ranked = sorted(strengths, key=lambda topic: strengths.index(topic) + 6 * rng.random())
    topics = dict.fromkeys(ranked[:praises], True) | dict.fromkeys(ranked[len(ranked) - faults :], False)
    if is_buyer and topics and rng.random() < 0.3:
        topics[pick(rng, SERVICE_TOPICS)] = stars > 3
    return topics


def _about(rng: Random, topic: str, praised: bool) -> str:
    is_paraphrased = topic in paraphrases() and rng.random() < _PARAPHRASED_SHARE
    words = paraphrases() if is_paraphrased else topic_words()
    return str(pick(rng, words[topic]["praise" if praised else "fault"]))


def _aside(rng: Random, unjudged: Sequence[str]) -> list[str]:
    """A sentence that names one of these topics and says nothing for or against it, if any has such a sentence."""
    asides = [aside for topic in unjudged for aside in paraphrases().get(topic, {}).get("asides", ())]
    return [pick(rng, asides)] if asides else []


def _body(rng: Random, grammar: Grammar, sentences: Sequence[str], facts: Mapping[str, str]) -> str:
    """Sentences are written without a first capital, since a turn of phrase may come before them."""
    return " ".join(capitalized(grammar.expand(sentence, rng, **facts)) for sentence in sentences)
