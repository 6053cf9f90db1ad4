"""Adapts each GPU framework to the simulator, as it is imported. See docs/python.md.

Every Python process under `warpsim exec` loads this file, so it imports little.
"""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.abc import Loader
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import SupportsIndex

# Once the module on the left has run, the function on the right gets it.
_HOOKS = {
    "_pytest.config": "pytest_plugin.register",
    "cuda.bindings.cyruntime": "bindings.redirect_runtime",
    "cupy": "cupy.adapt",
    "numba.cuda": "numba.adapt",
    "torch": "torch.adapt",
    "triton.backends.nvidia.compiler": "triton.adapt_compiler",
    "triton.backends.nvidia.driver": "triton.adapt_driver",
    "triton.compiler.compiler": "triton.adapt_kernels",
}

CACHE = os.environ.get("WARPSIM_PYTHON_CACHE", "")
_CACHE_VARIABLES = {name: value for name, value in os.environ.items() if CACHE and value.startswith(CACHE)}


def _adapt(module: ModuleType) -> None:
    from importlib import import_module

    file, function = _HOOKS[module.__name__].split(".")
    try:
        getattr(import_module(f"{__name__}.{file}"), function)(module)
    except (AttributeError, ImportError) as error:
        from . import runtime

        runtime.refuse_version(module.__name__, error)


class _HookedLoader:
    def __init__(self, loader: Loader) -> None:
        self._loader = loader

    def __getattr__(self, name: str) -> object:
        return getattr(self._loader, name)

    def exec_module(self, module: ModuleType) -> None:
        # The script may have chosen a cache, which it also uses on a GPU.
        os.environ.update(_CACHE_VARIABLES)
        self._loader.exec_module(module)
        _adapt(module)


class _Finder:
    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name not in _HOOKS:
            return None
        for finder in sys.meta_path:
            spec = finder.find_spec(name, path, target) if finder is not self else None
            if spec is not None:
                if spec.loader is not None:
                    spec.loader = _HookedLoader(spec.loader)  # type: ignore[assignment]
                return spec
        return None


class _Finders(list):  # type: ignore[type-arg]
    """Keeps ours first. pytest's, for one, loads modules without asking those behind it."""

    def insert(self, index: SupportsIndex, finder: object) -> None:
        super().insert(index or 1, finder)


def install() -> None:
    if "WARPSIM_CHANNEL" not in os.environ:
        return
    sys.meta_path = _Finders([_Finder(), *sys.meta_path])
    # A cached block would hide an overrun. PyTorch reads this as its libraries load.
    os.environ["PYTORCH_NO_CUDA_MEMORY_CACHING"] = "1"
