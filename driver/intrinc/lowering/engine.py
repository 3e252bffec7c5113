"""Applies rules until only native operations are left, and logs each rewrite."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

from intrinc.analysis.float_intervals import ANY_FLOAT, FloatInterval, never_holds, own_interval, result_interval
from intrinc.analysis.forms import INDEX_OPERATIONS
from intrinc.errors import Error, Span, raise_all
from intrinc.ir.builder import Builder
from intrinc.ir.dead_code import remove_dead_code
from intrinc.ir.nodes import Function, Program
from intrinc.ir.ops import BUILTIN_OPS, CASTS, Op
from intrinc.ir.types import Type, boolean
from intrinc.ir.value import Value, const
from intrinc.lowering.basics import BASIC
from intrinc.lowering.choice import FITTER, Candidate, Chooser, describe, subject
from intrinc.lowering.lowerer import Lowerer
from intrinc.lowering.rule import Call, Rule
from intrinc.lowering.settings import default_budget

_DEEPEST_CHAIN = 40
_ORDERINGS = ("lt", "le", "gt", "ge")


class Step(NamedTuple):
    """One rewrite, and the rewrites of the calls that it made."""

    op: str
    type: Type
    result: Type
    choice: Candidate
    steps: tuple[Step, ...]

    def flattened(self) -> Iterator[Step]:
        yield self
        for step in self.steps:
            yield from step.flattened()


class Lowering(NamedTuple):
    """What one call in the source became."""

    kernel: str
    span: Span
    step: Step


class Engine(Builder):
    """A builder that lowers each operation as it is built, so the calls inside a rule are lowered in their turn.

    With `only`, just that plugin's rules are expanded, and every other call is left standing. With `keeps_indices`, the
    integer operations that the analysis reads are left standing too, though the log says what they will become.
    """

    def __init__(self, chooser: Chooser, only: str | None = None, keeps_indices: bool = False) -> None:
        super().__init__(chooser.ops)
        self.chooser = chooser
        self.only = only
        self.keeps_indices = keeps_indices
        self.expanded = False
        self._chain: list[Rule] = []
        self._steps: dict[Hashable, Step] = {}
        self._log: list[tuple[Span, Step]] = []
        self._intervals: dict[Value, FloatInterval] = {}
        """Of the arguments of the source's call that is being lowered, and of what its rules make of them."""
        self._companions: frozenset[str] = frozenset()

    def lower(self, program: Program) -> tuple[Program, list[Lowering]]:
        kernels, log, problems = [], [], []
        for kernel in program.kernels:
            self._log = []
            lowerer = Lowerer(self, kernel.body)
            with self:
                kernels.append(replace(kernel, body=remove_dead_code(lowerer.rewritten(kernel.body))))
            log += [Lowering(kernel.name, span, step) for span, step in self._log]
            problems += lowerer.problems
        raise_all(problems)
        return replace(program, kernels=tuple(kernels)), log

    def compute(self, op: Op, args: tuple[Value, ...], type: Type, budget: float | None) -> Value:
        call = self.chooser.call(op.name, args, type)
        is_informed = any(arg in self._intervals for arg in args)
        if self._chain and is_informed and op.name in _ORDERINGS and never_holds(op.name, *map(self.interval, args)):
            return const(False, boolean)
        if op.accuracy == "budget":
            companions = frozenset[str]() if self._chain else self._companions
            call = call._replace(float_intervals=tuple(map(self.interval, args)), companions=companions)
        if budget is None and op.takes_budget and type.is_float:
            budget = self._implied_budget(op, type)
        choice = self._pinned(call) or self.chooser.choose(call, budget, self.span)
        steps: tuple[Step, ...] = ()
        if self.keeps_indices and not self._chain and op.name in INDEX_OPERATIONS and type.is_integer:
            if not choice.rule.is_native:
                with self.block():
                    _, steps = self._expand(choice, call)
            result = self.value(op.name, type, args)
        elif choice.rule.is_native:
            result = self.value(op.name, type, args, choice.rule)
        elif self.only not in (None, choice.plugin):
            return self.value(op.name, type, args, budget=budget)
        else:
            result, steps = self._expand_once(choice, call)
        self._record(op.family, Step(op.name, subject(call), type, choice, steps))
        if type.is_float and (not self._chain or is_informed) and op in BUILTIN_OPS:
            self._note_interval(result, call, choice.bound)
        return result

    @contextmanager
    def knowing(
        self, intervals: dict[Value, FloatInterval], is_needed: Value, companions: frozenset[str]
    ) -> Iterator[None]:
        """Around a call of the source's. Its rule leaves out the clamps and the slow paths that it then cannot need."""
        outer = self._intervals, self.is_needed, self._companions
        self._intervals, self.is_needed, self._companions = intervals, is_needed, companions
        try:
            yield
        finally:
            self._intervals, self.is_needed, self._companions = outer

    def interval(self, value: Value) -> FloatInterval:
        return self._intervals.get(value) or own_interval(value)

    def _note_interval(self, result: Value, call: Call, max_ulp: float) -> None:
        is_square = len(call.args) > 1 and call.args[0] is call.args[1]
        found = result_interval(call.op, list(map(self.interval, call.args)), is_square, max_ulp, call.result)
        if found != ANY_FLOAT:
            self._intervals[result] = found

    def call(self, function: Function, *args: Value) -> Value:
        if function.contract is None or self.only not in (None, FITTER):
            return super().call(function, *args)
        choice = self.chooser.fit(function)
        result, steps = self._expand_once(choice, self.chooser.call(function.name, args, function.type))
        self._record("intrinsic", Step(function.name, args[0].type, function.type, choice, steps))
        return result

    def _expand_once(self, choice: Candidate, call: Call) -> tuple[Value, tuple[Step, ...]]:
        def expand() -> tuple[Value, tuple[Step, ...]]:
            self.expanded = self.expanded or not self._chain
            return self._expand(choice, call)

        return self.once((choice.rule, call.result, choice.inner_budget), call.args, expand)

    def once[Result](self, name: Hashable, args: tuple[Value, ...], build: Callable[[], Result]) -> Result:
        return super().once((name, *map(self._intervals.get, args)), args, build)

    def _implied_budget(self, op: Op, type: Type) -> float | None:
        if not self._chain:
            return self.chooser.settings.asked_budget(op, type)
        # A rule's claim must hold whatever the user's budget, so the calls inside it never see that.
        return default_budget(op, type) if op.accuracy == "budget" else None

    def _pinned(self, call: Call) -> Candidate | None:
        pinned = self.chooser.pinned
        if pinned is None or self._chain or call.op != pinned.rule.op:
            return None
        return pinned if all(arg.op in ("load", "const") for arg in call.args) else None

    def _record(self, family: str, step: Step) -> None:
        is_plain_operator = step.choice.rule.name == BASIC and (family == "operator" or step.result is boolean)
        if self._chain:
            self._steps.setdefault((step.choice.rule, step.type, step.result), step)
        elif not is_plain_operator:
            self._log += [(span, step) for span in (self.span, *self.merged_spans) if span]

    def _expand(self, choice: Candidate, call: Call) -> tuple[Value, tuple[Step, ...]]:
        rule = choice.rule
        assert rule.expand
        culprit = f"rule `{rule.name}` of plugin `{choice.plugin}`"
        if len(self._chain) > _DEEPEST_CHAIN:
            last = len(self._chain) - self._chain[::-1].index(rule) - 1 if rule in self._chain else 0
            cycle = " -> ".join(f"`{each.name}`" for each in (*self._chain[last:], rule))
            raise Error("cycle", f"the rules for {describe(call)} go round in a circle: {cycle}", self.span,
                        f"{culprit} must rewrite its op into simpler ones")  # fmt: skip
        keywords: dict[str, Any] = {"to": call.result} if call.op in CASTS and choice.plugin != FITTER else {}
        keywords |= {"max_ulp": choice.inner_budget} if rule.via else {}
        outer, self._steps = self._steps, {}
        self._chain.append(rule)
        try:
            result, steps = rule.expand(*call.args, **keywords), tuple(self._steps.values())
        except Error:
            raise
        except Exception as error:
            raise Error("plugin", f"{culprit} failed on {describe(call)}: {error!r}", self.span) from error
        finally:
            self._chain.pop()
            self._steps = outer
        if not isinstance(result, Value) or result.type is not call.result:
            raise Error("plugin", f"{culprit} gave {result!r} for {describe(call)}, not a {call.result}", self.span)
        return result, steps


def trace(program: Program, chooser: Chooser, plugins: list[str]) -> Iterator[tuple[str, Program]]:
    """The program after each plugin's turn, for as long as any has a rule left to apply."""
    changed = True
    while changed:
        changed = False
        for plugin in (FITTER, *plugins):
            engine = Engine(chooser, only=plugin, keeps_indices=True)
            lowered, _ = engine.lower(program)
            if engine.expanded:
                program, changed = lowered, True
                yield plugin, program
