"""Dictionary notation: `make up one's mind`, `look after sb/sth`, `in touch (with)`."""

import re
from itertools import islice, product

GAP = "_"
# What the dictionaries of some languages write for a word of the user's choice. Model-written.
_PLACEHOLDERS = {
    "en": "sb sth sb's one's someone somebody something someone's somebody's s.o s.th smb smth",
    "de": "jd jdm jdn jds jmd jmdm jmdn jmds etw jemand jemandem jemanden jemandes etwas",
    "fr": "qn qch qqn qqch quelqu'un",
    "es": "algo alguien algn",
    "et": "kelle keda kellele kellest kellega kedagi kellelegi mille mida millest millega",
}
_ANY_PLACEHOLDER = {word for words in _PLACEHOLDERS.values() for word in words.split()} | {"…"}
_PIECE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|[^\s()\[\]]+")
_MOST_READINGS = 16


def readings(entry: str) -> list[str]:
    """The plain phrases that a normalised entry may stand for, fuller ones first. The entry itself
    comes last, since a corpus may have its very words."""
    if GAP in entry.split():
        return [entry]
    choices = [_choices(piece) for piece in _PIECE.findall(entry)]
    phrases = (" ".join(" ".join(words).split()) for words in product(*choices))
    plain = (re.sub(rf"^({GAP} )+|( {GAP})+$", "", p) for p in islice(phrases, _MOST_READINGS))
    return [*dict.fromkeys(phrase for phrase in plain if phrase not in ("", entry)), entry]


def has_brackets(entry: str) -> bool:
    return any(piece[0] in "([" for piece in _PIECE.findall(entry))


def _choices(piece: str) -> list[str]:
    if piece[0] in "([":
        inner = product(*map(_choices, piece[1:-1].split()))
        return [*map(" ".join, islice(inner, _MOST_READINGS)), ""]
    words = [word for word in piece.split("/") if word] or [piece]
    return [*dict.fromkeys(GAP if w.rstrip(".") in _ANY_PLACEHOLDER else w for w in words)]
