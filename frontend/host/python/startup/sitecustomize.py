"""Python runs this as it starts, since `warpsim exec` has put its folder first on PYTHONPATH."""

import importlib.machinery
import os
import sys

import warpsim_hooks


def _run_hidden_namesake() -> None:
    """The system or the user may have a `sitecustomize` too."""
    # Where one installation's `exec` runs another's, the path has two folders like this one.
    others = [folder for folder in sys.path if not os.path.isdir(os.path.join(folder, "warpsim_hooks"))]
    spec = importlib.machinery.PathFinder.find_spec(__name__, others)
    if spec is not None and spec.loader is not None:
        from importlib.util import module_from_spec

        sys.modules[__name__] = module = module_from_spec(spec)
        spec.loader.exec_module(module)


warpsim_hooks.install()
_run_hidden_namesake()
