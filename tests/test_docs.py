"""Every `python` and `sh` block in the manual runs. `bash` blocks install or start things."""

import re
import shlex
from pathlib import Path

import pytest
from support import conllu, optional

from senta.cli import main

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
NEEDS = {"--language et": "estnltk", ".xlsx": "xlsxwriter", "to_pandas": "pandas"}


def blocks(page):
    return re.findall(r"(?ms)^```(python|sh)\n(.*?)^```", page.read_text("utf-8"))


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p)], ids=lambda page: page.name)
def test_the_examples_run(page, file, tmp_path, monkeypatch, request):
    for name in "ab":
        file(
            f"novels/{name}.txt",
            f"The old town hall {name}stood. {name.title()}x dry dock.",
        )
    file("treebank.conllu", conllu("She::PRON gave:give:VERB up::ADP . /" * 3))
    file("tekstid/a.txt", "Ta võeti vahi alla. Politsei võttis mehe vahi alla.")
    file("sonastik.txt", "aru saama\n")
    file(
        "review-tekstid-verbs-lexicon.tsv", "phrase\tstatus\theadword\nvahi alla võtma\taccepted\n"
    )
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, code in blocks(page):
        for module in (module for sign, module in NEEDS.items() if sign in code):
            optional(module)
        if "HOST" in code:
            code = code.replace(
                "tcp://HOST:8786", request.getfixturevalue("client").scheduler.address
            )
        if language == "python":
            exec(code, names)
        else:
            for line in code.splitlines():
                program, *arguments = shlex.split(line)
                assert (program, main(arguments)) == ("senta", 0), line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


def test_imports_run_one_way_as_the_architecture_page_says():
    rows = re.findall(r"(?m)^\| (`[^|]*`) \|", (ROOT / "docs/architecture.md").read_text("utf-8"))
    level = {name: n for n, row in enumerate(rows) for name in re.findall(r"`(\w+)", row)}
    for path in (ROOT / "senta").rglob("*.py"):
        own = path.relative_to(ROOT / "senta").parts[0].removesuffix(".py")
        imported = re.findall(r"(?m)^ *from senta\.(\w+)", path.read_text("utf-8"))
        assert own.startswith("__") or all(level[name] >= level[own] for name in imported), path
