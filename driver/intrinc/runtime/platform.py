"""What differs between one vendor's GPU arrays and another's."""

from __future__ import annotations

import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any, NamedTuple

from intrinc.runtime.dlpack import is_torch_tensor, torch_zeros


class ArrayLibrary:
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
        if is_torch_tensor(self.owner):
            return torch_zeros(self.owner, shape, dtype)
        module = sys.modules[type(self.owner).__module__.partition(".")[0]]
        with self.owner.device:
            return module.zeros(shape, dtype)


class Platform(NamedTuple):
    device_types: tuple[int, ...]
    """DLPack's numbers for the memory that its kernels can use."""
    default_stream: int
    """The handle by which `__dlpack__` knows the default stream."""
    stream_handle: Callable[[Any], int]
    """The handle of what a caller gave as `stream=`. It raises an `Error` for what is no stream."""
    library_of: Callable[[Any], ArrayLibrary]
