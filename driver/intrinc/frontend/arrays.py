"""The sizes of local arrays. They may be formulas of a kernel's sizes, which must be fixed before it is compiled."""

from __future__ import annotations

from collections.abc import Iterator

from intrinc.errors import Diagnostic
from intrinc.frontend import limits
from intrinc.ir.nodes import Buffer, Kernel
from intrinc.ir.structure import is_pure
from intrinc.ir.value import Value
from intrinc.ir.walks import local_arrays


def _unknowns(array: Buffer) -> list[Value]:
    """What its dimensions are worked out from, beside constants."""
    parts, seen = list(array.shape), set(array.shape)
    for part in filter(is_pure, parts):
        parts += [arg for arg in dict.fromkeys(part.args) if arg not in seen]
        seen.update(part.args)
    return [part for part in parts if part.op != "const" and not (part.args and is_pure(part))]


def sizes_to_fix(kernel: Kernel) -> set[str]:
    """The names of the sizes that the kernel's local arrays need."""
    unknowns = {unknown for array in local_arrays(kernel.body) for unknown in _unknowns(array)}
    return {str(size.name) for size in unknowns.intersection(kernel.sizes)}


def array_problems(kernel: Kernel, is_lowered: bool) -> Iterator[Diagnostic]:
    # A lowered kernel may have two versions of its body.
    total, limit = 0, limits.LOCAL_ARRAY_BYTES * (2 if is_lowered else 1)
    for array in local_arrays(kernel.body):
        if any(dimension.constant is None for dimension in array.shape):
            yield _not_fixed(array, kernel)
            continue
        total += array.length * array.type.bytes
        if total > limit:
            message = f"with `{array.name}`, the local arrays of `{kernel.name}` take {total:,} bytes"
            advice = f"the limit is {limit:,}: pass a larger array as an `out[...]` parameter"
            yield Diagnostic("limit", message, array.span, advice)
            return


def _not_fixed(array: Buffer, kernel: Kernel) -> Diagnostic:
    unknowns = _unknowns(array)
    advice = "a dimension is a number, or integer arithmetic on the sizes of the kernel's buffers"
    if unknowns and set(unknowns) <= set(kernel.sizes):
        name = unknowns[0].name
        advice = f'fix it with `--size {name}=64` or `sizes={{"{name}": 64}}`'
    return Diagnostic("not-constant", f"the size of the local array `{array.name}` is not fixed", array.span, advice)
