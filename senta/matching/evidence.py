"""Questions about one phrase, answered from the corpus that the units came from."""

import re
from collections.abc import Sequence

import numpy as np

from senta._core.layout import MATCH, MAX_OFFSET
from senta.engine.explain import Explanation, absent
from senta.engine.text import sentence_stretches
from senta.errors import ParameterError
from senta.matching.examples import Example, clearest, spelt_out
from senta.methods.base import Members, Patterns, Search, spelt
from senta.runtime.resources import Resources
from senta.runtime.runners import run_lazily
from senta.sources.lists import words_of

Phrase = str | Sequence[str]
_TOKENS_AT_A_TIME = 1 << 22
# What a user may mean as a wildcard or an alternative, which a gap would answer wrongly.
_PATTERN_SIGN = re.compile(r"[*%+|/\\^$~=<>()\[\]{}…]+|\.{2,}|_{2,}")


def explain(search: Search, phrase: Phrase, resources: Resources) -> Explanation:
    members = _members(search, phrase)
    if missing := _missing_word(search, members):
        return absent(spelt(members), f"the corpus has no word '{missing}'")
    return search.explain(members, resources)


def examples(search: Search, phrase: Phrase, limit: int, resources: Resources) -> list[Example]:
    members = _members(search, phrase)
    if max(members) > MAX_OFFSET or _missing_word(search, members):
        return []
    return examples_of(search, search.pattern_of(members), 1, limit, resources)[0]


def examples_of(
    search: Search, patterns: Patterns, units: int, limit: int, resources: Resources
) -> list[list[Example]]:
    """Stretch by stretch, so that only the best of a frequent unit's matches are held."""
    corpus, threads, best = search.corpus, resources.threads, np.empty(0, MATCH)
    find = search.finder(patterns, True, resources)
    parts = max(threads.workers, len(corpus) // _TOKENS_AT_A_TIME)
    stretches = sentence_stretches(corpus.sentence_starts, parts)
    for matches in run_lazily(threads, find, stretches):
        best = clearest(corpus, np.concatenate([best, matches]), limit)
    return spelt_out(corpus, best, units)


def _missing_word(search: Search, members: Members) -> str | None:
    words = [*members.values()]
    return next((w for w, id in zip(words, search.word_ids(words), strict=True) if id < 0), None)


def _members(search: Search, phrase: Phrase) -> Members:
    """Punctuation in a phrase is a gap, as it is in the corpus."""
    reading = search.corpus.settings
    if isinstance(phrase, str):
        tokens = [token for run in words_of(phrase, reading) for token in _tokens(search, run)]
    else:
        tokens = [reading.normalise(str(token)) for token in phrase]
    if any(map(_PATTERN_SIGN.fullmatch, tokens)) or "_" in tokens[:1] + tokens[-1:]:
        raise ParameterError(
            "phrase must be words, with one _ for each token skipped between them. There are no "
            f"wildcards, and no gaps at the ends: {phrase!r}"
        )
    words = {k: token for k, token in enumerate(tokens) if any(map(str.isalnum, token))}
    if not 2 <= len(words) <= MAX_OFFSET + 1:
        raise ParameterError(f"phrase must have 2 to {MAX_OFFSET + 1} words, not {phrase!r}")
    return {k - min(words): word for k, word in words.items()}


def _tokens(search: Search, run: str) -> list[str]:
    """What the corpus does not have as one word, like `yes,`, is split as raw text is."""
    if run.isalnum() or not run.strip("_") or search.word_ids([run])[0] >= 0:
        return [run]
    from senta.sources.tokeniser import tokens_of

    return tokens_of(run, search.corpus.settings)
