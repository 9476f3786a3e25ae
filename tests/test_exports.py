"""Tables with examples, and TEI Lex-0 entries."""

import csv
import io
import json
from xml.etree import ElementTree

import pytest
from support import optional, split, tagged
from test_details import VERBS

import senta
from senta.cli import main
from senta.writers import examples

TEXT = "A dry dock. The old dry dock is full. Wet sand! Wet sand!"
AWKWARD = [
    ["=1+1", "dry", "dock", ",", "-2", '"', "<b>&amp;]]>", "a\x01\uffffb"],
    ["<r>", "dry", "dock", "</t>", "</r>"],
]
TEI = {"": "http://www.tei-c.org/ns/1.0"}


def rows_in(path):
    if path.suffix == ".xlsx":
        header, *rows = optional("openpyxl").load_workbook(path).active.values
        return [dict(zip(header, (cell or "" for cell in row), strict=True)) for row in rows]
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter="," if path.suffix == ".csv" else "\t"))


def written(units, format, **options):
    units.write(stream := io.BytesIO(), format, **options)
    return stream.getvalue()


def entries(units, **options):
    return ElementTree.fromstring(written(units, "xml", **options)).findall(".//entry", TEI)


def texts(element, path):
    return ["".join(found.itertext()) for found in element.findall(path, TEI)]


@pytest.fixture(params=["tsv", "csv", "xlsx"])
def table(request, tmp_path):
    if request.param == "xlsx":
        optional("xlsxwriter")
    return tmp_path / f"units.{request.param}"


def test_a_table_carries_examples_and_is_still_a_lexicon(table, monkeypatch):
    monkeypatch.setattr(examples, "_EXAMPLES_AT_A_TIME", 2)
    units = senta.extract([TEXT], lexicon=["dry dock"])
    for _ in range(2):  # It replaces itself.
        units.write(table, examples=2)
    assert {row["phrase"]: [*row.values()][-4:] for row in rows_in(table)} == {
        "dry dock": [
            "The old [dry] [dock] is full.",
            "text 1, sentence 2",
            "A [dry] [dock].",
            "text 1, sentence 1",
        ],
        "wet sand": ["[Wet] [sand]!", "text 1, sentence 3", "", ""],
    }
    assert [u.phrase for u in senta.extract([TEXT], lexicon=table) if u.known] == ["dry dock"]


def test_examples_stay_text_in_a_table(table):
    senta.extract(AWKWARD, method="senta").containing("dock").write(table, examples=2)
    (row,) = rows_in(table)
    assert row["example_2"] == "<r> [dry] [dock] </t> </r>"
    is_typed = table.suffix == ".xlsx"
    assert row["example_1"].startswith(
        '=1+1 [dry] [dock] , -2 " <b>' if is_typed else "'=1+1 [dry] [dock] ,' -2 \" <b>"
    )


def test_json_lines_hold_examples_verbatim():
    units = senta.extract(AWKWARD, method="senta")
    row = json.loads(written(units, "jsonl", examples=1))
    marks = [[5, 8], [9, 13]]
    assert [(e["text"], e["sentence"], e["marks"]) for e in row["examples"]] == [
        (" ".join(AWKWARD[0]), 1, marks)
    ]


def test_a_sheet_shows_rounded_figures(tmp_path):
    optional("xlsxwriter")
    units = senta.extract([TEXT, " ".join(f"w{n}" for n in range(999))])
    units.write(path := tmp_path / "units.xlsx")
    header, first, *_ = optional("openpyxl").load_workbook(path).active.rows
    cells = {name.value: cell for name, cell in zip(header, first, strict=True)}
    formats = [cells[name].number_format for name in ("count", "ne", "me")]
    assert formats == ["#,##0", "0.000", "0.00E+00"]
    assert cells["me"].value == pytest.approx(units[0].me, rel=1e-12)


def test_an_entry():
    units = senta.extract_verbs(tagged(VERBS), language="en", lexicon=["come out"])
    (entry,) = entries(units[[unit.phrase == "come out" for unit in units].index(True) :][:1])
    assert entry.get("{http://www.w3.org/XML/1998/namespace}lang") == "en"
    assert texts(entry, "form[@type='lemma']/orth") == ["come out"]
    assert texts(entry, "form[@type='variant']/orth") == [*units.variants("come out")]
    assert texts(entry, "gramGrp/gram[@type='government']") == [*units.complements("come out")]
    assert texts(entry, "usg[@subtype='occurrences']") == [str(units.explain("come out").count)]
    assert texts(entry, "note[@type='status']") == ["known"]
    cited = units.examples("come out", 3)
    assert texts(entry, "sense/cit/quote") == [example.text for example in cited]
    assert texts(entry, "sense/cit/quote/seg") == [m for e in cited for m in e.parts[1::2]]
    assert texts(entry, "sense/cit/bibl/citedRange") == [str(e.sentence) for e in cited]


def test_an_entry_has_what_the_reviewer_chose(tmp_path):
    corpus = tagged(VERBS)
    last = senta.extract_verbs(corpus, language="en").examples("come out", 3)[-1].text
    for example, from_elsewhere in ((last, 0), ("It came out <well>.", 1)):
        (export := tmp_path / "export.tsv").write_text(
            "phrase\tstatus\theadword\tnote\texample\tsource\n"
            f"come out\taccepted\tcome out (of)\tA & B\t{example}\told.txt\n"
        )
        units = senta.extract_verbs(corpus, language="en", lexicon=export)
        (entry,) = entries(units[units.columns()["known"]])
        assert texts(entry, "form[@type='lemma']/orth") == ["come out (of)"]
        assert texts(entry, "note") == ["accepted", "A & B"]
        cited = texts(entry, "sense/cit/quote")
        assert (cited[0], cited.count(example)) == (example, 1)
        assert len(texts(entry, "sense/cit/bibl/citedRange")) == len(cited) - from_elsewhere


def test_with_no_lexicon_an_entry_is_neither_known_nor_new():
    first, *_ = entries(senta.extract_verbs(tagged(VERBS), language="en"))
    assert texts(first, "note") == []


def test_entries_leave_out_rejected_rows():
    units = senta.extract([TEXT], lexicon=["dry dock\trejected"])
    assert len(units) == 2
    assert [texts(entry, "form/orth") for entry in entries(units)] == [["wet sand"]]
    assert entries(units[:0]) == []


def test_corpus_text_stays_text_in_entries():
    (entry,) = entries(senta.extract(AWKWARD, method="senta"))
    assert texts(entry, "sense/cit/quote") == [
        '=1+1 dry dock , -2 " <b>&amp;]]> a\ufffd\ufffdb',
        "<r> dry dock </t> </r>",
    ]
    (entry,) = entries(senta.extract(split("<a> b&c /" * 2), method="senta"))
    assert texts(entry, "form/orth") == ["<a> b&c"]


def test_a_list_with_no_corpus_has_entries_and_no_examples(tmp_path):
    senta.extract([TEXT]).save(path := tmp_path / "a.units")
    units = senta.load(path)
    assert [texts(entry, "sense") for entry in entries(units)] == [[], []]
    for format in ("tsv", "xml"):
        with pytest.raises(senta.ParameterError, match="corpus="):
            written(units, format, examples=1)


@pytest.mark.parametrize("number", [-1, 101, True, "2"])
def test_a_bad_number_of_examples(number):
    with pytest.raises(senta.ParameterError, match="examples must be"):
        written(senta.extract([TEXT]), "tsv", examples=number)


def test_exports_may_stand_in_the_corpus_and_spare_its_tei(tmp_path):
    source = f'<TEI xmlns="{TEI[""]}"><text><body><p>{TEXT}</p></body></text></TEI>'
    (own := tmp_path / "novel.xml").write_text(source)
    outputs = [tmp_path / name for name in ("a.xml", "a.xml.gz", "a.csv")]
    options = [word for path in outputs for word in ("-o", str(path))]
    results = []
    for _ in range(2):
        assert main(["extract", str(tmp_path), "--examples", "1", *options]) == 0
        results.append((outputs[0].read_text(), rows_in(outputs[2])))
    assert results[0] == results[1]
    assert results[0][0].count("<cit ") == sum("example_1" in row for row in results[0][1]) == 2
    for units in (senta.extract(tmp_path), senta.extract([TEXT])):
        with pytest.raises(senta.ParameterError, match=r"novel\.xml"):
            units.write(own)
    assert own.read_text() == source
    with pytest.raises(senta.InputError, match="looks like XML"):
        senta.extract([TEXT], lexicon=outputs[0])
