"""Small corpora and views of results that several test modules use. All text is model-written."""

import importlib.util
import io
import os
import random
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import strategies as st

import senta

SHARED = Path(__file__).resolve().parents[2] / "shared"
FIXTURES = Path(__file__).parent / "data"
needs_shared = pytest.mark.skipif(not SHARED.exists(), reason="needs the folder ../shared")

tiny_corpora = st.lists(st.lists(st.sampled_from("aabbcd,"), max_size=14), max_size=7).flatmap(
    lambda sentences: st.lists(st.sampled_from(sentences or [[]]), max_size=3).map(
        lambda repeats: sentences + repeats
    )
)


def by_the_papers(source, **options):
    return senta.extract(source, method="senta", **options)


def optional(module):
    """Skip without an optional library, except in CI, which installs them all."""
    return importlib.import_module(module) if os.environ.get("CI") else pytest.importorskip(module)


def shared_module(name):
    spec = importlib.util.spec_from_file_location(name, SHARED / f"{name}.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def split(text):
    """`/` ends a sentence."""
    return [sentence.split() for sentence in text.split("/")]


def spelt(gram):
    return " ".join(token or "_" for token in gram)


def counts(units):
    return {unit.phrase: unit.count for unit in units}


def sentences(corpus, original=False):
    table = corpus.forms if original else corpus.words.lines.take(corpus.words.of_type)
    tokens = table.take(corpus.tokens).tolist()
    return [tokens[a:b] for a, b in pairwise(corpus.sentence_starts.tolist())]


def written(units, format="tsv"):
    file = io.BytesIO()
    units.write(file, format)
    return file.getvalue()


def zipf_corpus(tokens, seed=1):
    words = [f"w{n}" for n in np.random.default_rng(seed).zipf(1.25, tokens).tolist()]
    return [words[i : i + 17] for i in range(0, tokens, 17)]


def prose(tokens, seed=1):
    """Like `zipf_corpus`, but with punctuation, no digits, and sentences of many lengths."""
    rng, sentences = random.Random(seed), []
    words = [a + b + c for a in ("bela", "k", "mo", "s", "tu") for b in "aeiou" for c in "dlnprst"]
    words += [a + b for a in words for b in ("en", "ing", "ut")]
    weights = [1 / rank for rank in range(1, len(words) + 2)]
    while tokens > 0:
        sentences.append([*rng.choices([",", *words], weights, k=rng.randint(6, 24)), "."])
        tokens -= len(sentences[-1])
    return sentences


def conllu(text):
    """From `form:lemma:UPOS:FEATS` tokens, with `/` between sentences. Parts may be left off."""
    blocks = []
    for sentence in split(text):
        rows = []
        for number, token in enumerate(sentence, 1):
            form, lemma, upos, feats = (*token.split(":"), "", "", "")[:4]
            upos = upos or ("NOUN" if form[0].isalnum() else "PUNCT")
            cells = [str(number), form, lemma or form.lower(), upos, "_", feats or "_", *"____"]
            rows.append("\t".join(cells) + "\n")
        blocks.append("".join(rows) + "\n")
    return "".join(blocks)


def tagged(text, **options):
    return senta.read([conllu(text)], format="conllu", **options)


def parsed(text, upos="X"):
    """CoNLL-U from `form>head:label` or `form|UPOS|lemma|FEATS>head:label`. `/` ends a sentence."""
    lines = []
    for sentence in text.split("/"):
        for number, token in enumerate(sentence.split(), 1):
            word, arc = token.split(">")
            form, *tags = word.split("|", 3)
            lines.append(row(number, form, *arc.split(":", 1), *tags or [upos]))
        lines.append("\n")
    return "".join(lines)


def row(number, form, head, label, upos="X", lemma="_", features="_"):
    return f"{number}\t{form}\t{lemma}\t{upos}\t_\t{features}\t{head}\t{label}\t_\t_\n"
