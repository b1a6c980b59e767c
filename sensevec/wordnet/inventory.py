"""What is known of senses from outside the text: WordNet, and the map from BabelNet to it."""

import os
import sys
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from sensevec.errors import InputError, check_type
from sensevec.io.files import StrPath, as_path
from sensevec.lexicon.senses import Sense, SenseId
from sensevec.progress import SILENT, Progress
from sensevec.wordnet.babelnet import SynsetMap, read_map
from sensevec.wordnet.database import Synset, WordNet, synset_of


class Inventory:
    """Made once from `--wordnet` and `--map`, and passed on. Each file is read when first used."""

    def __init__(
        self,
        wordnet: StrPath | None = None,
        map: StrPath | None = None,
        progress: Progress = SILENT,
    ) -> None:
        check_type(progress, Progress, "`progress` is a sensevec.Progress")
        self.is_named = wordnet is not None
        """Whether the user gave WordNet, as opposed to its being found."""
        self._wordnet_path = _find_wordnet() if wordnet is None else as_path(wordnet)
        self._map_path = None if map is None else as_path(map)
        self._progress, self._is_faulty = progress, False

    @classmethod
    def of(cls, wordnet: "Inventory | StrPath | None", progress: Progress) -> "Inventory":
        return wordnet if isinstance(wordnet, Inventory) else cls(wordnet, None, progress)

    @property
    def paths(self) -> list[StrPath | None]:
        """The files that no output may replace."""
        return [self._wordnet_path, self._map_path]

    @cached_property
    def map(self) -> SynsetMap | None:
        return None if self._map_path is None else read_map(self._map_path)

    def require_wordnet(self, purpose: str) -> WordNet:
        if self._wordnet_path is None:
            raise InputError(
                f"{purpose} needs WordNet 3.0. Give its folder or archive with --wordnet, set "
                "WNSEARCHDIR, or install NLTK's `wordnet` data."
            )
        return self.wordnet

    def can_describe(self, ids: Iterable[SenseId]) -> bool:
        """Whether `entries` may be asked about these, in work that can do without WordNet.

        A faulty copy is an error if the user named it, and otherwise only a notice.
        """
        if self._wordnet_path is None:
            if self._map_path is not None:
                raise InputError("--map is of use here only with WordNet. Give --wordnet too.")
            return False
        if self._is_faulty:
            return False
        kinds = {(id.scheme, id.part_of_speech) for id in ids}
        schemes = {scheme for scheme, _ in kinds}
        # WordNet takes a moment to open, and says nothing of words or of unmapped BabelNet ids.
        if not (self.is_named or self.map or schemes & {"wn", "key"}):
            return False
        try:
            self.wordnet.check_release()
            for pos in filter(None, {pos for _, pos in kinds}):
                self.wordnet.check_complete(pos)
        except InputError as error:
            if self.is_named:
                raise
            self._progress.note(f"Going on without WordNet. {error}")
            self._is_faulty = True
            return False
        if self.map is None and "bn" in schemes:
            self._progress.note("WordNet says nothing of BabelNet ids without --map.")
        return True

    @cached_property
    def has_wordnet(self) -> bool:
        """`can_describe`, for what needs no particular synset."""
        return self._wordnet_path is not None and self.can_describe([SenseId.of_synset("0", "n")])

    def entries(self, sense: Sense) -> list[Synset]:
        """What WordNet has for a sense of any scheme."""
        return list(filter(None, map(self.wordnet.synset, self.synset_ids(sense))))

    def synset_ids(self, sense: Sense) -> list[SenseId]:
        """WordNet's ids for a sense of any scheme."""
        if sense.id.startswith("wn:"):
            return [sense.id]
        if sense.id.scheme == "key":
            return list(filter(None, [synset_of(sense.token, self.wordnet.senses)]))
        return self.map.wordnet_ids(sense.id) if self.map else []

    @cached_property
    def wordnet(self) -> WordNet:
        """For use once `require_wordnet` or `can_describe` has vouched for it."""
        return WordNet(self._wordnet_path or "")


def _find_wordnet() -> Path | None:
    if named := os.environ.get("WNSEARCHDIR"):
        return Path(named)
    names = "wordnet", "wordnet.zip"
    places = (Path(folder, "corpora", name) for folder in _nltk_folders() for name in names)
    return next(filter(os.path.exists, places), None)


def _nltk_folders() -> list[str]:
    """Where NLTK itself looks, in its order."""
    named = os.environ.get("NLTK_DATA", "").split(os.pathsep)
    return [
        *map(os.path.expanduser, filter(None, [*named, "~/nltk_data"])),
        *(f"{sys.prefix}/{place}nltk_data" for place in ("", "share/", "lib/")),
        *(f"/usr/{place}/nltk_data" for place in ("share", "local/share", "lib", "local/lib")),
    ]
