"""Metal's built-in functions that are defined for every argument. A rule's `code` is the function to call."""

from __future__ import annotations

from intrinc.api import INTEGERS, Rules, add_basics, f16, f32

rules = Rules(target="metal")
add_basics(rules, [f32])

rules.add("convert", f16, "float", 1, when=lambda call: call.result is f32)
rules.add("convert", f32, "half", 1, when=lambda call: call.result is f16)
for _name in ("min", "max", "clz", "popcount"):
    rules.add(_name, INTEGERS, f"metal::{_name}", 1, code=f"metal::{_name}")

for _name, _function in (("abs", "fabs"), ("copysign", "copysign"), ("fma", "fma")):
    rules.add(_name, f32, f"precise::{_function}", 1, code=f"metal::precise::{_function}")
