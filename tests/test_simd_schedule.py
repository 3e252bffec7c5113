"""Each way in which the SIMD schedule reshapes a loop leaves the results alone. test_passes.py has the IR of each."""

import mmap
import re
import sys

import numpy as np
import pytest

import intrinc
from intrinc.compiler import dump_after
from intrinc.errors import Source
from intrinc.registry import installed
from intrinc.runtime import native
from support import ROOT, assert_same_bits, compile_text, dtype, kernel, on_x86

RANDOM = np.random.default_rng(0)


def numbers(type, *shape):
    return RANDOM.integers(0, 100, shape).astype(dtype(type))


def gathers(text):
    """Whether anything is gathered or scattered."""
    llvm = compile_text(text, arch="x86-64-v4").emit("llvm")
    return "masked.gather" in llvm or "masked.scatter" in llvm


@on_x86
@pytest.mark.parametrize("type", ["u8", "bf16", "f32", "f64"])
def test_an_output_may_start_anywhere_in_a_cache_line(type, machine):
    add = kernel(
        f"@kernel\ndef k(x: {type}[n], y: inout[{type}[n]]):\n for i in parallel(n):\n  y[i] += x[i]", **machine
    )
    for offset in range(64 // dtype(type).itemsize):
        x, memory = numbers(type, 600 + offset % 7), numbers(type, 700)
        expected = memory.copy()
        expected[offset : offset + len(x)] += x
        add(x, memory[offset : offset + len(x)])
        assert_same_bits(memory, expected)


@on_x86
@pytest.mark.parametrize("type", ["i8", "f32"])
def test_a_huge_output_is_streamed(type, machine):
    module = compile_text(f"@kernel\ndef k(y: out[{type}[n]]):\n for i in parallel(n):\n  y[i] = {type}(i)", **machine)
    memory = np.zeros((17 << 20) // dtype(type).itemsize, dtype(type))
    module.kernels["k"](memory[3:-1])
    assert_same_bits(memory, np.r_[0, 0, 0, : len(memory) - 4, 0].astype(memory.dtype))
    assert "movnt" in module.text


STRIDED = """
@kernel
def k(x: {type}[{size} * n], keep: bool[n], y: out[{type}[{size} * n]], z: out[{type}[{size} * n]]):
    for i in parallel(n):
        y[{index}] = x[{index}]
        if keep[i]:
            z[{index}] = x[{index}]
"""


@on_x86
@pytest.mark.parametrize("type", ["u8", "f16", "f32", "i64"])
@pytest.mark.parametrize("stride", [-3, -1, 2, 3, 4])
def test_small_strides(stride, type, machine):
    index = f"{stride} * i + {stride - 1}" if stride > 0 else f"{-stride} * n - 1 - {-stride} * i"
    copy = kernel(STRIDED.format(type=type, size=abs(stride), index=index), **machine)
    for n in (1, 15, 64, 203):
        x, keep = numbers(type, abs(stride) * n), RANDOM.random(n) < 0.5
        places, (y, z) = eval(index, {"i": np.arange(n), "n": n}), np.zeros((2, len(x)), x.dtype)
        y[places], z[places[keep]] = x[places], x[places[keep]]
        for actual, expected in zip(copy(x, keep), (y, z), strict=True):
            assert_same_bits(actual, expected)


STENCIL = """
@kernel
def k(x: i32[m, n], y: out[i32[m, n]]):
    for i, j in parallel(m, n):
        y[i, j] = {}
"""
EDGES = [
    "x[i, max(j - 2, 0)] - x[i, min(n - 1, j + 3)]",
    "(x[i, j - 1] if j > 0 else 7) + (x[i, j + 2] if n - 2 > j else 9)",
    "1 if j == 0 or j == n - 1 else x[i, j + 1]",
    "x[i, j] if 2 <= j < n - 3 and j != 4 else -x[i, j]",
    "x[i, j] * i32(j + 1 >= n) + i32(3 > j) + i32(n - 2 <= j) + i32(min(j, 2)) + i32(max(j, n - 2))",
    "i32(sum(x[min(max(i + a, 0), m - 1), min(max(j + b, 0), n - 1)] * i32(a + 3 * b) for a in range(-1, 2)"
    " for b in range(-1, 2)))",
]


@on_x86
@pytest.mark.parametrize("expression", EDGES)
def test_the_edges_of_a_stencil(expression, machine):
    stencil = kernel(STENCIL.format(expression), **machine)
    for n in (0, 1, 2, 4, 5, 6, 9, 83):
        x = numbers("i32", 3, n)
        names = {"x": x, "m": 3, "n": n, "i32": int}
        assert stencil(x).tolist() == [[eval(expression, names | {"i": i, "j": j}) for j in range(n)] for i in range(3)]


def test_strides_and_stencils_need_no_gathers():
    assert gathers(STENCIL.format("x[i, j * j % n]"))
    assert not gathers(STRIDED.format(type="f32", size=3, index="3 * i + 1"))
    assert not any(gathers(STENCIL.format(expression)) for expression in EDGES)


@on_x86
@pytest.mark.parametrize("term", ["1", "i32(i)", "i32(j)", "i32(k)", "i32(i * n + j)", "x[i, j, 0]"])
def test_rows_are_joined_only_where_that_changes_nothing(term, machine):
    text = "@kernel\ndef f(x: i32[m, n, p], y: out[i32[m, n, p]]):\n for i, j, k in parallel(m, n, p):\n"
    add = kernel(f"{text}  y[i, j, k] = x[i, j, k] + {term}", **machine)
    for shape in ((5, 7, 3), (4, 0, 2), (1, 2, 70)):
        x = numbers("i32", *shape)
        names = dict(zip("ijk", np.indices(shape), strict=True)) | {"x": x, "n": shape[1], "i32": np.int32}
        assert_same_bits(add(x), x + eval(term, names))


STAGES = """
@kernel
def k(x: f32[n], y: out[f32[n]], z: out[f32[n]], best: out[i64[()]]):
    total = sum(exp(x[i]) for i in range(n))
    for i in parallel(n):
        y[i] = exp(x[i]) / total
    for i in parallel(n):
        z[i] = y[n - 1 - i] + y[min(i + 1, n - 1)]
    best[()] = argmax(z[i] for i in range(n))
"""


@pytest.fixture
def threads_used(monkeypatch):
    """How many threads each stage that was shared out asked for."""
    counts, in_parts = [], native.run_in_parts
    monkeypatch.setattr(native, "run_in_parts", lambda run, threads: counts.append(threads) or in_parts(run, threads))
    return counts


def test_stages_give_the_same_bits_on_any_number_of_threads(threads_used):
    x = RANDOM.normal(size=3_000_017).astype(np.float32)
    alone, *shared = (kernel(STAGES, threads=count)(x) for count in (1, 2, 3))
    assert set(threads_used) == {2, 3}
    for results in shared:
        for actual, expected in zip(results, alone, strict=True):
            assert_same_bits(actual, expected)
    np.testing.assert_allclose(alone[0], np.exp(x) / np.exp(x.astype(float)).sum(), rtol=1e-6)
    assert alone[2] == alone[1].argmax()


def test_threads_go_by_the_work_and_not_the_size(threads_used):
    text = "@kernel\ndef k(x: f32[n], y: out[f32[n]]):\n for i in parallel(n):\n  y[i] = {}"
    x = np.ones(5000, np.float32)
    for call in 2 * [kernel(text.format("sin(x[i])"), threads=2)]:
        call(x)
    assert not threads_used
    for call in 2 * [kernel(text.format("sum(sin(x[i] - x[j]) + 1 for j in range(n))"), threads=2)]:
        assert (call(x) == 5000).all()
    assert threads_used == [2, 2]


def test_a_fault_in_any_part_stops_the_later_stages():
    text = """
    @kernel
    def k(index: i32[n], y: out[f32[n]], done: out[i32[()]]):
        for i in parallel(n):
            y[i] = exp(f32(index[index[i]]))
        done[()] = 1
    """
    index, done = np.zeros(4_000_000, np.int32), np.zeros((), np.int32)
    index[-5] = -1
    with pytest.raises(intrinc.Error, match="out of range"):
        kernel(text, threads=2)(index, done=done)
    assert done == 0


def test_whole_steps_start_on_a_cache_line_of_the_output():
    """A streaming store needs that, and its other arm is a plain store, so the values would not show it."""
    text = "@kernel\ndef k(y: out[f32[n]]):\n for i in parallel(n):\n  y[i] = 1"
    vectorised = dump_after("vectorise", Source("k.ir", text), installed(), "x86")
    assert re.search(r"-address\(y, .*\) % 64 // 4", vectorised)


def test_a_very_long_body_is_written_once():
    steps = "".join(f"  a = (a ^ {k}) * 3\n" for k in range(800))
    module = compile_text(f"@kernel\ndef k(y: inout[u32[n]]):\n for i in parallel(n):\n  a = y[i]\n{steps}  y[i] = a")
    y = numbers("u32", 37)
    expected = y.copy()
    for k in range(800):
        expected = (expected ^ k) * 3
    module.kernels["k"](y)
    assert_same_bits(y, expected)
    assert module.emit("llvm").count(" xor ") < 900


BLOCKS = """
@kernel
def k(x: i32[m, n], scale: i32[m, n // {size} + 1], y: out[i32[m, n]]):
    for i, j in parallel(m, n):
        y[i, j] = x[i, j] * scale[i, j // {size}] + i32(j % {size}) + i32(j // 4)
"""


@on_x86
@pytest.mark.parametrize("size", [8, 12, 32, 48, 256])
def test_a_scale_for_each_block(size, machine):
    scaled = kernel(BLOCKS.format(size=size), **machine)
    for n in (0, 1, size - 1, size, 3 * size + 5):
        x, scale, j = numbers("i32", 2, n), numbers("i32", 2, n // size + 1), np.arange(n)
        assert_same_bits(scaled(x, scale), x * scale[:, j // size] + j % size + j // 4)
    assert not gathers(BLOCKS.format(size=size))


@on_x86
@pytest.mark.parametrize("m", [1, 2, 19])
def test_rows_taken_together_stay_outside_the_lanes(m, machine):
    """Taking them together hides their strides, which must not make the outer loop look the better one for lanes."""
    run = kernel(
        """
        @kernel
        def k(x: i64[m, 17, n], y: out[i64[m, 17]]):
            for i, j in parallel(m, 17):
                first = i8(sum(k - x[i, j, max(k - 2, 0)] for k in range(1, n, 3)))
                second = sum(-x[0, 16 - j, k] for k in range(n - 1, -1, -1) if x[i, j, k] != 0)
                y[i, j] = second // i64(first)
        """,
        **machine,
    )
    x = np.random.default_rng(0).integers(-40, 2, (m, 17, 7))
    assert np.array_equal(run(x), (-x[0, ::-1] * (x != 0)).sum(2) // (5 - x[..., 0] - x[..., 2]))


@on_x86
def test_narrowed_bytes_are_stored_with_a_stride(machine):
    text = """
        @kernel
        def k(x: i16[m, n], y: out[i8[m, 2 * n]]):
            for i, j in parallel(m, n):
                y[i, 2 * j + 1] = i8(i) ^ i8(x[m - 1 - i, j])
    """
    x = numbers("i16", 3, 200)
    y = kernel(text, **machine)(x)
    assert np.array_equal(y[:, 1::2], np.arange(3)[:, None] ^ x[::-1])
    assert not y[:, ::2].any()


@on_x86
@pytest.mark.parametrize("kind", ["sum", "max"])
def test_a_reduction_over_blocks(kind, machine):
    text = f"""
        @kernel
        def k(x: i32[n], scale: i32[n], y: out[i64[()]]):
            y[()] = i64({kind}(x[j] * scale[j // 48] + scale[j % 48] for j in range(n) if j != 50))
    """
    run = kernel(text, **machine)
    for n in (1, 47, 48, 149, 60_001):
        x, scale, j = numbers("i32", n), numbers("i32", n), np.delete(np.arange(n), [50] if n > 50 else [])
        assert run(x, scale) == getattr(np, kind)(x[j] * scale[j // 48] + scale[j % 48])
    assert not gathers(text)


@on_x86
@pytest.mark.parametrize("m, n", [(1, 300), (40, 5), (300, 700), (0, 3), (3, 0)])
def test_either_loop_of_a_pairwise_sum_may_take_the_lanes(m, n, machine):
    text = "@kernel\ndef k(a: i32[m], b: i32[n], y: out[i64[m]]):\n for i in parallel(m):\n"
    a, b = numbers("i32", m), numbers("i32", n)
    run = kernel(text + "  y[i] = sum(a[i] ^ b[j] for j in range(n))", **machine)
    assert run(a, b).tolist() == (a[:, None] ^ b).sum(1).tolist()


@pytest.mark.skipif(sys.platform != "linux", reason="it relies on how Linux maps pages")
def test_indices_in_32_bits_still_wrap_on_huge_arrays():
    run = kernel("""
        @kernel
        def k(x: u8[n], found: out[i64[()]]):
            found[()] = sum(i64(x[u32(i)]) for i in range(n - 99, n))
    """)
    x = np.ndarray(2**32 + 10, np.uint8, mmap.mmap(-1, 2**32 + 10))
    x[3], x[2**32 + 3], x[2**32 - 1] = 1, 2, 4
    assert (run(x), run(x[:1000]), run(x[:100])) == (5, 0, 1)


def test_registers_are_spilled_to_an_aligned_stack():
    text = "@kernel\ndef k(x: f16[n], y: out[f16[n]]):\n    for i in parallel(n):\n        y[i] = acosh(x[i])\n"
    spills = re.findall(r"(vmov\w+)\s+%ymm\d+, -?\d*\(%rsp\)", compile_text(text, arch="x86-64-v3").text)
    assert spills
    assert set(spills) <= {"vmovaps", "vmovdqa"}


def after(name, text, arch="x86-64-v3"):
    return dump_after(name, Source("k.ir", text), installed(), "x86", arch=arch)


MISH = """
@kernel
def k(x: f32[n], y: out[f32[n]]):
    for i in parallel(n):
        y[i] = x[i] * tanh(log1p(exp(x[i])))
"""


@on_x86
def test_a_long_body_runs_in_phases_and_each_element_has_its_own_bits(machine):
    assert len(re.findall(r"for offset\w* in range\(0, \w+, 32\)", after("vectorise", MISH))) >= 3
    run, x = kernel(MISH, **machine), RANDOM.normal(0, 50, 1301).astype(np.float32)
    one_by_one = np.concatenate([run(x[at : at + 1]) for at in range(len(x))])
    assert_same_bits(run(x), one_by_one)
    run(x, x)
    assert_same_bits(x, one_by_one)


ROWS = """
@kernel
def k(x: {type}[m, n], y: out[{type}[m, n]]):
    for i in parallel(m):
        total = {type}(sum(x[i, j] for j in range(n)))
        for j in parallel(n):
            y[i, j] = x[i, j] + total
"""


@on_x86
@pytest.mark.parametrize("type", ["u8", "i16", "i64"])
def test_the_ends_of_a_row_may_overlap_though_it_is_changed_in_place(type, machine):
    text = ROWS.format(type=type)
    assert "held" in after("vectorise", text)
    assert "held" not in after("vectorise", text, "x86-64-v4")
    run = kernel(text, **machine)
    for n in [*range(1, 44), 1100, 2111]:
        x = numbers(type, 5, n)
        expected = x + x.sum(axis=1, keepdims=True, dtype=x.dtype)
        run(x, x)
        assert_same_bits(x, expected)


def test_one_comparison_guards_every_register_of_a_step():
    text = "@kernel\ndef k(x: f32[n], y: out[f32[n]]):\n for i in parallel(n):\n  y[i] = log(x[i])"
    assert re.search(r"(\w+) = max\(.*lanes=8.*\n.*any_lane\(\1 >= ", after("widen", text))


def test_a_loop_carries_its_mask_in_lanes_unless_there_are_mask_registers():
    text = (ROOT / "tests/passes/narrow.ir").read_text()
    assert "running: i32" in after("widen", text)
    assert "running: bool" in after("widen", text, "x86-64-v4")


def test_phases_share_their_arrays():
    steps = "".join(f"  t = t * t * 0.25 + {k}.0\n" for k in range(100))
    text = f"@kernel\ndef k(x: f32[n], y: out[f32[n]]):\n for i in parallel(n):\n  t = x[i]\n{steps}  y[i] = t"
    vectorised = after("vectorise", text)
    assert vectorised.count("for offset") > 10
    assert len(set(re.findall(r"\bkept\w*", vectorised))) == 1


def test_tables_that_share_an_index_are_read_in_one_phase():
    tables = "".join(f"T{k}: f32[64] = {[float(k)] * 64}\n" for k in range(20))
    terms = "".join(f"  t = t * x[i] + T{k}[at]\n" for k in range(20))
    head = "@kernel\ndef k(x: f32[n], y: out[f32[n]]):\n for i in parallel(n):\n  t, at = x[i], u8(x[i]) & 63\n"
    phases = after("vectorise", f"{tables}{head}{terms}  y[i] = t").split("for offset")[1:]
    assert {len(re.findall(r"T\d+\[", phase)) for phase in phases} <= {0, 20}


PRODUCT = """
@kernel
def k(a: {type}[m, n], x: {type}[n], y: inout[{wide}[m]]):
    for i in parallel(m):
        y[i] += sum({wide}(a[i, j]) * {wide}(x[j]) for j in range(n))
"""


@on_x86
@pytest.mark.parametrize("type, wide", [("bf16", "f32"), ("f64", "f64")])
def test_four_rows_share_a_vector_and_each_has_the_bits_that_it_has_alone(type, wide, machine):
    text = PRODUCT.format(type=type, wide=wide)
    assert re.search(r"for i in range\(0, \w+, 4\)", after("vectorise", text))
    run = kernel(text, **machine)
    for m, n in [(11, 0), (9, 3), (4, 37), (7, 2001)]:
        a, x = (RANDOM.normal(size=shape).astype(dtype(type)) for shape in ((m, n), n))
        together, alone = np.ones((2, m), dtype(wide))
        run(a, x, together)
        for row in range(m):
            run(a[row : row + 1], x, alone[row : row + 1])
        assert_same_bits(together, alone)
        np.testing.assert_allclose(together, 1 + a.astype(float) @ x.astype(float), atol=1e-4)
