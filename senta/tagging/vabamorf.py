"""Estonian: EstNLTK's Vabamorf, and its tags as Universal Dependencies would have them.

Tags are kept as the Estonian National Corpus writes them (`V.vad`, `S.sg.g`), so that tagged
raw text and that corpus's vertical files share one conversion.
"""

import re

from senta.corpus.strings import normalise
from senta.errors import require

_UPOS = {
    "A": "ADJ", "C": "ADJ", "G": "ADJ", "O": "ADJ", "U": "ADJ", "D": "ADV", "X": "ADV",
    "H": "PROPN", "I": "INTJ", "J": "CCONJ", "K": "ADP", "N": "NUM", "P": "PRON", "S": "NOUN",
    "V": "VERB", "Y": "X", "Z": "PUNCT",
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
    # `instance` makes an analyser for each process. It must never be carried across a fork.
    morphology = require("estnltk.vabamorf.morf", "et", "Tagging Estonian")
    # Decomposed letters and soft hyphens would be misanalysed without a warning.
    words = normalise("\n".join(form for form, _ in tokens), lowercase=False).split("\n")
    analysed = morphology.Vabamorf.instance().analyze([word[:200] or "_" for word in words])
    types, expects_participle = [], False
    for (form, glued), token in zip(tokens, analysed, strict=True):
        # The analyses are in no order. A participle is a verb after olema or ei, else an adjective.
        reading = min(
            token["analysis"],
            key=lambda analysis: (analysis["partofspeech"] == "V") != expects_participle,
            default={"partofspeech": "Y", "lemma": "", "form": ""},
        )
        part, lemma = reading["partofspeech"], reading["lemma"]
        expects_participle = part != "Z" and (expects_participle or lemma in ("olema", "ei"))
        label = ".".join([part, *reading["form"].split()])
        types.append(f"{form}\t{'+' * glued}\t{lemma}\t{label}")
    return types


def universal(label: str) -> tuple[str, str] | None:
    """The UPOS tag and the features for one of Vabamorf's labels; None for any other label."""
    found = _TAG.fullmatch(label)
    if not found or found[1] not in _UPOS:
        return None
    form = re.split(r"[._ ]", found[2] or "")
    if found[1] == "V":
        return "VERB", _VERB_FORMS.get(form[-1], "VerbForm=Fin")
    features = [f"Case={_CASES[form[-1]]}"] if form[-1] in _CASES else []
    features += ["Degree=Cmp"] * (found[1] == "C") + ["Number=Plur"] * (form[0] == "pl")
    return _UPOS[found[1]], "|".join(features)
