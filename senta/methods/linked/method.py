"""The settings and the saved form of a list whose rows pool their spellings."""

import re
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from senta._core.arrays import Ids, Mask
from senta._core.match import Matcher
from senta._core.vocabulary import Vocabulary
from senta.corpus.migrations import Header
from senta.errors import check_choices
from senta.methods.base import Patterns
from senta.methods.verbs.method import DEFAULT_PARTNERS, DISTANCES, KINDS, VerbMethod, pooled
from senta.ranking.lexicon import Lexicon, marks
from senta.table import (
    COUNT,
    DOCUMENTS,
    HEADWORD,
    KIND,
    ME,
    NE,
    SCORE,
    Column,
    UnitTable,
    present_words,
)

# What matching needs beside the phrase: the key of each of its words, with tabs between them, and
# which partner, from 1, is also written together with the verb.
KEYS, PREFIX = Column("keys", "u4", is_text=True), Column("prefix", "u1")


@dataclass(frozen=True, eq=False)
class KeyedPatterns(Patterns):
    """They carry how their corpus was read, so that even one sentence is read alike."""

    keys: Ids  # By word of the vocabulary: its key as a partner, or 0.
    fused: Ids  # Rows of a particle and its verb.


@dataclass(frozen=True, kw_only=True)
class LinkedMethod(VerbMethod):
    most_words: ClassVar[int] = 5
    default_partners: ClassVar[tuple[str, ...]] = tuple(sorted((*DEFAULT_PARTNERS, "NUM")))
    hidden_columns: ClassVar[tuple[Column, ...]] = (KEYS, PREFIX)

    kinds: tuple[str, ...] = KINDS
    pools: bool = True  # Lists of format versions 1 and 2 have a row for each spelling.

    @classmethod
    def checked(cls, settings: Header) -> Self:
        method, kinds = super().checked(settings | {"kinds": None}), settings["kinds"]
        kinds = KINDS if kinds is None else check_choices("kinds", kinds, KINDS)
        return replace(method, kinds=kinds, pools=bool(settings.get("pools", True)))

    def settings(self) -> Header:
        return super().settings() | {"kinds": self.kinds} | ({} if self.pools else {"pools": False})

    def columns(self, lexicon: Lexicon | None) -> tuple[Column, ...]:
        return COUNT, DOCUMENTS, NE, ME, SCORE, *marks(lexicon or {}), HEADWORD, KIND

    @property
    def notes(self) -> list[str]:
        unused = "distances applies only to the method senva, so it is not used."
        return [] if self.distances == DISTANCES else [unused]

    def holding(self, table: UnitTable, word: str) -> Mask:
        """Also as a key or in the headword."""
        holds, phrases = super().holding(table, word), table.phrases()
        pattern = re.compile(rb"(?<![^ \t\n])%b(?=[ \t\n])" % re.escape(word.encode()))
        for lines in (table.text(column, phrases) for column in (KEYS, HEADWORD)):
            places = [match.start() for match in pattern.finditer(lines.data)]
            holds[np.searchsorted(lines.starts, places, "right") - 1] = True
        return holds

    def is_sound(self, table: UnitTable) -> bool:
        keyed = table.take(table.rows["keys"] > 0)
        sizes = [line.count("\t") + 1 for line in table.texts.take(keyed.rows["keys"] - 1).tolist()]
        has_its_prefix = table.rows["prefix"] < np.bitwise_count(table.rows["shape"])
        has_its_keys = sizes == np.bitwise_count(keyed.rows["shape"])
        return bool(has_its_keys.all() and has_its_prefix.all())

    def patterns(self, table: UnitTable) -> Patterns:
        if not self.pools:
            return super().patterns(table)
        vocabulary, keyed = Vocabulary(table.words.data), table.rows.copy()
        lines = table.text(KEYS, table.phrases(space=b"\t")).data
        keyed["words"][present_words(keyed)] = vocabulary.add(lines.replace(b"\t", b"\n"))
        (verbs, partners), (_, spellings) = self.parts(keyed), self.parts(table.rows)
        keys = np.zeros(len(vocabulary), np.uint32)
        keys[spellings] = partners
        rows = np.flatnonzero(keyed["prefix"])
        fused = np.column_stack([partners[rows, keyed["prefix"][rows] - 1], verbs[rows]])
        matcher = Matcher(*pooled(verbs, partners), len(vocabulary))
        return KeyedPatterns(vocabulary, matcher, keys, fused)
