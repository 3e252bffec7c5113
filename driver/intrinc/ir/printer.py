"""Prints IR in the kernel language.

Until a kernel is scheduled, reading the text back gives the same program. What a schedule adds is only for reading.
"""

from __future__ import annotations

import keyword
import math
from collections.abc import Iterator, Mapping, Sequence

from intrinc.ir.layout import Names, inlined_values
from intrinc.ir.nodes import (
    ATOMIC_FORMS,
    ATOMIC_UPDATES,
    RUNNING_SUM,
    Assign,
    Barrier,
    Block,
    Buffer,
    Check,
    Contract,
    Declare,
    ExitIf,
    For,
    Function,
    If,
    Kernel,
    Loop,
    Node,
    Program,
    Reduce,
    Reduction,
    Repeat,
    Return,
    Stage,
    Store,
    Variable,
)
from intrinc.ir.ops import Op
from intrinc.ir.structure import STRUCTURAL_OPS
from intrinc.ir.types import TYPES, Number, Type, boolean, f64
from intrinc.ir.value import Value
from intrinc.ir.walks import referenced, walk

_NOT, _COMPARE, _UNARY, _ATOM = 0, 1, 8, 9
_PRECEDENCE = {"|": 2, "^": 3, "&": 4, "<<": 5, ">>": 5, "+": 6, "-": 6, "*": 7, "/": 7, "//": 7, "%": 7}
_INDENT = "    "
_FORMS = (*(kind.value for kind in Reduction), *ATOMIC_FORMS, "__running_sum", "range", "parallel")


def print_program(program: Program, ops: Mapping[str, Op]) -> str:
    tables, functions = referenced(*(kernel.body for kernel in program.kernels))
    tables.sort(key=lambda table: table.name)
    functions.sort(key=lambda function: function.name)
    externs = [function for function in functions if function.result is None]
    names = Names([*keyword.kwlist, *TYPES, "inf", "nan", *(kernel.name for kernel in program.kernels)])
    bodies = [kernel.body for kernel in program.kernels] + [function.body for function in functions]
    # A function of the file would hide any of these.
    called = {*_FORMS, *(node.op for body in bodies for node in walk(body) if isinstance(node, Value))}
    for extern in externs:
        names.of(extern, f"{extern.name}_" if extern.name in called else extern.name)
    for kernel in program.kernels:
        for param in (*kernel.params, *kernel.sizes):
            names.of(param.name, param.name)
    for table in tables:
        names.of(table, table.name)
    for function in functions:
        is_taken = function.name in ops or function.name in _FORMS
        names.of(function, f"{function.name}_" if is_taken else function.name)

    sections = []
    if program.lowered:
        sections.append([f"lowered({', '.join(f'{key}={value!r}' for key, value in program.lowered.items())})"])
    sections += [_table(table, names.of(table)) for table in tables]
    for function in functions:
        sections += _BodyPrinter(ops, names).function(function)
    for kernel in program.kernels:
        sections += _BodyPrinter(ops, names).kernel(kernel)
    return "\n\n".join("\n".join(section) for section in sections) + "\n"


def print_function(function: Function, ops: Mapping[str, Op]) -> str:
    names = Names([*keyword.kwlist, *TYPES, *ops, "inf", "nan"])
    names.of(function, function.name)
    return "\n".join(line for section in _BodyPrinter(ops, names).function(function) for line in section) + "\n"


def print_dimension(dimension: Value, ops: Mapping[str, Op]) -> str:
    return _BodyPrinter(ops, Names()).dimension(dimension)


def print_number(number: Number, type: Type) -> str:
    """The shortest decimal that reads back as `number`."""
    if type.is_float and type is not f64 and math.isfinite(number):
        return next(repr(short) for short in _shortenings(number) if type.fit(short) == number)
    return repr(number)


def _shortenings(number: Number) -> Iterator[float]:
    return (float(f"{number:.{digits}g}") for digits in range(1, 18))


def _table(table: Buffer, name: str) -> list[str]:
    items = [print_number(number, table.type) for number in table.data]
    if not table.shape:
        return [f"{name}: {table.type}[()] = {items[0]}"]
    for extent in reversed(table.fixed_shape[1:]):
        items = [f"[{', '.join(items[at : at + extent])}]" for at in range(0, len(items), extent)]
    per_line = 4 if len(table.shape) == 1 else 1
    rows = [_INDENT + ", ".join(items[at : at + per_line]) + "," for at in range(0, len(items), per_line)]
    return [f"{name}: {table.type}[{', '.join(map(str, table.fixed_shape))}] = [", *rows, "]"]


def _intrinsic_decorator(contract: Contract) -> str:
    low, high, max_ulp, absolute = contract
    return f"@intrinsic(domain=({low!r}, {high!r}), max_ulp={max_ulp!r}, absolute={absolute!r})"


def _indented(lines: Sequence[str]) -> list[str]:
    return [_INDENT + line for line in lines or ["pass"]]


class _BodyPrinter:
    """Prints one kernel or function, after the helpers that its reductions need."""

    def __init__(self, ops: Mapping[str, Op], file_names: Names) -> None:
        self.ops = ops
        self.file_names = file_names
        self.names = file_names.nested()
        self.inlined: set[Value] = set()
        self.helpers: list[list[str]] = []
        self.given: set[Value | Buffer] = set()
        self.owner = ""

    def kernel(self, kernel: Kernel) -> list[list[str]]:
        self.owner = kernel.name
        self.inlined = inlined_values(kernel.body)
        self.given = {*kernel.params, *kernel.sizes}
        params = ", ".join(f"{param.name}: {self.annotation(param)}" for param in kernel.params)
        body = ([repr(kernel.doc)] if kernel.doc else []) + self.block(kernel.body)
        return [*self.helpers, ["@kernel", f"def {kernel.name}({params}):", *_indented(body)]]

    def function(self, function: Function) -> list[list[str]]:
        self.owner = function.name
        params = ", ".join(f"{self.name(param)}: {param.type}" for param in function.params)
        head = f"def {self.names.of(function)}({params}) -> {function.type}:"
        if function.result is None:
            decorator = "@extern" if function.name == self.names.of(function) else f"@extern({function.name!r})"
            return [[decorator, head + " ..."]]
        self.inlined = inlined_values(function.body, function.result)
        body = [*self.block(function.body), f"return {self.text(function.result)}"]
        decorator = _intrinsic_decorator(function.contract) if function.contract else "@noinline"
        return [*self.helpers, [decorator, head, *_indented(body)]]

    def annotation(self, param: Buffer | Value) -> str:
        if isinstance(param, Value):
            return param.type.name
        text = f"{param.type}[{', '.join(map(self.dimension, param.shape)) or '()'}]"
        return text if param.access == "in" else f"{param.access}[{text}]"

    def dimension(self, dimension: Value) -> str:
        pending = [dimension]
        for value in pending:
            pending += value.args
        self.inlined |= {value for value in pending if value.args}
        self.given |= {value for value in pending if value.op == "param"}
        return self.text(dimension, typed=False)

    def name(self, thing: Value | Variable | Buffer) -> str:
        # Parameters are part of the kernel's interface, so they are never renamed.
        return str(thing.name) if thing in self.given else self.names.of(thing, thing.name)

    def block(self, block: Block) -> list[str]:
        return [line for node in block if node not in self.inlined for line in self.statement(node)]

    def statement(self, node: Node) -> list[str]:
        match node:
            case Value():
                text = self.operation(node)[0]
                return [f"{self.name(node)} = {text}"]
            case Assign():
                text = self.text(node.value, typed=False)
                annotation = f": {node.variable.type}" if node.declares else ""
                return [f"{self.name(node.variable)}{annotation} = {text}"]
            case Declare():
                shape = ", ".join(map(self.dimension, node.buffer.shape)) or "()"
                return [f"{self.name(node.buffer)}: {node.buffer.type}[{shape}] = {self.text(node.value, typed=False)}"]
            case Store():
                place, text = self.element(node.buffer, node.indices), self.text(node.value, typed=False)
                mask = "" if node.mask is None else f"  # where {self.text(node.mask)}"
                return [f"atomic_add({place}, {text})" if node.adds else f"{place} = {text}{mask}"]
            case If():
                lines = [f"if {self.text(node.condition)}:", *_indented(self.block(node.then))]
                return [*lines, "else:", *_indented(self.block(node.otherwise))] if node.otherwise else lines
            case For():
                return [f"for {self.iteration(node)}:", *_indented(self.block(node.body))]
            case Loop():
                return ["while True:", *_indented(self.block(node.body))]
            case ExitIf():
                return [f"if {self.text(node.condition)}:", _INDENT + "break"]
            case Check():
                return [f"assert {self.text(node.condition)}, {node.fault.message!r}"]
            case Reduce():
                iteration = self.iteration(node)
                keep = f" if {self.term(node.test, node.keep)}" if node.is_filtered else ""
                element = self.term(node.body, node.element)
                return [f"{self.name(node.result)} = {node.kind.value}({element} for {iteration}{keep})"]
            case Stage():
                return ["with stage:", *_indented(self.block(node.body))]
            case Repeat():
                return ["end_repeat()" if node.times is None else "repeat()"]
            case Barrier():
                return ["barrier(group)" if node.whole_group else "barrier(subgroup)"]
            case Return():
                return ["return"]
        raise TypeError(f"{node!r} is not a node of the IR")

    def iteration(self, loop: For | Reduce) -> str:
        start, stop, step = loop.range
        bounds = [start, stop, step]
        if step.constant == 1:
            bounds = [stop] if start.constant == 0 else [start, stop]
        arguments = ", ".join(self.text(bound, typed=False) for bound in bounds)
        form = "parallel" if isinstance(loop, For) and loop.parallel else "range"
        return f"{self.name(loop.index)} in {'spread' if loop.spread else form}({arguments})"

    def term(self, block: Block, result: Value) -> str:
        """One expression for `result`. A generator cannot hold statements, so any there are go into a helper."""
        lines = self.block(block)
        if not lines:
            return self.text(result)
        name = self.file_names.of(object(), f"{self.owner}_term")
        call = f"{name}({', '.join(self.name(thing) for thing in _captured(block, result))})"
        self.helpers.append([f"def {call}:", *_indented([*lines, f"return {self.text(result)}"])])
        return call

    def element(self, buffer: Buffer, indices: tuple[Value, ...]) -> str:
        return f"{self.name(buffer)}[{', '.join(self.text(index, typed=False) for index in indices) or '()'}]"

    def text(self, value: Value, least: int = _NOT, typed: bool = True) -> str:
        """`value` as an operand. Unless `typed`, the context gives a constant its type."""
        if value.op == "const":
            text = print_number(value.number, value.type)
            return f"{value.type}({text})" if typed and value.type is not boolean else text
        if value not in self.inlined:
            return self.name(value)
        text, precedence = self.operation(value)
        return text if precedence >= least else f"({text})"

    def operation(self, value: Value) -> tuple[str, int]:
        match value.op:
            case "load" if value.lanes == 1:
                return self.element(value.buffer, value.args), _ATOM
            case "read":
                return self.name(value.variable), _ATOM
            case "call":
                arguments = [self.text(arg, typed=False) for arg in value.args]
                return f"{self.names.of(value.function)}({', '.join(arguments)})", _ATOM
            case "convert":
                return f"{value.type}({self.text(value.args[0])})", _ATOM
            case "bitcast" | "truncate":
                return f"{value.op}({self.text(value.args[0])}, {value.type})", _ATOM
            case name if name == RUNNING_SUM:
                return f"__running_sum({self.text(value.args[0])})", _ATOM
            case name if name in ATOMIC_UPDATES:
                place, operand = self.element(value.buffer, value.args[:-1]), self.text(value.args[-1], typed=False)
                return f"atomic_{ATOMIC_UPDATES[name]}({place}, {operand})", _ATOM
            case name if name in STRUCTURAL_OPS:
                return self.scheduled_operation(value), _ATOM
        op = self.ops[value.op]
        pattern = tuple(type(arg.number) if _is_number(arg) else arg.type for arg in value.args)
        settled = any(arg.op != "const" and arg.type is not boolean for arg in value.args)
        signature = op.resolve(pattern)
        typed = not settled or signature is None or signature.args != tuple(arg.type for arg in value.args)
        if op.symbol is None or value.budget is not None:
            arguments = [self.text(arg, typed=typed) for arg in value.args]
            arguments += [] if value.budget is None else [f"max_ulp={value.budget:g}"]
            return f"{op.name}({', '.join(arguments)})", _ATOM
        if len(value.args) == 1:
            symbol, precedence = ("not ", _NOT) if value.type is boolean else (op.symbol, _UNARY)
            return symbol + self.text(value.args[0], _UNARY), precedence
        precedence = _PRECEDENCE.get(op.symbol, _COMPARE)
        # Comparisons would chain, so the left one needs brackets too.
        left = self.text(value.args[0], precedence + 1 if precedence == _COMPARE else precedence, typed)
        return f"{left} {op.symbol} {self.text(value.args[1], precedence + 1, typed)}", precedence

    def scheduled_operation(self, value: Value) -> str:
        arguments = [self.text(arg, typed=False) for arg in value.args]
        if isinstance(value.attr, Buffer):
            arguments.insert(0, self.name(value.attr))
        elif value.attr is not None:
            arguments.append(str(value.attr))
        if value.lanes > 1:
            arguments.append(f"lanes={value.lanes}")
        return f"{value.op}({', '.join(arguments)})"


def _is_number(value: Value) -> bool:
    return value.op == "const" and value.type is not boolean


def _captured(block: Block, result: Value) -> list[Value | Variable | Buffer]:
    """What `block` uses but does not define."""
    used: dict[Value | Variable | Buffer, None] = {}
    defined: set[Node | Variable] = set()
    for node in walk(block):
        used.update(dict.fromkeys(node.args))
        defined.add(node)
        if isinstance(node, Value) and isinstance(node.attr, Variable | Buffer):
            used[node.attr] = None
        elif isinstance(node, Assign):
            defined.add(node.variable)
        elif isinstance(node, For | Reduce):
            defined |= {node.index, node.result} if isinstance(node, Reduce) else {node.index}
    used[result] = None
    return [thing for thing in used if thing not in defined and not _is_global(thing)]


def _is_global(thing: Value | Variable | Buffer) -> bool:
    return thing.op == "const" if isinstance(thing, Value) else isinstance(thing, Buffer) and thing.access == "table"
