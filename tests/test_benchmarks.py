"""The benchmark protocol, on fake models and a fake clock."""

import subprocess
import sys

import pytest
from fake_course import ROOT

from benchmarks.protocol import Benchmark, Snapshot, run_benchmark


def run_fake_benchmark(peer, ours, **options):
    """`peer` and `ours` map seconds of training to (validation, test) scores.

    Returns the result, and the seconds of each model that was scored on the test split.
    """
    durations, tested = [], []

    def build_scorer(seconds, scores):
        def get_score(split):
            if split == "test":
                tested.append(seconds)
            return scores[split == "test"]

        return get_score

    def train_ours(seed, seconds):
        durations.append(seconds)
        return build_scorer(seconds, ours[seconds])

    snapshots = [Snapshot(seconds, build_scorer(seconds, peer[seconds])) for seconds in peer]
    budgets = [{"seconds": seconds} for seconds in ours]
    benchmark = Benchmark(lambda seed: snapshots, train_ours, budgets, **options)
    return run_benchmark(benchmark, clock=lambda: sum(durations)), set(tested)


def test_both_sides_are_chosen_on_validation_and_only_those_see_the_test():
    peer = {30: (0.7, 0.99), 60: (0.81, 0.79), 80: (0.9, 0.9), 100: (0.8, 0.8)}
    ours = {1: (0.7, 0.99), 2: (0.805, 0.99), 5: (0.85, 0.81), 50: (0.9, 0.9)}
    result, tested = run_fake_benchmark(peer, ours)
    assert (result["peer"]["seconds"], result["ours"]["budget"]) == (60, {"seconds": 5})
    assert (result["speedup"], result["speedup_by_seed"]) == (12, [12] * 3)
    assert tested == {5, 60, 100}


@pytest.mark.parametrize("ours", [{1: (0.9, 0.79)}, {1: (0.5, 0.5), 2: (0.6, 0.6)}])
def test_a_test_score_below_the_peers_final_one_has_no_speedup(ours):
    assert run_fake_benchmark({50: (0.8, 0.7), 100: (0.8, 0.8)}, ours)[0]["speedup"] is None


def test_a_loss_is_better_when_lower():
    peer, ours = {50: (3, 3), 100: (2, 2)}, {1: (2.5, 2.5), 4: (1.9, 1.9)}
    assert run_fake_benchmark(peer, ours, unit="nats per character")[0]["speedup"] == 25


def test_an_unknown_benchmark_is_refused():
    command = [sys.executable, "-m", "benchmarks", "imbd"]
    process = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert process.returncode == 2
    assert "no benchmark 'imbd'" in process.stderr


@pytest.mark.notebooks
def test_the_benchmarks_run_on_the_chapters_code():
    from benchmarks import imdb, newsgroups, shakespeare

    reviews = imdb.build_common_recipe_benchmark(practice=True)
    snapshots = reviews.train_peer(0)
    assert len(snapshots) == 10
    assert snapshots[0].scorer("validation") != snapshots[-1].scorer("validation")
    assert reviews.train_ours(0, **imdb.BUDGETS[0])("validation") > 0.7
    posts = newsgroups.build_keras_io_benchmark(practice=True)
    assert posts.train_ours(0, epochs=4, length=40)("validation") > 0.2
    verse = shakespeare.build_transformer_benchmark(practice=True)
    assert verse.train_ours(0, step_count=40)("validation") < 2.5
