"""The review page, in headless Chromium."""

import os
import shutil

import pytest
from support import optional, tagged, zipf_corpus

import senta
from senta.results import review

TEXT = (
    "She::PRON gave:give:VERB it::PRON up::ADP . /" * 4
    + "give::VERB in::ADP /" * 3
    + "go::VERB up::ADP /" * 2
    + "=go::VERB <img\u0001src=x\u0001onerror=alert(1)>::ADV <!--<script>::SYM /" * 2
)


@pytest.fixture(scope="module")
def browser():
    playwright, path = optional("playwright.sync_api"), shutil.which("chromium")
    if not path and not os.environ.get("CI"):
        pytest.skip("needs chromium on the PATH")
    with playwright.sync_playwright() as driver:
        chromium = driver.chromium.launch(executable_path=path, args=["--disable-quic"])
        yield chromium
        chromium.close()


@pytest.fixture
def show(browser, tmp_path):
    """Open a list's page offline. It must raise no error, open no dialog and fetch nothing."""
    context, trouble = browser.new_context(offline=True), []

    def opened(units):
        units.write(tmp_path / "review.html")
        page = context.new_page()
        for event in ("pageerror", "dialog", "console", "requestfailed"):
            page.on(event, lambda happening: trouble.append(happening))
        page.goto((tmp_path / "review.html").as_uri())
        return page

    yield opened
    context.close()
    assert not trouble


@pytest.fixture
def verbs():
    return senta.extract_verbs(tagged(TEXT), lexicon=["go up"], sort="count")


def phrases(page):
    return page.locator(".phrase").all_text_contents()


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
    page.select_option("#show", "all")
    page.select_option("#sort", "phrase")
    assert phrases(page) == ["give in", "give up"]


def test_decisions_survive_a_reload_and_feed_the_next_run(show, verbs, tmp_path):
    page = show(verbs)
    for key in "arrkua":
        page.keyboard.press(key)
    page.reload()
    assert page.locator(".status").all_text_contents() == [
        "accepted",
        "rejected",
        "accepted",
        "known",
    ]
    with page.expect_download() as download:
        page.click("#export")
    download.value.save_as(lexicon := tmp_path / "lexicon.txt")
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
    with page.expect_download() as download:
        page.click("#export")
    assert download.value.path().read_text() == "go up\trejected\n"


def test_the_cursor_returns_after_an_undo_and_after_a_verb(show):
    pairs = ("give up", "take on", "go by", "give in", "put off")
    text = "".join("{}::VERB {}::ADP /".format(*p.split()) * (9 - i) for i, p in enumerate(pairs))
    page = show(senta.extract_verbs(tagged(text), sort="count"))
    page.select_option("#show", "undecided")
    for keys, expected in (("au", "give up"), ("vaav", "take on")):
        page.keyboard.type(keys)
        assert page.text_content(".current .phrase") == expected
        assert page.text_content(".current .status") == "new"


def test_phrases_sort_by_the_corpus_language_and_stay_clear_of_the_header(show):
    words = ["õun", "äri", *(f"v{n}" for n in range(40))]
    page = show(senta.extract([[word, f"{word}x"] for word in words] * 2, language="et"))
    page.set_viewport_size({"width": 380, "height": 700})
    page.select_option("#sort", "phrase")
    assert phrases(page)[-2:] == ["õun õunx", "äri ärix"]
    page.keyboard.type("j" * 30 + "k" * 15)
    assert (
        page.locator(".current").bounding_box()["y"]
        >= page.locator("header").bounding_box()["height"]
    )


def test_corpus_text_is_never_markup(show):
    attack = "</script><img/src=x/onerror=alert(1)>"
    page = show(senta.extract([[attack, "$data"]] * 2))
    assert phrases(page) == [f"{attack} $data"]
    assert page.locator("img").count() == 0


def test_a_long_list_is_drawn_as_it_is_scrolled(show):
    units = senta.extract(zipf_corpus(200_000))
    page = show(units)
    assert len(units) > 20_000
    assert "first 20,000" in page.text_content("#summary")
    drawn = len(phrases(page))
    assert drawn < 200
    page.locator("#end").scroll_into_view_if_needed()
    page.locator("li").nth(drawn).wait_for()
    page.fill("#search", units[19_999].phrase)
    assert "20,000" in page.locator(".rank").all_text_contents() or len(phrases(page)) >= 60
