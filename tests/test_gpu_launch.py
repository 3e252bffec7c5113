"""The CUDA launch code, against a driver whose device is the emulator."""

import gc
import json
import runpy
import sys
import textwrap
from pathlib import Path
from types import SimpleNamespace

import cuda.bindings.driver
import numpy as np
import pytest

import intrinc
from fake_cuda import LEGACY_STREAM, FakeApi, FakeArray, FakeCuPy, FakeJax, FakeTorch, UnknownLibrary
from intrinc.runtime.dispatcher import CALLS_BEFORE_TRAMPOLINE
from intrinc.runtime.pytorch import PLAIN_TENSOR_TYPES
from intrinc_nvptx import gpus
from intrinc_nvptx.emulator import Emulator
from support import ROOT, assemble, bfloat16, cli, compile_text, elementwise_source, has_gpu, kernel

GATHER = """
    @kernel
    def gather(x: f32[m], at: i64[n], scale: f16, y: out[f32[n]]):
        total = sum(x[j] for j in range(m))
        for i in parallel(n):
            y[i] = x[at[i]] * f32(scale) + total
"""
X, AT = np.arange(5, dtype=np.float32), np.array([4, 0, 2])
DOUBLE = """
    @kernel
    def double(x: f32[n], y: out[f32[n]]):
        for i in parallel(n):
            y[i] = 2 * x[i]
"""
TOTAL = "@kernel\ndef total(x: f32[n], y: out[f32[()]]):\n    y[()] = sum(x[i] for i in range(n))\n"
# Enough for the checked path, and then for the fast one.
CALLS = range(CALLS_BEFORE_TRAMPOLINE + 5)
FUSED_BF16 = elementwise_source("fma(a, b, c)", ["bf16"] * 3, "bf16")


@pytest.fixture
def api(monkeypatch):
    fake = FakeApi()
    monkeypatch.setattr(cuda.bindings, "driver", fake)
    gpus._start_driver.cache_clear()
    yield fake
    gpus._start_driver.cache_clear()


@pytest.fixture
def cupy(api, monkeypatch):
    monkeypatch.setitem(sys.modules, "cupy", FakeCuPy(api))
    return sys.modules["cupy"]


@pytest.fixture
def torch(api, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", FakeTorch(api))
    yield sys.modules["torch"]
    PLAIN_TENSOR_TYPES.clear()


@pytest.fixture(params=["cupy", "torch"])
def library(request):
    return request.getfixturevalue(request.param)


@pytest.mark.parametrize("has_pools", [True, False])
def test_numpy_arrays_are_copied_over_and_back(has_pools, api):
    api.has_pools = has_pools
    run = kernel(GATHER, target="nvptx")
    assert run(X, AT, 2).tolist() == [18, 10, 14]
    assert run(X, AT[:0], 2).size == 0
    with pytest.raises(intrinc.Error, match="`x` is out of range: index 5 must be at least 0 and below m = 5"):
        run(X, AT + 1, 2)
    assert (api.memory, api.contexts) == ({}, [])
    assert len(api.arguments_of("cuModuleLoadDataEx")) == 1


def test_a_fault_on_gpu_arrays_names_the_index(api, library):
    with pytest.raises(intrinc.Error, match="index -2 must be at least 0 and below m = 5"):
        kernel(GATHER, target="nvptx")(library.array(X), library.array(AT - 2), 2)
    assert api.timeline[-1][0] == "synchronize"


def test_a_repeated_call_is_not_checked_again_and_misses_nothing(api, cupy, monkeypatch):
    run, x, at = kernel(GATHER, target="nvptx"), cupy.array(X), cupy.array(AT)
    for _ in CALLS:
        run(x, at, 1.0)
    monkeypatch.delattr(FakeArray, "__dlpack__")
    api.calls.clear()
    with cupy.on_stream(55):
        assert run(cupy.array(X + 1), at, 3.0).array.tolist() == [30, 18, 24]
    assert {stream for _, stream in api.timeline[-3:]} == {55}
    assert not api.arguments_of("cuMemAllocAsync")
    with pytest.raises(intrinc.Error, match="index 5 must be at least 0 and below m = 5"):
        run(x, cupy.array(AT + 1), 1.0)


def test_a_repeated_call_tells_the_two_zeros_apart(cupy):
    run, y = kernel("@kernel\ndef k(a: f32, y: out[f32[1]]):\n    y[0] = a\n", target="nvptx"), cupy.array(X[:1].copy())
    for zero in [0.0, -0.0] * len(CALLS):
        assert np.signbit(run(zero, y).array) == np.signbit(zero)


def test_a_repeated_call_has_the_grid_for_its_own_scalars(api, cupy):
    text = "@kernel\ndef k(count: i64, y: inout[f32[n]]):\n    for i in parallel(min(count, n)):\n        y[i] += 1\n"
    run, y = kernel(text, target="nvptx"), cupy.array(np.zeros(4096, np.float32))
    for count in [*CALLS, 4096]:
        run(count, y)
    assert api.arguments_of("cuLaunchKernel")[-1][1] == 4


def test_views_on_a_gpu_are_not_copied(api, library):
    text = "@kernel\ndef k(x: f32[..., n], s: f32[...], y: out[f32[..., n]]):\n"
    text += "    for j in parallel(n):\n        y[..., j] = x[..., j] * s[...]\n"
    x, scale = np.arange(24, dtype=np.float32).reshape(4, 6)[:, 1:4], np.float32([[2], [3]])
    assert (kernel(text, target="nvptx")(library.array(x), library.array(scale)).array == x * scale[..., None]).all()
    assert api.timeline == [("launch", LEGACY_STREAM)]


def test_in_a_graph_nothing_waits_and_a_fault_is_an_assertion(api, cupy, tmp_path):
    api.capturing.add(55)
    with cupy.on_stream(55):
        kernel(GATHER, target="nvptx")(cupy.array(X), cupy.array(AT), 2)
        with pytest.raises(intrinc.Error, match="cannot go into a graph"):
            kernel(GATHER, target="nvptx")(cupy.array(X), AT, 2)
    _, ptx, entry = api.arguments_of("cuLaunchKernel")[-1][0]
    assert entry == "assert_zero"
    assemble(ptx, "sm_80", tmp_path)


@pytest.mark.parametrize("capturing, unloads", [(set(), 1), ({55}, 0)])
def test_code_that_is_dropped_is_unloaded_unless_a_graph_holds_it(capturing, unloads, api, cupy):
    api.capturing = capturing
    with cupy.on_stream(55):
        kernel(DOUBLE, target="nvptx")(cupy.array(X))
    gc.collect()
    api.capturing = set()
    kernel(TOTAL, target="nvptx")(X)
    assert len(api.arguments_of("cuModuleUnload")) == unloads


def test_immutable_arrays_are_read_and_made_but_never_changed(api, monkeypatch):
    jax, run = FakeJax(api), kernel(DOUBLE, target="nvptx")
    monkeypatch.setitem(sys.modules, "jax", jax)
    y = run(jax.array(X))
    assert y.array.tolist() == [0, 2, 4, 6, 8]
    with pytest.raises(intrinc.Error, match="`y` is read-only"):
        run(jax.array(X), y)


def test_a_vectorised_function_takes_cupys_arrays_and_numbers(cupy):
    @intrinc.vectorize
    def affine(x, scale, shift=1):
        return x * scale + shift

    assert affine(cupy.array(X), 0.5).array.tolist() == [1, 1.5, 2, 2.5, 3]
    assert affine(cupy.array(AT), cupy.array(AT[:, None].copy())).array.tolist() == (np.outer(AT, AT) + 1).tolist()
    with pytest.raises(intrinc.Error, match="must be i64, not float64"):
        affine(cupy.array(AT), 0.5)


def test_another_vendors_array_is_refused(cupy, monkeypatch):
    rocm = 10
    monkeypatch.setattr(cupy.ndarray, "__dlpack_device__", lambda self: (rocm, 0))
    with pytest.raises(intrinc.Error, match="device of type 10, which this target cannot use"):
        kernel(DOUBLE, target="nvptx")(cupy.array(X))


def test_without_memory_pools_a_call_waits_before_it_frees(api, cupy):
    api.has_pools = False
    x = cupy.array(X)
    assert kernel(TOTAL, target="nvptx")(x).array == 10
    assert len(api.arguments_of("cuMemFree")) == 1


def test_gpu_arrays_run_uncopied_on_the_stream_that_is_given(api, library):
    x, y = library.array(X), library.array(np.zeros(5, np.float32))
    with library.on_stream(55):
        assert kernel(DOUBLE, target="nvptx")(x, y, stream=77) is y
    assert y.array.tolist() == [0, 2, 4, 6, 8]
    assert api.timeline == [("wait", 77, 55), ("wait", 77, 55), ("launch", 77)]
    assert not [name for name, _ in api.calls if "Memcpy" in name]


@pytest.mark.parametrize("current, handle", [(55, 55), (0, LEGACY_STREAM)])
def test_with_no_stream_given_the_librarys_current_one_is_used(current, handle, api, library):
    with library.on_stream(current):
        kernel(DOUBLE, target="nvptx")(library.array(X))
    assert api.timeline == [("launch", handle)]


def test_an_array_on_another_device_runs_on_that_devices_stream(api, library):
    api.capabilities, library.streams = [80, 80], {0: 44, 1: 55}
    y = kernel(DOUBLE, target="nvptx")(library.array(X.repeat(2)[::2], device=1))
    assert (y.ordinal, y.array.tolist(), library.current_device) == (1, [0, 2, 4, 6, 8], 0)
    assert {stream for _, stream in api.timeline} == {55}


def test_arrays_of_two_libraries_are_in_order_on_both_streams(api, cupy, torch):
    with cupy.on_stream(44), torch.on_stream(55):
        kernel(DOUBLE, target="nvptx")(cupy.array(X), torch.array(X.copy()))
    assert api.timeline == [("wait", 44, 55), ("launch", 44), ("wait", 55, 44)]
    assert api.events == {}


def test_a_call_waits_where_the_librarys_stream_cannot_be_known(api):
    library = UnknownLibrary(api)
    with library.on_stream(55):
        kernel(DOUBLE, target="nvptx")(library.array(X), library.array(X.copy()))
    assert api.timeline[-3:] == [("wait", LEGACY_STREAM, 55), ("launch", LEGACY_STREAM), ("synchronize", LEGACY_STREAM)]


@pytest.mark.parametrize("given, handle", [(77, 77), (0, LEGACY_STREAM)])
def test_copies_and_outputs_are_made_on_the_stream_that_is_given(given, handle, api, library):
    """An earlier call on that stream may still be writing what is copied."""
    with library.on_stream(55):
        kernel(DOUBLE, target="nvptx")(library.array(X.repeat(2)[::2]), stream=given)
    assert {stream for work, stream, *_ in api.timeline if work in ("zeros", "copy", "launch")} == {handle}


def test_gpu_outputs_are_allocated_by_the_arrays_library_and_strided_inputs_work(library):
    x, at = library.array(X.repeat(2)[::2]), library.array(AT)
    assert kernel(GATHER, target="nvptx")(x, at, 2).array.tolist() == [18, 10, 14]


@pytest.mark.parametrize(
    "options, x, y, message",
    [
        ({"target": "x86"}, X, X[:3].copy(), "`x` is on a GPU"),
        ({"target": "nvptx"}, X.astype(np.float64), X[:3].copy(), "`x` must be f32, not float64"),
        ({"target": "nvptx"}, X, X[2:], "overlaps"),
        ({"target": "nvptx"}, X, X.copy()[::2], "strided"),
    ],
)
def test_wrong_gpu_arrays_are_refused(options, x, y, message, cupy):
    with pytest.raises(intrinc.Error, match=message):
        kernel(GATHER, **options)(cupy.array(x), AT, 2, cupy.array(y))


@pytest.mark.parametrize(
    "capabilities, arch",
    [([75], "sm_75"), ([90], "sm_90"), ([110], "sm_110"), ([107], "sm_103"), ([150], "sm_121"), ([90, 75], "sm_75"),
     ([120, 86], "sm_86"), ([61, 89], "sm_89")],
)  # fmt: skip
def test_with_no_arch_a_kernel_runs_on_every_gpu_that_is_there(capabilities, arch, api, cupy):
    api.capabilities = capabilities
    module = compile_text(DOUBLE, "nvptx")
    assert module.report["arch"] == arch
    for device in (device for device, capability in enumerate(capabilities) if capability >= 75):
        assert module.kernels["double"](cupy.array(X, device)).array.tolist() == [0, 2, 4, 6, 8]


def test_rules_are_chosen_for_the_gpu_that_is_there(api):
    """17 * 17 is a tie in bf16, which the tiny addend breaks unless the result is rounded twice."""
    api.capabilities = [75]
    a, c = np.array([17], bfloat16), np.array([2.0**-40], bfloat16)
    assert kernel(FUSED_BF16, target="nvptx")(a, a, c).tolist() == [290]


def test_files_keep_their_default_arch_and_run_takes_the_gpus(api, here):
    api.capabilities = [75]
    Path("double.ir").write_text(textwrap.dedent(DOUBLE))
    np.save("x.npy", X)
    assert ".target sm_80" in cli("compile", "-t", "nvptx", "double.ir", "-o", "-").stdout
    assert api.calls == []
    assert "[0., 2., 4., 6., 8.]" in cli("run", "-t", "nvptx", "double.ir", "x=x.npy").stdout


@pytest.mark.parametrize("capability, arch", [(75, "sm_90"), (70, None)])
def test_a_failure_to_load_shows_both_arches_and_the_jits_log(capability, arch, api):
    api.capabilities = [capability]
    with pytest.raises(intrinc.Error) as caught:
        kernel(DOUBLE, target="nvptx", arch=arch)(X)
    for part in (f"sm_{capability}", arch or "sm_80", "CUDA_ERROR_INVALID_PTX", "ptxas fatal: the .target is too high"):
        assert part in str(caught.value)
    assert api.contexts == []


@pytest.mark.parametrize(
    "status, message",
    [("CUDA_ERROR_NO_DEVICE", "no NVIDIA GPU was found"),
     ("CUDA_ERROR_SYSTEM_DRIVER_MISMATCH", "could not start: CUDA_ERROR_SYSTEM_DRIVER_MISMATCH")],
)  # fmt: skip
def test_a_driver_that_cannot_start_says_why_and_emulation_still_works(status, message, api):
    api.init_status = getattr(api.CUresult, status)
    with pytest.raises(intrinc.Error, match=message):
        kernel(DOUBLE, target="nvptx")(X)
    assert kernel(DOUBLE, target="nvptx", emulate=True)(X).tolist() == [0, 2, 4, 6, 8]


@pytest.mark.parametrize(
    "target", [pytest.param("nvptx", marks=pytest.mark.skipif(has_gpu(), reason="there is a GPU")), "metal"]
)
def test_without_a_gpu_the_error_names_the_emulator(target, here):
    np.save("x.npy", X)
    arguments = "run", "-t", target, ROOT / "examples/gelu.ir", "--kernel", "gelu_f32", "x=x.npy"
    assert "--emulate" in cli(*arguments, status=1).stderr
    assert "0.8413" in cli(*arguments, "--emulate").stdout


def emulated_raw_module(path):
    """CuPy's `RawModule`, which passes an array as a pointer and a NumPy scalar as its bytes."""

    def launch(entry, grid, block, arguments):
        values = [each if isinstance(each, np.ndarray) else each.tobytes() for each in arguments]
        Emulator(Path(path).read_text()).launch(entry, *grid, *block, values)

    return SimpleNamespace(get_function=lambda entry: lambda *args: launch(entry, *args))


def test_the_cupy_example_launches_from_the_plan_alone(here, monkeypatch, capsys):
    cupy = SimpleNamespace(RawModule=emulated_raw_module, asarray=np.asarray, zeros=np.zeros)
    monkeypatch.setitem(sys.modules, "cupy", cupy)
    Path("softmax.json").write_text(cli("compile", "-t", "nvptx", ROOT / "examples/softmax.ir", "--report=json").stdout)
    launch = runpy.run_path(ROOT / "examples/launch/with_cupy.py", run_name="__main__")["launch"]
    assert "0.665" in capsys.readouterr().out

    Path("gather.ir").write_text(textwrap.dedent(GATHER))
    report, y = json.loads(cli("compile", "-t", "nvptx", "gather.ir", "--report=json").stdout), np.zeros(3, np.float32)
    launch(report, "gather", x=X, at=AT, scale=2, y=y, m=5, n=3)
    assert y.tolist() == [18, 10, 14]
    with pytest.raises(RuntimeError, match=r"out of range.*the index was 5"):
        launch(report, "gather", x=X, at=AT + 1, scale=2, y=y, m=5, n=3)
