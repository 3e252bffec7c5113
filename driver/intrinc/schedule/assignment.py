"""Picks the loop of each nest whose neighbouring iterations go to neighbouring lanes or threads, and marks it `spread`.

It is the one that scatters the fewest memory accesses, and of equals, the innermost.

    for j in parallel(n):                              for j in spread(n):
        y[j] = sum(x[i*n + j] for i in range(m))           y[j] = sum(x[i*n + j] for i in range(m))

On a CPU there are exceptions. A loop that would do little but gather and scatter stays scalar, and so does one whose
iterations each have a local array in memory. And where a loop and the reductions in it walk memory equally well, as in
a filter, the extents decide as the kernel runs.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

from intrinc.analysis.divergence import Divergence
from intrinc.ir.builder import Builder
from intrinc.ir.nodes import Block, CountedLoop, For, If, Kernel, Reduce, Statement
from intrinc.ir.types import boolean, i64
from intrinc.ir.value import Value, const
from intrinc.ir.walks import inside, local_arrays
from intrinc.lowering.formula import op
from intrinc.passes.manager import Context
from intrinc.passes.transform import Transform
from intrinc.schedule.loops import (
    AccessPattern,
    Pattern,
    access_patterns,
    body_of,
    can_spread,
    guessed_trip_count,
    has_spread_loop,
    scatter_cost,
    with_frequencies,
)

# An outer loop of this many iterations fills the lanes of several threads.
_LONG_OUTER_LOOP = 256


class _Costs(NamedTuple):
    """Of the accesses that would scatter in one iteration of a loop."""

    here: int
    """If this loop takes the lanes."""
    inside: int | None
    """If the best loops inside it do. None if it has none."""

    @property
    def least(self) -> int:
        return self.here if self.inside is None else min(self.here, self.inside)


class AssignLanes(Transform):
    def __init__(self, builder: Builder, context: Context, source: Kernel) -> None:
        super().__init__(builder, context, source)
        self._is_cpu = not context.is_gpu
        self._costs: dict[CountedLoop, _Costs] = {}

    def counted(self, node: For) -> None:
        if not can_spread(node):
            super().counted(node)
            self._remark_if_serial(node)
        elif self._is_cpu and local_arrays(node.body):
            self._leave_lanes_to_inner_loops(node)
        elif self._is_cpu and self._is_tie(node):
            self._let_extents_decide(node)
        else:
            self._assign(node)

    def reduce(self, node: Reduce) -> None:
        if can_spread(node):
            self._assign(node)
        else:
            super().reduce(node)

    def _leave_lanes_to_inner_loops(self, loop: For) -> None:
        self.copy_loop(loop, self.range_of(loop))
        if not has_spread_loop((self.builder.nodes[-1],)):
            reason = f"each iteration has its own `{local_arrays(loop.body)[0].name}`, with indices that vary"
            self.remark("serial", loop.index.span, f"the loop over `{loop.index.name}` stays scalar: {reason}")

    def _assign(self, loop: CountedLoop) -> None:
        costs = self._costs_of(loop)
        if costs.inside is not None and costs.inside <= costs.here:
            self.copy_loop(loop, self.range_of(loop))
        elif self._is_cpu and isinstance(loop, For) and _mostly_scatters(loop):
            reason = "in lanes, it would do little but gather and scatter"
            self.remark("serial", loop.index.span, f"the loop over `{loop.index.name}` stays scalar: {reason}")
            self.plain_copier().node(loop)
        else:
            self.plain_copier().node(replace(loop, spread=True))

    def _costs_of(self, loop: CountedLoop) -> _Costs:
        if loop not in self._costs:
            inner = [
                self._costs_of(each).least * frequency * guessed_trip_count(each)
                for each, frequency in _next_candidates(body_of(loop))
            ]
            self._costs[loop] = _Costs(scatter_cost(access_patterns(loop)), sum(inner) if inner else None)
        return self._costs[loop]

    def _is_tie(self, loop: For) -> bool:
        """Whether nothing scatters either way, and every iteration has the same inner reductions to do."""
        if self._costs_of(loop) != _Costs(0, 0):
            return False
        inner_loops = [node for node in inside(loop) if can_spread(node)]
        divergence = Divergence(loop.body, loop.index)
        return all(isinstance(inner, Reduce) and not divergence.varies(inner) for inner in inner_loops)

    def _let_extents_decide(self, loop: For) -> None:
        """The outer loop needs no sum across lanes for each of its iterations, so it wins unless it is the shorter."""
        defined_inside = {node.result if isinstance(node, Reduce) else node for node in inside(loop)}
        defined_inside |= {node.index for node in inside(loop) if isinstance(node, For | Reduce)}
        extents = [inner.range.stop for inner, _ in _next_candidates(loop.body)]
        enough = const(_LONG_OUTER_LOOP, i64)
        if defined_inside.isdisjoint(extents):
            enough = op.min(reduce(op.max, self.each(tuple(extents))), enough)
        is_long = self[loop.range.stop] >= enough
        with self.builder.block() as outer_takes_lanes:
            self.plain_copier().node(replace(loop, spread=True))
        with self.builder.block() as inner_takes_lanes:
            self.copy_loop(loop, self.range_of(loop))
        if is_long.constant is None:
            self.builder.add(If(is_long, tuple(outer_takes_lanes), tuple(inner_takes_lanes)))
            message = (
                f"the loop over `{loop.index.name}` takes the lanes unless it is shorter than the reductions in it"
            )
            self.remark("version", loop.index.span, message)
        else:
            self.builder.nodes += outer_takes_lanes if is_long.constant else inner_takes_lanes

    def _remark_if_serial(self, loop: For) -> None:
        is_explained = any(each.span == loop.index.span for each in self.source.remarks)
        if not loop.parallel and not is_explained:
            self.remark(
                "serial", loop.index.span, f"the loop over `{loop.index.name}` runs in order, as a `range` does"
            )


def _next_candidates(block: Block, frequency: int = 1) -> Iterator[tuple[CountedLoop, int]]:
    """The outermost loops that can spread, each with a guess at how often it is reached."""
    for node in block:
        if can_spread(node):
            yield node, frequency
        elif isinstance(node, Statement):
            yield from _next_candidates(body_of(node), frequency * guessed_trip_count(node))


def _mostly_scatters(loop: For) -> bool:
    """Whether more of the work would be done one lane at a time than on whole vectors."""
    patterns = access_patterns(loop)
    arithmetic = sum(frequency for node, frequency in with_frequencies(loop.body) if _is_data_arithmetic(node))
    on_vectors = arithmetic + _count(patterns, Pattern.CONTIGUOUS) + _count(patterns, Pattern.STRIDED)
    return on_vectors < _count(patterns, Pattern.SCATTERED)


def _count(patterns: list[AccessPattern], pattern: Pattern) -> int:
    return sum(each.frequency for each in patterns if each.pattern is pattern)


def _is_data_arithmetic(node: object) -> bool:
    return isinstance(node, Value) and node.op not in ("load", "read") and node.type not in (i64, boolean)
