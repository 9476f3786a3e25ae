"""The quality figures in docs/benchmarks.md. Weights never see the verbs that they are scored on.

usage: python bench/quality.py [FOLDER]   (which receives each ranked list as TSV)
"""

import re
import sys
from pathlib import Path

from common import CACHE, DATA, plain, print_table
from fit_weights import FOLDS, SETS, as_toml, corpus, fold_of, neutral_weights, own_weights

import senta

FIGURES = ("rows", "recall", "p_at_100", "p_at_1000", "p_at_80_recall", "ap")


def ranked(source, weights, **options):
    profile = CACHE / "profile.toml"
    profile.write_text(f"[weights]\n{as_toml(weights)}", "utf-8")
    return senta.extract_verbs(source, profile=profile, **options)


def cross_validated(name, source, **options):
    """Each fold's verbs are ranked by weights fitted on the other folds."""
    verb, rows = -1 if name == "et_edt" else 0, []
    for fold in range(FOLDS):
        units = ranked(source, own_weights(name, fold), partners=SETS[name][1], **options)
        rows += [unit for unit in units if fold_of(unit.words[verb]) == fold]
    return [unit.phrase for unit in sorted(rows, key=lambda unit: -unit.score)]


def raw_text(name):
    """The treebank as running text, rebuilt from FORM and SpaceAfter."""
    rows = re.findall(
        r"(?m)^\d+\t([^\t]+)\t.*\t(.*)$", plain(f"verbs/{name}.conllu").read_text("utf-8")
    )
    return "".join(form + " " * ("SpaceAfter=No" not in misc) for form, misc in rows)


def lists():
    """A title, the ranked phrases, the gold file and the options of scoring."""
    gold = {name: DATA / f"verbs/{name}.gold.tsv" for name in SETS}
    edt, half = corpus("et_edt"), DATA / "verbs/et_lexicon_half.txt"
    senva = senta.extract_verbs(edt, method="senva")
    yield "et_edt senva", senva, gold["et_edt"], {}
    yield "et_edt senva, used 4 times or more", senva, gold["et_edt"], {"min_attested": 4}
    yield "et_edt clause", cross_validated("et_edt", edt), gold["et_edt"], {}
    with_half = cross_validated("et_edt", edt, lexicon=half)
    yield "et_edt clause, half the lexicon known", with_half, gold["et_edt"], {"known": half}
    raw = senta.read([raw_text("et_edt")], language="et")
    yield "et_edt clause, from raw text", cross_validated("et_edt", raw), gold["et_edt"], {}
    yield "en_ewt clause", cross_validated("en_ewt", corpus("en_ewt")), gold["en_ewt"], {}
    for name, (_, partners, _) in SETS.items():
        units = ranked(corpus(name), neutral_weights(without=name), partners=partners)
        yield f"{name} neutral weights from the other three", units, gold[name], {}


def rows(folder):
    for title, units, gold, options in lists():
        if folder:
            phrases = [getattr(unit, "phrase", unit) for unit in units]
            path = Path(folder, re.sub(r"\W+", "_", title) + ".tsv")
            path.write_text("\n".join(["phrase", *phrases, ""]), "utf-8")
        figures = senta.evaluate(units, gold, **options)
        yield title, *(figures[name] for name in FIGURES)


if __name__ == "__main__":
    CACHE.mkdir(exist_ok=True)
    print_table(["List", *FIGURES], rows(sys.argv[1] if sys.argv[1:] else None))
