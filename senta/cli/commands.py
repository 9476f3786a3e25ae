"""Each command makes its library calls, and returns the line that closes the run."""

import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import senta
from senta.cli.options import NGRAM_OPTIONS, SEARCH_OPTIONS, VERB_OPTIONS
from senta.corpus.cells import guarded
from senta.corpus.destination import check_destination
from senta.corpus.strings import as_lines
from senta.errors import ParameterError, check_integer, printable
from senta.runtime.memory import Store
from senta.sources.inputs import Source, paths_in
from senta.writers import output
from senta.writers.examples import MOST_EXAMPLES
from senta.writers.review import MAX_ROWS

Options = dict[str, Any]  # As argparse gives them.
_TERMINAL_ROWS = 30
_PROSE = re.compile(rb"(?m)(?:[^ \n]+ ){12}|\w[.!?]$")  # Unlike a list of entries.


def extract(options: Options) -> str:
    if options.pop("demo", False):
        if options["source"]:
            raise ParameterError("Give either a source or --demo.")
        from pydoc_data.topics import topics

        options |= {"source": list(topics.values())}
    if not options["source"]:
        raise ParameterError("Give a file or folder, - for standard input, or --demo.")
    return _list(senta.extract, options)[1]


def verbs(options: Options) -> str:
    if unused := options.pop("unused", None):
        if "lexicon" not in options:
            raise ParameterError("--unused needs --lexicon.")
        if Path(unused).resolve() in [Path(path).resolve() for path in options.get("output", [])]:
            raise ParameterError(f"{unused} is named for two outputs. Choose another name.")
        output.check_text(unused, _inputs(options), lambda head: not _PROSE.search(head))
    units, summary = _list(senta.extract_verbs, options)
    if unused:
        with output.opened(unused, Store()) as file:
            file.write(guarded(as_lines(units.unused())))
    return summary


def terms(options: Options) -> str:
    return _list(senta.extract_terms, options)[1]


def index(options: Options) -> str:
    path = options.pop("output")
    return f"{len(senta.index(_source(options), path, **options)):,} tokens saved"


def explain(options: Options) -> str:
    phrase, limit, source = options.pop("phrase"), options.pop("examples"), _source(options)
    is_one_word = len(phrase.split()) == 1
    top = None if is_one_word else 0  # A phrase is explained without a list.
    if path := options.pop("units", None):
        _refuse(
            options,
            {"verbs", "terms", *SEARCH_OPTIONS},
            "does not go with --units, which has its own",
        )
        options.pop("work_dir", None)  # Nothing spills.
        units = senta.load(path, source, **options)
    elif options.pop("verbs", False):
        _refuse(options, {"terms", *NGRAM_OPTIONS}, "does not go with --verbs")
        units = senta.extract_verbs(source, top=top, **options)
    elif options.pop("terms", False):
        others = {"method", *NGRAM_OPTIONS, *VERB_OPTIONS} - {"pattern"}
        _refuse(options, others, "does not go with --terms")
        units = senta.extract_terms(source, top=top, **options)
    else:
        _refuse(options, VERB_OPTIONS, "needs --verbs")
        units = senta.extract(source, top=top, **options)
    examples = units.examples(phrase, limit)
    print(_units_with(phrase, units) if is_one_word else units.explain(phrase), *examples, sep="\n")
    method = units.settings["method"]
    return f"explained by the method {method}; {units.tokens:,} tokens, min_count {units.min_count}"


def _units_with(word: str, units: senta.Units) -> str:
    holding = units.containing(word)
    if not holding:
        return f"No listed unit holds '{printable(word)}'."
    total = "1 unit holds" if len(holding) == 1 else f"{len(holding):,} units hold"
    return f"{holding[:_TERMINAL_ROWS].table()}\n{total} '{printable(word)}'."


def annotate(options: Options) -> str:
    path, saved = options.pop("output", "-"), options.pop("units")
    if path != "-":
        check_destination(path, paths_in(saved))
    units = senta.load(saved)
    destination = sys.stdout.buffer if path == "-" else path
    units.write_annotated(_source(options), destination, **options)
    return f"annotated with {len(units):,} unit" + "s" * (len(units) != 1)


COMMANDS = {
    command.__name__: command for command in (extract, verbs, terms, index, explain, annotate)
}


def _list(call: Callable[..., senta.Units], options: Options) -> tuple[senta.Units, str]:
    named = options.pop("output", ["-"])
    if (examples := options.pop("examples", None)) is not None:
        check_integer("examples", examples, 0, MOST_EXAMPLES)
    paths = [path for path in named if path != "-"]
    formats = [output.format_for(path, None, output.TABLES) for path in paths]
    for path in paths:
        output.check_table(path, _inputs(options))
    units = call(_source(options), **options)
    summary = units.summary
    for path in paths:
        units.write(path, examples=examples)
    if "html" in formats and len(units) > MAX_ROWS:
        summary += f", the first {MAX_ROWS:,} on the review page"
    if "-" in named and sys.stdout.isatty():
        shown = units[: options.get("top", _TERMINAL_ROWS)]
        print(shown.table())
        for unit in shown if examples else ():
            print("", printable(unit.phrase), *shown.examples(unit, examples), sep="\n")
        summary += f", {len(shown)} shown (-o FILE writes all)" * (len(shown) < len(units))
    elif "-" in named:
        units.write(sys.stdout.buffer, examples=examples)
    return units, summary


def _inputs(options: Options) -> list[Path]:
    names = ("source", "stopwords", "profile", "lexicon")
    return [path for name in names for path in paths_in(options.get(name))]


def _source(options: Options) -> Source:
    paths: list[Path] = options.pop("source")
    return paths[0] if len(paths) == 1 else paths


def _refuse(options: Options, names: set[str], why: str) -> None:
    if given := sorted(names & options.keys()):
        raise ParameterError(f"--{given[0].replace('_', '-')} {why}.")
