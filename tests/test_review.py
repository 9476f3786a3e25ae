"""The review page: how decisions are kept, exported and imported."""

import hashlib

import pytest
from browsing import (
    choose_import,
    exported,
    imported,
    listing,
    phrases,
    reload,
    saved,
    statuses,
    unexported,
    verdicts,
)
from support import tagged

import senta
from senta.writers import review

TEXT = (
    "She::PRON gave:give:VERB it::PRON up::ADP . /" * 4
    + "give::VERB in::ADP /" * 3
    + "go::VERB up::ADP /" * 2
    + "=go::VERB <img\u0001src=x\u0001onerror=alert(1)>::ADV <!--<script>::SYM /" * 2
)


@pytest.fixture
def verbs():
    return senta.extract_verbs(tagged(TEXT), lexicon=["go up"], sort="count")


def fill_storage(page):
    page.evaluate("""() => {
        let filler = "";
        for (let size = 1 << 23; size; size >>= 1) {
            try {
                localStorage.filler = filler + "x".repeat(size);
                filler += "x".repeat(size);
            } catch {}
        }
    }""")


def test_search_sort_filter_and_partners(show, verbs):
    page = show(verbs)
    assert phrases(page) == [unit.phrase for unit in verbs]
    assert page.locator("li").first.locator("p").first.locator("mark").all_text_contents() == [
        "gave",
        "up",
    ]
    page.keyboard.press("v")
    assert phrases(page) == ["give up", "give in"]
    page.keyboard.press("v")
    page.keyboard.press("/")
    page.keyboard.type("UP g")
    assert phrases(page) == ["give up", "go up"]
    page.select_option("#show", "new")
    assert phrases(page) == ["give up"]
    page.select_option("#show", "known")
    assert phrases(page) == ["go up"]
    page.fill("#search", "give")
    page.select_option("#show", "")
    page.select_option("#sort", "headword")
    assert phrases(page) == ["give in", "give up"]


def test_decisions_survive_a_reload_and_feed_the_next_run(show, verbs):
    page = show(verbs)
    for key in "arrkxa":
        page.keyboard.press(key)
    reload(page)
    assert page.locator(".status").all_text_contents() == [
        "accepted",
        "rejected",
        "accepted",
        "known",
    ]
    lexicon = saved(page)
    assert "\n'=go <img" in lexicon.read_text()
    again = senta.extract_verbs(tagged(TEXT), lexicon=lexicon, sort="count")
    assert [(u.known, u.rejected) for u in again] == [
        (True, False),
        (False, True),
        *[(True, False)] * 2,
    ]


def test_an_export_holds_earlier_decisions_beyond_the_cut(show, monkeypatch, tmp_path):
    monkeypatch.setattr(review, "MAX_ROWS", 1)
    page = show(senta.extract_verbs(tagged(TEXT), lexicon=["go up\trejected"], top=4))
    assert page.locator(".rank").all_text_contents() == ["1", "4"]
    assert verdicts(page) == "go up\trejected\n"


def test_later_decisions_and_changes_of_mind_survive_a_rerun_with_the_export(show):
    page = show(listing("give up", "take on", "go by", "put off"))
    page.keyboard.type("ara")
    lexicon = saved(page)
    page.keyboard.type("akxkakkr")
    page.close()
    page = show(listing("set out", "put off", "go by", "take on", "give up", lexicon=lexicon))
    assert statuses(page) == {
        "set out": "new",
        "put off": "accepted",
        "go by": "new",
        "take on": "accepted",
        "give up": "rejected",
    }


def test_a_decision_overrules_the_lexicon_visibly_until_it_is_taken_back(show):
    show(listing("give up", "take on")).keyboard.type("ra")
    page = show(listing("give up", "take on", lexicon=["give up", "take on"]))
    assert page.locator(".overruled").all_text_contents() == ["known in the lexicon", ""]
    assert "1 against the lexicon" in page.text_content("#tally")
    assert verdicts(page) == "give up\trejected\ntake on\n"
    page.keyboard.press("Home")
    page.keyboard.press("x")
    assert "against the lexicon" not in page.text_content("#tally")
    assert unexported(page) == 1
    page = show(listing("give up", lexicon=["give up\trejected"]))
    assert statuses(page) == {"give up": "known"}


def test_decisions_on_phrases_that_left_the_page_are_exported(show):
    show(listing("give up", "take on", "go by")).keyboard.type("ar")
    page = show(listing("go by"))
    assert sorted(verdicts(page).splitlines()) == ["give up", "take on\trejected"]
    assert "2 not on this page" in page.text_content("#tally")


def test_a_decision_follows_its_expression_into_another_word_order(show):
    def page_of(partners):
        return show(senta.extract_verbs(tagged(f"put::VERB {partners} /" * 3)))

    first = page_of("up::ADP with::ADP")
    first.fill("#search", "put up with")
    first.keyboard.type("\nr")
    page = page_of("with::ADP up::ADP")
    assert statuses(page)["put with up"] == "rejected"
    assert verdicts(page) == "put with up\trejected\n"


def test_languages_and_kinds_of_list_are_kept_apart(show):
    show(listing("give up", "take on", language="en")).keyboard.type("ar")
    for other in (
        listing("give up", language="de"),
        listing("gehen aus"),
        senta.extract([["give", "up"]] * 2, language="en"),
    ):
        assert verdicts(show(other)) == ""


@pytest.mark.parametrize(("before", "after"), [(None, "en"), ("en", None)])
def test_a_rerun_may_name_the_language_or_stop_naming_it(show, before, after):
    show(listing("give up", "take on", language=before)).keyboard.type("aa")
    page = show(listing("give up", language=after))
    assert statuses(page) == {"give up": "accepted"}
    page.keyboard.press("r")
    page = show(listing("give up", "take on", language=before))
    assert statuses(page) == {"give up": "rejected", "take on": "accepted"}


def test_tabs_with_different_lists_share_their_decisions(show):
    first, second = show(listing("give up", "take on")), show(listing("take on", "give up"))
    first.keyboard.press("a")
    second.keyboard.press("r")
    for page in (first, second):
        page.locator("#tally", has_text="1 accepted · 1 rejected").wait_for(timeout=5000)
        assert statuses(page) == {"give up": "accepted", "take on": "rejected"}


def test_decisions_stored_by_row_are_taken_over_once(show):
    units = listing("give up", "take on", "go by")
    digest = hashlib.sha256(b"give up\ntake on\ngo by\n").hexdigest()[:16]
    page = show(units)
    for key in (f"senta:{digest}:0", f"senta:{digest}:1", "senta:0123456789abcdef:2"):
        page.evaluate("key => localStorage.setItem(key, 'rejected')", key)
    reload(page)
    page.keyboard.press("x")
    expected = {"give up": "new", "take on": "rejected", "go by": "new"}
    assert statuses(show(listing("go by", "take on", "give up"))) == expected
    assert statuses(show(units)) == expected


def test_the_page_counts_what_the_last_export_lacks(show):
    page = show(listing("give up", "take on", "go by"))
    page.keyboard.type("aarx")
    assert unexported(page) == 2
    exported(page)
    reload(page)
    assert unexported(page) == 0
    for keys, expected in (("kr", 1), ("kx", 1), ("a", 0)):
        page.keyboard.type(keys)
        assert unexported(page) == expected


def test_a_full_store_and_another_page_lose_nothing(show):
    other, page = show(listing("go by")), show(listing("give up", "take on"))
    other.keyboard.press("a")
    fill_storage(page)
    page.keyboard.type("ar")
    other.keyboard.press("r")  # Fits, since it takes no more room.
    page.locator("#tally", has_text="1 accepted · 2 rejected").wait_for(timeout=5000)
    assert statuses(page) == {"give up": "accepted", "take on": "rejected"}
    assert page.is_visible("#warning")
    other.evaluate("localStorage.clear()")
    page.locator("#warning").wait_for(state="hidden")
    reload(page)
    assert statuses(page) == {"give up": "accepted", "take on": "rejected"}


@pytest.mark.parametrize("storage", ["full", "forbidden"])
def test_closing_asks_while_a_decision_is_neither_stored_nor_exported(show, storage):
    dialogs = []
    page = show(listing("give up"), dialogs)
    if storage == "full":
        fill_storage(page)
    else:
        page.add_init_script("Object.defineProperty(window, 'localStorage', {get() { throw 1 }})")
        reload(page)
    page.click("[name=accept]")
    with page.expect_event("dialog", timeout=5000):
        page.close(run_before_unload=True)
    assert verdicts(page) == "give up\n"
    reload(page)
    assert dialogs == ["beforeunload"]


def test_the_storage_is_left_alone_until_the_browser_has_answered(show):
    page = show(listing("give up"))
    page.add_init_script("""
        navigator.storage.persisted = () => new Promise((resolve) => (window.answer = resolve));
        Object.defineProperty(window, "localStorage", {get: () => (window.touched = {})});
    """)
    page.reload()
    used = "[Boolean(window.touched), Boolean(window.onstorage)]"
    assert page.evaluate(used) == [False, False]
    page.evaluate("answer()")
    assert page.evaluate(used) == [True, True]


def test_an_import_restores_an_export(show, verbs):
    page = show(verbs)
    content = '"a ""b"", c"\trejected\nüle õla\n'
    imported(page, f"\ufeff{content}\ngive up\n".replace("\n", "\r\n").encode())
    page.keyboard.type("jra")
    before, export = statuses(page), exported(page)
    assert verdicts(page).startswith('a "b", c\trejected\nüle õla\n')
    page.evaluate("localStorage.clear()")
    reload(page)
    assert statuses(page) != before
    imported(page, export.encode())
    reload(page)
    assert (statuses(page), unexported(page)) == (before, 0)
    assert sorted(exported(page).splitlines()) == sorted(export.splitlines())


def test_an_import_replaces_only_decisions_that_an_export_holds(show):
    page = show(listing("give up", "take on"))
    page.keyboard.press("a")
    exported(page)
    page.keyboard.press("a")
    assert imported(page, b"give up\trejected\ntake on\trejected\n").endswith("exported: 1.")
    assert statuses(page) == {"give up": "rejected", "take on": "accepted"}


def test_a_file_that_is_no_export_changes_nothing(show):
    dialogs = []
    page = show(listing("give up"), dialogs)
    assert "line 2" in imported(page, b"give up\ntake on\t12\t0.5\n")
    assert "UTF-8" in imported(page, "give up\nüle õla\n".encode("cp1257"))
    with page.expect_event("dialog"):
        choose_import(page, b"Dear reader\n")
    assert dialogs == ["confirm"]
    assert verdicts(page) == ""


def test_corpus_text_is_never_markup(show):
    attack = "</script><img/src=x/onerror=alert(1)>"
    page = show(senta.extract([[attack, "$data"]] * 2))
    assert phrases(page) == [f"{attack} $data"]
    assert page.locator("img").count() == 0


def test_what_earlier_pages_stored_and_exported_is_taken_over(show):
    page = show(listing("give up", "take on", "go by", lexicon=["give up"]))
    page.evaluate("""() => {
        localStorage["senta:verbs::give up"] = "accepted\\taccepted\\t1\\tgive";
        localStorage["senta:verbs::take on"] = "rejected\\t\\t1\\ttake";
    }""")
    reload(page)
    imported(page, b"go by\n")
    assert statuses(page) == {"give up": "accepted", "take on": "rejected", "go by": "accepted"}
    assert unexported(page) == 1
