"""A target's output, with all that it takes to call it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from intrinc.artifact.signature import KernelSignature


@dataclass(frozen=True)
class Output:
    content: str | bytes
    kernels: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """For each kernel, what the report says of it: `symbol`, `schedule`, `remarks`, and on a GPU, `launches`."""
    notes: Sequence[str] = ()
    unresolved: Sequence[str] = ()
    """Symbols that the output uses, and that whoever links it must define."""
    link_data: Mapping[str, Any] = field(default_factory=dict)
    """JSON data that the target's `link` needs, and that the report does not show."""


@dataclass(frozen=True)
class Artifact:
    """It holds no IR, so it can be stored, and run again without compiling."""

    arch: str
    output: Output
    signatures: tuple[KernelSignature, ...]
