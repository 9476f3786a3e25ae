"""Which runs of raw text end a sentence, and whose dot belongs to an abbreviation or ordinal.

A sentence ends between two runs if the first has the ENDS flag for how the second starts.
"""

from string import ascii_letters

import numpy as np
import regex
from icu4py.breakers import SentenceBreaker

from senta._core.arrays import Flags, Mask
from senta._core.layout import (
    ENDS_ALWAYS,
    ENDS_BEFORE_DIGIT,
    ENDS_BEFORE_LOWER,
    ENDS_BEFORE_OPENER,
    ENDS_BEFORE_UPPER,
    TRAILS,
)
from senta.corpus.corpus import ReadSettings
from senta.corpus.languages import language_data
from senta.corpus.strings import Attribute

_UNLESS_LOWER = ENDS_ALWAYS & ~ENDS_BEFORE_LOWER
_BEFORE_A_CAPITAL = ENDS_BEFORE_UPPER | ENDS_BEFORE_OPENER
_LONGEST_ABBREVIATION = 7
_CONTEXT = 24  # Characters of a run's ending that ICU is shown.
_INITIALS = regex.compile(r"(?!I$)(?:\p{Lu}\p{M}*\.?-?)*\p{Lu}\p{M}*")  # A lone I is a word.
_DOTTED = regex.compile(r"(?:\p{L}+\.)+\p{L}+")
_NO_VOWEL = regex.compile(r"(?i)[b-df-hj-np-tv-xzšžčбвгджзклмнпрстфхцчшщ]+|\p{Ll}")
_SHORT_NUMBER = regex.compile(r"(?:\d\d?[.\-–])*\d\d?|[IVX]{1,5}")
_NUMBER = regex.compile(r"\d[\d.\-–]*")
_QUOTED_CRY = regex.compile(r"[?!][\p{Pi}\p{Pf}\p{Pe}\"']+$")  # As in `"Why?" she asked`.
_CLOSING = regex.compile(r"[»”›)\]]+|[?!]+")
# The first edition's initials, and the titles that ICU's lists lack.
_BEFORE_A_NAME = regex.compile(r"\W*+(?:(?!I\.$)(?:\p{Lu}\p{M}*\.)+|(?:Dr|St|Prof)\.)")


def ending_flags(runs: list[str], reading: ReadSettings) -> Flags:
    """Leaving abbreviations aside. ICU's rules look at one run and at the case of the next."""
    asked = [i for i, run in enumerate(runs) if not run[-1:].isalnum()]
    locale = "und"
    if reading.edition == 1:
        asked = [i for i in asked if not _BEFORE_A_NAME.fullmatch(runs[i])]
        locale = _with_abbreviations(reading.language)
    endings, flags = [runs[i][-_CONTEXT:] for i in asked], np.zeros(len(runs), np.uint8)
    if reading.edition > 1:  # With no abbreviations to look for, one word is as good as another.
        endings = ["a" + ending.lstrip(ascii_letters) for ending in endings]
    distinct = Attribute.of("\n".join([*endings, ""]).encode())
    before_upper, before_lower = (_breaks(distinct.lines.tolist(), word, locale) for word in "Xx")
    flags[asked] = (_UNLESS_LOWER * before_upper | ENDS_BEFORE_LOWER * before_lower)[
        distinct.of_type
    ]
    # A full stop that stands alone, as in tokenised text, belongs to no abbreviation.
    flags[[i for i in asked if runs[i] == "."]] |= np.uint8(ENDS_BEFORE_LOWER | TRAILS)
    if reading.edition > 1:
        ending = [i for i in asked if flags[i] & ENDS_BEFORE_LOWER]
        flags[[i for i in ending if _QUOTED_CRY.search(runs[i])]] = _UNLESS_LOWER
        flags[[i for i in asked if len(runs[i]) < 4 and _CLOSING.fullmatch(runs[i])]] |= TRAILS
    return flags


def abbreviation_flags(words: set[str], language: str | None) -> dict[str, int]:
    """Of the words that stand before a final dot: those that may own it, with their ENDS flags."""
    data = language_data(language)
    titles, abbreviations = set(data.titles.split()), set(data.abbreviations.split())
    short = [word for word in words if len(word) <= _LONGEST_ABBREVIATION and word.isalpha()]
    by_icu = _known_to_icu(short, language) - set(data.words.split())
    flags = {}
    for word in words:
        if len(word) > 2 * _LONGEST_ABBREVIATION:
            continue
        if word.lower() in titles and not (word.isupper() and len(word) > 2):
            flags[word] = 0 if word.istitle() else ENDS_BEFORE_OPENER
        elif data.dotted_ordinals and _SHORT_NUMBER.fullmatch(word):
            flags[word] = ENDS_BEFORE_OPENER
        elif data.dotted_ordinals and _NUMBER.fullmatch(word):
            flags[word] = _BEFORE_A_CAPITAL | ENDS_BEFORE_DIGIT
        elif _is_initials(word) or (word in by_icu and word.istitle()):
            flags[word] = ENDS_BEFORE_OPENER
        elif _DOTTED.fullmatch(word) and len(word) < 8:
            flags[word] = _BEFORE_A_CAPITAL if word.islower() else ENDS_BEFORE_OPENER
        elif {word, word.lower()} & abbreviations or word in by_icu or _NO_VOWEL.fullmatch(word):
            flags[word] = _BEFORE_A_CAPITAL
    if language == "de":  # Its nouns have capitals, so one after `z. B.` or `u. a.` proves nothing.
        flags |= {word: ENDS_BEFORE_OPENER for word in flags if len(word) == 1 or "." in word}
    return flags


def _is_initials(word: str) -> bool:
    return (
        word.isupper() and _INITIALS.fullmatch(word) is not None and ("." in word or len(word) < 2)
    )


def _known_to_icu(words: list[str], language: str | None) -> set[str]:
    """ICU also matches an entry at the end of a longer word: German `r.` in `er.` and `war.`"""
    endings = [f"{word}." for word in words] + [f"{word[1:] or 0}." for word in words]
    whole, shortened = _breaks(endings, "X", _with_abbreviations(language)).reshape(2, -1)
    return {word for word, is_entry in zip(words, ~whole & shortened, strict=True) if is_entry}


def _with_abbreviations(language: str | None) -> str:
    return f"{language or 'en'}@ss=standard"


def _breaks(endings: list[str], next_word: str, locale: str) -> Mask:
    question = f" {next_word}\n".join([*endings, ""])
    answer = "\v".join(SentenceBreaker(question, locale))
    return np.array([line.endswith(f"\v{next_word}") for line in answer.split("\n")[:-1]], bool)
