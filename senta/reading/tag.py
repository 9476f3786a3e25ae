"""Tag a corpus batch by batch on workers, keeping finished batches when asked to."""

import hashlib
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from itertools import pairwise, tee
from pathlib import Path

import numpy as np

from senta._core.layout import Array
from senta._core.scan import Scanner
from senta.corpus.corpus import Corpus, Settings
from senta.corpus.strings import Lines
from senta.errors import InputError
from senta.reading.builder import Builder
from senta.reading.pieces import Items, Piece
from senta.runtime import progress
from senta.runtime.resources import Resources
from senta.runtime.runners import Processes, Runner, finished, in_order
from senta.tagging import spacy_pipeline, vabamorf

VABAMORF = "vabamorf"
MIN_BATCH_TOKENS = 4000
_LONGEST = 1000  # Taggers see a longer sentence in stretches; Vabamorf fails on very long ones.


def tag(corpus: Corpus, tagger: str | None, using: Resources, drafts: Path | None) -> Corpus:
    """A corpus that has tags, or that no tagger suits, is returned as it is."""
    tagger = tagger or (VABAMORF if corpus.settings.language == "et" else None)
    if tagger is None or not len(corpus) or corpus.is_tagged.any():
        return corpus
    # Batches depend on the corpus alone, so that a second run finds the same ones.
    size = min(max(len(corpus) // 2000, MIN_BATCH_TOKENS), 200_000)
    cuts = np.searchsorted(corpus.sentence_starts, np.arange(0, len(corpus), size))
    cuts = np.unique([*cuts, len(corpus.sentence_starts) - 1])
    builder = Builder(corpus.settings)
    with ExitStack() as stack:
        runner = using.runner
        if runner is using.threads and len(cuts) > 2:
            workers = min(runner.workers, len(cuts) - 1)
            extra = "et" if tagger == VABAMORF else "spacy"
            runner = stack.enter_context(closing(Processes(workers, extra)))
        batches, again = tee(_batches(corpus, cuts, tagger, runner, drafts))
        results = in_order(runner, (future for future, _ in batches))
        for number, (batch, (_, draft)) in enumerate(zip(results, again, strict=True)):
            if draft:
                batch.save(draft)
            builder.add(Piece.of(batch))
            progress.report("tagging", number + 1, len(cuts) - 1)
    tagged = builder.finish()
    first_sentences = np.searchsorted(corpus.sentence_starts, corpus.document_starts)
    return replace(
        tagged,
        document_starts=tagged.sentence_starts[first_sentences],
        document_names=corpus.document_names,
        settings=replace(tagged.settings, tagger=tagger),
        blank_lines=corpus.blank_lines,
    )


def _batches(
    corpus: Corpus, cuts: Array, tagger: str, runner: Runner, drafts: Path | None
) -> Iterator[tuple[Future[Corpus], Path | None]]:
    """Each batch, and where it is to be kept if it is not there yet."""
    for first, stop in pairwise(cuts):
        starts = corpus.sentence_starts[first : stop + 1]
        tokens = corpus.types.take(corpus.tokens[starts[0] : starts[-1]]).data
        starts = starts - starts[0]
        path = None
        if drafts:
            drafts.mkdir(exist_ok=True)
            digest = hashlib.sha256(b"\0".join([tagger.encode(), tokens, starts.tobytes()]))
            path = drafts / f"{digest.hexdigest()[:32]}.senta"
            with suppress(FileNotFoundError, InputError):
                kept = Corpus.open(path)
                yield finished(kept), None
                continue
        yield runner.submit(tag_batch, tagger, tokens, starts), path


def tag_batch(tagger: str, types: bytes, starts: Array) -> Corpus:
    """Tag the given tokens, a type to a line. The sentences stay the same."""
    fields = (line.split("\t") for line in Lines(types).tolist())
    tokens = [(form, rest[:1] == ["+"]) for form, *rest in fields]
    cuts = [range(first, stop, _LONGEST) for first, stop in pairwise(starts.tolist())]
    stretches = [tokens[at : min(at + _LONGEST, cut.stop)] for cut in cuts for at in cut]
    tagged: Iterator[list[str]]
    if tagger == VABAMORF:
        language, tagged = "et", map(vabamorf.tag, stretches)
    else:
        pipeline = spacy_pipeline.load(tagger)
        language, tagged = pipeline.lang, spacy_pipeline.tag(pipeline, stretches)
    scanner = Scanner()
    scanner.start_document(tagger)
    for cut in cuts:
        scanner.types([line for _ in cut for line in next(tagged)] or [""])
    builder = Builder(Settings(language=language))
    builder.add(Piece.scanned(Items.TYPES, scanner))
    return builder.finish()
