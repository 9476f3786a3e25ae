"""What the tests of the review page do with a page."""

import csv
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

from support import tagged

import senta
from senta.sources import lists


def phrases(page):
    return page.locator(".phrase").all_text_contents()


def listing(*pairs, language=None, lexicon=None):
    """Verbs with a particle each, ranked as given."""
    sentences = ("{}::VERB {}::ADP /".format(*pair.split()) for pair in pairs)
    text = "".join(sentence * (9 - i) for i, sentence in enumerate(sentences))
    return senta.extract_verbs(tagged(text), sort="count", language=language, lexicon=lexicon)


def reload(page):
    page.reload()
    page.locator(".current").wait_for()


def statuses(page):
    return dict(zip(phrases(page), page.locator(".status").all_text_contents(), strict=True))


def saved(page, button="#export"):
    """The path of an export. Firefox does not report downloads, so the page's link is read."""
    page.evaluate("""() => {
        const [create, click] = [URL.createObjectURL, HTMLAnchorElement.prototype.click];
        URL.createObjectURL = (blob) => create((window.blob = blob));
        HTMLAnchorElement.prototype.click = function () {
            window.saved = this.download;
            [URL.createObjectURL, HTMLAnchorElement.prototype.click] = [create, click];
        };
    }""")
    page.click(button)
    name, content = page.evaluate("async () => [saved, [...await blob.bytes()]]")
    path = Path(url2pathname(urlparse(page.url).path)).with_name(name)
    path.write_bytes(bytes(content))
    return path


def exported(page):
    return saved(page).read_text("utf-8")


def entries(page, button="#export"):
    with saved(page, button).open(encoding="utf-8-sig", newline="") as file:
        return {row["phrase"]: row for row in csv.DictReader(file, delimiter="\t")}


def verdicts(page):
    """What senta reads from an export."""
    read = lists.verdicts(lists.read_entries(saved(page)))
    return "".join(phrase + ("\n" if ok else "\trejected\n") for phrase, ok in read)


def unexported(page):
    return int(page.text_content("#unexported").removesuffix(" not yet exported"))


def choose_import(page, content):
    page.set_input_files("#file", {"name": "a.txt", "mimeType": "text/plain", "buffer": content})


def imported(page, content):
    """The page's answer."""
    page.evaluate("document.getElementById('notice').textContent = ''")
    choose_import(page, content)
    page.locator("#notice").wait_for()
    return page.text_content("#notice")
