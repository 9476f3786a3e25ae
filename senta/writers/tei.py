"""Units as dictionary entries in TEI Lex-0."""

import html
import re
from collections.abc import Iterator
from typing import IO

import numpy as np

from senta.listing import Listing
from senta.matching.details import Details, details_of
from senta.matching.examples import Example
from senta.methods.base import Search
from senta.runtime.resources import Resources
from senta.sources.lists import Review
from senta.sources.outputs import TEI_START
from senta.table import HEADWORD, KIND, UnitTable
from senta.writers.examples import in_lots

USUAL_EXAMPLES = 3
_NO_DETAILS = Details([], [], [], [])
_NO_REVIEW = Review("", "", "", "", "")
_NOT_IN_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_HEADER = """
      <publicationStmt>
        <publisher>Unpublished</publisher>
        <availability status="unknown"><p>Examples are quoted from the corpus.</p></availability>
      </publicationStmt>
      <sourceDesc>
        <listBibl type="corpora"><bibl>A corpus of {tokens:,} tokens</bibl></listBibl>
      </sourceDesc>
    </fileDesc>
    <profileDesc>
      <langUsage><language ident="{language}" role="objectLanguage"/></langUsage>
    </profileDesc>
  </teiHeader>
  <text>
    <body>
"""
_FOOTER = """\
    </body>
  </text>
</TEI>
"""


def write_tei(
    listing: Listing, search: Search | None, examples: int, file: IO[bytes], resources: Resources
) -> None:
    """With no `search`, entries have only what the table holds."""
    language = _text(listing.reading.language or "und")
    ranks = np.flatnonzero(~listing.table.rows["rejected"])
    file.write((TEI_START + _HEADER.format(tokens=listing.tokens, language=language)).encode())
    numbers = iter((ranks + 1).tolist())
    for part in in_lots(listing.table.take(ranks), examples, resources):
        details = [_NO_DETAILS] * len(part)
        if search:
            details = details_of(search, part, listing.method, examples, resources)
        reviews = [listing.reviews.get(phrase, _NO_REVIEW) for phrase in part.phrases().tolist()]
        heads = _heads(part, reviews, listing.lexicon is not None)
        for head, own, review in zip(heads, details, reviews, strict=True):
            citations = _citations(own.examples, review, examples)
            file.write(_entry(f"e{next(numbers)}", language, head, own, citations).encode())
    if not len(ranks):
        file.write(b"      <p>No entries.</p>\n")  # A body cannot be empty.
    file.write(_FOOTER.encode())


def _heads(table: UnitTable, reviews: list[Review], has_lexicon: bool) -> Iterator[list[str]]:
    """For each row, the elements that need no corpus."""
    phrases = table.phrases()
    headwords = table.text(HEADWORD, phrases) if HEADWORD in table.columns else phrases
    kinds = table.text(KIND, phrases).tolist() if KIND in table.columns else [""] * len(table)
    figures = (table.rows[name].tolist() for name in ("count", "documents", "known"))
    for review, headword, kind, count, documents, known in zip(
        reviews, headwords.tolist(), kinds, *figures, strict=True
    ):
        lines = [f'<form type="lemma"><orth>{_text(review.headword or headword)}</orth></form>']
        if kind:
            lines.append(f'<gramGrp><gram type="kind">{_text(kind)}</gram></gramGrp>')
        lines += [_frequency(count), _frequency(documents, "documents")]
        if has_lexicon:
            status = review.status if review.status == "accepted" else "known" if known else "new"
            lines.append(f'<note type="status">{status}</note>')
        if review.note:
            lines.append(f'<note type="editorial">{_text(" ".join(review.note.split()))}</note>')
        yield lines


def _entry(
    name: str, language: str, head: list[str], details: Details, citations: list[str]
) -> str:
    lemma, *others = head
    lines = [lemma]
    lines += (
        f'<form type="variant"><orth>{_text(text)}</orth>{_frequency(count)}</form>'
        for text, count in details.variants
    )
    lines += others
    for role, counts in (("government", details.complements), ("collocate", details.fillers)):
        lines += (
            f'<gramGrp><gram type="{role}">{_text(text)}</gram>{_frequency(count)}</gramGrp>'
            for text, count in counts
        )
    if citations:
        lines += [f'<sense xml:id="{name}.1">', *citations, "</sense>"]
    body = "".join(f"        {line}\n" for line in lines)
    start = f'<entry xml:id="{name}" xml:lang="{language}" type="mainEntry">'
    return f"      {start}\n{body}      </entry>\n"


def _frequency(count: int, of: str = "occurrences") -> str:
    return f'<usg type="frequency" subtype="{of}">{count}</usg>'


def _citations(examples: list[Example], review: Review, most: int) -> list[str]:
    """The reviewer's choice comes first, also if the corpus no longer offers it."""
    chosen = [_citation(example) for example in examples if example.text == review.example]
    if review.example and not chosen:
        quote, source = _text(review.example), _text(review.source)
        chosen = [f'  <cit type="example"><quote>{quote}</quote><bibl>{source}</bibl></cit>']
    others = [_citation(example) for example in examples if example.text != review.example]
    return [*chosen, *others][:most]


def _citation(example: Example) -> str:
    parts = enumerate(map(_text, example.parts))
    quote = "".join(f'<seg type="member">{part}</seg>' if i % 2 else part for i, part in parts)
    place = f'<citedRange unit="sentence">{example.sentence}</citedRange>'
    source = f"<bibl><title>{_text(example.document)}</title>{place}</bibl>"
    return f'  <cit type="example"><quote>{quote}</quote>{source}</cit>'


def _text(text: str) -> str:
    return html.escape(_NOT_IN_XML.sub("\ufffd", text), quote=False)
