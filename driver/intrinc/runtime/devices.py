"""Arrays on a GPU, such as CuPy's and PyTorch's, seen through DLPack."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

from intrinc.errors import Error
from intrinc.runtime.dlpack import Tensor, is_torch_tensor, torch_zeros

_CUDA, _CUDA_MANAGED = 2, 13
_LEGACY_DEFAULT_STREAM = 1


def is_on_gpu(array: Any) -> bool:
    return array.__dlpack_device__()[0] in (_CUDA, _CUDA_MANAGED)


def stream_handle(stream: Any) -> int:
    """A stream's handle, from an integer, a CuPy or PyTorch stream, or anything with `__cuda_stream__`."""
    if hasattr(stream, "__cuda_stream__"):
        stream = stream.__cuda_stream__()[1]
    handle = getattr(stream, "cuda_stream", getattr(stream, "ptr", stream))
    if not isinstance(handle, int):
        raise Error("argument", f"`stream` must be a CUDA stream or its handle, not {type(stream).__name__}")
    return handle


class _Library:
    """An array's library, of which nothing is known beyond DLPack."""

    def __init__(self, owner: Any) -> None:
        self.owner = owner

    def on_its_device(self) -> AbstractContextManager[object]:
        return nullcontext()

    def on_stream(self, handle: int) -> AbstractContextManager[object]:
        return nullcontext()

    def current_stream(self) -> int | None:
        """The stream that the library's next work on the current device would go to, if it can be asked."""
        return None

    def zeros(self, shape: tuple[int, ...], dtype: str) -> Any:
        module = sys.modules[type(self.owner).__module__.partition(".")[0]]
        with self.owner.device:
            return module.zeros(shape, dtype)


class _Torch(_Library):
    def on_its_device(self) -> Any:
        return sys.modules["torch"].cuda.device(self.owner.device)

    def on_stream(self, handle: int) -> Any:
        cuda = sys.modules["torch"].cuda
        return cuda.stream(cuda.default_stream() if handle == _LEGACY_DEFAULT_STREAM else cuda.ExternalStream(handle))

    def current_stream(self) -> int:
        return stream_handle(sys.modules["torch"].cuda.current_stream())

    def zeros(self, shape: tuple[int, ...], dtype: str) -> Any:
        return torch_zeros(self.owner, shape, dtype)


class _CuPy(_Library):
    def on_its_device(self) -> Any:
        return self.owner.device

    def on_stream(self, handle: int) -> Any:
        return sys.modules["cupy"].cuda.ExternalStream(handle)

    def current_stream(self) -> int:
        return stream_handle(sys.modules["cupy"].cuda.get_current_stream())

    def zeros(self, shape: tuple[int, ...], dtype: str) -> Any:
        return sys.modules["cupy"].zeros(shape, dtype)


def _library_of(owner: Any) -> _Library:
    if is_torch_tensor(owner):
        return _Torch(owner)
    if isinstance(owner, getattr(sys.modules.get("cupy"), "ndarray", ())):
        return _CuPy(owner)
    return _Library(owner)


class DeviceArray:
    """An array made ready for work on `stream`, or if that is None, on its library's current stream."""

    def __init__(self, owner: Any, stream: int | None) -> None:
        self._owner, self._asked_stream = owner, stream
        self._library = _library_of(owner)
        # Each device has its own current stream, and PyTorch exports only from the current device.
        with self._library.on_its_device():
            if stream is None:
                stream = self._library.current_stream()
            # DLPack does not allow 0. The driver takes either name for that stream.
            self.stream = stream or _LEGACY_DEFAULT_STREAM
            """The stream that waits for the library's earlier work on the array."""
            # The capsule is left unconsumed, so it keeps the memory alive and frees its own record.
            self._capsule = owner.__dlpack__(stream=self.stream)
        self.needs_waiting = stream is None
        """Whether a call must wait for its kernel: the array's next use is on an unknown stream, or it is a copy."""
        tensor = Tensor.inside(self._capsule)
        self.address: int = tensor.data + tensor.byte_offset
        self.device: int = owner.__dlpack_device__()[1]
        self.shape: tuple[int, ...] = tuple(tensor.shape[: tensor.ndim])
        self.dtype = tensor.dtype
        dense = [math.prod(self.shape[axis + 1 :]) for axis in range(tensor.ndim)]
        strides = tensor.strides[: tensor.ndim] if tensor.strides else dense
        reaches = [(extent - 1) * stride for extent, stride in zip(self.shape, strides, strict=True)]
        self.is_contiguous = 0 in self.shape or reaches == [
            (n - 1) * step for n, step in zip(self.shape, dense, strict=True)
        ]
        size = tensor.bits // 8 * (0 not in self.shape)
        low, high = sum(min(reach, 0) for reach in reaches), sum(max(reach, 0) for reach in reaches) + 1
        self.extent = range(self.address + low * size, self.address + high * size)

    @contextmanager
    def _beside_the_kernel(self) -> Iterator[None]:
        """Have the library work on the kernel's device and stream, and so in order with it."""
        library = self._library
        with library.on_its_device(), nullcontext() if self._asked_stream is None else library.on_stream(self.stream):
            yield

    def zeros(self, shape: tuple[int, ...], dtype: str) -> Any:
        with self._beside_the_kernel():
            return self._library.zeros(shape, dtype)

    def copy(self) -> DeviceArray:
        dense = self.zeros(self.shape, self.dtype)
        with self._beside_the_kernel():
            dense[...] = self._owner
        copy = DeviceArray(dense, self._asked_stream)
        copy.needs_waiting = True
        return copy
