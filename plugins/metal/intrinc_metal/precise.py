"""Rules on Metal's `precise::` functions.

The Metal Shading Language Specification bounds their errors (chapter 8), but does not say what they give for zeros,
infinities and NaNs, outside their domains, or on overflow. Each rule here supplies those results itself.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial

from intrinc.api import Op, Operand, Rules, Value, const, f32, op, rarely, select, uniform

_UNARY = """floor ceil trunc round rint sqrt rsqrt exp exp2 exp10 log log2 log10 sin cos tan asin acos atan sinh cosh
    tanh asinh acosh atanh"""
_ARITIES = dict.fromkeys(_UNARY.split(), 1) | dict.fromkeys(["fmod", "atan2", "pow"], 2)

OPS = [
    Op(f"metal_{name}", "instruction", f"Metal's precise::{name}, with no special values", uniform(arity, [f32]))
    for name, arity in _ARITIES.items()
]
rules = Rules(target="metal")

for _name in _ARITIES:
    # A bare `exp` would be the fast one, whatever the pragmas say.
    rules.add(f"metal_{_name}", f32, f"metal::precise::{_name}", 1, code=f"metal::precise::{_name}")

_OVERFLOW = 2.0 ** (f32.max_exponent + 1)
# Below the bounds of Metal's pow and atan2, so that it chooses intrinc's own routines.
_OWN_ROUTINE = 4


def _builtin(name: str, *args: Value) -> Value:
    result: Value = getattr(op, f"metal_{name}")(*args)
    return result


def _bounded(name: str, max_ulp: float) -> Callable[[Callable[..., Value]], None]:
    """Adds a rule whose bound is the specification's."""
    claim = {"max_ulp": max_ulp, "evidence": "vendor", "vendor": True, "bundled": True}
    return lambda expand: rules.add(name, f32, f"precise::{name}", 8, expand=expand, **claim)


def _by_cases(*cases: tuple[Value, Operand], otherwise: Operand) -> Value:
    """The result of the first case whose condition holds."""
    result = otherwise if isinstance(otherwise, Value) else const(otherwise, f32)
    for condition, value in reversed(cases):
        result = select(condition, value, result)
    return result


def _last_float_below(limit: float) -> float:
    spacing = 2.0 ** (math.ceil(math.log2(limit)) - f32.precision)
    return (math.ceil(limit / spacing) - 1) * spacing


def _is_ordinary(x: Value) -> Value:
    return (x != 0) & op.isfinite(x)


def _rounding(name: str, x: Value) -> Value:
    may_have_fraction = abs(x) < 2.0**f32.fraction_bits
    return op.copysign(_by_cases((x == 0, 0.0), (may_have_fraction, _builtin(name, x)), otherwise=x), x)


for _name in ("floor", "ceil", "trunc", "round", "rint"):
    rules.add(_name, f32, f"precise::{_name}", 2, expand=partial(_rounding, _name))


@rules("sqrt", f32, 4, name="precise::sqrt")
def _sqrt(x: Value) -> Value:
    return _by_cases(
        (x == 0, op.copysign(0.0, x)), (x == math.inf, x), (x > 0, _builtin("sqrt", x)), otherwise=math.nan
    )


@rules("fmod", f32, 20, name="precise::fmod")
def _fmod(x: Value, y: Value) -> Value:
    return _by_cases(
        (abs(x) < abs(y), x),
        (_is_ordinary(x) & _is_ordinary(y), op.copysign(_builtin("fmod", x, y), x)),
        otherwise=math.nan,
    )


@_bounded("rsqrt", 0.5)
def _rsqrt(x: Value) -> Value:
    return _by_cases(
        (x == 0, op.copysign(math.inf, x)), (x == math.inf, 0.0), (x > 0, _builtin("rsqrt", x)), otherwise=math.nan
    )


def _exponential(name: str, base: float, x: Value) -> Value:
    overflows = x > _last_float_below(math.log2(_OVERFLOW) / math.log2(base))
    return _by_cases(
        (x == 0, 1.0), (overflows, math.inf), (x > -math.inf, _builtin(name, x)), (x < 0, 0.0), otherwise=math.nan
    )


def _logarithm(name: str, x: Value) -> Value:
    return _by_cases(
        (x == 0, -math.inf), (x == 1, 0.0), (x == math.inf, x), (x > 0, _builtin(name, x)), otherwise=math.nan
    )


for _suffix, _base in (("", math.e), ("2", 2.0), ("10", 10.0)):
    _bounded(f"exp{_suffix}", 4)(partial(_exponential, f"exp{_suffix}", _base))
    _bounded(f"log{_suffix}", 4)(partial(_logarithm, f"log{_suffix}"))


def _odd(name: str, x: Value, *, up_to: float, beyond: float) -> Value:
    """An odd function that Metal computes for 0 < |x| <= `up_to`, and whose magnitude is `beyond` past that."""
    return _by_cases(
        (x == 0, x),
        (abs(x) <= up_to, _builtin(name, x)),
        (op.isnan(x), x),
        otherwise=op.copysign(beyond, x),
    )


_LARGEST = _last_float_below(_OVERFLOW)
_LARGEST_FOR_SINH = _last_float_below(math.asinh(_OVERFLOW))

_bounded("sin", 4)(partial(_odd, "sin", up_to=_LARGEST, beyond=math.nan))
_bounded("tan", 6)(partial(_odd, "tan", up_to=_LARGEST, beyond=math.nan))
_bounded("asin", 4)(partial(_odd, "asin", up_to=1.0, beyond=math.nan))
_bounded("atan", 5)(partial(_odd, "atan", up_to=_LARGEST, beyond=math.pi / 2))
_bounded("sinh", 4)(partial(_odd, "sinh", up_to=_LARGEST_FOR_SINH, beyond=math.inf))
_bounded("tanh", 5)(partial(_odd, "tanh", up_to=_LARGEST, beyond=1.0))
_bounded("asinh", 4)(partial(_odd, "asinh", up_to=_LARGEST, beyond=math.inf))


@_bounded("atanh", 5)
def _atanh(x: Value) -> Value:
    inside = _odd("atanh", x, up_to=_last_float_below(1.0), beyond=math.nan)
    return select(abs(x) == 1, op.copysign(math.inf, x), inside)


@_bounded("cos", 4)
def _cos(x: Value) -> Value:
    return _by_cases((x == 0, 1.0), (op.isfinite(x), _builtin("cos", x)), otherwise=math.nan)


@_bounded("acos", 4)
def _acos(x: Value) -> Value:
    return _by_cases((x == 0, math.pi / 2), (x == 1, 0.0), (abs(x) <= 1, _builtin("acos", x)), otherwise=math.nan)


@_bounded("cosh", 4)
def _cosh(x: Value) -> Value:
    return _by_cases(
        (x == 0, 1.0), (abs(x) <= _LARGEST_FOR_SINH, _builtin("cosh", x)), (op.isnan(x), x), otherwise=math.inf
    )


@_bounded("acosh", 4)
def _acosh(x: Value) -> Value:
    return _by_cases((x == 1, 0.0), (x == math.inf, x), (x > 1, _builtin("acosh", x)), otherwise=math.nan)


@_bounded("atan2", 6)
def _atan2(y: Value, x: Value) -> Value:
    """The axes and the infinities take a slow path, through intrinc's own routine."""
    is_special = ~(_is_ordinary(y) & _is_ordinary(x))
    return rarely(is_special, lambda: op.atan2(y, x, max_ulp=_OWN_ROUTINE), _builtin("atan2", y, x))


@_bounded("pow", 16)
def _pow(x: Value, y: Value) -> Value:
    """Special values, a negative base and results near overflow take a slow path, through intrinc's own routine."""
    result_exponent = y * op.log2(x)
    is_special = ~(_is_ordinary(result_exponent) & (result_exponent < f32.max_exponent))
    return rarely(is_special, lambda: op.pow(x, y, max_ulp=_OWN_ROUTINE), _builtin("pow", x, y))
