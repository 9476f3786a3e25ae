"""How long the review page takes to answer a key, in 20,000 rows with half of them decided.

python bench/review_keys.py [CORPUS]

A time runs from the browser's receipt of the key to the end of the next frame. The corpus must be
tagged. The default is synthetic.
"""

import random
import shutil
import statistics
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from common import print_table
from playwright.sync_api import sync_playwright

import senta

BROWSERS = {"chromium": ("chromium", None), "firefox-esr": ("firefox", "moz-firefox")}
POSITIONS = (1, 5000, 10_000, 16_000, 19_990)
KEYS = "j k a r u x 2 v v PageDown PageUp e Escape / v 1 Backspace Escape End Home"
DECIDE_HALF = """() => data.phrases.forEach((phrase, row) => {
    if (row % 2) decisions.decide(phrase, row % 4 === 1 ? "accepted" : "rejected");
})"""
TIME_KEYS = """() => addEventListener("keydown", ({timeStamp}) => {
    window.answered = new Promise((resolve) => requestAnimationFrame(
        () => setTimeout(() => resolve(performance.now() - timeStamp))));
}, true)"""


def synthetic():
    rng, sentences = random.Random(1), []
    for verb in range(250):
        for noun in range(100):
            for _ in range(3):
                words = [(f"v{verb}", "VERB"), (f"n{noun}", "NOUN")]
                words += [(f"p{rng.randrange(10**4)}", "PUNCT") for _ in range(9)]
                rows = (f"{i}\t{w}\t{w}\t{t}" + "\t_" * 6 for i, (w, t) in enumerate(words, 1))
                sentences.append("\n".join(rows) + "\n\n")
    return senta.read(["".join(sentences)], format="conllu")


def times(driver, program, path):
    kind, channel = BROWSERS[program]
    browser = getattr(driver, kind).launch(executable_path=shutil.which(program), channel=channel)
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.goto(path.as_uri())
    page.locator(".current").wait_for()
    page.evaluate(DECIDE_HALF)
    page.reload()
    page.locator(".current").wait_for()
    page.evaluate(TIME_KEYS)
    page.wait_for_timeout(1000)
    measured = defaultdict(list)
    for position in POSITIONS:
        page.fill("#position", str(position))
        page.keyboard.press("Enter")
        page.evaluate("answered")
        for key in KEYS.split():
            page.keyboard.press(key)
            measured[key].append(page.evaluate("answered"))
    browser.close()
    every = [time for own in measured.values() for time in own]
    slowest = max(measured, key=lambda key: max(measured[key]))
    return program, len(every), round(statistics.median(every)), round(max(every)), slowest


if __name__ == "__main__":
    units = senta.extract_verbs(sys.argv[1] if sys.argv[1:] else synthetic(), min_count=2)
    print(units.summary)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as driver:
        units.write(path := Path(folder, "review.html"))
        header = ["Browser", "Keys", "Median, ms", "Slowest, ms", "Slowest key"]
        print_table(header, (times(driver, program, path) for program in BROWSERS))
