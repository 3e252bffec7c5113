"""What the report and a fault say of loops, accesses and calls."""

import numpy as np
import pytest

import intrinc
from support import cli, compile_text, kernel, on_x86

SHAPES = """@kernel
def k(x: f32[m, n], at: i32[n], y: out[f32[n, m]], z: inout[f32[n]]):
    for j in parallel(n):
        y[j, 0] = exp(x[0, at[j]])
    for t in range(m):
        for j in parallel(n):
            z[j] += x[t, j]
    for j in range(1, n):
        z[j] += z[j - 1]
"""


@pytest.mark.parametrize("target, unit, sharer", [("x86", "32 lanes", "core"), ("nvptx", "the threads", "block")])
def test_each_loop_and_scattered_access_has_its_line_and_reason(target, unit, sharer):
    (summary,) = compile_text(SHAPES, target, arch="x86-64-v3" if target == "x86" else None).report["kernels"]
    assert [(each["line"], each["message"]) for each in summary["remarks"]] == [
        (3, f"the loop over `j` takes {unit}"),
        (4, "the store to `y` scatters: its index does not rise by a constant with `j`"),
        (4, "the load of `x` gathers: its index does not rise by a constant with `j`"),
        (5, f"a long step of the loop over `t` can have every {sharer}"),
        (5, "the loop over `t` runs in order, as a `range` does"),
        (6, f"the loop over `j` takes {unit}"),
        (8, "the loop over `j` runs in order, as a `range` does"),
    ]


def test_a_loop_that_may_break_keeps_the_loops_inside_it_on_one_core():
    text = SHAPES.replace("z[j] += x[t, j]\n", "z[j] += x[t, j]\n        if z[0] > 1:\n            break\n")
    messages = [each["message"] for each in compile_text(text).report["kernels"][0]["remarks"]]
    assert "the loops inside the loop over `t` share one core" in messages


def test_the_table_shows_the_remarks(here):
    (here / "k.ir").write_text(SHAPES)
    table = cli("compile", "-t", "x86", "k.ir").stdout
    assert "gather: line 4: the load of `x` gathers" in table
    assert "lanes: lines 3, 6: the loop over `j` takes 32 lanes" in table


def test_a_loop_that_cannot_have_threads_says_why():
    text = "@kernel\ndef k(y: out[i32[4]], count: i64):\n    for i in parallel(count):\n        atomic_add(y[i & 3], 1)"
    messages = [each["message"] for each in compile_text(text).report["kernels"][0]["remarks"]]
    assert "the loop over `i` runs on one thread: its atomic additions keep their order" in messages


@pytest.mark.parametrize("call, op", [("exp(a)", "exp"), ("f32(clz(p))", "clz"), ("f32(p // 3)", "floordiv")])
def test_equal_calls_are_worked_out_once_and_each_has_its_row(call, op):
    module = compile_text(f"@kernel\ndef k(a: f32, p: i32, y: out[f32[2]]):\n    y[0] = {call}\n    y[1] = {call}\n")
    assert [row["line"] for row in module.report["lowerings"] if row["op"] == op] == [3, 4]
    first, second = (line.partition(" = ")[2] for line in module.lowered.splitlines()[-2:])
    assert first == second and first.isidentifier()


@on_x86
@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("bad", [-7, 2_000_000])
def test_a_fault_gives_the_index_and_the_extent(bad, threads, machine):
    text = "@kernel\ndef k(x: f32[2 * m], at: i32[n], y: out[f32[n]]):\n for i in parallel(n):\n  y[i] = x[at[i]]"
    run, at = kernel(text, threads=threads, **machine), np.zeros(3_000_000, np.int32)
    at[2_345_678] = bad
    for _ in range(2):
        with pytest.raises(intrinc.Error, match=rf"index {bad} must be at least 0 and below 2 \* m = 10"):
            run(np.zeros(10, np.float32), at)
        run.use_trampoline()


@pytest.mark.parametrize("index, culprit", [("i + 3", 12), ("4 - i", -5), ("i * 2**62", 2**62), ("2 * i", 18)])
def test_so_does_a_check_on_entry(index, culprit):
    run = kernel(f"@kernel\ndef k(x: f32[n], y: out[f32[n]]):\n for i in parallel(n):\n  y[i] = x[{index}]")
    with pytest.raises(intrinc.Error, match=f"index {culprit} must be at least 0 and below n = 10"):
        run(np.zeros(10, np.float32))


@pytest.mark.parametrize(
    "message, shown", [('f"n is {n}, not {2 + 2}"', "n is {n}, not {2 + 2}"), ('"a" "b"', "ab"), ("404", "404")]
)
def test_the_message_of_an_assertion_is_kept(message, shown):
    with pytest.raises(intrinc.Error) as caught:
        kernel(f"@kernel\ndef k(y: out[f32[n]]):\n    assert n == 4, {message}\n")(n=3)
    assert caught.value.diagnostics[0].message == f"`k` stopped: {shown}"
