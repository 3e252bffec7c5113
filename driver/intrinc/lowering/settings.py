"""The options that decide which rules are chosen."""

from __future__ import annotations

from dataclasses import dataclass

from intrinc.errors import Error
from intrinc.ir.nodes import Function
from intrinc.ir.ops import Op
from intrinc.ir.types import Type
from intrinc.machine import Machine

MATH_MODES = ("auto", "vendor", "portable")
CORRECTLY_ROUNDED = 0.5
_DEFAULT_BUDGET = 4.0
DEFAULT_BUDGET_16_BIT = 0.51


@dataclass(frozen=True)
class Settings:
    target: str
    machine: Machine
    max_ulp: float | None = None
    math: str = "auto"
    fp_contract: bool = True

    def __post_init__(self) -> None:
        if self.math not in MATH_MODES:
            raise Error("option", f"unknown math mode {self.math!r}", help=f"choose one of {', '.join(MATH_MODES)}")
        if self.max_ulp is not None and not (isinstance(self.max_ulp, int | float) and self.max_ulp >= 0):
            raise Error("option", f"the budget must be a number of ULP, not {self.max_ulp!r}")

    @property
    def arch(self) -> str:
        return self.machine.arch

    @property
    def features(self) -> frozenset[str]:
        return self.machine.features

    @property
    def fuses(self) -> bool:
        """Whether `muladd` rounds once."""
        return "fma" in self.features or self.math == "portable"

    def asked_budget(self, op: Op, type: Type) -> float | None:
        """The budget that `--max-ulp` sets for a call that has none of its own."""
        return self._asked_for(type) if op.accuracy == "budget" else None

    def budget_of(self, intrinsic: Function) -> float:
        assert intrinsic.contract
        budgets = (intrinsic.contract.max_ulp, self._asked_for(intrinsic.type))
        return next((each for each in budgets if each is not None), _default_for(intrinsic.type))

    def _asked_for(self, type: Type) -> float | None:
        if self.max_ulp is None:
            return None
        return self.max_ulp if type.bits > 16 or self.max_ulp < DEFAULT_BUDGET_16_BIT else None


def default_budget(op: Op, type: Type) -> float:
    return _default_for(type) if op.accuracy == "budget" else CORRECTLY_ROUNDED


def _default_for(type: Type) -> float:
    return _DEFAULT_BUDGET if type.bits > 16 else DEFAULT_BUDGET_16_BIT
