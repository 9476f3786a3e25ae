"""A paragraph or sentence of XML, as prose or, if `<w>` marks its tokens, as CoNLL-U."""

import re
from dataclasses import dataclass, field

from senta._core.scan import Scanner
from senta.sources.formats.conllu import USUAL_COLUMNS, Conllu
from senta.sources.pieces import Items, Piece

NO_BREAK = "\0"  # A line ends within a word. XML cannot hold this character.
_BROKEN_AT_HYPHEN = re.compile(r"[-¬](?<=\w.)[ \t]*[\n\0][\s\0]*")
_UNIVERSAL_TAG = "UPosTag="  # ParlaMint gives it among the features.
_RELATION = "ud-syn:"  # It starts the `ana` of a link that is an arc, in ParlaMint.
_UNMARKED_TOKEN = re.compile(r"[^\s\0]+")


@dataclass(frozen=True)
class Words(Conllu):
    """What `Passage.conllu` writes."""

    columns: tuple[str, ...] = USUAL_COLUMNS
    language: str | None = None
    marks_sentences: bool = True

    def piece(self, scanner: Scanner) -> Piece:
        kind = Items.TYPES if self.marks_sentences else Items.UNBROKEN
        return Piece.scanned(kind, scanner, self.language)


@dataclass(slots=True)
class _Word:
    attributes: dict[str, str]  # With the `xml:id` by which a sentence's links name it.
    text: list[str] = field(default_factory=list)
    has_parts: bool = False  # As `del` has `de` and `el`, which then stand for it.

    def form(self) -> str:
        return _joined("".join(self.text)).strip() or self.attributes.get("norm", "")

    def id(self) -> str | None:
        return self.attributes.get("xml:id")

    def row(self, number: int, following: "_Word | None", head: str, relation: str) -> str:
        tag, features = self.attributes.get("pos", ""), self.attributes.get("msd", "")
        if features.startswith(_UNIVERSAL_TAG):
            tag, _, features = features.removeprefix(_UNIVERSAL_TAG).partition("|")
        is_joined = self.attributes.get("join") in ("right", "both") or (
            following is not None and following.attributes.get("join") in ("left", "both")
        )
        lemma, misc = self.attributes.get("lemma", ""), "SpaceAfter=No" if is_joined else ""
        cells = (str(number), self.form(), lemma, tag, "", features, head, relation, "", misc)
        return "\t".join([" ".join(cell.split()) or "_" for cell in cells]) + "\n"


class Passage:
    """True once it has any text."""

    def __init__(self) -> None:
        self._text: list[str] = []
        self._parts: list[_Word | str] = []  # Words, and the text between them.
        self._open: list[_Word] = []
        self._links: dict[str | None, tuple[str, str]] = {}  # By a word's id: its head's, and how.

    def __bool__(self) -> bool:
        return bool(self._text or self._parts)

    def add(self, text: str) -> None:
        is_space = text.isspace()
        if self._text or not is_space:
            self._text.append(text)
        if self._open:
            self._open[-1].text.append(text)
        elif not is_space:
            self._parts.append(text)

    def open_word(self, attributes: dict[str, str]) -> None:
        if self._open:
            self._open[-1].has_parts = True
        self._open.append(_Word(attributes))

    def close_word(self) -> None:
        if self._open and not (word := self._open.pop()).has_parts and word.form().strip():
            self._parts.append(word)

    def link(self, attributes: dict[str, str]) -> None:
        """As in `<link ana="ud-syn:compound_prt" target="#head #dependent"/>`."""
        ids = [target.removeprefix("#") for target in attributes.get("target", "").split()]
        if (analysis := attributes.get("ana", "")).startswith(_RELATION) and len(ids) == 2:
            self._links[ids[1]] = ids[0], analysis.removeprefix(_RELATION).replace("_", ":")

    def is_tokenised(self) -> bool:
        """Prose may mark a word here and there, and tokenised text may leave punctuation bare."""
        words = sum(isinstance(part, _Word) for part in self._parts)
        bare = " ".join(part for part in self._parts if isinstance(part, str))
        return words > 0 and words > sum(any(map(str.isalpha, run)) for run in bare.split())

    def prose(self) -> str:
        """A paragraph on one line, but for words broken at a hyphen, which raw text mends."""
        lines = _BROKEN_AT_HYPHEN.split("".join(self._text))
        return "-\n".join(" ".join(_joined(line).split()) for line in lines) + "\n\n"

    def conllu(self) -> str:
        words: list[_Word] = []
        for part in self._parts:
            if isinstance(part, str):
                words += (_Word({}, [token]) for token in _UNMARKED_TOKEN.findall(part))
            else:
                words.append(part)
        numbers = {word.id(): str(number) for number, word in enumerate(words, 1)}
        rows = []
        for number, (word, following) in enumerate(zip(words, [*words[1:], None], strict=True), 1):
            head_id, relation = self._links.get(word.id(), ("", ""))
            head = "0" if relation == "root" else numbers.get(head_id, "")
            rows.append(word.row(number, following, head, relation))
        return "".join(rows) + "\n"


def _joined(text: str) -> str:
    """Without the breaks that fall within words, or the space around them."""
    if NO_BREAK not in text and "\u00ad\n" not in text:
        return text
    return "".join(part.strip() for part in text.replace("\u00ad\n", NO_BREAK).split(NO_BREAK))
