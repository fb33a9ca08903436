"""The keyword `bins`, of a check and of a score."""

from collections.abc import Iterable
from typing import TypeAlias

Bins: TypeAlias = Iterable[float] | float | str | None


def bin_edges(bins: Bins) -> str | None:
    """The numbers as the command takes them."""
    if isinstance(bins, Iterable) and not isinstance(bins, str):
        return ",".join(map(str, bins))
    return None if bins is None else str(bins)
