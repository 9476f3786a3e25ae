"""The settings of a method for verb expressions, and the citation order of its rows."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from senta._core.arrays import Ids, Integers, Records, Shapes
from senta._core.layout import MAX_OFFSET
from senta._core.match import Matcher
from senta._core.vocabulary import Vocabulary
from senta.corpus.migrations import Header
from senta.corpus.strings import Lines
from senta.errors import ParameterError, check_choices, check_integer
from senta.methods.base import Method, Patterns
from senta.methods.verbs.profile import Profile, load_profile
from senta.ranking.lexicon import Lexicon, marks
from senta.table import COUNT, DOCUMENTS, ME, NE, SCORE, Column, UnitTable
from senta.tagging.tags import UPOS

DISTANCES = (0, 1, 2, 3)
KINDS = ("particle", "prepositional", "reflexive", "noun", "phrase", "verb", "other")
# Of PRON only reflexives and the profile's exceptions, and of VERB only non-finite forms.
DEFAULT_PARTNERS = ("ADJ", "ADP", "ADV", "NOUN", "PART", "PRON", "VERB", "X")


@dataclass(frozen=True, kw_only=True)
class VerbMethod(Method):
    kind: ClassVar[str] = "verbs"
    has_offsets: ClassVar[bool] = False
    most_words: ClassVar[int]
    default_size: ClassVar[int]
    default_partners: ClassVar[tuple[str, ...]] = DEFAULT_PARTNERS

    distances: tuple[int, ...]
    partners: tuple[str, ...]
    profile: Profile

    @classmethod
    def checked(cls, settings: Header) -> Self:
        if settings.get("kinds") is not None:
            raise ParameterError(f"kinds does not go with the method {cls.name}")
        size, tags = settings["max_size"], settings["partners"]
        size = cls.default_size if size is None else size
        return cls(
            distances=_checked_distances(settings["distances"]),
            max_size=check_integer(f"max_size for {cls.name}", size, 2, cls.most_words),
            partners=cls.default_partners
            if tags is None
            else check_choices("partners", tags, UPOS),
            profile=Profile(**settings["profile"]),
            min_count=int(settings.get("min_count", cls.min_count)),
        )

    def profile_for(self, language: str | None, override: str | os.PathLike[str] | None) -> Profile:
        return load_profile(language, override)

    def settings(self) -> Header:
        names = ("distances", "max_size", "partners", "min_count")
        own = {name: getattr(self, name) for name in names}
        return {"method": self.name, **own, "profile": self.profile._asdict()}

    def columns(self, lexicon: Lexicon | None) -> tuple[Column, ...]:
        return COUNT, DOCUMENTS, NE, ME, SCORE, *marks(lexicon or {})

    def patterns(self, table: UnitTable) -> Patterns:
        return pooled_patterns(table.words, *self.parts(table.rows))

    def heads(self, table: UnitTable) -> Lines:
        return table.words.take(self.parts(table.rows)[0])

    @property
    def needs_tags(self) -> bool:
        return True

    @property
    def verb_is_first(self) -> bool:
        return self.profile.verb_position == "first"

    def cited(self, verbs: Integers, partners: Integers) -> Records:
        """Rows with only their words and shapes set. Each row of `partners` is padded with 0."""
        rows = np.zeros(len(verbs), self.dtype)
        sizes, first = 1 + np.count_nonzero(partners, axis=1), self.verb_is_first
        rows["words"][:, first : first + partners.shape[1]] = partners
        rows["words"][np.arange(len(rows)), 0 if first else sizes - 1] = verbs
        rows["shape"] = (1 << sizes) - 1
        return rows

    def parts(self, rows: Records) -> tuple[Ids, Ids]:
        """The inverse of `cited`."""
        words = rows["words"].copy()
        if self.verb_is_first:
            return words[:, 0], words[:, 1:]
        last = np.arange(len(rows)), np.bitwise_count(rows["shape"]) - 1
        verbs = words[last]
        words[last] = 0
        return verbs, words[:, :-1]


def pooled_patterns(words: Lines, verbs: Ids, partners: Ids) -> Patterns:
    """`words` are distinct."""
    return Patterns(Vocabulary(words.data), Matcher(*pooled(verbs, partners), len(words)))


def pooled(verbs: Ids, partners: Ids) -> tuple[Ids, Shapes]:
    """Words and shapes as `Matcher.find_pooled` wants them. A size of 1 never matches."""
    rising = np.sort(partners - np.uint32(1), axis=1) + np.uint32(1)  # Padding wraps to the end.
    shapes = (2 << np.count_nonzero(partners, axis=1)) - 1
    return np.column_stack([verbs, rising]), shapes.astype(np.uint16)


def _checked_distances(distances: object) -> tuple[int, ...]:
    given = list(distances) if isinstance(distances, Iterable) else [distances]
    if not given:
        raise ParameterError("distances must hold at least one number from 0 to 4")
    return tuple(sorted({check_integer("distances", d, 0, MAX_OFFSET // 2 - 1) for d in given}))
