"""Metal's built-in functions. The `code` of a native rule is the name of the function to call."""

from __future__ import annotations

from intrinc.api import INTEGERS, Rules, add_basics, f16, f32
from intrinc_metal.special_values import NAMESPACE, WRAPPERS

rules = Rules(target="metal")
add_basics(rules, [f32])

rules.add("convert", f16, "float", 1, when=lambda call: call.result is f32)
rules.add("convert", f32, "half", 1, when=lambda call: call.result is f16)
for _name in ("min", "max", "clz", "popcount"):
    rules.add(_name, INTEGERS, f"metal::{_name}", 1, code=f"metal::{_name}")


def _builtin(op: str, cost: float, function: str | None = None, **claim: object) -> None:
    # A bare `exp` would be the fast one, whatever the pragmas say.
    name = f"precise::{function or op}"
    code = f"{NAMESPACE}::{op}" if op in WRAPPERS else f"metal::{name}"
    rules.add(op, f32, name, cost, code=code, **claim)


for _name in ("floor", "ceil", "trunc", "round", "rint", "copysign", "fma", "sqrt"):
    _builtin(_name, 1)
_builtin("abs", 1, "fabs")
_builtin("fmod", 20)

# The bounds of the Metal Shading Language Specification, chapter 8, for the precise variants.
_BOUNDS = {
    "rsqrt": 0.5, "exp": 4, "exp2": 4, "exp10": 4, "log": 4, "log2": 4, "log10": 4, "sin": 4, "cos": 4, "asin": 4,
    "acos": 4, "sinh": 4, "cosh": 4, "asinh": 4, "acosh": 4, "atan": 5, "atanh": 5, "tanh": 5, "tan": 6, "atan2": 6,
    "pow": 16,
}  # fmt: skip
for _name, _bound in _BOUNDS.items():
    _builtin(_name, 5, max_ulp=_bound, evidence="vendor", vendor=True, bundled=True)
