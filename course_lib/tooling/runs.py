"""`course run` and `course regenerate`."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from dataclasses import dataclass
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from . import CourseError
from .cells import Notebook, get_code_cells, read_notebook
from .execute import Execution, execute_notebook, require_replaceable
from .fingerprint import fingerprint_package
from .parameters import plan_parameters
from .publish import publish_outputs
from .report import format_duration, format_memory, format_score, format_table, get_results
from .status import get_stamp, list_failed_expectations, list_stale_reasons
from .threads import get_core_count, get_thread_variables

SUMMARY_HEADER = ("chapter", "outcome", "time", "peak memory")


@dataclass(frozen=True)
class Outcome:
    """How one chapter's run ended: its row of the summary, and the report printed before it."""

    succeeded: bool
    row: tuple[str, str, str, str]
    report: str


Task = Callable[[Path, int], Outcome]  # takes a chapter and the number of concurrent jobs


def run_chapters(
    chapters: list[Path], given: dict[str, str], output_directory: Path, strict: bool, jobs: int = 1
) -> bool:
    """Run each chapter into `output_directory`. A failed claim is a failure only if `strict`."""
    output_directory = output_directory.resolve()
    if any(output_directory.is_relative_to(path.parent.resolve()) for path in chapters):
        raise CourseError("--out must be outside chapters/. `course regenerate` updates those.")
    plan = plan_parameters(chapters, given)
    task = partial(_run_chapter, plan=plan, output_directory=output_directory, strict=strict)
    is_quick = all(parameters.get("QUICK") for parameters in plan.values())
    succeeded = _run_all(task, chapters, output_directory, jobs, isolate_timings=not is_quick)
    print(f"Executed notebooks are in {output_directory}")
    return succeeded


def regenerate_chapters(
    chapters: list[Path], output_directory: Path, skip_current: bool, jobs: int = 1
) -> bool:
    """Run each chapter in full, and publish the outputs of those that pass."""
    current = [
        path
        for path in chapters
        if skip_current and not list_stale_reasons(read_notebook(path), path.parents[1])
    ]
    return _run_all(
        partial(_regenerate_chapter, output_directory=output_directory),
        [path for path in chapters if path not in current],
        output_directory,
        jobs,
        skipped_rows=[(path.stem, "current", "-", "-") for path in current],
    )


def _run_all(
    task: Task,
    chapters: list[Path],
    output_directory: Path,
    jobs: int,
    *,
    isolate_timings: bool = True,
    skipped_rows: Sequence[tuple[str, ...]] = (),
) -> bool:
    for path in chapters:
        require_replaceable(output_directory / path.name)
    outcomes = []
    for outcome in _schedule_tasks(task, chapters, jobs, isolate_timings):
        print(outcome.report, flush=True)
        outcomes.append(outcome)
    print(format_table(SUMMARY_HEADER, sorted([*skipped_rows, *(item.row for item in outcomes)])))
    return all(outcome.succeeded for outcome in outcomes)


def _schedule_tasks(
    task: Task, chapters: list[Path], jobs: int, isolate_timings: bool
) -> Iterator[Outcome]:
    """Run chapters `jobs` at a time, longest first, and then those that must run alone."""
    notebooks = {path: read_notebook(path) for path in chapters}
    # While each job has a core of its own, only a timing that uses all cores is disturbed.
    tag = "timing" if jobs > get_core_count() else "multi-core"
    concurrent = [
        path
        for path in chapters
        if jobs > 1 and not (isolate_timings and get_code_cells(notebooks[path], tag))
    ]
    concurrent.sort(key=lambda path: -get_stamp(notebooks[path]).get("seconds", 0))
    if concurrent:
        with ProcessPoolExecutor(jobs, get_context("spawn")) as pool:
            try:
                for future in as_completed([pool.submit(task, path, jobs) for path in concurrent]):
                    yield future.result()
            except BaseException:
                pool.shutdown(cancel_futures=True)
                raise
    yield from (task(path, 1) for path in chapters if path not in concurrent)


def _build_environment(chapter: Path, jobs: int) -> dict[str, str]:
    """Make the kernel import the checkout's `course_lib`, whichever copy is installed."""
    search_path = [str(chapter.parents[1]), os.environ.get("PYTHONPATH", "")]
    return {"PYTHONPATH": os.pathsep.join(filter(None, search_path)), **get_thread_variables(jobs)}


def _run_chapter(
    path: Path, jobs: int, plan: dict[Path, dict[str, Any]], output_directory: Path, strict: bool
) -> Outcome:
    print(f"Running {path.stem}", flush=True)
    published = read_notebook(path)
    run = execute_notebook(
        published,
        plan[path],
        output_directory / path.name,
        environment=_build_environment(path, jobs),
    )
    notes = [run.error] if run.error else list_failed_expectations(run.notebook)
    return Outcome(
        not (notes if strict else run.error),
        _format_row(run, "FAILED" if run.error else "ran, with unmet claims" if notes else "ran"),
        _format_report(run, published, ("in the book", "this run"), notes),
    )


def _regenerate_chapter(path: Path, jobs: int, output_directory: Path) -> Outcome:
    print(f"Regenerating {path.stem}", flush=True)
    published, fingerprints = read_notebook(path), fingerprint_package(path.parents[1])
    with TemporaryDirectory() as empty_directory:  # published outputs never resume a checkpoint
        environment = {**_build_environment(path, jobs), "COURSE_CHECKPOINTS": empty_directory}
        run = execute_notebook(published, {}, output_directory / path.name, environment=environment)
    problems = [run.error] if run.error else publish_outputs(run, path, fingerprints)
    return Outcome(
        not problems,
        _format_row(run, "NOT REPLACED" if problems else "replaced"),
        _format_report(run, published, ("old", "new"), problems),
    )


def _format_report(
    run: Execution, published: Notebook, columns: tuple[str, str], notes: list[str]
) -> str:
    old, new = get_results(published), get_results(run.notebook)
    lines = []
    if new:
        rows = [(key, format_score(old.get(key)), format_score(new.get(key))) for key in old | new]
        lines.append(format_table(("figure", *columns), rows))
    lines += [f"{run.path.stem}: {note}" for note in notes]
    if notes:
        lines.append(f"The executed notebook is {run.path}")
    return "\n".join([*lines, ""])


def _format_row(run: Execution, outcome: str) -> tuple[str, str, str, str]:
    return run.path.stem, outcome, format_duration(run.seconds), format_memory(run.peak_bytes)
