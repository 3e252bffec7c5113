"""What a PyTorch tensor means beyond the memory that DLPack shows. Nothing here imports PyTorch."""

from __future__ import annotations

import ctypes
import math
import mmap
import sys
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from intrinc.artifact.signature import Parameter
from intrinc.errors import Error
from intrinc.runtime.c_library import library_with

PLAIN_TENSOR_TYPES: set[type] = set()
"""`Tensor` and `Parameter`, once a tensor has been met."""
_FEWEST_BYTES_FOR_HUGE_PAGES = 4 << 20


def check_tensor(param: Parameter, tensor: Any) -> None:
    """Refuse a tensor of which a kernel would see only a part."""
    if _has_own_dispatch(tensor):
        raise _refusal(param, f"is a {type(tensor).__name__}, which is more than its memory", "pass a plain tensor")
    check_gradient(param, tensor, can_have_one=False)
    if param.is_buffer and tensor.is_neg():
        raise _refusal(param, "is a lazily negated view", "pass `.resolve_neg()` of it")


def check_gradient(param: Parameter, tensor: Any, can_have_one: bool) -> None:
    torch = sys.modules["torch"]
    if torch.autograd.forward_ad.unpack_dual(tensor).tangent is not None:
        raise _refusal(param, "has a gradient in forward mode, which kernels do not have", "pass `.detach()` of it")
    if tensor.requires_grad and torch.is_grad_enabled() and not can_have_one:
        advice = "pass `.detach()` of it, or call under `torch.no_grad()`"
        if param.kind == "in":
            advice += ", or give the kernel a gradient with `@kernel.backward`"
        raise _refusal(param, "has a gradient, and autograd does not see this call", advice)


def _refusal(param: Parameter, flaw: str, advice: str) -> Error:
    return Error("argument", f"`{param.name}` {flaw}", param.span, advice)


def _has_own_dispatch(tensor: Any) -> bool:
    return type(tensor).__torch_dispatch__ is not sys.modules["torch"].Tensor.__torch_dispatch__


def is_watching(torch: Any) -> bool:
    """Whether a tracer, a dispatch mode or forward-mode differentiation is active."""
    core = torch._C
    if core._get_tracing_state() or core._len_torch_dispatch_stack():
        return True
    return bool(torch.autograd.forward_ad._current_level >= 0)


def is_recording(tensors: Sequence[Any]) -> bool:
    """Whether PyTorch is making a graph, or working on shapes alone, so that it must be shown an operator."""
    torch = sys.modules["torch"]
    subclasses = filter(_has_own_dispatch, tensors)
    return bool(torch._C._len_torch_dispatch_stack()) or any(
        torch._subclasses.fake_tensor.is_fake(x) for x in subclasses
    )


def must_take_part(given: Sequence[Any], is_differentiable: bool) -> bool:
    torch: Any = sys.modules.get("torch")
    tensors = [each for each in given if isinstance(each, torch.Tensor)] if torch else []
    if not tensors:
        return False
    PLAIN_TENSOR_TYPES.update((torch.Tensor, torch.nn.Parameter))
    if torch._C._are_functorch_transforms_active():
        message = "kernels do not work under `torch.func`'s transforms, such as `vmap` and `grad`"
        raise Error("unsupported", message, help="use `...` in place of `vmap`, and `backward` in place of `grad`")
    needs_gradient = any(tensor.requires_grad for tensor in tensors) and torch.is_grad_enabled()
    return (needs_gradient and is_differentiable) or bool(torch._C._get_tracing_state()) or is_recording(tensors)


def mark_written(tensor: Any) -> None:
    """Autograd then refuses a backward pass that needs the old values, as it does after `tensor.add_(1)`."""
    sys.modules["torch"].autograd.graph.increment_version(tensor)


def allocator(shape: tuple[int, ...], dtype_name: str) -> Callable[[], Any]:
    """Makes a packed tensor on the CPU, as PyTorch's own compiled code does. `torch.empty` takes twice as long."""
    torch = sys.modules["torch"]
    strides = tuple(math.prod(max(extent, 1) for extent in shape[axis + 1 :]) for axis in range(len(shape)))
    dtype = getattr(torch, dtype_name)
    empty = partial(torch._C._dynamo.guards._empty_strided_cpu, shape, strides, dtype)
    if sys.platform == "linux" and math.prod(shape) * dtype.itemsize >= _FEWEST_BYTES_FOR_HUGE_PAGES:
        return lambda: _on_huge_pages(empty())
    return empty


def _on_huge_pages(tensor: Any) -> Any:
    """A fault on each small page of a fresh output would take longer than most kernels. NumPy asks for this too."""
    libc = library_with("madvise")
    assert libc
    before_a_page = -tensor.data_ptr() % mmap.PAGESIZE
    start, length = tensor.data_ptr() + before_a_page, tensor.nbytes - before_a_page
    # It is only advice, and a kernel without huge pages refuses it.
    libc.madvise(ctypes.c_void_p(start), ctypes.c_size_t(length - length % mmap.PAGESIZE), mmap.MADV_HUGEPAGE)
    return tensor
