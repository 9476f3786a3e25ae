"""The evidence for many rows at once."""

from collections import Counter

import pytest
from support import split, tagged, zipf_corpus

import senta
from senta.matching import details, examples

VERBS = (
    "he::PRON came:come:VERB out::ADP of::ADP doors::NOUN / "
    "out::ADP comes:come:VERB smoke::NOUN / we::PRON come::VERB out::ADP with::ADP joy::NOUN / "
    "they::PRON put::VERB up::ADP with::ADP noise::NOUN / "
    "we::PRON put::VERB up::ADP with::ADP rain::NOUN / she::PRON came:come:VERB out::ADP /"
)


def details_of(units):
    with units._allowance.open() as resources:
        table, method = units._table.compact(), units._listing.method
        return details.details_of(units._search, table, method, 3, resources)


@pytest.mark.parametrize("method", ["context", "senta", "clause", "senva"])
def test_details_agree_with_the_calls_for_one_phrase(method, monkeypatch):
    is_for_verbs = method in ("clause", "senva")
    if is_for_verbs:
        units = senta.extract_verbs(tagged(VERBS), method=method, language="en")
    else:
        units = senta.extract(zipf_corpus(3000), method=method, max_gap=2, sort="count", top=30)
    expected = [
        details.Details(
            units.examples(unit, 3),
            units.variants(unit).most_common(5) if len(units.variants(unit)) > 1 else [],
            units.complements(unit).most_common(5) if method == "clause" else [],
            [] if is_for_verbs else units.fillers(unit).most_common(5),
        )
        for unit in units
    ]
    monkeypatch.setattr(details, "_TOKENS_AT_A_TIME", 10 if is_for_verbs else 500)
    monkeypatch.setattr(details, "_MATCHES_AT_A_TIME", 2 if is_for_verbs else 50)
    monkeypatch.setattr(examples, "_SENTENCES_AT_A_TIME", 2)
    assert details_of(units) == expected
    assert any(row.variants for row in expected) == is_for_verbs
    assert any(row.complements for row in expected) == (method == "clause")
    assert method != "senta" or any(len(row.fillers) == 5 for row in expected)
    assert details_of(units[:0]) == []


def test_fillers_of_two_gaps():
    units = senta.extract(split("a x y b c z d / a x y b c z d / a q y b c z d"), method="senta")
    assert units.fillers("a _ _ b c _ d") == Counter({"x y … z": 2, "q y … z": 1})


def test_no_sentence_is_shown_twice():
    units = senta.extract(["Dry dock, dry dock. A dry dock.", "A dry  DOCK. Dry dock, dry dock."])
    for phrase in ("dry dock", "dock"):
        texts = sorted(example.text for example in units.examples(phrase))
        assert texts == ["A dry dock.", "Dry dock, dry dock."]
