"""Divergence analysis: what differs from lane to lane, and for an index, by how much."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from intrinc.analysis.forms import Forms
from intrinc.analysis.polynomial import Polynomial
from intrinc.ir.nodes import RUNNING_SUM, Assign, Block, ExitIf, For, If, Loop, Node, Reduce, Statement, Variable
from intrinc.ir.structure import writes_memory
from intrinc.ir.value import Value
from intrinc.ir.walks import walk

_SOME_LANES = 2


class Ramp(NamedTuple):
    """An index that rises evenly across the lanes."""

    first: Polynomial
    """Its value in the first lane."""
    stride: int


class Divergence:
    """Follows `lane` values through a block. With `index`, it is as if that loop's iterations were the lanes."""

    def __init__(self, block: Block, index: Value | None = None, forms: Forms | None = None) -> None:
        self.forms = forms or Forms()
        self._index = index
        self._lanes: dict[Node | Variable, int] = {} if index is None else {index: _SOME_LANES}
        self.unmasked = _dead_after_exit(block)
        """The assignments that need not spare a lane that has left the loop."""
        self._declared_at_depth: dict[Variable, int] = {}
        # A variable or a loop can be found to vary after its uses were visited, so repeat until nothing changes.
        self._changed = True
        while self._changed:
            self._changed = False
            self._visit(block, (), None)

    def lanes(self, *things: Node | Variable) -> int:
        """The lane count of what varies, else 1. A loop varies if its lanes may leave it at different times."""
        return max([self._lanes.get(thing, 1) for thing in things], default=1)

    def varies(self, *things: Node | Variable) -> bool:
        return self.lanes(*things) > 1

    def ramp(self, index: Value) -> Ramp | None:
        first = self.forms[index]
        stride = 0
        for unknown in self.forms.unknowns(first):
            if not self.varies(unknown):
                continue
            slope = first.slope(unknown.serial).constant
            counts_lanes = unknown.op == "lane" or unknown is self._index
            if slope is None or not counts_lanes:
                return None
            first -= self.forms[unknown] * slope
            stride += slope
        return Ramp(first, stride)

    def stride(self, index: Value) -> int | None:
        """By how much the index rises from lane to lane, if that is a constant."""
        if not self.varies(index):
            return 0
        ramp = self.ramp(index)
        return ramp.stride if ramp else None

    def _raise_lanes(self, thing: Node | Variable, lanes: int) -> None:
        if lanes > self.lanes(thing):
            self._lanes[thing] = lanes
            if not isinstance(thing, Value):
                self._changed = True

    def _visit(self, block: Block, control: tuple[int, ...], loop: Statement | None) -> None:
        """`control` has the lane count of each branch and loop around the block."""
        for node in block:
            match node:
                case Value() if writes_memory(node) or node.op == RUNNING_SUM:
                    # Each lane gets its own result, even from the same arguments.
                    iterations = () if self._index is None else (self._index,)
                    self._raise_lanes(node, max((self.lanes(*node.args, *iterations), *control)))
                case Value():
                    self._raise_lanes(node, self._lanes_of_result(node))
                case Assign():
                    depth = self._declared_at_depth.setdefault(node.variable, len(control))
                    masks = () if node in self.unmasked else control[depth:]
                    self._raise_lanes(node.variable, max((self.lanes(node.value), *masks)))
                case ExitIf() if loop:
                    self._raise_lanes(loop, self.lanes(node.condition))
                case If():
                    for arm in node.blocks:
                        self._visit(arm, (*control, self.lanes(node.condition)), loop)
                case _:
                    if isinstance(node, For | Reduce):
                        self._raise_lanes(node, self.lanes(*node.range))
                        self._raise_lanes(node.index, self.lanes(node.range.start))
                    for inner in node.blocks:
                        self._visit(inner, (*control, self.lanes(node)), node)
                    if isinstance(node, Reduce):
                        self._raise_lanes(node.result, self.lanes(*node.args))

    def _lanes_of_result(self, node: Value) -> int:
        match node.op:
            case "lane":
                return node.immediate
            case "first" | "any_lane":
                return 1
            case "read":
                return self.lanes(node.variable)
            case "part" if self.varies(*node.args):
                return node.lane_range.length
        return self.lanes(*node.args)


def _dead_after_exit(block: Block) -> set[Assign]:
    """Assignments, directly in a loop, of a variable that is declared just outside it and read only inside it."""
    all_reads, found = _reads(block), set()
    blocks = [block, *(inner for node in walk(block) if isinstance(node, Statement) for inner in node.blocks)]
    for each in blocks:
        declared = {node.variable for node in each if isinstance(node, Assign) and node.declares}
        for loop in each:
            if not declared or not isinstance(loop, For | Loop):
                continue
            reads = _reads(loop.body)
            assignments = (node for node in loop.body if isinstance(node, Assign) and node.variable in declared)
            found |= {node for node in assignments if reads[node.variable] == all_reads[node.variable]}
    return found


def _reads(block: Block) -> Counter[Variable]:
    return Counter(node.variable for node in walk(block) if isinstance(node, Value) and node.op == "read")
