"""sensevec's own model file: one uncompressed `.npz` that NumPy opens without pickle."""

import json
import math
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import IO, Any

import numpy as np

from sensevec.embeddings.embeddings import Embeddings
from sensevec.errors import InputError, OptionError, OutputError, SensevecError
from sensevec.files import damaged, open_output
from sensevec.gaussian.model import GaussianModel
from sensevec.gaussian.table import empty_table
from sensevec.memory import check_model_fits
from sensevec.options import GaussianOptions

FORMAT_VERSION = 1

_HISTORY = ("text_digest", "losses", "least_rates", "is_finished", "used_wordnet")


def write_model(path: Path, model: GaussianModel) -> None:
    model.check_finite()
    blob = "\n".join(model.tokens).encode()
    if blob.count(b"\n") >= len(model.tokens):
        raise OutputError("A token holds a line break, which a model file cannot store.")
    if len(set(model.tokens)) < len(model.tokens):
        raise OutputError("Two ids have the same token. Give each its own name.")
    settings = {
        "options": asdict(model.options) | {"threads": None},
        **{name: getattr(model, name) for name in _HISTORY},
    }
    arrays: dict[str, Any] = {
        "format_version": np.array(FORMAT_VERSION),
        "settings": np.array(json.dumps(settings)),
        # One blob, since a NumPy string array would pad every token to the longest.
        "tokens": np.frombuffer(blob, np.uint8),
        "counts": model.counts,
        **_table_arrays(model),
    }
    with open_output(path, codec=None) as stream, zipfile.ZipFile(stream, "w") as archive:
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                _write_array(member, array)


def read_embeddings(file: IO[bytes], path: Path, contexts: bool) -> Embeddings:
    """Only the arrays that a query needs."""
    with _opened(file, path) as arrays:
        options, tokens = _options(arrays), _tokens(arrays)
        means = _checked(arrays, "means", (len(tokens), options.size))
        variances = _checked(arrays, "variances", (len(tokens), options.blocks))
        counts = _checked(arrays, "counts", (len(tokens),))
        context_means = _checked(arrays, "context_means", means.shape) if contexts else None
    return Embeddings(tokens, means, variances, counts if counts.any() else None, context_means)


def read_model(file: IO[bytes], path: Path) -> GaussianModel:
    with _opened(file, path) as arrays:
        options, tokens, settings = _options(arrays), _tokens(arrays), _settings(arrays)
        counts = _checked(arrays, "counts", (len(tokens),))
        table = empty_table(2 * len(tokens), options.size, options.blocks)
        model = GaussianModel(options, table, tokens, counts, **{k: settings[k] for k in _HISTORY})
        for name, target in _table_arrays(model).items():
            target[...] = _checked(arrays, name, target.shape)
    return model


def _table_arrays(model: GaussianModel) -> dict[str, np.ndarray]:
    halves = {"": model.words, "context_": model.contexts}
    fields = model.table.dtype.names or ()
    return {f"{half}{field}s": rows[field] for half, rows in halves.items() for field in fields}


def _write_array(member: IO[bytes], array: np.ndarray) -> None:
    """As `np.save`, which is several times slower on a field of a table."""
    np.lib.format.write_array_header_1_0(member, np.lib.format.header_data_from_array_1_0(array))
    for part in np.array_split(np.atleast_1d(array), 1 + (array.nbytes >> 19)):
        member.write(part.tobytes())


@contextmanager
def _opened(file: IO[bytes], path: Path) -> Iterator[Any]:
    try:
        with np.load(file, allow_pickle=False) as arrays:
            if "format_version" not in arrays:
                raise InputError(f"{path} is a zip file, but no model from train-gauss.")
            if (version := int(arrays["format_version"])) > FORMAT_VERSION:
                raise InputError(
                    f"{path} has format version {version}, and this sensevec reads up to "
                    f"{FORMAT_VERSION}. Upgrade sensevec."
                )
            yield arrays
    except OptionError as error:
        raise damaged(path, error) from error
    except (SensevecError, MemoryError):
        raise
    except Exception as error:  # a damaged zip can raise nearly anything
        raise damaged(path, error) from error


def _settings(arrays: Any) -> Any:
    return json.loads(arrays["settings"].item())


def _options(arrays: Any) -> GaussianOptions:
    return GaussianOptions(**_settings(arrays)["options"])


def _tokens(arrays: Any) -> list[str]:
    blob: bytes = arrays["tokens"].tobytes()
    return blob.decode().split("\n")


def _checked(arrays: Any, name: str, shape: tuple[int, ...]) -> np.ndarray:
    check_model_fits(shape[0], 4 * math.prod(shape[1:]))
    array: np.ndarray = arrays[name]
    if array.shape != shape:
        raise ValueError(f"{name} has shape {array.shape}, not {shape}")
    low, high = array.min(), array.max()
    if not (np.isfinite(low) and np.isfinite(high)):
        raise ValueError(f"{name} holds NaN or infinity")
    if name.endswith("variances") and low <= 0:
        raise ValueError(f"{name} are not all positive")
    return array
