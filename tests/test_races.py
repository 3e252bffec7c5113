"""A parallel loop whose iterations may touch one element is still right, and the report says how."""

import numpy as np
import pytest

from support import compile_text, dtype, kernel, on_every_machine

N = 1000


def remarks(text, target="x86"):
    return [(each["kind"], each["message"]) for each in compile_text(text, target).report["kernels"][0]["remarks"]]


def gathering(statements, type="i32"):
    head = f"@kernel\ndef k(at: i32[n], y: inout[{type}[8]]):\n    for i in parallel(n):\n"
    return head + "".join(f"        {line}\n" for line in statements.split("\n"))


UPDATES = {
    "y[at[i]] += 1": "atomic",
    "y[at[i]] = 1 + y[at[i]]": "atomic",
    "y[at[i]] -= i32(i)": "atomic",
    "if at[i] == 0:\n    y[0] += 1": "atomic",
    "y[i % 8] += 1\ny[at[i]] += 2": "atomic",
    "y[at[i]] = max(y[at[i]], i32(i))": "serial",
    "y[at[i]] ^= i32(i)": "serial",
    "old = y[at[i]]\ny[at[i]] = old + 1\ny[7 - i % 2] += old & 1": "serial",
    "y[at[i]] += y[(at[i] + 1) % 8] & 3": "serial",
    "y[i % 8] = y[(i + 1) % 8] + 1": "serial",
}


@on_every_machine
@pytest.mark.parametrize("statements", UPDATES)
def test_colliding_updates_are_all_made(statements, machine):
    at, start = np.arange(N, dtype=np.int32) // 400, np.arange(8, dtype=np.int32)
    expected, actual = start.tolist(), start.copy()
    for i in range(N):
        exec(statements, {"y": expected, "at": at.tolist(), "i": i, "i32": int})
    kernel(gathering(statements), **machine)(at, actual)
    assert actual.tolist() == expected
    assert UPDATES[statements] in dict(remarks(gathering(statements), machine["target"]))


@on_every_machine
@pytest.mark.parametrize("type", ["u8", "i64", "f16", "f32"])
def test_at_types_with_and_without_atomics(type, machine):
    y = np.zeros(8, dtype(type))
    kernel(gathering("y[at[i]] += 1", type), **machine)(np.zeros(200, np.int32), y)
    assert y.tolist() == [200, *[0] * 7]


CONVOLUTION = """
    @kernel
    def k(x: f32[n], w: f32[m], y: out[f32[n + m]]):
        for i, j in parallel(n, m):
            y[i + j] += x[i] * w[j]
"""


@on_every_machine
def test_a_convolution_by_scattering(machine):
    x, w = np.arange(300, dtype=np.float32) % 7, np.arange(40, dtype=np.float32) % 5
    assert kernel(CONVOLUTION, **machine)(x, w)[:-1].tolist() == np.convolve(x, w).tolist()


def test_a_cpu_keeps_the_inner_loop_in_lanes_and_a_gpu_uses_atomics():
    assert [kind for kind, _ in remarks(CONVOLUTION)] == ["version", "serial", "lanes"]
    assert "atomic" in dict(remarks(CONVOLUTION, "nvptx"))


@on_every_machine
def test_an_atomic_add_beside_a_read(machine):
    text = """
        @kernel
        def k(next: inout[i32[()]], slot: out[i32[n]]):
            for i in parallel(n):
                slot[i] = next[()]
                atomic_add(next[()], 1)
    """
    assert sorted(kernel(text, **machine)(np.zeros((), np.int32), n=N)) == list(range(N))


INDEPENDENT = [
    ("i in parallel(n)", "z[at[i]] = 1.0"),
    ("i in parallel(n)", "z[i] += 1; z[i] *= 2"),
    ("i in parallel(n)", "z[n - 1 - i] += 1"),
    ("i in parallel(n)", "z[i + shift] += 1"),
    ("i in parallel(n)", "z[i + at[0]] += 1"),
    ("i in parallel(n)", "z[2 * i], z[2 * i + 1] = z[2 * i + 1], z[2 * i]"),
    ("i in parallel(n)", "z[i], z[i + n] = z[i + n], z[i]"),
    ("i in parallel(n // 2)", "z[i], z[n - 1 - i] = z[n - 1 - i], z[i]"),
    ("i, j in parallel(m, n)", "z[i * n + j] += 1"),
    ("i, j in parallel(m, n)", "z[j * m + i] += 1"),
    ("i, j in parallel(m, n)", "z[shift + i * n + j] += 1"),
    ("i, j in parallel(m, n)", "y[i, j] += y[i, j]"),
    ("i in parallel(m)", "y[i, at[i]] += sum(y[i, j] for j in range(n))"),
    ("i in parallel(m - 1)", "y[i + 1, 0] += y[0, 1]"),
    ("i, j in parallel(min(m, n), min(m, n))", "if j > i: y[i, j], y[j, i] = y[j, i], y[i, j]"),
    ("i, j in parallel(m, shift)", "z[i * shift + j] *= 2"),
    ("i, j in parallel(m, n)", "assert shift >= n; z[i * shift + j] *= 2"),
    ("i in parallel(n)", "assert shift > 0; z[i * shift] *= 2"),
    ("i in parallel(n)", "z[2 * i + 1] = z[2 * i] + z[2 * i + 2]"),
    ("i, j in parallel(m - 1, n)", "if (i + j) % 2 == 0: y[i, j] = y[i + 1, j]"),
    ("i, j in parallel(m, n)", "if i != shift and j != shift: y[i, j] -= y[i, shift] * y[shift, j]"),
    ("i in parallel(n - 1)", "y[(m + 1) % 2, i] = y[m % 2, i + 1]"),
    ("i in parallel(n)", "z[i + varying] *= 2"),
    ("i in parallel(varying)", "z[i] += z[i + varying]"),
    ("i in parallel(n)", "z[i + i64(y[0, 0])] *= 2"),
]


@pytest.mark.parametrize("loop, body", INDEPENDENT)
def test_a_loop_that_is_proved_independent_stays_as_it_is(loop, body):
    params = "at: i64[n], shift: i64, y: inout[f32[m, n]], z: inout[f32[p]]"
    before = "varying = n\n    while varying > 9:\n        varying //= 2"
    found = remarks(f"@kernel\ndef k({params}):\n    {before}\n    for {loop}:\n        {body}\n", "nvptx")
    assert not {"atomic", "serial"} & dict(found).keys(), found


@pytest.mark.parametrize(
    "loop, body",
    [
        ("i in parallel(n)", "z[i] = z[i + 1]"),
        ("i in parallel(n)", "z[i * shift] *= 2"),
        ("i in parallel(n)", "z[u8(i)] *= 2"),
        ("i in parallel(n)", "z[i], z[n - 1 - i] = z[n - 1 - i], z[i]"),
        ("i in parallel(n)", "z[2 * i] = z[2 * i + 2]"),
        ("i, j in parallel(m, n)", "z[i * shift + j] *= 2"),
        ("i in parallel(n)", "if i % 4 == 0: z[i * 2**62] *= 2"),
        ("i in parallel(n)", "if i % 2 == 0: z[i] = z[i + 2]"),
        ("i in parallel(n)", "z[i % 8] *= 2"),
        ("i in parallel(n - 1)", "y[(m + 2) % 2, i] = y[m % 2, i + 1]"),
        ("i in parallel(n)", "z[i + i64(z[0])] *= 2"),
        ("i, j in parallel(m, n)", "if i != shift: y[i, j] -= y[i, shift]"),
        ("i, j in parallel(m, n + 1)", "z[i * n + j] *= 2"),
        ("i, j in parallel(min(m, n), min(m, n))", "y[i, j] = y[j, i]"),
    ],
)
def test_any_other_runs_in_order(loop, body):
    params = "shift: i64, y: inout[f32[m, n]], z: inout[f32[p]]"
    found = remarks(f"@kernel\ndef k({params}):\n    for {loop}:\n        {body}\n", "nvptx")
    assert any("that another writes" in message for _, message in found)
