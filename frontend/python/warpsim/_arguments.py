"""Python's values as the command line's."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy

Array = Any  # Of NumPy.
Value = Array | int | float | bytes | str

_DTYPES = {
    "bool": "bool", "char": "int8", "signed char": "int8", "unsigned char": "uint8", "short": "int16",
    "unsigned short": "uint16", "int": "int32", "unsigned int": "uint32", "long": "int64", "long long": "int64",
    "unsigned long": "uint64", "unsigned long long": "uint64", "__half": "float16", "float": "float32",
    "double": "float64",
}  # fmt: skip


def is_array(value: Value) -> bool:
    return isinstance(value, numpy.ndarray)


def is_read_only(parameter: str) -> bool:
    return parameter.endswith(" const*")


def check_array(name: str, array: Array, parameter: str) -> None:
    """`parameter` is its type in C++, or empty."""
    if array.dtype.kind not in "biufc" or not array.dtype.isnative or array.dtype.char in "gG":
        raise TypeError(f"argument `{name}` has dtype {array.dtype}, which no kernel can take")
    wanted = _DTYPES.get(parameter.removesuffix("*").removesuffix(" volatile").removesuffix(" const"))
    if wanted is not None and array.dtype != wanted and not parameter.startswith("char"):
        raise TypeError(f"argument `{name}` has dtype {array.dtype}, but the parameter is `{parameter}`; use {wanted}")
    if not array.flags.c_contiguous:
        raise ValueError(f"argument `{name}` is strided; pass numpy.ascontiguousarray of it")
    if not array.flags.writeable and not is_read_only(parameter):
        raise ValueError(f"argument `{name}` is read-only, but the kernel may write to it; pass a copy")


def check_apart(arrays: Mapping[str, Array]) -> None:
    """Each array gets a buffer of its own, which would hide a race between two views."""
    for (first, one), (second, other) in itertools.combinations(arrays.items(), 2):
        if numpy.may_share_memory(one, other):
            raise ValueError(f"arguments `{first}` and `{second}` share memory, which is not supported; pass a copy")


def text_of(name: str, value: Value, file: Path) -> str:
    """An array is saved to `file`."""
    if is_array(value):
        numpy.save(file, value)
        return f"@{file}"
    if isinstance(value, numpy.generic):
        value = value.item()
    if isinstance(value, bytes):
        return f"bytes:{value.hex()}"
    if isinstance(value, (int, float, str)):
        return str(int(value) if isinstance(value, bool) else value)
    raise TypeError(f"argument `{name}` is a {type(value).__name__}, not a NumPy array or a number")


def option_words(options: Mapping[str, object]) -> Iterator[str]:
    """True is a switch, a list repeats its option, and a tuple is joined by commas."""
    for name, given in options.items():
        option = "-" + name if len(name) == 1 else "--" + name.replace("_", "-")
        for value in given if isinstance(given, list) else [given]:
            if value is True:
                yield option
            elif value is not False and value is not None:
                text = ",".join(map(str, value)) if isinstance(value, tuple) else str(value)
                yield option + text if len(name) == 1 else f"{option}={text}"


def padded(types: Sequence[str]) -> Iterator[str]:
    return itertools.chain(types, itertools.repeat(""))
