"""The jobs that `benchmarks.waits` times. Each `prepare_` function returns its job, untimed."""

import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import mkdtemp

import numpy as np
import pandas as pd

from course_lib import data
from course_lib.batching import length_buckets, pad
from course_lib.encoding import encode_splits
from course_lib.text import Vocabulary
from course_lib.tooling.cells import has_tag, read_notebook, write_notebook
from course_lib.tooling.chapters import find_course_root

from .chapter_code import load_chapter

Job = Callable[[], object]


def build_command(*arguments: str | Path) -> Job:
    command = [sys.executable, "-m", "course_lib.tooling", *map(str, arguments)]
    return partial(subprocess.run, command, stdout=subprocess.DEVNULL, check=True)


def prepare_batching() -> Job:
    def load_batches() -> list[np.ndarray]:
        ids = encode_splits(data.load_imdb(), 30_000, 800, cache=True).train.ids
        plan = length_buckets(ids, 64, np.random.default_rng(0))
        return [pad([ids[row] for row in rows]) for rows in plan]

    load_batches()  # fills the caches, as a first use would
    return load_batches


def prepare_glove() -> Job:
    words = Vocabulary.fit(data.load_imdb().test.texts, 20_000).words
    return partial(data.load_glove, 50, keep=words)


def prepare_tokenising(review_count: int) -> Job:
    texts = data.load_imdb().test.texts
    vocabulary = Vocabulary.fit(texts, 30_000)
    return partial(vocabulary.encode_all, texts * (review_count // len(texts)), 800)


def prepare_prediction(review_count: int) -> Job:
    from course_lib.training import predict

    ids = encode_splits(data.load_imdb(), 30_000, 800, cache=True).test.ids
    model = load_chapter(4).build_lstm_classifier(30_000)
    return partial(predict, model, ids * (review_count // len(ids)))


def prepare_translation(sentence_count: int, directory: Path) -> Job:
    """Train chapter 10's model briefly, since an untrained one never ends a sentence."""
    from course_lib.translation.corpus import encode_pairs
    from course_lib.translation.training import train_translator
    from course_lib.translation.translator import Translator

    captions, path = data.load_multi30k(), directory / "translator.zip"
    if not path.exists():
        chapter = load_chapter(10)
        corpus = encode_pairs(captions.train.first(6000), chapter.VOCABULARY_SIZE)
        translator = chapter.build_translator(corpus.english, corpus.french, chapter.UNITS)
        train_translator(translator, corpus.sources, corpus.targets, epochs=1, batch_size=64)
        translator.save(path)
    return partial(Translator.load(path).translate, captions.train.english[-sentence_count:])


def prepare_classification(row_count: int, directory: Path) -> Job:
    """Write a linear model, and a table of the first 15 words of reviews."""
    from course_lib.baselines import tfidf_baseline
    from course_lib.classifier import BagClassifier

    imdb, model_path, table_path = data.load_imdb(), directory / "bag.zip", directory / "rows.csv"
    baseline = tfidf_baseline(imdb.train.first(2000))
    BagClassifier.from_baseline(baseline, imdb.class_names).save(model_path, keep_previous=False)
    texts = [" ".join(text.split()[:15]) for text in imdb.test.texts]
    pd.DataFrame({"text": texts * (row_count // len(texts))}).to_csv(table_path, index=False)
    output_path = directory / "labelled.csv"
    return build_command("classify", model_path, table_path, "--out", output_path, "--force")


def prepare_grading(submission_count: int, directory: Path, with_training: bool = False) -> Job:
    """Submit chapter 4's solutions, with or without the one that trains a model."""
    notebook = read_notebook(find_course_root() / "chapters/04_lstm.ipynb")
    if not with_training:
        notebook["cells"] = [cell for cell in notebook["cells"] if not has_tag(cell, "training")]
    submissions = Path(mkdtemp(dir=directory))
    for index in range(submission_count):
        write_notebook(notebook, submissions / f"{index}.ipynb")
    return build_command("grade", submissions, "--out", directory / "grades.csv", "--force")


def prepare_forecast(row_count: int, directory: Path) -> Job:
    """Write ETTh1's oil temperature, repeated to `row_count` hours, as a learner's own file."""
    values = np.resize(data.load_ett()["OT"].to_numpy(), row_count)
    times, path = pd.date_range("2000", periods=row_count, freq="h"), directory / "series.csv"
    pd.DataFrame({"time": times, "value": values}).to_csv(path, index=False)
    return build_command("run", "14", "-p", "DATA_FILE", path, "--out", directory / "runs")
