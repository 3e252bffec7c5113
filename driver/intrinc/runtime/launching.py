"""What every way of launching a GPU kernel shares."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from intrinc.artifact.describe import formula_of
from intrinc.ir.types import Number, Type
from intrinc.runtime.sizes import evaluate
from intrinc.schedule.gpu import GpuKernel, Launch


def planned_grid(kernel: GpuKernel, launch: Launch, arguments: Sequence[Any]) -> int:
    numbers = {str(param.name): given for param, given in zip(kernel.params, arguments, strict=False)}
    return evaluate(formula_of(launch.groups), numbers)


def argument_bytes(number: Number, type: Type) -> bytes:
    return type.to_bits(number).to_bytes(type.bytes, "little")
