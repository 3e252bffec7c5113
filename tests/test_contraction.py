"""A product that the kernel also uses rounded is not fused."""

import numpy as np
import pytest

from support import compile_text, kernel, on_every_machine

SOFTMAX = """
def score(x, i, j, s):
    return x[i, j] * s

@noinline
def scaled(value: f32, s: f32) -> f32:
    return value * s

def masked(x, i, j):
    value = x[i, j]
    if j > 99:
        value = -1e30
    return value

def bias(j):
    return f32(j // 99)

@kernel
def k(x: f32[m, n], s: f32, y: out[f32[m, n]]):
    for i in parallel(m):
        {top}
        total = sum(exp({shifted}) for j in range(n))
        for j in parallel(n):
            y[i, j] = exp({shifted}) / total
"""
PLAIN = "x[i, j] * s - top"
SPELLINGS = [
    ("top = max(x[i, j] * s for j in range(n))", PLAIN),
    ("top = max(s * x[i, n - 1 - k] for k in range(n))", "-top + x[i, j] * s"),
    ("top = -min(-x[i, k] * s for k in range(n))", "-(top - s * x[i, j])"),
    ("top = max(score(x, i, k, s) for k in range(n))", PLAIN),
    ("top = max(scaled(x[i, k], s) for k in range(n))", PLAIN),
    ("top = max(masked(x, i, k) * s for k in range(n))", "masked(x, i, j) * s - top"),
    ("top = max(x[i, k] * 128**-0.5 for k in range(n))", "x[i, j] * 128**-0.5 - top"),
    ("top = max((x[i, k] + 1) * s for k in range(n))", "(1 + x[i, j]) * s - top"),
    ("top = max(x[i, k] for k in range(n)) * s", PLAIN),
    ("top = fmax(max(x[i, k] for k in range(n)) * s, -inf)", PLAIN),
    ("top = -inf\n        for k in range(n):\n            top = max(top, x[i, k] * s)", PLAIN),
    ("top = x[i, argmax(x[i, k] for k in range(n))] * s", PLAIN),
    ("top = max(x[i, k] * s + bias(k) for k in range(n))", "x[i, j] * s - top + bias(j)"),
    ("top = max(x[i, k] * s + bias(k) for k in range(n))", "x[i, j] * s + (bias(j) - top)"),
    ("top = max(fma(x[i, k], s, bias(k)) for k in range(n))", "x[i, j] * s - top + bias(j)"),
    ("top = max(scaled(x[i, k], 128**-0.5) for k in range(n))", "x[i, j] * 128**-0.5 - top"),
]


@on_every_machine
@pytest.mark.parametrize("top, shifted", SPELLINGS)
def test_a_masked_row_of_softmax(top, shifted, machine):
    run = kernel(SOFTMAX.format(top=top, shifted=shifted), **machine)
    assert (run(np.full((2, 16), -1e30, np.float32), 128**-0.5) == 1 / 16).all()


def fused_lines(*statements):
    lines = "".join(f"        {each}\n" for each in statements)
    text = f"@kernel\ndef k(x: f32[n], w: f32[n], y: out[f32[n]]):\n    for i in parallel(n):\n{lines}"
    return [row["line"] - 3 for row in compile_text(text).report["lowerings"] if row["op"] == "muladd"]


def test_other_products_still_fuse():
    assert fused_lines("a = exp(x[i] * x[i])", "b = x[i] * w[i] + a", "y[i] = ((b * 3 + 1) * b + 2) * b") == [2, 3, 3]


def test_an_accumulation_fuses_though_its_total_is_compared():
    loop = "total = 0.0", "for j in range(n):", "    total += x[j] * w[j]", "y[i] = max(total, 0)"
    assert fused_lines(*loop) == [3]


def test_a_sum_of_two_products_is_left_alone_even_if_one_has_a_name():
    assert fused_lines("a = x[i] * x[i]", "y[i] = a * (x[i] * x[i] - w[i] * w[i])") == []
