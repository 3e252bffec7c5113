"""Arguments, the ends of buffers, and faults."""

import numpy as np
import pytest
from ml_dtypes import bfloat16
from numpy import float32 as f32

from intrinc.conformance.helpers import kernel
from intrinc.errors import Error

x = np.arange(50, dtype=f32)


class Calls:
    def test_scalars_of_every_width(self, machine):
        run = kernel(
            """
            @kernel
            def k(flag: bool, small: i8, half: f16, big: u64, brain: bf16, y: out[f32[4]], z: out[u64[()]]):
                y[0], y[1], y[2], y[3], z[()] = f32(flag), f32(small), f32(half), f32(brain), big
            """,
            **machine,
        )
        y, z = run(True, -100, 0.1, 2**64 - 1, bfloat16(0.1))
        assert y.tolist() == [1, -100, np.float16(0.1), float(bfloat16(0.1))]
        assert z == 2**64 - 1

    def test_an_elementwise_kernel_works_in_place(self, machine):
        text = "@kernel\ndef k(x: f32[n], y: out[f32[n]], z: out[f32[n]]):\n"
        text += "    for i in parallel(n):\n        y[i] = x[i] * 2\n"
        for extra, expected in (("", 0 * x), ("        z[i] = x[i] + 1\n", x + 1)):
            run = kernel(text + extra, **machine)
            for array, z in ((x.copy(), 0 * x) for _ in range(2)):
                run(array, array, z)
                assert (array == 2 * x).all()
                assert (z == expected).all()

    def test_a_row_kernel_works_in_place_on_its_elementwise_buffers(self, machine):
        text = """
            @kernel
            def k(x: f32[m], y: out[f32[m]], z: out[f32[m, n]]):
                for i in parallel(m):
                    old = x[i]
                    y[i] = old + 1
                    for j in parallel(n):
                        z[i, j] = old
        """
        array = x[:3].copy()
        _, z = kernel(text, **machine)(array, array, n=3000)
        assert (z == x[:3, None]).all()

    def test_any_length_works_and_nothing_beyond_it_is_written(self, machine):
        run = kernel(
            """
            @kernel
            def k(x: f32[n], y: out[f32[n]]):
                for i in parallel(n):
                    y[i] = 2 * x[i] + (x[i + 1] if i + 1 < n else 0.0)
            """,
            **machine,
        )
        for length in (0, 1, 7, 64, 131):
            ones, room = np.ones(length + 1, f32)[1:], np.full(length + 2, -1, f32)
            run(ones, room[1:-1])
            assert room.tolist() == [-1, *(3 if i + 1 < length else 2 for i in range(length)), -1]

    def test_only_an_index_that_is_used_can_fail(self, machine):
        run = kernel(
            """
            @kernel
            def k(x: f32[m], at: i64[n], y: out[f32[n]]):
                for i in parallel(n):
                    y[i] = x[at[i]] if at[i] != -5 else -1.0
            """,
            **machine,
        )
        assert run(x, np.array([3, -5, 49] * 7)).tolist() == [3, -1, 49] * 7
        for stray in (50, -1, 2**62):
            with pytest.raises(Error, match="the index of `x` is out of range"):
                run(x, np.array([0] * 20 + [stray]))
