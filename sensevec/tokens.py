"""Sense tokens such as `bank_bn:00008364n`, and the normal form of a token in training text."""

import re
import string
import unicodedata
from typing import NamedTuple

SYNSET = re.compile(r"(?:bn|wn):\d+[nvars]", re.IGNORECASE)
MAX_TOKEN_BYTES = 100_000

_LEMMA_OPENINGS = frozenset("@'.#$%&")


class Sense(NamedTuple):
    lemma: str
    synset: str

    @property
    def part_of_speech(self) -> str:
        return self.synset[-1]


def lemma_form(text: str) -> str:
    """`State of Israel` as a lemma is written: `state_of_israel`."""
    return "_".join(composed(text.lower()).split())


def composed(text: str) -> str:
    """With an accent and its letter as one character, whichever way they were typed."""
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def join_sense(lemma: str, synset: str) -> str:
    return f"{lemma_form(lemma)}_{synset}"


def split_sense(token: str) -> Sense | None:
    """The lower-cased lemma and synset of a sense token, or None for a plain word."""
    if ":" not in token:
        return None
    lemma, _, synset = token.rpartition("_")
    return Sense(lemma.lower(), synset.lower()) if lemma and SYNSET.fullmatch(synset) else None


def normalise(tokens: list[str], *, keep_case: bool, keep_punctuation: bool) -> list[str]:
    """The form under which each token is counted: empty if it is nothing but punctuation."""
    tokens = list(map(composed, tokens if keep_case else map(str.lower, tokens)))
    if keep_punctuation:
        return tokens
    return [token if token.isalnum() else _strip_punctuation(token) for token in tokens]


def _strip_punctuation(token: str) -> str:
    start, end = 0, len(token)
    while end and _is_punctuation(token[end - 1]):
        end -= 1
    if token[:end].endswith(("'s", "’s")) and split_sense(token[: end - 2]):
        end -= 2
    limit = end
    if sense := split_sense(token[:end]):
        # A lemma may begin with a mark that nothing closes, as `'hood` does, or be nothing else.
        limit = end - len(sense.synset) - 2
        marks = _LEMMA_OPENINGS - set(token[end:]) | {"."}
        limit = next((at for at in range(limit) if token[at] in marks), limit)
    while start < limit and _is_punctuation(token[start]):
        start += 1
    return token[start:end]


def _is_punctuation(character: str) -> bool:
    return character in string.punctuation or unicodedata.category(character)[0] == "P"
