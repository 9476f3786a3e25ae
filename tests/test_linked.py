"""The methods clause and syntax against their oracles."""

import io
import random
from unittest import mock

import pytest
import verb_oracle
from hypothesis import given, settings
from hypothesis import strategies as st
from support import written
from verb_oracle import Token

import senta
from senta._core.sights import Fact
from senta.methods.linked import counting
from senta.runtime.resources import Allowance

METHODS = {"clause": verb_oracle.Clause, "syntax": verb_oracle.Syntax}
# Each form's lemma, features, and what it is to the oracle. Model-written.
WORDS = {
    "goes": ("go", "VerbForm=Fin", Token("VERB", "go")),
    "gave": ("give", "VerbForm=Fin", Token("VERB", "give")),
    "upgives": ("upgive", "VerbForm=Fin", Token("VERB", "give", prefix="up")),
    "seen": ("see", "VerbForm=Part", Token("VERB", "see", "seen", form="Part")),
    "up": ("up", "_", Token("ADP", key="up")),
    "of": ("of", "_", Token("ADP", key="of")),
    "out": ("out", "_", Token("ADV", key="out")),
    "long": ("long", "_", Token("ADJ", key="long")),
    "way": ("way", "_", Token("NOUN", key="way")),
    "ways": ("way", "Number=Plur", Token("NOUN", key="way")),
    "wayward": ("way", "Case=All", Token("NOUN", key="wayward")),
    "himself": ("he", "Reflex=Yes", Token("PRON", key="self")),
    "herself": ("she", "Reflex=Yes", Token("PRON", key="self")),
    "Ann": ("Ann", "_", Token("PROPN")),
    ",": (",", "_", Token("PUNCT")),
}
PARTNERS = [form for form, (_, _, token) in WORDS.items() if token.key]
LABELS = """obj obl case nmod amod advmod compound conj xcomp nsubj nsubj:pass mark advcl acl cop
    aux det punct""".split()  # noqa: SIM905
# It shows that `upgives` is `give up`, and lets every partner be asked about.
PREAMBLE = [
    [("gave", None, "root"), ("up", 0, "compound:prt")],
    *([(form, None, "root")] for form in ["goes", *PARTNERS]),
]


def sentence(rng):
    """Forms, heads and labels. Most arcs lead to a verb or a neighbour; some make cycles."""
    forms = rng.choices([*WORDS], k=rng.choice([2, 3, 4, 5, 6, 8, 11, 20]))
    verb = rng.randrange(len(forms))
    forms[verb] = rng.choice([*WORDS][:4])
    tokens = []
    for place, form in enumerate(forms):
        head = rng.choice([verb, verb, place - 1, place + 1, rng.randrange(len(forms))])
        is_root = head == place or not 0 <= head < len(forms)
        label = rng.choice(LABELS[: rng.choice([5, None])])
        tokens.append((form, None, "root") if is_root else (form, head, label))
    return tokens


def documents_of(seed, size=6):
    """Sentences repeat, so that long expressions are frequent and replace shorter ones."""
    rng = random.Random(seed)
    sentences = [s for _ in range(size) for s in [sentence(rng)] * rng.choice([1, 1, 2, 4, 5, 6])]
    rng.shuffle(sentences)
    return [PREAMBLE, sentences[::2], sentences[1::2]]


def read(documents):
    def line(number, form, head, label):
        lemma, features, token = WORDS[form]
        head = 0 if head is None else head + 1
        return f"{number}\t{form}\t{lemma}\t{token.tag}\t_\t{features}\t{head}\t{label}\t_\t_\n"

    def block(tokens):
        return "".join(line(number, *token) for number, token in enumerate(tokens, 1)) + "\n"

    return senta.read(["".join(map(block, d)) for d in documents], format="conllu")


def by_the_oracle(method, documents, max_size):
    def token(form, head, label):
        return WORDS[form][2]._replace(head=head, label=label)

    tokens = [[[token(*t) for t in s] for s in document] for document in documents]
    return verb_oracle.Counts(METHODS[method], tokens, max_size)


def expression(words):
    verb, *partners = words
    return verb, frozenset(WORDS[form][2].key for form in partners)


seeds, sizes, min_counts = st.integers(0, 10**6), st.integers(2, 5), st.integers(1, 3)


@pytest.mark.parametrize("method", METHODS)
@given(seeds, sizes, min_counts, st.integers(1, 3))
def test_the_list_equals_the_oracles(method, seed, max_size, min_count, threads):
    documents = documents_of(seed)
    expected = by_the_oracle(method, documents, max_size).listed(min_count)
    options = {"max_size": max_size, "min_count": min_count, "threads": threads}
    with mock.patch.object(counting, "_FEWEST_TASK_TOKENS", 1):
        units = senta.extract_verbs(read(documents), method=method, **options)
    found = {expression(unit.words): unit for unit in units}
    assert (len(units), found.keys()) == (len(expected), expected.keys())
    for words, unit in found.items():
        assert (unit.count, unit.documents) == expected[words][:2]
        assert abs(unit.ne - expected[words].ne) + abs(unit.me - expected[words].me) < 1e-12


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("seed", range(6))
def test_evidence_for_any_phrase_agrees_with_the_oracle(method, seed):
    documents, rng = documents_of(seed), random.Random(seed)
    counts = by_the_oracle(method, documents, 5)
    listed = counts.listed(2)
    units = senta.extract_verbs(read(documents), method=method, max_size=5)
    spelling = {WORDS[form][2].key: form for form in rng.sample(PARTNERS, len(PARTNERS))}
    met = sorted(
        (verb, sorted(keys)) for (verb, keys), at in counts.meetings.items() if at and keys
    )
    for verb, keys in [*rng.sample(met, min(len(met), 20)), ("go", ["long", "of", "self", "up"])]:
        phrase = " ".join([verb, *(spelling[key] for key in rng.sample(keys, len(keys)))])
        fate, row = units.explain(phrase), counts.row(verb, frozenset(keys))
        assert fate.elected == ((verb, frozenset(keys)) in listed), phrase
        assert (fate.count, fate.ne, fate.me) == pytest.approx((row.count, row.ne, row.me))
        assert len(units.examples(phrase, 1000)) <= units.variants(phrase).total() == row.count
        assert bool(units.examples(phrase)) == bool(row.count)
        assert max(units.complements(phrase).values(), default=0) <= row.count


@pytest.mark.parametrize("method", METHODS)
def test_threads_and_tasks_change_nothing(method, monkeypatch):
    corpus = read(documents_of(0, size=150))
    expected = written(senta.extract_verbs(corpus, method=method, threads=1))
    monkeypatch.setattr(counting, "_FEWEST_TASK_TOKENS", 1)
    monkeypatch.setattr(counting, "_MOST_TASK_TOKENS", 1)
    with mock.patch.object(counting, "count_verbs", wraps=counting.count_verbs) as task:
        assert written(senta.extract_verbs(corpus, method=method, threads=5)) == expected
    assert task.call_count > 2


@pytest.mark.parametrize("method", METHODS)
def test_facts_count_the_uses_that_they_hold_of(method):
    def way(*forms):
        head = forms.index("goes")
        noun = next(place for place, form in enumerate(forms) if form.startswith("way"))
        arcs = {"goes": (None, "root"), "long": (noun, "amod"), "Ann": (head, "nsubj")}
        return [(form, *arcs.get(form, (head, "obj"))) for form in forms]

    uses = [way("goes", "ways"), way("goes", "long", "ways"), way("way", "goes")]
    uses += [way("goes", "Ann", "Ann", "Ann", "ways")]
    units = senta.extract_verbs(read([uses]), method=method)
    assert [unit.phrase for unit in units] == ["go ways"]
    with Allowance().open() as resources:
        (row,) = counting.count(units._search.job(resources), resources).expressions
    expected = {
        Fact.IS_NOUN: 4, Fact.IS_PLURAL: 3, Fact.IS_MODIFIED: 1, Fact.JUST_AFTER_VERB: 1,
        Fact.JUST_BEFORE_VERB: 1, Fact.CONTIGUOUS: 2, Fact.FAR_FROM_VERB: 1, Fact.IS_ADVERB: 0,
        Fact.NO_NOUN_BETWEEN: 3, Fact.OPENS_CLAUSE: 1, Fact.AS_OBJECT: 4 * (method == "syntax"),
    }  # fmt: skip
    assert {fact: row["facts"][fact] for fact in expected} == expected
    assert row["portrait"]["usual_spelling"] == 3


@pytest.mark.parametrize("method", ["clause", "syntax"])
def test_a_text_repeated_whole_lists_the_same_rows(method, monkeypatch):
    monkeypatch.setattr("senta.extraction._SMALL_CORPUS", 12)

    def listed(*sentences):
        rows = "1\tgave\tgive\tVERB\t_\t_\t0\troot\n2\t{}\t_\tADP\t_\t_\t1\tcompound:prt\n"
        rows += "3\t{}\t_\tPUNCT\t_\t_\t1\tpunct\n\n"
        text = "".join(rows.format(*words.split()) for words in sentences).replace("\n", "\t_\t_\n")
        source = io.BytesIO(text.replace("\n\t_\t_\n", "\n\n").encode())
        return {
            u.phrase: u.count for u in senta.extract_verbs(source, format="conllu", method=method)
        }

    once = ["up .", "up !", "in .", "out .", "off ."]
    assert listed(*once) == {"give up": 2}
    assert listed(*once * 9) == {"give up": 18}
    assert listed(*once, *["off ."] * 3) == {"give up": 2, "give off": 4}  # Only one is repeated.


@pytest.mark.parametrize("method", METHODS)
@settings(max_examples=20)
@given(seeds, sizes, min_counts, st.integers(2, 9))
def test_counting_a_verb_in_shares_changes_nothing(method, seed, max_size, min_count, at_once):
    corpus = read(documents_of(seed))
    options = {"method": method, "max_size": max_size, "min_count": min_count}
    whole = senta.extract_verbs(corpus, **options)
    with mock.patch.object(counting, "_MOST_TOKENS_AT_ONCE", at_once):
        shared = senta.extract_verbs(corpus, **options)
        verdicts = [shared.explain(unit) for unit in whole[-2:]]
    expected = {unit.phrase: unit for unit in whole}
    assert sorted(unit.phrase for unit in shared) == sorted(expected)
    assert all(unit == expected[unit.phrase] for unit in shared)
    assert verdicts == [whole.explain(unit) for unit in whole[-2:]]
