"""The features by which verb expressions are ranked. docs/verbs.md says what each is."""

import numpy as np

from senta._core.arrays import Floats, Ids, Integers, Records
from senta._core.sights import Fact
from senta._core.vocabulary import letter_profile
from senta.methods.linked.counting import Counts
from senta.methods.linked.frames import Job
from senta.methods.linked.habits import PARTNER_HABITS, VERB_HABITS, Habits
from senta.methods.verbs.grammar import Grammar
from senta.ranking.scores import Features

_GRID = 1 << 16
_OFTEN = 0.03  # The share of an adverb's uses that shows it to be an adposition too.


def features_of(counts: Counts, together: Ids, job: Job, grammar: Grammar) -> Features:
    """`together` has each expression's partners with any verb."""
    expressions = counts.expressions
    count = expressions["count"].astype(float)
    facts = np.ascontiguousarray(expressions["facts"].T)
    features = {fact.name.lower(): facts[fact] / count for fact in Fact}
    partner, verb = _rarest_partner(counts), expressions["verb"]
    partner_links, habits = _habits(counts.partners, partner, PARTNER_HABITS, "usually")
    verb_links, verb_habits = _habits(counts.verbs, verb, VERB_HABITS, "verb_usually")
    features |= habits | verb_habits | _of_uses(expressions, facts)

    verb_tokens, verb_count = max(job.verb_counts.sum(), 1), job.verb_counts[verb].astype(float)
    expected = together * verb_count / verb_tokens
    partner_tokens = grammar.total(job.text.roles["partner"][:-1])[partner]
    features |= {
        "t_score": np.arcsinh((count - expected) / np.sqrt(count)),
        "pmi": np.log(count / expected),
        "share_of_partner": count / (together + 1),
        "share_of_verb": count / (verb_count + 2),
        "log_verb_share": np.log(verb_count / verb_tokens),
        "log_partner_share": np.log(partner_links / verb_tokens),
        "links_per_verb": verb_links / verb_count,
        "log_links_per_partner": np.log(partner_links / (partner_tokens + 1)),
        "document_share": expressions["portrait"]["documents"]
        / np.minimum(count, len(job.text.document_starts) - 1),
    }
    features |= _of_words(features, partner, verb, grammar)
    is_pair = expressions["partners"][:, 1] == 0
    surplus = np.maximum(count - 1 - 2 * expected, 0) * is_pair
    features |= _of_company(features, partner, verb, count * is_pair, surplus, partner_links)
    return features | _bends(features)


def _rarest_partner(counts: Counts) -> Ids:
    """It stands for the expression wherever a feature is about one partner."""
    partners, habits = counts.expressions["partners"], counts.partners
    links = np.where(partners, habits.sums[np.searchsorted(habits.words, partners), 0], np.inf)
    rarest: Ids = partners[np.arange(len(partners)), np.argmin(links, axis=1)]
    return rarest


def _habits(
    habits: Habits, words: Ids, facts: tuple[Fact, ...], prefix: str
) -> tuple[Floats, Features]:
    """The links of each word, and the share of them that each fact holds of."""
    links, *sums = habits.sums.T[:, np.searchsorted(habits.words, words)].astype(float)
    names = (f"{prefix}_{fact.name.lower()}" for fact in facts)
    return links, {name: holds / links for name, holds in zip(names, sums, strict=True)}


def _of_uses(expressions: Records, facts: Ids) -> Features:
    count, portraits = expressions["count"].astype(float), expressions["portrait"]
    partners, shorter = np.count_nonzero(expressions["partners"], axis=1), expressions["shorter"]
    rarest, others = np.where(shorter, shorter, np.inf).min(1), np.maximum(count - 1, 1)
    bare = np.maximum(facts[Fact.IS_ADPOSITION].astype(float) - facts[Fact.GOVERNS], 0)
    return {
        "bias": np.ones(len(count)),
        "log_count": np.log(count),
        "is_used_twice": (count <= 2) * 1.0,
        "log_count_as_nearest": np.log1p(facts[Fact.VERB_IS_NEAREST], dtype=float),
        "log_count_as_particle": np.log1p(facts[Fact.AS_PARTICLE], dtype=float),
        "log_count_as_object": np.log1p(
            facts[Fact.AS_OBJECT] + facts[Fact.AS_COMPOUND], dtype=float
        ),
        "log_count_in_slot": np.log1p(facts[Fact.IN_PARTICLE_SLOT], dtype=float),
        "log_count_contiguous": np.log1p(facts[Fact.CONTIGUOUS], dtype=float),
        "log_count_bare": np.log1p(bare),
        "three_words": (partners == 2) * 1.0,
        "more_words": (partners > 2) * 1.0,
        "share_of_rarest_shorter": (partners > 1) * count / (rarest + 1),
        "share_of_commonest_shorter": (partners > 1) * count / (shorter.max(1) + 1),
        "share_whole": count / expressions["meetings"],
        "share_in_longer": expressions["longer"] / (count + 1),
        "share_closed_in_longer": expressions["longer_closed"] / (count + 1),
        "share_usual_spelling": (portraits["usual_spelling"] - 1.0) / others,
        "share_usual_determiners": (portraits["usual_determiners"] - 1.0) / others,
    }


def _of_words(features: Features, partner: Ids, verb: Ids, grammar: Grammar) -> Features:
    adpositions = grammar.total(grammar.form * grammar.tagged("ADP"))
    is_adposition = adpositions > _OFTEN * grammar.total(grammar.form)
    return {
        "log_partner_length": _log_length(partner, grammar),
        "log_verb_length": _log_length(verb, grammar),
        "verb_is_listed_auxiliary": grammar.among(verb, grammar.profile.auxiliaries).astype(float),
        "adverb_is_also_adposition": features["is_adverb"] * is_adposition[partner],
    }


def _log_length(words: Ids, grammar: Grammar) -> Floats:
    distinct, which = np.unique(words, return_inverse=True)
    letters = letter_profile(grammar.words.take(distinct).data)[0]
    lengths: Floats = np.log(np.maximum(letters, 1), dtype=float)[which]
    return lengths


def _of_company(
    features: Features, partner: Ids, verb: Ids, as_pair: Floats, surplus: Floats, links: Floats
) -> Features:
    """From the other pairs of each word. `surplus` has a pair's uses well above chance."""
    is_particle = features["is_adverb"] + features["is_adposition"] + features["is_particle"]
    is_particle, in_slot = np.minimum(is_particle, 1), features["usually_in_particle_slot"]
    choosy = _of_others(partner, surplus) / (links + 5)
    lightness = _breadth(verb, (surplus > 0) * features["is_noun"] * (1 - features["is_governed"]))
    other_links = np.maximum(links - as_pair + 2, 2)
    return {
        "partner_is_choosy": choosy,
        "particle_is_choosy": is_particle * choosy,
        "particle_usually_in_slot": is_particle * in_slot,
        "verb_is_light": lightness,
        "verb_takes_particles": _breadth(verb, (surplus > 0) * is_particle * (in_slot > 0.5)),
        "partner_takes_light_verbs": _of_others(partner, lightness * as_pair) / other_links,
    }


def _of_others(word: Integers, values: Floats) -> Floats:
    """For each row, the sum over the other rows that have this word too."""
    rounded = _summable(values)
    sums: Floats = np.bincount(word, rounded)[word] - rounded
    return sums


def _summable(values: Floats) -> Floats:
    """Sums of these are exact, and so the same in whatever order the tasks gave the rows."""
    rounded: Floats = np.round(values * _GRID) / _GRID
    return rounded


def _breadth(verb: Ids, attracts: Floats) -> Floats:
    """How many other partners the verb attracts, from 0 to 1 in a corpus of any size."""
    breadth: Floats = np.log1p(_of_others(verb, attracts)) / np.log(2 + _summable(attracts).sum())
    return breadth


def _bends(features: Features) -> Features:
    """What a linear model cannot make of the others."""
    knees = {"log_verb_share": -5, "log_partner_share": -5.5, "pmi": 3, "log_count": 2}
    return {
        f"high_{name}": np.maximum(features[name] - knee, 0) for name, knee in knees.items()
    } | {
        "log_share_of_partner": np.log(features["share_of_partner"]),
        "log_share_of_verb": np.log(features["share_of_verb"]),
        "choosy_and_other_verb": features["particle_is_choosy"] * (1 - features["verb_is_nearest"]),
        "choosy_and_verb_takes_verbs": features["particle_is_choosy"]
        * features["verb_usually_other_verb"],
        "light_and_contiguous": features["verb_is_light"] * features["contiguous"],
        "light_and_share_of_partner": features["verb_is_light"] * features["share_of_partner"],
    }
