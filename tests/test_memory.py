"""No stray access, no 32-bit index, no race between callers, and no leak."""

import ctypes
import gc
import mmap
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import intrinc
from guards import Guarded
from support import compile_text, dtype, elementwise_source, kernel, on_every_machine, on_x86


@on_x86
@pytest.mark.parametrize("type", ["u8", "bf16", "f32", "f64"])
def test_tails_and_inactive_lanes_touch_no_memory(type, machine):
    run = kernel(
        f"""
        @kernel
        def k(x: {type}[n], y: out[{type}[n]]):
            top = max(x[j] for j in range(n))
            for i in parallel(n):
                y[i] = (x[i - 1] if i > 0 else 0) + (x[i + 1] if i < n - 1 else 0) + x[n - 1 - i] * top
        """,
        **machine,
    )
    for length in (0, 1, 2, 15, 32, 33, 100, 257):
        for at_end in (False, True):
            x, y = (Guarded(np.ones(length, dtype(type)), at_end) for _ in range(2))
            assert run(x.array, y.array).tolist() == [1 + (i > 0) + (i < length - 1) for i in range(length)]
            y.assert_untouched_around()


@on_every_machine
def test_an_index_that_overflows_is_caught_before_it_is_used(machine):
    head = "(x: u8[n], p: i64, q: i64, y: out[u8[n]]):\n    for i in parallel(n):\n"
    bodies = [
        "y[i] = x[i * p + q]",
        "y[i * p + q] = x[i]",
        "y[i] = x[i32(i) * i32(p) + i32(q)]",
        "y[i] = x[u64(i * p + q)]",
    ]
    module = compile_text(
        "".join(f"@kernel\ndef k{k}{head}        {body}\n" for k, body in enumerate(bodies)), **machine
    )
    for run in module.kernels.values():
        for at_end in (False, True):
            x, y = (Guarded(np.ones(65, np.uint8), at_end) for _ in range(2))
            assert run(x.array, -1, 64, y.array).all()
            # With the first two, the first and last indices are in range, once they have wrapped.
            for p, q in [(2**58 + 2**26, 0), (2**26, 0), (1, 1), (1, -1), (-1, 63), (1, 2**63 - 1), (2, -(2**63))]:
                with pytest.raises(intrinc.Error, match="out of range"):
                    run(x.array, p, q, y.array)
            y.assert_untouched_around()


@pytest.mark.parametrize("dimensions", ["n * n", "n, n", "n << 32", "n * n * n * n + 1"])
def test_a_size_that_overflows_is_refused(dimensions):
    run = kernel(f"@kernel\ndef k(y: out[u8[{dimensions}]]):\n    y[{'5, ' * (dimensions.count(',') + 1)}] = 1\n")
    with pytest.raises(intrinc.Error, match=r"overflows|cannot allocate `y`"):
        run(n=2**32)


def untouched_zeros(*shape):
    """Pages that are only read all share one frame, so this takes next to no memory."""
    memory = mmap.mmap(-1, int(np.prod(shape)), mmap.MAP_PRIVATE)
    memory.madvise(mmap.MADV_HUGEPAGE)
    return np.ndarray(shape, np.uint8, memory)


@pytest.mark.skipif(sys.platform != "linux", reason="it relies on how Linux maps pages")
def test_more_than_2_to_the_31_elements():
    kernels = compile_text("""
        @kernel
        def flat(x: u8[n], y: out[u8[n]], found: out[i64[()]]):
            found[()] = argmax(x[i] for i in range(n - 99, n))
            for i in parallel(n):
                if x[i] != 0:
                    y[i] = x[i] + u8(i >> 31)

        @kernel
        def rows(x: u8[m, n], y: out[u64[m]]):
            for i in parallel(m):
                y[i] = sum(x[i, j] for j in range(n))
    """).kernels
    x, y = untouched_zeros(2**31 + 4098), untouched_zeros(2**31 + 4098)
    places = [3, 2**31 - 1, 2**31, x.size - 1]
    x[places] = 1, 2, 3, 4
    assert kernels["flat"](x, y)[1] == x.size - 1
    assert y[places].tolist() == [1, 2, 4, 5]
    assert kernels["rows"](x.reshape(2, -1)).tolist() == [1, 9]


def scaling(factor):
    return elementwise_source(f"rint(exp2(a)) * {factor}", ["f32"], "f32", "k")


def test_several_threads_compile_and_call_at_once():
    x, shared = np.full(1000, 3, np.float32), compile_text(scaling(1))

    def work(number):
        assert (shared.kernels["k"](x) == 8).all()
        own = kernel(scaling(number))
        assert all((own(x) == 8 * number).all() for _ in range(50))
        return [compile_text(scaling(2), target).text for target in ("x86", "nvptx", "metal")]

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-4)
    try:
        with ThreadPoolExecutor(6) as pool:
            texts = list(pool.map(work, range(12)))
    finally:
        sys.setswitchinterval(interval)
    assert texts == [work(0)] * 12


class _Heap(ctypes.Structure):
    """glibc's `struct mallinfo2`."""

    _fields_ = [(name, ctypes.c_size_t) for name in ("a", "b", "c", "d", "mapped", "e", "f", "allocated", "g", "h")]


def test_compiling_again_and_again_keeps_next_to_nothing(request):
    heap = getattr(ctypes.CDLL(None), "mallinfo2", None) or pytest.skip("the C library is not a recent glibc")
    heap.restype, x, count = _Heap, np.zeros(3, np.float32), 3 * request.config.getoption("--programs")

    def held_after(numbers):
        for number in numbers:
            assert kernel(f"@kernel\ndef k(x: f32[n], y: out[f32[()]]):\n    y[()] = x[0] + {number}\n")(x) == number
        gc.collect()
        with open("/proc/self/maps") as maps:
            code = [line.split()[0].split("-") for line in maps if line.split()[1] == "r-xp"]
        code_bytes = sum(int(end, 16) - int(start, 16) for start, end in code)
        return np.array([heap().mapped + heap().allocated, sys.getallocatedblocks(), code_bytes])

    before = held_after(range(10))
    heap_bytes, objects, code_bytes = (held_after(range(count)) - before) / count
    assert (heap_bytes < 6000, objects < 10, code_bytes <= 0) == (True, True, True), (heap_bytes, objects, code_bytes)


def test_an_llvm_module_in_a_garbage_cycle_is_freed_before_its_context():
    """An exception's traceback makes such a cycle. The wrong order frees the module twice."""
    program = """if True:
        import gc
        from intrinc.api.backend import Compiled, host
        for _ in range(20):
            compiled = Compiled("define void @f() { ret void }", *host(), ["f"])
            compiled.cycle = compiled
            del compiled
            gc.collect()
    """
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
