"""Put rows in their total order: the sort key, then count, both descending, then phrase."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from senta._core.arrays import Floats, Ids, Records
from senta._core.pages import zero_pages
from senta._core.phrases import order_ties
from senta.corpus.strings import Lines
from senta.runtime.memory import Stored
from senta.runtime.resources import Resources
from senta.runtime.runners import run_all

SORT_KEYS = ("score", "me", "count")


def ordered(
    parts: Sequence[Stored], key: str, top: int | None, words: Lines, resources: Resources
) -> Records:
    """Each row is copied straight to its place, so the parts may stay on disk."""
    threads, dtype, total = resources.threads, parts[0].dtype, sum(map(len, parts))
    resources.store.require(total * 24, f"Sorting {total:,} units")
    keys = np.concatenate(run_all(threads, lambda part: -part[:][key].astype(np.float64), parts))
    if top is not None and top < total:
        last = np.partition(keys, top - 1)[top - 1]
        parts = [part[:][part[:][key] >= -last] for part in parts]
        keys = keys[keys <= last]
    resources.store.require(len(keys) * (dtype.itemsize + 16), f"Holding {len(keys):,} units")
    allocated = threads.submit(zero_pages, len(keys), dtype)  # Takes as long as the sort.
    places = np.empty(len(keys), np.uint32)
    places[np.argsort(keys)] = np.arange(len(keys), dtype=np.uint32)
    del keys
    rows = threads.result(allocated)
    whole = np.dtype((np.void, dtype.itemsize))  # Copied as plain bytes, not field by field.
    firsts = np.cumsum([0, *map(len, parts)])

    def place(i: int) -> None:
        rows.view(whole)[places[firsts[i] : firsts[i + 1]]] = parts[i][:].view(whole)

    def settle(span: tuple[int, int]) -> None:
        stretch = rows[slice(*span)]
        values = stretch[key].astype(np.float64)
        order = order_ties(
            values, stretch["count"], stretch["words"], stretch["shape"], words.data, starts
        )
        stretch.view(whole)[:] = stretch.view(whole).take(order)

    run_all(threads, place, range(len(parts)))
    starts = words.starts
    run_all(threads, settle, pairwise(_cuts(rows[key])))
    return rows[:top]


def _cuts(keys: Floats | Ids) -> list[int]:
    """Cut falling keys into stretches that fit the cache, without parting equal ones."""
    cuts = {bisect_left(keys, -float(key), key=lambda k: -float(k)) for key in keys[:: 1 << 15]}
    return sorted({*cuts, len(keys)})
