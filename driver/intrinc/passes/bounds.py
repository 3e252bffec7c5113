"""Makes every access safe, as cheaply as it can: by proof, else by one check on entry, else by a check in place.

for i in parallel(n):          assert n == 0 or n < m
    y[i] = x[i + 1]            for i in parallel(n):
    z[i] = x[at[i]]                y[i] = x[i + 1]
                                   assert 0 <= at[i] < m
                                   z[i] = x[at[i]]
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from intrinc.analysis.aliasing import in_place_pairs
from intrinc.analysis.forms import Forms
from intrinc.analysis.polynomial import Polynomial
from intrinc.errors import Error, Span
from intrinc.ir.builder import Builder
from intrinc.ir.nodes import (
    SIZE_LIMIT,
    Buffer,
    Check,
    CountedLoop,
    Dimension,
    Fault,
    Kernel,
    Node,
    Program,
    Range,
    Reduce,
    Store,
)
from intrinc.ir.printer import print_dimension
from intrinc.ir.ranges import trip_count
from intrinc.ir.types import boolean, f32, i64, u64
from intrinc.ir.value import Value, const
from intrinc.ir.walks import has_exit, memory_access, walk
from intrinc.lowering.formula import select
from intrinc.passes.manager import Context
from intrinc.passes.transform import WithFacts

_MOST_LOOPS_IN_AN_INDEX = 4
_LONGEST_FORMULA = 160
# Far above any extent, and far below where an index would wrap, so the rounding of an f32 does not matter.
_FURTHEST_TRAVEL = SIZE_LIMIT * 16


class _Guard(NamedTuple):
    condition: Value
    truth: bool


def check_bounds(program: Program, context: Context) -> Program:
    # A lowered file spells the compiler's own checks as assertions.
    return (_LoweredBounds if program.lowered else _Bounds).run(program, context)


class _Bounds(WithFacts):
    def __init__(self, builder: Builder, context: Context, source: Kernel) -> None:
        super().__init__(builder, context, source)
        self._forms = Forms()
        self._sizes_are_valid = const(True, boolean)
        self._entry_checks: list[Node] = []
        self._formulas = {param: 1 for param in (*source.params, *source.sizes) if isinstance(param, Value)}
        """Short formulas of the parameters, which can be worked out again on entry; and how long each is."""
        self._loops: dict[Value, Range] = {}
        """The loops around this point that surely run through a range that is known on entry."""
        self._guards: list[_Guard | None] = []
        """The conditions under which this point runs. None stands for one that is not known on entry."""

    def transformed(self) -> Kernel:
        kernel = super().transformed()
        faults = dict.fromkeys(node.fault for node in walk(kernel.body) if isinstance(node, Check))
        statuses = {fault: status for status, fault in enumerate(faults, 1)}
        return replace(kernel, faults=statuses, in_place=in_place_pairs(kernel))

    def body(self) -> None:
        self.learn_from_signature()
        fault = Fault("a size is negative, or above 2**48", self.source.span, "size")
        self.builder.add(Check(self._sizes_are_valid, fault))
        body = self.rewritten(self.source.body)
        self.builder.nodes += [*self._entry_checks, *body]

    def size_is_in_range(self, size: Value) -> None:
        if not self.facts.proves(self.facts.term(size)):
            self._sizes_are_valid &= size.to(u64) <= SIZE_LIMIT

    # What is known on entry

    def _is_known_on_entry(self, value: Value) -> bool:
        return value.op == "const" or value in self._formulas

    @contextmanager
    def guarded(self, condition: Value | None, truth: bool = True) -> Iterator[None]:
        is_known = condition is not None and self._is_known_on_entry(condition)
        self._guards.append(_Guard(condition, truth) if condition is not None and is_known else None)
        with super().guarded(condition, truth):
            yield
        self._guards.pop()

    @contextmanager
    def iterating(self, loop: CountedLoop, index: Value, range: Range) -> Iterator[None]:
        with super().iterating(loop, index, range):
            if has_exit(loop) or range.step.constant is None or not all(map(self._is_known_on_entry, range)):
                with self.guarded(None):
                    yield
            else:
                self._loops[index] = range
                yield
                del self._loops[index]

    # Nodes

    def value(self, node: Value) -> Value:
        if access := memory_access(node):
            self._secure(node.buffer, self.each(access.indices), node.span)
            self.builder.span = node.span
        if node.op == "call":
            return self._call(node)
        copy = super().value(node)
        if copy.op in self.builder.ops and not copy.type.is_float and all(map(self._is_known_on_entry, copy.args)):
            length = 1 + sum(self._formulas.get(arg, 1) for arg in copy.args)
            if length <= _LONGEST_FORMULA:
                self._formulas[copy] = length
        return copy

    def store(self, node: Store) -> None:
        self._secure(node.buffer, self.each(node.indices), node.span)
        super().store(node)

    def check(self, node: Check) -> None:
        if node.fault.kind != "overflow" or not self.facts.decide(self[node.condition]):
            super().check(node)

    def _call(self, node: Value) -> Value:
        """A function cannot stop the kernel, so one that has a check of the compiler's is inlined after all."""
        with self.guarded(None):
            copy = self.call(node)
        problems = [each for each in walk(copy.function.body) if isinstance(each, Check | Reduce)]
        for problem in problems:
            if isinstance(problem, Reduce) or self._is_users_mistake(problem):
                span = problem.fault.span if isinstance(problem, Check) else problem.index.span
                message = "a `@noinline` function cannot hold a reduction or anything that may fail"
                raise Error("unsupported", message, span, "clamp or mask the index, or let the helper be inlined")
        return self.expand(node, copy.args) if problems else copy

    def _is_users_mistake(self, check: Check) -> bool:
        return check.fault.kind != "overflow"

    # Checks

    def _secure(self, buffer: Buffer, indices: tuple[Value, ...], span: Span | None) -> None:
        # What is added here is no call of the user's, and stays out of the report.
        self.builder.span = None
        for axis, index in enumerate(indices):
            extent = self.builder.rebuild(buffer.shape[axis])
            position = self.facts.term(index)
            in_range = position, self.facts.term(extent) - 1 - position
            if all(map(self.facts.proves, in_range)):
                continue
            dimension = Dimension(buffer, axis)
            message = self._complaint(dimension, index)
            loops = self._loops_in(index) if all(self._guards) else None
            if loops is None:
                fault = Fault(message, span, "index", dimension)
                self.builder.add(Check(_is_below(index, extent), fault, index.to(i64)))
            else:
                self._check_on_entry(self._forms[index], loops, Fault(message, span, "entry", dimension))
            self.facts.know(*in_range)

    def _complaint(self, dimension: Dimension, index: Value) -> str:
        which = "the index" if len(dimension.buffer.shape) == 1 else f"index {dimension.axis + 1}"
        limit = print_dimension(dimension.extent, self.builder.ops)
        message = f"{which} of `{dimension.buffer.name}` is out of range: it must be at least 0 and below {limit}"
        return f"{message}, since a negative index does not wrap" if (index.constant or 0) < 0 else message

    def _loops_in(self, index: Value) -> list[Value] | None:
        """The loops' indices that `index` is an affine function of, if it is one, with factors known on entry."""
        form = self._forms[index]
        loops = [unknown for unknown in self._forms.unknowns(form) if not self._is_known_on_entry(unknown)]
        if len(loops) > _MOST_LOOPS_IN_AN_INDEX or not all(loop in self._loops for loop in loops):
            return None
        serials = {loop.serial for loop in loops}
        return loops if all(serials.isdisjoint(form.slope(serial).unknowns) for serial in serials) else None

    def _check_on_entry(self, form: Polynomial, loops: list[Value], fault: Fault) -> None:
        """An affine index is in range throughout if it is at the corners, and does not wrap around between them."""
        assert fault.dimension
        with Builder(self.builder.ops) as builder:
            extent = builder.rebuild(fault.dimension.extent)
            ranges = {loop: Range(*map(builder.rebuild, range)) for loop, range in self._loops.items()}
            known = {each: builder.rebuild(each) for each in self._forms.unknowns(form) if each not in ranges}

            def at(corner: Mapping[Value, Value]) -> Value:
                return self._forms.build(form, {**known, **corner})

            safe = const(True, boolean)
            culprit = const(0, i64)
            first = {loop: ranges[loop].start for loop in loops}
            last = {loop: _last_index(ranges[loop]) for loop in loops}
            for loop in loops:
                second = at(first | {loop: first[loop] + ranges[loop].step})
                steps = (trip_count(ranges[loop]) - 1).to(u64)
                stays_near = abs((second - at(first)).to(f32)) * steps.to(f32) < _FURTHEST_TRAVEL
                safe &= stays_near
                culprit = select(stays_near, culprit, second)
            for corner in itertools.product(*((last[loop], first[loop]) for loop in loops)):
                index = at(dict(zip(loops, corner, strict=True)))
                safe &= _is_below(index, extent)
                culprit = select(_is_below(index, extent), culprit, index)
            builder.add(Check(safe | ~self._is_reached(builder, ranges), fault, culprit))
        self._entry_checks += builder.nodes

    def _is_reached(self, builder: Builder, ranges: Mapping[Value, Range]) -> Value:
        reached = const(True, boolean)
        for range in ranges.values():
            reached &= range.start > range.stop if range.descends else range.start < range.stop
        for guard in filter(None, self._guards):
            condition = builder.rebuild(guard.condition)
            reached &= condition if guard.truth else ~condition
        return reached


class _LoweredBounds(_Bounds):
    def _is_users_mistake(self, check: Check) -> bool:
        return False


def _last_index(range: Range) -> Value:
    if range.step.constant == 1:
        return range.stop - 1
    return range.start + (trip_count(range) - 1) * range.step


def _is_below(index: Value, extent: Value) -> Value:
    return index.to(i64).to(u64) < extent.to(u64)
