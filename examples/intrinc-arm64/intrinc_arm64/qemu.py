"""Links an object into a small program, and runs that under qemu-user once for each call."""

import subprocess
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from intrinc.api import Entry, Error, Job, Output
from intrinc.api.codegen import Buffer, Kernel
from intrinc.api.cpu import c_type, header
from intrinc.api.running import argument_bytes

COMPILER, QEMU = "aarch64-linux-gnu-gcc", "qemu-aarch64"

# Each argument comes in as a length and bytes, and ends at an unreadable page, so that a stray access shows.
_MAIN = """
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
int32_t intrinc_dispatch(int kernel, void **arguments);
int main(int argc, char **argv) {
    const size_t page = 1 << 16, count = atoi(argv[2]);
    size_t sizes[count + 1];
    void *arguments[count + 1];
    for (size_t i = 0; i < count && fread(&sizes[i], 8, 1, stdin); i++) {
        size_t room = (sizes[i] / page + 1) * page;
        char *start = mmap(0, room + page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        mprotect(start, room, PROT_READ | PROT_WRITE);
        fread(arguments[i] = start + room - sizes[i], 1, sizes[i], stdin);
    }
    int32_t status = intrinc_dispatch(atoi(argv[1]), arguments);
    fwrite(&status, 4, 1, stdout);
    for (size_t i = 0; i < count; i++) fwrite(arguments[i], 1, sizes[i], stdout);
}
"""


class Program:
    def __init__(self, job: Job, output: Output) -> None:
        self._kernels, self._folder = job.kernels, tempfile.TemporaryDirectory()
        assert isinstance(output.content, bytes)
        # Apart from `main`, whose headers take many names that a kernel may have.
        dispatch = [header(job), "int32_t intrinc_dispatch(int _kernel, void **_at) {"]
        for number, kernel in enumerate(self._kernels):
            arguments = ", ".join(
                f"_at[{at}]" if isinstance(param, Buffer) else f"*({c_type(param.type)} *)_at[{at}]"
                for at, param in enumerate((*kernel.params, *kernel.sizes))
            )
            dispatch.append(f"if (_kernel == {number}) return {output.kernels[kernel.name]['symbol']}({arguments});")
        files = {"main.c": _MAIN.encode(), "dispatch.c": "\n".join([*dispatch, "}"]).encode(), "k.o": output.content}
        for name, content in files.items():
            Path(self._folder.name, name).write_bytes(content)
        self._run([COMPILER, "-static", "-s", "-o", "program", *files, "-lm"])

    def entries(self) -> dict[str, Entry]:
        return {kernel.name: partial(self._call, kernel) for kernel in self._kernels}

    def _call(self, kernel: Kernel, arguments: Sequence[Any], stream: int | None) -> int:
        params = (*kernel.params, *kernel.sizes)
        sent = [
            given.tobytes() if isinstance(param, Buffer) else argument_bytes(given, param.type)
            for param, given in zip(params, arguments, strict=True)
        ]
        command = [QEMU, "./program", str(self._kernels.index(kernel)), str(len(sent))]
        reply, offset = self._run(command, b"".join(len(each).to_bytes(8, "little") + each for each in sent)), 4
        for param, given, content in zip(params, arguments, sent, strict=True):
            if isinstance(param, Buffer) and param.is_writable:
                given[...] = np.frombuffer(reply, given.dtype, given.size, offset).reshape(given.shape)
            offset += len(content)
        return int.from_bytes(reply[:4], "little")

    def _run(self, command: list[str], input: bytes = b"") -> bytes:
        try:
            return subprocess.run(command, cwd=self._folder.name, input=input, capture_output=True, check=True).stdout
        except OSError as error:
            advice = "on Debian, install qemu-user, gcc-aarch64-linux-gnu and libc6-dev-arm64-cross"
            raise Error("tool", f"cannot run {command[0]}: {error.strerror}", help=advice) from None
        except subprocess.CalledProcessError as error:
            raise Error("emulator", f"{command[0]} failed: {error.stderr.decode(errors='replace')}") from None
