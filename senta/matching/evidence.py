"""Questions about one phrase, answered from the corpus that the units came from."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import partial

import numpy as np

from senta._core.arrays import Ids, Mask, Records
from senta._core.layout import MATCH, MAX_OFFSET
from senta.corpus.corpus import Corpus
from senta.engine.explain import Explanation, absent
from senta.errors import ParameterError
from senta.matching.details import clearest_found, examples_of, tally
from senta.matching.examples import Example
from senta.matching.gaps import fillings, spellings
from senta.methods.base import Describer, Members, Search, members_of, spelt
from senta.runtime.resources import Resources

Phrase = str | Sequence[str]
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
    return clearest_found(search.corpus, find, 1, limit, resources)[0]


def fillers(search: Search, phrase: Phrase, resources: Resources) -> Counter[str]:
    members = _members(search, phrase, resources)
    return _tally(search, members, fillings(search.counted(resources)), resources)


def variants(search: Search, phrase: Phrase, resources: Resources) -> Counter[str]:
    members = _members(search, phrase, resources)
    return _tally(search, members, spellings(search.counted(resources)), resources)


def complements(search: Search, phrase: Phrase, resources: Resources) -> Counter[str]:
    members = _members(search, phrase, resources)
    if _missing_word(search, members):
        return Counter()
    if (describe := search.complements([search.head_of(members)], resources)) is None:
        raise ParameterError("Only the methods clause and syntax find complements.")
    return _tally(search, members, describe, resources)


def _tally(
    search: Search, members: Members, describe: Describer, resources: Resources
) -> Counter[str]:
    if max(members) > MAX_OFFSET or _missing_word(search, members):
        return Counter()
    (counts,) = tally(search, search.pattern_of(members), 1, describe, resources)
    return Counter(dict(counts))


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
