"""Loop versioning for indices that are worked out in 32 bits.

`x[i32(i)]` is contiguous only while `i` fits. So the kernel gets a copy for sizes that do, in which `simplify` can
prove that nothing wraps.

    for i in parallel(n):        if unlikely(not n <= LIMIT):
        y[i] = x[i32(i)]             for i in parallel(n): ...
                                 else:
                                     for i in parallel(n): ...
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cached_property, reduce
from itertools import islice

from intrinc.ir.builder import Builder
from intrinc.ir.nodes import If, Kernel, Program
from intrinc.ir.rewrite import Rewriter
from intrinc.ir.structure import is_pure
from intrinc.ir.types import boolean, i32, i64
from intrinc.ir.value import Value, const
from intrinc.ir.walks import accesses, walk
from intrinc.lowering.formula import op
from intrinc.passes.manager import Context
from intrinc.passes.simplify import Simplify
from intrinc.passes.transform import Transform

# With room for the offsets of a stencil.
_LIMIT = i32.max - (1 << 16)
_MOST_PARTS = 64


class VersionNarrowIndices(Transform):
    @classmethod
    def run(cls, program: Program, context: Context) -> Program:
        # A lowered file has its versions already.
        return program if program.lowered else super().run(program, context)

    @cached_property
    def _narrow(self) -> list[Value]:
        """The 32-bit values that go into indices."""
        indices = (index for access in accesses(walk(self.source.body)) for index in access.indices)
        return [part for part in _parts(*indices) if part.type.bits == 32]

    def applies(self) -> bool:
        if not any(part.op == "convert" and part.args[0].type.bits == 64 for part in self._narrow):
            return False
        with self.builder.block():
            return self._wrapping_indices(self._sizes_are_small()) < self._wrapping_indices(const(True, boolean))

    def body(self) -> None:
        are_large = op.unlikely(~self._sizes_are_small())
        slow = _Unremarked(self.builder).rewritten(self.source.body)
        self.builder.add(If(are_large, slow, self.rewritten(self.source.body)))
        span = next((part.span for part in self._narrow if part.op == "convert"), None)
        self.remark("version", span, "indices in 32 bits can wrap, so sizes near 2**31 or above get a slower copy")

    def _sizes_are_small(self) -> Value:
        shapes = [list(map(self.builder.rebuild, buffer.shape)) for buffer in self.source.buffers]
        counts = [math.prod(shape, start=const(1, i64)) for shape in shapes]
        dimensions = [dimension for shape in shapes for dimension in shape]
        offsets = [part.to(i64) for part in self._narrow if part.op == "param"]
        conditions = [size <= _LIMIT for size in (*self.source.sizes, *dimensions, *counts)]
        for offset in offsets:
            conditions += [offset >= -_LIMIT, *(size + offset <= _LIMIT for size in self.source.sizes)]
        return reduce(op.bitwise_and, dict.fromkeys(conditions), const(True, boolean))

    def _wrapping_indices(self, assumption: Value) -> int:
        probe = _Probe(self.builder, self.context, self.source)
        with self.builder.block():
            probe.learn_from_signature()
            probe.facts.assume(assumption)
            probe.inline(self.source.body)
        return probe.wrapping


class _Unremarked(Rewriter):
    """A copy whose loops have no place in the source, so that the report speaks only of the loops that usually run."""

    def bind(self, bound: Value) -> Value:
        copy = super().bind(bound)
        copy.span = None
        return copy


class _Probe(Simplify):
    """Counts the indices that stay narrow."""

    def __init__(self, builder: Builder, context: Context, source: Kernel) -> None:
        super().__init__(builder, context, source)
        self.wrapping = 0

    def index(self, index: Value) -> Value:
        simplified = super().index(index)
        if _stays_narrow(simplified):
            self.wrapping += 1
        return simplified


def _stays_narrow(index: Value) -> bool:
    return any(part.type.bits == 32 and part.args for part in islice(_parts(index), _MOST_PARTS))


def _parts(*indices: Value) -> Iterator[Value]:
    """The integer arithmetic that the indices are made of, down to loads and calls."""
    found = list(dict.fromkeys(indices))
    seen = set(found)
    for part in found:
        yield part
        if is_pure(part):
            fresh = dict.fromkeys(arg for arg in part.args if arg not in seen and arg.type.is_integer)
            seen.update(fresh)
            found += fresh
