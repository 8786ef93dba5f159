import os

import pytest

from course_lib.tooling.threads import get_thread_variables

if worker_count := os.environ.get("PYTEST_XDIST_WORKER_COUNT"):
    os.environ.update(get_thread_variables(int(worker_count)))


@pytest.fixture(autouse=True)
def isolate_training_state(monkeypatch, tmp_path):
    """Keep checkpoints out of the user's cache, and one test's `Run` out of the next test."""
    monkeypatch.setenv("COURSE_CHECKPOINTS", str(tmp_path / ".checkpoints"))
    monkeypatch.setattr("course_lib.record.active_run", None)


@pytest.fixture(scope="session")
def browser():
    """Headless Chromium. Without one the test is skipped, unless COURSE_REQUIRE_BROWSER is set."""
    from course_lib.tooling.browser import NoBrowserError, launch_chromium

    try:
        with launch_chromium() as launched:
            yield launched
    except NoBrowserError as error:
        if os.environ.get("COURSE_REQUIRE_BROWSER"):
            raise
        pytest.skip(f"browser test skipped. {error}")
