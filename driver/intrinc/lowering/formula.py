"""The vocabulary of a rule's body, beyond the operators on values."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, wraps
from typing import Protocol, cast

from intrinc.ir.builder import Builder
from intrinc.ir.nodes import Buffer, ExitIf, Function
from intrinc.ir.types import Number, Type, i64
from intrinc.ir.value import Operand, Value, active_builder, const


class _Operation(Protocol):
    def __call__(self, *operands: Operand, max_ulp: float | None = None) -> Value: ...


class _Operations:
    """`op.fma(a, b, c)` builds a call of any op in the table, a plugin's included."""

    def __getattr__(self, name: str) -> _Operation:
        return lambda *operands, max_ulp=None: builder().apply(name, *operands, max_ulp=max_ulp)

    def truncate(self, value: Value, type: Type) -> Value:
        return builder().cast("truncate", value, type)


op = _Operations()
select = op.select


def builder() -> Builder:
    """The builder that the running rule appends to."""
    return active_builder.get()


def rarely[Results: Value | tuple[Value, ...]](
    condition: Value, slow: Callable[[], Results], usual: Results
) -> Results:
    """`slow()` where the condition holds, else `usual`. A vector takes the branch only if some lane needs it."""
    condition &= builder().is_needed
    if condition.constant is False:
        return usual
    variables = [builder().declare("result", value) for value in _each(usual)]
    with builder().when(op.unlikely(condition)):
        for variable, value in zip(variables, _each(slow()), strict=True):
            builder().assign(variable, value)
    results = tuple(map(builder().read, variables))
    return cast(Results, results[0] if isinstance(usual, Value) else results)


def _each(results: Value | tuple[Value, ...]) -> tuple[Value, ...]:
    return (results,) if isinstance(results, Value) else results


def iterate(start: Sequence[Value], proceed: Callable[..., Value], step: Callable[..., Sequence[Value]]) -> list[Value]:
    """The state that is reached by `while proceed(*state): state = step(*state)`."""
    variables = [builder().declare("state", value) for value in start]
    with builder().loop():
        state = [builder().read(variable) for variable in variables]
        builder().add(ExitIf(~(proceed(*state) & builder().is_needed)))
        for variable, value in zip(variables, step(*state), strict=True):
            builder().assign(variable, value)
    return [builder().read(variable) for variable in variables]


def shared[Result](function: Callable[..., Result]) -> Callable[..., Result]:
    """For a step that several rules take. On the same values it is built once, even if it has a slow path."""

    @wraps(function)
    def call(*args: Value) -> Result:
        return builder().once(function, args, lambda: function(*args))

    return call


def outlined(function: Callable[..., Value]) -> Callable[..., Value]:
    """Makes one scalar copy of a long function, which every use calls, in place of inlining it."""

    @wraps(function)
    def call(*args: Value) -> Value:
        types = tuple(arg.type for arg in args)
        name = f"{function.__name__.strip('_')}_{types[0]}"
        return builder().call(builder().outline(name, (function, types), types, function), *args)

    return call


@cache
def _extern(name: str, types: tuple[Type, ...], result: Type) -> Function:
    params = tuple(Value("param", type, name=f"x{position}") for position, type in enumerate(types))
    return Function(name, params, result)


def call_extern(name: str, result: Type, *args: Value) -> Value:
    """A call of a function that something else defines, such as the platform's math library."""
    return builder().call(_extern(name, tuple(arg.type for arg in args), result), *args)


@cache
def _table(name: str, type: Type, numbers: tuple[Number, ...]) -> Buffer:
    length = 1 << (len(numbers) - 1).bit_length()
    padded = (*numbers, *[0] * (length - len(numbers)))
    return Buffer(name, type, (const(len(padded), i64),), "table", tuple(map(type.fit, padded)))


def lookup(name: str, type: Type, numbers: Sequence[Number], index: Value) -> Value:
    """`numbers[index]`. The table is padded to a power of two and the index masked, so no index is out of range."""
    table = _table(name, type, tuple(numbers))
    return builder().load(table, index & (len(table.data) - 1))
