"""CoNLL-U, and CoNLL-U Plus, which declares its columns."""

from typing import Self

from senta._core.scan import BadLine, Scanner
from senta.sources.files import Block
from senta.sources.formats.base import Format, column_names, given_columns, scan_columns

_DECLARATION = rb"(?m)^# *global\.columns"
USUAL_COLUMNS = column_names("ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC")


class Conllu(Format):
    name, title = "conllu", "CoNLL-U"
    extensions = (".conllu", ".conllup", ".conll", ".cupt")
    bytes_per_token = 20

    @classmethod
    def of(cls, head: Block, columns: str | None) -> Self:
        return cls(given_columns(head, _DECLARATION + rb" *=(.*)", columns) or USUAL_COLUMNS)

    def scan(self, scanner: Scanner, block: Block) -> None:
        try:
            scan_columns(scanner, block, self.columns, vertical=False, blank_breaks=True)
        except BadLine as error:
            offset, fault = error.args
            raise block.error(
                offset, f"found {fault}. Repair the line, or pass --format if this is not CoNLL-U."
            ) from None
