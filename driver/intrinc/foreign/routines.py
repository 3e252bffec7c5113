"""Defines each operation as an LLVM function of values, at any lane count, through the engine and the writer."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from intrinc.errors import Span
from intrinc.foreign.joined_calls import MOST_JOINED
from intrinc.ir.builder import Builder
from intrinc.ir.nodes import Buffer, For, If, Kernel, Loop, Program, Store
from intrinc.ir.ops import Signature
from intrinc.ir.rewrite import Rewriter
from intrinc.ir.types import Type, i64
from intrinc.ir.value import Value, const
from intrinc.ir.walks import walk
from intrinc.llvm.instructions import Typed, element_type
from intrinc.llvm.target import BackEnd, LlvmTarget
from intrinc.llvm.writer import EntryPoint
from intrinc.lowering.choice import Chooser
from intrinc.lowering.engine import Engine, Step
from intrinc.lowering.settings import default_budget
from intrinc.passes.manager import Context
from intrinc.registry import Registry
from intrinc.schedule.widen import widen
from intrinc.target import Job

_PURE = "nounwind willreturn nosync nofree speculatable memory(none)"
_MOST_NODES_TO_INLINE_FIRST = 24


class Routine(NamedTuple):
    """One operation at one signature, lowered for one lane of its buffers."""

    name: str
    signature: Signature
    kernel: Kernel
    steps: Sequence[Step]
    is_plain: bool
    """It is a few ordinary instructions, which LLVM can vectorise as they are."""


class Routines:
    """The routines that a module needs. Their names start with `prefix`, and they are linked in from other modules.

    Each function gets the `attributes`, which may name another CPU than the module's.
    """

    def __init__(
        self, target: LlvmTarget, job: Job, registry: Registry, back_end: BackEnd, prefix: str, attributes: str
    ) -> None:
        self._rules = registry.rules
        self._target, self._job, self._back_end, self.prefix = target, job, back_end, prefix
        self.anchor = f"{prefix}anchor"
        self.attributes, self.is_simd = attributes, back_end.register_bits > 0
        self._lowered: dict[str, Routine] = {}
        self._wanted: dict[str, tuple[Routine, int]] = {}

    def budget(self, op: str, type: Type) -> float:
        asked = self._job.settings.max_ulp
        return default_budget(self._job.chooser.ops[op], type) if asked is None else asked

    def lower(
        self,
        op: str,
        signature: Signature,
        span: Span,
        formula: Callable[..., Value] | None = None,
        most_ulp: float | None = None,
        limit: int | None = None,
    ) -> Routine:
        """With a `formula`, `op` is only its name. `most_ulp` tightens the job's budget.

        `limit` promises that the last argument is no larger in size.
        """
        name = ".".join([op.strip("_"), *map(str, (*signature.args, signature.result))])
        name += "" if most_ulp is None else ".tight"
        name += "" if limit is None else f".within{limit}"
        if name not in self._lowered:
            kernel = self._kernel(name, op, signature, span, formula, limit)
            program, log = Engine(self._chooser(most_ulp)).lower(Program((kernel,)))
            routine = Routine(self.prefix + name, signature, program.kernels[0], [each.step for each in log], False)
            self._lowered[name] = routine._replace(is_plain=self._is_plain(routine))
        return self._lowered[name]

    def _chooser(self, most_ulp: float | None) -> Chooser:
        settings = self._job.settings
        if most_ulp is None or (settings.max_ulp is not None and settings.max_ulp <= most_ulp):
            return self._job.chooser
        return Chooser(self._job.chooser.ops, self._rules, replace(settings, max_ulp=most_ulp))

    def _kernel(
        self,
        name: str,
        op: str,
        signature: Signature,
        span: Span,
        formula: Callable[..., Value] | None,
        limit: int | None,
    ) -> Kernel:
        lane, shape = Value("param", i64, name="lane"), (const(1, i64),)
        inputs = [Buffer(f"x{at}", type, shape, "in") for at, type in enumerate(signature.args)]
        output = Buffer("y", signature.result, shape, "out")
        with Builder(self._job.chooser.ops) as builder:
            args = [builder.load(buffer, lane) for buffer in inputs]
            if limit is not None:
                # This tells the rules, and LLVM folds it away. Without a span, the report leaves it out.
                args[-1] = builder.apply("min", builder.apply("max", args[-1], -limit), limit)
            builder.span = span
            if formula:
                result = formula(*args)
            elif op == "muladd" and not self._job.settings.fp_contract:
                result = args[0] * args[1] + args[2]
            else:
                result = builder.apply(op, *args)
            builder.add(Store(output, (lane,), result.to(signature.result)))
        return Kernel(name, (*inputs, output), (lane,), builder.finish(), span)

    def _is_plain(self, routine: Routine) -> bool:
        nodes = list(walk(routine.kernel.body))
        if len(nodes) > _MOST_NODES_TO_INLINE_FIRST or any(isinstance(node, If | For | Loop) for node in nodes):
            return False
        text = self._target.writer(self._job).module([self._entry(routine, 1)])
        return not re.search(rf"@(?!llvm\.|\"{re.escape(routine.name)})|@llvm\.{self._back_end.intrinsics}\.", text)

    def _entry(self, routine: Routine, lanes: int) -> EntryPoint:
        kernel, ops = routine.kernel, self._job.chooser.ops
        with Builder(ops) as builder:
            copier = Rewriter(builder)
            copier.values[kernel.sizes[0]] = builder.value("lane", i64, attr=lanes) if lanes > 1 else const(0, i64)
            copier.inline(kernel.body)
        context = Context(self._job.chooser, [], register_bits=self._back_end.register_bits)
        body = widen(builder.finish(), Engine(self._job.chooser), context)
        return EntryPoint(f"{routine.name}.body{lanes}", kernel.params, body)

    def call(self, routine: Routine, args: Sequence[Typed]) -> str:
        """The instruction that calls a routine. A scalar call names the vector routines that may replace it."""
        lanes, variants = args[0].lanes, []
        if lanes == 1 and not routine.is_plain:
            # The vectoriser fills a register with the loop's widest type, which is at least as wide as ours.
            most = self._back_end.register_bits // max(type.bits for type in routine.signature.args)
            variants = [
                f"_ZGV_LLVM_N{count}{'v' * len(args)}_{self._want(routine, 1)}({self._want(routine, count)})"
                for count in (1 << power for power in range(1, most.bit_length()))
            ]
            for joined in (2, MOST_JOINED) if variants else ():
                self._want(routine, most * joined)
        attribute = f' "vector-function-abi-variant"="{",".join(variants)}"' if variants else ""
        result = _operands(routine, lanes)[-1]
        return f"call {result.type} @{self._want(routine, lanes)}({', '.join(map(str, args))}){attribute}"

    def _want(self, routine: Routine, lanes: int) -> str:
        name = f"{routine.name}.x{lanes}"
        self._wanted[name] = routine, lanes
        return name

    @property
    def opaque(self) -> list[str]:
        """The names of those that stay calls until the vectoriser has run."""
        return [name for name, (routine, _) in self._wanted.items() if not routine.is_plain]

    def declarations(self) -> str:
        """What the module needs in order to call the routines."""
        opaque = self.opaque
        pointers = ", ".join(f"ptr @{name}" for name in opaque)
        anchor = f"@{self.anchor} = constant [{len(opaque)} x ptr] [{pointers}]"
        return "\n".join([anchor, *(f"declare {self._head(name)} {_PURE}" for name in self._wanted), ""])

    def definitions(self, plain: bool) -> str:
        wanted = {name: each for name, each in self._wanted.items() if each[0].is_plain == plain}
        writer = self._target.writer(self._job)
        writer.entry_prefix, writer.attributes = "internal", self.attributes
        # The bodies are inlined, so the stack is their callers' affair.
        writer.stack_alignment = None
        bodies = writer.module([self._entry(*each) for each in wanted.values()])
        return "\n".join([bodies, *(self._by_value(name, writer.attributes) for name in wanted), ""])

    def lanes_called(self, text: str) -> list[int]:
        """The lane counts of the routines that this text calls."""
        names = re.findall(rf"@({re.escape(self.prefix)}[\w.]+)\(", text)
        return sorted({self._wanted[name][1] for name in names if name in self._wanted})

    def _head(self, name: str) -> str:
        *args, result = _operands(*self._wanted[name])
        return f"{result.type} @{name}({', '.join(map(str, args))})"

    def _by_value(self, name: str, attributes: str) -> str:
        routine, lanes = self._wanted[name]
        *args, result = operands = _operands(routine, lanes)
        lines = [f"{each.text}.slot = alloca {each.type}" for each in operands]
        for arg in args:
            # An idle lane may hold poison, and the routine may branch on it.
            lines += [f"{arg.text}.fixed = freeze {arg}", f"store {arg}.fixed, ptr {arg.text}.slot"]
        slots = ", ".join(f"ptr {each.text}.slot" for each in operands)
        lines += [
            f"call void @{routine.name}.body{lanes}({slots}) alwaysinline",
            f"{result.text} = load {result.type}, ptr {result.text}.slot",
            f"ret {result}",
        ]
        inlining = "alwaysinline" if lanes > 1 or routine.is_plain else "inlinehint"
        return "\n  ".join([f"define {self._head(name)} nounwind {inlining} {attributes} {{", *lines]) + "\n}"


def _operands(routine: Routine, lanes: int) -> list[Typed]:
    """The arguments, and then the result."""
    types = (*routine.signature.args, routine.signature.result)
    return [Typed(element_type(type), lanes, f"%v{at}") for at, type in enumerate(types)]
