"""A write that fails, or is interrupted, leaves the old file and ends with a message."""

import os
import resource
import signal
import subprocess
import sys

import pytest

from intrinc.cli.files import replacing
from support import ROOT

COMPILE = [sys.executable, "-m", "intrinc", "compile", "-t", "metal", str(ROOT / "examples/kernel.ir")]


def test_a_disk_that_fills_leaves_the_old_file(here):
    (here / "kernel.metal").write_text("old")
    done = subprocess.run(
        COMPILE, capture_output=True, text=True, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99))
    )
    assert (done.returncode, "cannot write kernel.metal" in done.stderr) == (1, True)
    assert [path.read_text() for path in here.iterdir()] == ["old"]


def test_an_interruption_leaves_the_old_file(here):
    (here / "k.ptx").write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing("k.ptx", []) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert [path.read_text() for path in here.iterdir()] == ["old"]


@pytest.mark.parametrize("options", [["-o", "-"], ["--report", "json"], []], ids=["code", "json", "table"])
@pytest.mark.parametrize("output", ["closed pipe", "/dev/full"])
def test_standard_output_that_fails_ends_cleanly(output, options, here):
    if output == "closed pipe":
        reader, output = os.pipe()
        os.close(reader)
    with open(output, "wb") as stdout:
        done = subprocess.run([*COMPILE, *options], stdout=stdout, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1
    assert not done.stderr or done.stderr.endswith("No space left on device [file]\n"), done.stderr


ENDLESS = """
@extern
def perror(text: i64) -> i32: ...

@kernel
def k(step: i32, y: out[i32[1]]):
    y[0] = perror(0) & 0
    while y[0] < 1:
        y[0] += step
"""


@pytest.mark.parametrize("command", [["run", "-o", "out.npy"], ["bench"]], ids=["run", "bench"])
def test_ctrl_c_stops_a_kernel_that_never_ends(command, here):
    (here / "k.ir").write_text(ENDLESS)
    (here / "out.npy").write_text("old")
    with subprocess.Popen(
        [sys.executable, "-m", "intrinc", *command, "-t", "x86", "k.ir", "step=0"],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:
        try:
            child.stderr.readline()  # The kernel prints a line as it begins.
            child.send_signal(signal.SIGINT)
            assert child.wait(20) == -signal.SIGINT
        finally:
            child.kill()
    assert {path.name: path.read_text() for path in here.iterdir()} == {"k.ir": ENDLESS, "out.npy": "old"}
