"""Counting by lemma, tag patterns and headwords. All text is model-written."""

import random
from collections import Counter, defaultdict

import oracle
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import conllu, counts, optional, prose, spelt, tagged, tiny_corpora, written
from test_engine import as_gram, searches

import senta
from senta.cli import main

METHODS = ["context", "senta", "all"]
TAGS = ["ADJ", "NOUN", "VERB"]
few = settings(max_examples=40)
ENGLISH = (
    "The::DET dry::ADJ docks:dock:NOUN:Number=Plur leak::VERB . / "
    "A::DET Dry::ADJ dock flooded:flood:VERB . / Two::NUM drier:dry:ADJ docks:dock closed::VERB ."
)
NOMINATIVE = (
    "kohaliku:kohalik:ADJ:Case=Gen omavalitsuse:oma_valitsus:NOUN:Case=Gen "
    "üksus:üksus:NOUN:Case=Nom|Number=Sing"
)
PLURAL = NOMINATIVE.replace("üksus:üksus", "üksused:üksus").replace("Sing", "Plur")
OBLIQUE = NOMINATIVE.replace("üksus:üksus", "üksusele:üksus").replace("Nom", "All")


def inflected(sentences, seed=1, tag_of=lambda word, rng: "NOUN"):
    """A corpus with these lemmas, whose forms have endings."""
    rng = random.Random(seed)

    def token(word):
        ending = rng.choice(["", "", "xa", "xe"])
        return f"{word}{ending}:{word}:{tag_of(word, rng)}" if word.isalnum() else word

    return tagged(" / ".join(" ".join(map(token, words)) for words in sentences if words))


def by_lemma(source, method="all", **options):
    return senta.extract(source, method=method, by="lemma", **options)


def headwords(units):
    return {unit.phrase: unit.headword for unit in units}


def figures(units):
    return {u.phrase: (u.count, u.documents, u.ne, u.me, u.elected) for u in units}


@few
@given(tiny_corpora, searches)
def test_equals_the_oracle_on_lemmas(lemmas, search):
    corpus = inflected(lemmas)
    elected = {gram: count for gram, (count, _) in oracle.senta(lemmas, **search).items()}
    assert {as_gram(u): u.count for u in by_lemma(corpus, "senta", **search)} == elected
    limits = {name: value for name, value in search.items() if name != "measure"}
    every = by_lemma(corpus, "all", **search)
    assert {as_gram(u): (u.count, "listed") for u in every} == oracle.sifted(lemmas, None, **limits)
    assert {as_gram(u) for u in every if u.elected} == set(elected)


@pytest.mark.parametrize("seed", range(3))
def test_context_has_the_rows_of_the_lemma_text(many_tasks, seed):
    lemmas = prose(3000, seed)
    lemmas += lemmas[:20]  # Copies by lemma, though not by form.
    expected = figures(senta.extract(lemmas))
    assert len(expected) > 100
    assert figures(by_lemma(inflected(lemmas), "context", threads=1 + seed)) == expected


@few
@given(tiny_corpora)
def test_a_headword_is_a_real_use_and_variants_add_up(lemmas):
    units = by_lemma(inflected(lemmas), max_size=3, top=8)
    for unit in units:
        variants = units.variants(unit)
        assert variants.total() == unit.count
        assert " ".join(filter(str.isalnum, unit.headword.split())) in variants


# A pattern as a tree: a tag, or a sign and its parts.
trees = st.recursive(
    st.sampled_from(TAGS),
    lambda parts: (
        st.tuples(st.sampled_from("?*+"), parts) | st.tuples(st.sampled_from(" |"), parts, parts)
    ),
    max_leaves=4,
)


def as_text(tree):
    if isinstance(tree, str):
        return tree
    sign, *parts = tree
    texts = [part if isinstance(part, str) else f"({as_text(part)})" for part in parts]
    return sign.join(texts) if len(parts) == 2 else texts[0] + sign


def depth(tree):
    return -1 if isinstance(tree, str) else 1 + max(map(depth, tree[1:]))


def fits(tree, tags):
    if isinstance(tree, str):
        return tags == (tree,)
    sign, first, last = tree[0], tree[1], tree[-1]
    cuts = [(tags[:at], tags[at:]) for at in range(len(tags) + 1)]
    if sign == "|":
        return fits(first, tags) or fits(last, tags)
    if sign == " ":
        return any(fits(first, head) and fits(last, tail) for head, tail in cuts)
    if fits(first, tags) or (not tags and sign != "+"):
        return True
    return sign != "?" and any(fits(first, head) and fits(tree, tail) for head, tail in cuts[1:-1])


@few
@given(trees.filter(lambda tree: depth(tree) <= 3), st.sampled_from(["word", "lemma"]))
def test_a_pattern_keeps_the_units_whose_commonest_tags_fit(tree, by):
    rng = random.Random(1)
    text = [[(rng.choice("abcd"), rng.choice(TAGS)) for _ in range(5)] for _ in range(25)]
    corpus = tagged(" / ".join(" ".join(f"{w}::{tag}" for w, tag in s) for s in text))
    uses = defaultdict(Counter)
    for sentence in text:
        for shape in ((0, 1), (0, 2), (0, 1, 2)):
            for start in range(len(sentence) - shape[-1]):
                gram = [
                    sentence[start + k][0] if k in shape else None for k in range(shape[-1] + 1)
                ]
                uses[spelt(gram)][tuple(sentence[start + k][1] for k in shape)] += 1
    kept = senta.extract(
        corpus, method="all", by=by, pattern=as_text(tree), max_size=3, min_count=1
    )
    for phrase, tags in uses.items():
        assert tags.total() <= 24  # So every use is looked at. The earliest wins a tie.
        assert (phrase in kept) == fits(tree, tags.most_common(1)[0][0]), phrase


@pytest.mark.parametrize("method", METHODS)
def test_a_pattern_only_removes_rows_and_explain_says_why(method):
    corpus = inflected(prose(2000), tag_of=lambda word, rng: TAGS[len(word) % 3])
    every, kept = by_lemma(corpus, method), by_lemma(corpus, method, pattern="[adj|VERB]+ NOUN")
    rows = {u: [TAGS[len(word) % 3] for word in u.words] for u in every}
    expected = [u for u, tags in rows.items() if tags[-1] == "NOUN" and "NOUN" not in tags[:-1]]
    assert list(kept) == expected != []
    assert kept.explain(kept[0]).listed
    other = next(u for u in every if u.phrase not in kept)
    assert kept.explain(other).detail == f"filtered; its usual tags are {' '.join(rows[other])}."


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("", "is empty"),
        (" ", "is empty"),
        (["ADJ"], "must be a string"),
        ("NOUN " * 501, "is too long"),
        ("JJ NN", "'JJ', which is none of ADJ, "),
        ("NOUN{2}", "'{', which is none of"),
        ("<ADJ><NOUN>", "'<', which is none of"),
        ("*NOUN", r"a \* that follows no tag"),
        ("NOUN+?", r"a \? that follows no tag"),
        ("(+NOUN)", r"a \+ that follows no tag"),
        ("NOUN|", "an empty alternative"),
        ("ADJ () NOUN", "an empty alternative or bracket"),
        ("(ADJ NOUN", r"a \( that is not closed"),
        ("ADJ NOUN)", r"a \) that closes nothing"),
        ("(ADJ NOUN]", r"a \] that closes nothing"),
        ("((((NOUN))))", "more than 3 deep"),
    ],
)
@pytest.mark.parametrize("call", [senta.extract, senta.extract_terms])
def test_a_wrong_pattern_is_refused_before_reading(call, pattern, message):
    with pytest.raises(senta.ParameterError, match=f"^pattern .*{message}"):
        call("no such file", pattern=pattern)


@given(st.lists(st.sampled_from([*TAGS, *"?*+|()[]\\"]), max_size=7).map(" ".join))
def test_any_pattern_works_or_is_refused_clearly(pattern):
    with pytest.raises(senta.SentaError, match=r"^pattern |^no such file"):
        senta.extract("no such file", pattern=pattern)


@pytest.mark.parametrize("repeats", ["(((NOUN*)*)*)*", "NOUN* " * 200], ids=["deep", "long"])
def test_repeats_within_repeats_do_not_hang(repeats):
    corpus = tagged("a b c d e f g h i j k / x y::ADJ")
    options = {"max_gap": 0, "max_size": 11, "min_count": 1}
    assert counts(by_lemma(corpus, pattern=f"{repeats} ADJ", **options)) == {"x y": 1}
    assert "a b c d e f g h i j k" in by_lemma(corpus, pattern=repeats, **options)


def test_what_the_corpus_lacks_is_named(file):
    raw, penn = [["dry", "dock"]] * 2, tagged("dry::JJ docks:dock:NNS /" * 2)
    with pytest.raises(senta.InputError, match=r"needs lemmas.*--tagger"):
        by_lemma(raw)
    with pytest.raises(senta.InputError, match="pattern needs part-of-speech tags"):
        senta.extract(raw, pattern="ADJ NOUN")
    with pytest.raises(senta.InputError, match="not Universal Dependencies"):
        senta.extract(penn, pattern="ADJ NOUN")
    assert headwords(by_lemma(penn)) == {"dry dock": "dry docks"}
    with pytest.raises(senta.ParameterError, match="by must be"):
        senta.extract(raw, by="usual lemma")


@pytest.mark.parametrize("other", [("b.txt", "Dry docks."), ("b.conllu", conllu("docks:_ " * 50))])
def test_a_document_with_no_lemmas_is_refused(file, other):
    paths = [file("a.conllu", conllu(f"{ENGLISH} /" * 9)), file(*other)]
    with pytest.raises(senta.InputError, match=f"{other[0]} has no lemmas"):
        by_lemma(paths)
    with pytest.raises(senta.InputError, match=f"{other[0]} has no lemmas"):
        by_lemma(paths[0]).annotate(paths)


def test_a_short_document_of_unknown_words_is_not(file):
    paths = [file("a.conllu", conllu(ENGLISH)), file("b.conllu", conllu("Zzz:_"))]
    assert counts(by_lemma(paths)) == {"dry dock": 3}


@pytest.mark.parametrize(
    ("uses", "last_word"),
    [
        ([OBLIQUE] * 50 + [NOMINATIVE] + [OBLIQUE] * 150, "üksus"),
        ([PLURAL] * 5 + [NOMINATIVE, OBLIQUE], "üksus"),
        ([OBLIQUE] * 5 + [PLURAL], "üksused"),
        ([OBLIQUE] * 2, "üksusele"),
    ],
)
@pytest.mark.parametrize("method", METHODS)
def test_the_nominative_singular_is_cited_however_rare(method, uses, last_word):
    units = by_lemma(tagged(" / ".join(uses), language="et"), method)
    assert headwords(units)["kohalik omavalitsus üksus"] == f"kohaliku omavalitsuse {last_word}"


FRENCH = "libertés:liberté d':de:ADP épaules:épaule / liberté d':de:ADP épaule"
CITED = [
    (FRENCH, "liberté de épaule", "liberté d'épaule"),
    ("Stop::VERB , thief / stop::VERB , thief", "stop _ thief", "stop, thief"),
    ("cut it ( short / cut them all short", "cut _ _ short", "cut … short"),
    ("cut ( short / cut ( short", "cut _ short", "cut … short"),
    ("made:make:VERB his minds:mind / make::VERB her mind", "make _ mind", "make … mind"),
    ("Dry::ADJ dock / Dry::ADJ dock / dry::ADJ land / dry::ADJ air", "dry dock", "dry dock"),
    ("New::PROPN York::PROPN / " * 2 + "new::ADJ hat / " * 3, "new york", "New York"),
    ("EU::PROPN law / EU::PROPN laws:law", "eu law", "EU law"),
    # The headword's tokens are another row's lemmas.
    (
        "saw:see:VERB one log / saw:see:VERB no log / " + "saws:saw a log / " * 2,
        "see _ log",
        "saw … log",
    ),
    # Alone, `left` is mostly the verb.
    ("left::ADJ wings:wing / " * 2 + "left:leave:VERB / " * 3, "left wing", "left wings"),
]


@pytest.mark.parametrize(("text", "phrase", "headword"), CITED, ids=[case[1] for case in CITED])
def test_headwords_read_as_written_and_name_their_rows(text, phrase, headword):
    # The word before a comma has no space after it.
    rows = conllu(text).splitlines(keepends=True)
    glued = (
        row.replace("_\n", "SpaceAfter=No\n") if "\t,\t" in following else row
        for row, following in zip(rows, [*rows[1:], ""], strict=True)
    )
    corpus = senta.read(["".join(glued)], format="conllu", language="fr")
    assert headwords(units := by_lemma(corpus))[phrase] == headword
    for name in (phrase, headword):
        assert [u.phrase for u in by_lemma(corpus, lexicon=[name]) if u.known] == [phrase]
        assert (units.explain(name).phrase, units.variants(name).total()) == (phrase, 2)


@pytest.mark.parametrize("method", METHODS)
def test_any_form_of_a_phrase_finds_its_evidence(method):
    units = by_lemma(tagged(ENGLISH), method, lexicon=["Drier docks"])
    assert [(u.phrase, u.count, u.known) for u in units] == [("dry dock", 3, True)]
    for phrase in ("dry dock", "dry docks", "drier dock", units[0]):
        assert units.explain(phrase).listed
        assert units.variants(phrase) == {"dry dock": 1, "dry docks": 1, "drier docks": 1}
        assert len(units.examples(phrase)) == 3
    for word in ("dock", "Docks"):
        assert (list(units.containing(word)), len(units.examples(word))) == (list(units), 3)
    assert (units.explain("dry moats").count, len(units.containing("moats"))) == (0, 0)
    for phrase in ("the * docks", "dry docks _"):
        with pytest.raises(senta.ParameterError, match="no wildcards"):
            units.explain(phrase)


def test_a_form_that_raw_text_would_split_stays_one_word():
    units = by_lemma(tagged("big::ADJ R&Ds:r&d / big::ADJ R&D:r&d"))
    assert units.explain("big R&Ds").count == 2


@pytest.mark.parametrize("method", METHODS)
def test_a_saved_list_goes_on_counting_lemmas(method, tmp_path):
    corpus = tagged(ENGLISH)
    (units := by_lemma(corpus, method, pattern="ADJ NOUN")).save(path := tmp_path / "a.units")
    loaded = senta.load(path)
    assert (list(loaded), loaded.settings) == (list(units), units.settings)
    assert (loaded.settings["by"], loaded.settings["pattern"]) == ("lemma", "ADJ NOUN")
    assert senta.load(path, corpus).explain("dry docks").count == 3
    assert loaded.annotate(tagged("Driest:dry:JJ docks:dock:NNS")) == [["Driest_docks"]]
    for text in (["dry", "dock"], [["dry", "docks"]], tagged("dry:_:ADJ docks:_")):
        with pytest.raises(senta.InputError, match="needs lemmas"):
            loaded.annotate(text)


def test_a_list_of_words_annotates_untagged_text_whatever_its_pattern():
    units = senta.extract(tagged("dry::ADJ dock /" * 2), pattern="ADJ NOUN")
    assert [span.positions for span in units.annotate(["a", "dry", "dock"], "spans")] == [(1, 2)]


@pytest.mark.parametrize("call", [by_lemma, senta.extract_terms])
def test_raw_estonian_is_tagged_first_and_when_annotated(call, file, tmp_path):
    optional("estnltk")
    text = "Seda otsustab kohalik omavalitsus. Ta töötab kohalikus omavalitsuses."
    call(file("a.txt", text), language="et").save(tmp_path / "a.units")
    units = senta.load(tmp_path / "a.units")
    assert headwords(units) == {"kohalik omavalitsus": "kohalik omavalitsus"}
    joined = ["Kirjuta", "kohalikule_omavalitsusele"]
    assert units.annotate(["Kirjuta", "kohalikule", "omavalitsusele"]) == joined
    assert units.annotate(file("b.txt", "Kirjuta kohalikule omavalitsusele")) == [joined]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("text", ["", ".", "dock", "dry::ADJ dock", "a::DET dock /" * 2])
def test_nothing_to_list(method, text):
    assert not by_lemma(tagged(text), method, pattern="ADJ NOUN")


def test_the_command_line(file, capsys):
    path = str(file("a.conllu", conllu(ENGLISH)))
    assert main(["extract", path, "--by", "lemma", "--pattern", "ADJ* NOUN+"]) == 0
    expected = senta.extract(path, by="lemma", pattern="ADJ* NOUN+")
    assert capsys.readouterr().out == written(expected).decode()
    assert main(["explain", path, "--by", "lemma", "drier docks"]) == 0
    assert capsys.readouterr().out.startswith("dry dock: count 3")
    assert main(["extract", path, "--pattern", "ADJ ("]) == 2
    assert main(["explain", path, "--verbs", "--by", "lemma", "dry dock"]) == 2
    assert "--by does not go with --verbs" in capsys.readouterr().err
