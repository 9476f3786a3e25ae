"""What surrounds each link between a verb and a partner: the evidence that the ranking weighs."""

import numpy as np
from numpy.typing import NDArray

from senta._core.arrays import Ids, Mask
from senta._core.layout import MAX_OFFSET, WORD_BITS
from senta.methods.verbs.grammar import Grammar

# A type's traits, as bits.
BOUNDARY, VERB, ADVERB, ADPOSITION, ADJECTIVE, REFLEXIVE = (1 << bit for bit in range(6))
IN_NOUN_PHRASE, MODIFIER, GENITIVE, OBJECT_CASE, GOAL_CASE = (1 << bit for bit in range(6, 11))


def traits(grammar: Grammar) -> NDArray[np.uint16]:
    tagged, marked = grammar.tagged, grammar.marked
    masks = {
        BOUNDARY: grammar.ends_clause,
        VERB: grammar.is_verb,
        ADVERB: tagged("ADV", "PART", "X"),
        ADPOSITION: tagged("ADP"),
        ADJECTIVE: tagged("ADJ"),
        REFLEXIVE: grammar.is_reflexive,
        IN_NOUN_PHRASE: tagged("NOUN", "PROPN", "NUM", "DET", "ADJ", "PRON"),
        MODIFIER: tagged("ADJ", "DET") | marked("Case=Gen"),
        GENITIVE: marked("Case=Gen"),
        OBJECT_CASE: marked("Case=Par", "Case=Acc") & ~tagged("PRON"),
        GOAL_CASE: marked("Case=Ill", "Case=Add", "Case=All", "Case=Tra") & ~grammar.is_verb,
    }
    bits = np.zeros(len(grammar.form), np.uint16)
    for bit, mask in masks.items():
        bits |= mask * np.uint16(bit)
    return bits


def observe(text: Ids, traits_of_type: NDArray[np.uint16], links: Ids) -> dict[str, Mask]:
    """Yes-or-no facts about the partner of each link."""
    position, verb, nearest = links.T.astype(np.intp)
    offset = position - verb
    here, following = text[position], text[position + 1]
    partner = traits_of_type[here & WORD_BITS]
    before = np.where(here > WORD_BITS, BOUNDARY, traits_of_type[text[position - 1] & WORD_BITS])
    is_last = (following > WORD_BITS) | (position + 1 == len(text) - MAX_OFFSET)
    after = np.where(is_last, BOUNDARY, traits_of_type[following & WORD_BITS])
    is_particle = partner & (ADVERB | ADPOSITION) > 0
    return {
        "is_adverb": partner & ADVERB > 0,
        "is_adposition": partner & ADPOSITION > 0,
        "is_adjective": partner & ADJECTIVE > 0,
        "is_verb": partner & VERB > 0,
        "is_reflexive": partner & REFLEXIVE > 0,
        "in_object_case": partner & OBJECT_CASE > 0,
        "in_goal_case": partner & GOAL_CASE > 0,
        "is_modified": ~is_particle & (before & MODIFIER > 0),
        "follows_genitive": is_particle & (before & GENITIVE > 0),
        "verb_is_nearest": nearest > 0,
        "just_before_verb": offset == -1,
        "just_after_verb": offset == 1,
        "in_particle_slot": (offset == -1) | (offset > 0) & (after & BOUNDARY > 0),
        "opens_clause": before & BOUNDARY > 0,
        "before_adposition": after & ADPOSITION > 0,
        "before_noun_phrase": after & IN_NOUN_PHRASE > 0,
        "before_another_verb": (after & VERB > 0) & (offset != -1),
    }
