"""Gives an f32 call a larger budget where all that it reaches is a store of 16-bit floats, which cannot show it.

    y[i] = bf16(x * sigmoid(x))             y[i] = bf16(x * sigmoid(x, max_ulp=326))

Between the two there may be only operations that pass a relative error on as it is, or add those of their arguments.
What is stored then stays within its type's default budget of the exact result, given the calls' arguments.
"""

from __future__ import annotations

import math
from collections import defaultdict
from typing import NamedTuple

from intrinc.ir.builder import Builder
from intrinc.ir.nodes import Kernel, Node, Program, Store
from intrinc.ir.types import Type, bf16, f16, f32
from intrinc.ir.value import Value
from intrinc.ir.walks import walk
from intrinc.lowering.settings import CORRECTLY_ROUNDED, DEFAULT_BUDGET_16_BIT
from intrinc.passes.manager import Context
from intrinc.passes.transform import Transform

# So many errors leave no budget to share. Repeated squaring would double their number each time.
_MOST_ERRORS = 1000
_ADD_ERRORS = ("mul", "div")
_KEEP_ONE_ERROR = ("neg", "abs", "min", "max", "select")


class _Error(NamedTuple):
    """The relative errors that a value's is the sum of."""

    calls: int = 0
    roundings: int = 0
    has_own_budget: bool = False
    """Whether the user has given one of them a budget."""


class _Allowance(NamedTuple):
    max_ulp: float
    stored: Type


class Relax(Transform):
    def __init__(self, builder: Builder, context: Context, source: Kernel) -> None:
        super().__init__(builder, context, source)
        stores_16_bits = any(buffer.type in (f16, bf16) and buffer.is_writable for buffer in source.buffers)
        allowances = self._allowances() if stores_16_bits else {}
        self._relaxed = {call: each for call, each in allowances.items() if self._gets_cheaper(call, each.max_ulp)}

    @classmethod
    def run(cls, program: Program, context: Context) -> Program:
        settings = context.chooser.settings
        is_left_alone = program.lowered or settings.max_ulp is not None or settings.math == "vendor"
        return program if is_left_alone else super().run(program, context)

    def applies(self) -> bool:
        return bool(self._relaxed)

    def value(self, node: Value) -> Value:
        if node not in self._relaxed:
            return super().value(node)
        max_ulp, stored = self._relaxed[node]
        reason = f"which leaves the {stored} that is stored within {DEFAULT_BUDGET_16_BIT} ULP"
        self.remark("budget", node.span, f"`{node.op}` has a budget of {max_ulp:g} ULP, {reason}")
        return self.builder.value(node.op, node.type, self.each(node.args), budget=max_ulp)

    def _is_inexact_call(self, value: Value) -> bool:
        op = self.builder.ops.get(value.op)
        return op is not None and op.accuracy == "budget" and value.type is f32 and op.ulp_floor is None

    def _gets_cheaper(self, value: Value, max_ulp: float) -> bool:
        if not self._is_inexact_call(value):
            return False
        chooser = self.context.chooser
        call = chooser.call(value.op, value.args, f32)
        usual, relaxed = (chooser.candidates(call, f32, budget)[:1] for budget in (None, max_ulp))
        return any(
            not before.refusal and not after.refusal and after.cost < before.cost
            for before, after in zip(usual, relaxed, strict=True)
        )

    def _errors(self, values: list[Value]) -> dict[Value, _Error]:
        errors: dict[Value, _Error] = defaultdict(_Error)
        for value in values:
            if self._is_inexact_call(value):
                errors[value] = _Error(calls=1, has_own_budget=value.budget is not None)
            elif _passes_errors_on(value):
                calls, roundings, budgets = zip(*(errors[arg] for arg in value.args), strict=True)
                has_own_budget = any(budgets) or value.budget is not None
                if value.op in _ADD_ERRORS:
                    errors[value] = _Error(
                        min(sum(calls), _MOST_ERRORS), min(sum(roundings) + 1, _MOST_ERRORS), has_own_budget
                    )
                else:
                    errors[value] = _Error(max(calls), max(roundings), has_own_budget)
        return errors

    def _allowances(self) -> dict[Value, _Allowance]:
        """For each value that reaches only 16-bit stores, how wrong each call that it is made of may be."""
        nodes = list(walk(self.source.body))
        values = [node for node in nodes if isinstance(node, Value)]
        errors, users = self._errors(values), defaultdict[Value, list[Node]](list)
        for node in nodes:
            for arg in node.args:
                users[arg].append(node)
        found: dict[Value, _Allowance] = {}
        for value in reversed(values):
            if value.op == "convert" and value.type in (f16, bf16) and value.args[0].type is f32:
                error = errors[value.args[0]]
                is_only_stored = all(isinstance(user, Store) for user in users[value])
                if is_only_stored and error.calls and not error.has_own_budget:
                    found[value] = _Allowance(_share_of_a_call(value.type, error), value.type)
            elif users[value] and all(_takes_on_error(user, found) for user in users[value]):
                allowances = (found[user] for user in users[value] if isinstance(user, Value))
                found[value] = min(allowances, key=lambda each: each.max_ulp)
        return found


def _passes_errors_on(value: Value) -> bool:
    return value.type is f32 and value.op in (*_ADD_ERRORS, *_KEEP_ONE_ERROR)


def _takes_on_error(user: Node, allowances: dict[Value, _Allowance]) -> bool:
    if not isinstance(user, Value) or user not in allowances:
        return False
    return _passes_errors_on(user) or (user.op == "convert" and user.type is not f32)


def _share_of_a_call(stored: Type, error: _Error) -> int:
    """A ULP is from 2**-precision of a number up to twice that. One is spared, for the products of errors."""
    spare = (DEFAULT_BUDGET_16_BIT - CORRECTLY_ROUNDED) * 2.0 ** (f32.precision - stored.precision - 1)
    return math.floor((spare - 1 - error.roundings * CORRECTLY_ROUNDED) / error.calls)
