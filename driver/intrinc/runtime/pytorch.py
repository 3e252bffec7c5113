"""What a PyTorch tensor means beyond the memory that DLPack shows."""

from __future__ import annotations

import sys
from typing import Any

from intrinc.artifact.signature import Parameter
from intrinc.errors import Error


def check_tensor(param: Parameter, tensor: Any) -> None:
    """Refuse a tensor of which a kernel would see only a part."""
    torch = sys.modules["torch"]
    if type(tensor).__torch_dispatch__ is not torch.Tensor.__torch_dispatch__:
        flaw, advice = f"is a {type(tensor).__name__}, which is more than its memory", "pass a plain tensor"
    elif tensor.requires_grad or torch.autograd.forward_ad.unpack_dual(tensor).tangent is not None:
        flaw, advice = "has a gradient, and autograd does not see this call", "pass `.detach()` of it"
    elif param.is_buffer and tensor.is_neg():
        flaw, advice = "is a lazily negated view", "pass `.resolve_neg()` of it"
    else:
        return
    raise Error("argument", f"`{param.name}` {flaw}", param.span, advice)


def mark_written(tensor: Any) -> None:
    """Autograd then refuses a backward pass that needs the old values, as it does after `tensor.add_(1)`."""
    sys.modules["torch"].autograd.graph.increment_version(tensor)
