"""Other libraries' arrays on the CPU: stand-ins that export bf16, and that predate DLPack's versions."""

import ctypes
import gc
import weakref

import numpy as np
import pytest

import intrinc
from support import bfloat16, elementwise_source, kernel

double = kernel(elementwise_source("a + a", ["bf16"], "bf16"))
pointer_in = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class Bf16Tensor:
    """NumPy's export of the bits, with the type code set to `kDLBfloat` at the offset that dlpack.h gives it."""

    def __init__(self, array):
        self.bits = array.view(np.uint16)

    def __dlpack_device__(self):
        return 1, 0

    def __dlpack__(self, **keywords):
        capsule = self.bits.__dlpack__(**keywords)
        name, offset = (b"dltensor_versioned", 52) if keywords.get("max_version") else (b"dltensor", 20)
        ctypes.c_uint8.from_address(pointer_in(capsule, name) + offset).value = 4
        return capsule


class OldBf16Tensor(Bf16Tensor):
    def __dlpack__(self, stream=None):
        return super().__dlpack__()


def test_bf16_is_read_and_written_in_place_and_then_let_go():
    x, y = np.arange(40).astype(bfloat16), np.zeros(20, bfloat16)
    output = Bf16Tensor(y)
    assert double(Bf16Tensor(x[::2]), output) is output
    assert y.tolist() == list(range(0, 80, 4))
    assert double(OldBf16Tensor(x[3:5])).tolist() == [6, 8]
    exported = weakref.ref(output.bits)
    del output
    gc.collect()
    assert exported() is None


def test_bf16_is_not_confused_with_its_bits_and_read_only_is_kept():
    x = np.ones(3, bfloat16)
    with pytest.raises(intrinc.Error, match="must be u16, not bfloat16"):
        kernel(elementwise_source("a", ["u16"], "u16"))(Bf16Tensor(x))
    with pytest.raises(intrinc.Error, match="the output `y` is read-only"):
        double(x, Bf16Tensor(np.frombuffer(bytes(6), bfloat16)))
    with pytest.raises(intrinc.Error, match="overlaps"):
        double(Bf16Tensor(x[1:]), Bf16Tensor(x[:-1]))


class Unversioned:
    """As PyTorch 2.8 exports."""

    def __init__(self, array):
        self.array, self.__dlpack_device__ = array, array.__dlpack_device__

    def __dlpack__(self, stream=None):
        return self.array.__dlpack__()


class Immutable(bytes):
    """As JAX exports: without a version, and with a read-only buffer."""

    def __dlpack_device__(self):
        return 1, 0

    def __dlpack__(self, stream=None):
        return np.zeros(3, np.float32).__dlpack__()


class Copying(Unversioned):
    def __dlpack__(self, **keywords):
        return self.array.__dlpack__(**keywords | {"copy": True})


add_one = kernel(elementwise_source("a + 1", ["f32"], "f32"))


@pytest.mark.parametrize("length", [0, 3])
def test_an_unversioned_export_can_be_an_output(length):
    x, y = np.arange(length, dtype=np.float32), np.zeros(length, np.float32)
    add_one(Unversioned(x[::-1]), Unversioned(y))
    assert y.tolist() == (x[::-1] + 1).tolist()
    halves = np.zeros(length, bfloat16)
    double(x.astype(bfloat16), OldBf16Tensor(halves))
    assert halves.tolist() == (2 * x).tolist()


@pytest.mark.parametrize("export", [Immutable(12), Copying(np.zeros(3, np.float32))], ids=["immutable", "copy"])
def test_an_export_that_must_not_be_written_is_only_an_input(export):
    assert add_one(export).tolist() == [1, 1, 1]
    with pytest.raises(intrinc.Error, match="the output `y` is read-only"):
        add_one(np.ones(3, np.float32), export)
