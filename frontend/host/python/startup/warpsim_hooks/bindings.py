"""NVIDIA's `cuda-bindings` holds a stripped copy of the runtime, which the auditor cannot patch.

Its users, CuPy among them, take each function's address from Cython's table of exports, so that is pointed at ours.
"""

import ctypes
import os
from importlib import metadata

from . import runtime
from .patching import Foreign

# In CUDA 12 the header gives these names to later forms.
_RENAMED_IN_12 = {"cudaGetDeviceProperties", "cudaStreamGetCaptureInfo"}


def redirect_runtime(module: Foreign) -> None:
    major = metadata.version("cuda-bindings").partition(".")[0]
    library = ctypes.CDLL(os.path.join(runtime.FOLDER, f"libcudart.so.{min(int(major), 13)}"))
    per_thread = os.environ.get("CUDA_PYTHON_CUDA_PER_THREAD_DEFAULT_STREAM", "0") not in ("", "0")
    for name, capsule in module.__pyx_capi__.items():
        symbol = name + "_v2" if major == "12" and name in _RENAMED_IN_12 else name
        for suffix in ("_ptsz", "_ptds", "") if per_thread else ("",):
            if hasattr(library, symbol + suffix):
                ctypes.pythonapi.PyCapsule_SetPointer(ctypes.py_object(capsule), getattr(library, symbol + suffix))
                break
