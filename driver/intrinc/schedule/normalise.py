"""The form that every schedule starts from: one index for each access, and loops that step by 1.

A reduction also starts at 0, so that -1 can stand for no index.

    for j in range(n - 1, -1, -2):        for k in range(trip_count):
        y[i, j] = 0                           y[i * n + (n - 1 - 2 * k)] = 0
"""

from __future__ import annotations

from dataclasses import replace

from intrinc.ir.builder import make_range
from intrinc.ir.nodes import Buffer, CountedLoop, For, Reduce, Store
from intrinc.ir.ranges import trip_count
from intrinc.ir.types import i64
from intrinc.ir.value import Value, const
from intrinc.ir.walks import memory_access
from intrinc.lowering.formula import select
from intrinc.passes.transform import Transform


class Normalise(Transform):
    def value(self, node: Value) -> Value:
        if access := memory_access(node):
            return self.redirected(access, self._linear_index(access.buffer, access.indices))
        return self.call(node) if node.op == "call" else super().value(node)

    def store(self, node: Store) -> None:
        index = self._linear_index(node.buffer, node.indices)
        self.builder.add(replace(node, indices=(index,), value=self[node.value]))

    def _linear_index(self, buffer: Buffer, indices: tuple[Value, ...]) -> Value:
        if len(indices) == 1:
            return self[indices[0]]
        offset = self[indices[0]].to(i64) if indices else const(0, i64)
        for index, dimension in zip(indices[1:], buffer.shape[1:], strict=True):
            offset = offset * self.builder.rebuild(dimension) + self[index].to(i64)
        return offset

    def counted(self, node: For) -> None:
        if node.range.step.constant == 1:
            super().counted(node)
        else:
            self._count_from_0(node)

    def reduce(self, node: Reduce) -> None:
        start, _, step = self.range_of(node)
        if start.constant == 0 and step.constant == 1:
            super().reduce(node)
            return
        self._count_from_0(node)
        if node.kind.gives_index:
            found = self[node.result]
            self.values[node.result] = select(found < 0, found, start + found * step)

    def _count_from_0(self, node: CountedLoop) -> None:
        range = self.range_of(node)
        self.copy_loop(node, make_range(0, trip_count(range)), lambda count: range.start + count * range.step)
