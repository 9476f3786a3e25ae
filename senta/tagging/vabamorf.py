"""Estonian: EstNLTK's Vabamorf, and its tags as Universal Dependencies would have them.

Tags are kept as the Estonian National Corpus writes them (`V.vad`, `S.sg.g`), so that tagged
raw text and that corpus's vertical files share one conversion.
"""

import re
from functools import lru_cache
from types import ModuleType

from senta.corpus.strings import normalise
from senta.errors import require

Reading = tuple[str, str, str]  # The part of speech, the lemma and the label.
_UPOS = {
    "A": "ADJ", "C": "ADJ", "G": "ADJ", "O": "ADJ", "U": "ADJ", "D": "ADV", "X": "ADV",
    "H": "PROPN", "I": "INTJ", "J": "CCONJ", "K": "ADP", "N": "NUM", "P": "PRON", "S": "NOUN",
    "V": "VERB", "Y": "PROPN", "Z": "PUNCT",
}  # fmt: skip
_CASES = {
    "n": "Nom", "g": "Gen", "p": "Par", "ill": "Ill", "adt": "Add", "in": "Ine", "el": "Ela",
    "all": "All", "ad": "Ade", "abl": "Abl", "tr": "Tra", "ter": "Ter", "es": "Ess", "ab": "Abe",
    "kom": "Com",
}  # fmt: skip
_VERB_FORMS = {
    "da": "VerbForm=Inf",
    "des": "VerbForm=Conv",
    "ma": "Case=Ill|VerbForm=Sup",
    "tama": "Case=Ill|VerbForm=Sup",
    "mas": "Case=Ine|VerbForm=Sup",
    "mast": "Case=Ela|VerbForm=Sup",
    "maks": "Case=Tra|VerbForm=Sup",
    "mata": "Case=Abe|VerbForm=Sup",
    "nud": "VerbForm=Part",
    "tud": "VerbForm=Part",
}
_TAG = re.compile(r"([A-Z])(?:\.(.*))?")


def tag(tokens: list[tuple[str, bool]]) -> list[str]:
    # Decomposed letters and soft hyphens would be misanalysed without a warning.
    words = normalise("\n".join(form for form, _ in tokens), lowercase=False).split("\n")
    analysed = analyse([word[:200] or "_" for word in words])
    types, expects_participle = [], False
    for (form, glued), readings in zip(tokens, analysed, strict=True):
        # The readings are in no order. A participle is a verb after olema or ei, else an adjective.
        part, lemma, label = min(
            readings, key=lambda r: (r[0] == "V") != expects_participle, default=("Y", "", "Y")
        )
        expects_participle = part != "Z" and (expects_participle or lemma in ("olema", "ei"))
        types.append(f"{form}\t{'+' * glued}\t{lemma}\t{label}")
    return types


def analyse(words: list[str]) -> list[list[Reading]]:
    """What `Vabamorf.analyze` finds with its defaults, which a test confirms.

    That method spends a sixth of its time on fields that are not needed here, so this calls the
    analyser beneath it.
    """
    morphology = _morphology()
    # `instance` makes an analyser for each process. It must never be carried across a fork.
    analyser = morphology.Vabamorf.instance()._morf
    disambiguate = guess = phonetic = proper_names = True
    analysed = analyser.analyze(
        morphology.vm.StringVector(words), disambiguate, guess, phonetic, proper_names, False
    )
    return [[_reading(a.root, a.partofspeech, a.form) for a in word] for _, word in analysed]


@lru_cache(1 << 17)
def _reading(root: str, part: str, form: str) -> Reading:
    lemma = _morphology().get_lemma(_morphology().get_group_tokens(root), part)
    return part, lemma, ".".join([part, *form.split()])


def _morphology() -> ModuleType:
    return require("estnltk.vabamorf.morf", "et", "Tagging Estonian")


def universal(label: str) -> tuple[str, str] | None:
    """The UPOS tag and the features for one of Vabamorf's labels; None for any other label."""
    match = _TAG.fullmatch(label)
    if not match or match[1] not in _UPOS:
        return None
    form = re.split(r"[._ ]", match[2] or "")
    if match[1] == "V":
        return "VERB", _VERB_FORMS.get(form[-1], "VerbForm=Fin")
    features = [f"Case={_CASES[form[-1]]}"] if form[-1] in _CASES else []
    if match[1] == "Y":
        features.append("Abbr=Yes")
    if match[1] == "C":
        features.append("Degree=Cmp")
    if form[0] == "pl":
        features.append("Number=Plur")
    return _UPOS[match[1]], "|".join(features)
