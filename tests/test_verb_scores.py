"""Every feature of the clause method's ranking, and both methods' scores, by docs/verbs.md.

A profile whose weights name one feature makes the score a function of that feature alone.
"""

import math
import random
import tomllib
from collections import Counter, defaultdict
from itertools import combinations, groupby
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import oracle
import pytest
from support import conllu, optional

import senta

WEIGHTS = {
    path.stem: tomllib.loads(path.read_text("utf-8"))
    for path in Path(senta.__file__).parent.glob("methods/verbs/weights/*.toml")
}
FEATURES = sorted({name for weights in WEIGHTS.values() for name in weights} - {"bias"})
AUXILIARY = "have"
MIN_COUNT = 2
PARTNER_TAGS = {"ADJ", "ADP", "ADV", "NOUN", "PART", "X"}
PARTICLE_TAGS = {"ADP", "ADV", "PART", "X"}

# Model-written. Each tag and case that a feature reads is here, also where it must not count.
VERBS = """gave:give:VERB goes:go:VERB has:have:VERB took:take:VERB outgo::VERB
    up_give::VERB going:go:VERB:VerbForm=Ger seeing:see:VERB:Case=Ill|VerbForm=Sup"""
OTHERS = """up::ADP up::ADV out::ADV out::ADV off::PART etc::X with::ADP red::ADJ way::NOUN
    mind::NOUN:Case=Gen water::NOUN:Case=Par book::NOUN:Case=Acc home::NOUN:Case=Ill
    hand::NOUN:Case=Add shore::NOUN:Case=All king::NOUN:Case=Tra the::DET two::NUM ann::PROPN
    it::PRON self::PRON:Case=Par|Reflex=Yes own::PRON:Poss=Yes|Reflex=Yes will::AUX
    himself::PRON:Case=Nom|Reflex=Yes , and::CCONJ if::SCONJ"""
EXPRESSIONS = [
    "gave:give:VERB up::ADV",
    "up::ADV it::PRON gave:give:VERB",
    "took:take:VERB up::ADV",
    "goes:go:VERB out::ADV",
    "took:take:VERB off::PART",
    "took:take:VERB care::NOUN of::ADP",  # A triple that replaces its pairs.
    "has:have:VERB in::ADP view::NOUN",
    "keeps:keep:VERB view::NOUN in::ADP",  # The same partners, the other way round.
    "gave:give:VERB rise::NOUN it::PRON to::ADP",  # One that leaves them listed.
    "put::VERB up::ADV with::ADP",
    "put::VERB out::ADV",
]
ONCE = ["goes:go:VERB out::ADP"]  # Too seldom to make `out` an adposition.


class Token(NamedTuple):
    form: str
    lemma: str
    tag: str
    features: frozenset

    @classmethod
    def of(cls, text):
        form, lemma, tag, features = (*text.split(":"), "", "", "")[:4]
        return cls(form, lemma or form, tag or "PUNCT", frozenset(features.split("|")))

    def in_case(self, *cases):
        return any(f"Case={case}" in self.features for case in cases)

    @property
    def is_reflexive(self):
        return "Reflex=Yes" in self.features and not self.features & {"Poss=Yes", "Case=Nom"}

    @property
    def ends_clause(self):
        return self.tag in ("PUNCT", "CCONJ", "SCONJ")

    @property
    def roles(self):
        """What it is as a verb and as a partner."""
        is_non_finite = self.features & {"VerbForm=Ger", "VerbForm=Sup"}
        is_partner = self.tag in PARTNER_TAGS or self.is_reflexive or is_non_finite
        return self.lemma if self.tag == "VERB" else None, self.form if is_partner else None


EDGE = Token.of(",")


def facts(clause, v, p):
    """About the link between the verb at place v of a clause and the partner at place p."""
    before, partner, after = [EDGE, *clause, EDGE][p : p + 3]
    is_particle = partner.tag in PARTICLE_TAGS
    is_modifier = before.tag in ("ADJ", "DET") or before.in_case("Gen")
    verbs = [i for i, token in enumerate(clause) if token.tag == "VERB" and i != p]
    return {
        "is_adverb": partner.tag in ("ADV", "PART", "X"),
        "is_adposition": partner.tag == "ADP",
        "is_adjective": partner.tag == "ADJ",
        "is_verb": partner.tag == "VERB",
        "is_reflexive": partner.is_reflexive,
        "in_object_case": partner.in_case("Par", "Acc") and partner.tag != "PRON",
        "in_goal_case": partner.in_case("Ill", "Add", "All", "Tra") and partner.tag != "VERB",
        "just_before_verb": p == v - 1,
        "just_after_verb": p == v + 1,
        "in_particle_slot": p == v - 1 or v < p == len(clause) - 1,
        "verb_is_nearest": v == min(verbs, key=lambda i: (abs(i - p), i)),
        "is_modified": is_modifier and not is_particle,
        "follows_genitive": before.in_case("Gen") and is_particle,
        "before_adposition": after.tag == "ADP",
        "opens_clause": p == 0,
        "before_noun_phrase": after.tag in ("NOUN", "PROPN", "NUM", "DET", "ADJ", "PRON"),
        "before_another_verb": after.tag == "VERB" and p + 1 != v,
    }


def shares(links):
    return {name: fmean(link[name] for link in links) for name in links[0]}


class Definitions:
    """The features of a corpus's expressions, from a plain list of its links."""

    def __init__(self, documents):
        self.document_count = len(documents)
        self.tokens = []
        self.links = defaultdict(list)  # By (verb, partner): the facts of each link.
        self.links_of_partner = defaultdict(list)
        self.uses = defaultdict(list)  # By (verb, *partners in text order): each use's document.
        for number, document in enumerate(documents):
            for sentence in document:
                tokens = [Token.of(text) for text in sentence.split()]
                self.tokens += tokens
                for is_boundary, clause in groupby(tokens, lambda token: token.ends_clause):
                    if not is_boundary:
                        self.add(list(clause), number)
        self.verbs = Counter(token.lemma for token in self.tokens if token.tag == "VERB")
        self.partners = Counter(token.roles[1] for token in self.tokens)
        self.pairs = [pair for pair, links in self.links.items() if len(links) >= MIN_COUNT]
        self.usually = {word: shares(links) for word, links in self.links_of_partner.items()}

    def add(self, clause, document):
        roles = [token.roles for token in clause]
        for v, (verb, _) in enumerate(roles):
            linked = oracle.linked_to(v, roles)
            for partner, p in linked.items():
                self.links[verb, partner].append(facts(clause, v, p))
                self.links_of_partner[partner].append(facts(clause, v, p))
            for partners in (*combinations(linked, 1), *combinations(linked, 2)):
                self.uses[verb, *partners].append(document)

    def documents(self, verb, *partners):
        """Of each use, with the partners in either order."""
        return [
            d for order in {partners, partners[::-1]} for d in self.uses.get((verb, *order), [])
        ]

    def count(self, *words):
        return len(self.documents(*words))

    def by_chance(self, verb, partner_uses):
        return partner_uses * self.verbs[verb] / self.verbs.total()

    def surplus(self, verb, partner):
        """The uses that are well above chance: beyond the first, and twice those expected."""
        expected = self.by_chance(verb, self.partners[partner])
        return max(self.count(verb, partner) - 1 - 2 * expected, 0)

    def of_pair(self, verb, partner):
        links, usually = self.links[verb, partner], self.usually[partner]
        share, uses = shares(links), self.partners[partner]
        is_particle = share["is_adverb"] + share["is_adposition"]
        with_other_verbs = [(v, p) for v, p in self.pairs if p == partner and v != verb]
        choosy = sum(self.surplus(*pair) for pair in with_other_verbs) / (uses + 5)
        attracted = [p for v, p in self.pairs if v == verb and self.surplus(v, p) > 0]
        particles = [p for p in attracted if self.usually[p]["in_particle_slot"] > 0.5]
        as_adposition = sum(token.form == partner and token.tag == "ADP" for token in self.tokens)
        fuses = partner + verb in {lemma.replace("_", "") for lemma in self.verbs}
        separable = (1 - usually["before_noun_phrase"]) * (1 - share["just_before_verb"])
        return share | {
            "log_partner_length": math.log(len(partner)),
            "log_count_as_nearest": math.log(1 + sum(link["verb_is_nearest"] for link in links)),
            "usually_opens_clause": usually["opens_clause"],
            "usually_before_noun_phrase": usually["before_noun_phrase"],
            "usually_before_another_verb": usually["before_another_verb"],
            "particle_usually_in_slot": is_particle * usually["in_particle_slot"],
            "partner_is_choosy": choosy,
            "particle_is_choosy": is_particle * choosy,
            "adverb_is_also_adposition": share["is_adverb"] if as_adposition > 0.03 * uses else 0,
            "fuses_with_verb": separable if fuses else 0,
            "log_partners_of_verb": math.log(1 + len(particles)),
            "verb_is_auxiliary": verb == AUXILIARY,
        }

    def features(self, verb, *partners):
        documents, last = self.documents(verb, *partners), partners[-1]
        f, features = len(documents), self.of_pair(verb, last)
        if len(partners) == 1:
            partner_uses = self.partners[last]
            longest = max(self.count(verb, last, other) for other in self.partners)
            features |= {
                "share_of_partner": f / (partner_uses + 3),
                "mostly_in_triple": longest >= MIN_COUNT and 3 * longest > 2 * f,
                "three_words": 0,
                "ends_in_adposition": 0,
            }
        else:
            partner_uses = sum(self.count(other, *partners) for other in self.verbs)
            features |= {
                "share_of_partner": 0,
                "mostly_in_triple": 0,
                "fuses_with_verb": 0,
                "three_words": 1,
                "ends_in_adposition": features["is_adposition"],
            }
        return features | {
            "bias": 1,
            "log_count": math.log(f),
            "t_score": math.asinh((f - self.by_chance(verb, partner_uses)) / math.sqrt(f)),
            "document_share": len(set(documents)) / min(f, self.document_count),
        }


@pytest.fixture(scope="module")
def documents():
    rng = random.Random(0)

    def words(most):
        return rng.choices(VERBS.split() + OTHERS.split(), k=rng.randint(0, most))

    sentences = [" ".join([*words(7), rng.choice(OTHERS.split()), *words(7)]) for _ in range(200)]
    for expression in EXPRESSIONS:
        for _ in range(rng.randint(10, 40)):
            sentences.append(" ".join([*words(2), expression, *words(1)]))
    sentences += ["lifts:lift:VERB right::ADV up::ADV", "lifts:lift:VERB right::ADV up::ADV"]
    sentences += ["outgo::VERB", "brings:bring:VERB right::ADV out::ADV", "outbring::VERB"] * 2
    rng.shuffle(sentences)
    sentences += ONCE  # The corpus ends in a partner.
    return [sentences[start : start + 100] for start in range(0, len(sentences), 100)]


@pytest.fixture(scope="module")
def corpus(documents):
    return senta.read([conllu(" / ".join(document)) for document in documents], format="conllu")


@pytest.fixture(scope="module")
def definitions(documents):
    return Definitions(documents)


@pytest.fixture(scope="module")
def expected(corpus, definitions):
    """The features of each listed expression. Which ones are listed is tested in test_verbs.py."""
    units = senta.extract_verbs(corpus, min_count=MIN_COUNT)
    return {unit.phrase: definitions.features(*unit.words) for unit in units}


def log_odds(corpus, file, weights, lexicon=None):
    """Of each row that is not rejected, taken back out of its score."""
    profile = file("my.toml", f'auxiliaries = ["{AUXILIARY}"]\nweights = {weights}')
    found = {}
    for unit in senta.extract_verbs(corpus, min_count=MIN_COUNT, profile=profile, lexicon=lexicon):
        if not unit.rejected:
            probability = unit.score / (unit.count * unit.ne) ** 0.03
            found[unit.phrase] = math.log(probability / (1 - probability))
    return found


@pytest.mark.parametrize("name", FEATURES)
def test_a_feature_equals_its_definition(corpus, expected, file, name):
    values = {phrase: float(features[name]) for phrase, features in expected.items()}
    assert len(set(values.values())) > 1, "the corpus must tell this feature from a constant"
    assert log_odds(corpus, file, f"{{ {name} = 1 }}") == pytest.approx(values, abs=1e-9)


@pytest.mark.parametrize("language", ["en", "et", "neutral"])
def test_the_log_odds_are_the_weighted_sum_of_the_features(corpus, expected, file, language):
    sums = {
        phrase: sum(weight * features[name] for name, weight in WEIGHTS[language].items())
        for phrase, features in expected.items()
    }
    assert log_odds(corpus, file, f'"{language}"') == pytest.approx(sums, abs=1e-6)


def shared_with(entries, phrase):
    """The features for how many other entries have a row's verb, and its least listed partner."""
    others = [entry.split() for entry in entries if entry != phrase]
    with_verb, *with_partners = (sum(word in other for other in others) for word in phrase.split())
    return [value for n in (with_verb, min(with_partners)) for value in (math.log(1 + n), n > 0)]


def test_twenty_known_rows_give_the_mean_of_refitted_and_shipped_odds(corpus, expected, file):
    linear_model = optional("sklearn.linear_model")
    phrases = sorted(expected)
    marked = random.Random(0).sample(phrases, 30)
    known, rejected = marked[:20], marked[20:]
    shipped = log_odds(corpus, file, '"neutral"')
    assert log_odds(corpus, file, '"neutral"', known[:19]) == pytest.approx(shipped)

    def inputs(phrase):
        """Their scales set their penalties."""
        own = [expected[phrase][name] for name in FEATURES]
        features = [*own, *shared_with(known, phrase), *shared_with(rejected, phrase)]
        return [5 * shipped[phrase], *(0.55 * value for value in features)]

    table = [inputs(phrase) for phrase in phrases]
    model = linear_model.LogisticRegression(solver="newton-cholesky").fit(
        table,
        [phrase in known for phrase in phrases],
        sample_weight=[5 if phrase in rejected else 1 for phrase in phrases],
    )
    refitted = dict(zip(phrases, model.decision_function(table), strict=True))
    means = {p: fmean([refitted[p], shipped[p]]) for p in phrases if p not in rejected}
    lexicon = [*known, *(f"{phrase}\trejected" for phrase in rejected)]
    assert log_odds(corpus, file, '"neutral"', lexicon) == pytest.approx(means, abs=1e-3)


def test_counts_documents_and_the_order_of_partners(corpus, definitions):
    units = senta.extract_verbs(corpus, min_count=MIN_COUNT)
    assert {"have in view", "keep view in"} <= {unit.phrase for unit in units}
    for unit in units:
        documents = definitions.documents(*unit.words)
        assert (unit.count, unit.documents) == (len(documents), len(set(documents)))
        assert unit.me == pytest.approx(unit.ne * unit.count / len(definitions.tokens))
        assert 2 * len(definitions.uses.get(tuple(unit.words), [])) >= unit.count


def test_senva_pools_its_layouts_and_scores_them_by_pmi():
    documents = [
        "give::VERB up::ADP / give::VERB up::ADP / give::VERB it::PRON up::ADP",
        "give::VERB up::ADP / give::VERB / up::ADP / up::ADP",
        "give::VERB them::PRON up::ADP" + "/ take::VERB care of::ADP" * 3,
    ]
    corpus = senta.read([conllu(text) for text in documents], format="conllu")
    tokens, gives, ups = 24, 6, 7
    assert len(corpus) == tokens
    units = {unit.phrase: unit for unit in senta.extract_verbs(corpus, method="senva")}
    pair, triple = units["give up"], units["take care of"]
    assert (pair.count, pair.documents, triple.count, triple.documents) == (3 + 2, 3, 3, 1)
    commonest_ne = 3 / fmean([gives, ups])
    assert (pair.ne, pair.me) == pytest.approx((commonest_ne, commonest_ne * 3 / tokens))
    assert pair.score == pytest.approx(math.log(5) * math.log(5 * tokens / (gives * ups)))
    assert triple.score == pytest.approx(math.log(3) * math.log(3 * tokens**2 / 3**3) / 2**2)
