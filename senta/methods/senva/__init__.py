"""The papers' SENVA: SENTA with a verb filter at each distance, combined in citation form."""

import os
from dataclasses import dataclass
from typing import ClassVar

from senta._core.arrays import Ids
from senta._core.linker import Linker
from senta.corpus.corpus import Corpus
from senta.engine.explain import Explanation
from senta.methods.base import Patterns, Search
from senta.methods.senva import layouts
from senta.methods.senva.explain import SenvaExplainer
from senta.methods.verbs.method import VerbMethod
from senta.methods.verbs.profile import Profile
from senta.methods.verbs.search import REACH, VerbSearch, renumbered
from senta.ranking.lexicon import Lexicon
from senta.ranking.rank import Candidates
from senta.runtime.resources import Resources
from senta.table import Column

# It is a fixed baseline, so a profile that ships for another language must not change its lists.
_PROFILED_LANGUAGES = ("de", "en", "et")


@dataclass(frozen=True, kw_only=True)
class Senva(VerbMethod):
    name: ClassVar[str] = "senva"
    most_words: ClassVar[int] = 6
    default_size: ClassVar[int] = 3

    def profile_for(self, language: str | None, override: str | os.PathLike[str] | None) -> Profile:
        return super().profile_for(language if language in _PROFILED_LANGUAGES else None, override)

    def columns(self, lexicon: Lexicon | None) -> tuple[Column, ...]:
        return *super().columns(lexicon), Column("distances", "u1", is_set=True)

    def on(self, corpus: Corpus) -> Search:
        return SenvaSearch(self, corpus)


class SenvaSearch(VerbSearch):
    counts_whole_uses = False
    _explainer: SenvaExplainer | None = None

    def partner_words(self) -> Ids:
        grammar = self.grammar
        return grammar.key * (grammar.is_verb | grammar.is_partner(self.method.partners))

    def linker(self, patterns: Patterns, overlap: bool, resources: Resources) -> Linker:
        """As evidence, its n-grams may cross a comma."""
        roles = self.grammar.roles(self.grammar.key, in_clause=not overlap)
        return Linker(self.type_text(resources), renumbered(roles, patterns.ids(self.words)), REACH)

    def find(self, resources: Resources, for_refit: bool) -> Candidates:
        resources.store.require(4 * len(self.corpus), "Searching this corpus")
        return Candidates([layouts.find(self.grammar, self.method, resources)])

    def verdict(self, phrase: str, ids: Ids, resources: Resources) -> Explanation:
        self._explainer = self._explainer or SenvaExplainer(self.grammar, self.method, resources)
        return self._explainer.explain(phrase, ids)
