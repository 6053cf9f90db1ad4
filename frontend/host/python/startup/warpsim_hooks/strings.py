"""CUDA source in a Python string: where it stands, and what its kernels' parameters are called."""

import hashlib
import linecache
import os
import re
import tempfile
from collections.abc import Iterable
from typing import NamedTuple

from . import CACHE
from .patching import parameters_note

_KERNEL = re.compile(r"__global__\s[^;{]*?(\w+)\s*\(([^()]*)\)\s*\{")
_TYPE_BYTES = {"double": 8, "long": 8, "size_t": 8, "float": 4, "short": 2, "half": 2, "char": 1, "bool": 1, "int": 4}


class Snippet(NamedTuple):
    """Code that the user has written, and the line of a Python file on which it starts."""

    text: str
    place: tuple[str, int] | None


def find(text: str, files: Iterable[str]) -> Snippet:
    """A string that was put together at run time stands nowhere."""
    text = text.strip()
    for file in files:
        whole = "".join(linecache.getlines(file))
        if whole.count(text) == 1 and os.path.exists(file):
            return Snippet(text, (file, whole.count("\n", 0, whole.index(text)) + 1))
    return Snippet(text, None)


def _save(source: str) -> str:
    """Findings quote it from there."""
    data = source.encode()
    folder = os.path.join(CACHE, "strings")
    path = os.path.join(folder, f"string-{hashlib.sha256(data).hexdigest()[:12]}.cu")
    if not os.path.exists(path):
        os.makedirs(folder, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=folder, delete=False) as file:
            file.write(data)
        os.replace(file.name, path)
    return path


def _line_directive(file: str, line: int) -> str:
    escaped = "".join(chr(byte) if 32 <= byte < 127 and chr(byte) not in '"\\' else f"\\{byte:03o}" for byte in os.fsencode(file))
    return f'\n#line {line} "{escaped}"\n'


def with_places(source: str, snippets: Iterable[Snippet]) -> str:
    """Makes the compiler give each line the place that it has in Python, or else in a saved copy of the source."""
    saved = _save(source)
    pieces, done = [_line_directive(saved, 1)], 0
    for start, (text, place) in sorted((source.index(each.text), each) for each in snippets if each.place):
        if start >= done and place and source.count(text) == 1:
            end = start + len(text)
            line_after = source.count("\n", 0, end) + 1
            pieces += [source[done:start], _line_directive(*place), text, _line_directive(saved, line_after)]
            done = end
    return "".join(pieces) + source[done:]


def _array(declaration: str) -> tuple[str, int] | None:
    words = re.findall(r"\w+", declaration)
    if "*" not in declaration and "CArray" not in words:
        return None
    sizes = [size for name, size in _TYPE_BYTES.items() if name in words and declaration.count("*") < 2]
    # CuPy puts these in front of an elementwise kernel's names.
    return re.sub("^_(raw_)?", "", words[-1]), sizes[0] if sizes else 0


def parameter_notes(source: str) -> str:
    code = re.sub(r"//.*|/\*[\s\S]*?\*/", " ", source)
    return "".join(
        parameters_note(name, map(_array, re.split(r",(?![^<]*>)", parameters)))
        for name, parameters in _KERNEL.findall(code)
    )
