"""Why a verb expression was listed or not."""

from dataclasses import dataclass

import numpy as np

from senta._core.arrays import Ids
from senta._core.clauses import find_links
from senta._core.layout import Array
from senta._core.match import Matcher
from senta.corpus.strings import as_lines
from senta.engine.explain import Explanation, too_rare
from senta.runtime.resources import Resources
from senta.verbs import clause
from senta.verbs.clause import LIMIT, Clauses
from senta.verbs.grammar import Grammar
from senta.verbs.rows import pooled_pattern
from senta.verbs.senva_explain import SenvaExplainer
from senta.verbs.settings import VerbSearch


def verb_first(words: list[str], grammar: Grammar, search: VerbSearch) -> Ids:
    """The ids of a phrase's words, or 0. The verb is the verb lemma nearest its usual place."""
    ids = np.maximum(grammar.vocabulary.find(as_lines(words)), 0).astype(np.uint32)
    order = np.arange(len(ids))[:: 1 if search.profile.verb_position == "first" else -1]
    verb = order[np.argmax(np.isin(ids[order], grammar.lemma[grammar.is_verb]))]
    return np.insert(np.delete(ids, verb), 0, ids[verb])


@dataclass(frozen=True)
class _Pair:
    """A verb with one partner. The arrays count second partners, by word."""

    count: int
    seconds: Array
    seconds_before: Array
    seconds_beside: Array
    with_any_verb: Array


class VerbExplainer:
    def __init__(self, grammar: Grammar, search: VerbSearch, resources: Resources) -> None:
        self._grammar, self._search = grammar, search
        self._clauses = Clauses.of(grammar, search.partners, resources)
        if search.method == "senva":
            self._by_senva = SenvaExplainer(grammar, search, resources).explain

    def explain(self, words: list[str]) -> Explanation:
        """The corpus must have each of the words."""
        phrase, ids = " ".join(words), verb_first(words, self._grammar, self._search)
        if not self._clauses.verb_counts[ids[0]]:
            return Explanation(
                phrase, 0, 0.0, 0.0, "filtered", "filtered; no word is a verb lemma."
            )
        usable = self._clauses.partner_counts[ids[1:]] > 0
        if self._search.method == "senva":
            usable |= self._clauses.verb_counts[ids[1:]] > 0
        if not usable.all():
            word = self._grammar.words[ids[1:][~usable][0]]
            why = f"filtered; '{word}' is no partner, by its part of speech or by the profile."
            return Explanation(phrase, len(self._uses(ids)), 0.0, 0.0, "filtered", why)
        if len(ids) > self._search.max_size:
            why = f"too long; max_size is {self._search.max_size}."
            return Explanation(phrase, len(self._uses(ids)), 0.0, 0.0, "too long", why)
        if self._search.method == "senva":
            return self._by_senva(phrase, ids)
        return self._by_clause(phrase, ids)

    def _uses(self, ids: Ids, in_clause: bool = True) -> Array:
        """The matches of a verb, ids[0], with the other words, whatever their tags."""
        roles = self._grammar.roles(self._grammar.form, in_clause)
        matcher = Matcher(*pooled_pattern(ids[:1], ids[None, 1:]), len(self._grammar.words))
        starts = self._grammar.corpus.sentence_starts
        return matcher.find_pooled(self._clauses.text, starts, True, roles, LIMIT)

    def _by_clause(self, phrase: str, ids: Ids) -> Explanation:
        clauses, search, (verb, *partners) = self._clauses, self._search, ids.tolist()
        pairs = [self._pair(verb, partner) for partner in partners]
        if len(partners) == 1:
            count = pairs[0].count
            subs = [clauses.verb_counts[verb], clauses.partner_counts[partners[0]]]
        else:
            count = int(pairs[0].seconds[partners[1]])
            subs = [pairs[0].count, pairs[1].count, pairs[0].with_any_verb[partners[1]]]
        ne = count * len(subs) / max(int(sum(subs)), 1)
        figures = phrase, count, ne, ne * count / len(self._grammar.corpus)
        if count < search.min_count:
            reason, why = too_rare(search.min_count)
            if (near := len(self._uses(ids, in_clause=False))) > count:
                why += (
                    f" Its words stand near each other {near:,} times, but the other times a "
                    "clause boundary parts them, or a word is tagged as no partner."
                )
            return Explanation(*figures, reason, why)
        if len(partners) == 1:
            beside = pairs[0].seconds_beside * (pairs[0].seconds >= search.min_count)
            second = int(beside.argmax())
            if search.max_size < 3 or not clause.accounts_for(beside[second], count):
                return Explanation(*figures, "elected", "no longer expression replaces it.")
            longer = int(pairs[0].seconds[second])
            # As in the list: the commoner order, and on a tie the lower id first.
            leads = (2 * pairs[0].seconds_before[second], partners[0]) > (longer, second)
            rival = self._cite(verb, [second, *partners] if leads else [*partners, second])
            why = f"beaten by '{rival}', which accounts for {longer:,} of its {count:,} uses."
            return Explanation(*figures, "beaten", why, rival, longer / count)
        uses, partner = min(zip(subs, partners, strict=False))
        shorter = self._cite(verb, [partner])
        share = f"it accounts for {count:,} of the {uses:,} uses of '{shorter}'"
        if clause.accounts_for(count, uses):
            return Explanation(*figures, "elected", f"{share}.")
        why = f"beaten; {share}, and needs over two thirds."
        return Explanation(*figures, "beaten", why, shorter, 1 - count / uses)

    def _pair(self, verb: int, partner: int) -> _Pair:
        clauses = self._clauses
        positions = clauses.partner_positions(partner, partner + 1)
        links, seconds = find_links(clauses.text, clauses.roles, LIMIT, positions, True, False)
        with_verb = clauses.at(links[:, 1], "verb") == verb
        words, chosen = clauses.at(seconds[:, 1], "partner"), with_verb[seconds[:, 0]]
        apart = seconds[:, 1].astype(np.int64) - links[seconds[:, 0], 0]
        kinds = (chosen, chosen & (apart < 0), chosen & (abs(apart) == 1), slice(None))
        tallies = (np.bincount(words[k], minlength=len(clauses.partner_counts)) for k in kinds)
        return _Pair(int(with_verb.sum()), *tallies)

    def _cite(self, verb: int, partners: list[int]) -> str:
        first = self._search.profile.verb_position == "first"
        ids = [verb, *partners] if first else [*partners, verb]
        return " ".join(self._grammar.words[word] for word in ids)
