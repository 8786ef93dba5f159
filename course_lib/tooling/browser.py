"""Starting the Chromium that prints the PDF and tests the book."""

import os
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from . import CourseError

EXECUTABLE_NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome", "msedge")


class NoBrowserError(CourseError):
    """No Chromium-based browser is installed."""


@contextmanager
def launch_chromium() -> Iterator[Browser]:
    """Launch COURSE_BROWSER if it is set, else a browser on PATH, else Playwright's own."""
    with sync_playwright() as playwright:
        override = os.environ.get("COURSE_BROWSER")
        names = [override] if override else [*EXECUTABLE_NAMES, playwright.chromium.executable_path]
        executable = next(filter(None, map(shutil.which, names)), None)
        if executable is None:
            raise NoBrowserError(
                f"No browser found{f' at {override}' if override else ''}. Run `playwright install "
                "chromium`, or set COURSE_BROWSER to the path of Chrome, Chromium or Edge."
            )
        with closing(playwright.chromium.launch(executable_path=Path(executable))) as browser:
            yield browser
