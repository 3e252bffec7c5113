"""Threaded calls and compiles survive Ctrl-C, forks and the end of the script. Each test is a program of its own."""

import subprocess
import sys
import textwrap
import threading
import weakref

import pytest

from intrinc.runtime import workers
from intrinc.runtime.workers import run_in_parts

PRELUDE = '''
import atexit, os, signal, sys, threading, time
import numpy as np
from intrinc import compile_source

SOURCE = """
@kernel
def k(rounds: i64, y: out[f32[m, 1024]]):
    for i in parallel(m):
        for turn in range(rounds):
            for j in range(1024):
                y[i, j] += 1
"""

def compiled():
    return compile_source(SOURCE, "x86", threads=2).kernels["k"]
'''


def output_of(script):
    command = [sys.executable, "-W", "ignore::DeprecationWarning", "-c", PRELUDE + textwrap.dedent(script)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.split()


def test_ctrl_c_again_and_again_frees_nothing_under_a_worker():
    # The output is large enough that freeing it unmaps it.
    assert output_of("""
        run, calling, stopped = compiled(), False, 0
        run(1, m=16384)

        def interrupt(signal_number, frame):
            if calling and frame.f_code.co_name != "<module>":
                raise KeyboardInterrupt

        signal.signal(signal.SIGALRM, interrupt)
        for attempt in range(15):
            signal.setitimer(signal.ITIMER_REAL, 0.01 + attempt / 1000, 0.0005)
            try:
                calling = True
                run(3, m=16384)
            except KeyboardInterrupt:
                stopped += 1
            calling = False
        signal.setitimer(signal.ITIMER_REAL, 0)
        print(stopped > 0, (run(3, m=16384) == 3).all())
    """) == ["True", "True"]


def test_an_interrupted_job_drops_its_other_parts_and_waits_for_its_worker():
    assert output_of("""
        from intrinc.runtime.workers import run_in_parts

        signal.signal(signal.SIGINT, signal.default_int_handler)
        main, has_begun, ended = threading.current_thread(), threading.Event(), []

        def part(part, parts):
            if threading.current_thread() is main:
                has_begun.wait()
                raise KeyboardInterrupt
            has_begun.set()
            for _ in range(3):
                time.sleep(0.2)
                signal.pthread_kill(main.ident, signal.SIGINT)
            time.sleep(0.2)
            ended.append(part)
            return 0

        try:
            run_in_parts(part, 2)
        except KeyboardInterrupt:
            print(len(ended))
    """) == ["1"]


def test_each_part_runs_once_and_the_job_is_then_let_go():
    class Parts(list):
        def __call__(self, part, parts):
            self.append(part)
            return part if part > 20 else 0

    for _ in range(200):
        parts = Parts()
        assert run_in_parts(parts, 4) == 21
        assert sorted(parts) == list(range(32))
        watched = weakref.ref(parts)
        del parts
        assert watched() is None


def test_the_caller_does_every_part_if_no_thread_can_start(monkeypatch):
    def refuse(self):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(workers, "_pool", workers._Pool)
    monkeypatch.setattr(threading.Thread, "start", refuse)
    done = []
    assert run_in_parts(lambda part, parts: done.append(part), 2) == 0
    assert done == list(range(16))


@pytest.mark.parametrize("warm_up", ["", "check()"], ids=["first call", "later call"])
@pytest.mark.parametrize(
    "late",
    [
        "atexit.register(check)",
        "threading.Thread(target=lambda: (threading.main_thread().join(), check())).start()",
    ],
    ids=["atexit", "thread"],
)
def test_threaded_calls_work_after_the_script_ends(late, warm_up):
    printed = output_of(f"""
        run = compiled()

        def check():
            print((run(2, m=4096) == 2).all())

        {warm_up}
        {late}
    """)
    assert printed == ["True"] * (2 if warm_up else 1)


def test_a_child_forked_during_a_compile_can_compile():
    assert (
        output_of("""
        done = threading.Event()

        def keep_compiling():
            while not done.is_set():
                module = compile_source(SOURCE, "x86")
                module.kernels["k"](1, m=1), module.report

        thread = threading.Thread(target=keep_compiling)
        thread.start()
        for attempt in range(8):
            time.sleep(0.013 * attempt)
            child = os.fork()
            if child == 0:
                signal.alarm(10)
                module = compile_source(SOURCE, "x86")
                os._exit(0 if module.report and (module.kernels["k"](2, m=1) == 2).all() else 1)
            print(os.waitpid(child, 0)[1])
        done.set()
    """)
        == ["0"] * 8
    )


def test_a_fork_waits_for_any_other_use_of_llvm():
    assert output_of("""
        import llvmlite.binding

        compiled().load()
        is_held = threading.Event()

        def use_llvm():
            with llvmlite.binding.ffi.lib._lock:
                is_held.set()
                time.sleep(0.5)

        threading.Thread(target=use_llvm).start()
        is_held.wait()
        child = os.fork()
        if child == 0:
            signal.alarm(10)
            compiled().load()
            os._exit(0)
        print(os.waitpid(child, 0)[1])
    """) == ["0"]
