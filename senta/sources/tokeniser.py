"""Raw text: split each distinct run between spaces into tokens.

A corpus has about a thirtieth as many distinct runs as tokens, so the patterns see little of it.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
import regex
from icu4py.breakers import WordBreaker

from senta._core.arrays import Flags, Indices
from senta._core.layout import BROKEN_WORD, ENDS_ALWAYS, STARTS_DIGIT, STARTS_LOWER, STARTS_OPENER
from senta._core.phrases import interleave
from senta._core.runs import split_off_letters
from senta._core.vocabulary import Vocabulary
from senta.corpus.corpus import ReadSettings
from senta.corpus.languages import language_data
from senta.corpus.strings import Attribute, Lines, as_lines
from senta.sources.stops import abbreviation_flags, ending_flags

# Separators that no run can hold, since the scanner splits at them.
_GLUE, END_OF_RUN, END_OF_SENTENCE = "\v", "\f", "\r"
_BROKEN = f"{chr(BROKEN_WORD)}*"

_LETTERS = r"[\p{L}\p{M}\p{N}][\p{L}\p{M}\p{N}\u00ad\u200c\u200d]*+"
_APOSTROPHE = r"['\u2018\u2019]"
_JOINT = rf"[-\u2010\u2011]|{_APOSTROPHE}|_+|(?<=\d)[.,:\u2013](?=\d)"
_OTHER_TOKENS = r"""[\n\r]
    |-{2,}|\.(?:\.\.+)?         # As a dash and an ellipsis are, these are one token each.
    |[^_\p{Cc}\p{Cf}]\p{M}*     # Marks of _emphasis_ and invisible characters are dropped.
"""
_ADDRESS = r"""
    (?:[a-z]{3,5}://|www\.)[^\s<>"“”„«»]*[\w/=\#]
    |\w[\w.+-]{0,64}@\w[\w-]*+(?:\.\w[\w-]*+)++
    |(?:[a-z\d][a-z\d-]{0,62}\.){1,4}(?:com|org|net|edu|gov|info|io)\b(?:/[\w/.%?=&-]*[\w/])?
"""
_WITH_A_DOT = r"""
    (?:\p{L}\p{M}*+\p{Ll}?\.-?){1,6}\p{L}\p{M}*+\p{Ll}?(?=\.)  # U.S and Ph.D, less the last dot.
    |\p{Lu}\p{M}*+\.(?=\p{Lu}\p{M}*+\p{Ll})                   # An initial with no space after it.
    |\p{L}{1,3}\.(?=\d)                                       # nr.5
"""
# A short cut: what the other patterns would make of most marks, and of a run's last plain word.
_COMMONEST = r"""[\n,;:!?"“”—]|\.(?!\.)|[A-Za-zÀ-ÖØ-öø-ž]++(?=[.,;:!?"”—]*+\n)"""
_TAG = r"(?<![\p{L}\p{N}])[@\#]\p{L}\w*+"
# Scripts that put no spaces between words. ICU has dictionaries for them.
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Line_Break=Complex_Context}]+")
_MAYBE_UNSPACED = regex.compile(r"[\u0e00-\u1aff\u2e80-\U0003ffff]")
_FULL_STOP = regex.compile(r"[。｡！？။។]+[\p{Pe}\p{Pf}]*+(?!\n)")
_FIRST_CHARACTER = regex.compile(r"[^\p{L}\p{N}\n]*+([\p{L}\p{N}]?)[^\n]*\n")
_OPENING_MARKS = ("", '"', "'", "“", "‘", "„", "«", "»", "(")


class Tokenised(NamedTuple):
    types: bytes  # A line for each token, with END_OF_RUN and END_OF_SENTENCE lines between.
    flags: Flags  # For each run.
    abbreviated: Indices  # The runs whose last two tokens are one, unless a sentence ends there.
    abbreviations: bytes  # That one token for each of them, as lines.


def tokenise(runs: bytes, reading: ReadSettings) -> Tokenised:
    """`runs` has one on each line."""
    heads, tails, starts_lower = split_off_letters(runs)
    distinct = Attribute.of(tails)
    text = distinct.lines.data.decode()
    tokens = _glued(text, reading)
    endings = ending_flags(text.replace("_", "").replace("…", "...").split("\n")[:-1], reading)
    abbreviations = _abbreviations(tokens, reading.language) if reading.edition > 1 else {}
    for tail, (_, flags) in abbreviations.items():
        endings[tail] = endings[tail] & ~np.uint8(ENDS_ALWAYS) | flags
    abbreviated = np.flatnonzero(np.isin(distinct.of_type, [*abbreviations]))

    has_head = np.diff(Lines(heads).starts) > 1
    tail_starts = _starting_flags(text, reading)[distinct.of_type]
    starts = np.where(has_head, starts_lower * np.uint8(STARTS_LOWER), tail_starts)
    starts[_openers(reading.language).find(runs) >= 0] = STARTS_OPENER

    tail_tokens = Lines(tokens.encode()).take(distinct.of_type).data
    types = interleave([heads, tail_tokens], [b"", b"", f"\n{END_OF_RUN}\n".encode()])
    types = types.replace(f"{END_OF_SENTENCE}{_GLUE}".encode(), f"{END_OF_SENTENCE}\n".encode())
    return Tokenised(
        types.replace(_GLUE.encode(), b"\t+\n"),
        endings[distinct.of_type] | starts,
        abbreviated,
        as_lines(abbreviations[tail][0] for tail in distinct.of_type[abbreviated].tolist()),
    )


def tokens_of(run: str, reading: ReadSettings) -> list[str]:
    return _token_pattern(reading.language, reading.edition).findall(run)


@cache
def _token_pattern(language: str | None, edition: int) -> regex.Pattern[str]:
    if edition == 1:
        return regex.compile(rf"{_LETTERS}(?:(?:{_JOINT}){_LETTERS})*+|{_OTHER_TOKENS}", regex.X)
    data = language_data(language)
    broken = rf"(?:[-\u2010]|(?<=\u00ad)){_BROKEN}"
    if data.coordinators:
        broken += rf"(?<!\x{BROKEN_WORD:02x}(?=(?:{'|'.join(data.coordinators.split())})\b))"
        broken = f"(?>{broken})"
    word = rf"{_LETTERS}(?:(?:{broken}|{_JOINT}|&){_LETTERS})*+(?:(?<!\d)(?:\+\+?|\#)(?![\w+\#]))?"
    dotted = _WITH_A_DOT + r"|\d{1,4}\.(?=\p{Ll})" * data.dotted_ordinals
    # The lookahead spares most words the rarer patterns.
    kinds = [rf"(?=[\w+-]{{1,64}}+[.:@])(?:{_ADDRESS}|{dotted})", word, _TAG, _OTHER_TOKENS]
    if data.elided:
        kinds.insert(0, rf"(?i:{data.elided})[\u02bc'\u2018\u2019](?=[\p{{L}}\n«\"])")
    return regex.compile("|".join([_COMMONEST, *kinds]), regex.X)


def _glued(text: str, reading: ReadSettings) -> str:
    """The same lines, with _GLUE between their tokens."""
    if not text.isascii() and _MAYBE_UNSPACED.search(text):
        text = _FULL_STOP.sub(rf"\g<0>{END_OF_SENTENCE}", text)
        text = _UNSPACED.sub(lambda run: _GLUE.join(["", *WordBreaker(run[0], "und"), ""]), text)
    joined = _GLUE.join(tokens_of(text, reading))
    return joined.replace(f"{_GLUE}\n", "\n").replace(f"\n{_GLUE}", "\n")


def _abbreviations(glued: str, language: str | None) -> dict[int, tuple[str, int]]:
    """For each line that may end in an abbreviation or ordinal: that token, and its ENDS flags."""
    final_dot = f"{_GLUE}."
    before_dot = {
        number: line[:-2].rpartition(_GLUE)[2]
        for number, line in enumerate(glued.split("\n"))
        if line[-2:] == final_dot
    }
    flags = abbreviation_flags({*before_dot.values()}, language)
    return {line: (f"{word}.", flags[word]) for line, word in before_dot.items() if word in flags}


def _starting_flags(text: str, reading: ReadSettings) -> Flags:
    firsts = _FIRST_CHARACTER.findall(text)
    # Georgian letters count as small in Unicode, but they also start sentences.
    lower = r"\p{Ll}" if reading.edition == 1 else r"(?!\p{Georgian})\p{Ll}"
    flags = {
        first: STARTS_LOWER if regex.match(lower, first) else STARTS_DIGIT * first.isdigit()
        for first in set(firsts)
    }
    return np.fromiter(map(flags.__getitem__, firsts), np.uint8, len(firsts))


@cache
def _openers(language: str | None) -> Vocabulary:
    words = language_data(language).openers.title().split()
    runs = (mark + word + comma for word in words for mark in _OPENING_MARKS for comma in ("", ","))
    return Vocabulary(as_lines(runs))
