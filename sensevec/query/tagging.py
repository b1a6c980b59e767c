"""Tagging raw text: finding the words that have senses, and choosing among those."""

from bisect import bisect_right
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate, pairwise
from numbers import Real
from typing import NamedTuple

import numpy as np

from sensevec.arrays import Floats, Ints
from sensevec.errors import OptionError, check_type
from sensevec.formats.loading import Model
from sensevec.io.files import StrPath
from sensevec.progress import SILENT, Progress
from sensevec.query.spellings import Analyser
from sensevec.query.spotting import Spots, Spotter
from sensevec.ranker.features import choose
from sensevec.ranker.views import DOCUMENT_BREAK, DOCUMENT_REACH
from sensevec.runtime.threads import map_in_order, usable_threads
from sensevec.wordnet.inventory import Inventory

BLOCK_BYTES = 1 << 18

Text = str | Sequence[str]
"""A line, or its tokens."""


class Tag(NamedTuple):
    start: int
    end: int
    """Characters of a string, or tokens of a list. The end is not included."""
    token: str
    probability: float


class Block(NamedTuple):
    """Whole lines, whose `spots` take in the text on both sides of them as context."""

    text: bytes
    spots: Spots


class TaggedBlock(NamedTuple):
    text: bytes
    spans: Ints
    """As in `Spots`."""
    rows: Ints
    probabilities: Floats

    def lines(self) -> list[str]:
        return self.text.decode().split("\n")[:-1]

    def columns(self, tokens: list[str]) -> tuple[Iterator[tuple[int, int, str, float]], list[int]]:
        """The fields of each `Tag`, and where each line's tags begin and the last one's end."""
        data = np.frombuffer(self.text, np.uint8)
        line_starts = np.append(0, np.flatnonzero(data == ord("\n")) + 1)
        spans, origins = self.spans[:, :2], line_starts[self.spans[:, 2:]]
        if not self.text.isascii():
            characters = np.append(0, np.cumsum(data & 0xC0 != 0x80))
            spans, origins = characters[spans], characters[origins]
        starts, ends = (spans - origins).T.tolist()
        probabilities = self.probabilities.astype(float).round(4).tolist()
        fields = zip(
            starts, ends, map(tokens.__getitem__, self.rows.tolist()), probabilities, strict=True
        )
        return fields, np.searchsorted(self.spans[:, 2], np.arange(len(line_starts))).tolist()


class Tagger:
    """A model opened for tagging any number of texts, from one thread at a time."""

    def __init__(
        self,
        model: Model,
        *,
        min_probability: float = 0,
        threads: int | None = None,
        wordnet: Inventory | StrPath | None = None,
        progress: Progress = SILENT,
    ) -> None:
        """`wordnet` gives irregular forms to a model that was trained without it."""
        check_probability(min_probability)
        self.threads, self._least = usable_threads(threads), min_probability
        self._analyser = Analyser(model, Inventory.of(wordnet, progress), progress)
        self._spotter = Spotter(self._analyser)
        self.tokens = self._analyser.embeddings.tokens

    def tag(self, text: Text) -> list[Tag]:
        """The tags of one string, or one list of tokens, by itself."""
        return next(self.tag_each([text]))

    def tag_each(self, texts: Iterable[Text]) -> Iterator[list[Tag]]:
        """The tags of each text in turn. Its neighbours are context, up to an empty one."""
        if isinstance(texts, str):
            raise OptionError("Give a list of texts here, or one text to `Tagger.tag`.")
        check_type(texts, Iterable, "Give a list of texts")
        token_ends: deque[list[int] | None] = deque()

        def chunks() -> Iterator[bytes]:
            chunk = bytearray()
            for text in texts:
                line, ends = _as_line(text)
                token_ends.append(ends)
                chunk += line
                if len(chunk) >= BLOCK_BYTES:
                    yield bytes(chunk)
                    chunk.clear()
            yield bytes(chunk)

        with ThreadPoolExecutor(self.threads) as pool:
            for block in map_in_order(pool, self.choose, self.blocks(chunks()), 2 * self.threads):
                fields, bounds = block.columns(self.tokens)
                tags = list(map(Tag._make, fields))
                for first, last in pairwise(bounds):
                    ends = token_ends.popleft()
                    yield (
                        tags[first:last]
                        if ends is None
                        else [_in_tokens(t, ends) for t in tags[first:last]]
                    )

    def blocks(self, chunks: Iterable[bytes]) -> Iterator[Block]:
        """From chunks of whole lines. A line waits until all its context has come.

        So the tags are the same however the text was cut into chunks.
        """
        behind: Ints = np.zeros(0, np.int32)
        waiting = b""
        for chunk in chunks:
            spots = self._spotter.spot(text := waiting + chunk, behind)
            ids, (newlines, ends) = spots.places.ids, spots.line_ends.T
            settled = max(
                [len(ids) - DOCUMENT_REACH, *np.flatnonzero(ids == DOCUMENT_BREAK)[-1:] + 1]
            )
            lines = int(np.searchsorted(ends, settled, side="right"))
            if lines:
                size, end = newlines[lines - 1] + 1, ends[lines - 1]
                yield Block(text[:size], _first_lines(spots, lines))
                text, behind = text[size:], ids[max(end - DOCUMENT_REACH, 0) : end]
            waiting = text
        if waiting:
            yield Block(waiting, self._spotter.spot(waiting, behind))

    def choose(self, block: Block) -> TaggedBlock:
        """Safe to call from several threads at once."""
        senses, chances = choose(self._analyser.ranker, block.spots.places)
        probabilities = chances * block.spots.chances
        is_sure = probabilities >= self._least
        rows = self._analyser.entries.rows[senses[is_sure]]
        return TaggedBlock(block.text, block.spots.spans[is_sure], rows, probabilities[is_sure])


def tag(
    model: Model, texts: Iterable[Text], *, min_probability: float = 0, threads: int | None = None
) -> list[list[Tag]]:
    """The tags of each string or list of tokens, as `Tagger.tag_each` gives them."""
    return list(Tagger(model, min_probability=min_probability, threads=threads).tag_each(texts))


def check_probability(least: float) -> None:
    check_type(least, Real, "`min_probability` is a number")
    if not 0 <= least <= 1:
        raise OptionError(f"--min-probability must be from 0 to 1, not {least}.")


def _first_lines(spots: Spots, lines: int) -> Spots:
    count = int(np.searchsorted(spots.spans[:, 2], lines))
    places = spots.places.between(0, count)
    return Spots(places, spots.spans[:count], spots.chances[:count], spots.line_ends[:lines])


def _as_line(text: Text) -> tuple[bytes, list[int] | None]:
    """And for tokens, the offset just past the space after each."""
    ends = None
    if not isinstance(text, str):
        tokens = list(text) if isinstance(text, Iterable) else [text]
        if not all(isinstance(token, str) for token in tokens):
            raise OptionError(f"A text is a string or a list of strings, not {text!r:.60}.")
        text, ends = " ".join(tokens), list(accumulate(len(token) + 1 for token in tokens))
    return text.replace("\n", " ").replace("\r", " ").encode(errors="replace") + b"\n", ends


def _in_tokens(tag: Tag, ends: list[int]) -> Tag:
    return tag._replace(start=bisect_right(ends, tag.start), end=bisect_right(ends, tag.end) + 1)
