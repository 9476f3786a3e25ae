"""The parameters of a search for verb expressions, checked."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from senta._core.layout import MAX_OFFSET
from senta.errors import ParameterError, check_choice, check_integer
from senta.verbs.profile import Profile

METHODS = ("clause", "senva")
UPOS = (
    "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON", "PROPN",
    "PUNCT", "SCONJ", "SYM", "VERB", "X",
)  # fmt: skip
# Of PRON only reflexives and the profile's exceptions, and of VERB only non-finite forms.
DEFAULT_PARTNERS = ("ADJ", "ADP", "ADV", "NOUN", "PART", "PRON", "VERB", "X")


@dataclass(frozen=True)
class VerbSearch:
    method: str
    distances: tuple[int, ...]
    max_size: int
    partners: tuple[str, ...]
    profile: Profile
    min_count: int = 2


def checked(
    method: Any, distances: Any, max_size: Any, partners: Any, profile: Profile
) -> VerbSearch:
    check_choice("method", method, METHODS)
    distances = list(distances) if isinstance(distances, Iterable) else [distances]
    if not distances:
        raise ParameterError("distances must hold at least one number from 0 to 4")
    if isinstance(partners, str):
        partners = partners.replace(",", " ").split()
    if partners is not None and not (isinstance(partners, Iterable) and (partners := [*partners])):
        raise ParameterError(f"partners must hold some of {', '.join(UPOS)}")
    tags = {
        check_choice("partners", str(tag).upper(), UPOS) for tag in partners or DEFAULT_PARTNERS
    }
    return VerbSearch(
        method,
        tuple(sorted({check_integer("distances", d, 0, MAX_OFFSET // 2 - 1) for d in distances})),
        check_integer(f"max_size for {method}", max_size, 2, 3 if method == "clause" else 6),
        tuple(sorted(tags)),
        profile,
    )
