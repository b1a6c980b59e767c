"""`parse wiki` beside wikiextractor, and the sense stage at up to millions of senses."""

import bz2
import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from xopen import xopen

import sensevec
from benchmarks.generate import linked_text
from benchmarks.harness import best_of, compare, heading, ours, row, run
from tests.wiki_reference import leftovers, title_counts


def main(args, scratch):
    agreement(args, scratch)
    speed(args, scratch)
    scale(args, scratch)


def agreement(args, scratch):
    heading("excerpt", "links in running text", "written rightly", "markup in 10,000 tokens")
    for path in sorted(args.excerpts.iterdir()):
        sensevec.parse("wiki", path, scratch / "text.txt", links="written")
        text, expected = (scratch / "text.txt").read_text(), title_counts(path)
        found, (markup, tokens) = Counter(re.findall(r"_wiki:(\S+)", text)), leftovers(text)
        right = (found & expected).total() / expected.total()
        row(
            path.name.split(".")[0],
            f"{expected.total():,}",
            f"{right:.2%}",
            f"{1e4 * len(markup) / tokens:.1f}",
        )


def speed(args, scratch):
    with xopen(args.dump) as file:
        head, pages = re.fullmatch(r"(?s)(.*?)(<page>.*)</mediawiki>\s*", file.read()).groups()
    xml, packed, out = scratch / "dump.xml", scratch / "dump.xml.bz2", scratch / "out"

    def write_dump(megabytes, redirects=0):
        with xml.open("w") as file:
            file.write(head)
            for copy in range(round(megabytes * 1e6 / len(pages.encode()))):
                file.write(
                    pages.replace("<id>", f"<id>{copy + 1}0")
                )  # the peer skips a repeated id
            file.writelines(
                f"<page><title>An old name {n}</title><ns>0</ns>"
                f'<redirect title="The present name {n // 2}"/></page>\n'
                for n in range(redirects)
            )
            file.write("</mediawiki>\n")

    parse = partial(ours, "parse", "wiki", "-o", out, "--threads", args.threads, "-i")
    peer = partial(
        run,
        args.peer_python,
        "-m",
        "wikiextractor.WikiExtractor",
        "--links",
        "--no-templates",
        "--processes",
        args.threads,
        "--quiet",
        "-b",
        "100G",
        "-o",
        scratch / "peer",
    )
    parse(args.dump)  # compiles
    heading("whole process", "wikiextractor", "sensevec", "ratio")
    compare(
        "the excerpt, from bz2",
        best_of(2, lambda: peer(args.dump)).seconds,
        best_of(2, lambda: parse(args.dump)).seconds,
    )
    for megabytes in 100, 1000:
        write_dump(megabytes)
        with xml.open("rb") as file, ThreadPoolExecutor(args.threads) as pool:  # multistream
            packed.write_bytes(
                b"".join(pool.map(bz2.compress, iter(partial(file.read, 1 << 21), b"")))
            )
        for name, path in ("XML", xml), ("bz2", packed):
            compare(
                f"{megabytes:,} MB, from {name}",
                peer(path).seconds,
                best_of(2, partial(parse, path)).seconds,
            )
    heading("input", "time", "peak memory", "text written")
    for megabytes, redirects in (100, 0), (1000, 0), (100, 12_000_000):
        write_dump(megabytes, redirects)
        result, name = (
            parse(xml, watch_memory=True),
            f" and {redirects:,} redirects" * bool(redirects),
        )
        row(
            f"{megabytes:,} MB{name}",
            f"{result.seconds:.1f} s",
            f"{result.megabytes:.0f} MB",
            f"{out.stat().st_size / 1e6:.0f} MB",
        )


def scale(args, scratch):
    text, model = scratch / "linked.txt", scratch / "model.npz"
    train = partial(
        ours, "train-gauss", text, "-o", model, "--threads", args.threads, watch_memory=True
    )
    linked_text(text, 30_000)
    train()  # compiles
    heading("senses", "time", "for a sense", "model", "peak memory")
    sizes = [
        (30_000, None),
        (300_000, None),
        (3_000_000, None),
        (8000, "one title"),
        (32_000, "one title"),
    ]
    for senses, skew in sizes:
        linked_text(text, senses, skew=skew)
        result, size = train(), model.stat().st_size / 1e6
        name = f"{senses:,}" + f", of {skew}" * bool(skew)
        row(
            name,
            f"{result.seconds:.1f} s",
            f"{1e6 * result.seconds / senses:.0f} µs",
            f"{size:,.0f} MB",
            f"{result.megabytes:,.0f} MB",
        )
    heading("`score --task wsd`, 6,000 instances of one lemma", "time", "peak memory")
    for senses in 2000, 8000:
        linked_text(text, senses, skew="one lemma")
        train()
        text.write_text("".join(text.read_text().splitlines(keepends=True)[:6000]))
        result = ours("score", model, text, "--task", "wsd", watch_memory=True)
        row(f"with {senses:,} senses", f"{result.seconds:.1f} s", f"{result.megabytes:.0f} MB")
