"""What is particular to a language's spelling and punctuation. languages.toml has the data."""

from functools import cache
from typing import NamedTuple


class LanguageData(NamedTuple):
    """languages.toml explains the fields."""

    small_letters: dict[str, str]


@cache
def language_data(language: str | None) -> LanguageData:
    return LanguageData({})
