"""Words as NLTK's `word_tokenize` finds them, which decides whether "0" occurs in an answer."""

from collections.abc import Callable
from functools import cache


def words(text: str) -> list[str]:
    return _tokenizer()(text)


@cache
def _tokenizer() -> Callable[[str], list[str]]:
    from nltk import tokenize

    try:
        tokenize.word_tokenize("")
    except LookupError:
        # Without NLTK's downloaded model no abbreviation is known, so "st." counts as the end of a sentence.
        sentences, within = tokenize.PunktSentenceTokenizer(), tokenize.NLTKWordTokenizer()
        return lambda text: [word for sentence in sentences.tokenize(text) for word in within.tokenize(sentence)]
    return lambda text: list(tokenize.word_tokenize(text))
