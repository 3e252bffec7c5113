"""fmod, mod, remainder and floor division on floats. All are exact, however large the quotient.

A remainder is a multiple of the divisor's last place, which is subnormal for a tiny divisor. A machine with the feature
`may_flush` could lose it, and with it a normal result, so there tiny operands are scaled up first.
"""

from __future__ import annotations

import math
from collections.abc import Callable

from intrinc.api import Call, Value, const, iterate, op, outlined, rarely, select
from intrinc_math.catalogue import WIDE, rules
from intrinc_math.floats import flip_sign, sign_bit


def _keeps_subnormals(call: Call) -> bool:
    return "may_flush" not in call.features


def _scale_for(divisor: Value) -> Value:
    """A power of two that makes the last place of a normal divisor normal too."""
    type = divisor.type
    return select(abs(divisor) < 2.0 ** (type.min_exponent + type.precision), const(2.0**type.precision, type), 1.0)


def _quotient_is_long(a: Value, b: Value) -> Value:
    return (a / b >= 2.0 ** (a.type.precision - 2)) & (a < math.inf) & (b > 0)


def _short_remainder(a: Value, b: Value) -> Value:
    """For a quotient that fits the significand. Rounding makes it at most 1 too large, and the fma is exact."""
    rest = op.fma(-op.trunc(a / b), b, a)
    return select(a < b, a, select(rest < 0, rest + b, rest))


@outlined
def _long_remainder(a: Value, b: Value) -> Value:
    """Long division, nearly a significand at a time, by multiples of b that are powers of two apart."""

    def step(rest: Value) -> list[Value]:
        top = op.max(op.exponent(rest) - (a.type.precision - 3), op.exponent(b))
        return [_short_remainder(rest, op.scale(op.significand(b), top))]

    (rest,) = iterate([a], lambda rest: _quotient_is_long(rest, b), step)
    return _short_remainder(rest, b)


@rules("fmod", WIDE, 24, when=_keeps_subnormals)
def fmod_by_fma(x: Value, y: Value) -> Value:
    """One division and one fma. A quotient too long for that takes a slow path."""
    a, b = abs(x), abs(y)
    return op.copysign(rarely(_quotient_is_long(a, b), lambda: _long_remainder(a, b), _short_remainder(a, b)), x)


@rules("mod", WIDE, 30, when=_keeps_subnormals)
def mod_from_fmod(x: Value, y: Value) -> Value:
    rest = op.fmod(x, y)
    return select(rest == 0, op.copysign(0.0, y), select((rest < 0) != (y < 0), rest + y, rest))


@rules("remainder", WIDE, 36)
def remainder_from_fmod(x: Value, y: Value) -> Value:
    """The remainder by 2y tells whether the quotient is odd, which settles a tie."""
    b = abs(y)
    double = op.fmod(abs(x), b + b)
    is_odd = double >= b
    below = select(is_odd, double - b, double)
    above = b - below
    return flip_sign(select((below > above) | ((below == above) & is_odd), -above, below), sign_bit(x))


def _short_floor(x: Value, y: Value) -> Value:
    """The rounded quotient may have reached an integer that the exact one is just short of."""
    whole = op.floor(x / y)
    rest = select(whole == 0, x, op.fma(-whole, y, x))
    return select(flip_sign(rest, sign_bit(y)) < 0, whole - 1, whole)


@rules("floordiv", WIDE, 20, when=_keeps_subnormals)
def floor_of_exact_quotient(x: Value, y: Value) -> Value:
    """Where floats are more than 1 apart, the floor of what the rounded quotient leaves is added to it."""
    quotient = x / y

    def long_floor() -> Value:
        corrected = quotient + _short_floor(op.fma(-quotient, y, x), y)
        return select(op.isinf(quotient), select(op.isinf(x) & (y != 0), math.nan, quotient), corrected)

    return rarely(abs(quotient) >= 2.0**x.type.precision, long_floor, _short_floor(x, y))


def _scaled_up(
    remainder: Callable[[Value, Value], Value], fmod: Callable[[Value, Value], Value], x: Value, y: Value
) -> Value:
    """Reducing x by the scaled divisor, a multiple of y, changes no remainder and leaves x small enough to scale."""
    scale = _scale_for(y)
    reduced = rarely(scale != 1, lambda: fmod(x, y * scale), x)
    return remainder(reduced * scale, y * scale) / scale


@rules("fmod", WIDE, 30, needs=("may_flush",))
def fmod_scaled(x: Value, y: Value) -> Value:
    return _scaled_up(fmod_by_fma, fmod_by_fma, x, y)


@rules("mod", WIDE, 36, needs=("may_flush",))
def mod_scaled(x: Value, y: Value) -> Value:
    return _scaled_up(mod_from_fmod, op.fmod, x, y)


@rules("floordiv", WIDE, 26, needs=("may_flush",))
def floordiv_scaled(x: Value, y: Value) -> Value:
    """Scaling both leaves the quotient as it is. An x that would overflow has an infinite quotient either way."""
    scale = select(abs(x) < 2.0 ** (x.type.max_exponent - x.type.precision), _scale_for(y), 1.0)
    return floor_of_exact_quotient(x * scale, y * scale)
