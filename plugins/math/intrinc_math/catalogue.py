"""The plugin's rules, and how a routine states its claims."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

from intrinc.api import Call, Rules, Type, Value, f32, f64

WIDE = (f32, f64)

type Grade = Literal["rough", "short", "usual", "precise"]
"""How long a routine's polynomials are: enough for bf16, for f16, for the default budget, or for 1 ULP."""


# The precise routines need true fused multiply-adds, and without the instruction each takes dozens.
_SOFT_FMA_SLOWDOWN = 8

rules = Rules()


def fuses(call: Call) -> bool:
    return "fma" in call.features or call.portable


class Claim(NamedTuple):
    """What a routine promises at one type and grade. `measured.json` has the figures that each bound rests on."""

    type: Type
    grade: Grade
    cost: int
    max_ulp: float
    unfused_ulp: float | None = None
    """The bound where `muladd` rounds twice, if that is larger."""
    cost_beside: Mapping[str, int] = MappingProxyType({})
    """The cost where one of these ops is applied to the same arguments, and shares the work."""

    def bound(self, call: Call) -> float:
        return self.max_ulp if self.unfused_ulp is None or fuses(call) else self.unfused_ulp

    def cost_of(self, call: Call) -> float:
        if sharers := call.companions & self.cost_beside.keys():
            return min(self.cost_beside[name] for name in sharers)
        is_emulated = self.grade == "precise" and "fma" not in call.features and not call.portable
        return self.cost * _SOFT_FMA_SLOWDOWN if is_emulated else self.cost


class Variant(NamedTuple):
    """The machines or arguments that a routine is for, and how its rules' names show that."""

    suffix: str = ""
    needs: tuple[str, ...] = ()
    when: Callable[[Call], bool] | None = None
    works_in: tuple[Type, ...] = ()
    domain: Mapping[int, tuple[float, float]] = MappingProxyType({})


ANYWHERE = Variant()
UNFUSED = Variant("_unfused", when=lambda call: not fuses(call), works_in=(f64,))
SCALING = Variant("_scaled", ("scale",))
"""One instruction multiplies by a power of two, and overflows or underflows as it should."""
TABLE16 = Variant("_table16", ("lookup16", "fma"))
"""One instruction reads a table of 16 doubles or 32 floats."""
TABLE32 = TABLE16._replace(suffix="_table32")
TABLE8 = Variant("_table8", ("lookup8", "fma"))
"""One instruction reads a table of 8 floats."""
GATHERING = Variant("_gathered", ("gather", "fma"))
"""Each lane can read its own entry of a table in memory, for about the cost of a load."""


def _evidence(call: Call) -> Literal["exhaustive", "derived"]:
    """Every f32 input is tried with `muladd` fused."""
    return "exhaustive" if call.result is f32 and len(call.args) == 1 and fuses(call) else "derived"


def routine[Routine: Callable[..., Value]](
    op: str, *claims: Claim, on: Variant = ANYWHERE, is_swept: bool = True, **settings: Any
) -> Callable[[Routine], Routine]:
    """Adds a rule for each claim. The routine is given the claim's `grade`, and the `settings`.

    `is_swept` says that `make record` runs every f32 through it.
    """

    def register(function: Routine) -> Routine:
        for claim in claims:
            name = f"{op}{on.suffix}" if claim.grade == "usual" else f"{op}{on.suffix}_{claim.grade}"
            rules.add(
                op,
                claim.type,
                name,
                claim.cost_of,
                expand=partial(function, grade=claim.grade, **settings),
                max_ulp=claim.bound,
                evidence=_evidence if is_swept and not on.domain else "derived",
                needs=on.needs,
                when=on.when,
                works_in=on.works_in,
                domain=dict(on.domain),
            )
        return function

    return register


def family[Routine: Callable[..., Value]](
    ops: Sequence[str], *claims: Claim, **options: Any
) -> Callable[[Routine], Routine]:
    """As `routine`, for one that serves each of `ops`, and is told which as `name`."""

    def register(function: Routine) -> Routine:
        for op in ops:
            routine(op, *claims, name=op, **options)(function)
        return function

    return register


special_routine = partial(routine, is_swept=False)
"""For the special functions, which have no reference that is quick enough for a sweep."""
