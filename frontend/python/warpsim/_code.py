"""Device code, and its launches."""

import functools
import os
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

import numpy

from . import _arguments, _core
from ._command import offer_compilers
from ._result import Result

Language = Literal["cuda", "ptx", "glsl", "hlsl"]
Shape = int | tuple[int, ...]

EXTENSIONS = {"cuda": ".cu", "ptx": ".ptx", "glsl": ".comp", "hlsl": ".hlsl"}


class Code:
    """Compiled device code. `load` and `loads` make it."""

    def __init__(self, path: Path, options: Mapping[str, object], folder: object = None) -> None:
        offer_compilers()
        self._folder = folder  # A temporary one lasts as long as this.
        self._words = [str(path.absolute()), *_arguments.option_words(options)]
        self._kernels = _core.kernels(self._words)

    @property
    def kernels(self) -> list[str]:
        return [name for _, name, _ in self._kernels]

    def launch(
        self,
        arguments: Mapping[str, _arguments.Value],
        *,
        kernel: str | None = None,
        grid: Shape = 1,
        block: Shape | None = None,
        **options: object,
    ) -> Result:
        """Runs and checks one kernel, and leaves its results in the arrays.

        `arguments` has a name and a value for each parameter, in order; a shader's are matched by name. The other
        options are those of `warpsim run`, as in `model="independent"` or `stats=True`.
        """
        types = dict(zip(arguments, _arguments.padded(self._parameter_types(kernel))))
        arrays: dict[str, _arguments.Array] = {name: value for name, value in arguments.items() if _arguments.is_array(value)}
        for name, array in arrays.items():
            _arguments.check_array(name, array, types[name])
        _arguments.check_apart(arrays)
        results = [name for name, array in arrays.items() if array.flags.writeable]

        inputs = tempfile.TemporaryDirectory(prefix="warpsim-")
        words = [*self._words, *_arguments.option_words({"kernel": kernel, "grid": grid, "block": block})]
        for index, (name, value) in enumerate(arguments.items()):
            words.append(f"--arg={name}={_arguments.text_of(name, value, Path(inputs.name, f'{index}.npy'))}")
        report, printed, messages, contents = _core.run([*words, *_arguments.option_words(options)], results)
        for name, data in zip(results, contents):
            arrays[name].reshape(-1)[:] = numpy.frombuffer(data, arrays[name].dtype)

        @functools.cache
        def page(code: Code = self) -> str:  # The code's files must outlast it.
            file = Path(inputs.name, "page.html")
            _core.run([*words, *_arguments.option_words({**options, "explore": None, "html": file})], [])
            return file.read_text(encoding="utf-8")

        return Result._of(report, printed, messages, page)

    def _parameter_types(self, kernel: str | None) -> list[str]:
        matches = [types for symbol, name, types in self._kernels if kernel in (None, symbol, name, name.split("::")[-1])]
        return matches[0] if len(matches) == 1 else []


def load(path: str | os.PathLike[str], **options: object) -> Code:
    """Compiles a file of PTX, CUDA or a shader. The options are the compiler's, as in `define=["N=4"]`."""
    return Code(Path(path), options)


def loads(source: str, language: Language = "cuda", **options: object) -> Code:
    """As `load`, from a string."""
    if language not in EXTENSIONS:
        raise ValueError(f"`language` is one of {', '.join(EXTENSIONS)}, not {language!r}")
    folder = tempfile.TemporaryDirectory(prefix="warpsim-")
    path = Path(folder.name, "source" + EXTENSIONS[language])
    path.write_text(source, encoding="utf-8")
    return Code(path, options, folder)
