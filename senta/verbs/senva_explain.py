"""Why SENVA listed an expression or not: the fate of each of its layouts at each distance."""

from collections import Counter
from dataclasses import replace
from itertools import product

import numpy as np

from senta._core.arrays import Ids
from senta._core.count import positions_of
from senta._core.layout import MAX_OFFSET, WORD_BITS
from senta.engine.explain import Explainer, Explanation, Gram, absent
from senta.engine.text import Text
from senta.runtime.resources import Resources
from senta.verbs import senva
from senta.verbs.grammar import Grammar
from senta.verbs.settings import VerbSearch


class SenvaExplainer:
    def __init__(self, grammar: Grammar, search: VerbSearch, resources: Resources) -> None:
        alphabet = senva.alphabet_of(grammar, search)
        self._search, self._size = search, len(grammar.words)
        self._counts = alphabet.total(grammar.corpus.type_counts)
        self._text = Text.of(grammar.corpus, alphabet, 1, resources.threads)
        self._positional = Explainer(self._text, alphabet.words)

    def explain(self, phrase: str, ids: Ids) -> Explanation:
        """`ids` are the verb and then its partners."""
        search, layouts = self._search, self._layouts(ids).most_common()
        if not layouts:  # Of two verbs, its row may cite the other as the head.
            head = int(self._counts[ids + self._size].argmax())
            layouts = self._layouts(np.roll(ids, -head)).most_common()
        if not layouts:
            return absent(phrase, "these words never stand within one window")
        grams = [gram for gram, n in layouts if n >= search.min_count] or [layouts[0][0]]
        lines, elected = [], dict[Gram, Explanation]()
        for distance in search.distances:
            at = senva.at_distance(search, distance)
            fates = [self._positional.explain(self._positional.spell(g), g, at) for g in grams]
            elected |= {gram: f for gram, f in zip(grams, fates, strict=True) if f.elected}
            fate = min(fates, key=lambda f: (not f.elected, f.reason != "beaten"))
            lines.append(f"\n  distance {distance}, as '{fate.phrase}': {fate.detail}")
        if won := list(elected.values()):  # The figures are those of its row.
            count, ne, me = (
                sum(f.count for f in won),
                max(f.ne for f in won),
                max(f.me for f in won),
            )
            fate = replace(won[0], count=count, ne=ne, me=me)
        return replace(fate, phrase=phrase, detail="by distance:" + "".join(lines))

    def _layouts(self, ids: Ids) -> Counter[Gram]:
        """Every way in which these words stand within a window, with that verb as the head."""
        text, size = self._text, self._size
        rank = int(np.flatnonzero(text.words == ids[0] + size)[0])
        positions = positions_of(text.ranks, text.counts, rank, rank + 1).astype(np.intp)
        near = text.ranks[
            np.maximum(positions[:, None] + np.arange(-MAX_OFFSET, MAX_OFFSET + 1), 0)
        ]
        sentence = np.cumsum(near > WORD_BITS, axis=1, dtype=np.uint8)
        near = (near & WORD_BITS) * (sentence == sentence[:, MAX_OFFSET, None])
        places = text.words[near][:, None] % size == ids[1:, None]  # By row, partner and offset.
        occurrences = {
            (position - MAX_OFFSET + min(at), tuple((k - min(at), ranks[k]) for k in sorted(at)))
            for row in np.flatnonzero(places.any(2).all(1))
            for position, ranks in [(positions[row], near[row].tolist())]
            for at in product([MAX_OFFSET], *(np.flatnonzero(p).tolist() for p in places[row]))
            if len(set(at)) == len(at) and max(at) - min(at) <= MAX_OFFSET
        }
        layouts = Counter(gram for _, gram in sorted(occurrences))
        for gram in list(layouts):
            words = text.words[[[member for _, member in gram]]]
            if gram[senva.heads(words, self._counts)[0]][1] != rank:
                del layouts[gram]
        return layouts
