"""spaCy: its documents as input, and its pipelines as taggers."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from senta.corpus.strings import normalise
from senta.errors import ParameterError, require


def is_doc(item: Any) -> bool:
    """Whether this is a spaCy Doc or Span, without importing spaCy."""
    return hasattr(item, "vocab") and hasattr(item, "text_with_ws")


def doc_sentences(doc: Any) -> tuple[list[list[str]], bool]:
    """The type lines of each sentence, and whether the pipeline marked sentences at all."""
    marked = doc.doc.has_annotation("SENT_START") and doc is doc.doc
    sentences = doc.sents if marked else [doc]
    return [_types(tokens, (token.text for token in tokens)) for tokens in sentences], marked


@cache
def load(name: str) -> Any:
    spacy = require("spacy", "spacy", "A spaCy tagger")
    try:
        return spacy.load(name, exclude=["parser", "senter", "ner"])
    except OSError:
        raise ParameterError(
            f"tagger must name an installed spaCy pipeline or its folder, and {name!r} is "
            f"neither. To get one, run: python -m spacy download {name}"
        ) from None


def tag(pipeline: Any, sentences: Iterable[list[tuple[str, bool]]]) -> Iterator[list[str]]:
    """The pipeline tokenises again, since its model expects its own tokens (do n't)."""
    texts = ["".join(form + " " * (not glued) for form, glued in tokens) for tokens in sentences]
    docs = pipeline.pipe(normalise(text, lowercase=False) for text in texts)
    return (_types(doc, _spellings(doc, text)) for doc, text in zip(docs, texts, strict=True))


def _spellings(doc: Any, original: str) -> list[str]:
    """Each token as `original` has it. The pipeline saw its normalised form."""
    if (seen := doc.text) == original:
        return [token.text for token in doc]
    import regex

    origins = [  # Of each character that the pipeline saw.
        letter.start() + k
        for letter in regex.finditer(r"\X\u00ad*", original)
        for k in range(1 if letter[0].isascii() else len(normalise(letter[0], lowercase=False)))
    ] + [len(original)]
    if len(origins) != len(seen) + 1:  # A pipeline may rewrite its text.
        return [token.text for token in doc]
    return [original[origins[token.idx] : origins[token.idx + len(token)]] for token in doc]


def _types(tokens: Any, spellings: Iterable[str]) -> list[str]:
    return [
        f"{_cell(spelling)}\t{'' if _space_follows(token) else '+'}\t{_cell(token.lemma_)}"
        f"\t{token.pos_}\t{token.morph}"
        for token, spelling in zip(tokens, spellings, strict=True)
        if not token.is_space
    ]


def _space_follows(token: Any) -> bool:
    return bool(token.whitespace_ or token.i + 1 == len(token.doc) or token.nbor().is_space)


def _cell(text: str) -> str:
    return " ".join(text.split())
