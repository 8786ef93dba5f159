"""python -m benchmarks.waits [WORD…]: the time and peak memory of everyday jobs, on real data."""

import argparse
import sys
import timeit
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor, wait
from contextlib import suppress
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from course_lib.tooling.report import format_memory, format_table

from . import everyday_jobs as jobs

SAMPLING_INTERVAL_SECONDS = 0.05


def list_jobs(directory: Path) -> dict[str, Callable[[], jobs.Job]]:
    """Map each job's name to its preparation, which may write to `directory`."""
    builders: dict[str, Callable[[], jobs.Job]] = {
        "course --help": partial(jobs.build_command, "--help"),
        "course results": partial(jobs.build_command, "results"),
        "IMDB, directory to batches": jobs.prepare_batching,
        "GloVe for 20,000 words": jobs.prepare_glove,
    }
    scaled_jobs: list[tuple[str, int, Callable[[int], jobs.Job]]] = [
        ("tokenise {:,} reviews", 25_000, jobs.prepare_tokenising),
        ("predict {:,} reviews", 25_000, jobs.prepare_prediction),
        ("translate {:,} sentences", 1000, partial(jobs.prepare_translation, directory=directory)),
        (
            "course classify, {:,} rows",
            100_000,
            partial(jobs.prepare_classification, directory=directory),
        ),
        ("course grade, {:,} submissions", 30, partial(jobs.prepare_grading, directory=directory)),
        ("course run 14, {:,} rows", 8760, partial(jobs.prepare_forecast, directory=directory)),
    ]
    for name, size, prepare in scaled_jobs:
        builders |= {name.format(count): partial(prepare, count) for count in (size, 10 * size)}
    builders["course grade, 30 that train a model"] = partial(
        jobs.prepare_grading, 30, directory, with_training=True
    )
    return builders


def measure_memory(is_command: bool) -> int:
    """Return the resident bytes of a command's processes, or of this one for a library call."""
    this_process, total_bytes = psutil.Process(), 0
    for process in this_process.children(recursive=True) if is_command else [this_process]:
        with suppress(psutil.NoSuchProcess):
            total_bytes += process.memory_info().rss
    return total_bytes


def measure_job(name: str, directory: Path) -> tuple[str, str, str]:
    """Time one job without its preparation, and sample its memory while it runs."""
    job, peak_bytes = list_jobs(directory)[name](), 0
    with ThreadPoolExecutor(1) as pool:
        timing = pool.submit(timeit.timeit, job, number=1)
        while wait([timing], SAMPLING_INTERVAL_SECONDS).not_done:
            peak_bytes = max(peak_bytes, measure_memory(is_command=name.startswith("course ")))
    row = name, f"{timing.result():.1f} s", format_memory(peak_bytes)
    print(*row, sep=", ", file=sys.stderr, flush=True)
    return row


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.waits")
    parser.add_argument(
        "words", nargs="*", metavar="WORD", help="part of a job's name; default all"
    )
    words = parser.parse_args().words or [""]
    with TemporaryDirectory() as name:
        directory = Path(name)
        names = [job for job in list_jobs(directory) if any(word in job for word in words)]
        if not names:
            parser.error(f"no job's name contains any of {words}.")
        with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
            rows = list(pool.map(partial(measure_job, directory=directory), names))
    print(format_table(("job", "time", "peak memory"), rows))


if __name__ == "__main__":
    main()
