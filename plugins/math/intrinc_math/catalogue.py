"""The plugin's rules, and how a routine states its grades."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, Literal, TypeAlias

from intrinc.api import Call, Rules, Value, f32, f64

WIDE = (f32, f64)

Grade: TypeAlias = Literal["rough", "short", "usual", "precise"]
"""How long a routine's polynomials are: enough for bf16, for f16, for the default budget, or for 1 ULP."""

Claim: TypeAlias = tuple[int, float]
"""A cost, and an error bound in ULP. The worst input that was found for each is in `measured.json`."""

rules = Rules()


def fuses(call: Call) -> bool:
    return "fma" in call.features or call.portable


def _evidence(call: Call) -> Literal["exhaustive", "sampled"]:
    """Every f32 input is tried with `muladd` fused. Without fusing, the last bits differ and are only sampled."""
    return "exhaustive" if call.result is f32 and len(call.args) == 1 and fuses(call) else "sampled"


def routine(
    op: str, *, needs: tuple[str, ...] = (), suffix: str = "", swept: bool = True, **claims: Claim
) -> Callable[[Callable[..., Value]], Callable[..., Value]]:
    """Adds a rule for each claim, such as `f32_short=(11, 50)`. The routine is also given the `grade`.

    `swept` says that `make record` runs every f32 through it.
    """
    evidence = _evidence if swept else "sampled"

    def register(function: Callable[..., Value]) -> Callable[..., Value]:
        for key, (cost, bound) in claims.items():
            type, grade = key.split("_")
            details: dict[str, Any] = {"max_ulp": bound, "evidence": evidence, "needs": needs}
            name = f"{op}{suffix}" if grade == "usual" else f"{op}{suffix}_{grade}"
            rules.add(op, f32 if type == "f32" else f64, name, cost, expand=partial(function, grade=grade), **details)
        return function

    return register


table_routine = partial(routine, needs=("lookup16", "fma"), suffix="_table16")
"""For machines that read a table of 16 doubles or 32 floats with one instruction."""

special_routine = partial(routine, swept=False)
"""For the special functions, which have no reference that is quick enough for a sweep."""
