"""Triton: PTX in place of a cubin, and tuning that runs each configuration once."""

import os
import re
import time
from collections.abc import Callable, Iterator, Sequence

from . import runtime
from .patching import FRAMEWORK_NOTE, Foreign, around, language_note, parameters_note

# What torch.compile generates. The user's kernels keep their own names there.
_GENERATED = re.compile(r"triton_(poi|red|per|tem|for|spl|unk)_")


def adapt_compiler(compiler: Foreign) -> None:
    @around(compiler.CUDABackend, "make_cubin")
    def as_ptx(_: Foreign, backend: Foreign, ptx: str, metadata: dict[str, str], *rest: object) -> bytes:
        return (ptx + language_note("triton") + (FRAMEWORK_NOTE if _GENERATED.match(metadata["name"]) else "")).encode()


def _parameters(name: str, kind: str | Sequence[str]) -> Iterator[tuple[str, int] | None]:
    if not isinstance(kind, str):
        for index, member in enumerate(kind):
            yield from _parameters(f"{name}[{index}]", member)
    elif pointer := re.match(r"\*\D*(\d+)", kind):
        yield name, max(int(pointer[1]) // 8, 1)
    elif kind != "constexpr":
        yield None


def adapt_kernels(compiler: Foreign) -> None:
    @around(compiler.CompiledKernel, "__init__")
    def with_names(original: Foreign, kernel: Foreign, *arguments: object, **options: object) -> None:
        original(kernel, *arguments, **options)
        signature = kernel.src.signature
        # A descriptor becomes a number of parameters that depends on the GPU, so the names stop there.
        kinds = list(signature.items())
        del kinds[next((i for i, (_, kind) in enumerate(kinds) if "tensordesc" in str(kind)), len(kinds)) :]
        parameters = [parameter for name, kind in kinds for parameter in _parameters(str(name), kind)]
        kernel.kernel += parameters_note(kernel.name, parameters).encode()


def _time_once(run: Callable[[], object], quantiles: Sequence[float] | None = None, **_: object) -> float | list[float]:
    """A simulation's time says nothing of a GPU's, so more runs would only be slower."""
    start = time.perf_counter()
    run()
    milliseconds = 1000 * (time.perf_counter() - start)
    return milliseconds if quantiles is None else [milliseconds] * len(quantiles)


def adapt_driver(driver: Foreign) -> None:
    os.environ["TRITON_LIBCUDA_PATH"] = runtime.FOLDER

    @around(driver.CudaDriver, "get_benchmarker")
    def once(*_: object) -> Foreign:
        return _time_once

    # There is no cache to flush between runs.
    @around(driver.CudaDriver, "clear_cache")
    def nothing(*_: object) -> None:
        pass
