"""Copying the running text out of wiki markup, a paragraph or a list item to a line."""

from typing import Any, NamedTuple

import numpy as np

from sensevec.arrays import Bytes, Ints
from sensevec.corpora.wiki import fates
from sensevec.corpora.wiki.characters import (
    BLANK,
    END,
    INVISIBLE,
    LETTER,
    NEWLINE,
    SPACE,
    UNDERSCORE,
    byte_set,
    is_ascii_letter,
    is_mark,
    kind_of,
    read,
    read_before,
    read_escaped,
    upper,
    write,
)
from sensevec.corpora.wiki.spans import (
    ENDS_ADDRESS,
    GAP,
    KIND,
    LINK,
    LITERAL,
    START,
    STOP,
    STRAY,
    UNSEEN,
    after_blanks,
)
from sensevec.corpora.wiki.titles import Site, read_target
from sensevec.runtime.jit import callee, inlined

CURSOR = np.dtype(
    [
        (name, np.int64)
        for name in (
            *("at", "span"),  # in the markup, and among its spans
            *("size", "titles_size", "links", "dropped", "broken"),  # of what is written
            *("line_start", "is_item", "is_heading", "is_bold"),
            *("text_stop", "link_stop", "is_sense"),  # of the link that is open, if one is
            "floor",  # what lies before it holds a link, and cannot be taken back
        )
    ]
)
# Columns of `Work.links`.
TEXT_START, TEXT_STOP, TITLE_START, TITLE_STOP = range(4)

# The others are the first bytes of characters that may be spaces or invisible.
_NEEDS_A_LOOK = byte_set(bytes(range(BLANK)) + b"'&:_)-}|=\xc2\xe1\xe2\xe3\xef")
_LIST_MARKS, _BETWEEN_BRACKETS = byte_set(b"*#:;"), byte_set(b" ,;:")


class Work(NamedTuple):
    markup: Bytes
    spans: Ints
    site: Site
    wants_links: bool
    out: Bytes
    """The text from its start, and the titles of links from where `titles_size` began."""
    links: Ints
    dropped: Ints
    """The place and the fate of each other link."""


@callee
def copy_text(work: Work, cursors: np.ndarray) -> None:
    """Go from `at` to the end of one article, whose `spans` have been found."""
    markup, spans, out, c = work.markup, work.spans, work.out, cursors[0]
    c.span = c.is_heading = c.is_item = c.link_stop = 0
    c.line_start = c.floor = c.size
    _start_line(work, c)
    while True:
        limit = spans[c.span, START]
        limit = min(limit, c.text_stop) if c.link_stop else limit
        at, size = np.uint64(c.at), np.uint64(c.size)
        while at < np.uint64(limit) and not _NEEDS_A_LOOK[markup[at]]:
            out[size] = markup[at]
            size += np.uint64((markup[at] != BLANK) | (out[size - np.uint64(1)] > BLANK))
            at += np.uint64(1)
        c.at, c.size = at, size
        if c.at < limit:
            _character(work, c, limit)
        elif c.link_stop and c.at >= c.text_stop:
            _close_link(work, c)
        elif spans[c.span, KIND] != END:
            _span(work, c)
        else:
            return _end_line(out, c)


@inlined
def _character(work: Work, c: Any, limit: int) -> None:
    markup, out, byte, stop = work.markup, work.out, work.markup[c.at], c.at + 1
    if byte == NEWLINE and not c.link_stop:
        c.at = stop
        _start_line(work, c)
    elif byte == ord("'") and markup[stop] == byte:
        while stop < limit and markup[stop] == byte:
            stop += 1
        # In `l'` before italics, and in italics before `'s`, one of three is an apostrophe.
        is_between = kind_of(read_before(out, c.size)) == LETTER and (
            kind_of(read(markup, stop)[0]) == LETTER or markup[stop] == ord("[")
        )
        if stop - c.at == 4 or (stop - c.at == 3 and is_between and not c.is_bold):
            _put(out, c, ord("'"))
        c.is_bold ^= stop - c.at > 3 or (stop - c.at == 3 and (c.is_bold or not is_between))
        c.at = stop
    elif byte == ord(":") and markup[stop] == ord("/") == markup[stop + 1] and not c.link_stop:
        while c.size > c.floor and is_ascii_letter(out[c.size - 1]):
            c.size -= 1
        while c.at < limit and not ENDS_ADDRESS[markup[c.at]]:
            c.at += 1
    elif byte == UNDERSCORE == markup[stop] and _switch_end(markup, stop + 1):
        c.at = _switch_end(markup, stop + 1)
    elif (byte, markup[c.at + 1]) in (
        (ord("-"), ord("{")),
        (ord("}"), ord("-")),
    ) and c.at + 1 < limit:
        c.at += 2  # they keep text from being put into another script
    elif byte == ord("|") or (byte == ord("=") and c.is_heading) or is_mark(markup, c.at):
        c.at += 1
        _put(out, c, BLANK)
    elif byte == ord(")") and _takes_back_empty_brackets(out, c):
        c.at += 1
    else:
        code, c.at = read_escaped(markup, c.at)
        _put(out, c, code)


@inlined
def _put(out: Bytes, c: Any, code: int) -> None:
    if kind_of(code) == SPACE:
        out[c.size] = BLANK
        c.size += out[c.size - 1] > BLANK
    elif kind_of(code) != INVISIBLE:
        c.size = write(out, c.size, code)


@inlined
def _switch_end(markup: Bytes, at: int) -> int:
    """Of the likes of `__NOTOC__`, from its first letter; 0 if it is none."""
    code, end = read(markup, at)
    while kind_of(code) == LETTER and upper(code) == code:
        code, end = read(markup, end)
    return end + 1 if end > at + 1 and code == UNDERSCORE == markup[end] else 0


@inlined
def _takes_back_empty_brackets(out: Bytes, c: Any) -> bool:
    """Templates leave them behind, as after a name whose pronunciation is gone."""
    size = c.size
    while size > c.floor and _BETWEEN_BRACKETS[out[size - 1]]:
        size -= 1
    is_empty = size > c.floor and out[size - 1] == ord("(") and not c.link_stop
    c.size = size - 1 - (size > c.floor + 1 and out[size - 2] == BLANK) if is_empty else c.size
    return bool(is_empty)


@inlined
def _start_line(work: Work, c: Any) -> None:
    markup, spans, c.is_bold = work.markup, work.spans, False
    while markup[c.at] == BLANK or (c.at == spans[c.span, START] and spans[c.span, KIND] == UNSEEN):
        c.at, c.span = (
            (c.at + 1, c.span) if markup[c.at] == BLANK else (spans[c.span, STOP], c.span + 1)
        )
    byte = markup[c.at]
    is_rule = byte == ord("-") == markup[c.at + 1] == markup[c.at + 2]
    is_row = byte in (ord("|"), ord("!"))  # of a table that a template opened
    if c.is_item or is_rule or is_row or _breaks_paragraph(markup, c.at):
        _end_line(work.out, c)
    _put(work.out, c, BLANK)
    c.is_heading = byte == ord("=")
    c.is_item = c.is_heading or _LIST_MARKS[byte]
    while _LIST_MARKS[markup[c.at]] or (is_rule and markup[c.at] == byte):
        c.at += 1
    if is_row:
        _skip_lines(work, c, fates.TABLE)


@inlined
def _breaks_paragraph(markup: Bytes, at: int) -> bool:
    return bool(markup[at] <= NEWLINE or markup[at] == ord("=") or _LIST_MARKS[markup[at]])


@inlined
def _end_line(out: Bytes, c: Any) -> None:
    """A line with no link in it goes if it is a heading, or has no word."""
    at, has_content = c.line_start, c.floor > c.line_start
    while at < c.size and not has_content and not c.is_heading:
        code, at = read(out, at)
        has_content = kind_of(code) >= LETTER
    c.size = (
        write(out, c.size - (out[c.size - 1] == BLANK), NEWLINE) if has_content else c.line_start
    )
    c.line_start = c.floor = c.size


@inlined
def _span(work: Work, c: Any) -> None:
    markup, spans = work.markup, work.spans
    kind, stop = spans[c.span, KIND], spans[c.span, STOP]
    c.broken += kind in (fates.BROKEN, STRAY)
    if kind == LINK and not c.link_stop:
        _open_link(work, c, stop)
    elif kind == fates.BROKEN and not c.link_stop:
        _skip_lines(work, c, kind)
    else:
        if kind == LITERAL:
            at = c.at
            while markup[at] != ord(">"):
                at += 1
            last, at = stop - 1, at + 1
            while markup[last] != ord("<"):
                last -= 1
            while at < last:
                code, at = read_escaped(markup, at)
                _put(work.out, c, code)
        elif kind in (GAP, STRAY):
            _put(work.out, c, BLANK)
        _skip(work, c, stop, fates.BROKEN if kind == LINK else kind)


@inlined
def _skip(work: Work, c: Any, stop: int, fate: int) -> None:
    """Leave out all up to `stop`, and note the links in it if `fate` is one that links have."""
    markup = work.markup
    for at in range(c.at, stop * (fate <= fates.PLAIN)):
        if markup[at] == ord("[") and markup[at + 1] == ord("[") and markup[at + 2] != ord("["):
            _drop(work, c, at, fate)
    while work.spans[c.span, START] < stop:
        c.span += 1
    c.at = stop


@inlined
def _skip_lines(work: Work, c: Any, fate: int) -> None:
    """To the end of this line, or if its markup is broken, of this paragraph."""
    markup, spans, stop, span = work.markup, work.spans, c.at, c.span
    while markup[stop] != END:
        if stop == spans[span, START]:
            stop = spans[span, STOP]
            while spans[span, START] < stop:
                span += 1
        elif markup[stop] == NEWLINE and (
            fate != fates.BROKEN
            or c.is_item
            or _breaks_paragraph(markup, after_blanks(markup, stop + 1))
        ):
            break
        else:
            stop += 1
    _skip(work, c, stop, fate)


@inlined
def _drop(work: Work, c: Any, at: int, fate: int) -> None:
    work.dropped[c.dropped, 0], work.dropped[c.dropped, 1] = at, fate
    c.dropped += 1


@inlined
def _open_link(work: Work, c: Any, stop: int) -> None:
    markup, spans, links, start = work.markup, work.spans, work.links, c.at
    fate, title_stop, target_stop = read_target(
        markup, start + 2, work.site, work.out, c.titles_size
    )
    bar, c.span = target_stop, c.span + 1
    while bar < min(stop - 2, spans[c.span, START]) and markup[bar] != ord("|"):
        bar += 1
    has_label, c.at = markup[bar] == ord("|"), start + 2
    c.is_sense = fate == fates.PLACED and work.wants_links
    if fate == fates.CAPTION:  # that is the fate of the links inside it
        _drop(work, c, start, fates.NAMESPACE)
    elif not c.is_sense:
        _drop(work, c, start, fates.PLAIN if fate == fates.PLACED else fate)
    c.broken += fate == fates.BROKEN
    if fate != fates.PLACED and not (has_label and fate in (fates.NAMESPACE, fates.SECTION)):
        _skip(work, c, stop, fate)
        return

    links[c.links, TEXT_START] = c.size
    links[c.links, TITLE_START], links[c.links, TITLE_STOP] = c.titles_size, title_stop
    c.link_stop, c.text_stop = stop, stop - 2 if has_label else target_stop
    c.at = bar + 1 if has_label else after_blanks(markup, c.at)
    c.at += not has_label and markup[c.at] == ord(":")


@inlined
def _close_link(work: Work, c: Any) -> None:
    out, link = work.out, work.links[c.links]
    _skip(work, c, c.link_stop, fates.BROKEN)
    c.link_stop = 0
    link[TEXT_START] += link[TEXT_START] < c.size and out[link[TEXT_START]] == BLANK
    if link[TEXT_START] == c.size:  # its label was a template
        for at in range(link[TITLE_START], link[TITLE_STOP]):
            out[c.size], c.size = BLANK if out[at] == UNDERSCORE else out[at], c.size + 1
    code, end = read(work.markup, c.at)
    while kind_of(code) == LETTER and out[c.size - 1] != BLANK:  # as in `[[bank]]s`
        c.size, c.at = write(out, c.size, code), end
        code, end = read(work.markup, c.at)
    link[TEXT_STOP] = c.floor = c.size - (out[c.size - 1] == BLANK)
    if c.is_sense:
        c.links, c.titles_size = c.links + 1, link[TITLE_STOP]
