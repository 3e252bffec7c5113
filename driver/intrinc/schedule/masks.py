"""Asks whether any lane of a mask is set, with the step's registers folded into one first.

    any_lane(x < 5)         any_lane(min(min(x[0:8], x[8:16]), min(x[16:24], x[24:32])) < 5)

Left to itself, a back end packs the registers' masks together, which takes several instructions for each.
"""

from __future__ import annotations

import operator
from collections.abc import Iterator
from functools import reduce

from intrinc.analysis.facts import COMPARISONS
from intrinc.ir.types import boolean, i32
from intrinc.ir.value import LaneRange, Value
from intrinc.lowering.formula import builder, op

_LOGIC = ("bitwise_and", "bitwise_or", "bitwise_not")
_DEEPEST_LOGIC = 5
# Some lane passes the comparison with a limit just if this one does.
_LIKELIEST_TO_PASS = {"lt": op.min, "le": op.min, "gt": op.max, "ge": op.max}


def any_lane(mask: Value, register_bits: int) -> Value:
    widths = [comparison.args[0].type.bits for comparison in _comparisons(mask, _DEEPEST_LOGIC)]
    lanes = register_bits // max(widths) if widths else mask.lanes
    if lanes < mask.lanes:
        mask = _folded(mask, [LaneRange(first, lanes) for first in range(0, mask.lanes, lanes)])
    return builder().value("any_lane", boolean, (mask,), lanes=1)


def _comparisons(mask: Value, depth: int) -> Iterator[Value]:
    if mask.op in COMPARISONS and mask.lanes > 1 and mask.args[0].type is not boolean:
        yield mask
    elif mask.op in _LOGIC and depth:
        for arg in mask.args:
            yield from _comparisons(arg, depth - 1)


def _folded(mask: Value, registers: list[LaneRange]) -> Value:
    if mask.op in _LIKELIEST_TO_PASS:
        x, limit = mask.args
        # Few machines have the least of wider integers, and that of floats would have to mind NaN.
        if limit.lanes == 1 and x.type.is_integer and x.type.bits <= i32.bits:
            likeliest = reduce(_LIKELIEST_TO_PASS[mask.op], (_part(x, lanes) for lanes in registers))
            return builder().apply(mask.op, likeliest, limit)
    return reduce(operator.or_, (_part_of_mask(mask, lanes, _DEEPEST_LOGIC) for lanes in registers))


def _part_of_mask(mask: Value, lanes: LaneRange, depth: int) -> Value:
    """Worked out again from the parts of what is compared, so that the whole mask need never exist."""
    if mask.op in COMPARISONS:
        return builder().apply(mask.op, *(_part(arg, lanes) for arg in mask.args))
    if mask.op in _LOGIC and depth:
        return builder().apply(mask.op, *(_part_of_mask(arg, lanes, depth - 1) for arg in mask.args))
    return _part(mask, lanes)


def _part(value: Value, lanes: LaneRange) -> Value:
    return value if value.lanes == 1 else builder().value("part", value.type, (value,), lanes, lanes=lanes.length)
