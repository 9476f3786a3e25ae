"""Time and peak memory on large and on repetitive corpora, through the command line.

usage: python bench/scale.py [real] [budget] [repeats] [sizes] [evidence]
"""

import filecmp
import re
import sys
from itertools import islice
from pathlib import Path

import synthetic
from common import CACHE, DATA, SENTA, best_time, measure, plain, print_table

import senta

GCIDE = Path("/usr/share/dictd/gcide.dict.dz")  # From Debian's dict-gcide.
PAPERS = ("--method=senta", "--min-count=2")


def run(title, tokens, source, *options, command="extract", output="units.tsv"):
    seconds, peak = measure([*SENTA, command, source, "-o", CACHE / output, *options])
    return title, tokens, f"{seconds:.1f}", f"{tokens / seconds / 1e6:.1f}", f"{peak / 1e6:,.0f}"


def real():
    english = plain("en_11m.tok.txt")
    tokens = len(senta.read(english))
    yield run("en_11m", tokens, english)
    yield run("en_11m, senta, min_count 2", tokens, english, *PAPERS)
    if GCIDE.exists():
        tokens = len(senta.read(GCIDE, format="text", encoding="latin-1"))
        yield run("dict-gcide, raw", tokens, GCIDE, "--format=text", "--encoding=latin-1")
    words = re.sub(rb"[^a-z]+", b" ", english.read_bytes())
    path = CACHE / "line.txt"
    for size in (10, 100):
        path.write_bytes(text := (words * 3)[: size * 10**6])
        title = f"index {size} MB on one line, with no punctuation"
        yield run(title, len(text.split()), path, command="index", output="line.senta")


def evidence():
    """First calls, which also prepare what later ones reuse."""
    senta.index(DATA / "en_novels", saved := CACHE / "novels.senta")
    yield "open all novels, saved", best_time(lambda: senta.read(saved), 1)
    units = senta.extract(DATA / "en_novels/a")
    for phrase in ("of course", "town hall"):
        yield f"explain `{phrase}`", best_time(lambda p=phrase: units.explain(p), 1)
        yield f"examples of `{phrase}`", best_time(lambda p=phrase: units.examples(p), 1)
    yield "the review page", best_time(lambda: units.write(CACHE / "review.html"), 1)


def budget():
    novels = DATA / "en_novels"
    tokens = len(senta.read(novels))
    yield run("all novels", tokens, novels, output="free.tsv")
    yield run("the same, --memory 1.5GB", tokens, novels, "--memory=1.5GB")
    if not filecmp.cmp(CACHE / "free.tsv", CACHE / "units.tsv", shallow=False):
        raise SystemExit("The budget changed the output.")


def repeats():
    twice = CACHE / "twice.tok"
    for lines, options in ((None, []), (50_000, [*PAPERS, "--memory=1GB"])):
        with plain("en_11m.tok.txt").open("rb") as file:
            text = b"".join(islice(file, lines))
        twice.write_bytes(2 * text)
        title = f"its first {lines:,} lines twice, {' '.join(options)}" if lines else "en_11m twice"
        yield run(title, 2 * len(text.split()), twice, *options)


def sizes():
    path = CACHE / "synthetic.tok"
    synthetic.write(11_000_000, path)
    density = synthetic.frequent_occurrences(senta.read(path))
    print(f"The first 11M tokens have {density:.1f} frequent occurrences a token.", file=sys.stderr)
    for tokens in (500_000, 5_000_000, 50_000_000, 500_000_000, 1_000_000_000):
        synthetic.write(tokens, path)
        yield run("synthetic", tokens, path)
    path.unlink()


if __name__ == "__main__":
    CACHE.mkdir(exist_ok=True)
    chosen = [
        part
        for part in (real, budget, repeats, sizes)
        if part.__name__ in sys.argv or not sys.argv[1:]
    ]
    header = ["Run", "Tokens", "Seconds", "M tokens/s", "Peak MB"]
    print_table(header, (row for part in chosen for row in part()))
    if "evidence" in sys.argv or not sys.argv[1:]:
        print_table(["Call", "Seconds"], evidence())
