"""Every feature through Python and the command line, on 1,000 tokens and on a large input.

usage: python bench/features.py [WORD]   (only the features whose name holds it)

The large inputs are en_novels/b and et_laws, to which nothing was tuned.
"""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from common import CACHE, DATA, SENTA, best_time, measure, print_table

import senta
from senta._core.phrases import interleave, take_lines
from senta.corpus.corpus import FORM, LEMMA, TAG
from senta.corpus.strings import Lines
from senta.sources.files import read_text

OUT = CACHE / "out"


@dataclass
class Inputs:
    """The same English and Estonian texts in each form that a feature takes."""

    folder: Path
    text: Path
    estonian: Path

    def __post_init__(self):
        self.folder.mkdir(parents=True, exist_ok=True)
        for name in ("tok", "senta", "units", "vert", "conllu", "tagged", "verbs"):
            setattr(self, name, self.folder / f"input.{name}")
        self.verbs = self.verbs.with_suffix(".verbs.units")
        if not self.verbs.exists():
            self.make()
        self.corpus, self.tags = senta.read(self.senta), senta.read(self.tagged)
        self.list = senta.load(self.units, self.corpus)
        self.verb_list = senta.load(self.verbs, self.tags)

    def make(self):
        corpus = senta.index(self.text, self.senta)
        ends = np.full(len(corpus), ord(" "), np.uint8)
        ends[corpus.sentence_starts[1:] - 1] = ord("\n")
        self.tok.write_bytes(
            take_lines(corpus.forms.data, corpus.forms.starts, corpus.tokens, ends)
        )
        senta.extract(corpus).save(self.units)
        tagged = senta.index(self.estonian, self.tagged, language="et")
        columns = [tagged.field(index) for index in (FORM, LEMMA, TAG)]
        rows = Lines(interleave(columns, [b"", b"\t", b"\t", b"\n"])).take(tagged.tokens).tolist()
        sentences = np.split(np.array(rows, object), tagged.sentence_starts[1:-1])
        self.vert.write_text(
            "".join("<s>\n" + "\n".join(s) + "\n</s>\n" for s in sentences), "utf-8"
        )
        lines = (
            "".join(f"{n}\t{row}" + "\t_" * 6 + "\n" for n, row in enumerate(s, 1))
            for s in sentences
        )
        self.conllu.write_text("\n".join(lines), "utf-8")
        senta.extract_verbs(tagged).save(self.verbs)


def features(given):
    """A name, a Python call, and the arguments of the command that does the same."""
    saved, table = OUT.with_suffix(".senta"), OUT.with_suffix(".tsv")
    columns = "word,lemma,tag"
    for name, path in (("text", given.text), ("tokens", given.tok), ("CoNLL-U (et)", given.conllu)):
        yield f"read {name}", lambda p=path: senta.read(p), ["index", path, "-o", saved]
    yield (
        "read vertical (et)",
        lambda: senta.read(given.vert, columns=columns),
        ["index", given.vert, "--columns", columns, "-o", saved],
    )
    yield "extract", lambda: senta.extract(given.senta), ["extract", given.senta, "-o", table]
    yield "open a corpus", lambda: senta.read(given.senta), None
    yield "save a corpus", lambda: given.corpus.save(saved), None
    for name in ("me", "scp", "dice", "pmi", "ll"):
        yield (
            f"extract, senta, {name}",
            lambda m=name: senta.extract(given.senta, method="senta", measure=m),
            ["extract", given.senta, "--method=senta", "--measure", name, "-o", table],
        )
    for name in ("clause", "senva"):
        yield (
            f"verbs, {name} (et)",
            lambda m=name: senta.extract_verbs(given.tagged, method=m),
            ["verbs", given.tagged, "--method", name, "-o", table],
        )
    yield (
        "extract by lemma (et)",
        lambda: senta.extract(given.tagged, by="lemma"),
        ["extract", given.tagged, "--by=lemma", "-o", table],
    )
    yield (
        "terms (et)",
        lambda: senta.extract_terms(given.tagged),
        ["terms", given.tagged, "-o", table],
    )
    for name in ("tsv", "csv", "jsonl", "xlsx", "html", "units"):
        path, top = OUT.with_suffix(f".{name}"), 100_000 if name == "xlsx" else None
        yield (
            f"write {name}" + ", 100,000 rows" * bool(top),
            lambda p=path, t=top: given.list[:t].write(p),
            ["extract", given.senta, "-o", path, *["--top", top] * bool(top)],
        )
    yield "load units", lambda: senta.load(given.units), None
    for name, units, source, extension in (
        ("joined", given.units, given.tok, ".txt"),
        ("spans", given.units, given.tok, ".jsonl"),
        ("cupt (et)", given.verbs, given.conllu, ".cupt"),
    ):
        path = OUT.with_suffix(extension)
        yield (
            f"annotate, {name}",
            lambda u=units, s=source, p=path: senta.load(u).write_annotated(s, p),
            ["annotate", units, source, "-o", path],
        )
    for name, units, phrase, files in (
        ("", given.list, "of the", [given.senta, "--units", given.units]),
        (" a verb (et)", given.verb_list, "vastu võtma", [given.tagged, "--units", given.verbs]),
    ):
        yield f"explain{name}", lambda u=units, p=phrase: u.explain(p), ["explain", *files, phrase]
        yield (
            f"examples{name.replace(' a', ' of a')}",
            lambda u=units, p=phrase: u.examples(p),
            None,
        )
    yield "`--help`", None, ["--help"]


def first_tokens(path, name):
    text = read_text(path)
    (CACHE / name).write_text("".join(re.findall(r"\S+\s+", text[:20_000])[:820]), "utf-8")
    return CACHE / name


def rows(word):
    novels, laws = DATA / "en_novels/b", DATA / "et_laws.txt.xz"
    small = Inputs(
        CACHE / "small", first_tokens(min(novels.iterdir()), "en.txt"), first_tokens(laws, "et.txt")
    )
    large = Inputs(CACHE / "large", novels, laws)
    for both in zip(features(small), features(large), strict=True):
        if word in both[0][0]:
            cells = []
            for (_, call, arguments), rounds in zip(both, (5, 1), strict=True):
                cells.append(best_time(call, rounds) if call else "")
                runs = range(rounds if arguments else 0)
                cells.append(min((measure([*SENTA, *arguments])[0] for _ in runs), default=""))
            yield both[0][0], *cells


if __name__ == "__main__":
    CACHE.mkdir(exist_ok=True)
    header = ["Seconds", "Small, Python", "Small, CLI", "Large, Python", "Large, CLI"]
    print_table(header, rows("".join(sys.argv[1:])))
