"""A table's column beside the same text in one file: speed, and memory at ten times the size.

usage: python bench/tables.py
"""

import csv
import sys
from functools import partial

import orjson
import pyarrow
import pyarrow.parquet
from common import CACHE, best_time, measure, plain, print_table

import senta

# Takes a table's rows as far as the scanner, so that no corpus is in the figure.
STREAM = """
import sys
from senta.corpus.corpus import ReadSettings
from senta.sources.documents import contents
for _ in contents(sys.argv[1], ReadSettings()): pass
"""


def write_csv(path, texts, copies, delimiter=","):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter=delimiter)
        writer.writerow(["id", "text"])
        for _ in range(copies):
            writer.writerows(enumerate(texts))


def write_json(path, texts, copies):
    with path.open("wb") as file:
        for _ in range(copies):
            file.writelines(orjson.dumps({"id": i, "text": t}) + b"\n" for i, t in enumerate(texts))


def write_parquet(path, texts, copies):
    table = pyarrow.table({"id": range(len(texts)), "text": texts})
    pyarrow.parquet.write_table(pyarrow.concat_tables([table] * copies), path)


WRITERS = {
    "csv": write_csv,
    "tsv": partial(write_csv, delimiter="\t"),
    "jsonl": write_json,
    "parquet": write_parquet,
}


def rows():
    source = plain("en_11m.tok.txt")
    texts = source.read_text(encoding="utf-8").splitlines()
    for kind, write in WRITERS.items():
        path = CACHE / f"table.{kind}"
        write(path, texts, 1)
        as_text = best_time(partial(senta.read, source, format="text", threads=2))
        as_table = best_time(partial(senta.read, path, threads=2))
        _, peak = measure([sys.executable, "-c", STREAM, path])
        write(path, texts, 10)
        _, larger_peak = measure([sys.executable, "-c", STREAM, path])
        path.unlink()
        yield kind, as_text, as_table, as_text / as_table, peak >> 20, larger_peak >> 20


if __name__ == "__main__":
    print_table(["Table", "Text, s", "Table, s", "Speed", "MiB", "MiB at ten times"], rows())
