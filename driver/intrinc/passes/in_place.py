"""Whether an output may be the very same array as an input, in a kernel that is not just elementwise.

It may if every read of the input's element comes before any write of the output's. To find out, the two are made one
buffer. No loop that reads the one and writes the other may then pass a value between its iterations, and within an
iteration, the reads must come first.

    for i in parallel(m):                              Rows are independent.
        total = sum(x[i, j] for j in range(n))         This only reads, and is done before the first write.
        for j in parallel(n):                          Elements are independent.
            y[i, j] = x[i, j] / total                  The read is before the write.
"""

from __future__ import annotations

from dataclasses import replace

from intrinc.ir.builder import Builder
from intrinc.ir.nodes import Block, Buffer, For, If, InPlace, Kernel, Node, Statement
from intrinc.ir.value import Value
from intrinc.ir.walks import accesses, walk
from intrinc.passes.dependence import contended_buffers
from intrinc.passes.manager import Context
from intrinc.passes.transform import Transform, WithFacts


def can_share_memory(kernel: Kernel, pair: InPlace, context: Context) -> bool:
    """Given that the two have the same shape and strides."""
    if pair.input.is_writable or pair.input.type.bits != pair.output.type.bits:
        return False
    with Builder(context.chooser.ops) as builder:
        merge = _Merge(builder, context, kernel, pair)
        merged = merge.transformed()
    with Builder(context.chooser.ops) as builder:
        checker = _Checker(builder, context, merged, pair.output, merge.input_reads)
        checker.transformed()
    return checker.is_safe


class _Merge(Transform):
    def __init__(self, builder: Builder, context: Context, source: Kernel, pair: InPlace) -> None:
        super().__init__(builder, context, source)
        self._pair = pair
        self.input_reads: set[Node] = set()

    def transformed(self) -> Kernel:
        with self.builder.block() as nodes:
            self.body()
        return replace(self.source, body=tuple(nodes))

    def value(self, node: Value) -> Value:
        if node.op != "load" or node.buffer is not self._pair.input:
            return super().value(node)
        read = self.builder.value("load", node.type, self.each(node.args), self._pair.output)
        self.input_reads.add(read)
        return read


class _Checker(WithFacts):
    """Its copy is thrown away. Making it brings the facts that hold at each loop."""

    def __init__(
        self, builder: Builder, context: Context, source: Kernel, shared: Buffer, input_reads: set[Node]
    ) -> None:
        super().__init__(builder, context, source)
        self._shared, self._input_reads = shared, input_reads
        self.is_safe = True

    def _reads(self, node: Node) -> bool:
        return not self._input_reads.isdisjoint(walk((node,)))

    def _writes(self, node: Node) -> bool:
        return any(each.writes and each.buffer is self._shared for each in accesses(walk((node,))))

    def inline(self, block: Block) -> None:
        has_written = False
        for node in block:
            if has_written and self._reads(node):
                self.is_safe = False
            has_written = has_written or self._writes(node)
        super().inline(block)

    def node(self, node: Node) -> None:
        if isinstance(node, Statement) and self._reads(node) and self._writes(node):
            is_independent = isinstance(node, For) and self._shared not in contended_buffers(node, self)
            if not (is_independent or isinstance(node, If)):
                self.is_safe = False
        super().node(node)
