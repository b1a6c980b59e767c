"""One language of EuroSense, as XML of the same shape."""

from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from lxml import etree

from sensevec.corpora.eurosense import EuroSense, Sentence
from sensevec.corpora.passage import Findings, nothing_found
from sensevec.corpora.pieces import Piece
from sensevec.corpora.xml import Element
from sensevec.io.files import StrPath, as_path, check_output, open_output, total_size
from sensevec.options import DEFAULT_LANGUAGE
from sensevec.progress import SILENT, Progress
from sensevec.runtime.threads import usable_threads
from sensevec.runtime.workers import run_jobs

_DECLARATION = b'<?xml version="1.0" encoding="UTF-8"?>\n'


@dataclass(frozen=True)
class FilterReport:
    sentences: int
    annotations: int


class _Filtered(NamedTuple):
    root_tag: bytes
    xml: bytes
    counts: Counter[str]
    findings: Findings


def filter_eurosense(
    path: StrPath,
    out_path: StrPath,
    lang: str = DEFAULT_LANGUAGE,
    *,
    threads: int | None = None,
    progress: Progress = SILENT,
) -> FilterReport:
    """Keep the text and the annotations of one language, and the sentences that have either."""
    source, reader = as_path(path), EuroSense(lang.strip().lower())
    workers, size = usable_threads(threads), total_size([source])
    check_output(as_path(out_path), [source])
    counts: Counter[str] = Counter()
    findings = Findings()
    with (
        open_output(Path(out_path)) as stream,
        progress.task(f"Filtering {source.name}", size, "bytes") as advance,
        closing(
            run_jobs(partial(_filter, reader), reader.jobs(source, advance, findings), workers)
        ) as results,
    ):
        for part in results:
            if part.root_tag and not counts:
                stream.write(_DECLARATION + part.root_tag)
            stream.write(part.xml)
            counts += part.counts
            findings.add(part.findings)
        if not counts["texts"]:
            raise nothing_found(source, "es", reader.language, findings)
        stream.write(b"</corpus>\n")
    return FilterReport(counts["sentences"], counts["annotations"])


def _filter(reader: EuroSense, piece: Piece) -> _Filtered:
    findings = Findings()
    sentences = list(reader.sentences(piece, findings))
    if not sentences:
        return _Filtered(b"", b"", Counter(), findings)
    counts = Counter(
        sentences=len(sentences),
        texts=sum(each.text is not None for each in sentences),
        annotations=sum(len(each.annotations) for each in sentences),
    )
    empty_root = etree.Element("corpus", sentences[0].element.getroottree().getroot().attrib)
    elements = (_rebuilt(each, reader.language) for each in sentences)
    xml = b"".join(etree.tostring(each, encoding="utf-8") for each in elements)
    return _Filtered(etree.tostring(empty_root).removesuffix(b"/>") + b">\n", xml, counts, findings)


def _rebuilt(sentence: Sentence, language: str) -> Element:
    """Always with one `<text>` and one `<annotations>`, on which other parsers count."""
    element = sentence.element
    text = element.makeelement("text", lang=language) if sentence.text is None else sentence.text
    annotations = element.makeelement("annotations")
    annotations.extend(sentence.annotations)
    element[:] = text, annotations
    element.text = annotations.text = "\n"
    for part in element, text, annotations, *sentence.annotations:
        part.tail = "\n"
    return element
