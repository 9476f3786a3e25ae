"""Arcs: how they are read, and that every way of rebuilding a corpus keeps them."""

import pickle
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import FIXTURES, conllu, optional, sentences

import senta
from senta.sources import files

GAVE_UP = "She>2:nsubj gave>0:root it>2:obj up>2:compound:prt"
GAVE_UP_ARCS = [(1, "nsubj"), (0, "root"), (-1, "obj"), (-2, "compound:prt")]
NO_ARC = (0, "")


def row(number, form, head, label, upos="X"):
    return f"{number}\t{form}\t{form}\t{upos}\t_\t_\t{head}\t{label}\t_\t_\n"


def parsed(text, upos="X"):
    """CoNLL-U from `form>head:label` tokens, with `/` between sentences."""
    lines = []
    for sentence in text.split("/"):
        for number, token in enumerate(sentence.split(), 1):
            form, arc = token.split(">")
            lines.append(row(number, form, *arc.split(":", 1), upos))
        lines.append("\n")
    return "".join(lines)


def read(text, **options):
    return senta.read([text], format="conllu", **options)


def arcs_of(corpus):
    """The distance to the head and the label of each token, by sentence."""
    arcs = corpus.arcs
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
