"""Unroll-and-jam: the dot products of four rows with one vector are worked out in one loop.

    for i in parallel(m):                                   for i in range(0, m - 3, 4):
        y[i] = sum(a[i, j] * x[j] for j in spread(n))           for j in spread(n):
                                                                    sum0 += a[i, j] * x[j]
                                                                    sum1 += a[i + 1, j] * x[j]  # and so on

Each element of the vector is then loaded once for them all, and four streams from memory overlap. A row's terms are
added in the same order whether it is one of four or is left over.
"""

from __future__ import annotations

from collections import ChainMap
from typing import NamedTuple, TypeGuard

from intrinc.analysis.divergence import Divergence
from intrinc.ir.nodes import Block, For, Node, Reduce, Reduction, Store
from intrinc.ir.ranges import round_down, trip_count
from intrinc.ir.rewrite import Rewriter
from intrinc.ir.structure import is_pure
from intrinc.ir.value import Value
from intrinc.ir.walks import inside
from intrinc.schedule.loops import Pattern, access_patterns
from intrinc.schedule.vector_reductions import ReduceInLanes

_ROWS = 4
# With more, the rows' accumulators would not all fit in registers.
_REGISTERS_FOR_A_ROW = 2
# All of it is written five times.
_MOST_NODES = 48


class DotProduct(NamedTuple):
    """The body of a loop over rows."""

    before: Block
    sum: Reduce
    after: Block


def dot_product_of(loop: For) -> DotProduct | None:
    nodes = list(inside(loop))
    others = [node for node in nodes if not _is_plain(node)]
    if not loop.parallel or len(nodes) > _MOST_NODES or len(others) != 1:
        return None
    (total,) = others
    if not _is_float_sum(total):
        return None
    rows = Divergence(loop.body, loop.index)
    along_the_row = [each.access for each in access_patterns(total) if each.pattern is Pattern.CONTIGUOUS]
    has_shared_vector = any(not rows.varies(access.node) and not access.buffer.is_writable for access in along_the_row)
    is_one_length = total.range.stop is not loop.index and total.range.stop not in set(nodes)
    if not (has_shared_vector and is_one_length):
        return None
    position = next(at for at, node in enumerate(loop.body) if node is total)
    return DotProduct(loop.body[:position], total, loop.body[position + 1 :])


def _is_plain(node: Node) -> bool:
    if isinstance(node, Value):
        return is_pure(node) or node.op == "load"
    return isinstance(node, Store) and not node.adds


def _is_float_sum(node: Node) -> TypeGuard[Reduce]:
    if not (isinstance(node, Reduce) and node.spread and node.kind is Reduction.SUM):
        return False
    return node.element.type.is_float and not node.is_filtered


def jam(steps: ReduceInLanes, loop: For, dot: DotProduct) -> None:
    builder, extent = steps.builder, trip_count(steps.range_of(loop))
    length = steps.plan(dot.sum, access_patterns(dot.sum), most_registers=_REGISTERS_FOR_A_ROW)
    in_groups = round_down(extent, _ROWS)
    for start, stop, count in ((0, in_groups, _ROWS), (in_groups, extent, 1)):
        with builder.count(start, stop, count, name=loop.index.name) as first:
            rows = [Rewriter(builder) for _ in range(count)]
            for offset, row in enumerate(rows):
                row.values = ChainMap({loop.index: first + offset}, steps.values)
                row.inline(dot.before)
            steps.reduce_together(dot.sum, rows, length)
            for row in rows:
                row.inline(dot.after)
