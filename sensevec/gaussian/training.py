"""A training run: passes over text, a checkpoint after each, and going on from a saved model."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from sensevec.embeddings.loading import load_gaussian
from sensevec.embeddings.npz import write_model
from sensevec.errors import OptionError
from sensevec.files import StrPath, as_paths, check_output
from sensevec.gaussian.model import GaussianModel, divergence
from sensevec.gaussian.rows import Rows
from sensevec.gaussian.step import rule_for
from sensevec.gaussian.table import Start, empty_like
from sensevec.gaussian.windows import Text, slots_for, train_jobs
from sensevec.inventory import find_inventory
from sensevec.jit import parallel_section
from sensevec.options import GaussianOptions, flag_name
from sensevec.progress import SILENT, Advance, Progress
from sensevec.senses.annotations import take_annotations
from sensevec.senses.fitting import SenseFitter
from sensevec.text import sampling
from sensevec.text.corpus import Corpus, read_corpus
from sensevec.wordnet import locate

# What a model cannot change once it has rows.
_FIXED = ("size", "covariance", "keep_case", "keep_punctuation")
# Pairs times values a row, for a thread in a call: about a tenth of a second, for Ctrl-C's sake.
_WORK_AT_ONCE = 2e9


def train_gauss(
    corpora: StrPath | Iterable[StrPath],
    output: StrPath | None = None,
    options: GaussianOptions | None = None,
    *,
    resume: GaussianModel | StrPath | None = None,
    wordnet: StrPath | None = None,
    map: StrPath | None = None,
    progress: Progress = SILENT,
) -> GaussianModel:
    """Learn a Gaussian for each word and sense, and save the model at `output` if given.

    Senses draw on WordNet if it is at hand; `map` links BabelNet ids to it.
    With `resume`, and that model's options unless others are given: on the text that it last saw,
    go on until `iter` passes are made in all; on other text, add its words and make `iter` more.
    """
    paths = as_paths(corpora)
    checkpoint = None if output is None else checkpoint_path(Path(output))
    if output is not None and checkpoint is not None:
        check_output(Path(output), [*paths, map, locate(wordnet)])
        check_output(checkpoint, paths)
        if resume is None and checkpoint.exists():
            progress.note(f"{checkpoint} will be replaced. To go on from it, use --resume.")

    model = _starting_model(options, resume)
    corpus = read_corpus(paths, model.options, progress, known=model.tokens, with_lemmas=True)
    _take_in(model, corpus)
    senses = SenseFitter(model, corpus, take_annotations(corpus, model.options.seed))
    inventory = find_inventory(wordnet, map, corpus.tokens, progress)
    if inventory and wordnet is None:
        progress.note(f"Senses will draw on the WordNet in {inventory.wordnet.path}.")
    text = _sampled(corpus, model.options)
    passes = model.options.iter
    try:
        for number in range(len(model.losses) + 1, passes + 1):
            with progress.task(f"Pass {number} of {passes}", corpus.length, "tokens") as advance:
                model.losses.append(_train_pass(model, text, corpus.length, advance))
            if checkpoint is not None and number < passes:
                senses.copy_words()
                write_model(checkpoint, model)
            progress.note(f"Pass {number} of {passes}: loss {model.losses[-1]:.4f}")
        senses.fit(inventory, progress)
    except KeyboardInterrupt as interrupt:
        if checkpoint is not None and checkpoint.exists():
            interrupt.add_note(f"To finish, run the same command with --resume {checkpoint}")
        raise

    if output is None or checkpoint is None:
        model.check_finite()
    else:
        write_model(Path(output), model)
        checkpoint.unlink(missing_ok=True)
    return model


def checkpoint_path(output: Path) -> Path:
    return output.parent / f"{output.stem}.checkpoint{output.suffix}"


def _starting_model(
    options: GaussianOptions | None, resume: GaussianModel | StrPath | None
) -> GaussianModel:
    if resume is None:
        return GaussianModel.empty(options or GaussianOptions())
    model = resume if isinstance(resume, GaussianModel) else load_gaussian(resume)
    for name in _FIXED:
        if options and getattr(options, name) != (saved := getattr(model.options, name)):
            raise OptionError(
                f"The model to resume has {flag_name(name)} {saved}, which cannot change. "
                "Leave that option out."
            )
    model.options = options or model.options
    return model


def _take_in(model: GaussianModel, corpus: Corpus) -> None:
    """Add the words and counts of a text, unless it is the one that the model was trained on."""
    summary = "\n".join([*corpus.tokens, str(corpus.length)]).encode() + corpus.counts.tobytes()
    digest = hashlib.sha256(summary).hexdigest()
    if digest != model.text_digest:
        model.add_tokens(corpus.tokens[len(model.tokens) :], Start())
        model.counts = model.counts + corpus.counts
        model.text_digest, model.losses = digest, []
    elif len(model.losses) > model.options.iter:
        raise OptionError(
            f"The model has already made {len(model.losses)} passes over this text, and --iter "
            "is the total. Raise --iter to train further."
        )


def _sampled(corpus: Corpus, options: GaussianOptions) -> Text:
    keep = sampling.keep_thresholds(corpus.word_counts, options.sample_for(corpus.length))
    noise = sampling.alias_table(corpus.word_counts**sampling.NOISE_POWER)
    return Text(corpus.ids, keep, noise, options.window, options.negative)


def _train_pass(model: GaussianModel, text: Text, length: int, advance: Advance) -> float:
    """Return the mean loss of a comparison. All chance comes from the seed and the pass number."""
    options = model.options
    random = np.random.default_rng([options.seed, len(model.losses), length])
    jobs, key = sampling.shuffled_jobs(len(text.ids), random), int(random.integers(2**63))
    rule = rule_for(options, model.least_rates)
    job_work = sampling.JOB_TOKENS * (text.window + text.negative) * (options.size + options.blocks)
    with parallel_section(options.threads) as threads:
        table, gradients = (
            Rows(model.table),
            Rows(empty_like(model.table, threads * slots_for(text))),
        )
        totals = np.zeros((threads, 2))
        at_once = threads * max(1, int(_WORK_AT_ONCE / job_work))
        for start in range(0, len(jobs), at_once):
            stop = min(start + at_once, len(jobs))
            train_jobs(table, gradients, text, jobs[start:stop], key, rule, totals)
            if not np.isfinite(totals).all():
                raise divergence()
            advance(length * stop // len(jobs) - length * start // len(jobs))
    loss, comparisons = totals.sum(axis=0)
    return float(loss / max(comparisons, 1))
