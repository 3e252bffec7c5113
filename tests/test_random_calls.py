"""Random inexact calls, among conditions and arguments that tell their rules something. Each keeps its bound."""

import random
from typing import NamedTuple

import numpy as np

from intrinc.accuracy.reference import approximate_errors
from intrinc.accuracy.samples import samples
from intrinc.api import f32, f64
from support import compile_text, dtype, on_every_machine
from test_random_kernels import KERNELS_IN_A_MODULE
from test_random_kernels import pytest_generate_tests as pytest_generate_tests

IN_NUMPY = ["exp", "exp2", "expm1", "log", "log1p", "sin", "cos", "tan", "sinh", "cosh", "tanh", "cbrt"]
CALLS = {
    **{f"{name}(t)": getattr(np, name) for name in IN_NUMPY},
    "sigmoid(t)": lambda t: 1 / (1 + np.exp(-t)),
    "t ** 2.25": lambda t: t**2.25,
    "2.0**t": np.exp2,
}
LIMITS = [0.0, 1.0, -1.0, 0.25, 1.5, 20.0, -20.0, 86.0, 87.0, -87.0, -104.0, 707.0, -709.0, 65536.0, 1e12]
ARGUMENTS = [
    "a",
    "a",
    "-abs(a)",
    "a * b",
    "-0.5 * a * a",
    "a - top",
    "a - max(a, b)",
    "top - a",
    "90 * sin(a)",
    "a - low",
]
# `c` says where the call is needed. Elsewhere the result is 0.
STATEMENTS = [
    "y[i, j] = {call} if {condition} else 0.0",
    "y[i, j] = 0.0 if not ({condition}) else {call}",
    "y[i, j] = select({condition}, {call}, 0.0)",
    "if {condition}:\n                y[i, j] = {call}",
    "if not ({condition}):\n                y[i, j] = 0.0\n            else:\n                y[i, j] = {call}",
]
KERNEL = """
@kernel
def {name}(x: {T}[m, n], w: {T}[m, n], y: out[{T}[m, n]], z: out[{T}[m, n]], ts: out[{T}[m, n]], c: out[bool[m, n]]):
    for i in parallel(m):
        top = max(x[i, j] for j in range(n))
        low = max(x[i, j] for j in range(n - 1))
        for j in parallel(n):
            a, b = x[i, j], w[i, j]
            t = {argument}
            {statement}
            z[i, j] = {companion}
            ts[i, j], c[i, j] = t, {condition}
"""
# The error of a long double's functions, in ULP of f64.
REFERENCE_ULP = 0.002


class Case(NamedTuple):
    name: str
    type: object
    call: str
    text: str


def condition(source, depth=2):
    if depth and source.random() < 0.4:
        return f"({condition(source, depth - 1)} {source.choice(['and', 'or', 'and not'])} {condition(source, 0)})"
    sides = [source.choice(["t", "t", "abs(t)", "a", "b"]), str(source.choice([*LIMITS, "b"]))]
    source.shuffle(sides)
    return f" {source.choice(['<', '<=', '>', '>='])} ".join(sides)


def random_case(source, name, types):
    type, call, test = source.choice(types), source.choice(list(CALLS)), condition(source)
    if source.random() < 0.25:
        test = "True"
    statement = source.choice(STATEMENTS).format(call=call, condition=test)
    companion = source.choice(["t", "t", call, "sin(t)", "cos(t)"])
    parts = {"argument": source.choice(ARGUMENTS), "statement": statement, "companion": companion, "condition": test}
    return Case(name, type, call, KERNEL.format(name=name, T=type, **parts))


def random_rows(type, generator):
    """A third are awkward, a third lie beside a limit, and the rest are everyday."""
    awkward = generator.choice(samples([type], 200)[0][0], 400)
    near = generator.choice(LIMITS, 400) * generator.choice([1, 1 - 1e-7, 1 + 1e-7, 1.01, -1], 400)
    everyday = generator.normal(0, 10, 400)
    return generator.permutation(np.concatenate([awkward, near, everyday]).astype(dtype(type.name))).reshape(-1, 40)


@on_every_machine
def test_random_calls_keep_their_bounds(machine, batch, request):
    source = random.Random(f"{request.config.getoption('--seed')} {batch} {sorted(machine.items())}")
    types = [f32] if machine["target"] == "metal" else [f32, f64]
    cases = [random_case(source, f"k{number}", types) for number in range(KERNELS_IN_A_MODULE)]
    module = compile_text("".join(case.text for case in cases), **machine)
    generator = np.random.default_rng(source.getrandbits(64))
    for case in cases:
        x, w = random_rows(case.type, generator), random_rows(case.type, generator)
        # So that some rows have a maximum that is finite.
        x[::2] = np.clip(np.nan_to_num(x[::2]), -200, 200)
        y, _, arguments, is_needed = module.kernels[case.name](x, w)
        with np.errstate(all="ignore"):
            exact = CALLS[case.call](arguments.astype(np.longdouble))
        name = "pow" if "**" in case.call else case.call.partition("(")[0]
        rows = [row for row in module.report["lowerings"] if (row["kernel"], row["op"]) == (case.name, name)]
        errors = approximate_errors(y, exact, case.type)[is_needed]
        assert errors.max(initial=0) <= max((row["max_ulp"] for row in rows), default=0) + REFERENCE_ULP, case.text
        assert not y[~is_needed].any(), case.text
