"""A value with no type gives the right number or an error, also once it varies as the kernel runs."""

import numpy as np
import pytest

import intrinc
from support import compile_text, elementwise, kernel, on_every_machine


def scalar_kernel(body, result, params="c: bool", **machine):
    lines = "".join(f"    {line}\n" for line in body.split("\n"))
    return kernel(f"@kernel\ndef k({params}, y: out[{result}[()]]):\n{lines}", **machine)


@on_every_machine
@pytest.mark.parametrize("type, x", [("u8", 50), ("i8", -50), ("u32", 7), ("u64", 2**64 - 1), ("i64", -(2**63))])
def test_a_comparison_is_of_the_numbers(type, x, machine):
    text = f"""
        @kernel
        def k(x: {type}, which: i32, y: out[bool[6]]):
            limit = 100
            if which == 1:
                limit = 2**32 + 44
            elif which == 2:
                limit = -206
            y[0], y[1], y[2] = x < limit, x <= limit, x == limit
            y[3], y[4], y[5] = limit < x, limit <= x, limit != x
    """
    run = kernel(text, **machine)
    for which, limit in enumerate([100, 2**32 + 44, -206]):
        assert run(x, which).tolist() == [x < limit, x <= limit, x == limit, limit < x, limit <= x, limit != x]


@on_every_machine
def test_a_count_beyond_the_type_that_it_is_compared_with(machine):
    body = "y[()] = sum(1 for i in range(n) if x[i] > 0) > limit"
    assert scalar_kernel(body, "bool", "x: f32[n], limit: u8", **machine)(np.ones(256, np.float32), 10)


@on_every_machine
@pytest.mark.parametrize("use", ["lim", "u8(1) + lim", "min(u8(7), lim)", "u8(1) if c and False else lim"])
def test_a_value_that_does_not_fit_where_it_is_used_stops_the_kernel(use, machine):
    run = scalar_kernel(f"lim = 100\nif c:\n    lim = 300\ny[()] = {use}", "u8", **machine)
    assert run(False) == eval(use, {"lim": 100, "u8": int, "c": False})
    with pytest.raises(intrinc.Error, match="does not fit in u8"):
        run(True)


def test_a_value_that_is_not_used_or_is_converted_by_name_does_not():
    start = "lim = 100\nif c:\n    lim = 300\n"
    assert scalar_kernel(start + "y[()] = u8(9) if c else lim", "u8")(True) == 9
    assert scalar_kernel(start + "y[()] = u8(lim)", "u8")(True) == 44


def test_what_surely_fits_is_not_checked():
    text = "@kernel\ndef k(c: bool, y: out[u8[()]]):\n    v = 1\n    if c:\n        v = 200\n    y[()] = v\n"
    assert compile_text(text).report["kernels"][0]["checks"] == []


@pytest.mark.parametrize(
    "step, start, most_steps",
    [("s *= 10", 1, 18), ("s += s", 1, 62), ("s = s << 3", 1, 20), ("s -= 1", -(2**63) + 5, 5), ("s = s ** 2", 2, 5)],
)
def test_growth_beyond_i64_stops_the_kernel(step, start, most_steps):
    run = scalar_kernel(f"s = {start}\nfor _ in range(count):\n    {step}\ny[()] = f64(s)", "f64", "count: i64")
    names = {"s": start}
    for _ in range(most_steps):
        exec(step, names)
    assert run(most_steps) == float(names["s"])
    with pytest.raises(intrinc.Error, match="beyond i64"):
        run(most_steps + 1)


@on_every_machine
def test_growth_that_nothing_uses_does_no_harm(machine):
    body = "a, b = 0, 1\nfor _ in range(count):\n    a, b = b, a + b\ny[()] = a"
    run = scalar_kernel(body, "i64", "count: i64", **machine)
    assert run(92) == 7540113804746346429
    with pytest.raises(intrinc.Error, match="beyond i64"):
        run(93)


def test_a_negative_power_of_an_integer_stops_the_kernel():
    run = scalar_kernel("e = 3\nif c:\n    e = -3\ny[()] = 2**e", "f32")
    assert run(False) == 8
    with pytest.raises(intrinc.Error, match="negative power"):
        run(True)


@pytest.mark.parametrize("use", ["s", "s * 0.5", "min(s, 5.0)"])
def test_a_float_that_varies_does_not_become_infinite(use):
    run = scalar_kernel(f"s = 1e30\nif c:\n    s = -1e30\ny[()] = min({use}, 4.0)", "f16")
    assert run(False) == 4
    with pytest.raises(intrinc.Error, match="does not fit in f16"):
        run(True)


def test_a_mask_may_be_negative():
    assert scalar_kernel("bit = 1\nif c:\n    bit = 4\ny[()] = u32(15) & ~bit", "u32")(True) == 11


@pytest.mark.parametrize(
    "body",
    [
        "y[()] = sum(2**61 for _ in range(count))",
        "y[()] = sum(2**61 if i % 2 == 0 else 0 for i in range(2 * count))",
        "y[()] = sum(2**60 for _ in range(count) for j in range(4) if j < 2)",
        "w = 1\nif count > 1:\n    w = 2**61\ny[()] = sum(w for _ in range(count))",
    ],
)
def test_a_sum_of_large_literals(body):
    run = scalar_kernel(body, "f64", "count: i64")
    assert run(3) == 3 * 2.0**61
    with pytest.raises(intrinc.Error, match="beyond i64"):
        run(4)


def test_a_mask_of_64_bits_may_vary():
    run = scalar_kernel("mask = 255\nif c:\n    mask = 2**64 - 1\ny[()] = x & mask", "u64", "c: bool, x: u64")
    assert (run(False, 2**63 + 3), run(True, 2**63 + 3)) == (3, 2**63 + 3)
    assert scalar_kernel("v = 1\nif c:\n    v = 2**63\ny[()] = v", "f32")(True) == 2.0**63


def test_a_counter_in_a_noinline_function_is_checked_too():
    text = """
        @noinline
        def steps(x: i32) -> u8:
            count = 0
            while x > 0:
                x, count = x - 1, count + 1
            return count

        @kernel
        def k(x: i32[n], y: out[u8[n]]):
            for i in parallel(n):
                y[i] = steps(x[i])
    """
    for source in (text, compile_text(text).lowered):
        assert kernel(source)(np.int32([3, 255])).tolist() == [3, 255]
        with pytest.raises(intrinc.Error, match="does not fit in u8"):
            kernel(source)(np.int32([3, 256]))


@pytest.mark.parametrize(
    "body, result",
    [
        ("s = 1\nif c:\n    s = 10**20\ny[()] = s", "f64"),
        ("s = 1\nfor _ in range(2):\n    y[()] = s\n    s = -(10**20)", "f64"),
        ("y[()] = 1e39", "f32"),
        ("y[()] = -70000", "f16"),
        ("y[()] = f32(1e39)", "f32"),
        ("y[()] = 1.0 if c else 1e39", "bf16"),
        ("y[()] = 1e999", "f64"),
        ("y[()] = 1e200 * 1e200", "f64"),
        ("y[()] = exp(1000)", "f64"),
        ("y[()] = 10**400 / 3", "f64"),
    ],
)
def test_a_literal_that_is_too_large_is_refused(body, result):
    with pytest.raises(intrinc.Error, match=r"kernel.ir:\d+:\d+: .*\[literal-range\]"):
        scalar_kernel(body, result)


@pytest.mark.parametrize(
    "expression, type, expected",
    [("65519", "f16", 65504), ("inf", "f16", np.inf), ("log(0)", "f32", -np.inf), ("10**20", "f32", np.float32(1e20))],
)
def test_the_largest_literals_that_fit(expression, type, expected):
    assert elementwise(expression, "f32", type)([0]) == expected


RANGE = """
    @kernel
    def k(start: {0}, stop: {1}, step: {2}, y: out[u64[3]]):
        for i in range(start, stop{3}):
            y[0] += 1
            y[1] += u64(i)
        y[2] = sum(u64(i) for i in range(start, stop{3}))
"""


@on_every_machine
@pytest.mark.parametrize(
    "types, cases",
    [
        ("u64 u64 i64", [(2**63 - 1, 2**63 + 2, 1), (2**63 + 2, 5, 1), (2**64 - 3, 2**64 - 1, 1), (3, 9, 1)]),
        ("u64 u64 u64 step", [(0, 2**64 - 1, 2**63), (1, 2**64 - 1, 2**62), (2**63, 4, 1)]),
        ("u64 i64 i64 step", [(2**63 + 1, -2, -(2**62)), (2**63 + 1, 4, 1), (3, -2, -1)]),
        ("i64 u64 i8 step", [(-3, 2, 1), (2**63 - 2, 2**63 + 300, 100)]),
    ],
)
def test_a_range_has_the_numbers_of_its_bounds(types, cases, machine):
    *types, last = f"{types} ".split(" ")[:4]
    run = kernel(RANGE.format(*types, ", step" if last else ""), **machine)
    for bounds in cases:
        total = sum(range(*bounds)) % 2**64
        assert run(*bounds).tolist() == [len(range(*bounds)), total, total]


@pytest.mark.parametrize("bounds", ["a, b", "2**63 - 1, b", "2**63 - 1, 2**63 + 2"])
def test_the_variable_of_an_unsigned_range_is_its_number(bounds):
    body = f"y[()] = sum(1 for i in range({bounds}) if i > 0)\nfor i in range({bounds}):\n    y[()] += f64(i) / 2**63"
    assert scalar_kernel(body, "f64", "a: u64, b: u64")(2**63 - 1, 2**63 + 2) == 6


def test_a_huge_u64_extent_does_not_become_an_empty_loop():
    for loop in ("range", "parallel"):
        run = kernel(f"@kernel\ndef k(count: u64, y: out[u8[4]]):\n    for i in {loop}(count):\n        y[i] = 1\n")
        with pytest.raises(intrinc.Error, match="out of range"):
            run(2**63 + 1)
