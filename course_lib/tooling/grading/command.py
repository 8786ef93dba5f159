"""`course grade`: a row of marks and a feedback file for each submitted notebook."""

import ast
import csv
import io
import re
import secrets
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from course_lib.files import replace_text

from .. import CourseError
from ..cells import Notebook, get_code_cells, read_notebook
from ..chapters import find_course_root, list_chapters
from ..classify import escape_formula
from .answers import Answer, Exercise, extract_answer, list_exercises, parse_cell
from .worker import Result, configure_workers, evaluate_answers

MAX_SUBMISSION_BYTES = 100_000_000
CHECK_CALL = re.compile(r"""check\(\s*["'](\d\d)\.\w+["']""")
Evaluator = Callable[[Mapping[Exercise, Answer]], dict[str, Result]]


@dataclass
class Submission:
    """One submitted file: the chapters that it answers, its code, and then its results."""

    name: str
    chapter_numbers: list[str] = field(default_factory=list)
    statements: list[ast.stmt] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    results: dict[str, Result] = field(default_factory=dict)


def grade_directory(
    directory: Path,
    output_path: Path,
    *,
    practice: bool,
    seed: int | None,
    timeout_seconds: int,
    jobs: int,
    overwrite: bool,
) -> None:
    """Grade every file under `directory` into `output_path` and a feedback directory beside it."""
    feedback_directory = output_path.with_name(f"{output_path.stem}-feedback")
    if output_path.suffix.lower() != ".csv":
        raise CourseError(f"--out must name a .csv file, not {output_path}.")
    for path in (output_path, feedback_directory):
        if path.exists() and not overwrite:
            raise CourseError(f"{path} exists. Choose another --out, or replace it with --force.")
    chapters = {path.stem[:2]: read_notebook(path) for path in list_chapters(find_course_root())}
    submissions = [
        _read_submission(path, path.relative_to(directory).as_posix(), chapters)
        for path in _list_files(directory, [output_path, feedback_directory])
    ]
    numbers = sorted({number for item in submissions for number in item.chapter_numbers})
    seed = seed or 1 + secrets.randbelow(10**9)
    print(f"Grading {len(submissions)} submissions with seed {seed}.", flush=True)
    print("This runs the students' code with your permissions.", flush=True)
    configure_workers(jobs)
    evaluate = partial(
        evaluate_answers, seed=seed, practice=practice, timeout_seconds=timeout_seconds
    )
    pool = ThreadPoolExecutor(jobs)
    try:
        list(pool.map(lambda number: _verify_solutions(chapters[number], evaluate), numbers))
        for item in pool.map(lambda item: _grade_submission(item, chapters, evaluate), submissions):
            print(f"{item.name}: {_count_passed(item)} of {len(item.results)}", flush=True)
    finally:
        pool.shutdown(cancel_futures=True)
    for item in submissions:
        replace_text(feedback_directory / f"{item.name}.txt", _format_feedback(item, seed))
    names = [exercise.name for number in numbers for exercise in list_exercises(chapters[number])]
    replace_text(output_path, _format_grades(submissions, names))
    print(f"Wrote {output_path} and {feedback_directory}")


def _list_files(directory: Path, outputs: list[Path]) -> list[Path]:
    """List the files under `directory`, without hidden ones and without this command's outputs."""
    paths = [
        path
        for path in sorted(directory.rglob("*"))
        if path.is_file()
        and not any(part.startswith((".", "__")) for part in path.relative_to(directory).parts)
        and not any(path.resolve().is_relative_to(output.resolve()) for output in outputs)
    ]
    if not paths:
        raise CourseError(f"{directory} is not a directory with submitted notebooks in it.")
    return paths


def _read_submission(path: Path, name: str, chapters: Mapping[str, Notebook]) -> Submission:
    submission = Submission(name)
    if path.stat().st_size > MAX_SUBMISSION_BYTES:
        submission.notes.append(f"The file is larger than {MAX_SUBMISSION_BYTES:,} bytes.")
        return submission
    try:
        sources = [cell["source"] for cell in get_code_cells(read_notebook(path))]
    except (CourseError, KeyError, OSError):
        submission.notes.append("The file is not a Jupyter notebook.")
        return submission
    for cell_number, source in enumerate(sources, start=1):
        try:
            submission.statements += parse_cell(source)
        except (MemoryError, RecursionError, SyntaxError, ValueError) as error:
            submission.notes.append(f"Code cell {cell_number} is not valid Python: {error}.")
    code = "\n".join(sources)
    submission.chapter_numbers = sorted(chapters.keys() & CHECK_CALL.findall(code))
    if not submission.chapter_numbers:
        submission.notes.append("The notebook has no check(...) line that names an exercise.")
    return submission


def _verify_solutions(chapter: Notebook, evaluate: Evaluator) -> None:
    """Refuse to grade if the chapter's own solutions fail, as they do when its data is missing."""
    cells = get_code_cells(chapter, "solution")
    statements = [statement for cell in cells for statement in parse_cell(cell["source"])]
    answers = {item: extract_answer(item, statements, chapter) for item in list_exercises(chapter)}
    for name, (status, feedback) in evaluate(answers).items():
        if status != "passed":
            raise CourseError(f"The course's own solution to {name} did not pass. {feedback}")


def _grade_submission(
    submission: Submission, chapters: Mapping[str, Notebook], evaluate: Evaluator
) -> Submission:
    for number in submission.chapter_numbers:
        attempted = {}
        for exercise in list_exercises(chapters[number]):
            submission.results[exercise.name] = ("not attempted", "No answer was found.")
            answer = extract_answer(exercise, submission.statements, chapters[number])
            if answer.source or answer.expression != exercise.function_name:
                attempted[exercise] = answer
        submission.results |= evaluate(attempted)
    return submission


def _count_passed(submission: Submission) -> int:
    return sum(status == "passed" for status, _ in submission.results.values())


def _format_feedback(submission: Submission, seed: int) -> str:
    total = f"{_count_passed(submission)} of {len(submission.results)}"
    lines = [f"{submission.name}: {total} exercises passed (seed {seed}).", *submission.notes, ""]
    lines += [f"{name}: {status}. {text}" for name, (status, text) in submission.results.items()]
    return ("\n".join(lines) + "\n").encode(errors="replace").decode()


def _format_grades(submissions: list[Submission], exercise_names: list[str]) -> str:
    text = io.StringIO()
    text.write("\ufeff")  # without a byte order mark, Excel misreads accented names
    writer = csv.writer(text)
    writer.writerow(["submission", *exercise_names, "total", "notes"])
    for item in submissions:
        marks = {name: int(status == "passed") for name, (status, _) in item.results.items()}
        row = [marks.get(name, "") for name in exercise_names]
        writer.writerow(
            [escape_formula(item.name), *row, _count_passed(item), " ".join(item.notes)]
        )
    return text.getvalue()
