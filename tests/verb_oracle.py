"""The methods clause and syntax, written for clarity and with no regard for speed.

The two differ only in which tokens are linked to a verb, and in which sets of links are whole.
"""

from collections import Counter, defaultdict
from fractions import Fraction
from itertools import combinations
from statistics import fmean
from typing import NamedTuple

CLAUSE_REACH, TREE_REACH = 8, 15
SUBJECTS = {"nsubj", "nsubj:pass"}
CORE = SUBJECTS | {"obj"}
NO_PART = {"punct", "conj", "mark", "det", "nmod:poss", "aux", "cop"}
TO_A_PART = {"acl", "amod", "compound", "aux"}
MODIFYING = {"amod", "compound", "nmod"}
NOMINAL = {"NOUN", "PROPN", "PRON"}
NOUN_PHRASE = NOMINAL | {"DET", "ADJ", "NUM"}
BOUNDARIES = {"PUNCT", "CCONJ", "SCONJ"}


class Token(NamedTuple):
    tag: str
    verb: str | None = None  # Its lemma, if it can head an expression.
    key: str | None = None  # What it counts as, if it can be a partner.
    prefix: str | None = None  # The partner that is written together with this verb.
    form: str | None = None  # Its VerbForm.
    head: int | None = None  # A place in its sentence.
    label: str = "dep"


class Link(NamedTuple):
    key: str
    place: int
    needs: frozenset = frozenset()  # The places without which it is a fragment.


class Row(NamedTuple):
    count: int
    documents: int
    ne: float
    me: float


def strangers(places):
    return max(places) - min(places) + 1 - len(places)


class Clause:
    @staticmethod
    def links(tokens, v):
        """Two tokens are linked when each is the other's nearest of its word in the clause."""

        def nearest(to, role, word):
            places = [
                p
                for p, token in enumerate(tokens)
                if getattr(token, role) == word and 0 < abs(p - to) <= CLAUSE_REACH
                if not BOUNDARIES & {t.tag for t in tokens[min(p, to) : max(p, to)]}
            ]
            return min(places, key=lambda p: (abs(p - to), p), default=None)

        return [
            Link(token.key, p)
            for p, token in enumerate(tokens)
            if token.key and nearest(v, "key", token.key) == p
            if nearest(p, "verb", tokens[v].verb) == v
        ]

    @staticmethod
    def is_whole(links):
        return len(links) < 3 or strangers([link.place for link in links]) <= 2


class Syntax:
    @staticmethod
    def links(tokens, v):
        near = [p for p in range(len(tokens)) if 0 < abs(p - v) <= TREE_REACH]
        verb = tokens[v]
        head = verb.head if verb.head in near else None

        def below(place, labels=None):
            """In a cycle, the verb's own head is nobody's dependent."""
            dependents = (p for p in near if tokens[p].head == place and p not in (place, head))
            return [p for p in dependents if labels is None or tokens[p].label in labels]

        def markers(place):
            infinitival = [p for p in below(place, {"mark"}) if tokens[p].tag in ("ADP", "PART")]
            return {*below(place, {"case"}), *infinitival}

        def with_its_dependents(part):
            """Places, each with those that it needs."""
            token, is_core = tokens[part], part != head and tokens[part].label in CORE
            is_verb = token.tag in ("VERB", "AUX")
            yield from ((marker, ()) for marker in markers(part))
            if not (is_verb and token.label == "advcl" and not markers(part)):
                yield part, () if is_core else markers(part)
            if is_verb:
                return
            for p in below(part, MODIFYING):
                if is_core and token.tag not in ("NOUN", "PROPN") and tokens[p].label == "nmod":
                    yield p, ()  # do much of the `work`
                else:
                    yield from ((marker, {part}) for marker in markers(p))
                    yield p, {part, *markers(p)}
            if is_core:
                yield from ((p, ()) for p in below(part, {"conj"}))

        parts, found = [p for p in below(v) if tokens[p].label not in NO_PART], []
        if head is not None:
            if verb.label == "cop":
                parts.append(head)
            elif verb.label in TO_A_PART:
                found.append((head, ()))
            elif verb.label in ("conj", "xcomp") and not below(v, CORE):
                is_passive = verb.label == "xcomp" and verb.form == "Part"
                parts += below(head, SUBJECTS if is_passive else {"nsubj:pass"})
                parts += [p for p in below(head, {"obj"}) if p > v]
        found += [link for part in parts for link in with_its_dependents(part)]
        return [Link(tokens[p].key, p, frozenset(needs)) for p, needs in found if tokens[p].key]

    @staticmethod
    def is_whole(links):
        return all(link.needs <= {other.place for other in links} for link in links)


def leads_on(tokens, places):
    """Whether an adposition at either end governs a word outside, like `of` in `take care of`."""
    first, last = min(places), max(places)
    before, after = tokens[:first][-1:], tokens[last + 1 :][:1]
    if tokens[first].tag == "ADP" and any(token.tag in NOMINAL for token in before):
        return True
    return tokens[last].tag == "ADP" and any(t.tag in NOUN_PHRASE or t.form == "Inf" for t in after)


class Counts:
    """Sets of verb tokens, by expression: a verb and a frozenset of its partners' keys."""

    def __init__(self, method, documents, max_size):
        self.meetings, self.uses = defaultdict(set), defaultdict(set)
        self.side_by_side, self.closed = defaultdict(set), defaultdict(set)
        self.with_any_verb, self.tokens = Counter(), 0
        for d, document in enumerate(documents):
            for s, tokens in enumerate(document):
                self.tokens += len(tokens)
                for v in (v for v, token in enumerate(tokens) if token.verb):
                    self._add(method, tokens, v, (d, s, v), max_size)

    def _add(self, method, tokens, v, where, max_size):
        verb = tokens[v]
        links = method.links(tokens, v) + ([Link(verb.prefix, v)] if verb.prefix else [])
        self.meetings[verb.verb, frozenset()].add(where)
        for chosen in (c for size in range(1, max_size) for c in combinations(links, size)):
            keys, places = frozenset(link.key for link in chosen), [link.place for link in chosen]
            if len(keys) < len(chosen):
                continue
            self.with_any_verb[keys] += where not in self.meetings[verb.verb, keys]
            self.meetings[verb.verb, keys].add(where)
            if method.is_whole(chosen):
                self.uses[verb.verb, keys].add(where)
                if not strangers(places):
                    self.side_by_side[verb.verb, keys].add(where)
                    if not leads_on(tokens, places):
                        self.closed[verb.verb, keys].add(where)

    def row(self, verb, keys):
        uses = self.uses[verb, keys]
        shorter = [len(self.meetings[verb, keys - {key}]) for key in keys]
        ne = len(uses) / fmean([self.with_any_verb[keys], *shorter]) if uses else 0
        return Row(len(uses), len({d for d, _, _ in uses}), ne, ne * len(uses) / self.tokens)

    def stands_alone(self, verb, keys):
        count = len(self.uses[verb, keys])
        share = Fraction(count, min(len(self.meetings[verb, keys - {key}]) for key in keys))
        is_close_knit = 2 * len(self.side_by_side[verb, keys]) > count
        return len(keys) == 1 or share > Fraction(1, 20 if is_close_knit else 4)

    def listed(self, min_count):
        frequent = [words for words, uses in self.uses.items() if len(uses) >= min_count]
        contenders = {words for words in frequent if self.stands_alone(*words)}
        replaced = {
            (verb, keys - {key})
            for verb, keys in contenders
            for key in keys
            if (closed := len(self.closed[verb, keys])) >= 5
            if closed > Fraction(9, 10) * len(self.uses[verb, keys - {key}])
        }
        return {words: self.row(*words) for words in contenders - replaced}
