"""Wrappers that give Metal's `precise::` functions their special values.

The Metal Shading Language Specification bounds their errors (chapter 8), but does not say what they give for zeros,
infinities and NaNs, outside their domains, or on overflow. Each wrapper returns those results itself.
"""

from __future__ import annotations

import math
import re
import textwrap

from intrinc.api import f32
from intrinc.api.codegen import print_number

NAMESPACE = "Guarded"
"""No name of the user's is written with a capital first."""


def _literal(number: float) -> str:
    return f"{print_number(f32.fit(number), f32)}f"


def _last_float_below(limit: float) -> str:
    spacing = 2.0 ** (math.ceil(math.log2(limit)) - f32.precision)
    return _literal((math.ceil(limit / spacing) - 1) * spacing)


_OVERFLOW = 2.0 ** (f32.max_exponent + 1)
_LARGEST, _LARGEST_FOR_SINH = _last_float_below(_OVERFLOW), _last_float_below(math.asinh(_OVERFLOW))
_PI, _HALF_PI = _literal(math.pi), _literal(math.pi / 2)
_SIZE, _SIGNED_ZERO = "metal::precise::fabs(x)", "metal::precise::copysign(0.0f, x)"
_BUILTIN = "metal::precise::{name}(x)"


def _signed(magnitude: str) -> str:
    return f"metal::precise::copysign({magnitude}, x)"


# For each function, conditions and their results. The first that holds decides; where none does, the result is NaN.
_Cases = dict[str, str]
_ROUNDING: _Cases = {
    "x == 0.0f": _SIGNED_ZERO,
    f"{_SIZE} < INFINITY": _signed(_BUILTIN),
    f"{_SIZE} == INFINITY": "x",
}
_LOGARITHM: _Cases = {"x == 0.0f": "-INFINITY", "x == 1.0f": "0.0f", "x == INFINITY": "x", "x > 0.0f": _BUILTIN}


def _exponential(base: float) -> _Cases:
    largest = _last_float_below(math.log2(_OVERFLOW) / math.log2(base))
    return {"x == 0.0f": "1.0f", "x == -INFINITY": "0.0f", f"x > {largest}": "INFINITY", f"x <= {largest}": _BUILTIN}


def _odd(up_to: str, beyond: str | None = None) -> _Cases:
    """An odd function that Metal computes for 0 < |x| <= `up_to`, and whose magnitude is `beyond` past that."""
    inside = {"x == 0.0f": _SIGNED_ZERO, f"{_SIZE} <= {up_to}": _BUILTIN}
    return inside | {f"{_SIZE} > {up_to}": _signed(beyond)} if beyond else inside


_UNARY: dict[str, _Cases] = {
    **dict.fromkeys(["floor", "ceil", "trunc", "round", "rint"], _ROUNDING),
    **dict.fromkeys(["log", "log2", "log10"], _LOGARITHM),
    "sqrt": {"x == 0.0f": _SIGNED_ZERO, "x == INFINITY": "x", "x > 0.0f": _BUILTIN},
    "rsqrt": {"x == 0.0f": _signed("INFINITY"), "x == INFINITY": "0.0f", "x > 0.0f": _BUILTIN},
    "exp": _exponential(math.e),
    "exp2": _exponential(2),
    "exp10": _exponential(10),
    "sin": _odd(up_to=_LARGEST),
    "cos": {"x == 0.0f": "1.0f", f"{_SIZE} < INFINITY": _BUILTIN},
    "tan": _odd(up_to=_LARGEST),
    "asin": _odd(up_to="1.0f"),
    "acos": {"x == 0.0f": _HALF_PI, "x == 1.0f": "0.0f", f"{_SIZE} <= 1.0f": _BUILTIN},
    "atan": _odd(up_to=_LARGEST, beyond=_HALF_PI),
    "sinh": _odd(up_to=_LARGEST_FOR_SINH, beyond="INFINITY"),
    "cosh": {
        "x == 0.0f": "1.0f",
        f"{_SIZE} <= {_LARGEST_FOR_SINH}": _BUILTIN,
        f"{_SIZE} > {_LARGEST_FOR_SINH}": "INFINITY",
    },
    "tanh": _odd(up_to=_LARGEST, beyond="1.0f"),
    "asinh": _odd(up_to=_LARGEST, beyond="INFINITY"),
    "acosh": {"x == 1.0f": "0.0f", "x == INFINITY": "x", "x > 1.0f": _BUILTIN},
    "atanh": {f"{_SIZE} == 1.0f": _signed("INFINITY"), **_odd(up_to="1.0f")},
}


def _unary(name: str, cases: _Cases) -> str:
    returns = [f"    if ({condition}) return {result.format(name=name)};" for condition, result in cases.items()]
    return "\n".join([f"static float {name}(float x) {{", *returns, "    return NAN;", "}"])


_FMOD = """
    static float fmod(float x, float y) {
        const float size = metal::precise::fabs(x);
        if (size < metal::precise::fabs(y)) return x;
        if (!(size < INFINITY) || y == 0.0f || y != y) return NAN;
        return metal::precise::copysign(metal::precise::fmod(x, y), x);
    }"""
_ATAN2 = f"""
    static float atan2(float y, float x) {{
        if (x != x || y != y) return NAN;
        const float rise = metal::precise::fabs(y), run = metal::precise::fabs(x);
        const bool is_left = metal::precise::copysign(1.0f, x) < 0.0f;
        float angle;
        if (rise == INFINITY && run == INFINITY) angle = (is_left ? 1.5f : 0.5f) * {_HALF_PI};
        else if (rise == 0.0f || run == INFINITY) angle = is_left ? {_PI} : 0.0f;
        else if (run == 0.0f || rise == INFINITY) angle = {_HALF_PI};
        else angle = metal::precise::atan2(rise, x);
        return metal::precise::copysign(angle, y);
    }}"""
_POW = f"""
    static float pow(float x, float y) {{
        if (y == 0.0f || x == 1.0f) return 1.0f;
        const bool is_whole = {NAMESPACE}::trunc(y) == y;
        const bool is_odd = is_whole && {NAMESPACE}::trunc(0.5f * y) != 0.5f * y;
        if (x != x || y != y || (x < 0.0f && x > -INFINITY && !is_whole)) return NAN;
        const float size = metal::precise::fabs(x), exponent = y * {NAMESPACE}::log2(size);
        float result;
        if (size == 1.0f) result = 1.0f;
        else if (exponent > 128.001f) result = INFINITY;
        else if (exponent < -151.0f) result = 0.0f;
        else result = metal::precise::pow(size, y);
        // The exponent is too rough to tell just where overflow begins. There, any result but a huge one means it has.
        if (exponent > 127.999f && !(result > 1e38f)) result = INFINITY;
        return is_odd ? metal::precise::copysign(result, x) : result;
    }}"""

WRAPPERS = {name: _unary(name, cases) for name, cases in _UNARY.items()}
"""The source of each. One may call those of one argument."""
WRAPPERS |= {
    name: textwrap.dedent(text).strip() for name, text in {"fmod": _FMOD, "atan2": _ATAN2, "pow": _POW}.items()
}


def wrappers_for(source: str) -> list[str]:
    """The definitions that `source` needs before it."""
    called = _calls_in(source)
    called |= {inner for name in called for inner in _calls_in(WRAPPERS[name])}
    if not called:
        return []
    opening = f"// Metal promises no special values of its functions, so these supply them.\nnamespace {NAMESPACE} {{"
    return [opening, *(text for name, text in WRAPPERS.items() if name in called), "}"]


def _calls_in(source: str) -> set[str]:
    return set(re.findall(rf"\b{NAMESPACE}::(\w+)", source))
