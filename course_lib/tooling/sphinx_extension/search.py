"""The index that _static/search.js reads, with one entry per section or definition.

Sphinx's own index has one entry per page, and its excerpts need a web server.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup, Tag
from sphinx.application import Sphinx

from course_lib.files import replace_text

UNINDEXED_SELECTOR = (
    "script, style, a.headerlink, div.math, .cell_output, .toctree-wrapper, .section-number, "
    ".tag_setup, .tag_solution, .solution, .tag_hide-input"
)


class SearchIndex:
    """Collects the entries of each page as Sphinx writes it."""

    def __init__(self) -> None:
        self.entries: list[dict[str, str]] = []

    def add_page(
        self, app: Sphinx, pagename: str, template: str, context: dict[str, Any], doctree: object
    ) -> None:
        if doctree is not None:
            self.entries += extract_entries(context["body"], f"{pagename}.html")

    def write(self, app: Sphinx, exception: Exception | None) -> None:
        script = f"const SEARCH_INDEX = {json.dumps(self.entries)};\n"
        replace_text(Path(app.outdir, "section-index.js"), script)


def extract_entries(html: str, url: str) -> Iterator[dict[str, str]]:
    """Yield the entries of the page at `url`, whose body is `html`."""
    page = BeautifulSoup(html, "lxml")
    page_title = _get_text(page.select("h1")[0]).removesuffix("#")
    for element in page.select(UNINDEXED_SELECTOR):
        element.extract()
    for formula in page.select("span.math"):
        formula.string = re.sub(r"\\[()]|[\\{}]", "", formula.get_text())
    # Innermost first: each element is removed, so its text is not in its parent's entry too.
    entries = []
    for element in reversed(page.select("section[id], dt[id]")):
        heading = element.select_one("h1, h2, h3, h4, h5, h6, .sig-name") or element
        body = element.find_next("dd") if element.name == "dt" else element
        assert isinstance(body, Tag)
        entry = {
            "url": f"{url}#{element['id']}",
            "page": page_title,
            "heading": _get_text(heading.extract()),
            "code": " ".join(_get_text(listing.extract()) for listing in body.select("pre")),
            "text": _get_text(body.extract()),
        }
        element.extract()
        entries.append(entry)
    yield from reversed(entries)


def _get_text(element: Tag) -> str:
    return " ".join(element.get_text().split())
