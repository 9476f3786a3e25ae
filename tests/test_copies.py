"""Under the default method, repeated passages are no evidence."""

import random

import pytest
from support import by_the_papers, counts, prose, split

import senta
from senta import extraction

TEXT = prose(6000)
NOTICE = ["all", "rights", "in", "this", "work", "are", "reserved", "by", "its", "publisher", "."]


def rows(units):
    """All but ME, whose N is that of the whole corpus."""
    return [(u.phrase, u.count, u.documents, u.ne, u.score, u.elected, u.headword) for u in units]


def sprinkled(line):
    """After every tenth sentence."""
    return [s for n, sentence in enumerate(TEXT) for s in [sentence, line][: 1 + (n % 10 == 0)]]


@pytest.fixture(scope="module")
def once():
    return senta.extract(TEXT)


@pytest.mark.parametrize(
    "copies",
    [TEXT, TEXT[100:150], [[token.upper() for token in s] for s in TEXT[:50]], TEXT * 3],
    ids=["twice", "a passage", "in capitals", "four times"],
)
def test_exact_copies_change_no_row(once, copies):
    units = senta.extract(TEXT + copies)
    assert rows(units) == rows(once)
    assert units.tokens == once.tokens + sum(map(len, copies))
    assert units[0].me == pytest.approx(units[0].ne * units[0].count / units.tokens)


def test_near_copies_add_next_to_nothing(once):
    rng = random.Random(0)
    near = [[token if rng.random() > 0.03 else "typo" for token in s] for s in TEXT]
    assert sum(a != b for a, b in zip(TEXT, near, strict=True)) > len(TEXT) / 4
    found, expected = counts(senta.extract(TEXT + near)).items(), counts(once).items()
    assert len(found ^ expected) < len(expected) / 20


def test_new_text_is_not_taken_for_a_copy():
    text = prose(30_000)
    units, every = senta.extract(text, max_gap=0), senta.extract(text, method="all", max_gap=0)
    assert counts(units).items() <= counts(every).items()
    assert "repeats" not in units.summary


@pytest.mark.parametrize("numbered", [False, True])
def test_long_boilerplate_counts_once_and_keeps_its_examples(numbered):
    text = sprinkled(NOTICE)
    if numbered:
        text = [[*s, str(n)] if s is NOTICE else s for n, s in enumerate(text)]
    units = senta.extract(text)
    assert not units.containing("reserved")
    assert units.explain("rights in").count == 1
    assert len(units.examples("rights in", 1000)) == (
        sprinkled(NOTICE).count(NOTICE) if numbered else 1
    )


def test_a_short_line_is_counted_but_is_not_likely():
    text = sprinkled(line := ["Read", "more", "."])
    (unit,) = senta.extract(text).containing("more")
    assert (unit.count, unit.likely) == (text.count(line), False)


def test_a_short_line_inside_a_copied_passage_is_a_copy():
    text = sprinkled(line := ["Thank", "you", "."])
    assert senta.extract(text * 2).explain("thank you").count == text.count(line)


def test_fillers_leave_copies_out_as_counts_do(once):
    unit = next(unit for unit in once if "_" in unit.phrase)
    assert senta.extract(TEXT * 2).fillers(unit) == once.fillers(unit)


def test_min_count_follows_the_counted_size(monkeypatch, once):
    monkeypatch.setattr(extraction, "default_min_count", lambda tokens, _: tokens // 2000)
    assert senta.extract(TEXT * 2, top=0).min_count == once.tokens // 2000
    assert by_the_papers(TEXT * 2, top=0).min_count == 2 * once.tokens // 2000


def test_the_summary_says_how_much_is_not_counted(once):
    assert "50% of the text repeats earlier passages" in senta.extract(TEXT * 2).summary
    assert "repeat" not in once.summary + senta.extract(TEXT + TEXT[:1]).summary


@pytest.mark.parametrize("times", [3, 300])
def test_a_tiny_repeated_corpus_is_counted_as_it_is(times):
    units = senta.extract(split("we met in the old hall /" * times))
    assert counts(units) == {"we met in the old hall": times}
    assert "not counted" not in units.summary


def test_a_very_long_sentence_can_be_a_copy():
    line = [token for sentence in TEXT for token in sentence]
    assert rows(senta.extract([line] * 2)) == rows(senta.extract([line]))
