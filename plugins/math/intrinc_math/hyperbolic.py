"""sinh, cosh, tanh and their inverses, in forms that neither cancel nor overflow early."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial

from intrinc.api import Value, op, select
from intrinc_math.catalogue import Grade, routine, table_routine
from intrinc_math.exponential import LN2, exp_pair, one_plus, reduce_to_power, small_expm1
from intrinc_math.floats import at_most, bits, is_tiny, odd_by_pieces, polynomial, two_to
from intrinc_math.logarithm import finish, log_pair, scaled_log1p, scaled_log1p_by_table
from intrinc_math.pairs import Pair


def _odd(x: Value, magnitude: Value) -> Value:
    return select(is_tiny(x), x, op.copysign(magnitude, x))


def _just_past_overflow(x: Value) -> Value:
    return at_most(abs(x), (x.type.max_exponent + 2.25) * LN2)


@routine("sinh", f32_rough=(29, 335), f32_short=(30, 6), f32_usual=(31, 2.2), f64_usual=(36, 3))
def sinh(x: Value, grade: Grade) -> Value:
    """With |x| = n*ln(2) + r, the addition formula on polynomials for sinh(r) and cosh(r). It needs no division.

    It is worked out at half size, so that 2**(n-1) need not be finite.
    """
    rising, r = reduce_to_power(_just_past_overflow(x), shift=-2)
    # Their product is 1/16, so their exponents have a fixed sum, until the smaller no longer matters.
    falling = (2 * x.type.to_bits(0.25) - bits(at_most(rising, 4.0**x.type.precision))).view(x.type)
    square, difference = r * r, rising - falling
    odd = op.muladd(square * r, polynomial("sinh", square, grade), r)
    even_excess = square * polynomial("cosh", square, grade)
    return _odd(x, (difference + op.muladd(rising + falling, odd, difference * even_excess)) * 2)


@routine("cosh", f32_short=(21, 46), f32_usual=(23, 2.5), f64_usual=(28, 2.5))
def cosh(x: Value, grade: Grade) -> Value:
    """2e + 1/(8e), where e is a quarter of exp|x|, and so is finite wherever the result is."""
    power, r = reduce_to_power(_just_past_overflow(x), shift=-2)
    e = op.muladd(r, polynomial("inner_exp", r, grade), 1.0) * power
    return op.muladd(e, 2.0, 0.125 / e)


def hyperbolic_in_pairs(name: str, x: Value, grade: Grade) -> Value:
    """Half the sum or difference of exp(|x|) and its reciprocal, in pairs."""
    n, m = exp_pair(Pair(_just_past_overflow(x)))
    rising = one_plus(m).normalised()
    falling = Pair(two_to(-2 * at_most(n, 1.0 * x.type.precision))) / rising
    result = op.scale((rising - falling if name == "sinh" else rising + falling).rounded(), n - 1)
    return _odd(x, result) if name == "sinh" else result


routine("sinh", f32_precise=(72, 0.7), f64_precise=(77, 0.7))(partial(hyperbolic_in_pairs, "sinh"))
routine("cosh", f32_precise=(69, 0.7), f64_precise=(74, 0.7))(partial(hyperbolic_in_pairs, "cosh"))


def _twice_until_flat(x: Value) -> Value:
    return at_most(2 * abs(x), (x.type.precision + 4) * LN2)


@routine("tanh", f32_rough=(24, 288), f32_short=(25, 10), f32_usual=(26, 3.1), f64_usual=(31, 3.3))
def tanh(x: Value, grade: Grade) -> Value:
    """e / (e + 2), where e = expm1(2|x|). The argument is clamped where the result has reached 1."""
    power, r = reduce_to_power(_twice_until_flat(x))
    e = op.muladd(power, small_expm1(r, grade), power - 1)
    return op.copysign(e / (e + 2), x)


table_routine("tanh", suffix="_table32", f32_short=(15, 20), f32_usual=(19, 1.1))(partial(odd_by_pieces, "tanh", 32))


@routine("tanh", f32_precise=(80, 0.7), f64_precise=(85, 0.7))
def tanh_in_pairs(x: Value, grade: Grade) -> Value:
    """The same quotient, in pairs."""
    n, m = exp_pair(Pair(_twice_until_flat(x)))
    e = m.scaled(two_to(n)) + (Pair(two_to(n)) - 1.0)
    return _odd(x, (e / (e + 2.0)).rounded())


def _is_huge(x: Value) -> Value:
    """Whether x*x could overflow. Long before that, asinh(x) and acosh(x) are log(2x) to every bit."""
    return abs(x) > 2.0 ** (x.type.max_exponent // 2 - 4)


def asinh(scaled_log1p: Callable[..., Value], x: Value, grade: Grade) -> Value:
    """log1p(|x| + x*x / (1 + sqrt(1 + x*x))), or log(2|x|) for a huge x."""
    excess = abs(x) + x * x / (1 + op.sqrt(op.muladd(x, x, 1.0)))
    return op.copysign(scaled_log1p(select(_is_huge(x), abs(x), excess), grade, _is_huge(x)), x)


def acosh(scaled_log1p: Callable[..., Value], x: Value, grade: Grade) -> Value:
    """With t = x - 1, log1p(t + sqrt(2t + t*t)), or log(2x) for a huge x."""
    t = x - 1
    excess = select(_is_huge(x), x, t + op.sqrt(op.muladd(t, t, t + t)))
    return select(x < 1, math.nan, scaled_log1p(excess, grade, _is_huge(x)))


def atanh(scaled_log1p: Callable[..., Value], x: Value, grade: Grade) -> Value:
    """Half of log1p(2|x| / (1 - |x|))."""
    return op.copysign(0.5 * scaled_log1p(2 * abs(x) / (1 - abs(x)), grade), x)


routine("asinh", f32_rough=(48, 121), f32_short=(49, 25), f32_usual=(51, 2.6), f64_usual=(59, 3))(
    partial(asinh, scaled_log1p)
)
table_routine("asinh", f32_short=(43, 35), f32_usual=(44, 3.2), f64_usual=(49, 3.9))(
    partial(asinh, scaled_log1p_by_table)
)
routine("acosh", f32_rough=(43, 121), f32_short=(44, 26), f32_usual=(46, 2.9), f64_usual=(54, 2.9))(
    partial(acosh, scaled_log1p)
)
# In f64, the roundings and the polynomial's error add up to 3.89 ULP at most, where the result is just below 1/32.
table_routine("acosh", f32_short=(38, 34), f32_usual=(39, 2.6), f64_usual=(44, 3.9))(
    partial(acosh, scaled_log1p_by_table)
)
routine("atanh", f32_rough=(37, 121), f32_short=(38, 26), f32_usual=(40, 2.8), f64_usual=(48, 3.4))(
    partial(atanh, scaled_log1p)
)
table_routine("atanh", f32_short=(32, 35), f32_usual=(33, 3.9), f64_usual=(38, 3.9))(
    partial(atanh, scaled_log1p_by_table)
)


def _log_of_sum_with_root(x: Value, square: Pair) -> Value:
    total = Pair(x).where(_is_huge(x), square.sqrt() + x)
    return finish(*log_pair(total, doubled=_is_huge(x)))


@routine("asinh", f32_precise=(117, 0.7), f64_precise=(122, 0.7))
def asinh_in_pairs(x: Value, grade: Grade) -> Value:
    """log(|x| + sqrt(x*x + 1)), in pairs."""
    return _odd(x, _log_of_sum_with_root(abs(x), Pair(x) * x + 1.0))


@routine("acosh", f32_precise=(115, 0.7), f64_precise=(120, 0.7))
def acosh_in_pairs(x: Value, grade: Grade) -> Value:
    """log(x + sqrt(x*x - 1)), in pairs."""
    return select(x < 1, math.nan, _log_of_sum_with_root(x, Pair(x) * x - 1.0))


@routine("atanh", f32_precise=(101, 0.7), f64_precise=(106, 0.7))
def atanh_in_pairs(x: Value, grade: Grade) -> Value:
    """Half of log((1 + |x|) / (1 - |x|)), in pairs."""
    ratio = ((Pair(abs(x)) + 1.0) / (Pair(-abs(x)) + 1.0)).normalised()
    return _odd(x, select(abs(x) == 1, math.inf, 0.5 * finish(*log_pair(ratio))))
