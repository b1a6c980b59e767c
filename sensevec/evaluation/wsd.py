"""Scoring disambiguation: hide the tags of a corpus, and predict them."""

from collections.abc import Iterator
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sensevec.arrays import Floats, Ints
from sensevec.corpora.passage import Annotation, Passage
from sensevec.corpora.tagged import read_tagged
from sensevec.errors import InputError
from sensevec.evaluation.results import WsdScore, compare
from sensevec.evaluation.statistics import Statistic, f1, interval, mean, value
from sensevec.formats.loading import Model, name_of
from sensevec.lexicon.senses import SenseId, kinds_of_id, split_sense
from sensevec.progress import Progress
from sensevec.query.disambiguation import Disambiguator
from sensevec.wordnet.inventory import Inventory


class _Attempt(NamedTuple):
    """For each instance: a model's number of candidates, and 1 where a way of choosing is right."""

    candidates: Ints
    hits: Floats
    hits_by_context: Floats
    hits_by_count: Floats

    def f1(self, hits: Floats) -> Statistic:
        return f1(hits, (self.candidates > 0).astype(float))


def score_wsd(
    model: Model,
    sources: list[Path],
    against: Model | None,
    inventory: Inventory,
    progress: Progress,
) -> Iterator[WsdScore]:
    corpora = [read_tagged(source, inventory) for source in sources]
    disambiguator = Disambiguator(model, progress)
    rival = None if against is None else Disambiguator(against, progress)
    for name, passages in zip(map(str, sources), corpora, strict=True):
        instances = [tag for passage in passages for tag in passage.annotations]
        own, count = _attempt(disambiguator, passages, instances, inventory, name), len(instances)
        headline, comparison = own.f1(own.hits), None
        if rival is not None:
            other = _attempt(rival, passages, instances, inventory, name)
            label = name_of(against, rival.embeddings)
            comparison = compare(headline, other.f1(other.hits), count, label)

        tagged = np.array([tag.entry[1] or "" for tag in instances])
        by_pos = {
            pos: float(headline((tagged == pos)[None].astype(float))[0])
            for pos in "nvar"
            if pos in tagged
        }
        is_ambiguous, has_counts = own.candidates > 1, disambiguator.embeddings.counts is not None
        accuracy, by_context, by_count = (
            value(mean(hits[is_ambiguous]), is_ambiguous.sum()) for hits in own[1:]
        )
        first = _first_sense(instances, inventory)
        yield WsdScore(
            dataset=name,
            task="wsd",
            instances=count,
            answered=int(np.count_nonzero(own.candidates)),
            f1=value(headline, count),
            interval=interval(headline, count),
            f1_by_pos=by_pos,
            first_sense=value(first or own.f1(own.hits_by_count), count)
            if first or has_counts
            else None,
            ambiguous=int(is_ambiguous.sum()),
            accuracy=accuracy if has_counts else None,
            accuracy_context_only=by_context,
            most_frequent_sense=by_count if has_counts else None,
            against=comparison,
        )


def _attempt(
    disambiguator: Disambiguator,
    passages: list[Passage],
    instances: list[Annotation],
    inventory: Inventory,
    name: str,
) -> _Attempt:
    model = disambiguator.embeddings
    lines, was_asked = disambiguator.questions_in(passages)
    gold = [_gold_ids(tag, inventory) for tag in compress(instances, was_asked)]
    # Scoring WordNet ids against BabelNet's would give 0 for no fault of the model.
    schemes = {id.scheme for ids in gold for id in ids}
    if (
        schemes
        and not inventory.map
        and schemes.isdisjoint(id.scheme for id in kinds_of_id(model.tokens))
    ):
        raise InputError(
            f"{name} and the model use different synset ids (bn: and wn:). Give --map."
        )
    ways = [disambiguator.choose(lines, context_only=only)[0] for only in (False, True)]
    entries, asked = (
        disambiguator.entries,
        [e for line in lines for q in line.questions for e in q.entries],
    )
    counts = 0 * entries.rows if model.counts is None else model.counts[entries.rows]
    commonest = np.lexsort((-counts, entries.entry_of_sense))[entries.starts[asked]]

    candidates, hits = np.zeros(len(instances), np.int64), np.zeros((3, len(instances)))
    candidates[was_asked] = np.diff(entries.starts)[asked]
    for way, chosen in zip(hits, (*ways, entries.rows[commonest]), strict=True):
        senses = (split_sense(model.tokens[row]) for row in chosen.tolist())
        way[was_asked] = [bool(s and s.id in ids) for s, ids in zip(senses, gold, strict=True)]
    return _Attempt(candidates, *hits)


def _first_sense(instances: list[Annotation], inventory: Inventory) -> Statistic | None:
    """The usual baseline, if WordNet is at hand and the instances have its ids."""
    if not (all(tag.sense_id[:3] in ("wn:", "") for tag in instances) and inventory.has_wordnet):
        return None
    wordnet = inventory.wordnet
    listed = zip(wordnet.senses.items(), wordnet.index.numbers, strict=True)
    first = {
        (key.partition("%")[0], id.part_of_speech): id
        for (key, id), number in listed
        if number == "1"
    }
    answers = [first.get(tag.entry) for tag in instances]
    hits = [
        own in (tag.sense_id, *tag.other_ids) for own, tag in zip(answers, instances, strict=True)
    ]
    return f1(np.array(hits, float), np.array(list(map(bool, answers)), float))


def _gold_ids(tag: Annotation, inventory: Inventory) -> list[SenseId]:
    """Any of them counts as right, on either side of the map."""
    ids = list(filter(None, map(SenseId.parse, (tag.sense_id, *tag.other_ids))))
    if (synsets := inventory.map) is None:
        return ids
    return [
        *ids,
        *filter(None, (x for id in ids for x in (synsets.listed(id), *synsets.wordnet_ids(id)))),
    ]
