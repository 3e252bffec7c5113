"""Unchanged Numba code, after `intrinc.numba.enable()`."""

import ctypes
import math
import os
import re
import subprocess
import sys
import warnings

import numba
import numpy as np
import pytest

import intrinc
from support import ROOT

X = np.linspace(-5, 5, 1003).astype(np.float32)


@pytest.fixture(autouse=True)
def enabled():
    intrinc.numba.enable()
    yield
    intrinc.numba.disable()


def kernel_erf(x, **options):
    source = "@kernel\ndef f(x: f32[n], y: out[f32[n]]):\n    for i in parallel(n):\n        y[i] = erf(x[i])\n"
    return intrinc.compile_source(source, "x86", **options).kernels["f"](x)


def libm_erf(x):
    erff = ctypes.CFUNCTYPE(ctypes.c_float, ctypes.c_float)(("erff", ctypes.CDLL(None)))
    return np.array([erff(each) for each in x], np.float32)


def erf_loop(x):
    y = np.empty_like(x)
    for i in range(len(x)):
        y[i] = math.erf(x[i])
    return y


def is_vectorised(function):
    """Only intrinc's routines fuse, since Numba's arithmetic does not without `fastmath`."""
    (listing,) = function.inspect_asm().values()
    return bool(re.search(r"vfn?m(add|sub)\w+p[sd]\s.*%[yz]mm", listing))


def test_enable_gives_the_bits_of_a_kernel_and_disable_those_of_libm():
    assert not np.array_equal(kernel_erf(X), libm_erf(X))
    ours = numba.njit(erf_loop)
    assert np.array_equal(ours(X), kernel_erf(X)) and is_vectorised(ours)
    intrinc.numba.enable(max_ulp=1)
    assert np.array_equal(numba.njit(erf_loop)(X), kernel_erf(X, max_ulp=1))
    intrinc.numba.disable()
    assert np.array_equal(numba.njit(erf_loop)(X), libm_erf(X))
    assert np.array_equal(ours(X), kernel_erf(X))


def test_vectorize_on_views_and_in_place():
    erf, expected = numba.vectorize(lambda x: math.erf(x)), kernel_erf(X)
    assert np.array_equal(erf(X), expected)
    assert np.array_equal(erf(X[::-3]), expected[::-3])
    y = X.copy()
    assert np.array_equal(erf(y, out=y), expected)


def test_a_ufunc_warns_of_nothing_that_did_not_happen():
    function = numba.vectorize(["float64(float64)"])(lambda x: math.exp(x) + math.tanh(x) + math.erf(x))
    with warnings.catch_warnings(action="error"):
        assert function(np.array([np.inf, -np.inf, 0] * 20)).tolist() == [np.inf, -2, 1] * 20


def test_parallel_loops_and_cfuncs():
    @numba.njit(parallel=True)
    def spread(x):
        y = np.empty_like(x)
        for i in numba.prange(len(x)):
            y[i] = math.erf(x[i])
        return y

    assert np.array_equal(spread(X), kernel_erf(X))
    scalar = numba.cfunc("float32(float32)")(lambda x: math.erf(x))
    assert np.array_equal([scalar.ctypes(each) for each in X], kernel_erf(X))


def test_a_loop_is_vectorised_over_the_functions_that_it_calls():
    helper = numba.njit(lambda x: math.erf(x))

    @numba.njit
    def loop(x):
        y = np.empty_like(x)
        for i in range(len(x)):
            y[i] = helper(x[i])
        return y

    assert np.array_equal(loop(X), kernel_erf(X)) and is_vectorised(loop)


def test_a_loop_over_an_iterator_does_not_count_on_a_stride_of_one_byte():
    def total(samples):
        found = 0.0
        for sample in samples:
            found += math.exp(sample)
        return found

    intrinc.numba.enable()
    compiled = numba.njit(total)
    assert compiled(np.zeros(100)) == 100
    (text,) = compiled.inspect_llvm().values()
    assert "vector.body" in text
    assert "ident.check" not in text


def test_a_callee_from_before_gets_the_math_of_its_caller():
    @numba.njit
    def too_long_to_inline(x):
        if len(x) == 1:
            print(x[0], x[0] + 1, x[0] + 2, x[0] + 3, x[0] + 4, x[0] + 5, x[0] + 6, x[0] + 7)
        y = np.empty_like(x)
        for i in range(len(x)):
            y[i] = math.erf(x[i])
        return y

    intrinc.numba.disable()
    assert np.array_equal(too_long_to_inline(X), libm_erf(X))
    intrinc.numba.enable()
    assert np.array_equal(numba.njit(lambda x: too_long_to_inline(x))(X), kernel_erf(X))


def test_guvectorize_and_recursion():
    @numba.guvectorize(["(float32[:], float32[:])"], "(n)->(n)")
    def rows(x, y):
        for i in range(len(x)):
            y[i] = math.erf(x[i])

    @numba.njit
    def nested(x, depth):
        return math.erf(x) if depth == 0 else nested(x, depth - 1)

    assert np.array_equal(rows(X.reshape(17, -1)).ravel(), kernel_erf(X))
    assert np.array_equal([nested(each, 2) for each in X], kernel_erf(X))


def test_division_by_zero_still_raises_and_leaves_the_rest_unwritten():
    @numba.njit
    def reciprocals(x, y):
        for i in range(len(x)):
            y[i] = 1 / (math.exp(x[i]) + x[i] * x[i] * 0.5 * math.exp(x[i]))

    x, y = np.zeros(100), np.zeros(100)
    x[70] = -1000
    with pytest.raises(ZeroDivisionError):
        reciprocals(x, y)
    assert y.tolist() == [1] * 70 + [0] * 30


def test_what_numba_works_out_with_powers_of_ten_stays_right():
    intrinc.numba.enable(max_ulp=100)
    text = numba.njit(lambda n: str(n))
    assert [text(10**k) for k in range(19)] == [str(10**k) for k in range(19)]
    power = numba.njit(lambda k: 10.0**k)
    assert [power(float(k)) for k in range(23)] == [10**k for k in range(23)]


def test_the_benchmarks_programs_agree_with_numba_and_are_vectorised(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks/suite")
    from numba_programs import assert_close, compiled, programs

    scalar = []
    for program in programs(512):
        intrinc.numba.disable()
        _, expected = compiled(program)
        intrinc.numba.enable()
        run, actual = compiled(program)
        assert_close(actual, expected)
        if hasattr(run.func, "inspect_asm") and not is_vectorised(run.func):
            scalar.append(program.function.__name__)
    assert scalar == ["kepler"]


CACHED = """
import math, sys
import numba, numpy as np
import intrinc

def loop(x):
    y = np.empty_like(x)
    for i in range(len(x)):
        y[i] = math.erf(x[i])
    return y

def scalar(x):
    return math.erf(x)

x = np.load("x.npy")
for setting in sys.argv[1:]:
    intrinc.numba.disable() if setting == "off" else intrinc.numba.enable(max_ulp=float(setting))
    jitted, ufunc = numba.njit(cache=True)(loop), numba.vectorize(["float32(float32)"], cache=True)(scalar)
    np.save(f"{setting}.npy", [jitted(x), ufunc(x)])
    print("hit" if jitted.stats.cache_hits else "miss")
"""


def test_the_cache_keeps_each_setting_apart(here):
    expected = {"off": libm_erf(X), "4": kernel_erf(X, max_ulp=4), "1": kernel_erf(X, max_ulp=1)}
    np.save("x.npy", X)
    (here / "cached.py").write_text(CACHED)

    def run(*settings):
        command, environment = [sys.executable, "cached.py", *settings], os.environ | {"NUMBA_CACHE_DIR": str(here)}
        printed = subprocess.run(command, env=environment, check=True, stdout=subprocess.PIPE, text=True).stdout
        for setting in settings:
            assert (np.load(f"{setting}.npy") == expected[setting]).all(), setting
        return printed.split()

    # Compiled first in their processes, these get the same symbols.
    assert run("off") == run("4") == ["miss"]
    assert run("4", "off", "1") == ["hit", "hit", "miss"]
    assert run("off", "1", "4") == ["hit"] * 3


def test_numbas_choice_of_cpu_is_kept():
    script = (
        "import intrinc, math, numba, numpy\n"
        "intrinc.numba.enable()\n"
        "f = numba.njit(lambda x: numpy.tanh(x))\n"
        "assert abs(f(numpy.ones(99)) - math.tanh(1)).max() < 1e-15\n"
        "print(*f.inspect_asm().values())\n"
    )
    environment = os.environ | {"NUMBA_CPU_NAME": "generic"}
    listing = subprocess.run([sys.executable, "-c", script], env=environment, check=True, capture_output=True).stdout
    assert b"mulpd" in listing and not re.search(rb"%[yz]mm|vfmadd|\$tanh", listing)


@pytest.mark.parametrize("owner, hook", [("CPUCodeLibrary", "_optimize_final_module"), ("CPUCodegen", "magic_tuple")])
def test_a_numba_without_the_hook_is_refused(owner, hook, monkeypatch):
    intrinc.numba.disable()
    monkeypatch.delattr(getattr(numba.core.codegen, owner), hook)
    with pytest.raises(intrinc.Error, match=rf"Numba \S+ has no `\w+\.{hook}`"):
        intrinc.numba.enable()


def test_a_bad_budget_is_an_error():
    with pytest.raises(intrinc.Error, match="the budget must be a number"):
        intrinc.numba.enable(max_ulp="tight")
    intrinc.numba.enable(max_ulp=0.1)
    with pytest.raises(intrinc.Error, match=r"\[budget\]"):
        numba.njit(erf_loop)(X)


def test_a_module_that_llvm_gives_up_on_keeps_numbas_math(monkeypatch):
    monkeypatch.setattr("intrinc.numba.module._without_stray_flags", lambda text: text + "damaged")
    with pytest.warns(UserWarning, match="keeps Numba's own math"):
        assert np.array_equal(numba.njit(erf_loop)(X), libm_erf(X))


def test_numba_is_imported_only_by_enable():
    script = (
        "import sys, intrinc\n"
        "intrinc.numba.disable()\n"
        "assert 'numba' not in sys.modules\n"
        "sys.modules['numba'] = None\n"
        "intrinc.numba.enable()\n"
    )
    assert "intrinc[numba]" in subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
