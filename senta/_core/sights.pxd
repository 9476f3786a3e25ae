# What surrounds a link between a verb and a partner: the evidence that the ranking weighs.

from libc.stdint cimport uint32_t, uint64_t

from senta._core.types cimport count_t, position_t, word_t

# Bits of a 64-bit set. A fact holds of a use when it holds of any of its links.
cpdef enum Fact:
    # The first OUTER_FACTS hold only if the token in question is no member of the expression.
    IS_MODIFIED, IS_GOVERNED, GOVERNS, FOLLOWS_GENITIVE, HAS_ATTRIBUTE, BEFORE_ADPOSITION,
    OTHER_OBJECT, OTHER_PARTICLE, OTHER_REFLEXIVE, OTHER_VERB,
    # The partner's type.
    IS_NOUN, IS_ADJECTIVE, IS_NUMERAL, IS_ADVERB, IS_PARTICLE, IS_ADPOSITION, IS_VERB,
    IS_REFLEXIVE, IS_PRONOUN, IS_PLURAL, IN_NOMINATIVE, IN_GENITIVE, IN_OBJECT_CASE, IN_GOAL_CASE,
    IN_OTHER_CASE,
    # Its neighbours.
    HAS_DETERMINER, HAS_POSSESSIVE, IS_PREFIX, JUST_BEFORE_VERB, JUST_AFTER_VERB, FAR_FROM_VERB,
    ON_OBJECT_SIDE, IN_PARTICLE_SLOT, VERB_IS_NEAREST, NO_NOUN_BETWEEN, OPENS_CLAUSE,
    BEFORE_NOUN_PHRASE, BEFORE_ANOTHER_VERB, BESIDE_NOUN,
    # The verb.
    VERB_IS_AUXILIARY, VERB_IS_PARTICIPLE, VERB_IS_INFINITIVE,
    # Arcs.
    AS_SUBJECT, AS_PASSIVE_SUBJECT, AS_OBJECT, AS_INDIRECT_OBJECT, AS_OBLIQUE, AS_ADVERBIAL,
    AS_PREDICATE, AS_PARTICLE, AS_COMPOUND, AS_EXPLETIVE, AS_OTHER, AS_MARKER, AS_MODIFIER,
    AS_INNER_MARKER, AS_ANTECEDENT, AS_MAIN_VERB, AS_PREDICATIVE,
    # Of a use as a whole.
    SIDE_BY_SIDE, CONTIGUOUS

cdef enum:
    OUTER_FACTS = OTHER_VERB + 1
    FACT_COUNT = CONTIGUOUS + 1

cdef struct Sight:  # Of a link.
    uint64_t facts
    uint32_t outer[OUTER_FACTS]  # For each such fact, the tokens that would make it hold.
    position_t determiner  # Of the partner; the verb's own position if it has none.

cdef struct Portrait:  # Of an expression. The arrays describe its typical use, in text order.
    count_t documents
    count_t usual_spelling  # The uses that are spelt like the typical one,
    count_t usual_determiners  # and of those, the ones with its order and determiners.
    word_t keys[4]
    uint32_t types[4]  # A prefix has its verb's.
    uint32_t determiners[4]  # Types plus one, or 0.
