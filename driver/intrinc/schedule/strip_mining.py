"""Strip-mining: a loop that divides its index by a constant becomes one over blocks, where the quotient is one number.

for i in spread(n):                    for block in parallel(ceil(n / 48)):
    y[i] = x[i] * s[i // 48]               for i in spread(min(48, n - 48*block)):
                                               y[48*block + i] = x[48*block + i] * s[block]
"""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from intrinc.analysis.forms import Forms, as_division
from intrinc.ir.builder import Builder, make_range
from intrinc.ir.nodes import CountedLoop, For, Kernel, Node, Reduce
from intrinc.ir.ranges import ceil_divide, trip_count
from intrinc.ir.types import boolean, i64
from intrinc.ir.value import Value, const
from intrinc.ir.walks import inside, walk
from intrinc.lowering.formula import op
from intrinc.passes.manager import Context
from intrinc.passes.transform import Transform
from intrinc.schedule.loops import FEWEST_TO_SPREAD, is_spread

_LARGEST_BLOCK = 1 << 20


class _Blocking(NamedTuple):
    size: int
    quotients: list[Value]
    remainders: list[Value]


class StripMine(Transform):
    def __init__(self, builder: Builder, context: Context, source: Kernel) -> None:
        super().__init__(builder, context, source)
        self._forms = Forms()
        self._replacements: dict[Value, Value] = {}

    def applies(self) -> bool:
        return any(map(self._blocking, walk(self.source.body)))

    def _blocking(self, loop: Node) -> _Blocking | None:
        if not is_spread(loop) or (isinstance(loop, Reduce) and loop.kind.gives_index):
            return None
        divisions = {
            node: division
            for node in inside(loop)
            if isinstance(node, Value) and (division := as_division(node))
            if self._forms[division.dividend].equals(self._forms[loop.index])
        }
        sizes = [each.divisor for each in divisions.values() if FEWEST_TO_SPREAD <= each.divisor <= _LARGEST_BLOCK]
        if not sizes:
            return None
        by_size = {node: each for node, each in divisions.items() if each.divisor == sizes[0]}
        quotients = [node for node, each in by_size.items() if not each.is_remainder]
        remainders = [node for node, each in by_size.items() if each.is_remainder]
        return _Blocking(sizes[0], quotients, remainders) if quotients or _feeds_an_index(remainders, loop) else None

    def value(self, node: Value) -> Value:
        return self._replacements[node].to(node.type) if node in self._replacements else super().value(node)

    def counted(self, node: For) -> None:
        blocking = self._blocking(node)
        if blocking is None:
            return super().counted(node)
        extent = trip_count(self.range_of(node))
        with self.builder.count(0, ceil_divide(extent, blocking.size), name="block", parallel=True) as block:
            return self._one_block(node, blocking, block, extent)

    def reduce(self, node: Reduce) -> None:
        blocking = self._blocking(node)
        if blocking is None:
            return super().reduce(node)
        extent, block = trip_count(self.range_of(node)), Value("bound", i64, name="block")
        blocks = make_range(0, ceil_divide(extent, blocking.size))
        with self.builder.block(repeats=True) as body:
            self._one_block(node, blocking, block, extent)
        of_block, keep = self[node.result], const(True, boolean)
        total = self.bind(node.result)
        outer = replace(node, result=total, index=block, range=blocks, test=(), keep=keep, spread=False)
        return self.builder.add(replace(outer, body=tuple(body), element=of_block))

    def _one_block(self, loop: CountedLoop, blocking: _Blocking, block: Value, extent: Value) -> None:
        first = block * blocking.size

        def position(offset: Value) -> Value:
            self._replacements |= dict.fromkeys(blocking.quotients, block)
            self._replacements |= dict.fromkeys(blocking.remainders, offset)
            return first + offset

        self.copy_loop(loop, make_range(0, op.min(extent - first, blocking.size)), position)


def _feeds_an_index(remainders: list[Value], loop: CountedLoop) -> bool:
    """As in `bias[i % 48]`, which is contiguous within a block."""
    forms = Forms()
    loads = [node for node in inside(loop) if isinstance(node, Value) and node.op == "load"]
    arrays = [load for load in loads if load.buffer.access != "table"]
    return any(each.serial in forms[load.args[0]].unknowns for load in arrays for each in remainders)
