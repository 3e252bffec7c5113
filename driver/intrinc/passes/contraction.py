"""Contraction: turns `a*b + c` into `muladd`, which a rule makes one `fma` where the target has it.

A fused product is not rounded. So if the kernel may also use the same product rounded, the two would not cancel:

    top = max(x[j] * s for j in range(n))
    y[j] = exp(x[j] * s - top)                  # Fused, the largest element would not give exp(0).

Such a product is left alone. To find it however it is spelt, values are numbered by congruence closure, with no regard
to indices, signs, or the order of factors. A greatest or least of sums, such as `x[j] * s + bias[j]`, rounds their
products too.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import NamedTuple

from intrinc.analysis.facts import COMPARISONS
from intrinc.ir.nodes import Assign, Declare, Node, Program, Reduce, Reduction, Store
from intrinc.ir.types import f32, f64
from intrinc.ir.value import Value
from intrinc.ir.walks import referenced, walk
from intrinc.passes.manager import Context
from intrinc.passes.transform import Transform

_SELECTIONS = ("min", "max", "fmin", "fmax")


class _Product(NamedTuple):
    value: Value
    left: Value
    right: Value
    is_negated: bool = False


class _Fusion(NamedTuple):
    product: _Product
    position: int
    """Which argument of the addition or subtraction it is."""


def contract(program: Program, context: Context) -> Program:
    if program.lowered or not context.chooser.settings.fp_contract:
        return program
    bodies = [kernel.body for kernel in program.kernels]
    functions = referenced(*bodies).functions
    nodes = [node for body in (*(function.body for function in functions), *bodies) for node in walk(body)]
    fusions = {node: fusion for node in nodes if isinstance(node, Value) and (fusion := _fusion(node))}
    if not fusions:
        return program
    results = [function.result for function in functions if function.result is not None]
    rounded = [product.value for use in (*_rounded_uses(nodes, fusions), *results) if (product := _product(use))]
    numbering = _Numbering(nodes)
    rounded_classes = set(map(numbering.class_of, rounded)) | _rounded_in_selected_sums(nodes, fusions, numbering)
    safe = {
        node: each for node, each in fusions.items() if numbering.class_of(each.product.value) not in rounded_classes
    }

    class Fuse(Transform):
        def value(self, node: Value) -> Value:
            if node.op == "call":
                return self.call(node)
            return _fused(self, node, safe[node]) if node in safe else super().value(node)

    return Fuse.run(program, context)


def _product(value: Value) -> _Product | None:
    is_negated = False
    while value.op == "neg":
        value, is_negated = value.args[0], not is_negated
    if value.type not in (f32, f64):
        return None
    if value.op == "mul":
        return _Product(value, value.args[0], value.args[1], is_negated)
    if value.op == "pow" and value.args[1].constant == 2:
        return _Product(value, value.args[0], value.args[0], is_negated)
    return None


def _fusion(node: Value) -> _Fusion | None:
    """A sum of two products is left alone, so that `x*x - y*y` is 0 when x is y."""
    if node.op not in ("add", "sub"):
        return None
    candidates = [_Fusion(product, position) for position, arg in enumerate(node.args) if (product := _product(arg))]
    if len(candidates) != 1:
        return None
    (fusion,) = candidates
    return None if node.args[fusion.position].is_kept or fusion.product.value.is_kept else fusion


def _rounded_uses(nodes: list[Node], fusions: dict[Value, _Fusion]) -> Iterator[Value]:
    for node in nodes:
        if isinstance(node, Value) and node in fusions:
            yield node.args[1 - fusions[node].position]
        elif not (isinstance(node, Value) and node.op == "neg"):
            yield from node.args


def _rounded_in_selected_sums(nodes: list[Node], fusions: dict[Value, _Fusion], numbering: _Numbering) -> set[int]:
    """The classes of the products that are a term of a selected sum, and that elsewhere meet such a sum."""
    terms_of: dict[int, set[int]] = defaultdict(set)
    sums_of: dict[int, set[int]] = defaultdict(set)
    sums = [node for node in nodes if isinstance(node, Value) and node.op in ("add", "sub", "fma")]
    for total in (each for each in sums if each.type.is_float):
        for term in total.args[-1:] if total.op == "fma" else total.args:
            terms_of[numbering.class_of(total)].add(numbering.class_of(term))
            sums_of[numbering.class_of(term)].add(numbering.class_of(total))
    selected = {numbering.class_of(value) for value in _candidates(nodes) if value.type.is_float}
    within_selected, around_selected = _reachable(selected, terms_of), _reachable(selected, sums_of)

    selected_uses: dict[int, set[Value]] = defaultdict(set)
    for total in (each for each in sums if numbering.class_of(each) in within_selected):
        if total in fusions:
            selected_uses[numbering.class_of(fusions[total].product.value)].add(total)
        elif total.op == "fma":
            selected_uses[numbering.class_of(numbering.product_of(*total.args[:2]))].add(total)
    found = set()
    for total, fusion in fusions.items():
        product, addend = numbering.class_of(fusion.product.value), total.args[1 - fusion.position]
        if numbering.class_of(addend) in around_selected and any(use is not total for use in selected_uses[product]):
            found.add(product)
    return found


def _candidates(nodes: list[Node]) -> Iterator[Value]:
    """The values that a greatest or a least may be chosen from."""
    for node in nodes:
        if isinstance(node, Reduce) and not node.kind.is_arithmetic:
            yield node.element
        elif isinstance(node, Value) and (node.op in _SELECTIONS or node.op in COMPARISONS):
            yield from node.args


def _reachable(roots: Iterable[int], edges: Mapping[int, set[int]]) -> set[int]:
    found = set(roots)
    pending = list(found)
    while pending:
        new = edges.get(pending.pop(), set()) - found
        found |= new
        pending += new
    return found


def _fused(copier: Transform, node: Value, fusion: _Fusion) -> Value:
    product, addend = fusion.product, copier[node.args[1 - fusion.position]]
    is_negated = product.is_negated
    if node.op == "sub" and fusion.position == 0:
        addend = -addend
    elif node.op == "sub":
        is_negated = not is_negated
    left = -copier[product.left] if is_negated else copier[product.left]
    return copier.builder.apply("muladd", left, copier[product.right], addend)


def _is_exact_factor(thing: Hashable) -> bool:
    if not isinstance(thing, Value) or thing.op != "const":
        return False
    significand, _ = math.frexp(abs(thing.number))
    return significand in (0, 0.5, math.inf)


class _Numbering:
    """Puts floats that may be equal, up to their signs, in one class. It is a union-find."""

    def __init__(self, nodes: list[Node]) -> None:
        self._numbers: dict[Hashable, int] = {}
        self._parents: list[int] = []
        self._changed = True
        while self._changed:
            self._changed = False
            for node in nodes:
                self._visit(node)

    def class_of(self, thing: Hashable) -> int:
        if isinstance(thing, Value) and not thing.type.is_float:
            thing = thing.type
        elif isinstance(thing, Value) and thing.op == "const":
            thing = (thing.type, abs(thing.number))
        number = self._numbers.setdefault(thing, len(self._parents))
        if number == len(self._parents):
            self._parents.append(number)
        while self._parents[number] != number:
            self._parents[number] = self._parents[self._parents[number]]
            number = self._parents[number]
        return number

    def product_of(self, left: Value, right: Value) -> Hashable:
        return ("mul", frozenset(map(self.class_of, (left, right))))

    def _join(self, value: Value, other: Hashable) -> None:
        """A factor that needs no rounding joins nothing, or all the sums that start at 0 would be one."""
        if not value.type.is_float or _is_exact_factor(value) or _is_exact_factor(other):
            return
        # The older class keeps its number, so that what was worked out from it stays valid.
        older, newer = sorted((self.class_of(value), self.class_of(other)))
        if older != newer:
            self._parents[newer] = older
            self._changed = True

    def _visit(self, node: Node) -> None:
        match node:
            case Assign():
                self._join(node.value, node.variable)
            case Store() | Declare():
                self._join(node.value, node.buffer)
            case Reduce(kind=Reduction.SUM | Reduction.PROD):
                self._join(node.result, (node.kind, self.class_of(node.element)))
            case Reduce():
                self._join(node.result, node.element)
            case Value() if node.op == "call" and node.function.result is not None:
                for argument, param in zip(node.args, node.function.params, strict=True):
                    self._join(argument, param)
                self._join(node, node.function.result)
            case Value() if node.type.is_float:
                for source in self._sources(node):
                    self._join(node, source)

    def _sources(self, value: Value) -> list[Hashable]:
        """What the value may be a copy of; or else what it is worked out from."""
        match value.op:
            case "load":
                return [value.buffer]
            case "read":
                return [value.variable]
            case "neg" | "abs" | "select" | "min" | "max" | "fmin" | "fmax":
                return [arg for arg in value.args if arg.type.is_float]
        product = _product(value)
        if product:
            return [self.product_of(product.left, product.right)]
        return [(value.op, value.attr, value.type, frozenset(map(self.class_of, value.args)))]
