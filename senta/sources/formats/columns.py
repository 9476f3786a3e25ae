"""Tell from a file's first rows which of its unnamed columns hold the word, lemma and tags."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import islice

from senta.sources.files import HEAD_BYTES

_SAMPLE_ROWS = 300
_MAX_COLUMNS = 60
_STEM_LETTERS = 2  # A lemma mostly starts as its word does.
_UNIVERSAL_TAG = re.compile(
    r"ADJ|ADP|ADV|AUX|CCONJ|DET|INTJ|NOUN|NUM|PART|PRON|PROPN|PUNCT|SCONJ|SYM|VERB|X"
)
_FEATURES = re.compile(r"_?|[\w\[\]]+=[\w,]+(\|[\w\[\]]+=[\w,]+)*")
_LEMPOS = re.compile(r".+-[a-z]")
# Neither blank, nor a structure tag, nor a comment.
_ROW = re.compile(rb"(?m)^(?![ \t]*(?:<[\w/?!][^\t\n]*>[ \t]*)?$|#[^\t\n]+$).+")

Rows = Sequence[Sequence[str]]


def mostly(tests: Iterable[object]) -> bool:
    return _share(tests) > 0.5


def nearly_all(tests: Iterable[object]) -> bool:
    return _share(tests) >= 0.9


def _share(tests: Iterable[object]) -> float:
    results = [*map(bool, tests)]
    return sum(results) / max(len(results), 1)


def first_rows(head: bytes) -> list[list[str]]:
    """The cells of the first whole lines that hold any text."""
    if len(head) >= HEAD_BYTES:
        head = head[: head.rfind(b"\n") + 1] or head
    lines = islice(_ROW.finditer(head), _SAMPLE_ROWS)
    return [line[0].decode(errors="replace").split("\t") for line in lines]


def is_code(cell: str) -> bool:
    """Whether it is written as tags are and words are not: `NN`, `VER:pres`, `Nc-s`, `N.sg`."""
    if not cell[:1].isupper() or " " in cell:
        return False
    return cell[:2].isupper() or not cell.isalpha()


def are_annotated_tokens(rows: Rows) -> bool:
    """Whether they are running text with tags or lemmas, and no table of short cells."""
    names = inferred_names(rows)
    has_tags = "upos" in names or "tag" in names
    has_lemmas = "lemma" in names or "lempos" in names
    has_punctuation = any(row[0] in ".,!?。" for row in rows if row[0])
    is_prose_table = any(mostly(" " in cell for cell in column) for column in _columns(rows))
    if is_prose_table or not names:
        return False
    return "upos" in names or has_tags + has_lemmas + has_punctuation >= 2


def inferred_names(rows: Rows) -> tuple[str, ...]:
    """Empty unless the first column is the word. A role goes to a column only if it alone fits."""
    if not (columns := _columns([row for row in rows if any(map(str.isalpha, "".join(row[:1])))])):
        return ()
    words, others = columns[0], dict(enumerate(columns[1:], 1))
    if not mostly(not row[0].isdecimal() for row in rows):
        return ()
    if nearly_all(map(is_code, words)) and not all(
        mostly(map(is_code, column)) or _are_like(words, column) for column in others.values()
    ):
        return ()
    spellings = {i: column for i, column in others.items() if _are_like(words, column)}
    if not _capitals(words) and any(_capitals(column) for column in spellings.values()):
        return ()  # The lemma comes first.
    rest = {i: column for i, column in others.items() if i not in spellings}
    names = ["word", *["-"] * len(others)]

    def assign(name: str, among: dict[int, list[str]], fits: Callable[[list[str]], bool]) -> None:
        fitting = [i for i, column in among.items() if names[i] == "-" and fits(column)]
        if len(fitting) == 1:
            names[fitting[0]] = name

    assign("lempos", spellings, lambda column: nearly_all(map(_LEMPOS.fullmatch, column)))
    if "lempos" not in names:
        lowered = [word.lower() for word in words]
        assign("lemma", spellings, lambda column: len(spellings) == 1 or column != lowered)
    assign("upos", rest, lambda column: all(map(_UNIVERSAL_TAG.fullmatch, column)))
    assign("feats", rest, lambda c: "=" in "".join(c) and all(map(_FEATURES.fullmatch, c)))
    if "upos" not in names:
        assign("tag", rest, lambda column: mostly(map(is_code, column)))
    return tuple(names)


def _columns(rows: Rows) -> list[list[str]]:
    width = min(max(map(len, rows), default=0), _MAX_COLUMNS)
    return [[row[i] if i < len(row) else "" for row in rows] for i in range(width)]


def _are_like(words: list[str], column: list[str]) -> bool:
    pairs = zip(words, column, strict=True)
    return mostly(
        cell.lower().startswith(word.lower()[:_STEM_LETTERS])
        for word, cell in pairs
        if cell != "<unknown>"
    )


def _capitals(column: list[str]) -> bool:
    return any(cell[:1].isupper() for cell in column)
