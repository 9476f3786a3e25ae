"""From a corpus to ranked entries, and back to their uses."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np

from senta._core.arrays import Ids, Indices, Records
from senta._core.linker import Linker, Trait
from senta.corpus.corpus import Corpus
from senta.corpus.strings import Lines, as_lines
from senta.engine.explain import Explanation
from senta.methods.base import Describer, Members, Patterns
from senta.methods.linked import complements, counting, explain, fusion
from senta.methods.linked.entries import Entries
from senta.methods.linked.features import features_of
from senta.methods.linked.frames import Job
from senta.methods.linked.method import KeyedPatterns, LinkedMethod
from senta.methods.linked.pooling import Pooling
from senta.methods.linked.scoring import log_odds
from senta.methods.linked.text import LinkedText, Trees
from senta.methods.linked.traits import WordOrder
from senta.methods.verbs.method import KINDS
from senta.methods.verbs.search import VerbSearch, renumbered
from senta.ranking import scores
from senta.ranking.rank import Candidates
from senta.runtime.resources import Resources
from senta.runtime.runners import resilient
from senta.table import UnitTable

_BYTES_PER_CANDIDATE = 1600  # Mostly its features.


class _Prepared(NamedTuple):
    text: LinkedText  # With fused verbs split.
    fusions: fusion.Fusions
    verb_counts: Ids  # By word.


class LinkedSearch(VerbSearch):
    method: LinkedMethod
    counts_whole_uses = True
    why_unlinked: ClassVar[str]  # For `explain`: why words that stand near are not counted.
    _prepared: _Prepared | None = None

    def __init__(self, method: LinkedMethod, corpus: Corpus) -> None:
        super().__init__(method, corpus, completes_tags=method.pools)
        pooling = self.pooling() if method.pools else Pooling.none(self.grammar, method.partners)
        self._roles, self.keys = pooling.roles, pooling.keys
        self.words = self.grammar.words

    @abstractmethod
    def pooling(self) -> Pooling:
        """Which types are verbs, and which are partners."""

    @property
    def trees(self) -> Trees | None:
        return None

    @cached_property
    def order(self) -> WordOrder:
        return WordOrder.of(self.grammar, self._roles)

    @property
    def copies(self) -> int:
        """Where every sentence is frequent, so is every set of words in it."""
        return self.corpus.usual_repeats

    def partner_words(self) -> Ids:
        words: Ids = self._roles["partner"][:-1]
        return words

    def verb_words(self) -> Ids:
        words: Ids = self._roles["verb"][:-1]
        return words

    def _unsplit_text(self, resources: Resources) -> LinkedText:
        starts = self.corpus.sentence_starts, self.corpus.document_starts
        return LinkedText(
            self.type_text(resources), self._roles, self.trees, len(self.words), *starts
        )

    def prepare(self, resources: Resources) -> None:
        self._counted(resources)

    def _counted(self, resources: Resources) -> _Prepared:
        if self._prepared is None:
            text, separable = self._unsplit_text(resources), self.method.profile.separable_verbs
            fusions = fusion.attested(text, self.words, separable)
            text = text.with_roles(fusion.split(text.roles, fusions))
            verb_counts = self.grammar.total(text.roles["verb"][:-1]).astype(np.uint32)
            verb_counts[0] = 0
            self._prepared = _Prepared(text, fusions, verb_counts)
            self.fused.update({lemma: parts for lemma, *parts in fusions.tolist()})
        return self._prepared

    def job(self, resources: Resources) -> Job:
        self.prepare(resources)
        text, _, verb_counts = self._counted(resources)
        return Job(text, verb_counts, self.order, self.method.min_count, self.method.max_size)

    def find(self, resources: Resources, for_refit: bool) -> Candidates:
        job = self.job(resources)
        counts = resilient(lambda: counting.count(job, resources))
        expressions, size = counts.expressions, len(counts.expressions)
        resources.store.require(size * _BYTES_PER_CANDIDATE, f"Ranking {size:,} candidates")
        together = counting.together(job.text, counts, resources)
        features = features_of(counts, together, job, self.grammar)
        entries = Entries(expressions, job.text.roles, self._counted(resources).fusions)
        kinds = entries.kinds(features)
        rows, texts = self._rows(expressions, entries, kinds, together)
        rows["score"] = log_odds(features, kinds, self.method.profile.weights, self.method.name)
        if self.method.kinds != KINDS:
            is_wanted = np.isin(KINDS, self.method.kinds)[kinds]
            rows, features = rows[is_wanted], {k: v[is_wanted] for k, v in features.items()}
        return Candidates([rows], features, scores.strongest_first, texts)

    def _rows(
        self, expressions: Records, entries: Entries, kinds: Indices, together: Ids
    ) -> tuple[Records, Lines]:
        """And the lines of their text columns: the kinds, the headwords, and the keys."""
        method, width, verbs = self.method, self.method.max_size - 1, expressions["verb"]
        rows = method.cited(verbs, entries.spellings[:, :width])
        count = rows["count"] = expressions["count"]
        rows["documents"] = expressions["portrait"]["documents"]
        sub_counts = expressions["shorter"].sum(1, np.int64) + together
        rows["ne"] = count * np.bitwise_count(rows["shape"]).astype(float) / sub_counts
        rows["me"] = count * rows["ne"] / len(self.corpus)
        rows["prefix"] = entries.is_prefix @ np.arange(1, entries.is_prefix.shape[1] + 1)

        pooled = np.flatnonzero((entries.keys != entries.spellings).any(1))
        keyed = UnitTable(method.cited(verbs[pooled], entries.keys[pooled, :width]), self.words)
        rows["kind"] = 1 + kinds
        rows["headword"] = 1 + len(KINDS) + np.arange(len(rows))
        rows["keys"][pooled] = 1 + len(KINDS) + len(rows) + np.arange(len(pooled))
        headwords = entries.headwords(self.grammar, self.order, kinds)
        return rows, Lines(as_lines(KINDS) + headwords.data + keyed.phrases(space=b"\t").data)

    def linker(self, patterns: Patterns, overlap: bool, resources: Resources) -> Linker:
        """As evidence, the text is read as it was counted. To annotate, as the list's own was."""
        text = self._counted(resources).text if overlap else self._unsplit_text(resources)
        roles = renumbered(text.roles, ids := patterns.ids(self.words))
        if isinstance(patterns, KeyedPatterns) and not overlap:
            key = patterns.keys[ids[roles["spelling"]]]
            # Which pronouns are partners is learnt from a corpus, and one sentence cannot tell.
            may_be = (text.roles["partner"] > 0) | (roles["traits"] & Trait.PRONOUN > 0)
            is_listed = (key > 0) & may_be & (roles["only_with"] == 0)
            roles["partner"][is_listed] = key[is_listed]
            fusion.split_as_listed(roles, text.roles["verb"], self.words, patterns)
        return text.with_roles(roles).linker

    def verdict(self, phrase: str, ids: Ids, resources: Resources) -> Explanation:
        return explain.verdict(self, self.job(resources), phrase, ids, resources)

    def cite(self, ids: Ids) -> str:
        """A verb, ids[0], and its partners' keys, each in its commonest spelling."""
        partners = [self._commonest_spelling(key) for key in ids[1:]]
        verb = self.words[ids[0]]
        return " ".join([verb, *partners] if self.method.verb_is_first else [*partners, verb])

    def _commonest_spelling(self, key: int) -> str:
        roles = self._roles[:-1]
        uses = self.grammar.total(roles["spelling"] * (roles["partner"] == key))
        return self.words[1 + int(np.argmax(uses[1:]))] if uses[1:].any() else self.words[key]

    def is_of_a_wanted_kind(self, ids: Ids, resources: Resources) -> bool:
        """A kind depends on the habits of words in the whole corpus, so this repeats the search."""
        verbs, partners = self.method.parts(self.find(resources, False).parts[0][:])
        has_each = [(self.keys[partners] == key).any(1) for key in ids[1:]]
        has_no_more = np.count_nonzero(partners, axis=1) == len(ids) - 1
        return bool(np.logical_and.reduce([verbs == ids[0], has_no_more, *has_each]).any())

    def head_of(self, members: Members) -> str:
        return self.words[self.verb_first(members)[0]]

    def complements(self, heads: Sequence[str], resources: Resources) -> Describer:
        job = self.job(resources)
        return complements.governed(job, self.grammar, self.keys, self.word_ids(heads))
