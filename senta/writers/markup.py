"""Write annotated text: joined tokens, spans as JSON Lines, or PARSEME's .cupt."""

import io
import re
from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path
from typing import IO

import numpy as np

from senta._core.arrays import Integers
from senta._core.cupt import relabel
from senta._core.phrases import interleave
from senta.corpus.corpus import Corpus
from senta.corpus.strings import Lines, as_lines, as_numbers
from senta.errors import InputError
from senta.matching.annotator import Annotator, Stretch, rendered
from senta.runtime.resources import Resources
from senta.sources.documents import conllu_files
from senta.sources.inputs import Source
from senta.sources.reader import ReadOptions
from senta.table import KIND, UnitTable
from senta.writers.tables import json_escaped

_COLUMNS_LINE = re.compile(rb"# *global\.columns *=.*\n?")
_COMMENTS = re.compile(rb"(?:#.*\n)*")
_SENT_ID = re.compile(rb"(?m)^# *sent_id *= *(\S.*)\n")
_TEXT = re.compile(rb"(?m)^# *text *=")
_GLUED = b"SpaceAfter=No"
# PARSEME's category for a kind. Any other gets the broadest one that it has in every language.
_CATEGORIES = {
    "particle": "VPC.full", "prepositional": "IAV", "reflexive": "IRV", "noun": "LVC.full",
    "verb": "MVC",
}  # fmt: skip
_BROADEST = "VID"


def write(
    annotator: Annotator,
    source: Source,
    file: IO[bytes],
    style: str,
    delimiter: str,
    options: ReadOptions,
    resources: Resources,
) -> None:
    if style == "cupt":
        return _write_cupt(annotator, source, file, options, resources)
    corpus = annotator.read(source, options, resources)
    if style == "spans":
        return _write_spans(annotator, corpus, file, resources)
    units = annotator.contiguous
    file.writelines(rendered(corpus, units, resources, lambda s: s.joined(b" ", delimiter)))


def _write_spans(
    annotator: Annotator, corpus: Corpus, file: IO[bytes], resources: Resources
) -> None:
    phrases = json_escaped(annotator.every.table.phrases())
    forms = Lines(interleave([json_escaped(corpus.forms).data], [b'"', b'"\n']))

    def lines(stretch: Stretch) -> bytes:
        match, positions = stretch.members()
        positions -= stretch.starts[stretch.sentence_of_match][match]
        by_match = np.searchsorted(match, np.arange(len(stretch.matches) + 1))
        spans = interleave(
            [phrases.take(stretch.matches["unit"]).data, _listed(as_numbers(positions), by_match)],
            [b'{"phrase":"', b'","positions":[', b"]}\n"],
        )
        tokens = _listed(forms.take(stretch.tokens).data, stretch.starts)
        columns = [tokens, _listed(spans, stretch.bounds)]
        return interleave(columns, [b'{"tokens":[', b'],"spans":[', b"]}\n"])

    file.writelines(rendered(corpus, annotator.every, resources, lines))


def _write_cupt(
    annotator: Annotator,
    source: Source,
    file: IO[bytes],
    options: ReadOptions,
    resources: Resources,
) -> None:
    """Every line of the input, with a PARSEME:MWE column added or replaced."""
    header, sentence_numbers = None, count(1)
    label = partial(_labels, _categories(annotator.every.table))
    for name, data, columns in conllu_files(source, options.get("format"), options.get("encoding")):
        kept = [column.upper() for column in columns if column != "parseme:mwe"]
        if header is None:
            file.write(f"# global.columns = {' '.join([*kept, 'PARSEME:MWE'])}\n".encode())
        elif header != kept:
            raise InputError(f"{name} has other columns than the files before it.")
        header, stream = kept, io.BytesIO(data)
        stream.name = name
        as_given: ReadOptions = {"format": "conllu", "encoding": None, "dedupe": False}
        corpus = annotator.read(stream, options | as_given | {"columns": columns}, resources)
        labels = b"".join(rendered(corpus, annotator.every, resources, label))
        places = (columns.index(c) if c in columns else -1 for c in ("id", "parseme:mwe"))
        id_column, old_column = places
        if lines := relabel(_COLUMNS_LINE.sub(b"", data), id_column, old_column, labels).rstrip():
            file.writelines(_with_metadata(lines, name, kept, sentence_numbers))


def _with_metadata(
    cupt: bytes, source: str, columns: list[str], counter: Iterator[int]
) -> Iterator[bytes]:
    """Each sentence with the `source_sent_id` and `text` that PARSEME demands.

    Its validator reads the former as a `sent_id`, of which a sentence may have only one.
    """
    origin = b"# source_sent_id = . %b " % "_".join(Path(source).name.split()).encode()
    form = next(columns.index(name) for name in ("FORM", "WORD", "TOKEN") if name in columns)
    id_column = columns.index("ID") if "ID" in columns else None
    for sentence in filter(None, (block.strip(b"\n") for block in cupt.split(b"\n\n"))):
        number, end = next(counter), _COMMENTS.match(sentence).end()  # type: ignore[union-attr]
        comments, rows = sentence[:end], sentence[end:]
        if b"# source_sent_id" not in comments:
            own = _SENT_ID.search(comments)
            line = origin + (b"_".join(own[1].split()) if own else b"%d" % number) + b"\n"
            comments = comments.replace(own[0], line) if own else comments + line
        if not _TEXT.search(comments):
            comments += b"# text = %b\n" % _running_text(rows, form, id_column)
        yield comments + rows + b"\n\n"


def _running_text(rows: bytes, form: int, id_column: int | None) -> bytes:
    """A range such as `1-2 im` stands for its words."""
    text, covered, splits = [], 0, max(form, id_column or 0) + 1
    may_be_glued = _GLUED in rows
    for row in rows.split(b"\n"):
        cells = row.split(b"\t", splits)
        if len(cells) == 1:
            continue
        if id_column is not None and (covered or not cells[id_column].isdigit()):
            first, _, last = cells[id_column].partition(b"-")
            if b"." in first or (first.isdigit() and int(first) <= covered):
                continue
            covered = int(last) if last.isdigit() else 0
        text.append(cells[form] if may_be_glued and _GLUED in row else cells[form] + b" ")
    return b"".join(text).strip()


def _listed(lines: bytes, starts: Integers) -> bytes:
    """A line for each group of lines, with commas between them."""
    commas = np.full(starts[-1], ord(","), np.uint8)
    return Lines(lines).grouped(np.arange(len(commas), dtype=np.uint32), starts, commas)


def _categories(table: UnitTable) -> Lines:
    kinds = (
        table.text(KIND, table.phrases()).tolist() if KIND in table.columns else [""] * len(table)
    )
    return Lines(as_lines(_CATEGORIES.get(kind, _BROADEST) for kind in kinds))


def _labels(categories: Lines, stretch: Stretch) -> bytes:
    """`1:VID` on a unit's first member and `1` on the rest, numbered within the sentence."""
    matches, (match, positions) = stretch.matches, stretch.members()
    numbers = as_numbers(np.arange(len(matches)) - stretch.bounds[stretch.sentence_of_match] + 1)
    firsts = interleave([numbers, categories.take(matches["unit"]).data], [b"", b":", b"\n"])
    codes = np.zeros(len(stretch.tokens), np.intp)
    codes[positions] = 1 + match + len(matches) * np.diff(match, prepend=-1)
    return Lines(b"*\n" + numbers + firsts).take(codes).data
