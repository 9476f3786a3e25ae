"""The verb figures in docs/benchmarks.md. Weights never see the rows that they are scored on.

usage: python bench/quality.py
"""

import re
from statistics import mean
from unittest.mock import patch

from common import DATA, plain, print_table
from fit_weights import fit
from gold import figures, gold
from verb_sets import ESTONIAN, FOLDS, PARSEME, corpus, fold_of, language_of

import senta

FIGURES = ("rows", "recall", "p_at_100", "p_at_1000", "ap")
NOVELS, FIRST_ROWS = "parsed/en_novels", 3000


def ranked(source, model, **options):
    with patch("senta.methods.linked.scoring.shipped", return_value=model):
        return senta.extract_verbs(source, **options)


def phrases(units):
    return [unit.phrase for unit in units]


def cross_validated(source, models, **options):
    """Each fold's verbs are ranked by weights fitted on the other folds."""
    rows = []
    for fold, model in enumerate(models):
        units = ranked(source, model, method="clause", **options)
        rows += [unit for unit in units if fold_of(unit.words[-1]) == fold]
    return phrases(sorted(rows, key=lambda unit: -unit.score))


def raw_text(name):
    """The treebank as running text, rebuilt from FORM and SpaceAfter."""
    rows = re.findall(r"(?m)^\d+\t([^\t]+)\t.*\t(.*)$", plain(f"{name}.conllu").read_text("utf-8"))
    return "".join(form + " " * ("SpaceAfter=No" not in misc) for form, misc in rows)


def languages_left_out():
    for method in ("syntax", "clause"):
        scored = []
        for name in PARSEME:
            units = ranked(corpus(name), fit(method, without=language_of(name)), method=method)
            scored.append(figures(name, phrases(units)))
        for figure in ("ap", "recall"):
            values = [each[figure] for each in scored]
            yield f"{method}, {figure}", *values, round(mean(values), 4)


def is_long(phrase):
    return len(phrase.split()) > 2


def estonian():
    edt, models = corpus(ESTONIAN), [fit("clause", "et", without_fold=f) for f in range(FOLDS)]
    senva = phrases(senta.extract_verbs(edt, method="senva"))
    yield "senva", figures(ESTONIAN, senva)
    yield "senva, used 4 times or more", figures(ESTONIAN, senva, min_attested=4)
    listed = cross_validated(edt, models)
    yield "clause", figures(ESTONIAN, listed)
    long_gold = {phrase: uses for phrase, uses in gold(ESTONIAN).items() if is_long(phrase)}
    yield "clause, three words or more", figures(ESTONIAN, filter(is_long, listed), gold=long_gold)
    half = DATA / "verbs/et_lexicon_half.txt"
    with_half, known = cross_validated(edt, models, lexicon=half), half.read_text("utf-8")
    yield "clause, half the lexicon known", figures(ESTONIAN, with_half, known=known.splitlines())
    raw = senta.read([raw_text(ESTONIAN)], language="et")
    yield "clause, from raw text", figures(ESTONIAN, cross_validated(raw, models))


def novels():
    """With the shipped weights, which were not fitted to these gold lists."""
    listed = phrases(senta.extract_verbs(corpus(NOVELS)))
    yield "en_novels", figures(NOVELS, listed, min_attested=5)
    first, nouns = listed[:FIRST_ROWS], gold(f"{NOVELS}_nouns")
    yield "en_novels, nouns in the first rows", figures(NOVELS, first, gold=nouns, min_attested=5)


if __name__ == "__main__":
    print_table(["Left out", *map(language_of, PARSEME), "Mean"], languages_left_out())
    rows = ((title, *map(found.get, FIGURES)) for title, found in (*estonian(), *novels()))
    print_table(["List", *FIGURES], rows)
