"""Builds blocks, folding integer constants and sharing repeated values on the way."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from intrinc.errors import Error, Span
from intrinc.ir.dead_code import remove_dead_code
from intrinc.ir.nodes import Assign, Block, Buffer, For, Function, If, Loop, Node, Range, Repeat, Statement, Variable
from intrinc.ir.ops import CASTS, Op
from intrinc.ir.structure import Effect, effect_of_op
from intrinc.ir.types import Type, boolean, i64
from intrinc.ir.value import Attribute, Operand, Value, active_builder, const

_RIGHT_IDENTITIES = {"add": 0, "sub": 0, "mul": 1, "floordiv": 1, "left_shift": 0, "right_shift": 0, "bitwise_or": 0}
_LEFT_IDENTITIES = {"add": 0, "mul": 1, "bitwise_or": 0}


class Builder:
    """Appends to the innermost open block. Inside `with builder:`, operators on values append here too."""

    def __init__(self, ops: Mapping[str, Op]) -> None:
        self.ops = ops
        self.span: Span | None = None
        self.merged_spans: Iterable[Span] = ()
        self.nodes: list[Node] = []
        self.is_needed = const(True, boolean)
        """Where this is false, nothing uses the result of the call that is being lowered."""
        self._available: dict[Hashable, Any] = {}
        """The values in scope, for common subexpression elimination."""
        self._epoch = 0
        """Goes up whenever a variable or memory may have changed."""
        self._outlined: dict[Hashable, Function] = {}
        self._externs: dict[str, Function] = {}

    def __enter__(self) -> Builder:
        self._token = active_builder.set(self)
        return self

    def __exit__(self, *_: object) -> None:
        active_builder.reset(self._token)

    def apply(self, name: str, *operands: Operand, max_ulp: float | None = None) -> Value:
        """A call of a table op. Plain numbers take the type that the op needs."""
        op = self.ops[name]
        pattern = tuple([_pattern(operand) for operand in operands])
        signature = op.resolve(pattern)
        if signature is None:
            raise TypeError(f"{name} does not take ({', '.join(getattr(p, '__name__', str(p)) for p in pattern)})")
        args = tuple(
            [x if isinstance(x, Value) else const(x, type) for x, type in zip(operands, signature.args, strict=True)]
        )
        folded = fold(op, args, signature.result)
        return self.compute(op, args, signature.result, max_ulp) if folded is None else folded

    def cast(self, name: str, value: Value, type: Type) -> Value:
        if value.type is type:
            return value
        if name == "bitcast" and (value.type.bits != type.bits or boolean in (type, value.type)):
            raise TypeError(f"cannot view {value.type} as {type}")
        if value.op == "const" and (name != "bitcast" or not type.is_float):
            return const(value.type.to_bits(value.number) if name == "bitcast" else value.number, type)
        if name == "bitcast" and value.op == "bitcast":
            return self.cast(name, value.args[0], type)
        if name == "convert" and value.type.is_integer and type.is_integer and value.type.bits == type.bits:
            return self.cast("bitcast", value, type)
        return self.compute(self.ops[name], (value,), type, None)

    def compute(self, op: Op, args: tuple[Value, ...], type: Type, budget: float | None) -> Value:
        """Where every table op ends up. The rule engine overrides this."""
        return self.value(op.name, type, args, budget=budget)

    def value(
        self,
        op: str,
        type: Type,
        args: tuple[Value, ...] = (),
        attr: Attribute = None,
        *,
        budget: float | None = None,
        lanes: int = 0,
    ) -> Value:
        """Append a value as it is, unless an equal one is in scope. It is as wide as its widest argument."""
        is_constant_data = isinstance(attr, Buffer) and not attr.is_writable
        effect = effect_of_op(op)
        epoch = None if is_constant_data or effect is Effect.NONE else self._epoch
        if effect is Effect.WRITES_MEMORY:
            self._epoch += 1
        key = (op, type, attr, budget, lanes, epoch, *map(identity, args))
        found: Value | None = self._available.get(key)
        if found is None:
            lanes = lanes or max([arg.lanes for arg in args], default=1)
            found = self._available[key] = Value(op, type, args, attr, budget=budget, span=self.span, lanes=lanes)
            self.nodes.append(found)
        if attr is None and (self.merged_spans or found.span is not self.span):
            self._note_spans(found)
        return found

    def once[Result](self, name: Hashable, args: tuple[Value, ...], build: Callable[[], Result]) -> Result:
        """What `build` gives, unless it has been built from these arguments, and that is in scope."""
        key = (name, identity(self.is_needed), *map(identity, args))
        if key not in self._available:
            self._available[key] = build()
        result: Result = self._available[key]
        return result

    def _note_spans(self, value: Value) -> None:
        if value.merged_spans is None:
            value.merged_spans = {}
        spans = (self.span, *self.merged_spans)
        value.merged_spans.update((span, None) for span in spans if span and span != value.span)

    def load(self, buffer: Buffer, *indices: Value) -> Value:
        return self.value("load", buffer.type, indices, buffer)

    def read(self, variable: Variable) -> Value:
        return self.value("read", variable.type, (), variable, lanes=variable.lanes)

    def call(self, function: Function, *args: Value) -> Value:
        if function.result is None:
            # The user and a rule may both declare a symbol, and a module has it once.
            first = self._externs.setdefault(function.name, function)
            if first.signature != function.signature:
                message = f"`{function.name}` is declared twice, with different types"
                raise Error("duplicate", message, function.span or first.span, "give it the types that it has in C")
            function = first
        return self.value("call", function.type, args, function)

    def declare(self, name: str, value: Value, lanes: int = 1) -> Variable:
        variable = Variable(name, value.type, lanes)
        self.add(Assign(variable, value, declares=True))
        return variable

    def assign(self, variable: Variable, value: Value) -> None:
        self.add(Assign(variable, value))

    def add(self, statement: Statement) -> None:
        # Any statement may change what a load or read gives.
        self._epoch += 1
        self.nodes.append(statement)
        if isinstance(statement, Repeat):
            # What is repeated may never run, so later code cannot use its values.
            self._available.clear()

    def rebuild(self, value: Value, done: dict[Value, Value] | None = None) -> Value:
        """Work out here an expression of constants and parameters, such as a dimension."""
        done = {} if done is None else done
        if value.args and value not in done:
            args = [self.rebuild(arg, done) for arg in value.args]
            if value.op in CASTS:
                done[value] = self.cast(value.op, args[0], value.type)
            else:
                done[value] = self.apply(value.op, *args, max_ulp=value.budget)
        return done.get(value, value)

    @contextmanager
    def block(self, nodes: list[Node] | None = None, *, repeats: bool = False) -> Iterator[list[Node]]:
        """Collect what is built inside in a list of its own. A block that `repeats` sees its own earlier writes."""
        outer, visible = self.nodes, len(self._available)
        self.nodes = [] if nodes is None else nodes
        if repeats:
            self._epoch += 1
        try:
            yield self.nodes
        finally:
            self.nodes = outer
            while len(self._available) > visible:
                self._available.popitem()

    def outline(self, name: str, key: Hashable, types: tuple[Type, ...], build: Callable[..., Value]) -> Function:
        """The function that `build` makes of parameters of these types. Each `key` is built once."""
        if key not in self._outlined:
            params = tuple(Value("param", type, name=f"x{position}") for position, type in enumerate(types))
            with self.closed_block() as body:
                result = build(*params)
            self._outlined[key] = Function(name, params, result.type, remove_dead_code(tuple(body), result), result)
        return self._outlined[key]

    @contextmanager
    def closed_block(self) -> Iterator[list[Node]]:
        """A block that shares no value with the code around it."""
        outer, self._available = self._available, {}
        is_needed, self.is_needed = self.is_needed, const(True, boolean)
        try:
            with self.block() as nodes:
                yield nodes
        finally:
            self._available, self.is_needed = outer, is_needed

    @contextmanager
    def when(self, condition: Value) -> Iterator[None]:
        with self.block() as then:
            yield
        if condition.constant is None:
            self.add(If(condition, tuple(then)))
        elif condition.constant:
            self.nodes += then

    @contextmanager
    def loop(self) -> Iterator[None]:
        with self.block(repeats=True) as body:
            yield
        self.add(Loop(tuple(body)))

    @contextmanager
    def count(
        self, start: Operand, stop: Operand, step: Operand = 1, name: str | None = "k", parallel: bool = False
    ) -> Iterator[Value]:
        """A counted loop around what is built inside. It gives the index."""
        index = Value("bound", i64, name=name, span=self.span)
        with self.block(repeats=True) as body:
            yield index
        self.add(For(index, make_range(start, stop, step), tuple(body), parallel))

    def finish(self) -> Block:
        return tuple(self.nodes)


def make_range(start: Operand, stop: Operand, step: Operand = 1) -> Range:
    return Range(*(bound if isinstance(bound, Value) else const(bound, i64) for bound in (start, stop, step)))


def identity(value: Value) -> Hashable:
    """Equal for values that are surely the same. `repr` keeps 0.0 and -0.0 apart."""
    return (value.type, repr(value.attr)) if value.op == "const" else value.serial


def _pattern(operand: Operand) -> Type | type[int] | type[float]:
    if isinstance(operand, Value):
        return operand.type
    if isinstance(operand, bool):
        return boolean
    return int if isinstance(operand, int) else float


def fold(op: Op, args: tuple[Value, ...], type: Type) -> Value | None:
    """What the call comes to without any work, if anything.

    Floats are not folded here: the back ends do that, with the very operations that would run.
    """
    first, last = args[0].constant, args[-1].constant
    if first is None and last is None:
        return None
    if op.name == "select":
        return None if first is None else args[1 if first else 2]
    if op.name == "unlikely":
        return args[0]
    if args[0].type.is_float:
        return const(-first, type) if op.name == "neg" and first is not None and first == first else None
    if op.integer and all(arg.op == "const" for arg in args):
        result = op.integer(args[0].type.bits, *(int(arg.number) for arg in args))
        return const(result & 1 if type is boolean else result, type)
    if type is boolean and op.name in ("bitwise_and", "bitwise_or"):
        known, other = args if first is not None else reversed(args)
        is_identity = known.constant == (op.name == "bitwise_and")
        return other if is_identity else known
    if op.name == "mul" and 0 in (first, last):
        return const(0, type)
    if last is not None and _RIGHT_IDENTITIES.get(op.name) == last:
        return args[0]
    if first is not None and _LEFT_IDENTITIES.get(op.name) == first:
        return args[1]
    return None
