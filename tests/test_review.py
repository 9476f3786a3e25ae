"""The review page, in headless Chromium."""

import os
import shutil

import pytest
from support import optional, tagged, zipf_corpus

import senta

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
