"""Cutting a huge XML file after a `</sentence>`, into small documents for lxml to parse."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from sensevec.corpora.xml import (
    MAX_DEPTH,
    MAX_RECORD_BYTES,
    Element,
    parse_document,
    too_long,
    without_seams,
)

READ_BYTES = 1 << 20
PIECE_BYTES = 1 << 19

_PADDING = 16
_LANGUAGE = re.compile(rb"""<text\s[^<>]*?lang\s*=\s*["']([\w-]+)""")
_SEAM = re.compile(rb"</corpus>\s*(?:\xef\xbb\xbf)?(?:<\?xml[^<>]*>\s*)?<corpus\b[^<>]*>")


class Piece(NamedTuple):
    name: str
    first_line: int
    """The line of the file that line 1 of the document stands for."""
    document: bytes

    def parse(self) -> Element:
        """Corpora that were joined end to end, as SemCor and OMSTI are, count as one."""
        return parse_document(without_seams(self.document, _SEAM), self.name, self.first_line)


def pieces(stream: Any, name: str, language: str, seen: set[str]) -> Iterator[Piece]:
    """Each begins with the file's prolog and the tags that are open there, and closes them.

    Other languages than `language`, if one is given, may be left out. `seen` gains the languages
    at the start of the file.
    """
    opening = stream.read(READ_BYTES)
    seen.update(code.decode().lower() for code in _LANGUAGE.findall(opening))
    if len(opening) < READ_BYTES:
        yield Piece(name, 1, opening)
        return
    # Small files and workers do without these.
    import numpy as np

    from sensevec.corpora.scanner import scan

    wanted = np.frombuffer(language.encode(), np.uint8)
    buffer, kept = np.zeros((2, MAX_RECORD_BYTES + READ_BYTES + _PADDING), np.uint8)
    open_tags = np.zeros((MAX_DEPTH, 2), np.int64)
    buffer[:READ_BYTES], held = np.frombuffer(opening, np.uint8), READ_BYTES
    # `head` opens the piece being gathered, and `reopening` what is held in the buffer.
    head, reopening, body, line = b"", b"", bytearray(), 1
    while True:
        # Doubling keeps the scanning of one very long record linear.
        room = min(max(READ_BYTES, held), len(buffer) - _PADDING - held)
        end = held + stream.readinto(buffer[held : held + room])
        if end == held:
            yield Piece(name, line, head + body + buffer[len(reopening) : end].tobytes())
            return
        buffer[end : end + _PADDING] = 0
        cut, size, depth = scan(buffer, end, wanted, kept, open_tags)
        if not cut:
            if end > MAX_RECORD_BYTES:
                raise too_long(f"{name}, after line {line}")
            held = end
            continue
        body += kept[len(reopening) : size].data
        tags = [buffer[start:stop].tobytes() for start, stop in open_tags[:depth]]
        reopening = buffer[: open_tags[0, 0]].tobytes() + b"".join(tags)
        held = len(reopening) + end - cut
        buffer[len(reopening) : held] = buffer[cut:end]
        buffer[: len(reopening)] = np.frombuffer(reopening, np.uint8)
        if len(body) >= PIECE_BYTES:
            closing = b"".join(b"</%b>" % b"".join(tag[1:-1].split()[:1]) for tag in tags[::-1])
            yield Piece(name, line, head + body + closing)
            line += head.count(b"\n") + body.count(b"\n") - reopening.count(b"\n")
            head, body = reopening, bytearray()
