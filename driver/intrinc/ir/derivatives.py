"""The partial derivatives of every float operation, for any kind of number.

A kind of number supplies the operators `+ - * /`, `abs`, the comparisons, `|` on their results, and `apply`, which
calls an op of the table by its name. So the same formulas build IR, give arrays of floats, or bound intervals:

    partial_derivative(arithmetic, "atan2", position=0, result=angle, args=(y, x))

Each formula keeps its relative accuracy in the tails, where `1 - tanh(x)**2` and its like cancel. At a kink it gives
the mean of the two slopes, and at a jump the slope beside it. Constants are rounded to f64.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Protocol

type Real = Any
"""A number of the arithmetic's own kind, or a Python number."""

type Formula = Callable[..., Real]
"""Takes the ops, the operation's result `z`, and its arguments."""


class Arithmetic(Protocol):
    def apply(self, name: str, /, *operands: Real) -> Real:
        """The op of this name. Any operand may be a Python number, which stands for a float of the type at hand."""


class _Ops:
    """Spells `arithmetic.apply("exp", x)` as `op.exp(x)`."""

    def __init__(self, arithmetic: Arithmetic) -> None:
        self._arithmetic = arithmetic

    def __getattr__(self, name: str) -> Callable[..., Real]:
        return partial(self._arithmetic.apply, name)


def partial_derivative(arithmetic: Arithmetic, name: str, position: int, result: Real, args: Sequence[Real]) -> Real:
    """The slope of the op `name` in its argument at `position`. A constant slope is a Python number."""
    formula = PARTIALS[name][position]
    return formula(_Ops(arithmetic), result, *args) if callable(formula) else formula


_LN_2 = math.log(2)
_LN_10 = math.log(10)
_SQRT_PI = math.sqrt(math.pi)
_SQRT_2_PI = math.sqrt(2 * math.pi)

# B2, B4 and so on. With these, the series of trigamma is good to 2**-53 from 10.5 on.
_BERNOULLI = (1 / 6, -1 / 30, 1 / 42, -1 / 30, 5 / 66, -691 / 2730, 7 / 6, -3617 / 510)
_TRIGAMMA_SHIFT = 10

# From this argument on, so many levels of the continued fraction of erfcx are good to 2**-53.
_ERFCX_FRACTION_START = 3.0
_ERFCX_FRACTION_LEVELS = 36

# Below this, the slope of i1 rounds to a half.
_I1_LINEAR_END = 2.0**-27


def _pow_base(op: _Ops, z: Real, x: Real, y: Real) -> Real:
    # By name, so that IR can fold a constant exponent, and `x**3` keeps to the cheap rules.
    return op.select(op.eq(y, 0), 0, y * op.pow(x, op.sub(y, 1)))


def _pow_exponent(op: _Ops, z: Real, x: Real, y: Real) -> Real:
    return op.select((x == 0) | (z == 0), 0, z * op.log(x))


def _sigmoid(op: _Ops, z: Real, x: Real) -> Real:
    lesser = op.sigmoid(-abs(x))
    return lesser * (1 - lesser)


def _tanh(op: _Ops, z: Real, x: Real) -> Real:
    decay = op.exp(-2 * abs(x))
    return 4 * decay / ((1 + decay) * (1 + decay))


def _cosine(op: _Ops, side: Real, hypotenuse: Real) -> Real:
    """`side / hypotenuse`, with 0 at the origin, and the limit along an infinite side."""
    return op.select((side == 0) | op.isinf(side), op.sign(side), side / hypotenuse)


def _over_squared_radius(op: _Ops, side: Real, other: Real) -> Real:
    radius = op.hypot(side, other)
    return op.select(radius == 0, 0, _cosine(op, side, radius) / radius)


def _trigamma(op: _Ops, z: Real, x: Real) -> Real:
    """By reflection, recurrence and the asymptotic series: DLMF 5.15.6, 5.15.5 and 5.15.8."""
    is_reflected = x < 0.5
    start = op.select(is_reflected, 1 - x, x)
    inverse = 1 / (start + _TRIGAMMA_SHIFT)
    series: Real = _BERNOULLI[-1]
    for bernoulli in reversed(_BERNOULLI[:-1]):
        series = series * (inverse * inverse) + bernoulli
    total = inverse * (1 + inverse * (0.5 + inverse * series))
    for step in reversed(range(_TRIGAMMA_SHIFT)):
        total = total + 1 / ((start + step) * (start + step))
    pole = math.pi / op.sinpi(x)
    return op.select(is_reflected, pole * pole - total, total)


def _erfcx(op: _Ops, z: Real, x: Real) -> Real:
    """`2*x*z - 2/sqrt(pi)` cancels for a large x. There it is -2*z times the tail of the fraction of DLMF 7.9.1."""
    inverse_square = 1 / (x * x)
    numerator: Real = 1
    denominator: Real = 1
    for level in range(_ERFCX_FRACTION_LEVELS, 1, -1):
        numerator, denominator = numerator + level / 2 * inverse_square * denominator, numerator
    return op.select(x > _ERFCX_FRACTION_START, -z / x * (denominator / numerator), 2 * x * z - 2 / _SQRT_PI)


def _i1(op: _Ops, z: Real, x: Real) -> Real:
    finite = op.select(abs(x) < _I1_LINEAR_END, 0.5, op.i0(x) - z / x)
    return op.select(op.isinf(z), math.inf, finite)


def _softmax(op: _Ops, own: Real, other: Real) -> Real:
    return op.select(own == other, 0.5, op.sigmoid(own - other))


def _share(op: _Ops, loses: Real, ties: Real) -> Real:
    return op.select(loses, 0, op.select(ties, 0.5, 1))


def _negated_quotient(op: _Ops, z: Real, x: Real, y: Real) -> Real:
    """A remainder is x less a whole multiple of y."""
    return op.rint((z - x) / y)


_MULTIPLY_ADD: tuple[Formula | int, ...] = (lambda op, z, a, b, c: b, lambda op, z, a, b, c: a, 1)

PARTIALS: dict[str, tuple[Formula | int, ...]] = {
    "exp": (lambda op, z, x: z,),
    "exp2": (lambda op, z, x: _LN_2 * z,),
    "exp10": (lambda op, z, x: _LN_10 * z,),
    "expm1": (lambda op, z, x: op.exp(x),),
    "log": (lambda op, z, x: 1 / x,),
    "log2": (lambda op, z, x: 1 / _LN_2 / x,),
    "log10": (lambda op, z, x: 1 / _LN_10 / x,),
    "log1p": (lambda op, z, x: 1 / (1 + x),),
    "pow": (_pow_base, _pow_exponent),
    "sigmoid": (_sigmoid,),
    "sqrt": (lambda op, z, x: 0.5 / abs(z),),
    "rsqrt": (lambda op, z, x: -0.5 * z / x,),
    "cbrt": (lambda op, z, x: 1 / (3 * z * z),),
    "hypot": (lambda op, z, x, y: _cosine(op, x, z), lambda op, z, x, y: _cosine(op, y, z)),
    "sin": (lambda op, z, x: op.cos(x),),
    "cos": (lambda op, z, x: -op.sin(x),),
    "tan": (lambda op, z, x: 1 + z * z,),
    "asin": (lambda op, z, x: op.rsqrt((1 - x) * (1 + x)),),
    "acos": (lambda op, z, x: -op.rsqrt((1 - x) * (1 + x)),),
    "atan": (lambda op, z, x: 1 / (1 + x * x),),
    "atan2": (lambda op, z, y, x: _over_squared_radius(op, x, y), lambda op, z, y, x: -_over_squared_radius(op, y, x)),
    "sinh": (lambda op, z, x: op.cosh(x),),
    "cosh": (lambda op, z, x: op.sinh(x),),
    "tanh": (_tanh,),
    "asinh": (lambda op, z, x: 1 / op.hypot(x, 1),),
    "acosh": (lambda op, z, x: op.rsqrt(x - 1) * op.rsqrt(x + 1),),
    "atanh": (lambda op, z, x: 1 / ((1 - x) * (1 + x)),),
    "erf": (lambda op, z, x: 2 / _SQRT_PI * op.exp(-x * x),),
    "erfc": (lambda op, z, x: -2 / _SQRT_PI * op.exp(-x * x),),
    "lgamma": (lambda op, z, x: op.digamma(x),),
    "tgamma": (lambda op, z, x: z * op.digamma(x),),
    "digamma": (_trigamma,),
    "erfinv": (lambda op, z, x: _SQRT_PI / 2 * op.exp(z * z),),
    "erfcinv": (lambda op, z, x: -_SQRT_PI / 2 * op.exp(z * z),),
    "erfcx": (_erfcx,),
    "ndtr": (lambda op, z, x: 1 / _SQRT_2_PI * op.exp(-0.5 * x * x),),
    "ndtri": (lambda op, z, x: _SQRT_2_PI * op.exp(0.5 * z * z),),
    "log_ndtr": (lambda op, z, x: 2 / _SQRT_2_PI / op.erfcx(-math.sqrt(0.5) * x),),
    "sinpi": (lambda op, z, x: math.pi * op.cospi(x),),
    "cospi": (lambda op, z, x: -math.pi * op.sinpi(x),),
    "logaddexp": (lambda op, z, x, y: _softmax(op, x, y), lambda op, z, x, y: _softmax(op, y, x)),
    "i0": (lambda op, z, x: op.i1(x),),
    "i1": (_i1,),
    "floor": (0,),
    "ceil": (0,),
    "trunc": (0,),
    "round": (0,),
    "rint": (0,),
    "abs": (lambda op, z, x: op.sign(x),),
    "sign": (0,),
    "copysign": (lambda op, z, x, y: op.sign(x) * op.sign(z), 0),
    "ldexp": (lambda op, z, x, n: op.ldexp(1, n), 0),
    "fma": _MULTIPLY_ADD,
    "fmod": (1, _negated_quotient),
    "mod": (1, _negated_quotient),
    "remainder": (1, _negated_quotient),
    "min": (lambda op, z, x, y: _share(op, x > y, x == y), lambda op, z, x, y: _share(op, y > x, x == y)),
    "max": (lambda op, z, x, y: _share(op, x < y, x == y), lambda op, z, x, y: _share(op, y < x, x == y)),
    "fmin": (lambda op, z, x, y: _share(op, x != z, x == y), lambda op, z, x, y: _share(op, y != z, x == y)),
    "fmax": (lambda op, z, x, y: _share(op, x != z, x == y), lambda op, z, x, y: _share(op, y != z, x == y)),
    "add": (1, 1),
    "sub": (1, -1),
    "mul": (lambda op, z, x, y: y, lambda op, z, x, y: x),
    "neg": (-1,),
    "div": (lambda op, z, x, y: 1 / y, lambda op, z, x, y: -z / y),
    "floordiv": (0, 0),
    "select": (0, lambda op, z, c, a, b: op.select(c, 1, 0), lambda op, z, c, a, b: op.select(c, 0, 1)),
    "convert": (1,),
    "muladd": _MULTIPLY_ADD,
    "scale": (lambda op, z, x, n: op.scale(1, n), 0),
    "fraction": (1,),
    "exponent": (0,),
    "significand": (lambda op, z, x: z / x,),
    "log_exponent": (0,),
    "log_significand": (lambda op, z, x: z / x,),
}
"""For each op from floats to a float, but `bitcast`, one entry an argument. One that is never fractional has 0."""

CHOICES = ("select", "min", "max", "fmin", "fmax")
"""The ops that give one of their arguments. Where a slope of theirs is 0, that argument plays no part."""
