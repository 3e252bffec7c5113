"""rsqrt, cbrt and hypot."""

from __future__ import annotations

import math

from intrinc.api import Value, const, op, rarely, select
from intrinc_math.catalogue import Grade, routine
from intrinc_math.floats import bits, horner, is_unusual, moderating_scales, nearest_integer, polynomial, two_to
from intrinc_math.pairs import Pair


@routine("rsqrt", f32_usual=(14, 1.5), f64_usual=(14, 1.5))
def rsqrt(x: Value, grade: Grade) -> Value:
    """A square root and a division, each correctly rounded."""
    # The root's rounding is worth less than 1 ULP of the result, so errors come near the claim but never reach it.
    return 1 / op.sqrt(x)


@routine("rsqrt", f32_short=(12, 76))
def rsqrt_by_newton(x: Value, grade: Grade) -> Value:
    """Halving and negating the bits of x halves and negates its logarithm, roughly. Two Newton steps refine that.

    Anything but a positive normal number takes the slow path.
    """
    type = x.type
    # Three halves of the bits of 1.0 would be exact at powers of 4 and too large between; this centres the error.
    origin: int = type.to_bits(1.0) * 3 // 2 - round(0.0676 * 2**type.fraction_bits)
    estimate = (origin - (bits(x) >> 1)).view(type)
    for _ in range(2):
        estimate = op.muladd(estimate * 0.5, op.muladd(-(x * estimate), estimate, 1.0), estimate)
    return rarely(is_unusual(x), lambda: 1 / op.sqrt(x), estimate)


@routine("rsqrt", f32_precise=(46, 0.6), f64_precise=(46, 0.6))
def rsqrt_in_pairs(x: Value, grade: Grade) -> Value:
    """The root and the division in pairs, after scaling a small x so that its root's error is not subnormal."""
    lift = select(x < 1, const(2.0 ** (2 * x.type.precision), x.type), 1.0)
    result = (Pair(lift) / Pair(x * lift * lift).sqrt()).rounded()
    return select(op.isnan(result), 1 / op.sqrt(x), result)


@routine("cbrt", f32_rough=(23, 160), f32_short=(24, 26))
@routine("cbrt", f32_usual=(30, 1.2), f64_usual=(35, 1.3), f32_precise=(33, 0.6), f64_precise=(38, 0.6))
def cbrt(x: Value, grade: Grade) -> Value:
    """With |x| = 2**(3q) * z and 1/2 <= z < 4, a polynomial estimates cbrt(z). A Newton step doubles its bits."""
    type, e, m = x.type, op.exponent(abs(x)), op.significand(abs(x))
    q, exponent = nearest_integer(e, 1 / 3, offset=type.max_exponent)
    spare, up = op.muladd(q, -3.0, e), 2 ** (1 / 3)
    # The parabola that is 2**(spare / 3) at -1, 0 and 1.
    factor = horner(spare, [1.0, (up - 1 / up) / 2, (up + 1 / up) / 2 - 1])
    root = polynomial("cbrt", m - 1.5, "precise" if grade == "usual" else grade) * factor
    if grade in ("usual", "precise"):
        square = Pair(root) * root
        excess = op.fma(square.high, root, -(m * two_to(spare)))
        excess = op.muladd(square.rest, root, excess) if grade == "precise" else excess
        root = op.muladd(excess / square.high, -1 / 3, root)
    result = root * (exponent << type.fraction_bits).view(type)
    return select((x != 0) & op.isfinite(x), op.copysign(result, x), x)


@routine("hypot", f32_precise=(50, 0.9), f64_precise=(50, 0.9))
def scaled_hypot(x: Value, y: Value, grade: Grade) -> Value:
    """The formula itself, on arguments scaled by a power of two so that their squares neither overflow nor vanish."""
    scale, unscale = moderating_scales(select(abs(x) > abs(y), abs(x), abs(y)))
    a, b = x * scale, y * scale
    root = (Pair(a) * a + Pair(b) * b).sqrt().rounded() if grade == "precise" else op.sqrt(op.muladd(a, a, b * b))
    return select(op.isinf(x) | op.isinf(y), math.inf, root * unscale)


@routine("hypot", f32_usual=(14, 1.7), f64_usual=(14, 1.8))
def hypot(x: Value, y: Value, grade: Grade) -> Value:
    """The formula itself. Where a square overflows or loses bits, a slow path scales the arguments first."""
    total = op.muladd(x, x, y * y)
    least = 2.0 ** (x.type.min_exponent + x.type.precision + 4)
    return rarely(is_unusual(total, least), lambda: scaled_hypot(x, y, grade), op.sqrt(total))
