"""The columns of a list of verb expressions, and their citation order."""

from typing import Any

import numpy as np

from senta._core.arrays import Ids
from senta._core.layout import Array
from senta.verbs.settings import VerbSearch


def row_dtype(max_size: int, method: str) -> np.dtype[Any]:
    """`distances` has bit d set when distance d found the expression."""
    fields: list[Any] = [("ne", "f8"), ("me", "f8"), ("score", "f8"), ("count", "u4")]
    fields += [("documents", "u4"), ("words", "u4", max_size), ("shape", "u2")]
    fields += [("known", "?"), ("rejected", "?")] + [("distances", "u1")] * (method == "senva")
    return np.dtype(fields, align=True)


def no_rows(search: VerbSearch) -> Array:
    return np.zeros(0, row_dtype(search.max_size, search.method))


def cited(verbs: Ids, partners: Ids, search: VerbSearch) -> Array:
    """Rows with only their words and shapes set. Each row of `partners` is padded with 0."""
    rows = np.zeros(len(verbs), row_dtype(search.max_size, search.method))
    sizes = 1 + np.count_nonzero(partners, axis=1)
    first = search.profile.verb_position == "first"
    rows["words"][:, first : first + partners.shape[1]] = partners
    rows["words"][np.arange(len(rows)), 0 if first else sizes - 1] = verbs
    rows["shape"] = (1 << sizes) - 1
    return rows


def parts(rows: Array, search: VerbSearch) -> tuple[Ids, Ids]:
    """The inverse of `cited`."""
    words = rows["words"].copy()
    if search.profile.verb_position == "first":
        return words[:, 0], words[:, 1:]
    last = np.arange(len(rows)), np.bitwise_count(rows["shape"]) - 1
    verbs = words[last]
    words[last] = 0
    return verbs, words[:, :-1]


def pooled_pattern(verbs: Ids, partners: Ids) -> tuple[Ids, Array]:
    """Words and shapes as `Matcher.find_pooled` wants them. A size of 1 never matches."""
    rising = np.sort(partners - np.uint32(1), axis=1) + np.uint32(1)  # Padding wraps to the end.
    shapes = (2 << np.count_nonzero(partners, axis=1)) - 1
    return np.column_stack([verbs, rising]), shapes.astype(np.uint16)
