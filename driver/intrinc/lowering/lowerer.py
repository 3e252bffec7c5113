"""Copies a kernel's body into the engine, and tells it what the analysis knows of each call."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable
from typing import TYPE_CHECKING, TypeGuard

from intrinc.analysis.float_facts import FloatFacts
from intrinc.analysis.float_intervals import ANY_FLOAT
from intrinc.errors import Diagnostic, Error
from intrinc.ir.builder import identity
from intrinc.ir.nodes import Block, If, Node
from intrinc.ir.ops import CASTS
from intrinc.ir.rewrite import Rewriter
from intrinc.ir.types import boolean
from intrinc.ir.value import Value, const
from intrinc.ir.walks import walk

if TYPE_CHECKING:
    from intrinc.lowering.engine import Engine


class Lowerer(Rewriter):
    def __init__(self, engine: Engine, body: Block) -> None:
        super().__init__(engine)
        self.problems: list[Diagnostic] = []
        self._engine = engine
        has_inexact_call = any(map(self._is_inexact_call, walk(body)))
        self._facts = FloatFacts(body, engine.ops) if has_inexact_call else None
        self._companions: dict[Value, frozenset[str]] = {}

    def _is_inexact_call(self, node: Node) -> TypeGuard[Value]:
        if not isinstance(node, Value) or not node.type.is_float:
            return False
        if node.op == "call":
            return node.function.contract is not None
        return node.attr is None and node.op in self.builder.ops and self.builder.ops[node.op].accuracy == "budget"

    def inline(self, block: Block) -> None:
        if self._facts:
            by_arguments: dict[Hashable, list[Value]] = defaultdict(list)
            for call in filter(self._is_inexact_call, block):
                conditions = [(each.serial, truth) for each, truth in self._facts.demand(call).items()]
                by_arguments[*map(identity, call.args), *conditions].append(call)
            for calls in by_arguments.values():
                names = frozenset(call.op for call in calls)
                self._companions |= {call: names - {call.op} for call in calls}
        super().inline(block)

    def branch(self, node: If) -> None:
        if not self._facts:
            return super().branch(node)
        with self._facts.assuming(node.condition, True):
            then = self.rewritten(node.then)
        with self._facts.assuming(node.condition, False):
            otherwise = self.rewritten(node.otherwise)
        return self.builder.add(If(self[node.condition], then, otherwise))

    def value(self, node: Value) -> Value:
        is_lowered = node.op != "call" and (node.op not in self.builder.ops or node.attr is not None)
        if is_lowered:
            return super().value(node)
        if not self._facts or not node.type.is_float or (node.op == "call" and not self._is_inexact_call(node)):
            return self._lowered(node)
        is_needed = const(True, boolean)
        if self._is_inexact_call(node):
            for condition, truth in self._facts.demand(node).items():
                is_needed &= self[condition] if truth else ~self[condition]
        pairs = zip(node.args, self._facts.of_arguments(node), strict=True)
        known = {
            self[arg]: each for arg, each in pairs if arg.type.is_float and arg.op != "const" and each != ANY_FLOAT
        }
        with self._engine.knowing(known, is_needed, self._companions.get(node, frozenset())):
            result = self._lowered(node)
            self._facts.note(node, self._engine.interval(result))
        return result

    def _lowered(self, node: Value) -> Value:
        if node.op == "call":
            return self.call(node)
        args = self.each(node.args)
        try:
            if node.op in CASTS:
                return self.builder.cast(node.op, args[0], node.type)
            return self.builder.apply(node.op, *args, max_ulp=node.budget)
        except Error as error:
            self.problems += error.diagnostics
            return self.builder.value("param", node.type)
