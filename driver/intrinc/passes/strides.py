"""Lets a kernel use views where they lie. Each buffer's strides become sizes, and each access gets one linear index.

for i, j in parallel(m, n):        for i, j in parallel(m, n):
    y[i, j] = x[i, j]                  y[i * y_stride + j] = x[i * x_stride + j]
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from intrinc.ir.builder import Builder
from intrinc.ir.layout import Names
from intrinc.ir.nodes import Buffer, Kernel, Store
from intrinc.ir.types import i64
from intrinc.ir.value import Value, const
from intrinc.ir.walks import memory_access
from intrinc.passes.manager import Context
from intrinc.passes.transform import Transform

type Strides = Mapping[Buffer, tuple[Value, ...]]


def make_strides(kernel: Kernel, last_strides: Sequence[int | None]) -> Strides:
    """In elements. Each is a new size, unless it is a last one that is given."""
    names = Names(str(each.name) for each in (*kernel.params, *kernel.sizes))
    strides = {}
    for buffer, last in zip(kernel.buffers, last_strides, strict=True):
        axes = range(len(buffer.shape))
        own = [Value("param", i64, name=names.of((buffer, axis), f"{buffer.name}_stride")) for axis in axes]
        if own and last is not None:
            own[-1] = const(last, i64)
        strides[buffer] = tuple(own)
    return strides


def apply_strides(kernel: Kernel, strides: Strides, context: Context) -> Kernel:
    """Its indices must be safe already, since they can no longer be compared with the dimensions."""
    with Builder(context.chooser.ops) as builder:
        strided = _Linearise(builder, context, kernel, strides).transformed()
    added = [stride for own in strides.values() for stride in own if stride.op == "param"]
    return replace(strided, sizes=(*kernel.sizes, *added))


class _Linearise(Transform):
    def __init__(self, builder: Builder, context: Context, source: Kernel, strides: Strides) -> None:
        super().__init__(builder, context, source)
        self._strides = strides

    def value(self, node: Value) -> Value:
        access = memory_access(node)
        if access and access.buffer in self._strides:
            return self.redirected(access, self._offset(access.buffer, access.indices))
        return super().value(node)

    def store(self, node: Store) -> None:
        if node.buffer not in self._strides:
            return super().store(node)
        offset = self._offset(node.buffer, node.indices)
        return self.builder.add(replace(node, indices=(offset,), value=self[node.value]))

    def _offset(self, buffer: Buffer, indices: tuple[Value, ...]) -> Value:
        offset = const(0, i64)
        for index, stride in zip(indices, self._strides[buffer], strict=True):
            offset += self[index].to(i64) * stride
        return offset
