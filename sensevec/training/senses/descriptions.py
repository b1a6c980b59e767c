"""What the inventory says of each sense, as counts of the model's words."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from sensevec.arrays import Floats, Ints
from sensevec.lexicon.senses import WIKI_MARK, Sense, SenseId, split_sense
from sensevec.lexicon.spelling import Spelling
from sensevec.ranker.entries import Entries
from sensevec.text.interning import LINE_BREAK, PADDING, Interner
from sensevec.text.vocabulary import DROPPED
from sensevec.training.senses.bags import counted
from sensevec.wordnet.database import Synset
from sensevec.wordnet.english import FUNCTION_WORDS
from sensevec.wordnet.inventory import Inventory

_LEXICOGRAPHER_FILES = 45
_UNSEEN = 1e-3
_MEANINGS_AT_ONCE = 1 << 14
_TEXTS_AT_ONCE = 1 << 17


class Listing(NamedTuple):
    """A sense's line in WordNet's index."""

    key: str = ""
    number: int = 0
    tag_count: int = 0


class Block(NamedTuple):
    """Some meanings with all their senses, in rising order."""

    meanings: slice
    senses: Ints


class Descriptions:
    """Senses are numbered as in `entries`. A *meaning* is a synset, or a sense that has none."""

    def __init__(
        self, tokens: Sequence[str], is_word: np.ndarray, counts: Ints, inventory: Inventory | None
    ) -> None:
        self._tokens, self._counts = tokens, counts
        self._word_rows = word_rows(tokens, is_word, counts)
        rows = np.flatnonzero(~is_word)
        senses = list(filter(None, (split_sense(tokens[row]) for row in rows.tolist())))
        self._synsets, meanings, listings = _look_up(senses, inventory)

        numbers = np.array([listing.number or 1000 for listing in listings])
        irregular = inventory.wordnet.irregular_forms() if inventory else {}
        ranks = np.argsort(np.lexsort((-counts[rows], numbers)))
        self.entries = Entries.of_senses(senses, rows, ranks, irregular)
        order = np.searchsorted(rows, self.entries.rows).tolist()
        self.listings = [listings[at] for at in order]
        self.meanings: Ints = np.array(meanings, np.int32)[order]
        self.size = max(len(self._synsets), int(self.meanings.max()) + 1)
        """The number of meanings."""

    @cached_property
    def word_counts(self) -> Floats:
        """For each token; 0 for a sense. A given word that the text lacks counts as very rare."""
        counts = np.maximum(self._counts, _UNSEEN)
        counts[self.entries.rows] = 0
        return counts

    def blocks(self) -> Iterator[Block]:
        """For dense arrays, which are large. Synsets point to each other, so they share a block."""
        starts = sorted({0, *range(len(self._synsets), self.size, _MEANINGS_AT_ONCE)})
        order = np.argsort(self.meanings, kind="stable")
        parts = np.split(order, np.searchsorted(self.meanings[order], starts[1:]))
        for start, stop, senses in zip(starts, [*starts[1:], self.size], parts, strict=True):
            if len(senses):
                yield Block(slice(start, stop), np.sort(senses))

    @cached_property
    def is_link(self) -> np.ndarray:
        return np.array([WIKI_MARK in self._tokens[row] for row in self.entries.rows.tolist()])

    @cached_property
    def own_words(self) -> Ints:
        """The row of each sense's lemma, or −1 if that is too rare to have one."""
        rows = [self._word_rows.get(name[1:], -1) for name in self.entries.names]
        return np.array(rows, np.int32)[self.entries.entry_of_sense]

    @cached_property
    def prior_counts(self) -> Floats:
        """What WordNet's own counts add. They come from SemCor, which must not count twice."""
        tagged = np.array([listing.tag_count for listing in self.listings])
        return np.array(np.maximum(tagged - self._counts[self.entries.rows], 0), np.float32)

    @cached_property
    def shares(self) -> Floats:
        """Each sense's share of the uses of its word."""
        uses, words = self._counts[self.entries.rows] + self.prior_counts + 0.5, self.own_words + 1
        return np.asarray(uses / np.bincount(words, uses)[words])

    @property
    def frequencies(self) -> Floats:
        """How often each sense is likely to occur in all the text, tagged or not."""
        of_words = self._counts[self.own_words] * (self.own_words >= 0)
        return np.asarray(np.maximum(self.shares * of_words, self._counts[self.entries.rows]))

    @cached_property
    def lemma_rows(self) -> Ints:
        """For each token, the row of its likeliest lemma, as annotated text would have it."""
        entries, rows = self.entries, np.arange(len(self._tokens))
        counts = self._counts[entries.rows] + self.prior_counts
        uses = np.log(np.add.reduceat(counts, entries.starts[:-1]) + 0.5).tolist()
        for word, row in self._word_rows.items() if any(entries.irregular.values()) else ():
            odds = entries.of_form(word) if entries.may_be_inflected(word) else {}
            if word in FUNCTION_WORDS:
                odds = {entry: odds[entry] for entry in odds if entries.names[entry][0] == "v"}
            if odds:
                lemma = entries.names[max((odds[e] + uses[e], e) for e in odds)[1]][1:]
                rows[row] = self._word_rows.get(lemma, row)
        rows[entries.rows] = np.where(self.own_words < 0, entries.rows, rows[self.own_words])
        return rows

    @cached_property
    def lemmas(self) -> csr_array:
        """A lemma with no vector of its own counts as its words, and so does a Wikipedia title."""

        def spelt(lemma: str) -> str:
            return lemma if lemma in self._word_rows else lemma.replace("_", " ").replace("-", " ")

        bags = self._bags(" ".join(map(spelt, each.lemmas)) for each in self._synsets.values())
        unlisted = np.flatnonzero([not listing.key for listing in self.listings])
        entries, meanings = self.entries.entry_of_sense[unlisted], self.meanings[unlisted]
        bags += self._bags((spelt(self.entries.names[e][1:]) for e in entries.tolist()), meanings)
        links = np.flatnonzero(self.is_link)
        meanings, first = np.unique(self.meanings[links], return_index=True)
        tokens = map(self._tokens.__getitem__, self.entries.rows[links[first]].tolist())
        titles = (token.partition(WIKI_MARK)[2].replace("_", " ") for token in tokens)
        return bags.maximum(self._bags(titles, meanings).sign())

    @cached_property
    def definitions(self) -> csr_array:
        return self._bags(synset.meaning for synset in self._synsets.values())

    @cached_property
    def is_defined(self) -> np.ndarray:
        return np.asarray(np.diff(self.definitions.indptr)[self.meanings] > 0)

    @cached_property
    def usage_examples(self) -> "UsageExamples":
        sentences = [synset.examples for synset in self._synsets.values()]
        ids, lines = self.encoded(chain.from_iterable(sentences))
        owners = np.repeat(np.arange(len(sentences)), list(map(len, sentences)))
        return UsageExamples(ids, lines, owners[lines], self.size, len(self._tokens))

    @cached_property
    def pointers(self) -> csr_array:
        """1 where one meaning points to another."""
        sources, targets, _ = self._links
        return counted(sources, targets, (self.size,) * 2).sign()

    def pointers_in(self, block: Block) -> csr_array:
        rows = self.pointers[block.meanings]
        return csr_array((rows.data, rows.indices, rows.indptr), (rows.shape[0],) * 2)

    @cached_property
    def hypernyms(self) -> csr_array:
        """1 where the meaning of a row is a kind, or an instance, of that of a column."""
        sources, targets, is_upwards = self._links
        return counted(sources[is_upwards], targets[is_upwards], (self.size,) * 2).sign()

    @cached_property
    def _links(self) -> tuple[Ints, Ints, np.ndarray]:
        numbers = {id.key: number for number, id in enumerate(self._synsets)}
        symbols = [synset.pointer_symbols for synset in self._synsets.values()]
        keys = chain.from_iterable(synset.pointer_targets for synset in self._synsets.values())
        sources = np.repeat(np.arange(len(symbols)), list(map(len, symbols)))
        targets = np.array([numbers.get(key, -1) for key in keys], np.int64)
        is_upwards = np.array([each[0] == "@" for each in chain.from_iterable(symbols)], bool)
        return sources[targets >= 0], targets[targets >= 0], is_upwards[targets >= 0]

    @cached_property
    def classes(self) -> Ints:
        """For each sense: its lexicographer file, or else a class for its part of speech."""
        files = self._for_each_sense(
            [each.lexicographer_file + 1 for each in self._synsets.values()]
        )
        by_pos = _LEXICOGRAPHER_FILES + self.entries.parts_of_speech[self.entries.entry_of_sense]
        return np.where(files > 0, files - 1, by_pos)

    @cached_property
    def has_domain(self) -> Ints:
        """Whether WordNet confines each sense to a topic, a region or a register."""
        symbols = ("".join(synset.pointer_symbols) for synset in self._synsets.values())
        return self._for_each_sense([";" in each for each in symbols])

    @cached_property
    def is_name(self) -> Floats:
        """Whether WordNet spells each sense with a capital, and only so."""
        words = [synset.words for synset in self._synsets.values()]
        keys = zip((one.key for one in self.listings), self.meanings.tolist(), strict=True)
        return np.array(
            [key != "" and key.partition("%")[0] not in words[at] for key, at in keys], "f4"
        )

    def _for_each_sense(self, values: Sequence[int]) -> Ints:
        return np.pad(np.array(values, np.int64), (0, self.size - len(values)))[self.meanings]

    def _bags(self, texts: Iterable[str], meanings: Ints | None = None) -> csr_array:
        """By default the texts are those of the first meanings, in order."""
        ids, lines = self.encoded(texts)
        rows = lines if meanings is None else meanings[lines]
        return counted(rows[ids >= 0], ids[ids >= 0], (self.size, len(self._tokens)))

    def encoded(self, texts: Iterable[str]) -> tuple[Ints, Ints]:
        """The known words' rows, with a line break after each text; and which text each is in."""
        remaining, parts = iter(texts), [np.zeros(0, np.int32)]
        while some := list(islice(remaining, _TEXTS_AT_ONCE)):
            interner = Interner()
            numbers = interner.encode(bytearray("\n".join([*some, ""]).encode() + PADDING))
            forms = Spelling().normalise(list(chain.from_iterable(interner.tokens())))
            known = [self._word_rows.get(form, DROPPED) for form in forms]
            rows = np.array([*known, LINE_BREAK], np.int32)[numbers]
            parts.append(rows[rows != DROPPED])
        ids = np.concatenate(parts)
        return ids, np.cumsum(ids == LINE_BREAK) - (ids == LINE_BREAK)


@dataclass(frozen=True)
class UsageExamples:
    """The sentences that WordNet's glosses quote, with an element of each array for each token."""

    ids: Ints
    lines: Ints
    meanings: Ints
    size: int
    width: int

    @cached_property
    def bags(self) -> csr_array:
        is_word = self.ids >= 0
        return counted(self.meanings[is_word], self.ids[is_word], (self.size, self.width))


def word_rows(tokens: Sequence[str], is_word: np.ndarray, counts: Ints) -> dict[str, int]:
    """The row of each word in lower case: that of its commonest spelling."""
    rows = np.flatnonzero(is_word)
    rows = rows[np.argsort(-counts[rows], kind="stable")]
    return {tokens[row].lower(): row for row in rows[::-1].tolist()}


def _look_up(
    senses: list[Sense], inventory: Inventory | None
) -> tuple[dict[SenseId, Synset], list[int], list[Listing]]:
    """All of WordNet's synsets, and each sense's meaning and listing."""
    synsets: dict[SenseId, Synset] = {}
    index: dict[str, Listing] = {}
    if inventory is not None:
        wordnet = inventory.wordnet
        synsets = dict(chain.from_iterable(map(wordnet.all_synsets, wordnet.parts_of_speech)))
        keys, _, numbers, counts = wordnet.index
        listings = map(Listing, keys, map(int, numbers), map(int, counts))
        index = dict(zip(wordnet.tokens, listings, strict=True))
    numbering: dict[Hashable, int] = {id: number for number, id in enumerate(synsets)}
    meanings, found, unlisted = [], [], Listing()
    for sense in senses:
        ids = inventory.synset_ids(sense) if inventory else ()
        id = ids[0] if ids and ids[0] in synsets else None
        meanings.append(numbering.setdefault(id or sense.meaning, len(numbering)))
        found.append(index.get(f"{sense.lemma}_{id}", unlisted) if id else unlisted)
    return synsets, meanings, found
