"""The devices that run PTX: the emulator, and a GPU."""

from __future__ import annotations

import weakref
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np

from intrinc.api import Error
from intrinc.api.running import Array, Device, DeviceArray, HostDevice, Queue
from intrinc_nvptx.emulator import Emulator
from intrinc_nvptx.gpus import Driver, Gpu, driver

_DEFAULT_STREAM = 0


class Emulated(HostDevice):
    def __init__(self, ptx: str, bias: bool | str) -> None:
        self._emulator = Emulator(ptx, bias)

    def launch(self, entry: str, grid: int, block: int, arguments: Sequence[Array | bytes]) -> None:
        self._emulator.launch(entry, grid, block, arguments)


class LoadedModule(Device):
    """PTX, loaded once on each GPU that it is used on, and unloaded when the kernels are dropped."""

    def __init__(self, ptx: str, arch: str) -> None:
        self._cuda = driver()
        self._ptx, self._arch = ptx, arch
        self._modules: dict[Gpu, Any] = {}

    @contextmanager
    def queue(self, arrays: Sequence[DeviceArray], stream: int | None) -> Iterator[Queue]:
        """It is on the GPU that the arrays are on, or else the first.

        With no stream given, it is the current stream of the first array's library, in order with the other arrays'.
        """
        ordinals = {array.device for array in arrays} or {0}
        if len(ordinals) > 1:
            raise Error("argument", f"the arrays are on different GPUs: {sorted(ordinals)}")
        gpu = self._cuda.gpus[ordinals.pop()]
        module = self._on(gpu)
        first, *others = dict.fromkeys([array.stream for array in arrays] or [stream or _DEFAULT_STREAM])
        with gpu.current(), ExitStack() as cleanup:
            for other in others:
                _order(gpu.cuda, earlier=other, later=first)
            yield _Stream(gpu, module, first, cleanup)
            for other in others:
                _order(gpu.cuda, earlier=first, later=other)

    def _on(self, gpu: Gpu) -> Any:
        if gpu not in self._modules:
            module = gpu.load(self._ptx, self._arch)
            weakref.finalize(self, gpu.unload, module).atexit = False
            self._modules[gpu] = module
        return self._modules[gpu]


def _order(cuda: Driver, earlier: int, later: int) -> None:
    """Make one stream's future work wait for what another has been given so far."""
    event = cuda.cuEventCreate(cuda.api.CUevent_flags.CU_EVENT_DISABLE_TIMING.value)
    try:
        cuda.cuEventRecord(event, earlier)
        cuda.cuStreamWaitEvent(later, event, 0)
    finally:
        cuda.cuEventDestroy(event)


class _Stream(Queue):
    """The stream of one call, with memory that is freed once `cleanup` has ended and the stream is done with it."""

    def __init__(self, gpu: Gpu, module: Any, handle: int, cleanup: ExitStack) -> None:
        self._gpu, self._cuda = gpu, gpu.cuda
        self._module, self._handle, self._cleanup = module, handle, cleanup

    def allocate(self, size: int, zeroed: bool) -> int:
        cuda = self._cuda
        if self._gpu.has_memory_pools:
            address = int(cuda.cuMemAllocAsync(size, self._handle))
            self._cleanup.callback(cuda.cuMemFreeAsync, address, self._handle)
        else:
            address = int(cuda.cuMemAlloc(size))
            self._cleanup.callback(self._free_when_done, address)
        if zeroed:
            cuda.cuMemsetD32Async(address, 0, size // 4, self._handle)
        return address

    def _free_when_done(self, address: int) -> None:
        self.wait()
        self._cuda.cuMemFree(address)

    def upload(self, array: Array) -> int:
        address = self.allocate(max(array.nbytes, 4), zeroed=False)
        if array.nbytes:
            self._cuda.cuMemcpyHtoDAsync(address, array.ctypes.data, array.nbytes, self._handle)
        return address

    def download(self, memory: int, array: Array) -> None:
        self._cuda.cuMemcpyDtoHAsync(array.ctypes.data, memory, array.nbytes, self._handle)

    def launch(self, entry: str, grid: int, block: int, arguments: Sequence[int | bytes]) -> None:
        # The driver takes a pointer to each argument, and reads as many of its low bytes as the parameter has.
        words = [int.from_bytes(each, "little") if isinstance(each, bytes) else each for each in arguments]
        slots = np.array(words, np.uint64)
        pointers = slots.ctypes.data + np.arange(len(slots), dtype=np.uint64) * slots.itemsize
        function = self._cuda.cuModuleGetFunction(self._module, entry.encode())
        self._cuda.cuLaunchKernel(function, grid, 1, 1, block, 1, 1, 0, self._handle, pointers.ctypes.data, 0)

    def wait(self) -> None:
        self._cuda.cuStreamSynchronize(self._handle)
