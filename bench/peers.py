"""What other programs do with the same input. Each says what it counts."""

import os
from itertools import chain

os.environ.setdefault("POLARS_MAX_THREADS", "2")

import numpy as np

from senta.engine.shapes import offsets, plan


def polars_frame(corpus):
    """A row for each position: its word, or 0 for no member, and the room left in its sentence."""
    import polars as pl

    words = corpus.words.of_type[corpus.tokens]
    ends = np.repeat(corpus.sentence_starts[1:], np.diff(corpus.sentence_starts))
    room = ends - np.arange(len(corpus), dtype=np.uint32)
    return pl.DataFrame({"word": (words + 1) * corpus.is_member[words], "room": room})


def polars_count(frame):
    """Only counts: one group-by for each of the 544 shapes that compete. No scores, no election."""
    import polars as pl

    shifted = {str(k): pl.col("word").shift(-k, fill_value=0) for k in range(11)}
    table, frequent = frame.select("room", **shifted), 0
    for shape in sorted(plan(10, None, 6).candidates):
        keys = [str(k) for k in offsets(shape)]
        fits = pl.col("room") >= shape.bit_length()
        query = table.lazy().filter(fits, *(pl.col(key) > 0 for key in keys)).group_by(keys).len()
        frequent += query.filter(pl.col("len") >= 2).collect().height
    return frequent


def gensim_phrases(path):
    """One pass, which counts adjacent pairs only."""
    from gensim.models.phrases import Phrases
    from gensim.models.word2vec import LineSentence

    return Phrases(LineSentence(str(path)), min_count=5)


def gensim_join(frozen, source, destination):
    with open(source, encoding="utf-8") as lines, open(destination, "w", encoding="utf-8") as file:
        file.writelines(" ".join(frozen[line.split()]) + "\n" for line in lines)


def colibri_count(path):
    """Only counts: n-grams and skipgrams that span up to six tokens, with the exact settings."""
    import colibricore

    encoder, encoded = colibricore.ClassEncoder(), f"{path}.colibri.dat"
    encoder.build(str(path))
    encoder.encodefile(str(path), encoded)
    model = colibricore.UnindexedPatternModel()
    options = {"maxlength": 6, "doskipgrams_exhaustive": True, "minskiptypes": 1, "quiet": True}
    model.train(encoded, colibricore.PatternModelOptions(mintokens=1, **options))
    return len(model)


def as_docs(corpus_path):
    """A CoNLL-U file as tagged spaCy Docs, one for each document."""
    import conllu
    from spacy.tokens import Doc
    from spacy.vocab import Vocab

    vocabulary, documents = Vocab(), []
    with corpus_path.open(encoding="utf-8") as file:
        for sentence in conllu.parse_incr(file):
            if "newdoc id" in sentence.metadata or not documents:
                documents.append([])
            documents[-1] += sentence
    return [
        Doc(vocabulary, [t["form"] for t in tokens], pos=[t["upos"] for t in tokens])
        for tokens in documents
    ]


def pyate_c_values(docs):
    """Its spaCy component, which is given ready tags."""
    from pyate import cvalues
    from pyate.term_extraction_pipeline import TermExtractionPipeline
    from spacy.language import Language

    component = TermExtractionPipeline(Language(docs[0].vocab), cvalues)
    return len(component(type(docs[0]).from_docs(docs))._.cvalues)


def conllu_parse(path):
    import conllu

    with open(path, encoding="utf-8") as file:
        return sum(1 for _ in chain.from_iterable(conllu.parse_incr(file)))


def vabamorf_loop(sentences):
    """One process, on text that is already tokenised."""
    from estnltk.vabamorf.morf import Vabamorf

    analyser = Vabamorf.instance()
    return sum(len(analyser.analyze(tokens)) for tokens in sentences)
