"""Where local arrays live: in variables if every index is a constant, and in scratch space if stages share them.

    pair: f32[2] = 0.0             pair_0, pair_1 = 0.0, 0.0
    pair[1] = x[i]                 pair_1 = x[i]

Any other array stays until the loops are made serial, and is then in a thread's own memory, or a team's shared memory.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import dropwhile

from intrinc.ir.builder import Builder, make_range
from intrinc.ir.nodes import Block, Buffer, Declare, For, Kernel, Store, Variable
from intrinc.ir.types import i64
from intrinc.ir.value import Value
from intrinc.ir.walks import accesses, inside, local_arrays, walk
from intrinc.passes.manager import Context
from intrinc.passes.transform import Transform
from intrinc.schedule.loops import can_spread
from intrinc.schedule.scratch import load_word, store_word, words_for_faults
from intrinc.schedule.stages import fills_machine

_MOST_VARIABLES = 64


def filling_loop(node: Declare) -> For:
    """The loop that gives the array its first contents."""
    index = Value("bound", i64, name="element")
    loop = For(index, make_range(0, node.buffer.length), (Store(node.buffer, (index,), node.value),), parallel=True)
    return replace(loop, spread=can_spread(loop))


class ReplaceByScalars(Transform):
    def __init__(self, builder: Builder, context: Context, source: Kernel) -> None:
        super().__init__(builder, context, source)
        small = {array for array in local_arrays(source.body) if array.length <= _MOST_VARIABLES}
        self._replaced = small.difference(_needing_memory(source.body)) if small else small
        self._elements: dict[Buffer, list[Variable]] = {}

    def applies(self) -> bool:
        return bool(self._replaced)

    def declare(self, node: Declare) -> None:
        array = node.buffer
        if array not in self._replaced:
            return super().declare(node)
        names = [f"{array.name}_{position}" for position in range(array.length)]
        self._elements[array] = [self.builder.declare(name, self[node.value]) for name in names]
        return None

    def value(self, node: Value) -> Value:
        if node.op == "load" and node.buffer in self._replaced:
            return self.builder.read(self._elements[node.buffer][node.args[0].immediate])
        return super().value(node)

    def store(self, node: Store) -> None:
        if node.buffer not in self._replaced:
            return super().store(node)
        return self.builder.assign(self._elements[node.buffer][node.indices[0].immediate], self[node.value])


def _needing_memory(block: Block) -> Iterator[Buffer]:
    """The arrays with an index that varies or is out of range, and those that a parallel loop's iterations share."""
    for access in accesses(walk(block)):
        index = access.indices[0].integer
        if access.buffer.access == "local" and (index is None or not 0 <= index < access.buffer.length):
            yield access.buffer
    for loop in walk(block):
        if isinstance(loop, For) and loop.parallel:
            written = {access.buffer for access in accesses(inside(loop)) if access.writes}
            yield from written.difference(local_arrays(loop.body))


class MoveArraysToScratch(Transform):
    def __init__(self, builder: Builder, context: Context, source: Kernel) -> None:
        super().__init__(builder, context, source)
        self._moved: dict[Declare, int] = {}
        self._first_words: dict[Buffer, int] = {}
        """Of the arrays in scope. Another declaration of the same array may be in a loop, and stay there."""
        self._words = max(source.scratch_words, words_for_faults(source))
        for position, node in enumerate(source.body):
            if isinstance(node, Declare) and _outlasts_a_stage(node.buffer, source.body[position:], context):
                self._moved[node] = self._words
                self._words += node.buffer.length

    def applies(self) -> bool:
        return bool(self._moved)

    def transformed(self) -> Kernel:
        return replace(super().transformed(), scratch_words=self._words) if self.applies() else self.source

    def declare(self, node: Declare) -> None:
        if node in self._moved:
            self._first_words[node.buffer] = self._moved[node]
            return self.counted(filling_loop(node))
        self._first_words.pop(node.buffer, None)
        return super().declare(node)

    def _word(self, array: Buffer, index: Value) -> Value:
        return self[index].to(i64) + self._first_words[array]

    def value(self, node: Value) -> Value:
        if node.op == "load" and node.buffer in self._first_words:
            return load_word(self._word(node.buffer, node.args[0]), node.type)
        return super().value(node)

    def store(self, node: Store) -> None:
        if node.buffer in self._first_words:
            return store_word(self._word(node.buffer, node.indices[0]), self[node.value])
        return super().store(node)


def _outlasts_a_stage(array: Buffer, rest: Block, context: Context) -> bool:
    """Whether the array is used in or after a loop that will be a stage of its own."""
    from_next_stage = tuple(dropwhile(lambda node: not fills_machine(node, context), rest))
    return any(access.buffer is array for access in accesses(walk(from_next_stage)))
