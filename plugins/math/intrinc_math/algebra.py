"""Rewrites that need no approximation of their own: contraction, and constant powers."""

from __future__ import annotations

import math
from collections.abc import Callable

from intrinc.api import Value, Via, const, f32, f64, op, select
from intrinc_math.catalogue import WIDE, fuses, rules


@rules("muladd", WIDE, 1, when=fuses, name="fma")
def contract(a: Value, b: Value, c: Value) -> Value:
    return op.fma(a, b, c)


@rules("muladd", WIDE, 2)
def multiply_then_add(a: Value, b: Value, c: Value) -> Value:
    return a * b + c


rules.add("pow", WIDE, "one", 0, expand=lambda x, _: const(1.0, x.type), constants={1: 0}, max_ulp=0)
rules.add("pow", WIDE, "identity", 0, expand=lambda x, _: x, constants={1: 1}, max_ulp=0)
rules.add("pow", WIDE, "square", 1, expand=lambda x, _: x * x, constants={1: 2})
rules.add("pow", WIDE, "reciprocal", 8, expand=lambda x, _: 1 / x, constants={1: -1})


def _power(exponent: float, cost: float, max_ulp: float) -> Callable[[Callable[..., Value]], Callable[..., Value]]:
    """Each rounding costs up to 1 ULP for each time that its result is a factor, and the last one half a ULP.

    The operations are in an order in which none overflows or underflows unless the result does.
    """
    return rules("pow", WIDE, cost, constants={1: exponent}, max_ulp=max_ulp, evidence="derived")


@_power(3, cost=2, max_ulp=1.5)
def cube(x: Value, _: Value) -> Value:
    return x * x * x


@_power(4, cost=2, max_ulp=2.5)
def square_twice(x: Value, _: Value) -> Value:
    return (x * x) * (x * x)


@_power(5, cost=3, max_ulp=3.5)
def fifth_power(x: Value, _: Value) -> Value:
    return (x * x) * (x * x) * x


@_power(-2, cost=9, max_ulp=2.5)
def inverse_square(x: Value, _: Value) -> Value:
    return (1 / x) * (1 / x)


@_power(-3, cost=17, max_ulp=2.5)
def inverse_cube(x: Value, _: Value) -> Value:
    return (1 / x) / (x * x)


def _as_pow_gives(x: Value, result: Value, at_infinity: float) -> Value:
    """For a power that is not whole, pow takes -0 and -inf for positive. sqrt gives -0 and NaN there."""
    return select(x == -math.inf, at_infinity, abs(result))


@_power(1.5, cost=15, max_ulp=1.5)
def three_halves(x: Value, _: Value) -> Value:
    return _as_pow_gives(x, x * op.sqrt(x), math.inf)


@_power(2.5, cost=16, max_ulp=2.5)
def five_halves(x: Value, _: Value) -> Value:
    return _as_pow_gives(x, (x * x) * op.sqrt(x), math.inf)


@_power(-1.5, cost=30, max_ulp=2.5)
def minus_three_halves(x: Value, _: Value) -> Value:
    return _as_pow_gives(x, (1 / x) / op.sqrt(x), 0.0)


@rules("pow", WIDE, 12, constants={1: 0.5})
def pow_to_sqrt(x: Value, _: Value) -> Value:
    return _as_pow_gives(x, op.sqrt(x), math.inf)


@rules("pow", f32, 3, constants={1: -0.5}, via=Via("rsqrt", f32))
@rules("pow", f64, 3, constants={1: -0.5}, via=Via("rsqrt", f64))
def pow_to_rsqrt(x: Value, _: Value, max_ulp: float) -> Value:
    return _as_pow_gives(x, op.rsqrt(x, max_ulp=max_ulp), 0.0)


@rules("pow", f32, 0, constants={0: 2}, via=Via("exp2", f32))
@rules("pow", f64, 0, constants={0: 2}, via=Via("exp2", f64))
def pow_to_exp2(_: Value, y: Value, max_ulp: float) -> Value:
    return op.exp2(y, max_ulp=max_ulp)
