"""Prepares an optimised module for the system's linker and loader."""

from __future__ import annotations

import re
from collections.abc import Iterator

from intrinc.llvm.text import NAME, split_list, substitute

_STRUCTORS = re.compile(r"^@llvm\.global_(?P<kind>ctors|dtors) = [^[]*\[.*?\] (?P<entries>.*)$", re.MULTILINE)
_SECTIONS = {"ctors": ".init_array", "dtors": ".fini_array"}
_DEFAULT_PRIORITY = 65535
_DSO_LOCAL = re.compile(rf"^((?:declare|define|@{NAME} =) (?:\w+ )?)dso_local ", re.MULTILINE)
_OTHER_LINKAGE = r"private|internal|extern|weak|linkonce|common|available_externally|appending|hidden|protected"
_STRONG_DEFINITION = re.compile(rf"^(define|@{NAME} =) (?!{_OTHER_LINKAGE})", re.MULTILINE)


def has_constructors(text: str) -> bool:
    """Destructors count too."""
    return any("@" in found["entries"] for found in _STRUCTORS.finditer(text))


def with_init_arrays(text: str) -> str:
    """Put constructors in ELF's `.init_array`, and destructors in `.fini_array`.

    Through llvmlite, LLVM would use `.ctors` and `.dtors`. GNU's linkers convert those, but lld does not.
    """
    return _STRUCTORS.sub(lambda found: "\n".join(_array_entries(found["kind"], found["entries"], text)), text)


def _array_entries(kind: str, initialiser: str, text: str) -> Iterator[str]:
    entries = split_list(initialiser[1:])[0] if initialiser.startswith("[") else []
    for number, entry in enumerate(entries):
        fields = re.fullmatch(r"\{.*?\} \{ (.*) \}", entry)
        if not fields:
            continue
        typed_priority, function, key = split_list(fields[1])[0]
        priority = int(typed_priority.removeprefix("i32 "))
        # Linkers sort these sections by the number in their names.
        section = _SECTIONS[kind] if priority == _DEFAULT_PRIORITY else f"{_SECTIONS[kind]}.{priority:05}"
        comdat = _comdat_of(key.removeprefix("ptr "), text)
        yield f'@"intrinc {kind} {number}" = private global {function}, section "{section}"{comdat}'


def _comdat_of(key: str, text: str) -> str:
    """An entry that initialises an inline variable must be discarded with each duplicate of that variable."""
    if not key.startswith("@"):
        return ""
    name = re.escape(key)
    found = re.search(rf"^(?:{name} = |define [^@\n]*{name}\().* comdat\b(?:\((\${NAME})\))?", text, re.MULTILINE)
    return f", comdat({found[1] or '$' + key[1:]})" if found else ""


def for_shared_library(text: str) -> str:
    """Undo what a front end assumes of an executable: that it holds the thread-local data, and nothing preempts it."""
    text = _DSO_LOCAL.sub(r"\1", text)
    text = substitute(r"\bthread_local\(localexec\)", "thread_local", text)
    return re.sub(r'^(!\d+ = !\{i32 \d+, !"PIE Level", i32 )\d+', r"\g<1>0", text, flags=re.MULTILINE)


def for_this_process(text: str) -> str:
    """As a shared library whose own definitions win over any that the process has under the same names."""
    return _STRONG_DEFINITION.sub(r"\1 dso_local ", for_shared_library(text))
