"""The numbers that an integer value can be.

An interval follows from the operations alone, and from no loop or branch around them. So it also holds in a lane that
is switched off, and a rule may rely on it to pick an instruction that would trap outside it.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from intrinc.ir.types import Type
from intrinc.ir.value import Value

_DEEPEST = 5


class Interval(NamedTuple):
    """Both ends belong to it."""

    low: int
    high: int

    @staticmethod
    def of_type(type: Type) -> Interval:
        return Interval(type.min, type.max)

    @staticmethod
    def around(*numbers: int) -> Interval:
        return Interval(min(numbers), max(numbers))

    def is_within(self, other: Interval) -> bool:
        return other.low <= self.low and self.high <= other.high


def _quotient(x: Interval, y: Interval) -> Interval | None:
    return Interval.around(*(a // b for a in x for b in y)) if y.low > 0 else None


def _shifted_right(x: Interval, count: Interval) -> Interval | None:
    return Interval.around(*(a >> min(b, 64) for a in x for b in count)) if count.low >= 0 else None


def _masked(x: Interval, y: Interval) -> Interval | None:
    limits = [each.high for each in (x, y) if each.low >= 0]
    return Interval(0, min(limits)) if limits else None


def _with_bits_set(x: Interval, y: Interval) -> Interval | None:
    if x.low < 0 or y.low < 0:
        return None
    return Interval(max(x.low, y.low), (1 << max(x.high, y.high).bit_length()) - 1)


# The result before it wraps, or None if nothing is known.
_TRANSFER: dict[str, Callable[..., Interval | None]] = {
    "add": lambda x, y: Interval(x.low + y.low, x.high + y.high),
    "sub": lambda x, y: Interval(x.low - y.high, x.high - y.low),
    "mul": lambda x, y: Interval.around(*(a * b for a in x for b in y)),
    "neg": lambda x: Interval(-x.high, -x.low),
    "abs": lambda x: Interval(max(0, x.low, -x.high), max(-x.low, x.high)),
    "min": lambda x, y: Interval(min(x.low, y.low), min(x.high, y.high)),
    "max": lambda x, y: Interval(max(x.low, y.low), max(x.high, y.high)),
    "select": lambda _, x, y: Interval.around(*x, *y),
    "floordiv": _quotient,
    "mod": lambda _, y: Interval(0, y.high - 1) if y.low > 0 else None,
    "right_shift": _shifted_right,
    "bitwise_and": _masked,
    "bitwise_or": _with_bits_set,
    "convert": lambda x: x,
    "bitcast": lambda x: x,
}


def interval(value: Value, depth: int = _DEEPEST) -> Interval:
    """For an integer or a bool."""
    if value.integer is not None:
        return Interval(value.integer, value.integer)
    whole = Interval.of_type(value.type)
    if depth == 0 or value.op not in _TRANSFER or any(arg.type.is_float for arg in value.args):
        return whole
    result = _TRANSFER[value.op](*(interval(arg, depth - 1) for arg in value.args))
    return result if result is not None and result.is_within(whole) else whole
