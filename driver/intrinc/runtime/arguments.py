"""Checks Python arguments against a kernel's parameters."""

from __future__ import annotations

import copy
import math
import numbers
import sys
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from intrinc.artifact.signature import Parameter
from intrinc.errors import Error
from intrinc.ir.nodes import SIZE_LIMIT
from intrinc.ir.types import Number, StorageFormat, Type, bf16, boolean
from intrinc.runtime.devices import DeviceArray, is_on_gpu
from intrinc.runtime.dlpack import dtype_name, host_view, is_torch_tensor, numpy_dtype
from intrinc.runtime.platform import Platform
from intrinc.runtime.pytorch import allocator, check_tensor

type Array = np.ndarray[Any, np.dtype[Any]]
# What NumPy, PyTorch and CuPy raise when they cannot make an array.
_ALLOCATION_ERRORS = (MemoryError, ValueError, RuntimeError, TypeError, AttributeError)


@cache
def dtype_of(type: Type) -> np.dtype[Any]:
    if isinstance(type, StorageFormat):
        return numpy_dtype(type.dtype)
    names = {bf16: "bfloat16", boolean: "bool"}
    return numpy_dtype(names.get(type) or f"{type.name[0]}{type.bytes}")


def scalar_argument(param: Parameter, given: Any) -> Number:
    type = param.type
    if isinstance(given, np.generic | np.ndarray) or is_torch_tensor(given):
        _check_plain(param, given)
        if given.ndim == 0:
            given = given.item()
    wanted = numbers.Real if type.is_float else bool if type is boolean else numbers.Integral
    if not isinstance(given, wanted):
        raise Error("argument", f"`{param.name}` is a single {type}, not {_kind(given)}", param.span)
    number: Number = int(given) if isinstance(given, numbers.Integral) else float(given)
    if type.is_integer and not type.min <= number <= type.max:
        raise Error(
            "argument", f"`{param.name}` does not fit in {type}", param.span, f"{type} holds {type.min} to {type.max}"
        )
    return type.fit(number)


def array_argument(buffer: Parameter, given: Any, platform: Platform | None, stream: int | None) -> Array | DeviceArray:
    """A view of the argument. Nothing is copied."""
    dtype = dtype_of(buffer.type)
    _check_plain(buffer, given)
    array = np.asarray(given) if isinstance(given, np.ndarray) else _foreign_array(buffer, given, platform, stream)
    if array.dtype != (dtype if isinstance(array, np.ndarray) else dtype.name):
        raise wrong_type(buffer, given if is_torch_tensor(given) else array)
    if buffer.is_writable and isinstance(array, np.ndarray) and not array.flags.writeable:
        raise unusable_output(buffer, "read-only")
    return array


def wrong_type(buffer: Parameter, given: Any, choices: Sequence[Type] = ()) -> Error:
    types = list(dict.fromkeys(choices)) or [buffer.type]
    dtype = dtype_of(types[0]).name
    conversion = f"to(torch.{dtype})" if is_torch_tensor(given) else f"astype({dtype!r})"
    message = f"`{buffer.name}` must be {' or '.join(map(str, types))}, not {dtype_name(given)}"
    return Error("argument", message, buffer.span, f"convert it with `.{conversion}`")


def unusable_output(buffer: Parameter, flaw: str) -> Error:
    return Error("argument", f"the output `{buffer.name}` is {flaw}", buffer.span, "pass a contiguous, writable array")


def _check_plain(param: Parameter, given: Any) -> None:
    """Refuse an array that means more than its elements do, since a kernel sees only those."""
    if type(given) is np.ndarray:
        return
    if is_torch_tensor(given):
        check_tensor(param, given)
    elif isinstance(given, getattr(sys.modules.get("numpy.ma"), "MaskedArray", ())):
        message = f"`{param.name}` is a masked array, and a kernel would ignore its mask"
        raise Error("argument", message, param.span, "pass `.filled(value)` of it, or its `.data` and `.mask` apart")
    elif isinstance(given, np.ndarray) and _has_own_arithmetic(type(given)):
        message = f"`{param.name}` is a {type(given).__name__}, whose own rules of arithmetic a kernel would ignore"
        raise Error("argument", message, param.span, "pass `numpy.asarray` of it, if the bare numbers are meant")


def _has_own_arithmetic(subclass: type) -> bool:
    """As an array with units has, and a `memmap` or a `matrix` has not."""
    hooks = ("__array_ufunc__", "__array_function__")
    return any(getattr(subclass, hook) is not getattr(np.ndarray, hook) for hook in hooks)


def _foreign_array(buffer: Parameter, given: Any, platform: Platform | None, stream: int | None) -> Array | DeviceArray:
    name = f"`{buffer.name}`"
    if isinstance(given, np.generic) and not buffer.is_writable:
        return np.asarray(given)
    if given is not None and given is buffer.default:  # Only a vectorised function's can have one.
        return np.asarray(given, dtype_of(buffer.type))
    if not hasattr(given, "__dlpack__"):
        advice = "pass a NumPy array, or anything with DLPack"
        raise Error("argument", f"{name} is a buffer, {buffer.type_text}, not {_kind(given)}", buffer.span, advice)
    try:
        # It will not export a tensor that could have a gradient, even where none is being recorded.
        given = given.detach() if is_torch_tensor(given) and given.requires_grad else given
        if not is_on_gpu(given):
            return host_view(given)
        if platform is None:
            raise Error("argument", f"{name} is on a GPU, and this kernel runs on the CPU", buffer.span, "copy it over")
        return DeviceArray(given, stream, platform)
    except (AttributeError, BufferError, RuntimeError, TypeError, ValueError) as error:
        raise Error("argument", f"cannot use {name} through DLPack: {error}", buffer.span) from None


def is_aligned(array: Array | DeviceArray) -> bool:
    return array.address % array.itemsize == 0 if isinstance(array, DeviceArray) else array.flags.aligned


def layout_flaw(array: Array | DeviceArray) -> str | None:
    is_contiguous = array.is_contiguous if isinstance(array, DeviceArray) else array.flags.c_contiguous
    if not is_contiguous:
        return "strided"
    return None if is_aligned(array) else "misaligned"


def overlap(a: Array | DeviceArray, b: Array | DeviceArray) -> bool:
    if isinstance(a, DeviceArray) and isinstance(b, DeviceArray):
        return max(a.extent.start, b.extent.start) < min(a.extent.stop, b.extent.stop)
    return isinstance(a, np.ndarray) and isinstance(b, np.ndarray) and np.shares_memory(a, b)


def coincide(a: Array | DeviceArray, b: Array | DeviceArray) -> bool:
    first, second = (each.address if isinstance(each, DeviceArray) else each.ctypes.data for each in (a, b))
    return first == second and a.shape == b.shape and (a.strides == b.strides or not (layout_flaw(a) or layout_flaw(b)))


def reshaped(packed: Array | DeviceArray, shape: tuple[int, ...]) -> Array | DeviceArray:
    if isinstance(packed, np.ndarray):
        return packed.reshape(shape)
    view = copy.copy(packed)
    view.shape = shape
    return view


def contiguous_copy(buffer: Parameter, array: Array | DeviceArray, shape: tuple[int, ...]) -> Array | DeviceArray:
    """Broadcast to `shape`."""
    try:
        return np.broadcast_to(array, shape).copy() if isinstance(array, np.ndarray) else array.copy(shape)
    except _ALLOCATION_ERRORS as error:
        message = f"cannot make a contiguous copy of `{buffer.name}`, with shape {array.shape}: {error}"
        raise Error("argument", message, buffer.span) from None


def allocate(buffer: Parameter, shape: tuple[int, ...], like: Any) -> Any:
    """Zero where the kernel leaves it. It is from the library of `like`, and beside it, or else from NumPy."""
    dtype = dtype_of(buffer.type)
    try:
        if math.prod(shape) > SIZE_LIMIT:
            raise MemoryError("it is too large")
        if isinstance(like, DeviceArray):
            return like.new(shape, dtype.name, zeroed=not buffer.is_overwritten)
        if like is None:
            return np.zeros(shape, dtype)
        tensor = allocator(shape, dtype.name)()
        return tensor if buffer.is_overwritten else tensor.zero_()
    except _ALLOCATION_ERRORS as error:
        raise Error("argument", f"cannot allocate `{buffer.name}` with shape {shape}: {error}", buffer.span) from None


def _kind(given: object) -> str:
    return repr(given) if isinstance(given, float | bool | None) else f"a value of type {type(given).__name__}"
