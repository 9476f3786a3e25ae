"""What the readers of tables share: which column holds the text, and the limits."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from senta.errors import InputError
from senta.sources import files
from senta.sources.files import Block

MAX_CELL = 1 << 24  # Characters.
TOO_LONG = f"a cell has over {MAX_CELL:,} characters. Split it."
SAMPLE_ROWS = 200  # These show the columns, unless fewer hold `_SAMPLE_CHARACTERS`.
_SAMPLE_CHARACTERS = 1 << 20
TEXT_NAMES = {
    "text", "texts", "full_text", "content", "contents", "body", "sentence", "paragraph",
    "document", "article", "abstract", "message", "comment", "review", "tweet", "utterance",
    "tekst", "teksti", "texte", "texto", "testo", "текст", "lause", "sisu", "satz", "inhalt",
}  # fmt: skip
_ROW_START = "\0"  # `Text.scan` starts a document at each.
_ROW_BYTES = 64  # What a row costs besides its text, so that empty ones fill a block too.
_OWN_COLUMNS = {"phrase", "count", "documents", "score"}
_MOST_LISTED, _LONGEST_LISTED = 30, 40
_FEWEST_WORDS = 2.5  # In the average cell of prose. Names and labels have one or two.
_JUDGED_CHARACTERS = 2000  # Of each cell.
# Scripts that have no spaces count two characters as a word.
_WORD = re.compile(r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff]{2}|(?<!\S)\W?[^\W\d_]")


class Column(NamedTuple):
    rows: Iterator[bytes]  # Blocks of them. Each follows a NUL, and is empty if it is missing.
    guess: str | None  # Its name, if only its content showed it to be the text.


def chosen(
    source: str, names: Sequence[str], samples: Sequence[Sequence[str]], option: str | None
) -> tuple[int, str | None]:
    """The text column's place, and `Column.guess`. `samples` has each column's first strings."""
    keys = [key(name) for name in names]
    if option is not None:
        return _asked_for(source, names, option), None
    if _OWN_COLUMNS.issubset(keys):
        raise InputError(f"{source} is a list that senta wrote, not a corpus.")
    if keys.count("text") == 1:
        return keys.index("text"), None
    words = [words_in_a_cell(sample) for sample in samples]
    prose = [i for i, count in enumerate(words) if count >= _FEWEST_WORDS]
    named = [i for i, name in enumerate(keys) if name in TEXT_NAMES]
    if len(named) == 1 and all(words[i] <= words[named[0]] for i in prose):
        return named[0], None
    if len(prose) == 1:
        return prose[0], _shown(names[prose[0]])
    if len(names) == 1 and words[0]:
        return 0, None
    raise _which_column(source, "no one column is clearly the text", names)


def key(name: str) -> str:
    return name.strip().casefold()


def words_in_a_cell(cells: Sequence[str]) -> float:
    """On average, in those that are filled."""
    counts = [len(_WORD.findall(cell[:_JUDGED_CHARACTERS])) for cell in cells if cell.strip()]
    return sum(counts) / max(len(counts), 1)


def lines_in(blocks: Iterable[Block]) -> Iterator[str]:
    """Each with its line feed. No other character ends one."""
    return chain.from_iterable(io.StringIO(block.text(), newline="\n") for block in blocks)


def first_lines(lines: Iterator[str]) -> list[str]:
    """Take the sample. Blank lines count only towards its size."""
    sample, filled, size = [], 0, 0
    for line in lines:
        sample.append(line)
        filled += not line.isspace()
        size += len(line)
        if filled >= SAMPLE_ROWS or size >= _SAMPLE_CHARACTERS:
            break
    return sample


def in_blocks(texts: Iterable[str]) -> Iterator[bytes]:
    """As `Column.rows`."""
    rows, room = [], files.BLOCK_BYTES
    for text in texts:
        rows.append(text)
        room -= len(text) + _ROW_BYTES
        if room <= 0:
            yield _joined(rows)
            rows, room = [], files.BLOCK_BYTES
    yield _joined(rows)


def _joined(rows: list[str]) -> bytes:
    if _ROW_START in "".join(rows):  # JSON and Parquet can hold one.
        rows = [row.replace(_ROW_START, " ") for row in rows]
    return files.with_line_feeds(_ROW_START.join(["", *rows]).encode(errors="replace"))


def _asked_for(source: str, names: Sequence[str], option: str) -> int:
    """By its exact name, its name in any case, or its number."""
    exact = [i for i, name in enumerate(names) if name == option]
    alike = [i for i, name in enumerate(names) if key(name) == key(option)]
    numbered = [i for i in range(len(names)) if str(i + 1) == option]
    places = exact or alike or numbered
    if len(places) != 1:
        amount = "more than one" if places else "no"
        raise _which_column(source, f"there is {amount} column {option!r}", names)
    return places[0]


def _which_column(source: str, problem: str, names: Sequence[str]) -> InputError:
    listed = ", ".join(map(_shown, names[:_MOST_LISTED])) or "none"
    if len(names) > _MOST_LISTED:
        listed += f" and {len(names) - _MOST_LISTED:,} more"
    return InputError(
        f"{source}: {problem}. Its columns are: {listed}. Pass --text-column with the name of "
        "one, or its number from 1."
    )


def _shown(name: str) -> str:
    return " ".join(name[:_LONGEST_LISTED].split()) or '""'
