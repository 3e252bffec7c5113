"""Narrowing: a 64-bit variable that a loop with an exit assigns is kept in 32 bits, if its values are proved to fit.

    count = 0                       count = i32(0)
    while count < 100 and ...:      while i64(count) < 100 and ...:
        count += 1                      count = i32(i64(count) + 1)

Each lane needs its own copy of such a variable, which then takes half as many registers. The proof is by induction: if
every assignment fits while all the variables do, they always do.
"""

from __future__ import annotations

from intrinc.analysis.intervals import Interval
from intrinc.ir.builder import Builder
from intrinc.ir.nodes import Assign, Block, Kernel, Variable
from intrinc.ir.types import i32, i64
from intrinc.ir.value import Value
from intrinc.ir.walks import assigned_variables, has_exit, walk
from intrinc.passes.manager import Context
from intrinc.passes.transform import Transform, WithFacts
from intrinc.schedule.loops import body_of, is_spread

_LIMITS = Interval.of_type(i32)


class NarrowVariables(Transform):
    def __init__(self, builder: Builder, context: Context, source: Kernel) -> None:
        super().__init__(builder, context, source)
        self._narrow = _candidates(source)
        while self._narrow:
            prover = _Prover(builder, context, source, self._narrow)
            prover.transformed()
            if not prover.misfits:
                break
            self._narrow -= prover.misfits

    def applies(self) -> bool:
        return bool(self._narrow)

    def value(self, node: Value) -> Value:
        copy = super().value(node)
        return copy.to(i64) if node.op == "read" and node.variable in self._narrow else copy

    def assign(self, node: Assign) -> None:
        if node.variable not in self._narrow:
            super().assign(node)
        elif node.declares:
            self.variables[node.variable] = self.builder.declare(node.variable.name, self[node.value].to(i32))
        else:
            self.builder.assign(self.variables[node.variable], self[node.value].to(i32))


class _Prover(WithFacts):
    def __init__(self, builder: Builder, context: Context, source: Kernel, candidates: set[Variable]) -> None:
        super().__init__(builder, context, source)
        self._candidates = candidates
        self.misfits: set[Variable] = set()
        self._reads: dict[Variable, Value] = {}
        """Those that still hold, so that what a loop's test says of one is known in its body."""

    def inline(self, block: Block) -> None:
        self._reads = {}
        for node in block:
            self.node(node)
            if not isinstance(node, Value):
                for variable in assigned_variables((node,)):
                    self._reads.pop(variable, None)
        self._reads = {}

    def value(self, node: Value) -> Value:
        copy = super().value(node)
        return self._reads.setdefault(node.variable, copy) if node.op == "read" else copy

    def assign(self, node: Assign) -> None:
        super().assign(node)
        if node.variable not in self._candidates:
            return
        self.facts.variable_intervals[self.variables[node.variable]] = _LIMITS
        if not self.facts.fits(self.facts.term(self[node.value]), _LIMITS):
            self.misfits.add(node.variable)


def _candidates(kernel: Kernel) -> set[Variable]:
    spread = (loop for loop in walk(kernel.body) if is_spread(loop))
    with_exits = (inner for loop in spread for inner in walk(body_of(loop)) if has_exit(inner))
    return {variable for loop in with_exits for variable in assigned_variables((loop,)) if variable.type is i64}
