"""erf and erfc."""

from __future__ import annotations

import math
from functools import partial

from intrinc.api import Value, op, select
from intrinc_math.catalogue import Grade, routine, table_routine
from intrinc_math.domains import ERF_FLAT, ERF_SPLIT, ERFC_CENTRE, ERFC_KNEE, ERFC_VANISHED
from intrinc_math.exponential import exp_pair, one_plus, reduce_pair, reduce_to_power, small_expm1
from intrinc_math.floats import at_most, odd_by_pieces, polynomial, two_to
from intrinc_math.pairs import Pair


@routine("erf", f32_rough=(24, 485), f32_short=(26, 41), f32_usual=(30, 2.5), f64_usual=(55, 2.8))
def erf(x: Value, grade: Grade) -> Value:
    """Below 1, x + x*P(x*x). Above, 1 - 2**Q(|x|), where Q follows the nearly quadratic log2(erfc)."""
    near = op.muladd(x, polynomial("erf", x * x, grade), x)
    flat = ERF_FLAT[x.type.name]
    power, r = reduce_to_power(polynomial("log2_erfc", at_most(abs(x), flat) - 2 * ERF_SPLIT, grade), "exp2")
    far = op.muladd(op.muladd(r, polynomial("erf_exp2", r, grade), 1.0), -power, 1.0)
    return op.copysign(select(abs(x) < ERF_SPLIT, near, far), x)


table_routine("erf", f32_rough=(15, 364), f32_short=(17, 18), f32_usual=(19, 2.8), f64_usual=(34, 3))(
    partial(odd_by_pieces, "erf", 16)
)
routine("erf", needs=("lookup8",), suffix="_table8", f32_rough=(17, 133), f32_short=(19, 27), f32_usual=(21, 2.8))(
    partial(odd_by_pieces, "erf", 8)
)


def _magnitude(x: Value) -> Value:
    return at_most(abs(x), ERFC_VANISHED[x.type.name])


@routine("erfc", f32_rough=(40, 198), f32_short=(42, 46), f32_usual=(47, 4))
def erfc(x: Value, grade: Grade) -> Value:
    """exp(-x*x) * (1 + u*P(u)) / (1 + 2x) with u = x / (x + k), after Shepherd and Laframboise (1981).

    x*x is held as a pair, since exp magnifies its rounding. A negative x gives 2 - erfc(-x).
    """
    size = _magnitude(x)
    u = size / (size + ERFC_KNEE)
    factor = op.fma(u, polynomial("erfc", u - ERFC_CENTRE[x.type.name], grade), 1.0) / op.muladd(size, 2.0, 1.0)
    return _times_exp(x, factor, -(Pair(size) * size), grade)


@routine("erfc", f64_usual=(68, 4))
def erfc_compensated(x: Value, grade: Grade) -> Value:
    """exp(-x*x) * (1 + u*P(u)) / (1 + 2x) with u = x / (x + k), after Shepherd and Laframboise (1981).

    Among so many inputs, some have every rounding go the same way. So that of 1 + 2x, which is worth up to 1 ULP, is
    taken out of the exponent, along with that of x*x. A negative x gives 2 - erfc(-x).
    """
    size = _magnitude(x)
    u = size / (size + ERFC_KNEE)
    divisor = op.muladd(size, 2.0, 1.0)
    divisor_error = op.muladd(size, 2.0, 1 - divisor)
    reciprocal = 1 / divisor
    factor = op.fma(u * reciprocal, polynomial("erfc", u - ERFC_CENTRE[x.type.name], grade), reciprocal)
    square = Pair(size) * size
    return _times_exp(x, factor, -Pair(square.high, op.muladd(divisor_error, reciprocal, square.rest)), grade)


def _times_exp(x: Value, factor: Value, exponent: Pair, grade: Grade) -> Value:
    """erfc(x), given that erfc|x| is factor * exp(exponent)."""
    n, r = reduce_pair(exponent)
    result = op.scale(op.fma(factor, small_expm1(r.rounded(), grade), factor), n)
    return select(x < 0, 2 - result, result)


def _erfc_pair(x: Value) -> tuple[Value, Pair]:
    """n and m such that erfc|x| is 2**n * m."""
    size = Pair(_magnitude(x))
    u = size / (size + ERFC_KNEE)
    factor = one_plus(u * (u - ERFC_CENTRE[x.type.name]).polynomial("erfc")) / (size.scaled(2.0) + 1.0)
    n, m = exp_pair(-(size * size))
    return n, factor * one_plus(m)


def _taken_from(total: float, n: Value, m: Pair) -> Value:
    return (-m.scaled(two_to(-at_most(-n, 2.0 * n.type.precision))) + total).rounded()


@routine("erfc", f32_precise=(192, 0.9), f64_precise=(211, 0.9))
def erfc_in_pairs(x: Value, grade: Grade) -> Value:
    """The same formula, in pairs."""
    n, m = _erfc_pair(x)
    return select(x < 0, _taken_from(2.0, n, m), op.scale(m.rounded(), n))


@routine("erf", f32_precise=(233, 1), f64_precise=(259, 1))
def erf_in_pairs(x: Value, grade: Grade) -> Value:
    """Below 1, x + x*P(x*x), scaled up meanwhile so that nothing is subnormal. Above, 1 - erfc. Both in pairs."""
    lift = math.ldexp(1, 2 * x.type.precision)
    near = (one_plus((Pair(x) * x).polynomial("erf")) * (abs(x) * lift)).rounded() * (1 / lift)
    return op.copysign(select(abs(x) < ERF_SPLIT, near, _taken_from(1.0, *_erfc_pair(x))), x)
