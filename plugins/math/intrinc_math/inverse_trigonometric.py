"""asin, acos, atan and atan2."""

from __future__ import annotations

import math

from intrinc.api import Value, const, op, rarely, select
from intrinc_math.catalogue import Grade, routine, table_routine
from intrinc_math.domains import ATAN_STEP
from intrinc_math.floats import (
    alternating_polynomial,
    at_most,
    entry,
    is_tiny,
    moderating_scales,
    nearest_integer,
    polynomial,
    sign_bit,
)
from intrinc_math.pairs import Pair

_TAN_EIGHTH_PI = math.sqrt(2) - 1


def _odd_series(name: str, x: Value, square: Value, grade: Grade) -> Value:
    return op.muladd(x * square, polynomial(name, square, grade), x)


def _small_asin(x: Value, grade: Grade) -> tuple[Value, Value]:
    """Whether |x| <= 1/2; and then asin|x|, or else asin(sqrt((1 - |x|) / 2)), which is half of acos|x|."""
    is_small = abs(x) <= 0.5
    square = select(is_small, x * x, op.muladd(abs(x), -0.5, 0.5))
    return is_small, _odd_series("asin", select(is_small, abs(x), op.sqrt(square)), square, grade)


@routine("asin", f32_short=(19, 35), f32_usual=(21, 2.9), f64_usual=(29, 3.2))
def asin(x: Value, grade: Grade) -> Value:
    """An odd polynomial up to 1/2, and beyond that pi/2 - 2*asin(sqrt((1 - |x|) / 2))."""
    is_small, angle = _small_asin(x, grade)
    return op.copysign(select(is_small, angle, op.muladd(angle, -2.0, math.pi / 2)), x)


@routine("acos", f32_short=(23, 32), f32_usual=(25, 1.6), f64_usual=(33, 1.8))
def acos(x: Value, grade: Grade) -> Value:
    """pi/2 - asin(x) up to 1/2, and beyond that 2*asin(sqrt((1 - |x|) / 2)), taken from pi if x is negative."""
    is_small, angle = _small_asin(x, grade)
    outer = select(x < 0, op.muladd(angle, -2.0, math.pi), angle + angle)
    return select(is_small, math.pi / 2 - op.copysign(angle, x), outer)


def _flat_atan(x: Value, grade: Grade) -> Value:
    """atan(x) for x up to 1."""
    return op.muladd(x * (x * x), alternating_polynomial("atan", x * x, grade), x)


@routine("atan", f32_rough=(18, 604), f32_short=(20, 14), f32_usual=(22, 2.4), f64_usual=(34, 4))
def atan(x: Value, grade: Grade) -> Value:
    """An odd polynomial up to 1, and beyond that pi/2 - atan(1/|x|)."""
    is_steep = abs(x) > 1
    ratio = select(is_steep, 1 / abs(x), abs(x))
    angle = _flat_atan(ratio, grade)
    return op.copysign(select(is_steep, math.pi / 2 - angle, angle), x)


@table_routine("atan", f64_usual=(26, 3.5))
def atan_by_table(x: Value, grade: Grade) -> Value:
    """atan(c) + atan((|x| - c) / (1 + c|x|)), for the nearest c in a table. Its last c is infinite."""
    steps, step = nearest_integer(at_most(abs(x), 15 * ATAN_STEP), 1 / ATAN_STEP)
    centre, is_far = steps * ATAN_STEP, steps == 15
    t = select(is_far, -1.0, abs(x) - centre) / select(is_far, abs(x), op.fma(centre, abs(x), 1.0))
    return op.copysign(entry("atan_steps", x.type, step) + _odd_series("atan_step", t, t * t, grade), x)


@routine("atan2", f32_rough=(24, 604), f32_short=(26, 13), f32_usual=(28, 2.9), f64_usual=(40, 3.3))
def atan2(y: Value, x: Value, grade: Grade) -> Value:
    """atan of the smaller magnitude over the larger, reflected into the right octant. 0/0 and inf/inf are rare."""
    is_steep, is_left = abs(y) > abs(x), x.view(x.type.signed) < 0
    ratio = select(is_steep, abs(x), abs(y)) / select(is_steep, abs(y), abs(x))
    angle = _flat_atan(ratio, grade)
    angle = select(is_steep, math.pi / 2 - angle, angle)

    def indeterminate() -> Value:
        flat = select(is_left, const(math.pi, x.type), 0.0)
        diagonal = select(is_left, const(3 * math.pi / 4, x.type), math.pi / 4)
        return select(op.isnan(x) | op.isnan(y), math.nan, select(x == 0, flat, diagonal))

    return op.copysign(rarely(op.isnan(ratio), indeterminate, select(is_left, math.pi - angle, angle)), y)


def _angle(rise: Pair, run: Pair, is_left: Value | None = None) -> Value:
    """The angle of a point above the axis. It is turned back by 0, 1 or 2 eighths, to within pi/8 of that axis."""
    is_flat, is_steep = rise.high <= run.high * _TAN_EIGHTH_PI, run.high <= rise.high * _TAN_EIGHTH_PI
    t = rise.where(is_flat, (-run).where(is_steep, rise - run)) / run.where(is_flat, rise.where(is_steep, rise + run))
    square, half_pi = t * t, Pair.named("half_pi", t.high.type)
    turns = select(is_flat, 0.0, select(is_steep, const(1.0, t.high.type), 0.5))
    angle = half_pi.scaled(turns).plus_smaller(t.plus_smaller(t * square * square.polynomial("eighth_atan")))
    return (angle if is_left is None else half_pi.scaled(2.0).plus_smaller(-angle).where(is_left, angle)).rounded()


def _other_side(x: Value) -> Pair:
    return ((Pair(-x) + 1.0) * (Pair(x) + 1.0)).sqrt()


@routine("asin", f32_precise=(121, 0.7), f64_precise=(128, 0.7))
def asin_in_pairs(x: Value, grade: Grade) -> Value:
    """The angle of the point (sqrt(1 - x*x), |x|), in pairs."""
    return select(is_tiny(x), x, op.copysign(_angle(Pair(abs(x)), _other_side(x)), x))


@routine("acos", f32_precise=(128, 0.7), f64_precise=(135, 0.7))
def acos_in_pairs(x: Value, grade: Grade) -> Value:
    """The angle of the point (x, sqrt(1 - x*x)), in pairs."""
    return _angle(_other_side(x), Pair(abs(x)), x < 0)


@routine("atan", f32_precise=(82, 0.7), f64_precise=(89, 0.7))
def atan_in_pairs(x: Value, grade: Grade) -> Value:
    """The angle of the point (1, |x|), in pairs."""
    rise = at_most(abs(x), 2.0 ** (2 * x.type.precision))
    return select(is_tiny(x), x, op.copysign(_angle(Pair(rise), Pair(const(1.0, x.type))), x))


def _finite_direction(y: Value, x: Value) -> tuple[Value, Value]:
    """|y| and |x|, replaced by finite numbers in the same direction if either is infinite or both are 0."""
    far = op.isinf(x) | op.isinf(y)
    rise, run = (select(far, select(op.isnan(v), v, op.isinf(v).to(v.type)), abs(v)) for v in (y, x))
    return rise, select((rise == 0) & (run == 0), 1.0, run)


@routine("atan2", f32_precise=(123, 0.7), f64_precise=(130, 0.7))
def atan2_in_pairs(y: Value, x: Value, grade: Grade) -> Value:
    """The angle of the point, scaled to a moderate size, in pairs. A tiny angle is just the quotient."""
    rise, run = _finite_direction(y, x)
    scale, _ = moderating_scales(select(rise > run, rise, run))
    is_left, ratio = sign_bit(x) != 0, rise / run
    is_negligible = (ratio < 2.0**-x.type.precision) & ~is_left
    return op.copysign(select(is_negligible, ratio, _angle(Pair(rise * scale), Pair(run * scale), is_left)), y)
