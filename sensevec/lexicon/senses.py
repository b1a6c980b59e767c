"""Sense tokens such as `bank_wn:08420278n`: a lemma, an underscore and an id."""

import re
import unicodedata
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from sensevec.errors import check_type


class Scheme(NamedTuple):
    """One way of naming senses. An id is the scheme's name, a colon and a key."""

    key: str
    """A pattern."""
    part_of_speech_at: int | None
    """Which character of a key tells it, if any does."""
    is_shared: bool
    """Whether an id names one meaning under any lemma, as a synset does."""


SCHEMES = {
    "wn": Scheme(r"\d+[nvars]", part_of_speech_at=-1, is_shared=True),
    "bn": Scheme(r"\d+[nvars]", part_of_speech_at=-1, is_shared=True),
    "ind": Scheme(r"\d+", part_of_speech_at=None, is_shared=False),
    # A Wikipedia title, which keeps its case and may hold anything, underscores too.
    "wiki": Scheme(r"\S+", part_of_speech_at=None, is_shared=True),
    # WordNet's sense keys, which tokens spell in their own way: `bank%1:17:01::`.
    "key": Scheme(r"[1-5]:\d\d:\d\d:(?::|[^\s:]+:\d\d)", part_of_speech_at=0, is_shared=False),
}
SENSE_ID = re.compile(
    "|".join(f"{name}:{each.key}" for name, each in SCHEMES.items() if name not in ("key", "wiki")),
    re.I,
)
WIKI_MARK = "_wiki:"
SENSE_KEY = re.compile(rf"([^\s%]+)%({SCHEMES['key'].key})")

_TRUE_SYNSET_ID = re.compile(r"[wb]n:\d{8}[nvar]$")
_TITLE_ID = re.compile(f"wiki:{SCHEMES['wiki'].key}")
# Satellite adjectives count as adjectives.
_PARTS_OF_SPEECH = dict(zip("nvars12345", "nvaranvara", strict=True))


class SenseId(str):
    """An id in its one true spelling, which `parse` makes of any other."""

    __slots__ = ()

    @classmethod
    def parse(cls, text: str) -> "SenseId | None":
        if _TRUE_SYNSET_ID.fullmatch(text) or _TITLE_ID.fullmatch(text):
            return cls(text)
        if not SENSE_ID.fullmatch(text):
            return None
        scheme, _, key = text.lower().partition(":")
        if SCHEMES[scheme].part_of_speech_at is None:
            return cls(f"{scheme}:{key}")
        return cls.of_synset(key[:-1], key[-1], scheme)

    @classmethod
    def of_synset(cls, offset: str, part_of_speech: str, scheme: str = "wn") -> "SenseId":
        return cls(f"{scheme}:{offset:0>8}{_PARTS_OF_SPEECH[part_of_speech]}")

    @property
    def scheme(self) -> str:
        return self.partition(":")[0]

    @property
    def key(self) -> str:
        return self.partition(":")[2]

    @property
    def part_of_speech(self) -> str | None:
        """`n`, `v`, `a` or `r`, if the scheme has one."""
        scheme, _, key = self.partition(":")
        at = SCHEMES[scheme].part_of_speech_at
        return None if at is None else _PARTS_OF_SPEECH[key[at]]


class Sense(NamedTuple):
    lemma: str
    id: SenseId

    @property
    def token(self) -> str:
        is_key = self.id.scheme == "key"
        return f"{self.lemma}%{self.id.key}" if is_key else f"{self.lemma}_{self.id}"

    @property
    def meaning(self) -> Hashable:
        """Equal for synonyms, and for no other senses."""
        return self.id if SCHEMES[self.id.scheme].is_shared else self


def split_sense(token: str) -> Sense | None:
    """The lemma, in lower case, and the id of a sense token; None for a plain word."""
    if ":" not in token:
        return None
    lemma, _, title = token.partition(WIKI_MARK)
    if lemma and title:
        return Sense(composed(lemma.lower()), SenseId(f"wiki:{title}"))
    lemma, _, rest = token.rpartition("_")
    if lemma and (id := SenseId.parse(rest)):
        return Sense(composed(lemma.lower()), id)
    found = SENSE_KEY.fullmatch(token.lower())
    return Sense(composed(found[1]), SenseId(f"key:{found[2]}")) if found else None


def sense_lemmas(tokens: Iterable[str]) -> Iterator[tuple[int, str]]:
    """The index and the lemma of each sense among many tokens, faster than `split_sense`."""
    for index, token in enumerate(tokens):
        if ":" in token:
            lemma, _, rest = token.rpartition("_")
            if lemma and SENSE_ID.fullmatch(rest) and WIKI_MARK not in token:
                yield index, composed(lemma.lower())
            elif sense := split_sense(token):
                yield index, sense.lemma


def kinds_of_id(tokens: Iterable[str]) -> Iterator[SenseId]:
    """Few ids that stand for many: one of each scheme of synsets and each part of speech."""
    samples = {
        WIKI_MARK in token or token[-12:-9] + token[-1]: token for token in tokens if ":" in token
    }
    yield from (sense.id for sense in map(split_sense, samples.values()) if sense)


def join_sense(lemma: str, id: SenseId) -> str:
    return Sense(lemma_form(lemma), id).token


def without_id(token: str) -> str:
    """A sense token's lemma as it is spelt there; any other token as it is."""
    while sense := split_sense(token):  # some tools tag a token twice
        if sense.id.scheme == "wiki":
            return token.partition(WIKI_MARK)[0]
        token = token.rpartition("%" if sense.id.scheme == "key" else "_")[0]
    return token


def with_true_id(token: str) -> str:
    """A token with its id, if it has one, as `SenseId` spells it."""
    lemma, _, rest = token.rpartition("_")
    id = SenseId.parse(rest) if lemma and WIKI_MARK not in token else None
    return f"{lemma}_{id}" if id else token


def lemma_form(text: str) -> str:
    """`State of Israel` as a lemma is written: `state_of_israel`."""
    check_type(text, str, "A word is a string")
    return "_".join(composed(text.lower()).split())


def folded(text: str) -> str:
    """The same for all letter cases of a word in any language: `STRASSE`, `İstanbul`, `IŞIK`."""
    if ":" in text and not _TRUE_SYNSET_ID.search(text):
        text = with_true_id(text)
    if text.isascii():
        return text.lower()
    return composed(text.casefold()).replace("i\u0307", "i").replace("ı", "i")


def composed(text: str) -> str:
    """With an accent and its letter as one character, whichever way they were typed."""
    return text if text.isascii() else unicodedata.normalize("NFC", text)
