"""Python runs this as it starts, since `warpsim exec` has put its folder first on PYTHONPATH."""

import importlib.machinery
import os
import sys

import warpsim_hooks


def _run_hidden_namesake() -> None:
    """The system or the user may have a `sitecustomize` too."""
    ours = os.path.dirname(__file__)
    spec = importlib.machinery.PathFinder.find_spec(__name__, [folder for folder in sys.path if folder != ours])
    if spec is not None and spec.loader is not None:
        from importlib.util import module_from_spec

        sys.modules[__name__] = module = module_from_spec(spec)
        spec.loader.exec_module(module)


warpsim_hooks.install()
_run_hidden_namesake()
