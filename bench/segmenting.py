"""Token and sentence F1 of the raw-text reader, on treebanks rebuilt as running text.

usage: python bench/segmenting.py
"""

from itertools import accumulate, pairwise

from common import plain, print_table

from senta.runtime.resources import Allowance
from senta.sources import reader

TREEBANKS = {"et": "verbs/et_edt", "fr": "parsed/fr", "de": "parsed/de", "en": "verbs/en_ewt"}


def surface_sentences(name):
    """Each token as written, with the space after it. A range stands for its words."""
    for block in plain(f"{name}.conllu").read_text("utf-8").split("\n\n"):
        tokens, covered = [], 0
        for row in (line.split("\t") for line in block.splitlines() if line[0].isdigit()):
            first, _, last = row[0].partition("-")
            if first.isdigit() and int(first) > covered:
                covered = int(last or first)
                tokens.append(row[1] + ("" if "SpaceAfter=No" in row[9] else " "))
        if tokens:
            yield [*tokens[:-1], tokens[-1].rstrip() + " "]


def spans(strings):
    """By the characters read so far, so that dropped marks shift nothing."""
    ends = [
        *accumulate(
            sum(not c.isspace() and c.isprintable() and c != "_" for c in s) for s in strings
        )
    ]
    return set(zip([0, *ends], ends, strict=False))


def untagged(text, language):
    with Allowance().open() as resources:
        return reader.read([text], {"language": language}, resources, tags=False)


def f1(found, right):
    return 2 * len(found & right) / (len(found) + len(right))


def rows():
    for language, name in TREEBANKS.items():
        gold = list(surface_sentences(name))
        corpus = untagged("".join(map("".join, gold)), language)
        forms, starts = corpus.forms.take(corpus.tokens).tolist(), corpus.sentence_starts.tolist()
        sentences = ("".join(forms[a:b]) for a, b in pairwise(starts))
        yield (
            name,
            f1(spans(forms), spans(token for sentence in gold for token in sentence)),
            f1(spans(sentences), spans(map("".join, gold))),
        )


if __name__ == "__main__":
    print_table(["Treebank", "Token F1", "Sentence F1"], rows())
