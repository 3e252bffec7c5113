"""Makes one call of those that LLVM's vectoriser has interleaved, so that the routine's chains of instructions overlap.

    %a = call <4 x double> @exp.x4(%x)          %both = call <8 x double> @exp.x8(%x and %y, end to end)
    %b = call <4 x double> @exp.x4(%y)          %a = the first half of %both
                                                %b = the second

Inlined one after another, each copy would end in a branch to its own slow path.
"""

from __future__ import annotations

import re
from collections.abc import Container, Iterator, Sequence
from itertools import batched, count, groupby
from typing import NamedTuple

from intrinc.llvm.instructions import Typed
from intrinc.llvm.text import NAME, split_list

MOST_JOINED = 4

_CALL = re.compile(
    rf"  (?P<result>%{NAME}) = (?:tail )?call (?:\w+ )*<(?P<lanes>\d+) x (?P<element>\w+)> "
    r"@(?P<routine>[\w.]+)\.x(?P=lanes)\((?P<rest>.*)"
)
_OPERAND = re.compile(rf"<(?P<lanes>\d+) x (?P<element>\w+)> (?P<text>%{NAME}|splat \(.*\)|zeroinitializer)")
_PLACE = re.compile(r", !dbg !\d+")


class _Call(NamedTuple):
    line: str
    routine: str
    result: Typed
    args: list[Typed]


def join_calls(text: str, routines: Container[str]) -> str:
    """The text is a module that the vectoriser has been over, and that declares the `routines`."""
    lines, names = [], (f"%intrinc.joined{number}" for number in count())
    for _, run in groupby(text.split("\n"), key=_callee):
        for group in map(list, batched(run, MOST_JOINED, strict=False)):
            calls = [call for call in map(_parse, group) if call]
            wide = f"{calls[0].routine}.x{calls[0].result.lanes * len(group)}" if len(calls) == len(group) > 1 else ""
            if wide in routines and _are_independent(calls):
                lines += _joined(calls, wide, names)
            else:
                lines += group
    return "\n".join(lines)


def _callee(line: str) -> tuple[str, str] | None:
    call = _CALL.match(line)
    return (call["routine"], call["lanes"]) if call else None


def _parse(line: str) -> _Call | None:
    call = _CALL.match(line)
    if not call:
        return None
    args = []
    for operand in map(_OPERAND.fullmatch, split_list(call["rest"])[0]):
        if not operand:
            return None
        args.append(Typed(operand["element"], int(operand["lanes"]), operand["text"]))
    return _Call(line, call["routine"], Typed(call["element"], int(call["lanes"]), call["result"]), args)


def _are_independent(calls: Sequence[_Call]) -> bool:
    return {call.result.text for call in calls}.isdisjoint(arg.text for call in calls for arg in call.args)


def _joined(calls: Sequence[_Call], wide: str, names: Iterator[str]) -> list[str]:
    lines = []

    def shuffle(name: str, first: Typed, second: Typed, lanes: range) -> Typed:
        order = ", ".join(f"i32 {lane}" for lane in lanes)
        lines.append(f"  {name} = shufflevector {first}, {second}, <{len(lanes)} x i32> <{order}>")
        return Typed(first.element, len(lanes), name)

    def end_to_end(parts: Sequence[Typed]) -> Typed:
        if len(parts) == 1:
            return parts[0]
        low, high = map(end_to_end, batched(parts, len(parts) // 2, strict=True))
        return shuffle(next(names), low, high, range(2 * low.lanes))

    args = [end_to_end(parts) for parts in zip(*(call.args for call in calls), strict=True)]
    lanes, place = calls[0].result.lanes, "".join(_PLACE.findall(calls[0].line))
    whole = Typed(calls[0].result.element, lanes * len(calls), next(names))
    lines.append(f"  {whole.text} = call {whole.type} @{wide}({', '.join(map(str, args))}){place}")
    for first, call in zip(range(0, whole.lanes, lanes), calls, strict=True):
        shuffle(call.result.text, whole, whole, range(first, first + lanes))
    return lines
