"""Tables as a corpus: CSV, TSV, JSON Lines and Parquet. The sample texts are model-written."""

import contextlib
import csv
import gzip
import io
import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import counts, optional, sentences, written

import senta
from senta.corpus.corpus import ReadSettings
from senta.sources import files
from senta.sources.formats.table import Table
from senta.sources.formats.table_columns import MAX_CELL, SAMPLE_ROWS

A, B = "The dry dock leaks.", "A dry dock opened."


def cells(data, name="a.csv", option=None):
    """The rows as they reach the scanner."""
    data = data.encode() if isinstance(data, str) else data
    file = files.File(io.BytesIO(data), name, name, None)
    documents = Table.documents(file, ReadSettings(text_column=option))
    return b"".join(document.block.data for document in documents).decode().split("\0")[1:]


def parquet(columns, **options):
    stream = io.BytesIO()
    optional("pyarrow.parquet").write_table(optional("pyarrow").table(columns), stream, **options)
    return stream.getvalue()


def json_lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def assert_is_the_example(corpus):
    assert (len(corpus), len(corpus.document_names)) == (10, 2)
    assert counts(senta.extract(corpus)) == {"dry dock": 2}


SAVED = {
    "plain.csv": f'id,text\n1,"{A}"\n2,{B}',
    "excel.csv": f"\ufeffid;Text\r\n1;{A}\r\n2;{B}\r\n",
    "sep.csv": f"sep=;\nid;text\n1;{A}\n2;{B}\n",
    "pipes.csv": f"id|text\n1|{A}\n2|{B}\n",
    "tabs.csv": f"id\ttext\n1\t{A}\n2\t{B}\n",
    "spaces.csv": f'id, text\n1, "{A}"\n2, {B}\n',
    "title.csv": f"Harbour posts\n\nid,text\n1,{A}\n\n2,{B}\n\n",
    "wide_title.csv": f"Harbour posts, 2020\nid,text\n1,{A}\n2,{B}\n",
    "padded_title.csv": f"Harbour posts;;\n;;\nid;by;story\n1;Ann;{A}\n2;Bo;{B}\n",
    "other_name.csv": f"user,story,url\nAnn Lee,{A},http://a.example\nBo,{B},\n",
    "question.csv": f"id,What did you see at the port?\n1,{A}\n2,{B}\n",
    "with_title.csv": f"title,body\nOn the docks,{A}\nOn the docks,{B}\n",
    "pandas.csv": f",story\n0,{A}\n1,{B}\n",
    "series.csv": f",0\n0,{A}\n1,{B}\n",
    "r.tsv": f'"by"\t"text"\n"1"\t"Ann"\t"{A}"\n"2"\t"Bo"\t"{B}"\n',
    "joined.csv": f"id,text\n1,{A}\nid,text\n2,{B}\n",
    "trailing.csv": f"id,text\n1,{A},\n2,{B},,\n",
    "short.csv": f"text,note\n{A}\n{B},x\n",
    "one_column.csv": f'text\n"{A}"\n{B}\n',
    "one_named_column.csv": f"story\n{A}\n{B}\n",
    "no_header.csv": f"1,{A}\n2,{B}\n",
    "no_header.tsv": f"ham\t{A}\nspam\t{B}\n",
    "label_like_a_name.csv": f"comment,{A}\nreview,{B}\n",
    "bare.csv": f"{A}\n{B}\n",
    "plain.jsonl": json_lines({"id": 1, "text": A}, {"text": B}),
    "nested.ndjson": json_lines({"post": {"says": A}, "tags": ["a"]}, {"post": {"says": B}}),
    "lines.json": "\n" + json_lines({"text": A, "n": float("nan")}, {"text": B, "x": "\ud83d"}),
    "json.txt": json_lines({"text": A}, {"text": B}),
}


@pytest.mark.parametrize("name", SAVED)
def test_tables_as_people_save_them(any_block_size, file, name):
    assert_is_the_example(senta.read(file(name, SAVED[name])))


@pytest.mark.parametrize("name", ["plain.csv", "no_header.tsv", "plain.jsonl"])
def test_compressed_and_utf_16_and_as_a_stream(file, name):
    assert_is_the_example(senta.read(file(f"{name}.gz", gzip.compress(SAVED[name].encode()))))
    assert_is_the_example(senta.read(file(name, SAVED[name], "utf-16")))
    assert_is_the_example(senta.read(io.StringIO(SAVED[name]), format="table"))


def test_the_encoding_is_named(file):
    path = file("a.csv", "id;text\n1;a\n2;üle jõe\n", "cp1257")
    assert sentences(senta.read(path, encoding="cp1257")) == [["a"], ["üle", "jõe"]]
    with pytest.raises(senta.InputError, match=r"a\.csv, line 3: .*--encoding"):
        senta.read(path)


def test_rows_are_numbered_documents_and_missing_ones_keep_their_number(any_block_size, file):
    corpus = senta.read(file("a.csv", "id,text\n1,dry\n2,\n3,NA\n4\n5,dock\n"))
    assert corpus.document_names.tolist() == ["a.csv #1", "a.csv #5"]
    assert sentences(corpus) == [["dry"], ["dock"]]


@pytest.mark.parametrize(
    "texts",
    [
        ['"Go," she said.', 'A 5" nail', "x"],
        ['"It opens here.', "It goes on.", 'It ends here."'],
        ['"It opens here.', 'It ends here."', '"It never ends.'],
    ],
)
@pytest.mark.parametrize("row", ["{0}\t{1}\n", "{1}\t{0}\n", "{0}\t{1}\t{0}\n"])
def test_stray_quotes_in_a_tsv_are_text(row, texts):
    table = row.format("id", "text") + "".join(row.format(*pair) for pair in enumerate(texts))
    assert cells(table, "a.tsv") == texts


@pytest.mark.parametrize("header", ["text\n", ""])
def test_commas_in_a_lone_column_are_text(header):
    texts = ["Well, the dock is dry.", "No, the dock leaks.", "Yes, it does."]
    assert cells(header + "\n".join(texts)) == texts


def test_text_without_spaces_is_prose():
    assert cells("编号,正文\n1,干船坞正在漏水。\n") == ["干船坞正在漏水。"]


def test_the_column_is_asked_for_unless_it_is_obvious(file):
    path = file("a.csv", f"id,question,answer\n1,Is it dry yet?,{A}\n2,What is new here?,{B}\n")
    for option in (None, "reply", "4"):
        with pytest.raises(senta.InputError, match=r"a\.csv: .*id, question, answer.*--text-col"):
            senta.read(path, text_column=option)
    for option in ("answer", "ANSWER", 3):
        assert_is_the_example(senta.read(path, text_column=option))


def test_a_guessed_column_is_reported(file):
    (note,) = senta.read(file("a.csv", SAVED["other_name.csv"])).read_as
    assert "column story" in note


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", 'id,text\n1,"a\nb"\n2,"open\n3,c\n', "line 4: .*must end with one"),
        ("a.csv", 'id,text\n1,"Go," she said\n', "line 2: .*doubled"),
        ("a.csv", "id,text\n1,Well, it leaks\n", "line 2: .*3 of 2 cells"),
        ("a.tsv", "id\ttext\n1\tIt\nleaks\n2\tx\n", "line 3: .*1 of 2 cells"),
        ("a.csv", "x,y\n1,2\n", "x, y. Pass --text-column"),
        ("a.csv", f"text,text\n{A},{B}\n", "text, text. Pass --text-column"),
        ("a.jsonl", '{"text": "a"}\n\n{"text": "b\n', "line 3: .*no JSON object"),
        ("a.jsonl", '{"text": "a"}\n{"text": ["b"]}\n', "line 2: 'text' holds a list"),
        ("a.json", '[{"text": "a"}]', "line 1: .*of an array"),
        ("a.jsonl", '{"text":"a"}\n{"text":' + "[" * 10**5, "line 2: .*nested too deeply"),
    ],
    ids=lambda value: value[:30],
)
def test_faults_name_the_file_and_line(any_block_size, file, name, content, message):
    with pytest.raises(senta.InputError, match=f"{name}.*{message}"):
        senta.read(file(name, content))


def test_json_values_that_are_no_strings():
    records = [{"text": value} for value in ("a\0b", None, 42, float("nan"))]
    assert cells(json_lines(*records, {}), "a.jsonl") == ["a b", "", "42", "", ""]
    assert cells(json_lines({"a": {"b": "x"}}, {"a": None}), "a.jsonl", "a.b") == ["x", ""]


def test_a_cell_may_be_a_book_but_has_a_limit():
    limit, book = csv.field_size_limit(), "word\n" * 10**5
    assert cells(f'id,text\n1,"{book}"\n') == [book]
    assert csv.field_size_limit() == limit
    with pytest.raises(senta.InputError, match=r"line 2: .*16,777,216"):
        cells('id,text\n1,"' + ("x" * 1023 + "\n") * (MAX_CELL // 1024 + 1) + '"')


@pytest.mark.parametrize("row", ['1,"a b"\n', '1\t"a b"\n', '{"text": "a b"}\n'])
def test_a_table_is_streamed(monkeypatch, row):
    monkeypatch.setattr(files, "BLOCK_BYTES", 1 << 12)
    stream = io.BytesIO((row * 400_000).encode())
    settings = ReadSettings(text_column="text" if "{" in row else "2")
    assert next(Table.documents(files.File(stream, "a", "a", None), settings)).name == "a"
    assert stream.tell() < len(stream.getvalue()) / 2


@pytest.mark.parametrize("format", ["tsv", "csv", "jsonl"])
def test_own_tables_are_no_corpus(file, format):
    path = file(f"units.{format}", written(senta.extract([A, B]), format))
    with pytest.raises(senta.InputError, match="senta wrote"):
        senta.read(path)
    file("posts.csv", SAVED["plain.csv"])
    assert_is_the_example(senta.read(path.parent))


def test_strings_are_no_tables():
    with pytest.raises(senta.ParameterError, match="for files"):
        senta.read([SAVED["plain.csv"]], format="table")


def test_parquet(any_block_size, file):
    arrow = optional("pyarrow")
    for columns in (
        {"id": [1, 2, 3], "text": [A, None, B]},
        {"story": arrow.array([A, B], arrow.large_string()), "tags": [["a"], []], "by": ["x", "y"]},
        {"story": arrow.array([A, B]).dictionary_encode()},
        {"post": [{"id": 1, "says": A}, None, {"id": 2, "says": B}]},
        {"text": [A.encode(), B.encode()]},
    ):
        data = parquet(columns, row_group_size=2)
        assert_is_the_example(senta.read(file("a.parquet", data)))
        assert_is_the_example(senta.read(file("a.parquet.gz", gzip.compress(data))))
        assert_is_the_example(senta.read(io.BytesIO(data), format="table"))


def test_parquet_faults(file):
    for data, message in (
        (parquet({"q": [A], "a": [B]}), "q, a. Pass --text-column"),
        (parquet({"text": [1]}), "does not hold a string"),
        (parquet({"text": [b"a", b"\xff"]}), "row 2: .*not UTF-8"),
        (parquet({"text": ["a", "x" * (MAX_CELL + 1)]}), "row 2: .*16,777,216"),
        (parquet({"text": [A]})[:-9], "no readable Parquet"),
    ):
        with pytest.raises(senta.InputError, match=f"a.parquet.*{message}"):
            senta.read(file("a.parquet", data))


def test_only_parquet_needs_pyarrow(file):
    paths = [file(name, SAVED[name]) for name in ("plain.csv", "plain.jsonl")]
    code = (
        "import sys; sys.modules['pyarrow'] = None; import senta\n"
        "for path in sys.argv[1:]: print(len(senta.read(path)))"
    )
    command = [sys.executable, "-c", code, *paths, file("a.parquet", b"PAR1")]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.stdout.split() == ["10", "10"]
    assert 'pip install ".[parquet]"' in done.stderr


any_texts = st.lists(st.text('ab ,;|"\n\\õ\u2028.', max_size=12), min_size=1, max_size=6)


@given(
    texts=any_texts,
    delimiter=st.sampled_from(",;|\t"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    names=st.permutations(["id", "text", "by"]),
    plain_rows=st.sampled_from([0, SAMPLE_ROWS]),
)
def test_written_cells_come_back(any_block_size, texts, delimiter, quoting, names, plain_rows):
    texts, table = ["a"] * plain_rows + texts, io.StringIO()
    writer = csv.DictWriter(table, names, delimiter=delimiter, quoting=quoting)
    writer.writeheader()
    writer.writerows({"id": i, "text": text, "by": "x"} for i, text in enumerate(texts))
    assert [cell.lstrip(" ") for cell in cells(table.getvalue())] == [t.lstrip(" ") for t in texts]


@given(texts=any_texts)
def test_rows_read_as_the_same_texts_in_a_list(any_block_size, file, texts):
    expected = sentences(senta.read(["start", *texts]))
    records = ({"text": text} for text in ["start", *texts])
    assert sentences(senta.read(file("a.jsonl", json_lines(*records)))) == expected


FRAGMENTS = [
    *(b"text", b"id", b"1", b"a b c.", b",", b";", b"\t", b"\n", b"\r", b'"', b" ", b"#", b"NA"),
    *(b'{"text":', b'{"a":', b'"a b"', b"}", b"}\n", b"[", b"]", b"null", b"\\ud83d", b"\\u0000"),
    *(b"\xef\xbb\xbf", b"\xff\xfe", b"\xc2", b"\x1f\x8b", b"PAR1"),
]


@pytest.mark.parametrize("delimiter", ",\t")
@given(
    rows=st.lists(
        st.tuples(*[st.sampled_from(["a", "", "NA", "text", '"a\nb"', '"a""b"', '"a', 'b"'])] * 2)
        | st.sampled_from([(), ("a",), ("id", "text"), ("1", '"NA"'), ("1", "a", "b")])
    )
)
def test_pyarrow_changes_no_row_and_no_error(monkeypatch, delimiter, rows):
    optional("pyarrow")
    table = "\n".join(map(delimiter.join, [("id", "text"), *[("1", "a")] * 9, *rows]))
    results = []
    for size in (13, 1 << 20):
        monkeypatch.setattr(files, "BLOCK_BYTES", size)
        try:
            results.append(cells(table))
        except senta.InputError as error:
            results.append(str(error))
    assert results[0] == results[1]


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.jsonl"])
@given(
    data=st.lists(st.sampled_from(FRAGMENTS), max_size=30).map(b"".join),
    option=st.sampled_from([None, "text", "2"]),
)
def test_any_bytes_give_a_result_or_a_senta_error(any_block_size, file, name, data, option):
    with contextlib.suppress(senta.SentaError):
        corpus = senta.read(file(name, data), text_column=option)
        assert sum(map(len, sentences(corpus))) == len(corpus)
        assert all(sentences(corpus))


@given(changes=st.dictionaries(st.integers(0, 700), st.integers(0, 255), max_size=3))
def test_damaged_parquet_gives_a_result_or_a_senta_error(changes):
    data = bytearray(parquet({"id": [1, 2], "story": [A, B]}, store_schema=False))
    for place, value in changes.items():
        data[place % len(data)] = value
    with contextlib.suppress(senta.SentaError):
        assert len(cells(bytes(data), "a.parquet")) <= 2
