"""Questions about one phrase, answered from the corpus that the units came from."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from senta._core.arrays import Ids, Mask, Records
from senta._core.layout import MATCH, MAX_OFFSET
from senta.corpus.corpus import Corpus
from senta.engine.explain import Explanation, absent
from senta.engine.text import sentence_stretches
from senta.errors import ParameterError
from senta.matching.examples import Example, clearest, spelt_out
from senta.matching.gaps import fillings, spellings
from senta.methods.base import Finder, Members, Patterns, Search, members_of, spelt
from senta.runtime.resources import Resources
from senta.runtime.runners import run_lazily

Phrase = str | Sequence[str]
_TOKENS_AT_A_TIME = 1 << 22
# What a user may mean as a wildcard or an alternative, which a gap would answer wrongly.
_PATTERN_SIGN = re.compile(r"[*%+|/\\^$~=<>()\[\]{}…]+|\.{2,}|_{2,}")


def explain(search: Search, phrase: Phrase, resources: Resources) -> Explanation:
    members = _members(search, phrase, resources)
    if missing := _missing_word(search, members):
        return absent(spelt(members), f"the corpus has no word '{missing}'")
    return search.explain(members, resources)


def examples(search: Search, phrase: Phrase, limit: int, resources: Resources) -> list[Example]:
    members = _members(search, phrase, resources, fewest=1)
    if max(members) > MAX_OFFSET or _missing_word(search, members):
        return []
    if len(members) > 1:
        return examples_of(search, search.pattern_of(members), 1, limit, resources)[0]
    is_use = search.types_of(search.word_ids(members.values())[0])
    find = partial(_uses, search.corpus, is_use)
    return _clearest_of(search.corpus, find, 1, limit, resources)[0]


def examples_of(
    search: Search, patterns: Patterns, units: int, limit: int, resources: Resources
) -> list[list[Example]]:
    find = search.finder(patterns, True, resources)
    return _clearest_of(search.corpus, find, units, limit, resources)


def fillers(search: Search, phrase: Phrase, resources: Resources) -> Counter[str]:
    return _tally(search, phrase, fillings, resources)


def variants(search: Search, phrase: Phrase, resources: Resources) -> Counter[str]:
    return _tally(search, phrase, spellings, resources)


def complements(search: Search, phrase: Phrase, resources: Resources) -> Counter[str]:
    members = _members(search, phrase, resources)
    if _missing_word(search, members):
        return Counter()
    return _commonest_first(search.complements(members, resources))


def _tally(
    search: Search,
    phrase: Phrase,
    count: Callable[[Corpus, Records], Counter[str]],
    resources: Resources,
) -> Counter[str]:
    """Over the uses that the list counted."""
    members, counts = _members(search, phrase, resources), Counter[str]()
    if max(members) <= MAX_OFFSET and not _missing_word(search, members):
        if (corpus := search.counted(resources)) is not search.corpus:
            search = search.method.on(corpus)
        find = search.finder(search.pattern_of(members), True, resources)
        for matches in _matches(corpus, find, resources):
            counts += count(corpus, matches)
    return _commonest_first(counts)


def _commonest_first(counts: Counter[str]) -> Counter[str]:
    return Counter(dict(sorted(counts.items(), key=lambda item: (-item[1], item[0]))))


def _clearest_of(
    corpus: Corpus, find: Finder, units: int, limit: int, resources: Resources
) -> list[list[Example]]:
    best = np.empty(0, MATCH)
    for matches in _matches(corpus, find, resources):
        best = clearest(corpus, np.concatenate([best, matches]), limit)
    return spelt_out(corpus, best, units)


def _matches(corpus: Corpus, find: Finder, resources: Resources) -> Iterator[Records]:
    """Stretch by stretch, so that a frequent unit's matches are never all held."""
    parts = max(resources.threads.workers, len(corpus) // _TOKENS_AT_A_TIME)
    return run_lazily(resources.threads, find, sentence_stretches(corpus.sentence_starts, parts))


def _uses(corpus: Corpus, is_use: Mask, starts: Ids) -> Records:
    """Of one word, as matches."""
    positions = np.flatnonzero(is_use[corpus.tokens[starts[0] : starts[-1]]]) + starts[0]
    matches = np.zeros(len(positions), MATCH)
    matches["start"], matches["members"] = positions, 1
    return matches


def _missing_word(search: Search, members: Members) -> str | None:
    words = [*members.values()]
    return next((w for w, id in zip(words, search.word_ids(words), strict=True) if id < 0), None)


def _members(search: Search, phrase: Phrase, resources: Resources, fewest: int = 2) -> Members:
    search.prepare(resources)
    if isinstance(phrase, str):
        tokens = search.reading(phrase)
    else:
        tokens = [search.corpus.settings.normalise(str(token)) for token in phrase]
    if any(map(_PATTERN_SIGN.fullmatch, tokens)) or "_" in tokens[:1] + tokens[-1:]:
        raise ParameterError(
            "phrase must be words, with one _ for each token skipped between them. There are no "
            f"wildcards, and no gaps at the ends: {phrase!r}"
        )
    if not fewest <= len(members := members_of(tokens)) <= MAX_OFFSET + 1:
        raise ParameterError(
            f"phrase must have {fewest} to {MAX_OFFSET + 1} words, not {phrase!r}. For the units "
            "that hold one word, call containing."
        )
    return members
