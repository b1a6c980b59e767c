"""One language of EuroSense, as XML of the same shape."""

from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from lxml import etree

from sensevec.corpora.eurosense import EuroSense, Sentence
from sensevec.corpora.passage import Findings, nothing_found
from sensevec.corpora.pieces import Piece
from sensevec.corpora.workers import run_jobs
from sensevec.corpora.xml import Element
from sensevec.files import StrPath, check_output, open_output, total_size
from sensevec.options import DEFAULT_LANGUAGE
from sensevec.parallel import usable_threads
from sensevec.progress import SILENT, Progress

_OPENING = b'<?xml version="1.0" encoding="UTF-8"?>\n<corpus source="europarl">\n'


@dataclass(frozen=True)
class FilterReport:
    sentences: int
    annotations: int


def filter_eurosense(
    path: StrPath,
    out_path: StrPath,
    lang: str = DEFAULT_LANGUAGE,
    *,
    threads: int | None = None,
    progress: Progress = SILENT,
) -> FilterReport:
    """Keep the text and the annotations of one language, and the sentences that have either."""
    source, reader = Path(path), EuroSense(lang.strip().lower())
    workers, size = usable_threads(threads), total_size([source])
    check_output(Path(out_path), [source])
    sentences = annotations = with_text = 0
    findings = Findings()
    with (
        open_output(Path(out_path)) as stream,
        progress.task(f"Filtering {source.name}", size, "bytes") as advance,
        closing(
            run_jobs(partial(_filter, reader), reader.jobs(source, advance, findings), workers)
        ) as results,
    ):
        stream.write(_OPENING)
        for xml, report, texts, found in results:
            stream.write(xml)
            sentences, annotations = sentences + report.sentences, annotations + report.annotations
            with_text += texts
            findings.add(found)
        if not with_text:
            raise nothing_found(source, "es", reader.language, findings)
        stream.write(b"</corpus>\n")
    return FilterReport(sentences, annotations)


def _filter(reader: EuroSense, piece: Piece) -> tuple[bytes, FilterReport, int, Findings]:
    findings = Findings()
    sentences = list(reader.sentences(piece, findings))
    report = FilterReport(len(sentences), sum(len(each.annotations) for each in sentences))
    texts = sum(each.text is not None for each in sentences)
    elements = (_rebuilt(each, reader.language) for each in sentences)
    return (
        b"".join(etree.tostring(each, encoding="utf-8") for each in elements),
        report,
        texts,
        findings,
    )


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
