"""Between BabelNet's synset ids and WordNet's, and what WordNet says of either."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from sensevec.errors import InputError
from sensevec.files import StrPath, read_lines
from sensevec.progress import SILENT, Progress
from sensevec.tokens import split_sense
from sensevec.wordnet import Synset, WordNet, locate, synset_id

_MAX_MAP_BYTES = 1 << 30
_BABELNET_ID = re.compile(r"(bn:\d+[nvar])")
_WORDNET_ID = re.compile(r"(?<![\w:])(?:wn:)?(\d{1,8})-?([nvars])\b")


@dataclass(frozen=True)
class SynsetMap:
    offsets: dict[str, str] = field(default_factory=dict)
    """For each BabelNet id, the rest of its line. Each worker holds a copy, so it stays small."""

    def listed(self, synset: str) -> str | None:
        """The BabelNet id of a synset of either kind, if the map has it."""
        if synset.startswith("wn:"):
            return self.to_babelnet.get(synset)
        return synset if synset in self.offsets else None

    def wordnet_ids(self, synset: str) -> list[str]:
        if synset.startswith("wn:"):
            return [synset]
        return [synset_id(*found) for found in _WORDNET_ID.findall(self.offsets.get(synset, ""))]

    @cached_property
    def to_babelnet(self) -> dict[str, str]:
        return {at: own for own in reversed(self.offsets) for at in self.wordnet_ids(own)}


def read_map(path: StrPath) -> SynsetMap:
    """Lines of a BabelNet id and its WordNet 3.0 offsets, under any separator."""
    offsets: dict[str, str] = {}
    for number, line in enumerate(read_lines(Path(path), _MAX_MAP_BYTES), 1):
        before, *found = _BABELNET_ID.split(line.lower(), maxsplit=1)
        if found and _WORDNET_ID.search(rest := before + found[1]):
            offsets[found[0]] = f"{offsets[found[0]]} {rest}" if found[0] in offsets else rest
        elif (found or offsets) and line.strip(' \t,;"') and line[0] != "#":
            raise InputError(
                f"{path}, line {number}: not a BabelNet id and a WordNet offset. "
                "Write it like `bn:00008364n 08420278n`."
            )
    if not offsets:
        raise InputError(f"{path} is not a map: it has no line like `bn:00008364n 08420278n`.")
    return SynsetMap(offsets)


@dataclass(frozen=True)
class Inventory:
    wordnet: WordNet
    synsets: SynsetMap

    def entries(self, synset: str) -> list[Synset]:
        """What WordNet has for a synset id of either kind."""
        return list(filter(None, map(self.wordnet.synset, self.synsets.wordnet_ids(synset))))


def find_inventory(
    wordnet: StrPath | None, map: StrPath | None, tokens: Sequence[str], progress: Progress = SILENT
) -> Inventory | None:
    """For work that can do without WordNet: a copy that nobody asked for is no cause to stop."""
    # WordNet takes a moment to open, and says nothing of words or of unmapped BabelNet ids.
    if not (wordnet or map or any("_wn:" in token for token in tokens)):
        return None
    if (path := locate(wordnet)) is None:
        if map is not None:
            raise InputError("--map is of use here only with WordNet. Give --wordnet too.")
        return None
    try:
        found = WordNet(path)
        found.check_release()
        for pos in {token[-1].lower() for token in tokens if split_sense(token)}:
            found.check_complete(pos)
    except InputError as error:
        if wordnet is not None:
            raise
        progress.note(f"Going on without WordNet. {error}")
        return None
    if map is None and any("_bn:" in token for token in tokens):
        progress.note("WordNet says nothing of BabelNet ids without --map.")
    return Inventory(found, read_map(map) if map else SynsetMap())
