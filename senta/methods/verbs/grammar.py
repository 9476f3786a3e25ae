"""The papers' step 2: verbs become lemmas, other words keep their form, and tags give roles."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from senta._core.arrays import Ids, Indices, Integers, Mask, Records, Totals
from senta._core.layout import ROLE
from senta._core.linker import Trait
from senta._core.vocabulary import field
from senta.corpus.corpus import LEMMA, NO_LEMMA, Corpus, lemmas_in
from senta.corpus.strings import Attribute, Lines, as_lines, commonest
from senta.errors import InputError
from senta.methods.verbs.clitics import HostVocabulary, ending_in, without_clitic
from senta.methods.verbs.profile import Profile
from senta.tagging.tags import UPOS, Tags


@dataclass(frozen=True, eq=False)
class Grammar(Tags):
    """Arrays by type. Word ids count from 1 in `words`, which holds forms and lemmas alike."""

    corpus: Corpus
    profile: Profile
    vocabulary: HostVocabulary
    form: Ids  # Without a clitic.
    lemma: Ids  # Of verbs; other types have their form here.

    @classmethod
    def read(cls, corpus: Corpus, profile: Profile, completed: bool = False) -> "Grammar":
        """If `completed`, a type with no UPOS tag takes the one that its lemma usually has, and a
        name is a noun if its spelling mostly is."""
        tags = Tags.required(corpus, "Verb expressions need")
        vocabulary = HostVocabulary(b"\t\n" + corpus.words.lines.data)  # No word holds a tab.
        form = corpus.words.of_type + np.uint32(1)
        grammar = cls(tags.analysis, tags.analyses, corpus, profile, vocabulary, form, form.copy())
        if completed:
            grammar._complete_tags()
            grammar._restore_nouns()
        grammar._drop_clitics()
        grammar._read_verb_lemmas()
        return grammar

    def _complete_tags(self) -> None:
        is_known, counts = self.tagged(*UPOS), self.corpus.type_counts
        if is_known.all():
            return
        lemmas = Attribute.of(self.corpus.field(LEMMA))
        known, usual = np.flatnonzero(is_known), np.full(len(lemmas.values), -1)
        usual_types = known[commonest(lemmas.of_type[known], counts[known])]
        usual[lemmas.of_type[usual_types]] = self.analysis[usual_types]
        missing = lemmas.values.find(as_lines(NO_LEMMA))
        usual[missing[missing >= 0]] = -1
        guessed = ~is_known & (usual[lemmas.of_type] >= 0)
        self.analysis[guessed] = len(self.analyses) + usual[lemmas.of_type[guessed]]
        self.analyses.extend([(tag, frozenset()) for tag, _ in self.analyses])

    def _restore_nouns(self) -> None:
        """A capital often makes a tagger take a noun for a name."""
        names = self.tagged("PROPN")
        as_noun, as_name = (self.total(self.form * types) for types in (self.tagged("NOUN"), names))
        self.retag(names & (as_noun >= as_name)[self.form], "NOUN")

    def _drop_clitics(self) -> None:
        profile, words = self.profile, self.corpus.words
        # A listed word is meant as it is spelt: `isegi` is not `ise`.
        listed = profile.fixed_clitic_forms + profile.ignored_adverbs + profile.clause_words
        may_have_one = np.isin(words.of_type, ending_in(words.lines, profile.clitics))
        types = np.flatnonzero(may_have_one & ~self.among(self.form, listed + profile.pronouns))
        forms = words.lines.take(words.of_type[types]).tolist()
        lemmas = self._lemmas(types).lower().split("\n")[:-1]
        hosts = (
            form if lemma in NO_LEMMA else without_clitic(form, lemma, profile.clitics)
            for form, lemma in zip(forms, lemmas, strict=True)
        )
        spelt = self.form[types]
        self.form[types] = self.lemma[types] = self.vocabulary.spellings.add(as_lines(hosts))
        # A spelling that some type keeps, like the adverb `teadagi`, still means itself.
        gone = ~np.isin(spelt, self.form)
        pairs = zip(spelt[gone].tolist(), self.form[types[gone]].tolist(), strict=True)
        self.vocabulary.hosts = dict(pairs)

    def _lemmas(self, types: Indices) -> str:
        """As lines, spelt as the corpus's words are."""
        text = lemmas_in(self.corpus.types.take(types), self.corpus.settings.language)
        for mark in self.profile.lemma_marks:
            text = text.replace(mark, "")
        return self.corpus.settings.normalise(text)

    def _read_verb_lemmas(self) -> None:
        verbs = np.flatnonzero(self.tagged("VERB", "AUX"))
        if len(verbs) and not field(self.corpus.types.take(verbs).data, LEMMA).strip():
            raise InputError(
                "Verb expressions need lemmas, and this corpus has none. Name their column with "
                "--columns, or use a tagger that gives them."
            )
        self.lemma[verbs] = self.add_lemmas(verbs)

    def add_lemmas(self, types: Indices) -> Ids:
        """Their lemmas as words. A type with no lemma keeps its form."""
        lemmas = self.vocabulary.spellings.add(self._lemmas(types).encode())
        is_missing = np.isin(lemmas, self.vocabulary.find(as_lines(NO_LEMMA)))
        return np.where(is_missing, self.form[types], lemmas)

    @property
    def words(self) -> Lines:
        return self.vocabulary.lines

    def among(self, ids: Integers, words: Iterable[str]) -> Mask:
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
        return allowed & ~self.is_ignored

    @cached_property
    def is_ignored(self) -> Mask:
        listed = self.among(self.form, self.profile.ignored_adverbs)
        return self.marked("Abbr=Yes") | listed | self.ends_clause

    def roles(self, partner: Ids, in_clause: bool = True) -> Records:
        """The table that linker.pxd reads, given each type's word as a partner, or 0."""
        roles = np.zeros(len(partner) + 1, ROLE)  # One spare, so that it is never empty.
        roles["verb"][:-1], roles["partner"][:-1] = self.lemma * self.is_verb, partner
        roles["traits"][:-1] = (self.ends_clause & in_clause) * Trait.BOUNDARY
        return roles

    def commonest_form(self, types: Mask) -> int:
        """0 if there is none."""
        uses = self.total(self.form * types)
        uses[0] = 0
        return int(np.argmax(uses))

    def total(self, ids: Ids) -> Totals:
        """How many tokens have each word id."""
        return np.bincount(ids, self.corpus.type_counts, len(self.words)).astype(np.int64)
