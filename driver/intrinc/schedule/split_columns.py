"""Where each thread would reduce a long column, and the columns are too few to fill a GPU, cuts the columns into parts.

    for j in spread(n):                        for part in parallel(parts):
        y[j] = sum(x[i, j] for i in ...)           for j in spread(n):
                                                       scratch[j, part] = sum(x[i, j] for i in (that part))
                                               for j in parallel(n):
                                                   y[j] = sum(scratch[j, part] for part in spread(parts))

The first loop stays too, for other sizes. The sizes alone decide, so any grid gives the same result.
"""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from intrinc.ir.builder import Builder, make_range
from intrinc.ir.nodes import Check, For, Kernel, Node, Reduce
from intrinc.ir.ranges import ceil_divide, trip_count
from intrinc.ir.structure import is_pure
from intrinc.ir.value import Value
from intrinc.ir.walks import inside, walk
from intrinc.lowering.formula import op, select
from intrinc.passes.manager import Context
from intrinc.passes.transform import Transform
from intrinc.schedule.scratch import words_for_faults
from intrinc.schedule.split_reductions import combine_parts, reduce_part

# For each reduction. It is about as many threads as a large GPU needs to keep its memory busy.
_WORDS = 1 << 17
_MOST_REDUCTIONS = 4
# A warp combines a column's parts.
_MOST_PARTS = 2048
_FEWEST_PARTS = 4
_FEWEST_TERMS_IN_A_PART = 16


class _Ahead(NamedTuple):
    """What a loop's body can work out before any of it has run."""

    nodes: list[Node]
    reductions: list[Reduce]


class SplitColumns(Transform):
    def __init__(self, builder: Builder, context: Context, source: Kernel) -> None:
        super().__init__(builder, context, source)
        self._may_change = {pair.input for pair in source.in_place}
        loops = (node for node in source.body if isinstance(node, For) and node.spread)
        self._split = {loop: ahead for loop in loops if (ahead := self._ahead_of(loop)).reductions}

    def applies(self) -> bool:
        return bool(self._split)

    def transformed(self) -> Kernel:
        if not self.applies():
            return self.source
        kernel = super().transformed()
        words = words_for_faults(kernel) + _WORDS * max(len(ahead.reductions) for ahead in self._split.values())
        return replace(kernel, scratch_words=max(words, kernel.scratch_words))

    def _ahead_of(self, loop: For) -> _Ahead:
        ahead = _Ahead([], [])
        made_inside = {loop.index, *(node.result if isinstance(node, Reduce) else node for node in inside(loop))}
        unknown: set[Value] = set()
        for node in loop.body:
            goes_ahead = all(self._is_repeatable(each) and unknown.isdisjoint(each.args) for each in walk((node,)))
            if isinstance(node, Reduce):
                goes_ahead = goes_ahead and node.range.stop not in made_inside and _may_be_long(node)
                unknown.add(node.result)
                if goes_ahead:
                    ahead.reductions.append(node)
            if goes_ahead:
                ahead.nodes.append(node)
            elif isinstance(node, Value):
                unknown.add(node)
            # Later accesses may be safe only because of a check that is left behind.
            leaves_a_check = not goes_ahead and any(isinstance(each, Check) for each in walk((node,)))
            if leaves_a_check or len(ahead.reductions) == _MOST_REDUCTIONS:
                break
        return ahead

    def _is_repeatable(self, node: Node) -> bool:
        if isinstance(node, Value) and node.op == "load":
            return not node.buffer.is_writable and node.buffer not in self._may_change
        return is_pure(node) or isinstance(node, Check | Reduce)

    def counted(self, node: For) -> None:
        if node not in self._split:
            return super().counted(node)
        ahead, columns = self._split[node], trip_count(self.range_of(node))
        height = trip_count(self.range_of(ahead.reductions[0]))
        parts = op.min(op.min(_WORDS // op.max(columns, 1), height // _FEWEST_TERMS_IN_A_PART), _MOST_PARTS)
        is_tall = parts >= _FEWEST_PARTS

        def word(reduction: Reduce, column: Value, part: Value) -> Value:
            return words_for_faults(self.source) + _WORDS * ahead.reductions.index(reduction) + column * parts + part

        with self.builder.count(0, select(is_tall, parts, 0), name="part", parallel=True) as part:
            index = self.bind(node.index)
            with self.builder.block(repeats=True) as body:
                for each in ahead.nodes:
                    if isinstance(each, Reduce):
                        length = ceil_divide(trip_count(self.range_of(each)), op.max(parts, 1))
                        reduce_part(self, each, part * length, length, word(each, index, part))
                    else:
                        self.node(each)
            self.builder.add(replace(node, index=index, range=make_range(0, self[node.range.stop]), body=tuple(body)))

        with self.builder.count(0, select(is_tall, columns, 0), name=node.index.name, parallel=True) as column:
            self.values[node.index] = column
            for each in node.body:
                if isinstance(each, Reduce) and each in ahead.reductions:
                    combine_parts(self, each, parts, partial(word, each, column), spread=True)
                else:
                    self.node(each)
        return self.copy_loop(node, make_range(0, select(is_tall, 0, columns)))


def _may_be_long(node: Reduce) -> bool:
    terms = node.range.trip_count
    return terms is None or terms >= _FEWEST_PARTS * _FEWEST_TERMS_IN_A_PART
