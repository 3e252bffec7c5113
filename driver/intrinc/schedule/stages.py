"""Cuts a kernel wherever all threads must meet: before and after each top-level parallel loop.

    top = y[0]                          with stage:
    for i in parallel(n):                   scratch[0] = y[0]
        y[i] = x[i] - top               with stage:
                                            for i in parallel(n):
                                                y[i] = x[i] - scratch[0]

What depends only on the inputs is worked out again by each stage that needs it, and takes no stage of its own.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from intrinc.ir.builder import Builder
from intrinc.ir.nodes import Block, Check, For, If, Kernel, Loop, Node, Reduce, Repeat, Stage, Variable
from intrinc.ir.rewrite import Rewriter
from intrinc.ir.structure import is_pure, writes_memory
from intrinc.ir.value import Value
from intrinc.ir.walks import assigned_variables, inside, walk
from intrinc.passes.manager import Context
from intrinc.passes.transform import Transform
from intrinc.schedule.loops import body_of, can_spread, has_spread_loop
from intrinc.schedule.scratch import load_word, store_word, words_for_faults

_FEWEST_TERMS_IN_A_PART = 4096
# A CPU's thread does a whole part alone, and would notice the sum across lanes that ends a shorter one.
_FEWEST_CHEAP_TERMS_ON_A_CPU = 16384

type _Carried = Value | Variable


def fills_machine(node: Node, context: Context) -> bool:
    """Whether this has enough work, that can be done side by side, to be worth a stage of its own."""
    if isinstance(node, If):
        return any(fills_machine(inner, context) for inner in body_of(node))
    if isinstance(node, Reduce):
        trip_count = node.range.trip_count
        return trip_count is None or trip_count > fewest_terms_in_a_part(node, context)
    return isinstance(node, For) and node.parallel and any(map(can_spread, walk((node,))))


def fewest_terms_in_a_part(node: Reduce, context: Context) -> int:
    """Where each term is a loop with lanes or threads of its own, one is enough."""
    if has_spread_loop(body_of(node)):
        return 1
    has_inner_loop = any(isinstance(each, For | Reduce | Loop) for each in inside(node))
    return _FEWEST_TERMS_IN_A_PART if context.is_gpu or has_inner_loop else _FEWEST_CHEAP_TERMS_ON_A_CPU


def is_choice_of_loops(node: Node, context: Context) -> bool:
    """Whether this is a branch with one parallel loop in each arm. A CPU's threads can take that branch themselves."""
    if not isinstance(node, If) or context.is_gpu:
        return False
    return all(len(arm) == 1 and isinstance(arm[0], For) and fills_machine(arm[0], context) for arm in node.blocks)


def repeated_with(stage: Stage, kernel: Kernel) -> list[Stage]:
    """The stages that a host repeats together with this one, itself included. There are none if it runs once."""
    if stage.repeats is None:
        return []
    return [each for each in kernel.body if isinstance(each, Stage) and each.repeats is stage.repeats]


class _Segment(NamedTuple):
    nodes: Block
    parallel: bool
    repeats: Value | None = None


class CutIntoStages(Transform):
    def __init__(self, builder: Builder, context: Context, source: Kernel) -> None:
        super().__init__(builder, context, source)
        self._first_word = max(source.scratch_words, words_for_faults(source))
        self._words: dict[_Carried, int] = {}
        """Where in scratch space each thing is left for later stages."""

    def transformed(self) -> Kernel:
        kernel = super().transformed()
        return replace(kernel, scratch_words=self._first_word + len(self._words))

    def body(self) -> None:
        rematerialisable = self._rematerialisable()
        segments = [
            _with_prologue(segment, rematerialisable, self.source.body) for segment in self._segments(rematerialisable)
        ]
        inputs = [_inputs(segment.nodes) for segment in segments]
        needed_later = Counter(thing for things in inputs for thing in things)
        for segment, things in zip(segments, inputs, strict=True):
            needed_later.subtract(things)
            with self.builder.closed_block() as nodes:
                self._copy_through_scratch(segment.nodes, needed_later)
            self.builder.add(Stage(tuple(nodes), segment.parallel, repeats=segment.repeats))

    def _rematerialisable(self) -> set[Node]:
        """The check of the sizes, the values that depend only on the inputs, and the arithmetic of extents."""
        # An input that may be the same array as an output can change.
        may_change = {pair.input for pair in self.source.in_place}
        found: set[Node] = set()
        for node in self.source.body:
            if isinstance(node, Value):
                changes = node.op == "load" and (node.buffer.is_writable or node.buffer in may_change)
                qualifies = node.op != "read" and not changes and not writes_memory(node)
            else:
                qualifies = isinstance(node, Check) and node.fault.kind == "size"
            if qualifies and all(arg in found or arg.op in ("const", "param") for arg in node.args):
                found.add(node)
        return found | _arithmetic_of_extents(self.source.body)

    def _segments(self, rematerialisable: set[Node]) -> list[_Segment]:
        segments: list[_Segment] = []
        serial: list[Node] = []
        repeats = None
        for node in self.source.body:
            if isinstance(node, Repeat):
                if serial:
                    segments.append(_Segment(tuple(serial), parallel=False, repeats=repeats))
                serial, repeats = [], node.times
            elif (isinstance(node, For) and fills_machine(node, self.context)) or is_choice_of_loops(
                node, self.context
            ):
                # Every thread can make a check for itself, so checks alone need no stage.
                if not all(isinstance(each, Check) for each in serial):
                    segments.append(_Segment(tuple(serial), parallel=False, repeats=repeats))
                    serial = []
                segments.append(_Segment((*serial, node), parallel=True, repeats=repeats))
                serial = []
            elif node not in rematerialisable:
                serial.append(node)
        if serial or not segments:
            segments.append(_Segment(tuple(serial), parallel=False))
        return segments

    def _copy_through_scratch(self, block: Block, needed_later: Counter[_Carried]) -> None:
        """Begin by fetching what earlier stages left, and end by leaving what later ones need."""
        builder, copier = self.builder, Rewriter(self.builder)
        assigned = assigned_variables(block)
        for thing in dict.fromkeys((*_inputs(block), *assigned)):
            if thing in self._words and isinstance(thing, Variable):
                copier.variables[thing] = builder.declare(thing.name, load_word(self._words[thing], thing.type))
            elif thing in self._words and isinstance(thing, Value):
                copier.values[thing] = load_word(self._words[thing], thing.type)
        copier.inline(block)
        made: list[_Carried] = [*_results(block), *assigned]
        for thing in dict.fromkeys(made):
            if needed_later[thing]:
                word = self._words.setdefault(thing, self._first_word + len(self._words))
                store_word(
                    word, builder.read(copier.variables[thing]) if isinstance(thing, Variable) else copier[thing]
                )


def _arithmetic_of_extents(body: Block) -> set[Node]:
    """A grid or a count of threads goes by a bound on each extent, which a word of scratch space would hide."""
    top_level, found = set(body), set[Node]()
    pending = [node.range.stop for node in walk(body) if isinstance(node, For | Reduce)]
    seen = set(pending)
    for value in pending:
        if is_pure(value) and value.type.is_integer:
            if value in top_level:
                found.add(value)
            pending += [arg for arg in value.args if arg not in seen]
            seen.update(value.args)
    return found


def _with_prologue(segment: _Segment, rematerialisable: set[Node], whole: Block) -> _Segment:
    """The segment with the rematerialisable nodes that it needs, all in their first order."""
    needed: list[Node] = [node for node in rematerialisable if isinstance(node, Check)]
    needed += [arg for node in walk(segment.nodes) for arg in node.args if arg in rematerialisable]
    chosen = set(segment.nodes)
    for node in needed:
        if node not in chosen:
            chosen.add(node)
            needed += [arg for arg in node.args if arg in rematerialisable]
    return segment._replace(nodes=tuple(node for node in whole if node in chosen))


def _inputs(block: Block) -> list[_Carried]:
    """What the block uses, but for the values that it makes itself at its top level."""
    used: dict[_Carried, None] = {}
    for node in walk(block):
        used.update(dict.fromkeys(node.args))
        if isinstance(node, Value) and node.op == "read":
            used[node.variable] = None
    own = set(block)
    return [thing for thing in used if thing not in own]


def _results(block: Block) -> Iterator[Value]:
    for node in block:
        if isinstance(node, Value | Reduce):
            yield node.result if isinstance(node, Reduce) else node
