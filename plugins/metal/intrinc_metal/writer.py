"""Translates scheduled IR into Metal source."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from intrinc.api import Error, Value
from intrinc.api.codegen import (
    Assign,
    Barrier,
    Block,
    Buffer,
    ExitIf,
    For,
    Function,
    GpuKernel,
    If,
    Launch,
    Loop,
    Names,
    Node,
    Return,
    Store,
    inlined_values,
    referenced,
    walk,
)
from intrinc_metal.expressions import (
    THREAD_INPUTS,
    Expressions,
    declared_type,
    held_type,
    identifier,
    literal,
    stored_type,
)
from intrinc_metal.special_values import wrappers_for

_MOST_BUFFERS = 31
_PREAMBLE = """// Metal would otherwise assume that there are no NaNs or infinities, and fuse multiplies with adds.
// These come first so that they also cover the library's inline functions.
#pragma METAL fp math_mode(safe)
#pragma METAL fp contract(off)

#include <metal_stdlib>"""


def argument_layout(kernel: GpuKernel) -> list[dict[str, Any]]:
    """Buffers take slots in order. Scalars and sizes share one struct, in the slot after the kernel's own buffers."""
    slots: list[Buffer | None] = [*kernel.kernel.buffers, *[None] * bool(_scalars(kernel))]
    slots += kernel.buffers[len(kernel.kernel.buffers) :]
    if len(slots) > _MOST_BUFFERS:
        message = f"this kernel needs {len(slots)} buffers, and Metal allows {_MOST_BUFFERS}"
        raise Error("limit", message, kernel.kernel.span, "merge some into one with a further dimension")
    layout, offset = [], 0
    for param in kernel.params:
        if isinstance(param, Buffer):
            layout.append(kernel.argument(param) | {"buffer": slots.index(param)})
        else:
            offset += -offset % param.type.bytes
            layout.append(kernel.argument(param) | {"buffer": slots.index(None), "offset": offset})
            offset += param.type.bytes
    return layout


def _scalars(kernel: GpuKernel) -> list[Value]:
    return [param for param in kernel.params if isinstance(param, Value)]


def write_source(kernels: Sequence[GpuKernel]) -> str:
    launches = [launch for kernel in kernels for launch in kernel.launches]
    names = Names([launch.entry for launch in launches], identifier)
    tables, functions = referenced(*(launch.body for launch in launches))
    for function in functions:
        if names.of(function, function.name) != function.name and function.result is None:
            raise Error("unsupported", f"an extern cannot be called `{function.name}` in Metal", function.span)
    sections = [_table(table, names.of(table, table.name)) for table in tables]
    sections += [_function(function, names.nested()) for function in functions]
    for kernel in kernels:
        struct, fields = names.of(kernel, f"{kernel.launches[0].entry}_scalars"), Names(spell=identifier)
        members = [f"{stored_type(param.type)} {fields.of(param, param.name)};" for param in _scalars(kernel)]
        sections += [_braced(f"struct {struct}", members) + ";"] * bool(members)
        sections += [_entry(kernel, launch, struct, fields, names.nested()) for launch in kernel.launches]
    code = "\n\n".join(sections)
    return "\n\n".join([_PREAMBLE, *wrappers_for(code), code]) + "\n"


def _braced(head: str, lines: Sequence[str]) -> str:
    return "\n".join([f"{head} {{", *("    " + line.replace("\n", "\n    ") for line in lines), "}"])


def _table(table: Buffer, name: str) -> str:
    items = [literal(number, table.type) for number in table.data]
    rows = [", ".join(items[at : at + 4]) + "," for at in range(0, len(items), 4)]
    return _braced(f"constant {held_type(table.type)} {name}[{len(items)}] =", rows) + ";"


def _function(function: Function, names: Names) -> str:
    declare = declared_type if function.result is None else held_type
    params = ", ".join(f"{declare(param.type)} {names.of(param, param.name)}" for param in function.params)
    head = f"{declare(function.type)} {names.of(function)}({params})"
    if function.result is None:
        return head + ";"
    writer = _Statements(names, _in_place(function.body, function.result))
    return _braced(f"static {head}", [*writer.block(function.body), f"return {writer.text(function.result)};"])


def _entry(kernel: GpuKernel, launch: Launch, struct: str, fields: Names, names: Names) -> str:
    slots: dict[int, str] = {}
    for param in kernel.params:
        names.of(param, param.name)
    scalars = names.of(struct, "scalars")
    for param, argument in zip(kernel.params, argument_layout(kernel), strict=True):
        if isinstance(param, Buffer):
            qualifier = "" if param.is_writable else "const "
            slots[argument["buffer"]] = f"device {qualifier}{stored_type(param.type)} *{names.of(param)}"
        else:
            slots[argument["buffer"]] = f"constant {struct} &{scalars}"
    used = [node for node in walk(launch.body) if isinstance(node, Value)]
    params = [f"{text} [[buffer({slot})]]" for slot, text in sorted(slots.items())]
    params += [f"uint {name} [[{name}]]" for op, name in THREAD_INPUTS.items() if any(node.op == op for node in used)]
    needed = {arg for node in walk(launch.body) for arg in node.args}
    lines = [
        f"const {held_type(param.type)} {names.of(param)} = {scalars}.{fields.of(param)};"
        for param in _scalars(kernel)
        if param in needed
    ]
    written = (node.buffer for node in walk(launch.body) if isinstance(node, Store))
    for shared in dict.fromkeys(buffer for buffer in written if buffer.access == "shared"):
        lines.append(f"threadgroup {held_type(shared.type)} {names.of(shared, shared.name)}[{shared.shape[0].attr}];")
    lines += _Statements(names, _in_place(launch.body)).block(launch.body)
    return _braced(f"kernel void {launch.entry}(\n    " + ",\n    ".join(params) + "\n)", lines)


def _in_place(block: Block, *results: Value) -> set[Value]:
    """A load gets a name, since g++ reads `(int(uint(x[i])) ...` as a type and gives up."""
    return {value for value in inlined_values(block, *results) if value.op != "load"}


class _Statements(Expressions):
    def block(self, block: Block) -> list[str]:
        return [self.statement(node) for node in block if node not in self.inlined]

    def statement(self, node: Node) -> str:
        match node:
            case Value():
                text = self.operation(node)[0]
                type = held_type(node.type) + str(node.lanes) * (node.lanes > 1)
                return f"const {type} {self.names.of(node, node.name)} = {text};"
            case Assign():
                type = f"{held_type(node.variable.type)} " * node.declares
                return f"{type}{self.names.of(node.variable, node.variable.name)} = {self.text(node.value)};"
            case Store() if node.value.lanes > 1:
                return f"{self.packed(node.buffer, node.indices[0], node.value.lanes)} = {self.text(node.value)};"
            case Store():
                element = f"{self.names.of(node.buffer, node.buffer.name)}[{self.text(node.indices[0])}]"
                if not node.adds:
                    return f"{element} = {self.signed(node.value)};"
                place = f"(device metal::atomic_{declared_type(node.value.type)} *)&{element}"
                arguments = f"{place}, {self.signed(node.value)}, metal::memory_order_relaxed"
                return f"metal::atomic_fetch_add_explicit({arguments});"
            case If():
                text = _braced(f"if ({self.text(node.condition)})", self.block(node.then))
                return _braced(f"{text} else", self.block(node.otherwise)) if node.otherwise else text
            case For():
                index, (start, stop, step) = self.names.of(node.index, node.index.name), node.range
                # C++ works the bound and the step out on every turn, so they must not be read from memory there.
                bounds = [self.hold(bound) for bound in (stop, step)]
                test = f"long({index}) < {self.signed(stop)}"
                head = f"for (ulong {index} = {self.text(start)}; {test}; {index} += {self.text(step)})"
                return "\n".join([*filter(None, bounds), _braced(head, self.block(node.body))])
            case Loop():
                return _braced("while (true)", self.block(node.body))
            case ExitIf():
                return f"if ({self.text(node.condition)}) break;"
            case Return():
                return "return;"
            case Barrier(whole_group=False):
                return "metal::simdgroup_barrier(metal::mem_flags::mem_device);"
            case Barrier():
                return "metal::threadgroup_barrier(metal::mem_flags::mem_device | metal::mem_flags::mem_threadgroup);"
        raise AssertionError(f"the GPU schedule does not make {node}")

    def hold(self, value: Value) -> str | None:
        """Give a value that was to be written in place a definition of its own."""
        if value not in self.inlined:
            return None
        self.inlined.remove(value)
        return self.statement(value)
