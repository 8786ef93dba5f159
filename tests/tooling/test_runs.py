"""`course run` and `course regenerate`, with real kernels."""

import json
import signal
import subprocess
import sys
import time

import nbformat
import pytest
from fake_course import build_code_cell, build_tiny_chapter, simulate_regeneration

from course_lib.tooling import GC_THRESHOLD
from course_lib.tooling.cells import get_code_cells, read_notebook
from course_lib.tooling.status import get_run_record, list_publishing_problems


def build_editing_cell(chapter, old, new):
    """Build a cell that edits its own committed file, as an author might while it runs."""
    return build_code_cell(
        f"import pathlib\nfile = pathlib.Path({str(chapter)!r})\n"
        f"_ = file.write_text(file.read_text().replace({old!r}, {new!r}, 1))"
    )


def test_run_injects_parameters_and_leaves_the_chapter_alone(course, root, chapter):
    cell = build_code_cell("import gc\nCOLUMN, SEED, gc.get_threshold()[0]")
    nbformat.write(build_tiny_chapter("First", cell), chapter)
    before = chapter.read_bytes()
    status, printed = course("run", "1", "--quick", "-p", "SEED", "2", "-p", "COLUMN", "007")
    executed = read_notebook(root / "runs" / chapter.name)
    assert status == 0
    assert "claim did not hold: the seed is one" in printed
    assert " GB" in printed
    assert get_run_record(executed)["quick"] is True
    [output] = get_code_cells(executed)[-2]["outputs"]
    assert output["data"]["text/plain"] == [repr(("007", 2, GC_THRESHOLD))]
    assert chapter.read_bytes() == before


@pytest.mark.parametrize("name", ["01_first.ipynb", "01_first.log"])
def test_run_refuses_to_replace_a_file_that_it_did_not_write(course, root, chapter, name):
    (root / name).write_bytes(chapter.read_bytes())
    status, printed = course("run", "1", "--out", root)
    assert status == 2
    assert f"{name} was not written by this command" in printed
    assert (root / name).read_bytes() == chapter.read_bytes()


def test_run_replaces_its_own_notebook_until_it_is_edited(course, root, chapter):
    assert [course("run", "1")[0] for _ in range(2)] == [0, 0]
    executed = root / "runs" / chapter.name
    executed.write_text(executed.read_text().replace("Some prose", "My notes"))
    assert course("run", "1")[0] == 2
    assert "My notes" in executed.read_text()


def test_training_progress_reaches_the_terminal_and_not_the_book(course, chapter):
    line = "Training: 50% || step 5/10, 00:07 left, loss 0.25"
    cell = build_code_cell(f"import sys\nprint({line[:9]!r}, {line[10:]!r}, file=sys.stderr)")
    nbformat.write(build_tiny_chapter("First", cell), chapter)
    assert f"01_first: {line}" in course("regenerate", "1")[1]
    assert get_code_cells(read_notebook(chapter))[-2]["outputs"] == []


def test_regenerate_uses_the_checkouts_library_and_no_checkpoint(
    course, root, chapter, monkeypatch
):
    monkeypatch.setenv("COURSE_CHECKPOINTS", str(root))
    source = (
        "import os, course_lib.assets\ncourse_lib.assets.read_asset('diagrams/lstm_cell.svg')\n"
        "print(course_lib.__file__, os.listdir(os.environ['COURSE_CHECKPOINTS']))"
    )
    nbformat.write(build_tiny_chapter("First", build_code_cell(source)), chapter)
    assert course("regenerate", "1")[0] == 0
    published = read_notebook(chapter)
    assert published["cells"][-2]["outputs"][0]["text"] == ["./course_lib/__init__.py []\n"]
    assert "diagrams/lstm_cell.svg" in published["metadata"]["course"]["modules"]


def test_jobs_overlap_chapters_but_run_a_multi_core_timing_alone(course, root):
    handshake = (
        "import pathlib, time\npathlib.Path('{}').touch()\nfor _ in range(1200):\n"
        "    if pathlib.Path('{}').exists():\n        break\n    time.sleep(0.05)\n"
        "else:\n    raise TimeoutError"
    )
    last = "import glob\nassert len(glob.glob('0[23]*.ipynb')) == 2"
    for stem, cell in {
        "01_first": build_code_cell(last, "timing", "multi-core"),
        "02_second": build_code_cell(handshake.format("a", "b")),
        "03_third": build_code_cell(handshake.format("b", "a")),
    }.items():
        nbformat.write(build_tiny_chapter(stem, cell), root / "chapters" / f"{stem}.ipynb")
    status, printed = course("regenerate", "--jobs", "2")
    assert status == 0, printed
    assert course("status")[0] == 0


def test_strict_turns_a_failed_claim_into_a_failure(course):
    assert course("run", "1", "--strict", "-p", "SEED", "2")[0] == 1


def test_regenerate_publishes_clean_outputs_and_keeps_prose_edits(course, root, chapter):
    noisy = build_code_cell(
        "import os, sys\nprint('in', flush=True)\nprint('noise', file=sys.stderr, flush=True)\n"
        "print(os.getcwd())"
    )
    edit = build_editing_cell(chapter, "Some prose", "Better prose")
    nbformat.write(build_tiny_chapter("First", edit, noisy), chapter)
    status, printed = course("regenerate", "01_first")
    published = read_notebook(chapter)
    assert status == 0
    assert "50.0% (40.0% to 60.0%)" in printed
    assert list_publishing_problems(published) == []
    assert "Better prose" in published["cells"][0]["source"]
    assert [output["text"] for output in published["cells"][-2]["outputs"]] == [["in\n", ".\n"]]
    assert "papermill" not in chapter.read_text()
    assert published["metadata"]["course"]["peak_bytes"] > 10_000_000
    assert "course_lib.record" in published["metadata"]["course"]["modules"]
    assert json.loads(course("results", "--json")[1])["coin"]["value"] == 0.5
    assert "Regenerating" not in course("regenerate", "1", "--skip-current")[1]


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("run.finish()\nraise SystemExit(0)", "stopped before its last cell"),
        ("import os\nos._exit(1)", "the kernel died"),
        ("run.claim('pigs fly', False)", "claim did not hold: pigs fly"),
    ],
)
def test_a_bad_run_replaces_nothing(course, root, chapter, source, reason):
    nbformat.write(build_tiny_chapter("First", build_code_cell(source)), chapter)
    simulate_regeneration(chapter)
    before = chapter.read_bytes()
    status, printed = course("regenerate", "1")
    kept = root / "runs" / "regenerate" / chapter.name
    assert status == 1
    assert reason in printed
    assert str(kept) in printed
    assert get_code_cells(read_notebook(kept), "nbval-check-output")[0]["outputs"]
    assert chapter.read_bytes() == before


def test_code_edited_during_a_run_is_kept_and_not_published(course, chapter):
    nbformat.write(
        build_tiny_chapter("First", build_editing_cell(chapter, "2 * x", "3 * x")), chapter
    )
    status, printed = course("regenerate", "1")
    notebook = read_notebook(chapter)
    assert status == 1
    assert "edited during the run" in printed
    assert "3 * x" in get_code_cells(notebook, "definition")[0]["source"]
    assert get_run_record(notebook) == {}


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_loses_nothing(root, chapter):
    waiting = build_code_cell(
        "import pathlib, time\npathlib.Path('started').touch()\ntime.sleep(60)"
    )
    nbformat.write(build_tiny_chapter("First", waiting), chapter)
    before = chapter.read_bytes()
    # A shell starts background jobs with Ctrl-C ignored, and their children inherit that.
    with subprocess.Popen(
        [sys.executable, "-m", "course_lib.tooling", "regenerate", "1"],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while process.poll() is None and not (root / "runs/regenerate/started").exists():
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
    assert process.returncode == 130
    assert chapter.read_bytes() == before
    assert (root / "runs/regenerate" / chapter.name).exists()
