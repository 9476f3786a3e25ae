"""The papers' SENVA: SENTA with a verb filter at each distance, combined in citation form."""

import numpy as np

from senta._core.arrays import Ids
from senta._core.layout import ANCHOR, Array
from senta._core.match import Matcher
from senta.corpus.strings import Lines
from senta.engine.search import Search, elect
from senta.engine.tasks import row_dtype
from senta.engine.text import Alphabet, Text, encode
from senta.runtime.resources import Resources
from senta.verbs.grammar import Grammar
from senta.verbs.rows import cited
from senta.verbs.settings import VerbSearch

_BYTES_PER_LAYOUT, _BYTES_PER_USE = 250, 50


def alphabet_of(grammar: Grammar, search: VerbSearch) -> Alphabet:
    """Verb w becomes word w + len(words), since a noun may be spelt the same. 0 is no member."""
    size = len(grammar.words)
    member = grammar.is_verb | grammar.is_partner(search.partners)
    word_of_type = ((grammar.key + size * grammar.is_verb) * member).astype(np.uint32)
    flags = np.repeat(np.array([0, ANCHOR], np.uint8), size)
    return Alphabet(word_of_type, Lines(grammar.words.data * 2), np.arange(2 * size) > 0, flags)


def at_distance(search: VerbSearch, distance: int) -> Search:
    return Search(10, distance, search.max_size, search.min_count)


def heads(words: Ids, counts: Array) -> Array:
    """Each row's head column. Of two verbs it is the commoner, as `saama` in `hakkama saama`."""
    is_verb = words >= len(counts) // 2
    found: Array = np.argmax((counts[words].astype(np.uint64) << 32 | words) * is_verb, axis=1)
    return found


def find(grammar: Grammar, search: VerbSearch, resources: Resources) -> Array:
    alphabet, size = alphabet_of(grammar, search), len(grammar.words)
    layouts, found_at = _layouts(grammar, alphabet, search, resources)
    words, counts = layouts["words"], alphabet.total(grammar.corpus.type_counts)
    head = heads(words, counts)
    verbs = words[np.arange(len(words)), head] - np.uint32(size)
    others = np.arange(search.max_size) != head[:, None]
    partners = words[others].reshape(-1, search.max_size - 1) % np.uint32(size)
    # Layouts come commonest first, so the first of each expression gives its order of partners.
    first, expression = _distinct(np.column_stack([verbs, np.sort(partners, axis=1)]))
    rows = cited(verbs[first], partners[first], search)
    rows["count"] = np.bincount(expression, layouts["count"], len(rows))
    for column in ("ne", "me"):
        np.maximum.at(rows[column], expression, layouts[column])
    np.bitwise_or.at(rows["distances"], expression, found_at)

    corpus = grammar.corpus
    uses = int(layouts["count"].sum())
    resources.store.require(4 * len(corpus) + uses * _BYTES_PER_USE, "Counting the documents")
    text = encode(corpus, alphabet.word_of_type, resources.threads)
    matches = Matcher(words, layouts["shape"], 2 * size).find(text, corpus.sentence_starts, True)
    documents = np.searchsorted(corpus.document_starts, matches["start"], "right")
    seen = np.unique(expression[matches["unit"]] << 32 | documents)
    rows["documents"] = np.bincount(seen >> 32, minlength=len(rows))

    shares = np.log(np.maximum(counts, 1) / max(len(corpus), 1))[words[first]] * (words[first] > 0)
    pmi = np.log(rows["count"] / max(len(corpus), 1)) - shares.sum(1)
    rows["score"] = np.log(rows["count"]) * pmi / (np.bitwise_count(rows["shape"]) - 1) ** 2
    return rows


def _layouts(
    grammar: Grammar, alphabet: Alphabet, search: VerbSearch, resources: Resources
) -> tuple[Array, Array]:
    """The n-grams elected at any distance, commonest first, and those distances as bits."""
    text = Text.of(grammar.corpus, alphabet, search.min_count, resources.threads)
    found = [(np.zeros(0, row_dtype(search.max_size, "me")), 0)] + [
        (part[:], 1 << distance)
        for distance in search.distances
        for part in elect(text, at_distance(search, distance), None, resources)
    ]
    total = sum(len(rows) for rows, _ in found)
    resources.store.require(total * _BYTES_PER_LAYOUT, "Combining the distances")
    elected = np.concatenate([rows for rows, _ in found])
    first, layout = _distinct(np.column_stack([elected["words"], elected["shape"]]))
    found_at = np.zeros(len(first), np.uint8)
    bits = np.repeat([bit for _, bit in found], [len(rows) for rows, _ in found])
    np.bitwise_or.at(found_at, layout, bits.astype(np.uint8))
    order = np.argsort(-elected["count"][first].astype(np.int64), kind="stable")
    return elected[first[order]], found_at[order]


def _distinct(matrix: Ids) -> tuple[Array, Array]:
    """The index of the first of each distinct row, and each row's number among those."""
    keys = np.ascontiguousarray(matrix).view((np.void, matrix.shape[1] * matrix.itemsize))
    _, first, inverse = np.unique(keys.ravel(), return_index=True, return_inverse=True)
    return first, inverse
