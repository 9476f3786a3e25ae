"""Units as a sequence and in each table format."""

import csv
import errno
import gzip
import io
import json
import tempfile

import pytest
from support import optional, split, tagged, written

import senta
from senta.sources.lists import read_rows

NASTY = [
    "=cmd|x",
    "+1a",
    "-2b",
    "@sum",
    "'=a",
    "'tis",
    '"=q',
    'a"b',
    "1,000",
    "a;=b",
    "<b>x",
    "õ\\\x01",
]


@pytest.fixture(scope="module")
def units():
    return senta.extract([[word, f"w{i}"] for i, word in enumerate(NASTY)] * 2)


def test_units_are_a_sequence(units):
    assert len(units) == len(NASTY)
    assert (units[-1], list(units[1:3])) == (list(units)[-1], [units[1], units[2]])
    assert list(units[units.columns()["count"] > 2]) == []
    with pytest.raises(IndexError):
        units[len(units)]


def test_json_lines_is_verbatim(units):
    rows = [json.loads(line) for line in written(units, "jsonl").splitlines()]
    assert {row["words"][0] for row in rows} == set(NASTY)
    for row, unit in zip(rows, units, strict=True):
        assert row == json.loads(json.dumps({name: getattr(unit, name) for name in row}))
        assert len(row) == 11


@pytest.mark.parametrize(("format", "delimiter"), [("tsv", "\t"), ("csv", ",")])
def test_no_cell_runs_as_a_formula_and_senta_reads_it_back(units, tmp_path, format, delimiter):
    units.write(path := tmp_path / f"a.{format}")
    text = path.read_bytes().decode("utf-8-sig")
    for any_delimiter in "\t,;":
        cells = [
            cell for row in csv.reader(io.StringIO(text), delimiter=any_delimiter) for cell in row
        ]
        assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]
    rows = list(csv.DictReader(io.StringIO(text), delimiter=delimiter))
    assert [(int(row["count"]), float(row["me"])) for row in rows] == [
        (u.count, u.me) for u in units
    ]
    assert [row.phrase for row in read_rows(path, "lexicon")] == [unit.phrase for unit in units]
    assert path.read_bytes().startswith(b"\xef\xbb\xbf") == (format == "csv")


def test_xlsx_cells_are_text(units, tmp_path):
    optional("xlsxwriter")
    units.write(tmp_path / "a.XLSX")
    header, *rows = optional("openpyxl").load_workbook(tmp_path / "a.XLSX").active.rows
    assert header[0].value == "phrase"
    assert {(row[0].data_type, row[1].value) for row in rows} == {("s", 2)}
    assert "=cmd|x w0" in [row[0].value for row in rows]


def test_xlsx_cells_are_neither_markup_nor_cut(tmp_path):
    optional("xlsxwriter")
    senta.extract([["<r>a", "b</r>"]] * 2).write(tmp_path / "a.xlsx")
    assert (
        optional("openpyxl").load_workbook(tmp_path / "a.xlsx").active["A2"].value == "<r>a b</r>"
    )
    with pytest.raises(senta.ParameterError, match="32,767 characters"):
        senta.extract([["a" * 32_766, "b"]] * 2).write(tmp_path / "a.xlsx")


def test_corpus_text_is_no_markup_in_a_notebook_and_no_command_in_a_terminal(units):
    assert "&lt;b&gt;x" in units._repr_html_()
    assert "<b>" not in units._repr_html_()
    assert "\x01" not in repr(units)


def test_pandas(units):
    optional("pandas")
    frame = units.to_pandas()
    assert list(frame) == [
        "phrase",
        "count",
        "documents",
        "ne",
        "me",
        "score",
        "elected",
        "likely",
        "headword",
    ]
    assert frame["phrase"].tolist() == [unit.phrase for unit in units]


def test_the_extension_picks_the_format(units, tmp_path):
    units.write(tmp_path / "a.jsonl.gz")
    assert gzip.decompress((tmp_path / "a.jsonl.gz").read_bytes()) == written(units, "jsonl")
    with pytest.raises(senta.ParameterError, match=r"\.tsv.*not '\.doc'"):
        units.write(tmp_path / "a.doc")


def test_the_columns_of_other_measures_and_of_verbs():
    assert written(senta.extract(split("a b / a b"), measure="dice")).split()[:7] == [
        *b"phrase count documents ne me dice score".split()
    ]
    verbs = senta.extract_verbs(tagged("go::VERB up::ADP /" * 2), method="senva", lexicon=["go up"])
    assert written(verbs).endswith(b"\ttrue\t0 1 2 3\n")
    row = json.loads(written(verbs, "jsonl"))
    assert (row["words"], row["known"], row["distances"]) == (["go", "up"], True, [0, 1, 2, 3])


def test_a_failed_spreadsheet_leaves_no_drafts(tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(optional("xlsxwriter.packager").Packager, "_write_app_file", full)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with pytest.raises(OSError, match=r"No space left.*a\.xlsx"):
        senta.extract([["dry", "dock"]] * 2).write(tmp_path / "a.xlsx")
    assert not list(tmp_path.iterdir())
