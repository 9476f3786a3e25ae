"""What lifts or sinks one unit, in words."""

from math import exp

import numpy as np

from senta._core import mates
from senta._core.arrays import Records, Shapes, Singles
from senta.methods.context.describing import Describer, Listed, mates_in, places
from senta.methods.context.profiles import Profiles
from senta.ranking.scores import LIKELY_LOG_ODDS
from senta.table import has_gap

_WORTH_TELLING = 0.4  # Log odds.
_MOST_REASONS = 3


def their_mates(units: Listed, row: int, profiles: Profiles) -> Singles:
    """Those of one unit, as `describing.score` finds them for all."""
    same_shape = np.flatnonzero(units.shapes == units.shapes[row])
    differs = units.words[same_shape] != units.words[row]
    by_role = []
    for role in range(mates.ROLE_COUNT):
        place = places(units.shapes[row : row + 1], role)[0]
        in_frame = same_shape[~np.delete(differs, place, 1).any(1)]
        by_role.append(mates_in(units.take(in_frame), profiles, role)[in_frame == row])
    return np.stack(by_role, 1)


def effects(describer: Describer, features: Records, shapes: Shapes) -> dict[str, float]:
    """How far the log odds would fall if each group of features were as usual."""
    is_gapped = has_gap(shapes)[0]
    usual = (describer.gapped if is_gapped else describer.contiguous).means.view(features.dtype)
    own = describer.log_odds(features, shapes)[0]
    falls = {}
    for name, words in _in_words(features[0]).items():
        changed = features.copy()
        changed[name] = usual[name]
        falls[words] = own - describer.log_odds(changed, shapes)[0]
    return falls


def in_words(log_odds: float, effects: dict[str, float]) -> str:
    """A line on the score, and one each on what lifts and what sinks it."""
    verdict = "likely" if log_odds >= LIKELY_LOG_ODDS else "not likely"
    lines = [f"score {1 / (1 + exp(min(-log_odds, 99))):.3g} by the shipped weights, so {verdict}."]
    for heading, sign in (("Lifted by", 1), ("Sunk by", -1)):
        strongest = sorted(effects, key=lambda reason: -sign * effects[reason])[:_MOST_REASONS]
        if reasons := [reason for reason in strongest if sign * effects[reason] >= _WORTH_TELLING]:
            lines.append(f"  {heading}: {'; '.join(reasons)}.")
    return "\n".join(lines)


def _in_words(unit: np.void) -> dict[str, str]:
    """By the fields of Features in _core/features.pxd."""
    times_chance = exp(unit["attraction"]["least_pmi"])
    slices = exp(unit["spread"].real)  # Cython shows a struct of two floats as a complex number.
    between_marks = unit["alone"]["between_marks"]
    first, last = (exp(unit["freedom"][role]["number"]) - 1 for role in ("of_first", "of_last"))
    return {
        "frequency": "how often it is used",
        "length": "its length",
        "spread": f"its spread (over {slices:.0f} of the corpus's 128 parts)",
        "attraction": f"how its words attract each other ({times_chance:,.1f} times chance)",
        "before": f"what stands before it ({_company(unit['before'])})",
        "after": f"what stands after it ({_company(unit['after'])})",
        "alone": f"how often it stands between punctuation marks ({between_marks:.0%})",
        "words": "the kind of words that it begins and ends with",
        "freedom": (
            f"how freely like words replace its own ({first:,.0f} other units differ "
            f"in the first word alone, and {last:,.0f} in the last)"
        ),
        "gap": f"what fills its gap ({_company(unit['gap'])})",
    }


def _company(side: np.void) -> str:
    company = side["company"]
    return (
        f"punctuation in {company['at_mark']:.0%} of uses, one word in {company['commonest']:.0%}"
    )
