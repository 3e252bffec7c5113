"""Full unrolling of loops that are too short for lanes, so that the offsets of a stencil become constants.

sum(x[i + k] for k in range(3))        0 + x[i] + x[i + 1] + x[i + 2]
"""

from __future__ import annotations

from intrinc.ir.nodes import Block, CountedLoop, For, Node, Reduce, Statement
from intrinc.ir.types import i64
from intrinc.ir.value import Value, const
from intrinc.ir.walks import has_exit, walk
from intrinc.passes.transform import Transform
from intrinc.schedule.loops import FEWEST_TO_SPREAD
from intrinc.schedule.reduction import Accumulator

_MOST_NODES = 400


class Unroll(Transform):
    def applies(self) -> bool:
        return any(map(_unrolls, walk(self.source.body)))

    def counted(self, node: For) -> None:
        if not _unrolls(node):
            return super().counted(node)
        for index in _indices(node):
            self.values[node.index] = index
            self.inline(node.body)
        return None

    def reduce(self, node: Reduce) -> None:
        if not _unrolls(node):
            return super().reduce(node)
        accumulator = Accumulator(self, node)
        for index in _indices(node):
            accumulator.include_term_at(index)
        self.values[node.result] = accumulator.read().result
        return None


def _short_trip_count(node: Node) -> int | None:
    trip_count = node.range.trip_count if isinstance(node, For | Reduce) else None
    return trip_count if trip_count and trip_count < FEWEST_TO_SPREAD else None


def _unrolls(node: Node) -> bool:
    return _short_trip_count(node) is not None and not has_exit(node) and _unrolled_size((node,)) <= _MOST_NODES


def _unrolled_size(block: Block) -> int:
    size = len(block)
    for node in block:
        if isinstance(node, Statement):
            size += (_short_trip_count(node) or 1) * sum(map(_unrolled_size, node.blocks))
    return size


def _indices(loop: CountedLoop) -> list[Value]:
    return [const(index, i64) for index in range(loop.range.start.immediate, loop.range.stop.immediate)]
