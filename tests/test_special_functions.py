"""The special functions: their references, their bounds on every machine, and their names."""

import ctypes
import math
from functools import cache

import gmpy2
import numpy as np
import pytest
from numpy import inf, nan

import intrinc
from intrinc.accuracy.reference import ExactResults
from intrinc.accuracy.samples import samples
from intrinc.api import FLOATS, bf16, f16, f32, f64
from intrinc.registry import installed
from record_accuracy import SPECIAL
from support import (
    GPUS,
    X86,
    assert_same_bits,
    cli,
    compile_text,
    dtype,
    elementwise,
    elementwise_source,
    kernel,
    on_every_machine,
    skip_if_lacking,
)
from test_llvm_input import applying

OPS = installed().ops
SAMPLES = 500
FIRST_STORE = 4

# The arguments, and the result that C23's Annex F or SciPy gives.
SPECIAL_VALUES = {
    "lgamma": [(1, 0.0), (2, 0.0), (0.0, inf), (-0.0, inf), (-3, inf), (inf, inf), (-inf, inf)],
    "tgamma": [(0.0, inf), (-0.0, -inf), (-1, nan), (-inf, nan), (inf, inf), (200, inf), (5, 24)],
    "digamma": [(0.0, -inf), (-0.0, inf), (-2, nan), (inf, inf), (-inf, nan)],
    "erfinv": [(0.0, 0.0), (-0.0, -0.0), (1, inf), (-1, -inf), (1.5, nan), (-inf, nan)],
    "erfcinv": [(0.0, inf), (-0.0, inf), (1, 0.0), (2, -inf), (-0.5, nan), (3, nan)],
    "erfcx": [(0.0, 1), (inf, 0.0), (-30, inf), (-inf, inf)],
    "ndtr": [(0.0, 0.5), (inf, 1), (-inf, 0.0), (-40, 0.0)],
    "ndtri": [(0.0, -inf), (0.5, 0.0), (1, inf), (-1, nan), (2, nan)],
    "log_ndtr": [(inf, -0.0), (40, -0.0), (-inf, -inf)],
    "sinpi": [(-0.0, -0.0), (1, 0.0), (-3, -0.0), (0.5, 1), (1.5, -1), (inf, nan)],
    "cospi": [(0.0, 1), (0.5, 0.0), (-1.5, 0.0), (1, -1), (-inf, nan)],
    "logaddexp": [(inf, inf, inf), (-inf, -inf, -inf), (-inf, 3, 3), (inf, -inf, inf), (inf, nan, nan)],
    "i0": [(0.0, 1), (-inf, inf), (800, inf)],
    "i1": [(-0.0, -0.0), (inf, inf), (-800, -inf)],
}


def exactly(name, *arguments):
    return OPS[name].real(gmpy2, *map(gmpy2.mpfr, arguments))


def bessel_by_quadrature(order, x):
    """The trapezoidal rule on DLMF 10.32.3. Its integrand is periodic, so it converges very quickly."""
    angles = [2 * gmpy2.const_pi() * k / 400 for k in range(400)]
    return sum(gmpy2.exp(x * gmpy2.cos(angle)) * gmpy2.cos(order * angle) for angle in angles) / len(angles)


def normal(x):
    return gmpy2.erfc(-x / gmpy2.sqrt(2)) / 2


@pytest.mark.parametrize(
    "name, definition, points",
    [
        ("erfcx", lambda x: gmpy2.exp(x * x) * gmpy2.erfc(x), [-5, 0.3, 12.5, 12.75, 900]),
        ("ndtr", normal, [-38, -17, -1, 4]),
        ("log_ndtr", lambda x: gmpy2.log(normal(x)), [-900, -1, 0.5, 19]),
        ("sinpi", lambda x: gmpy2.sin(gmpy2.const_pi() * x), [-7.25, 1e-30, 1e9 + 0.1]),
        ("cospi", lambda x: gmpy2.cos(gmpy2.const_pi() * x), [-7.25, 0.5000001, 1e9 + 0.1]),
        ("i0", lambda x: bessel_by_quadrature(0, x), [-0.1, 7, 80, 81, 300]),
        ("i1", lambda x: bessel_by_quadrature(1, x), [-0.1, 7, 80, 81, -300]),
    ],
)
def test_a_reference_agrees_with_the_definition(name, definition, points):
    for x in points:
        with gmpy2.context(precision=160):
            found = exactly(name, x)
        with gmpy2.context(precision=600):
            assert abs(found / definition(gmpy2.mpfr(x)) - 1) < 2.0**-100, x


@pytest.mark.parametrize(
    "name, forward, points",
    [
        ("erfinv", gmpy2.erf, [5e-324, -1e-9, 0.5, -0.6, 1 - 2.0**-53]),
        ("erfcinv", gmpy2.erfc, [5e-324, 1e-9, 0.5, 1.7]),
        ("ndtri", normal, [5e-324, 0.025, 0.5 + 2.0**-53, 0.999]),
    ],
)
def test_the_reference_of_an_inverse_leads_back(name, forward, points):
    with gmpy2.context(precision=160):
        assert max(abs(forward(exactly(name, x)) / x - 1) for x in points) < 2.0**-95


def arity(name):
    return len(OPS[name].signatures[0].args)


def near_zeros_and_poles(name, type):
    """lgamma and digamma have a zero near each negative integer, and logaddexp wherever exp(x) + exp(y) is 1."""
    random = np.random.default_rng(0)
    if name == "logaddexp":
        share = 2.0 ** random.uniform(-20, 0, SAMPLES)
        return [np.log(share), np.log1p(-share)]
    offsets = random.choice([-1, 1], SAMPLES) * 2.0 ** random.uniform(-type.precision, 0, SAMPLES)
    return [random.integers(-16, 3, SAMPLES) + offsets]


@cache
def cases(type):
    """Two rows of arguments for each function, and its exact results, which every machine shares."""
    random, arguments = np.random.default_rng(0), []
    for name in SPECIAL:
        usual = np.stack(samples([type] * arity(name), SAMPLES)[0])
        chosen = usual[:, random.choice(usual.shape[1], 3 * SAMPLES, replace=False)]
        rows = np.hstack([chosen, np.array(near_zeros_and_poles(name, type)).astype(dtype(type.name))])
        arguments.append([rows[0], rows[-1]])
    exact = [ExactResults(OPS[name], type, rows[: arity(name)]) for name, rows in zip(SPECIAL, arguments, strict=True)]
    return np.array(arguments), exact


def every_function(type):
    count = len(SPECIAL)
    text = f"@kernel\ndef k(x: {type}[{count}, 2, n], y: out[{type}[{count}, n]]):\n    for i in parallel(n):\n"
    for row, name in enumerate(SPECIAL):
        text += f"        y[{row}, i] = {name}({', '.join(f'x[{row}, {at}, i]' for at in range(arity(name)))})\n"
    return text


def assert_within_reported_bounds(module, type, budget):
    bounds = {SPECIAL[each["line"] - FIRST_STORE]: each["max_ulp"] for each in module.report["lowerings"]}
    assert max(bounds.values()) <= budget
    x, exact = cases(type)
    errors = {
        name: expected.errors(results).max()
        for name, expected, results in zip(SPECIAL, exact, module.kernels["k"](x), strict=True)
    }
    assert {name: error for name, error in errors.items() if not error <= bounds[name]} == {}


def assert_special_values(module, type):
    width = max(map(len, SPECIAL_VALUES.values())) + 1
    x, expected = np.full((len(SPECIAL), 2, width), nan), np.full((len(SPECIAL), width), nan)
    for row, name in enumerate(SPECIAL):
        for column, (*arguments, result) in enumerate(SPECIAL_VALUES[name]):
            x[row, :, column], expected[row, column] = arguments, result
    assert_same_bits(module.kernels["k"](x.astype(dtype(type.name))), expected.astype(dtype(type.name)))


@on_every_machine
@pytest.mark.parametrize("type", [f32, f64], ids=str)
def test_bounds_and_special_values(type, machine):
    skip_if_lacking(machine, type.name)
    module = compile_text(every_function(type), **machine)
    assert_within_reported_bounds(module, type, 4)
    assert_special_values(module, type)


@pytest.mark.parametrize("type", [f16, bf16], ids=str)
def test_16_bit_results_are_the_f32_ones_rounded(type):
    module = compile_text(every_function(type))
    assert_within_reported_bounds(module, type, 0.51)
    assert_special_values(module, type)


@cache
def portable_results(**machine):
    return kernel(every_function(f32), math="portable", **machine)(cases(f32)[0])


@pytest.mark.parametrize("machine", [X86[-1], *GPUS])
def test_portable_math_gives_the_same_bits_everywhere(machine):
    assert_same_bits(portable_results(**machine), portable_results())


def test_f32_is_within_1_ulp_on_request():
    assert_within_reported_bounds(compile_text(every_function(f32), max_ulp=1), f32, 1)


@pytest.mark.parametrize(
    "type, target, budget", [("f32", "metal", 1), ("f64", "x86", 1), ("f16", "x86", 0.5), ("f16", "metal", 0.5)]
)
def test_a_tighter_budget_is_refused_with_the_best_on_offer(type, target, budget):
    with pytest.raises(intrinc.Error, match=f"no rule computes `lgamma` on {type} .* the best on offer is"):
        compile_text(elementwise_source("lgamma(a)", [type], type), target, max_ulp=budget)


@pytest.mark.parametrize("type", FLOATS, ids=str)
def test_no_lane_leaves_the_vector(type):
    """A scalar path is a function of its own in the lowered text."""
    assert "@noinline" not in compile_text(every_function(type), arch="x86-64-v3").lowered


@pytest.mark.parametrize("type, last", [("f32", 10), ("f64", 17)])
def test_small_factorials_are_exact(type, last):
    whole = np.arange(1, last + 2, dtype=dtype(type))
    assert elementwise("tgamma(a)", type)(whole).tolist() == [math.factorial(n) for n in range(last + 1)]


def test_the_absolute_bound_is_only_for_small_results_of_negative_arguments():
    x = np.float32([-2.457, -0.001, 1.001])
    results = np.float32([math.lgamma(each) + 3 * 2.0**-23 for each in x.tolist()])
    near_a_zero, large, positive = ExactResults(OPS["lgamma"], f32, [x]).errors(results)
    assert near_a_zero == pytest.approx(3, abs=0.01)
    assert large == pytest.approx(0.75, abs=0.5)
    assert positive > 1000


@on_every_machine
@pytest.mark.parametrize("type", ["f32", "bf16"])
def test_sign(type, machine):
    x = np.array([-inf, -3, -0.0, 0.0, 1e-30, nan]).astype(dtype(type))
    expected = np.array([-1, -1, -0.0, 0.0, 1, nan]).astype(dtype(type))
    assert_same_bits(elementwise("sign(a)", type, **machine)(x), expected)


def test_sign_of_integers():
    assert elementwise("sign(a)", "i8")(np.int8([-128, -1, 0, 1, 127])).tolist() == [-1, -1, 0, 1, 1]
    assert elementwise("sign(a)", "u8")(np.uint8([0, 1, 255])).tolist() == [0, 1, 1]


def test_literals_are_folded_and_a_pole_is_no_overflow():
    text = "@kernel\ndef k(y: out[f64[4]]):\n    y[0], y[1], y[2], y[3] = tgamma(6), erfinv(-1), ndtri(0.5), sign(-7)\n"
    assert kernel(text)().tolist() == [120, -inf, 0, -1]


def test_a_files_own_names_win():
    text = """
        sign = 100.0

        @extern
        def tgamma(x: f64) -> f64: ...

        def ndtr(x):
            return x + sign

        @noinline
        def sinpi(x: f64) -> f64:
            return 2 * x

        @kernel
        def erfcx(i0: f64, i1: f64[cospi], lgamma: out[f64[4]]):
            digamma = i1[cospi - 1]
            lgamma[0], lgamma[1], lgamma[2], lgamma[3] = ndtr(i0), sinpi(digamma), tgamma(i0), erfinv(i0 - 4)
    """
    module = compile_text(text)
    assert [each["op"] for each in module.report["lowerings"]] == ["erfinv"]
    assert module.report["unresolved"] == ["tgamma"]
    for each in (module, compile_text(module.lowered)):
        assert each.kernels["erfcx"](4, np.float64([1, 7])).tolist() == [104, 14, 6, 0]


@pytest.mark.parametrize(
    "call, advice",
    [
        ("gamma(a)", "write `tgamma`"),
        ("special.gammaln(a)", "write `lgamma`"),
        ("__nv_normcdff(a)", "write `ndtr`"),
        ("lgammaf(a)", "write `lgamma`"),
        ("ndtrr(a)", "did you mean `ndtr`?"),
        ("signbit(a)", "write `copysign(1.0, x) < 0`"),
        ("i0e(a)", "`intrinc ops` lists"),
        ("gammainc(a, a)", "`intrinc ops` lists"),
        ("tanpi(a)", "`intrinc ops` lists"),
        ("i10(a)", "did you mean `i16`?"),
    ],
)
def test_a_hint_never_offers_another_function(call, advice):
    with pytest.raises(intrinc.Error) as caught:
        compile_text(elementwise_source(call, ["f32"], "f32"))
    assert caught.value.diagnostics[0].help.startswith(advice)


@pytest.mark.parametrize(
    "name, type, op",
    [
        ("lgammaf", "float", "lgamma"),
        ("tgamma", "double", "tgamma"),
        ("sinpif", "float", "sinpi"),
        ("_Z5cospiDv4_f", "<4 x float>", "cospi"),
        ("__nv_normcdfinv", "double", "ndtri"),
        ("__nv_cyl_bessel_i1f", "float", "i1"),
    ],
)
def test_llvm_input_gets_it_under_another_name(name, type, op):
    module = compile_text(applying(name, type, type))
    assert module.report["unresolved"] == []
    x = np.full(4, 0.3, np.float64 if type == "double" else np.float32)
    y = np.zeros_like(x)
    module.function("apply", None, ctypes.c_void_p, ctypes.c_void_p)(x.ctypes.data, y.ctypes.data)
    assert y[0] == pytest.approx(float(exactly(op, float(x[0]))), 1e-6)


@pytest.mark.parametrize("name", ["i0", "ndtr", "sign", "_Z4signf"])
def test_llvm_input_keeps_a_name_that_no_library_has_with_this_meaning(name):
    """OpenCL's `sign` gives 0 for NaN."""
    assert installed().symbol(name) is None


def test_llvm_input_that_reads_signgam_keeps_the_librarys_lgamma():
    text = """
        @signgam = external global i32
        declare double @lgamma(double)
        define i32 @sign_of_gamma(double %x) {
          %size = call double @lgamma(double %x)
          %sign = load i32, ptr @signgam
          ret i32 %sign
        }
    """
    sign_of_gamma = compile_text(text).function("sign_of_gamma", ctypes.c_int, ctypes.c_double)
    assert [sign_of_gamma(x) for x in (-0.5, 0.5)] == [-1, 1]


def test_the_absolute_bound_is_shown_wherever_a_bound_is():
    note = OPS["digamma"].floor_note
    report = compile_text(elementwise_source("digamma(a) + ndtr(a)", ["f32"], "f32")).report
    assert {each["op"]: each["ulp_floor"] for each in report["lowerings"]} == {"digamma": 1, "ndtr": None}
    assert report["notes"] == [note]
    explained = cli("explain", "digamma", "f32", "--target", "x86")
    verified = cli("verify", "digamma", "--type", "f64", "--target", "x86", "--samples", 100, "--search", 0)
    for result in (explained, verified):
        assert note in " ".join(result.stdout.split())


def test_an_unassigned_variable_is_not_taken_for_the_function():
    with pytest.raises(intrinc.Error, match="assign it before this line"):
        compile_text(elementwise_source("a * i0", ["f32"], "f32"))
