"""The papers' step 2: verbs become lemmas, other words keep their form, and tags give roles."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from senta._core.layout import ROLE, Array, Ids, Mask
from senta._core.vocabulary import Vocabulary, field
from senta.corpus.corpus import FEATURES, LEMMA, Corpus
from senta.corpus.strings import Column, Lines, as_lines, normalise
from senta.errors import InputError
from senta.tagging import vabamorf
from senta.verbs.profile import Profile
from senta.verbs.settings import UPOS

_ALIASES = {"CONJ": "CCONJ"}  # From version 1 of Universal Dependencies.
_NO_LEMMA = b"\n_\n<unknown>\n"  # The last is TreeTagger's.
_LEMMA_SET = re.compile(r"(?m)^\|([^|\n]*).*")  # Korp's `|first|second|`.


@dataclass(frozen=True, eq=False)
class Grammar:
    """Arrays by type. Word ids count from 1 in `words`, which holds forms and lemmas alike."""

    corpus: Corpus
    profile: Profile
    vocabulary: Vocabulary
    form: Ids
    lemma: Ids  # Of verbs; other types have their form here.
    analysis: Array  # An index into `analyses`.
    analyses: list[tuple[str, frozenset[str]]]  # A UPOS tag and its features.

    @classmethod
    def of(cls, corpus: Corpus, profile: Profile) -> "Grammar":
        _check_tagged(corpus)
        vocabulary = Vocabulary(b"\t\n" + corpus.words.lines.data)  # No word holds a tab.
        form = corpus.words.of_type + np.uint32(1)
        features = Column.of(corpus.field(FEATURES))
        pairs = corpus.tags.of_type.astype(np.int64) * len(features.values) + features.of_type
        pairs, analysis = np.unique(pairs, return_inverse=True)
        tags, feature_lists = corpus.tags.lines.tolist(), features.lines.tolist()
        # X is a tag in both sets, so the set is decided for the whole corpus.
        by_vabamorf = corpus.settings.language == "et" and set(tags) & set(UPOS) <= {"X"}
        analyses = [
            _universal(tags[tag], feature_lists[listed], by_vabamorf)
            for tag, listed in zip(*np.divmod(pairs, len(feature_lists) or 1), strict=True)
        ]
        grammar = cls(corpus, profile, vocabulary, form, form.copy(), analysis, analyses)
        grammar._read_verb_lemmas()
        if 2 * corpus.type_counts[grammar.tagged(*UPOS)].sum() < len(corpus):
            raise InputError(
                f"The corpus's tags ({', '.join(tags[:5])}) are not Universal Dependencies' UPOS. "
                "Name the UPOS column with --columns, pass --language et for Vabamorf's tags, or "
                "tag the plain text with --tagger."
            )
        return grammar

    def _read_verb_lemmas(self) -> None:
        """A verb with no lemma keeps its form."""
        verbs = np.flatnonzero(self.tagged("VERB", "AUX"))
        text = field(self.corpus.types.take(verbs).data, LEMMA).decode()
        if len(verbs) and not text.strip():
            raise InputError(
                "Verb expressions need lemmas, and this corpus has none. Name their column with "
                "--columns, or use a tagger that gives them."
            )
        text = _LEMMA_SET.sub(r"\1", text)
        text = text.translate(dict.fromkeys(map(ord, self.profile.lemma_marks)))
        lemmas = self.vocabulary.add(normalise(text, self.corpus.settings.lowercase).encode())
        given = ~np.isin(lemmas, self.vocabulary.find(_NO_LEMMA))
        self.lemma[verbs[given]] = lemmas[given]

    @cached_property
    def words(self) -> Lines:
        return Lines(self.vocabulary.lines())

    def tagged(self, *tags: str) -> Mask:
        return np.array([tag in tags for tag, _ in self.analyses], bool)[self.analysis]

    def marked(self, *features: str) -> Mask:
        found = [not listed.isdisjoint(features) for _, listed in self.analyses]
        return np.array(found, bool)[self.analysis]

    def among(self, ids: Ids, words: Iterable[str]) -> Mask:
        """The profile's words are in lower case; a corpus that keeps case also capitalises them."""
        listed = self.vocabulary.find(as_lines(w for word in words for w in (word, word.title())))
        return np.isin(ids, listed)

    @cached_property
    def is_verb(self) -> Mask:
        verbs = self.tagged("VERB", "AUX") if self.profile.aux_is_verb else self.tagged("VERB")
        return verbs & self.corpus.is_word & ~self.among(self.lemma, self.profile.negators)

    @cached_property
    def key(self) -> Ids:
        """The lemma of a verb, and the form of any other word."""
        return np.where(self.is_verb, self.lemma, self.form)

    @cached_property
    def is_reflexive(self) -> Mask:
        marked = self.marked("Reflex=Yes") & ~self.marked("Poss=Yes", "Case=Nom")
        return self.tagged("PRON", "DET") & (marked | self.among(self.form, self.profile.pronouns))

    @cached_property
    def ends_clause(self) -> Mask:
        listed = self.among(self.form, self.profile.clause_words)
        return self.tagged("PUNCT", "CCONJ", "SCONJ") | ~self.corpus.is_word | listed

    def is_partner(self, tags: Iterable[str]) -> Mask:
        tags = set(tags)
        allowed = self.tagged(*tags - {"PRON", "VERB"}) & ~self.is_verb
        if "PRON" in tags:
            allowed |= self.is_reflexive
        if "VERB" in tags:
            forms = ("Inf", "Sup", "Conv", "Part", "Ger")
            allowed |= self.is_verb & self.marked(*(f"VerbForm={form}" for form in forms))
        return allowed & ~self.ends_clause & ~self.among(self.form, self.profile.ignored_adverbs)

    def roles(self, partner: Ids, in_clause: bool = True) -> Array:
        """The table that links.pxd reads, given each type's word as a partner, or 0."""
        roles = np.zeros(len(partner) + 1, ROLE)  # One spare, so that it is never empty.
        roles["verb"][:-1], roles["partner"][:-1] = self.lemma * self.is_verb, partner
        roles["ends_clause"][:-1] = self.ends_clause & in_clause
        return roles

    def total(self, ids: Ids) -> Array:
        """How many tokens have each word id."""
        return np.bincount(ids, self.corpus.type_counts, len(self.vocabulary)).astype(np.int64)


def _universal(tag: str, features: str, by_vabamorf: bool) -> tuple[str, frozenset[str]]:
    if by_vabamorf:
        tag, features = vabamorf.universal(tag) or (tag, features)
    return _ALIASES.get(tag, tag), frozenset(features.split("|"))


def _check_tagged(corpus: Corpus) -> None:
    if corpus.is_tagged.all():
        return
    by_document = np.logical_or.reduceat(
        corpus.is_tagged[corpus.tokens], corpus.document_starts[:-1].astype(np.intp)
    )
    if not by_document.any():
        raise InputError(
            "Verb expressions need part-of-speech tags, and this corpus has none. For Estonian "
            'pass --language et (pip install ".[et]"). For another language name a spaCy '
            'pipeline, as in --tagger en_core_web_sm (pip install ".[spacy]"), or give CoNLL-U.'
        )
    if not by_document.all():
        raise InputError(
            f"{corpus.document_names[int(by_document.argmin())]} has no part-of-speech tags, but "
            "the rest of the corpus has. Leave it out, or tag it first with senta index."
        )
