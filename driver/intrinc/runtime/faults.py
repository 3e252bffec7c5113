"""Turns the status that a kernel gives into an error."""

from __future__ import annotations

from collections.abc import Mapping

from intrinc.artifact.signature import KernelSignature, span_of
from intrinc.artifact.status import IndexFault
from intrinc.errors import Error
from intrinc.runtime.sizes import extent_of


def fault_error(signature: KernelSignature, outcome: int | IndexFault, numbers: Mapping[str, int]) -> Error:
    """`numbers` has the sizes and the integer scalars of the call."""
    fault = signature.fault(outcome.status if isinstance(outcome, IndexFault) else outcome)
    message = fault.message
    if isinstance(outcome, IndexFault) and fault.extent is not None:
        limit = fault.extent.text
        if not isinstance(fault.extent.formula, int):
            limit += f" = {extent_of(fault.extent, numbers)}"
        subject, _, _ = fault.message.partition(": ")
        message = f"{subject}: index {outcome.value} must be at least 0 and below {limit}"
        if outcome.value < 0:
            message += ", since a negative index does not wrap"
    return Error("fault", f"`{signature.name}` stopped: {message}", span_of(fault.place))
