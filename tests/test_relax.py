"""An f32 call whose result reaches only a 16-bit store takes a cheaper rule, and what is stored keeps its bound."""

import numpy as np
import pytest

from intrinc.accuracy.reference import approximate_errors
from intrinc.api import TYPES
from support import compile_text, dtype, elementwise, elementwise_source, on_every_machine


def budgets(expression, type="bf16", **options):
    text = elementwise_source(expression, ["f32", "f32"], type)
    remarks = compile_text(text, "x86", arch="x86-64-v3", **options).report["kernels"][0]["remarks"]
    return [each["message"] for each in remarks if each["kind"] == "budget"]


def test_the_report_gives_the_budget_and_the_bound_of_what_is_stored():
    assert budgets("bf16(a * sigmoid(a))") == [
        "`sigmoid` has a budget of 326 ULP, which leaves the bf16 that is stored within 0.51 ULP"
    ]
    assert ["163 ULP" in each for each in budgets("bf16(tanh(a) / exp(b))")] == [True, True]
    assert ["39 ULP" in each for each in budgets("f16(b * tanh(a))", "f16")] == [True]


@pytest.mark.parametrize(
    "expression",
    [
        "bf16(1 + erf(a))",
        "bf16(exp(a) * (exp(a) - 1))",
        "bf16(exp(a)) - bf16(1)",
        "bf16(b if exp(a) > 2 else exp(a))",
        "bf16(exp(a, max_ulp=4) * tanh(b))",
        "bf16(sqrt(exp(a) - b))",
    ],
)
def test_a_call_whose_error_could_grow_keeps_its_budget(expression):
    assert not budgets(expression)


def test_an_option_turns_it_off():
    assert not budgets("bf16(exp(a))", max_ulp=4)


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


FORMULAS = {
    "x * sigmoid(x)": lambda x: x * sigmoid(x),
    "50 * tanh(x)": lambda x: 50 * np.tanh(x),
    "x if x > 0 else 1.5 * expm1(x)": lambda x: np.where(x > 0, x, 1.5 * np.expm1(x)),
    "log(x) / 3 * sin(x)": lambda x: np.log(x) / 3 * np.sin(x),
}


@on_every_machine
@pytest.mark.parametrize("type", ["bf16", "f16"])
@pytest.mark.parametrize("formula", FORMULAS)
def test_what_is_stored_is_within_its_budget_for_every_input(formula, type, machine):
    x = np.arange(1 << 16, dtype=np.uint16).view(dtype(type))
    run = elementwise(f"{type}({formula.replace('x)', 'f32(a))').replace('x ', 'f32(a) ')})", type, **machine)
    with np.errstate(all="ignore"):
        exact = FORMULAS[formula](x.astype(np.float64))
    # Below this, `sigmoid` is 0 in f32, though its product with x would not be.
    is_judged = ~(x.astype(np.float32) < -100)
    assert approximate_errors(run(x), exact, TYPES[type])[is_judged].max() <= 0.51
