"""Index-set splitting: the edges of a stencil run one element at a time, so its interior needs no clamps or masks.

for j in spread(n):                 for j in (the first index):
    y[j] = x[max(j - 1, 0)]             y[j] = x[max(j - 1, 0)]
                                    for j in spread(the others):
                                        y[j] = x[j - 1]
"""

from __future__ import annotations

import operator
from dataclasses import replace

from intrinc.analysis.facts import COMPARISONS
from intrinc.analysis.forms import Forms
from intrinc.analysis.polynomial import Polynomial
from intrinc.ir.builder import Builder, make_range
from intrinc.ir.nodes import For, Kernel, Node
from intrinc.ir.ranges import trip_count
from intrinc.ir.types import boolean, i64
from intrinc.ir.value import Value, const
from intrinc.ir.walks import walk
from intrinc.lowering.formula import op, select
from intrinc.passes.manager import Context
from intrinc.passes.transform import Transform

_WIDEST_EDGE = 8


class _Edges:
    """The tests and clamps in a loop that go the same way on all but its first and last few iterations."""

    def __init__(self, loop: For) -> None:
        self.leading = 0
        self.trailing = 0
        self.outcomes: dict[Value, Value] = {}
        """What each of them gives in the interior."""
        self._forms = Forms()
        self._index, self._stop = self._forms[loop.index], self._forms[loop.range.stop]
        self._serial = loop.index.serial
        for node in walk(loop.body):
            if isinstance(node, Value) and node.op in (*COMPARISONS, "min", "max") and node.args[0].type is i64:
                self._settle(node)

    def _settle(self, node: Value) -> None:
        left, right = (self._forms[arg] for arg in node.args)
        slope = (left - right).slope(self._serial).constant
        if slope not in (1, -1) or not (self._cannot_wrap(left) and self._cannot_wrap(right)):
            return
        # The two sides are equal where the index is `crossing`.
        crossing = self._index - (left - right) * slope
        is_clamp = node.op in ("min", "max")
        # A clamp gives the same either way where the sides are equal, so that iteration can be in the interior.
        margin = 0 if is_clamp else 1
        from_start, from_stop = _small(crossing), _small(self._stop - crossing)
        if from_stop is not None:
            self.trailing = max(self.trailing, from_stop - 1 + margin)
            left_is_greater = slope < 0
        elif from_start is not None:
            self.leading = max(self.leading, from_start + margin)
            left_is_greater = slope > 0
        else:
            return
        if is_clamp:
            takes_left = left_is_greater == (node.op == "max")
            self.outcomes[node] = node.args[0] if takes_left else node.args[1]
            self._forms.assume_equal(node, self.outcomes[node])
        else:
            stand_ins = (1, 0) if left_is_greater else (0, 1)
            self.outcomes[node] = const(getattr(operator, node.op)(*stand_ins), boolean)

    def _cannot_wrap(self, side: Polynomial) -> bool:
        """Whether this is a small offset from plus or minus the index and the stop, or from neither."""
        without_index = side - self._index * (side.slope(self._serial).constant or 0)
        return any(_small(without_index - self._stop * sign, 1 << 32) is not None for sign in (-1, 0, 1))


def _small(distance: Polynomial, limit: int = _WIDEST_EDGE) -> int | None:
    number = distance.constant
    return number if number is not None and abs(number) <= limit else None


def _edges_of(node: Node) -> _Edges | None:
    edges = _Edges(node) if isinstance(node, For) and node.spread else None
    return edges if edges and edges.outcomes else None


class SplitEdges(Transform):
    def __init__(self, builder: Builder, context: Context, source: Kernel) -> None:
        super().__init__(builder, context, source)
        self._outcomes: dict[Value, Value] = {}

    def applies(self) -> bool:
        return any(map(_edges_of, walk(self.source.body)))

    def value(self, node: Value) -> Value:
        return self[self._outcomes[node]] if node in self._outcomes else super().value(node)

    def counted(self, node: For) -> None:
        edges = _edges_of(node)
        if edges is None:
            return super().counted(node)
        extent = trip_count(self.range_of(node))
        interior = op.max(extent - (edges.leading + edges.trailing), 0)

        def edge_index(count: Value) -> Value:
            return select(count < edges.leading, count, count + interior)

        if edges.leading or edges.trailing:
            scalar = replace(node, parallel=False, spread=False)
            self.plain_copier().copy_loop(scalar, make_range(0, extent - interior), edge_index)
        self._outcomes = edges.outcomes
        self.copy_loop(node, make_range(0, interior), lambda count: count + edges.leading)
        self._outcomes = {}
        return None
