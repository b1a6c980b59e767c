"""`parse` against sense-embedding, on generated corpora with known answers."""

import filecmp
from collections import Counter

from benchmarks.generate import generate
from benchmarks.harness import compare, heading, ours, row, run

FILTER = (
    "import sys; sys.path.insert(0, sys.argv[1]); from preprocess import eurosense; "
    "eurosense.filter_eurosense(*sys.argv[2:])"
)


def main(args, scratch):
    output, code = scratch / "parsed.txt", args.sense_embedding / "code"

    def corpus(kind, name, amount):
        return scratch / name, generate(kind, scratch / name, amount, args.wordnet, args.map)

    def parse(kind, source, expected, **options):
        needs = ("--wordnet", args.wordnet) if kind == "sew" else ()
        command = "parse", kind, "-i", source, "-o", output, "--threads", args.threads
        result = ours(*command, "--map", args.map, *needs, **options)  # the peer always maps
        assert filecmp.cmp(output, expected, shallow=False), f"wrong text from {source}"
        return result

    def peer_parse(kind, source, expected):
        seconds = run(args.peer_python, code / "parse.py", kind, "-i", source, "-o", output).seconds
        found, wanted = senses_in(output), senses_in(expected)
        return seconds, f"{(found & wanted).total() / wanted.total():.1%}"

    heading("job", "sense-embedding", "sensevec", "ratio", "its senses right", "ours")
    xml, expected = corpus("es", "eurosense.xml", 1000)
    packed, english = scratch / "eurosense.tar.gz", scratch / "english.xml"
    run("tar", "czf", packed, "-C", scratch, xml.name)
    parse("es", xml, expected)  # compiles
    filtering = run(args.peer_python, "-c", FILTER, code, xml, english).seconds
    parsing, right = peer_parse("es", english, expected)
    own = parse("es", xml, expected).seconds
    compare("EuroSense, 1 GB of XML", filtering + parsing, own, right, "100%")
    own = ours("filter", xml, "-o", english, "--threads", args.threads).seconds
    compare("its `filter` alone", filtering, own, "", "")
    xml.unlink()
    unpacking = run("tar", "xzf", packed, "-C", scratch).seconds
    own = parse("es", packed, expected).seconds
    compare("the same from tar.gz", unpacking + filtering + parsing, own, right, "100%")

    sew, expected = corpus("sew", "sew.tar.gz", 50_000)
    run("tar", "xzf", sew, "-C", scratch)
    seconds, right = peer_parse("sew", scratch / "sew", expected)
    own = parse("sew", sew, expected).seconds
    compare("SEW, 50,000 articles (ours from tar.gz)", seconds, own, right, "100%")

    heading("input", "peak memory, summed over processes")
    for kind, name, unit, amounts in [
        ("es", "eurosense.xml", "MB of EuroSense", (200, 2000)),
        ("sew", "sew.tar.gz", "SEW articles", (50_000, 500_000)),
    ]:
        for amount in amounts:
            peak = parse(kind, *corpus(kind, name, amount), watch_memory=True).megabytes
            row(f"{amount:,} {unit}", f"{peak:.0f} MB")


def senses_in(path):
    """Wherever they stand, which flatters a tool that puts them on the wrong words."""
    with path.open() as lines:
        return Counter(token for line in lines for token in line.split() if "_bn:" in token)
