"""Write annotated text: joined tokens, spans as JSON Lines, or PARSEME's .cupt."""

import io
import re
from typing import IO, Any

import numpy as np

from senta._core.cupt import relabel
from senta._core.layout import Array
from senta._core.phrases import interleave
from senta.corpus.corpus import Corpus
from senta.corpus.strings import Lines, as_lines
from senta.errors import InputError
from senta.reading.reader import ReadOptions
from senta.reading.sources import conllu_files
from senta.results.annotator import Annotator, Stretch, rendered
from senta.results.tables import json_escaped, numbers
from senta.runtime.resources import Resources

_COLUMNS_LINE = re.compile(rb"# *global\.columns *=.*\n?")


def write_joined(
    annotator: Annotator, corpus: Corpus, file: IO[bytes], delimiter: str, using: Resources
) -> None:
    file.writelines(
        rendered(corpus, annotator.contiguous, using, lambda s: s.joined(b" ", delimiter))
    )


def write_spans(annotator: Annotator, corpus: Corpus, file: IO[bytes], using: Resources) -> None:
    phrases = json_escaped(annotator.every.found.phrases())
    forms = Lines(interleave([json_escaped(corpus.forms).data], [b'"', b'"\n']))

    def lines(stretch: Stretch) -> bytes:
        match, positions = stretch.members()
        positions -= stretch.starts[stretch.sentence_of_match][match]
        by_match = np.searchsorted(match, np.arange(len(stretch.matches) + 1))
        spans = interleave(
            [phrases.take(stretch.matches["unit"]).data, _listed(numbers(positions), by_match)],
            [b'{"phrase":"', b'","positions":[', b"]}\n"],
        )
        tokens = _listed(forms.take(stretch.tokens).data, stretch.starts)
        columns = [tokens, _listed(spans, stretch.bounds)]
        return interleave(columns, [b'{"tokens":[', b'],"spans":[', b"]}\n"])

    file.writelines(rendered(corpus, annotator.every, using, lines))


def write_cupt(
    annotator: Annotator, source: Any, file: IO[bytes], options: ReadOptions, using: Resources
) -> None:
    """Every line of the input, with a PARSEME:MWE column added or replaced."""
    header = None
    for name, data, columns in conllu_files(source, options.get("format"), options.get("encoding")):
        kept = [column.upper() for column in columns if column != "parseme:mwe"]
        if header is None:
            file.write(f"# global.columns = {' '.join([*kept, 'PARSEME:MWE'])}\n".encode())
        elif header != kept:
            raise InputError(f"{name} has other columns than the files before it.")
        header, stream = kept, io.BytesIO(data)
        stream.name = name
        as_given: ReadOptions = {"format": "conllu", "encoding": None, "dedupe": False}
        corpus = annotator.read(stream, options | as_given | {"columns": columns}, using)
        labels = b"".join(rendered(corpus, annotator.every, using, _labels))
        places = (columns.index(c) if c in columns else -1 for c in ("id", "parseme:mwe"))
        id_column, old_column = places
        if lines := relabel(_COLUMNS_LINE.sub(b"", data), id_column, old_column, labels).rstrip():
            file.writelines([lines, b"\n\n"])


def _listed(lines: bytes, starts: Array) -> bytes:
    """A line for each group of lines, with commas between them."""
    commas = np.full(starts[-1], ord(","), np.uint8)
    return Lines(lines).grouped(np.arange(len(commas), dtype=np.uint32), starts, commas)


def _labels(stretch: Stretch) -> bytes:
    """`1:MWE` on a unit's first member and `1` on the rest, numbered within the sentence."""
    match, positions = stretch.members()
    number = np.arange(len(stretch.matches)) - stretch.bounds[stretch.sentence_of_match] + 1
    codes = np.zeros(len(stretch.tokens), np.intp)
    codes[positions] = 2 * number[match] - np.diff(match, prepend=-1)
    labels = (f"{n + 1}{kind}" for n in range(number.max(initial=0)) for kind in (":MWE", ""))
    return Lines(as_lines(["*", *labels])).take(codes).data
