"""Supplies the math of one LLVM module that Numba has made."""

from __future__ import annotations

import re
from typing import Any

from intrinc.errors import Source
from intrinc.foreign.compilation import DropIn
from intrinc.foreign.drop_in import compile_drop_in
from intrinc.foreign.supply import is_supplied
from intrinc.llvm.text import NAME, definitions, heads, substitute
from intrinc.numba.divisors import without_needless_zero_checks
from intrinc.registry import installed
from intrinc.runtime.compile_lock import compiling

# Numba's C helpers that only call the C library's function.
_HELPERS = {"numba_gamma": "tgamma", "numba_gammaf": "tgammaf"}
_UFUNC_LOOPS = ("__ufunc__.", "__gufunc__.")
_ENTRIES = ("_ZN7cpython", "cfunc.", *_UFUNC_LOOPS)
# Numba's own implementations of library functions have these too. It keeps them, so they would outlast `disable()`.
_UNUSED_ENTRIES = "cfunc._ZN5numba"
_ALL_EXCEPTIONS = -1
# An array expression asks in each iteration whether an operand is broadcast. At its usual threshold of 50, LLVM leaves
# that question in a loop that is inside another, which then cannot be vectorised.
_UNSWITCHING = ("-enable-nontrivial-unswitch", "-unswitch-threshold=300")
# LLVM would vectorise a loop only for the case that its stride is 1. Numba's are in bytes, so that never runs.
_ANY_STRIDE = "-enable-mem-access-versioning=false"


def is_worth_taking(module: Any) -> bool:
    """A module that nothing outside Numba can enter only serves to be linked into others, which are then taken."""
    functions = list(module.functions)
    own = (each for each in functions if each.linkage.name != "linkonce_odr")
    defined = (each.name for each in own if not each.is_declaration)
    has_entry = any(name.startswith(_ENTRIES) and not name.startswith(_UNUSED_ENTRIES) for name in defined)
    declared = (_HELPERS.get(each.name, each.name) for each in functions if each.is_declaration)
    return has_entry and any(is_supplied(installed(), name) for name in declared)


@compiling()
def with_our_math(text: str, triple: str, cpu: str, features: str, max_ulp: float | None) -> str:
    """The text is optimised, with scalar loops."""
    text = _with_own_callees(_with_library_names(text))
    text = without_needless_zero_checks(_without_stray_flags(text))
    machine = DropIn(triple, cpu, features, (*_UNSWITCHING, _ANY_STRIDE))
    return compile_drop_in(Source("<numba>", text), installed(), machine, max_ulp=max_ulp).lowered_text


def _with_library_names(text: str) -> str:
    names = {helper: name for helper, name in _HELPERS.items() if f"@{name}(" not in text}
    return substitute(rf"@(?P<name>{NAME})", lambda use: "@" + names.get(use["name"], use["name"]), text)


def _with_own_callees(text: str) -> str:
    """Otherwise the JIT would bind a callee that was not inlined to its first definition, with that one's math."""
    return re.sub(r"^define linkonce_odr ", "define internal ", text, flags=re.MULTILINE)


def _without_stray_flags(text: str) -> str:
    """NumPy turns the exception flags into warnings after a ufunc's loop, and the routines raise some needlessly."""
    loops = [body for name, body in definitions(text).items() if name.strip('"').startswith(_UFUNC_LOOPS)]
    for body in loops:
        # Declared without a result, the call takes none of the numbers that the function's values go by.
        cleared = body.replace("\n  ret ", f"\n  call void @feclearexcept(i32 {_ALL_EXCEPTIONS})\n  ret ")
        text = text.replace(body, cleared)
    is_declared = any(head.name == "feclearexcept" for head in heads(text))
    return f"{text}\ndeclare void @feclearexcept(i32) nounwind\n" if loops and not is_declared else text
