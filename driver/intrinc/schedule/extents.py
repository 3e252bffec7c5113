"""Bounds on a loop's extent that can be worked out before a kernel runs, to size a grid or count threads by."""

from __future__ import annotations

from collections.abc import Callable

from intrinc.analysis.forms import as_division
from intrinc.ir.value import Value
from intrinc.lowering.formula import builder, op

_DEEPEST = 12


def is_formula(value: Value, allows: Callable[[Value], bool], most_parts: int) -> bool:
    """Whether the value is made of parameters and constants, by a few operations that are each allowed."""
    parts = [value]
    seen = {value}
    for part in parts:
        if part.op != "const" and not allows(part):
            return False
        parts += [arg for arg in part.args if arg not in seen]
        seen.update(part.args)
        if len(parts) > most_parts:
            return False
    return True


def upper_bound(extent: Value, is_known: Callable[[Value], bool], depth: int = _DEEPEST) -> Value | None:
    """A formula, built in the active builder, that the extent does not exceed unless it wraps."""
    if is_known(extent):
        return builder().rebuild(extent)
    if depth == 0:
        return None
    division = as_division(extent)
    if division and not division.is_remainder:
        dividend = upper_bound(division.dividend, is_known, depth - 1)
        return None if dividend is None else dividend // division.divisor
    if extent.op == "mul" and (extent.args[1].integer or 0) > 0:
        factor = upper_bound(extent.args[0], is_known, depth - 1)
        return None if factor is None else factor * extent.args[1]
    offset = extent.args[0] if extent.op == "convert" and extent.args[0].type.is_integer else extent
    if offset.op in ("add", "sub") and offset.args[1].op == "const":
        start = upper_bound(offset.args[0].to(extent.type), is_known, depth - 1)
        return None if start is None else builder().apply(offset.op, start, offset.args[1].to(extent.type))
    if extent.op not in ("min", "max", "select"):
        return None
    first, second = (upper_bound(arg, is_known, depth - 1) for arg in extent.args[-2:])
    if first is not None and second is not None:
        return op.min(first, second) if extent.op == "min" else op.max(first, second)
    if extent.op == "min":
        return second if first is None else first
    return None
