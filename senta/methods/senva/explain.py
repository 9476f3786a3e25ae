"""Why SENVA listed an expression or not: the fate of each of its layouts at each distance."""

from collections import Counter
from dataclasses import replace
from itertools import product

import numpy as np

from senta._core.arrays import Ids, Indices
from senta._core.count import positions_of
from senta._core.layout import MAX_OFFSET, WORD_BITS
from senta.engine.explain import Explainer, Explanation, RankedWords, absent
from senta.engine.text import Text
from senta.methods.senva.layouts import alphabet_of, at_distance, heads
from senta.methods.verbs.grammar import Grammar
from senta.methods.verbs.method import VerbMethod
from senta.runtime.resources import Resources


class SenvaExplainer:
    def __init__(self, grammar: Grammar, method: VerbMethod, resources: Resources) -> None:
        alphabet = alphabet_of(grammar, method)
        self._method, self._size = method, len(grammar.words)
        self._counts = alphabet.total(grammar.corpus.type_counts)
        self._text = Text.of(grammar.corpus, alphabet, 1, resources.threads)
        self._positional = Explainer(self._text, alphabet.words)

    def explain(self, phrase: str, ids: Ids) -> Explanation:
        """`ids` are the verb and then its partners."""
        method, layouts = self._method, self._layouts(ids).most_common()
        if not layouts:  # Of two verbs, its row may cite the other as the head.
            head = int(self._counts[ids + self._size].argmax())
            layouts = self._layouts(np.roll(ids, -head)).most_common()
        if not layouts:
            return absent(phrase, "these words never stand within one window")
        grams = [gram for gram, n in layouts if n >= method.min_count] or [layouts[0][0]]
        lines, elected = [], dict[RankedWords, Explanation]()
        for distance in method.distances:
            at = at_distance(method, distance)
            fates = [self._positional.explain(self._positional.spell(g), g, at) for g in grams]
            elected |= {gram: f for gram, f in zip(grams, fates, strict=True) if f.elected}
            fate = min(fates, key=lambda f: (not f.elected, f.reason != "beaten"))
            lines.append(f"\n  distance {distance}, as '{fate.phrase}': {fate.detail}")
        if won := list(elected.values()):  # The figures are those of its row.
            ne, me = max(f.ne for f in won), max(f.me for f in won)
            fate = replace(won[0], count=sum(f.count for f in won), ne=ne, me=me)
        return replace(fate, phrase=phrase, detail="by distance:" + "".join(lines))

    def _layouts(self, ids: Ids) -> Counter[RankedWords]:
        """Every way in which these words stand within a window, with that verb as the head."""
        head = self._text.rank_of(ids[0] + self._size)
        grams = Counter(gram for _, gram in sorted(self._occurrences(head, ids[1:])))
        return Counter({gram: n for gram, n in grams.items() if self._head_of(gram) == head})

    def _occurrences(self, verb: int, partners: Ids) -> set[tuple[int, RankedWords]]:
        """Each with its first position. `verb` is a rank."""
        text = self._text
        positions = positions_of(text.ranks, text.counts, verb, verb + 1).astype(np.intp)
        windows = self._windows(positions)
        # By use of the verb, partner and place in the window.
        is_partner = text.words[windows][:, None] % self._size == partners[:, None]
        occurrences = set()
        for use in np.flatnonzero(is_partner.any(2).all(1)):
            choices = [np.flatnonzero(places).tolist() for places in is_partner[use]]
            for places in map(sorted, product([MAX_OFFSET], *choices)):
                if len(set(places)) == len(places) and places[-1] - places[0] <= MAX_OFFSET:
                    gram = tuple((k - places[0], int(windows[use, k])) for k in places)
                    occurrences.add((positions[use] - MAX_OFFSET + places[0], gram))
        return occurrences

    def _windows(self, positions: Indices) -> Ids:
        """The ranks within MAX_OFFSET of each position, and 0 outside its sentence."""
        around = positions[:, None] + np.arange(-MAX_OFFSET, MAX_OFFSET + 1)
        entries = self._text.ranks[np.maximum(around, 0)]
        sentence = np.cumsum(entries > WORD_BITS, axis=1, dtype=np.uint8)
        return np.where(sentence == sentence[:, MAX_OFFSET, None], entries & WORD_BITS, 0)

    def _head_of(self, gram: RankedWords) -> int:
        ranks = [rank for _, rank in gram]
        return ranks[int(heads(self._text.words[[ranks]], self._counts)[0])]
