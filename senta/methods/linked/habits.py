"""How each verb and each partner behaves over all its links."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from senta._core.arrays import Ids
from senta._core.sights import Fact

# The facts that are summed.
PARTNER_HABITS = (
    Fact.IS_MODIFIED, Fact.IS_GOVERNED, Fact.GOVERNS, Fact.HAS_ATTRIBUTE, Fact.HAS_DETERMINER,
    Fact.HAS_POSSESSIVE, Fact.IS_PLURAL, Fact.IN_PARTICLE_SLOT, Fact.OPENS_CLAUSE,
    Fact.BEFORE_NOUN_PHRASE, Fact.BEFORE_ANOTHER_VERB, Fact.AS_SUBJECT, Fact.AS_OBJECT,
    Fact.AS_PARTICLE,
)  # fmt: skip
VERB_HABITS = (
    Fact.OTHER_OBJECT, Fact.OTHER_VERB, Fact.IS_REFLEXIVE, Fact.VERB_IS_AUXILIARY, Fact.AS_OBJECT,
    Fact.AS_PASSIVE_SUBJECT, Fact.AS_PREDICATE, Fact.AS_PARTICLE, Fact.AS_COMPOUND, Fact.AS_MARKER,
)  # fmt: skip


class Habits(NamedTuple):
    """Some words, and their rows as `portraits.by_word` gives them."""

    words: Ids
    sums: Ids


def joined(parts: Sequence[Habits]) -> Habits:
    words = np.unique(np.concatenate([part.words for part in parts]))
    sums = np.zeros((len(words), parts[0].sums.shape[1]), np.uint32)
    for part in parts:
        sums[np.searchsorted(words, part.words)] += part.sums
    return Habits(words, sums)
