"""From an annotated corpus to training text, with an account of every annotation."""

from collections import Counter
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from sensevec.corpora.eurosense import EuroSense
from sensevec.corpora.passage import Findings, Reader, nothing_found
from sensevec.corpora.placement import REASONS, Placed, Placer
from sensevec.corpora.semcor import SemCor
from sensevec.corpora.sew import Sew
from sensevec.corpora.wsd import UnifiedWsd, gold_beside
from sensevec.errors import OptionError
from sensevec.io.cells import as_tsv
from sensevec.io.files import StrPath, as_path, check_output, open_output, total_size
from sensevec.options import DEFAULT_LANGUAGE, CorpusFormat, check_choice
from sensevec.progress import SILENT, Progress
from sensevec.runtime.memory import return_freed_memory
from sensevec.runtime.threads import usable_threads
from sensevec.runtime.workers import run_jobs
from sensevec.wordnet.inventory import Inventory

_DROPPED_HEADER = b"passage\treason\tanchor\tlemma\tsynset\n"


@dataclass(frozen=True)
class ParseReport:
    sentences: int
    annotations: int
    placed: int
    dropped: dict[str, int]
    """By reason, for the reasons that occurred. With `placed` they add up to `annotations`."""
    repaired: list[str]
    """SEW articles that were read after mending."""
    skipped: list[str]
    """SEW articles that could not be read, each with the cause."""
    other_language_articles: int


class _Converted(NamedTuple):
    text: bytes
    dropped_rows: bytes
    counts: Counter[str]
    findings: Findings


def parse(
    format: CorpusFormat,
    source: StrPath,
    output: StrPath,
    *,
    lang: str = DEFAULT_LANGUAGE,
    wordnet: StrPath | None = None,
    map: StrPath | None = None,
    check_synset: bool = False,
    dropped: StrPath | None = None,
    threads: int | None = None,
    progress: Progress = SILENT,
) -> ParseReport:
    """Write a corpus as a sentence a line, with `lemma_synset` in place of annotated words."""
    check_choice("format", format, CorpusFormat)
    source, output, lang = as_path(source), as_path(output), lang.strip().lower()
    workers, size = usable_threads(threads), total_size([source])
    inventory = Inventory(wordnet, map, progress)
    inputs = [source, *inventory.paths, *(gold_beside(source) if format == "wsd" else [])]
    check_output(output, inputs)
    if dropped is not None:
        check_output(Path(dropped), [*inputs, output])
    # All that the work needs is loaded now, so that anything missing is an error before it starts.
    if check_synset and inventory.map is None and format in ("es", "sew"):
        raise OptionError("--check-synset looks BabelNet ids up in WordNet, so it needs --map.")
    valid = inventory.require_wordnet("--check-synset").sense_tokens if check_synset else None
    reader, placer = _reader(format, source, lang, inventory), Placer(inventory.map, valid)
    del inventory
    return_freed_memory()

    counts: Counter[str] = Counter()
    findings = Findings()
    with ExitStack() as stack:
        text = stack.enter_context(open_output(output))
        rows = None if dropped is None else stack.enter_context(open_output(Path(dropped)))
        if rows:
            rows.write(_DROPPED_HEADER)
        advance = stack.enter_context(progress.task(f"Parsing {source.name}", size, "bytes"))
        jobs = reader.jobs(source, advance, findings)
        work = partial(_convert, reader, placer, rows is not None)
        for converted in stack.enter_context(closing(run_jobs(work, jobs, workers))):
            text.write(converted.text)
            if rows:
                rows.write(converted.dropped_rows)
            counts += converted.counts
            findings.add(converted.findings)
        if not counts["sentences"]:
            raise nothing_found(source, format, lang, findings)

    lost = {reason: counts[reason] for reason in REASONS if counts[reason]}
    return ParseReport(
        counts["sentences"],
        counts["placed"] + sum(lost.values()),
        counts["placed"],
        lost,
        findings.repaired,
        findings.skipped,
        findings.other_language_articles,
    )


def _reader(format: CorpusFormat, source: Path, lang: str, inventory: Inventory) -> Reader:
    match format:
        case "es":
            return EuroSense(lang)
        case "sew":
            wordnet = inventory.require_wordnet("Finding SEW's lemmas")
            valid_senses = wordnet.sense_tokens if inventory.map else None
            return Sew(lang, wordnet.lemmatiser(), inventory.map, valid_senses)
        case "semcor":
            return SemCor(inventory.require_wordnet("Turning sense keys into synsets").senses)
        case "wsd":
            return UnifiedWsd.beside(source, inventory)


def _convert(reader: Reader, placer: Placer, list_dropped: bool, job: Any) -> _Converted:
    result, findings = Placed(), Findings()
    for passage in reader.passages(job, findings):
        placer.place(passage, result)
    rows = ((name, reason, *annotation[:3]) for name, reason, annotation in result.dropped)
    counts = result.reasons() + Counter(sentences=len(result.lines), placed=result.placed)
    text = "\n".join([*result.lines, ""]).encode()
    return _Converted(text, as_tsv(rows) if list_dropped else b"", counts, findings)
