"""The Free Spoken Digit Dataset 1.0.10 (Zohar Jackson and contributors), and strings of digits."""

import re
import wave
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from operator import attrgetter
from pathlib import Path

import numpy as np

from .errors import build_incomplete_error
from .folder import locate_files
from .item_splits import ItemSplits

DIRECTORY = "free-spoken-digit-dataset-1.0.10/recordings"
CREDIT = "Joined from the Free Spoken Digit Dataset (Zohar Jackson and contributors, CC BY-SA 4.0)."
RECORDING_COUNT = 3_000
SAMPLE_RATE = 8_000
MIN_DIGITS, MAX_DIGITS = 2, 7
PAUSE_SAMPLES = (400, 1_600)  # 50 to 200 ms


@dataclass(frozen=True, eq=False)
class Recording:
    """One spoken digit.

    Attributes:
        digit: 0 to 9.
        speaker: The speaker's name in the data set.
        index: The number of the take. It determines the split.
        waveform: float32 samples from -1 to 1, at `SAMPLE_RATE`.
    """

    digit: int
    speaker: str
    index: int
    waveform: np.ndarray = field(repr=False)


@dataclass(frozen=True, eq=False)
class Utterance:
    """A string of digits: the `waveform` that was joined from one speaker's `recordings`."""

    recordings: list[Recording]
    waveform: np.ndarray = field(repr=False)

    @property
    def digits(self) -> list[int]:
        """The transcript."""
        return [recording.digit for recording in self.recordings]


def load_digits(practice: bool = False) -> ItemSplits[Recording]:
    """Return 2,400 training, 300 validation and 300 test recordings of six speakers.

    Takes 0 to 4 are the publisher's test split, and takes 5 to 9 are used for validation. With
    `practice`, each digit is a made-up pair of gliding tones.
    """
    with locate_files("digits", [DIRECTORY], practice) as root:
        paths = sorted((root / DIRECTORY).glob("[0-9]_*.wav"))
        if not practice and len(paths) != RECORDING_COUNT:
            reason = f"it has {len(paths):,} recordings, not {RECORDING_COUNT:,}"
            raise build_incomplete_error(root / DIRECTORY, reason)
        recordings = [_read_recording(path) for path in paths]
    return ItemSplits(
        train=[recording for recording in recordings if recording.index >= 10],
        validation=[recording for recording in recordings if 5 <= recording.index < 10],
        test=[recording for recording in recordings if recording.index < 5],
    )


def _read_recording(path: Path) -> Recording:
    try:
        name = re.fullmatch(r"(\d)_([^_]+)_(\d+)", path.stem)
        if name is None:
            raise ValueError("is not named DIGIT_SPEAKER_INDEX.wav")
        with wave.open(str(path)) as file:
            if file.getparams()[:3] != (1, 2, SAMPLE_RATE):
                raise ValueError(f"is not 16-bit mono audio at {SAMPLE_RATE} Hz")
            samples = np.frombuffer(file.readframes(file.getnframes()), "<i2")
            if not 0 < len(samples) == file.getnframes():
                raise ValueError("is truncated")
    except (OSError, EOFError, ValueError, wave.Error) as error:
        # The directory is the unit of download, so the error names it as the path to delete.
        reason = f"{path.name}: {str(error) or 'is truncated'}"
        raise build_incomplete_error(path.parent, reason) from error
    return Recording(int(name[1]), name[2], int(name[3]), samples.astype("float32") / 2**15)


def generate_utterances(
    recordings: Sequence[Recording],
    rng: np.random.Generator,
    augment: Callable[[np.ndarray, np.random.Generator], np.ndarray] | None = None,
) -> Iterator[Utterance]:
    """Join recordings into strings of two to seven digits, using each recording exactly once.

    A string has one speaker, and 50 to 200 ms of silence before and after each digit.

    Args:
        recordings: The recordings of one split, with at least two for each speaker.
        rng: The source of the order, the string lengths and the pauses.
        augment: If given, `augment(waveform, rng)` replaces each recording's waveform.
    """
    get_speaker = attrgetter("speaker")
    shuffled = [recordings[index] for index in rng.permutation(len(recordings))]
    for speaker, group in groupby(sorted(shuffled, key=get_speaker), get_speaker):
        remaining = list(group)
        if len(remaining) < MIN_DIGITS:
            raise ValueError(f"Speaker {speaker!r} has one recording; a string needs two or more.")
        while remaining:
            count = int(rng.integers(MIN_DIGITS, MAX_DIGITS + 1))
            if len(remaining) - count == 1:  # a single recording cannot form the last string
                continue
            selected, remaining = remaining[:count], remaining[count:]
            parts = [np.zeros(rng.integers(*PAUSE_SAMPLES))]
            for recording in selected:
                parts.append(augment(recording.waveform, rng) if augment else recording.waveform)
                parts.append(np.zeros(rng.integers(*PAUSE_SAMPLES)))
            yield Utterance(selected, np.concatenate(parts, dtype="float32"))
