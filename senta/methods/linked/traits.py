"""What tags and features say of each type, as the bits that the kernels read."""

from typing import NamedTuple

import numpy as np

from senta._core.arrays import Ids, Mask, Records
from senta._core.linker import Trait
from senta.methods.verbs.grammar import Grammar

_OBJECT_CASES, _GOAL_CASES = ("Acc", "Par", "Abs"), ("Ill", "Add", "All", "Tra")
_SAMPLED_TOKENS = 200_000
_CLEAR_ODDS = 4  # A clitic such as Polish `się` may stand on either side, and is cited last.


def traits_of(grammar: Grammar, is_reflexive: Mask) -> Ids:
    tagged, marked = grammar.tagged, grammar.marked
    is_verb, is_possessive = tagged("VERB", "AUX"), tagged("PRON", "DET") & marked("Poss=Yes")
    cases = {
        Trait.NOMINATIVE: marked("Case=Nom"),
        Trait.GENITIVE: marked("Case=Gen"),
        Trait.OBJECT_CASE: marked(*(f"Case={case}" for case in _OBJECT_CASES)),
        Trait.GOAL_CASE: marked(*(f"Case={case}" for case in _GOAL_CASES)),
    }
    cases[Trait.OTHER_CASE] = grammar.has("Case") & ~np.logical_or.reduce([*cases.values()])
    masks = {trait: mask & ~is_verb & ~tagged("ADP") for trait, mask in cases.items()} | {
        Trait.BOUNDARY: grammar.ends_clause,
        Trait.VERB: is_verb,
        Trait.NOUN: tagged("NOUN"),
        Trait.NAME: tagged("PROPN"),
        Trait.PRONOUN: tagged("PRON") & ~is_possessive,
        Trait.REFLEXIVE: is_reflexive,
        Trait.ADJECTIVE: tagged("ADJ"),
        Trait.NUMERAL: tagged("NUM"),
        Trait.ADVERB: tagged("ADV", "X"),
        Trait.PARTICLE: tagged("PART") & ~is_reflexive,
        Trait.ADPOSITION: tagged("ADP"),
        Trait.DETERMINER: tagged("DET"),
        Trait.POSSESSIVE: is_possessive,
        Trait.AUXILIARY: tagged("AUX") | is_verb & _is_listed_auxiliary(grammar),
        Trait.PLURAL: tagged("NOUN") & marked("Number=Plur"),
        Trait.WITH_ARTICLE: tagged("NOUN") & marked("Definite=Def") | _is_article(grammar),
        Trait.INFINITIVE: is_verb & marked("VerbForm=Inf", "VerbForm=Sup"),
        Trait.PARTICIPLE: is_verb & marked("VerbForm=Part"),
    }
    bits = np.zeros(len(grammar.form), np.uint32)
    for bit, mask in masks.items():
        bits |= mask * np.uint32(bit)
    return bits


def _is_article(grammar: Grammar) -> Mask:
    is_listed = grammar.among(grammar.form, grammar.profile.articles)
    return grammar.tagged("DET") & (grammar.marked("PronType=Art") | is_listed)


def _is_listed_auxiliary(grammar: Grammar) -> Mask:
    return grammar.among(grammar.lemma, grammar.profile.auxiliaries + grammar.profile.negators)


class WordOrder(NamedTuple):
    """The habits of a corpus's language, so that no profile need state them."""

    postpositions: bool
    verb_last: bool  # After its objects, at least as an infinitive.
    reflexive_first: bool  # Likewise, before the verb.

    @classmethod
    def of(cls, grammar: Grammar, roles: Records) -> "WordOrder":
        tokens, may_be_subject = grammar.corpus.tokens, roles["only_with"] > 0
        traits = np.where(may_be_subject, Trait.PRONOUN, roles["traits"])
        step = len(tokens) // _SAMPLED_TOKENS + 1
        before, own, after = (
            traits[tokens[first:][: max(len(tokens) - 2, 0) : step]] for first in range(3)
        )

        def is_mostly_preceded(chosen: Mask, preceding: int, following: int, odds: int = 1) -> bool:
            preceded = np.count_nonzero(before[chosen] & preceding)
            return bool(preceded > odds * np.count_nonzero(after[chosen] & following))

        verbs = own & (Trait.VERB | Trait.AUXILIARY) == Trait.VERB
        if (infinitives := verbs & (own & Trait.INFINITIVE > 0)).any():
            verbs = infinitives
        postpositions = is_mostly_preceded(
            own & Trait.ADPOSITION > 0, Trait.NOMINAL, Trait.NOUN_PHRASE
        )
        return cls(
            postpositions,
            grammar.profile.verb_position == "last"
            or is_mostly_preceded(verbs, Trait.NOUN | Trait.ADJECTIVE, Trait.NOUN_PHRASE),
            is_mostly_preceded(verbs, Trait.REFLEXIVE, Trait.REFLEXIVE, _CLEAR_ODDS),
        )
