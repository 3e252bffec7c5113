import platform
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

import intrinc
import intrinc_arm64
from intrinc.conformance import PluginConformance, TargetConformance
from intrinc_arm64.qemu import COMPILER, QEMU

IS_ARM = platform.machine().lower() in ("aarch64", "arm64")
needs_qemu = pytest.mark.skipif(
    not (shutil.which(QEMU) and shutil.which(COMPILER)), reason=f"this needs {QEMU} and {COMPILER}"
)
NATIVE = pytest.param({"target": "arm64"}, id="native")
EMULATED = pytest.param({"target": "arm64", "emulate": True}, id="qemu", marks=needs_qemu)
SOURCE = """
@kernel
def k(x: f16[n], y: out[f32[n]]):
    for i in parallel(n):
        y[i] = round(exp(f32(x[i])))
"""


class TestArm64(PluginConformance, TargetConformance):
    plugin = "arm64"
    machines = (NATIVE if IS_ARM else EMULATED,)


def test_the_code_is_neon_and_calls_only_its_own_stages():
    module = intrinc.compile_source(SOURCE, "arm64")
    assert {"fcvtl", "fmla", "frinta"} <= set(re.findall(r"(\w+)\s+v\d+\.4s", module.text))
    assert all(callee.startswith("k.") for callee in re.findall(r"\bbl\s+(\S+)", module.text))
    elf_machine = int.from_bytes(module.emit("obj")[18:20], "little")
    assert elf_machine == 183  # EM_AARCH64


THIRDS = """
@kernel
def thirds(x: f32[m], at: i64[n], y: out[f32[n]]):
    for i in parallel(n):
        y[i] = x[at[i]] / 3
"""
CALLER = r"""
#include <stdio.h>
#include <stdlib.h>
#include "k.h"
int main(int argc, char **argv) {
    uint64_t control = atol(argv[1]), flags = atol(argv[2]);
    int64_t at[] = {0, 1, atol(argv[3])};
    float x[] = {1, 0x1p-130f, -1};
    union { float numbers[3]; uint32_t bits[3]; } y = {0};
    asm volatile("msr fpcr, %0; msr fpsr, %1" : : "r"(control), "r"(flags) : "memory");
    int status = thirds(x, at, y.numbers, 3, 3);
    asm volatile("mrs %0, fpcr; mrs %1, fpsr" : "=r"(control), "=r"(flags) : : "memory");
    printf("%d %lu %lu %u %u %u", status, control, flags, y.bits[0], y.bits[1], y.bits[2]);
}
"""
FPCR_MODES = {"default": 0, "flush": 1 << 24, "upward": 1 << 22, "downward": 2 << 22, "toward zero": 3 << 22}
DIVISION_BY_ZERO_FLAG = 2


@pytest.fixture(scope="module")
def caller(tmp_path_factory):
    folder, module = tmp_path_factory.mktemp("caller"), intrinc.compile_source(THIRDS, "arm64")
    (folder / "k.o").write_bytes(module.emit("obj"))
    (folder / "k.h").write_text(module.emit("header"))
    (folder / "main.c").write_text(CALLER)
    subprocess.run([COMPILER, "-static", "-o", "caller", "main.c", "k.o"], cwd=folder, check=True)
    return lambda *args: list(map(int, subprocess.check_output([QEMU, folder / "caller", *map(str, args)]).split()))


@needs_qemu
@pytest.mark.parametrize("mode", FPCR_MODES)
def test_the_callers_float_mode_changes_no_result_and_is_put_back(mode, caller):
    registers = [FPCR_MODES[mode], DIVISION_BY_ZERO_FLAG]
    expected = (np.float32([1, 2.0**-130, -1]) / 3).view(np.uint32).tolist()
    assert caller(*registers, 2) == [0, *registers, *expected]
    status, control, flags, *_ = caller(*registers, 3)
    assert status != 0
    assert [control, flags] == registers


@pytest.mark.skipif(IS_ARM, reason="this machine is Arm")
def test_another_host_is_told_of_the_emulator():
    with pytest.raises(intrinc.Error, match="--emulate"):
        intrinc.compile_source(SOURCE, "arm64").kernels["k"](np.zeros(1, np.float16))


def test_it_is_at_most_200_lines():
    assert sum(len(path.read_text().splitlines()) for path in Path(intrinc_arm64.__file__).parent.glob("*.py")) <= 200
