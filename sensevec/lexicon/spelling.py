"""The normal form under which a token of text is counted and looked up."""

import string
import unicodedata
from dataclasses import dataclass

from sensevec.lexicon.senses import SENSE_KEY, composed, split_sense, with_true_id, without_id

MAX_TOKEN_BYTES = 100_000

_LEMMA_OPENINGS = frozenset("@'.#$%&")


@dataclass(frozen=True)
class Spelling:
    """A model keeps the one that it was trained with, and reads all later text by it."""

    keep_case: bool = False
    keep_punctuation: bool = False

    def normalise(self, tokens: list[str]) -> list[str]:
        """The form of each token: empty if it is nothing but punctuation."""
        tokens = list(map(composed, tokens if self.keep_case else map(str.lower, tokens)))
        if not self.keep_punctuation:
            tokens = [
                token if token.isalnum() else token[slice(*word_span(token))] for token in tokens
            ]
        return [with_true_id(token) if ":" in token else token for token in tokens]


def only_with_capitals(tokens: list[str]) -> dict[str, int]:
    """For lower-cased text: the index of `Paris` under `paris`, where that is no token itself."""
    cased = {
        lower: at
        for at in reversed(range(len(tokens)))
        if (lower := tokens[at].lower()) != tokens[at]
    }
    return {lower: cased[lower] for lower in cased.keys() - tokens} if cased else {}


def word_span(token: str) -> tuple[int, int]:
    """Where a token starts and ends without the punctuation around it."""
    start, end = 0, len(token)
    while end and _is_punctuation(token[end - 1]):
        end -= 1
    if token[:end].endswith(("'s", "’s")) and split_sense(token[: end - 2]):
        end -= 2
    if token.startswith("::", end) and SENSE_KEY.fullmatch(token[: end + 2]):
        end += 2
    limit = end
    if split_sense(token[:end]):
        # A lemma may begin with a mark that nothing closes, as `'hood` does, or be nothing else.
        limit = len(without_id(token[:end])) - 1
        marks = _LEMMA_OPENINGS - set(token[end:]) | {"."}
        limit = next((at for at in range(limit) if token[at] in marks), limit)
    while start < limit and _is_punctuation(token[start]):
        start += 1
    return start, end


def _is_punctuation(character: str) -> bool:
    return character in string.punctuation or unicodedata.category(character)[0] == "P"
