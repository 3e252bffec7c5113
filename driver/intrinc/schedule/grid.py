"""How a stage's work is laid over a GPU: what one thread, or one team of threads, takes at a time."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce

from intrinc.analysis.forms import as_division
from intrinc.ir.nodes import CountedLoop, For, Grid, Stage
from intrinc.ir.ranges import ceil_divide
from intrinc.ir.types import boolean, i64, u64
from intrinc.ir.value import Value, const
from intrinc.ir.walks import local_arrays, walk
from intrinc.lowering.formula import op
from intrinc.machine import ThreadModel
from intrinc.schedule.extents import is_formula, upper_bound
from intrinc.schedule.loops import can_spread, has_spread_loop, perfectly_nested
from intrinc.schedule.packs import Packing

# A subgroup takes a row that gives each of its threads up to this many elements.
_ELEMENTS_FOR_A_THREAD = 64
# Each subgroup that takes a row needs its own copy of the row's local arrays, in shared memory.
_MOST_BYTES_FOR_SUBGROUPS = 8 << 10
_GROUPS_FOR_UNKNOWN_WORK = 1024
_LONGEST_FORMULA = 32
_AS_IN_PYTHON = ("add", "sub", "mul", "neg", "min", "max")


def shared_nest(loop: For) -> list[For]:
    """The loop, and the parallel loops directly inside it down to the spread one. Threads count through them as one."""
    nest = [loop]
    while has_spread_loop(nest[-1].body) and (inner := perfectly_nested(nest[-1])):
        if any(inner.range.stop is outer.index for outer in nest):
            break
        nest.append(inner)
    return nest


class Layout:
    def __init__(self, stage: Stage, machine: ThreadModel) -> None:
        self._machine = machine
        loop = stage.body[-1] if stage.parallel else None
        self.nest = shared_nest(loop) if isinstance(loop, For) else []
        """The loops that are shared out over the grid, if any."""
        self.body = self.nest[-1].body if self.nest else stage.body
        self.in_teams = has_spread_loop(self.body)
        """Whether threads work together: on each iteration of the nest, or without one, on the whole stage."""

    def suits_subgroups(self) -> Value:
        """Whether rows are so short that a team should be a subgroup. It depends on sizes, and never on the grid."""
        spare = self._spare_room_in_a_subgroup()
        return const(False, boolean) if spare is None else spare > 0

    def _spare_room_in_a_subgroup(self) -> Value | None:
        """Above 0 if a subgroup can take the longest row."""
        rows = _extents(node for node in walk(self.body) if can_spread(node))
        if not rows or self._machine.subgroup_size is None:
            return None
        array_bytes = sum(array.length * array.type.bytes for array in local_arrays(self.body))
        if array_bytes * self._machine.group_size // self._machine.subgroup_size > _MOST_BYTES_FOR_SUBGROUPS:
            return None
        return _ELEMENTS_FOR_A_THREAD * self._machine.subgroup_size + 1 - reduce(op.max, dict.fromkeys(rows))

    def grid(self) -> Grid:
        """Its formula is built in the active builder."""
        if not self.nest and self.in_teams:
            return Grid(self._machine.group_size, const(1, i64), "one block")
        if not self.nest:
            return Grid(1, const(1, i64), "serial, on one thread")
        indices = ", ".join(str(loop.index.name) for loop in self.nest)
        group_size = self._machine.group_size
        if not self.in_teams:
            width = Packing(self.nest[-1], self._machine).width
            description = f"threads over {indices}, {width} at a time" if width > 1 else f"threads over {indices}"
            return Grid(group_size, self._groups(const(group_size * width, i64)), description)
        spare = self._spare_room_in_a_subgroup()
        if spare is None or self._machine.subgroup_size is None:
            return Grid(group_size, self._groups(const(1, i64)), f"a block for each {indices}")
        # A host's formula has no comparisons, so this is 1 if a subgroup takes a row, and else 0.
        is_short = op.max(0, op.min(spare, 1))
        teams = 1 + is_short * (group_size // self._machine.subgroup_size - 1)
        return Grid(group_size, self._groups(teams), f"a warp or block for each {indices}")

    def _groups(self, iterations_for_a_group: Value) -> Value:
        extents = _extents(self.nest)
        if not extents:
            return const(_GROUPS_FOR_UNKNOWN_WORK, i64)
        enough = ceil_divide(reduce(op.mul, extents), iterations_for_a_group)
        return op.max(1, op.min(enough, self._machine.most_groups))


def _extents(loops: Iterable[CountedLoop]) -> list[Value]:
    """What each loop's extent is at most, or nothing unless a host can work that out for them all."""
    bounds = [host_bound(loop.range.stop) for loop in loops]
    known = [bound for bound in bounds if bound is not None]
    return known if len(known) == len(bounds) else []


def host_bound(extent: Value) -> Value | None:
    """A formula for a launch plan that the extent does not exceed."""
    return upper_bound(extent, _host_can_work_out)


def for_the_host(formula: Value) -> Value:
    """The same formula, to be printed for a host whose integers have no types."""
    if _is_widened_scalar(formula):
        return Value("param", i64, name=formula.args[0].name)
    return Value(formula.op, formula.type, tuple(map(for_the_host, formula.args))) if formula.args else formula


def _is_widened_scalar(value: Value) -> bool:
    return value.op == "convert" and value.type is i64 and value.args[0].op == "param"


def _host_can_work_out(value: Value) -> bool:
    def means_the_same_in_python(part: Value) -> bool:
        if part.op == "param" or _is_widened_scalar(part):
            return part.type.is_integer and part.type is not u64
        division = as_division(part)
        return part.type is i64 and (part.op in _AS_IN_PYTHON or (division is not None and not division.is_remainder))

    return value.type is i64 and is_formula(value, means_the_same_in_python, _LONGEST_FORMULA)
