"""A corpus's arcs as Universal Dependencies v2, by the rules in `schemes.toml`."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import TypedDict, cast

import numpy as np
from numpy.typing import NDArray

from senta._core.arrays import Ids, Indices, Mask
from senta.corpus.arcs import Arcs
from senta.corpus.corpus import FEATURES, LEMMA, TAG, Corpus
from senta.corpus.strings import Attribute, Lines, as_lines

_TOKENS_AT_A_TIME = 1 << 17  # Their arrays stay in the cache.
_MAX_ROUNDS = 8  # Of a step that repeats. Bad data may have cycles.
_MAX_DISTANCE = np.iinfo(np.int16).max
_FIELDS = {"tags": TAG, "lemmas": LEMMA, "features": FEATURES}

_Condition = dict[str, list[str]]


class _Step(TypedDict, total=False):
    token: _Condition
    head: _Condition
    relabel: str
    demote: str
    pass_to: str
    lift: bool


class _Scheme(TypedDict):
    steps: list[_Step]
    labels: dict[str, str]


class _Rules(TypedDict):
    tags: dict[str, list[str]]
    schemes: dict[str, _Scheme]


@cache
def _rules() -> _Rules:
    text = Path(__file__).with_suffix(".toml").read_text("utf-8")
    return cast(_Rules, tomllib.loads(text))


def universal(corpus: Corpus) -> Arcs:
    """Labels are in lower case, and those of no known scheme stay. Some may go unused.

    Arcs that are UD v2 already are returned as they are. Others take up to 5 bytes a token.
    """
    if corpus.arcs is None:
        return _no_arcs(len(corpus))
    spelt = corpus.arcs.labels.tolist()
    labels = [label.lower() for label in spelt]
    bases = {label.partition(":")[0] for label in labels}
    schemes = [scheme for scheme in _rules()["schemes"].values() if bases & {*scheme["labels"]}]
    if not schemes and labels == spelt:
        return corpus.arcs
    listed = [step for scheme in schemes for step in scheme["steps"]]
    steps = [step for i, step in enumerate(listed) if step not in listed[:i]]
    made = [step.get("relabel") or step.get("demote", "") for step in steps]
    numbers = _numbered([*labels, *made])
    renames = {old: new for scheme in schemes for old, new in scheme["labels"].items()}
    renamed = [_renamed(label, renames) for label in numbers]
    final_numbers = _numbered(renamed)
    first_of_source = np.array([numbers[label] for label in labels], np.uint16)
    final_of_first = np.array([final_numbers[label] for label in renamed], np.uint16)

    types = _Types(corpus)
    heads, relations = np.empty(len(corpus), np.int16), np.empty(len(corpus), np.uint16)
    for part in _stretches(corpus.sentence_starts):
        positions = np.arange(part.stop - part.start, dtype=np.intp)
        trees = _Trees(
            heads=np.add(positions, corpus.arcs.heads[part], dtype=np.intp),
            labels=first_of_source.take(corpus.arcs.relations[part]),
            tokens=corpus.tokens[part],
            numbers=numbers,
            types=types,
        )
        for step in steps:
            trees.apply(step)
        distances = trees.heads - positions
        if len(positions) > _MAX_DISTANCE and np.abs(distances).max() > _MAX_DISTANCE:
            is_far = np.abs(distances) > _MAX_DISTANCE
            distances[is_far] = trees.labels[is_far] = 0
        heads[part], relations[part] = distances, final_of_first.take(trees.labels)
    return Arcs.of(heads, relations, Lines(as_lines(final_numbers))) or _no_arcs(len(corpus))


def _no_arcs(tokens: int) -> Arcs:
    return Arcs(np.zeros(tokens, np.int16), np.zeros(tokens, np.uint8), Lines(b"\n"))


def _numbered(labels: list[str]) -> dict[str, int]:
    return {label: number for number, label in enumerate(dict.fromkeys(labels))}


def _renamed(label: str, renames: dict[str, str]) -> str:
    base, colon, subtype = label.partition(":")
    return renames.get(base, base) + colon + subtype


def _stretches(sentence_starts: Ids) -> list[slice]:
    """Of whole sentences."""
    end = int(sentence_starts[-1])
    wanted = np.arange(0, end, _TOKENS_AT_A_TIME, dtype=np.uint32)
    cuts = np.unique(sentence_starts[np.searchsorted(sentence_starts, wanted)]).tolist()
    return [slice(first, stop) for first, stop in pairwise([*cuts, end]) if first < stop]


class _Types:
    """Which of a corpus's types have some tags, lemmas or features."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._attributes = {"tags": corpus.tags}
        self._masks: dict[tuple[str, ...], Mask] = {}

    def having(self, key: str, names: list[str]) -> Mask:
        if key not in self._attributes:
            self._attributes[key] = Attribute.of(self._corpus.field(_FIELDS[key]))
        if (key, *names) not in self._masks:
            attribute = self._attributes[key]
            wanted = {value for name in names for value in _rules()["tags"].get(name, [name])}
            fits = [not wanted.isdisjoint(value.split("|")) for value in attribute.lines.tolist()]
            self._masks[key, *names] = np.array(fits, bool)[attribute.of_type]
        return self._masks[key, *names]


@dataclass
class _Trees:
    """Some sentences, which steps change in place."""

    heads: Indices  # Positions. A root, or a token with no arc, is its own head.
    labels: NDArray[np.uint16]
    tokens: Ids
    numbers: dict[str, int]  # Of the labels.
    types: _Types

    def apply(self, step: _Step) -> None:
        chosen = self._chosen(step, np.flatnonzero(self._are(self.labels, step["token"]["labels"])))
        if "relabel" in step:
            self.labels[chosen] = self.numbers[step["relabel"]]
        elif "pass_to" in step:
            self._pass_to(chosen, step["pass_to"])
        else:
            for _ in range(_MAX_ROUNDS):
                if not len(chosen):
                    break
                if "demote" in step:
                    chosen = self._demote_heads(chosen, step["demote"])
                else:
                    self.heads[chosen] = self.heads[self.heads[chosen]]
                still_labelled = self._are(self.labels[chosen], step["token"]["labels"])
                chosen = self._chosen(step, chosen[still_labelled])

    def _are(self, labels: NDArray[np.uint16], names: Sequence[str]) -> Mask:
        """Several times as fast as `np.isin`, for so few names."""
        fits = np.zeros(len(labels), bool)
        for name in names:
            if name in self.numbers:
                fits |= labels == self.numbers[name]
        return fits

    def _chosen(self, step: _Step, labelled: Indices) -> Indices:
        """Of tokens that have one of the step's labels, those that meet its other conditions."""
        chosen = labelled
        for key, names in step.get("head", {}).items():
            heads = self.heads.take(chosen)
            chosen = chosen.compress(self._fit(heads, key, names) & (heads != chosen))
        for key, names in step["token"].items():
            if key != "labels":
                chosen = chosen.compress(self._fit(chosen, key, names))
        return chosen

    def _fit(self, places: Indices, key: str, names: list[str]) -> Mask:
        if key == "labels":
            return self._are(self.labels.take(places), names)
        if key == "has":
            has = np.zeros(len(self.heads), bool)
            has[self.heads[self._are(self.labels, names)]] = True
            return has.take(places)
        return self.types.having(key, names).take(self.tokens.take(places))

    def _demote_heads(self, chosen: Indices, label: str) -> Indices:
        """Return the tokens that rose: of each head the first, and of a chain the lowest."""
        is_demoted = np.zeros(len(self.heads), bool)
        is_demoted[self.heads[chosen]] = True
        lowest = chosen[~is_demoted[chosen]]
        demoted, firsts = np.unique(self.heads[lowest], return_index=True)
        risen = lowest[firsts]
        self.heads[risen], self.labels[risen] = self.heads[demoted], self.labels[demoted]
        successors = np.arange(len(self.heads))
        successors[demoted] = risen
        self.heads = successors.take(self.heads)  # A root's successor heads itself.
        self.heads[demoted], self.labels[demoted] = risen, self.numbers[label]
        return risen

    def _pass_to(self, chosen: Indices, label: str) -> None:
        late = chosen[self.heads[chosen] < chosen]
        takers = np.flatnonzero(self._are(self.labels, [label]))
        # Keys order tokens by head and then by position. The last stands for no taker.
        size = len(self.heads)
        keys = np.append(np.sort(self.heads[takers] * size + takers, kind="stable"), size * size)
        head_keys = self.heads[late] * size
        next_takers = keys[np.searchsorted(keys, head_keys + late)] - head_keys
        is_sibling = next_takers < size
        self.heads[late[is_sibling]] = next_takers[is_sibling]
