"""Chapter 7's small LSTM against a Transformer with nanoGPT's settings for a CPU."""

from collections.abc import Callable
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from course_lib import data
from course_lib.text import Vocabulary

from .chapter_code import load_chapter
from .protocol import Benchmark, Scorer, Snapshot, Split
from .snapshots import train_with_snapshots

CONTEXT, PEER_BATCH, PEER_STEPS, PEER_WARMUP = 64, 12, 2000, 100
BUDGETS = [{"step_count": count} for count in (250, 350, 450, 600, 1000)]


def _compute_window_loss(predict: Callable[[np.ndarray], Any], ids: np.ndarray) -> float:
    """Return the loss over consecutive windows, so that both sides have the same context."""
    starts = np.arange(0, len(ids) - CONTEXT, CONTEXT)
    windows = ids[starts[:, None] + np.arange(CONTEXT + 1)]
    losses = [
        tf.nn.sparse_softmax_cross_entropy_with_logits(batch[:, 1:], predict(batch[:, :-1]))
        for batch in np.split(windows, range(256, len(windows), 256))
    ]
    return float(np.concatenate(losses).mean())


def _build_nanogpt_optimizer(model: keras.Model) -> keras.Optimizer:
    rate = keras.optimizers.schedules.CosineDecay(
        0.0, PEER_STEPS - PEER_WARMUP, alpha=0.1, warmup_target=1e-3, warmup_steps=PEER_WARMUP
    )
    optimizer = keras.optimizers.AdamW(rate, weight_decay=0.1, beta_2=0.99, global_clipnorm=1.0)
    optimizer.exclude_from_weight_decay([w for w in model.trainable_weights if len(w.shape) < 2])
    return optimizer


def build_transformer_benchmark(practice: bool = False) -> Benchmark:
    recurrent, scaling = load_chapter(7), load_chapter(12)
    texts = recurrent.split_text(data.load_shakespeare(practice))
    vocabulary = Vocabulary.fit(texts[:1], split=list)
    train_ids, validation_ids, test_ids = map(vocabulary.encode, texts)
    held_out: dict[Split, np.ndarray] = {"validation": validation_ids, "test": test_ids}

    def build_compiled_peer() -> keras.Model:
        model = scaling.build_language_model("Transformer", len(vocabulary), 128, 4, CONTEXT)
        loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
        model.compile(_build_nanogpt_optimizer(model), loss)
        return model

    def train_peer(seed: int) -> list[Snapshot]:
        inputs, targets = scaling.sample_windows(train_ids, PEER_BATCH * PEER_STEPS, seed, CONTEXT)
        return train_with_snapshots(
            seed,
            build_model=build_compiled_peer,
            inputs=inputs,
            targets=targets,
            batch_size=PEER_BATCH,
            epochs=1,
            evaluate=lambda model, split: _compute_window_loss(model, held_out[split]),
        )

    def train_ours(seed: int, step_count: int) -> Scorer:
        model = recurrent.train_small_model(train_ids, len(vocabulary), step_count, seed)
        return lambda split: _compute_window_loss(
            lambda ids: model([ids, *recurrent.get_initial_state(model, len(ids))])[0],
            held_out[split],
        )

    return Benchmark(train_peer, train_ours, BUDGETS, "nats per character", margin=0.02)
