"""Random well-typed kernels whose every bit is defined: exact operations, and sums that never round.

Iterations may update one element, but only in ways whose order does not matter.

Each list of choices starts with its simplest, which is where Hypothesis shrinks to.
"""

import functools
import itertools
import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from intrinc.accuracy.samples import samples
from intrinc.api import BUILTIN_OPS, TYPES, Type, bf16, boolean, f32, i8, i32, i64, u8, u32
from intrinc.ir.printer import print_number
from support import dtype

EXACT = [op for op in BUILTIN_OPS if (op.real or op.integer) and (op.accuracy != "budget" or op.integer)]
COMMON = [op for op in EXACT if op.name in ("add", "sub", "mul", "min", "max", "bitwise_xor", "lt", "ge", "ne")]
MOST_PARAMETERS = 16
BINS = ("2 + 2",)
"""The dimensions of what iterations update together, and of nothing else."""


class Parameter(NamedTuple):
    name: str
    type: Type
    dimensions: tuple[str, ...] | None
    """None for a scalar."""


class Program(NamedTuple):
    name: str
    text: str
    parameters: list[Parameter]
    written: set[Parameter]


@dataclass(frozen=True)
class Scope:
    known: tuple[tuple[str, Type], ...] = ()
    """Expressions that can be read."""
    mutable: tuple[tuple[str, Type], ...] = ()
    axes: tuple[tuple[str, str], ...] = ()
    """The indices that accesses are made of, each with its extent."""
    free: tuple[str, ...] = ()
    """The sizes that a reduction may run over, so that no kernel does more than a few times m * n steps."""
    jumps: tuple[str, ...] = ()
    result: Type | None = None
    """What the enclosing helper returns."""
    is_plain: bool = False
    """In a @noinline function, which can neither reduce nor fail."""

    def knowing(self, name, type, mutable=False):
        return replace(self, known=(*self.known, (name, type)), mutable=self.mutable + ((name, type),) * mutable)

    def along(self, index, extent):
        free = tuple(size for size in self.free if size != extent)
        return replace(self.knowing(index, i64), axes=(*self.axes, (index, extent)), free=free)


@functools.cache
def interesting_values(type):
    """Small numbers, which often compare equal, and awkward ones, which seldom do."""
    if type is boolean:
        return np.array([False, True])
    awkward = np.concatenate([each[:400] for each in samples([type] * 3, 100)[0]])
    small = np.resize(np.arange(-9, 23), awkward.size * 2)
    return np.concatenate([(small / 4 if type.is_float else small).astype(dtype(type.name)), awkward])


def indent(lines):
    return ["    " + line for line in lines]


class Generator:
    def __init__(self, random, name, types):
        self.random, self.choose, self.name = random, random.choice, name
        self.names = (f"t{number}" for number in itertools.count())
        self.types = [self.choose(types) for _ in range(self.choose([1, 1, 2, 2, 4]))]
        self.depth = self.choose([0, 0, 1, 1, 2])
        """How deep statements nest. Straight-line bodies are common, as they are where schedules do the most."""
        self.parameters = [Parameter("x", self.type(), ("m", "n"))]
        self.written, self.read_now, self.written_now = set(), set(), set()
        self.definitions = []

    def chance(self, tenths):
        return self.random.randint(0, 9) >= 10 - tenths

    def type(self):
        return self.choose(self.types)

    def parameter(self, type, dimensions):
        self.parameters.append(Parameter(next(self.names), type, dimensions))
        return self.parameters[-1]

    # Expressions

    def constant(self, type):
        number = self.choose(interesting_values(type))
        return f"{type}({print_number(float(number) if type.is_float else int(number), type)})"

    def expression(self, type, scope, depth=2):
        if depth <= 0:
            return self.leaf(type, scope)

        def inner(type):
            return self.expression(type, scope, depth - self.choose([2, 1, 1]))

        form = self.choose(["op"] * 9 + ["convert", "convert", "if", "if", "bitcast", "gather", "reduce", "helper"])
        if form == "convert":
            return f"{type}({inner(self.type())})"
        if form == "if" and type is boolean:
            return f"({inner(type)} {self.choose(['and', 'or', 'and not'])} {inner(type)})"
        if form == "if":
            return f"({inner(type)} if {self.condition(scope, depth - 1)} else {inner(type)})"
        if form == "bitcast" and type is not boolean:
            source = self.choose([type.unsigned, *(each for each in self.types if each.bits == type.bits)])
            return f"bitcast({without_nan(inner(source), source)}, {type})"
        if form == "gather":
            return self.gather(type, scope, inner(self.type()))
        if form == "reduce" and self.depth and not scope.is_plain:
            return f"{type}({self.reduction(scope, depth - 1)})"
        if form == "helper" and self.depth and not scope.result:
            return f"{self.helper(type)}({inner(type)}, {inner(self.types[0])})"
        return self.operation(type, inner)

    def operation(self, type, inner):
        usable = {type, *self.types, i32}
        op, signature = self.choose(
            self.choose([each for each in (self.calls(ops, type, usable) for ops in (COMMON, EXACT)) if each])
        )
        texts = [inner(each) for each in signature.args]
        if op.name == "copysign":
            texts[1] = without_nan(texts[1], type)
        if op.symbol and len(texts) == 1:
            return f"({'not ' if type is boolean else op.symbol}{texts[0]})"
        if op.symbol and signature.args[1] not in (boolean, bf16) and self.chance(2):
            texts[1] = str(self.random.randint(1, 9))
        return f"({f' {op.symbol} '.join(texts)})" if op.symbol else f"{op.name}({', '.join(texts)})"

    @staticmethod
    def calls(ops, type, usable):
        return [
            (op, each)
            for op in ops
            for each in op.signatures
            if each.result is type and usable.issuperset(each.args) and not (op.name == "pow" and type.is_float)
        ]

    def condition(self, scope, depth=1):
        if scope.axes and self.chance(2):
            index, extent = self.choose(scope.axes)
            return self.choose([f"{index} > 0", f"{index} % 3 != 1", f"2 < {index} < {extent} - 1", f"{index} == 33"])
        return self.expression(boolean, scope, max(depth, 1))

    def leaf(self, type, scope):
        form = self.choose(["known"] * 3 + ["load"] * 5 + ["constant", "scalar"])
        has_room = not scope.result and len(self.parameters) < MOST_PARAMETERS
        if form == "load" and scope.axes and has_room:
            return self.load(type, scope)
        if form == "scalar" and has_room:
            return self.parameter(type, None).name
        if form == "constant" or not scope.known:
            return self.constant(type)
        text, own = self.choose(scope.known[::-1][:4] if self.chance(7) else scope.known)
        return text if own is type else f"{type}({text})"

    def reduction(self, scope, depth):
        kind, clauses = self.choose(["sum", "sum", "min", "max", "argmin", "argmax", "prod", "any", "all"]), []
        for _ in range(1 + self.chance(2)):
            index = next(self.names)
            if scope.free and self.chance(9):
                extent = self.choose(scope.free)
                bounds = self.choose([extent] * 4 + [f"{extent} - 1, -1, -1", f"1, {extent}", f"1, {extent}, 3"])
                scope = scope.along(index, extent)
            else:
                bounds, scope = self.short_range(scope), scope.knowing(index, i64)
            clauses.append(
                f"for {index} in range({bounds})" + (f" if {self.condition(scope)}" if self.chance(3) else "")
            )
        type = boolean if kind in ("any", "all") else self.type()
        term = self.expression(type, scope, depth)
        term = f"i8({term}) % 2 * 2 - 1" if kind == "prod" and type.is_float else term
        # Few enough bits that millions add up exactly, in any order.
        term = f"i8({term}) % 5 - 2" if kind == "sum" and type.is_float else term
        text = f"{kind}({type}({term}) {' '.join(clauses)})"
        return f"{self.pair_helper()}({text})" if kind.startswith("arg") and clauses[1:] else text

    def short_range(self, scope):
        extent = f"i64({self.leaf(self.type(), scope)}) & 3"
        ranges = ["3", extent, f"{extent}, 4", f"5, {extent}, -2", "9"]
        return self.choose(ranges + [f"1, 6, ({extent}) + 1"] * (not scope.is_plain))

    # Memory

    def own_place(self, index, extent):
        """Indices and dimensions such that no two iterations have the same element."""
        stride = self.choose([2, 2, 3, 4])
        offset = self.random.randint(0, stride - 1)
        return self.choose(
            [[(index, extent)]] * 8
            + [
                [(f"{extent} - 1 - {index}", extent)],
                [(f"{index} + {offset}", f"{extent} + 3")],
                [(f"{stride} * {index} + {offset}", f"{stride} * {extent}")],
                [(f"{stride} * {index}", f"max({stride} * {extent} - {stride - 1}, 0)")],
                [(f"{stride} * ({extent} - 1 - {index}) + {offset}", f"{stride} * {extent}")],
                [(index, extent), (str(offset), str(stride))],
                [(self.choose([f"i32({index})", f"({index} + 5) % {extent}"]), extent)],
                [
                    (
                        self.choose([f"u32({index})", f"i32({extent}) + ~i32({index})", f"-{index} + {extent} - 1"]),
                        extent,
                    )
                ],
            ]
        )

    def any_place(self, index, extent):
        if not self.chance(2):
            return self.own_place(index, extent)
        shared = [f"min({index} + 1, {extent} - 1)", f"max({index} - 2, 0)", f"{index} // 2", f"{index} >> 3", "0"]
        shared += [f"{index} // 12", f"{index} % 24", f"u32({index}) // 9", f"max(i32({index}) - 1, 0)", f"u8({index})"]
        return [(self.choose(shared), extent)]

    def place(self, axes, pattern):
        if len(axes) == 2 and self.chance(1):
            (i, m), (j, n) = axes
            return (f"{i} * {n} + {j}",), (f"{m} * {n}",)
        pairs = [pair for axis in (axes[::-1] if self.chance(1) else axes) for pair in pattern(*axis)]
        return tuple(index for index, _ in pairs), tuple(dimension for _, dimension in pairs)

    def element(self, type, indices, dimensions):
        """A read of an input, or of what an earlier stage wrote."""
        fitting = [each for each in self.parameters if each.dimensions == dimensions and each not in self.written_now]
        buffer = self.choose(fitting[::-1]) if fitting and self.chance(7) else self.parameter(type, dimensions)
        self.read_now.add(buffer)
        return f"{type}({buffer.name}[{', '.join(indices)}])"

    def load(self, type, scope):
        axes = [self.choose(scope.axes)] if self.chance(2) else scope.axes
        if not self.chance(1):
            return self.element(type, *self.place(axes, self.any_place))
        *outer, (index, extent) = axes
        index = f"{index} + {self.choose([1, -1, 17, -40])}"
        element = self.element(type, *zip(*outer, (index, extent), strict=True))
        return f"({element} if 0 <= {index} < {extent} else {self.constant(type)})"

    def gather(self, type, scope, key):
        if not scope.axes or len(self.parameters) >= MOST_PARAMETERS or self.chance(3):
            name, length = f"{self.name}_{next(self.names)}", self.choose([2, 4, 8, 16, 32])
            self.definitions.append(
                f"{name}: {type}[{length}] = [{', '.join(self.constant(type) for _ in range(length))}]"
            )
            return f"{name}[u8({key}) & {length - 1}]"
        extent = self.choose(scope.axes)[1]
        if self.chance(5):
            return self.element(type, [f"i64({key}) % {extent}"], (extent,))
        element = self.element(type, [f"i16({key})"], (extent,))
        return f"({element} if 0 <= i64(i16({key})) < {extent} else {self.constant(type)})"

    def output(self, type, dimensions):
        """A new buffer, or one that only earlier stages have touched."""
        idle = [each for each in self.parameters if each not in self.read_now | self.written_now]
        fitting = [each for each in idle if (each.type, each.dimensions) == (type, dimensions)]
        buffer = self.choose(fitting) if fitting and self.chance(5) else self.parameter(type, dimensions)
        self.written.add(buffer)
        self.written_now.add(buffer)
        return buffer.name

    def store(self, scope):
        """Lines that write this iteration's own elements, and the scope in which they can be read back."""
        forms = ["plain"] * 6 + ["update", "if", "either", "record", "record", "atomic", "collide"]
        type, form = self.type(), self.choose(forms)
        if form == "collide" and scope.axes:
            return self.colliding_update(scope), scope
        if form == "atomic":
            name = self.output(type := self.choose([i32, u32, f32, i64]), BINS)
            key, amount = (self.expression(self.type(), scope, 1) for _ in range(2))
            function = self.choose(["atomic_add", "atomic_add", "atomic_min", "atomic_max"])
            return [f"{function}({name}[u8({key}) & 3], {type}(i8({amount}) % 4 - 1))"], scope
        if form == "record" and scope.axes:
            (*outer, (index, extent)), length = scope.axes, self.choose([2, 2, 3, 4])
            name = self.output(type, (*(size for _, size in outer), f"{length} * {extent}"))
            row = "".join(f"{each}, " for each, _ in outer)
            fields = self.random.sample(range(length), length - self.chance(2))
            return [f"{name}[{row}{length} * {index} + {k}] = {self.expression(type, scope, 1)}" for k in fields], scope
        indices, dimensions = self.place(scope.axes, self.own_place)
        place = f"{self.output(type, dimensions)}[{', '.join(indices) or '()'}]"
        symbol = "=" if form != "update" else "^=" if type is boolean else "+="
        lines = [f"{place} {symbol} {self.expression(type, scope, self.choose([1, 2, 2, 3]))}"]
        if form in ("if", "either"):
            lines = [f"if {self.condition(scope)}:", *indent(lines)]
        if form == "either":
            lines += ["else:", f"    {place} {self.choose(['=', symbol])} {self.expression(type, scope, 1)}"]
        return lines, scope.knowing(place, type)

    def colliding_update(self, scope):
        """The key depends on every index, so that the store is not one that surely collides."""
        type = self.choose([i32, u32, f32, i64, u8])
        indices = " + ".join(index for index, _ in scope.axes)
        key = self.choose([f"({indices}) % 4", f"(({indices}) ^ i64({self.expression(self.type(), scope, 1)})) & 3"])
        place, amount = f"{self.output(type, BINS)}[{key}]", f"{type}(u8({self.expression(self.type(), scope, 1)}) & 3)"
        forms = [f"{place} += {amount}", f"{place} -= {amount}", f"{place} = max({amount}, {place})"]
        return [self.choose(forms)]

    # Statements

    def local(self, scope):
        name, type = next(self.names), self.type()
        if self.chance(2):
            return self.local_array(name, type, scope)
        reduces = scope.free and self.chance(7)
        value = f"{type}({self.reduction(scope, 1)})" if reduces else self.expression(type, scope, 1)
        return [f"{name} = {value}"], scope.knowing(name, type, mutable=True)

    def local_array(self, name, type, scope):
        """It is filled, changed in a loop and at one place, and then read into a local."""
        length, index, result = self.choose([2, 3, 8, 20, 70]), next(self.names), next(self.names)
        inside = scope.knowing(index, i64).knowing(f"{name}[{index}]", type)

        def place():
            return self.choose([str(length - 1), f"i64({self.leaf(self.type(), scope)}) % {length}"])

        lines = [
            f"{name}: {type}[{length}] = {self.leaf(type, scope)}",
            f"for {index} in {self.choose(['parallel', 'range'])}({length}):",
            f"    {name}[{index}] = {self.expression(type, replace(inside, free=()), 1)}",
            f"{name}[{place()}] = {self.leaf(type, scope)}",
            f"{result} = {name}[{place()}]",
        ]
        return lines, scope.knowing(f"{name}[0]", type).knowing(result, type, mutable=True)

    def statement(self, scope, depth):
        form = self.choose(["set", "jump"] + ["if", "if", "for", "while"] * (depth > 0))
        if form == "jump" and scope.jumps:
            jump = self.choose(scope.jumps)
            jump += f" {self.expression(scope.result, scope, 1)}" if jump == "return" else ""
            return [f"if {self.condition(scope)}:", *indent([jump])]
        if form == "if":
            lines = [f"if {self.condition(scope)}:", *self.nested(scope, depth)]
            return [*lines, "else:", *self.nested(scope, depth)] if self.chance(4) else lines
        if form in ("for", "while"):
            index = next(self.names)
            head = [f"for {index} in range({self.short_range(scope)}):"]
            if form == "while" and self.chance(4):
                start = self.choose([0, 0, 2**31 - 4, 2**31 - 3, -(2**31) - 1])
                test = f"{index} < {start + 3} and {self.condition(scope)}"
                head = [f"{index} = i64({start})", f"while {test}:", f"    {index} += 1"]
            elif form == "while":
                head = [
                    f"{index} = i64({self.leaf(self.type(), scope)}) & 3",
                    f"while {index} > 0:",
                    f"    {index} -= 1",
                ]
            jumps = ("break", "continue", *["return"] * bool(scope.result))
            return [*head, *self.nested(replace(scope.knowing(index, i64), jumps=jumps), depth)]
        targets = self.random.sample(scope.mutable, min(len(scope.mutable), 1 + self.chance(2)))
        values = [self.expression(type, scope.knowing(name, type)) for name, type in targets]
        return [f"{', '.join(name for name, _ in targets)} = {', '.join(values)}"]

    def nested(self, scope, depth):
        return indent([line for _ in range(self.choose([1, 1, 2])) for line in self.statement(scope, depth - 1)])

    def work(self, scope, stores=True):
        """One iteration's locals, control flow and stores."""
        lines, scope = [], replace(scope, mutable=())
        for _ in range(max(self.choose([0, 1, 1, 2]), self.depth > 0)):
            more, scope = self.local(scope)
            lines += more
        if self.depth:
            lines += self.statement(scope, self.depth)
        if scope.axes and self.random.randint(0, 49) == 49:
            lines.append(f"assert {scope.axes[-1][0]} != 40 or {self.condition(scope)}")
        for _ in range(self.choose([1, 1, 1, 2]) * stores):
            more, scope = self.store(scope)
            lines += more
        return lines, scope

    def helper(self, type):
        name, other, is_plain = f"{self.name}_{next(self.names)}", self.types[0], self.chance(2)
        scope = Scope(jumps=("return",), result=type, is_plain=is_plain).knowing("b", other).knowing("a", type, True)
        body = [*self.statement(scope, self.depth), f"return {self.expression(type, scope, 1)}"]
        head = f"(a: {type}, b: {other}) -> {type}" if is_plain or self.chance(5) else "(a, b)"
        self.definitions += [*["@noinline"] * is_plain, f"def {name}{head}:", *indent(body)]
        return name

    def pair_helper(self):
        name = f"{self.name}_{next(self.names)}"
        self.definitions += [f"def {name}(pair):", "    a, b = pair", "    return a * 7 + b"]
        return name

    # Loop nests

    def loop(self, scope, axes, kind="parallel"):
        """The first line of a loop, and the scope inside it."""
        indices = [next(self.names) for _ in axes]
        for axis in zip(indices, axes, strict=True):
            scope = scope.along(*axis)
        jumps = ("continue",) if kind == "parallel" else ("continue", "break")
        if kind == "parallel" and len(axes) == 1 and self.chance(2):
            total, type = next(self.names), self.choose([i64, f32])
            term = f"{type}(i8({self.expression(self.type(), replace(scope, free=()), 1)}) % 5 - 2)"
            head = f"for {indices[0]}, {total} in cumsum({term} for {indices[0]} in range({axes[0]})):"
            return head, replace(scope.knowing(total, type), jumps=jumps)
        return f"for {', '.join(indices)} in {kind}({', '.join(axes)}):", replace(scope, jumps=jumps)

    def product(self):
        """Of a matrix and a vector, with terms that add up exactly."""
        i, j = next(self.names), next(self.names)
        row, vector = self.element(i8, (i, j), ("m", "n")), self.element(i8, (j,), ("n",))
        total = f"sum(f32(f32({row} & 3) * f32(({vector} & 3) - 1)) for {j} in range(n))"
        return [f"for {i} in parallel(m):", f"    {self.output(f32, ('m',))}[{i}] = {total}"]

    def nest(self, scope):
        form = self.choose(["flat"] * 10 + ["rows", "rows", "columns"] * 2 + ["product"])
        if form == "product":
            return self.product()
        if form == "flat":
            short = self.choose(["2", "3", "4", "8", "17"])
            axes = self.choose([["n"]] * 4 + [["m", "n"]] * 3 + [["m", short], ["2", "n"], ["m", "n", "2"]])
            head, inside = self.loop(scope, axes)
            return [head, *indent(self.work(inside if self.depth else replace(inside, free=()))[0])]
        outer, inner = ("m", "n") if form == "rows" else ("n", "m")
        head, inside = self.loop(scope, [outer])
        before, inside = self.work(inside, stores=self.chance(4))
        inner_head, innermost = self.loop(inside, [inner], "parallel" if form == "rows" else "range")
        lines, innermost = self.work(innermost)
        lines = [*before, inner_head, *indent(lines)]
        text, type = innermost.known[-1]
        if "[" in text and self.chance(3):
            # The row that was just written is read back, which on a GPU takes a barrier.
            name, total = next(self.names), f"max({type}({text}) for {innermost.axes[-1][0]} in range({inner}))"
            lines += [f"{name} = {total}", *self.store(inside.knowing(name, type))[0]]
        return [head, *indent(lines)]

    def program(self):
        scope, body = Scope(free=("m", "n")).knowing("n", i64), []
        for _ in range(self.choose([1, 1, 1, 2, 2, 3][: 6 - 2 * self.depth])):
            if self.chance(2):
                lines, scope = self.work(scope, stores=self.chance(5))
                body += lines
            self.read_now, self.written_now = set(), set()
            if self.chance(1):
                body += [f"if {self.condition(scope)}:", *indent(self.nest(scope))]
            elif self.chance(1):
                index, steps = next(self.names), self.choose(["2", "1, 4", "min(m, 3)", "3, 0, -2"])
                body += [f"for {index} in range({steps}):", *indent(self.nest(scope.knowing(index, i64)))]
            else:
                body += self.nest(scope)
            self.read_now, self.written_now = set(), set()
        head = f"def {self.name}({', '.join(map(self.declaration, self.parameters))}):"
        text = "\n".join([*self.definitions, "@kernel", head, *indent(body), ""])
        return Program(self.name, text, self.parameters, self.written)

    def declaration(self, parameter):
        name, type, dimensions = parameter
        text = str(type) if dimensions is None else f"{type}[{', '.join(dimensions) or '()'}]"
        return f"{name}: inout[{text}]" if parameter in self.written else f"{name}: {text}"


def without_nan(text, type):
    """The sign and payload of a NaN are not defined."""
    return f"fmax({text}, {type}(-inf))" if type.is_float else text


def generate(random, name="generated", without=()):
    return Generator(random, name, [type for type in TYPES.values() if type.name not in without]).program()


def random_arguments(program, sizes, generator):
    def draw(name, type, dimensions):
        shape = [eval(dimension, dict(sizes)) for dimension in dimensions or ()]
        if dimensions == BINS:
            return np.zeros(shape, dtype(type.name))  # Atomic sums must not round.
        # A long array repeats, with a period that no vector or thread has.
        values = np.resize(generator.choice(interesting_values(type), min(math.prod(shape), 10007)), shape)
        return values[()] if dimensions is None else values

    return [draw(*parameter) for parameter in program.parameters]
