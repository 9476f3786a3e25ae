"""Join scanned pieces, in order, into one corpus."""

import os
import re
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import replace
from itertools import groupby

import numpy as np

from senta._core.arrays import Flags, Ids, Totals
from senta._core.assemble import Assembler
from senta._core.layout import ENDS_ALWAYS
from senta._core.phrases import interleave
from senta._core.vocabulary import Vocabulary
from senta.corpus import corpus
from senta.corpus.corpus import Corpus, ReadSettings
from senta.corpus.strings import Lines, as_lines, as_numbers, count_lines
from senta.errors import InputError
from senta.runtime.memory import Store
from senta.sources.linker import Linker
from senta.sources.mending import mended
from senta.sources.pieces import Items, Piece

READING = "Reading this much of the corpus"
_FINAL_PUNCTUATION = re.compile(r"[.!?…。]+(\t|$)")
# Bytes that `add` works with. The tokeniser makes Python strings of the runs and their tokens.
_PER_STREAM_ENTRY, _PER_ITEM, _PER_ITEM_BYTE = 12, 32, 2
_PER_RUN, _PER_RUN_BYTE = 150, 24
_PER_STRING = 72
# Arrays grow as bytearrays, which are remapped, not copied. No view may outlive the next growth.
_Tables = tuple[Ids, Totals, Ids, Flags, Ids]  # What `Assembler.feed` takes about items.


class _Runs:
    """The tokens of every distinct run of raw text seen so far, as the assembler takes them."""

    def __init__(self) -> None:
        self._runs = Vocabulary()
        self._starts = bytearray(np.zeros(1, np.int64).data)
        self._types, self._flags, self._abbreviations = bytearray(), bytearray(), bytearray()

    def bytes_to_learn(self, runs: int, length: int) -> int:
        return self._runs.bytes_to_add(runs, length) + _PER_RUN * runs + _PER_RUN_BYTE * length

    def learn(self, runs: bytes, types: Vocabulary, settings: ReadSettings) -> _Tables:
        from senta.sources import tokeniser  # Loads ICU, which only raw text needs.

        known = len(self._runs)
        ids = self._runs.add(runs)
        new = tokeniser.tokenise(self._runs.lines(known), settings)
        local = Vocabulary(as_lines(["", tokeniser.END_OF_RUN, tokeniser.END_OF_SENTENCE]))
        nothing, end_of_run, first_type = 0, 1, 3
        tokens = local.add(new.types)
        kept = (tokens != nothing) & (tokens != end_of_run)
        stored = np.concatenate([[0] * first_type, types.add(local.lines(first_type)) + 1])
        ends = np.cumsum(kept, dtype=np.int64)[tokens == end_of_run] + len(self._types) // 4
        self._starts += ends.data
        self._types += stored[tokens[kept]].astype(np.uint32).data
        self._flags += new.flags.data
        abbreviations = np.zeros(len(new.flags), np.uint32)
        abbreviations[new.abbreviated] = types.add(new.abbreviations) + 1
        self._abbreviations += abbreviations.data
        return (
            ids,
            np.frombuffer(self._starts, np.int64),
            np.frombuffer(self._types, np.uint32),
            np.frombuffer(self._flags, np.uint8),
            np.frombuffer(self._abbreviations, np.uint32),
        )


class Builder:
    def __init__(self, settings: ReadSettings, store: Store | None = None) -> None:
        """It reserves its memory in `store`."""
        self._settings, self._store = settings, store
        self._types, self._runs, self._assembler = Vocabulary(), _Runs(), Assembler()
        self._arrays = [bytearray() for _ in ("tokens", "sentences", "documents", "blank lines")]
        self._names, self._linker = bytearray(), Linker()
        self._last_name, self._unnamed, self._has_raw_text = "", 0, False
        self._read_as: dict[str, list[str]] = {}  # The files of each format.

    def __len__(self) -> int:
        return self._assembler.tokens

    def _bytes_to_add(self, piece: Piece) -> int:
        """The further memory that `add` takes if every item of the piece is new."""
        items, length = count_lines(piece.items), len(piece.items)
        size = _PER_STREAM_ENTRY * len(piece.stream) + self._types.bytes_to_add(items, length)
        size += self._linker.bytes_to_add(piece, len(self))
        if piece.kind is Items.RUNS:
            return size + self._runs.bytes_to_learn(items, length)
        if piece.kind is Items.UNBROKEN:
            size += _PER_STRING * items
        return size + _PER_ITEM * items + _PER_ITEM_BYTE * length

    def add(self, piece: Piece) -> None:
        with self._store.grow(self._bytes_to_add(piece), READING) if self._store else nullcontext():
            self._add(piece)

    def _add(self, piece: Piece) -> None:
        if piece.language and not self._settings.language:
            self._settings = replace(self._settings, language=piece.language)
        for source, title in piece.read_as:
            self._read_as.setdefault(title, []).append(os.path.basename(source))
        raw = piece.kind is Items.RUNS
        if raw:
            self._has_raw_text = True
            tables = self._runs.learn(piece.items, self._types, self._settings)
        else:
            tables = self._one_token_each(piece)
        # Wrapping line breaks are spaces by now. The first edition broke only at blank lines.
        ends_to_break = 2 if raw and self._settings.edition == 1 else 1
        position = len(self)
        *additions, blank_lines, abbreviation = self._assembler.feed(
            piece.stream, *tables, ends_to_break
        )
        if abbreviation:
            self._arrays[0][-8:] = np.uint32(abbreviation - 1).tobytes()
        if len(self) > corpus.MAX_TOKENS:
            raise InputError(f"A corpus can hold {corpus.MAX_TOKENS:,} tokens. Split this one.")
        self._linker.add(piece, position, sentence_starts=additions[1])
        if piece.kind is Items.LINES:
            additions.append(blank_lines)
        for array, addition in zip(self._arrays, additions, strict=False):
            array += addition.data
        self._names += b"".join(self._named(piece.document_names))

    def finish(self) -> Corpus:
        if self._store:  # The types and the names are copied, and indexed.
            size = 2 * (self._types.length + len(self._names)) + 8 * len(self._types)
            self._store.require(size + self._linker.bytes_to_finish(len(self)), READING)
        for starts in self._arrays[1:3]:
            starts += np.uint32(len(self)).tobytes()
        arrays = (np.frombuffer(array, np.uint32) for array in self._arrays)
        tokens, sentences, documents, blank_lines = arrays
        types, names = Lines(self._types.lines()), Lines(bytes(self._names))
        whole = Corpus(tokens, sentences, documents, types, names, self._settings, blank_lines)
        read_as = tuple(
            f"{first}{f' and {len(more):,} more' if more else ''} read as {title}"
            for title, (first, *more) in self._read_as.items()
        )
        arcs = self._linker.finish(len(self))
        whole = replace(whole, read_as=read_as, arcs=arcs).without_empty_documents()
        return mended(whole) if self._has_raw_text else whole

    def _one_token_each(self, piece: Piece) -> _Tables:
        types = self._types.add(piece.items)
        flags = np.zeros(len(types), np.uint8)
        if piece.kind is Items.UNBROKEN:
            final = [bool(_FINAL_PUNCTUATION.match(item)) for item in Lines(piece.items).tolist()]
            flags[final] = ENDS_ALWAYS
        starts = np.arange(len(types) + 1, dtype=np.int64)
        return (
            starts[:-1].astype(np.uint32),
            starts,
            types + np.uint32(1),
            flags,
            np.zeros_like(types),
        )

    def _named(self, names: list[str]) -> Iterator[bytes]:
        """As lines. A document with no name of its own is numbered after the last that had one."""
        for has_name, same in groupby(names, bool):
            if has_name:
                own = [*same]
                self._last_name, self._unnamed = own[-1], 0
                yield as_lines(own)
            else:
                first, self._unnamed = self._unnamed + 1, self._unnamed + len([*same])
                numbers = as_numbers(np.arange(first, self._unnamed + 1))
                yield interleave([numbers], [as_lines([self._last_name])[:-1] + b" #", b"\n"])
