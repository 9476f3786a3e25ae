"""The review page: from a row to an entry, and back in as a lexicon."""

import pytest
from browsing import entries, imported, listing, reload, saved, statuses, unexported
from support import optional, tagged

import senta

TEXT = (
    "She::PRON gave:give:VERB up::ADP . / They::PRON give::VERB up::ADP . /" * 3
    + "He::PRON took:take:VERB part . /" * 4
    + "go::VERB by::ADP /" * 3
    + "put::VERB off::ADP /" * 2
)
HEADER = "phrase\tstatus\theadword\tnote\texample\tsource\n"
NOTE = '=1+1, "rejected"; #õ <b>'


def run(*lexicon, **options):
    return senta.extract_verbs(tagged(TEXT), lexicon=lexicon, sort="count", **options)


def edit(page, headword, note):
    page.keyboard.press("e")
    page.fill("[name=headword]", headword)
    page.fill("[name=note]", note)
    page.keyboard.press("Enter")


def shown(page):
    parts = (".phrase", ".status", ".headword", ".note", ".chosen span")
    return sorted(zip(*(page.locator(part).all_text_contents() for part in parts), strict=True))


def on_another_computer(page):
    page.evaluate("localStorage.clear()")
    page.close()


def test_a_row_shows_its_variants_and_no_sentence_twice(show):
    row = show(run("go by")).locator("li").first
    assert row.locator(".variants").text_content() == "variants gave up (3), give up (3)"
    assert sorted(row.locator(".examples span").all_text_contents()) == [
        "She gave up .",
        "They give up .",
    ]


@pytest.mark.firefox
def test_the_whole_round(show, tmp_path):
    page = show(run("go by"))
    edit(page, "give (sth) up", NOTE)
    second = page.locator(".current .examples span").nth(1).text_content()
    page.keyboard.type("2arjnrejected\n")
    reload(page)
    assert unexported(page) == 3
    assert [*entries(page, "#export-new")] == ["give up"]
    assert unexported(page) == 3
    before, export = shown(page), entries(page)
    assert unexported(page) == 0
    assert before[0] == ("give up", "accepted", "give (sth) up", NOTE, second)
    assert [e["status"] for e in export.values()] == ["accepted", "rejected", "known", "undecided"]
    assert (export["give up"]["note"], export["give up"]["example"]) == (f"'{NOTE}", second)

    lexicon = saved(page)
    on_another_computer(page)
    again = run("go by", lexicon)
    assert again[0].headword == "give (sth) up"
    page = show(again)
    assert (shown(page), entries(page), unexported(page)) == (before, export, 0)
    page.select_option("#show", "rejected")
    page.keyboard.press("a")
    assert [*entries(page, "#export-new")] == ["give up", "take part"]
    page.select_option("#show", "accepted")
    page.keyboard.press("Home")
    page.keyboard.press("x")
    assert [u.phrase for u in run(saved(page)) if u.known] == ["take part", "go by"]


def test_an_import_brings_the_edits_but_keeps_unexported_ones(show):
    page = show(run("go by"))
    edit(page, "give it up", NOTE)
    page.locator("[name=choose]").nth(1).click()
    page.keyboard.type("anperhaps\n")
    before, export = shown(page), saved(page).read_bytes()
    on_another_computer(page)
    page = show(run())
    imported(page, export)
    assert (shown(page), unexported(page)) == (before, 0)
    page.keyboard.press("Home")
    edit(page, "give up on", NOTE)
    assert imported(page, export).endswith("exported: 1.")
    page.fill("#search", "on")
    assert page.locator(".headword").all_text_contents() == ["give up on"]


def test_a_saved_list_keeps_the_edits_of_rows_that_it_lacks(show, file, tmp_path):
    lines = "give up\taccepted\t\tyes\tI gave up.\tmine\nset out\taccepted\t'-out\twhy\t\t\n"
    run(file("a.tsv", HEADER + lines)).save(tmp_path / "a.units")
    page = show(senta.load(tmp_path / "a.units"))
    assert page.text_content(".chosen") == "1I gave up.mine"
    cells = [(p, e["headword"], e["note"]) for p, e in entries(page, "#export-new").items()]
    assert cells == [("set out", "'-out", "why"), ("give up", "give up", "yes")]


def test_an_entry_is_new_until_the_dictionary_has_it(show, file):
    show(listing("give up", "take on")).keyboard.type("aa")
    export = file("a.tsv", HEADER + "give up\taccepted\t\t\t\t\ntake on\taccepted\t\t\t\t\n")
    page = show(listing("give up", "take on", lexicon=["up give", export]))
    assert statuses(page) == {"give up": "known", "take on": "accepted"}
    assert [*entries(page, "#export-new")] == ["take on"]


def test_a_later_export_withdraws_a_decision_and_a_wrong_status_is_refused(file):
    first, second, third = (
        file(f"{status}.tsv", f"{HEADER}give up\t{status}\t\t\t\t\n")
        for status in ("accepted", "undecided", "maybe")
    )
    assert [run(*files)[0].known for files in ([first], [first, second])] == [True, False]
    with pytest.raises(senta.InputError, match="line 2: status must be one of known, accepted"):
        run(third)


def test_an_export_that_was_saved_from_a_spreadsheet_is_read(tmp_path):
    book = optional("openpyxl").Workbook()
    book.active.append(HEADER.split())
    book.active.append(["give up", "Accepted", "give\nit up"])
    book.save(tmp_path / "a.xlsx")
    unit = run(tmp_path / "a.xlsx")[0]
    assert (unit.known, unit.headword) == (True, "give it up")
