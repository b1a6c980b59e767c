"""Point and Gaussian sense embeddings from sense-annotated corpora.

Names are imported when first used, so that no program waits for a library that it does not need.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sensevec.corpora.filtering import filter_eurosense as filter_eurosense
    from sensevec.corpora.parsing import parse as parse
    from sensevec.embeddings.embeddings import Embeddings as Embeddings
    from sensevec.embeddings.exporting import export as export
    from sensevec.embeddings.loading import load as load
    from sensevec.errors import SensevecError as SensevecError
    from sensevec.evaluation.datasets import read_dataset as read_dataset
    from sensevec.evaluation.scoring import score as score
    from sensevec.gaussian_training import train_gauss as train_gauss
    from sensevec.neighbors import Search as Search
    from sensevec.options import GaussianOptions as GaussianOptions
    from sensevec.options import PointOptions as PointOptions
    from sensevec.options import ScoreOptions as ScoreOptions
    from sensevec.plots import plot as plot
    from sensevec.point.training import train as train
    from sensevec.progress import Progress as Progress
    from sensevec.senses.disambiguation import Disambiguator as Disambiguator
    from sensevec.word2gauss.embedding import GaussianEmbedding as GaussianEmbedding
    from sensevec.word2gauss.vocabulary import Vocabulary as Vocabulary
    from sensevec.word2gauss.vocabulary import iter_pairs as iter_pairs

_MODULES = {
    "Disambiguator": "senses.disambiguation",
    "Embeddings": "embeddings.embeddings",
    "GaussianEmbedding": "word2gauss.embedding",
    "GaussianOptions": "options",
    "PointOptions": "options",
    "Progress": "progress",
    "ScoreOptions": "options",
    "Search": "neighbors",
    "SensevecError": "errors",
    "Vocabulary": "word2gauss.vocabulary",
    "export": "embeddings.exporting",
    "filter_eurosense": "corpora.filtering",
    "iter_pairs": "word2gauss.vocabulary",
    "load": "embeddings.loading",
    "parse": "corpora.parsing",
    "plot": "plots",
    "read_dataset": "evaluation.datasets",
    "score": "evaluation.scoring",
    "train": "point.training",
    "train_gauss": "gaussian_training",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'sensevec' has no attribute {name!r}")
    return getattr(import_module(f"sensevec.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
