"""log, log2, log10 and log1p.

Each writes its argument as 2**e * (1 + f) with 1 + f between sqrt(1/2) and sqrt(2), and adds e*ln(2) to log(1 + f).
With s = f / (2 + f), that is 2*atanh(s), a short odd series. f32 is quicker with a polynomial in f and no division.
Where a table is read from registers, multiplying by its entry first brings the argument much nearer to 1.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial

from intrinc.api import Value, const, f32, i32, op, rarely, select
from intrinc_math.catalogue import WIDE, Grade, routine, rules, table_routine
from intrinc_math.domains import LOG_STEPS
from intrinc_math.floats import at_most, bits, constant, entry, is_unusual, nearest_integer, polynomial, two_to
from intrinc_math.pairs import Pair

_BASES = {"log": math.e, "log2": 2.0, "log10": 10.0}
# Correctly rounded, which `math.log(2, 10)` is not. Just below 0.75, cancellation magnifies their error fourfold.
_LOG_OF_TWO = {"log": math.log(2), "log10": math.log10(2)}


def split(x: Value, least: float = math.sqrt(0.5)) -> tuple[Value, Value]:
    """e, and a significand from `least` up to twice that. Where the logarithm is infinite or NaN, e is that."""
    type = x.type

    def split_normal(x: Value) -> tuple[Value, Value]:
        e = (bits(x) - type.to_bits(type.fit(least))).view(type.signed) >> type.fraction_bits
        return e.to(i32).to(type), (x.view(type.signed) - (e << type.fraction_bits)).view(type)

    def split_unusual() -> tuple[Value, Value]:
        e, m = split_normal(x * 2.0**type.precision)
        is_subnormal = (x > 0) & (x < 1)
        special = select(x == 0, -math.inf, select(x < 0, math.nan, x))
        return select(is_subnormal, e - type.precision, special), select(is_subnormal, m, 1.0)

    return rarely(is_unusual(x), split_unusual, split_normal(x))


rules.add("log_exponent", WIDE, "split_bits", 6, expand=lambda x: split(x, 0.75)[0])
rules.add("log_significand", WIDE, "split_bits", 6, expand=lambda x: split(x, 0.75)[1])


def _small_log1p(f: Value, grade: Grade) -> Value:
    if f.type is f32:
        return op.muladd(f * f, polynomial("log1p", f, grade), f)
    # 2s is f - s*f, which keeps the rounding of s out of the leading term.
    s = f / (2 + f)
    return op.muladd(s, op.muladd(s * s, polynomial("atanh", s * s, grade), -f), f)


def logarithm(base: str, x: Value, grade: Grade) -> Value:
    """log(1 + f) is f + f*f*P(f) in f32, and 2s + s**3 * P(s*s) in f64. Unusual arguments take a slow path."""
    e, m = split(x)
    small, factor = _small_log1p(m - 1, grade), 1 / math.log(_BASES[base])
    if base == "log2":
        return op.muladd(small, factor, e)
    if base == "log":
        return op.muladd(e, math.log(2), small)
    return op.muladd(e, math.log10(2), small * constant("log10_factor", x.type)[0])


def log_in_parts(x: Value, grade: Grade) -> Pair:
    """log(x) as an exact multiple of nearly ln(2), and a rest below 0.35. So the absolute error is small for any x."""
    e, m = split(x)
    first, second = constant("exp_doubling", x.type)
    return Pair(e * first, op.muladd(e, second, _small_log1p(m - 1, grade)))


def _from_step(base: str, e: Value, step: Value, r: Value, grade: Grade) -> Value:
    coarse = entry(f"{base}_steps", r.type, step)
    coarse = e + coarse if base == "log2" else op.muladd(e, _LOG_OF_TWO[base], coarse)
    return op.muladd(r, polynomial(f"{base}_step", r, grade), coarse)


def logarithm_by_table(base: str, x: Value, grade: Grade) -> Value:
    """With c from a table such that r = m*c - 1 is small, it is e*log(2) - log(c) + r*P(r). Near 1, c is 1."""
    m = op.log_significand(x)
    _, step = nearest_integer(m, LOG_STEPS)
    r = op.fma(m, entry(f"{base}_reciprocals", x.type, step), -1.0)
    return _from_step(base, op.log_exponent(x), step, r, grade)


def log_pair_by_table(e: Value, m: Value, grade: Grade) -> Pair:
    """log(2**e * m) for `pow`. Here each c is so short that r is exact, and r - r*r/2 is a pair."""
    _, step = nearest_integer(m, LOG_STEPS)
    r = op.fma(m, entry("short_reciprocals", m.type, step), -1.0)
    half = r * -0.5
    leading = op.fma(half, r, r)
    rest = op.muladd(r * r * r, polynomial("pow_step", r, grade), op.fma(half, r, r - leading))
    first, second = constant("exp_doubling", m.type)
    high, low = (entry(f"pow_steps_{part}", m.type, step) for part in ("high", "low"))
    return Pair(op.fma(e, first, high), op.fma(e, second, low)).plus_smaller(Pair(leading, rest))


def _unscale(e: Value) -> Value:
    """2**-e, or where that would be subnormal, something else too small to matter."""
    return two_to(-at_most(e, e.type.max_exponent - 2.0))


def _raised(e: Value, doubled: Value | None) -> Value:
    return e if doubled is None else select(doubled, e + 1, e)


def log_pair(
    x: Pair, series: str = "atanh", grade: Grade = "precise", doubled: Value | None = None
) -> tuple[Pair, Value]:
    """The logarithm of x, or where `doubled`, of 2x; and e, which is the logarithm itself when that is not finite."""
    e, m = split(x.high)
    numerator = Pair(m - 1) if x.low is None else Pair(m - 1) + x.low * _unscale(e)
    s = numerator / Pair(const(2.0, e.type)).plus_smaller(numerator)
    square = s * s
    small = s.scaled(2.0).plus_smaller(s * square * square.polynomial(series, grade))
    whole = _raised(e, doubled)
    first, second = constant("exp_doubling", e.type)
    return Pair(whole * first).plus_smaller(small).plus_smaller(whole * second), e


def finish(logarithm: Pair, e: Value) -> Value:
    return select(op.isfinite(e), logarithm.rounded(), e)


def logarithm_in_pairs(base: str, x: Value, grade: Grade) -> Value:
    """The series in s, with s and the sum held as pairs."""
    natural, e = log_pair(Pair(x))
    return finish(natural if base == "log" else natural * Pair.named(f"{base}_factor", x.type), e)


routine("log", f32_rough=(15, 146), f32_short=(16, 24), f32_usual=(18, 1.5), f64_usual=(26, 2.2))(
    partial(logarithm, "log")
)
routine("log2", f32_rough=(15, 148), f32_short=(16, 26), f32_usual=(18, 2.6), f64_usual=(26, 2.6))(
    partial(logarithm, "log2")
)
routine("log10", f32_rough=(16, 147), f32_short=(17, 25), f32_usual=(19, 2.9), f64_usual=(27, 2.9))(
    partial(logarithm, "log10")
)
for _base, _short, _usual in (("log", 34, 2.1), ("log2", 30, 1.7), ("log10", 33, 2.5)):
    table_routine(_base, f32_short=(13, _short), f32_usual=(14, _usual), f64_usual=(19, 3.5))(
        partial(logarithm_by_table, _base)
    )
routine("log", f32_precise=(55, 0.7), f64_precise=(60, 0.7))(partial(logarithm_in_pairs, "log"))
routine("log2", f32_precise=(59, 0.7), f64_precise=(64, 0.7))(partial(logarithm_in_pairs, "log2"))
routine("log10", f32_precise=(59, 0.7), f64_precise=(64, 0.7))(partial(logarithm_in_pairs, "log10"))


def scaled_log1p(x: Value, grade: Grade, doubled: Value | None = None) -> Value:
    """log(1 + x), or where `doubled`, log(2 + 2x). What rounding 1 + x loses is added back to f."""
    total = 1 + x
    e, m = split(total)
    f = op.muladd(x - (total - 1), _unscale(e), m - 1)
    result = op.muladd(_raised(e, doubled), math.log(2), _small_log1p(f, grade))
    return select(op.isfinite(e), result, e)


def scaled_log1p_by_table(x: Value, grade: Grade, doubled: Value | None = None) -> Value:
    total = 1 + x
    e, m = op.log_exponent(total), op.log_significand(total)
    _, step = nearest_integer(m, LOG_STEPS)
    reciprocal = entry("log_reciprocals", x.type, step)
    r = op.muladd(op.scale(x - (total - 1), -e), reciprocal, op.fma(m, reciprocal, -1.0))
    return select(op.isfinite(e), _from_step("log", _raised(e, doubled), step, r, grade), e)


def log1p_of_fraction(x: Value, grade: Grade) -> Value:
    """log(1 + x) for x from 0 to 1, where the only reduction is to halve 1 + x or not."""
    is_halved = x > math.sqrt(2) - 1
    small = _small_log1p(select(is_halved, op.muladd(x, 0.5, -0.5), x), grade)
    return select(is_halved, small + math.log(2), small)


def log1p(scaled_log1p: Callable[..., Value], x: Value, grade: Grade) -> Value:
    """As log, on 1 + x with its rounding error added back."""
    return op.copysign(scaled_log1p(x, grade), x)


routine("log1p", f32_rough=(27, 146), f32_short=(28, 24), f32_usual=(30, 2.2), f64_usual=(38, 2.6))(
    partial(log1p, scaled_log1p)
)
table_routine("log1p", f32_short=(22, 34), f32_usual=(23, 2.5), f64_usual=(28, 3.5))(
    partial(log1p, scaled_log1p_by_table)
)


@routine("log1p", f32_precise=(77, 0.7), f64_precise=(82, 0.7))
def log1p_in_pairs(x: Value, grade: Grade) -> Value:
    """As log, on 1 + x held exactly as a pair."""
    return select(abs(x) < 2.0 ** -(x.type.precision + 2), x, finish(*log_pair(Pair(x) + 1.0)))
