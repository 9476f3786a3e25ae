"""One entry for one expression: the key under which each partner's spellings are counted.

All tokens of one spelling share a key. Taggers waver between the cases of a form such as Estonian
`silma`, and that must not split an expression's count.
"""

from dataclasses import dataclass

import numpy as np

from senta._core.arrays import Floats, Ids, Indices, Mask, Records
from senta._core.layout import ROLE
from senta._core.linker import Trait
from senta._core.vocabulary import letter_profile
from senta.corpus.strings import as_lines, commonest
from senta.methods.linked.traits import traits_of
from senta.methods.verbs.grammar import Grammar

REFLEXIVE_KEY = "<reflexive>"
_FROZEN_CASES = Trait.GOAL_CASE | Trait.OTHER_CASE
_PERSONS = [(person, number) for person in "12" for number in ("Sing", "Plur")]
# The share of its uses in which a pronoun must be marked reflexive. Taggers often omit the mark,
# but `me` and `nous` also have other uses.
_MARKED_REFLEXIVE, _MARKED_REFLEXIVE_IF_PERSONAL = 0.05, 0.5


@dataclass(frozen=True, eq=False)
class Pooling:
    roles: Records  # By type, and one spare, so that it is never empty.
    keys: Ids  # By word: the key of this spelling as a partner, or else the word itself.

    @classmethod
    def of(
        cls, grammar: Grammar, is_verb: Mask, is_partner: Mask, pronouns: bool, subjects: Mask
    ) -> "Pooling":
        """With `pronouns`, reflexives are partners too, and so is any personal pronoun but
        `subjects` beside a verb of its own person."""
        person = _persons(grammar)
        is_reflexive = _reflexives(grammar, person > 0)
        traits = traits_of(grammar, is_reflexive)
        is_object = grammar.marked("Case=Acc", "Case=Dat") | ~grammar.has("Case")
        may_reflect = (traits & Trait.PRONOUN > 0) & (person > 0) & is_object & ~subjects
        may_reflect &= ~is_reflexive & pronouns
        is_partner = (is_partner | is_reflexive & pronouns) & ~_has_digit(grammar)
        keys = _keys(grammar, traits, is_partner)
        (reflexive,) = grammar.vocabulary.find(as_lines([REFLEXIVE_KEY]))

        roles = np.zeros(len(traits) + 1, ROLE)
        own = roles[:-1]
        own["verb"], own["person"] = grammar.lemma * is_verb, person * is_verb
        own["partner"] = np.where(may_reflect, reflexive, keys[grammar.form] * is_partner)
        own["only_with"] = person * may_reflect
        own["traits"] = traits | may_reflect * np.uint32(Trait.REFLEXIVE)
        own["spelling"] = grammar.form
        keys[grammar.form[may_reflect]] = reflexive
        # `me trouve` is cited as `se trouver`.
        is_pooled = own["partner"] == reflexive
        if (third_person := is_pooled & (person == 0)).any():
            own["spelling"][is_pooled & (person > 0)] = grammar.commonest_form(third_person)
        return cls(roles, keys)

    @classmethod
    def none(cls, grammar: Grammar, tags: tuple[str, ...]) -> "Pooling":
        """Each spelling is its own key."""
        roles = grammar.roles(grammar.form * grammar.is_partner(tags))
        roles["traits"][:-1] = traits_of(grammar, grammar.is_reflexive)
        roles["spelling"][:-1] = grammar.form
        return cls(roles, np.arange(len(grammar.words), dtype=np.uint32))


def _persons(grammar: Grammar) -> Ids:
    """A code from 1 for each of _PERSONS."""
    codes = np.zeros(len(grammar.form), np.uint32)
    for code, (person, number) in enumerate(_PERSONS, 1):
        codes[grammar.marked(f"Person={person}") & grammar.marked(f"Number={number}")] = code
    return codes


def _share(grammar: Grammar, part: Mask, whole: Mask) -> Floats:
    """For each type: of the uses of its spelling in `whole`, the share that are in `part`."""
    parts, wholes = (grammar.total(grammar.form * types) for types in (part & whole, whole))
    shares: Floats = (parts / np.maximum(wholes, 1))[grammar.form]
    return shares


def _reflexives(grammar: Grammar, is_personal: Mask) -> Mask:
    pronouns = grammar.tagged("PRON", "PART") & ~grammar.marked("Poss=Yes")
    analysed = pronouns & grammar.has("Reflex", "Person", "PronType")
    ever_personal = _share(grammar, is_personal, analysed) > 0
    least = np.where(ever_personal, _MARKED_REFLEXIVE_IF_PERSONAL, _MARKED_REFLEXIVE)
    by_spelling = pronouns & (_share(grammar, grammar.is_reflexive, analysed) >= least)
    return grammar.is_reflexive | by_spelling & ~grammar.marked("Case=Nom")


def _has_digit(grammar: Grammar) -> Mask:
    numerals, has_digit = np.flatnonzero(grammar.tagged("NUM")), np.zeros(len(grammar.form), bool)
    has_digit[numerals] = letter_profile(grammar.words.take(grammar.form[numerals]).data)[1]
    return has_digit


def _keys(grammar: Grammar, traits: Ids, is_partner: Mask) -> Ids:
    """A noun in the case of a subject or an object inflects with its clause, and so counts as its
    lemma. Any other case is a part of the expression: `meelde tulema`, `meelest minema`."""
    agrees = (traits & Trait.ADJECTIVE > 0) & grammar.has("Gender", "Number")
    agrees &= ~grammar.marked("Degree=Cmp", "Degree=Sup")
    is_free = traits & _FROZEN_CASES == 0
    inflects = is_partner & is_free & ((traits & Trait.NOUN > 0) | agrees)
    pooled = _usual_types(grammar, inflects & (_share(grammar, inflects, is_partner) > 0.5))
    lemmas = grammar.add_lemmas(pooled)

    is_object = (traits & Trait.OBJECT_CASE > 0) | ~grammar.has("Case")
    reflects = is_partner & (traits & Trait.REFLEXIVE > 0)
    reflexives = grammar.form[reflects & (_share(grammar, is_object, reflects) > 0.5)]
    (reflexive,) = grammar.vocabulary.spellings.add(as_lines([REFLEXIVE_KEY]))
    profile, add = grammar.profile, grammar.vocabulary.spellings.add
    placeholder = add(as_lines(profile.reflexive.split()))
    contractions = add(as_lines(profile.contractions))
    adpositions = add(as_lines(words.partition(" ")[0] for words in profile.contractions.values()))

    keys = np.arange(len(grammar.words), dtype=np.uint32)
    keys[grammar.form[pooled]], keys[contractions] = lemmas, adpositions
    keys[reflexives] = keys[placeholder] = reflexive
    return keys


def _usual_types(grammar: Grammar, chosen: Mask) -> Indices:
    """Of the chosen types of each spelling, the commonest."""
    types = np.flatnonzero(chosen)
    return types[commonest(grammar.form[types], grammar.corpus.type_counts[types])]
