"""The special functions of f32 within 1 ULP, on targets that have f64."""

from __future__ import annotations

from functools import partial

from intrinc.api import BUILTIN_OPS, Value, Via, f32, f64, op
from intrinc_math.catalogue import rules


def in_f64(name: str, *args: Value, max_ulp: float) -> Value:
    """The f64 routine, rounded to f32."""
    result: Value = getattr(op, name)(*(arg.to(f64) for arg in args), max_ulp=max_ulp)
    return result.to(f32)


for _name in (each.name for each in BUILTIN_OPS if each.family == "special"):
    _via = Via(_name, f64, 2.0 ** (f32.precision - f64.precision))
    rules.add(_name, f32, "in_f64", 10, expand=partial(in_f64, _name), max_ulp=0.5, via=_via)
