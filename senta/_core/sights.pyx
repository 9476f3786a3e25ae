"""Observe each link. sights.pxd names the facts, and docs/verbs.md says what they mean."""

import numpy as np

from libc.string cimport memset

from senta._core cimport linker as lk
from senta._core.clauses cimport continues
from senta._core.linker cimport (
    LEADING, MAX_LINKS, NOMINAL, NOUN_PHRASE, QUALIFYING, RADIUS, Linker, Tagged, Use, agrees,
    bit_at, prefetch_round, role_at,
)
from senta._core.trees cimport CORE, SUBJECTS, find_dependents, is_marker, relation_at
from senta._core.types cimport lowest_bit

from senta._core.layout import SIGHT

cdef enum:
    NEAR = 3
    AHEAD = 12  # Links, for prefetching.
    TRAIT_COUNT = 23
    WIDTH = MAX_LINKS + 1

cdef struct Scene:  # Round one verb. Arrays and masks go by the bits of linker.pxd.
    Py_ssize_t verb
    bint postpositions
    bint verb_last
    uint32_t traits[WIDTH]  # BOUNDARY alone from the ends of the verb's clause on.
    uint32_t dependents[WIDTH]
    uint32_t verbs
    uint32_t nominals
    Sight common  # What holds of all its links.

cdef uint64_t FACT_OF_TRAIT[TRAIT_COUNT]
cdef uint64_t FACT_OF_RELATION[32]
for trait, fact in {
    lk.NOUN: IS_NOUN, lk.NAME: IS_NOUN, lk.ADJECTIVE: IS_ADJECTIVE, lk.NUMERAL: IS_NUMERAL,
    lk.ADVERB: IS_ADVERB, lk.PARTICLE: IS_PARTICLE, lk.ADPOSITION: IS_ADPOSITION,
    lk.VERB: IS_VERB, lk.REFLEXIVE: IS_REFLEXIVE, lk.PRONOUN: IS_PRONOUN, lk.PLURAL: IS_PLURAL,
    lk.WITH_ARTICLE: HAS_DETERMINER, lk.NOMINATIVE: IN_NOMINATIVE, lk.GENITIVE: IN_GENITIVE,
    lk.OBJECT_CASE: IN_OBJECT_CASE, lk.GOAL_CASE: IN_GOAL_CASE, lk.OTHER_CASE: IN_OTHER_CASE,
}.items():
    FACT_OF_TRAIT[lowest_bit(trait)] = <uint64_t>1 << <int>fact
for relation in range(32):
    FACT_OF_RELATION[relation] = <uint64_t>1 << <int>{
        lk.SUBJECT: AS_SUBJECT, lk.PASSIVE_SUBJECT: AS_PASSIVE_SUBJECT, lk.OBJECT: AS_OBJECT,
        lk.INDIRECT_OBJECT: AS_INDIRECT_OBJECT, lk.OBLIQUE: AS_OBLIQUE, lk.ATTRIBUTE: AS_OBLIQUE,
        lk.ADVERBIAL: AS_ADVERBIAL, lk.PREDICATE: AS_PREDICATE, lk.VERB_PARTICLE: AS_PARTICLE,
        lk.COMPOUND: AS_COMPOUND, lk.EXPLETIVE: AS_EXPLETIVE,
    }.get(relation, AS_OTHER)


def observe(Linker linker not None, const Use[::1] links, bint postpositions, bint verb_last):
    """A sight for each of the links that `frames.link` gave.

    The flags say whether the language has its adpositions, and its verbs, after their objects.
    """
    result = np.empty(links.shape[0], SIGHT)
    cdef Sight[::1] sights = result
    cdef const Tagged* tagged = &linker.tagged
    cdef Py_ssize_t i
    cdef int k
    cdef Scene scene
    scene.postpositions, scene.verb_last = postpositions, verb_last
    with nogil:
        for i in range(links.shape[0] - 1):
            if not links[i].word:
                prefetch_round(tagged, links[min(i + AHEAD, links.shape[0] - 2)].verb)
                if links[i + 1].word:
                    _set_scene(tagged, links[i].verb, &scene)
                continue
            sights[i], k = scene.common, lowest_bit(links[i].members)
            if k == RADIUS:
                _see_prefix(tagged, &sights[i])
                continue
            _see_neighbours(tagged, &scene, k, &sights[i])
            if tagged.heads:
                _see_arcs(tagged, &scene, k, &sights[i])
            else:
                _see_determiner(tagged, &scene, &sights[i])
    return result


cdef inline void _note(Sight* sight, int fact, bint holds) noexcept nogil:
    sight.facts |= <uint64_t>(holds != 0) << fact


cdef inline uint32_t _traits(const Scene* scene, int k) noexcept nogil:
    return scene.traits[k] if 0 <= k < MAX_LINKS else <uint32_t>lk.BOUNDARY


cdef inline uint32_t _bit_if(const Scene* scene, int k, uint32_t traits) noexcept nogil:
    return <uint32_t>1 << k if _traits(scene, k) & traits else 0


cdef inline int _phrase_start(const Scene* scene, int k) noexcept nogil:
    """Of the noun phrase whose head is at k."""
    while _traits(scene, k - 1) & QUALIFYING:
        k -= 1
    return k - (_traits(scene, k - 1) & LEADING != 0)


cdef inline uint32_t _governor(const Scene* scene, int k) noexcept nogil:
    return _bit_if(scene, k + 1 if scene.postpositions else _phrase_start(scene, k) - 1,
                   lk.ADPOSITION)


cdef inline bint _is_reflexive(const Tagged* tagged, Py_ssize_t verb, Py_ssize_t p) noexcept nogil:
    return role_at(tagged, p).traits & lk.REFLEXIVE and agrees(tagged, verb, p)


cdef void _set_scene(const Tagged* tagged, Py_ssize_t verb, Scene* scene) noexcept nogil:
    cdef int k, step
    cdef uint32_t traits = role_at(tagged, verb).traits, bit
    cdef Sight* common = &scene.common
    scene.verb, scene.verbs, scene.nominals = verb, 0, 0
    memset(common, 0, sizeof(Sight))
    common.determiner = <position_t>verb
    _note(common, VERB_IS_AUXILIARY, traits & lk.AUXILIARY)
    _note(common, VERB_IS_PARTICIPLE, traits & lk.PARTICIPLE)
    _note(common, VERB_IS_INFINITIVE, traits & lk.INFINITIVE)
    for k in range(WIDTH):
        scene.traits[k] = lk.BOUNDARY
    scene.traits[RADIUS] = traits
    for step in range(-1, 2, 2):
        k = RADIUS
        while 0 <= k + step < MAX_LINKS and continues(tagged, verb + k - RADIUS, step):
            k += step
            scene.traits[k] = traits = role_at(tagged, verb + k - RADIUS).traits
            scene.verbs |= <uint32_t>(traits & (lk.VERB | lk.AUXILIARY) == lk.VERB) << k
            scene.nominals |= <uint32_t>(traits & NOMINAL != 0) << k
            if _is_reflexive(tagged, verb, verb + k - RADIUS):
                common.outer[<int>OTHER_REFLEXIVE] |= <uint32_t>1 << k
    common.outer[<int>OTHER_VERB] = scene.verbs
    if tagged.heads:
        _set_arcs(tagged, scene)
        return
    for k in range(RADIUS - NEAR, RADIUS + NEAR + 1):
        traits, bit = scene.traits[k], <uint32_t>1 << k
        if traits & NOMINAL and not traits & (lk.GOAL_CASE | lk.OTHER_CASE | lk.POSSESSIVE):
            if (traits & lk.OBJECT_CASE or (k < RADIUS) == scene.verb_last):
                common.outer[<int>OTHER_OBJECT] |= 0 if _governor(scene, k) else bit
        elif traits & (lk.ADVERB | lk.ADPOSITION) and _in_particle_slot(scene, k):
            common.outer[<int>OTHER_PARTICLE] |= bit


cdef void _set_arcs(const Tagged* tagged, Scene* scene) noexcept nogil:
    find_dependents(tagged, scene.verb, scene.dependents)
    cdef uint32_t bit, parts = scene.dependents[RADIUS], reflexives = 0
    cdef uint32_t* outer = scene.common.outer
    cdef Py_ssize_t p
    cdef int relation
    while parts:
        p = scene.verb - RADIUS + lowest_bit(parts)
        parts &= parts - 1
        relation, bit = relation_at(tagged, p), bit_at(scene.verb, p)
        if _is_reflexive(tagged, scene.verb, p) and not SUBJECTS >> relation & 1:
            reflexives |= bit
        elif relation == lk.OBJECT or relation == lk.PASSIVE_SUBJECT:
            outer[<int>OTHER_OBJECT] |= bit
        elif relation == lk.VERB_PARTICLE or relation == lk.COMPOUND:
            outer[<int>OTHER_PARTICLE] |= bit
    outer[<int>OTHER_REFLEXIVE] = reflexives


cdef inline bint _in_particle_slot(const Scene* scene, int k) noexcept nogil:
    """Just before the verb, or after it at the end of the clause."""
    return k == RADIUS - 1 or (k > RADIUS and _traits(scene, k + 1) & lk.BOUNDARY != 0)


cdef inline void _see_prefix(const Tagged* tagged, Sight* sight) noexcept nogil:
    _note(sight, IS_PREFIX, True)
    _note(sight, IS_ADVERB, True)
    _note(sight, IN_PARTICLE_SLOT, True)
    _note(sight, VERB_IS_NEAREST, True)
    _note(sight, NO_NOUN_BETWEEN, True)
    _note(sight, AS_PARTICLE, tagged.heads != NULL)


cdef void _see_neighbours(
    const Tagged* tagged, const Scene* scene, int k, Sight* sight
) noexcept nogil:
    cdef uint32_t own = role_at(tagged, scene.verb + k - RADIUS).traits, bits
    cdef uint32_t before = _traits(scene, k - 1), after = _traits(scene, k + 1)
    cdef int distance = abs(k - RADIUS), end
    cdef uint32_t between = _span(min(k, RADIUS) + 1, max(k, RADIUS))
    bits = own & ~<uint32_t>lk.PRONOUN if own & lk.REFLEXIVE else own
    while bits:
        sight.facts |= FACT_OF_TRAIT[lowest_bit(bits)]
        bits &= bits - 1
    _note(sight, JUST_BEFORE_VERB, k == RADIUS - 1)
    _note(sight, JUST_AFTER_VERB, k == RADIUS + 1)
    _note(sight, FAR_FROM_VERB, distance > NEAR)
    _note(sight, ON_OBJECT_SIDE, (k < RADIUS) == scene.verb_last)
    _note(sight, IN_PARTICLE_SLOT, _in_particle_slot(scene, k))
    bits = scene.verbs & ~(<uint32_t>1 << k)
    _note(sight, VERB_IS_NEAREST, not bits & _span(k - distance + 1, k + distance))
    _note(sight, NO_NOUN_BETWEEN, not scene.nominals & between)
    _note(sight, OPENS_CLAUSE, before & lk.BOUNDARY)
    _note(sight, BEFORE_NOUN_PHRASE, after & NOUN_PHRASE)
    _note(sight, BEFORE_ANOTHER_VERB, after & lk.VERB and k != RADIUS - 1)
    sight.outer[<int>BEFORE_ADPOSITION] = _bit_if(scene, k + 1, lk.ADPOSITION)
    if own & (lk.ADPOSITION | lk.ADVERB):
        sight.outer[<int>FOLLOWS_GENITIVE] = _bit_if(scene, k - 1, lk.GENITIVE)
    if own & lk.ADPOSITION:
        end = k - 1 if scene.postpositions else k + 1
        while not scene.postpositions and _traits(scene, end) & (LEADING | QUALIFYING):
            end += 1
        sight.outer[<int>GOVERNS] = _bit_if(scene, end, NOMINAL | lk.INFINITIVE)
    elif own & NOMINAL:
        end = _phrase_start(scene, k)
        if _traits(scene, end) & LEADING and end < k:
            sight.determiner = <position_t>(scene.verb + end - RADIUS)
        _note(sight, BESIDE_NOUN, (before | after) & (lk.NOUN | lk.NAME))
        sight.outer[<int>IS_GOVERNED] = _governor(scene, k)
        sight.outer[<int>IS_MODIFIED] = (
            _bit_if(scene, k - 1, QUALIFYING | lk.GENITIVE) | _bit_if(scene, k + 1, lk.ADJECTIVE)
        )
    elif own & QUALIFYING:
        sight.outer[<int>IS_GOVERNED] = (
            _bit_if(scene, k + 1, lk.NOUN | lk.NAME) | _bit_if(scene, k - 1, LEADING)
        )


cdef inline uint32_t _span(int first, int stop) noexcept nogil:
    """The bits from `first` up to `stop`, as far as there are any."""
    return <uint32_t>((<uint64_t>1 << min(stop, WIDTH)) - (<uint64_t>1 << max(first, 0)))


cdef void _see_arcs(const Tagged* tagged, const Scene* scene, int k, Sight* sight) noexcept nogil:
    """Arcs overrule what the neighbours suggest."""
    cdef Py_ssize_t verb = scene.verb, p = verb + k - RADIUS, head = p + tagged.heads[p], q
    cdef int relation = relation_at(tagged, verb)
    cdef uint32_t bit, below = scene.dependents[k]
    cdef bint of_part, possesses
    sight.outer[<int>IS_MODIFIED] = sight.outer[<int>IS_GOVERNED] = sight.outer[<int>GOVERNS] = 0
    sight.determiner = <position_t>verb
    if verb + tagged.heads[verb] == p:
        _note(sight, AS_MAIN_VERB, relation == lk.HELPER)
        _note(sight, AS_PREDICATIVE, relation == lk.COPULA)
        _note(sight, AS_COMPOUND, relation == lk.COMPOUND)
        _note(sight, AS_ANTECEDENT, relation == lk.RELATIVE or relation == lk.MODIFIER)
    elif head == verb or CORE >> relation_at(tagged, p) & 1:
        sight.facts |= FACT_OF_RELATION[relation_at(tagged, p)]
    elif relation_at(tagged, p) == lk.CONJUNCT:
        sight.facts |= FACT_OF_RELATION[relation_at(tagged, head)]
    elif is_marker(tagged, p):
        sight.outer[<int>GOVERNS] = bit_at(verb, head)
        of_part = head + tagged.heads[head] == verb or verb + tagged.heads[verb] == head
        _note(sight, AS_MARKER, of_part)
        _note(sight, AS_INNER_MARKER, not of_part)
    else:
        _note(sight, AS_MODIFIER, True)
    while below:
        q = verb - RADIUS + lowest_bit(below)
        below &= below - 1
        relation, bit = relation_at(tagged, q), bit_at(verb, q)
        possesses = relation == lk.POSSESSOR or role_at(tagged, q).traits & lk.POSSESSIVE
        if possesses or relation == lk.ARTICLE:
            _note(sight, HAS_POSSESSIVE, possesses)
            _note(sight, HAS_DETERMINER, not possesses)
            if q < p:
                sight.determiner = <position_t>q
        elif relation == lk.MODIFIER or relation == lk.COMPOUND or relation == lk.ADVERBIAL:
            sight.outer[<int>IS_MODIFIED] |= bit
        elif relation == lk.ATTRIBUTE or relation == lk.RELATIVE:
            sight.outer[<int>HAS_ATTRIBUTE] |= bit if q != verb else 0
        elif relation == lk.CASE_MARKER:
            sight.outer[<int>IS_GOVERNED] |= bit


cdef inline void _see_determiner(
    const Tagged* tagged, const Scene* scene, Sight* sight
) noexcept nogil:
    if sight.determiner != scene.verb:
        _note(sight, HAS_POSSESSIVE, role_at(tagged, sight.determiner).traits & lk.POSSESSIVE)
        _note(sight, HAS_DETERMINER, not sight.facts >> <int>HAS_POSSESSIVE & 1)
