"""Gives equivalent spellings of an index the same form.

Arithmetic on loop indices is widened to 64 bits where it is proved not to wrap, and whatever the loops and branches
around an operation decide is folded.

    for i in parallel(1000):                      for i in parallel(1000):
        y[i32(i) + 1] = x[max(i, 0) % 1000]           y[i + 1] = x[i]
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from intrinc.analysis.facts import COMPARISONS
from intrinc.analysis.forms import as_division
from intrinc.analysis.intervals import Interval
from intrinc.ir.builder import Builder
from intrinc.ir.nodes import CountedLoop, Kernel, Range, Store
from intrinc.ir.types import boolean, i64
from intrinc.ir.value import Value, const
from intrinc.ir.walks import memory_access, walk
from intrinc.passes.manager import Context
from intrinc.passes.transform import WithFacts

_DEEPEST = 16
_DECIDABLE = (*COMPARISONS, "min", "max", "abs", "mod")


class Simplify(WithFacts):
    def __init__(self, builder: Builder, context: Context, source: Kernel) -> None:
        super().__init__(builder, context, source)
        self._counting: set[Value] = set()
        """The loops' indices, and the integer arithmetic on them that involves no data."""
        self._from_data: set[Value] = set()

    def applies(self) -> bool:
        return any(map(_may_simplify, walk(self.source.body)))

    @contextmanager
    def iterating(self, loop: CountedLoop, index: Value, range: Range) -> Iterator[None]:
        self._counting.add(index)
        with super().iterating(loop, index, range):
            yield

    def value(self, node: Value) -> Value:
        args, access = self.each(node.args), memory_access(node)
        copy = self.redirected(access, *map(self.index, self.each(access.indices))) if access else super().value(node)
        if node.op not in self.builder.ops or node.type.is_float or not self._from_data.isdisjoint(args):
            self._from_data.add(copy)
        elif not self._counting.isdisjoint(args):
            self._counting.add(copy)
            copy = self._simplified(copy)
            self._counting.add(copy)
        return copy

    def store(self, node: Store) -> None:
        indices = tuple(map(self.index, self.each(node.indices)))
        self.builder.add(replace(node, indices=indices, value=self[node.value]))

    def index(self, index: Value) -> Value:
        """An index that comes from data stays narrow, since that makes for a cheaper gather."""
        wide = self._widened(index, {}) if index in self._counting else None
        return index if wide is None else wide

    def _simplified(self, value: Value) -> Value:
        if value.op in COMPARISONS and value.args[0].type.is_integer:
            return self._comparison(value)
        if value.op in ("convert", "bitcast") and value.type is i64:
            wide = self._widened(value.args[0], {})
            return value if wide is None else wide
        if value.op in ("min", "max"):
            return self._extreme(value)
        if value.op in ("abs", "mod"):
            x, term = value.args[0], self.facts.term(value.args[0])
            is_small = value.op == "abs" or self.facts.proves(self.facts.term(value.args[1]) - 1 - term)
            return x if is_small and self.facts.proves(term) else value
        return value

    def _comparison(self, value: Value) -> Value:
        truth = self.facts.decide(value)
        if truth is not None:
            return const(truth, boolean)
        wide = self._widened_arguments(value, {}) if value.args[0].type is not i64 else None
        return value if wide is None else self.builder.apply(value.op, *wide)

    def _extreme(self, value: Value) -> Value:
        first, second = value.args
        excess = self.facts.term(first) - self.facts.term(second)
        if self.facts.proves(excess):
            return first if value.op == "max" else second
        if self.facts.proves(-excess):
            return second if value.op == "max" else first
        return value

    def _widened(self, value: Value, done: dict[Value, Value | None], depth: int = 0) -> Value | None:
        """The same number, worked out in i64; or None if something on the way from a loop's index may wrap."""
        if value.type is i64:
            return value
        if value not in done:
            done[value] = self._widen(value, done, depth) if depth < _DEEPEST and value.type.is_integer else None
        return done[value]

    def _widen(self, value: Value, done: dict[Value, Value | None], depth: int) -> Value | None:
        if not self.facts.fits(self.facts.term(value), Interval.of_type(i64)):
            return None
        never_wraps = value.op in ("min", "max", "select") or as_division(value) is not None
        args = self._widened_arguments(value, done, depth + 1) if never_wraps or self.facts.is_exact(value) else None
        if args is not None:
            return args[0] if value.op in ("convert", "bitcast") else self.builder.apply(value.op, *args)
        # What is the same in every iteration can be widened as it is, even if it has wrapped.
        return None if value in self._counting else value.to(i64)

    def _widened_arguments(self, value: Value, done: dict[Value, Value | None], depth: int = 0) -> list[Value] | None:
        widened = []
        for arg in value.args:
            wide = arg if value.op == "select" and arg.type is boolean else self._widened(arg, done, depth)
            if wide is None:
                return None
            widened.append(wide)
        return widened


def _may_simplify(node: object) -> bool:
    if not isinstance(node, Value) or not node.args or not node.args[0].type.is_integer:
        return False
    return node.op in _DECIDABLE or (node.op in ("convert", "bitcast") and node.type.is_integer)
