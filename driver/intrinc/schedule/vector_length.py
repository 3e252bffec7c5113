"""How many lanes a vector step of a loop has."""

from __future__ import annotations

from typing import NamedTuple

from intrinc.analysis.intervals import interval
from intrinc.ir.nodes import CountedLoop, ExitIf, For, Node, Reduce
from intrinc.ir.types import f32, f64
from intrinc.ir.value import Value
from intrinc.ir.walks import accesses, inside
from intrinc.schedule.fission import phases_of
from intrinc.schedule.loops import AccessPattern, Pattern
from intrinc.schedule.reduction import depends_on_order

# Sizes of a body, in nodes.
_SHORT_BODY = 24
_MEDIUM_BODY = 100
_LONG_BODY = 400
_HUGE_BODY = 1500
# A gather or scatter may become an instruction for each lane, and the back end is slow on thousands of those.
_SEVERAL_SCATTERED = 4
_MANY_SCATTERED = 16


class VectorLength(NamedTuple):
    register: int
    """The lanes in one register."""
    step: int
    """The lanes in a whole step. It takes several registers, so that their chains of instructions overlap."""
    is_always_masked: bool
    """Whether one masked copy of the body serves every step."""


def vector_length(loop: CountedLoop, patterns: list[AccessPattern], register_bits: int, is_row: bool) -> VectorLength:
    """`is_row` says that another loop is around this one, so that its tail is met often."""
    nodes = list(inside(loop))
    register = register_bits // _lane_bits(loop, nodes)
    scattered = sum(1 for each in patterns if each.pattern is Pattern.SCATTERED)
    registers = _registers_in_a_step(loop, nodes, scattered, is_row)
    step = register * registers
    most_iterations = interval(loop.range.stop).high
    while step > register and _wastes_lanes(step, register, most_iterations):
        step //= 2
    return VectorLength(register, step, registers == 1 or most_iterations < register)


def _wastes_lanes(step: int, register: int, most_iterations: int) -> bool:
    """A short loop, such as one over a block, is better off with smaller steps that leave no tail."""
    leaves_whole_registers = most_iterations % step >= register
    return most_iterations < step or (most_iterations < 4 * step and leaves_whole_registers)


def _lane_bits(loop: CountedLoop, nodes: list[Node]) -> int:
    if isinstance(loop, Reduce) and depends_on_order(loop):
        return loop.element.type.bits
    types = [node.type for node in nodes if isinstance(node, Value)]
    return f64.bits if types.count(f64) > types.count(f32) else f32.bits


def _registers_in_a_step(loop: CountedLoop, nodes: list[Node], scattered: int, is_row: bool) -> int:
    """Each register adds to the code, the spills and the tail."""
    if isinstance(loop, For) and (len(nodes) > _HUGE_BODY or scattered >= _MANY_SCATTERED):
        return 1
    lanes_leave_apart = any(isinstance(node, ExitIf) for node in nodes)
    if lanes_leave_apart or scattered >= _SEVERAL_SCATTERED:
        return 2
    if isinstance(loop, Reduce):
        # The lanes decide the order of a sum, so its bits must not depend on just how long its body came out.
        is_long = len(nodes) > _LONG_BODY and not depends_on_order(loop)
        return 2 if is_long or loop.kind.gives_index else 4
    if len(nodes) > _LONG_BODY:
        return 2
    arrays = [access.buffer for access in accesses(nodes) if access.buffer.access != "table"]
    is_narrow = (
        all(array.type.bits <= 16 for array in arrays) and len(nodes) <= _MEDIUM_BODY and len(phases_of(loop)) == 1
    )
    runs_down_columns = len(nodes) <= _SHORT_BODY and any(isinstance(node, For | Reduce) for node in nodes)
    return 8 if (is_narrow or runs_down_columns) and not is_row and not scattered else 4
