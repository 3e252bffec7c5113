"""Reverse-mode differentiation of a scalar function.

The chain rule as it is usually coded gives NaN in two places where the derivative is plain:

    log(x) if x > 0 else 0.0        # At x = 0, the side that is not taken adds 0 * inf.
    x / (1 + exp(-x))               # At x = -100, exp overflows, and its slope meets a slope of 0.

So each adjoint carries a mask, outside which it is zero whatever its value. A choice masks the side that it does not
take. If a derivative is NaN even so, a second sweep runs in a slow path. There every step that is flat, with a slope of
0 and a finite result, masks all that leads to it. `log(inf)` is not flat, so `log(1 + exp(x))` has a NaN derivative
where it overflows, and not a wrong one.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from operator import or_
from typing import NamedTuple
from weakref import WeakKeyDictionary

from intrinc.errors import Error
from intrinc.ir.builder import Builder
from intrinc.ir.derivatives import CHOICES, PARTIALS, partial_derivative
from intrinc.ir.flattening import flatten
from intrinc.ir.nodes import Function
from intrinc.ir.ops import BUILTIN_OPS, Op
from intrinc.ir.rewrite import Rewriter
from intrinc.ir.types import Type, boolean, f32
from intrinc.ir.value import Operand, Value, const


class Gradient(NamedTuple):
    value: Value
    """What the function gives."""
    partials: tuple[Value, ...]
    """One for each position that was asked for, in the type of that argument."""


def differentiate(
    builder: Builder, function: Function, args: Sequence[Value], positions: Sequence[int], seed: Value | None = None
) -> Gradient:
    """Build, in the open block, `function(*args)` and its derivatives in the arguments at `positions`.

    `builder` must be the active one. With a `seed`, which is the gradient of the result, each derivative is multiplied
    by it, and is 0 where the seed is 0. It leaves dead code behind.
    """
    wanted = [function.params[position] for position in positions]
    if not all(each.is_float for each in (function.type, *(param.type for param in wanted))):
        message = f"`{function.name}` cannot be differentiated: its result and the arguments that vary must be floats"
        raise Error("type-mismatch", message, function.span)
    flat = flatten(function, builder.ops)
    assert flat.result is not None
    forward = _Forward(builder)
    forward.values.update(zip(flat.params, args, strict=True))
    forward.inline(flat.body)

    partials = _Sweep(forward, flat, wanted, stops_where_flat=False).derivatives()
    variables = [builder.declare("derivative", each) for each in partials]
    is_indeterminate = reduce(or_, (builder.apply("isnan", each) for each in partials), const(False, boolean))
    with builder.when(builder.apply("unlikely", is_indeterminate)):
        limits = _Sweep(forward, flat, wanted, stops_where_flat=True).derivatives()
        for variable, limit in zip(variables, limits, strict=True):
            builder.assign(variable, limit)

    results = [builder.read(variable) for variable in variables]
    if seed is not None:
        results = [builder.apply("select", seed == 0, 0, seed.to(each.type) * each) for each in results]
    rounded = (result.to(param.type) for result, param in zip(results, wanted, strict=True))
    return Gradient(forward[flat.result], tuple(rounded))


_derivatives: WeakKeyDictionary[Function, Function] = WeakKeyDictionary()
# A derivative that is worked out in f32 for a 16-bit function may be off by this share of that type's last place.
_DERIVATIVE_SLACK = 0.01


def derivative_of(intrinsic: Function, ops: Mapping[str, Op]) -> Function:
    """An `@intrinsic` too, on the same domain, so it is as accurate where the chain rule would cancel."""
    if intrinsic not in _derivatives:
        contract, type = intrinsic.contract, _working_type(intrinsic.type)
        assert contract
        if type is not intrinsic.type:
            slack = _DERIVATIVE_SLACK * 2.0 ** (type.precision - intrinsic.type.precision)
            contract = contract._replace(max_ulp=slack)
        param = Value("param", intrinsic.params[0].type, name=intrinsic.params[0].name)
        with Builder(ops) as builder:
            (partial,) = differentiate(builder, replace(intrinsic, contract=None), [param], [0]).partials
            result = partial.to(type)
        derivative = Function(f"{intrinsic.name}_derivative", (param,), type, builder.finish(), result, intrinsic.span)
        _derivatives[intrinsic] = replace(flatten(derivative, ops), contract=contract)
    return _derivatives[intrinsic]


def _working_type(type: Type) -> Type:
    return f32 if type.is_float and type.bits < 32 else type


class _Forward(Rewriter):
    """Copies the function. It takes `sigmoid` from the call that its derivative needs, which then serves both."""

    def value(self, node: Value) -> Value:
        if node.op != "sigmoid" or node.budget is not None or node.type is not _working_type(node.type):
            return super().value(node)
        x = self[node.args[0]]
        lesser = self.builder.apply("sigmoid", -abs(x))
        return self.builder.apply("select", x < 0, lesser, 1 - lesser)


class _Adjoint(NamedTuple):
    """The derivative of the function's result in one value: `slope` where `mask` holds, and elsewhere 0."""

    slope: Value
    mask: Value


class _InType:
    """IR as an arithmetic for the table of derivatives."""

    def __init__(self, builder: Builder, type: Type) -> None:
        self._builder, self._type = builder, type

    def value(self, operand: Operand) -> Value:
        return operand if isinstance(operand, Value) else const(operand, self._type)

    def apply(self, name: str, /, *operands: Operand) -> Value:
        args = [self.value(operand) for operand in operands]
        op = self._builder.ops[name]
        if name in ("sub", "eq") and op.real and all(arg.op == "const" for arg in args):
            return const(op.real(None, *(arg.number for arg in args)), boolean if name == "eq" else self._type)
        return self._builder.apply(name, *args)


class _Sweep:
    """One pass from the result back to the parameters. It is keyed by the flat function's values, not their copies."""

    def __init__(self, forward: Rewriter, function: Function, wanted: Sequence[Value], stops_where_flat: bool) -> None:
        self._forward, self._builder = forward, forward.builder
        self._function, self._wanted, self._stops_where_flat = function, wanted, stops_where_flat
        self._steps = [node for node in function.body if isinstance(node, Value)]
        self._varying = _varying(self._steps, wanted)
        self._adjoints: dict[Value, _Adjoint] = {}

    def derivatives(self) -> list[Value]:
        result = self._function.result
        assert result is not None
        self._adjoints[result] = _Adjoint(const(1, _working_type(result.type)), const(True, boolean))
        for step in reversed(self._steps):
            if step in self._adjoints and step in self._varying:
                self._builder.span = step.span
                self._pass_back(step)
        self._builder.span = None
        return [
            self._masked(self._adjoints[param]) if param in self._adjoints else const(0, _working_type(param.type))
            for param in self._wanted
        ]

    def _pass_back(self, step: Value) -> None:
        if step.op == "call" and step.function.contract:
            self._pass_back_intrinsic(step)
            return
        self._require_derivative(step)
        for position, arg in enumerate(step.args):
            if arg in self._varying and PARTIALS[step.op][position] != 0:
                slope, mask = self._through(step, position)
                self._add(arg, _Adjoint(slope.to(_working_type(arg.type)), mask))

    def _pass_back_intrinsic(self, step: Value) -> None:
        (arg,), (slope, mask) = step.args, self._adjoints[step]
        factor = self._builder.call(derivative_of(step.function, self._builder.ops), self._forward[arg])
        if self._stops_where_flat:
            mask &= (factor != 0) | ~self._builder.apply("isfinite", self._forward[step])
        self._add(arg, _Adjoint(_product(slope, factor).to(_working_type(arg.type)), mask))

    def _require_derivative(self, step: Value) -> None:
        if step.op == "bitcast" or any(arg in self._varying and not arg.type.is_float for arg in step.args):
            problem, advice = "this comes from the bits of a float", "use float operations, such as `abs` or `ldexp`"
        elif step.op not in PARTIALS or self._builder.ops[step.op] not in BUILTIN_OPS:
            name = step.function.name if step.op == "call" else step.op
            problem, advice = f"the derivative of `{name}` is not known", "write it with the built-in intrinsics"
        else:
            return
        message = f"`{self._function.name}` cannot be differentiated: {problem}"
        raise Error("unsupported", message, step.span or self._function.span, advice)

    def _through(self, step: Value, position: int) -> _Adjoint:
        """The share of the step's adjoint that goes to one argument."""
        slope, mask = self._adjoints[step]
        args = [arg.to(_working_type(arg.type)) for arg in self._forward.each(step.args)]
        if step.op == "select":
            return _Adjoint(slope, mask & (args[0] if position == 1 else ~args[0]))
        arithmetic = _InType(self._builder, slope.type)
        result = self._forward[step].to(slope.type)
        factor = arithmetic.value(partial_derivative(arithmetic, step.op, position, result, args))
        if step.op in CHOICES:
            mask &= factor != 0
        elif self._stops_where_flat and not factor.constant:
            mask &= (factor != 0) | ~self._builder.apply("isfinite", result)
        return _Adjoint(_product(slope, factor), mask)

    def _add(self, value: Value, share: _Adjoint) -> None:
        earlier = self._adjoints.get(value)
        if earlier is None:
            self._adjoints[value] = share
        elif earlier.mask is share.mask:
            self._adjoints[value] = _Adjoint(earlier.slope + share.slope, share.mask)
        else:
            self._adjoints[value] = _Adjoint(self._masked(earlier) + self._masked(share), earlier.mask | share.mask)

    def _masked(self, adjoint: _Adjoint) -> Value:
        return self._builder.apply("select", adjoint.mask, adjoint.slope, 0)


def _product(left: Value, right: Value) -> Value:
    for factor, other in ((left, right), (right, left)):
        if factor.constant == 1:
            return other
        if factor.constant == -1:
            return -other
    return left * right


def _varying(steps: Sequence[Value], params: Collection[Value]) -> set[Value]:
    """The values that move with the parameters. An integer does so only if it is made from a float's bits."""
    found = set(params)
    for step in steps:
        sources = [arg for arg in step.args if arg in found]
        holds_bits = step.op == "bitcast" or any(not source.type.is_float for source in sources)
        if sources and (step.type.is_float or (holds_bits and step.type is not boolean)):
            found.add(step)
    return found
