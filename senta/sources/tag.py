"""Tag a corpus batch by batch on workers, keeping finished batches when asked to."""

import hashlib
import logging
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import pairwise, tee
from pathlib import Path

import numpy as np

from senta import __version__
from senta._core.arrays import Ids, Indices, Mask
from senta._core.vocabulary import Vocabulary
from senta.corpus.arcs import Arcs
from senta.corpus.corpus import Corpus, ReadSettings
from senta.corpus.migrations import VERSION
from senta.corpus.strings import Lines
from senta.runtime import progress
from senta.runtime.resources import Resources
from senta.runtime.runners import Processes, Runner, finished, in_order
from senta.sources.builder import Builder
from senta.sources.drafts import open_draft, save_draft
from senta.sources.pieces import Items, Piece
from senta.tagging import spacy_pipeline, vabamorf
from senta.tagging.coverage import describe_untagged, untagged_documents
from senta.tagging.spacy_pipeline import Analysed

VABAMORF = "vabamorf"
MIN_BATCH_TOKENS = 4000
_LONGEST = 1000  # Taggers see a longer sentence in stretches; Vabamorf fails on very long ones.


def tag(corpus: Corpus, tagger: str | None, resources: Resources, drafts: Path | None) -> Corpus:
    """Tag the documents that have no tags, if a tagger suits. The sentences stay the same."""
    tagger = tagger or (VABAMORF if corpus.settings.language == "et" else None)
    untagged = untagged_documents(corpus)
    if not untagged.any():
        return corpus
    if tagger is None:
        if not untagged.all():
            logging.getLogger("senta").warning(describe_untagged(corpus, untagged))
        return corpus
    first_sentences = np.searchsorted(corpus.sentence_starts, corpus.document_starts)
    if untagged.all():
        tagged = _tag_sentences(corpus, tagger, resources, drafts)
    else:
        chosen = np.repeat(untagged, np.diff(first_sentences))
        added = _tag_sentences(_only(corpus, chosen), tagger, resources, drafts)
        tagged = _replaced(corpus, chosen, added)
    return replace(
        tagged,
        document_starts=tagged.sentence_starts[first_sentences],
        document_names=corpus.document_names,
        settings=replace(tagged.settings, tagger=tagger),
        blank_lines=corpus.blank_lines,
        read_as=corpus.read_as,
        arcs=corpus.arcs if tagger == VABAMORF else tagged.arcs,  # Vabamorf keeps the tokens.
    )


def _only(corpus: Corpus, chosen: Mask) -> Corpus:
    """The chosen sentences, as one document."""
    lengths = np.diff(corpus.sentence_starts)
    is_kept = np.repeat(chosen, lengths)
    tokens, starts = corpus.tokens[is_kept], _starts(lengths[chosen])
    part = Corpus(tokens, starts, starts[[0, -1]], corpus.types, Lines(b"\n"), corpus.settings)
    return replace(part, arcs=corpus.arcs.only(is_kept) if corpus.arcs else None)


def _replaced(corpus: Corpus, chosen: Mask, tagged: Corpus) -> Corpus:
    """With the sentences of `tagged` in place of the chosen ones, as one document."""
    rest = _only(corpus, ~chosen)
    lengths = np.diff(corpus.sentence_starts)
    lengths[chosen] = np.diff(tagged.sentence_starts)
    starts, is_new = _starts(lengths), np.repeat(chosen, lengths)
    types, tokens = Vocabulary(), np.empty(len(is_new), np.uint32)
    for source, places in ((rest, ~is_new), (tagged, is_new)):
        used = np.flatnonzero(source.type_counts)
        renumbered = np.zeros(len(source.types), np.uint32)
        renumbered[used] = types.add(source.types.take(used).data)
        tokens[places] = renumbered[source.tokens]
    names = rest.document_names
    whole = Corpus(tokens, starts, starts[[0, -1]], Lines(types.lines()), names, tagged.settings)
    return replace(whole, arcs=_merged(rest.arcs, tagged.arcs, is_new))


def _merged(old: Arcs | None, new: Arcs | None, is_new: Mask) -> Arcs | None:
    if old is None and new is None:
        return None
    heads, relations = np.zeros(len(is_new), np.int16), np.zeros(len(is_new), np.uint16)
    labels = Vocabulary(b"\n")
    for arcs, places in ((old, ~is_new), (new, is_new)):
        if arcs is not None:
            heads[places] = arcs.heads
            relations[places] = labels.add(arcs.labels.data).astype(np.uint16)[arcs.relations]
    return Arcs.of(heads, relations, Lines(labels.lines()))


def _starts(lengths: Ids) -> Ids:
    return np.insert(np.cumsum(lengths, dtype=np.uint32), 0, 0)


def _tag_sentences(
    corpus: Corpus, tagger: str, resources: Resources, drafts: Path | None
) -> Corpus:
    """Each batch becomes a document."""
    # Batches depend on the corpus alone, so that a second run finds the same ones.
    size = min(max(len(corpus) // 2000, MIN_BATCH_TOKENS), 200_000)
    cuts = np.searchsorted(corpus.sentence_starts, np.arange(0, len(corpus), size))
    cuts = np.unique([*cuts, len(corpus.sentence_starts) - 1])
    builder = Builder(corpus.settings, resources.store)
    with ExitStack() as stack:
        runner = resources.runner
        if runner is resources.threads and len(cuts) > 2:
            workers = min(runner.workers, len(cuts) - 1)
            extra = "et" if tagger == VABAMORF else "spacy"
            runner = stack.enter_context(closing(Processes(workers, extra)))
        batches, again = tee(_batches(corpus, cuts, tagger, runner, drafts))
        results = in_order(runner, (future for future, _ in batches))
        for number, (batch, (_, draft)) in enumerate(zip(results, again, strict=True)):
            if draft:
                save_draft(batch, draft)
            builder.add(Piece.of(batch))
            progress.report("tagging", number + 1, len(cuts) - 1)
    return builder.finish()


def _batches(
    corpus: Corpus, cuts: Indices, tagger: str, runner: Runner, drafts: Path | None
) -> Iterator[tuple[Future[Corpus], Path | None]]:
    """Each batch, and where it is to be kept if it is not there yet."""
    for first, stop in pairwise(cuts):
        starts = corpus.sentence_starts[first : stop + 1]
        tokens = corpus.types.take(corpus.tokens[starts[0] : starts[-1]]).data
        starts = starts - starts[0]
        path = None
        if drafts:
            made_from = [
                f"{__version__} {VERSION}".encode(),
                tagger.encode(),
                tokens,
                starts.tobytes(),
            ]
            digest = hashlib.sha256(b"\0".join(made_from))
            path = drafts / f"{digest.hexdigest()[:32]}.senta"
            if (kept := open_draft(path)) is not None:
                yield finished(kept), None
                continue
        yield runner.submit(tag_batch, tagger, tokens, starts), path


def tag_batch(tagger: str, types: bytes, starts: Ids) -> Corpus:
    """Tag the given tokens, a type to a line. The sentences stay the same."""
    fields = (line.split("\t") for line in Lines(types).tolist())
    tokens = [(form, rest[:1] == ["+"]) for form, *rest in fields]
    cuts = [range(first, stop, _LONGEST) for first, stop in pairwise(starts.tolist())]
    stretches = [tokens[at : min(at + _LONGEST, cut.stop)] for cut in cuts for at in cut]
    tagged: Iterator[list[Analysed]]
    language: str | None
    if tagger == VABAMORF:
        language, tagged = "et", ([*map(Analysed, vabamorf.tag(s))] for s in stretches)
    else:
        pipeline = spacy_pipeline.load(tagger)
        language, tagged = pipeline.lang, spacy_pipeline.tag(pipeline, stretches)
    sentences = [[token for _ in cut for token in next(tagged)] or [Analysed("")] for cut in cuts]
    builder = Builder(ReadSettings())
    builder.add(Piece.of_analysed(Items.TYPES, tagger, sentences, language))
    return builder.finish()
