"""The unified WSD format: `*.data.xml`, with its sense keys in the `*.gold.key.txt` beside it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from sensevec.archives import members, plain_name
from sensevec.corpora.passage import Findings, Passage, append_tagged
from sensevec.corpora.pieces import Piece, pieces
from sensevec.corpora.xml import Element, text_of, wrong_format
from sensevec.errors import InputError
from sensevec.files import decode, is_compressed
from sensevec.progress import Advance
from sensevec.wordnet import synset_of

_DATA, _GOLD = ".data.xml", ".gold.key.txt"
_SEPARATORS = re.compile(r'[\s,;"]+')

Gold = dict[str, list[str]]
"""The sense keys of each instance."""


@dataclass(frozen=True)
class UnifiedWsd:
    senses: dict[str, str]
    gold: dict[str, Gold]
    """From `read_gold`."""

    def jobs(self, path: Path, advance: Advance, findings: Findings) -> Iterator[Piece]:
        for name, stream in members(path, is_data_name, advance):
            yield from pieces(stream, name, "", set())

    def passages(self, job: Piece, findings: Findings) -> Iterator[Passage]:
        return (passage for passage, _ in self.with_all_keys(job))

    def with_all_keys(self, piece: Piece) -> Iterator[tuple[Passage, list[list[str]]]]:
        """Each sentence, annotated by the first key of each instance, and all of their keys."""
        root = piece.parse()
        if root.tag != "corpus" or root.find("sentence/text") is not None:
            raise wrong_format(piece.name, "in the unified WSD format", root)
        if (stem := _stem(piece.name)) not in self.gold:
            raise InputError(
                f"{piece.name} has no sense keys. Put {Path(stem).name}{_GOLD} beside it."
            )
        for sentence in root.iter("sentence"):
            yield self._passage(sentence, self.gold[stem])

    def _passage(self, sentence: Element, gold: Gold) -> tuple[Passage, list[list[str]]]:
        passage, all_keys = Passage(sentence.get("id", ""), [], []), []
        for word in sentence.iter("wf", "instance"):
            words = text_of(word).split()
            if word.tag == "wf":
                passage.tokens.extend(words)
                continue
            all_keys.append(gold.get(word.get("id", "").lower(), []))
            key = all_keys[-1][0] if all_keys[-1] else ""
            lemma = key.partition("%")[0] or word.get("lemma", "")
            append_tagged(passage, words, lemma, synset_of(key, self.senses))
        return passage, all_keys


def is_data_name(name: str) -> bool:
    return name.endswith(_DATA)


def gold_beside(path: Path) -> list[Path]:
    """The key files of one data file; a folder or an archive holds its own."""
    if not plain_name(path.name).endswith(".xml") or not path.parent.is_dir():
        return [path]
    name = Path(_stem(str(path))).name + _GOLD
    return [other for other in path.parent.iterdir() if plain_name(other.name) == name]


def read_gold(path: Path) -> dict[str, Gold]:
    """For each data file, by its path less the ending."""
    found: dict[str, Gold] = {}
    for source in gold_beside(path):
        for name, stream in members(source, lambda name: name.endswith(_GOLD)):
            if plain_name(name).endswith(_GOLD):
                found[_stem(name)] = _keys(decode(stream.read(), name), name)
    return found


def _keys(text: str, name: str) -> Gold:
    gold: Gold = {}
    for number, line in enumerate(text.lower().splitlines(), 1):
        instance, *keys = _SEPARATORS.sub(" ", line).split() or [""]
        if keys and all("%" in key for key in keys):
            gold.setdefault(instance, []).extend(keys)
        elif gold and instance:
            raise InputError(
                f"{name}, line {number}: not an instance id and sense keys. Correct it."
            )
    if not gold:
        raise InputError(
            f"{name} has no line like `d000.s000.t000 bank%1:14:00::`. Check the file."
        )
    return gold


def _stem(name: str) -> str:
    name = (name.rpartition(".")[0] if is_compressed(name) else name).lower()
    return name.removesuffix(_GOLD).removesuffix(".xml").removesuffix(".data")
