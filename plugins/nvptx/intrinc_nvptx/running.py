"""Runs a kernel's launches: on the emulator, or on a GPU."""

from __future__ import annotations

import weakref
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

import numpy as np

from intrinc.api import Error, Value
from intrinc.api.codegen import GpuKernel
from intrinc.api.running import Array, DeviceArray, argument_bytes, planned_grid
from intrinc_nvptx.emulator import Emulator
from intrinc_nvptx.gpus import Driver, Gpu, driver

_STATUS_BYTES = 4
_DEFAULT_STREAM = 0


class Emulated:
    def __init__(self, kernel: GpuKernel, emulator: Emulator) -> None:
        self.kernel, self.emulator = kernel, emulator

    def __call__(self, arguments: Sequence[Any], stream: int | None) -> int:
        kernel, status = self.kernel, np.zeros(1, np.int32)
        scratch = [np.full(kernel.scratch_bytes // 8, 0xCDCDCDCDCDCDCDCD, np.uint64)] * (kernel.scratch_bytes > 0)
        everything: list[Any] = [*arguments, status, *scratch]
        values = [
            argument_bytes(given, param.type) if isinstance(param, Value) else given
            for param, given in zip(kernel.params, everything, strict=True)
        ]
        for launch in kernel.launches:
            self.emulator.launch(launch.entry, planned_grid(kernel, launch, arguments), launch.block, values)
        return int(status[0])


class OnGpu:
    """Runs on the GPU that the arrays are on, or else the first.

    With no stream given, it runs on the current stream of the first array's library, in order with the other arrays'.
    """

    def __init__(self, kernel: GpuKernel, module: LoadedModule) -> None:
        self.kernel, self.module = kernel, module
        # The sizes were checked in Python, so only the kernel's other faults are worth waiting for.
        self.can_fail = any(fault.kind != "size" for fault in kernel.kernel.faults)

    def __call__(self, arguments: Sequence[Any], stream: int | None) -> int:
        on_device = [given for given in arguments if isinstance(given, DeviceArray)]
        ordinals = {array.device for array in on_device} or {0}
        if len(ordinals) > 1:
            raise Error("argument", f"the arrays are on different GPUs: {sorted(ordinals)}")
        gpu = self.module.cuda.gpus[ordinals.pop()]
        module = self.module.on(gpu)
        first, *others = dict.fromkeys([array.stream for array in on_device] or [stream or _DEFAULT_STREAM])
        with gpu.current(), ExitStack() as cleanup:
            queue = _Stream(gpu, first, cleanup)
            for other in others:
                _order(gpu.cuda, earlier=other, later=first)
            status = self._run(module, arguments, queue)
            for other in others:
                _order(gpu.cuda, earlier=first, later=other)
        return status

    def _run(self, module: Any, arguments: Sequence[Any], stream: _Stream) -> int:
        cuda, kernel = self.module.cuda, self.kernel
        status = np.zeros(1, np.int32)
        values: list[int] = []
        read_back: dict[int, Array] = {}
        for param, given in zip(kernel.params, arguments, strict=False):
            if isinstance(param, Value):
                values.append(param.type.to_bits(given))
            elif isinstance(given, DeviceArray):
                values.append(given.address)
            else:
                values.append(stream.upload(given))
                if param.is_writable and given.nbytes:
                    read_back[values[-1]] = given
        values.append(stream.allocate(_STATUS_BYTES))
        cuda.cuMemsetD32Async(values[-1], 0, 1, stream.handle)
        if self.can_fail:
            read_back[values[-1]] = status
        if kernel.scratch_bytes:
            values.append(stream.allocate(kernel.scratch_bytes))

        # The driver takes a pointer to each argument, and reads as many of its low bytes as the parameter has.
        slots = np.array(values, np.uint64)
        pointers = slots.ctypes.data + np.arange(len(slots), dtype=np.uint64) * slots.itemsize
        for launch in kernel.launches:
            function = cuda.cuModuleGetFunction(module, launch.entry.encode())
            grid = planned_grid(kernel, launch, arguments)
            cuda.cuLaunchKernel(function, grid, 1, 1, launch.block, 1, 1, 0, stream.handle, pointers.ctypes.data, 0)
        for address, array in read_back.items():
            cuda.cuMemcpyDtoHAsync(array.ctypes.data, address, array.nbytes, stream.handle)
        if read_back or any(map(_needs_waiting, arguments)):
            cuda.cuStreamSynchronize(stream.handle)
        return int(status[0])


def _needs_waiting(argument: object) -> bool:
    return argument.needs_waiting if isinstance(argument, DeviceArray) else isinstance(argument, np.ndarray)


def _order(cuda: Driver, earlier: int, later: int) -> None:
    """Make one stream's future work wait for what another has been given so far."""
    event = cuda.cuEventCreate(cuda.api.CUevent_flags.CU_EVENT_DISABLE_TIMING.value)
    try:
        cuda.cuEventRecord(event, earlier)
        cuda.cuStreamWaitEvent(later, event, 0)
    finally:
        cuda.cuEventDestroy(event)


class _Stream:
    """The stream of one call, with memory that is freed once `cleanup` has ended and the stream is done with it."""

    def __init__(self, gpu: Gpu, handle: int, cleanup: ExitStack) -> None:
        self.handle = handle
        self._gpu, self._cleanup = gpu, cleanup

    def allocate(self, size: int) -> int:
        cuda = self._gpu.cuda
        if self._gpu.has_memory_pools:
            address = int(cuda.cuMemAllocAsync(size, self.handle))
            self._cleanup.callback(cuda.cuMemFreeAsync, address, self.handle)
        else:
            address = int(cuda.cuMemAlloc(size))
            self._cleanup.callback(self._free_when_done, address)
        return address

    def _free_when_done(self, address: int) -> None:
        self._gpu.cuda.cuStreamSynchronize(self.handle)
        self._gpu.cuda.cuMemFree(address)

    def upload(self, array: Array) -> int:
        address = self.allocate(max(array.nbytes, 1))
        if array.nbytes:
            self._gpu.cuda.cuMemcpyHtoDAsync(address, array.ctypes.data, array.nbytes, self.handle)
        return address


class LoadedModule:
    """PTX, loaded once on each GPU that it is used on, and unloaded when the kernels are dropped."""

    def __init__(self, ptx: str, arch: str) -> None:
        self.cuda = driver()
        self._ptx, self._arch = ptx, arch
        self._modules: dict[Gpu, Any] = {}

    def on(self, gpu: Gpu) -> Any:
        if gpu not in self._modules:
            module = gpu.load(self._ptx, self._arch)
            weakref.finalize(self, gpu.unload, module).atexit = False
            self._modules[gpu] = module
        return self._modules[gpu]
