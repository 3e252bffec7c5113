"""Privatisation: a loop that lanes may leave apart works on its own copies of variables, and only writes the originals.

    count = 0                   count = 0
    while ...:                  own = 0
        count += 1              while ...:
                                    own += 1
                                    count = own

A lane that has left never reads its copy again, so only the write to the original needs a mask. No iteration then waits
for the mask of the one before, and a counter is the same in every lane.
"""

from __future__ import annotations

from typing import NamedTuple

from intrinc.ir.builder import Builder
from intrinc.ir.nodes import Assign, For, Kernel, Loop, Node, Variable
from intrinc.ir.value import Value
from intrinc.ir.walks import has_exit, walk
from intrinc.passes.manager import Context
from intrinc.passes.transform import Transform


class _Declaration(NamedTuple):
    block: list[Node]
    value: Value


class Privatise(Transform):
    def __init__(self, builder: Builder, context: Context, source: Kernel) -> None:
        super().__init__(builder, context, source)
        self._originals: dict[Variable, Variable] = {}
        self._never_assigned_since: dict[Variable, _Declaration] = {}

    def applies(self) -> bool:
        return any(map(has_exit, walk(self.source.body)))

    def node(self, node: Node) -> None:
        if not (isinstance(node, For | Loop) and has_exit(node)):
            return super().node(node)
        assignments = [each for each in node.body if isinstance(each, Assign)]
        declared_inside = {each.variable for each in assignments if each.declares}
        carried = [each.variable for each in assignments if each.variable not in declared_inside]
        originals = {variable: self.variables[variable] for variable in carried}
        for variable, original in originals.items():
            self.variables[variable] = self.builder.declare(variable.name, self._current_value(original))
            self._originals[self.variables[variable]] = original
        super().node(node)
        return self.variables.update(originals)

    def _current_value(self, variable: Variable) -> Value:
        """The first value where that still stands, since a read of the original would count as varying."""
        declaration = self._never_assigned_since.get(variable)
        if declaration and declaration.block is self.builder.nodes:
            return declaration.value
        return self.builder.read(variable)

    def assign(self, node: Assign) -> None:
        super().assign(node)
        variable = self.variables[node.variable]
        if node.declares:
            self._never_assigned_since[variable] = _Declaration(self.builder.nodes, self[node.value])
            return
        while variable in self._originals:
            variable = self._originals[variable]
            self.builder.assign(variable, self[node.value])
        self._never_assigned_since.pop(variable, None)
