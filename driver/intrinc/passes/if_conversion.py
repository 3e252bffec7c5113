"""If-conversion of a branch that only chooses integers, so that the analysis can see what an index is.

j = i - 1
if j < 0:                       y[i] = x[0 if i - 1 < 0 else i - 1]
    j = 0
y[i] = x[j]
"""

from __future__ import annotations

from itertools import islice

from intrinc.ir.builder import Builder
from intrinc.ir.nodes import Assign, Block, If, Kernel, Node, Program, Variable
from intrinc.ir.structure import is_pure
from intrinc.ir.value import Value
from intrinc.ir.walks import assigned_variables, inside, walk
from intrinc.passes.manager import Context
from intrinc.passes.transform import Transform

# Both arms will run.
_MOST_NODES = 16

_Contents = dict[Variable, Value]


class ConvertIfs(Transform):
    def __init__(self, builder: Builder, context: Context, source: Kernel) -> None:
        super().__init__(builder, context, source)
        self._known: _Contents = {}
        """What each of the source's variables surely holds here."""

    @classmethod
    def run(cls, program: Program, context: Context) -> Program:
        # The branches of a lowered file are as its rules chose them.
        return program if program.lowered else super().run(program, context)

    def applies(self) -> bool:
        return any(isinstance(node, If) and _only_chooses_integers(node) for node in walk(self.source.body))

    def inline(self, block: Block) -> None:
        for node in block:
            if isinstance(node, If) and self._converts(node):
                self._convert(node)
                continue
            if not isinstance(node, Value):
                self._forget(*node.blocks)
            self.node(node)
        self._forget(block)

    def assign(self, node: Assign) -> None:
        super().assign(node)
        if not node.variable.type.is_float:
            self._known[node.variable] = self[node.value]

    def value(self, node: Value) -> Value:
        if node.op == "read" and node.variable in self._known:
            return self._known[node.variable]
        return super().value(node)

    def _forget(self, *blocks: Block) -> None:
        for block in blocks:
            for variable in assigned_variables(block):
                self._known.pop(variable, None)

    def _converts(self, node: If) -> bool:
        """A variable that a loop carries is left alone, since a choice of its old value would hide its range."""
        return _only_chooses_integers(node) and all(each in self._known for each in assigned_variables((node,)))

    def _convert(self, node: If) -> None:
        for variable, value in self._chosen(node).items():
            self.builder.assign(self.variables[variable], value)
            self._known[variable] = value

    def _chosen(self, node: If) -> _Contents:
        condition = self[node.condition]
        then, otherwise = (self._after(arm, assigned_variables((node,))) for arm in node.blocks)
        return {each: self.builder.apply("select", condition, then[each], otherwise[each]) for each in then}

    def _after(self, arm: Block, variables: list[Variable]) -> _Contents:
        """Work out what the arm would leave in the variables, without assigning them."""
        before = {each: self._known[each] for each in variables}
        for node in arm:
            if isinstance(node, Assign):
                self._known[node.variable] = self[node.value]
            elif isinstance(node, If):
                self._known |= self._chosen(node)
            else:
                self.node(node)
        after = {each: self._known[each] for each in variables}
        self._known |= before
        return after


def _only_chooses_integers(branch: If) -> bool:
    nodes = list(islice(inside(branch), _MOST_NODES + 1))
    return len(nodes) <= _MOST_NODES and all(map(_is_integer_work, nodes))


def _is_integer_work(node: Node) -> bool:
    if isinstance(node, Value):
        return not node.type.is_float and (is_pure(node) or node.op == "read")
    return isinstance(node, If) or (isinstance(node, Assign) and not node.declares and not node.value.type.is_float)
