"""Writes scheduled kernels as a file of a C-like language: its tables, functions and entries."""

from __future__ import annotations

from collections.abc import Sequence

from intrinc.errors import Error
from intrinc.gpu.c_statements import braced, write_body
from intrinc.gpu.dialect import Dialect
from intrinc.ir.layout import Names
from intrinc.ir.nodes import Buffer, Function
from intrinc.ir.walks import referenced, walk, written_arrays
from intrinc.schedule.gpu import GpuKernel, Launch

_ITEMS_A_LINE = 4


def write_source(kernels: Sequence[GpuKernel], dialect: Dialect) -> str:
    """All but the target's own preamble."""
    launches = [launch for kernel in kernels for launch in kernel.launches]
    names = Names([launch.entry for launch in launches], dialect.identifier)
    tables, functions = referenced(*(launch.body for launch in launches))
    for function in functions:
        if names.of(function, function.name) != function.name and function.result is None:
            message = f"an extern cannot be called `{function.name}` in {dialect.name}"
            raise Error("unsupported", message, function.span)
    sections = [_table(dialect, table, names.of(table, table.name)) for table in tables]
    sections += [_function(dialect, function, names.nested()) for function in functions]
    for kernel in kernels:
        sections += dialect.definitions(kernel, names)
        sections += [_entry(dialect, kernel, launch, names.nested()) for launch in kernel.launches]
    return "\n\n".join(sections) + "\n"


def _table(dialect: Dialect, table: Buffer, name: str) -> str:
    items = [dialect.literal(number, table.type) for number in table.data]
    rows = [", ".join(items[at : at + _ITEMS_A_LINE]) + "," for at in range(0, len(items), _ITEMS_A_LINE)]
    return braced(f"{dialect.table_space} {dialect.held_type(table.type)} {name}[{len(items)}] =", rows) + ";"


def _array(dialect: Dialect, array: Buffer, names: Names) -> str:
    # C has no empty arrays.
    return f"{dialect.held_type(array.type)} {names.of(array, array.name)}[{max(array.length, 1)}];"


def _function(dialect: Dialect, function: Function, names: Names) -> str:
    type_name = dialect.declared_type if function.result is None else dialect.held_type
    params = ", ".join(f"{type_name(param.type)} {names.of(param, param.name)}" for param in function.params)
    head = f"{type_name(function.type)} {names.of(function)}({params})"
    if function.result is None:
        return head + ";"
    return braced(f"static {head}", write_body(dialect, names, function.body, function.result))


def _entry(dialect: Dialect, kernel: GpuKernel, launch: Launch, names: Names) -> str:
    for param in kernel.params:
        names.of(param, param.name)
    declarations, sources = dialect.parameters(kernel, launch, names)
    used = {arg for node in walk(launch.body) for arg in node.args}
    lines = [
        f"{dialect.declare(param, names)} = {source};"
        for param, source in sources.items()
        if isinstance(param, Buffer) or param in used
    ]
    lines += [
        f"{dialect.shared_space} {_array(dialect, each, names)}" for each in written_arrays(launch.body, "shared")
    ]
    lines += [_array(dialect, each, names) for each in written_arrays(launch.body, "local")]
    lines += write_body(dialect, names, launch.body)
    params = ",\n".join(f"    {declaration}" for declaration in declarations)
    entry = braced(f"{dialect.entry_prefix} {launch.entry}(\n{params}\n)", lines)
    return "\n".join([*dialect.entry_attributes(launch), entry])
