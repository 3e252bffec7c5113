"""Interleaves four rows, to hide the latency of a short row's reductions, divisions and stores that are read back.

The loop over rows is strip-mined, and then distributed over the phases of its body. A value that one phase makes for
another goes through an array of four (scalar expansion).

    for i in parallel(m):                   for first in range(0, m, 4):
        top = max(x[i, j] for j ...)            for row in range(4):
        for j in spread(n):                         kept[row] = max(x[first + row, j] for j ...)
            y[i, j] = x[i, j] - top             for row in range(4):
                                                    for j in spread(n):
                                                        y[first + row, j] = x[first + row, j] - kept[row]
"""

from __future__ import annotations

from intrinc.ir.nodes import Assign, Block, Buffer, For, Node, Reduce, Store, Variable
from intrinc.ir.types import i64
from intrinc.ir.value import Value, const
from intrinc.ir.walks import local_arrays, walk
from intrinc.lowering.formula import op, select
from intrinc.passes.transform import Transform
from intrinc.schedule.loops import is_spread, uses

_ROWS = 4
# Four longer rows would not stay in the first-level cache between their phases.
_LONGEST_SHORT_ROW = 1024


class InterleaveRows(Transform):
    def applies(self) -> bool:
        return any(map(_interleaves, walk(self.source.body)))

    def counted(self, node: For) -> None:
        if not _interleaves(node):
            return super().counted(node)
        builder, extent, phases = self.builder, self[node.range.stop], _phases(node.body)
        rows = self._rows_at_a_time(node)
        last_use = {thing: position for position, phase in enumerate(phases) for thing in uses(phase)}
        kept: dict[Value, Buffer] = {}
        with builder.count(0, extent, rows, name="first") as first:
            for position, phase in enumerate(phases):
                with builder.count(0, op.min(rows, extent - first), name="row") as row:
                    self.values[node.index] = first + row
                    for value, array in kept.items():
                        if last_use[value] >= position:
                            self.values[value] = builder.load(array, row)
                    self.inline(phase)
                    for value in _results(phase):
                        if last_use.get(value, position) > position:
                            kept[value] = Buffer("kept", value.type, (const(_ROWS, i64),), "local")
                            builder.add(Store(kept[value], (row,), self[value]))
        return None

    def _rows_at_a_time(self, loop: For) -> Value:
        rows = const(_ROWS, i64)
        made_inside = {loop.index, *_results(loop.body)}
        for inner in loop.body:
            if isinstance(inner, For | Reduce) and inner.range.stop not in made_inside:
                rows = select(self[inner.range.stop] > _LONGEST_SHORT_ROW, 1, rows)
        return rows


def _interleaves(node: Node) -> bool:
    """There must be two phases, no local array, and no variable that lasts from one into another."""
    if not (isinstance(node, For) and node.parallel) or local_arrays(node.body):
        return False
    phases = _phases(node.body)
    declared: set[Variable] = set()
    for phase in phases:
        if declared and not declared.isdisjoint(uses(phase)):
            return False
        declared |= {each.variable for each in phase if isinstance(each, Assign) and each.declares}
    return len(phases) > 1


def _phases(body: Block) -> list[Block]:
    """The body, cut before each loop that takes lanes but the first."""
    cuts = [position for position, node in enumerate(body) if is_spread(node)][1:]
    return [body[start:stop] for start, stop in zip([0, *cuts], [*cuts, len(body)], strict=True)]


def _results(block: Block) -> list[Value]:
    return [node.result if isinstance(node, Reduce) else node for node in block if isinstance(node, Value | Reduce)]
