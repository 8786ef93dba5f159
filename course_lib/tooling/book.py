"""Building the site."""

import os
import subprocess
import sys
from pathlib import Path

from . import SET_GC_THRESHOLD, CourseError

RUN_JUPYTER_BOOK = "from jupyter_book.cli.main import main; main()"
JUPYTER_BOOK = (sys.executable, "-c", f"{SET_GC_THRESHOLD}; {RUN_JUPYTER_BOOK}")


def build_book(root: Path, output_directory: Path) -> Path:
    """Build the site in `output_directory`/_build/html and return that path. Warnings fail."""
    options = ["--all", "--quiet", "--warningiserror", "--keep-going"]
    command = [*JUPYTER_BOOK, "build", str(root), *options, "--path-output", str(output_directory)]
    process = subprocess.run(command, capture_output=True, env=os.environ | {"NO_COLOR": "1"})
    if process.returncode:
        # Sphinx's own messages come first; Jupyter Book's traceback adds nothing to them.
        log = process.stderr.decode(errors="replace").partition("Traceback (most recent")[0]
        raise CourseError(f"The book did not build cleanly:\n{log or process.stderr.decode()}")
    return output_directory / "_build" / "html"
