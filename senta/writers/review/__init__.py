"""The review page: one self-contained HTML file, assembled from the files beside this one."""

import base64
import hashlib
from pathlib import Path
from string import Template
from typing import IO

import numpy as np
import orjson

from senta._core.arrays import Indices
from senta.errors import printable
from senta.listing import Listing
from senta.matching.details import Details, details_of
from senta.methods.base import Search
from senta.runtime.resources import Resources
from senta.table import HEADWORD, KIND, has_gap

MAX_ROWS = 20_000
_EXAMPLES = 3
_BYTES_PER_ROW = 10_000  # Mostly its examples.
# In the order that they run. They share one scope.
_SCRIPTS = (
    "data.js", "records.js", "decisions.js", "lexicon.js", "finder.js", "row.js", "list.js",
    "place.js", "page.js", "transfer.js", "input.js", "start.js",
)  # fmt: skip


def write_review(
    listing: Listing, search: Search | None, summary: str, file: IO[bytes], resources: Resources
) -> None:
    rows = listing.table.rows
    # With every marked row, so that each export holds the decisions of earlier ones.
    ranks = np.flatnonzero((np.arange(len(rows)) < MAX_ROWS) | rows["known"] | rows["rejected"])
    resources.store.require(len(ranks) * _BYTES_PER_ROW, "Writing the review page")
    inputs = search.corpus.inputs if search else listing.inputs
    names = [printable(path.name.partition(".")[0]) for path in inputs[:1]]
    data = {
        "name": " ".join([*names, listing.method.kind]),
        "kind": listing.method.kind,
        "summary": summary,
        "language": listing.reading.language,
        "first": MAX_ROWS,
        "cut": len(rows) - len(ranks),
        "reviews": {phrase: review._asdict() for phrase, review in listing.reviews.items()},
        **_columns(listing, ranks, search, resources),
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


def _columns(
    listing: Listing, ranks: Indices, search: Search | None, resources: Resources
) -> dict[str, object]:
    method, shown = listing.method, listing.table.take(ranks).compact()
    rows, phrases, heads = shown.rows, shown.phrases(), method.heads(shown)
    details = [Details([], [], [], [])] * len(rows)
    if search:
        details = details_of(search, shown, method, _EXAMPLES, resources)
    headwords = shown.text(HEADWORD, phrases) if HEADWORD in shown.columns else phrases
    figures = ("count", "documents", "me", method.measure, "score")
    return {
        # Pages of senta 0.1.0 stored their decisions under this, so it must not change.
        "digest": hashlib.sha256(phrases.data).hexdigest()[:16],
        "ranks": (ranks + 1).tolist(),
        "phrases": phrases.tolist(),
        "headwords": headwords.tolist(),
        "kinds": shown.text(KIND, phrases).tolist() if KIND in shown.columns else None,
        "verbs": None if heads is None else heads.tolist(),
        "lengths": np.bitwise_count(rows["shape"]).tolist(),
        "gapped": has_gap(rows["shape"]).tolist(),
        "status": (rows["known"] + 2 * rows["rejected"]).tolist(),  # 0 new, 1 known, 2 rejected.
        "figures": {name: rows[name].tolist() for name in figures},
        "examples": [[(e.document, e.sentence, e.parts) for e in d.examples] for d in details],
        "variants": [d.variants for d in details],
        "complements": [d.complements for d in details],
        "fillers": [d.fillers for d in details],
    }


def _source(name: str) -> str:
    return (Path(__file__).parent / name).read_text("utf-8")


def _digest(source: str) -> str:
    return base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
