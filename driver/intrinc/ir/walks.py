"""Walks over blocks, and what they find: accesses, variables, arrays, tables and functions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from intrinc.ir.nodes import (
    ATOMIC_UPDATES,
    COMPARE_AND_SWAP,
    Access,
    Assign,
    Block,
    Buffer,
    Declare,
    ExitIf,
    For,
    Function,
    If,
    Loop,
    Node,
    Reduce,
    Stage,
    Statement,
    Store,
    Variable,
)
from intrinc.ir.value import Value


def walk(block: Block) -> Iterator[Node]:
    """Every node of `block`, nested ones included, in program order."""
    pending = [iter(block)]
    while pending:
        for node in pending[-1]:
            yield node
            if isinstance(node, Statement) and node.blocks:
                pending += [iter(inner) for inner in reversed(node.blocks)]
                break
        else:
            pending.pop()


def inside(statement: Statement) -> Iterator[Node]:
    """Every node in the statement's blocks."""
    for block in statement.blocks:
        yield from walk(block)


def with_blocks(statement: Statement, blocks: Sequence[Block]) -> Statement:
    """The statement with these blocks in place of its own."""
    match statement:
        case If():
            return replace(statement, then=blocks[0], otherwise=blocks[1])
        case Reduce():
            return replace(statement, test=blocks[0], body=blocks[1])
        case For() | Loop() | Stage():
            return replace(statement, body=blocks[0])
    return statement


def has_exit(node: Node) -> bool:
    """Whether this is a loop that may be left early."""
    return isinstance(node, For | Loop) and any(isinstance(inner, ExitIf) for inner in node.body)


class MemoryAccess(NamedTuple):
    node: Value | Store
    buffer: Buffer
    indices: tuple[Value, ...]

    @property
    def writes(self) -> bool:
        return isinstance(self.node, Store) or self.node.op != "load"

    @property
    def is_atomic(self) -> bool:
        return self.node.adds if isinstance(self.node, Store) else self.writes

    @property
    def operands(self) -> tuple[Value, ...]:
        """What the node takes after its indices."""
        return self.node.args[len(self.indices) :]


def memory_access(node: Node) -> MemoryAccess | None:
    if isinstance(node, Store):
        return MemoryAccess(node, node.buffer, node.indices)
    if isinstance(node, Value) and node.op == "load":
        return MemoryAccess(node, node.buffer, node.args)
    if isinstance(node, Value) and node.op in ATOMIC_UPDATES:
        return MemoryAccess(node, node.buffer, node.args[:-1])
    if isinstance(node, Value) and node.op == COMPARE_AND_SWAP:
        return MemoryAccess(node, node.buffer, node.args[:-2])
    return None


def assigned_variables(block: Block) -> list[Variable]:
    """At any depth, each once, in the order of their first assignments."""
    return list(dict.fromkeys(node.variable for node in walk(block) if isinstance(node, Assign)))


def accesses(nodes: Iterable[Node]) -> list[MemoryAccess]:
    return [access for access in map(memory_access, nodes) if access]


def local_arrays(block: Block) -> list[Buffer]:
    """Those that the block declares at any depth, each once."""
    return list(dict.fromkeys(node.buffer for node in walk(block) if isinstance(node, Declare)))


def written_arrays(block: Block, access: Access) -> list[Buffer]:
    """In scheduled code, which has no declarations: the `local` or `shared` arrays that it needs."""
    written = dict.fromkeys(node.buffer for node in walk(block) if isinstance(node, Store))
    return [buffer for buffer in written if buffer.access == access]


class Referenced(NamedTuple):
    tables: list[Buffer]
    functions: list[Function]
    """Each callee comes before its callers."""


def referenced(*blocks: Block) -> Referenced:
    """The tables and functions that the blocks need."""
    tables: dict[Buffer, None] = {}
    functions: dict[Function, None] = {}

    def visit(block: Block) -> None:
        for node in walk(block):
            attr = node.attr if isinstance(node, Value) else None
            if isinstance(attr, Buffer) and attr.access == "table":
                tables[attr] = None
            elif isinstance(attr, Function) and attr not in functions:
                visit(attr.body)
                functions[attr] = None

    for block in blocks:
        visit(block)
    return Referenced(list(tables), list(functions))
