"""CUDA's arrays and streams, as DLPack, CuPy and PyTorch present them."""

from __future__ import annotations

import sys
from typing import Any

from intrinc.api import Error
from intrinc.api.running import ArrayLibrary, Platform

_CUDA, _CUDA_MANAGED = 2, 13
# DLPack does not allow 0. The driver takes either name for that stream.
_LEGACY_DEFAULT_STREAM = 1


def _stream_handle(stream: Any) -> int:
    """A stream's handle, from an integer, a CuPy or PyTorch stream, or anything with `__cuda_stream__`."""
    if hasattr(stream, "__cuda_stream__"):
        stream = stream.__cuda_stream__()[1]
    handle = getattr(stream, "cuda_stream", getattr(stream, "ptr", stream))
    if not isinstance(handle, int):
        raise Error("argument", f"`stream` must be a CUDA stream or its handle, not {type(stream).__name__}")
    return handle


class _Torch(ArrayLibrary):
    def on_its_device(self) -> Any:
        return sys.modules["torch"].cuda.device(self.owner.device)

    def on_stream(self, handle: int) -> Any:
        cuda = sys.modules["torch"].cuda
        return cuda.stream(cuda.default_stream() if handle == _LEGACY_DEFAULT_STREAM else cuda.ExternalStream(handle))

    def current_stream(self) -> int:
        return _stream_handle(sys.modules["torch"].cuda.current_stream())


class _CuPy(ArrayLibrary):
    def on_its_device(self) -> Any:
        return self.owner.device

    def on_stream(self, handle: int) -> Any:
        return sys.modules["cupy"].cuda.ExternalStream(handle)

    def current_stream(self) -> int:
        return _stream_handle(sys.modules["cupy"].cuda.get_current_stream())

    def zeros(self, shape: tuple[int, ...], dtype: str) -> Any:
        return sys.modules["cupy"].zeros(shape, dtype)


def _library_of(owner: Any) -> ArrayLibrary:
    if isinstance(owner, getattr(sys.modules.get("torch"), "Tensor", ())):
        return _Torch(owner)
    if isinstance(owner, getattr(sys.modules.get("cupy"), "ndarray", ())):
        return _CuPy(owner)
    return ArrayLibrary(owner)


CUDA = Platform((_CUDA, _CUDA_MANAGED), _LEGACY_DEFAULT_STREAM, _stream_handle, _library_of)
