"""Verbs that are written together with their particle: `stattfinden`, and `findet … statt`."""

import numpy as np

from senta._core.arrays import Ids, Mask, Records
from senta._core.layout import WORD_BITS
from senta._core.linker import Trait
from senta.corpus.strings import Lines
from senta.methods.linked.method import KeyedPatterns
from senta.methods.linked.text import LinkedText
from senta.methods.verbs.citation import splits

# Rows of a fused lemma, its particle and its verb, by word id.
Fusions = Ids
# A language writes its particles on to the verb if this share of its verb lemmas are also found
# apart. German and Dutch have over 10%; English, with `overcome` and `upset`, under 1%.
_TYPICAL_SHARE = 0.03
_PARTICLE_TRAITS = Trait.ADVERB | Trait.PARTICLE | Trait.ADPOSITION | Trait.ADJECTIVE
_PARTICLE_TRAITS |= Trait.NOUN


def attested(text: LinkedText, words: Lines, separable_verbs: str) -> Fusions:
    """The lemmas whose particle also closes a clause of their verb. The profile's
    `separable_verbs` says whether the language has such."""
    if separable_verbs == "no":
        return np.zeros((0, 3), np.uint32)
    roles, verbs = text.roles, _by_spelling(text.roles["verb"], words)
    is_particle = (roles["traits"] & _PARTICLE_TRAITS > 0) & (roles["partner"] == roles["spelling"])
    particles = _by_spelling(roles["partner"][is_particle], words)
    possible = [
        (lemma, particles[particle], verbs[verb])
        for spelling, lemma in verbs.items()
        for particle, verb in splits(spelling)
        if verb in verbs and particle in particles
    ]
    fusions = np.array(possible, np.uint32).reshape(-1, 3)
    least = 0 if separable_verbs == "yes" else _TYPICAL_SHARE * len(verbs)
    if len(fusions) > least:
        fusions = fusions[_are_found_apart(text, fusions)]
    return fusions if len(fusions) > least else fusions[:0]


def _by_spelling(ids: Ids, words: Lines) -> dict[str, int]:
    distinct = np.setdiff1d(ids, [0])
    return dict(zip(words.take(distinct).tolist(), distinct.tolist(), strict=True))


def _are_found_apart(text: LinkedText, fusions: Fusions) -> Mask:
    # Some lemmatisers give the fused lemma to the separated verb too.
    roles = split(text.roles, fusions)
    roles["prefix"] = 0
    pairs, pair_of_fusion = np.unique(fusions[:, 1:], axis=0, return_inverse=True)
    matcher, linker = text.matcher(pairs[:, 1], pairs[:, :1]), text.with_roles(roles).linker
    is_apart = np.zeros(len(pairs), bool)
    for starts in text.stretches(1):
        matches = matcher.find_pooled(linker, starts, True)
        stop = matches["start"] + np.frexp(matches["members"])[1]
        last, following = text.types[stop - 1], text.types[stop]
        is_particle = roles["partner"][last & WORD_BITS] == pairs[matches["unit"], 0]
        closes = (following > WORD_BITS) | (stop == starts[-1])
        closes |= roles["traits"][following & WORD_BITS] & Trait.BOUNDARY > 0
        is_apart[matches["unit"][is_particle & closes]] = True
    return is_apart[pair_of_fusion]


def split(roles: Records, fusions: Fusions) -> Records:
    """With each fused lemma as its verb and a prefix. Of two ways to split one, the later holds."""
    parts = np.zeros((int(roles["verb"].max()) + 1, 2), np.uint32)
    parts[fusions[:, 0]] = fusions[:, 1:]
    result, (prefix, verb) = roles.copy(), parts[roles["verb"]].T
    result["prefix"] = np.where(prefix, prefix, roles["prefix"])
    result["verb"] = np.where(prefix, verb, roles["verb"])
    return result


def split_as_listed(roles: Records, lemmas: Ids, words: Lines, patterns: KeyedPatterns) -> None:
    """Split the lemmas that the patterns' corpus split. `roles` has the patterns' numbers, and
    `lemmas` those of `words`."""
    names = patterns.vocabulary
    parts = {
        names[particle] + joint + names[verb]: (particle, verb)
        for particle, verb in patterns.fused.tolist()
        for joint in ("", "_")
    }
    by_word = np.zeros((len(words), 2), np.uint32)
    for spelling, lemma in _by_spelling(lemmas, words).items() if parts else ():
        by_word[lemma] = parts.get(spelling, (0, 0))
    prefixes, verbs = by_word[lemmas].T
    roles["prefix"], roles["verb"] = prefixes, np.where(prefixes, verbs, roles["verb"])
