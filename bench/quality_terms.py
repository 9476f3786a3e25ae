"""The figures for terms in docs/benchmarks.md. Weights never see the domain that they rank.

usage: python bench/quality_terms.py
"""

from functools import cache
from statistics import mean
from unittest.mock import patch

import numpy as np
from common import print_table
from fit_terms import fit
from gold import figures
from term_sets import SETS, corpus

import senta
from senta._core.vocabulary import Vocabulary
from senta.corpus.strings import as_lines
from senta.methods.terms.nesting import nesting

# Justeson and Katz's pattern for English noun phrases, with the adjectives that follow in French.
NOUN_PHRASE = "(ADJ|NOUN|PROPN)* (NOUN|PROPN) ADJ* (ADP DET? (ADJ|NOUN|PROPN)* (NOUN|PROPN) ADJ*)?"


@cache
def model(names, tagged):
    return fit(names, tagged)


def left_out(name, tagged, also_language=False):
    language, domain = name.split("_")
    others = (n for n in SETS if domain not in n and not (also_language and language in n))
    with patch("senta.methods.terms.shipped", return_value=model(tuple(others), tagged)):
        return senta.extract_terms(corpus(name, tagged)).columns()["phrase"]


def by_c_value(name):
    """The classic baseline: noun phrases, by their count less their use inside longer ones."""
    options = {"method": "all", "by": "lemma", "max_gap": 0, "pattern": NOUN_PHRASE}
    units = [*senta.extract(corpus(name, tagged=True), **options)]
    sizes, counts = np.array([(len(unit.words), unit.count) for unit in units]).T
    words = np.zeros((len(units), sizes.max()), np.uint32)
    ids = Vocabulary().add(as_lines(word for unit in units for word in unit.words))
    words[np.arange(sizes.max()) < sizes[:, None]] = ids + 1
    values = nesting(words, sizes, counts * 1.0).c_value(sizes, counts)
    return [units[row].phrase for row in np.argsort(-values, kind="stable")]


LISTS = {
    "terms": lambda name: left_out(name, tagged=True),
    "terms, the language left out too": lambda name: left_out(name, True, also_language=True),
    "terms, with no tags": lambda name: left_out(name, tagged=False),
    "C-value": by_c_value,
}


def rows():
    for title, ranked in LISTS.items():
        scored = [figures(name, ranked(name), ordered=True) for name in SETS]
        for figure in ("ap", "recall"):
            values = [each[figure] for each in scored]
            yield f"{title}, {figure}", *values, mean(values)


if __name__ == "__main__":
    print_table(["List", *(name.partition("/")[2] for name in SETS), "Mean"], rows())
