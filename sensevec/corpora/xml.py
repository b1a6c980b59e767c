"""Parsing XML strictly and safely, with errors that name the place."""

import re
from typing import IO, Any

from lxml import etree

from sensevec.errors import InputError

Element = Any

MAX_RECORD_BYTES = 64 << 20
"""For a sentence, an article, or a SemCor file. lxml adds a limit of 10 MB for one text."""
MAX_DEPTH = 256

_BARE_AMPERSAND = re.compile(
    rb"(<!\[CDATA\[.*?(?:]]>|\Z))|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[0-9a-fA-F]+);)", re.DOTALL
)
_ROOTS = {
    "contextfile": "SemCor, which `parse semcor` reads",
    "wikiArticle": "a SEW article, which `parse sew` reads",
    "mediawiki": "a Wikipedia dump, which `parse wiki` reads",
    "corpus": "EuroSense or the unified WSD format, which `parse es` and `parse wsd` read",
}


def new_parser() -> Any:
    """Never recovers, since that loses text unseen, and never opens a file that XML names."""
    parser = etree.XMLParser(
        resolve_entities="internal",
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )
    parser.resolvers.add(_NothingOutside())
    return parser


class _NothingOutside(etree.Resolver):  # type: ignore[misc]
    """libxml2 would read the DTD that a file names, whatever the parser's options say."""

    def resolve(self, url: str, public_id: str, context: Any) -> Any:
        return self.resolve_string(" ", context)


def parse_document(data: bytes, name: str, first_line: int = 1) -> Element:
    try:
        return etree.fromstring(data, new_parser())
    except etree.XMLSyntaxError as error:
        line = max(first_line + (error.lineno or 1) - 1, 1)
        raise InputError(
            f"{name}, line {line}: not well-formed XML ({syntax_cause(error)}). "
            "Check that it is the right file and complete, or correct it."
        ) from error


def without_seams(document: bytes, seam: re.Pattern[bytes]) -> bytes:
    """Files that were joined end to end, as one. Line numbers stay as they were."""
    return seam.sub(lambda found: b"\n" * found[0].count(b"\n"), document)


def escape_bare_ampersands(data: bytes) -> bytes:
    return _BARE_AMPERSAND.sub(lambda match: match[1] or b"&amp;", data)


def syntax_cause(error: Any) -> str:
    """lxml's message, less lines and columns that count from the start of a piece."""
    cause = re.sub(r",? line \d+(, column \d+)?", "", error.msg or str(error)).strip()
    return re.sub(r",? (try|use) XML_PARSE_HUGE.*", "; the limits are 10 MB and 256 levels", cause)


def read_record(stream: IO[bytes], name: str) -> bytes:
    data = stream.read(1 << 20)
    if len(data) == 1 << 20:
        data += stream.read(MAX_RECORD_BYTES)
    if len(data) > MAX_RECORD_BYTES:
        raise too_long(name)
    return data


def too_long(place: str) -> InputError:
    return InputError(
        f"{place}: a record is over the limit of {MAX_RECORD_BYTES >> 20} MB. "
        "Check that the file is of the format that you named."
    )


def wrong_format(name: str, wanted: str, root: Element) -> InputError:
    found = f"its root is <{root.tag}>"
    if root.tag == "corpus" and root.find(".//sentence/wf") is not None:
        found += ", and it is in the unified WSD format, which `parse wsd` reads"
    elif root.tag == "corpus" and root.find(".//sentence/text") is not None:
        found += ", and it is EuroSense, which `parse es` reads"
    elif (name_of_root := etree.QName(root).localname) in _ROOTS:
        found += f", as in {_ROOTS[name_of_root]}"
    return InputError(f"{name} is not {wanted}: {found}.")


def text_of(element: Element) -> str:
    return "".join(element.itertext()) if len(element) else element.text or ""


def is_xml_name(name: str) -> bool:
    return name.endswith(".xml")
