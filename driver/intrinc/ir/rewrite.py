"""The base of every pass: copy a block into a builder, node by node."""

from __future__ import annotations

from collections.abc import Callable, MutableMapping
from dataclasses import replace

from intrinc.ir.builder import Builder
from intrinc.ir.nodes import (
    Assign,
    Barrier,
    Block,
    Check,
    CountedLoop,
    Declare,
    ExitIf,
    For,
    If,
    Loop,
    Node,
    Range,
    Reduce,
    Repeat,
    Return,
    Stage,
    Store,
    Variable,
)
from intrinc.ir.value import Value
from intrinc.ir.walks import MemoryAccess


class Rewriter:
    """Copies unchanged; a pass overrides the methods for the nodes it cares about.

    Copying a block twice gives two independent copies, each with its own variables.
    """

    def __init__(self, builder: Builder) -> None:
        self.builder = builder
        self.values: MutableMapping[Value, Value] = {}
        self.variables: MutableMapping[Variable, Variable] = {}

    def __getitem__(self, value: Value) -> Value:
        """The copy of `value`. Constants and parameters stand for themselves."""
        return self.values.get(value, value)

    def each(self, values: tuple[Value, ...]) -> tuple[Value, ...]:
        return tuple([self.values.get(value, value) for value in values])

    def range_of(self, loop: CountedLoop) -> Range:
        return Range(*self.each(loop.range))

    def rewritten(self, block: Block, *, repeats: bool = False) -> Block:
        with self.builder.block(repeats=repeats) as nodes:
            self.inline(block)
        return tuple(nodes)

    def inline(self, block: Block) -> None:
        for node in block:
            self.node(node)

    def plain_copier(self) -> Rewriter:
        """A rewriter that continues this one's copy, for code that the pass must leave alone."""
        copier = Rewriter(self.builder)
        copier.values, copier.variables = self.values, self.variables
        return copier

    def node(self, node: Node) -> None:
        match node:
            case Value():
                self.builder.span, self.builder.merged_spans = node.span, node.merged_spans or ()
                copy = self.values[node] = self.value(node)
                self.builder.span, self.builder.merged_spans = None, ()
                if copy.name is None and copy.op != "const":
                    copy.name = node.name
                copy.is_kept |= node.is_kept
            case Assign():
                self.assign(node)
            case Declare():
                self.declare(node)
            case Store():
                self.store(node)
            case If():
                self.branch(node)
            case For():
                self.counted(node)
            case Loop():
                self.loop(node)
            case Reduce():
                self.reduce(node)
            case ExitIf():
                self.exit(node)
            case Check():
                self.check(node)
            case Stage():
                self.stage(node)
            case Return() | Barrier() | Repeat():
                self.builder.add(replace(node))
            case _:
                raise TypeError(f"{node!r} is not a node of the IR")

    def value(self, node: Value) -> Value:
        if node.op == "read":
            return self.builder.read(self.variables.get(node.variable, node.variable))
        args = self.each(node.args)
        return self.builder.value(node.op, node.type, args, node.attr, budget=node.budget, lanes=node.lanes)

    def redirected(self, access: MemoryAccess, *indices: Value) -> Value:
        """The copy of a load or an atomic, with other indices."""
        node = access.node
        assert isinstance(node, Value)
        return self.builder.value(node.op, node.type, (*indices, *self.each(access.operands)), node.buffer)

    def call(self, node: Value) -> Value:
        """The call, with the function's body rewritten too. By default a pass leaves functions alone."""
        function = node.function
        if function.result is not None and function.contract is None:
            types = tuple(param.type for param in function.params)
            function = self.builder.outline(function.name, function, types, lambda *params: self.expand(node, params))
        return self.builder.call(function, *self.each(node.args))

    def expand(self, call: Value, args: tuple[Value, ...]) -> Value:
        """Copy the body of the function that `call` calls, for these arguments, and give its result."""
        function = call.function
        assert function.result is not None
        self.values.update(zip(function.params, args, strict=True))
        self.inline(function.body)
        return self[function.result]

    def bind(self, bound: Value) -> Value:
        """A fresh copy of a loop's index or a reduction's result."""
        self.values[bound] = Value("bound", bound.type, name=bound.name, span=bound.span)
        return self.values[bound]

    def assign(self, node: Assign) -> None:
        if node.declares:
            self.variables[node.variable] = self.builder.declare(node.variable.name, self[node.value])
        else:
            self.builder.assign(self.variables.get(node.variable, node.variable), self[node.value])

    def declare(self, node: Declare) -> None:
        self.builder.add(Declare(node.buffer, self[node.value]))

    def store(self, node: Store) -> None:
        self.builder.add(replace(node, indices=self.each(node.indices), value=self[node.value]))

    def branch(self, node: If) -> None:
        self.builder.add(If(self[node.condition], self.rewritten(node.then), self.rewritten(node.otherwise)))

    def counted(self, node: For) -> None:
        self.copy_loop(node, self.range_of(node))

    def reduce(self, node: Reduce) -> None:
        self.copy_loop(node, self.range_of(node))

    def copy_loop(self, node: CountedLoop, range: Range, position: Callable[[Value], Value] | None = None) -> None:
        """Copy the loop onto another range. `position` turns the new index into the one that the body expects."""
        index = self.bind(node.index)

        def copy_block(block: Block) -> Block:
            with self.builder.block(repeats=True) as nodes:
                self.values[node.index] = position(index) if position else index
                self.inline(block)
            return tuple(nodes)

        if isinstance(node, For):
            self.builder.add(replace(node, index=index, range=range, body=copy_block(node.body)))
            return
        test, keep = copy_block(node.test), self[node.keep]
        body, element = copy_block(node.body), self[node.element]
        self.builder.add(
            Reduce(self.bind(node.result), node.kind, index, range, test, keep, body, element, node.spread)
        )

    def loop(self, node: Loop) -> None:
        self.builder.add(Loop(self.rewritten(node.body, repeats=True)))

    def exit(self, node: ExitIf) -> None:
        self.builder.add(ExitIf(self[node.condition]))

    def check(self, node: Check) -> None:
        index = None if node.index is None else self[node.index]
        self.builder.add(Check(self[node.condition], node.fault, index))

    def stage(self, node: Stage) -> None:
        with self.builder.closed_block() as body:
            self.inline(node.body)
        self.builder.add(replace(node, body=tuple(body)))
