"""Opening a model of any kind. The kind is told from the content, never from the name."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import IO

from sensevec.archives import is_tar, is_zip
from sensevec.embeddings import npz, word2gauss, word2vec
from sensevec.embeddings.embeddings import Embeddings
from sensevec.embeddings.sidecar import with_counts
from sensevec.errors import InputError
from sensevec.files import StrPath, open_input, total_size
from sensevec.gaussian.model import GaussianModel
from sensevec.progress import SILENT, Progress

Model = Embeddings | GaussianModel | StrPath
"""What queries and scoring take: a model, or the path of one."""

_LOOKALIKES = {
    b"version https://git-lfs": "a Git LFS pointer, not the model. Fetch it with `git lfs pull`",
    b"\x80": "a pickle, which could run code and is never opened. If it is a gensim model that "
    "you trust, write its vectors with `save_word2vec_format`",
    b"\x93NUMPY": "a bare NumPy array, which has no tokens. Give the .vec or .npz file",
    b"\xba\x16O/": "a model of Facebook's fastText. Give its .vec file",
}


def load(model: Model, progress: Progress = SILENT, *, contexts: bool = False) -> Embeddings:
    """Open a Gaussian model, word2vec text or binary, or a word2gauss file.

    `contexts` reads the context means too, which only disambiguation needs.
    """
    if isinstance(model, Embeddings):
        return model
    if isinstance(model, GaussianModel):
        means, variances = model.words["mean"], model.words["variance"]  # views, not copies
        counts = model.counts if model.counts.any() else None
        return Embeddings(model.tokens, means, variances, counts, model.contexts["mean"])
    path = Path(model)
    with (
        progress.task(f"Loading {path.name}", total_size([path]), "bytes") as advance,
        open_input(path, advance) as stream,
    ):
        head = _head(stream, path)
        if is_zip(head):
            with _seekable(stream, path) as file:
                return npz.read_embeddings(file, path, contexts)
        if is_tar(head):
            return load(word2gauss.read_model(path))
        read = word2vec.read_binary if word2vec.is_binary(head) else word2vec.read_text
        embeddings = read(stream, str(path))
    return with_counts(embeddings, path, progress)


def load_gaussian(model: StrPath) -> GaussianModel:
    """Open a model with its contexts and its optimiser's state."""
    path = Path(model)
    with open_input(path) as stream:
        head = _head(stream, path)
        if is_zip(head):
            with _seekable(stream, path) as file:
                return npz.read_model(file, path)
    if is_tar(head):
        return word2gauss.read_model(path)
    raise InputError(
        f"{path} has no variances or contexts. Give a model from train-gauss, or one that "
        "word2gauss saved with full=True."
    )


def source_path(model: Model | None) -> Path | None:
    return Path(model) if isinstance(model, str | PathLike) else None


def _head(stream: io.BufferedReader, path: Path) -> bytes:
    head = stream.peek()
    if not head:
        raise InputError(f"{path} is empty. Give a trained model.")
    for opening, description in _LOOKALIKES.items():
        if head.startswith(opening):
            raise InputError(f"{path} is {description}.")
    return head


@contextmanager
def _seekable(stream: IO[bytes], path: Path) -> Iterator[IO[bytes]]:
    """A zip is read from its end, so one that is compressed or piped has to be held in memory."""
    if path.is_file():
        with path.open("rb") as stored:
            if is_zip(stored.peek()):
                yield stored
                return
    yield io.BytesIO(stream.read())
