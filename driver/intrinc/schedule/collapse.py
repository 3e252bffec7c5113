"""Loop collapsing: two loops that are only used as `i*n + j` become one, with one tail however short the rows are.

    for i in parallel(m):                  for i_j in parallel(m * n):
        for j in parallel(n):                  y[i_j] = exp(x[i_j])
            y[i*n + j] = exp(x[i*n + j])

Two nested reductions of the same kind are collapsed likewise.
"""

from __future__ import annotations

from dataclasses import replace

from intrinc.analysis.forms import Forms
from intrinc.ir.builder import Builder, make_range
from intrinc.ir.nodes import CountedLoop, For, Kernel, Node, Reduce
from intrinc.ir.ranges import trip_count
from intrinc.ir.types import i64
from intrinc.ir.value import Value, const
from intrinc.ir.walks import inside, walk
from intrinc.passes.manager import Context
from intrinc.passes.transform import Transform


class Collapse(Transform):
    def __init__(self, builder: Builder, context: Context, source: Kernel) -> None:
        super().__init__(builder, context, source)
        self._forms = Forms()

    def applies(self) -> bool:
        return any(isinstance(node, For | Reduce) and self._joins_with(node) for node in walk(self.source.body))

    def counted(self, node: For) -> None:
        self._collapse(node)

    def reduce(self, node: Reduce) -> None:
        self._collapse(node)

    def _collapse(self, outermost: CountedLoop) -> None:
        nest = [outermost]
        while inner := self._joins_with(nest[-1]):
            nest.append(inner)
        if len(nest) == 1:
            return self.copy_loop(outermost, self.range_of(outermost))
        *outer_loops, innermost = nest
        extent = const(1, i64)
        for loop in nest:
            extent *= trip_count(self.range_of(loop))
        # Every use is of i*n + j, so i = 0 with j running on past n gives the same values.
        for loop in outer_loops:
            self.values[loop.index] = const(0, i64)
            self.inline(loop.body[:-1])
        name = "_".join(str(loop.index.name) for loop in nest)
        joined = Value("bound", i64, name=name, span=innermost.index.span)

        def position(index: Value) -> Value:
            self.values[innermost.index] = index
            return index

        self.copy_loop(replace(innermost, index=joined), make_range(0, extent), position)
        if isinstance(outermost, Reduce) and isinstance(innermost, Reduce):
            self.values[outermost.result] = self[innermost.result]
        return None

    def _joins_with(self, outer: CountedLoop) -> CountedLoop | None:
        """The loop directly inside this one, if the two can be collapsed."""
        inner = outer.body[-1] if outer.body else None
        if not isinstance(inner, For | Reduce) or not _are_alike(outer, inner):
            return None
        if not all(map(self._is_index_arithmetic, outer.body[:-1])):
            return None
        row_length = inner.range.stop
        if row_length is outer.index or any(row_length is node for node in outer.body):
            return None
        users = [inner, *(node for node in inside(inner) if not self._is_index_arithmetic(node))]
        used = (arg for user in users for arg in user.args if arg.type.is_integer)
        return inner if all(self._is_row_major(value, outer, inner) for value in used) else None

    def _is_index_arithmetic(self, node: Node) -> bool:
        """Whether the node is part of the forms of its users, and so needs no looking at itself."""
        return isinstance(node, Value) and node.type.is_integer and not self._forms.is_unknown(node)

    def _is_row_major(self, value: Value, outer: CountedLoop, inner: CountedLoop) -> bool:
        """Whether a step of the outer loop changes the value as much as a whole run of the inner one."""
        form = self._forms[value]
        along_row, down_column = form.slope(inner.index.serial), form.slope(outer.index.serial)
        is_affine = along_row.unknowns.isdisjoint((outer.index.serial, inner.index.serial))
        return is_affine and down_column.equals(along_row * self._forms[inner.range.stop])


def _are_alike(outer: CountedLoop, inner: CountedLoop) -> bool:
    if isinstance(outer, For) and isinstance(inner, For):
        return outer.parallel and inner.parallel
    if isinstance(outer, Reduce) and isinstance(inner, Reduce):
        combines_inner_results = outer.element is inner.result and not outer.is_filtered
        return combines_inner_results and outer.kind is inner.kind and not outer.kind.gives_index
    return False
