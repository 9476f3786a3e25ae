"""The words that headwords show, which are not always those that phrases have."""

import numpy as np

from senta._core.arrays import Ids, Mask, Records
from senta._core.linker import Trait
from senta._core.phrases import interleave
from senta._core.vocabulary import letter_profile
from senta.corpus.languages import language_data
from senta.corpus.strings import Lines, as_lines, commonest
from senta.methods.verbs.grammar import Grammar

_NEARLY_ALWAYS = 0.9
_VOWELS = tuple("aeiouyhàâéèêîïôœ")  # Before which a reflexive is elided.


class Spellings:
    """The grammar's words keep their numbers, and others are numbered after them."""

    def __init__(self, grammar: Grammar, roles: Records) -> None:
        self._grammar, self._roles = grammar, roles[:-1]
        self._parts, self._size = [grammar.words.data], len(grammar.words)
        self.has_elision = bool(language_data(grammar.corpus.settings.language).elided)

    def lines(self) -> Lines:
        return Lines(b"".join(self._parts))

    def _add(self, lines: Lines) -> Ids:
        self._parts.append(lines.data)
        self._size += len(lines)
        return np.arange(self._size - len(lines), self._size, dtype=np.uint32)

    def number(self, word: str) -> int:
        return int(self._add(Lines(as_lines([word])))[0])

    def joined(self, firsts: Ids, seconds: Ids) -> Ids:
        """Each two of the grammar's words as one."""
        halves = [self._grammar.words.take(words).data for words in (firsts, seconds)]
        return self._add(Lines(interleave(halves, [b"", b"", b"\n"])))

    def as_written(self, words: Ids) -> Ids:
        """With the capital of a noun that nearly always has one, as in German."""
        grammar, corpus = self._grammar, self._grammar.corpus
        is_wanted = np.zeros(len(grammar.words), bool)
        is_wanted[words] = True
        has_no_clitic = grammar.form == corpus.words.of_type + 1
        nouns = is_wanted[grammar.form] & (self._roles["traits"] & Trait.NOUN > 0) & has_no_clitic
        capitalised = np.zeros(len(nouns), bool)
        capitalised[nouns] = letter_profile(corpus.forms.take(np.flatnonzero(nouns)).data)[2]
        uses, with_capital = (grammar.total(grammar.form * types) for types in (nouns, capitalised))
        types = np.flatnonzero(capitalised & (with_capital > _NEARLY_ALWAYS * uses)[grammar.form])
        types = types[commonest(grammar.form[types], corpus.type_counts[types])]
        written = np.arange(len(is_wanted), dtype=np.uint32)
        written[grammar.form[types]] = self._add(corpus.forms.take(types))
        return written[words]

    def reflexives(self, spellings: Ids, verbs: Ids) -> Ids:
        """As each stands just before its verb: `s'est trouvé` is cited as `se trouver`."""
        grammar = self._grammar
        if grammar.profile.reflexive:
            return np.full(len(verbs), self.number(grammar.profile.reflexive), np.uint32)
        distinct = np.unique(spellings)
        is_short = np.array([grammar.words[word].endswith("'") for word in distinct], bool)
        if is_short.all() or not is_short.any():
            return spellings
        short, full = (self._commonest_of(distinct[which]) for which in (is_short, ~is_short))
        lemmas = grammar.words.take(verbs).tolist()
        return np.array([short if v.startswith(_VOWELS) else full for v in lemmas], np.uint32)

    def _commonest_of(self, words: Ids) -> int:
        types: Mask = np.isin(self._grammar.form, words)
        return self._grammar.commonest_form(types)
