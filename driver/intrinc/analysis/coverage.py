"""Which outputs a kernel writes in full and never reads, so that they need not be zeroed first."""

from __future__ import annotations

from collections.abc import Mapping

from intrinc.analysis.forms import Forms
from intrinc.ir.nodes import Block, Buffer, For, Kernel, Store
from intrinc.ir.value import Value
from intrinc.ir.walks import accesses, has_exit, walk


def overwritten_outputs(kernel: Kernel) -> set[Buffer]:
    read = {each.buffer for each in accesses(walk(kernel.body)) if each.is_atomic or not each.writes}
    return _covered(kernel.body, {}, Forms()).intersection(kernel.buffers) - read


def _covered(block: Block, extents: Mapping[Value, Value], forms: Forms) -> set[Buffer]:
    """`extents` has the loops around the block, each of which surely counts from 0 by 1."""
    covered: set[Buffer] = set()
    for node in block:
        if isinstance(node, Store) and _covers(node, extents, forms):
            covered.add(node.buffer)
        elif isinstance(node, For) and _visits_every_index(node):
            covered |= _covered(node.body, {**extents, node.index: node.range.stop}, forms)
    return covered


def _visits_every_index(loop: For) -> bool:
    return loop.range.start.constant == 0 and loop.range.step.constant == 1 and not has_exit(loop)


def _covers(store: Store, extents: Mapping[Value, Value], forms: Forms) -> bool:
    """Each loop must give one index, since any other loop might run no iteration."""
    if len(store.indices) != len(extents) or set(store.indices) != set(extents):
        return False
    dimensions = zip(store.indices, store.buffer.shape, strict=True)
    return all(forms[extents[index]].equals(forms[dimension]) for index, dimension in dimensions)
