"""What exports of the review page bring to a list: which entries are new, and the user's edits."""

from collections.abc import Sequence
from dataclasses import replace

from senta.corpus.corpus import ReadSettings
from senta.corpus.strings import Lines, as_lines
from senta.ranking.lexicon import Matchable, named_rows
from senta.sources.lists import Entry, Review, words_of
from senta.table import HEADWORD, UnitTable

Reviews = dict[str, Review]  # By the phrase of their row, or by their own if they have no row.


def reviewed(
    table: UnitTable, entries: Sequence[Entry], search: Matchable, reading: ReadSettings
) -> tuple[UnitTable, Reviews]:
    """The table with the user's headwords. An accepted entry is known once a dictionary has it."""
    if not any(entry.review for entry in entries):
        return table, {}
    keys = [" ".join(words_of(entry.phrase, reading)) for entry in entries]
    rows_of, phrases = named_rows(table, filter(None, keys), search), table.phrases()
    reviews: Reviews = {}
    headwords: dict[int, str] = {}
    in_dictionary: set[str] = set()
    for entry, key in zip(entries, keys, strict=True):
        rows = rows_of.get(key, [])
        names = [phrases[row] for row in rows] or [entry.phrase]
        if entry.review:
            reviews[names[0]] = entry.review
            if rows and entry.review.headword:
                headwords[rows[0]] = entry.review.headword
            continue
        if entry.accepted:
            in_dictionary.update(names)
        for name in filter(reviews.__contains__, names):  # The later line wins.
            reviews[name] = reviews[name]._replace(status="known" if entry.accepted else "rejected")
    for phrase in in_dictionary & reviews.keys():
        if reviews[phrase].status == "accepted":
            reviews[phrase] = reviews[phrase]._replace(status="known")
    return _with_headwords(table, headwords), reviews


def _with_headwords(table: UnitTable, headwords: dict[int, str]) -> UnitTable:
    if HEADWORD not in table.columns or not headwords:
        return table
    rows = table.rows.copy()
    for line, row in enumerate(headwords, len(table.texts) + 1):
        rows["headword"][row] = line
    return replace(table, rows=rows, texts=Lines(table.texts.data + as_lines(headwords.values())))
