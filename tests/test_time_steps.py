"""The host repeats the steps of a serial loop around parallel ones. Any number of repeats is right."""

import numpy as np
import pytest

import intrinc
import test_random_kernels
from intrinc.gpu.launch_order import LaunchOrder
from intrinc.runtime import native
from intrinc.schedule import time_steps
from support import HOST, assert_same_bits, compile_text, kernel, on_gpus
from test_random_kernels import pytest_generate_tests as pytest_generate_tests

SPREAD = """
    @kernel
    def spread(steps: i32, stray: i64, u: inout[i64[n]], v: inout[i64[n]], totals: out[i64[2]]):
        total = 0
        for t in range(1, steps + 1):
            for i in parallel(n):
                v[i] = u[max(i - 1, 0)] + u[min(i + 1, n - 1)] + t + total % 3
            total += sum(v[i] for i in range(n)) + u[stray * t % 99999]
            if t % 2 == 1:
                for i in parallel(n):
                    u[i] = v[i] % 1000
        totals[0], totals[1] = total, i64(steps)
"""


def spread_in_numpy(steps, u):
    total = 0
    for t in range(1, steps + 1):
        wide = np.pad(u, 1, "edge")
        v = wide[:-2] + wide[2:] + t + total % 3
        total += v.sum() + u[0]
        u = v % 1000 if t % 2 else u
    return u, total


def check(run, steps, count):
    u = np.arange(count) % 7
    expected, total = spread_in_numpy(steps, u.copy())
    assert run(steps, 0, u, np.zeros_like(u)).tolist() == [total, steps]
    assert (u == expected).all()


def repeats(module, **numbers):
    runs = LaunchOrder(module.report["kernels"][0]["launches"]).for_sizes(numbers)
    return [run.times for run in runs if len(run.launches) > 1]


@on_gpus
def test_long_steps_have_the_whole_device_and_short_ones_one_block(machine):
    module, long = compile_text(SPREAD, **machine), time_steps.FEWEST_ITERATIONS
    assert [repeats(module, steps=3, n=count) for count in (long - 1, long)] == [[0], [3]]
    for steps, count in [(3, 50), (3, long + 5), (0, long), (-1, long)]:
        check(module.kernels["spread"], steps, count)
    with pytest.raises(intrinc.Error, match=f"index {long} must be"):
        module.kernels["spread"](4, long // 2, np.zeros(long, int), np.zeros(long, int))


@on_gpus
@pytest.mark.parametrize("times", [1, 2, 6])
def test_a_host_may_repeat_any_number_of_times(times, machine, monkeypatch):
    for_sizes = LaunchOrder.for_sizes

    def with_other_repeats(self, numbers):
        return [run._replace(times=times) if len(run.launches) > 1 else run for run in for_sizes(self, numbers)]

    monkeypatch.setattr(LaunchOrder, "for_sizes", with_other_repeats)
    check(compile_text(SPREAD, **machine).kernels["spread"], 4, 300)


@pytest.mark.parametrize("threads", [1, 2])
def test_a_cpu_makes_long_and_short_steps(threads):
    run = kernel(SPREAD, threads=threads)
    for steps, count in [(3, 50), (3, time_steps.FEWEST_ITERATIONS_ON_A_CPU), (4, 1_500_000), (0, 1_500_000)]:
        check(run, steps, count)
    with pytest.raises(intrinc.Error, match="index 60000 must be"):
        run(4, 20000, np.zeros(50000, int), np.zeros(50000, int))


HEAT = """
    @kernel
    def heat(steps: i64, first: inout[f32[m]], u: inout[f32[n]], energy: out[f32[()]]):
        for i in parallel(m):
            first[i] = sin(first[i])
        for t in range(steps):
            energy[()] = sum(sin(u[i]) for i in range(n))
            for i in parallel(n):
                u[i] = sin(u[i]) + energy[()] * 1e-7
"""


def test_each_long_step_has_the_threads_and_the_same_bits(monkeypatch):
    shared, in_parts = [], native.run_in_parts
    monkeypatch.setattr(native, "run_in_parts", lambda run, threads: shared.append(threads) or in_parts(run, threads))
    alone, together = (kernel(HEAT, threads=count) for count in (1, 2))
    long, short = (np.linspace(0, 3, count, dtype=np.float32) for count in (2_000_000, 40_000))
    assert_same_bits(together(3, short.copy(), long.copy()), alone(3, short.copy(), long.copy()))
    assert shared == 6 * [2]
    # Short steps do not wake the threads, though another part of the kernel does.
    assert_same_bits(together(3, long.copy(), short.copy()), alone(3, long.copy(), short.copy()))
    assert shared == 7 * [2]


@pytest.mark.parametrize("machine", [{"target": "nvptx", "emulate": True}, {"target": HOST}], ids=["ptx", "cpu"])
def test_random_kernels_with_every_step_repeated(machine, batch, request, monkeypatch):
    monkeypatch.setattr(time_steps, "FEWEST_ITERATIONS", 1)
    monkeypatch.setattr(time_steps, "FEWEST_ITERATIONS_ON_A_CPU", 1)
    test_random_kernels.test_random_kernels_mean_what_the_interpreter_says(machine, batch, request)
