"""Dead code elimination: removes whatever cannot affect a kernel's outputs or its status."""

from __future__ import annotations

from collections import defaultdict

from intrinc.ir.nodes import Assign, Block, Check, ExitIf, If, Node, Reduce, Statement, Variable
from intrinc.ir.structure import writes_memory
from intrinc.ir.value import Value
from intrinc.ir.walks import with_blocks

type _Item = Node | Variable


def remove_dead_code(block: Block, *results: Value) -> Block:
    needs: dict[_Item, list[_Item]] = defaultdict(list)
    roots: list[_Item] = list(results)

    def survey(block: Block, parent: Statement | None, loop: Statement | None) -> None:
        for node in block:
            needs[node] += node.args if parent is None else (*node.args, parent)
            match node:
                case Value(op="read"):
                    needs[node].append(node.variable)
                case Value():
                    if writes_memory(node):
                        roots.append(node)
                case Assign():
                    needs[node.variable].append(node)
                case ExitIf():
                    assert loop is not None
                    needs[loop].append(node)
                case Reduce():
                    needs[node.result].append(node)
                case Check() if node.condition.constant:
                    pass
                case _ if not node.blocks:
                    roots.append(node)
            if isinstance(node, Statement):
                for inner in node.blocks:
                    survey(inner, node, loop if isinstance(node, If) else node)

    def sweep(block: Block) -> Block:
        kept = [node for node in block if node in live]
        for position, node in enumerate(kept):
            if isinstance(node, Statement) and node.blocks:
                kept[position] = with_blocks(node, [sweep(inner) for inner in node.blocks])
        return tuple(kept)

    survey(block, None, None)
    live: set[_Item] = set()
    while roots:
        item = roots.pop()
        if item not in live:
            live.add(item)
            roots += needs.get(item, ())
    return sweep(block)
