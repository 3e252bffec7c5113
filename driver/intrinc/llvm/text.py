"""Reads and edits IR as LLVM prints it, with one declaration or instruction on each line.

llvmlite cannot change an instruction, so what must change in a module is changed in its text.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Container
from typing import NamedTuple

NAME = r'(?:[-\w$.]+|"[^"\n]*")'
VALUE_TYPE = r"<\d+ x \w+>|ptr(?: addrspace\(\d+\))?|\w+"

_HEAD = re.compile(rf"^(?P<keyword>declare|define) (?P<before>.*?)@(?P<name>{NAME})\((?P<rest>.*)$", re.MULTILINE)
_DEFINITION = re.compile(rf"^define [^\n]*?@(?P<name>{NAME})\(.*?^}}", re.MULTILINE | re.DOTALL)
_PUNCTUATION = re.compile(r'"[^"]*"|[][(){}<>,]')


class Head(NamedTuple):
    """The first line of a function."""

    is_definition: bool
    before: str
    """The linkage, calling convention and result."""
    name: str
    params: list[str]
    after: str

    @property
    def result(self) -> str:
        found = re.search(rf"(?<!\S)({VALUE_TYPE}) $", self.before)
        return found[1] if found else ""

    def __str__(self) -> str:
        keyword = "define" if self.is_definition else "declare"
        return f"{keyword} {self.before}@{self.name}({', '.join(self.params)}){self.after}"


def heads(text: str) -> list[Head]:
    return [_head(match) for match in _HEAD.finditer(text)]


def replace_heads(text: str, replace: Callable[[Head], Head | str]) -> str:
    return _HEAD.sub(lambda match: str(replace(_head(match))), text)


def definitions(text: str) -> dict[str, str]:
    """The whole text of each function that is defined, by its name."""
    return {match["name"]: match[0] for match in _DEFINITION.finditer(text)}


def without_definitions(text: str, names: Container[str]) -> str:
    return _DEFINITION.sub(lambda match: "" if match["name"] in names else match[0], text)


def _head(match: re.Match[str]) -> Head:
    return Head(match["keyword"] == "define", match["before"], match["name"], *split_list(match["rest"]))


def split_list(text: str) -> tuple[list[str], str]:
    """The items between outermost commas, up to a closing bracket that nothing opened, and what follows that."""
    items, start, depth, end = [], 0, 0, len(text)
    for mark in _PUNCTUATION.finditer(text):
        if mark[0] in "([{<":
            depth += 1
        elif mark[0] in ")]}>":
            depth -= 1
        if depth < 0:
            end = mark.start()
            break
        if depth == 0 and mark[0] == ",":
            items.append(text[start : mark.start()].strip())
            start = mark.end()
    return [item for item in (*items, text[start:end].strip()) if item], text[end + 1 :]


def substitute(pattern: str, replacement: str | Callable[[re.Match[str]], str], text: str) -> str:
    """As `re.sub`, but a match cannot start inside quotes or a name, so the module's strings stay as they are."""

    def replace(match: re.Match[str]) -> str:
        if match["skipped"]:
            return match[0]
        return match.expand(replacement) if isinstance(replacement, str) else replacement(match)

    return re.sub(rf'(?:{pattern})|(?P<skipped>"[^"\n]*"|[@%$!][-\w$.]+)', replace, text)


def without_strings(text: str) -> str:
    return re.sub(r'"[^"\n]*"', '""', text)


def triple_of(text: str) -> str:
    found = re.search(r'^target triple = "(.*)"', text, re.MULTILINE)
    return found[1] if found else ""
