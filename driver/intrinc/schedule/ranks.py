"""Floats as integers that sort as `min` and `max` want: NaN beats everything, and -0 is below +0.

A float `max` that does this is a chain of several instructions. An integer one is a single one.
"""

from __future__ import annotations

import math

from intrinc.ir.nodes import Reduction
from intrinc.ir.types import Type
from intrinc.ir.value import Value, const
from intrinc.lowering.formula import select


def _reorder(bits: Value) -> Value:
    """Between a float's bits and an integer that sorts as the float does. It is its own inverse."""
    all_ones_if_negative = bits >> (bits.type.bits - 1)
    return bits ^ (all_ones_if_negative & bits.type.max)


def _nan_shift(type: Type, kind: Reduction) -> int:
    """NaNs lie at both ends. Shifting the ranks by this wraps those of the losing end round to the winning one."""
    nans_at_each_end = (1 << type.fraction_bits) - 1
    return nans_at_each_end if kind is Reduction.MAX else -nans_at_each_end


def to_rank(x: Value, kind: Reduction, is_magnitude: bool = False) -> Value:
    """The bits of a magnitude serve `max` as they are."""
    bits = x.view(x.type.signed)
    return bits if is_magnitude else _reorder(bits) - _nan_shift(x.type, kind)


def from_rank(rank: Value, type: Type, kind: Reduction, is_magnitude: bool = False) -> Value:
    """The rank that a reduction starts from is the losing infinity's, but for magnitudes."""
    if is_magnitude:
        return select(rank < 0, const(-math.inf, type), rank.view(type))
    return _reorder(rank + _nan_shift(type, kind)).view(type)
