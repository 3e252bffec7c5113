"""Tells LLVM IR from the kernel language, and finds places in it."""

from __future__ import annotations

import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from intrinc.errors import Error, Source, Span
from intrinc.frontend import limits
from intrinc.llvm.text import NAME, VALUE_TYPE

_BITCODE_MAGIC = (b"BC\xc0\xde", b"\xde\xc0\x17\x0b")
# None of these can start a file of kernels.
_LLVM_START = re.compile(
    rf'\s*(?:[;%$!]|@{NAME}\s*=|(?:define|declare)\s+[^=:\s]|target\s+(?:triple|datalayout)|source_filename\s*=\s*")'
)
_MENTION = re.compile(
    rf"(?P<head>\b(?:define|declare)\b[^@;\n]*)?(?P<symbol>@{NAME})"
    rf"|(?P<frem>(?<==)\s*frem)\s+(?:(?:nnan|ninf|nsz|arcp|contract|afn|reassoc|fast)\s+)*(?P<type>{VALUE_TYPE})"
    r'|"[^"]*"|;.*'
)


class Bitcode(NamedTuple):
    name: str
    data: bytes


class Use(NamedTuple):
    function: str
    span: Span


def as_source(name: str, content: str | bytes) -> Source | Bitcode:
    if isinstance(content, str):
        return Source(name, content)
    if content.startswith(_BITCODE_MAGIC) or name.endswith(".bc"):
        return Bitcode(name, content)
    try:
        return Source(name, content.decode())
    except UnicodeDecodeError:
        advice = "if it was saved as UTF-16 or in a legacy encoding, save it as UTF-8"
        raise Error("file", f"{name} is not UTF-8 text", help=advice) from None


def is_bitcode(content: object) -> bool:
    return isinstance(content, bytes) and content.startswith(_BITCODE_MAGIC)


def is_llvm(source: Source | Bitcode) -> bool:
    return isinstance(source, Bitcode) or source.name.endswith(".ll") or bool(_LLVM_START.match(source.text))


def read_any(path: Path | int, name: str) -> Source | Bitcode:
    """Kernels, LLVM IR or bitcode. Only kernels have a limit on their size."""
    try:
        with open(path, "rb", closefd=not isinstance(path, int)) as file:
            content = file.read(limits.FILE_BYTES + 1)
            if is_bitcode(content) or is_llvm(Source(name, content[:4096].decode(errors="replace"))):
                content += file.read()
            elif len(content) > limits.FILE_BYTES:
                start = Span(Source(name, content[:80].decode(errors="replace")), 1, 0, 0)
                raise Error("limit", f"the file is larger than {limits.FILE_BYTES >> 20} MiB", start)
    except OSError as error:
        raise Error("file", f"cannot read {name}: {error.strerror}") from None
    return as_source(name, content)


class Places:
    """Where each global is used, and each `frem`, which goes by the name `frem TYPE`."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.uses: dict[str, list[Use]] = defaultdict(list)
        self._heads: dict[str, Span] = {}
        function = ""
        for number, line in enumerate(source.lines, 1):
            if "@" not in line and "frem" not in line:
                continue
            for found in _MENTION.finditer(line):
                if found["frem"]:
                    span = self._span(number, found.end("frem") - len("frem"), found.end("frem"))
                    self.uses[f"frem {found['type']}"].append(Use(function, span))
                elif found["symbol"]:
                    name, span = found["symbol"][1:].strip('"'), self._span(number, *found.span("symbol"))
                    if found["head"]:
                        function, self._heads[name] = name, span
                    else:
                        self.uses[name].append(Use("" if line.startswith("@") else function, span))

    def _span(self, number: int, start: int, end: int) -> Span:
        line = self.source.lines[number - 1]
        return Span(self.source, number, *(len(line[:at].encode(errors="replace")) for at in (start, end)))

    def first(self, name: str) -> Span | None:
        """Its first use, or else its declaration."""
        name = name.strip('"')
        return self.uses[name][0].span if self.uses.get(name) else self._heads.get(name)

    def of_text(self, text: str) -> Span | None:
        """The first line that has this text outside a comment."""
        for number, line in enumerate(self.source.lines, 1):
            if text and text in line.partition(";")[0]:
                return self._span(number, line.index(text), line.index(text) + len(text))
        return None
