"""Elect n-grams at each distance, and pool the layouts of one expression into a row."""

import numpy as np

from senta._core.arrays import Flags, Floats, Ids, Indices, Records, distinct_rows
from senta._core.layout import ANCHOR, MAX_OFFSET
from senta._core.match import Matcher
from senta.corpus.strings import Lines
from senta.engine.schedule import elect
from senta.engine.shapes import Rules
from senta.engine.text import Alphabet, Text, encode
from senta.methods.verbs.grammar import Grammar
from senta.methods.verbs.method import VerbMethod
from senta.ranking.scores import attraction
from senta.runtime.resources import Resources

_BYTES_PER_LAYOUT, _BYTES_PER_USE = 250, 50


def alphabet_of(grammar: Grammar, method: VerbMethod) -> Alphabet:
    """Verb w becomes word w + len(words), since a noun may be spelt the same. 0 is no member."""
    size = len(grammar.words)
    member = grammar.is_verb | grammar.is_partner(method.partners)
    word_of_type = ((grammar.key + size * grammar.is_verb) * member).astype(np.uint32)
    flags = np.repeat(np.array([0, ANCHOR], np.uint8), size)
    return Alphabet(word_of_type, Lines(grammar.words.data * 2), np.arange(2 * size) > 0, flags)


def at_distance(method: VerbMethod, distance: int) -> Rules:
    return Rules(MAX_OFFSET, distance, method.max_size, method.min_count)


def heads(words: Ids, counts: Floats) -> Indices:
    """Each row's head column. Of two verbs it is the commoner, as `saama` in `hakkama saama`."""
    is_verb = words >= len(counts) // 2
    columns: Indices = np.argmax((counts[words].astype(np.uint64) << 32 | words) * is_verb, axis=1)
    return columns


def find(grammar: Grammar, method: VerbMethod, resources: Resources) -> Records:
    alphabet, size = alphabet_of(grammar, method), len(grammar.words)
    layouts, elected_at = _layouts(grammar, alphabet, method, resources)
    words, counts = layouts["words"], alphabet.total(grammar.corpus.type_counts)
    head = heads(words, counts)
    verbs = words[np.arange(len(words)), head] - np.uint32(size)
    others = np.arange(method.max_size) != head[:, None]
    partners = words[others].reshape(-1, method.max_size - 1) % np.uint32(size)
    # Layouts come commonest first, so the first of each expression gives its order of partners.
    first, expression = distinct_rows(np.column_stack([verbs, np.sort(partners, axis=1)]))
    rows = method.cited(verbs[first], partners[first])
    rows["count"] = np.bincount(expression, layouts["count"], len(rows))
    for column in ("ne", "me"):
        np.maximum.at(rows[column], expression, layouts[column])
    np.bitwise_or.at(rows["distances"], expression, elected_at)

    corpus = grammar.corpus
    uses = int(layouts["count"].sum())
    resources.store.require(4 * len(corpus) + uses * _BYTES_PER_USE, "Counting the documents")
    text = encode(corpus, alphabet.word_of_type, resources.threads)
    matches = Matcher(words, layouts["shape"], 2 * size).find(text, corpus.sentence_starts, True)
    documents = np.searchsorted(corpus.document_starts, matches["start"], "right")
    seen = np.unique(expression[matches["unit"]] << 32 | documents)
    rows["documents"] = np.bincount(seen >> 32, minlength=len(rows))

    shares = np.log(np.maximum(counts, 1) / max(len(corpus), 1))[words[first]] * (words[first] > 0)
    rows["score"] = attraction(rows, shares.sum(1), max(len(corpus), 1))
    return rows


def _layouts(
    grammar: Grammar, alphabet: Alphabet, method: VerbMethod, resources: Resources
) -> tuple[Records, Flags]:
    """The n-grams elected at any distance, commonest first, and those distances as bits."""
    text = Text.of(grammar.corpus, alphabet, method.min_count, resources.threads)
    parts = [
        (part[:], 1 << distance)
        for distance in method.distances
        for part in elect(text, at_distance(method, distance), None, resources)
    ]
    total = sum(len(rows) for rows, _ in parts)
    resources.store.require(total * _BYTES_PER_LAYOUT, "Combining the distances")
    elected = np.concatenate([rows for rows, _ in parts])
    first, layout = distinct_rows(np.column_stack([elected["words"], elected["shape"]]))
    elected_at = np.zeros(len(first), np.uint8)
    bits = np.repeat([bit for _, bit in parts], [len(rows) for rows, _ in parts])
    np.bitwise_or.at(elected_at, layout, bits.astype(np.uint8))
    order = np.argsort(-elected["count"][first].astype(np.int64), kind="stable")
    return elected[first[order]], elected_at[order]
