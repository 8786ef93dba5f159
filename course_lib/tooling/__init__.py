"""The `course` command. Notebooks never import this package."""

# TensorFlow's tracing and Sphinx's parsing allocate millions of long-lived objects, which the
# garbage collector would scan for seconds at its default threshold.
GC_THRESHOLD = 200_000
SET_GC_THRESHOLD = f"import gc; gc.set_threshold({GC_THRESHOLD})"


class CourseError(Exception):
    """A problem that the user can act on; the command prints it without a traceback."""
