"""Write annotated text: joined tokens, spans as JSON Lines, or PARSEME's .cupt."""

import io
import re
from collections.abc import Iterator
from itertools import chain
from typing import IO, Any

import numpy as np

from senta._core.layout import Array
from senta._core.phrases import interleave, take_lines
from senta.corpus.corpus import Corpus
from senta.corpus.strings import Lines, as_lines
from senta.errors import InputError
from senta.reading.reader import ReadOptions
from senta.reading.sources import conllu_texts
from senta.results.annotator import Annotator, Stretch, rendered
from senta.results.tables import json_escaped, numbers
from senta.runtime.resources import Resources

_BLANKS = "".join(map(chr, range(ord(" ") + 1)))  # What the scanner trims from a line's end.
_COLUMNS_LINE = re.compile(r"# *global\.columns")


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
    for name, text, columns in conllu_texts(source, options.get("format"), options.get("encoding")):
        kept = [column.upper() for column in columns if column != "parseme:mwe"]
        if header is None:
            file.write(f"# global.columns = {' '.join([*kept, 'PARSEME:MWE'])}\n".encode())
        elif header != kept:
            raise InputError(f"{name} has other columns than the files before it.")
        header, stream = kept, io.BytesIO(text.encode())
        stream.name = name
        as_given: ReadOptions = {"format": "conllu", "encoding": None, "dedupe": False}
        corpus = annotator.read(stream, options | as_given | {"columns": columns}, using)
        labels = chain.from_iterable(rendered(corpus, annotator.every, using, _labels))
        file.write(_labelled(text, columns, labels).encode())


def _listed(lines: bytes, starts: Array) -> bytes:
    """A line for each group of lines, with commas between them. Groups may be empty."""
    padded, starts = Lines(lines + b"\n"), starts.astype(np.intp)
    sizes = np.diff(starts)
    nothing = len(padded) - 1
    ids = np.insert(np.arange(nothing, dtype=np.uint32), starts[:-1][sizes == 0], nothing)
    ends = np.full(len(ids), ord(","), np.uint8)
    ends[np.cumsum(np.maximum(sizes, 1)) - 1] = ord("\n")
    return take_lines(padded.data, padded.starts, ids, ends)


def _labels(stretch: Stretch) -> list[str]:
    """`1:MWE` on a unit's first member and `1` on the rest, numbered within the sentence."""
    match, positions = stretch.members()
    number = np.arange(len(stretch.matches)) - stretch.bounds[stretch.sentence_of_match] + 1
    codes = np.zeros(len(stretch.tokens), np.intp)
    codes[positions] = 2 * number[match] - np.diff(match, prepend=-1)
    labels = (f"{n + 1}{kind}" for n in range(number.max(initial=0)) for kind in (":MWE", ""))
    return Lines(as_lines(["*", *labels])).take(codes).tolist()


def _labelled(text: str, columns: tuple[str, ...], labels: Iterator[str]) -> str:
    id_column = columns.index("id") if "id" in columns else None
    old_column = columns.index("parseme:mwe") if "parseme:mwe" in columns else None
    lines = []
    for raw in text.rstrip(_BLANKS).split("\n"):
        line = raw.removeprefix("\ufeff").rstrip(_BLANKS)
        if line and line[0] != "#":
            cells = line.split("\t")
            is_word = id_column is None or cells[id_column].isdigit()
            if old_column is not None:
                del cells[old_column]
            lines.append("\t".join([*cells, next(labels) if is_word else "*"]))
        elif not _COLUMNS_LINE.match(line):
            lines.append(line)
    return "\n".join([*lines, "", ""]) if any(lines) else ""
