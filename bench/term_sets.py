"""ACTER's six sets, which the ranking of terms is fitted on and scored by."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from common import plain
from gold import gold_uses

import senta
from senta.extraction import default_min_count
from senta.methods.terms import Terms
from senta.runtime.resources import Allowance
from senta.table import UnitTable

DOMAINS = ("corp", "equi", "wind")
SETS = [f"terms/{language}_{domain}" for language in ("en", "fr") for domain in DOMAINS]


@dataclass
class Sample:
    features: np.ndarray
    uses: np.ndarray  # By the gold list: -1 for a row that it lacks, 0 for one that it skips.


@cache
def corpus(name, tagged):
    """Without tags it has the same tokens, sentences and documents."""
    text = senta.read(plain(f"{name}.conllu"), language=name.partition("/")[2][:2])
    if tagged:
        return text
    return replace(text, types=text.forms, arcs=None)


@cache
def sample(name, tagged):
    text, by = corpus(name, tagged), "usual lemma" if tagged else "word"
    settings = {"window": 10, "max_gap": 0, "max_size": 6, "measure": "me", "pattern": None}
    method = Terms.checked(settings | {"by": by, "min_count": default_min_count(len(text))})
    search = method.on(text.counted_by(by))
    with Allowance().open() as resources:
        described = search.describe(resources)
    phrases = UnitTable(described.rows, search.words).phrases().tolist()
    return Sample(described.features, gold_uses(name, phrases, ordered=True))
