"""Which loops of an LLVM module run in vectors."""

import ctypes
import re
import subprocess

import numpy as np
import pytest

import intrinc
from intrinc.foreign.in_place import allow_in_place
from intrinc.foreign.joined_calls import join_calls
from support import assert_same_bits, on_x86
from test_llvm_input import X, call, compiled, mapped

# `step` adds 1, and its vector form adds 2, so a result shows which of the loops made it.
TELLTALE = """
@llvm.compiler.used = appending global [1 x ptr] [ptr @steps], section "llvm.metadata"

define float @step(float %x) #0 {
  %y = fadd float %x, 1.0
  ret float %y
}
define <4 x float> @steps(<4 x float> %x) #0 {
  %y = fadd <4 x float> %x, splat (float 2.0)
  ret <4 x float> %y
}
define void @loop(ptr %x, ptr %y, i64 %n) {
entry:
  br label %body
body:
  %i = phi i64 [0, %entry], [%next, %body]
  %from = getelementptr inbounds float, ptr %x, i64 %i
  %to = getelementptr inbounds float, ptr %y, i64 %i
  %value = load float, ptr %from
  %result = call float @step(float %value) "vector-function-abi-variant"="_ZGV_LLVM_N4v_step(steps)"
  store float %result, ptr %to
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %body, label %done
done:
  ret void
}
define void @rows(ptr %x, ptr %y, i64 %n, i64 %x_pitch, i64 %y_pitch) {
entry:
  br label %body
body:
  %row = phi i64 [0, %entry], [%next, %body]
  %x_start = mul nsw i64 %row, %x_pitch
  %y_start = mul nsw i64 %row, %y_pitch
  %from = getelementptr inbounds float, ptr %x, i64 %x_start
  %to = getelementptr inbounds float, ptr %y, i64 %y_start
  call void @loop(ptr %from, ptr %to, i64 %n) alwaysinline
  %next = add nuw nsw i64 %row, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %body, label %done
done:
  ret void
}
attributes #0 = { noinline nounwind willreturn memory(none) }
"""

SUM = """
declare float @erff(float)

define float @total(ptr %x, i64 %n) {
entry:
  br label %body
body:
  %i = phi i64 [0, %entry], [%next, %body]
  %sum = phi float [0.0, %entry], [%more_sum, %body]
  %from = getelementptr inbounds float, ptr %x, i64 %i
  %value = load float, ptr %from
  %term = call float @erff(float %value)
  %more_sum = fadd float %sum, %term
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %body, label %done
done:
  ret float %more_sum
}
"""


def test_a_loop_in_place_runs_in_vectors_and_one_that_overlaps_does_not():
    module, x = compiled(TELLTALE), np.zeros(256, np.float32)
    call(module, "loop", x, x, len(x))
    assert (x == 2).all()
    x = np.zeros((64, 64), np.float32)
    call(module, "rows", x, x, 64, 64, 64)
    assert (x == 2).all()
    for distance in (1, 2, 3):
        x = np.zeros(256 + distance, np.float32)
        call(module, "loop", x, x[distance:], 256)
        assert np.array_equal(x, np.arange(len(x)) // distance)


@on_x86
def test_math_in_place(machine):
    module, x = compiled("loops.ll", machine), X.copy()
    call(module, "erf_loop", x, x, len(x))
    assert_same_bits(x, mapped(module, "erf_loop", X))


@pytest.mark.parametrize("distance, step", [("shl i64 %n, 2", 32), ("sub i64 %y, %x", 28)])
def test_a_check_that_an_offset_was_folded_into_is_left_alone(distance, step):
    text = f"define void @f() {{\n  %d = {distance}\n  %diff.check = icmp ult i64 %d, {step}\n}}"
    assert allow_in_place(text) == text


@on_x86
def test_a_sum_is_vectorised_and_still_adds_in_order(machine):
    module, x = compiled(SUM, machine), np.random.default_rng(0).normal(size=1003).astype(np.float32)
    assert module.report["kernels"][0]["schedule"].startswith("SIMD")
    total = module.function("total", ctypes.c_float, ctypes.c_void_p, ctypes.c_int64)(x.ctypes.data, len(x))
    assert total == np.cumsum(mapped(compiled("loops.ll", machine), "erf_loop", x))[-1]


def c_loop(expression, folder):
    source = (
        f"#include <math.h>\nvoid f(float *x, float *y, long n) {{ for (long i = 0; i < n; i++) y[i] = {expression}; }}"
    )
    (folder / "loop.c").write_text(source)
    subprocess.run(["clang", "-O1", "-g", "-S", "-emit-llvm", "loop.c"], cwd=folder, check=True)
    return intrinc.compile_file(folder / "loop.ll", "x86", arch="x86-64-v3")


def test_interleaved_calls_become_one(tmp_path):
    module = c_loop("expf(x[i])", tmp_path)
    assert re.search(r"@llvm.fma.v(16|32)f32\(<", module.emit("llvm"))
    x = np.float32([*np.linspace(-110, 90, 1000), np.nan, np.inf])
    one_by_one = np.concatenate([mapped(module, "f", x[at : at + 1]) for at in range(len(x))])
    assert_same_bits(mapped(module, "f", x), one_by_one)


def test_a_call_that_needs_another_is_not_joined_to_it():
    text = "  %a = call <4 x float> @exp.x4(<4 x float> %x)\n  %b = call <4 x float> @exp.x4(<4 x float> {})"
    assert join_calls(text.format("%a"), {"exp.x8"}) == text.format("%a")
    assert "@exp.x8" in join_calls(text.format("%y"), {"exp.x8"})


@pytest.mark.parametrize(
    "expression, is_moderate",
    [
        ("powf(x[i], 2.4f) + powf(x[i], -0.3f)", True),
        ("powf(x[i], 2.4f) + powf(x[i], 7.5f)", False),
        ("powf(x[i], 2.4f) + powf(x[i], x[i])", False),
    ],
)
def test_constant_exponents_may_take_the_rule_for_small_ones(expression, is_moderate, tmp_path):
    module, x = c_loop(expression, tmp_path), np.linspace(0.1, 9, 100, dtype=np.float32)
    assert {(row["op"], row["rule"] == "pow_moderate") for row in module.report["lowerings"]} == {("pow", is_moderate)}
    expected = eval(expression.replace("x[i]", "x").replace("f)", ")"), {"powf": np.power, "x": x})
    np.testing.assert_allclose(mapped(module, "f", x), expected, rtol=1e-6)
