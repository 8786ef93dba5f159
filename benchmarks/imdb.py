"""An LSTM in chapter 5's classifier against keras.io's stack, and against the common recipe."""

from collections.abc import Callable
from functools import partial

import keras
import numpy as np
from keras import layers

from course_lib import data
from course_lib.encoding import Encoded, encode_splits
from course_lib.recipes import common_input, common_recurrent
from course_lib.training import score, train

from .chapter_code import load_chapter
from .protocol import Benchmark, Scorer
from .snapshots import train_with_snapshots

VOCABULARY_SIZE, SCORED_LENGTH = 20_000, 200
BUDGETS = [
    {"review_count": 2000, "length": 40, "batch_size": 128},
    {"review_count": 8000, "length": 50, "batch_size": 256},
    {"review_count": 22_500, "length": 50, "batch_size": 256},
    {"review_count": 22_500, "length": 100, "batch_size": 256},
    {"review_count": 22_500, "length": 200, "batch_size": 128},
]


def _pad_last_tokens(examples: Encoded) -> Encoded:
    return Encoded(list(keras.utils.pad_sequences(examples.ids, SCORED_LENGTH)), examples.labels)


def _build_bidirectional_stack() -> keras.Model:
    return keras.Sequential(
        [
            keras.Input((None,), dtype="int32"),
            layers.Embedding(VOCABULARY_SIZE, 128),
            layers.Bidirectional(layers.LSTM(64, return_sequences=True)),
            layers.Bidirectional(layers.LSTM(64)),
            layers.Dense(1, activation="sigmoid"),
        ]
    )


def _build_benchmark(
    practice: bool,
    build_peer: Callable[[], keras.Model],
    prepare_inputs: Callable[[Encoded], Encoded],
    batch_size: int,
    epochs: int,
) -> Benchmark:
    reviews = encode_splits(data.load_imdb(practice), VOCABULARY_SIZE, cache=True)
    chapter = load_chapter(5)

    def build_compiled_peer() -> keras.Model:
        model = build_peer()
        model.compile("adam", "binary_crossentropy")
        return model

    def train_ours(seed: int, review_count: int, length: int, batch_size: int) -> Scorer:
        keras.utils.set_random_seed(seed)
        matrix = chapter.initialize_embeddings(
            reviews.train, len(reviews.vocabulary), 16, smoothing=10, seed=seed
        )
        encoder = layers.LSTM(16, return_sequences=True)
        model = chapter.build_classifier(matrix, encoder, dropout=0, word_dropout=0)
        examples = reviews.train.first(review_count).cut(length)
        train(model, examples, learning_rate=0.02, batch_size=batch_size, seed=seed)
        return lambda split: (
            score(model, getattr(reviews, split).map(lambda ids: ids[-SCORED_LENGTH:])).value
        )

    train_peer = partial(
        train_with_snapshots,
        build_model=build_compiled_peer,
        inputs=np.stack(prepare_inputs(reviews.train).ids),
        targets=reviews.train.labels,
        batch_size=batch_size,
        epochs=epochs,
        evaluate=lambda model, split: score(model, prepare_inputs(getattr(reviews, split))).value,
    )
    return Benchmark(train_peer, train_ours, BUDGETS)


def build_keras_io_benchmark(practice: bool = False) -> Benchmark:
    return _build_benchmark(practice, _build_bidirectional_stack, _pad_last_tokens, 32, epochs=2)


def build_common_recipe_benchmark(practice: bool = False) -> Benchmark:
    build_peer = partial(common_recurrent, layers.LSTM)
    return _build_benchmark(practice, build_peer, common_input, 64, epochs=1)
