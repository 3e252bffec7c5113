"""The bases of the passes that rewrite each kernel on its own."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from intrinc.analysis.facts import Facts
from intrinc.analysis.intervals import Interval, interval
from intrinc.analysis.polynomial import Polynomial
from intrinc.errors import Span
from intrinc.ir.builder import Builder, fold
from intrinc.ir.dead_code import remove_dead_code
from intrinc.ir.nodes import (
    SIZE_LIMIT,
    Assign,
    Block,
    Check,
    CountedLoop,
    ExitIf,
    For,
    If,
    Kernel,
    Loop,
    Program,
    Range,
    Reduce,
    Remark,
    RemarkKind,
    Variable,
)
from intrinc.ir.rewrite import Rewriter
from intrinc.ir.value import Value
from intrinc.ir.walks import walk
from intrinc.passes.manager import Context


class Transform(Rewriter):
    """Copies a kernel, folds what has become constant on the way, and removes what has become dead."""

    def __init__(self, builder: Builder, context: Context, source: Kernel) -> None:
        super().__init__(builder)
        self.context = context
        self.source = source
        self.remarks: list[Remark] = []

    @classmethod
    def run(cls, program: Program, context: Context) -> Program:
        # One builder for all the kernels, so that they share its copy of a function.
        with Builder(context.chooser.ops) as builder:
            kernels = tuple(cls(builder, context, kernel).transformed() for kernel in program.kernels)
        is_unchanged = all(after is before for after, before in zip(kernels, program.kernels, strict=True))
        return program if is_unchanged else replace(program, kernels=kernels)

    def applies(self) -> bool:
        """Whether the pass may find something to do. Looking is cheaper than copying."""
        return True

    def transformed(self) -> Kernel:
        if not self.applies():
            return self.source
        with self.builder.block() as nodes:
            self.body()
        remarks = tuple(dict.fromkeys((*self.source.remarks, *self.remarks)))
        return replace(self.source, body=remove_dead_code(tuple(nodes)), remarks=remarks)

    def body(self) -> None:
        self.inline(self.source.body)

    def remark(self, kind: RemarkKind, span: Span | None, message: str) -> None:
        self.remarks.append(Remark(kind, span, message))

    def value(self, node: Value) -> Value:
        op = self.builder.ops.get(node.op)
        folded = fold(op, self.each(node.args), node.type) if op else None
        return super().value(node) if folded is None else folded

    def branch(self, node: If) -> None:
        truth = self[node.condition].constant
        if truth is None:
            super().branch(node)
        else:
            self.inline(node.then if truth else node.otherwise)


class WithFacts(Transform):
    """Keeps `facts` true of the point that the copy has reached. They speak of the copies of values."""

    def __init__(self, builder: Builder, context: Context, source: Kernel) -> None:
        super().__init__(builder, context, source)
        self.facts = Facts()
        self._variable_intervals: dict[Variable, Interval] = {}

    def body(self) -> None:
        self.learn_from_signature()
        super().body()

    def learn_from_signature(self) -> None:
        """A caller promises that each size, dimension and element count is from 0 to the limit."""
        self._variable_intervals = _variable_intervals(self.source.body)
        shapes = [list(map(self.builder.rebuild, buffer.shape)) for buffer in self.source.buffers]
        for size in (*self.source.sizes, *(dimension for shape in shapes for dimension in shape)):
            term = self.facts.term(size, never_wraps=True)
            self.size_is_in_range(size)
            self.facts.know(term, SIZE_LIMIT - term)
        for shape in shapes:
            self.facts.know(SIZE_LIMIT - math.prod(map(self.facts.term, shape), start=Polynomial.of(1)))

    def size_is_in_range(self, size: Value) -> None:
        """Called just before that is assumed."""

    @contextmanager
    def guarded(self, condition: Value | None, truth: bool = True) -> Iterator[None]:
        """Around code that runs only if the condition has this truth. With None, the condition is not known."""
        with self.facts.scope():
            if condition is not None:
                self.facts.assume(condition, truth)
            yield

    @contextmanager
    def iterating(self, loop: CountedLoop, index: Value, range: Range) -> Iterator[None]:
        """Around the body of a loop, given the copies of its index and range."""
        with self.facts.scope():
            self.facts.assume_in(index, range)
            yield

    def assign(self, node: Assign) -> None:
        super().assign(node)
        if node.declares and node.variable in self._variable_intervals:
            self.facts.variable_intervals[self.variables[node.variable]] = self._variable_intervals[node.variable]

    def branch(self, node: If) -> None:
        condition = self[node.condition]
        if condition.constant is not None:
            return super().branch(node)
        with self.guarded(condition, True):
            then = self.rewritten(node.then)
        with self.guarded(condition, False):
            otherwise = self.rewritten(node.otherwise)
        return self.builder.add(If(condition, then, otherwise))

    def counted(self, node: For) -> None:
        index, range = self.bind(node.index), self.range_of(node)
        with self.iterating(node, index, range):
            body = self.rewritten(node.body, repeats=True)
        self.builder.add(replace(node, index=index, range=range, body=body))

    def reduce(self, node: Reduce) -> None:
        index, range = self.bind(node.index), self.range_of(node)
        with self.iterating(node, index, range):
            test = self.rewritten(node.test, repeats=True)
            with self.guarded(self[node.keep]):
                body = self.rewritten(node.body, repeats=True)
        result, keep, element = self.bind(node.result), self[node.keep], self[node.element]
        self.builder.add(Reduce(result, node.kind, index, range, test, keep, body, element, node.spread))
        # The result may be -1, which is below the stop only if that is not negative.
        if node.kind.gives_index and not range.descends and self.facts.proves(self.facts.term(range.stop)):
            self.facts.know(self.facts.term(range.stop) - 1 - self.facts.term(result))

    def loop(self, node: Loop) -> None:
        with self.guarded(None):
            super().loop(node)

    def exit(self, node: ExitIf) -> None:
        super().exit(node)
        self.facts.assume(self[node.condition], False)

    def check(self, node: Check) -> None:
        super().check(node)
        self.facts.assume(self[node.condition])


def _variable_intervals(block: Block) -> dict[Variable, Interval]:
    found: dict[Variable, Interval] = {}
    for node in walk(block):
        if isinstance(node, Assign) and node.variable.type.is_integer:
            found[node.variable] = Interval.around(*interval(node.value), *found.get(node.variable, ()))
    return found
