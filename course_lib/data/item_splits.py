"""Splits whose items carry their own labels, such as tagged sentences or recordings."""

from dataclasses import dataclass

from .splits import get_prefix_slice


@dataclass(frozen=True, repr=False)
class ItemSplits[Item]:
    """Three lists of items. Fit on `train`, tune on `validation`, and score on `test`."""

    train: list[Item]
    validation: list[Item]
    test: list[Item]

    def __repr__(self) -> str:
        counts = ", ".join(f"{name}: {len(split):,}" for name, split in vars(self).items())
        return f"ItemSplits({counts})"

    def first(self, n: int | None) -> "ItemSplits[Item]":
        """Return at most `n` items of each split, or all of them if `n` is None."""
        return ItemSplits(*(split[get_prefix_slice(n)] for split in vars(self).values()))
