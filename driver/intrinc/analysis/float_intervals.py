"""The numbers that a float value can be, from those that its arguments can be.

Any float may also be NaN. `float_facts.py` adds what the branches around it say.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from intrinc.analysis.intervals import interval
from intrinc.ir.types import Type
from intrinc.ir.value import Value


class FloatInterval(NamedTuple):
    """Both ends belong to it."""

    low: float
    high: float

    def is_within(self, other: FloatInterval) -> bool:
        return other.low <= self.low and self.high <= other.high

    def narrowed(self, other: FloatInterval) -> FloatInterval:
        """To what the two have in common. If that is nothing, either will do."""
        common = FloatInterval(max(self.low, other.low), min(self.high, other.high))
        return common if common.low <= common.high else self

    def widened(self, ulps: float, type: Type) -> FloatInterval:
        """By what a result that is so many ULP wrong may add. There is a place to spare, for the arithmetic here."""

        def raised(end: float) -> float:
            end = max(end, -type.largest)
            end += (ulps + 1) * max(abs(end), 2.0**type.min_exponent) * 2.0**-type.fraction_bits
            return end if end <= type.largest else math.inf

        return FloatInterval(-raised(-self.low), raised(self.high)) if ulps else self


ANY_FLOAT = FloatInterval(-math.inf, math.inf)
# What widening makes of an end at 0. Its exponential is within the place that is spared.
_NEARLY_ZERO = 2.0**-100


def around(numbers: Iterable[float]) -> FloatInterval:
    """A NaN among them comes from infinite ends, beside which the result may be anything."""
    numbers = list(numbers)
    return ANY_FLOAT if any(map(math.isnan, numbers)) else FloatInterval(min(numbers), max(numbers))


def own_interval(value: Value) -> FloatInterval:
    """What can be told from the value alone. It may be an integer that is about to be converted."""
    if value.constant is not None:
        return around([float(value.constant)])
    return ANY_FLOAT if value.type.is_float else around(map(float, interval(value)))


def never_holds(comparison: str, x: FloatInterval, y: FloatInterval) -> bool:
    """Nor does it for NaN. A machine may flush a subnormal to 0, so then the sides must be further apart than that."""
    lesser, greater = (x, y) if comparison in ("lt", "le") else (y, x)
    if comparison in ("lt", "gt"):
        return lesser.low >= greater.high
    return lesser.low - greater.high > _NEARLY_ZERO


def _size(x: FloatInterval) -> FloatInterval:
    return FloatInterval(max(0.0, x.low, -x.high), max(-x.low, x.high))


def _sum(x: FloatInterval, y: FloatInterval) -> FloatInterval:
    return around([x.low + y.low, x.high + y.high])


def _product(x: FloatInterval, y: FloatInterval) -> FloatInterval:
    """Zero times infinity is NaN, and zero times anything else is 0."""
    return around(a * b if a and b else 0.0 for a in x for b in y)


def _quotient(x: FloatInterval, y: FloatInterval) -> FloatInterval:
    return around(a / b for a in x for b in y) if y.low > 0 or y.high < 0 else ANY_FLOAT


def _exponential(x: FloatInterval) -> FloatInterval:
    """Only the sign of the argument counts, so that no host's math library has a say."""
    return FloatInterval(1.0 if x.low >= 0 else 0.0, 1.0 if x.high <= _NEARLY_ZERO else math.inf)


def _always(low: float, high: float) -> Callable[..., FloatInterval]:
    return lambda *_: FloatInterval(low, high)


# The result before it is rounded.
_TRANSFER: dict[str, Callable[..., FloatInterval]] = {
    "add": _sum,
    "sub": lambda x, y: _sum(x, FloatInterval(-y.high, -y.low)),
    "div": _quotient,
    "neg": lambda x: FloatInterval(-x.high, -x.low),
    "abs": _size,
    "min": lambda x, y: FloatInterval(min(x.low, y.low), min(x.high, y.high)),
    "max": lambda x, y: FloatInterval(max(x.low, y.low), max(x.high, y.high)),
    "select": lambda _, x, y: around([*x, *y]),
    "convert": lambda x: x,
    "sqrt": lambda x: FloatInterval(*(math.sqrt(max(end, 0.0)) for end in x)),
    **dict.fromkeys(("exp", "exp2", "exp10"), _exponential),
    **dict.fromkeys(("sin", "cos", "sinpi", "cospi", "tanh", "erf"), _always(-1.0, 1.0)),
    **dict.fromkeys(("sigmoid", "ndtr"), _always(0.0, 1.0)),
}


def result_interval(
    op: str, args: Sequence[FloatInterval], is_square: bool, max_ulp: float, type: Type
) -> FloatInterval:
    """Of a built-in op. `is_square` says that its first two arguments are the same value."""
    if op in ("mul", "muladd", "fma"):
        factors = (_size(args[0]),) * 2 if is_square else args[:2]
        product = _product(*factors).widened(max_ulp, type)
        return product if op == "mul" else _sum(product, args[2]).widened(max_ulp, type)
    return _TRANSFER[op](*args).widened(max_ulp, type) if op in _TRANSFER else ANY_FLOAT
