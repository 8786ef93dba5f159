"""Chapter 8's LSTM against keras.io's convolutions over GloVe, on the raw posts."""

from functools import partial

import keras
import numpy as np
from keras import layers

from course_lib import data
from course_lib.encoding import Encoded, encode_splits
from course_lib.training import score

from .chapter_code import load_chapter
from .protocol import Benchmark, Scorer
from .snapshots import train_with_snapshots

VOCABULARY_SIZE, SCORED_LENGTH = 20_000, 200
BUDGETS = [
    {"epochs": epochs, "length": length} for epochs, length in [(1, 50), (1, 80), (2, 50), (2, 100)]
]


def _pad_first_tokens(examples: Encoded) -> Encoded:
    rows = keras.utils.pad_sequences(examples.ids, SCORED_LENGTH, padding="post", truncating="post")
    return Encoded(list(rows), examples.labels)


def _build_compiled_peer(matrix: np.ndarray) -> keras.Model:
    pools = [layers.MaxPooling1D(5), layers.MaxPooling1D(5), layers.GlobalMaxPooling1D()]
    model = keras.Sequential(
        [
            keras.Input((SCORED_LENGTH,), dtype="int32"),
            layers.Embedding(*matrix.shape, weights=[matrix]),
            *(part for pool in pools for part in (layers.Conv1D(128, 5, activation="relu"), pool)),
            layers.Dense(128, activation="relu"),
            layers.Dropout(0.5),
            layers.Dense(20, activation="softmax"),
        ]
    )
    model.compile("rmsprop", "sparse_categorical_crossentropy")
    return model


def build_keras_io_benchmark(practice: bool = False) -> Benchmark:
    chapter = load_chapter(8)
    splits = data.load_newsgroups(practice)
    posts = encode_splits(splits, VOCABULARY_SIZE, split=chapter.tokenize_post)
    words = posts.vocabulary.words
    glove = data.load_glove(50, practice, keep=words)
    word_index = {word: index for index, word in enumerate(glove.words)}
    matrix = chapter.build_embedding_matrix(words, word_index, glove.matrix, noise=0)

    def train_ours(seed: int, epochs: int, length: int) -> Scorer:
        examples = posts.train.map(lambda ids: ids[:length])
        model = chapter.train_topic_classifier(
            matrix, examples, epochs, units=16, word_dropout=0.1, seed=seed
        )
        return lambda split: (
            score(model, getattr(posts, split).map(lambda ids: ids[:SCORED_LENGTH])).value
        )

    train_peer = partial(
        train_with_snapshots,
        build_model=partial(_build_compiled_peer, matrix),
        inputs=np.stack(_pad_first_tokens(posts.train).ids),
        targets=posts.train.labels,
        batch_size=128,
        epochs=20,
        evaluate=lambda model, split: score(model, _pad_first_tokens(getattr(posts, split))).value,
    )
    return Benchmark(train_peer, train_ours, BUDGETS)
