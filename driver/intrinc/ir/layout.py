"""What any writer of readable source needs: distinct names, and which values to write inside their one use."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable

from intrinc.ir.nodes import Assign, Block, Reduce, Statement
from intrinc.ir.structure import writes_memory
from intrinc.ir.value import Value
from intrinc.ir.walks import walk

_MOST_OPERATIONS_A_LINE = 7


class Names:
    """Gives each thing a name of its own, as near to the one it asks for as it can."""

    def __init__(self, reserved: Iterable[str] = (), spell: Callable[[str], str] = str) -> None:
        self._taken = set(reserved)
        self._spell = spell
        self._given: dict[Hashable, str] = {}
        self._suffixes: Counter[str] = Counter()

    def of(self, thing: Hashable, wish: str | None = None) -> str:
        if thing not in self._given:
            stem = "t" if wish is None else self._spell(wish) + "_"
            name = None if wish is None else stem[:-1]
            while name is None or name in self._taken:
                self._suffixes[stem] += 1
                name = f"{stem}{self._suffixes[stem]}"
            self._taken.add(name)
            self._given[thing] = name
        return self._given[thing]

    def nested(self) -> Names:
        """Names for a scope inside this one."""
        inner = Names(self._taken, self._spell)
        inner._given = dict(self._given)
        return inner


def ascii_identifier(name: str) -> str:
    """`name` as C would accept it: `größe` becomes `gr_uf6_udfe`."""
    return re.sub(r"[^A-Za-z0-9_]", lambda match: f"_u{ord(match[0]):x}", name)


def inlined_values(body: Block, *results: Value) -> set[Value]:
    """The unnamed values that have one use, in their own block, with no statement before it."""
    uses = Counter(results)
    for node in walk(body):
        uses.update(node.args)
    # Such a value has only borrowed the name of the variable that it goes into.
    assigned = {node.value for node in walk(body) if isinstance(node, Assign) and node.value.name == node.variable.name}
    inlined: set[Value] = set()

    def visit(block: Block, results: tuple[Value, ...] = ()) -> None:
        sizes: dict[Value, int] = {}

        def absorb(args: Iterable[Value]) -> int:
            size = 1
            for arg in sorted((arg for arg in args if arg in sizes), key=sizes.__getitem__):
                if size + sizes[arg] <= _MOST_OPERATIONS_A_LINE:
                    size += sizes[arg]
                    inlined.add(arg)
            return size

        for node in block:
            if isinstance(node, Value):
                size = absorb(node.args)
                if writes_memory(node):
                    sizes.clear()
                elif uses[node] == 1 and (node.name is None or node in assigned):
                    sizes[node] = size
                continue
            for arg in node.range if isinstance(node, Reduce) else node.args:
                absorb([arg])
            sizes.clear()
            visit_inside(node)
        absorb(results)

    def visit_inside(statement: Statement) -> None:
        if isinstance(statement, Reduce):
            visit(statement.test, (statement.keep,))
            visit(statement.body, (statement.element,))
        else:
            for inner in statement.blocks:
                visit(inner)

    visit(body, results)
    return inlined
