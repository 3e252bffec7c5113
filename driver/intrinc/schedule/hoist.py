"""Loop-invariant code motion for integer arithmetic, so that more nests are perfect and more extents known outside.

    for i in parallel(m):             last = n - 1
        last = n - 1                  for i in parallel(m):
        for j in parallel(last):          for j in parallel(last):

No integer operation can fail, so it is safe even if the loop never runs. Floats and loads are left to the back end.
"""

from __future__ import annotations

from dataclasses import replace

from intrinc.ir.nodes import Block, For, Node, Program, Reduce, Statement, with_blocks
from intrinc.ir.structure import is_pure
from intrinc.ir.value import Value
from intrinc.passes.manager import Context


def hoist_invariants(program: Program, context: Context) -> Program:
    return replace(program, kernels=tuple(replace(kernel, body=_hoisted(kernel.body)) for kernel in program.kernels))


def _hoisted(block: Block) -> Block:
    nodes: list[Node] = []
    for node in block:
        if isinstance(node, Statement) and node.blocks:
            blocks = [_hoisted(inner) for inner in node.blocks]
            if isinstance(node, For | Reduce):
                blocks = [_without_invariants(inner, node.index, nodes) for inner in blocks]
            node = with_blocks(node, blocks)
        nodes.append(node)
    return tuple(nodes)


def _without_invariants(body: Block, index: Value, before_loop: list[Node]) -> Block:
    varying: set[Node] = {index}
    kept = []
    for node in body:
        if isinstance(node, Value) and is_pure(node) and node.type.is_integer and varying.isdisjoint(node.args):
            before_loop.append(node)
        else:
            varying.add(node.result if isinstance(node, Reduce) else node)
            kept.append(node)
    return tuple(kept)
