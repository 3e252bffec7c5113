"""sin, cos and tan. Each writes x as q*pi/2 + r, and finds the result from r and the last bits of q."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from itertools import zip_longest
from typing import NamedTuple

from intrinc.api import Value, f32, f64, op, select, shared
from intrinc_math.angles import QUADRANTS, ZEROS_OF_COSINE, ZEROS_OF_SINE, Angle, reduce, reduce_to_pair, reduce_unfused
from intrinc_math.catalogue import UNFUSED, Claim, Grade, Variant, family, fuses, routine
from intrinc_math.floats import clamp, flip_sign, horner, polynomial, sign_bit
from intrinc_math.pairs import Pair, fast_two_fma, fast_two_sum, rounded_quotient, two_product

# How many levels of Lambert's continued fraction each type and grade of tan takes.
_DEPTHS = {(f32, "usual"): 5, (f32, "precise"): 6, (f64, "usual"): 9, (f64, "precise"): 9}


def _sign_if_odd(number: Value) -> Value:
    return number << number.type.bits - 1


@family(
    ("sin", "cos"),
    Claim(f32, "short", cost=17, max_ulp=30, unfused_ulp=32),
    Claim(f32, "usual", cost=18, max_ulp=3, unfused_ulp=3.3),
    Claim(f64, "usual", cost=22, max_ulp=3, unfused_ulp=3.1),
    reduce=reduce,
)
@family(
    ("sin", "cos"),
    Claim(f32, "short", cost=16, max_ulp=32),
    Claim(f32, "usual", cost=17, max_ulp=3.1),
    Claim(f64, "usual", cost=21, max_ulp=3.1),
    on=UNFUSED,
    reduce=reduce_unfused,
)
def sine_or_cosine(x: Value, name: str, reduce: Callable[..., Angle], grade: Grade) -> Value:
    """r is the distance to the nearest zero of the function, up to pi/2, and the result is +-(r + r**3 * P(r*r))."""
    angle = reduce(x, ZEROS_OF_SINE if name == "sin" else ZEROS_OF_COSINE, is_forgiving=True)
    r = flip_sign(angle.rest.high, _sign_if_odd(angle.number))
    # Adding 0 keeps the sign of a zero r. The polynomial errs outward at its crest, so clamping gives exactly 1 there.
    return clamp(op.muladd(r, op.muladd(r * r, polynomial("wide_sin", r * r, grade), 0.0), r), 1.0)


class _Quadrant(NamedTuple):
    number: Value
    sine: Value
    cosine: Value
    """Each is of the angle past the nearest multiple of pi/2."""


@shared
def _quadrant(x: Value) -> _Quadrant:
    """The polynomials of the precise grade are as short as any for so small an angle."""
    number, rest = reduce(x, QUADRANTS)
    r, square = rest.high, rest.high * rest.high
    # Adding 0 keeps the sign of a zero r.
    sine = op.muladd(r, op.muladd(square, polynomial("sin", square, "precise"), 0.0), r)
    cosine = horner(square, [1.0, -0.5, polynomial("cos", square, "precise")])
    return _Quadrant(number, sine, cosine)


@family(
    ("sin", "cos"),
    Claim(f32, "usual", cost=24, max_ulp=1.6, cost_beside={"sin": 13, "cos": 13}),
    Claim(f64, "usual", cost=30, max_ulp=1.6, cost_beside={"sin": 16, "cos": 16}),
    on=Variant("_of_both", when=fuses),
)
def sine_and_cosine(x: Value, name: str, grade: Grade) -> Value:
    """With |r| <= pi/4, it is +-sin(r) or +-cos(r). The sine and the cosine of one angle share all but that choice."""
    number, sine, cosine = _quadrant(x)
    odd_sign, upper_sign = _sign_if_odd(number), _sign_if_odd(number >> 1)
    is_odd = odd_sign.view(x.type.signed) < 0
    if name == "sin":
        return flip_sign(select(is_odd, cosine, sine), upper_sign)
    return flip_sign(select(is_odd, sine, cosine), upper_sign ^ odd_sign)


@family(
    ("sin", "cos"),
    Claim(f32, "precise", cost=34, max_ulp=0.75, unfused_ulp=0.82),
    Claim(f64, "precise", cost=40, max_ulp=0.79),
)
def sine_or_cosine_in_pairs(x: Value, name: str, grade: Grade) -> Value:
    """With |r| <= pi/4 held as a pair, it is +-sin(r) or +-cos(r). Their leading terms are summed as pairs."""
    number, rest = reduce_to_pair(abs(x))
    r, square = rest.high, rest.high * rest.high
    parabola = fast_two_fma(r * -0.5, r, 1.0)
    sine = r + op.fma(r * square, polynomial("sin", square, grade), rest.rest * parabola.high)
    cosine_rest = op.muladd(square * square, polynomial("cos", square, grade), op.muladd(-r, rest.rest, parabola.rest))
    cosine = parabola.high + cosine_rest

    quadrant = number if name == "sin" else number + 1
    sign = _sign_if_odd(quadrant >> 1)
    return flip_sign(select(quadrant & 1 == 0, sine, cosine), sign ^ sign_bit(x) if name == "sin" else sign)


@cache
def _convergent(depth: int) -> tuple[list[int], list[int]]:
    """P and Q such that tan(r) is nearly r * P(r*r) / Q(r*r), from Lambert's r / (1 - r*r / (3 - r*r / (5 - ...)))."""
    top, bottom = [1], [2 * depth - 1]
    for odd in range(2 * depth - 3, 0, -2):
        top, bottom = bottom, [odd * b - t for b, t in zip_longest(bottom, [0, *top], fillvalue=0)]
    return top, bottom


def _past_the_constant(terms: list[int]) -> list[float]:
    """The other terms, once the constant one is scaled to 1."""
    return [each / terms[0] for each in terms[1:]]


def _linear_term_and_rest(terms: list[int], x: Pair) -> tuple[float, Value]:
    """A float a and a small s for which the polynomial, scaled as above, is 1 + a * x.high + s."""
    slope, *higher = _past_the_constant(terms)
    slope_hi = x.type.fit(slope)
    slope_lo = float(Fraction(terms[1], terms[0]) - Fraction(slope_hi))
    return slope_hi, op.muladd(x.high, horner(x.high, [slope_lo, *higher]), x.rest * slope)


def _signed_tangent(x: Value, quadrant: Value, magnitude: Value) -> Value:
    return flip_sign(magnitude, _sign_if_odd(quadrant) ^ sign_bit(x))


@routine(
    "tan",
    Claim(f32, "usual", cost=21, max_ulp=3.3, unfused_ulp=4),
    Claim(f64, "usual", cost=25, max_ulp=3.8, unfused_ulp=3.9),
    reduce=reduce,
)
@routine(
    "tan",
    Claim(f32, "usual", cost=20, max_ulp=3.8),
    Claim(f64, "usual", cost=24, max_ulp=3.9),
    on=UNFUSED,
    reduce=reduce_unfused,
)
def tangent(x: Value, reduce: Callable[..., Angle], grade: Grade) -> Value:
    """With |r| <= pi/4, tan(r) is a quotient of two short polynomials. An odd quadrant turns it over and negates it."""
    quadrant, rest = reduce(abs(x), QUADRANTS)
    r = rest.high
    top, bottom = map(_past_the_constant, _convergent(_DEPTHS[x.type, grade]))
    rise = op.muladd(r * r * r, horner(r * r, top), r)
    run = op.fma(r * r, horner(r * r, bottom), 1.0)
    is_even = quadrant & 1 == 0
    return _signed_tangent(x, quadrant, select(is_even, rise, run) / select(is_even, run, rise))


@routine(
    "tan",
    Claim(f32, "precise", cost=52, max_ulp=0.65, unfused_ulp=0.72),
    Claim(f64, "precise", cost=56, max_ulp=0.8, unfused_ulp=0.82),
)
def tangent_in_pairs(x: Value, grade: Grade) -> Value:
    """The same quotient, with r and the leading terms of both polynomials held as pairs."""
    quadrant, rest = reduce_to_pair(abs(x))
    r = rest.high
    square = two_product(r, r)
    square = Pair(square.high, op.muladd(r + r, rest.rest, square.rest))
    top, bottom = _convergent(_DEPTHS[x.type, grade])

    rise_excess = op.fma(square.high, *_linear_term_and_rest(top, square))
    rise = fast_two_sum(r, op.fma(r, rise_excess, op.muladd(rest.rest, rise_excess, rest.rest)))
    slope, small = _linear_term_and_rest(bottom, square)
    linear = fast_two_fma(square.high, slope, 1.0)
    run = fast_two_sum(linear.high, linear.rest + small)

    is_even = quadrant & 1 == 0
    return _signed_tangent(x, quadrant, rounded_quotient(rise.where(is_even, run), run.where(is_even, rise)))
