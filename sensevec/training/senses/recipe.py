"""Every tuned number of the sense stage. `benchmarks/senses.py` measures what the main ones add."""

from collections.abc import Callable
from dataclasses import dataclass

from sensevec.ranker.weights import Weights, default_weights, induced_weights


@dataclass(frozen=True)
class Recipe:
    is_for_induced: bool = False
    """Such a sense has its word and its examples' views, and nothing else."""

    # The weight of each ingredient of a sense's mean.
    synonyms: float = 0.4
    definition: float = 1.0
    relatives: float = 1.0
    far_relatives: float = 0.6
    prototype: float = 0.4

    word: float = 1.5
    """Beside all of those together."""
    share_power: float = 0.3
    """A word's vector mostly shows its commonest sense, so a sense gets it times shareᵖ."""
    least_word_cosine: float = 0.75
    """Where a gloss leads far from its word, it is more often the gloss that misleads."""
    least_evidence: float = 0.1
    """With no definition and no examples, the word outweighs the rest by 1 / this."""
    common_share: float = 1e-4
    """In a definition or among synonyms, a word with this share of the text counts half."""
    prior_agreement: float = 4.0
    """Examples count half once the squared length of their sum is this many times chance."""
    prior_trained: float = 300.0
    """With this many examples, what the update step learns from them counts half."""
    passes: int = 6
    """Of the update step over a Gaussian sense's examples."""

    # The ranker's tables.
    shrinkage: float = 1.0
    """A prototype is u / (|u| + shrinkage) for a sum of views u: short where evidence is thin."""
    telling_share: float = 3e-4
    """As `common_share`, for the words that a gloss and a context have in common."""
    related_overlap: float = 0.3
    """There, the weight of a related synset's lemma beside a word of the gloss itself."""
    rank_weight: float = 0.5
    """Of the log of WordNet's rank, among senses with the same count."""
    prior_neighbours: float = 10.0
    """A word seen this often beside others is half believed about their part of speech."""
    meetings: float = 3.0
    """Words meet this many times for each annotated word, times the product of their shares."""
    prior_units: float = 0.5
    """Every entry of several words counts as tagged this much more often than it was."""
    prior_apart: tuple[float, ...] = (0.1, 0.4, 0.1, 0.1, 0.1)
    """And as met this much more often in another meaning, by part of speech: verbs most."""
    least_linked: float = 0.02
    """A word that is a link less often than this is not tagged with a title."""

    # The ranker's weights.
    first_weights: Callable[[], Weights] = default_weights
    folds: int = 5
    least_lessons: int = 2000
    """With fewer ambiguous examples, the default weights stay."""
    most_lessons: int = 120_000
    most_candidates: int = 1_500_000
    most_studied: int = 60_000
    """Senses whose examples are cut into folds."""
    epochs: int = 5
    rate: float = 0.002
    decay: float = 1e-3
    temperature: float = 1.12
    """New text is less like the examples than they are like each other, so odds are softened."""


# Labels from clustering would teach the ranker only the clustering's own habits.
FOR_INDUCED = Recipe(
    first_weights=induced_weights,
    passes=2,
    word=2.0,
    share_power=0.5,
    is_for_induced=True,
)
