"""The rows that the clause method lists, and the features by which they are ranked."""

from typing import NamedTuple

import numpy as np

from senta._core.arrays import Floats, Indices, Integers, Mask, Records
from senta._core.phrases import spell
from senta._core.vocabulary import Vocabulary, letter_profile
from senta.methods.clause import rule
from senta.methods.clause.counting import ClauseText, Counts
from senta.methods.verbs.grammar import Grammar
from senta.methods.verbs.method import VerbMethod
from senta.ranking.scores import Features

_NOT_FACTS = ("partner", "verb", "count", "documents")


class _Chosen(NamedTuple):
    """The listed pairs, and then the listed triples."""

    pairs: Mask
    triples: Mask
    first_pair: Indices  # By row: the pair of its verb with the partner that is cited first,
    last_pair: Indices  # and with the one that is cited last.
    mostly_in_triple: Mask  # By pair.

    def column(self, of_pairs: Integers, of_triples: Integers) -> Integers:
        return np.concatenate([of_pairs[self.pairs], of_triples[self.triples]])


def describe(
    grammar: Grammar, text: ClauseText, counts: Counts, method: VerbMethod
) -> tuple[Records, Features]:
    pairs, triples, chosen = counts.pairs, counts.triples, _choose(counts)
    first, last = chosen.first_pair, chosen.last_pair
    is_triple, verb = first != last, pairs["verb"][last]
    partners = np.column_stack([pairs["partner"][first], pairs["partner"][last] * is_triple])
    rows = method.cited(verb, partners[:, : method.max_size - 1])
    count = rows["count"] = chosen.column(pairs["count"], triples["count"])
    rows["documents"] = chosen.column(pairs["documents"], triples["documents"])

    without_verb = chosen.column(text.partner_counts[pairs["partner"]], triples["together"])
    in_both_pairs = pairs["count"][first] + pairs["count"][last]
    without_a_partner = np.where(is_triple, in_both_pairs, text.verb_counts[verb])
    rows["ne"] = count * (2.0 + is_triple) / (without_verb + without_a_partner)
    rows["me"] = count * rows["ne"] / len(grammar.corpus)

    # A triple borrows the facts of its last pair.
    features = {name: values[last] for name, values in _of_pairs(grammar, text, counts).items()}
    features["fuses_with_verb"] *= ~is_triple
    return rows, features | {
        "bias": np.ones(len(rows)),
        "log_count": np.log(count),
        "t_score": np.arcsinh((count - _expected(without_verb, text, verb)) / np.sqrt(count)),
        "document_share": rows["documents"] / np.minimum(count, len(text.document_starts) - 1),
        "share_of_partner": count / (without_verb + 3) * ~is_triple,
        "three_words": is_triple * 1.0,
        "mostly_in_triple": chosen.mostly_in_triple[last] * ~is_triple * 1.0,
        "ends_in_adposition": is_triple * features["is_adposition"],
    }


def _choose(counts: Counts) -> _Chosen:
    triples, pair_rows = counts.triples, _pair_rows(counts)
    is_replaced, mostly_in_triple = np.zeros((2, len(counts.pairs["count"])), bool)
    is_listed = np.zeros(len(triples["count"]), bool)
    for pair in pair_rows:
        accounts_for_it = rule.is_listed_for(triples, counts.pairs["count"][pair])
        is_listed |= accounts_for_it
        mostly_in_triple[pair[accounts_for_it]] = True
        is_replaced[pair[rule.replaces(triples, counts.pairs["count"][pair])]] = True
    as_cited = np.where(rule.second_leads(triples), pair_rows[::-1], pair_rows)
    first, last = (np.concatenate([np.flatnonzero(~is_replaced), p[is_listed]]) for p in as_cited)
    return _Chosen(~is_replaced, is_listed, first, last, mostly_in_triple)


def _pair_rows(counts: Counts) -> Indices:
    """Each triple's pair with its `partner`, and with its `second`. Both are frequent."""
    pairs, triples = counts.pairs, counts.triples
    keys = pairs["partner"].astype(np.int64) << 32 | pairs["verb"]
    order = np.argsort(keys)
    wanted = [triples[p].astype(np.int64) << 32 | triples["verb"] for p in ("partner", "second")]
    return order[np.searchsorted(keys, np.stack(wanted), sorter=order)]


def _of_pairs(grammar: Grammar, text: ClauseText, counts: Counts) -> Features:
    """docs/verbs.md says in words what each feature is."""
    pairs, partners = counts.pairs, counts.partners
    partner, verb, count = pairs["partner"], pairs["verb"], pairs["count"]
    features = {name: pairs[name] / count for name in pairs if name not in _NOT_FACTS}
    row = np.searchsorted(partners["partner"], partner)
    usually = {name: (partners[name] / partners["links"])[row] for name in features}
    for name in ("opens_clause", "before_noun_phrase", "before_another_verb"):
        features[f"usually_{name}"] = usually[name]
        del features[name]

    def over(word: Integers, values: Floats | Mask) -> Floats:
        """For each pair, the sum over all the pairs that share this word of it."""
        return np.bincount(word, values).astype(float, copy=False)[word]

    uses = text.partner_counts[partner]
    surplus = np.maximum(count - 1 - 2 * _expected(uses, text, verb), 0)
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


def _expected(partner_count: Integers, text: ClauseText, verb: Integers) -> Floats:
    """How often the partners would meet this verb if each use chose one verb at random."""
    share: Floats = text.verb_counts[verb] / max(text.verb_counts.sum(), 1)
    return np.multiply(partner_count, share)


def _are_fused(grammar: Grammar, partner: Integers, verb: Integers) -> Mask:
    """Whether the two as one word are a verb lemma: German `aufgeben`, Dutch `op_geven`."""
    words = grammar.words
    lemmas = words.take(np.unique(grammar.lemma[grammar.is_verb])).data.replace(b"_", b"")
    pairs = np.column_stack([partner, verb]).astype("u4")
    shapes = np.full(len(verb), 0b11, np.uint16)
    return Vocabulary(lemmas).find(spell(words.data, words.starts, pairs, shapes, b"")) >= 0
