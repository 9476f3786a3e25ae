"""spaCy: its documents as input, and its pipelines as taggers."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeGuard, cast

from senta.corpus.strings import normalise
from senta.errors import InputError, ParameterError, require

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc, Span, Token

Form = tuple[str, bool]  # A token's spelling, and whether no space follows it.
_LONGEST_WORD = 200  # In characters. spaCy is slow on far longer ones, and then refuses them.


class Analysed(NamedTuple):
    """A token's type, as a line, and its arc as `Arcs` has it."""

    type: str
    head: int = 0
    label: str = ""


def is_doc(value: object) -> "TypeGuard[Doc | Span]":
    """Whether this is a spaCy Doc or Span, without importing spaCy."""
    return hasattr(value, "vocab") and hasattr(value, "text_with_ws")


def doc_sentences(doc: "Doc | Span") -> tuple[list[list[Analysed]], bool]:
    """The tokens of each sentence, and whether the pipeline marked sentences at all."""
    marked = doc.doc.has_annotation("SENT_START") and doc is doc.doc
    sentences = doc.doc.sents if marked else [doc]
    return [_analysed(tokens, (token.text for token in tokens)) for tokens in sentences], marked


@cache
def load(name: str) -> "Language":
    spacy = require("spacy", "spacy", "A spaCy tagger")
    if not (spacy.util.is_package(name) or Path(name).exists() or name.startswith("blank:")):
        raise ParameterError(
            f"tagger must name an installed spaCy pipeline or its folder, and {name!r} is "
            f"neither. To get one, run: python -m spacy download {name}"
        )
    try:
        # The parser gives the arcs, and its labels tell main-verb `have` from the auxiliary.
        pipeline = spacy.load(name, exclude=["senter", "ner"])
        if not isinstance(pipeline, spacy.Language):
            raise TypeError("it is another kind of package")
    except MemoryError:
        raise
    except Exception as error:  # Loading runs the pipeline's own code.
        raise ParameterError(
            f"tagger must name a spaCy pipeline, such as en_core_web_sm, and {name!r} does not "
            f"load as one ({_cause(error)}). Check the name, or install the pipeline again."
        ) from error
    return cast("Language", pipeline)


def tag(pipeline: "Language", sentences: Iterable[list[Form]]) -> Iterator[list[Analysed]]:
    """The pipeline tokenises again, since its model expects its own tokens (do n't).

    It does not see a token that is too long to be a word, which becomes a symbol.
    """
    parted = [[list(group) for _, group in groupby(tokens, _is_huge)] for tokens in sentences]
    texts = (_text(group) for groups in parted for group in groups if not _is_huge(group[0]))
    docs = _docs(pipeline, (normalise(text, lowercase=False) for text in texts))
    for groups in parted:
        analysed = []
        for group in groups:
            if _is_huge(group[0]):
                types = (f"{form}\t{'+' if glued else ''}\t\tSYM" for form, glued in group)
                analysed += [*map(Analysed, types)]
            else:
                doc = next(docs)
                analysed += _analysed(doc, _spellings(doc, _text(group)), ends_glued=group[-1][1])
        yield analysed


def _is_huge(token: Form) -> bool:
    return len(token[0]) > _LONGEST_WORD


def _text(tokens: list[Form]) -> str:
    return "".join(form if glued else f"{form} " for form, glued in tokens)


def _docs(pipeline: "Language", texts: Iterable[str]) -> Iterator["Doc"]:
    try:
        yield from pipeline.pipe(texts)
    except MemoryError:
        raise
    except Exception as error:
        raise InputError(
            f"The spaCy pipeline failed while tagging ({_cause(error)}). Install it again, or "
            "name another with --tagger."
        ) from error


def _cause(error: Exception) -> str:
    first_line = str(error).strip().partition("\n")[0]
    return f"{type(error).__name__}: {first_line}"


def _spellings(doc: "Doc", original: str) -> list[str]:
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


def _analysed(
    tokens: "Doc | Span", spellings: Iterable[str], ends_glued: bool = False
) -> list[Analysed]:
    """White space is no token."""
    kept = [pair for pair in zip(tokens, spellings, strict=True) if not pair[0].is_space]
    places = {token.i: place for place, (token, _) in enumerate(kept)}
    return [
        Analysed(
            f"{_cell(spelling)}\t{'' if _space_follows(token, ends_glued) else '+'}"
            f"\t{_cell(token.lemma_)}\t{token.pos_}\t{token.morph}",
            *_arc(token, places),
        )
        for token, spelling in kept
    ]


def _arc(token: "Token", places: dict[int, int]) -> tuple[int, str]:
    """What depends on white space goes to the head of that, or is a root in its stead."""
    head, label = token.head, token.dep_
    if head.is_space:
        ancestors = [*token.ancestors]
        head = next((ancestor for ancestor in ancestors if not ancestor.is_space), token)
        if head.i == token.i:
            label = ancestors[-1].dep_
    if not label or head.i not in places:  # A Span may leave the head out.
        return 0, ""
    return places[head.i] - places[token.i], label


def _space_follows(token: "Token", ends_glued: bool) -> bool:
    if token.i + 1 == len(token.doc):
        return not ends_glued
    return bool(token.whitespace_ or token.nbor().is_space)


def _cell(text: str) -> str:
    return " ".join(text.split())
