"""All that LLVM does with a foreign module. These functions run in a child process, and import LLVM only there."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from intrinc.foreign.in_place import allow_in_place
from intrinc.foreign.joined_calls import join_calls
from intrinc.foreign.linkage import for_shared_library, for_this_process, has_constructors, with_init_arrays
from intrinc.foreign.upgrade import upgrade
from intrinc.llvm.objects import READERS, undefined_symbols
from intrinc.llvm.text import NAME, without_strings

type Form = Literal[
    "llvm", "assembly", "object", "object for the JIT", "object for a shared library", "object for this process"
]
type Machine = tuple[str, str, str]

_PRIMITIVE = re.compile(
    r"<\d+ x \w+>|(?<![-\w$.%@!])"
    r"(?:ptr(?: addrspace\(\d+\))?|i[1-9]\d{0,5}|half|bfloat|float|double|fp128|x86_fp80)(?= |,|\]|\))"
)
_HAS_LAYOUT = re.compile(r'^\s*target\s+datalayout\s*=\s*"[^"]', re.MULTILINE)


class Parsed(NamedTuple):
    text: str
    layout: str
    """The target's."""
    misfit: str | None
    """How the module's data would move under that layout."""


class Request(NamedTuple):
    text: str
    plain_routines: Sequence[str]
    other_routines: Sequence[str]
    other_names: Sequence[str]
    """Of the functions in `other_routines`."""
    anchors: Sequence[str]
    """Globals whose only use is to keep the vector routines declared until the vectoriser has run."""
    libcalls: Sequence[str]
    """Functions that only the back end calls. They are exported until then, so that the optimiser keeps them."""
    libraries: Sequence[bytes]
    machine: Machine
    options: Sequence[str]
    is_simd: bool
    has_objects: bool


class Built(NamedTuple):
    content: str | bytes
    undefined: list[str]
    vectorised: str
    """The module after the vectoriser, while the supplied routines are still calls."""
    has_constructors: bool
    """The optimiser could not work them all out in advance."""


def parse(content: str | bytes, machine: Machine) -> Parsed:
    """An error's line numbers count one line more than the text has."""
    import llvmlite.binding as llvm

    from intrinc.llvm.backend import target_machine

    layout = str(target_machine(*machine).target_data)
    if isinstance(content, bytes):
        module = llvm.parse_bitcode(content)
    else:
        # The layout must be known while parsing, or accesses get the wrong default alignment.
        content = content if _HAS_LAYOUT.search(content) else re.sub(r'target\s+datalayout\s*=\s*""', "", content)
        module = llvm.parse_assembly(f'target datalayout = "{layout}"\n{upgrade(content)}')
    module.verify()
    text = str(module)
    return Parsed(text, layout, _misfit(text, module.data_layout or layout, layout))


def _misfit(text: str, theirs: str, ours: str) -> str | None:
    """Aggregates are laid out alike if their members are. An access states its own alignment."""
    import llvmlite.binding as llvm

    if ("E" in theirs.split("-")) != ("E" in ours.split("-")):
        return "its byte order differs"
    if any(re.fullmatch(r"[AP][1-9]\d*|a0?:(?!0|8\b).*", part) for part in theirs.split("-")):
        return "its stack, code or structures are laid out in a way of their own"
    text = re.sub(r";.*", "", without_strings(text))
    in_structures = set(_PRIMITIVE.findall(" ".join(re.findall(r"(?<![<!])\{ .* \}", text))))
    types = ["ptr", *sorted(set(_PRIMITIVE.findall(text)))]
    probe = llvm.parse_assembly("\n".join(f"@p{at} = external global {type}" for at, type in enumerate(types)))
    layouts = [llvm.create_target_data(layout) for layout in (theirs, ours)]
    for type, variable in zip(types, probe.global_variables, strict=True):
        before, after = (layout.get_abi_size(variable.global_value_type) for layout in layouts)
        if before != after:
            return f"`{type}` takes {before} bytes there and {after} here"
        before, after = (layout.get_abi_alignment(variable.global_value_type) for layout in layouts)
        if before != after and type in in_structures:
            return f"`{type}` in a structure is aligned to {before} bytes there and {after} here"
    return None


def select_instructions(text: str, machine: Machine) -> None:
    """Does nothing, unless the module needs an instruction that the machine lacks."""
    import llvmlite.binding as llvm

    from intrinc.llvm.backend import target_machine

    llvm.initialize_native_asmparser()
    target_machine(*machine).emit_object(llvm.parse_assembly(text))


def build(request: Request, form: Form) -> Built:
    """Vectorise the module while its math is plain calls, and only then show LLVM what is inside them."""
    import llvmlite.binding as llvm

    from intrinc.llvm.backend import host, link, optimise, set_option, target_machine

    llvm.initialize_native_asmparser()
    for option in request.options:
        set_option(option)
    triple, cpu, features = request.machine
    if form == "object for the JIT":
        triple = host()[0]
    target = target_machine(triple, cpu, features)
    prepare = {"object for a shared library": for_shared_library, "object for this process": for_this_process}
    module = llvm.parse_assembly(prepare[form](request.text) if form in prepare else request.text)
    module.name, module.triple, module.data_layout = "intrinc", triple, str(target.target_data)
    link(module, map(llvm.parse_assembly, request.plain_routines))
    module.verify()
    optimise(module, target, loops=request.is_simd, unrolls=True, pairs=request.is_simd)
    vectorised = str(module)
    if (edited := join_calls(allow_in_place(vectorised), set(request.other_names))) != vectorised:
        module = llvm.parse_assembly(edited)
        module.name = "intrinc"
    for anchor in request.anchors:
        module.get_global_variable(anchor).linkage = "internal"
    link(module, [*map(llvm.parse_assembly, request.other_routines), *map(llvm.parse_bitcode, request.libraries)])
    module.verify()
    optimise(module, target, pairs=not request.is_simd)
    for name in request.libcalls:
        module.get_function(name).linkage = "internal"
    constructs = has_constructors(vectorised)
    if form == "llvm":
        return Built(str(module), _declared(module), vectorised, constructs)
    if not request.has_objects:
        undefined = _declared(module)
        return Built(target.emit_assembly(module), undefined, vectorised, constructs)
    object_format = llvm.get_object_format(triple)
    if constructs and object_format == "ELF":
        module = llvm.parse_assembly(with_init_arrays(str(module)), llvm.create_context())
    declared = _declared(module)
    assembly = target.emit_assembly(module.clone()) if form == "assembly" else None
    code = target.emit_object(module)
    # Only the object shows the library calls that the back end has added.
    undefined = undefined_symbols(code, object_format) if object_format in READERS else declared
    return Built(assembly or code, undefined, vectorised, constructs)


def _declared(module: Any) -> list[str]:
    unknown = re.findall(rf"^; Unknown intrinsic\n(?:;.*\n)*declare .*?@({NAME})\(", str(module), re.MULTILINE)
    declared = (each.name for each in (*module.functions, *module.global_variables) if each.is_declaration)
    return sorted([*unknown, *(name for name in declared if not name.startswith("llvm."))])
