"""What an expression governs: the adpositions and cases of the verb's other dependents."""

import numpy as np
from numpy.typing import NDArray

from senta._core import frames
from senta._core.arrays import Ids, Indices, Mask, Records
from senta._core.layout import WORD_BITS
from senta._core.linker import FARTHEST, Trait
from senta._core.sights import Fact, observe
from senta.corpus.strings import Lines, as_lines
from senta.methods.base import Describer
from senta.methods.linked.frames import Job
from senta.methods.linked.text import LinkedText
from senta.methods.verbs.grammar import Grammar


def governed(job: Job, grammar: Grammar, keys: Ids, verb_of_unit: Indices) -> Describer:
    """Each match's complements, each of them once. A case is named as Universal Dependencies
    names it, as in `Case=Ela`. The nominative is a subject's, and is left out.
    `keys` pool a contraction with its adposition."""
    text = job.text
    names, words = _names(grammar, keys, text.roles["traits"][:-1])
    roles = text.roles.copy()
    roles["partner"][:-1], roles["prefix"], roles["only_with"] = words, 0, 0
    linker = text.with_roles(roles).linker

    def describe(matches: Records) -> tuple[Ids, Lines]:
        verbs, members = _round_the_verb(text, verb_of_unit[matches["unit"]], matches)
        links, _ = frames.link(linker, verbs)
        sights = observe(linker, links, job.order.postpositions, job.order.verb_last)
        use = np.cumsum(links["word"] == 0)[links["word"] > 0] - 1
        links, sights = links[links["word"] > 0], sights[links["word"] > 0]
        is_case = links["word"] >= len(grammar.words)
        is_complement = np.where(
            is_case,
            (sights["outer"][:, Fact.IS_GOVERNED] == 0) & ~_modifies_a_noun(sights["facts"]),
            sights["outer"][:, Fact.GOVERNS] > 0,
        )
        is_complement &= links["members"] & members[use] == 0
        is_complement &= ~is_case | (links["needs"] == 0)
        if text.trees:
            is_complement &= links["needs"] & ~members[use] == 0
        pairs = np.unique((use << 32 | links["word"])[is_complement])
        return matches["unit"][pairs >> 32], names.take(pairs.astype(np.uint32))

    return describe


def _names(grammar: Grammar, keys: Ids, traits: Ids) -> tuple[Lines, Ids]:
    """The words followed by the cases, and each type's adposition or case among them."""
    features = {f for _, features in grammar.analyses for f in features}
    cases = sorted(f for f in features if f.startswith("Case=") and f != "Case=Nom")
    words = keys[grammar.form] * (traits & Trait.ADPOSITION > 0)
    for number, case in enumerate(cases, len(grammar.words)):
        words[(traits & Trait.NOMINAL > 0) & grammar.marked(case)] = number
    return Lines(grammar.words.data + as_lines(cases)), words


def _modifies_a_noun(facts: NDArray[np.uint64]) -> Mask:
    """As far as tags alone tell."""
    both = np.uint64(1 << Fact.IN_GENITIVE | 1 << Fact.BEFORE_NOUN_PHRASE)
    modifies: Mask = facts & both == both
    return modifies


def _round_the_verb(text: LinkedText, verbs: Indices, matches: Records) -> tuple[Ids, Ids]:
    """Each match's verb, and its members as linker.pxd lays them out."""
    offsets = np.arange(2 * FARTHEST + 1)
    is_member = matches["members"][:, None] >> offsets & 1 > 0
    tokens = text.types[(matches["start"][:, None] + offsets) * is_member] & WORD_BITS
    # The verb is within FARTHEST of each member, which tells it from a partner of its lemma.
    last = np.frexp(matches["members"])[1][:, None] - 1
    is_the_verb = text.roles["verb"][tokens] == verbs[:, None]
    may_be = is_member & is_the_verb & (offsets <= FARTHEST) & (offsets >= last - FARTHEST)
    offset = np.argmax(may_be, axis=1).astype(np.uint32)
    return matches["start"] + offset, matches["members"] << (FARTHEST - offset)
