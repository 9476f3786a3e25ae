"""The clause method's chosen expressions, with the features by which they are ranked."""

from dataclasses import dataclass

import numpy as np

from senta._core.arrays import Floats, Ids, Mask
from senta._core.layout import Array
from senta._core.phrases import spell
from senta._core.vocabulary import Vocabulary, letter_profile
from senta.runtime.resources import Resources
from senta.runtime.runners import resilient
from senta.verbs import clause
from senta.verbs.clause import Clauses, Columns, Counts
from senta.verbs.grammar import Grammar
from senta.verbs.rows import cited
from senta.verbs.settings import VerbSearch

_NOT_FACTS = ("partner", "verb", "count", "documents")
_BYTES_PER_CANDIDATE = 600  # Mostly its features.


@dataclass(frozen=True)
class Candidates:
    rows: Array
    features: dict[str, Floats]

    def scores(self, weights: dict[str, float]) -> Floats:
        """Log odds of being a dictionary entry."""
        return sum((w * self.features[n] for n, w in weights.items()), np.zeros(len(self.rows)))


def find(grammar: Grammar, search: VerbSearch, resources: Resources) -> Candidates:
    clauses = Clauses.of(grammar, search.partners, resources)
    counts = resilient(lambda: clause.count(clauses, search, resources))
    most = len(counts.pairs["count"]) + len(counts.triples["count"])
    resources.store.require(most * _BYTES_PER_CANDIDATE, f"Ranking {most:,} candidates")
    pairs, within = counts.pairs, clause.pairs_within(counts)
    kept_pairs, kept_triples, in_triple = clause.choose(counts, within)
    triples = {name: column[kept_triples] for name, column in counts.triples.items()}
    within = within[kept_triples]
    # Partners are cited in their commoner order, and a triple borrows the facts of its last.
    backwards = 2 * triples["in_order"] < triples["count"]
    within[backwards] = within[backwards, ::-1]
    pair = np.concatenate([np.flatnonzero(kept_pairs), within[:, 1]])
    is_triple = np.arange(len(pair)) >= kept_pairs.sum()

    def column(of_pairs: Array, of_triples: Array) -> Array:
        return np.concatenate([of_pairs[kept_pairs], of_triples])

    verb, last = pairs["verb"][pair], pairs["partner"][pair]
    first = column(pairs["partner"], pairs["partner"][within[:, 0]])
    partners = np.column_stack([first, last * is_triple])[:, : search.max_size - 1]
    rows = cited(verb, partners, search)
    count = rows["count"] = column(pairs["count"], triples["count"])
    rows["documents"] = column(pairs["documents"], triples["documents"])
    without_verb = column(clauses.partner_counts[pairs["partner"]], triples["together"])
    others = column(clauses.verb_counts[pairs["verb"]], pairs["count"][within].sum(1))
    rows["ne"] = count * (2.0 + is_triple) / (without_verb + others)
    rows["me"] = count * rows["ne"] / len(grammar.corpus)

    features = {name: values[pair] for name, values in _of_pairs(grammar, clauses, counts).items()}
    features["fuses_with_verb"] *= ~is_triple
    features |= {
        "bias": np.ones(len(rows)),
        "log_count": np.log(count),
        "t_score": np.arcsinh((count - _expected(without_verb, clauses, verb)) / np.sqrt(count)),
        "document_share": rows["documents"] / np.minimum(count, len(clauses.document_starts) - 1),
        "share_of_partner": count / (without_verb + 3) * ~is_triple,
        "three_words": is_triple * 1.0,
        "mostly_in_triple": in_triple[pair] * ~is_triple * 1.0,
        "ends_in_adposition": is_triple * features["is_adposition"],
    }
    return Candidates(rows, features)


def _of_pairs(grammar: Grammar, clauses: Clauses, counts: Counts) -> Columns:
    """docs/verbs.md says in words what each feature is."""
    pairs, partners = counts.pairs, counts.partners
    partner, verb, count = pairs["partner"], pairs["verb"], pairs["count"]
    features = {name: pairs[name] / count for name in pairs if name not in _NOT_FACTS}
    row = np.searchsorted(partners["partner"], partner)
    usually = {name: (partners[name] / partners["links"])[row] for name in features}
    for name in ("opens_clause", "before_noun_phrase", "before_another_verb"):
        features[f"usually_{name}"] = usually[name]
        del features[name]

    def over(word: Array, values: Array) -> Array:
        """For each pair, the sum over all the pairs that share this word of it."""
        return np.bincount(word, values)[word]

    uses = clauses.partner_counts[partner]
    surplus = np.maximum(count - 1 - 2 * _expected(uses, clauses, verb), 0)
    choosy = (over(partner, surplus) - surplus) / (uses + 5)
    is_particle = features["is_adverb"] + features["is_adposition"]
    as_adposition = grammar.total(grammar.form * grammar.tagged("ADP"))[partner]
    # A preposition is no separable prefix (Spanish `contener`), and one that stood just before
    # its verb would have been written with it (German `zu sehen` is not `zusehen`).
    separable = (1 - usually["before_noun_phrase"]) * (1 - features["just_before_verb"])
    in_slot = usually["in_particle_slot"]
    return features | {
        "log_count_as_nearest": np.log1p(pairs["verb_is_nearest"]),
        "fuses_with_verb": _are_fused(grammar, partner, verb) * separable,
        "partner_is_choosy": choosy,
        "particle_is_choosy": is_particle * choosy,
        "particle_usually_in_slot": is_particle * in_slot,
        "adverb_is_also_adposition": features["is_adverb"] * (as_adposition > 0.03 * uses),
        "log_partner_length": np.log(letter_profile(grammar.words.take(partner).data)[0]),
        "log_partners_of_verb": np.log1p(over(verb, (surplus > 0) & (in_slot > 0.5))),
        "verb_is_auxiliary": grammar.among(verb, grammar.profile.auxiliaries) * 1.0,
    }


def _expected(partner_count: Array, clauses: Clauses, verb: Array) -> Array:
    """How often the partners would meet this verb if each use chose one verb at random."""
    share: Array = clauses.verb_counts[verb] / max(clauses.verb_counts.sum(), 1)
    return np.multiply(partner_count, share)


def _are_fused(grammar: Grammar, partner: Ids, verb: Ids) -> Mask:
    """Whether the two as one word are a verb lemma: German `aufgeben`, Dutch `op_geven`."""
    words = grammar.words
    lemmas = words.take(np.unique(grammar.lemma[grammar.is_verb])).data.replace(b"_", b"")
    pairs, shapes = np.column_stack([partner, verb]), np.full(len(verb), 0b11, np.uint16)
    return Vocabulary(lemmas).find(spell(words.data, words.starts, pairs, shapes, b"")) >= 0
