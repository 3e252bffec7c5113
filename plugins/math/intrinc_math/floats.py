"""Small steps that many routines share."""

from __future__ import annotations

import math
from collections.abc import Sequence

from intrinc.api import Operand, Type, Value, const, lookup, op, select
from intrinc_math.catalogue import Grade
from intrinc_math.coefficients import CONSTANTS, POLYNOMIALS

_LONGEST_PLAIN_HORNER = 9


def constant(name: str, type: Type) -> list[float]:
    """A constant as a sum of floats, the largest first; or a table."""
    return [float.fromhex(part) for part in CONSTANTS[name, type.name].split()]


def entry(table: str, type: Type, index: Value) -> Value:
    return lookup(f"{table}_{type}".upper(), type, constant(table, type), index)


def coefficients(name: str, type: Type, grade: Grade) -> list[list[float]]:
    """From the constant term up. Each is one float, or a high and a low part, or one for each piece of a table."""
    return [[float.fromhex(part) for part in term.split(",")] for term in POLYNOMIALS[name, type.name, grade].split()]


def terms_of(name: str, type: Type, grade: Grade) -> list[float]:
    return [term[0] for term in coefficients(name, type, grade)]


def polynomial(name: str, x: Value, grade: Grade) -> Value:
    return horner(x, terms_of(name, x.type, grade))


def horner(x: Value, terms: Sequence[Operand]) -> Value:
    """The high terms of a long polynomial run as two chains in x*x, which halves the latency."""
    if len(terms) > _LONGEST_PLAIN_HORNER:
        terms = [*terms[:2], op.muladd(_chain(x * x, terms[3::2]), x, _chain(x * x, terms[2::2]))]
    return _chain(x, terms)


def alternating_polynomial(name: str, x: Value, grade: Grade) -> Value:
    """For terms that alternate in sign and fall slowly, where `horner`'s two chains would grow large and then cancel.

    Here each two neighbours cancel first, as in Estrin's scheme. The operations and the latency are the same.
    """
    terms = terms_of(name, x.type, grade)
    if len(terms) <= _LONGEST_PLAIN_HORNER:
        return _chain(x, terms)
    couples = [_chain(x, terms[first : first + 2]) for first in range(2, len(terms), 2)]
    return _chain(x, [*terms[:2], _chain(x * x, couples)])


def long_polynomial(name: str, x: Value, grade: Grade) -> Value:
    """For dozens of terms, where latency sets the speed. All but the first two are summed by Estrin's scheme."""
    terms = terms_of(name, x.type, grade)
    if len(terms) <= _LONGEST_PLAIN_HORNER:
        return _chain(x, terms)
    return _chain(x, [*terms[:2], _estrin(x, terms[2:])])


def _estrin(x: Value, terms: Sequence[Operand]) -> Value:
    if len(terms) <= 2:
        return _chain(x, terms)
    return _estrin(x * x, [_chain(x, terms[first : first + 2]) for first in range(0, len(terms), 2)])


def _chain(x: Value, terms: Sequence[Operand]) -> Value:
    result = terms[-1] if isinstance(terms[-1], Value) else const(terms[-1], x.type)
    for term in reversed(terms[:-1]):
        result = op.muladd(result, x, term)
    return result


def at_most(x: Value, limit: Operand) -> Value:
    """Unlike `min`, one instruction everywhere. It too keeps NaN."""
    return select(x > limit, limit, x)


def at_least(x: Value, limit: Operand) -> Value:
    return select(x < limit, limit, x)


def clamp(x: Value, limit: float) -> Value:
    return at_least(at_most(x, limit), -limit)


def bits(x: Value) -> Value:
    return x.view(x.type.unsigned)


def sign_bit(x: Value) -> Value:
    return bits(x) & 1 << x.type.bits - 1


def flip_sign(x: Value, sign: Value) -> Value:
    return (bits(x) ^ sign).view(x.type)


def _shifter(type: Type) -> float:
    """Adding this to a small number rounds it to an integer, and leaves that integer in the low bits."""
    return 1.5 * 2.0**type.fraction_bits


def nearest_integer(x: Value, factor: float, offset: int = 0, steps: int = 1) -> tuple[Value, Value]:
    """The integer nearest `x * factor`: as a float, and plus `offset`, in the low bits of an unsigned integer.

    With `steps`, a power of two, the float is the nearest multiple of `1 / steps`, and the low bits count those.
    """
    shifter = (_shifter(x.type) + offset) / steps
    shifted = x + shifter if factor == 1 else op.muladd(x, factor, shifter)
    return shifted - shifter, bits(shifted)


def two_to(n: Value) -> Value:
    """2**n, for a whole float n that makes it normal."""
    return (nearest_integer(n, 1, offset=n.type.max_exponent)[1] << n.type.fraction_bits).view(n.type)


def is_between(x: Value, least: float, limit: float) -> Value:
    """Whether `least <= x < limit`, for positive ends, in one comparison of the bits."""
    # The compiler settles a comparison of floats if it knows enough of x, but cannot see through their bits.
    reaches = x >= least
    if reaches.constant is False:
        return reaches
    first = x.type.to_bits(x.type.fit(least))
    return bits(x) - first < x.type.to_bits(x.type.fit(limit)) - first


def is_unusual(x: Value, least: float | None = None) -> Value:
    """Whether x is NaN, infinite, or below `least`, which is the least normal number unless it is given."""
    first = x.type.to_bits(least or 2.0**x.type.min_exponent)
    return bits(x) - first >= x.type.to_bits(math.inf) - first


def is_tiny(x: Value) -> Value:
    """Whether x*x is far below the last place of 1, so that an odd function with slope 1 rounds to x."""
    return abs(x) < 2.0 ** -(x.type.precision // 2 + 2)


def odd_function(x: Value, magnitude: Value) -> Value:
    """The result of an odd function with slope 1 at 0, given its magnitude wherever x is not tiny."""
    return select(is_tiny(x), x, op.copysign(magnitude, x))


def rough_reciprocal(x: Value, numerator: float = 1.0) -> Value:
    """`numerator / x` for a power of two as the numerator: exact where x is one too, and at most an eighth too large.

    Negating the bits of a float roughly negates its logarithm.
    """
    return (x.type.to_bits(numerator) + x.type.to_bits(1.0) - bits(x)).view(x.type)


def moderating_scales(largest: Value) -> tuple[Value, Value]:
    """A power of two that brings `largest` to where its square is exact as a pair, and the reciprocal."""
    type, half = largest.type, largest.type.max_exponent // 2
    is_huge, is_small = largest > 2.0 ** (half - 4), largest < 2.0 ** (type.precision + 4 - half)
    down, up = 2.0 ** -(half + 8), 2.0 ** (half + type.precision + 4)

    def choose(if_huge: float, if_small: float) -> Value:
        return select(is_huge, if_huge, select(is_small, const(if_small, type), 1.0))

    return choose(down, up), choose(1 / down, 1 / up)
