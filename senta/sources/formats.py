"""Which format a file has, and where its columns are."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from senta.errors import InputError, ParameterError
from senta.sources.files import Block, extensions

FORMATS = ("text", "tokens", "conllu", "vertical")
_BY_EXTENSION = {
    ".tok": "tokens",
    ".tokens": "tokens",
    **dict.fromkeys((".conllu", ".conllup", ".conll", ".cupt"), "conllu"),
    **dict.fromkeys((".vert", ".vrt", ".vertical"), "vertical"),
}
_UNSUPPORTED = re.compile(
    r"\.(xml|tei|x?html?|pdf|docx?|od[ts]|rtf|epub|xlsx?|[ct]sv|(nd)?jsonl?|parquet|zip|tar|tgz"
    r"|srt|vtt)"
)
# What a file that was taken for prose must not look like: a quick test, a sure one, its name,
# and the format that it is instead.
_DISGUISES = (
    (b"global.columns", rb"(?m)^# *global\.columns", "CoNLL-U", "conllu"),
    (b"\t", rb"(?m)^\d+(?:\t[^\t\n]+){9}[ \t]*$", "CoNLL-U", "conllu"),
    (b"<", rb"(?m)^<(?:s|sentence)\b.*>\n+\S+[\t\n]|^<!-- #vrt", "a vertical file", "vertical"),
    (b"<", rb"(?is)\A\s*<(?:\?xml|!doctype|html|tei|(\w+)\b[^<>]*>.*</\1>)", "XML or HTML", None),
    (b"\t", rb"\A\s*+(?:\S+\t\S+\n+){4}", "a vertical file", "vertical"),
    (b"-->", rb"(?m)^[\d:]+[.,]\d{3} --> \d", "subtitles", None),
    (b"{", rb'\A\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:', "JSON", None),
    (b"\t", rb"\A\s*+(?:[^\t\n]+(?:\t[^\t\n]*){2,}\n+){3}", "a table", None),
)
_CONLLU_COLUMNS = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC"
# The names by which each column that the scanner takes may go, best first.
_ROLES = (
    ("id",),
    ("form", "word", "token"),
    ("lemma", "lempos"),
    ("upos", "pos", "tag"),
    ("feats", "msd"),
    ("misc",),
)
_ESTONIAN_TOKEN = re.compile(rb"[^\t]+\t([A-Z])(?:\.[^\t]*)?\t[^\t]+-(?i:\1)\t[^\t]*\t[^\t]*\t.*")
HEAD_BYTES = 1 << 16  # How much of a file decides its layout.


@dataclass(frozen=True)
class Layout:
    format: str
    names: tuple[str, ...] = ()  # Of the columns.
    marks_sentences: bool = True
    language: str | None = None  # If the layout gives it away.

    @property
    def columns(self) -> list[int]:
        """The index of each role's column, or -1."""
        found = [
            next((self.names.index(n) for n in role if n in self.names), -1) for role in _ROLES
        ]
        return [-1, *found[1:]] if self.format == "vertical" else found

    @property
    def lempos(self) -> bool:
        return "lempos" in self.names and "lemma" not in self.names


def column_names(columns: str | Sequence[str]) -> tuple[str, ...]:
    text = columns if isinstance(columns, str) else " ".join(map(str, columns))
    names = tuple(name.rstrip("/") for name in text.lower().replace(",", " ").split())
    if not set(names) & set(_ROLES[1]) or len(names) > 60:
        raise ParameterError(
            f"columns must be up to 60 names, one of them word, as in word,upos,lemma; not {text!r}"
        )
    return names


def format_by_name(name: str, source: str) -> str | None:
    """The format that a file's extension gives. `corpus.tok.txt` counts as `.tok`."""
    found = extensions(name)
    if found and _UNSUPPORTED.fullmatch(found[-1]):
        raise InputError(
            f"{source}: senta does not read {found[-1]} files. Convert it to plain text or "
            "CoNLL-U, or pass --format if it is one of those already."
        )
    return _BY_EXTENSION.get(next((e for e in reversed(found) if e != ".txt"), ""))


def has_columns(name: str) -> bool:
    return any(_BY_EXTENSION.get(found) in ("conllu", "vertical") for found in extensions(name))


def layout_of(head: Block, format: str | None, columns: str | None) -> Layout:
    """The layout of the file that starts with this block. With no format, it should be prose."""
    data = head.data[:HEAD_BYTES]
    if format == "conllu":
        declared = re.search(rb"(?m)^# *global\.columns *=(.*)", data)
        return Layout(format, _names(head, declared, columns) or column_names(_CONLLU_COLUMNS))
    if format == "vertical":
        return _vertical(head, data, columns)
    if format is None:
        for sign, pattern, kind, real in _DISGUISES:
            if sign in data and (found := re.search(pattern, data)):
                advice = f"Pass --format {real}" if real else "Convert it to plain text"
                raise head.error(
                    found.start(),
                    f"this looks like {kind}, not prose. {advice}, or pass --format text to "
                    "count it as it is.",
                )
    return Layout(format or "text")


def _vertical(head: Block, data: bytes, columns: str | None) -> Layout:
    marked = re.search(rb"(?im)(?:^|>)[ \t]*<(?:s|sentence)[ >]", data) is not None
    declared = re.search(rb"(?i)<!--[^>\n]*positional[- ]attributes:([^>\n]*)-->", data)
    if names := _names(head, declared, columns):
        return Layout("vertical", names, marked)
    rows = re.findall(rb"(?m)^[^<\s].*", data)[:20]
    if not any(b"\t" in row.rstrip() for row in rows):
        return Layout("vertical", ("word",), marked)
    if 2 * sum(bool(_ESTONIAN_TOKEN.match(row)) for row in rows) > len(rows):
        return Layout("vertical", ("word", "tag", "lempos"), marked, "et")
    raise head.error(
        data.find(rows[0]),
        "this vertical file does not name its columns. Pass them in order, as in "
        "--columns word,upos,lemma.",
    )


def _names(head: Block, declared: re.Match[bytes] | None, columns: str | None) -> tuple[str, ...]:
    if columns or not declared:
        return column_names(columns) if columns else ()
    try:
        return column_names(declared[1].decode(errors="replace"))
    except ParameterError as error:
        raise head.error(declared.start(), f"the declared {error}. Pass --columns.") from None
