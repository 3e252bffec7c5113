"""Respells what older front ends print and LLVM's parser no longer reads. Every line keeps its number.

LLVM upgrades old bitcode by itself, but promises nothing for text.
"""

from __future__ import annotations

import re

from intrinc.llvm.text import split_list, substitute

_TWO_OPERANDS = {
    "add", "sub", "mul", "udiv", "sdiv", "urem", "srem", "shl", "lshr", "ashr", "and", "or", "xor",
    "fadd", "fsub", "fmul", "fdiv", "frem", "icmp", "fcmp",
}  # fmt: skip
_STILL_CONSTANT = {
    "add", "sub", "xor", "trunc", "ptrtoint", "inttoptr", "bitcast", "addrspacecast", "getelementptr",
    "extractelement", "insertelement", "shufflevector",
}  # fmt: skip
_NO_LONGER_CONSTANT = (_TWO_OPERANDS - _STILL_CONSTANT) | {
    "zext", "sext", "fptrunc", "fpext", "fptoui", "fptosi", "uitofp", "sitofp", "fneg", "select",
    "extractvalue", "insertvalue",
}  # fmt: skip
_FLAGS = r"(?: (?:nsw|nuw|nusw|exact|inbounds|[ou]?(?:eq|ne)|[osu][lg][te]|ord|uno|true|false))*"
_EXPRESSION = re.compile(
    rf'"[^"]*"|;.*|(?<![-\w$.%@!])(?P<opcode>{"|".join(_STILL_CONSTANT | _NO_LONGER_CONSTANT)})(?P<flags>{_FLAGS}) \('
)
_OLD_EXPRESSION = re.compile(rf"\b(?:{'|'.join(_NO_LONGER_CONSTANT)}){_FLAGS} \(")
_FUNCTION_BODY = re.compile(r"^(?P<head>[ \t]*define .*\{\s*\n)(?P<body>(?s:.*?))(?=^[ \t]*\}|\Z)", re.MULTILINE)
_LABEL_OR_COMMENT = re.compile(r"(?:\s*\S+:)?\s*(?:;.*)?")
_ASM_GOTO = re.compile(r'(?P<start>\bcallbr .*? asm (?:\w+ )*"[^"]*", )"(?P<constraints>[^"!]*)"\((?P<rest>.*)')

_RESPELLINGS = {
    # Up to LLVM 18 this marked an index into a table of virtual functions. It is only a hint.
    "inrange": (r"\binrange (?=i\d)", ""),
    "x86_mmx": (r"\bx86_mmx\b", "<1 x i64>"),
    "DW_CC_LLVM_OpenCLKernel": (r"\bDW_CC_LLVM_OpenCLKernel\b", "DW_CC_LLVM_DeviceKernel"),
}


def upgrade(text: str) -> str:
    for word, (pattern, replacement) in _RESPELLINGS.items():
        if word in text:
            text = substitute(pattern, replacement, text)
    text = _ASM_GOTO.sub(_name_labels_in_constraints, text)
    return _FUNCTION_BODY.sub(_expand_constant_expressions, text)


def _name_labels_in_constraints(call: re.Match[str]) -> str:
    """Up to LLVM 14 the labels of an `asm goto` were also its last arguments. Now a `!` marks their constraints."""
    arguments, after = split_list(call["rest"])
    constraints = call["constraints"].split(",")
    operands = [at for at, constraint in enumerate(constraints) if not constraint.startswith("~")]
    while arguments and "blockaddress(" in arguments[-1]:
        arguments.pop()
        constraints[operands.pop()] = "!i"
    return f'{call["start"]}"{",".join(constraints)}"({", ".join(arguments)}){after}'


def _expand_constant_expressions(function: re.Match[str]) -> str:
    """Each becomes instructions, on the line that uses it. Nothing may precede a `phi`, so its own go at the entry."""
    if not _OLD_EXPRESSION.search(function["body"]):
        return function[0]
    lines, at_entry = function["body"].split("\n"), _Expansion("entry")
    for number, line in enumerate(lines):
        if "= phi " in line:
            lines[number] = at_entry.expand(line)
        elif _OLD_EXPRESSION.search(line):
            here = _Expansion(f"line{number}")
            expanded = here.expand(line)
            lines[number] = f"{here}{expanded}"
    first = next((number for number, line in enumerate(lines) if not _LABEL_OR_COMMENT.fullmatch(line)), 0)
    lines[first] = f"{at_entry}{lines[first]}"
    return function["head"] + "\n".join(lines)


class _Expansion:
    """The instructions that stand for constant expressions at one place."""

    def __init__(self, place: str) -> None:
        self._place = place
        self._names: dict[str, str] = {}

    def __str__(self) -> str:
        return "".join(f"{name} = {instruction} " for instruction, name in self._names.items())

    def expand(self, text: str) -> str:
        """The text, with a name in place of each expression that cannot stay."""
        done = ""
        while found := _EXPRESSION.search(text):
            if not found["opcode"]:
                done, text = done + text[: found.end()], text[found.end() :]
                continue
            operands, rest = split_list(text[found.end() :])
            expanded = [self.expand(operand) for operand in operands]
            if found["opcode"] in _STILL_CONSTANT and expanded == operands:
                done += text[: len(text) - len(rest)]
            else:
                if found["opcode"] in _TWO_OPERANDS and expanded:
                    # An instruction takes its second operand without a type, and naming it saves parsing one.
                    expanded[-1] = self._name(f"freeze {expanded[-1]}")
                done += text[: found.start()] + self._name(f"{found['opcode']}{found['flags']} {', '.join(expanded)}")
            text = rest
        return done + text

    def _name(self, instruction: str) -> str:
        return self._names.setdefault(instruction, f"%intrinc.constant.{self._place}.{len(self._names)}")
