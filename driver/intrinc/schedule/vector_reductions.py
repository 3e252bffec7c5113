"""The part of `vectorise` for reductions. Each lane keeps a partial result, and those are combined at the end."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from intrinc.analysis.intervals import interval
from intrinc.ir.nodes import Reduce, Reduction
from intrinc.ir.ranges import trip_count
from intrinc.ir.rewrite import Rewriter
from intrinc.ir.types import Type, boolean, i32, i64
from intrinc.ir.value import LaneRange, Value, const
from intrinc.lowering.formula import op, select
from intrinc.schedule.loops import access_patterns, has_atomics
from intrinc.schedule.ranks import from_rank, to_rank
from intrinc.schedule.reduction import (
    ALWAYS,
    Accumulator,
    Partial,
    accumulate_together,
    beats,
    butterfly,
    choose,
    combine,
)
from intrinc.schedule.steps import Steps
from intrinc.schedule.vector_length import VectorLength

_FEWEST_STEPS_IN_A_RUN = 8


class ReduceInLanes(Steps):
    def reduce(self, node: Reduce) -> None:
        if not node.spread:
            super().reduce(node)
        elif node.kind in (Reduction.MIN, Reduction.MAX) and node.element.type.is_float:
            self._reduce_ranks(node)
        elif node.kind.gives_index and node.element.type.bits <= i32.bits:
            self._search_with_narrow_positions(node)
        else:
            self._reduce_in_lanes(node)

    def _search_with_narrow_positions(self, node: Reduce) -> None:
        """Positions as narrow as the terms share their masks. A search too long for that is made in order."""
        found = self.builder.declare("found", const(-1, i64))
        fits = self[node.range.stop] <= i32.max
        with self.builder.when(fits):
            self._reduce_in_lanes(node, position_type=i32)
            self.builder.assign(found, self[node.result])
        if interval(node.range.stop).high > i32.max:
            with self.builder.when(op.unlikely(~fits)):
                super().reduce(node)
                self.builder.assign(found, self[node.result])
        self.values[node.result] = self.builder.read(found)

    def _reduce_ranks(self, node: Reduce) -> None:
        type = node.element.type
        is_magnitude = node.kind is Reduction.MAX and node.element.op == "abs"
        with self.builder.closed_block() as ranking:
            rank = to_rank(node.element, node.kind, is_magnitude)
        best = Value("bound", type.signed)
        self._reduce_in_lanes(replace(node, result=best, body=(*node.body, *ranking), element=rank))
        self.values[node.result] = from_rank(self[best], type, node.kind, is_magnitude)

    def _reduce_in_lanes(self, node: Reduce, position_type: Type = i64) -> None:
        self.reduce_together(node, [self], self.plan(node, access_patterns(node)), position_type)

    def reduce_together(
        self, node: Reduce, copiers: Sequence[Rewriter], length: VectorLength, position_type: Type = i64
    ) -> None:
        """Each copier has its own values, such as those of a row, and gets its own result."""
        extent = trip_count(self.range_of(node))
        steps = extent // length.step
        is_unfiltered_search = node.kind.gives_index and not node.is_filtered
        kind = _SearchInOrder if is_unfiltered_search else Accumulator
        new_accumulators = [partial(kind, copier, node, position_type) for copier in copiers]

        def take_step(accumulator: Accumulator, step: Value) -> None:
            with self.whole_step(node, step * length.step, length.step) as index:
                accumulator.include_term_at(index)

        in_one_register = [new() for new in new_accumulators]
        with self.builder.when(steps > 0):
            if run_length := _steps_that_fit_32_bits(node, length):
                (only,) = in_one_register
                self._sum_small_integers(only, length, steps, run_length)
            else:
                narrow = partial(self._to_one_register, node.kind, length)
                partials = accumulate_together(new_accumulators, node, steps, take_step, narrow, self._in_any_lane)
                for accumulator, each in zip(in_one_register, partials, strict=True):
                    accumulator.write(each)
        self._include_tail(node, in_one_register, steps * length.step, length.register)

        for accumulator in in_one_register:
            found = self._across_lanes(node.kind, accumulator.read(), length.register)
            found = self.builder.value("first", found.type, (found,)).to(node.result.type)
            if is_unfiltered_search:
                # No term beat the identity, so all tie with it, and the first wins.
                found = select((found < 0) & (extent > 0), 0, found)
            accumulator.copier.values[node.result] = found

    def _include_tail(self, node: Reduce, accumulators: Sequence[Accumulator], start: Value, lanes: int) -> None:
        builder, extent = self.builder, trip_count(self.range_of(node))

        def include(index: Value, is_new: Value = ALWAYS) -> None:
            for accumulator in accumulators:
                accumulator.include_term_at(index, is_new)

        if not self.avoids_masks or has_atomics(node):
            with (
                builder.count(start, extent, lanes, name="first") as first,
                self.masked_step(first, extent, lanes) as index,
            ):
                include(index)
            return
        with builder.when(extent < lanes), self.masked_step(const(0, i64), extent, lanes) as index:
            include(index)
        with builder.when(extent >= lanes), builder.count(start, extent, lanes, name="first") as first:
            # The last step moves back until it is whole, and leaves out the terms that it then repeats.
            lane, moved = self.lane(lanes), op.min(first, extent - lanes)
            include(moved + lane, is_new=lane.to(i32) >= (first - moved).to(i32))

    def _sum_small_integers(self, total: Accumulator, length: VectorLength, steps: Value, run_length: int) -> None:
        """Runs are summed in 32 bits. Neighbouring lanes are added first, as a widening dot instruction does."""
        builder, node, pairs = self.builder, total.node, length.step // 2
        with builder.count(0, steps, run_length, name="run") as run:
            run_sum = builder.declare("run_sum", const(0, i32))
            with builder.count(run, op.min(run + run_length, steps), name="step") as step:
                self.values[node.index] = step * length.step + self.lane(length.step)
                self.inline(node.body)
                terms = self[node.element].to(i32)
                even, odd = (self._part(LaneRange(first, pairs, stride=2), terms) for first in (0, 1))
                builder.assign(run_sum, builder.read(run_sum) + (even + odd))
            narrowed = self._to_one_register(node.kind, length._replace(step=pairs), Partial(builder.read(run_sum)))
            total.include(Partial(narrowed.value.to(node.element.type)))

    def _to_one_register(self, kind: Reduction, length: VectorLength, wide: Partial) -> Partial:
        lanes = length.step
        while lanes > length.register:
            lanes //= 2
            low, high = (wide.map(partial(self._part, LaneRange(first, lanes))) for first in (0, lanes))
            wide = combine(kind, low, high)
        return wide

    def _part(self, lanes: LaneRange, vector: Value) -> Value:
        return self.builder.value("part", vector.type, (vector,), lanes)

    def _across_lanes(self, kind: Reduction, own: Partial, lanes: int) -> Value:
        if own.position is None:
            return butterfly(kind, own, lanes, self._shuffle).value
        # The best value, and then the least index that has it: two short chains, where pairs would make a long one.
        value = own.value
        if value.type.is_float:
            # Here all NaNs tie, and so do the zeros.
            value = to_rank(select(value != value, math.nan, value + 0.0), kind.of_values)
        is_best = value == self._across_lanes(kind.of_values, Partial(value), lanes)
        positions = select(is_best, own.position, -1).view(own.position.type.unsigned)
        return self._across_lanes(Reduction.MIN, Partial(positions), lanes).view(own.position.type)

    def _in_any_lane(self, condition: Value) -> Value:
        return self.builder.value("any_lane", boolean, (condition,))

    def _shuffle(self, value: Value, distance: int) -> Value:
        return self.builder.value("shuffle", value.type, (value,), distance)


class _SearchInOrder(Accumulator):
    """A lane meets its terms in order, so only a strictly better one counts, and indices need no comparing."""

    def include(self, term: Partial) -> None:
        best = self.read()
        self.write(choose(beats(self.node.kind, term.value, best.value), term, best))


def _steps_that_fit_32_bits(node: Reduce, length: VectorLength) -> int | None:
    """How many steps of a sum of integers can be added before a lane might overflow, if that is worth it."""
    is_plain_sum = node.kind is Reduction.SUM and node.element.type.is_integer and not node.is_filtered
    registers = length.step // length.register
    if not is_plain_sum or registers < 2 or has_atomics(node):
        return None
    terms = interval(node.element)
    steps = i32.max // (max(-terms.low, terms.high, 1) * registers)
    return steps if steps >= _FEWEST_STEPS_IN_A_RUN else None
