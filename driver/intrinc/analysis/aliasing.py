"""Which outputs of a kernel may be the very same array as an input."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable

from intrinc.ir.builder import identity
from intrinc.ir.nodes import Block, Buffer, For, If, InPlace, Kernel, Loop, Statement
from intrinc.ir.value import Value
from intrinc.ir.walks import accesses, memory_access, walk


def in_place_pairs(kernel: Kernel) -> dict[InPlace, bool]:
    """The pairs that one loop touches only at its own index.

    Each maps to whether the input is always read before the output is written, so that they can be one array as is.
    """
    pairs = _pairs(kernel, kernel.body)
    busy = [node for node in kernel.body if accesses(walk((node,)))]
    if len(busy) == 1 and isinstance(busy[0], If):
        # Just one arm runs, so each may have loops of its own.
        then, otherwise = (_pairs(kernel, arm) for arm in busy[0].blocks)
        pairs |= {pair: then[pair] and otherwise[pair] for pair in then if pair in otherwise}
    return pairs


def _pairs(kernel: Kernel, block: Block) -> dict[InPlace, bool]:
    places: dict[Buffer, set[Hashable]] = defaultdict(set)
    """The indices that each buffer is accessed at. None stands for any that are not all loops' own."""
    loop_indices: set[Value] = set()
    revisited: set[Buffer] = set()
    first_write: dict[Buffer, int] = {}
    last_read: dict[Buffer, int] = {}
    for position, node in enumerate(walk(block)):
        if isinstance(node, For):
            loop_indices.add(node.index)
        if isinstance(node, For | Loop):
            revisited |= _same_in_each_iteration(node)
        if access := memory_access(node):
            is_own = loop_indices.issuperset(access.indices)
            places[access.buffer].add(tuple(map(identity, access.indices)) if is_own else None)
            if access.writes:
                first_write.setdefault(access.buffer, position)
            else:
                last_read[access.buffer] = position

    pairs = {}
    for output in kernel.buffers:
        if not output.is_writable or len(places[output]) != 1 or None in places[output]:
            continue
        for input in kernel.buffers:
            if not input.is_writable and input.type.bits == output.type.bits and places[input] == places[output]:
                is_read_first = last_read[input] < first_write.get(output, 0)
                pairs[InPlace(output, input)] = is_read_first and output not in revisited
    return pairs


def _same_in_each_iteration(loop: Statement) -> set[Buffer]:
    own = {loop.index} if isinstance(loop, For) else set()
    return {access.buffer for access in accesses(walk(loop.blocks[0])) if own.isdisjoint(access.indices)}
