"""Score a ranked list against a gold list."""

import os
from collections.abc import Iterable, Mapping

import numpy as np

from senta.corpus.corpus import ReadSettings
from senta.errors import ParameterError
from senta.sources.lists import ListSource, read_gold, read_rows, words_of
from senta.units import Unit, Units


def evaluate(
    units: Iterable[Unit | str],
    gold: ListSource | Mapping[str, int],
    *,
    known: ListSource = (),
    ordered: bool = False,
    min_attested: int = 2,
) -> dict[str, float]:
    """Precision, recall and average precision (`ap`), with precision at some points of the list.

    `gold` gives each right phrase and how often the corpus really uses it; with no number, it
    counts as attested. A phrase that is never used, or is `known`, is left out of both lists.
    Recall is over those used `min_attested` times. Word order matters only if `ordered`.
    """

    reading = ReadSettings()

    def key(phrase: str) -> tuple[str, ...]:
        words = words_of(phrase, reading)
        words = " ".join(words).replace("'", "' ").split()  # An elision may be one token or two.
        return tuple(words if ordered else sorted(words))

    if not isinstance(gold, Mapping):
        gold = read_gold(gold, min_attested)
    if isinstance(units, str | os.PathLike):
        units = [row.phrase for row in read_rows(units, "units")]
    uses = [(key(phrase), count) for phrase, count in gold.items()]
    skipped = {key(row.phrase) for row in read_rows(known, "known")}
    skipped |= {phrase for phrase, count in uses if not count}
    right = {phrase for phrase, _ in uses} - skipped
    wanted = {phrase for phrase, count in uses if count >= min_attested} - skipped
    if not wanted:
        raise ParameterError(f"gold must have a phrase that is used {min_attested} times or more")

    if isinstance(units, Units):
        units = units.columns()["phrase"]
    elif hasattr(units, "columns"):  # A data frame.
        units = units["phrase"]  # type: ignore[index]
    phrases = (row.phrase if isinstance(row, Unit) else row for row in units)
    rows = [row for row in dict.fromkeys(map(key, phrases)) if row not in skipped]
    is_right = np.array([row in right for row in rows], bool)
    precision = np.cumsum(is_right) / np.arange(1, len(rows) + 1)
    at_wanted = precision[np.array([row in wanted for row in rows], bool)]
    to_80 = np.flatnonzero(np.arange(1, len(at_wanted) + 1) >= 0.8 * len(wanted))
    return {
        "rows": len(rows),
        "precision": float(is_right.sum() / max(len(rows), 1)),
        "recall": len(at_wanted) / len(wanted),
        "p_at_100": float(is_right[:100].sum() / 100),
        "p_at_1000": float(is_right[:1000].sum() / 1000),
        "p_at_80_recall": float(at_wanted[to_80[0]]) if len(to_80) else 0.0,
        "ap": float(at_wanted.sum() / len(wanted)),
    }
