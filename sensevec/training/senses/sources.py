"""Which senses a run has, and what they draw on."""

from collections.abc import Sequence

import numpy as np

from sensevec.errors import OptionError
from sensevec.lexicon.senses import Sense, SenseId, kinds_of_id, split_sense
from sensevec.model.gaussian import InventoryRecord
from sensevec.options import Senses
from sensevec.progress import Progress
from sensevec.text.corpus import Corpus
from sensevec.wordnet.inventory import Inventory


def settle_inventory(
    inventory: Inventory,
    corpus: Corpus,
    progress: Progress,
    before: InventoryRecord | None = None,
    senses: Senses | None = None,
) -> InventoryRecord:
    """It may not be less than a resumed model's senses drew on `before`."""
    if senses == "induced":
        if corpus.has_senses and corpus.is_word.all():
            progress.note("Senses are to be induced, so tagged words are read as plain ones.")
        return InventoryRecord()
    ids, adds_wordnet = list(kinds_of_id(corpus.tokens)), senses == "wordnet"
    if adds_wordnet and not (before and before.wordnet):
        inventory.require_wordnet("--senses wordnet").check_release()
    ids += [SenseId.of_synset("0", pos) for pos in "nvar" if adds_wordnet]
    has_wordnet, record = inventory.can_describe(ids), InventoryRecord()
    if corpus.is_word.all() and not adds_wordnet:
        return record
    if has_wordnet:
        wordnet = inventory.require_wordnet("Describing senses")
        record = InventoryRecord(wordnet.release, inventory.map.digest if inventory.map else None)
    if (
        before
        and before.wordnet
        and (not has_wordnet or (before.map is not None and not record.map))
    ):
        flags = "--wordnet" if before.map is None else "--wordnet and --map"
        raise OptionError(
            "The model's senses draw on WordNet, and would be the worse without it. "
            f"Give {flags} again."
        )
    if has_wordnet:
        progress.note(f"Senses will draw on the WordNet in {wordnet.path}.")
    return record


def other_wordnet_senses(inventory: Inventory, known: Sequence[str]) -> list[str]:
    """The tokens of WordNet's senses that are not `known`, each lemma's in WordNet's order.

    With a map they have BabelNet ids, unless the known senses have only WordNet's.
    """
    wordnet, senses = inventory.wordnet, list(filter(None, map(split_sense, known)))
    taken = {f"{sense.lemma}_{id}" for sense in senses for id in inventory.synset_ids(sense)}
    order = np.argsort(list(map(int, wordnet.index.numbers)), kind="stable").tolist()
    tokens = [token for token in map(wordnet.tokens.__getitem__, order) if token not in taken]
    if inventory.map and {sense.id.scheme for sense in senses} != {"wn"}:
        listed = inventory.map.to_babelnet
        others = filter(None, map(split_sense, tokens))
        tokens = [Sense(lemma, listed.get(id, id)).token for lemma, id in others]
    return list(dict.fromkeys(tokens))


def other_spellings(inventory: Inventory, known: Sequence[str]) -> dict[str, str]:
    """For each known sense, its token in the scheme on the map's other side, unless that is known.

    New text may be tagged in that scheme, and its senses are not new ones.
    """
    if (synsets := inventory.map) is None:
        return {}
    spellings: dict[str, str] = {}
    for token in known:
        if sense := split_sense(token):
            others = synsets.listed(sense.id), *synsets.wordnet_ids(sense.id)
            spellings |= {Sense(sense.lemma, id).token: token for id in others if id}
    return {spelling: spellings[spelling] for spelling in spellings.keys() - set(known)}
