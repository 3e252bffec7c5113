"""Moves a module from the machine that it was written for to the target, or says why that is not safe."""

from __future__ import annotations

import re
from collections.abc import Callable

from intrinc.errors import Error
from intrinc.foreign.source import Places
from intrinc.foreign.steps import Parsed
from intrinc.llvm.target import BackEnd
from intrinc.llvm.text import NAME, Head, heads, replace_heads, substitute, triple_of, without_strings

_INTRINSICS = {"x86_64": "x86", "aarch64": "aarch64", "arm64": "aarch64", "nvptx64": "nvvm"}
_PORTABLE = ("", "unknown", "spir64", "spirv64")
_ADVICE = "have the front end make it for {}, or for spir64"

# The first three are set anew. The rest would loosen the supplied routines once those are inlined; the module's own
# instructions keep their fast-math flags.
_DROPPED_ATTRIBUTES = re.compile(
    r' "(?:target-cpu|target-features|min-legal-vector-width|reciprocal-estimates'
    r'|[\w-]+-fp-math(?:-f32)?|less-precise-fpmad)"(?:="[^"]*")?'
)
_TUNING = re.compile(r' "(?:tune-cpu|prefer-vector-width)"="[^"]*"')
_FOR_A_PROCESS = re.compile(r' (?:"probe-stack"="[^"]*"|ssp(?:strong|req)?\b)')
_PLACEMENT = re.compile(r"(?: (?:local_)?unnamed_addr)?(?: addrspace\(\d+\))?")


def architecture(triple: str) -> str:
    return triple.partition("-")[0].replace("arm64", "aarch64")


def is_for_the_same_machine(text: str, back_end: BackEnd) -> bool:
    return architecture(triple_of(text)) in ("", "unknown", architecture(back_end.triple))


def may_be_opencl(text: str) -> bool:
    return architecture(triple_of(text)) in _PORTABLE or "\n!opencl." in text


def check_portable(parsed: Parsed, back_end: BackEnd, places: Places) -> None:
    triple = triple_of(parsed.text)

    def refuse(reason: str, culprit: str) -> Error:
        message = f"this module for {triple or 'no named machine'} cannot move to {back_end.triple}: {reason}"
        return Error("unsupported", message, places.of_text(culprit), _ADVICE.format(back_end.triple))

    if parsed.misfit:
        raise refuse(parsed.misfit, "target datalayout")
    if architecture(triple) not in (*_INTRINSICS, *_PORTABLE, architecture(back_end.triple)):
        raise refuse("its address spaces and calling conventions are not known", "target triple")
    if "windows" in triple and "windows" not in back_end.triple and not back_end.kernel_convention:
        raise refuse("its functions follow the calling convention of Windows", "target triple")
    if "windows" in back_end.triple and "windows" not in triple and architecture(triple) not in _PORTABLE:
        raise refuse("its functions do not follow the calling convention of Windows", "target triple")
    is_arm = architecture(triple) == architecture(back_end.triple) == "aarch64"
    if is_arm and ("-apple-" in triple) != ("-apple-" in back_end.triple) and "@llvm.va_start" in parsed.text:
        raise refuse("it reads variable arguments, which Apple lays out in its own way", "@llvm.va_start")
    others = tuple(f"llvm.{word}." for word in _INTRINSICS.values() if word != back_end.intrinsics)
    for head in heads(parsed.text):
        if head.name.startswith(others) and places.uses.get(head.name):
            raise refuse(f"`{head.name}` belongs to another machine", f"@{head.name}(")
    if not is_for_the_same_machine(parsed.text, back_end):
        if re.search(r'\basm (?:\w+ )*""', without_strings(parsed.text)):
            raise refuse("it has inline assembly", " asm ")
        if any(head.name.startswith("llvm.va_start") for head in heads(parsed.text)):
            raise refuse("it reads variable arguments, whose layout belongs to the machine", "@llvm.va_start")


def header(back_end: BackEnd, layout: str) -> str:
    return f'target datalayout = "{layout}"\ntarget triple = "{back_end.triple}"\n'


def retarget(text: str, back_end: BackEnd, layout: str, attributes: Callable[[str], str], keeps_tuning: bool) -> str:
    """Each function that the module defines gets the `attributes` for its name, in place of its CPU's.

    With `keeps_tuning`, functions stay tuned for the front end's CPU, and unoptimised if they were.
    """

    def clean(group: re.Match[str]) -> str:
        line = _DROPPED_ATTRIBUTES.sub("", group[0])
        line = _FOR_A_PROCESS.sub("", line) if back_end.kernel_convention else line
        if not keeps_tuning:
            line = _TUNING.sub("", line)
            # An unoptimised build marks every function so, and no loop in one could be vectorised.
            line = re.sub(r" (?:optnone|noinline)\b", "", line) if " optnone" in line else line
        return line.replace("{ }", '{ "no-attributes" }')

    def with_attributes(head: Head) -> Head:
        placement = _PLACEMENT.match(head.after)
        assert placement
        after = f"{placement[0]} {attributes(head.name)}{head.after[placement.end() :]}"
        return head._replace(after=after) if head.is_definition else head

    text = re.sub(r"^target (?:triple|datalayout) = .*\n", "", text, flags=re.MULTILINE)
    text = re.sub(r"^attributes #.*", clean, text, flags=re.MULTILINE)
    text = substitute(r"\bspir_func ", "", text)
    text = substitute(r"\bspir_kernel ", f"{back_end.kernel_convention} ", text)
    if not re.search(r"\b(?:landingpad|resume|cleanuppad|catchswitch)\b", text):
        text = substitute(rf" personality ptr @{NAME}", "", text)
    # The front end's vectoriser marks loops that it only unrolled, for want of vector math.
    text = text.replace('!{!"llvm.loop.isvectorized", i32 1}', '!{!"llvm.loop.isvectorized", i32 0}')
    if not keeps_tuning:
        # `clang -O1` forbids unrolling every loop, which would also keep the vectoriser from interleaving it.
        text = text.replace('!{!"llvm.loop.unroll.disable"}', '!{!"llvm.loop.unroll.runtime.disable"}')
    return header(back_end, layout) + replace_heads(text, with_attributes)
