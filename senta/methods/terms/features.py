"""What marks a term, besides the default method's features. docs/terms.md says what each is."""

import numpy as np

from senta._core.arrays import Flags, Floats, Ids, Indices, Records, Singles
from senta._core.survey import Mark, Sort
from senta._core.uses import FEATURES
from senta._core.vocabulary import letter_profile
from senta.corpus.corpus import Corpus
from senta.methods.context.describing import Listed
from senta.methods.context.profiles import Profiles
from senta.methods.ngrams.survey import Surveyor
from senta.methods.terms.nesting import nesting
from senta.ranking.scores import Features
from senta.tagging.tags import UPOS

_SLICES = 32
_SAMPLED_TOKENS = 2_000_000
_TAGS = {  # Those that are told apart, at either end and inside.
    "noun": ("NOUN", "PROPN"),
    "name": ("PROPN",),
    "adjective": ("ADJ",),
    "verb": ("VERB", "AUX"),
    "adverb": ("ADV", "PART"),
    "number": ("NUM", "SYM"),
    "adposition": ("ADP",),
    "determiner": ("DET",),
    "joiner": ("CCONJ", "SCONJ", "PRON"),
}


class _Words:
    """Looks up a figure of each word in the units."""

    def __init__(self, units: Listed) -> None:
        self._ranks, self.sizes = units.words, np.bitwise_count(units.shapes).astype(np.intp)
        self.first = units.words[:, 0]
        self.last = units.words[np.arange(len(self.sizes)), self.sizes - 1]

    def least(self, by_rank: Floats) -> Floats:
        values: Floats = np.where(self._ranks, by_rank[self._ranks], np.inf).min(1)
        return values

    def figures(self, name: str, by_rank: Floats) -> Features:
        """At either end, and the mean."""
        mean = np.where(self._ranks, by_rank[self._ranks], 0).sum(1) / self.sizes
        return {
            f"first_{name}": by_rank[self.first],
            f"last_{name}": by_rank[self.last],
            name: mean,
        }


def as_matrix(general: Singles, own: Features) -> Singles:
    """`general` has the default method's features. Left out are those of gaps, and the profiles of
    single words, by which a model would learn its languages and not their terms."""
    columns = np.arange(general.shape[1], dtype=np.float32)
    by_group = columns.view(FEATURES)
    groups = (
        by_group[name].copy() for name in FEATURES.names or () if name not in ("words", "gap")
    )
    kept = np.concatenate([group.view(np.float32) for group in groups]).astype(np.intp)
    matrix = np.empty((len(general), len(kept) + len(own)), np.float32)
    matrix[:, : len(kept)] = general[:, kept]
    matrix[:, len(kept) :] = np.array([*own.values()], np.float32).T
    return matrix


def of_words(
    corpus: Corpus, profiles: Profiles, units: Listed, rows: Records, glances: Records
) -> Features:
    """Those that need no tags. The weights rely on their order."""
    words, count = _Words(units), units.counts["count"].astype(float)
    ranked = profiles.word_of_code[: len(profiles.word_counts)]
    uses = np.maximum(profiles.word_counts, 1)
    most_documents = np.minimum(count, len(corpus.document_starts) - 1)
    return {
        **_of_nesting(units.words, words.sizes, count),
        "document_share": rows["documents"] / most_documents,
        "capitalised": glances["capitalised"].astype(float),
        **_of_shared_ends(words, count, uses),
        **_of_spelling(corpus, words, ranked, uses),
        **words.figures("bunching", _bunching(corpus, ranked)),
    }


def _of_nesting(ranks: Ids, sizes: Indices, count: Floats) -> Features:
    nested = nesting(ranks, sizes, count)
    return {
        "c_value": np.log1p(np.maximum(nested.c_value(sizes, count), 0)),
        "holders": np.log1p(nested.holders),
        "share_in_commonest_holder": nested.in_commonest_holder / count,
        "share_of_commonest_part": count / np.maximum(nested.commonest_part, count),
    }


def _of_shared_ends(words: _Words, count: Floats, uses: Ids) -> Features:
    """How many units begin or end as this one does, and their share of that word's `uses`."""
    features = {}
    for end, ranks in (("first", words.first), ("last", words.last)):
        share_in_units = np.bincount(ranks, count, len(uses)) / uses
        features[f"units_with_{end}"] = np.log(np.bincount(ranks)[ranks])
        features[f"uses_of_units_with_{end}"] = share_in_units[ranks].clip(0, 2)
    return features


def _of_spelling(corpus: Corpus, words: _Words, ranked: Ids, uses: Ids) -> Features:
    letters, has_digit, _ = letter_profile(corpus.words.lines.take(ranked).data)
    _, _, has_capital = letter_profile(corpus.forms.data)
    log_letters = np.log1p(letters, dtype=float)
    capitalised_uses = np.bincount(corpus.words.of_type, corpus.type_counts * has_capital)
    return {
        **words.figures("letters", log_letters),
        "fewest_letters": words.least(log_letters),
        "most_letters": -words.least(-log_letters),
        **words.figures("capitals", capitalised_uses[ranked] / uses),
        **words.figures("digit", has_digit.astype(float)),
    }


def _bunching(corpus: Corpus, ranked: Ids) -> Floats:
    """By rank, from 0 to 1: how much more unevenly than by chance the word is spread."""
    step, size = len(corpus) // _SAMPLED_TOKENS + 1, len(corpus.words.values)
    slices = np.array_split(corpus.words.of_type[corpus.tokens[::step]], _SLICES)
    counts = np.array([np.bincount(words, minlength=size)[ranked] for words in slices], float)
    total = counts.sum(0)
    pairs_in_one_slice = (counts * (counts - 1)).sum(0)
    by_chance = total * (total - 1) / _SLICES
    excess = np.maximum((pairs_in_one_slice + 1) / (by_chance + 1), 1)
    bunching: Floats = np.log(excess) / np.log(_SLICES)
    return bunching


def of_tags(
    corpus: Corpus,
    surveyor: Surveyor,
    profiles: Profiles,
    units: Listed,
    glances: Records,
    tags: Flags,
) -> Features:
    words, features = _Words(units), {"with_usual_tags": glances["with_usual_tags"].astype(float)}
    last, places = words.sizes - 1, np.arange(tags.shape[1])
    is_inside = (places > 0) & (places < last[:, None])
    for name, members in _TAGS.items():
        has_it = np.isin(tags, [UPOS.index(tag) + 1 for tag in members])
        features[f"first_is_{name}"] = has_it[:, 0] * 1.0
        features[f"last_is_{name}"] = has_it[np.arange(len(tags)), last] * 1.0
        features[f"{name}_inside"] = (has_it & is_inside).sum(1) * 1.0
    for side in ("before", "after"):
        features |= {f"{sort.name.lower()}_{side}": glances[side][:, sort] * 1.0 for sort in Sort}
    tokens, ranked = surveyor.tokens[:-1], profiles.word_of_code[: len(profiles.word_counts)]
    habits = {
        "as_noun": tokens["sort"] == Sort.NOUN,
        "as_name": tokens["tag"] == UPOS.index("PROPN") + 1,
        "as_verb": tokens["marks"] & Mark.PREDICATES > 0,
        "as_plural": tokens["marks"] & Mark.PLURAL > 0,
    }
    for name, types in habits.items():
        uses = np.bincount(corpus.words.of_type, corpus.type_counts * types)[ranked]
        features |= words.figures(name, uses / np.maximum(profiles.word_counts, 1))
    return features
