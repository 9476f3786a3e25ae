"""Bring a saved file up to the current format version, one version at a time.

A step changes the header and the arrays in place. It names its keys outright, so it keeps
working however the classes change. tests/data/ holds files of every version.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Header = dict[str, Any]  # JSON.
Arrays = dict[str, NDArray[Any]]  # Of whatever type the header states.


def _corpus_to_2(reading: Header, arrays: Arrays) -> None:
    reading.update(by="word", text_column=None, edition=1)


def _units_to_2(header: Header, arrays: Arrays) -> None:
    _corpus_to_2(header["reading"], arrays)
    header.setdefault("fingerprint", None)
    search = header["search"]
    search.setdefault("method", "senta")
    if search["method"] != "senta":
        search["profile"] = {"clitics": [], "fixed_clitic_forms": []} | search["profile"]
    arrays["texts"] = np.zeros(0, np.uint8)
    for name in ("known", "rejected"):
        arrays.setdefault(name, np.zeros(len(arrays["shape"]), bool))


def _corpus_to_3(reading: Header, arrays: Arrays) -> None:
    arrays["heads"] = np.zeros(0, np.int16)
    arrays["relations"] = arrays["labels"] = np.zeros(0, np.uint8)


def _units_to_3(header: Header, arrays: Arrays) -> None:
    search, size = header["search"], len(arrays["shape"])
    if "profile" in search:
        added = {"separable_verbs": "no", "articles": [], "contractions": {}}
        search["profile"] |= added | {"possessive": "", "reflexive": ""}
    else:
        search.update(by="word", pattern=None)
    if search["method"] == "clause":
        search |= {"kinds": None, "pools": False}
        arrays["texts"] = np.frombuffer(b"other\n", np.uint8)
        arrays["kind"] = np.ones(size, np.uint32)
        arrays["headword"] = arrays["keys"] = arrays["prefix"] = np.zeros(size, np.uint8)


# STEPS[kind][v - 1] turns version v into v + 1.
STEPS: dict[str, list[Callable[[Header, Arrays], None]]] = {
    "corpus": [_corpus_to_2, _corpus_to_3],
    "units": [_units_to_2, _units_to_3],
}
VERSION = len(STEPS["corpus"]) + 1
