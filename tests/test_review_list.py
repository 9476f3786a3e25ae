"""The review page: which row a decision lands on, keeping one's place, and finding rows."""

import pytest
from browsing import entries, listing, phrases, reload, saved, statuses
from support import by_the_papers, prose, split, tagged

import senta
from senta.writers import review

FIVE = ("give up", "take on", "go by", "give in", "put off")


@pytest.fixture(scope="module")
def long_list():
    return senta.extract(prose(30_000), method="senta")[:600]


def current(page):
    return page.text_content(".current .phrase")


def decided(page):
    return {p: e["status"] for p, e in entries(page).items() if e["status"] != "undecided"}


def is_in_sight(page, selector=".current .headword"):
    box, pane = page.locator(selector).bounding_box(), page.locator("main").bounding_box()
    return pane["y"] <= box["y"] and box["y"] + box["height"] <= pane["y"] + pane["height"]


def go_to(page, position):
    page.fill("#position", str(position))
    page.keyboard.press("Enter")


@pytest.mark.firefox
def test_the_mouse_decides_the_row_under_it_and_can_undo(show, long_list):
    page = show(long_list)
    page.select_option("#show", "undecided")
    row = page.locator("li").nth(7)
    row.locator("[name=accept]").evaluate("button => button.scrollIntoView({block: 'end'})")
    phrase = row.locator(".phrase").text_content()
    accept, reject = (row.locator(f"[name={name}]").bounding_box() for name in ("accept", "reject"))
    page.mouse.dblclick(accept["x"] + 9, accept["y"] + 9)
    page.mouse.click(reject["x"] + 9, reject["y"] + 9)
    assert row.locator("[name=accept]").bounding_box() == accept
    assert decided(page) == {phrase: "rejected"}
    page.click("#undo")
    assert decided(page) == {phrase: "accepted"}


@pytest.mark.firefox
def test_a_key_decides_only_a_row_in_sight(show, long_list):
    page = show(long_list)
    page.keyboard.press("a")
    page.mouse.move(400, 300)
    page.mouse.wheel(0, 600)
    page.locator("li:nth-child(n+4).current").wait_for()
    page.keyboard.press("r")
    seen = page.locator("li[data-status=rejected] .phrase").text_content()
    assert is_in_sight(page, "li[data-status=rejected] .headword")
    # A key that comes before the page has heard of the scrolling.
    page.evaluate("""() => {
        document.querySelector("main").scrollTop += 300;
        document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "r", bubbles: true}));
    }""")
    assert decided(page) == {long_list[0].phrase: "accepted", seen: "rejected"}


@pytest.mark.firefox
def test_keys_meant_for_something_else_decide_nothing(show):
    page = show(listing(*FIVE))
    page.focus("#sort")
    page.keyboard.type("score")
    assert page.input_value("#sort") == "score"
    page.keyboard.type("\nerare")
    page.keyboard.press("Escape")
    for box in ("#search", "#sort"):
        page.click(box)
        page.keyboard.type("rank")
        page.keyboard.press("Escape")
    assert decided(page) == {}
    page.locator("[name=accept]").nth(1).click()
    page.keyboard.type("x ")
    assert decided(page) == {}
    page.keyboard.press("Home")
    for _ in range(3):
        page.keyboard.down("r")
    page.keyboard.up("r")
    assert [*decided(page).values()] == ["rejected"]


def test_undo_is_a_history_and_shows_its_row(show):
    page = show(listing(*FIVE))
    page.keyboard.type("jjjjakr")
    page.keyboard.press("u")
    assert (current(page), decided(page)) == ("give in", {"put off": "accepted"})
    page.keyboard.type("akrknwhy\n")
    page.select_option("#show", "undecided")
    page.keyboard.press("u")
    assert (current(page), page.text_content(".current .note")) == ("give in", "")
    page.keyboard.press("u")
    assert page.text_content(".current .status") == "accepted"
    page.keyboard.type("uuuu")
    assert (current(page), decided(page)) == ("put off", {})


@pytest.mark.firefox
def test_the_place_survives_a_reload_and_a_search(show, long_list):
    page = show(long_list)
    page.select_option("#show", "undecided")
    page.select_option("#sort", "count")
    go_to(page, 400)
    page.keyboard.type("aa")
    phrase = current(page)
    reload(page)
    assert (page.input_value("#show"), page.input_value("#sort")) == ("undecided", "count")
    assert (current(page), is_in_sight(page)) == (phrase, True)
    for keys in ("", "\nj"):
        page.keyboard.type(f"/{long_list[0].words[0]}{keys}")
        assert page.text_content("#listed") != "598"
        page.keyboard.press("Escape")
        assert (page.input_value("#search"), page.text_content("#listed")) == ("", "598")
        assert (current(page), is_in_sight(page)) == (phrase, True)


def test_a_verb_shows_all_its_rows_and_returns(show):
    page = show(listing(*FIVE, lexicon=["give up"]))
    page.select_option("#show", "undecided")
    page.keyboard.type("j/in\nv")
    assert phrases(page) == ["give up", "give in"]
    reload(page)
    page.keyboard.press("v")
    assert phrases(page) == ["give in"]
    page.keyboard.press("Escape")
    assert current(page) == "go by"
    page.keyboard.type("jvjav")
    assert current(page) == "put off"


def test_a_search_prefers_whole_words_and_says_what_it_lacks(show, monkeypatch):
    monkeypatch.setattr(review, "MAX_ROWS", 3)
    page = show(listing("neelama alla", "elama üle", "elamama ära", "elama kaasa"))
    assert "This page has the first 3." in page.text_content("#summary")
    assert not page.is_visible("#remarks")
    for query, verbs in (("elama", "elama"), ("ela", "elama elamama"), ("eel", "neelama")):
        page.fill("#search", query)
        assert [phrase.split()[0] for phrase in phrases(page)] == verbs.split()
        assert "rows cut from this page (1)" in page.text_content("#remarks")
    page.select_option("#show", "known")
    assert "The filters hide 1 more" in page.text_content("#remarks")


def test_filters_and_the_figure_that_sorts(show):
    text = "a b . /" * 4 + "c d e . /" * 2 + "f x g . / f y g . / f z g ."
    page = show(senta.extract(split(text), method="senta", sort="count"))
    for control, value, expected in (
        ("#length", "3", ["c d e"]),
        ("#gaps", "with", ["f _ g"]),
        ("#gaps", "without", ["a b", "c d e"]),
    ):
        page.select_option(control, value)
        assert phrases(page) == expected
        page.select_option(control, "")
    page.fill("#least", "3")
    assert phrases(page) == ["a b", "f _ g"]
    assert page.text_content(".fillers") == "fillers x (1), y (1), z (1)"
    page.select_option("#sort", "me")
    assert "ME 0." in page.text_content(".figures")
    page = show(senta.extract_verbs(tagged("give::VERB up::ADP / take::VERB part /" * 3)))
    page.select_option("#kind", "noun")
    assert (statuses(page), page.text_content(".kind")) == ({"take part": "new"}, "noun")


@pytest.mark.firefox
def test_a_small_window_has_room_for_a_row(show, long_list):
    page = show(long_list)
    page.set_viewport_size({"width": 683, "height": 320})  # 1366 by 768 at 200%, less toolbars.
    page.keyboard.type("jjjjjjk")
    assert page.locator("main").bounding_box()["height"] > 210
    assert is_in_sight(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= 683


def test_few_rows_are_drawn_wherever_one_is_and_none_is_skipped(show, long_list):
    page, every = show(long_list), [unit.phrase for unit in long_list]
    page.keyboard.press("End")
    assert current(page) == every[-1]
    page.evaluate("""async () => {
        for (let i = 0; i < 40; i++) {
            document.querySelector("main").scrollTop -= 250;
            await new Promise(requestAnimationFrame);
        }
    }""")
    drawn = phrases(page)
    first = every.index(drawn[0])
    assert drawn == every[first : first + len(drawn)]
    assert len(drawn) < 60
    assert first < 540
    assert is_in_sight(page)


def test_phrases_sort_by_the_corpus_language(show):
    words = ["õun", "äri", "vesi"]
    page = show(senta.extract([[word, f"{word}x"] for word in words] * 2, language="et"))
    page.select_option("#sort", "headword")
    assert phrases(page) == ["vesi vesix", "õun õunx", "äri ärix"]


def test_pages_have_their_own_titles_and_export_names(show, file, program):
    laws, news = (by_the_papers(file(f"{n}.txt", "A b c. A b d.")) for n in ("laws", "news"))
    pages = [show(laws), show(news), show(news, name="more.html")]
    assert len({page.title() for page in pages}) == 3
    assert saved(pages[0], "#export-new").name == "review-laws-units-new.tsv"
    if program == "chromium":  # Firefox does not report downloads.
        with pages[2].expect_download() as download:
            pages[2].click("#export")
        assert download.value.suggested_filename == "more-news-units-lexicon.tsv"
