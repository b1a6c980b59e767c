"""`train` and `train-gauss`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import sensevec
from sensevec.cli.shared import MapPath, Output, Settings, WordNetPath
from sensevec.cli.terminal import Terminal
from sensevec.options import GaussianOptions, PointOptions

if TYPE_CHECKING:
    from sensevec.embeddings.embeddings import Embeddings

Corpora = Annotated[list[Path], typer.Argument(help="Text files, which may be compressed.")]


def train(
    terminal: Terminal,
    corpus: Corpora,
    output: Output,
    settings: Annotated[Settings, PointOptions],
    model_path: Annotated[
        Path | None,
        typer.Option("--model_path", "--model-path", help="Also save a model that gensim loads."),
    ] = None,
) -> None:
    """Learn a vector for each sense, with Word2Vec or FastText."""
    options = PointOptions(**settings)
    embeddings = sensevec.train(corpus, output, options, model_path=model_path, progress=terminal)
    report_written(terminal, embeddings, output)


def train_gauss(
    terminal: Terminal,
    corpus: Corpora,
    output: Output,
    settings: Annotated[Settings, GaussianOptions],
    resume: Annotated[
        Path | None,
        typer.Option(help="A checkpoint to finish, or a model to go on from, with its settings."),
    ] = None,
    wordnet: WordNetPath = None,
    map: MapPath = None,
) -> None:
    """Learn a Gaussian for each word and sense.

    With --resume on the same text, --iter is the total number of passes; on other text, it is the
    number of new ones.
    """
    from sensevec.embeddings.loading import load_gaussian

    start = None if resume is None else load_gaussian(resume)
    options = replace(start.options if start else GaussianOptions(), **settings)
    model = sensevec.train_gauss(
        corpus, output, options, resume=start, wordnet=wordnet, map=map, progress=terminal
    )
    report_written(terminal, model.embeddings(), output, losses=model.losses)


def report_written(terminal: Terminal, embeddings: "Embeddings", output: Path, **more: Any) -> None:
    senses, size = sum(map(len, embeddings.senses.values())), embeddings.means.shape[1]
    words = len(embeddings) - senses
    data = {"output": str(output), "senses": senses, "words": words, "size": size} | more
    line = f"Wrote {senses:,} senses and {words:,} words, of {size} dimensions, to {output}"
    terminal.result(data, [line])
