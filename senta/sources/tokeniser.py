"""Raw text: split each distinct run between spaces into tokens, and ask ICU if it ends a sentence.

A corpus has about a thirtieth as many distinct runs as tokens, so the libraries see little of it.
"""

import numpy as np
import regex
from icu4py.breakers import SentenceBreaker, WordBreaker

from senta._core.arrays import Flags
from senta._core.layout import ENDS_BEFORE_LOWER, ENDS_BEFORE_UPPER, LONE_STOP, STARTS_LOWER
from senta._core.phrases import interleave
from senta._core.runs import split_off_letters
from senta.corpus.strings import Attribute, Lines

# Separators that no run can hold, since the scanner splits at them.
_GLUE, END_OF_RUN, END_OF_SENTENCE = "\v", "\f", "\r"

_LETTERS = r"[\p{L}\p{M}\p{N}][\p{L}\p{M}\p{N}\u00ad\u200c\u200d]*+"
_TOKEN = regex.compile(
    rf"""{_LETTERS}(?:(?:[-\u2010\u2011'\u2018\u2019]|_+|(?<=\d)[.,:\u2013](?=\d)){_LETTERS})*+
    |[\n\r]
    |-{{2,}}|\.(?:\.\.+)?      # As a dash and an ellipsis are, these are one token each.
    |[^_\p{{Cc}}\p{{Cf}}]\p{{M}}*  # Marks of _emphasis_ and invisible characters are dropped.
    """,
    regex.VERBOSE,
)
# Scripts that put no spaces between words. ICU has dictionaries for them.
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Line_Break=Complex_Context}]+")
_MAYBE_UNSPACED = regex.compile(r"[\u0e00-\u1aff\u2e80-\U0003ffff]")
_FULL_STOP = regex.compile(r"[。｡！？။។]+[\p{Pe}\p{Pf}]*+(?!\n)")
# Initials, and the titles that ICU's lists lack. A lone I is a word.
_BEFORE_A_NAME = regex.compile(r"\W*+(?:(?!I\.$)(?:\p{Lu}\p{M}*\.)+|(?:Dr|St|Prof)\.)")
_FIRST_LOWER = regex.compile(r"[^\p{L}\p{N}\n]*+(\p{Ll}?)[^\n]*\n")


def tokenise(runs: bytes, language: str | None) -> tuple[bytes, Flags]:
    """A line for each token, with END_OF_RUN and END_OF_SENTENCE lines; and each run's flags.

    `runs` has one on each line. `language` picks the abbreviations that end no sentence.
    """
    heads, tails, starts_lower = split_off_letters(runs)
    distinct = Attribute.of(tails)
    text = distinct.lines.data.decode()
    flags = _sentence_flags(text, language)[distinct.of_type]
    has_head = np.diff(Lines(heads).starts) > 1
    flags = np.where(has_head, flags & ~np.uint8(STARTS_LOWER) | starts_lower * STARTS_LOWER, flags)
    tokens = Lines(_glued(text).encode()).take(distinct.of_type).data
    types = interleave([heads, tokens], [b"", b"", f"\n{END_OF_RUN}\n".encode()])
    types = types.replace(f"{END_OF_SENTENCE}{_GLUE}".encode(), f"{END_OF_SENTENCE}\n".encode())
    return types.replace(_GLUE.encode(), b"\t+\n"), flags


def _glued(text: str) -> str:
    """The same lines, with _GLUE between their tokens."""
    if not text.isascii() and _MAYBE_UNSPACED.search(text):
        text = _FULL_STOP.sub(rf"\g<0>{END_OF_SENTENCE}", text)
        text = _UNSPACED.sub(lambda run: _GLUE.join(["", *WordBreaker(run[0], "und"), ""]), text)
    joined = _GLUE.join(_TOKEN.findall(text))
    return joined.replace(f"{_GLUE}\n", "\n").replace(f"\n{_GLUE}", "\n")


def tokens_of(run: str, reading: object) -> list[str]:
    return _TOKEN.findall(run)


def _sentence_flags(text: str, language: str | None) -> Flags:
    """ICU's rules look at one run and at the case of the next, so two probes settle each run."""
    starts_lower = np.fromiter(map(len, _FIRST_LOWER.findall(text)), np.uint8)
    flags: Flags = starts_lower * np.uint8(STARTS_LOWER)
    runs = text.replace("_", "").replace("…", "...").split("\n")[:-1]
    asked = [i for i, run in enumerate(runs) if not run[-1:].isalnum()]
    asked = [i for i in asked if not _BEFORE_A_NAME.fullmatch(runs[i])]
    endings = [runs[i][-24:] for i in asked]
    for probe, flag in (("X", ENDS_BEFORE_UPPER), ("x", ENDS_BEFORE_LOWER)):
        question = f" {probe}\n".join([*endings, ""])
        answer = _GLUE.join(SentenceBreaker(question, f"{language or 'en'}@ss=standard"))
        ends = [line.endswith(_GLUE + probe) for line in answer.split("\n")[:-1]]
        flags[asked] |= np.array(ends, np.uint8) * np.uint8(flag)
    # A full stop that stands alone, as in tokenised text, belongs to no abbreviation.
    flags[[i for i in asked if runs[i] == "."]] |= np.uint8(ENDS_BEFORE_LOWER | LONE_STOP)
    return flags
