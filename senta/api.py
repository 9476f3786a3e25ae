"""The public names. Everything else in the package may change."""

from senta.corpus.corpus import Corpus
from senta.engine.explain import Explanation
from senta.errors import InputError, MissingExtraError, ParameterError, ResourceError, SentaError
from senta.evaluation import evaluate
from senta.extraction import extract, extract_terms, extract_verbs, index, load, read
from senta.matching.annotator import Span
from senta.matching.examples import Example
from senta.units import Unit, Units

__all__ = [
    "Corpus",
    "Example",
    "Explanation",
    "InputError",
    "MissingExtraError",
    "ParameterError",
    "ResourceError",
    "SentaError",
    "Span",
    "Unit",
    "Units",
    "evaluate",
    "extract",
    "extract_terms",
    "extract_verbs",
    "index",
    "load",
    "read",
]
