"""Scoring disambiguation: hide the tags of a corpus, and predict them."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sensevec.archives import ANNOTATED_XML, is_archive, members
from sensevec.arrays import Floats
from sensevec.corpora.pieces import pieces
from sensevec.corpora.wsd import UnifiedWsd, is_data_name, read_gold
from sensevec.embeddings.loading import Model
from sensevec.errors import InputError
from sensevec.evaluation.results import WsdScore
from sensevec.evaluation.statistics import interval, mean, value
from sensevec.files import StrPath, open_input, read_lines
from sensevec.inventory import read_map
from sensevec.progress import Progress
from sensevec.senses.disambiguation import Disambiguator
from sensevec.tokens import normalise, split_sense
from sensevec.wordnet import part_of_speech, require_wordnet, synset_of

MAX_BYTES = 256 << 20


class Instance(NamedTuple):
    lemma: str
    part_of_speech: str
    synsets: list[str]
    """Any of them counts as right. None may be left, if WordNet or the map lacks them."""


Sentence = tuple[list[str], dict[int, Instance]]
"""Tokens, and the instance at each tagged place."""


def score_wsd(
    model: Model,
    sources: list[Path],
    wordnet: StrPath | None,
    map: StrPath | None,
    progress: Progress,
) -> Iterator[WsdScore]:
    corpora = [read_tagged(source, wordnet, map) for source in sources]
    disambiguator = Disambiguator(model, progress)
    for source, sentences in zip(sources, corpora, strict=True):
        yield score_sentences(disambiguator, sentences, str(source))


def read_tagged(path: Path, wordnet: StrPath | None, map: StrPath | None) -> list[Sentence]:
    """Text from `parse`, or the unified WSD format, where any gold key counts."""
    if _is_unified(path):
        sentences = list(_unified(path, wordnet, map))
    else:
        sentences = [_parsed(line.split()) for line in read_lines(path, MAX_BYTES)]
    if not any(tags for _, tags in sentences):
        raise InputError(f"{path} has no sense tags. Give text from `parse`, or a *.data.xml.")
    return sentences


def _is_unified(path: Path) -> bool:
    if not path.is_file():
        return path.is_dir()
    with open_input(path) as stream:
        return is_archive(stream.peek()) or bool(ANNOTATED_XML.match(stream.peek()))


def score_sentences(disambiguator: Disambiguator, sentences: list[Sentence], name: str) -> WsdScore:
    """An instance is ambiguous if the model has two senses of its lemma and part of speech."""
    embeddings = disambiguator.embeddings
    senses = {
        row: embeddings.tokens[row].rpartition("_")[2].lower()
        for rows in embeddings.senses.values()
        for row in rows
    }

    @cache
    def candidates_for(lemma: str, pos: str) -> list[int]:
        return [r for r in embeddings.senses_of(lemma) if senses[r][-1] == pos]

    places, candidates, is_right = [], [], []
    for _, tags in sentences:
        own = []
        for place, gold in tags.items():
            rows = candidates_for(gold.lemma, gold.part_of_speech)
            if len(rows) > 1:
                own.append(place)
                candidates.append(rows)
                is_right += [senses[row] in gold.synsets for row in rows]
        places.append(own)
    if not any(is_right):
        _check_inventory(sentences, senses.values(), name)
    fits, priors, starts = disambiguator.evidence(
        [tokens for tokens, _ in sentences], places, candidates
    )

    def hits(scores: Floats) -> Floats:
        best = np.lexsort((-scores, np.repeat(starts[:-1], np.diff(starts))))[starts[:-1]]
        return np.array(is_right, float)[best]

    count, has_counts = len(candidates), embeddings.counts is not None
    accuracy = mean(hits(fits + priors))
    return WsdScore(
        dataset=name,
        task="wsd",
        instances=sum(len(tags) for _, tags in sentences),
        ambiguous=count,
        accuracy=value(accuracy, count) if has_counts else None,
        interval=interval(accuracy, count) if has_counts else None,
        accuracy_context_only=value(mean(hits(fits)), count),
        most_frequent_sense=value(mean(hits(priors)), count) if has_counts else None,
    )


def _check_inventory(sentences: list[Sentence], known: Iterable[str], name: str) -> None:
    """Scoring WordNet ids against BabelNet's would give 0 for no fault of the model."""
    tagged = {s[:2] for _, tags in sentences for gold in tags.values() for s in gold.synsets}
    if tagged and tagged.isdisjoint(synset[:2] for synset in known):
        raise InputError(
            f"{name} and the model use different synset ids (bn: and wn:). "
            "Give --map with a *.data.xml, or parse the corpus with --map."
        )


def _parsed(tokens: list[str]) -> Sentence:
    tags = {}
    for place, token in enumerate(tokens):
        if ":" in token:
            sense = split_sense(token) or split_sense(
                *normalise([token], keep_case=True, keep_punctuation=False)
            )
            if sense:
                tags[place] = Instance(sense.lemma, sense.part_of_speech, [sense.synset])
                tokens[place] = sense.lemma
    return tokens, tags


def _unified(path: Path, wordnet: StrPath | None, map: StrPath | None) -> Iterator[Sentence]:
    reader = UnifiedWsd(require_wordnet(wordnet, "Reading sense keys").senses, read_gold(path))
    synsets = None if map is None else read_map(map)
    for name, stream in members(path, is_data_name):
        for piece in pieces(stream, name, "", set()):
            for passage, all_keys in reader.with_all_keys(piece):
                tokens, tags = passage.tokens, {}
                for (_, lemma, _, start, end), keys in zip(
                    passage.annotations, all_keys, strict=True
                ):
                    if start < 0:
                        continue
                    # As in training text, an instance is one token: its lemma.
                    tokens[start:end] = [lemma] + [""] * (end - start - 1)
                    found = (synset_of(key, reader.senses) for key in keys)
                    ids = (synsets.listed(each) if synsets else each for each in found)
                    pos = part_of_speech(keys[0]) if keys else ""
                    tags[start] = Instance(lemma, pos, list(filter(None, ids)))
                yield tokens, tags
