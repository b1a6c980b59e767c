"""What a run starts from: nothing, given word vectors, or a saved model."""

from dataclasses import replace
from typing import TYPE_CHECKING

from sensevec.errors import OptionError
from sensevec.lexicon.senses import kinds_of_id
from sensevec.lexicon.spelling import only_with_capitals
from sensevec.model.embeddings import Embeddings
from sensevec.model.gaussian import GaussianModel, Run, Settings
from sensevec.model.table import GaussianTable
from sensevec.options import GaussianOptions, flag_name
from sensevec.progress import Progress
from sensevec.ranker.entries import Entries
from sensevec.ranker.tables import Ranker
from sensevec.text.corpus import Corpus
from sensevec.training.gaussian.given import (
    has_vectors,
    start_for_new_words,
    suited_to,
    table_of_vectors,
)
from sensevec.training.senses.sources import other_spellings
from sensevec.wordnet.inventory import Inventory

if TYPE_CHECKING:
    from sensevec.training.senses.carrying import Earlier

# What a model cannot change once it has rows.
_FIXED = ("size", "covariance", "keep_case", "keep_punctuation")


def starting_point(
    options: GaussianOptions | None,
    model: GaussianModel | None,
    given: Embeddings | None,
    inventory: Inventory,
    progress: Progress,
) -> tuple[GaussianTable, Settings]:
    options = GaussianOptions.or_default(options or (None if model is None else model.options))
    if options.senses is None:
        before = None if model is None else model.options.senses
        options = replace(options, senses=before or ("wordnet" if inventory.is_named else None))
    if model is None and given is not None:
        table, options = table_of_vectors(given, options, progress)
        return table, Settings(options)
    if model is None:
        return GaussianTable(options), Settings(options)
    if given is not None and not has_vectors(model, given):
        raise OptionError("The model to resume was not made from these vectors. Leave out --from.")
    options, is_induced = suited_to(model, options), options.senses == "induced"
    if is_induced and any(id.scheme != "ind" for id in kinds_of_id(model.tokens)):
        raise _other_senses("annotated or WordNet's")
    if not is_induced and model.options.senses == "induced" and model.senses:
        raise _other_senses("induced")
    for name in _FIXED:
        if getattr(options, name) != (saved := getattr(model.options, name)):
            raise OptionError(
                f"The model to resume has {flag_name(name)} {saved}, which cannot change. "
                "Leave that option out."
            )
    return GaussianTable.copy_of(model), replace(model.settings, options=options)


def _other_senses(kind: str) -> OptionError:
    return OptionError(
        f"The model to resume has {kind} senses, which do not mix with those of this --senses. "
        "Leave that option out, or take only the model's words with --from."
    )


def other_forms(
    tokens: list[str], options: GaussianOptions, inventory: Inventory
) -> dict[str, str]:
    """What new text may call some of the known tokens."""
    cased = {} if options.keep_case else only_with_capitals(tokens)
    return {form: tokens[row] for form, row in cased.items()} | other_spellings(inventory, tokens)


def take_in(
    corpus: Corpus, table: GaussianTable, settings: Settings, start: GaussianModel | None
) -> Run:
    """Add a text's new words, and its counts unless they are in; say what is done of its run."""
    options, run, known = settings.options, settings.run, len(table.tokens)
    is_new_text = corpus.digest != run.text_digest
    if is_new_text:
        run = Run(corpus.digest)
    passes_left = options.iter - len(run.losses)
    if passes_left < 0:
        raise OptionError(
            f"The model has already made {len(run.losses)} passes over this text, and --iter "
            "is the total. Raise --iter to train further."
        )
    if start is not None and not passes_left:
        for name, value in vars(options).items():
            if name not in ("threads", "senses") and value != getattr(start.options, name):
                raise OptionError(
                    f"The model has made all its passes over this text, so another "
                    f"{flag_name(name)} would change nothing. Raise --iter to train with it."
                )
    if start is not None and start.is_checkpoint and is_new_text and start.senses:
        raise OptionError(
            "The checkpoint's senses are yet to be fitted, from the text that it was being trained "
            "on. Finish it on that text first."
        )
    has_same_senses = start is not None and start.options.senses == options.senses
    table.add_tokens(corpus.tokens[known:], options, start_for_new_words(table, options))
    uncounted = slice(0 if is_new_text else known, None)
    table.counts[uncounted] += corpus.counts[uncounted]
    return replace(run, is_finished=run.is_finished and not passes_left and has_same_senses)


def earlier_senses(
    start: GaussianModel | None, corpus: Corpus, table: GaussianTable
) -> "Earlier | None":
    """None unless some sense was seen in another text than this."""
    # Induced senses are in no text, so they stay as they are even on the same one.
    is_induced = start is not None and start.options.senses == "induced"
    counts = table.counts - corpus.counts * (not is_induced)
    if start is None or not counts[~corpus.is_word].any():
        return None
    from sensevec.training.senses.carrying import Earlier  # it loads SciPy

    means, entries = start.arrays.get("earlier_means", start.means), Entries.of_model(start)
    if (ranker := Ranker.kept_in(start, entries)) is None:
        from sensevec.training.senses.improvising import improvise_ranker

        entries, ranker = improvise_ranker(start)
    return Earlier(means, counts[: len(means)], entries, ranker, start.glosses)
