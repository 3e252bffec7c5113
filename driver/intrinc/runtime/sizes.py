"""Finds a kernel's sizes from the shapes of its arguments."""

from __future__ import annotations

from collections.abc import Mapping

from intrinc.artifact.signature import Dimension, Formula, KernelSignature, Parameter
from intrinc.errors import Error
from intrinc.ir.nodes import SIZE_LIMIT
from intrinc.ir.ops import BUILTIN_OPS
from intrinc.ir.types import TYPES

OPS = {op.name: op for op in BUILTIN_OPS}
# Twice as wide as the kernel's arithmetic, so that overflow shows.
_EXACT_BITS = 128
# A size at which a formula that only looks linear at 0 and 1, such as `n * n` or `min(n, 8)`, gives itself away.
_FAR_TRIAL = 1021


def evaluate(formula: Formula, numbers: Mapping[str, int]) -> int:
    """Raises KeyError for a name that is not among `numbers`, and OverflowError if a step does not fit its type."""
    if isinstance(formula, int):
        return formula
    if isinstance(formula, str):
        return numbers[formula]
    args = [evaluate(arg, numbers) for arg in formula.args]
    integer = OPS[formula.op].integer
    exact = integer(_EXACT_BITS, *args) if integer else args[0]  # A conversion has no function.
    if exact != TYPES[formula.type_name].fit(exact):
        raise OverflowError(formula)
    return exact


def extent_of(dimension: Dimension, numbers: Mapping[str, int]) -> int:
    try:
        return evaluate(dimension.formula, numbers)
    except OverflowError:
        raise Error("argument", f"the dimension `{dimension.text}` overflows") from None


def shape_of(buffer: Parameter, numbers: Mapping[str, int]) -> tuple[int, ...]:
    shape = tuple([extent_of(dimension, numbers) for dimension in buffer.shape])
    if shape and min(shape) < 0:
        message = f"`{buffer.name}` would have the shape {shape}"
        raise Error("argument", message, buffer.span, f"it is {buffer.type_text}")
    return shape


def bind_sizes(signature: KernelSignature, shapes: Mapping[str, tuple[int, ...]], known: dict[str, int]) -> None:
    """Add every size to `known`, and check the shapes of the named buffers against them."""
    buffers = [param for param in signature.params if param.name in shapes]
    extents = [pair for buffer in buffers for pair in zip(buffer.shape, shapes[buffer.name], strict=True)]
    for dimension, extent in extents:
        if isinstance(dimension.formula, str):
            known.setdefault(dimension.formula, extent)
    while missing := [size.name for size in signature.sizes if size.name not in known]:
        solutions = ((name, _solve(*pair, name, known)) for name in missing for pair in extents)
        name, solution = next((pair for pair in solutions if pair[1] is not None), (missing[0], None))
        if solution is None:
            message = f"the size `{name}` of `{signature.name}` does not follow from the arguments"
            raise Error("argument", message, help=f"give it by name, as in `{name}=256`")
        known[name] = solution
    for size in signature.sizes:
        if not 0 <= known[size.name] <= SIZE_LIMIT:
            message = f"the size `{size.name}` would be {known[size.name]}"
            raise Error("argument", message, size.span, "a size is from 0 to 2**48")
    for buffer in buffers:
        shape, expected = shapes[buffer.name], shape_of(buffer, known)
        if shape != expected:
            message = f"`{buffer.name}` has shape {shape}, but must have shape {expected}"
            advice = f"it is {buffer.type_text}"
            if signature.sizes:
                advice += ", with " + ", ".join(f"{size.name} = {known[size.name]}" for size in signature.sizes)
            raise Error("argument", message, buffer.span, advice)


def _solve(dimension: Dimension, extent: int, name: str, known: Mapping[str, int]) -> int | None:
    """The size for which a dimension `a * size + b` comes nearest to `extent`. The shape is checked afterwards."""
    try:
        offset, at_one, far_away = (extent_of(dimension, {**known, name: trial}) for trial in (0, 1, _FAR_TRIAL))
    except KeyError:
        return None
    slope = at_one - offset
    if slope == 0 or far_away != offset + _FAR_TRIAL * slope:
        return None
    return (extent - offset) // slope
