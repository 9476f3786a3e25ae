"""Arcs: how they are read, and that every way of rebuilding a corpus keeps them."""

import os
import pickle
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import FIXTURES, conllu, optional, parsed, row, sentences

import senta
from senta._core.heads import stay_in_sentences
from senta.corpus import schemes
from senta.sources import files, tag

GAVE_UP = "She>2:nsubj gave>0:root it>2:obj up>2:compound:prt"
GAVE_UP_ARCS = [(1, "nsubj"), (0, "root"), (-1, "obj"), (-2, "compound:prt")]
NO_ARC = (0, "")


def read(text, **options):
    return senta.read([text], format="conllu", **options)


def arcs_of(corpus, arcs=None):
    """The distance to the head and the label of each token, by sentence."""
    arcs = arcs or corpus.arcs
    pairs = [*zip(arcs.heads.tolist(), arcs.labels.take(arcs.relations).tolist(), strict=True)]
    return [pairs[a:b] for a, b in pairwise(corpus.sentence_starts.tolist())]


def plainly(sentence):
    """What `arcs_of` should give for rows of ID, HEAD and DEPREL."""
    words = [cells for cells in sentence if cells[0].isdigit()]
    places = {number: place for place, (number, _, _) in enumerate(words)}
    arcs = []
    for place, (_, head, label) in enumerate(words):
        if label == "_" or (head != "0" and head not in places):
            arcs.append(NO_ARC)
        else:
            arcs.append((places.get(head, place) - place, label))
    return arcs


@st.composite
def rough_sentences(draw):
    """With tokens missing, ranges, empty nodes, and heads that name nothing."""
    heads = st.sampled_from([*"0123456789_x", "-1", "2.1", "99999999999"])
    labels = st.sampled_from(["obj", "ROOT", "compound:prt", "a long label", "_"])
    rows = []
    for number in sorted(draw(st.sets(st.integers(1, 8), min_size=1))):
        ids = [f"{number}-{number + 1}"] * draw(st.booleans()) + [str(number)]
        ids += [f"{number}.1"] * draw(st.booleans())
        rows += [(id_, draw(heads), draw(labels)) for id_ in ids]
    return rows


@given(st.lists(rough_sentences(), max_size=5), st.sampled_from([13, 90, 1 << 20]))
def test_arcs_are_those_of_a_plain_reading(file, monkeypatch, rough, block_bytes):
    monkeypatch.setattr(files, "BLOCK_BYTES", block_bytes)
    text = "".join("".join(row(n, f"w{n}", h, r) for n, h, r in rows) + "\n" for rows in rough)
    corpus, expected = senta.read(file("a.conllu", text)), [*map(plainly, rough)]
    if all(arc == NO_ARC for arcs in expected for arc in arcs):
        assert corpus.arcs is None
        return
    assert arcs_of(corpus) == expected
    corpus.save(saved := file("a.senta", ""))
    assert arcs_of(senta.read(saved)) == expected
    assert arcs_of(senta.read([saved, saved])) == expected * 2
    assert arcs_of(pickle.loads(pickle.dumps(corpus))) == expected


def test_arcs_make_no_types():
    assert len(read(parsed("a>2:det a>0:root a>2:obj")).types) == 1


def test_declared_columns_are_followed():
    text = "# global.columns = ID DEPREL FORM HEAD\n1\tnsubj\tI\t2\n2\troot\tgo\t0\n"
    assert arcs_of(read(text)) == [[(1, "nsubj"), (0, "root")]]
    assert read("# global.columns = ID FORM HEAD\n1\tI\t2\n2\tgo\t0\n").arcs is None


def test_a_corpus_is_parsed_if_nearly_all_tokens_have_arcs():
    assert not read(conllu("a b")).is_parsed
    assert read(parsed(GAVE_UP) * 5 + conllu("a b")).is_parsed
    assert not read(parsed(GAVE_UP) * 4 + conllu("a b")).is_parsed


def test_parsed_and_unparsed_files_mix(file, any_block_size):
    raw, with_arcs = file("a.txt", "Ask Dr. Lee, a well-\nknown man."), parsed(GAVE_UP)
    paths = [raw, file("b.conllu", with_arcs), file("c.conllu", conllu("a b")), raw]
    corpus = senta.read([*paths, file("d.cupt", with_arcs.rstrip()), raw])
    expected = [
        GAVE_UP_ARCS if words[0] == "she" else [NO_ARC] * len(words) for words in sentences(corpus)
    ]
    assert (arcs_of(corpus), expected.count(GAVE_UP_ARCS)) == (expected, 2)


def test_removing_sentences_removes_their_arcs():
    corpus = read(parsed(f"{GAVE_UP} / {GAVE_UP} / go>0:root on>1:advmod"), dedupe=True)
    assert arcs_of(corpus) == [GAVE_UP_ARCS, [(0, "root"), (-1, "advmod")]]
    assert read(parsed(GAVE_UP) + conllu("a")).without(np.array([True, False])).arcs is None


def test_a_head_beyond_16_bits_is_no_head():
    arcs = arcs_of(read("".join(row(n, "a", 1, "dep") for n in range(1, 32_771))))[0]
    assert arcs[32_766:] == [(-32_766, "dep"), (-32_767, "dep"), NO_ARC, NO_ARC]


@pytest.mark.parametrize(("pattern", "fallback"), [("obl:{}", "obl"), ("label{}", "dep")])
def test_the_rarest_of_too_many_labels_are_made_plainer(pattern, fallback):
    rare = [pattern.format(n) for n in range(300)]
    corpus = read("".join(parsed(f"a>0:{label}") for label in rare) + parsed(GAVE_UP) * 2)
    *alone, _, last = arcs_of(corpus)
    labels = [label for [(_, label)] in alone]
    assert last == GAVE_UP_ARCS
    assert (labels[:240], labels[260:]) == (rare[:240], [fallback] * 40)


def test_a_label_in_another_encoding_does_not_stop_the_reading(file):
    corpus = senta.read(file("a.conllu", parsed("a>0:r\xe9"), "latin-1"))
    assert arcs_of(corpus) == [[(0, "r\ufffd")]]


def test_vabamorf_leaves_arcs_as_they_are():
    optional("estnltk")
    untagged = parsed("Ta>2:nsubj andis>0:root alla>2:compound:prt", upos="_")
    corpus = senta.read([untagged, parsed(GAVE_UP)], format="conllu", tagger="vabamorf")
    assert corpus.is_tagged[corpus.tokens].all()
    assert arcs_of(corpus) == [[(1, "nsubj"), (0, "root"), (-1, "compound:prt")], GAVE_UP_ARCS]


def test_arcs_of_version_3_open():
    second = [(1, "nsubj"), (0, "root"), (-1, "compound:prt"), (-2, "punct")]
    corpus = senta.read(FIXTURES / "version3.senta")
    assert arcs_of(corpus) == [[*GAVE_UP_ARCS, (-3, "punct")], second]
    assert senta.read(FIXTURES / "version2.senta").arcs is None


@pytest.mark.parametrize(
    ("columns", "rows"),
    [
        ("word ref dephead deprel", "Hi 1 0 root|! 2 1 punct|go 4 1 conj"),
        ("word id head deprel", "Hi 71 0 root|! 72 71 punct|go 73 71 conj"),
        ("word id head deprel", "Hi 0 0 root|! 1 0 punct|go 2 0 conj"),
        ("word deprel dephead", "Hi root|! punct 1|go conj 1"),
    ],
)
def test_vertical_files_have_arcs(file, any_block_size, columns, rows):
    body = "<s>\n" + rows.replace(" ", "\t").replace("|", "\n<g/>\n") + "\n</s>\n"
    declared = file("a.vrt", f"<!-- #vrt positional-attributes: {columns} -->\n{body * 2}")
    expected = [[(0, "root"), (-1, "punct"), (-2, "conj")]] * 2
    assert arcs_of(senta.read(declared)) == expected
    assert arcs_of(senta.read(file("b.vrt", body * 2), columns=columns)) == expected


def test_punctuation_that_ends_a_sentence_early_shifts_no_head(file, any_block_size):
    text = "Hi\t4\tccomp\n!\t1\tpunct\nhe\t4\tnsubj\nsaid\t0\troot\n\n"
    corpus = senta.read(file("a.vert", text * 2), columns="word head deprel")
    assert arcs_of(corpus) == [[NO_ARC, (-1, "punct")], [(1, "nsubj"), (0, "root")]] * 2


def test_tei_links_are_arcs():
    text = """<TEI><text><body><s xml:id="s">
        " <name><w xml:id="a">She</w></name> <w xml:id="b">gave</w>
        <w>'tup<w xml:id="c" norm="it"/><w xml:id="d" norm="up"/></w> <pc xml:id="e">.</pc>
        <linkGrp targFunc="head argument" type="UD-SYN">
          <link ana="ud-syn:compound_prt" target="#b #d"/> <link ana="ud-syn:root" target="#s #b"/>
          <link ana="ud-syn:nsubj" target="#b #a"/> <link ana="ud-syn:obj" target="#b #c"/>
          <link ana="ud-syn:punct" target="#lost #e"/> <link ana="ud-syn:dep"/>
        </linkGrp>
        <linkGrp type="SRL"><link ana="srl:ACT" target="#d #a"/></linkGrp>
    </s></body></text></TEI>"""
    assert arcs_of(senta.read([text], format="xml")) == [[NO_ARC, *GAVE_UP_ARCS, NO_ARC]]


def test_white_space_in_a_doc_shifts_no_head():
    spacy = optional("spacy")
    doc = spacy.tokens.Doc(
        spacy.blank("en").vocab,
        words=["She", "\n", "gave", " ", "it", "\t", "up", "\n", "Go", "on"],
        heads=[2, 0, 2, 2, 2, 2, 5, 7, 7, 8],
        deps=["nsubj", "dep", "root", "dep", "obj", "dep", "compound:prt", "root", "dep", "prt"],
    )
    assert arcs_of(senta.read(doc)) == [GAVE_UP_ARCS, [(0, "root"), (-1, "prt")]]
    assert senta.read(doc[4:7]).arcs is None
    assert arcs_of(senta.read(doc[2:5])) == [GAVE_UP_ARCS[1:3]]
    assert senta.read(spacy.blank("en")("She gave up.")).arcs is None


def test_a_tagger_parses_beside_parsed_text_and_across_cuts(file, monkeypatch):
    optional("spacy")
    pipeline = os.environ.get("SENTA_SPACY_MODEL") or optional("en_core_web_sm").__name__
    monkeypatch.setattr(tag, "_LONGEST", 5)
    raw = file("a.tok", f"She gave it up . She gave it up . {'x' * 300} She gave it up\n")
    corpus = senta.read([raw, file("b.conllu", parsed(GAVE_UP))], tagger=pipeline)
    own = [(1, "nsubj"), (0, "ROOT"), (-1, "dobj"), (-2, "prt")]
    assert arcs_of(corpus) == [[*own, (-3, "punct")] * 2 + [NO_ARC, *own], GAVE_UP_ARCS]
    assert arcs_of(corpus, schemes.universal(corpus))[0][-4:] == GAVE_UP_ARCS


SOUND = (
    "She|PRON>2:nsubj sat|VERB>0:root on|ADP>4:case top|NOUN>2:obl of|ADP>6:case it|PRON>4:nmod "
    "and|CCONJ>8:cc won|VERB>2:conj"
)
CONVERSIONS = [
    (
        "cats|NOUN>2:nsubjpass fed|VERB>0:root at|ADP>4:case home|NOUN>2:nmod and|CCONJ>2:cc "
        "not|PART>7:neg given|VERB>2:conj way|NOUN>7:dobj:lvc",
        "2:nsubj:pass 0:root 4:case 2:obl 7:cc 7:advmod 2:conj 7:obj:lvc",
    ),
    (
        "went|VERB>0:ROOT right|ADV>3:advmod on|ADP>1:prep foot|NOUN>3:pobj of|ADP>4:prep "
        "his|PRON>7:poss own|NOUN>5:pobj",
        "0:root 4:advmod 4:case 1:obl 7:case 7:nmod:poss 4:nmod",
    ),
    (
        "ran|VERB>0:ROOT out|ADP>1:prep of|ADP>2:prep time|NOUN>3:pobj because|SCONJ>1:prep "
        "of|ADP>5:pcomp it|PRON>5:pobj",
        "0:root 4:case 4:case 1:obl 7:case 7:case 1:obl",
    ),
    (
        "put|VERB>0:ROOT up|ADP>1:prt with|ADP>1:prep by|ADP>1:prep trying|VERB>4:pcomp "
        "to|PART>7:aux go|VERB>5:xcomp",
        "0:root 1:compound:prt 1:obl 5:mark 1:advcl 7:mark 5:xcomp",
    ),
    (
        "won|VERB>0:ROOT by|ADP>1:prep going|VERB>2:pcomp to|ADP>3:prep law|NOUN>4:pobj "
        "from|ADP>1:prep under|ADP>6:pcomp us|PRON>7:pobj",
        "0:root 3:mark 1:advcl 5:case 3:obl 8:case 8:case 1:obl",
    ),
    (
        "given|VERB>0:ROOT me|PRON>1:dative to|ADP>1:dative you|PRON>3:pobj by|ADP>1:agent "
        "her|PRON>5:pobj",
        "0:root 1:iobj 4:case 1:obl 6:case 1:obl:agent",
    ),
    (
        "is|AUX>0:ROOT red|ADJ>1:acomp big|ADJ>2:conj and|CCONJ>3:cc old|ADJ>3:conj",
        "0:root 1:xcomp 2:conj 5:cc 2:conj",
    ),
    (
        "es|PRON>2:sb hat|AUX>0:ROOT in|ADP>6:mo der|DET>3:nk Stadt|NOUN>3:nk "
        "stattgefunden|VERB>2:oc .|PUNCT>2:punct",
        "6:nsubj 6:aux 5:case 5:det 6:obl 0:root 6:punct",
    ),
    (
        "zwei|NUM>3:nk neue|ADJ>3:nk Fragen|NOUN>4:sb sind|AUX>0:ROOT "
        "gestellt|VERB|stellen|VerbForm=Part>6:oc worden|AUX|werden>4:oc",
        "3:nummod 3:amod 5:nsubj:pass 5:aux 0:root 5:aux:pass",
    ),
    (
        "steht|VERB>0:ROOT zur|ADP>1:cvc Wahl|NOUN>2:nk und|CCONJ>1:cd will|AUX>4:cj "
        "dass|SCONJ>7:cp regnet|VERB>5:oc",
        "0:root 3:case 1:obl 5:cc 1:conj 7:mark 5:ccomp",
    ),
    (SOUND, "2:nsubj 0:root 4:case 2:obl 6:case 4:nmod 8:cc 2:conj"),
]


def converted(text):
    """Each sentence as `head:label`s."""
    corpus = read(parsed(text))
    return [
        " ".join(f"{n + head if head else 0}:{label}" for n, (head, label) in enumerate(arcs, 1))
        for arcs in arcs_of(corpus, schemes.universal(corpus))
    ]


@pytest.mark.parametrize(("text", "expected"), CONVERSIONS)
def test_other_schemes_become_universal(text, expected):
    assert converted(text) == [expected]


@pytest.mark.parametrize("tokens_at_a_time", [1, 20, 1000])
def test_schemes_may_be_mixed(monkeypatch, tokens_at_a_time):
    monkeypatch.setattr(schemes, "_TOKENS_AT_A_TIME", tokens_at_a_time)
    texts, expected = zip(*CONVERSIONS, strict=True)
    assert converted(" / ".join(texts)) == [*expected]


def test_universal_arcs_and_none_need_no_work():
    corpus = read(parsed(SOUND))
    assert schemes.universal(corpus) is corpus.arcs
    bare = read(conllu("a b"))
    assert arcs_of(bare, schemes.universal(bare)) == [[NO_ARC] * 2]


def test_a_new_head_beyond_16_bits_is_no_head():
    text = f"go|VERB>0:ROOT {'a>_:_ ' * 32_766} on|ADP>1:prep foot|NOUN>32768:pobj"
    assert converted(text)[0].split()[-2:] == ["32769:case", "0:"]


tangled_tokens = st.builds(
    "a|{}>{}:{}".format,
    st.sampled_from(["ADP", "NOUN", "VERB", "AUX"]),
    st.integers(0, 5),
    st.sampled_from(["prep", "pobj", "pcomp", "cc", "conj", "nk", "oc", "cd", "cj", "_"]),
)


@given(st.lists(st.lists(tangled_tokens, min_size=1, max_size=5).map(" ".join), min_size=1))
def test_any_tangle_converts_sentence_by_sentence(texts):
    every_scheme = "a>0:prep a>1:nk a>1:dobj"
    corpus = read(parsed(" / ".join(texts)))
    assert stay_in_sentences(schemes.universal(corpus).heads, corpus.sentence_starts)
    together = converted(" / ".join([*texts, every_scheme]))
    assert together[-2:] == converted(f"{texts[-1]} / {every_scheme}")
