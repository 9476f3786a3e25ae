"""The review page: one self-contained HTML file, assembled from the files beside this one."""

import base64
import hashlib
from pathlib import Path
from string import Template
from typing import IO

import numpy as np
import orjson

from senta.engine.search import Search
from senta.results.evidence import Evidence
from senta.results.found import Found
from senta.verbs.rows import parts

MAX_ROWS = 20_000
_EXAMPLES = 3
_SCRIPTS = ("decisions.js", "lexicon.js", "page.js")


def write_review(found: Found, evidence: Evidence | None, summary: str, file: IO[bytes]) -> None:
    wanted = np.arange(len(found.rows)) < MAX_ROWS
    if found.lexicon is not None:  # So that each export holds the decisions of earlier ones.
        wanted |= found.rows["known"] | found.rows["rejected"]
    ranks = np.flatnonzero(wanted)
    shown = found.take(ranks).compact()
    rows, phrases = shown.rows, shown.phrases()
    examples = evidence.examples_of(shown, _EXAMPLES) if evidence else [[]] * len(rows)
    verbs, status = None, np.zeros(len(rows), np.uint8)
    if not isinstance(shown.search, Search):
        verbs = shown.words.take(parts(rows, shown.search)[0]).tolist()
        status = rows["known"] + 2 * rows["rejected"]
    data = {
        "kind": "units" if verbs is None else "verbs",
        # Pages of senta 0.1.0 stored their decisions under this, so it must not change.
        "digest": hashlib.sha256(phrases.data).hexdigest()[:16],
        "summary": summary,
        "cut": MAX_ROWS if len(rows) < len(found.rows) else None,
        "language": found.reading.language,
        "ranks": (ranks + 1).tolist(),
        "phrases": phrases.tolist(),
        "verbs": verbs,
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
