"""Why the clause method listed an expression or not."""

import numpy as np

from senta._core.arrays import Ids, Mask
from senta.engine.explain import Explanation, too_rare
from senta.methods.clause import rule
from senta.methods.clause.counting import ClauseText, Links, Tally
from senta.methods.verbs.search import VerbSearch
from senta.runtime.resources import Resources


def verdict(
    search: VerbSearch, text: ClauseText, phrase: str, ids: Ids, resources: Resources
) -> Explanation:
    verb, *partners = ids.tolist()
    links = [Links(text, partner, partner + 1, 1, "all") for partner in partners]
    pairs = [_only(pairs := each.pairs({}), pairs["verb"] == verb) for each in links]
    pair_counts = [int(pair["count"].sum()) for pair in pairs]
    triples = _only(triples := links[0].triples(), triples["verb"] == verb)
    if len(partners) == 1:
        count = pair_counts[0]
        sub_counts = [text.verb_counts[verb], text.partner_counts[partners[0]]]
    else:
        triples = _only(triples, triples["second"] == partners[1])
        count, sub_counts = int(triples["count"].sum()), [*pair_counts, triples["together"].sum()]
    ne = count * len(sub_counts) / max(int(sum(sub_counts)), 1)
    figures = phrase, count, ne, ne * count / len(search.corpus)
    if count < search.method.min_count:
        reason, why = too_rare(search.method.min_count)
        if (near := search.uses(ids, False, resources)) > count:
            why += (
                f" Its words stand near each other {near:,} times, but the other times a clause "
                "boundary parts them, or a word is tagged as no partner."
            )
        return Explanation(*figures, reason, why)
    if len(partners) == 1:
        return Explanation(*figures, *_of_pair(search, triples, count))
    uses, partner = min(zip(pair_counts, partners, strict=True))
    shorter = _cite(search, verb, [partner])
    share = f"it accounts for {count:,} of the {uses:,} uses of '{shorter}'"
    if rule.is_listed_for(triples, np.array(uses))[0]:
        return Explanation(*figures, "elected", f"{share}.")
    why = f"beaten; {share}, and needs over two thirds."
    return Explanation(*figures, "beaten", why, shorter, 1 - count / uses)


def _of_pair(
    search: VerbSearch, triples: Tally, count: int
) -> tuple[str, str, str | None, float | None]:
    is_frequent = triples["count"] >= search.method.min_count
    is_rival = is_frequent & rule.replaces(triples, np.array(count))
    if search.method.max_size < 3 or not is_rival.any():
        return "elected", "no longer expression replaces it.", None, None
    best = np.lexsort((triples["second"], -triples["side_by_side"] * is_rival))[0]
    partners = [triples["partner"][best], triples["second"][best]]
    uses = int(triples["count"][best])
    if rule.second_leads(triples)[best]:
        partners.reverse()
    rival = _cite(search, triples["verb"][best], partners)
    why = f"beaten by '{rival}', which accounts for {uses:,} of its {count:,} uses."
    return "beaten", why, rival, uses / count


def _only(tally: Tally, rows: Mask) -> Tally:
    return {name: column[rows] for name, column in tally.items()}


def _cite(search: VerbSearch, verb: int, partners: list[int]) -> str:
    ids = [verb, *partners] if search.method.verb_is_first else [*partners, verb]
    return " ".join(search.words[word] for word in ids)
