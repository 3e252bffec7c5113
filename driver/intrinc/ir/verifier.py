"""Checks that IR is well formed, and that it has the properties that a pass needs or says that it leaves."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager

from intrinc.ir.nodes import (
    COMPARE_AND_SWAP,
    RUNNING_SUM,
    Assign,
    Barrier,
    Block,
    Buffer,
    Check,
    Declare,
    ExitIf,
    For,
    Function,
    If,
    Kernel,
    Loop,
    Node,
    Program,
    Reduce,
    Repeat,
    Return,
    Stage,
    Store,
    Variable,
)
from intrinc.ir.ops import Op, Signature
from intrinc.ir.properties import Property
from intrinc.ir.structure import STRUCTURAL_OPS, StructuralOp
from intrinc.ir.types import Type, boolean, i64
from intrinc.ir.value import Value
from intrinc.ir.walks import inside, local_arrays, memory_access, referenced, walk


class MalformedIR(AssertionError):
    """A fault in the compiler, or in a plugin."""


def verify(program: Program, ops: Mapping[str, Op], properties: Iterable[Property] = ()) -> None:
    functions = referenced(*(kernel.body for kernel in program.kernels)).functions
    for function in functions:
        _Verifier(ops, function.params).function(function)
    for kernel in program.kernels:
        _Verifier(ops, (*kernel.params, *kernel.sizes), local_arrays(kernel.body)).block(kernel.body)
        for wanted in properties:
            for node in _violations(wanted, kernel, ops):
                raise MalformedIR(f"in `{kernel.name}`, {node!r} contradicts this: {wanted.value}")


def _violations(wanted: Property, kernel: Kernel, ops: Mapping[str, Op]) -> Iterator[Node]:
    """What can be seen from the nodes alone. That iterations are independent and indices safe is left to the tests."""

    def is_unlowered(node: Node) -> bool:
        return isinstance(node, Value) and node.op in ops and node.attr is None

    def is_unlowered_and_inexact(node: Node) -> bool:
        return isinstance(node, Value) and is_unlowered(node) and node.type.is_float and ops[node.op].takes_budget

    def is_abnormal(node: Node) -> bool:
        if isinstance(node, For | Reduce):
            return node.range.descends
        # After `widen`, a load's second argument is its mask.
        access = memory_access(node)
        return access is not None and sum(1 for index in access.indices if index.type.is_integer) != 1

    def spreads_twice(node: Node) -> bool:
        return isinstance(node, For | Reduce) and node.spread and any(map(_is_spread, inside(node)))

    def touches_parameter(node: Node) -> bool:
        access = memory_access(node)
        return access is not None and access.buffer.access in ("in", "out", "inout")

    tests: dict[Property, Callable[[Node], bool]] = {
        Property.INDEPENDENT: lambda node: False,
        Property.SAFE: lambda node: isinstance(node, Check) and node.fault not in kernel.faults,
        Property.LOWERED: is_unlowered_and_inexact,
        Property.NORMAL: is_abnormal,
        Property.ASSIGNED: spreads_twice,
        Property.STAGED: touches_parameter,
        Property.SERIAL: lambda node: isinstance(node, Reduce | Declare) or (isinstance(node, For) and node.parallel),
        Property.NATIVE: is_unlowered,
    }
    nodes = _outside_stages(kernel.body) if wanted is Property.STAGED else walk(kernel.body)
    return filter(tests[wanted], nodes)


def _is_spread(node: Node) -> bool:
    return isinstance(node, For | Reduce) and node.spread


def _outside_stages(block: Block) -> Iterator[Node]:
    for node in block:
        yield node
        if not isinstance(node, Value | Stage):
            for inner in node.blocks:
                yield from _outside_stages(inner)


def _require(holds: object, node: object, problem: str) -> None:
    if not holds:
        raise MalformedIR(f"{problem}: {node!r}")


class _Verifier:
    def __init__(self, ops: Mapping[str, Op], params: Iterable[Buffer | Value], arrays: Iterable[Buffer] = ()) -> None:
        self._ops = ops
        self._params = set(params)
        self._declared_arrays = set(arrays)
        self._in_scope: dict[Value | Variable | Buffer, None] = {}
        self._defined: set[Value | Variable] = set()
        self._loop_depth = 0

    def function(self, function: Function) -> None:
        if function.result is not None:
            self.block(function.body, function.result)
            _require(function.result.type is function.type, function.name, "a function gives the wrong type")

    def block(self, block: Block, *results: Value, is_counted: bool = False) -> None:
        with self._scope():
            for node in block:
                is_scan = isinstance(node, Value) and node.op == RUNNING_SUM
                _require(is_counted or not is_scan, node, "a running sum is not directly in a counted loop")
                self._node(node)
            self._use(*results)

    @contextmanager
    def _scope(self) -> Iterator[None]:
        visible = len(self._in_scope)
        yield
        while len(self._in_scope) > visible:
            self._in_scope.popitem()

    def _define(self, thing: Value | Variable) -> None:
        _require(thing not in self._defined, thing, "defined twice")
        self._defined.add(thing)
        self._in_scope[thing] = None

    def _use(self, *things: Value | Variable) -> None:
        for thing in things:
            is_constant = isinstance(thing, Value) and thing.op == "const"
            _require(is_constant or thing in self._in_scope or thing in self._params, thing, "used out of its scope")

    def _node(self, node: Node) -> None:
        if not isinstance(node, Reduce):
            self._use(*node.args)
        match node:
            case Value():
                self._value(node)
                self._define(node)
            case Assign():
                (self._define if node.declares else self._use)(node.variable)
                _require(node.value.type is node.variable.type, node, "a variable is given the wrong type")
                _require(node.value.lanes == node.variable.lanes, node, "a variable is given the wrong lane count")
            case Declare():
                self._in_scope[node.buffer] = None
                _require(node.buffer.access == "local", node, "only a local array is declared")
                _require(node.value.type is node.buffer.type, node, "an array is filled with the wrong type")
            case Store():
                self._access(node, node.buffer, node.indices)
                _require(node.buffer.is_writable, node, "a store to a read-only buffer")
                _require(node.value.type is node.buffer.type, node, "a store of the wrong type")
            case If():
                self._condition(node.condition)
                self.block(node.then)
                self.block(node.otherwise)
            case For() | Reduce():
                self._counted(node)
            case Loop():
                with self._in_loop():
                    self.block(node.body)
            case ExitIf():
                self._condition(node.condition)
                _require(self._loop_depth, node, "an exit outside any loop")
            case Check():
                self._condition(node.condition)
            case Stage():
                outer, self._in_scope = self._in_scope, {}
                self.block(node.body)
                self._in_scope = outer
            case _:
                _require(isinstance(node, Return | Barrier | Repeat), node, "not a node of the IR")

    @contextmanager
    def _in_loop(self) -> Iterator[None]:
        self._loop_depth += 1
        yield
        self._loop_depth -= 1

    def _condition(self, condition: Value) -> None:
        _require(condition.type is boolean and condition.lanes == 1, condition, "a condition is not one bool")

    def _counted(self, loop: For | Reduce) -> None:
        self._use(*loop.range)
        _require(all(value.type is i64 for value in (loop.index, *loop.range)), loop.index, "a loop is not over i64")
        with self._scope(), self._in_loop():
            self._define(loop.index)
            if isinstance(loop, For):
                is_plain = loop.range.start.constant == 0 and loop.range.step.constant == 1
                _require(is_plain or not loop.parallel, loop.index, "a parallel loop does not count from 0 by 1")
                _require(loop.parallel or not loop.spread, loop.index, "a serial loop is spread")
                self.block(loop.body, is_counted=True)
                return
            self._condition(loop.keep)
            self.block(loop.test, loop.keep)
            self.block(loop.body, loop.element)
        _require(loop.kind.is_logical == (loop.element.type is boolean), loop.result, "a term has the wrong type")
        result_type = i64 if loop.kind.gives_index else loop.element.type
        _require(loop.result.type is result_type, loop.result, "a reduction gives the wrong type")
        self._define(loop.result)

    def _access(self, node: Node, buffer: Buffer, indices: tuple[Value, ...]) -> None:
        is_own = buffer.access in ("table", "shared", "local", "runtime")
        _require(is_own or buffer in self._params, buffer.name, "a buffer is not a parameter")
        _require(buffer not in self._declared_arrays or buffer in self._in_scope, node, "an array is out of its scope")
        _require(len(indices) in (1, len(buffer.shape)), node, "the number of indices is wrong")
        _require(all(index.type.is_integer for index in indices), node, "an index is not an integer")

    def _value(self, node: Value) -> None:
        if node.op in STRUCTURAL_OPS:
            self._structural(node, STRUCTURAL_OPS[node.op])
            return
        _require(node.op in self._ops, node, "an unknown operation")
        signature = Signature(tuple(arg.type for arg in node.args), node.type)
        _require(self._ops[node.op].has(signature), node, f"no signature is {signature}")
        _require(all(arg.lanes in (1, node.lanes) for arg in node.args), node, "lane counts differ")

    def _structural(self, node: Value, op: StructuralOp) -> None:
        _require(op.name not in ("const", "param", "bound"), node, "this belongs to no block")
        _require(isinstance(node.attr, op.attribute), node, "the attribute is of the wrong kind")
        _require(op.arguments in (None, len(node.args)), node, "the number of arguments is wrong")
        _require(node.type is _result_type(node, op), node, "the type is wrong")
        if op.name == "read":
            self._use(node.variable)
        elif op.name == "load":
            has_mask = node.lanes > 1 and node.args[-1].type is boolean
            self._access(node, node.buffer, node.args[:-1] if has_mask else node.args)
        elif access := memory_access(node):
            self._access(node, node.buffer, access.indices)
            _require(node.buffer.is_writable, node, "an atomic on a read-only buffer")
            _require(all(operand.type is node.type for operand in access.operands), node, "an operand's type is wrong")
        elif op.name == "call":
            types = (*(arg.type for arg in node.args), node.type)
            _require(types == node.function.signature, node, "the arguments do not fit the function")


def _result_type(node: Value, op: StructuralOp) -> Type:
    if isinstance(op.result, Type):
        return op.result
    if op.name == COMPARE_AND_SWAP:
        return node.buffer.type.unsigned
    if isinstance(node.attr, Buffer | Variable | Function):
        return node.attr.type
    return node.args[0].type
