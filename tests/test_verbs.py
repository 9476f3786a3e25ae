"""SENVA against its oracle, and the verb methods' profiles and lexicons."""

import random
from collections import Counter, defaultdict
from unittest import mock

import oracle
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import conllu, counts, optional, tagged, written

import senta
from senta.runtime import progress

# What each token is: (verb, partner), or None at a boundary.
ROLES = {
    "goes:go:VERB:VerbForm=Fin": ("go", None),
    "gave:give:VERB:VerbForm=Fin": ("give", None),
    "seeing:see:VERB:VerbForm=Ger": ("see", "seeing"),
    "up::ADP": (None, "up"),
    "out::ADV": (None, "out"),
    "way::NOUN": (None, "way"),
    "it::PRON": (None, None),
    "and::CCONJ": None,
    ",": None,
}
verb_corpora = st.lists(
    st.lists(st.sampled_from([*ROLES, *list(ROLES)[:6]]), min_size=1, max_size=13),
    min_size=1,
    max_size=8,
)


def read(corpus):
    return tagged(" / ".join(map(" ".join, corpus)))


@settings(max_examples=min(settings().max_examples, 80))
@given(verb_corpora, st.sets(st.integers(0, 3), min_size=1), st.integers(2, 4))
def test_senva_equals_the_oracle(corpus, distances, max_size):
    verbs = {"go", "give", "see"}
    keys = [
        [(ROLES[t] or (None, None))[0] or (ROLES[t] or (None, None))[1] or "," for t in s]
        for s in corpus * 2
    ]
    layouts, found_at = {}, defaultdict(set)
    for distance in distances:
        elected = oracle.senta(keys, 10, distance, max_size, passes=lambda gram: verbs & set(gram))
        layouts |= elected
        for gram in elected:
            found_at[tuple(sorted(filter(None, gram)))].add(distance)
    totals = Counter()
    for gram, (count, _) in layouts.items():
        totals[tuple(sorted(filter(None, gram)))] += count
    units = senta.extract_verbs(
        read(corpus * 2), method="senva", distances=distances, max_size=max_size
    )
    assert len(units) == len(totals)
    assert {tuple(sorted(u.words)): (u.count, set(u.distances)) for u in units} == {
        bag: (totals[bag], found_at[bag]) for bag in totals
    }
    assert all(unit.words[0] in verbs and unit.documents == 1 for unit in units)
    for unit in units[:3]:
        fate = units.explain(unit.phrase)
        assert (fate.elected, fate.count, fate.me) == (True, unit.count, unit.me)


def test_threads_and_the_number_of_tasks_change_nothing_in_senva(many_tasks):
    rng = random.Random(0)
    tokens = [*ROLES, *(f"n{i}" for i in range(30)), *(f"v{i}::VERB" for i in range(9))]
    corpus = read([rng.choices(tokens, k=9) for _ in range(5000)])

    def output_and_tasks(threads):
        with mock.patch.object(progress, "report") as report:
            output = written(senta.extract_verbs(corpus, method="senva", threads=threads))
        return output, sum(call.args[0] == "counting" for call in report.call_args_list)

    expected, few = output_and_tasks(threads=1)
    output, many = output_and_tasks(threads=5)
    assert many > few
    assert output == expected


@pytest.mark.parametrize("method", ["clause", "senva"])
def test_citation_order(method):
    text = (
        "Ta::PRON võeti:võtma:VERB vahi alla::ADP . / Politsei võttis:võtma:VERB vahi alla::ADP ."
    )
    units = senta.extract_verbs(tagged(text), language="et", method=method)
    assert counts(units)["vahi alla võtma"] == 2
    text = "She::PRON gave:give:VERB up::ADP . / They::PRON gave:give:VERB up::ADP ."
    assert counts(senta.extract_verbs(tagged(text), language="en", method=method)) == {"give up": 2}


def test_a_longer_expression_replaces_a_shorter_only_with_most_of_its_uses():
    def found(longer, shorter):
        text = "pay::VERB off::ADP debt /" * longer + "pay::VERB off::ADP /" * shorter
        return counts(senta.extract_verbs(tagged(text + "pay::VERB debt /" * shorter)))

    assert found(10, 1) == {"pay off debt": 10}
    assert found(9, 1) == {"pay off debt": 9, "pay off": 10, "pay debt": 10}
    assert found(4, 0) == {"pay off debt": 4, "pay off": 4, "pay debt": 4}
    assert found(2, 38) == {"pay off": 40, "pay debt": 40}


def test_a_word_elsewhere_in_the_clause_does_not_remove_a_pair():
    units = senta.extract_verbs(tagged("to::PART try::VERB out::ADP /" * 2))
    assert counts(units) == {"try out": 2, "try to": 2, "try to out": 2}


def test_a_particle_that_is_also_written_as_a_prefix_counts_those_uses():
    text = "gibt:geben:VERB auf::ADP / gibt:geben:VERB ab::ADP /" * 2 + "aufgeben::VERB"
    assert counts(senta.extract_verbs(tagged(text), language="de")) == {
        "auf geben": 3,
        "ab geben": 2,
    }


def test_estonian_negators_lemma_marks_and_olema():
    text = (
        "Ära:ära:AUX ise_loomusta:ise_loomustama:VERB ära::ADV / on:olema:AUX ka::ADV vaja::ADV /"
    )
    found = counts(senta.extract_verbs(tagged(text * 2), language="et"))
    assert found == {"ära iseloomustama": 2, "vaja olema": 2}


def test_partners_and_reflexives():
    corpus = tagged("se::PRON:Reflex=Yes lo::PRON va:ir:VERB / va:ir:VERB a::ADP /" * 2)
    assert counts(senta.extract_verbs(corpus)) == {"ir se": 2, "ir a": 2}
    assert counts(senta.extract_verbs(corpus, partners={"adp"})) == {"ir a": 2}


def test_explanations():
    text = "it::PRON pays:pay:VERB off::ADP debt /" * 5 + "pay::VERB back::ADV"
    units = senta.extract_verbs(tagged(text))
    fates = {p: units.explain(p) for p in ("pay off", "pay back", "pay it", "debt off", "pay zz")}
    assert [fate.reason for fate in fates.values()] == [
        "beaten",
        "too rare",
        "filtered",
        "filtered",
        "too rare",
    ]
    assert fates["pay off"].rival == "pay off debt"
    by_senva = senta.extract_verbs(tagged(text), method="senva")
    assert by_senva.explain("pay off debt").elected
    assert "distance 3, as 'pay off': beaten by 'pay off debt'" in str(by_senva.explain("pay off"))


def test_explanations_do_not_deny_what_the_text_has():
    units = senta.extract_verbs(tagged("look::VERB to::SCONJ /" * 3 + "to::ADP"))
    assert "stand near each other 3 times" in str(units.explain("look to"))
    assert "has no word 'at'" in str(units.explain("look at"))
    text = "let::VERB know::VERB /" * 2 + "know::VERB"
    assert senta.extract_verbs(tagged(text), method="senva").explain("let know").count == 2


def test_options_that_do_nothing_are_mentioned(caplog):
    senta.extract_verbs(tagged("go::VERB"), distances=[0], tagger="en_core_web_sm")
    assert ["tagger" in caplog.messages[0], "distances" in caplog.messages[1]] == [True, True]


def test_a_profile_can_be_overridden(file):
    corpus = tagged("go::VERB up::ADP Down::ADP /" * 2, language="en")
    profile = file(
        "my.toml", 'verb_position = "last"\nignored_adverbs = ["Down"]\n[weights]\nbias = 0'
    )
    assert [(u.phrase, u.score) for u in senta.extract_verbs(corpus, profile=profile)] == [
        ("up go", 0.5)
    ]


def test_a_profiles_clause_words_part_a_verb_from_its_partner(file):
    corpus = tagged("go::VERB up::ADP which::PRON way /" * 2)
    assert counts(senta.extract_verbs(corpus, max_size=2)) == {"go up": 2, "go way": 2}
    profile = file("my.toml", 'clause_words = ["which"]')
    assert counts(senta.extract_verbs(corpus, max_size=2, profile=profile)) == {"go up": 2}


def test_a_profiles_words_also_match_with_a_capital():
    corpus = tagged("Never::ADV give::VERB up::ADP /" * 2, language="en", lowercase=False)
    assert counts(senta.extract_verbs(corpus)) == {"give up": 2}


@pytest.mark.parametrize(("head", "other"), [("let", "know"), ("know", "let")])
def test_senva_cites_the_commoner_of_two_verbs_as_the_head(head, other):
    corpus = tagged("let::VERB know::VERB /" * 2 + f"{head}::VERB")
    assert counts(senta.extract_verbs(corpus, method="senva")) == {f"{head} {other}": 2}


@pytest.mark.parametrize(
    "content",
    [
        "verbs = 1",
        "pronouns = 1",
        'verb_position = "x"',
        "weights = 'zz'",
        "[weights]\nbias = '1'",
        "contractions = { zur = 1 }",
        'separable_verbs = "x"',
        "= =",
    ],
)
def test_a_wrong_profile_is_named(file, content):
    with pytest.raises(senta.InputError, match=r"my\.toml"):
        senta.extract_verbs([], profile=file("my.toml", content))


def test_a_weight_for_no_feature_is_named(file):
    with pytest.raises(senta.InputError, match="zz"):
        senta.extract_verbs([], profile=file("my.toml", "[weights]\nzz = 1"))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("method", "x"),
        ("distances", [5]),
        ("distances", []),
        ("max_size", 6),
        ("partners", ["NN"]),
        ("partners", []),
    ],
)
def test_a_wrong_parameter_is_named(name, value):
    with pytest.raises(senta.ParameterError, match=f"^{name}"):
        senta.extract_verbs([], **{name: value})


def test_untagged_input_says_what_to_pass(file):
    with pytest.raises(senta.InputError, match=r"--language et.*--tagger"):
        senta.extract_verbs(["She gave up."], language="en")
    with pytest.raises(senta.InputError, match=r"README\.md has no part-of-speech tags"):
        senta.extract_verbs([file("a.conllu", conllu("go::VERB")), file("README.md", "Hello")])


@pytest.mark.parametrize("method", ["clause", "senva"])
@pytest.mark.parametrize("text", ["", "a b / a b", "go::VERB"])
def test_nothing_to_find(method, text):
    units = senta.extract_verbs(tagged(text), method=method, lexicon=["go up"])
    assert written(units).startswith(b"phrase\tcount")
    assert (len(units), units.unused()) == (0, ["go up"])


def test_a_small_lexicon_marks_rows_and_keeps_the_weights(file):
    corpus = tagged(
        "go::VERB up::ADP / go::VERB out::ADP / go::VERB õue /" * 2
        + "go::VERB one::NUM 's::PART way"
    )
    lexicon = file(
        "my.csv",
        "phrase;note\r\nUP  go;x\r\ngo o\u0303ue;rejected\r\ngo mad;\r\ngo one 's way;\r\n",
        "utf-16",
    )
    units = senta.extract_verbs(corpus, lexicon=lexicon)
    assert {u.phrase: (u.known, u.rejected) for u in units} == {
        "go up": (True, False), "go out": (False, False), "go õue": (False, True),
    }  # fmt: skip
    plain = {u.phrase: u.score for u in senta.extract_verbs(corpus)}
    assert [u.score for u in units[:2]] == [plain[u.phrase] for u in units[:2]]
    assert "keeps the shipped weights" in units.notes[0]
    assert units.unused() == ["go mad"]


@pytest.mark.parametrize("entry", ["go run", "run go"])
def test_an_entrys_order_tells_apart_two_rows_with_the_same_words(entry):
    corpus = tagged("go::VERB:VerbForm=Inf run::VERB:VerbForm=Inf /" * 2)
    units = senta.extract_verbs(corpus, lexicon=[entry])
    assert {u.phrase: u.known for u in units} == {"go run": False, "run go": False} | {entry: True}


def test_an_entry_is_used_within_eight_tokens_whatever_the_clauses_and_tags():
    text = f"go::VERB , it::PRON / go::VERB {'x ' * 7} near / go::VERB {'x ' * 8} far / apart"
    units = senta.extract_verbs(tagged(text), lexicon=["go it", "near go", "go far", "go apart"])
    assert units.unused() == ["go far", "go apart"]


@pytest.mark.parametrize("method", ["clause", "senva"])
def test_an_entry_is_used_with_a_repeated_word_or_with_its_partners_far_apart(method):
    text = "see::VERB eye to::ADP eye / get::VERB a x x b x x c"
    units = senta.extract_verbs(
        tagged(text), method=method, lexicon=["see eye to eye", "get a b c"]
    )
    assert units.unused() == []


def test_senva_finds_the_uses_of_a_row_that_repeats_a_word():
    units = senta.extract_verbs(tagged("go::VERB on::ADV on::ADV /" * 2), method="senva")
    assert (counts(units), units.variants("go on on").total()) == ({"go on on": 2}, 2)


def test_a_determiner_with_no_noun_is_a_word_of_its_entry():
    corpus = tagged("go::VERB out::ADV /" * 2 + "all::DET")
    assert [u.known for u in senta.extract_verbs(corpus, lexicon=["go all out"])] == [False]


def test_the_ranking_learns_from_accepted_and_from_rejected_rows():
    optional("sklearn")
    kinds = ("aa::ADV", "bb::ADV", "cc::ADV")
    corpus = tagged("".join(f"v{i}::VERB {kind} /" * 2 for i in range(60) for kind in kinds))
    accepted = [f"v{i} cc" for i in range(30)]

    def scores(lexicon):
        return {u.phrase: u.score for u in senta.extract_verbs(corpus, lexicon=lexicon)}

    assert scores(None)["v59 cc"] == scores(None)["v59 aa"]
    assert scores(accepted)["v59 cc"] > scores(accepted)["v59 aa"] == scores(accepted)["v59 bb"]
    both = scores([*accepted, *(f"v{i} aa\trejected" for i in range(30))])
    assert both["v59 cc"] > both["v59 bb"] > both["v59 aa"] > both["v0 aa"]


def test_evaluate():
    gold = {"a b": 5, "c d": 2, "e f": 1, "g h": 0, "i j": 9}
    figures = senta.evaluate(["b a", "x y", "g h", "e f", "a b", "C D"], gold)
    assert (figures["rows"], figures["precision"], figures["recall"]) == (4, 3 / 4, 2 / 3)
    assert figures["ap"] == pytest.approx((1 + 3 / 4) / 3)


def test_evaluate_heeds_word_order_and_known_phrases_when_asked():
    rows, gold = ["b a", "c d", "e f"], {"a b": 2, "c d": 2, "e f": 2}
    assert senta.evaluate(rows, gold)["recall"] == 1
    assert senta.evaluate(rows, gold, ordered=True)["recall"] == 2 / 3
    figures = senta.evaluate(rows, gold, ordered=True, known=["c d"])
    assert (figures["rows"], figures["precision"], figures["recall"]) == (2, 1 / 2, 1 / 2)


def test_evaluate_gives_precision_at_points_of_the_list():
    rows = [f"go w{rank}" for rank in range(1, 1201)]
    figures = senta.evaluate(rows, {f"go w{rank}": 2 for rank in (1, 100, 101, 1000, 1001)})
    assert (figures["p_at_100"], figures["p_at_1000"]) == (2 / 100, 4 / 1000)
    assert figures["p_at_80_recall"] == 4 / 1000


def test_a_corpus_without_lemmas_is_refused(file):
    with pytest.raises(senta.InputError, match="need lemmas"):
        senta.extract_verbs(file("a.vert", "gave\tVERB\tgive\n"), columns="word,upos,lema")
