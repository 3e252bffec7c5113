"""The exact float operations, and the primitives, for targets that lack an instruction."""

from __future__ import annotations

import math
from functools import partial

from intrinc.api import INTEGERS, Type, Value, boolean, const, i32, op, select
from intrinc_math.catalogue import WIDE, rules
from intrinc_math.floats import at_least, at_most, bits, nearest_integer

rules.add("isnan", WIDE, "compare", 1, expand=lambda x: x != x)
rules.add("isinf", WIDE, "compare", 2, expand=lambda x: abs(x) == math.inf)
rules.add("isfinite", WIDE, "compare", 2, expand=lambda x: abs(x) < math.inf)
rules.add(
    "convert", (*WIDE, *INTEGERS), "compare", 0, expand=lambda x, to: x != 0, when=lambda call: call.result is boolean
)


@rules("sign", WIDE, 4)
def sign_by_compare(x: Value) -> Value:
    return select(abs(x) > 0, op.copysign(1.0, x), x)


@rules("sign", INTEGERS, 2)
def sign_by_clamping(x: Value) -> Value:
    return op.max(op.min(x, 1), -1) if x.type.is_signed else op.min(x, 1)


@rules("rint", WIDE, 6)
def rint_by_adding(x: Value) -> Value:
    """From 2**fraction_bits on, floats are whole, so adding that much rounds."""
    whole = 2.0**x.type.fraction_bits
    return select(abs(x) < whole, op.copysign((abs(x) + whole) - whole, x), x)


@rules("floor", WIDE, 9)
def floor_from_rint(x: Value) -> Value:
    return select(op.rint(x) > x, op.rint(x) - 1, op.rint(x))


rules.add("ceil", WIDE, "ceil_from_floor", 11, expand=lambda x: -op.floor(-x))
rules.add("trunc", WIDE, "trunc_from_floor", 11, expand=lambda x: op.copysign(op.floor(abs(x)), x))


@rules("round", WIDE, 3)
def round_by_trunc(x: Value) -> Value:
    """Adding a half would round the float just below 0.5 up to 1, so the float just below a half is added."""
    return op.trunc(x + op.copysign(0.5 - 2.0 ** -(x.type.precision + 1), x))


def extreme_by_compare(name: str, x: Value, y: Value) -> Value:
    """A failed comparison gives y, which leaves one kind of NaN to put right. Joining bits orders the zeros."""
    is_least = name.endswith("min")
    result = select(x < y if is_least else x > y, x, y)
    if not (x.constant or y.constant):
        result = select(x == y, (bits(x) | bits(y) if is_least else bits(x) & bits(y)).view(x.type), result)
    return select(y != y if name.startswith("f") else x != x, x, result)


for _name in ("min", "max", "fmin", "fmax"):
    rules.add(_name, WIDE, f"{_name}_by_compare", 6, expand=partial(extreme_by_compare, _name))


@rules("convert", WIDE, 7, when=lambda call: call.result.is_integer)
def saturate(x: Value, to: Type) -> Value:
    if to.bits < 32:
        return op.truncate(select(x != x, 0.0, at_least(at_most(x, to.max), to.min)), i32).to(to)
    # The greatest integer may not be a float, but one more than it is.
    too_large = x >= to.max + 1
    inside = op.truncate(select(too_large | (x != x), 0.0, at_least(x, to.min)), to)
    return select(too_large, to.max, inside)


rules.add("fraction", WIDE, "less_floor", 4, expand=lambda x: select(op.isinf(x), 0.0, x - op.floor(x)))


@rules("scale", WIDE, 8)
def scale_in_two_steps(x: Value, n: Value) -> Value:
    """The first product is exact, so only the second rounds."""
    _, both_exponents = nearest_integer(n, 1, offset=2 * x.type.max_exponent)
    half = both_exponents >> 1
    first, second = ((exponent << x.type.fraction_bits).view(x.type) for exponent in (half, both_exponents - half))
    return x * first * second


def _made_normal(x: Value) -> tuple[Value, Value]:
    is_subnormal = x < 2.0**x.type.min_exponent
    return bits(select(is_subnormal, x * 2.0**x.type.precision, x)), is_subnormal


@rules("exponent", WIDE, 7)
def exponent_from_bits(x: Value) -> Value:
    normal, is_subnormal = _made_normal(x)
    bias = select(is_subnormal, const(x.type.max_exponent + x.type.precision, x.type), x.type.max_exponent)
    return (normal >> x.type.fraction_bits).to(i32).to(x.type) - bias


@rules("significand", WIDE, 5)
def significand_from_bits(x: Value) -> Value:
    return (_made_normal(x)[0] & (1 << x.type.fraction_bits) - 1 | x.type.to_bits(1.0)).view(x.type)


def times_power_of_two(x: Value, n: Value) -> Value:
    """x * 2**n rounded once, for any x and any whole float n."""
    limit = x.type.max_exponent + x.type.precision + 4.0
    result = op.scale(op.significand(abs(x)), at_least(at_most(op.exponent(abs(x)) + n, limit), -limit))
    return select((x != 0) & op.isfinite(x), op.copysign(result, x), x)


rules.add("ldexp", WIDE, "rescale", 12, expand=lambda x, n: times_power_of_two(x, n.to(x.type)))
