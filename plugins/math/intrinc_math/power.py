"""pow, on floats.

It is exp(y * log|x|). The logarithm is a pair with a dozen extra bits, since the exponential magnifies its error.
Signs, overflow and the special cases of Annex F are put right on a slow path.
"""

from __future__ import annotations

import math

from intrinc.api import Value, const, op, rarely, select
from intrinc_math.catalogue import Grade, routine, table_routine
from intrinc_math.exponential import (
    LN2,
    exp_in_range,
    exp_in_range_by_table,
    exp_pair,
    one_plus,
    reduce,
    saturation,
)
from intrinc_math.floats import polynomial, sign_bit
from intrinc_math.logarithm import log_pair, log_pair_by_table, logarithm, split
from intrinc_math.pairs import Pair


@routine("pow", f32_usual=(85, 1.9), f64_usual=(95, 1.9), f32_precise=(125, 0.9), f64_precise=(135, 0.9))
def power(x: Value, y: Value, grade: Grade) -> Value:
    """exp(y * log|x|), with the logarithm from a series in pairs."""
    product = log_pair(Pair(abs(x)), "pow_atanh", grade)[0] * y
    if grade != "precise":
        return _finish(x, y, product.rounded(), exp_in_range(product, grade))
    n, m = exp_pair(product.normalised())
    return _finish(x, y, product.rounded(), op.scale(one_plus(m).rounded(), n))


@table_routine("pow", f32_usual=(48, 2.5), f64_usual=(58, 3.3))
def power_by_tables(x: Value, y: Value, grade: Grade) -> Value:
    """exp(y * log|x|), with the logarithm as a pair from a table and a short series."""
    # In f64 the worst x is just below 0.975, where |y| reaches 29,000. That magnifies the five roundings in the tail of
    # the series to 1.4 ULP, and the error of its polynomial to 0.7. The exponential adds 1.1.
    product = log_pair_by_table(op.log_exponent(abs(x)), op.log_significand(abs(x)), grade) * y
    exp = exp_in_range if x.type.bits == 32 else exp_in_range_by_table
    return _finish(x, y, product.rounded(), exp(product, grade))


@routine("pow", needs=("lookup8", "fma"), suffix="_table8", f32_usual=(68, 2.5))
def power_by_small_tables(x: Value, y: Value, grade: Grade) -> Value:
    """exp(y * log|x|), with the logarithm as a pair from a table and a short series."""
    product = log_pair_by_table(*split(abs(x), 0.75), grade) * y
    return _finish(x, y, product.rounded(), exp_in_range(product, grade))


@routine("pow", f32_rough=(38, 560))
def power_plainly(x: Value, y: Value, grade: Grade) -> Value:
    """exp2(y * log2|x|) in single floats, which loses up to nine bits. That is still enough for bf16."""
    # With up to 128 doublings, the 2.6 ULP of log2 become 2.6 * 2 * 128 * ln(2) = 462 of the result. Rounding the
    # product costs 45 more, and exp2 has 46 of its own.
    doublings = logarithm("log2", abs(x), "usual") * y
    n, r = reduce(doublings, "exp2")
    return _finish(x, y, doublings * LN2, op.scale(op.muladd(r, polynomial("exp2", r, "short"), 1.0), n))


def _finish(x: Value, y: Value, product: Value, magnitude: Value) -> Value:
    """`product` is about y * log|x|, and NaN or infinite wherever that logarithm is."""
    is_moderate = abs(product) < saturation(x.type) * LN2

    def special() -> Value:
        extreme = select((abs(x) > 1) == (y > 0), const(math.inf, x.type), 0.0)
        result = select(is_moderate, magnitude, select(abs(x) == 1, 1.0, extreme))
        is_whole = op.trunc(y) == y
        is_odd = is_whole & (op.trunc(y * 0.5) * 2 != y)
        result = select((sign_bit(x) != 0) & is_odd, -result, result)
        undefined = op.isnan(x) | op.isnan(y) | ((x < 0) & op.isfinite(x) & ~is_whole)
        return select((y == 0) | (x == 1), 1.0, select(undefined, math.nan, result))

    return rarely(~is_moderate | (x < 0), special, magnitude)
