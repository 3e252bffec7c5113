"""Calling kernels from Python."""

import inspect
import multiprocessing

import numpy as np
import pytest

import intrinc
from support import compile_text, kernel, on_every_machine

f32 = np.float32
AXPY = """
    @kernel
    def axpy(a: f32, x: f32[n], y: out[f32[n]]):
        "Scales x."
        for i in parallel(n):
            y[i] = a * x[i]
"""
axpy = kernel(AXPY)
x = np.arange(50, dtype=f32)
axpy.use_trampoline()  # So the tests below also show that it lets nothing wrong through.


def test_outputs_are_allocated_or_written_in_place():
    y = np.empty_like(x)
    assert axpy(2, x, y) is y
    assert (y == 2 * x).all()
    assert (axpy(x=x, a=np.float64(2)) == y).all()
    assert (repr(axpy), axpy.__doc__) == ("<kernel axpy(a: f32, x: f32[n], y: out[f32[n]])>", "Scales x.")


@pytest.mark.parametrize(
    "params, target, signature",
    [
        ("a: i8, y: out[u8[n]]", "x86", "(a: 'i8', y: 'out[u8[n]]' = None, *, n: 'i64' = None) -> 'u8[n]'"),
        ("y: out[u8[2]], a: i8", "nvptx", "(a: 'i8', *, y: 'out[u8[2]]' = None, stream=None) -> 'u8[2]'"),
        ("y: inout[u8[stream]]", "nvptx", "(y: 'inout[u8[stream]]', *, stream: 'i64' = None) -> None"),
    ],
)
def test_a_kernel_has_a_signature(params, target, signature):
    run = kernel(f"@kernel\ndef k({params}):\n    y[0] = 1\n", target=target)
    assert (run.__name__, str(inspect.signature(run))) == ("k", signature)


def test_the_defaults_of_the_signature_can_be_passed():
    bound = inspect.signature(axpy).bind(2, x=x)
    bound.apply_defaults()
    assert (axpy(*bound.args, **bound.kwargs) == 2 * x).all()


def test_a_size_may_be_called_stream():
    assert kernel("@kernel\ndef k(y: out[u8[stream]]):\n    y[0] = 1\n")(stream=2).tolist() == [1, 0]


def test_an_output_may_come_first_and_starts_zeroed():
    run = kernel("@kernel\ndef k(y: out[i32[3]], a: i32):\n    y[1] = a\n")
    assert run(5).tolist() == [0, 5, 0]


def test_sizes_are_bound_solved_or_named():
    run = kernel("@kernel\ndef k(x: u8[2 * d + 1, m * d], y: out[i64[bins]]):\n    y[0], y[1] = d, m\n")
    assert run(np.zeros((7, 12), np.uint8), bins=3).tolist() == [3, 4, 0]
    with pytest.raises(intrinc.Error, match=r"`bins` .* does not follow from the arguments"):
        run(np.zeros((7, 12), np.uint8))
    with pytest.raises(intrinc.Error, match=r"`x` has shape \(8, 12\), but must have shape \(7, 12\)"):
        run(np.zeros((8, 12), np.uint8), bins=3)


def test_a_scalar_can_be_a_dimension():
    run = kernel("@kernel\ndef k(n: i32, y: out[i64[n]]):\n    for i in parallel(n):\n        y[i] = i\n")
    assert run(4).tolist() == [0, 1, 2, 3]
    with pytest.raises(intrinc.Error, match=r"`y` would have the shape \(-1,\)"):
        run(-1)


class OnlyDLPack:
    def __init__(self, array):
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


def test_strided_misaligned_and_foreign_inputs_work():
    misaligned = np.frombuffer(b"\0" + x.tobytes(), f32, offset=1)
    y = np.empty_like(x)
    axpy(2, OnlyDLPack(x), OnlyDLPack(y))
    for result in (y, axpy(2, x.repeat(3)[::3]), axpy(2, misaligned), axpy(2, x[::-1])[::-1]):
        assert (result == 2 * x).all()


@pytest.mark.parametrize(
    "args, keywords, message",
    [
        ((2, x.astype(np.float64)), {}, "`x` must be f32, not float64"),
        ((2, x.astype(">f4")), {}, "`x` must be f32"),
        ((2, [1.0]), {}, r"`x` is a buffer, f32\[n\], not a value of type list"),
        ((2, x.reshape(5, 10)), {}, r"`x` has shape \(5, 10\), but must be f32\[n\]"),
        ((2, x, np.empty(49, f32)), {}, r"`y` has shape \(49,\), but must have shape \(50,\)"),
        ((2, x, np.empty(100, f32)[::2]), {}, "the output `y` is strided"),
        ((2, x, np.frombuffer(bytes(200), f32)), {}, "the output `y` is read-only"),
        ((2, x[1:], x[:-1]), {}, "the output `y` overlaps `x`"),
        ((x, x), {}, "`a` is a single f32"),
        ((2,), {}, "needs a value for `x`"),
        ((2, x, x, x), {}, "takes 3 arguments, not 4"),
        ((2, x), {"a": 1}, "`a` is given twice"),
        ((2, x), {"yy": x}, "did you mean `y`"),
        ((2, x), {"n": 49}, r"must have shape \(49,\)"),
    ],
)
def test_wrong_arguments_are_refused(args, keywords, message):
    with pytest.raises(intrinc.Error, match=message):
        axpy(*args, **keywords)


def test_any_other_kernel_refuses_to_work_in_place():
    reverse = kernel(AXPY.replace("x[i]", "x[n - 1 - i]"))
    array = reverse(1, x)
    with pytest.raises(intrinc.Error, match="overlaps"):
        reverse(1, array, array)


ROWS = """
    @kernel
    def k(x: f32[m, n], at: i64[m], y: out[f32[m]]):
        for i in parallel(m):
            y[i] = sum(x[at[i], j] for j in range(n))
"""


def test_threads_change_no_bits_and_report_faults():
    rows, at = np.random.default_rng(0).random((1001, 2100), f32), np.arange(1001)
    assert (kernel(ROWS, threads=1)(rows, at) == kernel(ROWS, threads=3)(rows, at)).all()
    at[-1] += 1
    with pytest.raises(intrinc.Error, match="out of range"):
        kernel(ROWS, threads=3)(rows, at)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_threads_still_work_after_a_fork():
    run, ones = kernel(AXPY, threads=2), np.ones(1 << 21, f32)

    def check():
        assert (run(3, ones) == 3).all()

    check()
    child = multiprocessing.get_context("fork").Process(target=check)
    child.start()
    child.join(60)
    child.kill()
    assert child.exitcode == 0


@pytest.mark.parametrize(
    "options, message",
    [
        ({"target": "x68"}, "unknown target `x68`"),
        ({"arch": "sm_80"}, "unknown arch `sm_80` for x86"),
        ({"math": "fast"}, "unknown math mode"),
        ({"max_ulp": float("nan")}, "the budget must be a number"),
        ({"fp_contract": "yes"}, "'on' or 'off'"),
        ({"libdevice": "x"}, "x86 has no option `libdevice`"),
        ({"threads": 0}, "`threads` must be a positive integer"),
    ],
)
def test_wrong_options_are_refused(options, message):
    with pytest.raises(intrinc.Error, match=message):
        kernel(AXPY, **options)(2, x)


def test_a_module_has_text_a_report_and_named_kernels():
    module = compile_text(AXPY)
    assert "axpy:" in module.text
    assert module.report["kernels"][0]["name"] == "axpy"
    with pytest.raises(intrinc.Error, match="did you mean `axpy`"):
        module.kernels["axpi"]


def test_a_missing_extern_is_an_error_and_not_an_abort():
    text = (
        "@extern\ndef nowhere_defined(x: f32) -> f32: ...\n"
        + "@kernel\ndef k(y: out[f32[()]]):\n    y[()] = nowhere_defined(1)\n"
    )
    with pytest.raises(intrinc.Error, match="cannot link"):
        kernel(text)()


class Metres(np.ndarray):
    def __array_ufunc__(self, *args, **keywords):
        return NotImplemented


@pytest.mark.parametrize(
    "args, message",
    [
        ((2, np.ma.masked_less(x, 3)), "`x` is a masked array"),
        ((2, x, np.ma.masked_less(x, 3)), "`y` is a masked array"),
        ((np.ma.masked, x), "`a` is a masked array"),
        ((2, x.view(Metres)), "`x` is a Metres"),
        ((np.array(2.0).view(Metres), x), "`a` is a Metres"),
    ],
)
def test_an_array_that_means_more_than_its_elements_is_refused(args, message):
    with pytest.raises(intrinc.Error, match=message):
        axpy(*args)


@pytest.mark.filterwarnings("ignore:the matrix subclass")
@on_every_machine
def test_a_matrix_and_a_memmap_are_plain_arrays(machine, tmp_path):
    source = (
        "@kernel\ndef k(x: f32[m, n], y: out[f32[n, m]]):\n    for i, j in parallel(m, n):\n        y[j, i] = x[i, j]"
    )
    run, matrix = kernel(source, **machine), np.matrix(x.reshape(5, 10))
    for y in (np.matrix(np.zeros((10, 5), f32)), np.memmap(tmp_path / "y", f32, "w+", shape=(10, 5))):
        assert run(matrix, y) is y
        assert (y == matrix.T).all()


def test_an_input_that_is_too_large_to_copy_is_refused():
    with pytest.raises(intrinc.Error, match="cannot make a contiguous copy of `x`"):
        axpy(2, np.broadcast_to(f32(1), 2**46))
