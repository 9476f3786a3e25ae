"""The annotated corpora that the verb methods are fitted on and scored by."""

import zlib
from dataclasses import dataclass
from functools import cache

import numpy as np
from common import plain
from gold import gold_uses

import senta
from senta.extraction import default_min_count
from senta.methods import VERB_METHODS
from senta.methods.linked.scoring import groups_of
from senta.methods.verbs.profile import load_profile
from senta.ranking.scores import strongest_first
from senta.runtime.resources import Allowance

PARSEME = [f"parsed/{code}" for code in ("bg", "de", "en", "es", "eu", "fa", "fr", "hi", "pl")]
ESTONIAN = "verbs/et_edt"
PARTICLES_ONLY = ["verbs/en_ewt", "verbs/nl_ud"]  # Their gold lists hold no other kind.
FOLDS = 5


@dataclass
class Sample:
    name: str
    rows: np.ndarray
    phrases: list
    features: dict
    groups: np.ndarray
    uses: np.ndarray  # By the gold list: -1 for a row that it lacks, 0 for one that it skips.
    fold: np.ndarray  # By verb.

    def ranked(self, log_odds):
        rows = self.rows.copy()
        rows["score"] = log_odds
        return [self.phrases[row] for row in np.argsort(-strongest_first(rows), kind="stable")]


def language_of(name):
    return name.partition("/")[2][:2]


@cache
def corpus(name):
    return senta.read(plain(f"{name}.conllu"), language=language_of(name))


@cache
def sample(name, method_name):
    """The method clause reads no arcs, so it sees a parsed set as if they were removed."""
    return sample_of(corpus(name), name, method_name)


def sample_of(text, name, method_name):
    settings = dict.fromkeys(["max_size", "partners", "kinds"]) | {
        "distances": 0,
        "profile": load_profile(language_of(name))._asdict(),
        "min_count": default_min_count(len(text)),
    }
    method = VERB_METHODS[method_name].checked(settings)
    search = method.on(text)
    with Allowance().open() as resources:
        candidates = search.find(resources, for_refit=True)
    table = method.table(candidates.parts[0], search.words, None, candidates.texts)
    phrases = table.phrases().tolist()
    return Sample(
        name,
        table.rows,
        phrases,
        candidates.features,
        groups_of(table.rows["kind"] - 1, candidates.features),
        gold_uses(name, phrases),
        np.array([fold_of(verb) for verb in method.heads(table).tolist()]),
    )


def fold_of(verb):
    return zlib.crc32(verb.encode()) % FOLDS
