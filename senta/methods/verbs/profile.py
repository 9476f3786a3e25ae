"""What is particular to a language, as data."""

import os
import tomllib
from pathlib import Path
from typing import NamedTuple

from senta.corpus.migrations import Header
from senta.corpus.strings import normalise
from senta.errors import InputError
from senta.sources.files import read_text

_HERE = Path(__file__).parent


class Profile(NamedTuple):
    """profiles/neutral.toml explains the fields."""

    verb_position: str
    lemma_marks: str
    aux_is_verb: bool
    negators: list[str]
    auxiliaries: list[str]
    pronouns: list[str]
    ignored_adverbs: list[str]
    clause_words: list[str]
    weights: dict[str, float]
    clitics: list[str]
    fixed_clitic_forms: list[str]


def load_profile(language: str | None, override: str | os.PathLike[str] | None = None) -> Profile:
    """The neutral profile, then the language's own if there is one, then the user's."""
    values = _shipped("profiles", "neutral") | _shipped("profiles", language)
    if override is not None:
        values |= _users(override, values)
    if isinstance(values["weights"], str):
        values["weights"] = _shipped("weights", values["weights"])
    return Profile(**values)


def _shipped(folder: str, name: str | None) -> Header:
    paths = [path for path in (_HERE / folder).glob("*.toml") if path.stem == name]
    return tomllib.loads(paths[0].read_text("utf-8")) if paths else {}


def _users(path: str | os.PathLike[str], defaults: Header) -> Header:
    try:
        values = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}") from None
    for key, value in values.items():
        if key not in defaults:
            raise InputError(f"{path}: unknown key {key}. The keys are {', '.join(defaults)}.")
        if isinstance(value, list):
            valid = isinstance(defaults[key], list) and all(isinstance(v, str) for v in value)
        elif key == "weights" and isinstance(value, dict):
            known = _shipped("weights", "et")  # Has every feature.
            valid = all(name in known and isinstance(w, int | float) for name, w in value.items())
        elif key == "weights":
            valid = bool(_shipped("weights", value))
        elif key == "verb_position":
            valid = value in ("first", "last")
        else:
            valid = type(value) is type(defaults[key])
        if not valid:
            raise InputError(f"{path}: {key} has a wrong value. See the profiles that senta ships.")
        if isinstance(value, list):
            values[key] = [normalise(word, lowercase=True) for word in value]
    return values
