"""An LLVM module once it has the target's triple, a CPU for each function, and calls of intrinc's math."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from intrinc.compiler import configure
from intrinc.errors import Error, raise_all
from intrinc.foreign import steps
from intrinc.foreign.isolation import Refused, isolated
from intrinc.foreign.processors import Plan, Processor, plan_processors
from intrinc.foreign.retarget import header, is_for_the_same_machine, may_be_opencl, retarget
from intrinc.foreign.routines import Routines
from intrinc.foreign.source import Places
from intrinc.foreign.supply import Supplier, strict_uses
from intrinc.llvm.target import BackEnd, LlvmTarget
from intrinc.llvm.text import definitions, heads, without_definitions
from intrinc.lowering.choice import Chooser
from intrinc.registry import Registry
from intrinc.target import Job

_VECTORISER_OPTIONS = (
    # A float sum is then vectorised too, with its additions still made one by one, in order.
    "-force-ordered-reductions",
    # One check of whole arrays, ahead of a nest, would take a call in place for an overlap.
    "-hoist-runtime-checks=false",
    # LLVM interleaves only short loops, but it is the long chains of a math routine that need it most.
    "-small-loop-cost=1000",
)


class SuppliedModule:
    def __init__(
        self,
        parsed: steps.Parsed,
        target: LlvmTarget,
        job: Job,
        registry: Registry,
        places: Places,
        back_end: BackEnd,
        is_drop_in: bool,
    ) -> None:
        self._target, self._job, self._registry, self._places = target, job, registry, places
        self._back_end, self._is_drop_in = back_end, is_drop_in
        self._machine = back_end.triple, back_end.cpu, back_end.features
        self._layout, self._is_opencl = parsed.layout, may_be_opencl(parsed.text)
        self._attributes = target.writer(job).attributes
        prefixes = (f"intrinc{number or ''}." for number in itertools.count())
        self._prefix = next(each for each in prefixes if f"@{each}" not in parsed.text)
        self._routines: list[Routines] = []
        self._suppliers: list[Supplier] = []

        self.plan = self._plan_processors(parsed.text)
        text = self._retarget(parsed.text, self.plan)
        parts = self._supply(text)
        self.log = sorted(
            (each for supplier in self._suppliers for each in supplier.log), key=lambda each: each.span[1:]
        )
        raise_all(list(strict_uses(text, self.log)))
        # Any function may call these, so they come from the routines that ask least of the CPU.
        self._libcalls = self._suppliers[-1].libcalls(text) if "obj" in target.formats else {}
        self.text = "\n".join([*parts, *self._libcalls.values(), *(each.declarations() for each in self._routines)])
        self.has_narrow_loops = "llvm.loop.isvectorized" in text and any(
            symbol.lanes > 1 and symbol.lanes * symbol.signature.args[0].bits < back_end.register_bits
            for symbol in self._suppliers[0].symbols
        )

    def _job_for(self, arch: str) -> Job:
        settings = configure(self._target, False, {**self._job.options, "arch": arch})
        return replace(self._job, chooser=Chooser(self._registry.ops, self._registry.rules, settings))

    @cached_property
    def _baseline(self) -> Job:
        """For the arch that every CPU can run."""
        return self._job_for(self._target.arches[0])

    @cached_property
    def _widest(self) -> Job:
        """For the arch with the widest registers."""
        jobs = [self._job]
        for arch in self._target.arches:
            # An arch that stands for this machine is an error on another kind.
            with suppress(Error):
                jobs.append(self._job_for(arch))
        return max(jobs, key=lambda each: self._target.back_end(each).register_bits)

    def _plan_processors(self, text: str) -> Plan:
        def compiles(plan: Plan) -> bool:
            try:
                isolated(steps.select_instructions, self._retarget(text, plan), self._machine)
            except Refused:
                return False
            return True

        # A GPU compiles a whole module for one arch.
        if self._back_end.kernel_convention or not is_for_the_same_machine(text, self._back_end):
            return Plan({}, {})
        return plan_processors(text, self._back_end, self._target.back_end(self._baseline), compiles)

    def _retarget(self, text: str, plan: Plan) -> str:
        processors = {name: Processor.of(self._back_end, extra) for name, extra in plan.extended.items()}
        processors |= plan.pinned
        unlimited = self._target.writer(self._widest).attributes if processors else ""

        def attributes(name: str) -> str:
            return f"{processors[name]} {unlimited}" if name in processors else self._attributes

        return retarget(text, self._back_end, self._layout, attributes, self._is_drop_in)

    def _supply(self, text: str) -> list[str]:
        """The parts of the module's text, with their math supplied."""
        pinned = {name.strip('"') for name in self.plan.pinned}
        routines = Routines(self._target, self._job, self._registry, self._back_end, self._prefix, self._attributes)
        supplier = self._add_supplier(routines, serves=lambda name: name not in pinned)
        parts = [supplier.supply(without_definitions(text, self.plan.pinned))]
        if pinned:
            supplier = self._add_supplier(self._baseline_routines(), serves=lambda name: name in pinned)
            declarations = [str(head) for head in heads(text) if not head.is_definition]
            bodies = [body for name, body in definitions(text).items() if name in self.plan.pinned]
            parts += definitions(supplier.supply("\n".join([*declarations, *bodies]))).values()
        return parts

    def _baseline_routines(self) -> Routines:
        """For pinned functions: any CPU can run these, at any width."""
        baseline, widest = self._baseline, self._widest
        attributes = f"{Processor.of(self._target.back_end(baseline))} {self._target.writer(widest).attributes}"
        back_end, prefix = self._target.back_end(widest), f"{self._prefix}baseline."
        return Routines(self._target, baseline, self._registry, back_end, prefix, attributes)

    def _add_supplier(self, routines: Routines, serves: Callable[[str], bool]) -> Supplier:
        self._routines.append(routines)
        supplier = Supplier(self._registry, routines, self._places, serves, self._is_opencl, self._is_drop_in)
        self._suppliers.append(supplier)
        return supplier

    def is_ours(self, name: str) -> bool:
        """Whether intrinc added this function."""
        return name.startswith(self._prefix) or name in self._libcalls

    def lanes_called(self, text: str) -> list[int]:
        """The lane counts of the routines that this text calls."""
        return [lanes for each in self._routines for lanes in each.lanes_called(text)]

    @cached_property
    def request(self) -> steps.Request:
        back_end, start = self._back_end, header(self._back_end, self._layout)
        plain = [start + each.definitions(plain=True) for each in self._routines]
        opaque = [start + each.definitions(plain=False) for each in self._routines]
        declared = (head for head in heads("\n".join([self.text, *opaque])) if not head.is_definition)
        return steps.Request(
            self.text,
            plain,
            opaque,
            [name for each in self._routines for name in each.opaque],
            [each.anchor for each in self._routines],
            list(self._libcalls),
            self._target.libraries(replace(self._job, log=self.log), [head.name.strip('"') for head in declared]),
            self._machine,
            (*back_end.llvm_options, *_VECTORISER_OPTIONS),
            back_end.register_bits > 0,
            "obj" in self._target.formats,
        )
