"""What the report says of how loops and accesses were scheduled."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from intrinc.ir.nodes import Kernel, Remark
from intrinc.ir.value import Value
from intrinc.schedule.loops import AccessPattern, Pattern


def describe_remarks(kernel: Kernel) -> list[dict[str, Any]]:
    """In the order of the source. What a schedule has made up itself has no place there, and is left out."""
    rows = {
        (each.span.line, each.span.column, each.message): each.kind for each in kernel.remarks if each.span is not None
    }
    return [
        {"kind": kind, "line": line, "column": column, "message": message}
        for (line, column, message), kind in sorted(rows.items())
    ]


def scatter_remarks(patterns: list[AccessPattern], index: Value) -> Iterator[Remark]:
    if index.span is None:
        return
    for access, pattern, stride, _ in patterns:
        if pattern is not Pattern.SCATTERED or access.is_atomic or access.buffer.access == "runtime":
            continue
        if stride is None:
            reason = f"its index does not rise by a constant with `{index.name}`"
        else:
            reason = f"its index moves by {stride} for each `{index.name}`"
        if access.writes:
            yield Remark("scatter", access.node.span, f"the store to `{access.buffer.name}` scatters: {reason}")
        else:
            yield Remark("gather", access.node.span, f"the load of `{access.buffer.name}` gathers: {reason}")
