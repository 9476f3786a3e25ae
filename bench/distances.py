"""Compare windows and gap limits on any corpus; on a tagged one, repeat the papers' experiment.

usage: python bench/distances.py CORPUS [--language et] [--gold GOLD.tsv] [--plot FILE.png]

Each run has a process of its own. Seconds are those of the call; memory is the process's peak.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from common import measure, print_table

import senta
from senta.errors import require
from senta.sources.lists import read_gold

DISTANCES = (0, 1, 2, 3)
BANDS = {"2-3 uses": (2, 3), "4-9 uses": (4, 9), "10+ uses": (10, sys.maxsize)}
CHILD = """
import json, senta, sys, time
call, corpus, options, output = sys.argv[1:]
opened, start = senta.read(corpus), time.perf_counter()
units = getattr(senta, call)(opened, **json.loads(options))
open(output + ".seconds", "w").write(str(time.perf_counter() - start))
units.save(output)
"""


def run(call, corpus, **options):
    """The units, the seconds and the peak megabytes."""
    output = corpus.with_suffix(".units")
    _, peak = measure([sys.executable, "-c", CHILD, call, corpus, json.dumps(options), output])
    return senta.load(output, corpus), float(Path(f"{output}.seconds").read_text()), peak // 10**6


def windows(corpus, min_count):
    settings = [(10, None), *((10, gap) for gap in reversed(DISTANCES))]
    settings += [
        (window, gap)
        for window in (8, 6, 4, 2)
        for gap in (None, *DISTANCES[: window // 2 - 1][::-1])
    ]
    widest = None
    for window, gap in settings:
        units, seconds, peak = run(
            "extract", corpus, method="senta", window=window, max_gap=gap, min_count=min_count
        )
        found = set(units.columns()["phrase"])
        widest = found if widest is None else widest
        shared = len(found & widest)
        shares = (f"{shared / max(len(whole), 1):.0%}" for whole in (found, widest))
        yield window, "none" if gap is None else gap, len(found), *shares, seconds, peak


def bag(phrase):
    return tuple(sorted(phrase.lower().split()))


def verbs(corpus, gold, plot, **options):
    settings = {f"distance {d}": {"method": "senva", "distances": [d]} for d in DISTANCES}
    settings |= {"union": {"method": "senva"}, "clause": {"method": "clause"}}
    runs = {
        name: run("extract_verbs", corpus, **given, **options) for name, given in settings.items()
    }
    found = {name: set(map(bag, units.columns()["phrase"])) for name, (units, *_) in runs.items()}
    uses = {bag(phrase): count for phrase, count in gold.items()}

    def recall(name, low, high):
        wanted = {key for key, count in uses.items() if low <= count <= high}
        return len(wanted & found[name]) / max(len(wanted), 1)

    def quality(name):
        figures = senta.evaluate(runs[name][0], gold)
        bands = (recall(name, *band) for band in BANDS.values())
        return figures["precision"], figures["recall"], *bands, figures["ap"]

    scored = ["Precision", "Recall", *BANDS, "AP"] * bool(gold)
    print_table(
        ["Method", "Candidates", *scored, "Seconds", "Peak MB"],
        (
            (n, len(units), *(quality(n) if gold else ()), *cost)
            for n, (units, *cost) in runs.items()
        ),
    )
    # Without a gold list, the head of the default method's list stands in for one.
    frequent = gold or {unit.phrase: unit.count for unit in runs["clause"][0][:500]}
    print_table(["Lost at", "Expression", "Uses", "Why"], losses(runs, found, frequent))
    series = {label: [recall(name, *band) for name in runs] for label, band in BANDS.items()}
    counts = {"candidates": [len(units) for units, *_ in runs.values()]}
    draw(plot, list(runs), series if gold else counts, "Recall" if gold else "Candidates")
    print(f"\nThe plot is in {plot}")


def losses(runs, found, frequent):
    for name in list(runs)[: len(DISTANCES)]:
        lost = (phrase for phrase in frequent if bag(phrase) not in found[name])
        for phrase in sorted(lost, key=lambda phrase: -frequent[phrase])[:5]:
            fate = runs[name][0].explain(phrase)
            yield (
                name,
                phrase,
                frequent[phrase],
                f"beaten by `{fate.rival}`" if fate.rival else fate.reason,
            )


def draw(path, names, series, label):
    figure = require("matplotlib.figure", "bench", "The plot").Figure(
        (7.5, 3.4), layout="constrained"
    )
    axes, width = figure.subplots(), 0.8 / len(series)
    for i, (name, values) in enumerate(series.items()):
        places = [x + (i - (len(series) - 1) / 2) * width for x in range(len(names))]
        axes.bar(places, values, width, label=name, color=("#a9c1ee", "#5b87dc", "#1d3f8a")[i])
    axes.set(xticks=range(len(names)), xticklabels=names, ylabel=label, axisbelow=True)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", color="#e2e5ea")
    figure.legend(loc="outside upper center", ncols=len(series), frameon=False)
    figure.savefig(path, dpi=110)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--gold", type=Path, help="a phrase, a tab and its real uses on each line")
    parser.add_argument("--plot", default="distances.png", help="for the verb experiment")
    parser.add_argument("--min-count", type=int)
    for name in ("--format", "--language", "--tagger", "--columns", "--encoding", "--partners"):
        parser.add_argument(name)
    given = vars(parser.parse_args())
    source, gold, plot, min_count, partners = map(
        given.pop, ("corpus", "gold", "plot", "min_count", "partners")
    )
    gold = read_gold(gold or [], 2)
    with tempfile.TemporaryDirectory() as folder:
        corpus = senta.index(source, saved := Path(folder, "corpus.senta"), **given)
        print(corpus)
        header = [
            "Window",
            "Gap limit",
            "Units",
            "Also in first row",
            "Of first row",
            "Seconds",
            "Peak MB",
        ]
        print_table(header, windows(saved, min_count))
        if corpus.is_tagged.any():
            verbs(saved, gold, plot, min_count=min_count, partners=partners)


if __name__ == "__main__":
    try:
        main()
    except senta.SentaError as error:
        sys.exit(f"error: {error}")
