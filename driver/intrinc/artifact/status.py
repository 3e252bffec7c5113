"""What an entry gives: 0, or the number of the fault that stopped its kernel, or that number with an index."""

from typing import NamedTuple


class IndexFault(NamedTuple):
    status: int
    value: int
    """The index that was out of range."""
