"""The errors that users can cause, the checks that raise them, and safe message text."""

import importlib
import re
from collections.abc import Collection, Iterable
from numbers import Integral
from types import ModuleType


class SentaError(Exception):
    """Something that the user can put right. The message says what and how."""


class ParameterError(SentaError, ValueError):
    """A parameter is outside its range."""


class InputError(SentaError, ValueError):
    """Input cannot be read. The message names the file and, where there is one, the line."""


class ResourceError(SentaError):
    """Memory, disk space or a cluster does not suffice."""


class MissingExtraError(SentaError, ImportError):
    """An optional library is not installed."""


def printable(text: str) -> str:
    """Control characters in corpus text and file names must not reach a terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", "\ufffd", text)


def check_choices(name: str, values: object, choices: Collection[str]) -> tuple[str, ...]:
    """Some of the choices, in their order, from a list or a string. Letter case is ignored."""
    by_folded = {choice.lower(): choice for choice in choices}
    if isinstance(values, str):
        values = values.replace(",", " ").split()
    if not isinstance(values, Iterable) or not (given := [str(value) for value in values]):
        raise ParameterError(f"{name} must hold some of {', '.join(by_folded.values())}")
    chosen = {check_choice(name, by_folded.get(v.lower(), v), by_folded.values()) for v in given}
    return tuple(choice for choice in by_folded.values() if choice in chosen)


def check_integer(name: str, value: object, low: int, high: int | None = None) -> int:
    is_integer = isinstance(value, Integral) and not isinstance(value, bool)
    number = int(value) if is_integer else low - 1  # type: ignore[call-overload]
    if number < low or (high is not None and number > high):
        span = f"of {low} or more" if high is None else f"from {low} to {high}"
        raise ParameterError(f"{name} must be a whole number {span}, not {value!r}")
    return number


def check_choice(name: str, value: object, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise ParameterError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return value


def require(module: str, extra: str, purpose: str) -> ModuleType:
    """Import an optional library, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f"{purpose} needs {module.partition('.')[0]} ({error}). "
            f'In your clone of senta, run: pip install ".[{extra}]"'
        ) from error
