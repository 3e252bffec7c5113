"""sin, cos and tan.

Each writes x as q*pi/2 + r, and finds the result from r and the last bits of q. pi/2 is split in three, and fused
multiply-adds keep r accurate where it is far smaller than x. Larger arguments take a slow path.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cache, partial
from itertools import zip_longest

from intrinc.api import Value, const, f32, i32, lookup, op, outlined, rarely, select, u32, u64
from intrinc_math.catalogue import Grade, routine
from intrinc_math.coefficients import TWO_OVER_PI
from intrinc_math.exponential import clamp
from intrinc_math.floats import bits, constant, flip_sign, horner, nearest_integer, polynomial, sign_bit
from intrinc_math.pairs import Pair

_LIMB = 24
_LIMB_MASK = (1 << _LIMB) - 1


def _is_huge(x: Value) -> Value:
    return abs(x) > (2.0**16 if x.type is f32 else 2.0**40)


def _less_turns(x: Value, n: Value, right_angles: int) -> Value:
    """x - n * right_angles * pi/2. Every part of the constant is positive, so -0 stays -0."""
    for part in constant("half_pi_from_below", x.type):
        x = op.fma(n, -part * right_angles, x)
    return x


def _reduce_to_pair(x: Value) -> tuple[Value, Pair]:
    n, quadrant = nearest_integer(abs(x), 2 / math.pi)
    first, *rest = constant("half_pi", x.type)
    return quadrant, Pair(op.fma(n, -first, abs(x))) - Pair(*(const(part, x.type) for part in rest)) * n


def _reduce_huge(x: Value) -> tuple[Value, Pair]:
    """Payne and Hanek's reduction: multiply the significand by just those bits of 2/pi that decide x*2/pi modulo 4.

    The numbers are lists of 24-bit limbs, the most significant first, so that a limb converts to any float exactly.
    """
    type = x.type
    count = 5 if type is f32 else 8
    significand = (bits(x) & (1 << type.fraction_bits) - 1 | 1 << type.fraction_bits).to(u64)
    exponent = (bits(abs(x)) >> type.fraction_bits).to(i32) - (type.max_exponent + type.fraction_bits)
    # The table starts with a limb of zeros, and the window with the bit that is worth 2 in the product.
    start = (exponent + (_LIMB - 2)).view(u32)
    words = [lookup("TWO_OVER_PI", u32, TWO_OVER_PI, start // _LIMB + k).to(u64) for k in range(count + 1)]
    shift = (_LIMB - start % _LIMB).to(u64) & 31
    window = [(words[k] << _LIMB | words[k + 1]) >> shift & _LIMB_MASK for k in range(count)]
    factors = [significand >> at & _LIMB_MASK for at in range(0, type.precision, _LIMB)]

    limbs: list[Value] = []
    column = const(0, u64)
    for k in reversed(range(count)):
        column = sum((factor * word for factor, word in zip(factors, window[k:], strict=False)), column >> _LIMB)
        limbs.insert(0, (column & _LIMB_MASK).to(u32))

    rounds_up = limbs[0] >> _LIMB - 3 & 1
    quadrant = (limbs[0] >> _LIMB - 2) + rounds_up
    fraction = Pair(const(0.0, type))
    for k in reversed(range(count)):
        distance = (limbs[k] ^ -rounds_up) & _LIMB_MASK >> (0 if k else 2)
        fraction += distance.view(i32).to(type) * 2.0 ** (2 - _LIMB * (k + 1))
    # Adding x - x turns infinity into NaN.
    direction = select(rounds_up != 0, const(-1.0, type), 1.0) + (x - x)
    return quadrant.to(type.unsigned), (fraction * Pair.named("half_pi", type)).normalised().scaled(direction)


def _signed(name: str, x: Value, quadrant: Value, magnitude: Value) -> Value:
    top = x.type.bits - 1
    if name == "cos":
        return flip_sign(magnitude, quadrant + 1 >> 1 << top)
    return flip_sign(magnitude, (quadrant if name == "tan" else quadrant >> 1) << top ^ sign_bit(x))


def _from_pair(name: str, x: Value, quadrant: Value, r: Pair) -> Value:
    square = r * r
    sine = r.plus_smaller(r * square * square.polynomial("sin"))
    cosine = Pair(const(1.0, x.type)).plus_smaller(square * square.polynomial("cos"))
    is_even = quadrant & 1 == 0
    first, second = sine.where(is_even, cosine), cosine.where(is_even, sine)
    return _signed(
        name, x, quadrant, (first if name == "sin" else second if name == "cos" else first / second).rounded()
    )


def _slow_path(name: str) -> Callable[[Value], Value]:
    def slow(x: Value) -> Value:
        return _from_pair(name, x, *_reduce_huge(x))

    slow.__name__ = f"{name}_of_huge"
    return outlined(slow)


_SLOW_PATHS = {name: _slow_path(name) for name in ("sin", "cos", "tan")}


def sine_or_cosine(name: str, x: Value, grade: Grade) -> Value:
    """r is the distance to the nearest zero of the function, up to pi/2, and the result is +-(r + r**3 * P(r*r))."""
    if name == "sin":
        n, half_turns = nearest_integer(x, 1 / math.pi)
    else:
        n, half_turns = nearest_integer(op.muladd(x, 1 / math.pi, 0.5), 1)
        n -= 0.5
    r = flip_sign(_less_turns(x, n, 2), half_turns << x.type.bits - 1)
    # Adding 0 keeps the sign of a zero r. The polynomial errs outward at its crest, so clamping gives exactly 1 there.
    result = clamp(op.muladd(r, op.muladd(r * r, polynomial("wide_sin", r * r, grade), 0.0), r), 1.0)
    return rarely(_is_huge(x), lambda: _SLOW_PATHS[name](x), result)


@cache
def _convergent(depth: int) -> tuple[list[float], list[float]]:
    """P and Q such that tan(r) is nearly r * P(r*r) / Q(r*r), from Lambert's r / (1 - r*r / (3 - r*r / (5 - ...)))."""
    top, bottom = [1], [2 * depth - 1]
    for odd in range(2 * depth - 3, 0, -2):
        top, bottom = bottom, [odd * b - t for b, t in zip_longest(bottom, [0, *top], fillvalue=0)]
    return [each / top[0] for each in top], [each / bottom[0] for each in bottom]


@routine("tan", f32_usual=(21, 3.9))
def tangent(x: Value, grade: Grade) -> Value:
    """With |r| <= pi/4, tan(r) is a quotient of two short polynomials. An odd quadrant turns it over and negates it."""
    n, quadrant = nearest_integer(abs(x), 2 / math.pi)
    r = _less_turns(abs(x), n, 1)
    top, bottom = _convergent(5)
    rise, run = op.muladd(r * r * r, horner(r * r, top[1:]), r), horner(r * r, bottom)
    return _from_slope(x, quadrant, rise, run)


@routine("tan", f64_usual=(26, 3.9))
def tangent_with_fewer_roundings(x: Value, grade: Grade) -> Value:
    """With |r| <= pi/4, tan(r) is a quotient of two polynomials. An odd quadrant turns it over and negates it.

    Among so many inputs, some have every rounding go the same way, so two are saved. The last part of pi/2 joins the
    numerator's small terms, not r; and the denominator's last step is fused on every machine.
    """
    n, quadrant = nearest_integer(abs(x), 2 / math.pi)
    first, second, third = constant("half_pi_from_below", x.type)
    r = op.fma(n, -second, op.fma(n, -first, abs(x)))
    top, bottom = _convergent(9)
    rise = r + op.muladd(r * r * r, horner(r * r, top[1:]), n * -third)
    run = op.fma(horner(r * r, bottom[1:]), r * r, bottom[0])
    return _from_slope(x, quadrant, rise, run)


def _from_slope(x: Value, quadrant: Value, rise: Value, run: Value) -> Value:
    """tan(x), given that the tangent of its reduced argument is rise / run."""
    is_even = quadrant & 1 == 0
    result = _signed("tan", x, quadrant, select(is_even, rise, run) / select(is_even, run, rise))
    return rarely(_is_huge(x), lambda: _SLOW_PATHS["tan"](x), result)


def trigonometric_in_pairs(name: str, x: Value, grade: Grade) -> Value:
    """r and the leading terms of sin(r) and cos(r) are held as pairs. tan is their quotient."""
    return rarely(_is_huge(x), lambda: _SLOW_PATHS[name](x), _from_pair(name, x, *_reduce_to_pair(x)))


routine("sin", f32_short=(17, 34), f32_usual=(18, 3.5), f64_usual=(22, 3.5))(partial(sine_or_cosine, "sin"))
routine("cos", f32_short=(18, 34), f32_usual=(19, 3.5), f64_usual=(23, 3.5))(partial(sine_or_cosine, "cos"))
routine("sin", f32_precise=(79, 0.7), f64_precise=(84, 0.7))(partial(trigonometric_in_pairs, "sin"))
routine("cos", f32_precise=(78, 0.7), f64_precise=(83, 0.7))(partial(trigonometric_in_pairs, "cos"))
routine("tan", f32_precise=(91, 0.7), f64_precise=(96, 0.7))(partial(trigonometric_in_pairs, "tan"))
