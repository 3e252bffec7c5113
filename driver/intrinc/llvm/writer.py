"""Translates scheduled IR into LLVM IR text, at any lane count."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from intrinc.ir.layout import ascii_identifier
from intrinc.ir.nodes import (
    Assign,
    Barrier,
    Block,
    Buffer,
    Check,
    ExitIf,
    Fault,
    For,
    Function,
    If,
    Loop,
    Node,
    Return,
    Stage,
    Store,
)
from intrinc.ir.structure import STRUCTURAL_OPS
from intrinc.ir.types import boolean
from intrinc.ir.value import Value
from intrinc.ir.walks import referenced, walk
from intrinc.llvm.instructions import Typed, cast, element_type, translate
from intrinc.llvm.memory import MemoryWriter

_RARELY_TAKEN = '!{!"branch_weights", i32 1, i32 100000}'


class EntryPoint(NamedTuple):
    """A function for a host to call. With `faults` it returns a status; otherwise nothing."""

    symbol: str
    params: Sequence[Buffer | Value]
    body: Block
    faults: Mapping[Fault, int] | None = None
    may_alias: frozenset[Buffer] = frozenset()


class Writer(MemoryWriter):
    """A target subclasses this for its attributes, and for whatever its schedule adds to the IR."""

    entry_prefix = ""
    attributes = ""
    stack_alignment: int | None = None
    """In bytes, if each function should align its stack further than the ABI does."""

    def __init__(self) -> None:
        super().__init__()
        self._exits: list[str] = []
        self._faults: Mapping[Fault, int] = {}
        self._stage_calls: dict[Stage, str] = {}
        self._callers_float_mode: Typed | None = None

    def module(self, entries: Sequence[EntryPoint]) -> str:
        functions = referenced(*(entry.body for entry in entries)).functions
        definitions = [*map(self._function, functions), *map(self._entry, entries)]
        # `no-builtins` keeps LLVM from turning a loop into a call of memcpy.
        alignment = f" alignstack={self.stack_alignment}" if self.stack_alignment else ""
        attributes = f'attributes #0 = {{ nounwind "no-builtins" {self.attributes}{alignment} }}'
        return "\n".join([*self.globals, *definitions, attributes, f"!0 = {_RARELY_TAKEN}", ""])

    # Functions

    def _entry(self, entry: EntryPoint) -> str:
        """Each stage is a function of its own. That keeps LLVM's time linear, and its floats inside the float mode."""
        self._faults, self._callers_float_mode = entry.faults or {}, None
        stages = [node for node in walk(entry.body) if isinstance(node, Stage)]
        definitions = [self._stage(stage, entry, position) for position, stage in enumerate(stages)]
        params = self._begin(entry.params, entry.may_alias)
        self._callers_float_mode = self.enter_default_float_mode() if stages else None
        self.block(entry.body)
        if entry.faults is None:
            self.line("ret void")
        else:
            self._return_status("0")
        result = "void" if entry.faults is None else "i32"
        head = f'define {self.entry_prefix} {result} @"{entry.symbol}"({params}) #0'
        return "\n".join([*definitions, self._definition(head)])

    def _stage(self, stage: Stage, entry: EntryPoint, position: int) -> str:
        symbol, params = f'@"{entry.symbol}.{position}"', self._begin(entry.params, entry.may_alias)
        self._stage_calls[stage] = f"call i32 {symbol}({params})"
        self.block(stage.body)
        self._return_status("0")
        return self._definition(f"define internal i32 {symbol}({params}) noinline #0")

    def _function(self, function: Function) -> str:
        head = f"{element_type(function.type)} {self._symbol(function)}"
        if function.result is None:
            # Without `nobuiltin`, LLVM would fold a known name with the host's library, or swap it for another.
            return f"declare {head}({self.parameter_list(function.params)}) nounwind nobuiltin"
        params = self._begin(function.params)
        self.block(function.body)
        self.line(f"ret {self.operand(function.result)}")
        return self._definition(f"define internal {head}({params}) noinline #0")

    def parameter_list(self, params: Iterable[Buffer | Value], may_alias: frozenset[Buffer] = frozenset()) -> str:
        """It serves to define a function, and inside that, to pass the same arguments on."""
        texts = []
        for position, param in enumerate(params):
            if isinstance(param, Buffer):
                type = "ptr" if param in may_alias else "ptr noalias"
            else:
                type = "i8" if param.type is boolean else element_type(param.type)
            texts.append(f"{type} {_parameter_name(param, position)}")
        return ", ".join(texts)

    def _begin(self, params: Sequence[Buffer | Value], may_alias: frozenset[Buffer] = frozenset()) -> str:
        """Start a function's body, and give its parameter list."""
        self._texts = {param: _parameter_name(param, position) for position, param in enumerate(params)}
        for param in params:
            if isinstance(param, Value) and param.type is boolean:
                self._texts[param] = self.emit("i1", f"icmp ne i8 {self._texts[param]}, 0").text
        return self.parameter_list(params, may_alias)

    def _return_status(self, status: str) -> None:
        if self._callers_float_mode is not None:
            self.restore_float_mode(self._callers_float_mode)
        self.line(f"ret i32 {status}")

    def enter_default_float_mode(self) -> Typed | None:
        """Round to nearest, keep subnormals and mask exceptions. Gives the mode as it was, if the machine has one."""
        return None

    def restore_float_mode(self, mode: Typed) -> None:
        raise NotImplementedError

    # Statements

    def block(self, block: Block) -> None:
        for node in block:
            self.node(node)

    def node(self, node: Node) -> None:
        match node:
            case Value():
                self._texts[node] = self.value(node).text
            case Assign():
                value = self.operand(node.value)
                if node.declares:
                    self._texts[node.variable] = self.allocate(value.type)
                self.line(f"store {value}, ptr {self._texts[node.variable]}")
            case Store():
                self.store(node)
            case If():
                arms = partial(self.block, node.then), partial(self.block, node.otherwise)
                self.branch(self.operand(node.condition), *arms, rare=node.condition.op == "unlikely")
            case For() | Loop():
                self._loop(node)
            case ExitIf():
                rest = self._fresh()
                self._lines += [
                    f"br {self.operand(node.condition)}, label %{self._exits[-1]}, label %{rest}",
                    f"{rest}:",
                ]
            case Check():
                failed = self.emit("i1", f"xor {self.operand(node.condition)}, true")
                self._stop_if(failed, str(self._faults[node.fault]))
            case Stage():
                status = self.emit("i32", self._stage_calls[node])
                self._stop_if(self.emit("i1", f"icmp ne {status}, 0"), status.text)
            case Return():
                self._lines += ["ret void", f"{self._fresh()}:"]
            case Barrier():
                self.barrier(node)
            case _:
                raise TypeError(f"the LLVM writer cannot translate {node!r}")

    def _stop_if(self, failed: Typed, status: str) -> None:
        failure, rest = self._fresh(), self._fresh()
        self._lines += [f"br {failed}, label %{failure}, label %{rest}, !prof !0", f"{failure}:"]
        self._return_status(status)
        self.line(f"{rest}:")

    def barrier(self, node: Barrier) -> None:
        """A target that uses the GPU schedule must make its threads wait too."""
        self.line("fence seq_cst")

    def _loop(self, node: For | Loop) -> None:
        top, body, after = self._fresh(), self._fresh(), self._fresh()
        if isinstance(node, For):
            start, stop, step = map(self.operand, node.range)
            counter = self.allocate("i64")
            self._lines += [f"store {start}, ptr {counter}", f"br label %{top}", f"{top}:"]
            index = self.emit("i64", f"load i64, ptr {counter}")
            self._texts[node.index] = index.text
            self.line(f"store {self.emit('i64', f'add nsw {index}, {step.text}')}, ptr {counter}")
            self.line(f"br {self.emit('i1', f'icmp slt {index}, {stop.text}')}, label %{body}, label %{after}")
        else:
            self._lines += [f"br label %{top}", f"{top}:", f"br label %{body}"]
        self.line(f"{body}:")
        self._exits.append(after)
        self.block(node.body)
        self._lines += [f"br label %{top}", f"{self._exits.pop()}:"]

    # Values

    def value(self, node: Value) -> Typed:
        if node.op in STRUCTURAL_OPS:
            return self._structural(node)
        code = node.instruction.code if node.instruction else None
        result: Typed = code(self, node) if callable(code) else translate(self, node)
        return result

    def _structural(self, node: Value) -> Typed:
        element, lanes = element_type(node.type), node.lanes
        match node.op:
            case "read":
                type = Typed(element, lanes, "").type
                return self.emit(element, f"load {type}, ptr {self._texts[node.variable]}", lanes)
            case "load":
                return self.load(node)
            case "call":
                args = ", ".join(str(self._to_memory(arg)) for arg in self.operands(node))
                return self.emit(element, f"call {element} {self._symbol(node.function)}({args})")
            case "lane":
                return Typed("i64", lanes, _multiples(1, lanes))
            case "ramp":
                return self.emit(element, f"add {self.operands(node)[0]}, {_multiples(node.immediate, lanes)}", lanes)
            case "address":
                return cast(self, "ptrtoint", self.address(node.buffer, node.args[0]), element)
            case "part":
                first, length, stride = node.lane_range
                return self.pick(self.operand(node.args[0]), range(first, first + length * stride, stride))
            case "splat" | "streamed":
                return self.operand(node.args[0], lanes)
            case "first":
                return self.pick(self.operand(node.args[0]), [0])
            case "extract":
                return self.pick(self.operand(node.args[0]), [node.immediate])
            case "pack":
                return self.join([self.operand(arg) for arg in node.args])
            case "shuffle":
                return self.pick(self.operand(node.args[0]), [lane ^ node.immediate for lane in range(lanes)])
            case "any_lane":
                mask = self.operand(node.args[0])
                return self.call(f"llvm.vector.reduce.or.{mask.suffix}", "i1", [mask])
        raise TypeError(f"the LLVM writer cannot translate `{node.op}`")


def _parameter_name(param: Buffer | Value, position: int) -> str:
    return f"%{ascii_identifier(str(param.name))}.{position}"


def _multiples(step: int, lanes: int) -> str:
    return f"<{', '.join(f'i64 {lane * step}' for lane in range(lanes))}>"
