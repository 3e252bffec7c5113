"""Kernels called on PyTorch's tensors."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from torch.autograd import forward_ad

import intrinc
from support import elementwise_source, kernel

add_one = kernel(elementwise_source("a + 1", ["f32"], "f32"))
scale = kernel("@kernel\ndef k(a: f32, y: out[f32[()]]):\n    y[()] = a\n")


@pytest.mark.parametrize("type, name", [("bf16", "bfloat16"), ("f16", "half"), ("f32", "float"), ("i64", "long")])
def test_torch_tensors_give_torch_tensors(type, name):
    run, x = kernel(elementwise_source("a + a", [type], type)), torch.arange(40, dtype=getattr(torch, name))
    run(x.clone())
    for given in (x, x[3::2], x[:0]):
        result = run(given)
        assert result.dtype == x.dtype
        assert torch.equal(result, given + given)
    tail = x[38:]
    assert run(tail, tail) is tail
    assert x[37:].tolist() == [37, 76, 78]


def test_a_large_output_asks_for_huge_pages():
    result = add_one(torch.ones(10_000_000))
    middle = result.data_ptr() + result.nbytes // 2
    mappings = re.findall(
        r"^(\w+)-(\w+) .*?^VmFlags:(.*?)$", Path("/proc/self/smaps").read_text(), re.DOTALL | re.MULTILINE
    )
    (flags,) = [flags for start, stop, flags in mappings if int(start, 16) <= middle < int(stop, 16)]
    assert ("hg" in flags.split()) == Path("/sys/kernel/mm/transparent_hugepage").exists()
    assert (result == 2).all()


THREADS = """
import os, signal, threading, torch, intrinc
torch.set_num_threads(3)
text = '''
@kernel
def k(x: f32[n], y: out[f32[n]]):
    for i in parallel(n):
        y[i] = sum(sin(x[i] + x[j]) for j in range(n))
'''
alone, together = (intrinc.compile_source(text, threads=count).kernels["k"] for count in (1, 2))
x = torch.linspace(0, 9, 3000)
expected = alone(x).tolist()
assert together(x).tolist() == expected
"""


def run_with_threads(script):
    subprocess.run([sys.executable, "-c", THREADS + script], check=True, timeout=120)


def test_tensors_are_shared_among_pytorchs_own_threads():
    run_with_threads("assert 'intrinc' not in [each.name for each in threading.enumerate()]")


def test_a_forked_child_has_threads_of_its_own():
    run_with_threads("""
if not os.fork():
    os._exit(0 if together(x).tolist() == expected else 1)
assert os.wait()[1] == 0
""")


def test_ctrl_c_is_not_lost_among_pytorchs_threads():
    run_with_threads("""
signal.signal(signal.SIGALRM, signal.default_int_handler)
long = torch.ones(60000)
try:
    signal.setitimer(signal.ITIMER_REAL, 0.1)
    together(long)
except KeyboardInterrupt:
    assert together(x).tolist() == expected
else:
    raise AssertionError("it ran to its end")
""")


def test_torch_scalars_and_masks():
    run = kernel("@kernel\ndef k(a: f32, x: bool[2], y: out[f32[()]]):\n    y[()] = a * f32(x[1])\n")
    assert run(torch.tensor(1.5), torch.tensor([False, True])).item() == 1.5


@pytest.mark.filterwarnings("ignore:.*MaskedTensors")
def test_torch_tensors_that_cannot_be_used_are_refused():
    run = kernel(elementwise_source("a", ["f32"], "f32"))
    for tensor, message in [
        (torch.ones(2, dtype=torch.bfloat16), r"\.to\(torch.float32\)"),
        (torch.ones(2, requires_grad=True), "detach"),
        (torch.ones(2, dtype=torch.complex64).conj().imag, "resolve_neg"),
        (torch.ones(2, device="meta"), "cannot use `all_a` through DLPack"),
        (torch.ones(2).to_sparse(), "cannot use `all_a` through DLPack"),
        (torch.ones(2).to(torch.float8_e5m2), "must be f32, not float8_e5m2"),
        (torch.empty(2, dtype=torch.float4_e2m1fn_x2), "no kernel takes its type"),
        (torch.masked.masked_tensor(torch.ones(2), torch.tensor([True, False])), "`all_a` is a MaskedTensor"),
    ]:
        with pytest.raises(intrinc.Error, match=message):
            run(tensor)


def test_a_gradient_is_never_dropped():
    with pytest.raises(intrinc.Error, match="`a` has a gradient"):
        scale(torch.tensor(1.5, requires_grad=True))
    with forward_ad.dual_level(), pytest.raises(intrinc.Error, match="`all_a` has a gradient"):
        add_one(forward_ad.make_dual(torch.ones(2), torch.ones(2)))
    assert add_one(torch.nn.Parameter(torch.ones(2), requires_grad=False)).tolist() == [2, 2]


def stop_halfway(b):
    run = kernel("@kernel\ndef k(y: inout[f32[2]]):\n    y[0] = 5\n    assert y[1] < 0\n")
    with pytest.raises(intrinc.Error, match="stopped"):
        run(b)


@pytest.mark.parametrize(
    "write",
    [
        lambda b: add_one(b, b),
        lambda b: add_one(np.ones(1, np.float32), y=b[1:]),
        lambda b: add_one(b, b.detach()),
        stop_halfway,
    ],
    ids=["in place", "view", "detached", "stopped"],
)
def test_autograd_notices_a_write(write):
    a, b = torch.ones(2, requires_grad=True), torch.ones(2)
    loss = (a * b).sum()
    write(b)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_a_read_leaves_autograd_alone():
    a, b = torch.ones(2, requires_grad=True), torch.tensor([3.0, 4.0])
    loss = (a * b).sum()
    add_one(b)
    loss.backward()
    assert a.grad.tolist() == [3, 4]


def test_tensors_without_versions_can_be_written():
    with torch.inference_mode():
        x = torch.ones(2)
        assert add_one(add_one(x, x)).tolist() == [3, 3]


def test_outputs_are_allocated_when_the_export_has_no_version(monkeypatch):
    export = torch.Tensor.__dlpack__
    monkeypatch.setattr(torch.Tensor, "__dlpack__", lambda self, stream=None: export(self))
    assert add_one(torch.ones(2)).tolist() == [2, 2]


def test_flushing_denormals_spares_a_scalar():
    tiny = torch.tensor(2.0**-140)
    assert torch.set_flush_denormal(True)
    try:
        result = scale(tiny)
    finally:
        torch.set_flush_denormal(False)
    assert result == 2.0**-140
