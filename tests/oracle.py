"""The methods as docs/method.md and docs/verbs.md define them, with no thought for speed.

An n-gram is a tuple of tokens with None for each gap.
"""

import math
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import product

import numpy as np


def has_letter(token):
    return any(map(str.isalnum, token))


def members(gram):
    return [i for i, token in enumerate(gram) if token is not None]


def without(gram, index):
    rest = (*gram[:index], None, *gram[index + 1 :])
    at = members(rest)
    return rest[at[0] : at[-1] + 1]


def count_all(sentences, is_member):
    seen = Counter()
    for sentence in sentences:
        for first in range(len(sentence)):
            for last in range(first, min(first + 11, len(sentence))):
                if is_member(sentence[first]) and is_member(sentence[last]):
                    inside = [
                        (t, None) if is_member(t) else (None,) for t in sentence[first + 1 : last]
                    ]
                    end = (sentence[last],) if last > first else ()
                    seen.update((sentence[first], *middle, *end) for middle in product(*inside))
    return seen


def g_squared(both, a, b, total):
    cells = [
        (both, a * b),
        (a - both, a * (total - b)),
        (b - both, b * (total - a)),
        (total - a - b + both, (total - a) * (total - b)),
    ]
    value = 2 * math.fsum(o * math.log(o * total / e) for o, e in cells if o > 0 and e > 0)
    return value if both * total >= a * b else -value


def association(measure, gram, seen, total):
    """Exact where the measure is a ratio. PMI is given before its logarithm."""
    f, n = seen[gram], len(members(gram))
    splits = [(seen[(gram[i],)], seen[without(gram, i)]) for i in members(gram)]
    if measure == "me":
        return Fraction(f, total) * f / Fraction(sum(rest for _, rest in splits), n)
    if measure == "dice":
        return 2 * f / Fraction(sum(word + rest for word, rest in splits), n)
    if measure == "ll":
        return float(np.float32(math.fsum(g_squared(f, *s, total) for s in splits) / n))
    mean_product = Fraction(sum(word * rest for word, rest in splits), n)
    return f * f / mean_product if measure == "scp" else f * total / mean_product


def candidates(seen, window, max_gap, min_count, passes):
    def is_candidate(gram):
        at = members(gram)
        return (
            len(at) > 1
            and seen[gram] >= min_count
            and any(all(abs(pivot - other) <= window / 2 for other in at) for pivot in at)
            and (max_gap is None or all(b - a - 1 <= max_gap for a, b in zip(at, at[1:])))  # noqa: B905, RUF007
            and passes(gram)
        )

    return list(filter(is_candidate, seen))


def senta(
    sentences, window=10, max_gap=None, max_size=6, min_count=2, measure="me",
    is_member=has_letter, passes=lambda gram: True,
):  # fmt: skip
    """Each elected n-gram's count and association."""
    seen, total = count_all(sentences, is_member), sum(map(len, sentences))
    score = {
        gram: association(measure, gram, seen, total)
        for gram in candidates(seen, window, max_gap, min_count, passes)
    }
    extensions = defaultdict(list)
    for gram in score:
        for i in members(gram):
            extensions[without(gram, i)].append(gram)

    def is_local_maximum(gram):
        subs = [without(gram, i) for i in members(gram)] if len(members(gram)) > 2 else []
        return all(score[gram] > score[longer] for longer in extensions[gram]) and all(
            score[gram] >= association(measure, sub, seen, total) for sub in subs if passes(sub)
        )

    return {
        gram: (seen[gram], score[gram])
        for gram in score
        if len(members(gram)) <= max_size and is_local_maximum(gram)
    }


def sifted(
    sentences, sieve, window=10, max_gap=None, max_size=6, min_count=2, passes=lambda gram: True
):
    """Each candidate's count and fate: hopeless, fragment or listed. No sieve lists them all."""
    seen, total = count_all(sentences, has_letter), sum(map(len, sentences))
    grams = candidates(seen, window, max_gap, min_count, passes)

    def meets_the_rest_too_seldom(gram, i):
        word, rest = seen[(gram[i],)], seen[without(gram, i)]
        least = sieve.least_attraction * sieve.gap_factor ** (gram.count(None) ** 2)
        is_telling = seen[gram] >= sieve.telling_share * min(word, rest)
        return seen[gram] * total < least * rest * word and not is_telling

    def absorbs_the_rest(gram, i):
        is_at_an_end = i in (0, len(gram) - 1)
        if is_at_an_end and seen[(gram[i],)] > sieve.edge_word_ratio * seen[gram]:
            return False
        return seen[gram] >= sieve.fragment_share * seen[without(gram, i)]

    fates = dict.fromkeys(grams, "listed")
    if sieve:
        hopeless = {g for g in grams if any(meets_the_rest_too_seldom(g, i) for i in members(g))}
        for gram in set(grams) - hopeless:
            fates |= {
                without(gram, i): "fragment" for i in members(gram) if absorbs_the_rest(gram, i)
            }
        fates |= dict.fromkeys(hopeless, "hopeless")
    return {gram: (seen[gram], fates[gram]) for gram in grams if len(members(gram)) <= max_size}
