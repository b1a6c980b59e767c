"""What a link's target names: an article under its true title, or something else."""

from collections.abc import Mapping
from typing import NamedTuple

from sensevec.arrays import Bytes, Ints
from sensevec.corpora.wiki.characters import (
    INVISIBLE,
    SPACE,
    UNDERSCORE,
    byte_set,
    digit_value,
    hashed,
    kind_of,
    look_up,
    lower,
    name_table,
    read,
    read_escaped,
    upper,
    write,
)
from sensevec.corpora.wiki.fates import BROKEN, CAPTION, NAMESPACE, PLACED, SECTION, TEMPLATE
from sensevec.runtime.jit import inlined

MAX_TITLE_BYTES = 255

_FILE, _CATEGORY = 6, 14
_HIDDEN_NAMES = "file image category"
_OTHER_NAMES = """media special user project wikipedia wp mediawiki template help portal book draft
    module timedtext topic"""
_OTHER_WIKIS = """w wikt wiktionary s wikisource q wikiquote b wikibooks n wikinews v wikiversity
    voy wikivoyage c commons m meta mw d wikidata species wikispecies doi arxiv iarchive"""
_MEDIA = name_table(dict.fromkeys("jpg jpeg png gif svg tif tiff ogg ogv webm pdf".split(), 1))  # noqa: SIM905
_ENDS_TARGET = byte_set(b"|#[]{}<>\n\0")


class Site(NamedTuple):
    namespaces: Ints
    """A `name_table` of fates: `CAPTION` where a link shows nothing, and else `NAMESPACE`."""
    capitalises: bool

    @classmethod
    def of(cls, local_names: Mapping[str, int], *, capitalises: bool) -> "Site":
        """`local_names` are the wiki's own, with their numbers. English ones work too."""
        english = f"{_HIDDEN_NAMES} {_OTHER_NAMES}".split()
        shown = [*english, *(f"{name}_talk" for name in english), "talk", *_OTHER_WIKIS.split()]
        fates = dict.fromkeys(shown, NAMESPACE) | dict.fromkeys(_HIDDEN_NAMES.split(), CAPTION)
        for name, number in local_names.items():
            folded = "".join(chr(lower(ord(letter))) for letter in "_".join(name.split()))
            fates[folded] = CAPTION if number in (_FILE, _CATEGORY) else NAMESPACE
        return cls(name_table(fates), capitalises)


@inlined
def read_target(text: Bytes, at: int, site: Site, out: Bytes, start: int) -> tuple[int, int, int]:
    """Write the title of the target that begins `at` to `out[start:]`.

    Return the link's fate, where the title ends, and where the target does, less any section.
    """
    size, is_shown = start, False
    while not _ENDS_TARGET[text[at]] and size - start <= MAX_TITLE_BYTES:
        if (
            text[at] == ord("%")
            and digit_value(text[at + 1]) < 16
            and digit_value(text[at + 2]) < 16
        ):
            code, end = _read_percent_encoded(text, at)
        else:
            code, end = read_escaped(text, at)
        at = end
        if code == UNDERSCORE or kind_of(code) == SPACE:
            out[size] = UNDERSCORE
            size += size > start and out[size - 1] != UNDERSCORE
        elif code == ord(":") and size == start:
            is_shown = True
        elif kind_of(code) != INVISIBLE:
            size = write(out, size, code)
    size -= size > start and out[size - 1] == UNDERSCORE

    fate = _fate_by_prefix(out, start, size, site)
    if fate != PLACED:
        return NAMESPACE if is_shown else fate, size, at
    if text[at] == ord("{"):
        return TEMPLATE, size, at
    if text[at] not in (ord("|"), ord("#"), ord("]")):
        return BROKEN, size, at
    if size == start:
        return SECTION if text[at] == ord("#") else BROKEN, size, at
    return PLACED, _capitalise(out, start, size) if site.capitalises else size, at


@inlined
def _read_percent_encoded(text: Bytes, at: int) -> tuple[int, int]:
    code = 16 * digit_value(text[at + 1]) + digit_value(text[at + 2])
    if code < 0x80:
        return code, at + 3
    length = 2 + int(code >= 0xE0)
    code &= 0x7F >> length
    for more in range(at + 3, at + 3 * length, 3):
        if (
            text[more] != ord("%")
            or digit_value(text[more + 1]) > 15
            or digit_value(text[more + 2]) > 15
        ):
            return ord("%"), at + 1
        code = code << 6 | (16 * digit_value(text[more + 1]) + digit_value(text[more + 2])) & 0x3F
    return (ord("%"), at + 1) if 0xD800 <= code < 0xE000 else (code, at + 3 * length)


@inlined
def _fate_by_prefix(title: Bytes, start: int, stop: int, site: Site) -> int:
    at, name, is_code = start, 0, True
    while at < stop and title[at] != ord(":"):
        code, at = read(title, at)
        is_code &= ord("a") <= code <= ord("z") or code == ord("-")
        if code != UNDERSCORE or title[at] != ord(":"):
            name = hashed(name, lower(code))
    if at == stop:
        return PLACED
    fate = look_up(site.namespaces, name)
    if fate:
        return fate
    # Files may have a name that the dump does not list, and other wikis go by codes.
    if look_up(_MEDIA, _extension(title, at, stop)):
        return CAPTION
    if not is_code or title[min(at + 1, stop - 1)] == UNDERSCORE:
        return PLACED
    is_language = at - start <= 3 or title[start + 2] == ord("-") or title[start + 3] == ord("-")
    return CAPTION if is_language else NAMESPACE


@inlined
def _extension(title: Bytes, start: int, stop: int) -> int:
    name = 0
    for at in range(start, stop):
        name = 0 if title[at] == ord(".") else hashed(name, title[at] | 0x20)
    return name


@inlined
def _capitalise(title: Bytes, start: int, stop: int) -> int:
    """Return the new end, since a capital may take another number of bytes."""
    code, rest = read(title, start)
    shift = write(title, stop, upper(code)) - stop - (rest - start)
    for offset in range((stop - rest) * (shift != 0)):
        at = stop - 1 - offset if shift > 0 else rest + offset
        title[at + shift] = title[at]
    write(title, start, upper(code))
    return stop + shift
