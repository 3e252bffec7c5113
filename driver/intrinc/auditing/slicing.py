"""Finds the parallel loops of which only some iterations need run, when only some elements are wanted."""

from __future__ import annotations

from intrinc.ir.nodes import RUNNING_SUM, Block, Buffer, For, Loop, Statement
from intrinc.ir.value import Value
from intrinc.ir.walks import accesses, inside, walk


def separable_loops(block: Block, read_later: frozenset[Buffer] = frozenset()) -> set[For]:
    """The parallel loops in which an iteration matters to nothing but the elements that it stores."""
    found: set[For] = set()
    for node in reversed(block):
        read = {access.buffer for access in accesses(walk((node,))) if not access.writes or access.is_atomic}
        if isinstance(node, For) and node.parallel and not _is_scan(node):
            stores = [access for access in accesses(inside(node)) if access.writes]
            if not any(store.is_atomic or store.buffer in read_later for store in stores):
                found.add(node)
        if isinstance(node, Statement):
            repeats = isinstance(node, Loop) or (isinstance(node, For) and not node.parallel)
            for inner in node.blocks:
                found |= separable_loops(inner, read_later | read if repeats else read_later)
        read_later |= read
    return found


def _is_scan(loop: For) -> bool:
    return any(isinstance(node, Value) and node.op == RUNNING_SUM for node in loop.body)
