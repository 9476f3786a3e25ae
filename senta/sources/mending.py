"""Mend the words that a line end broke, by how the rest of the corpus spells them."""

import re
from dataclasses import replace

import numpy as np

from senta._core.arrays import Floats
from senta._core.layout import BROKEN_WORD
from senta.corpus.corpus import Corpus
from senta.corpus.strings import Lines, as_lines

_BREAK = re.compile(f"([-\u2010]?){chr(BROKEN_WORD)}+")
_SOLID, _HYPHENATED = "", r"\1"  # What a break may become.


def mended(corpus: Corpus) -> Corpus:
    """The broken types are respelt in place, so two types may then be the same."""
    marks = np.flatnonzero(np.frombuffer(corpus.types.data, np.uint8) == BROKEN_WORD)
    if not len(marks):
        return corpus
    broken = np.unique(np.searchsorted(corpus.types.starts, marks, "right") - 1)
    forms = corpus.forms.take(broken).tolist()
    solid, hyphenated = (_uses(corpus, forms, joint) for joint in (_SOLID, _HYPHENATED))
    # Some texts break lines only at real hyphens, and those have mostly hyphenated spellings.
    hyphens_are_real = np.sign(hyphenated - solid).sum() > 0
    respelt, types = [], corpus.types.take(broken).tolist()
    for type_, form, as_solid, as_hyphenated in zip(types, forms, solid, hyphenated, strict=True):
        keeps_hyphen = as_hyphenated > as_solid
        if as_hyphenated == as_solid:
            keeps_hyphen = hyphens_are_real or _looks_compound(form)
        respelt.append(_BREAK.sub(_HYPHENATED if keeps_hyphen else _SOLID, type_))
    order = np.arange(len(corpus.types))
    order[broken] = len(order) + np.arange(len(broken))
    return replace(corpus, types=Lines(corpus.types.data + as_lines(respelt)).take(order))


def _uses(corpus: Corpus, forms: list[str], joint: str) -> Floats:
    spellings = corpus.settings.normalise(_BREAK.sub(joint, "\n".join([*forms, ""])))
    counts = np.bincount(corpus.words.of_type, corpus.type_counts, len(corpus.words.values) + 1)
    return counts.astype(float)[corpus.words.values.find(spellings.encode())]  # The last is 0.


def _looks_compound(form: str) -> bool:
    """As `Anglo-Saxon`, `1990-1995` and `mother-in-law` do."""
    before, _, after = _BREAK.split(form, maxsplit=1)
    changes_case = after[:1].isupper() and not before.isupper()
    return changes_case or before[-1:].isdigit() or after[:1].isdigit() or "-" in before + after
