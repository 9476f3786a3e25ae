"""Verb expressions as a dictionary enters them. All text is model-written."""

import io
import pickle

import pytest
from support import FIXTURES, conllu, counts, parsed, split

import senta
from senta.corpus import container

SELF = "PRON|self|Reflex=Yes"
SHE = "She|PRON|she>2:nsubj"
ENGLISH = f"""
    {SHE} made|VERB|make>0:root a|DET|a|PronType=Art>4:det mistake|NOUN>2:obj /
    {SHE} makes|VERB|make>0:root a|DET|a|PronType=Art>4:det mistake|NOUN>2:obj /
    {SHE} made|VERB|make>0:root mistakes|NOUN|mistake|Number=Plur>2:obj /
    {SHE} made|VERB|make>0:root up|ADP>2:compound:prt her|PRON|her|Poss=Yes>5:nmod:poss
        mind|NOUN>2:obj /
    {SHE} made|VERB|make>0:root up|ADP>2:compound:prt my|PRON|my|Poss=Yes>5:nmod:poss
        mind|NOUN>2:obj /
    {SHE} put|VERB>0:root up|ADP>2:compound:prt with|ADP>5:case him|PRON>2:obl /
    {SHE} put|VERB>0:root it|PRON>2:obj up|ADP>2:compound:prt /
    {SHE} took|VERB|take>0:root care|NOUN>2:obj of|ADP>5:case him|PRON>3:nmod /
    {SHE} looked|VERB|look>0:root after|ADP>4:case him|PRON>2:obl /
    {SHE} enjoyed|VERB|enjoy>0:root herself|{SELF}>2:obj /
    I|PRON>2:nsubj enjoyed|VERB|enjoy>0:root myself|{SELF}>2:obj /
    {SHE} let|VERB>0:root go|VERB|go|VerbForm=Inf>2:xcomp /
    {SHE} gave|VERB|give>0:root up|ADP>2:compound:prt to|ADP>5:case him|PRON>2:obl /
    {SHE} gave|VERB|give>0:root up|ADP>2:compound:prt /
"""
STEHEN = "stehen|VERB|stehen|VerbForm=Inf"
GERMAN = f"""
    Es|PRON>2:nsubj findet|VERB|finden>0:root statt|ADP>2:compound:prt /
    Es|PRON>3:nsubj wird|AUX|werden>3:aux stattfinden|VERB|stattfinden|VerbForm=Inf>0:root /
    Es|PRON>6:nsubj soll|AUX|sollen>6:aux zu|ADP>5:case der|DET|der|PronType=Art>5:det
        Verfügung|NOUN|Verfügung|Case=Dat>6:obl {STEHEN}>0:root /
"""
ONE_WORD_ZUR = f"""
    Es|PRON>5:nsubj soll|AUX|sollen>5:aux zur|ADP|zu>4:case
        Verfügung|NOUN|Verfügung|Case=Dat>5:obl {STEHEN}>0:root /
"""
ME, JE = "PRON|me|Number=Sing|Person=1", "Je|PRON|je|Number=Sing|Person=1>3:nsubj"
FRENCH = f"""
    Il|PRON>3:nsubj se|PRON|se|Person=3|Reflex=Yes>3:expl
        trouver|VERB|trouver|VerbForm=Inf>0:root .|PUNCT>3:punct /
    {JE} me|{ME}>3:obj trouve|VERB|trouver|Number=Sing|Person=1>0:root /
    Il|PRON>3:nsubj me|{ME}>3:obj trouve|VERB|trouver|Number=Sing|Person=3>0:root /
"""
ESTONIAN = """
    tegi|VERB|tegema>0:root ettepaneku|NOUN|ette_panek|Case=Gen>1:obj /
    tegi|VERB|tegema>0:root ettepaneku|NOUN|ette_panek|Case=Gen>1:obj /
    teeb|VERB|tegema>0:root ettepanekut|NOUN|ette_panek|Case=Par>1:obj /
    tuli|VERB|tulema>0:root meelde|NOUN|meel|Case=Add>1:obl /
    tuli|VERB|tulema>0:root meelest|NOUN|meel|Case=Ela>1:obl /
    lõi|VERB|lööma>0:root silmi|NOUN|silm|Case=Par>1:obj maha|ADV>1:compound:prt /
    lõi|VERB|lööma>0:root ta|PRON>1:obj maha|ADV>1:compound:prt /
    jäi|VERB|jääma>0:root kahe|NUM|kaks|Case=Gen>3:nummod silma|NOUN|silm|Case=Gen>1:obl
        vahele|ADP>3:case /
    sai|VERB|saama>0:root asjast|NOUN|asi|Case=Ela>1:obl aru|NOUN|aru|Case=Par>1:obj /
    sai|VERB|saama>0:root temast|PRON|tema|Case=Ela>1:obl aru|NOUN|aru|Case=Par>1:obj /
"""
TEXTS = {"en": ENGLISH, "de": GERMAN, "fr": FRENCH, "et": ESTONIAN}


@pytest.fixture(params=["syntax", "clause"])
def method(request):
    return request.param


def read(text, language=None):
    return senta.read([parsed(text)], format="conllu", language=language)


def verbs(language, method=None, **options):
    return senta.extract_verbs(read(TEXTS[language] * 2, language), method=method, **options)


def by_headword(units):
    return {unit.headword: unit for unit in units}


def without_arcs(text):
    return " ".join(t if t == "/" else t.split(">")[0] + ">_:_" for t in text.split())


def spans(units, corpus):
    return [[(s.phrase, s.positions) for s in found] for found in units.annotate(corpus, "spans")]


def test_the_default_method_follows_the_corpus():
    assert verbs("en").settings["method"] == "syntax"
    tagged = read(without_arcs(ENGLISH))
    assert senta.extract_verbs(tagged).settings["method"] == "clause"
    with pytest.raises(senta.InputError, match=r"needs dependency arcs.*--method clause"):
        senta.extract_verbs(tagged, method="syntax")


@pytest.mark.parametrize(
    ("language", "headword", "kind", "variants"),
    [
        ("en", "make a mistake", "noun",
         {"made mistake": 2, "makes mistake": 2, "made mistakes": 2}),
        ("en", "make up one's mind", "phrase", {"made up mind": 4}),
        ("en", "enjoy oneself", "reflexive", {"enjoyed herself": 2, "enjoyed myself": 2}),
        ("en", "put up", "particle", {"put up": 4}),
        ("en", "put up with", "phrase", {"put up with": 2}),
        ("en", "take care of", "phrase", {"took care of": 2}),
        ("en", "look after", "prepositional", {"looked after": 2}),
        ("en", "let go", "verb", {"let go": 2}),
        ("de", "stattfinden", "particle", {"findet statt": 2, "stattfinden": 2}),
        ("de", "zur Verfügung stehen", "phrase", {"zu verfügung stehen": 2}),
        ("fr", "se trouver", "reflexive", {"se trouver": 2}),
        ("et", "ettepaneku tegema", "noun", {"tegi ettepaneku": 4, "teeb ettepanekut": 2}),
        ("et", "meelde tulema", "noun", {"tuli meelde": 2}),
        ("et", "silmi maha lööma", "phrase", {"lõi silmi maha": 2}),
        ("et", "maha lööma", "particle", {"lõi maha": 4}),
        ("et", "kahe silma vahele jääma", "phrase", {"jäi kahe silma vahele": 2}),
    ],
)  # fmt: skip
def test_an_entry(method, language, headword, kind, variants):
    if language == "fr" and method == "syntax":  # Only an arc shows that `me` is no subject.
        variants = variants | {"me trouve": 2}
    units = verbs(language, method)
    unit = by_headword(units)[headword]
    assert (unit.kind, unit.count) == (kind, sum(variants.values()))
    assert units.variants(headword) == units.variants(unit) == variants


def test_a_pronoun_with_a_case_is_reflexive_beside_a_verb_of_its_person(method):
    text = FRENCH.replace("me|Number", "me|Case=Acc|Number")
    units = senta.extract_verbs(read(text * 2, "fr"), method=method)
    assert units.variants("se trouver") == {"me trouve": 2, "se trouver": 2}


@pytest.mark.parametrize(
    ("language", "headword"),
    [("en", "make a mistake"), ("de", "stattfinden"), ("fr", "se trouver")],
)
def test_headwords_need_no_language(method, language, headword):
    assert headword in by_headword(senta.extract_verbs(read(TEXTS[language] * 2), method=method))


@pytest.mark.parametrize(
    ("article", "adjective", "noun", "headword"),
    [
        ("a", "good", "impression", "make an impression"),
        ("an", "odd", "choice", "make a choice"),
        ("a", "good", "use", "make a use"),
    ],
)
def test_an_article_agrees_with_the_word_that_now_follows(
    method, article, adjective, noun, headword
):
    text = f"make|VERB>0:root {article}|DET>4:det {adjective}|ADJ>4:amod {noun}|NOUN>1:obj /"
    assert headword in by_headword(senta.extract_verbs(read(text * 2, "en"), method=method))


def test_a_contraction_is_one_entry_however_it_is_tokenised(method):
    apart = parsed(GERMAN.split("/")[2]).replace("3\tzu", "3-4\tzur" + "\t_" * 8 + "\n3\tzu")
    corpus = senta.read([apart, parsed(ONE_WORD_ZUR)], format="conllu", language="de")
    units = senta.extract_verbs(corpus, method=method)
    assert by_headword(units)["zur Verfügung stehen"].count == 2
    text = "lädt|VERB|laden>0:root zum|ADP>3:case Fest|NOUN>1:obl ein|ADV>1:compound:prt"
    assert senta.extract_verbs(read(text, "de"), method=method).complements("einladen") == {"zu": 1}


@pytest.mark.parametrize("is_named", [True, False])
@pytest.mark.parametrize("language", TEXTS)
def test_each_headword_names_its_own_row(method, language, is_named):
    corpus = read(TEXTS[language] * 2, language if is_named else None)
    units = senta.extract_verbs(corpus, method=method)
    for unit in units:
        fate = units.explain(unit.headword)
        assert (fate.elected, fate.count) == (True, unit.count), unit
    for half in (units[::2], units[1::2]):
        marked = senta.extract_verbs(corpus, method=method, lexicon=[u.headword for u in half][:19])
        assert {u.phrase for u in marked if u.known} == {u.phrase for u in half[:19]}
        assert marked.unused() == []


@pytest.mark.parametrize(
    ("language", "entry", "headwords"),
    [
        ("en", "make up one's mind", ["make up one's mind"]),
        ("en", "make up my mind", ["make up one's mind"]),
        ("en", "look after sb/sth", ["look after"]),
        ("en", "put sth up", ["put up"]),
        ("en", "put (sth.) up", ["put up"]),
        ("en", "take care (of)", ["take care of", "take care"]),
        ("en", "to give up", ["give up"]),
        ("en", "made mistakes", ["make a mistake"]),
        ("en", "enjoy myself", ["enjoy oneself"]),
        ("de", "jdm zur Verfügung stehen", ["zur Verfügung stehen"]),
        ("et", "ettepanekut tegema", ["ettepaneku tegema"]),
        ("et", "millest aru saama", ["aru saama"]),
    ],
)
def test_dictionary_notation(method, language, entry, headwords):
    units = verbs(language, method, lexicon=[entry, "go mad (about sth)"])
    assert {unit.headword for unit in units if unit.known} == {*headwords}
    assert units.unused() == ["go mad (about sth)"]
    fate = units.explain(entry)
    assert (fate.elected, fate.count) == (True, by_headword(units)[headwords[0]].count)


def test_a_fused_entry_names_a_verb_that_the_corpus_has_only_apart(method):
    corpus = read("hängt|VERB|hängen>0:root ab|ADP>1:compound:prt /" * 2, "de")
    units = senta.extract_verbs(corpus, method=method, lexicon=["von etw. abhängen", "abhängen"])
    assert ([unit.known for unit in units], units.unused()) == ([True], ["von etw. abhängen"])
    assert units[:0].explain("abhängen").count == 2


def test_an_entry_that_is_a_row_word_for_word_marks_no_other():
    lexicon = ["something of a", "to and fro"]
    units = senta.extract(split("something of a / to and fro /" * 2), method="all", lexicon=lexicon)
    assert {unit.phrase for unit in units if unit.known} == {*lexicon}


def test_a_placeholder_is_a_word_where_the_phrase_needs_it(method):
    text = "do|VERB>0:root something|NOUN>1:obj /" * 2
    assert senta.extract_verbs(read(text), method=method, top=0).explain("do something").count == 2


def test_extract_reads_dictionary_notation_too():
    text = "in touch with / made up his mind / made up her mind / pick it up / pick them up /"
    lexicon = ["in touch (with)", "made up one's mind", "pick sth up"]
    units = senta.extract(split(text * 2), method="all", lexicon=lexicon)
    known = {unit.phrase for unit in units if unit.known}
    assert known == {"in touch", "in touch with", "made up _ mind", "pick _ up"}


def test_complements(method):
    assert verbs("et", method).complements("aru saama") == {"Case=Ela": 4}
    assert verbs("en", method).complements("put up") == {"with": 2}
    assert verbs("en", method).complements("take care") == {"of": 2}
    assert verbs("en", method).complements("go mad") == {}
    with pytest.raises(senta.ParameterError, match="clause and syntax"):
        verbs("en", "senva").complements("put up")


@pytest.mark.parametrize(
    ("language", "word", "headword"),
    [("de", "stattfinden", "stattfinden"), ("et", "ettepanekut", "ettepaneku tegema")],
)
def test_containing_goes_through_variants(method, language, word, headword):
    assert by_headword(verbs(language, method, kinds="particle,noun").containing(word)).keys() == {
        headword
    }


def test_kinds_filter_the_list_and_its_explanations(method):
    every, some = verbs("en", method), verbs("en", method, kinds=["reflexive", "noun"])
    assert list(some) == [unit for unit in every if unit.kind in ("reflexive", "noun")]
    assert (some.explain("put up").reason, some.explain("make mistakes").elected) == (
        "filtered",
        True,
    )
    for wrong in (["idiom"], [], 3):
        with pytest.raises(senta.ParameterError, match=r"^kinds.*particle"):
            verbs("en", method, kinds=wrong)
    with pytest.raises(senta.ParameterError, match=r"^kinds.*senva"):
        verbs("en", "senva", kinds=["noun"])


@pytest.mark.parametrize(
    ("headword", "category"),
    [
        ("make a mistake", "LVC.full"), ("make up one's mind", "VID"), ("put up", "VPC.full"),
        ("look after", "IAV"), ("enjoy oneself", "IRV"), ("let go", "MVC"),
    ],
)  # fmt: skip
def test_cupt_takes_its_category_from_the_kind(file, headword, category):
    units, output = verbs("en"), io.BytesIO()
    chosen = units[[unit.headword == headword for unit in units]]
    chosen.write_annotated(file("a.conllu", parsed(ENGLISH)), output, style="cupt")
    lines = (line for line in output.getvalue().decode().splitlines() if "\t" in line)
    assert {line.split("\t")[-1] for line in lines} == {"*", f"1:{category}", "1"}


@pytest.mark.parametrize("language", TEXTS)
def test_a_saved_list_reads_one_sentence_as_it_read_the_corpus(method, language, tmp_path):
    units = verbs(language, method)
    units.save(tmp_path / "a.units")
    loaded = senta.load(tmp_path / "a.units")
    assert list(loaded) == list(pickle.loads(pickle.dumps(units))) == list(units)
    one_by_one = [spans(loaded, read(s, language))[0] for s in TEXTS[language].split("/")[:-1]]
    assert one_by_one == spans(units, read(TEXTS[language], language))
    assert one_by_one[0]


def test_a_syntax_list_annotates_text_with_no_arcs_by_clauses():
    units = verbs("de")
    units = units[[unit.headword == "stattfinden" for unit in units]]
    expected = [[("statt finden", (1, 2))], [("statt finden", (2,))], []]
    assert spans(units, read(without_arcs(GERMAN))) == spans(units, read(GERMAN)) == expected


def test_a_listed_pronoun_is_found_where_the_new_text_calls_it_a_subject():
    text = "Es|PRON>2:expl gibt|VERB|geben>0:root /"
    units = senta.extract_verbs(read(text * 2, "de"))
    assert spans(units, read(text.replace("expl", "nsubj"))) == [[("es geben", (0, 1))]]


@pytest.mark.parametrize(
    "text", ["", "go|VERB>0:root", "up|ADP>0:root", "go|VERB>2:obj up|ADP>1:obj"]
)
def test_a_tiny_corpus(method, text):
    units = senta.extract_verbs(read(text), method=method, lexicon=["go mad"], kinds=["noun"])
    assert (len(units), units.unused(), len(units.containing("go"))) == (0, ["go mad"], 0)
    assert (units.explain("go up").elected, units.complements("go up")) == (False, {})
    assert spans(units, read(FRENCH)) == [[], [], []]


def test_top_0_still_explains(method):
    units = verbs("de", method, top=0, lexicon=["stattfinden"])
    assert (len(units), units.explain("stattfinden").count, units.unused()) == (0, 4, [])


def test_version_3_verbs_keep_their_pooled_and_fused_rows():
    units = senta.load(FIXTURES / "version3-verbs.units")
    assert {u.headword: (u.phrase, u.count, u.kind, u.known) for u in units} == {
        "stattfinden": ("statt finden", 2, "particle", True),
        "Pläne machen": ("pläne machen", 3, "noun", False),
    }
    text = "stattfand|VERB|stattfinden>0:root / macht|VERB|machen>0:root Plan|NOUN>1:obj"
    assert spans(units, read(text)) == [[("statt finden", (0,))], [("pläne machen", (0, 1))]]


@pytest.mark.parametrize(("column", "value"), [("keys", 1), ("prefix", 2), ("headword", 99)])
def test_saved_columns_that_do_not_fit_their_rows_are_refused(tmp_path, column, value):
    with container.opened(FIXTURES / "version3-verbs.units", "units") as (header, arrays):
        wrong = arrays | {column: arrays[column] * 0 + value}
        container.save(tmp_path / "a.units", "units", header, wrong)
    with pytest.raises(senta.InputError, match=r"a\.units"):
        senta.load(tmp_path / "a.units")


@pytest.mark.parametrize("version", [1, 2])
def test_older_lists_match_only_their_own_spellings(version):
    units = senta.load(FIXTURES / f"version{version}-verbs.units")
    text = "give|VERB>_:_ up|NOUN>_:_ / give|VERB>_:_ ups|NOUN|up>_:_"
    assert spans(units, read(text)) == [[("give up", (0, 1))], []]


@pytest.mark.parametrize("language", ["es", "fr"])
def test_senva_reads_no_newer_profile(language):
    text = "va|VERB>_:_ no|ADV>_:_ / va|VERB>_:_ pas|ADV>_:_ /" * 2
    assert counts(senta.extract_verbs(read(text, language), method="senva")) == {
        "va no": 2,
        "va pas": 2,
    }


def test_an_adverb_that_serves_one_verb_of_a_small_text_is_a_particle():
    text = "Linnud::NOUN tulevad:tulema:VERB tagasi::ADV . /" * 3
    units = senta.extract_verbs([conllu(text)], format="conllu", language="et")
    assert {unit.phrase: unit.kind for unit in units}["tagasi tulema"] == "particle"
