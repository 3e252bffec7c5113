"""What `range(start, stop, step)` counts over, whatever the integer types of its bounds."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from intrinc.errors import Span
from intrinc.frontend.overflow import compare_exactly
from intrinc.frontend.untyped import Running
from intrinc.ir.builder import Builder, make_range
from intrinc.ir.nodes import Check, Fault, Range
from intrinc.ir.ranges import steps_across
from intrinc.ir.types import i64, u64
from intrinc.ir.value import Value, active_builder

# From no further than this, and by steps of no more than this, no loop lasts until the end of i64.
_LOW_START = 1 << 62
_SHORT_STEP = 1 << 14


class Counting(NamedTuple):
    """A range to count over, and how a count becomes the loop's variable."""

    range: Range
    position: Callable[[Value], Value]
    is_unsigned: bool = False
    """Whether the positions are u64 numbers, which an i64 may not hold."""

    def variable(self, count: Value) -> Value | Running:
        position = self.position(count)
        return Running(position.to(u64)) if self.is_unsigned else position


def saturated(extent: Value) -> Value:
    """As an i64. No loop lasts beyond the greatest of those, so a larger extent comes to the same."""
    if extent.type is not u64:
        return extent.to(i64)
    return active_builder.get().apply("min", extent, i64.max).to(i64)


def count_over(builder: Builder, bounds: Range, never_negative: bool, span: Span) -> Counting:
    """The bounds keep their own types here. The range counts from 0 where they cannot serve as they are.

    With `never_negative`, that includes a range whose indices could be negative.
    """
    builder.span = None
    start, stop, step = bounds
    starts_low = start.integer is not None and 0 <= start.integer <= _LOW_START
    is_small_step = step.integer is not None and step.integer <= i64.max
    if starts_low and step.integer is not None and 0 < step.integer <= _SHORT_STEP:
        return Counting(Range(start.to(i64), saturated(stop), step.to(i64)), lambda count: count)
    may_be_negative = not starts_low or bounds.descends
    if is_small_step and u64 not in (start.type, stop.type) and not (never_negative and may_be_negative):
        return Counting(Range(*(bound.to(i64) for bound in bounds)), lambda count: count)
    builder.add(Check(step != 0, Fault("the step of a range is 0", span)))
    first, stride = start.to(i64), step.to(i64)
    is_unsigned = u64 in (start.type, stop.type) and not _may_be_negative(start) and not _may_be_negative(stop)
    return Counting(make_range(0, _trip_count(builder, bounds)), lambda count: first + count * stride, is_unsigned)


def _may_be_negative(bound: Value) -> bool:
    return bound.type.is_signed and (bound.integer is None or bound.integer < 0)


def _trip_count(builder: Builder, bounds: Range) -> Value:
    start, stop, step = bounds
    ascends = step > 0
    rises, falls = (compare_exactly(builder, relation, start, stop) for relation in ("lt", "gt"))
    difference = stop.to(u64) - start.to(u64)
    distance = builder.apply("select", ascends, difference, -difference)
    stride = abs(step.to(i64)).to(u64) if step.type.is_signed else step.to(u64)
    runs = builder.apply("select", ascends, rises, falls)
    return builder.apply("select", runs, steps_across(distance, stride), 0)
