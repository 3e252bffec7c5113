"""Chooses the rule for a call: the cheapest one that applies and whose bound fits the budget."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import NamedTuple

from intrinc.analysis.float_intervals import FloatInterval
from intrinc.errors import Error, Span
from intrinc.ir.nodes import Function
from intrinc.ir.ops import CASTS, Op
from intrinc.ir.types import Type
from intrinc.ir.value import Value
from intrinc.lowering.rule import Call, Evidence, Rule
from intrinc.lowering.settings import CORRECTLY_ROUNDED, Settings, default_budget


class Candidate(NamedTuple):
    rule: Rule
    plugin: str
    bound: float
    cost: float
    evidence: Evidence
    refusal: str | None = None
    """Why it cannot be used here."""
    inner_budget: float | None = None
    favoured: bool = False

    @property
    def rank(self) -> tuple[bool, bool, bool, float, int, float]:
        rule = self.rule
        return self.refusal is not None, not rule.constants, not self.favoured, self.cost, -rule.priority, self.bound


OVER_BUDGET = "over the budget"
FITTER = "fit"
"""Stands for a plugin's name, in the rule of an `@intrinsic`."""


class Chooser:
    def __init__(
        self, ops: Mapping[str, Op], rules: Sequence[tuple[str, Rule]], settings: Settings, prefers_native: bool = False
    ) -> None:
        self.ops = ops
        self.settings = settings
        self._prefers_native = prefers_native
        self._by_op: dict[str, list[tuple[str, Rule]]] = defaultdict(list)
        self._by_type: dict[tuple[str, Type], list[tuple[str, Rule]]] = {}
        self.pinned: Candidate | None = None
        """A choice that is forced on the source's own calls, so that `verify` can measure each rule."""
        self.fit: Callable[[Function], Candidate]
        """Gives the rule of an `@intrinsic`. It is set by whoever compiles a source, which may have one."""
        self._chosen: dict[Hashable, Candidate] = {}
        for plugin, rule in rules:
            if rule.target in (None, settings.target):
                self._by_op[rule.op].append((plugin, rule))

    def _rules(self, op: str, type: Type) -> list[tuple[str, Rule]]:
        if type.name in self.settings.machine.missing_types:
            return []
        if (op, type) not in self._by_type:
            self._by_type[op, type] = [(plugin, rule) for plugin, rule in self._by_op[op] if type in rule.types]
        return self._by_type[op, type]

    def has_arithmetic_in(self, type: Type) -> bool:
        return bool(self._rules("add", type))

    def call(self, op: str, args: tuple[Value, ...], result: Type) -> Call:
        return Call(op, args, result, self.settings.features, self.settings.math == "portable")

    def choose(self, call: Call, budget: float | None, span: Span | None = None) -> Candidate:
        """`budget` is None where the default applies, which a vendor's bound replaces."""
        type = subject(call)
        rules = self._rules(call.op, type)
        key = (
            call.op,
            type,
            call.result,
            budget,
            call.companions,
            *[_applies(plugin, rule, call) for plugin, rule in rules if rule.when or rule.constants or rule.domain],
        )
        if key in self._chosen:
            return self._chosen[key]
        candidates = self.candidates(call, type, budget)
        if not candidates or candidates[0].refusal:
            raise self._no_rule(call, budget, candidates, span)
        best = candidates[0]
        for rival in candidates[1:]:
            if rival.rank == best.rank and rival.plugin != best.plugin:
                rivals = " and ".join(f"`{each.rule.name}` of plugin `{each.plugin}`" for each in (best, rival))
                raise Error("plugin", f"{rivals} tie for {describe(call)}", span, "give one a higher `priority`")
        if not any(rule.via for _, rule in rules):
            self._chosen[key] = best
        return best

    def candidates(self, call: Call, type: Type, budget: float | None, depth: int = 0) -> list[Candidate]:
        """Every rule for the call's op at `type`, best first."""
        found = [self._weigh(plugin, rule, call, type, budget, depth) for plugin, rule in self._rules(call.op, type)]
        natives = [each for each in found if each.rule.is_native and each.refusal in (None, OVER_BUDGET)]
        if self._prefers_native and natives:
            found = [each._replace(refusal=None) for each in natives]
        return sorted(found, key=lambda candidate: candidate.rank)

    def _weigh(self, plugin: str, rule: Rule, call: Call, type: Type, budget: float | None, depth: int) -> Candidate:
        op = self.ops[call.op]
        rounds = op.accuracy != "exact" and call.result.is_float and not _widens(call)
        bound = _for_call(rule.max_ulp, call)
        if bound is None:
            bound = CORRECTLY_ROUNDED if rounds and not rule.via else 0.0
        favoured, limit = rule.vendor and self.settings.math == "vendor", math.inf
        if op.takes_budget and type.is_float and not (favoured and budget is None):
            limit = default_budget(op, type) if budget is None else budget
        refusal = self._refusal(plugin, rule, call, op, bound)
        evidence = rule.evidence(call) if callable(rule.evidence) else rule.evidence
        candidate = Candidate(rule, plugin, bound, _for_call(rule.cost, call), evidence, refusal, favoured=favoured)
        if rule.via and not candidate.refusal:
            candidate = self._through(candidate, call, limit, depth)
        if candidate.bound > limit and not candidate.refusal:
            return candidate._replace(refusal=OVER_BUDGET)
        return candidate

    def _through(self, outer: Candidate, call: Call, limit: float, depth: int) -> Candidate:
        via = outer.rule.via
        assert via
        if depth > len(self.ops):
            return outer._replace(refusal="it leads back to itself")
        op, budget = self.ops[via.op], (limit - outer.bound) / via.scale
        if limit == math.inf:
            asked = self.settings.asked_budget(op, via.type)
            budget = default_budget(op, via.type) if asked is None else asked
        inner = self.candidates(call._replace(op=via.op, result=via.type), via.type, budget, depth + 1)
        inner = [each for each in inner if not each.refusal][:1] or _nearest_misses(inner)
        if not inner:
            return outer._replace(refusal=f"nothing lowers {via.op} on {via.type}")
        best = inner[0]
        bound, cost = outer.bound + best.bound * via.scale, outer.cost + best.cost
        return outer._replace(bound=bound, cost=cost, evidence=best.evidence, refusal=best.refusal, inner_budget=budget)

    def _refusal(self, plugin: str, rule: Rule, call: Call, op: Op, bound: float) -> str | None:
        missing = [feature for feature in rule.needs if feature not in call.features]
        if missing:
            return f"needs {', '.join(missing)}"
        for type in (rule.via.type, *rule.works_in) if rule.via else rule.works_in:
            if not self.has_arithmetic_in(type):
                return f"the target has no arithmetic in {type}"
        if rule.vendor and not rule.bundled and self.settings.math != "vendor":
            return "only under --math vendor"
        is_inexact = op.accuracy == "budget" or bound > CORRECTLY_ROUNDED
        if call.portable and is_inexact and (rule.target or rule.needs):
            return "not portable"
        return None if _applies(plugin, rule, call) else "not for these arguments"

    def _no_rule(self, call: Call, budget: float | None, candidates: list[Candidate], span: Span | None) -> Error:
        where = f"{describe(call)} for {self.settings.target} ({self.settings.arch})"
        if misses := _nearest_misses(candidates):
            limit = default_budget(self.ops[call.op], subject(call)) if budget is None else budget
            best = math.ceil(misses[0].bound * 1000) / 1000
            advice = f"allow that here with `max_ulp={best:g}`, or everywhere with `--max-ulp {best:g}`"
            message = f"no rule computes {where} within {limit:g} ULP; the best on offer is {best:g} ULP"
            return Error("budget", message, span, advice)
        considered = "; ".join(f"{each.plugin}'s `{each.rule.name}`: {each.refusal}" for each in candidates)
        return Error("no-rule", f"no rule lowers {where}", span, considered or "install a plugin that has one")


def _for_call[Figure](figure: Figure | Callable[[Call], Figure], call: Call) -> Figure:
    return figure(call) if callable(figure) else figure


def _applies(plugin: str, rule: Rule, call: Call) -> bool:
    if any(call.args[position].constant != number for position, number in rule.constants.items()):
        return False
    if not all(call.float_interval(position).is_within(FloatInterval(*ends)) for position, ends in rule.domain.items()):
        return False
    try:
        return rule.when is None or bool(rule.when(call))
    except Exception as error:
        raise Error("plugin", f"the `when` of rule `{rule.name}` in plugin `{plugin}` failed: {error!r}") from error


def _nearest_misses(candidates: list[Candidate]) -> list[Candidate]:
    return sorted((each for each in candidates if each.refusal == OVER_BUDGET), key=lambda each: each.bound)


def _widens(call: Call) -> bool:
    return call.op == "convert" and call.args[0].type.bits < call.result.bits


def subject(call: Call) -> Type:
    """The type that rules are listed under."""
    return call.result if call.op == "select" else call.args[0].type


def describe(call: Call) -> str:
    return f"`{call.op}` on {subject(call)}" + (f" to {call.result}" if call.op in CASTS else "")
