"""The `__builtin_bf16_*` family of Intel's graphics compiler, in which a u16 holds the bits of a bf16."""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import partial

from intrinc.api import (
    Error,
    Op,
    Rules,
    Signature,
    Symbol,
    Type,
    Value,
    Via,
    bf16,
    f32,
    find_overload,
    i16,
    i32,
    op,
    overloaded_name,
    select,
    u16,
)

_PREFIX = "__builtin_bf16_"

OPS: list[Op] = []
rules = Rules()


def _define(
    name: str, meaning: str, signatures: list[Signature], expand: Callable[..., Value], **details: object
) -> None:
    OPS.append(Op(_PREFIX + name, "bf16 builtin", meaning, tuple(signatures)))
    types = dict.fromkeys(signature.args[0] for signature in signatures)
    rules.add(OPS[-1].name, types, f"bf16_{name}", 1, expand=expand, **details)


def _at_most_one_f32(arity: int, result: Type) -> list[Signature]:
    return [Signature(tuple(f32 if k == wide else u16 for k in range(arity)), result) for wide in range(-1, arity)]


def _compare(relation: Callable[[Value, Value], Value], a: Value, b: Value) -> Value:
    return relation(a.view(bf16), b.view(bf16)).to(i32)


def _extreme(beats: Callable[[Value, Value], Value], a: Value, b: Value) -> Value:
    return select(beats(a.view(bf16), b.view(bf16)) | op.isnan(b.view(bf16)), a, b)


def _arithmetic(formula: Callable[..., Value], result: Type, *args: Value) -> Value:
    working = bf16 if result is u16 and all(arg.type is u16 for arg in args) else f32
    value = formula(*(arg if arg.type is f32 else arg.view(bf16).to(working) for arg in args))
    return value if result is f32 else value.to(bf16).view(u16)


def _function(name: str, x: Value, max_ulp: float | None = None) -> Value:
    result: Value = getattr(op, name)(x.view(bf16), max_ulp=max_ulp)
    return result.view(u16)


_RELATIONS = {
    "isequal": ("1 if a == b", operator.eq),
    "isgreater": ("1 if a > b", operator.gt),
    "isless": ("1 if a < b", operator.lt),
    "islessequal": ("1 if a <= b", operator.le),
    "isgreaterequal": ("1 if a >= b", operator.ge),
    "isnotequal": ("1 if a != b, or either is NaN", operator.ne),
    "isunordered": ("1 if either is NaN", lambda a, b: op.isnan(a) | op.isnan(b)),
}
for _name, (_meaning, _relation) in _RELATIONS.items():
    _define(_name, _meaning, [Signature((u16, u16), i32)], partial(_compare, _relation))

_define(
    "select",
    "the first value if the condition's lowest bit is set, else the second",
    [Signature((condition, u16, u16), u16) for condition in (i32, i16)],
    lambda condition, a, b: select(condition & 1 != 0, a, b),
)
for _name, _beats in (("min", operator.lt), ("max", operator.gt)):
    _meaning = f"{_name}imum; a lone NaN is ignored, and equal values give the second"
    _define(_name, _meaning, [Signature((u16, u16), u16)], partial(_extreme, _beats))

_FORMULAS: dict[str, tuple[str, int, Callable[..., Value]]] = {
    "add": ("a + b", 2, operator.add),
    "sub": ("a - b", 2, operator.sub),
    "mul": ("a * b", 2, operator.mul),
    "mad": ("a * b + c, never fused,", 3, lambda a, b, c: a * b + c),
}
for _name, (_meaning, _arity, _formula) in _FORMULAS.items():
    _define(
        _name,
        f"{_meaning} in bf16, or in f32 if an argument is",
        _at_most_one_f32(_arity, u16),
        partial(_arithmetic, _formula, u16),
    )
    _define(f"{_name}f", f"{_meaning} in f32", _at_most_one_f32(_arity, f32), partial(_arithmetic, _formula, f32))

_UNARY = [Signature((u16,), u16)]
_define("inv", "1 / x", _UNARY, lambda x: (1 / x.view(bf16)).view(u16), max_ulp=0.5)
for _name, _op, _meaning in (
    ("sqrt", "sqrt", "square root"),
    ("sin", "sin", "sine"),
    ("cos", "cos", "cosine"),
    ("log", "log2", "base-2 logarithm"),
    ("exp", "exp2", "2 to the power x"),
):
    _define(_name, _meaning, _UNARY, partial(_function, _op), via=Via(_op, bf16))


def find(symbol: str) -> Symbol | None:
    """The builtin that has this mangled name."""
    name = overloaded_name(symbol) or symbol
    if not name.startswith(_PREFIX):
        return None
    builtin = next((each for each in OPS if each.name == name), None)
    if builtin is None:
        known = ", ".join(each.name.removeprefix(_PREFIX) for each in OPS)
        raise Error("unknown-function", f"there is no `{name}`", help=f"after `{_PREFIX}` comes one of {known}")
    found = find_overload(symbol, (Symbol(name, each, is_reserved=True) for each in builtin.signatures))
    if found is None:
        advice = f"it takes {' or '.join(map(str, builtin.signatures))}, as scalars or in vectors of 2, 3, 4, 8 or 16"
        if name == symbol:
            advice = "declare it `__attribute__((overloadable))`, so that its name has its types"
        raise Error("type-mismatch", f"`{name}` has no overload named `{symbol}`", help=advice)
    return found
