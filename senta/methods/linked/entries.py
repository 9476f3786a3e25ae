"""An expression as a dictionary enters it: its kind and its headword, from its typical use."""

import re

import numpy as np

from senta._core.arrays import Ids, Indices, Mask, Records
from senta._core.linker import MOST_PARTNERS, Trait
from senta._core.phrases import spell
from senta._core.sights import Fact
from senta.corpus.strings import Lines, as_lines
from senta.methods.linked.fusion import Fusions
from senta.methods.linked.pooling import REFLEXIVE_KEY
from senta.methods.linked.spellings import Spellings
from senta.methods.linked.traits import WordOrder
from senta.methods.verbs.grammar import Grammar
from senta.methods.verbs.method import KINDS
from senta.ranking.scores import Features

# Places in a headword, before the order of the typical use decides among the rest.
_PRONOUN_FIRST, _VERB_FIRST, _IN_ORDER, _VERB_LAST, _COMPLEMENT_LAST, _UNUSED = range(0, 600, 100)
_GOVERNING = 0.7  # A particle such as `up` stands before a noun phrase less often than this.
_AS_PARTICLE = 0.15  # `put on` is one, though `put it on the table` is commoner.
_LONGEST_PARTICLE, _CHOOSY = 4, 0.1
_ELISION = re.compile(rb"(?<![^ \n])(\w{1,5}') ")  # As in `s' agir`.
# Where the spelling leaves no doubt, unlike in `an hour`, `a use` and `a one`.
_WRONG_A = re.compile(rb"(?<![^ \n])a(?= (?:[ai]|e(?![uw])|o(?!n[ec])|u[mnp][^aeiou]))")
_WRONG_AN = re.compile(rb"(?<![^ \n])an(?= [b-df-gj-np-tv-z])")


class Entries:
    """Each matrix has a column for each partner, in the order of the typical use."""

    def __init__(self, expressions: Records, roles: Records, fusions: Fusions) -> None:
        self._expressions, self._roles, portraits = expressions, roles, expressions["portrait"]
        types, self.keys = portraits["types"], portraits["keys"]
        self._is_present = self.keys > 0
        is_own_token = self._is_present & (roles["partner"][types] == self.keys)
        self.spellings: Ids = np.where(is_own_token, roles["spelling"][types], self.keys)
        self._fused = _fused_lemmas(expressions["verb"], self.keys, fusions)
        self._fused[expressions["facts"][:, Fact.IS_PREFIX] == 0] = 0
        self._fused[np.cumsum(self._fused > 0, axis=1) > 1] = 0
        self.is_prefix: Mask = self._fused > 0
        self._are_ever_fused = len(fusions) > 0
        self._traits = roles["traits"][types] * (self._is_present & ~self.is_prefix)

    def _are(self, traits: int) -> Mask:
        are: Mask = self._traits & traits > 0
        return are

    def _mostly(self, fact: Fact) -> Mask:
        holds: Mask = 2 * self._expressions["facts"][:, fact] > self._expressions["count"]
        return holds

    def kinds(self, features: Features) -> Indices:
        """As places in KINDS."""
        is_pair = self._is_present.sum(1) == 1

        def first_is(traits: int) -> Mask:
            holds: Mask = is_pair & self._are(traits)[:, 0]
            return holds

        is_one_word = self._is_present.sum(1) - self.is_prefix.sum(1) == 1
        is_particle = self.is_prefix[:, 0] | (features["as_particle"] > _AS_PARTICLE)
        is_particle |= first_is(Trait.ADVERB | Trait.PARTICLE) & _is_like_a_particle(features)
        is_preposition = self._mostly(Fact.AS_MARKER)
        is_preposition |= self._mostly(Fact.GOVERNS) & (features["usually_governs"] > _GOVERNING)
        tests = {  # The first that holds.
            "reflexive": is_one_word & self._are(Trait.REFLEXIVE).any(1),
            "phrase": ~is_pair,
            "particle": is_particle | first_is(Trait.ADPOSITION) & ~is_preposition,
            "prepositional": first_is(Trait.ADPOSITION) | is_preposition,
            "noun": first_is(Trait.NOUN | Trait.NAME),
            "verb": first_is(Trait.VERB),
        }
        return np.select([*tests.values()], [*map(KINDS.index, tests)], KINDS.index("other"))

    def headwords(self, grammar: Grammar, order: WordOrder, kinds: Indices) -> Lines:
        profile, shown = grammar.profile, Spellings(grammar, self._roles)
        partners = np.where(self._are(Trait.NOUN), shown.as_written(self.spellings), self.spellings)
        verbs = self._expressions["verb"]
        is_pooled = self.keys == grammar.vocabulary.find(as_lines([REFLEXIVE_KEY]))
        rows = np.nonzero(is_pooled)[0]
        partners[is_pooled] = shown.reflexives(partners[is_pooled], verbs[rows])
        verbs = np.where(self.is_prefix.any(1), self._fused.max(1), verbs)
        partners[self.is_prefix] = 0
        if self._are_ever_fused:  # Then so is a particle that this corpus has only apart.
            apart = np.flatnonzero(
                (kinds == KINDS.index("particle")) & self._mostly(Fact.AS_PARTICLE)
            )
            apart = apart[partners[apart, 0] > 0]
            verbs[apart] = shown.joined(partners[apart, 0], verbs[apart])
            partners[apart] = 0
        cells = np.column_stack([verbs, partners, self._determiners(shown, profile.possessive)])

        places = np.where(cells > 0, self._places(order), _UNUSED)
        cells = np.take_along_axis(cells, np.argsort(places, axis=1, kind="stable"), 1)
        shapes = ((1 << np.count_nonzero(cells, axis=1)) - 1).astype(np.uint16)
        words = shown.lines()
        text = spell(words.data, words.starts, cells.astype(np.uint32), shapes)
        text = _contracted(text, profile.contractions)
        if {"a", "an"} <= {*profile.articles}:  # It may have stood before an adjective.
            text = _WRONG_AN.sub(b"a", _WRONG_A.sub(b"an", text))
        return Lines(_ELISION.sub(rb"\1", text) if shown.has_elision else text)

    def _determiners(self, shown: Spellings, possessive: str) -> Ids:
        """Articles and possessives, and any other that most of the uses have: `have no idea`. A
        possessor that is no pronoun shows only as the profile's placeholder."""
        types = self._expressions["portrait"]["determiners"].astype(np.intp) - 1
        traits = self._roles["traits"][types]
        words: Ids = self._roles["spelling"][types]
        words[traits & (Trait.DETERMINER | Trait.POSSESSIVE) == 0] = 0
        usual = self._expressions["portrait"]["usual_determiners"]
        is_fixed = (usual > 2) & (2 * usual > self._expressions["count"])
        words[(traits & (Trait.WITH_ARTICLE | Trait.POSSESSIVE) == 0) & ~is_fixed[:, None]] = 0
        if possessive:
            is_other = traits & (Trait.DETERMINER | Trait.POSSESSIVE) == Trait.DETERMINER
            words[~is_other] = shown.number(possessive)
        is_a_partner = (words[:, :, None] == self.spellings[:, None, :]).any(2)
        words[(types < 0) | ~self._are(Trait.NOUN) | is_a_partner] = 0
        return words

    def _places(self, order: WordOrder) -> Indices:
        """For the verb, each partner and each determiner."""
        rows, columns = len(self.keys), np.arange(MOST_PARTNERS)
        partners = np.tile(_IN_ORDER + 4 * columns, (rows, 1))
        follows_adjective = np.roll(self._are(Trait.ADJECTIVE | Trait.NUMERAL), 1, 1) & (
            columns > 0
        )
        determiners = partners - np.where(follows_adjective, 5, 1)
        if order.reflexive_first:
            partners[self._are(Trait.REFLEXIVE | Trait.PRONOUN)] = _PRONOUN_FIRST
        if order.verb_last and not order.postpositions:
            has_no_noun = self._mostly(Fact.GOVERNS) & (self._are(Trait.ADPOSITION).sum(1) == 1)
            partners[self._are(Trait.ADPOSITION) & has_no_noun[:, None]] = _COMPLEMENT_LAST
        verbs = np.full(rows, _VERB_LAST if order.verb_last else _VERB_FIRST)
        return np.column_stack([verbs, partners, determiners])


def _is_like_a_particle(features: Features) -> Mask:
    """Of an adverb: it is short, or chooses its verbs, or is an adposition too. In a text too small
    to show a choice, one that serves this verb alone counts as choosing it."""
    is_short = features["log_partner_length"] < np.log(_LONGEST_PARTICLE + 0.5)
    is_choosy = features["partner_is_choosy"] > _CHOOSY
    is_choosy |= (features["share_of_partner"] > 0.5) & (features["in_particle_slot"] > 0.5)
    is_like: Mask = is_short | is_choosy | (features["adverb_is_also_adposition"] > 0)
    return is_like


def _fused_lemmas(verbs: Ids, keys: Ids, fusions: Fusions) -> Ids:
    """For each partner, the lemma that it forms with its row's verb, or 0."""
    if not len(fusions):
        return np.zeros_like(keys)
    known = fusions[:, 2].astype(np.int64) << 32 | fusions[:, 1]
    wanted = verbs[:, None].astype(np.int64) << 32 | keys
    order = np.argsort(known)
    nearest = order[np.searchsorted(known, wanted, sorter=order) % len(known)]
    return np.where(known[nearest] == wanted, fusions[nearest, 0], 0)


def _contracted(text: bytes, contractions: dict[str, str]) -> bytes:
    if not contractions:
        return text
    short = {apart.encode(): word.encode() for word, apart in contractions.items()}
    pattern = rb"(?<![^ \n])(?:%b)(?= )" % b"|".join(map(re.escape, short))
    return re.sub(pattern, lambda match: short[match[0]], text)
