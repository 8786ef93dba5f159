import pytest

from course_lib.tooling.threads import get_thread_variables


@pytest.fixture(autouse=True)
def use_eight_cores(monkeypatch):
    monkeypatch.setattr("os.process_cpu_count", lambda: 8)
    for name in get_thread_variables(1):
        monkeypatch.delenv(name, raising=False)


def test_jobs_change_only_the_number_of_concurrent_operations():
    alone, shared = get_thread_variables(1), get_thread_variables(16)
    assert (alone.pop("TF_NUM_INTEROP_THREADS"), shared.pop("TF_NUM_INTEROP_THREADS")) == ("8", "1")
    assert alone == shared == {"TF_NUM_INTRAOP_THREADS": "4", "OMP_NUM_THREADS": "4"}


def test_a_variable_that_is_set_keeps_its_value(monkeypatch):
    monkeypatch.setenv("TF_NUM_INTRAOP_THREADS", "3")
    assert get_thread_variables(2)["TF_NUM_INTRAOP_THREADS"] == "3"
