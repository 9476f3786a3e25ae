"""The methods, a folder each. base.py has the interface that the rest of senta knows them by."""

from senta.methods.base import Method
from senta.methods.clause import Clause
from senta.methods.context import Context
from senta.methods.ngrams import Every, Senta
from senta.methods.senva import Senva
from senta.methods.syntax import Syntax
from senta.methods.terms import Terms

NGRAM_METHODS = {method.name: method for method in (Context, Senta, Every)}
VERB_METHODS = {method.name: method for method in (Syntax, Clause, Senva)}
METHODS: dict[str, type[Method]] = {**NGRAM_METHODS, **VERB_METHODS, Terms.name: Terms}
