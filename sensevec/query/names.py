"""The ways of naming senses: by a form of their word, by a key, as NLTK does, or by a meaning."""

import re
from functools import cached_property

from sensevec.arrays import from_blob
from sensevec.errors import InputError, UnknownWordError
from sensevec.lexicon.senses import (
    WIKI_MARK,
    Sense,
    SenseId,
    folded,
    kinds_of_id,
    lemma_form,
    split_sense,
)
from sensevec.model.embeddings import Embeddings
from sensevec.model.gaussian import GaussianModel
from sensevec.ranker.entries import Entries
from sensevec.wordnet.database import part_of_speech
from sensevec.wordnet.inventory import Inventory

_NLTK_NAME = re.compile(r"(.+)\.([nvars])\.(\d{1,3})")
_BARE_OFFSET = re.compile(r"(\d{8})-?([nvars])")

Listing = tuple[str, int]
"""A sense key, and the sense's number in WordNet; empty and 0 if WordNet lacks the sense."""


class Names:
    def __init__(
        self, model: Embeddings, inventory: Inventory, entries: Entries | None = None
    ) -> None:
        self._model, self._inventory = model, inventory
        self.entries = entries or Entries.of_model(model).helped_by(inventory)

    def senses_of(self, word: str) -> list[int]:
        """The rows of the senses of all the lemmas that a word may have, commonest first."""
        form, entries, counts = lemma_form(word), self.entries, self._model.counts
        own = [row for entry in entries.of_lemma(form) for row in entries.rows_of(entry)]
        rows = list(
            dict.fromkeys([*own, *(r for e in entries.of_form(form) for r in entries.rows_of(e))])
        )
        if not rows and word not in self._model.rows:
            rows = own = self._model.senses_of(word)
        if counts is None:
            return rows
        # `saw` is a tool before it is a form of `see`, but `banks` is hardly ever a botanist.
        return sorted(rows, key=lambda row: (not (row in own and counts[row]), -counts[row]))

    def named(self, name: str) -> list[int]:
        """The rows for `bank%1:17:01::`, `bank.n.01`, `wn:09213565n` or a Wikipedia title."""
        if rows := self._titled("_".join(name.split()).removeprefix("wiki:")):
            return rows
        name = name.strip().lower()
        if (sense := split_sense(name)) and sense.id.scheme == "key":
            rows = self._rows_of_entry(part_of_speech(name) + sense.lemma)
            return [row for row in rows if self._listing(row)[0] == name]
        if found := _NLTK_NAME.fullmatch(name):
            rows = self._rows_of_entry(found[2].replace("s", "a") + found[1])
            return [row for row in rows if self._listing(row)[1] == int(found[3])]
        offset = _BARE_OFFSET.fullmatch(name)
        if not (id := SenseId.of_synset(*offset.groups()) if offset else SenseId.parse(name)):
            return []
        listed = self._inventory.map.listed(id) if self._inventory.map else None
        endings = f"_{id}", f"_{listed or id}"
        rows = [row for row, token in enumerate(self._model.tokens) if token.endswith(endings)]
        schemes = {each.scheme for each in kinds_of_id(self._model.tokens)}
        if not (rows or self._inventory.map) and id.scheme == "wn" and "bn" in schemes:
            raise UnknownWordError(f"The model has BabelNet ids. To find {id} in it, give --map.")
        return rows

    def key_of(self, row: int) -> str:
        """A sense key, or the id of a sense that has none in reach, as BabelNet's without a map."""
        sense = self._sense(row)
        is_in_wordnet = sense.id.scheme == "wn" or self._kept is not None or self._inventory.map
        return (self._listing(row)[0] if is_in_wordnet else "") or sense.id

    def _titled(self, title: str) -> list[int]:
        """The commonest first. Letter case counts only if that finds some."""
        tokens, counts = self._model.tokens, self._model.counts
        rows = self._rows_by_title.get(folded(title), [])
        rows = [row for row in rows if tokens[row].endswith(WIKI_MARK + title)] or rows
        return rows if counts is None else sorted(rows, key=lambda row: -counts[row])

    @cached_property
    def _rows_by_title(self) -> dict[str, list[int]]:
        rows: dict[str, list[int]] = {}
        for row, token in enumerate(self._model.tokens):
            if WIKI_MARK in token:
                rows.setdefault(folded(token.partition(WIKI_MARK)[2]), []).append(row)
        return rows

    def _rows_of_entry(self, name: str) -> list[int]:
        return (
            self.entries.rows_of(self.entries.numbers[name]) if name in self.entries.numbers else []
        )

    def _sense(self, row: int) -> Sense:
        if (sense := split_sense(self._model.tokens[row])) is None:
            raise InputError("The model is damaged: one of its entries lists a word as a sense.")
        return sense

    def _listing(self, row: int) -> Listing:
        sense = self._sense(row)
        if self._kept is not None:
            key, number = self._kept[row]
            return key and f"{sense.lemma}%{key}", number
        ids = self._listings and self._inventory.synset_ids(sense)
        return self._listings.get(f"{sense.lemma}_{ids[0]}", ("", 0)) if ids else ("", 0)

    @cached_property
    def _kept(self) -> dict[int, Listing] | None:
        """A model that drew on WordNet has its names."""
        model = self._model
        if not (isinstance(model, GaussianModel) and "sense_keys" in model.arrays):
            return None
        if not model.arrays["sense_numbers"].any():
            return None
        listings = zip(
            from_blob(model.arrays["sense_keys"]),
            model.arrays["sense_numbers"].tolist(),
            strict=False,
        )
        return dict(zip(self.entries.rows.tolist(), listings, strict=False))

    @cached_property
    def _listings(self) -> dict[str, Listing]:
        wordnet = self._inventory.require_wordnet("Naming this model's senses as WordNet does")
        listings = zip(wordnet.index.keys, map(int, wordnet.index.numbers), strict=True)
        return dict(zip(wordnet.tokens, listings, strict=True))
