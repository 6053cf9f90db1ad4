"""The functions of ../../api.cpp."""

import ctypes
import functools
import os
from collections.abc import Sequence
from typing import NamedTuple

# The stand-ins for NVIDIA's libraries are here too.
FOLDER = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))


class Operand(ctypes.Structure):
    _fields_ = (
        ("start", ctypes.c_void_p),
        ("run_bytes", ctypes.c_uint64),
        ("rank", ctypes.c_uint64),
        ("sizes", ctypes.POINTER(ctypes.c_uint64)),
        ("strides", ctypes.POINTER(ctypes.c_uint64)),
        ("is_written", ctypes.c_bool),
    )


class Verdict(NamedTuple):
    fails: bool
    findings: str


@functools.cache
def _library() -> ctypes.CDLL:
    return ctypes.CDLL(os.path.join(FOLDER, "libwarpsim_runtime.so"))


def _call(function: str, *arguments: object) -> None:
    error = getattr(_library(), "__warpsim" + function)(*arguments)
    if error != 0:
        describe = _library().cudaGetErrorString
        describe.restype = ctypes.c_char_p
        raise RuntimeError(f"CUDA error: {describe(error).decode()}")


def borrow(address: int, size: int) -> "ctypes.Array[ctypes.c_char]":
    storage = ctypes.c_void_p()
    _call("Borrow", ctypes.c_void_p(address), ctypes.c_size_t(size), ctypes.byref(storage))
    return (ctypes.c_char * size).from_address(storage.value or 0)


def operand(address: int, element_bytes: int, shape: Sequence[int], strides: Sequence[int], is_written: bool) -> Operand:
    """The strides count elements."""
    dimensions = sorted(((stride * element_bytes, size) for size, stride in zip(shape, strides) if stride), reverse=True)
    run_bytes = element_bytes
    while dimensions and (dimensions[-1][0] <= run_bytes or dimensions[-1][1] == 1):
        stride, size = dimensions.pop()
        run_bytes += stride * (size - 1)
    numbers = ctypes.c_uint64 * len(dimensions)
    sizes, steps = numbers(*(size for _, size in dimensions)), numbers(*(stride for stride, _ in dimensions))
    return Operand(address, run_bytes, len(dimensions), sizes, steps, is_written)


def record_operator(name: str, stream: int, operands: Sequence[Operand]) -> None:
    table = (Operand * len(operands))(*operands)
    _call("RecordOperator", name.encode(), ctypes.c_void_p(stream), table, ctypes.c_size_t(len(operands)))


def begin_test(suppressions: Sequence[str]) -> None:
    """Raises ValueError for a suppression that is wrong."""
    problems: list[bytes] = []
    _call("BeginTest", os.fsencode("\n".join(suppressions)), ctypes.CFUNCTYPE(None, ctypes.c_char_p)(problems.append))
    if problems:
        raise ValueError(os.fsdecode(problems[0]))


def end_test() -> Verdict:
    verdicts: list[Verdict] = []

    def take(fails: bool, findings: bytes) -> None:
        verdicts.append(Verdict(fails, findings.decode(errors="replace")))

    _call("EndTest", ctypes.CFUNCTYPE(None, ctypes.c_bool, ctypes.c_char_p)(take))
    # The runtime API would give this test's fault to the next one that asks.
    _library().cudaGetLastError()
    return verdicts[0]


def refuse_version(module: str, error: Exception) -> None:
    from importlib import metadata

    packages = metadata.packages_distributions().get(module.partition(".")[0], [])
    versions = ", ".join(f"{package} {metadata.version(package)}" for package in sorted(set(packages)))
    message = f"warpsim cannot adapt `{module}` ({versions or 'of no known version'}): {error}"
    _call("Refuse", message.encode(), b"docs/python.md lists the versions that work")
