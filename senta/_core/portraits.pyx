"""Sum up the uses of expressions and of words: how often each fact holds, and a typical use."""

import numpy as np

from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.string cimport memset

from senta._core.linker cimport MAX_PARTNERS, RADIUS, VERB_BIT, Linker, Tagged, Use, role_at
from senta._core.links cimport is_whole, strangers
from senta._core.sights cimport (
    CONTIGUOUS, FACT_COUNT, HAS_POSSESSIVE, OUTER_FACTS, SIDE_BY_SIDE, Portrait, Sight,
)
from senta._core.types cimport (
    TOP_BIT, count_t, highest_bit, lowest_bit, mix, position_t, prefetch, word_t,
)

from senta._core.layout import PORTRAIT

cdef enum:
    AHEAD = 4  # Uses, for prefetching.

cdef enum:  # What the typical use is chosen by, in turn.
    SPELLING, ORDER, DETERMINERS, CRITERIA

cdef struct Vote:
    uint64_t signatures[CRITERIA]  # Hashes. A collision could only sway which use is shown.
    const Use* use

cdef struct Ballot:
    uint64_t signature
    Py_ssize_t votes

cdef struct Seen:
    const Tagged* tagged
    const Use* links
    const Sight* sights


def portray(
    Linker linker not None,
    const Use[::1] links,
    const Sight[::1] sights,
    const Use[::1] uses,
    const int64_t[::1] starts,
    const Py_ssize_t[::1] chosen,
    int partners,
    const position_t[::1] document_starts,
):
    """For the chosen groups of a level, each with a whole use: portraits, and counts by fact."""
    if not 0 < partners <= MAX_PARTNERS:
        raise ValueError("bad number of partners")
    cdef Py_ssize_t g, i, n, largest = np.diff(starts)[chosen].max(initial=0)
    portrait_array = np.zeros(chosen.shape[0], PORTRAIT)
    fact_array = np.zeros((chosen.shape[0], FACT_COUNT), np.uint32)
    cdef Portrait[::1] portraits = portrait_array
    cdef count_t[:, ::1] facts = fact_array
    cdef uint64_t[::1] vote_room = np.empty((largest + 1) * sizeof(Vote) // 8, np.uint64)
    cdef uint64_t[::1] ballot_room = np.empty((largest + 1) * sizeof(Ballot) // 2, np.uint64)
    cdef Vote* votes = <Vote*>&vote_room[0]
    cdef Ballot* ballots = <Ballot*>&ballot_room[0]  # Four for each vote.
    cdef Seen seen = Seen(&linker.tagged, &links[0], &sights[0])
    cdef const Use* use
    cdef const Use* later
    cdef position_t document_end
    with nogil:
        for g in range(chosen.shape[0]):
            n = document_end = 0
            for i in range(starts[chosen[g]], starts[chosen[g] + 1]):
                use, later = &uses[i], &uses[min(i + AHEAD, uses.shape[0] - 1)]
                prefetch(seen.links + later.link)
                prefetch(seen.sights + later.link)
                prefetch(seen.tagged.text + later.verb)
                if not is_whole(seen.tagged, use.members, use.needs, partners):
                    continue
                if n and votes[n - 1].use.verb == use.verb:
                    continue
                _count(_facts_of(&seen, use, partners), &facts[g, 0])
                votes[n] = _vote(&seen, use)
                n += 1
                if use.verb >= document_end:
                    document_end = _end_of(&document_starts[0], document_starts.shape[0], use.verb)
                    portraits[g].documents += 1
            if n:
                n = portraits[g].usual_spelling = _keep_commonest(votes, n, SPELLING, ballots)
                n = _keep_commonest(votes, n, ORDER, ballots) if partners > 1 else n
                portraits[g].usual_determiners = _keep_commonest(votes, n, DETERMINERS, ballots)
                _show(&seen, votes[0].use, &portraits[g])
    return portrait_array, fact_array


def by_word(
    Linker linker not None,
    const Use[::1] links,
    const Sight[::1] sights,
    const Py_ssize_t[::1] wanted,
    bint of_verbs,
    count_t[::1] scratch,
):
    """The partner words of the links, or their verbs, and a row for each: the verb tokens that it
    is linked to, and how often each of the `wanted` facts holds.

    `scratch` has a 0 for each word.
    """
    cdef Py_ssize_t i, j, row, n = 0, most = min(links.shape[0], scratch.shape[0])
    word_array, sum_array = np.empty(most, np.uint32), np.zeros((most, 1 + len(wanted)), np.uint32)
    cdef word_t[::1] words = word_array
    cdef count_t[:, ::1] sums = sum_array
    cdef Seen seen = Seen(&linker.tagged, &links[0], &sights[0])
    cdef word_t word, verb = 0
    cdef uint64_t facts, wanted_bits = 0
    cdef Py_ssize_t columns[FACT_COUNT]
    for j in range(wanted.shape[0]):
        if not 0 <= wanted[j] < FACT_COUNT:
            raise ValueError("no such fact")
        wanted_bits |= <uint64_t>1 << wanted[j]
        columns[wanted[j]] = 1 + j
    with nogil:
        for i in range(links.shape[0] - 1):
            if not links[i].word:
                verb = role_at(seen.tagged, links[i].verb).verb if of_verbs else 0
                continue
            if links[i].word == links[i - 1].word:
                continue
            word = verb if of_verbs else links[i].word
            if not scratch[word]:
                words[n] = word
                n += 1
                scratch[word] = <count_t>n
            row, facts = scratch[word] - 1, _link_facts(&sights[i], links[i].members)
            sums[row, 0] += 1
            facts &= wanted_bits
            while facts:
                sums[row, columns[lowest_bit(facts)]] += 1
                facts &= facts - 1
        for i in range(n):
            scratch[words[i]] = 0
    return word_array[:n].copy(), sum_array[:n].copy()


cdef inline uint64_t _link_facts(const Sight* sight, uint32_t members) noexcept nogil:
    cdef uint64_t facts = sight.facts
    cdef int fact
    for fact in range(OUTER_FACTS):
        facts |= <uint64_t>(sight.outer[fact] & ~members != 0) << fact
    return facts


cdef inline uint64_t _facts_of(const Seen* seen, const Use* use, int partners) noexcept nogil:
    cdef uint64_t facts = 0
    cdef Py_ssize_t i = use.link
    cdef bint has_prefix = use.members & VERB_BIT != 0
    while seen.links[i].word:
        if seen.links[i].members & use.members:
            facts |= _link_facts(&seen.sights[i], use.members)
        i -= 1
    facts |= <uint64_t>(partners > 1 and not strangers(use.members, partners)) << <int>SIDE_BY_SIDE
    cdef bint is_contiguous = not strangers(use.members | VERB_BIT, partners + 1 - has_prefix)
    return facts | <uint64_t>is_contiguous << <int>CONTIGUOUS


cdef inline void _count(uint64_t facts, count_t* counts) noexcept nogil:
    while facts:
        counts[lowest_bit(facts)] += 1
        facts &= facts - 1


cdef inline position_t _end_of(const position_t* starts, Py_ssize_t n, position_t p) noexcept nogil:
    """The first start after p. The last one is."""
    while n > 1:
        starts += n // 2 if starts[n // 2 - 1] <= p else 0
        n -= n // 2
    return starts[0]


cdef inline int _place(const Use* link) noexcept nogil:
    """A prefix is cited where a separated particle stands: after the other partners."""
    return 2 * RADIUS + 1 if link.members == VERB_BIT else lowest_bit(link.members)


cdef inline Vote _vote(const Seen* seen, const Use* use) noexcept nogil:
    cdef Vote vote
    cdef Py_ssize_t i = use.link, p
    cdef const Use* link
    cdef const Sight* sight
    cdef uint64_t spelling, determiner
    cdef uint32_t earlier
    vote.use = use
    vote.signatures[<int>SPELLING] = vote.signatures[<int>ORDER] = 0
    vote.signatures[<int>DETERMINERS] = 0
    while seen.links[i].word:
        link, sight = seen.links + i, seen.sights + i
        i -= 1
        if not link.members & use.members:
            continue
        p = <Py_ssize_t>link.verb - RADIUS + lowest_bit(link.members)
        spelling = link.word if p == link.verb else role_at(seen.tagged, p).spelling
        determiner = 0
        if sight.determiner != link.verb:
            determiner = role_at(seen.tagged, sight.determiner).spelling
            if sight.facts >> <int>HAS_POSSESSIVE & 1:  # All possessives are alike.
                determiner = TOP_BIT
        earlier = use.members & ~VERB_BIT & <uint32_t>((<uint64_t>1 << _place(link)) - 1)
        vote.signatures[<int>SPELLING] = mix(vote.signatures[<int>SPELLING], spelling)
        vote.signatures[<int>ORDER] = mix(vote.signatures[<int>ORDER], _size(earlier))
        vote.signatures[<int>DETERMINERS] = mix(vote.signatures[<int>DETERMINERS], determiner)
    return vote


cdef inline int _size(uint32_t bits) noexcept nogil:
    cdef int n = 0
    while bits:
        bits &= bits - 1
        n += 1
    return n


cdef Py_ssize_t _keep_commonest(
    Vote* votes, Py_ssize_t n, int criterion, Ballot* ballots
) noexcept nogil:
    """Move the votes for the commonest signature to the front, and return their number. Of two
    with as many, the one that got there first wins."""
    cdef Py_ssize_t i, at, most = 0, kept = 0
    cdef Py_ssize_t last = (<Py_ssize_t>4 << highest_bit(<uint32_t>n)) - 1
    cdef uint64_t signature, winner = 0
    memset(ballots, 0, (last + 1) * sizeof(Ballot))
    for i in range(n):
        signature = votes[i].signatures[criterion]
        at = signature & last
        while ballots[at].votes and ballots[at].signature != signature:
            at = (at + 1) & last
        ballots[at] = Ballot(signature, ballots[at].votes + 1)
        if ballots[at].votes > most:
            most, winner = ballots[at].votes, signature
    for i in range(n):
        votes[kept] = votes[i]
        kept += votes[i].signatures[criterion] == winner
    return kept


cdef void _show(const Seen* seen, const Use* use, Portrait* portrait) noexcept nogil:
    cdef Py_ssize_t i = use.link, p
    cdef const Use* link
    cdef position_t determiner
    cdef int place
    while seen.links[i].word:
        link, determiner = seen.links + i, seen.sights[i].determiner
        i -= 1
        if not link.members & use.members:
            continue
        place = _size(use.members & ~VERB_BIT & <uint32_t>((<uint64_t>1 << _place(link)) - 1))
        p = <Py_ssize_t>link.verb - RADIUS + lowest_bit(link.members)
        portrait.keys[place] = link.word
        portrait.types[place] = seen.tagged.text[p] & ~TOP_BIT
        if determiner != link.verb:
            portrait.determiners[place] = (seen.tagged.text[determiner] & ~TOP_BIT) + 1
