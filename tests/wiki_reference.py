"""The links in a dump's running text, by mwparserfromhell and lxml alone."""

import html
import re
from collections import Counter
from urllib.parse import unquote

import mwparserfromhell
from lxml import etree
from mwparserfromhell.nodes import ExternalLink, Tag, Wikilink
from xopen import xopen

SET_APART = {"ref", "references", "table", "gallery", "imagemap", "timeline", "includeonly"}
ELSEWHERE = re.compile(
    r"(?i:file|image|category|wikipedia|help|template|portal|user|talk|special|wp|wikt|wiktionary"
    r"|commons|wikisource|media|immagine|[wsqbnvmd]):|[a-z-]+:\S|.*\.(?i:jpe?g|png|svg|gif)$"
)
LEFTOVER = re.compile(
    r"\[\[|\]\]|\{\{|\}\}|\{\||\|\}|''|<!--|-->|</?[a-z]+\b[^<]*>|<[a-z]+$|&#?\w+;|==|__|://|\|"
    r"|\b(class|style|align|width|colspan|name)=|\dpx\b|^thumb$|^(File|Image|Category):"
)


def title_counts(path):
    """How often each title is linked to, with redirects followed."""
    with xopen(path, "rb") as file:
        root = etree.parse(file).getroot()
    namespaces = tuple(f"{each.text.lower()}:" for each in root.iter("{*}namespace") if each.text)
    redirects, titles = {}, Counter()
    for page in root.iterfind("{*}page"):
        if page.findtext("{*}ns") != "0":
            continue
        if (redirect := page.find("{*}redirect")) is not None:
            redirects[page.findtext("{*}title")] = redirect.get("title")
        else:
            markup = mwparserfromhell.parse(page.findtext(".//{*}text"), skip_style_tags=True)
            titles.update(_title(str(link.title), namespaces) for link in _running_links(markup))
    followed = Counter()
    for title in titles.keys() - {""}:
        target = redirects.get(title, title)
        followed[redirects.get(target, target).replace(" ", "_")] += titles[title]
    return followed


def leftovers(text):
    """The tokens that look like markup, and the number of all."""
    tokens = [token.partition("_wiki:")[0] for token in text.split()]
    return list(filter(LEFTOVER.search, tokens)), len(tokens)


def _running_links(code):
    for node in code.nodes:
        if isinstance(node, Wikilink):
            yield node
        elif isinstance(node, Tag) and str(node.tag).lower() not in SET_APART and node.contents:
            yield from _running_links(node.contents)
        elif isinstance(node, ExternalLink) and node.title:
            yield from _running_links(node.title)


def _title(target, namespaces):
    target = unquote(html.unescape(target)).replace("_", " ").replace("\u200e", "")
    title = " ".join(target.partition("#")[0].split()).lstrip(": ")
    if "{" in title or ELSEWHERE.match(title) or title.lower().startswith(namespaces):
        return ""
    return title[:1].title() + title[1:]
