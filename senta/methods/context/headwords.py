"""How a unit is shown to people: `made up (his/her/my) mind`, `stop, thief`, `coup d'œil`."""

import numpy as np

from senta._core.arrays import Ids, Mask, Records, distinct_rows
from senta._core.phrases import interleave
from senta.corpus.corpus import Corpus
from senta.corpus.strings import Lines
from senta.methods.ngrams.elision import ends_in_elision
from senta.table import UnitTable, has_gap, present_words

_ANY = "…".encode()  # For a gap with no usual filler.
_UNSPACED = (b",", b";", b":", b".", b"!", b"?")


def give_headwords(rows: Records, fillers: Ids, corpus: Corpus, word_of_code: Ids) -> Lines:
    """Number the rows whose headword is not their phrase, and return those headwords.

    `fillers` has the commonest codes in each row's first gap.
    """
    words, is_elided = corpus.words.lines, elided(corpus)
    is_gapped = has_gap(rows["shape"])
    gapped, joined = np.flatnonzero(is_gapped), np.zeros(0, np.intp)
    if is_elided.any():
        joined = np.flatnonzero(
            (is_elided[rows["words"]] & present_words(rows)).any(1) & ~is_gapped
        )
    rows["headword"][np.concatenate([gapped, joined])] = np.arange(len(gapped) + len(joined)) + 1

    fillings = _fillings(fillers[gapped], words.take(word_of_code), corpus.is_member[word_of_code])
    text = _filled(UnitTable(rows.take(gapped), words), fillings)
    text += UnitTable(rows.take(joined), words).phrases().data
    return Lines(text.replace(b"' ", b"'") if is_elided.any() else text)


def elided(corpus: Corpus) -> Mask:
    """Whether each word is written without a space before the next, as `l'` is."""
    return ends_in_elision(corpus.words.lines, corpus.settings) & corpus.is_member


def _filled(table: UnitTable, fillings: bytes) -> bytes:
    """Each phrase with its line of `fillings` for its first skipped token."""
    pieces = table.phrases(gap=b"\n ").data.replace(b" \n", b"\n")  # Cut at each skipped token.
    shapes = table.rows["shape"]
    counts = np.frexp(shapes)[1] - np.bitwise_count(shapes) + 1
    firsts = np.cumsum(counts) - counts
    # What follows each piece: its row's filling, a further gap, or the end of the row.
    further_gap, row_end = len(table), len(table) + 1
    following = np.full(counts.sum(), further_gap)
    following[firsts], following[firsts + counts - 1] = np.arange(len(table)), row_end
    joints = Lines(fillings + b" " + _ANY + b"\n\t\n").take(following)  # No word holds a tab.
    return interleave([pieces, joints.data], [b""] * 3).replace(b"\t", b"\n")


def _fillings(fillers: Ids, spellings: Lines, is_word: Mask) -> bytes:
    """As lines, each with the space before it."""
    firsts, kinds = distinct_rows(fillers)
    words, lines = spellings.data.split(b"\n"), []
    for codes in fillers[firsts].tolist():
        if not codes[0]:
            lines.append(b" " + _ANY)
        elif is_word[codes[0]]:
            lines.append(b" (%b)" % b"/".join([words[c] for c in codes if c and is_word[c]]))
        else:
            lines.append(
                words[codes[0]] if words[codes[0]] in _UNSPACED else b" " + words[codes[0]]
            )
    return Lines(b"\n".join([*lines, b""])).take(kinds).data
