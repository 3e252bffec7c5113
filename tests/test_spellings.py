"""Equivalent spellings of an index or a reduction get the same schedule. benchmarks/suite/spellings.py times them."""

import re

import hypothesis
import numpy as np
import pytest
from hypothesis import strategies

from intrinc.compiler import Compilation
from intrinc.errors import Source
from intrinc.ir.nodes import If, Stage
from intrinc.ir.walks import accesses, walk
from intrinc.registry import installed
from support import compile_text, kernel

# Each keeps the value of `{e}`. `{t}` is the type that the index is worked out in.
IDENTITIES = [
    "({e} + {t}(n) - {t}(n))",
    "({t}(3) + {e} - 3)",
    "(2 * {e} - {e})",
    "(({e} << 1) - {e})",
    "max({e}, 0)",
    "min({e}, 2 * {t}(n) + 1)",
    "({e} % (2 * {t}(n) + 2))",
    "({e} if {t}(i) < {t}(n) else 0)",
    "{t}(u64({e}))",
]
SIGNED_IDENTITIES = ["(-(-{e}))", "(~(~{e}))", "(-(1 + ~{e}))", "abs({e})"]
INDICES = {
    "{t}(i)": "i",
    "({t}(n) - 1 - {t}(i))": "n - 1 - i",
    "(2 * {t}(i) + 1)": "2 * i + 1",
    "({t}(i) // 48)": "i // 48",
    "({t}(i) >> 5)": "i // 32",
    "min({t}(i) + 1, {t}(n) - 1)": "min(i + 1, n - 1)",
}
# With room for what the identities add on the way.
COPY = """
@kernel
def k(x: f32[4 * n + 8], y: out[f32[n]]):
    for i in parallel(n):
        y[i] = x[{}]
"""


@strategies.composite
def respelt_indices(draw):
    """An index in its plain spelling, and in another."""
    type = draw(strategies.sampled_from(["i64", "i32", "u32", "u64"]))
    text, plain = draw(strategies.sampled_from(list(INDICES.items())))
    identities = IDENTITIES + (SIGNED_IDENTITIES if type.startswith("i") else [])
    for identity in draw(strategies.lists(strategies.sampled_from(identities), max_size=2)):
        text = identity.replace("{e}", text)
    return plain, text.format(t=type)


def usual_accesses(text):
    """How the vector code for sizes below 2**31 reads and writes the arrays."""
    programs = {}
    Compilation(Source("k.ir", text), installed(), "x86", arch="x86-64-v3", observer=programs.__setitem__).emit(
        "header"
    )
    (scheduled,) = programs["widen"].kernels
    *_, stage = (node for node in walk(scheduled.body) if isinstance(node, Stage))
    versions = [node for node in stage.body if isinstance(node, If) and node.otherwise]
    usual = list(walk(versions[0].otherwise if versions else stage.body))
    assert not any(isinstance(node, If) and node.condition.op == "unlikely" for node in usual), "an index is checked"
    found = set()
    for access in accesses(usual):
        (index, *_), lanes = access.indices, (access.node.value if access.writes else access.node).lanes
        stride = index.immediate if index.op == "ramp" else 1 if index.lanes == 1 else "gather"
        if lanes > 1:
            found.add((access.buffer.name, lanes, stride))
    return found


@hypothesis.settings(max_examples=60)
@hypothesis.given(respelt_indices())
def test_the_spelling_of_an_index_does_not_change_the_accesses(spellings):
    plain, other = (COPY.format(index) for index in spellings)
    expected = usual_accesses(plain)
    assert expected and "gather" not in [kind for *_, kind in expected]
    assert usual_accesses(other) == expected


@hypothesis.settings(max_examples=10)
@hypothesis.given(respelt_indices())
def test_nor_the_result(spellings):
    x, n = np.arange(4 * 203 + 8, dtype=np.float32), 203
    expected = [eval(spellings[0], {"i": i, "n": n}) for i in range(n)]
    assert kernel(COPY.format(spellings[1]))(x).tolist() == expected


def loops_taken(text, target):
    """By the name of their index. Where the extents decide, the outer loop comes first."""
    remarks = compile_text(text, target, **{"arch": "x86-64-v3"} if target == "x86" else {}).report["kernels"][0][
        "remarks"
    ]
    assert not [each for each in remarks if each["kind"] in ("gather", "scatter")]
    taken = sorted(
        (each["line"], each["column"], each["message"]) for each in remarks if each["kind"] in ("lanes", "threads")
    )
    return [re.search("`(.*?)`", message)[1] for *_, message in taken]


TERMS = ["x[c, i + k] * w[c, k]", "x[c, i] * w[c, k]", "w[c, k] * x[c, n - i + k - 1]"]


@hypothesis.settings(max_examples=12)
@hypothesis.given(
    strategies.sampled_from(TERMS),
    strategies.permutations(["for c in range(C)", "for k in range(3)"]),
    strategies.sampled_from(["x86", "nvptx"]),
)
def test_a_reduction_gets_the_schedule_of_the_loops_that_spell_it_out(term, clauses, target):
    head = "@kernel\ndef k(x: f32[C, n + 2], w: f32[C, 3], y: out[f32[n]]):\n for i in parallel(n):\n"
    outer, inner = clauses
    spellings = [
        f"  acc = 0.0\n  {outer}:\n   {inner}:\n    acc += {term}\n  y[i] = acc\n",
        f"  y[i] = sum({term} {outer} {inner})\n",
        f"  y[i] = sum(sum({term} {inner}) {outer})\n",
    ]
    assert [loops_taken(head + body, target) for body in spellings] == [["i"]] * 3


@pytest.mark.parametrize("target", ["x86", "nvptx"])
@pytest.mark.parametrize("head", ["i, j in parallel(m, n)", "j, i in parallel(n, m)"])
def test_a_product_of_matrices_takes_the_loop_along_its_rows(head, target):
    text = f"""
        @kernel
        def k(g: f32[T, m], x: f32[T, n], dw: out[f32[m, n]]):
            for {head}:
                dw[i, j] = sum(g[t, i] * x[t, j] for t in range(T))
    """
    assert loops_taken(text, target) == ["j"]
    assert target == "x86" or compile_text(text, target).report["kernels"][0]["schedule"] == "threads over i, j"


@pytest.mark.parametrize("target", ["x86", "nvptx"])
def test_a_sum_over_a_whole_matrix_is_one_loop(target):
    text = "@kernel\ndef k(x: f32[m, n], y: out[f32[()]]):\n y[()] = sum(x[i, j] for i in range(m) for j in range(n))"
    assert loops_taken(text, target) == ["i_j"]


def test_a_running_sum_is_not_gathered():
    text = """
        @kernel
        def k(x: f32[m, n], y: out[f32[m, n]]):
            for i in parallel(m):
                total = 0.0
                for j in range(n):
                    total += x[i, j]
                    y[i, j] = total
    """
    assert loops_taken(text, "x86") == []


@pytest.mark.parametrize("rows", [1, 3, 4, 9, 43])
def test_few_rows_of_a_heavier_recurrence_are_run_in_scalars(rows):
    text = """
        @kernel
        def k(x: u32[m, n], y: out[u32[m]]):
            for i in parallel(m):
                state = u32(i)
                for j in range(n):
                    state = (state ^ x[i, j]) * 31 + 7
                y[i] = state
    """
    x, expected = np.arange(rows * 5, dtype=np.uint32).reshape(rows, 5), np.arange(rows, dtype=np.uint32)
    for column in x.T:
        expected = (expected ^ column) * 31 + 7
    module = compile_text(text)
    assert module.kernels["k"](x).tolist() == expected.tolist()
    assert re.search(r"xor i32 %", module.emit("llvm")) and re.search(r"xor <\d+ x i32>", module.emit("llvm"))


def test_an_index_that_a_branch_clamps_does_not_gather():
    text = """
        @kernel
        def k(x: f32[n], y: out[f32[n]]):
            for i in parallel(n):
                left, right = i - 1, i + 1
                if left < 0:
                    left = 0
                if right >= n:
                    right = n - 1
                y[i] = x[left] + x[right]
    """
    (report,) = compile_text(text).report["kernels"]
    assert [each["kind"] for each in report["remarks"]] == ["lanes"]
    assert "index" not in [each["kind"] for each in report["checks"]]
