"""exp, exp2, exp10, expm1 and sigmoid.

Each writes its argument as n*ln(2) + r with |r| <= ln(2)/2, approximates the function of r, and scales by 2**n.
ln(2) is split so that n times its first part is exact (Cody and Waite).
"""

from __future__ import annotations

import math
from functools import partial

from intrinc.api import Type, Value, const, op, rarely, select
from intrinc_math.catalogue import Grade, routine, table_routine
from intrinc_math.domains import EXP_STEPS
from intrinc_math.floats import at_least, at_most, constant, entry, nearest_integer, polynomial, two_to
from intrinc_math.pairs import Pair

LN2 = math.log(2)
_DOUBLINGS = {"exp": 1 / LN2, "exp2": 1.0, "exp10": math.log(10) / LN2}


def saturation(type: Type) -> float:
    """Beyond this many doublings or halvings, every result is infinite or 0."""
    return type.max_exponent + type.precision + 4.0


def clamp(x: Value, limit: float) -> Value:
    return at_least(at_most(x, limit), -limit)


def _take_doublings(x: Value, n: Value, base: str) -> Value:
    if base == "exp2":
        return x - n
    for part in constant(f"{base}_doubling", x.type):
        x = op.muladd(n, -part, x)
    return x


def reduce(x: Value, base: str = "exp") -> tuple[Value, Value]:
    """n and r such that base**x is 2**n * base**r."""
    n, _ = nearest_integer(x, _DOUBLINGS[base])
    return n, _take_doublings(x, n, base)


def reduce_to_power(x: Value, base: str = "exp", shift: int = 0) -> tuple[Value, Value]:
    """2**(n + shift), which must be normal, and r."""
    n, exponent = nearest_integer(x, _DOUBLINGS[base], offset=x.type.max_exponent + shift)
    return (exponent << x.type.fraction_bits).view(x.type), _take_doublings(x, n, base)


def _is_extreme(x: Value, base: str = "exp") -> Value:
    """Whether base**x or its reciprocal may be no normal number."""
    return abs(x) > (x.type.max_exponent - 2) / _DOUBLINGS[base]


def small_expm1(r: Value, grade: Grade) -> Value:
    return op.muladd(r * r, polynomial("expm1", r, grade), r)


def _take_from_pair(x: Pair, n: Value) -> Pair:
    first, second = constant("exp_doubling", n.type)
    return Pair(op.muladd(n, -first, x.high), op.muladd(n, -second, x.rest))


def reduce_pair(x: Pair) -> tuple[Value, Pair]:
    n, _ = nearest_integer(x.high, 1 / LN2)
    return n, _take_from_pair(x, n)


def reduce_sum(x: Pair) -> tuple[Value, Value]:
    """n and r such that exp(x) is 2**n * exp(r). The parts of x may overlap."""
    n, _ = nearest_integer(x.rounded(), 1 / LN2)
    return n, _take_from_pair(x, n).rounded()


def small_exp(r: Value, grade: Grade) -> Value:
    return op.muladd(r, polynomial("inner_exp", r, grade), 1.0)


def exp_in_range(x: Pair, grade: Grade) -> Value:
    """exp(x), for an x that needs no clamping. The parts of x may overlap."""
    n, r = reduce_sum(x)
    return op.scale(small_exp(r, grade), n)


def exp_in_range_by_table(x: Pair, grade: Grade) -> Value:
    n, step = nearest_integer(x.rounded(), 1 / LN2, steps=EXP_STEPS)
    return _from_step("exp", n, step, _take_from_pair(x, n).rounded(), grade)


def _from_step(base: str, n: Value, step: Value, r: Value, grade: Grade) -> Value:
    power = entry("exp2_steps", r.type, step)
    return op.scale(op.muladd(power * r, polynomial(f"{base}_step", r, grade), power), op.floor(n))


def exp_pair(x: Pair) -> tuple[Value, Pair]:
    """n and m such that exp(x) is 2**n * (1 + m). m is accurate relative to its own size."""
    n, r = reduce_pair(x)
    r = Pair(r.high) + r.rest
    square = Pair(r.high) * r.high
    tail = op.muladd(square.high * r.high, polynomial("exp_tail", r.high, "precise"), r.rest * r.high)
    return n, r.plus_smaller(square.scaled(0.5)).plus_smaller(tail)


def one_plus(m: Pair) -> Pair:
    return Pair(const(1.0, m.high.type)).plus_smaller(m)


def exponential(base: str, x: Value, grade: Grade) -> Value:
    """base**r is 1 + r*P(r). Clamping x makes the final scaling overflow or underflow where the result should."""
    n, r = reduce(clamp(x, saturation(x.type) / _DOUBLINGS[base]), base)
    return op.scale(op.muladd(r, polynomial(base, r, grade), 1.0), n)


def exponential_by_fraction(base: str, x: Value, grade: Grade) -> Value:
    """With t = x*log2(base), it is 2**floor(t) * (1 + f*P(f)) for the fraction f. Rounding t costs up to 7 bits."""
    t = x if base == "exp2" else x * _DOUBLINGS[base]
    fraction = op.fraction(t)
    return op.scale(
        op.muladd(fraction, polynomial("exp2_fraction", fraction, "usual" if grade == "usual" else "short"), 1.0),
        op.floor(t),
    )


def exponential_by_shifting(base: str, x: Value, grade: Grade) -> Value:
    """base**r is 1 + r*P(r), and 2**n is made from its bits. Results near overflow or underflow take a slow path."""
    power, r = reduce_to_power(x, base)
    usual = op.muladd(r, polynomial(base, r, grade), 1.0) * power
    return rarely(_is_extreme(x, base), lambda: exponential(base, x, grade), usual)


def exponential_by_table(base: str, x: Value, grade: Grade) -> Value:
    """n counts sixteenths, and a table gives 2 to its fraction. r is that much smaller, and its polynomial short."""
    x = clamp(x, saturation(x.type) / _DOUBLINGS[base])
    n, step = nearest_integer(x, _DOUBLINGS[base], steps=EXP_STEPS)
    return _from_step(base, n, step, _take_doublings(x, n, base), grade)


def exponential_in_pairs(base: str, x: Value, grade: Grade) -> Value:
    """exp(x * ln(base)), with the product, r and the leading terms of the series held as pairs."""
    power = Pair(clamp(x, saturation(x.type) / _DOUBLINGS[base]))
    n, m = exp_pair(power if base == "exp" else power * Pair.named(f"{base}_ln", x.type))
    return op.scale(one_plus(m).rounded(), n)


for _base in _DOUBLINGS:
    routine(_base, f32_short=(15, 46), f32_usual=(16, 2.7), f64_usual=(22, 3.7))(
        partial(exponential_by_shifting, _base)
    )
    routine(_base, needs=("scale",), suffix="_scaled", f32_short=(12, 46), f32_usual=(13, 2.7))(
        partial(exponential, _base)
    )
    table_routine(_base, f64_usual=(16, 1.6))(partial(exponential_by_table, _base))
_by_fraction = partial(routine, needs=("scale",), suffix="_fraction")
_by_fraction("exp", f32_rough=(8, 140))(partial(exponential_by_fraction, "exp"))
_by_fraction("exp10", f32_rough=(8, 140))(partial(exponential_by_fraction, "exp10"))
_by_fraction("exp2", f32_short=(7, 60), f32_usual=(8, 3.2))(partial(exponential_by_fraction, "exp2"))
routine("exp", f32_precise=(40, 0.9), f64_precise=(45, 0.9))(partial(exponential_in_pairs, "exp"))
routine("exp2", f32_precise=(43, 0.9), f64_precise=(48, 0.9))(partial(exponential_in_pairs, "exp2"))
routine("exp10", f32_precise=(43, 0.9), f64_precise=(48, 0.9))(partial(exponential_in_pairs, "exp10"))


def _clamp_for_expm1(x: Value) -> Value:
    return at_least(at_most(x, (x.type.max_exponent + 1.25) * LN2), -(x.type.precision + 4) * LN2)


@routine("expm1", f32_rough=(17, 410), f32_short=(18, 12), f32_usual=(19, 1.9), f64_usual=(24, 3))
def expm1(x: Value, grade: Grade) -> Value:
    """With m = r + r*r*P(r), the result is 2**n * m + (2**n - 1). Near overflow, a slow path works at half size."""

    def scaled(x: Value, shift: int) -> Value:
        power, r = reduce_to_power(x, shift=shift)
        return op.muladd(power, small_expm1(r, grade), power - 2.0**shift)

    usual = op.copysign(scaled(at_least(x, -(x.type.precision + 4) * LN2), 0), x)
    return rarely(x > x.type.max_exponent * LN2, lambda: scaled(_clamp_for_expm1(x), -1) * 2, usual)


@routine("expm1", f32_precise=(60, 0.7), f64_precise=(65, 0.7))
def expm1_in_pairs(x: Value, grade: Grade) -> Value:
    """2**n * (m + (1 - 2**-n)), in pairs."""
    n, m = exp_pair(Pair(_clamp_for_expm1(x)))
    total = m + (Pair(-two_to(-at_most(n, 2.0 * x.type.precision))) + 1.0)
    return select(abs(x) < 2.0 ** -(x.type.precision + 2), x, op.scale(total.rounded(), n))


def _negative_magnitude(x: Value) -> Value:
    return at_least(-abs(x), -saturation(x.type) * LN2)


@routine("sigmoid", needs=("scale",), suffix="_scaled", f32_short=(19, 47), f32_usual=(21, 2.9))
def scaled_sigmoid(x: Value, grade: Grade) -> Value:
    """With e = exp(-|x|), which cannot overflow, the result is e / (1 + e) for negative x and 1 / (1 + e) otherwise."""
    n, r = reduce(_negative_magnitude(x))
    e = op.scale(small_exp(r, grade), n)
    return select(x < 0, e, 1.0) / (1 + e)


@_by_fraction("sigmoid", f32_rough=(15, 120))
def sigmoid_by_fraction(x: Value, grade: Grade) -> Value:
    """With e = exp(-|x|), from a rounded product, it is e / (1 + e) for negative x and 1 / (1 + e) otherwise."""
    e = exponential_by_fraction("exp", -abs(x), grade)
    return select(x < 0, e, 1.0) / (1 + e)


@routine("sigmoid", f32_short=(20, 47), f32_usual=(22, 3.3), f64_usual=(28, 3.3))
def sigmoid(x: Value, grade: Grade) -> Value:
    """1 / (1 + exp(-x)) as written. Where the exponential or the result is extreme, a slow path avoids overflow."""
    power, r = reduce_to_power(-x)
    usual = 1 / op.muladd(small_exp(r, grade), power, 1.0)
    return rarely(_is_extreme(x), lambda: scaled_sigmoid(x, grade), usual)


@routine("sigmoid", f32_precise=(67, 0.9), f64_precise=(72, 0.9))
def sigmoid_in_pairs(x: Value, grade: Grade) -> Value:
    """The same quotient in pairs. The numerator is scaled only at the end, so a subnormal result keeps its accuracy."""
    n, m = exp_pair(Pair(_negative_magnitude(x)))
    e = one_plus(m)
    denominator = one_plus(e.scaled(two_to(at_least(n, -2.0 * x.type.precision)))).normalised()
    return op.scale((e.where(x < 0, 1.0) / denominator).rounded(), select(x < 0, n, 0.0))
