"""How many threads a notebook's kernel gets."""

import os


def get_core_count() -> int:
    return os.process_cpu_count() or 1


def get_thread_variables(jobs: int) -> dict[str, str]:
    """Return the environment variables for one of `jobs` concurrent kernels.

    The thread count within an operation changes how large sums round, so it does not depend on
    `jobs`. The number of concurrent operations changes no result. A variable that is already set
    keeps its value.
    """
    intra_op_threads = max(get_core_count() // 2, 1)
    thread_counts = {
        "TF_NUM_INTRAOP_THREADS": intra_op_threads,
        "OMP_NUM_THREADS": intra_op_threads,
        "TF_NUM_INTEROP_THREADS": max(get_core_count() // jobs, 1),
    }
    return {name: os.environ.get(name, str(count)) for name, count in thread_counts.items()}
