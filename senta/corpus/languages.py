"""What is particular to a language's spelling and punctuation. languages.toml has the data."""

import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple


class LanguageData(NamedTuple):
    """languages.toml explains the fields."""

    small_letters: dict[str, str]
    elided: str
    dotted_ordinals: bool
    titles: str
    abbreviations: str
    words: str
    openers: str
    coordinators: str
    lemma_marks: str


@cache
def language_data(language: str | None) -> LanguageData:
    """Text in no named language gets the abbreviations of English."""
    data = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    own = data.get(language or "en", {})
    shared = {"titles": f"{data['any']['titles']} {own.get('titles', '')}"}
    return LanguageData(**data["any"] | own | shared)
