"""A kernel's signature is plain data, and is all that a call needs beside the machine code."""

from dataclasses import replace

import numpy as np
import pytest

import intrinc
from intrinc.api.running import IndexFault
from intrinc.artifact.signature import Dimension, FaultDescription, KernelSignature, Operation
from intrinc.llvm.backend import Compiled, host
from intrinc.runtime.kernel import CompiledKernel
from intrinc.runtime.native import NativeFunction
from intrinc.schedule.cores import Sharing
from support import EXAMPLES, kernel

GATHER = """
    @kernel
    def gather(x: f32[2 * n + 1], at: i64[m], y: out[f32[m]]):
        "Picks éléments."
        for i in parallel(m):
            y[i] = x[at[i]]
"""
X = np.arange(5, dtype=np.float32)


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_a_signature_comes_back_from_json(path):
    for each in intrinc.compile_file(path, "x86").kernels.values():
        stored = KernelSignature.from_json(each.signature.to_json())
        assert (stored, hash(stored)) == (each.signature, hash(each.signature))


@pytest.mark.parametrize("text", ["", "[]", '{"name": "k"}', '{"formula": 1, "text": "1"}'])
def test_other_json_is_refused(text):
    with pytest.raises(ValueError):
        KernelSignature.from_json(text)


def test_a_stored_signature_checks_calls_and_explains_faults():
    original = kernel(GATHER)
    stored = CompiledKernel(KernelSignature.from_json(original.signature.to_json()), original._entry)
    assert (stored(X, np.array([4, 1])).tolist(), stored.__doc__) == ([4, 1], "Picks éléments.")
    with pytest.raises(intrinc.Error, match=r"kernel.ir:3:12: error: `x` has shape \(4,\).*\n +3 \| def gather"):
        stored(X[:4], np.array([0]))
    with pytest.raises(intrinc.Error, match=r"kernel.ir:6:\d+: error: .*out of range.*\n +6 \| +y\[i\] = x"):
        stored(X, np.array([5]))


def with_index_fault(extent):
    signature = kernel("@kernel\ndef k(at: i64, x: f32[n]):\n    pass\n").signature
    message = f"the index of `x` is out of range: it must be at least 0 and below {extent.text}"
    return replace(signature, faults=(FaultDescription("other", None, None), FaultDescription(message, None, extent)))


@pytest.mark.parametrize(
    "extent, index, ending",
    [
        (Dimension("n", "n"), 7, "index 7 must be at least 0 and below n = 5"),
        (Dimension(4, "4"), 7, "index 7 must be at least 0 and below 4"),
        (Dimension(Operation("add", "i64", ("n", 1)), "n + 1"), -1, r"below n \+ 1 = 6, since a negative index .*"),
    ],
)
def test_an_entry_can_give_the_index(extent, index, ending):
    run = CompiledKernel(with_index_fault(extent), lambda: lambda arguments, stream: IndexFault(2, index))
    with pytest.raises(intrinc.Error, match=rf"`k` stopped: the index of `x` is out of range: .*{ending} \[fault\]"):
        run(0, X)


LEAVES_THE_INDEX = """
define i32 @k(i64 %at, ptr %x, i64 %n, ptr %wanted, ptr %scratch, i64 %stage, i64 %part, i64 %parts) {
  store i64 1, ptr %wanted
  %word = getelementptr i64, ptr %scratch, i64 2
  store i64 %at, ptr %word
  ret i32 2
}
"""


def test_machine_code_leaves_the_index_in_its_scratch_array():
    signature, library = with_index_fault(Dimension("n", "n")), Compiled(LEAVES_THE_INDEX, *host(), ["k"]).load()
    entry = NativeFunction(signature, Sharing((True,), 0), library["k"], library, 1)
    run = CompiledKernel(signature, lambda: entry)
    for prepare in (run.load, run.use_trampoline):
        prepare()
        with pytest.raises(intrinc.Error, match=f"index {2**40} must be at least 0 and below n = 5"):
            run(2**40, X)
