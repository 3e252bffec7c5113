"""Rules that hold only on a domain, and the analysis that shows an argument to be in it."""

import math
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from intrinc.api import Rules, f32
from support import assert_same_bits, compile_text, elementwise, elementwise_source, on_every_machine
from test_plugins import plugin, registry


def rules_for(name, expression, types="f32 f32", result="f32", **options):
    module = compile_text(elementwise_source(expression, types.split(), result), "x86", **options)
    return [row["became"][-1] for row in module.report["lowerings"] if row["op"] == name]


@pytest.mark.parametrize(
    "argument, is_fraction",
    [
        ("exp(-abs(a))", True),
        ("exp(-2 * abs(a - b))", True),
        ("exp(-(a * a))", True),
        ("exp(-a * a)", True),
        ("exp(-0.5 * a * a)", True),
        ("exp(0.5 * a * a)", False),
        ("sigmoid(a) * sigmoid(b)", True),
        ("min(abs(a), 1.0)", True),
        ("1 / (1 + a * a)", True),
        ("exp(a)", False),
        ("exp(-a * b)", False),
        ("sin(a)", False),
        ("2 * sigmoid(a)", False),
    ],
)
def test_log1p_needs_no_reduction_for_a_fraction(argument, is_fraction):
    assert rules_for("log1p", f"log1p({argument})") == ["log1p_of_fraction" if is_fraction else "log1p"]


@pytest.mark.parametrize(
    "exponent, is_moderate",
    [("2.2", True), ("(-1 / 3)", True), ("tanh(b)", True), ("(f32(u8(b)) / 64)", True), ("4.5", False), ("b", False)],
)
def test_a_moderate_exponent_needs_no_long_logarithm(exponent, is_moderate):
    assert (rules_for("pow", f"a ** {exponent}") == ["pow_moderate"]) == is_moderate


def test_what_is_known_reaches_a_rule_in_a_wider_type():
    assert rules_for("log1p", "log1p(sigmoid(a))", "f16", "f16") == ["log1p_of_fraction_short"]
    lowered = compile_text(elementwise_source("log1p(sigmoid(a))", ["f16"], "f16"), "x86").report["lowerings"]
    assert "log1p_of_fraction_short" in [step["rule"] for row in lowered for step in row["steps"]]


@on_every_machine
@pytest.mark.parametrize("exponent", [2.2, -0.75, -3.0])
def test_a_constant_power_keeps_its_special_values(exponent, machine):
    x = [0.0, -0.0, 1, -1, -2.5, math.inf, -math.inf, math.nan, 1e-30, 3e38]
    x = np.float32([each for each in x if machine["target"] != "metal" or each != 3e38])
    moderate = elementwise(f"a ** {exponent}", "f32", **machine)(x)
    with np.errstate(all="ignore"):
        expected = np.power(x.astype(np.float64), np.float32(exponent)).astype(np.float32)
    np.testing.assert_allclose(moderate, expected, rtol=5e-7)
    assert_same_bits(moderate[:2], expected[:2])


def test_small_whole_powers_stay_exact():
    power = elementwise("a ** min(abs(b), 4.0)", "f32 f32")
    assert power([10, 10, 3, 7], [2, 3, 4, 0]).tolist() == [100, 1000, 81, 1]


LEAVES = st.sampled_from(["a", "b", "abs(a)", "0.5", "-3.0", "1e30", "f32(i8(b))"])
UNARY = ["-", "abs", "exp", "exp2", "sqrt", "sin", "tanh", "erf", "sigmoid"]
EXPRESSIONS = st.recursive(
    LEAVES,
    lambda inner: (
        st.builds("{}(f32({}))".format, st.sampled_from(UNARY), inner)
        | st.builds("(f32({}) {} {})".format, inner, st.sampled_from("+-*/"), inner)
        | st.builds("{}(f32({}), {})".format, st.sampled_from(["min", "max"]), inner, inner)
        | st.builds("f32(f16(f32({})))".format, inner)
    ),
    max_leaves=6,
)


@settings(max_examples=60)
@given(EXPRESSIONS)
def test_every_result_is_in_its_interval(expression):
    known, rules = [], Rules()
    rules.add("cbrt", f32, "spy", 0, expand=lambda x: x, when=lambda call: not known.append(call.float_interval(0)))
    compile_text(
        elementwise_source(f"cbrt(f32({expression}))", ["f32", "f32"], "f32"), registry=registry(spy=plugin(rules))
    )
    sizes = [0, 1e-45, 1e-20, 0.3, 1, 1.5707964, 88.7, 7e4, 3e38, math.inf]
    a, b = (each.ravel() for each in np.meshgrid(*[[*sizes, *np.negative(sizes)]] * 2))
    results = elementwise(f"f32({expression})", "f32 f32")(a, b).astype(np.float64)
    low, high = known[0]
    assert not ((results < low) | (results > high)).any()


def lowered(body, types="f32 f32", result="f32", **options):
    return compile_text(elementwise_source(body, types.split(), result), "x86", arch="x86-64-v3", **options).lowered


@pytest.mark.parametrize(
    "expression, has_slow_path",
    [
        ("exp(a)", True),
        ("exp(80 * tanh(a))", False),
        ("exp(90 * tanh(a))", True),
        ("exp(a) if abs(a) < 80 else b", False),
        ("exp(a) if abs(b) < 80 else b", True),
        ("b if a > 0 else expm1(a)", False),
        ("b if a > b else expm1(a)", True),
        ("(b if a > 0 else expm1(a)) + expm1(a)", True),
        ("sin(a) if -9 < a and a < 9 else b", False),
        ("sin(a) if -9 < a or a < 9 else b", True),
    ],
)
def test_a_slow_path_that_cannot_be_needed_is_left_out(expression, has_slow_path):
    assert ("unlikely" in lowered(expression)) == has_slow_path


def test_a_branch_brings_its_argument_into_a_domain():
    assert rules_for("log1p", "log1p(a) if 0 <= a < 1 else b") == ["log1p_of_fraction"]
    text = """
        @kernel
        def k(x: f32[n], y: out[f32[n]]):
            for i in parallel(n):
                if x[i] < 0 or x[i] > 1:
                    y[i] = log1p(x[i])
                else:
                    y[i] = log1p(x[i])
    """
    rows = compile_text(text, "x86", arch="x86-64-v3").report["lowerings"]
    assert [row["rule"] for row in rows if row["op"] == "log1p"] == ["log1p", "log1p_of_fraction"]


def test_an_arm_that_is_not_chosen_takes_no_slow_path():
    text = lowered("log(a) if b > 0 else 0.0")
    (condition,), (guard,) = re.findall(r"(\w+) = b > 0", text), re.findall(r"unlikely\((\w+)\)", text)
    assert re.search(rf"{guard} = .* & {condition}$", text, re.MULTILINE)


@pytest.mark.parametrize(
    "search, access, is_at_most_zero",
    [
        ("x[i, k] for k in range(n)", "f32[m, n]", True),
        ("x[i, k] for k in range(n)", "inout[f32[m, n]]", False),
        ("x[i, k] for k in range(n - 1)", "f32[m, n]", False),
        ("x[i, k] for k in range(n) if k != 1", "f32[m, n]", False),
        ("x[0, k] for k in range(n)", "f32[m, n]", False),
        ("x[i, k] * 0.5 for k in range(n)", "f32[m, n]", False),
    ],
)
def test_a_term_is_at_most_the_maximum_that_includes_it(search, access, is_at_most_zero):
    text = f"""
        @kernel
        def k(x: {access}, y: out[f32[m, n]]):
            for i in parallel(m):
                top = max({search})
                for j in parallel(n):
                    y[i, j] = log1p(exp(x[i, j] - top))
    """
    rules = [row["rule"] for row in compile_text(text, "x86", arch="x86-64-v3").report["lowerings"]]
    assert ("log1p_of_fraction" in rules) == is_at_most_zero


@pytest.mark.parametrize("type", ["f32", "f64"])
def test_the_sine_and_cosine_of_one_angle_share_their_reduction(type):
    types = f"{type} {type}"
    assert rules_for("sin", "sin(a) * cos(a)", types, type) == ["sin_of_both"]
    assert rules_for("sin", "sin(a) * cos(b)", types, type) == ["sin"]
    assert lowered("sin(a) * cos(a)", types, type).count("unlikely") == 1
