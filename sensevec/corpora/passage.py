"""What every reader makes of its format."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from sensevec.errors import InputError
from sensevec.progress import Advance

Annotation = tuple[str, str, str, int, int]
"""Anchor, lemma, synset, and the first token that it covers and the one after its last.

A plain tuple, since there are hundreds of millions. The synset is empty if it is not known.
"""

NOT_FOUND = -1
"""The start of an annotation whose anchor is not in the text."""
TAKEN = -2
"""The start of one whose anchor is there, but only where the same anchor already has a sense."""
NAME = "name"
"""In place of the synset of a proper name that has only a stand-in sense."""


class Passage(NamedTuple):
    """A sentence, or an article of many."""

    name: str
    tokens: list[str]
    annotations: list[Annotation]
    line_starts: Sequence[int] = ()
    """The tokens that begin the sentences after the first."""


@dataclass
class Findings:
    """What a reader met besides passages."""

    repaired: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    other_language_articles: int = 0
    languages: set[str] = field(default_factory=set)
    """Some of those that were passed over."""

    def add(self, other: "Findings") -> None:
        self.repaired += other.repaired
        self.skipped += other.skipped
        self.other_language_articles += other.other_language_articles
        self.languages |= other.languages


class Reader(Protocol):
    """Work is cut into jobs in one process, and each job may be read in another."""

    def jobs(self, path: Path, advance: Advance, findings: Findings) -> Iterator[Any]: ...

    def passages(self, job: Any, findings: Findings) -> Iterator[Passage]: ...


def append_tagged(passage: Passage, words: list[str], lemma: str, synset: str) -> None:
    """Add words and their annotation, for formats that tag words in place."""
    start = len(passage.tokens) if words else NOT_FOUND
    passage.annotations.append((" ".join(words), lemma, synset, start, start + len(words)))
    passage.tokens.extend(words)


def nothing_found(source: Path, format: str, language: str, findings: Findings) -> InputError:
    """The error for a corpus that gave no text, saying what it had instead."""
    if languages := ", ".join(sorted(findings.languages - {language})):
        found = f"has no text in '{language}', but has {languages}. Choose one with --lang"
    elif findings.skipped:
        found = f"has no article that can be read; the first is {findings.skipped[0]}"
    else:
        files = "*.data.xml" if format == "wsd" else "*.xml"
        found = f"has no sentences in `{format}` format (in a folder or archive, {files} is read)"
    return InputError(f"{source} {found}.")
