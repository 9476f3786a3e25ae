"""What an expression governs: the adpositions and cases of the verb's other dependents."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from senta._core import frames
from senta._core.arrays import Ids, Mask, Records
from senta._core.layout import WORD_BITS
from senta._core.linker import FARTHEST, Trait
from senta._core.sights import Fact, observe
from senta.methods.linked.frames import Job
from senta.methods.verbs.grammar import Grammar


def governed(job: Job, grammar: Grammar, keys: Ids, ids: Ids) -> Counter[str]:
    """How many uses of a verb, ids[0], with its partners have each. A case is named as Universal
    Dependencies names it, as in `Case=Ela`. The nominative is a subject's, and is left out.
    `keys` pool a contraction with its adposition."""
    text, counts = job.text, Counter[str]()
    names, words = _names(grammar, keys, text.roles["traits"][:-1])
    roles = text.roles.copy()
    roles["partner"][:-1], roles["prefix"], roles["only_with"] = words, 0, 0
    matcher, linker = text.matcher(ids[:1], ids[None, 1:]), text.with_roles(roles).linker
    for starts in text.stretches(1):
        matches = matcher.find_pooled(text.linker, starts, True)
        verbs, members = _round_the_verb(text.types, text.roles["verb"] == ids[0], matches)
        links, _ = frames.link(linker, verbs)
        sights = observe(linker, links, job.order.postpositions, job.order.verb_last)
        use = np.cumsum(links["word"] == 0)[links["word"] > 0] - 1
        links, sights = links[links["word"] > 0], sights[links["word"] > 0]
        is_case = links["word"] > len(grammar.words)
        is_complement = np.where(
            is_case,
            (sights["outer"][:, Fact.IS_GOVERNED] == 0) & ~_modifies_a_noun(sights["facts"]),
            sights["outer"][:, Fact.GOVERNS] > 0,
        )
        is_complement &= links["members"] & members[use] == 0
        is_complement &= ~is_case | (links["needs"] == 0)
        if text.trees:
            is_complement &= links["needs"] & ~members[use] == 0
        pairs = np.unique(np.column_stack([use, links["word"]])[is_complement], axis=0)
        for word, uses in zip(*np.unique(pairs[:, 1], return_counts=True), strict=True):
            counts[names.get(word) or grammar.words[word]] += int(uses)
    return counts


def _names(grammar: Grammar, keys: Ids, traits: Ids) -> tuple[dict[int, str], Ids]:
    """Numbers for the cases, after those of the words, and each type's adposition or case."""
    cases = {f for _, features in grammar.analyses for f in features if f.startswith("Case=")}
    names = dict(enumerate(sorted(cases - {"Case=Nom"}), len(grammar.words) + 1))
    words = keys[grammar.form] * (traits & Trait.ADPOSITION > 0)
    for number, case in names.items():
        words[(traits & Trait.NOMINAL > 0) & grammar.marked(case)] = number
    return names, words


def _modifies_a_noun(facts: NDArray[np.uint64]) -> Mask:
    """As far as tags alone tell."""
    both = np.uint64(1 << Fact.IN_GENITIVE | 1 << Fact.BEFORE_NOUN_PHRASE)
    modifies: Mask = facts & both == both
    return modifies


def _round_the_verb(types: Ids, is_the_verb: Mask, matches: Records) -> tuple[Ids, Ids]:
    """Each match's verb, and its members as linker.pxd lays them out."""
    offsets = np.arange(2 * FARTHEST + 1)
    is_member = matches["members"][:, None] >> offsets & 1 > 0
    tokens = types[(matches["start"][:, None] + offsets) * is_member] & WORD_BITS
    # The verb is within FARTHEST of each member, which tells it from a partner of its lemma.
    last = np.frexp(matches["members"])[1][:, None] - 1
    may_be = is_member & is_the_verb[tokens] & (offsets <= FARTHEST) & (offsets >= last - FARTHEST)
    offset = np.argmax(may_be, axis=1).astype(np.uint32)
    return matches["start"] + offset, matches["members"] << (FARTHEST - offset)
