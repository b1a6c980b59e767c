"""What one token of raw text may be: a word of context, and a form of some entries."""

from functools import cached_property
from typing import NamedTuple

from sensevec.formats.loading import Model, load
from sensevec.lexicon.senses import composed, without_id
from sensevec.lexicon.spelling import only_with_capitals, word_span
from sensevec.progress import Progress
from sensevec.ranker.entries import Entries
from sensevec.ranker.tables import Ranker
from sensevec.runtime.jit import inlined
from sensevec.text.vocabulary import DROPPED
from sensevec.wordnet.inventory import Inventory

DASHES = "—", "–", "--", "…", "..."
"""They part words as a space does."""

# Log-odds for a sense that is a name.
_WITH_A_CAPITAL, _WITHOUT_A_CAPITAL = 3.0, -4.0


class Analysis(NamedTuple):
    row: int
    """As a context; `DROPPED` if the model has no vector for it."""
    start: int
    end: int
    """Of the word within the token, less punctuation and a possessive ending."""
    form: str
    """In lower case. Empty for a token that is tagged already."""
    entries: dict[int, float]
    """As `Entries.of_form` gives them."""


class Analyser:
    """A model opened for choosing senses."""

    def __init__(self, model: Model, inventory: Inventory, progress: Progress) -> None:
        self.embeddings = load(model, progress)
        self.entries = Entries.of_model(self.embeddings)
        ranker = Ranker.kept_in(self.embeddings, self.entries)
        if ranker is None:
            from sensevec.training.senses.improvising import improvise_ranker

            self.entries, ranker = improvise_ranker(self.embeddings)
        self.entries, self.ranker = self.entries.helped_by(inventory), ranker

    def analyse(self, token: str) -> Analysis:
        start, end = (0, len(token)) if token.isalnum() else word_span(token)
        (spelt,) = self.embeddings.spelling.normalise([token])
        if ":" in token and without_id(token[start:end]) != token[start:end]:
            return Analysis(self.context_row(without_id(spelt)), start, end, "", {})
        form = composed(token[start:end].lower()).replace("’", "'")
        entries = self.entries.of_form(form)
        if not entries and "-" in form:  # `vice-president` and `kick-off`
            spellings = form.replace("-", "_"), form.replace("-", "")
            entries = next(filter(None, map(self.entries.of_form, spellings)), {})
        if not entries and form.endswith("'s"):
            entries, end = self.entries.of_form(form[:-2]), end - 2
        elif not entries and token.startswith(".", end):  # as in `U.S.`
            entries = self.entries.of_form(form + ".")
            end += bool(entries)
        row = self.context_row(spelt)
        for entry in entries:
            row = self.context_row(self.entries.names[entry][1:]) if row == DROPPED else row
        return Analysis(row, start, end, form, entries)

    def context_row(self, word: str) -> int:
        rows, word_of = self.embeddings.rows, self.ranker.words.word_of
        row = rows.get(word, rows.get(word.lower(), DROPPED))
        row = self._cased_rows.get(word.lower(), row) if row == DROPPED else row
        return row if 0 <= row < len(word_of) and word_of[row] else DROPPED

    @cached_property
    def _cased_rows(self) -> dict[str, int]:
        return only_with_capitals(self.embeddings.tokens)


@inlined
def name_odds(is_capitalised: bool, begins_sentence: bool, line_has_capitals: bool) -> float:
    """Letter case tells nothing at the start of a sentence, or in text that has none."""
    if is_capitalised:
        return 0.0 if begins_sentence else _WITH_A_CAPITAL
    return _WITHOUT_A_CAPITAL if line_has_capitals else 0.0
