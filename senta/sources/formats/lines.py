"""Raw text in which each line is a text of its own, so that no sentence goes on past it."""

from senta.sources.formats.base import Format
from senta.sources.pieces import Items


class LineTexts(Format):
    name = "lines"
    items = Items.RUNS
