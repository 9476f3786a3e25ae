"""The command line's grammar. Options carry the parameters' names; defaults live in the calls."""

import argparse
from pathlib import Path

import senta

Parser = argparse.ArgumentParser
# The options of `explain` that belong to one kind of list, and all that a saved list has settled.
NGRAM_OPTIONS = {"by", "window", "max_gap", "measure", "stopwords", "pattern"}
VERB_OPTIONS = {"distances", "partners", "kinds", "profile"}
SEARCH_OPTIONS = {"method", "min_count", "max_size", "lexicon", *NGRAM_OPTIONS, *VERB_OPTIONS}


def parser() -> Parser:
    top = Parser(prog="senta", description="Find the multiword expressions in a corpus.")
    top.add_argument("--version", action="version", version=f"senta {senta.__version__}")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, purpose: str) -> Parser:
        return commands.add_parser(
            name, help=purpose, description=purpose, argument_default=argparse.SUPPRESS
        )

    extract = command("extract", "list contiguous and gapped multiword units")
    _source(extract, "*")
    extract.add_argument(
        "--demo", action="store_true", help="use the English of Python's own help topics"
    )
    for add in (_listing, _ngrams, _pattern, _method, _search, _reading, _machine):
        add(extract)

    verbs = command("verbs", "list phrasal and idiomatic verbs")
    _source(verbs)
    _listing(verbs)
    verbs.add_argument("--unused", metavar="FILE", help="write the lexicon's unused entries here")
    for add in (_verbs, _method, _search, _reading, _machine):
        add(verbs)

    terms = command("terms", "list a domain's multiword terms")
    _source(terms)
    for add in (_listing, _pattern, _search, _reading, _machine):
        add(terms)

    index = command("index", "read and tag a corpus once, and save it; resumes if interrupted")
    _source(index)
    index.add_argument("-o", "--output", required=True, metavar="FILE.senta")
    _reading(index)
    _machine(index, spills=False)

    explain = command("explain", "say why a phrase is listed or not, and show examples")
    _source(explain)
    explain.add_argument(
        "phrase", help="one _ for each skipped token, as in 'as _ as'; or one word"
    )
    explain.add_argument("--verbs", action="store_true", help="it is a verb expression")
    explain.add_argument("--terms", action="store_true", help="it is a term")
    explain.add_argument("--units", metavar="FILE.units", help="take the settings from this list")
    explain.add_argument("--examples", type=int, default=5, metavar="N", help="default 5")
    for add in (_ngrams, _pattern, _verbs, _method, _search, _reading, _machine):
        add(explain)

    annotate = command("annotate", "find saved units in new text")
    annotate.add_argument("units", help="a list saved with -o FILE.units")
    _source(annotate)
    option = annotate.add_argument
    option("-o", "--output", metavar="FILE", help=".txt (joined), .jsonl (spans) or .cupt")
    option("--style", help="joined, spans or cupt; overrides the extension")
    option("--delimiter", help="between joined tokens; default _")
    option("--threads", type=int, metavar="N", help="default: all usable cores")
    _reading(annotate)
    return top


def _source(command: Parser, count: str = "+") -> None:
    meaning = "files, folders or a saved corpus; - is standard input"
    command.add_argument("source", nargs=count, type=Path, default=[], help=meaning)


def _listing(command: Parser) -> None:
    option = command.add_argument_group("output").add_argument
    option(
        "-o", "--output", action="append", metavar="FILE",
        help=".tsv, .csv, .xlsx, .jsonl, .html (review page), .xml (TEI Lex-0) or .units (saved "
        "list); repeatable",
    )  # fmt: skip
    option("--examples", type=int, metavar="N", help="for each row; default 0, and 3 in .xml")
    option("--sort", help="score (default), me or count")
    option("--top", type=int, metavar="N", help="only the first N rows")


def _ngrams(command: Parser) -> None:
    option = command.add_argument_group("n-grams").add_argument
    option("--by", help="word (default) or lemma")
    option("--window", type=int, metavar="N", help="2, 4, 6, 8 or 10 (default)")
    option("--max-gap", type=int, metavar="N", help="most tokens between members; 0 is contiguous")
    option("--measure", help="me (default), scp, dice, pmi or ll")
    option("--stopwords", metavar="FILE", help="words that may not begin or end a unit")


def _pattern(command: Parser) -> None:
    meaning = "keep units whose usual UPOS tags match, as in 'ADJ* NOUN+'"
    command.add_argument("--pattern", metavar="TAGS", help=meaning)


def _verbs(command: Parser) -> None:
    def numbers(text: str) -> list[int]:
        return [int(number) for number in text.split(",")]

    option = command.add_argument_group("verb expressions").add_argument
    option("--distances", type=numbers, metavar="N,N", help="for senva; default 0,1,2,3")
    option("--partners", metavar="TAGS", help="UPOS tags that may join a verb, as in ADV,ADP,PART")
    option(
        "--kinds", metavar="KINDS",
        help="only these, of particle,prepositional,reflexive,noun,phrase,verb,other",
    )  # fmt: skip
    option("--profile", metavar="FILE.toml", help="your changes to the language profile")


def _method(command: Parser) -> None:
    command.add_argument(
        "--method",
        help="context (default), senta (the papers') or all; for verbs syntax (default if parsed), "
        "clause (default otherwise) or senva (the papers')",
    )


def _search(command: Parser) -> None:
    option = command.add_argument_group("search").add_argument
    option(
        "--lexicon", action="append", type=Path, metavar="FILE",
        help="your dictionary, or a review's export: marks rows and refits the ranking; repeatable",
    )  # fmt: skip
    option("--min-count", type=int, metavar="N", help="default: 2, rising with the corpus's size")
    option(
        "--max-size", type=int, metavar="N", help="most words in a unit; default 6; verbs 3 to 5"
    )


def _reading(command: Parser) -> None:
    option = command.add_argument_group("reading").add_argument
    option("--format", help="text, lines, tokens, tagged, conllu, vertical, table or xml")
    option("--text-column", metavar="NAME", help="of a table, if none is the obvious one")
    option("--language", metavar="CODE", help="such as et, en or de; raw et is tagged by Vabamorf")
    option("--tagger", metavar="NAME", help="a spaCy pipeline for untagged text")
    option("--columns", metavar="NAMES", help="of a vertical file, as in word,upos,lemma")
    option("--encoding", metavar="NAME", help="default: UTF-8, or what a byte order mark says")
    option("--lowercase", action=argparse.BooleanOptionalAction, help="default: lower-case")
    option("--dedupe", action="store_true", help="count each distinct sentence once")


def _machine(command: Parser, spills: bool = True) -> None:
    option = command.add_argument_group("resources").add_argument
    option("--threads", type=int, metavar="N", help="default: all usable cores")
    option("--memory", metavar="SIZE", help="such as 4GB; default: what the process may use")
    if spills:
        option("--work-dir", metavar="FOLDER", help="where tables go that exceed the memory")
    option("--scheduler", dest="client", metavar="ADDRESS", help="run on this Dask cluster")
