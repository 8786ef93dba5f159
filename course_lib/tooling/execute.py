"""Running one chapter with papermill, away from the committed file."""

import os
import re
import sys
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
import papermill
from jupyter_client.manager import AsyncKernelManager
from nbclient.exceptions import DeadKernelError
from tqdm import tqdm

from . import SET_GC_THRESHOLD, CourseError
from .cells import Notebook, get_code_cells, has_tag, read_notebook, write_notebook
from .fingerprint import checksum_outputs

SAVE_INTERVAL_SECONDS = 10
LOG_INTERVAL_SECONDS = 30
CHECKSUM_KEY = "course_run_checksum"
LOG_HEADER = b"Kernel log, written by the course command.\n"
PROGRESS = re.compile(r"[^\r\n]* step \d+/\S+, \S+ left[^\r\n]*")  # see course_lib/progress.py
# A full run keeps the default threshold, for its lower peak memory.
QUICK_KERNEL_ARGUMENT = f"--IPKernelApp.exec_lines={SET_GC_THRESHOLD}"
# Papermill reports success after sys.exit(0), so only this extra last cell proves completion.
PROBE_TAG = "course-probe"
PROBE = """\
import sys
if sys.platform == "win32":
    import psutil
    print(psutil.Process().memory_info().peak_wset)
else:
    import resource
    unit = 1 if sys.platform == "darwin" else 1024
    print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit)
"""


@dataclass(frozen=True)
class Execution:
    notebook: Notebook
    path: Path
    seconds: float
    peak_bytes: int | None
    error: str | None


class _ProgressRelay:
    """Shows a kernel's training progress: in place on a terminal, otherwise as log lines."""

    def __init__(self, name: str, cell_count: int) -> None:
        self.name, self.next_log_time = name, 0.0
        bar_format = f"{name}, cell {{n}}/{{total}}{{postfix}}"
        self.bar = tqdm(total=cell_count, bar_format=bar_format, disable=None, leave=False)

    def write(self, text: str) -> None:
        if not (lines := PROGRESS.findall(text)):
            return
        self.bar.set_postfix_str(lines[-1].strip())
        if self.bar.disable and time.monotonic() >= self.next_log_time:
            print(f"{self.name}: {lines[-1].strip()}", file=sys.stderr, flush=True)
            self.next_log_time = time.monotonic() + LOG_INTERVAL_SECONDS

    def flush(self) -> None:
        """Do nothing: `write` does not buffer."""


def _build_manager_class(log: Path, environment: Mapping[str, str]) -> type[AsyncKernelManager]:
    """Build a manager whose kernel has `environment` and writes its start-up notices to `log`."""

    class Manager(AsyncKernelManager):
        async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
            with log.open("wb", buffering=0) as file:
                file.write(LOG_HEADER)
                await super().start_kernel(stderr=file, env=dict(environment), **options)

    return Manager


def _checksum_notebook(notebook: Notebook) -> str:
    return checksum_outputs(notebook, [cell["source"] for cell in notebook["cells"]])


def _is_replaceable(path: Path) -> bool:
    """Return whether `path` is absent, or is an executed notebook that nobody has edited."""
    try:
        notebook = read_notebook(path)
        return bool(notebook["metadata"][CHECKSUM_KEY] == _checksum_notebook(notebook))
    except FileNotFoundError:
        return True
    except (CourseError, KeyError):
        return False


def require_replaceable(path: Path) -> None:
    """Raise `CourseError` if a run into `path` would replace somebody's notebook or log."""
    log = path.with_suffix(".log")
    is_other_log = log.exists() and not log.read_bytes().startswith(LOG_HEADER)
    if is_other_log or not _is_replaceable(path):
        raise CourseError(
            f"{log if is_other_log else path} was not written by this command, or has been "
            "edited since. Move or delete it, or run into another directory."
        )


def execute_notebook(
    source: Notebook,
    parameters: dict[str, Any],
    path: Path,
    kernel: str = "python3",
    environment: Mapping[str, str] | None = None,
) -> Execution:
    """Run `source` in the directory of `path`, and save it at `path` however the run ends.

    `environment` holds variables to set for the kernel.
    """
    path = path.absolute()
    require_replaceable(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    variables = {**os.environ, **(environment or {})}
    for name in ("COURSE_DATA", "COURSE_CHECKPOINTS"):  # the kernel has another working directory
        if variables.get(name):
            variables[name] = str(Path(variables[name]).expanduser().absolute())
    live = nbformat.from_dict(source)
    live.cells.append(nbformat.v4.new_code_cell(PROBE, metadata={"tags": [PROBE_TAG]}))
    started = saved_at = time.perf_counter()
    relay = _ProgressRelay(path.stem, len(get_code_cells(live)))

    def track_notebook(notebook: Notebook) -> None:
        nonlocal live
        live = notebook

    def save_notebook() -> Notebook:
        nonlocal path, saved_at
        while not _is_replaceable(path):  # edited while the run went on
            path = path.with_stem(f"{path.stem}-new")
        notebook = _remove_bookkeeping(live)
        notebook["metadata"][CHECKSUM_KEY] = _checksum_notebook(notebook)
        write_notebook(notebook, path)
        saved_at = time.perf_counter()
        return notebook

    def finish_cell(**_: object) -> None:
        relay.bar.set_postfix_str("", refresh=False)
        relay.bar.update()
        if time.perf_counter() - saved_at > SAVE_INTERVAL_SECONDS:
            save_notebook()

    error, log = None, path.with_suffix(".log")
    try:
        papermill.execute_notebook(
            nbformat.v4.upgrade(live),
            None,
            parameters,
            kernel_name=kernel,
            language="python",
            cwd=path.parent,
            progress_bar=False,
            extra_arguments=[QUICK_KERNEL_ARGUMENT] if parameters.get("QUICK") else [],
            stderr_file=relay,
            on_notebook_start=track_notebook,
            on_cell_executed=finish_cell,
            kernel_manager_class=_build_manager_class(log, variables),
        )
    except papermill.PapermillExecutionError as failure:
        traceback = re.sub(r"\x1b\[[\d;]*m", "", "\n".join(failure.traceback))
        error = f"code cell {failure.exec_count} raised {failure.ename}\n{traceback}"
    except DeadKernelError:
        error = f"the kernel died, perhaps out of memory. Its last messages are in {log}"
    except KeyboardInterrupt:
        print(f"The cells that ran are in {path}", file=sys.stderr)
        raise
    finally:
        relay.bar.close()
        notebook = save_notebook()
    texts = [output.get("text", "") for output in get_code_cells(live, PROBE_TAG)[0]["outputs"]]
    peak_bytes = next((int(text) for text in texts if text.strip().isdigit()), None)
    if peak_bytes is None and error is None:
        error = "the notebook stopped before its last cell"
    return Execution(notebook, path, time.perf_counter() - started, peak_bytes, error)


def _remove_bookkeeping(notebook: Notebook) -> Notebook:
    """Return a copy without the probe, and without the times and paths that papermill adds."""

    def clean_metadata(part: dict[str, Any]) -> dict[str, Any]:
        kept = {k: v for k, v in part["metadata"].items() if k not in ("papermill", "execution")}
        return {**part, "metadata": kept}

    cells = [clean_metadata(cell) for cell in notebook["cells"] if not has_tag(cell, PROBE_TAG)]
    return {**clean_metadata(notebook), "cells": cells}
