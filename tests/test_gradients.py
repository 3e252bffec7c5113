"""Reverse-mode differentiation, compiled and run."""

import math
import textwrap
from dataclasses import replace

import numpy as np
import pytest

import intrinc
from intrinc.conformance.helpers import dtype
from intrinc.errors import Source
from intrinc.frontend import Tree
from intrinc.ir.builder import Builder
from intrinc.ir.dead_code import remove_dead_code
from intrinc.ir.derivatives import PARTIALS
from intrinc.ir.gradients import differentiate
from intrinc.ir.nodes import Function, Store
from intrinc.ir.printer import print_program
from intrinc.ir.rewrite import Rewriter
from intrinc.ir.value import Value
from intrinc.ir.walks import walk
from intrinc.registry import installed
from support import kernel, on_every_machine
from test_derivatives import OPS, Mpfr

INF, NAN = math.inf, math.nan


class Backward(Rewriter):
    """Differentiates a loop's body up to its store, with the loaded elements as the arguments."""

    def __init__(self, builder, outputs):
        super().__init__(builder)
        self.outputs = outputs

    def counted(self, node):
        *steps, store = node.body
        seed, *loads = [each for each in steps if isinstance(each, Value) and each.name in ("seed", "x", "y")]
        body = tuple(each for each in steps if not any(each is load for load in (seed, *loads)))
        function = Function("f", tuple(loads), store.value.type, body[:-1], body[-1].args[0])
        with self.builder.count(0, node.range.stop, name="i", parallel=True) as index:
            seed, *args = (self.builder.load(load.buffer, index) for load in (seed, *loads))
            gradient = differentiate(self.builder, function, args, range(len(args)), seed)
            for output, result in zip(self.outputs, (gradient.value, *gradient.partials), strict=False):
                self.builder.add(Store(output, (index,), result))


def backward_program(text, type="f32"):
    """`text` is an expression of `x` and perhaps `y`, or a file that defines `f(x)` or `f(x, y)`."""
    text = textwrap.dedent(text)
    if "def f(" not in text:
        names = "x, y" if "y" in compile(text, "", "eval").co_names else "x"
        text = f"def f({names}):\n    return {text}\n"
    names = ["x", "y"] if "def f(x, y)" in text else ["x"]
    inputs = ", ".join(f"all_{name}: {type}[n]" for name in ("seed", *names))
    outputs = ", ".join(f"{name}_out: out[{type}[n]]" for name in ("value", *names))
    loads = "".join(f"        {name} = all_{name}[i]\n" for name in ("seed", *names))
    store = f"        value_out[i] = fma(f({', '.join(names)}), seed, {names[-1]})\n"
    source = f"{text}\n@kernel\ndef backward({inputs}, {outputs}):\n    for i in parallel(n):\n{loads}{store}"
    ops = installed().ops
    program = Tree(Source("f.ir", source)).check(ops)
    (forward,) = program.kernels
    with Builder(ops) as builder:
        Backward(builder, [each for each in forward.buffers if each.is_writable]).inline(forward.body)
    return replace(program, kernels=(replace(forward, body=remove_dead_code(builder.finish())),))


def slopes(text, *columns, type="f32", seed=1, **options):
    compiled = kernel(print_program(backward_program(text, type), installed().ops), **options)
    arrays = [np.array(column, dtype(type)) for column in columns]
    _, *found = compiled(np.broadcast_to(np.array(seed, dtype(type)), arrays[0].shape).copy(), *arrays)
    return [each.astype(np.float64).tolist() for each in found]


def close(expected, tolerance=2e-6):
    return pytest.approx(expected, rel=tolerance, abs=1e-37, nan_ok=True)


@pytest.mark.parametrize("name", [name for name in PARTIALS if OPS[name].takes_budget or name in ("mod", "fmax")])
def test_compiled_slopes_are_the_tables(name):
    start = 1 if name == "acosh" else 0
    columns = [[start + 0.125, start + 0.75], [2.5, 0.3125]][: len(PARTIALS[name])]
    found = slopes(f"{name}({', '.join('xy'[: len(columns)])})", *columns, type="f64")
    for position, column in enumerate(found):
        expected = [Mpfr(300).central_difference(name, position, point) for point in zip(*columns, strict=True)]
        assert column == close(expected, 1e-14)


@on_every_machine
@pytest.mark.parametrize(
    ("formula", "points", "expected"),
    [
        ("log(x) if x > 0 else -inf", [-1, 0, 4], [0, 0, 0.25]),
        ("x * sigmoid(x)", [-INF, -1e30, -200, 0, 200, 1e30, INF, NAN], [0, 0, 0, 0.5, 1, 1, 1, NAN]),
    ],
)
def test_right_where_the_chain_rule_gives_nan_on_every_machine(machine, formula, points, expected):
    assert slopes(formula, points, **machine) == [close(expected)]


@pytest.mark.parametrize(
    ("formula", "points", "expected"),
    [
        ("select(x < 0, sqrt(-x), exp(x))", [-4, 0, 200], [-0.25, 1, INF]),
        ("x if x > 20 else log1p(exp(x))", [0, 200, INF], [0.5, 1, 1]),
        ("1.0 if x == 0 else sin(x) / x", [0], [0]),
        ("sqrt(max(x, 0))", [-1, 4], [0, 0.25]),
        ("min(exp(x), 6)", [0, 200], [1, 0]),
        ("x / (1 + exp(-x))", [-200, 0, 200, INF], [0, 0.5, 1, 1]),
        ("x * tanh(log1p(exp(x)))", [-INF, -200, 0, 200, INF], [0, 0, 0.6, 1, 1]),
        ("0.5 * x * (1 + erf(x * sqrt(0.5)))", [-INF, -1e30, 0, 1e30, INF], [0, 0, 0.5, 1, 1]),
        ("0.5 * x * (1 + tanh(0.8 * (x + 0.045 * x**3)))", [-1e30, 0, 1e30], [0, 0.5, 1]),
        ("sqrt(x * x)", [-2, 0], [-1, 0]),
        ("x * sqrt(x)", [0, 4], [0, 3]),
        ("sqrt(floor(x))", [0.5], [0]),
        ("x - f32(i32(x))", [2.5], [1]),
        ("f32(f64(x) * f64(x))", [3], [6]),
    ],
)
def test_right_where_the_chain_rule_gives_nan(formula, points, expected):
    assert slopes(formula, points) == [close(expected)]


def test_a_result_that_overflowed_has_no_derivative_rather_than_a_wrong_one():
    assert slopes("log(1 + exp(x))", [0, 200]) == [close([0.5, NAN])]


def test_the_seed_scales_and_a_zero_seed_wins():
    assert slopes("sqrt(x)", [4, 0, -1, 4], seed=[8, 0, 0, NAN]) == [close([2, 0, 0, NAN])]


def test_branches_early_returns_and_helpers():
    text = """
        @noinline
        def square(v: f32) -> f32:
            return v * v

        def f(x, y):
            if x < 0:
                return sqrt(-x) * y
            total = square(x)
            if y > 0:
                total += log(y)
                if y > 10:
                    return total * 2
            else:
                assert x >= 0
                total *= y
            return total
    """
    assert slopes(text, [-4, 3, 3, 3], [0, 2, 16, 0]) == [close([0, 6, 12, 0]), close([2, 0.5, 0.125, 9])]


def test_constant_loops_reductions_and_guarded_tables():
    text = """
        C: f32[3] = [2.0, 3.0, 5.0]

        def f(x):
            total = sum(C[k] * x ** f32(k) for k in range(3) if k > 0) + max(x * C[k] for k in range(3))
            for k in range(10):
                if total > 100:
                    break
                total *= 2
            return total + (C[i64(x)] * x if 0 <= x < 3 else 0.0)
    """
    assert slopes(text, [2, 10]) == [close([4 * 28 + 5, 108])]


def test_sixteen_bit_slopes_are_worked_out_in_f32():
    assert slopes("erf(x)", [3.015625], type="bf16") == [close([1.2674e-4], 2**-8)]


def test_a_constant_power_stays_constant():
    (backward,) = backward_program("x**3").kernels
    powers = [node for node in walk(backward.body) if isinstance(node, Value) and node.op == "pow"]
    assert [power.args[1].constant for power in powers] == [3, 2]


@pytest.mark.parametrize(
    ("text", "problem", "place"),
    [
        ("bitcast(bitcast(x, u32) >> 1, f32)", "the bits of a float", "bitcast(bitcast(x, u32) >> 1, f32)"),
        ("f32(bitcast(x, i32))", "the bits of a float", "f32(bitcast(x, i32))"),
        ("@extern\ndef j0f(v: f32) -> f32: ...\ndef f(x):\n    return j0f(x)", "derivative of `j0f`", "j0f(x)"),
        ("def f(x):\n    while x > 1:\n        x /= 2\n    return x", "`while` loop", "x"),
        ("def f(x):\n    for k in range(i32(x)):\n        x *= x\n    return x", "trip count", "for k"),
        ("def f(x):\n    for k in range(10**9):\n        x *= x\n    return x", "4,096 iterations", "for k"),
    ],
)
def test_what_cannot_be_differentiated_is_a_located_error(text, problem, place):
    with pytest.raises(intrinc.Error, match=problem) as raised:
        backward_program(text)
    assert raised.value.diagnostics[0].span.text.startswith(place)
