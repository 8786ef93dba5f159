"""Running answers in a child process, with a timeout for each."""

import os
import sys
from collections.abc import Mapping
from multiprocessing import get_context
from multiprocessing.connection import Connection
from tempfile import TemporaryDirectory

from .. import CourseError
from ..cells import execute_source, load_definitions
from ..threads import get_thread_variables
from .answers import Answer, Exercise

CAN_FORK = sys.platform == "linux"  # macOS cannot do it safely, and Windows not at all
STARTUP_TIMEOUT_SECONDS = 300
TRAINING_TIMEOUT_FACTOR = 6
MAX_FEEDBACK_LENGTH = 2000
Result = tuple[str, str]  # a status and its feedback


def configure_workers(jobs: int) -> None:
    """Set up the processes of `jobs` concurrent calls of `evaluate_answers`.

    A fork server imports TensorFlow once, which saves each submission several seconds.
    """
    os.environ.update(get_thread_variables(jobs))
    if CAN_FORK:
        from multiprocessing import forkserver

        forkserver.set_forkserver_preload(["tensorflow", "keras"])
        stderr_copy = os.dup(2)
        try:  # the server inherits this stderr, and would print TensorFlow's notices to it
            with open(os.devnull, "wb") as null_device:
                os.dup2(null_device.fileno(), 2)
            forkserver.ensure_running()
        finally:
            os.dup2(stderr_copy, 2)
            os.close(stderr_copy)


def evaluate_answers(
    answers: Mapping[Exercise, Answer], seed: int, practice: bool, timeout_seconds: int
) -> dict[str, Result]:
    """Check answers to one chapter. After a timeout or a crash, a new process takes the rest."""
    pending, results = dict(answers), {}
    context = get_context("forkserver") if CAN_FORK else get_context("spawn")
    while pending:
        receiver, sender = context.Pipe(duplex=False)
        with TemporaryDirectory(ignore_cleanup_errors=True) as directory, receiver:
            arguments = (sender, pending, seed, practice, directory)
            process = context.Process(target=_serve_results, args=arguments, daemon=True)
            process.start()
            sender.close()
            try:
                status, feedback = _receive_result(receiver, STARTUP_TIMEOUT_SECONDS)
                if status != "ready":
                    raise CourseError(f"Could not load the chapter's definitions. {feedback}")
                while pending and status not in ("timed out", "crashed"):
                    exercise = next(iter(pending))
                    del pending[exercise]
                    factor = TRAINING_TIMEOUT_FACTOR if exercise.is_training else 1
                    status, feedback = _receive_result(receiver, factor * timeout_seconds)
                    results[exercise.name] = status, feedback
            finally:
                process.kill()
                process.join()
    return results


def _receive_result(receiver: Connection, timeout_seconds: int) -> Result:
    try:
        if receiver.poll(timeout_seconds):
            status, feedback = receiver.recv()
            return status, feedback
    except (EOFError, OSError):
        return "crashed", "The Python process ended while the code was running."
    return "timed out", f"The code did not finish within {timeout_seconds} seconds."


def _serve_results(
    sender: Connection,
    answers: Mapping[Exercise, Answer],
    seed: int,
    practice: bool,
    directory: str,
) -> None:
    """In the child process: load the instructor's definitions, then send each answer's result."""
    for descriptor in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
    try:
        from course_lib.data import data_folder
        from course_lib.exercises import evaluate_answer

        definitions = load_definitions(next(iter(answers)).name.partition(".")[0])
    except Exception as error:
        sender.send(("failed", repr(error)))
        return
    os.environ["COURSE_DATA"] = str(data_folder())  # absolute, before the directory changes
    os.environ["COURSE_CHECKPOINTS"] = directory
    os.chdir(directory)
    sender.send(("ready", ""))
    for exercise, answer in answers.items():
        namespace = dict(definitions)
        try:
            execute_source(answer.source, f"answer-{exercise.name}", namespace)
            function = eval(answer.expression, namespace)
        except Exception as error:
            status, feedback = "wrong", f"Your code raised {type(error).__name__}: {error}"
        else:
            status, feedback = evaluate_answer(
                exercise.name, function, seed=seed, practice=practice
            )
        sender.send((status, feedback[:MAX_FEEDBACK_LENGTH]))
