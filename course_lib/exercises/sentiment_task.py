"""Data and scoring for the training exercises of chapters 1 to 5, and random padded batches."""

from functools import cache

import keras
import numpy as np

from course_lib import data
from course_lib.batching import pad
from course_lib.data.splits import Splits
from course_lib.encoding import Encoded, EncodedSplits, encode_splits
from course_lib.exercises.feedback import Context, IncorrectAnswerError, require_score
from course_lib.training import score

REVIEW_COUNT = 5120  # whole batches, even after validation_split=0.1: `fit` traces only once
VOCABULARY_SIZE = 5000
MAX_LENGTH = 80


@cache
def load_reviews(practice: bool) -> Splits:
    """Return the first `REVIEW_COUNT` training reviews and the validation split; no test data."""
    imdb = data.load_imdb(practice)
    return Splits(
        imdb.train.first(REVIEW_COUNT), imdb.validation, imdb.test.first(0), imdb.class_names
    )


@cache
def encode_reviews(practice: bool) -> EncodedSplits:
    """Return the result of `load_reviews` as sequences of at most `MAX_LENGTH` ids."""
    return encode_splits(load_reviews(practice), VOCABULARY_SIZE, MAX_LENGTH)


def get_training_arrays(context: Context) -> tuple[np.ndarray, np.ndarray, int]:
    """Return right-padded ids (N, T), their labels (N,) and the vocabulary size."""
    examples = encode_reviews(context.practice).train
    return pad(examples.ids), examples.labels.copy(), VOCABULARY_SIZE


def require_model(result: object) -> keras.Model:
    """Return `result` if it is a Keras model, and raise `IncorrectAnswerError` otherwise."""
    if not isinstance(result, keras.Model):
        raise IncorrectAnswerError(f"Return the trained model, not a {type(result).__name__}.")
    return result


def require_layer(model: keras.Model, layer_type: type[keras.Layer]) -> None:
    """Raise `IncorrectAnswerError` unless `model` has a layer of `layer_type`."""
    if not any(isinstance(layer, layer_type) for layer in model.layers):
        raise IncorrectAnswerError(f"The model has no {layer_type.__name__} layer.")


def require_accuracy(value: float, context: Context) -> str:
    """Raise `IncorrectAnswerError` unless the accuracy `value` reaches the exercises' target."""
    # Practice reviews share so few adjectives that an untrained model can score far above 50%.
    return require_score(value, 0.9 if context.practice else 0.7)


def evaluate_model(model: keras.Model, context: Context) -> str:
    """Score `model` on the validation reviews, right-padded to the training arrays' length."""
    reviews = encode_reviews(context.practice)
    length = max(map(len, reviews.train.ids))
    ids = keras.utils.pad_sequences(reviews.validation.cut(length).ids, length, padding="post")
    examples = Encoded(list(ids), reviews.validation.labels)
    return require_accuracy(score(model, examples).value, context)


def generate_padded_batch(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Return random features (B, T, D) and right-padded ids (B, T) with no empty row."""
    ids = pad([rng.integers(1, 10, length) for length in rng.integers(1, 7, rng.integers(2, 5))])
    return rng.normal(size=(*ids.shape, rng.integers(1, 5))), ids
