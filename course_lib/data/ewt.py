"""The Universal Dependencies English Web Treebank, release 2.16 (Silveira et al., 2014)."""

from dataclasses import dataclass
from pathlib import Path

from .errors import build_incomplete_error
from .folder import locate_files
from .item_splits import ItemSplits
from .splits import get_fixed_permutation

# fmt: off
TAG_NAMES = (
    "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM",
    "PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X",
)
# fmt: on
SENTENCE_COUNTS = {
    "UD_English-EWT/en_ewt-ud-train.conllu": 12_544,
    "UD_English-EWT/en_ewt-ud-dev.conllu": 2_001,
    "UD_English-EWT/en_ewt-ud-test.conllu": 2_077,
}
COLUMN_COUNT = 10


@dataclass(frozen=True)
class Sentence:
    """A tokenised sentence, with three labels for each token.

    Attributes:
        words: The tokens, in their original case.
        tags: The universal part-of-speech tags (UPOS), each one of `TAG_NAMES`.
        fine_tags: The Penn Treebank tags (XPOS), such as "NNS" for a plural noun.
        relations: The dependency relations without their subtypes, such as "nsubj".
    """

    words: tuple[str, ...]
    tags: tuple[str, ...]
    fine_tags: tuple[str, ...]
    relations: tuple[str, ...]


def load_ewt(practice: bool = False) -> ItemSplits[Sentence]:
    """Return 12,544 training, 2,001 validation and 2,077 test sentences with their tags.

    The files are sorted by genre, so each split is shuffled in a fixed order, and `first` gives
    a fair sample. With `practice`, the sentences come from a small made-up grammar.
    """
    splits = []
    with locate_files("ewt", SENTENCE_COUNTS, practice) as root:
        for entry, expected_count in SENTENCE_COUNTS.items():
            sentences = _read_conllu(root / entry)
            if not practice and len(sentences) != expected_count:
                reason = f"it has {len(sentences):,} sentences, not {expected_count:,}"
                raise build_incomplete_error(root / entry, reason)
            splits.append([sentences[index] for index in get_fixed_permutation(len(sentences))])
    return ItemSplits(*splits)


def _read_conllu(path: Path) -> list[Sentence]:
    """Parse a CoNLL-U file. A sentence counts only if a blank line terminates it."""
    try:
        lines = path.read_text(encoding="utf-8-sig").removesuffix("\n").split("\n")
    except (OSError, UnicodeError) as error:
        raise build_incomplete_error(path, str(error)) from error
    sentences: list[Sentence] = []
    rows: list[tuple[str, str, str, str]] = []
    for line_number, line in enumerate(lines, start=1):
        columns = line.split("\t")
        if columns[0].isdecimal():  # not a comment, a multiword token (3-4) or an empty node (8.1)
            if len(columns) != COLUMN_COUNT or columns[3] not in TAG_NAMES:
                reason = f"line {line_number} is not {COLUMN_COUNT} columns with a universal tag"
                raise build_incomplete_error(path, reason)
            rows.append((columns[1], columns[3], columns[4], columns[7].partition(":")[0]))
        elif not line and rows:
            sentences.append(Sentence(*zip(*rows, strict=True)))
            rows = []
    return sentences
