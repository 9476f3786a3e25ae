"""A sentence on each line, with white space between its tokens."""

from senta.sources.formats.base import Format
from senta.sources.pieces import Items


class Tokens(Format):
    name = "tokens"
    extensions = (".tok", ".tokens")
    items = Items.LINES
