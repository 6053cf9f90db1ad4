"""Runs GPU kernels on the CPU, and finds their bugs.

>>> import numpy, warpsim
>>> code = warpsim.loads("__global__ void twice(float* x) { x[threadIdx.x] *= 2; }")
>>> x = numpy.ones(32, numpy.float32)
>>> code.launch({"x": x}, block=32).findings
()
"""

from ._code import Code, load, loads
from ._core import Error
from ._notebook import load_ipython_extension
from ._result import Finding, Result, Site

__all__ = ["Code", "Error", "Finding", "Result", "Site", "load", "load_ipython_extension", "loads"]
