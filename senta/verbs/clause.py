"""The clause method: count verbs with their partners in any order, then choose among them."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from senta._core.arrays import Ids, Mask
from senta._core.clauses import find_links, refine
from senta._core.count import positions_of
from senta._core.layout import WORD_BITS, Array
from senta.engine.text import encode
from senta.runtime import progress
from senta.runtime.memory import Store
from senta.runtime.resources import Resources
from senta.verbs.context import observe, traits
from senta.verbs.grammar import Grammar
from senta.verbs.settings import VerbSearch

LIMIT = 8  # The farthest that a partner may stand from its verb.
_TASK_TOKENS = 1 << 20
_BYTES_PER_TOKEN = 400  # Of a partner in a task: its links, their contexts and second partners.

Columns = dict[str, Array]


@dataclass(frozen=True, eq=False)
class Clauses:
    """All that a worker needs of the corpus."""

    text: Ids  # Types, marked as links.pxd says.
    roles: Array
    traits: Array
    verb_counts: Array  # By word.
    partner_counts: Ids
    document_starts: Ids

    @classmethod
    def of(cls, grammar: Grammar, partners: tuple[str, ...], resources: Resources) -> "Clauses":
        roles = grammar.roles(grammar.form * grammar.is_partner(partners))
        verb_counts, partner_counts = (grammar.total(roles[r][:-1]) for r in ("verb", "partner"))
        verb_counts[0] = partner_counts[0] = 0
        return cls(
            type_text(grammar, resources),
            roles,
            traits(grammar),
            verb_counts,
            partner_counts.astype(np.uint32),
            grammar.corpus.document_starts,
        )

    def at(self, positions: Array, role: str) -> Ids:
        """The word that each token is as a `verb` or as a `partner`."""
        words: Ids = self.roles[role][self.text[positions] & WORD_BITS]
        return words

    def partner_positions(self, first: int, stop: int) -> Ids:
        partner_of_type = np.ascontiguousarray(self.roles["partner"])
        return positions_of(self.text, self.partner_counts, first, stop, partner_of_type)


@dataclass(frozen=True)
class Counts:
    """Pairs come sorted by partner. A triple's `partner` has a lower id than its `second`."""

    pairs: Columns  # partner, verb, count, documents, and how often each context fact holds.
    triples: Columns  # partner, second, verb, count, documents, together, in_order, side_by_side
    partners: Columns  # partner, links, and the context facts over all its links.

    @property
    def nbytes(self) -> int:
        return sum(column.nbytes for column in (*self.pairs.values(), *self.triples.values()))


def type_text(grammar: Grammar, resources: Resources) -> Ids:
    return encode(grammar.corpus, np.arange(len(grammar.form), dtype=np.uint32), resources.threads)


def count(clauses: Clauses, search: VerbSearch, resources: Resources) -> Counts:
    runner, store = resources.runner, resources.store
    store.measure()
    totals = np.cumsum(clauses.partner_counts, dtype=np.int64)
    size = min(_TASK_TOKENS, store.room // (2 * runner.workers * _BYTES_PER_TOKEN))
    parts = max(totals[-1] // max(size, 1 << 14) + 1, runner.workers * (totals[-1] > 1 << 14))
    cuts = np.searchsorted(totals, np.arange(1, parts) * totals[-1] / parts) + 1
    shared = runner.share(clauses)
    futures = [
        runner.submit(count_words, shared, first, stop, search.min_count, search.max_size, store)
        for first, stop in pairwise(sorted({0, *cuts.tolist(), len(totals)}))
    ]
    found = []
    for done, future in enumerate(futures):
        progress.report("counting", done, len(futures))
        found.append(runner.result(future))
        store.require(sum(part.nbytes for part in found), "Joining the counts")
    return joined(found)


def joined(found: list[Counts]) -> Counts:
    tables = zip(*((part.pairs, part.triples, part.partners) for part in found), strict=True)
    return Counts(*({k: np.concatenate([t[k] for t in same]) for k in same[0]} for same in tables))


def count_words(
    clauses: Clauses, first: int, stop: int, min_count: int, max_size: int, store: Store
) -> Counts:
    """The pairs and triples whose (first) partner is a word in [first, stop)."""
    first, words = max(first, 1), len(clauses.partner_counts)
    tokens = int(clauses.partner_counts[first:stop].sum())
    with store.reserve(tokens * _BYTES_PER_TOKEN, "Counting the most frequent partners"):
        positions = clauses.partner_positions(first, stop)
        positions = positions[clauses.partner_counts[clauses.at(positions, "partner")] >= min_count]
        links, seconds = find_links(
            clauses.text, clauses.roles, LIMIT, positions, max_size > 2, later_only=True
        )
        partner, verb = clauses.at(links[:, 0], "partner"), clauses.at(links[:, 1], "verb")
        document = np.searchsorted(clauses.document_starts, links[:, 0], "right")
        facts = observe(clauses.text, clauses.traits, links)

        by_partner = _runs(partner)
        partners = {"partner": partner[by_partner[:-1]], "links": np.diff(by_partner)}
        partners |= {name: _sums(holds, by_partner) for name, holds in facts.items()}

        kept, starts = refine(by_partner, verb, words, min_count)
        pairs = _groups(kept, starts, document, partner=partner, verb=verb)
        pairs |= {name: _sums(holds[kept], starts) for name, holds in facts.items()}

        link, second = seconds[:, 0], clauses.at(seconds[:, 1], "partner")
        shared, by_second = refine(_runs(partner[link]), second, words, min_count)
        kept, starts = refine(by_second, verb[link[shared]], words, min_count)
        together = np.repeat(np.diff(by_second), np.diff(by_second))[kept[starts[:-1]]]
        kept = shared[kept]
        apart = seconds[kept, 1].astype(np.int64) - links[link[kept], 0]
        triples = _groups(link[kept], starts, document, partner=partner, verb=verb) | {
            "second": second[kept[starts[:-1]]],
            "together": together,
            "in_order": _sums(apart > 0, starts),
            "side_by_side": _sums(abs(apart) == 1, starts),
        }
    return Counts(pairs, triples, partners)


def pairs_within(counts: Counts) -> Array:
    """For each triple, the rows of its two pairs. Both are frequent, since it is."""
    pairs, triples = counts.pairs, counts.triples
    keys = pairs["partner"].astype(np.int64) << 32 | pairs["verb"]
    order = np.argsort(keys)
    wanted = [triples[p].astype(np.int64) << 32 | triples["verb"] for p in ("partner", "second")]
    return order[np.searchsorted(keys, np.stack(wanted, 1), sorter=order)]


def accounts_for(uses: Array | int, pair_count: Array | int) -> Any:
    """The local-maximum rule: a triple must have over two thirds of a pair's uses."""
    return 3 * uses > 2 * pair_count


def choose(counts: Counts, within: Array) -> tuple[Mask, Mask, Mask]:
    """The pairs to list, the triples to list, and the pairs that some triple accounts for.

    Only partners that stand side by side replace a pair. Elsewhere in the clause, a frequent word
    can share most of a rare pair's uses by chance.
    """
    of_pairs = counts.pairs["count"][within]
    wins = accounts_for(counts.triples["count"][:, None], of_pairs)
    replaced, in_triple = np.zeros((2, len(counts.pairs["count"])), bool)
    replaced[within[accounts_for(counts.triples["side_by_side"][:, None], of_pairs)]] = True
    in_triple[within[wins]] = True
    return ~replaced, wins[:, 0] | wins[:, 1], in_triple


def _runs(values: Array) -> Array:
    """The starts of the runs of equal values, and the end of the last."""
    changes = np.flatnonzero(values[1:] != values[:-1]) + 1
    return np.concatenate([[0], changes, [len(values)]])[: len(values) + 1].astype(np.int64)


def _sums(holds: Mask, starts: Array) -> Array:
    return np.diff(np.insert(np.cumsum(holds, dtype=np.int32), 0, 0)[starts])


def _groups(links: Array, starts: Array, document: Array, **columns: Array) -> Columns:
    """Links are in corpus order within a group, so each change of document is a new one."""
    changes = np.ones(len(links), bool)
    changes[1:] = np.diff(document[links]) != 0
    changes[starts[:-1]] = True
    table = {name: values[links[starts[:-1]]] for name, values in columns.items()}
    return table | {"count": np.diff(starts), "documents": _sums(changes, starts)}
