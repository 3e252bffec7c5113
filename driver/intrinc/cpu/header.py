"""The C side of an object file: its symbols and its header."""

from __future__ import annotations

import re
from collections.abc import Sequence

from intrinc.errors import Error, printable
from intrinc.ir.layout import Names, ascii_identifier
from intrinc.ir.nodes import Buffer, Kernel
from intrinc.ir.printer import print_dimension
from intrinc.ir.types import Type, boolean, f32, f64
from intrinc.ir.value import Value
from intrinc.ir.walks import referenced
from intrinc.runtime.c_library import library_with
from intrinc.target import Job

_RESERVED = r"""(?x)
    _.*|.*_t|NULL|(U?INT|SIZE|WCHAR|WINT|PTRDIFF|SIG_ATOMIC)\w*_(MIN|MAX|C|WIDTH)|main|linux|unix|align(as|of)|
    (bit)?(and|or)|(and|or|not|xor)(_eq)?|asm|auto|bool|break|case|catch|char|class|compl|concept|const|
    const(eval|expr|init)|\w+_cast|continue|co_(await|return|yield)|decltype|default|delete|do|double|else|enum|explicit|
    export|extern|false|float|for|friend|goto|if|inline|int|long|mutable|namespace|new|noexcept|nullptr|operator|private|
    protected|public|register|requires|restrict|return|short|signed|sizeof|static|static_assert|struct|switch|template|
    this|thread_local|throw|true|try|type(def|id|name|of)|union|unsigned|using|virtual|void|volatile|while"""


def _identifier(name: str) -> str:
    name = ascii_identifier(name)
    return f"intrinc_{name}" if re.fullmatch(_RESERVED, name) else name


def _symbol(name: str) -> str:
    """A kernel called `exp` or `free` would replace the C library's for the whole program that links it."""
    name = _identifier(name)
    return f"intrinc_{name}" if library_with(name) else name


def symbols(kernels: Sequence[Kernel], prefix: str = "") -> dict[str, str]:
    if not isinstance(prefix, str) or not re.fullmatch(r"([A-Za-z][A-Za-z0-9_]*)?", prefix):
        advice = "use ASCII letters, digits and underscores, and start with a letter"
        raise Error("option", f"{prefix!r} cannot be the prefix of a C symbol", help=advice)
    functions = referenced(*(kernel.body for kernel in kernels)).functions
    names = Names([function.name for function in functions if function.result is None], _symbol)
    return {kernel.name: names.of(kernel, prefix + kernel.name) for kernel in kernels}


def c_type(type: Type) -> str:
    """A float of 8 or 16 bits is passed as its bits."""
    special = {boolean: "bool", f32: "float", f64: "double"}
    return special.get(type) or f"{'' if type.is_signed else 'u'}int{type.bits}_t"


def _declaration(param: Buffer | Value, name: str) -> str:
    if isinstance(param, Value):
        return f"{c_type(param.type)} {name}"
    return f"{'' if param.is_writable else 'const '}{c_type(param.type)} *{name}"


def _comment(*lines: str) -> str:
    """Users' text cannot end the comment, start another, or join two lines."""
    safe = [re.sub(r"(?<=\*)(?=/)|(?<=/)(?=\*)|(?<=\?)(?=\?)", " ", printable(line)).rstrip("\\ ") for line in lines]
    return f"/* {safe[0]} */" if len(safe) == 1 else "\n".join(["/*", *(f" * {line}".rstrip() for line in safe), " */"])


def header(job: Job) -> str:
    lines = [
        f"/* Made by intrinc for {job.settings.arch}. A float of 8 or 16 bits is passed as its bits. */",
        "#pragma once",
        "",
    ]
    lines += ["#include <stdbool.h>", "#include <stdint.h>", "", "#ifdef __cplusplus", 'extern "C" {', "#endif"]
    named = symbols(job.kernels, job.options.get("symbol_prefix", ""))
    for kernel in job.kernels:
        symbol, names = named[kernel.name], Names(spell=_identifier)
        notes = [*kernel.doc.split("\n"), ""] if kernel.doc else []
        for buffer in kernel.buffers:
            shape = ", ".join(print_dimension(dimension, job.chooser.ops) for dimension in buffer.shape)
            notes.append(f"{buffer.name}: {buffer.access} {buffer.type}[{shape or '()'}]")
        pairs = [f"{pair.output.name} may be {pair.input.name}" for pair, as_is in kernel.in_place.items() if as_is]
        notes.append("No output may overlap another buffer" + (f", but {', and '.join(pairs)}." if pairs else "."))
        notes.append("Returns 0, or one of the codes below.")
        params = (_declaration(param, names.of(param, param.name)) for param in (*kernel.params, *kernel.sizes))
        lines += ["", _comment(*notes), f"int32_t {symbol}({', '.join(params) or 'void'});"]
        for fault, code in kernel.faults.items():
            line = fault.span.line if fault.span else 0
            lines.append(f"#define {symbol}_FAULT_{code} {code} {_comment(f'line {line}: {fault.message}')}")
    return "\n".join([*lines, "", "#ifdef __cplusplus", "}", "#endif", ""])
