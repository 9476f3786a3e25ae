"""Join scanned pieces, in order, into one corpus."""

import re
from dataclasses import replace

import numpy as np

from senta._core.arrays import Flags, Ids
from senta._core.assemble import Assembler
from senta._core.layout import ENDS_BEFORE_LOWER, ENDS_BEFORE_UPPER, Array
from senta._core.vocabulary import Vocabulary
from senta.corpus import corpus
from senta.corpus.corpus import Corpus, ReadSettings
from senta.corpus.strings import Lines, as_lines
from senta.errors import InputError
from senta.sources.pieces import Items, Piece

_FINAL_PUNCTUATION = re.compile(r"[.!?…。]+(\t|$)")
# Bytes that `add` works with. The tokeniser makes Python strings of the runs and their tokens.
_PER_STREAM_ENTRY, _PER_ITEM, _PER_ITEM_BYTE = 12, 32, 2
_PER_RUN, _PER_RUN_BYTE = 150, 24
_PER_STRING = 72


class _Growing:
    """An array that grows at its end. Large ones are remapped, not copied."""

    def __init__(self, dtype: type, *first: int) -> None:
        self._dtype, self._data = dtype, bytearray(np.array(first, dtype).data)

    def extend(self, values: Array) -> None:
        self._data += values.astype(self._dtype, copy=False).data

    @property
    def array(self) -> Array:
        """A view, which must be dropped before the next `extend`."""
        return np.frombuffer(self._data, self._dtype)


class _Runs:
    """The tokens of every distinct run of raw text seen so far, as the assembler takes them."""

    def __init__(self) -> None:
        self._runs = Vocabulary()
        self._starts, self._types = _Growing(np.int64, 0), _Growing(np.uint32)
        self._flags = _Growing(np.uint8)

    def bytes_to_learn(self, runs: int, length: int) -> int:
        return self._runs.bytes_to_add(runs, length) + _PER_RUN * runs + _PER_RUN_BYTE * length

    def learn(
        self, runs: bytes, types: Vocabulary, language: str | None
    ) -> tuple[Ids, Array, Ids, Flags]:
        from senta.sources import tokeniser  # Loads ICU, which only raw text needs.

        known = len(self._runs)
        ids = self._runs.add(runs)
        new = tokeniser.tokenise(self._runs.lines(known), language)
        local = Vocabulary(as_lines(["", tokeniser.END_OF_RUN, tokeniser.END_OF_SENTENCE]))
        nothing, end_of_run, first_type = 0, 1, 3
        tokens = local.add(new.types)
        kept = (tokens != nothing) & (tokens != end_of_run)
        stored = np.concatenate([[0] * first_type, types.add(local.lines(first_type)) + 1])
        self._starts.extend(np.cumsum(kept)[tokens == end_of_run] + len(self._types.array))
        self._types.extend(stored[tokens[kept]])
        self._flags.extend(new.flags)
        return ids, self._starts.array, self._types.array, self._flags.array


class Builder:
    def __init__(self, settings: ReadSettings) -> None:
        self._settings = settings
        self._types, self._runs, self._assembler = Vocabulary(), _Runs(), Assembler()
        self._arrays = [_Growing(np.uint32) for _ in ("tokens", "sentences", "documents")]
        self._blank_lines, self._names = _Growing(np.uint32), bytearray()
        self._last_name, self._unnamed = "", 0

    def __len__(self) -> int:
        return self._assembler.tokens

    def bytes_to_add(self, piece: Piece) -> int:
        """The further memory that `add` takes if every item of the piece is new."""
        items, length = piece.items.count(b"\n"), len(piece.items)
        size = _PER_STREAM_ENTRY * len(piece.stream) + self._types.bytes_to_add(items, length)
        if piece.kind is Items.CHUNKS:
            return size + self._runs.bytes_to_learn(items, length)
        if piece.kind is Items.RUNNING:
            size += _PER_STRING * items
        return size + _PER_ITEM * items + _PER_ITEM_BYTE * length

    def add(self, piece: Piece) -> None:
        if piece.language and not self._settings.language:
            self._settings = replace(self._settings, language=piece.language)
        raw = piece.kind is Items.CHUNKS
        if raw:
            tables = self._runs.learn(piece.items, self._types, self._settings.language)
        else:
            tables = self._one_token_each(piece)
        *parts, blank_lines = self._assembler.feed(piece.stream, *tables, 2 if raw else 1)
        if len(self) > corpus.MAX_TOKENS:
            raise InputError(f"A corpus can hold {corpus.MAX_TOKENS:,} tokens. Split this one.")
        for array, part in zip(self._arrays, parts, strict=True):
            array.extend(part)
        if piece.kind is Items.LINES:
            self._blank_lines.extend(blank_lines)
        self._names += as_lines(map(self._named, piece.document_names))

    def bytes_to_finish(self) -> int:
        """The types and the names are copied, and indexed."""
        return 2 * (self._types.length + len(self._names)) + 8 * len(self._types)

    def finish(self) -> Corpus:
        for starts in self._arrays[1:]:
            starts.extend(np.array([len(self)]))
        tokens, sentences, documents = (array.array for array in self._arrays)
        types, names = Lines(self._types.lines()), Lines(bytes(self._names))
        blank_lines = self._blank_lines.array
        whole = Corpus(tokens, sentences, documents, types, names, self._settings, blank_lines)
        return whole.without_empty_documents()

    def _one_token_each(self, piece: Piece) -> tuple[Ids, Array, Ids, Flags]:
        types = self._types.add(piece.items)
        flags = np.zeros(len(types), np.uint8)
        if piece.kind is Items.RUNNING:
            final = [bool(_FINAL_PUNCTUATION.match(item)) for item in Lines(piece.items).tolist()]
            flags[final] = ENDS_BEFORE_UPPER | ENDS_BEFORE_LOWER
        starts = np.arange(len(types) + 1, dtype=np.int64)
        return starts[:-1].astype(np.uint32), starts, types + np.uint32(1), flags

    def _named(self, name: str) -> str:
        """A document with no name of its own is numbered after the last that had one."""
        if name:
            self._last_name, self._unnamed = name, 0
            return name
        self._unnamed += 1
        return f"{self._last_name} #{self._unnamed}"
