"""Sense tokens such as `bank_bn:00008364n`, and the normal form of a token in training text."""

import re
import string
import unicodedata
from typing import NamedTuple

SYNSET = re.compile(r"(?:bn|wn):\d+[nvars]", re.IGNORECASE)
MAX_TOKEN_BYTES = 100_000


class Sense(NamedTuple):
    lemma: str
    synset: str

    @property
    def part_of_speech(self) -> str:
        return self.synset[-1]


def lemma_form(text: str) -> str:
    """`State of Israel` as a lemma is written: `state_of_israel`."""
    return "_".join(text.lower().split())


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
    if not keep_case:
        tokens = list(map(str.lower, tokens))
    if keep_punctuation:
        return tokens
    return [token if token.isalnum() else _strip_punctuation(token) for token in tokens]


def _strip_punctuation(token: str) -> str:
    start, end = 0, len(token)
    while end and _is_punctuation(token[end - 1]):
        end -= 1
    # A lemma may itself begin with punctuation, as in `@card@_bn:…` and `'hood_wn:…`.
    is_outside = _is_opening if split_sense(token[:end]) else _is_punctuation
    while start < end and is_outside(token[start]):
        start += 1
    return token[start:end]


def _is_punctuation(character: str) -> bool:
    return character in string.punctuation or unicodedata.category(character)[0] == "P"


def _is_opening(character: str) -> bool:
    return character == '"' or unicodedata.category(character) in ("Ps", "Pi")
