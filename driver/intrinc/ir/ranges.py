"""Arithmetic on ranges and counts, in the active builder."""

from __future__ import annotations

from intrinc.ir.nodes import Range
from intrinc.ir.types import i64, u64
from intrinc.ir.value import Operand, Value, active_builder


def _apply(name: str, *operands: Operand) -> Value:
    return active_builder.get().apply(name, *operands)


def steps_across(distance: Value, step: Value) -> Value:
    """How many steps start within a positive distance. Both are u64. No loop lasts beyond the greatest i64."""
    return _apply("min", (distance - 1) // step, i64.max - 1).to(i64) + 1


def trip_count(range: Range) -> Value:
    if range.start.constant == 0 and range.step.constant == 1:
        return _apply("max", range.stop, 0)
    low, high = (range.stop, range.start) if range.descends else (range.start, range.stop)
    return _apply("select", low < high, steps_across((high - low).to(u64), abs(range.step).to(u64)), 0)


def ceil_divide(count: Value, divisor: Operand) -> Value:
    return (count - 1) // divisor + 1


def round_down(count: Value, multiple: int) -> Value:
    """To a multiple of a power of two."""
    return count & -multiple


def round_up(count: Value, multiple: int) -> Value:
    return round_down(count + (multiple - 1), multiple)
