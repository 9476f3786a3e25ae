"""What is particular to a language, as data."""

import os
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import orjson

from senta.corpus.migrations import Header
from senta.corpus.strings import normalise
from senta.errors import InputError
from senta.sources.files import read_text

_HERE = Path(__file__).parent
WEIGHTS_FOLDER = _HERE / "weights"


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
    weights: str | dict[str, float]
    clitics: list[str]
    fixed_clitic_forms: list[str]
    separable_verbs: str
    articles: list[str]
    contractions: dict[str, str]
    possessive: str
    reflexive: str


def load_profile(language: str | None, override: str | os.PathLike[str] | None = None) -> Profile:
    """The neutral profile, then the language's own if there is one, then the user's."""
    values = _shipped("neutral") | _shipped(language)
    if override is not None:
        values |= _users(override, values)
    return Profile(**values)


def _shipped(name: str | None) -> Header:
    paths = [path for path in (_HERE / "profiles").glob("*.toml") if path.stem == name]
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
            _check_features(path, value)
            valid = all(isinstance(weight, int | float) for weight in value.values())
        elif key == "weights":
            valid = value in [path.stem for path in WEIGHTS_FOLDER.glob("*.json")]
        elif key == "verb_position":
            valid = value in ("first", "last")
        elif key == "separable_verbs":
            valid = value in ("yes", "no", "auto")
        elif key == "contractions":
            valid = isinstance(value, dict) and all(_is_words(text) for text in value.values())
        elif key in ("possessive", "reflexive"):
            valid = value == "" or _is_words(value)
        else:
            valid = type(value) is type(defaults[key])
        if not valid:
            raise InputError(f"{path}: {key} has a wrong value. See the profiles that senta ships.")
        if isinstance(value, list):
            values[key] = [normalise(word, lowercase=True) for word in value]
    return values


def _check_features(path: str | os.PathLike[str], names: Iterable[str]) -> None:
    known = orjson.loads((WEIGHTS_FOLDER / "neutral.json").read_bytes())["syntax"]["weights"]
    if unknown := sorted({*names} - {*known}):
        raise InputError(
            f"{path}: weights names {unknown[0]}, which is no feature. The features are "
            f"{', '.join(known)}."
        )


def _is_words(text: object) -> bool:
    return isinstance(text, str) and text.isprintable() and bool(text.strip())
