"""The path from source to output: check, run the passes that all targets share, and hand over to the target."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple

from intrinc.artifact.artifact import Output
from intrinc.artifact.signature import KernelSignature
from intrinc.errors import Diagnostic, Error, Source, Span, did_you_mean, raise_all
from intrinc.frontend import Tree
from intrinc.frontend.arrays import array_problems, sizes_to_fix
from intrinc.frontend.interface import AS_WRITTEN, Variant
from intrinc.ir.nodes import Kernel, Program
from intrinc.ir.printer import print_program
from intrinc.ir.types import f32, f64
from intrinc.ir.value import Value
from intrinc.ir.walks import referenced, walk
from intrinc.keys import fit_key
from intrinc.lowering.choice import Candidate, Chooser
from intrinc.lowering.engine import Engine, trace
from intrinc.lowering.settings import Settings
from intrinc.passes.collisions import refuse_collisions
from intrinc.passes.manager import Context, Observer, run_passes
from intrinc.registry import Registry
from intrinc.report.data import Report, build_report
from intrinc.runtime.compile_lock import without_collection
from intrinc.schedule import pipeline
from intrinc.target import Job, Target
from intrinc.variants import Adapted, adapt, describe

if TYPE_CHECKING:
    from intrinc.fitting.fitter import Fitter

_OPTIONS = ("arch", "max_ulp", "math", "fp_contract", "sizes", "threads", "emulate")


def configure(target: Target, to_run: bool, options: Mapping[str, Any]) -> Settings:
    contract = {"on": True, "off": False}.get(options.get("fp_contract", "on"), options.get("fp_contract"))
    if not isinstance(contract, bool):
        raise Error("option", f"`fp_contract` is 'on' or 'off', not {contract!r}")
    # An emulator runs code for any machine, so it has no need to look at this one's.
    is_emulated = bool(target.emulations and options.get("emulate"))
    machine = target.machine(options.get("arch") or target.implied_arch(options), to_run and not is_emulated)
    return Settings(target.name, machine, options.get("max_ulp"), options.get("math", "auto"), contract)


def check_options(target: Target, options: Mapping[str, Any]) -> dict[str, Any]:
    """The options that were given, which are those that are not None."""
    options = {name: value for name, value in options.items() if value is not None}
    known = (*_OPTIONS, *target.options)
    for name in sorted(options.keys() - known):
        raise Error("option", f"{target.name} has no option `{name}`", help=f"its options are {', '.join(known)}")
    emulations = target.emulations or (True,)
    if options.get("emulate", False) not in (False, *emulations):
        advice = f"it takes {', '.join(map(repr, emulations))}"
        raise Error("option", f"{target.name} has no emulation {options['emulate']!r}", help=advice)
    return options


def check_format(target: Target, format: str | None) -> str:
    format = format or next(iter(target.formats))
    if format not in target.formats:
        raise Error(
            "option", f"{target.name} cannot emit `{format}`", help=f"choose one of {', '.join(target.formats)}"
        )
    return format


def _check_unchanged(tree: Tree, options: Mapping[str, Any]) -> None:
    """The rules of a lowered file are chosen already, so asking for others would have no effect."""
    for name in ("target", "max_ulp", "math", "fp_contract"):
        recorded = tree.lowered.get(name)
        asked = options.get(name, recorded)
        if (("on" if asked else "off") if isinstance(asked, bool) else asked) != recorded:
            message = f"this was lowered with {name} = {recorded or 'the default'}, which cannot become {asked}"
            raise Error("option", message, Span(tree.source, 1, 0, 0), "compile the original file")


def fitter_for(chooser: Chooser, registry: Registry) -> Fitter:
    # Few sources need it, and it is slow to import.
    from intrinc.fitting.fitter import Fitter

    return Fitter(chooser, partial(fit_key, registry, chooser.settings))


class Compilation:
    """One source, checked and lowered for one target. An option that is None takes its default."""

    @without_collection()
    def __init__(
        self,
        source: Source,
        registry: Registry,
        target: str,
        to_run: bool = False,
        pinned: Candidate | None = None,
        observer: Observer | None = None,
        **options: Any,
    ) -> None:
        self.source, self.registry, self.target = source, registry, registry.target(target)
        variant: Variant = options.pop("variant", AS_WRITTEN)
        options = check_options(self.target, options)
        tree = Tree(source)
        options = tree.with_own_options(options)
        if tree.lowered:
            _check_unchanged(tree, options | {"target": target})
        self.settings = configure(self.target, to_run, tree.lowered | options)

        self._types = [*self.target.types_on(self.settings.machine), *registry.formats]
        widest = f64 if f64 in self._types or self.settings.math == "portable" else f32
        written = tree.check(registry.ops, widest, options.get("sizes"), variant, registry.types)
        self._written, self._interfaces = written, tree.interfaces
        raise_all(problem for kernel in written.kernels for problem in self._missing_types(kernel))
        raise_all(problem for kernel in written.kernels for problem in array_problems(kernel, bool(tree.lowered)))
        if not tree.lowered:
            refuse_collisions(written)
        self.chooser = Chooser(registry.ops, registry.rules, self.settings, prefers_native=bool(tree.lowered))
        self.chooser.pinned = pinned
        self.chooser.fit = cache(lambda intrinsic: fitter_for(self.chooser, registry).candidate(intrinsic))
        context = Context(self.chooser, [], observer)
        self.checked = run_passes(pipeline.SOURCE_TO_SOURCE, written, context)
        lowered = run_passes(pipeline.SAFETY_AND_LOWERING, self.checked, context, earlier=pipeline.SOURCE_TO_SOURCE)
        pairs = zip(lowered.kernels, self.checked.kernels, strict=True)
        self._adapted = [adapt(kernel, checked, variant, context) for kernel, checked in pairs]
        lowered = replace(lowered, kernels=tuple(each.kernel for each in self._adapted))
        self.job = Job(lowered, context.log, self.chooser, options, observer)

    def signatures(self) -> list[KernelSignature]:
        pairs = zip(self._written.kernels, self._adapted, strict=True)
        return [describe(written, adapted, self._interfaces[written.name]) for written, adapted in pairs]

    def _missing_types(self, kernel: Kernel) -> Iterator[Diagnostic]:
        functions = referenced(kernel.body).functions
        bodies = [kernel.body, *(function.body for function in functions if function.contract is None)]
        values = (node for body in bodies for node in walk(body) if isinstance(node, Value))
        for thing in (*kernel.params, *values):
            types = [thing.type, *(arg.type for arg in getattr(thing, "args", ()))]
            for type in (type for type in types if type not in self._types):
                others = [other.name for other in self.registry.targets.values() if type in other.types]
                advice = f"use a narrower type, or one of the targets {', '.join(others)}"
                if thing.span is None:
                    advice = f"a local made only of literals is held in {type}: declare its type, as in `w: f32 = 1.0`"
                lacking = self.settings.arch if type in self.target.types else self.target.name
                yield Diagnostic("target-type", f"{lacking} has no {type}", thing.span or kernel.span, advice)
                return

    @without_collection()
    def emit(self, format: str | None = None) -> Output:
        return self.target.emit(self.job, check_format(self.target, format))

    def report(self, output: Output) -> Report:
        return build_report(self.source, self.job, output, self.registry.problems)

    @cached_property
    def lowered_text(self) -> str:
        """The lowered kernels, without the index checks, which reading them again puts back."""
        return self._print(Engine(self.chooser, keeps_indices=True).lower(self.checked)[0])

    def traced_texts(self) -> Iterator[tuple[str, str]]:
        """The kernels as checked, and then after each plugin's turn."""
        yield "checked", self._print(self.checked)
        for plugin, program in trace(self.checked, self.chooser, [plugin.name for plugin in self.registry.plugins]):
            yield plugin, self._print(program)

    def _print(self, program: Program) -> str:
        settings = self.settings
        record: dict[str, str | float] = {"target": settings.target, "arch": settings.arch, "math": settings.math}
        record |= {} if settings.max_ulp is None else {"max_ulp": min(float(settings.max_ulp), 1e300)}
        record |= {"fp_contract": "on" if settings.fp_contract else "off"}
        return print_program(replace(program, lowered=record), self.registry.ops)


class Outline(NamedTuple):
    """What is known of a source's kernels without a target."""

    signatures: list[KernelSignature]
    """Faults and arrays that may be shared are not known yet."""
    sizes_to_fix: set[str]
    """Those that local arrays need."""


def outline_of(source: Source, registry: Registry, options: Mapping[str, Any]) -> Outline:
    tree = Tree(source)
    kernels = tree.check(registry.ops, f64, options.get("sizes"), types=registry.types).kernels
    signatures = [describe(kernel, Adapted(kernel, {}), tree.interfaces[kernel.name]) for kernel in kernels]
    return Outline(signatures, {name for kernel in kernels for name in sizes_to_fix(kernel)})


def dump_after(name: str, source: Source, registry: Registry, target: str, **options: Any) -> str:
    """The IR that the pass of this name gives."""
    programs: dict[str, Program] = {}
    compilation = Compilation(source, registry, target, observer=programs.__setitem__, **options)
    if name not in programs:
        compilation.emit(compilation.target.text_format)
    if name not in programs:
        advice = did_you_mean(name, programs) or f"the passes are {', '.join(programs)}"
        raise Error("option", f"{target} has no pass `{name}`", help=advice)
    return print_program(replace(programs[name], lowered={}), registry.ops)
