"""The review page: one self-contained HTML file, assembled from the files beside this one."""

import base64
import hashlib
from pathlib import Path
from string import Template
from typing import IO

import numpy as np
import orjson

from senta.listing import Listing
from senta.matching.details import examples_of
from senta.matching.examples import Example
from senta.methods.base import Search
from senta.runtime.resources import Resources

MAX_ROWS = 20_000
_EXAMPLES = 3
_BYTES_PER_ROW = 8000  # Mostly its examples.
_SCRIPTS = ("decisions.js", "lexicon.js", "page.js")


def write_review(
    listing: Listing, search: Search | None, summary: str, file: IO[bytes], resources: Resources
) -> None:
    method, all_rows = listing.method, listing.table.rows
    # With every marked row, so that each export holds the decisions of earlier ones.
    wanted = (np.arange(len(all_rows)) < MAX_ROWS) | all_rows["known"] | all_rows["rejected"]
    ranks = np.flatnonzero(wanted)
    resources.store.require(len(ranks) * _BYTES_PER_ROW, "Writing the review page")
    shown = listing.table.take(ranks).compact()
    rows, phrases, heads = shown.rows, shown.phrases(), method.heads(shown)
    examples: list[list[Example]] = [[]] * len(rows)
    if search:
        examples = examples_of(search, method.patterns(shown), len(rows), _EXAMPLES, resources)
    status = rows["known"] + 2 * rows["rejected"]
    data = {
        "kind": method.kind,
        # Pages of senta 0.1.0 stored their decisions under this, so it must not change.
        "digest": hashlib.sha256(phrases.data).hexdigest()[:16],
        "summary": summary,
        "cut": MAX_ROWS if len(rows) < len(all_rows) else None,
        "language": listing.reading.language,
        "ranks": (ranks + 1).tolist(),
        "phrases": phrases.tolist(),
        "verbs": None if heads is None else heads.tolist(),
        "status": status.tolist(),  # 0 new, 1 known, 2 rejected in the lexicon.
        **{name: rows[name].tolist() for name in ("count", "documents", "me", "score")},
        "examples": [[(e.document, e.sentence, e.parts) for e in listed] for listed in examples],
    }
    style, script = _source("page.css"), "\n".join(map(_source, _SCRIPTS))
    filled = Template(_source("page.html")).substitute(
        style=style,
        script=script,
        style_hash=_digest(style),
        script_hash=_digest(script),
        data=orjson.dumps(data).decode().replace("<", "\\u003c"),  # Cannot close its element.
    )
    file.write(filled.encode())


def _source(name: str) -> str:
    return (Path(__file__).parent / name).read_text("utf-8")


def _digest(source: str) -> str:
    return base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
