"""Count verbs with one or two partners. A task takes a range of partner words."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from senta._core.arrays import Ids, Indices, Integers, Mask, Records, Totals
from senta._core.clauses import find_links, refine
from senta._core.count import positions_of
from senta._core.layout import WORD_BITS
from senta.methods.clause.context import observe, traits
from senta.methods.verbs.grammar import Grammar
from senta.methods.verbs.method import VerbMethod
from senta.methods.verbs.search import REACH
from senta.runtime import progress
from senta.runtime.memory import Store
from senta.runtime.resources import Resources

_FEWEST_TASK_TOKENS, _MOST_TASK_TOKENS = 1 << 14, 1 << 20
_BYTES_PER_TOKEN = 400  # Of a partner in a task: its links, their contexts and second partners.

Tally = dict[str, Integers]  # Columns of one length.


@dataclass(frozen=True, eq=False)
class ClauseText:
    """All that a worker needs of the corpus."""

    types: Ids  # Marked as links.pxd says.
    roles: Records
    traits: NDArray[np.uint16]
    verb_counts: Totals  # By word.
    partner_counts: Ids
    document_starts: Ids

    @classmethod
    def of(cls, grammar: Grammar, types: Ids, roles: Records) -> "ClauseText":
        verbs, partners = (grammar.total(roles[role][:-1]) for role in ("verb", "partner"))
        verbs[0] = partners[0] = 0
        documents = grammar.corpus.document_starts
        return cls(types, roles, traits(grammar), verbs, partners.astype(np.uint32), documents)

    def at(self, positions: Ids, role: str) -> Ids:
        """The word that each token is as a `verb` or as a `partner`."""
        words: Ids = self.roles[role][self.types[positions] & WORD_BITS]
        return words


class Counts(NamedTuple):
    """Pairs come sorted by partner. A triple's `partner` has a lower id than its `second`."""

    pairs: Tally  # partner, verb, count, documents, and how often each context fact holds.
    triples: Tally  # partner, second, verb, count, documents, together, in_order, side_by_side
    partners: Tally  # partner, links, and the context facts over all its links.


class Links:
    """The links of the partner words in [first, stop), by word and then by position.

    `second_partners` is "none", "later" for those with a higher id, or "all".
    """

    def __init__(
        self, text: ClauseText, first: int, stop: int, min_count: int, second_partners: str
    ) -> None:
        self._text, self._min_count = text, min_count
        partner_of_type = np.ascontiguousarray(text.roles["partner"])
        positions = positions_of(text.types, text.partner_counts, first, stop, partner_of_type)
        positions = positions[text.partner_counts[text.at(positions, "partner")] >= min_count]
        wanted = second_partners != "none", second_partners == "later"
        self.links, self._others = find_links(text.types, text.roles, REACH, positions, *wanted)
        self._partner = text.at(self.links[:, 0], "partner")
        self._verb = text.at(self.links[:, 1], "verb")
        self._document = np.searchsorted(text.document_starts, self.links[:, 0], "right")

    def partners(self, facts: dict[str, Mask]) -> Tally:
        starts = _equal_stretches(self._partner)
        totals = {name: _sums(holds, starts) for name, holds in facts.items()}
        return {"partner": self._partner[starts[:-1]], "links": np.diff(starts), **totals}

    def pairs(self, facts: dict[str, Mask]) -> Tally:
        links, starts = self._split(_equal_stretches(self._partner), self._verb)
        totals = {name: _sums(holds[links], starts) for name, holds in facts.items()}
        return self._groups(links, starts) | totals

    def triples(self) -> Tally:
        link, position = self._others.T
        second = self._text.at(position, "partner")
        by_second, second_starts = self._split(_equal_stretches(self._partner[link]), second)
        by_verb, starts = self._split(second_starts, self._verb[link[by_second]])
        with_any_verb = np.repeat(np.diff(second_starts), np.diff(second_starts))
        uses = by_second[by_verb]
        apart = position[uses].astype(np.int64) - self.links[link[uses], 0]
        return self._groups(link[uses], starts) | {
            "second": second[uses[starts[:-1]]],
            "together": with_any_verb[by_verb[starts[:-1]]],
            "in_order": _sums(apart > 0, starts),
            "side_by_side": _sums(abs(apart) == 1, starts),
        }

    def _split(self, starts: Totals, words: Ids) -> tuple[Indices, Totals]:
        return refine(starts, words, len(self._text.partner_counts), self._min_count)

    def _groups(self, links: Integers, starts: Totals) -> Tally:
        """Links are in corpus order within a group, so each change of document is a new one."""
        is_new_document = np.ones(len(links), bool)
        is_new_document[1:] = np.diff(self._document[links]) != 0
        is_new_document[starts[:-1]] = True
        return {
            "partner": self._partner[links[starts[:-1]]],
            "verb": self._verb[links[starts[:-1]]],
            "count": np.diff(starts),
            "documents": _sums(is_new_document, starts),
        }


def count(text: ClauseText, method: VerbMethod, resources: Resources) -> Counts:
    runner, store = resources.runner, resources.store
    store.measure()
    shared, limits = runner.share(text), (method.min_count, method.max_size)
    futures = [
        runner.submit(count_words, shared, first, stop, *limits, store)
        for first, stop in pairwise(_cuts(text.partner_counts, store.room, runner.workers))
    ]
    parts, size = [], 0
    for done, future in enumerate(futures):
        progress.report("counting", done, len(futures))
        parts.append(runner.result(future))
        size += sum(column.nbytes for tally in parts[-1] for column in tally.values())
        store.require(size, "Joining the counts")
    tallies = zip(*parts, strict=True)
    return Counts(*({k: np.concatenate([t[k] for t in same]) for k in same[0]} for same in tallies))


def _cuts(partner_counts: Ids, room: int, workers: int) -> list[int]:
    """Ranges of words with about as many tokens each, of which every worker has room for one."""
    totals = np.cumsum(partner_counts, dtype=np.int64)
    size = np.clip(room // (2 * workers * _BYTES_PER_TOKEN), _FEWEST_TASK_TOKENS, _MOST_TASK_TOKENS)
    tasks = max(totals[-1] // size + 1, workers if totals[-1] > _FEWEST_TASK_TOKENS else 1)
    cuts = np.searchsorted(totals, np.arange(1, tasks) * totals[-1] / tasks) + 1
    return sorted({0, *cuts.tolist(), len(totals)})


def count_words(
    text: ClauseText, first: int, stop: int, min_count: int, max_size: int, store: Store
) -> Counts:
    """The pairs and triples whose (first) partner is a word in [first, stop)."""
    tokens = int(text.partner_counts[first:stop].sum())
    with store.reserve(tokens * _BYTES_PER_TOKEN, "Counting the most frequent partners"):
        links = Links(text, max(first, 1), stop, min_count, "later" if max_size > 2 else "none")
        facts = observe(text.types, text.traits, links.links)
        return Counts(links.pairs(facts), links.triples(), links.partners(facts))


def _equal_stretches(values: Ids) -> Totals:
    """Where each stretch of equal values starts, and where the last one ends."""
    changes = np.flatnonzero(values[1:] != values[:-1]) + 1
    return np.concatenate([[0], changes, [len(values)]])[: len(values) + 1].astype(np.int64)


def _sums(holds: Mask, starts: Totals) -> Integers:
    return np.diff(np.insert(np.cumsum(holds, dtype=np.int32), 0, 0)[starts])
