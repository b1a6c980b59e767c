"""Which sense is meant at a given place: a named word of a sentence, or a test set's instance."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from sensevec.arrays import Floats, Ints
from sensevec.corpora.passage import Mention, Passage
from sensevec.errors import OptionError, check_type, wrong_type
from sensevec.formats.loading import Model
from sensevec.io.files import StrPath
from sensevec.lexicon.senses import lemma_form, without_id
from sensevec.progress import SILENT, Progress
from sensevec.query.spellings import DASHES, Analyser, name_odds
from sensevec.ranker.features import Candidates, Places, choose, no_features, weigh
from sensevec.ranker.tables import Ranker
from sensevec.ranker.views import DOCUMENT_BREAK
from sensevec.ranker.weights import default_weights
from sensevec.text.interning import LINE_BREAK
from sensevec.text.vocabulary import DROPPED
from sensevec.wordnet.inventory import Inventory

_DASH = re.compile("|".join(map(re.escape, DASHES)))
_INSTANCES_AT_ONCE = 4096
_WRONG_FORM = -8.0  # the log-odds of a noun `lift` where the sentence has `lifted`


class Question(NamedTuple):
    start: int
    end: int
    """The tokens of a line that it is about."""
    entries: dict[int, float]


class Line(NamedTuple):
    tokens: Sequence[str]
    questions: list[Question]
    """From left to right."""
    ends_document: bool = True


class Answers(NamedTuple):
    """Question `q` has the candidates from `bounds[q]` up to `bounds[q + 1]`, commonest first."""

    bounds: Ints
    rows: Ints
    probabilities: Floats
    best: Ints
    """For each question, its likeliest candidate."""


class Disambiguator:
    def __init__(
        self,
        model: Model,
        progress: Progress = SILENT,
        *,
        wordnet: Inventory | StrPath | None = None,
    ) -> None:
        self._analyser = Analyser(model, Inventory.of(wordnet, progress), progress)
        self.embeddings, self.entries = self._analyser.embeddings, self._analyser.entries
        self._analyse = lru_cache(1 << 18)(self._analyser.analyse)

    def rank(
        self, instances: Iterable[tuple[str, str]], *, use_counts: bool = True
    ) -> list[list[tuple[str, float]]]:
        """For each (word, sentence): the word's senses with their probabilities, best first."""
        remaining, ranked, tokens = iter(instances), [], self.embeddings.tokens
        while batch := list(islice(remaining, _INSTANCES_AT_ONCE)):
            for each in batch:
                if not (isinstance(each, tuple | list) and len(each) == 2):
                    raise wrong_type("Give a list of (word, sentence) pairs", each)
            lines = [self.locate(*each) for each in batch]
            bounds, rows, chances, _ = self.answer(lines, context_only=not use_counts)
            order = np.lexsort((-chances, np.repeat(bounds[:-1], np.diff(bounds))))
            senses = map(tokens.__getitem__, rows[order].tolist())
            pairs = list(zip(senses, chances[order].tolist(), strict=True))
            ranked += [pairs[start:end] for start, end in pairwise(bounds.tolist())]
        return ranked

    def locate(self, word: str, sentence: str) -> Line:
        """The word, or a form of it, in its sentence. If it is not there it covers no token."""
        check_type(sentence, str, "A sentence is a string")
        entries, tokens = self._entries_of(word), _DASH.sub(" ", sentence).split()
        if not entries and word in self.embeddings:
            raise OptionError(f"'{word}' has no senses to choose among. Give a word that has.")
        if not entries:
            raise self.embeddings.unknown(word)
        lemmas = {self.entries.names[entry][1:] for entry in entries}
        for length in sorted({1, *(lemma.count("_") + 1 for lemma in lemmas)}, reverse=True):
            for start in range(len(tokens) - length + 1):
                found = self._analyse("_".join(tokens[start : start + length])).entries
                if not found.keys().isdisjoint(entries) or (
                    ":" in tokens[start] and lemma_form(without_id(tokens[start])) in lemmas
                ):
                    odds = {entry: found.get(entry, _WRONG_FORM) for entry in entries}
                    return Line(tokens, [Question(start, start + length, odds)])
        return Line(tokens, [Question(len(tokens) // 2, len(tokens) // 2, entries)])

    def about(self, mentions: Sequence[Mention]) -> Answers:
        """Each by itself. A word that has no senses has no candidates, and −1 for its best."""
        lines = []
        for word, tokens, start, end, pos in mentions:
            entries = self.entries.of_lemma(lemma_form(word)) or self._entries_of(word)
            fitting = [entry for entry in entries if self.entries.names[entry][0] == pos] or entries
            asked = [Question(start, end, dict.fromkeys(fitting, 0.0))] * bool(fitting)
            lines.append(Line(tokens, asked))
        bounds, rows, probabilities, best = self.answer(line for line in lines if line.questions)
        before = np.cumsum([0, *(len(line.questions) for line in lines)])
        best = np.where(np.diff(before), np.append(best, -1)[before[:-1]], -1)
        return Answers(bounds[before], rows, probabilities, best)

    def knows_context(self, line: Line) -> bool:
        ((start, end, _),) = line.questions
        others = (*line.tokens[:start], *line.tokens[end:])
        return any(self._analyse(token).row != DROPPED for token in others)

    def questions_in(self, passages: Sequence[Passage]) -> tuple[list[Line], list[bool]]:
        """A test set as lines, and whether each instance is asked: the model may lack its entry."""
        lines, asked = [], []
        for passage, following in zip(passages, [*passages[1:], None], strict=True):
            questions = []
            for tag in passage.annotations:
                lemma, pos = tag.entry
                entry = self.entries.numbers.get((pos or "-") + lemma)
                asked.append(entry is not None)
                if entry is not None:
                    questions.append(Question(tag.start, tag.end, {entry: 0.0}))
            is_last = following is None or following.document != passage.document
            lines.append(Line(passage.tokens, questions, is_last))
        return lines, asked

    def answer(self, lines: Iterable[Line], *, context_only: bool = False) -> Answers:
        """`context_only` leaves out how common each sense is."""
        places = self._places(lines)
        chances, best = weigh(self._ranker(context_only=context_only), places, no_features())
        bounds, senses = Candidates.at(places, self.entries.starts)
        return Answers(bounds, self.entries.rows[senses], chances, best[:, 1])

    def choose(self, lines: Iterable[Line], *, context_only: bool = False) -> tuple[Ints, Floats]:
        """Only each question's likeliest row and its probability, which takes far less memory."""
        senses, chances = choose(self._ranker(context_only=context_only), self._places(lines))
        return self.entries.rows[senses], chances

    def _ranker(self, *, context_only: bool) -> Ranker:
        ranker = self._analyser.ranker
        if not context_only:
            return ranker
        glossary = ranker.glossary._replace(rank_odds=0 * ranker.glossary.rank_odds)
        return ranker._replace(glossary=glossary, weights=default_weights(context_only=True))

    def _places(self, lines: Iterable[Line]) -> Places:
        ids: list[int] = []
        spans, names, questions = [], [], []
        for tokens, own, ends_document in lines:
            has_capitals = any(token[:1].isupper() for token in tokens)
            for start, end, entries in own:
                is_capitalised = start < end and tokens[start][:1].isupper()
                begins = (
                    not any(map(str.isalnum, tokens[:start])) or tokens[start - 1][-1] in ".!?:"
                )
                names.append(name_odds(is_capitalised, begins, has_capitals and start < end))
                spans.append((len(ids) + start, len(ids) + end))
                questions.append(entries)
            ids += [self._analyse(token).row for token in tokens]
            ids.append(DOCUMENT_BREAK if ends_document else LINE_BREAK)
        is_kept = np.array(ids, np.int32) != DROPPED
        starts, ends = np.append(0, np.cumsum(is_kept))[np.array(spans, np.int64).reshape(-1, 2).T]
        return Places(
            np.array(ids, np.int32)[is_kept],
            np.ascontiguousarray(starts),
            np.ascontiguousarray(ends),
            np.array(names, np.float32),
            np.cumsum([0, *map(len, questions)]),
            np.array([entry for each in questions for entry in each], np.int32),
            np.array([odds for each in questions for odds in each.values()], np.float32),
        )

    def _entries_of(self, word: str) -> dict[int, float]:
        """Under every part of speech of the lemmas that the word may have."""
        lemmas = [self.entries.names[entry][1:] for entry in self.entries.of_form(lemma_form(word))]
        if not lemmas:  # it may be spelt in another letter case
            rows = self.embeddings.senses_of(word)
            lemmas = [lemma_form(without_id(self.embeddings.tokens[row])) for row in rows]
        return {entry: 0.0 for lemma in lemmas for entry in self.entries.of_lemma(lemma)}
