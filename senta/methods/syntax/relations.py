"""The relations of Universal Dependencies, in the classes that the kernels tell apart."""

import numpy as np

from senta._core.linker import Relation
from senta.corpus.arcs import MAX_LABELS
from senta.corpus.corpus import Corpus
from senta.corpus.schemes import universal
from senta.methods.linked.text import Trees

# A label with a subtype that is not listed goes with its base. Any other label is UNKNOWN.
_LABELS = {
    Relation.IGNORED: (
        "punct cc parataxis vocative discourse appos list orphan reparandum dislocated "
        "goeswith csubj"
    ),
    Relation.CONJUNCT: "conj",
    Relation.SUBJECT: "nsubj obl:agent",
    Relation.PASSIVE_SUBJECT: "nsubj:pass",
    Relation.OBJECT: "obj",
    Relation.INDIRECT_OBJECT: "iobj",
    Relation.OBLIQUE: "obl",
    Relation.ADVERBIAL: "advmod",
    Relation.PREDICATE: "xcomp",
    Relation.VERB_PARTICLE: "compound:prt compound:preverb",
    Relation.COMPOUND: "compound fixed",
    Relation.EXPLETIVE: "expl",
    Relation.SUBCLAUSE: "ccomp advcl",
    Relation.CASE_MARKER: "case",
    Relation.SUBORDINATOR: "mark",
    Relation.MODIFIER: "amod nummod",
    Relation.ATTRIBUTE: "nmod",
    Relation.RELATIVE: "acl",
    Relation.ARTICLE: "det",
    Relation.POSSESSOR: "nmod:poss det:poss",
    Relation.HELPER: "aux",
    Relation.COPULA: "cop",
}
_RELATIONS = {label: relation for relation, labels in _LABELS.items() for label in labels.split()}


def trees_of(corpus: Corpus) -> Trees:
    relations = np.zeros(MAX_LABELS, np.uint8)
    arcs = universal(corpus)
    for number, label in enumerate(arcs.labels.tolist()):
        base = label.partition(":")[0]
        relations[number] = _RELATIONS.get(label, _RELATIONS.get(base, Relation.UNKNOWN))
    return Trees(arcs.heads, arcs.relations, relations)
