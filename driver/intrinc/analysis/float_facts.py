"""What is known of a kernel's floats where they are used: from how they were made, and from the conditions around.

Whoever walks the kernel notes each value's interval, and says which branches and loops it has entered.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import permutations
from typing import TypeGuard

from intrinc.analysis.demand import Demand, demands
from intrinc.analysis.float_intervals import ANY_FLOAT, FloatInterval, own_interval
from intrinc.ir.builder import identity
from intrinc.ir.nodes import Block, CountedLoop, For, Reduce, Reduction
from intrinc.ir.ops import Op
from intrinc.ir.value import Value
from intrinc.ir.walks import walk

_DEEPEST = 6


class FloatFacts:
    def __init__(self, body: Block, ops: Mapping[str, Op]) -> None:
        self._ops = ops
        self._demands = demands(body)
        self._intervals: dict[Value, FloatInterval] = {}
        self._branches: Demand = {}
        loops = [node for node in walk(body) if isinstance(node, For | Reduce)]
        self._loops: dict[Value, CountedLoop] = {loop.index: loop for loop in loops}
        self._maxima = {loop.result: loop for loop in loops if _is_plain_maximum(loop)}

    @contextmanager
    def assuming(self, condition: Value, truth: bool) -> Iterator[None]:
        outer = self._branches
        self._branches = outer | {condition: truth}
        yield
        self._branches = outer

    def demand(self, value: Value) -> Demand:
        return self._demands.get(value, {})

    def of_arguments(self, user: Value) -> list[FloatInterval]:
        """They hold wherever the user is needed."""
        intervals = {arg: self._intervals.get(arg) or own_interval(arg) for arg in user.args}
        for condition, truth in (self._branches | self.demand(user)).items():
            for value, limits in _implied(condition, truth, _DEEPEST):
                if value in intervals:
                    intervals[value] = intervals[value].narrowed(limits)
        return [intervals[arg] for arg in user.args]

    def note(self, value: Value, interval: FloatInterval) -> None:
        if value.op == "sub" and self._is_at_most(*value.args):
            interval = interval.narrowed(FloatInterval(-math.inf, 0.0))
        if value.op == "mul" and (factor := _factor_between(*value.args)):
            interval = interval.narrowed(FloatInterval(0.0, math.inf) if factor > 0 else FloatInterval(-math.inf, 0.0))
        if interval != ANY_FLOAT:
            self._intervals[value] = interval

    def _is_at_most(self, term: Value, top: Value) -> bool:
        """Whether `top` is a maximum that includes the term. If either is NaN, so is their difference."""
        if top.op == "max":
            return any(arg is term for arg in top.args)
        search = self._maxima.get(top)
        return search is not None and self._is_same(search.element, term, search, {}, _DEEPEST)

    def _is_same(self, element: Value, term: Value, search: Reduce, index: dict[Value, Value], depth: int) -> bool:
        """Whether the term is what the element is at some one index of the search. That is left in `index`."""
        if element is search.index:
            loop = self._loops.get(term)
            has_same_range = loop is not None and _identities(loop.range) == _identities(search.range)
            return has_same_range and index.setdefault(element, term) is term
        if identity(element) == identity(term):
            return True
        if (
            depth == 0
            or not element.args
            or (element.op, element.type) != (term.op, term.type)
            or element.attr is not term.attr
        ):
            return False
        pairs = zip(element.args, term.args, strict=True)
        return self._is_repeatable(element) and all(self._is_same(*pair, search, index, depth - 1) for pair in pairs)

    def _is_repeatable(self, value: Value) -> bool:
        """Two calls of an inexact function may be given different rules."""
        if value.op == "load":
            return not value.buffer.is_writable
        return value.op in self._ops and self._ops[value.op].accuracy in ("exact", "rounded")


def _factor_between(multiple: Value, x: Value) -> float | None:
    """The constant c, if the first is c times the second. Their product, as in `-0.5 * x * x`, then has its sign."""
    if multiple.op == "neg" and multiple.args[0] is x:
        return -1.0
    for factor, other in permutations(multiple.args) if multiple.op == "mul" else ():
        if other is x and factor.constant is not None and not math.isnan(factor.constant):
            return factor.constant
    return None


def _is_plain_maximum(loop: CountedLoop) -> TypeGuard[Reduce]:
    return isinstance(loop, Reduce) and loop.kind is Reduction.MAX and not loop.is_filtered


def _identities(values: tuple[Value, ...]) -> list[object]:
    return list(map(identity, values))


def _implied(condition: Value, truth: bool, depth: int) -> Iterator[tuple[Value, FloatInterval]]:
    """By comparisons with constants. With any other value, which may be NaN, a false one would say nothing."""
    if depth == 0:
        return
    if condition.op == "bitwise_not":
        yield from _implied(condition.args[0], not truth, depth - 1)
    elif condition.op == ("bitwise_and" if truth else "bitwise_or"):
        for part in condition.args:
            yield from _implied(part, truth, depth - 1)
    elif condition.op in ("lt", "le", "gt", "ge") and condition.args[0].type.is_float:
        is_ascending = (condition.op in ("lt", "le")) == truth
        lesser, greater = condition.args if is_ascending else reversed(condition.args)
        low, high = own_interval(lesser).low, own_interval(greater).high
        yield lesser, FloatInterval(-math.inf, high)
        yield greater, FloatInterval(low, math.inf)
        if lesser.op == "abs":
            yield lesser.args[0], FloatInterval(-high, high)
