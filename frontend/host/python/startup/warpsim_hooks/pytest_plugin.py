"""Fails the test that has a finding, and lets the later ones run."""

import sys
import warnings
from collections.abc import Generator

from . import runtime
from .patching import Foreign, around


class KernelWarning(UserWarning):
    """A finding that is no error."""


def _checked(item: Foreign) -> Generator[None, Foreign, None]:
    pytest: Foreign = sys.modules["pytest"]
    suppressions = [str(text) for marker in item.iter_markers("warpsim_suppress") for text in marker.args]
    try:
        runtime.begin_test(suppressions)
    except ValueError as error:
        outcome = yield
        outcome.force_exception(pytest.fail.Exception(f"warpsim_suppress: {error}", pytrace=False))
        return
    outcome = yield
    verdict = runtime.end_test()
    # The finding is the cause of whatever else has gone wrong in the test.
    if verdict.fails and (outcome.excinfo is None or not isinstance(outcome.excinfo[1], KeyboardInterrupt)):
        failure = pytest.fail.Exception(verdict.findings.rstrip(), pytrace=False)
        outcome.force_exception(failure)
    elif verdict.findings:
        warnings.warn_explicit(verdict.findings, KernelWarning, str(item.path), (item.location[1] or 0) + 1)


def _plugin() -> object:
    pytest: Foreign = sys.modules["pytest"]

    class Plugin:
        def pytest_configure(self, config: Foreign) -> None:
            about = "warpsim_suppress(*findings): count these as meant. Each is KIND[:FILE[:LINE]]."
            config.addinivalue_line("markers", about)

    for phase in ("setup", "call", "teardown"):
        hook = pytest.hookimpl(hookwrapper=True, trylast=True)(lambda _, item: (yield from _checked(item)))
        setattr(Plugin, f"pytest_runtest_{phase}", hook)
    return Plugin()


def register(config: Foreign) -> None:
    @around(config.PytestPluginManager, "consider_env")
    def with_ours(original: Foreign, manager: Foreign) -> None:
        __import__("pytest")
        if not manager.has_plugin("warpsim"):
            manager.register(_plugin(), "warpsim")
        original(manager)
