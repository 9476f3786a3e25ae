"""Gold lists of annotated corpora, compared by lemmas as the data folder's score.py does."""

import sys
from functools import cache

import numpy as np
from common import DATA, plain

sys.path.append(str(DATA.parent))
import score as scorer


@cache
def lemmas(name):
    return scorer.read_lemmas(plain(f"{name}.conllu"))


@cache
def gold(name):
    return scorer.read_gold(DATA / f"{name}.gold.tsv")


def figures(name, ranked, **options):
    return scorer.score(ranked, options.pop("gold", gold(name)), lemmas=lemmas(name), **options)


def gold_uses(name, phrases, ordered=False):
    """For each phrase: -1 if the gold list lacks it, and 0 if scoring skips it."""
    uses = {}
    for phrase, count in gold(name).items():
        key = scorer.key_of(phrase, ordered, lemmas(name))
        uses[key] = max(count, uses.get(key, 0)) if count and uses.get(key) != 0 else 0
    return np.array([uses.get(scorer.key_of(p, ordered, lemmas(name)), -1) for p in phrases])
