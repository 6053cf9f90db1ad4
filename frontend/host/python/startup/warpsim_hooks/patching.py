"""What the hooks share."""

import functools
import inspect
import os
from collections.abc import Callable, Iterable
from typing import Any

# The frameworks are not installed where types are checked, and most have no annotations.
Foreign = Any


def around(owner: object, name: str) -> Callable[[Callable[..., Foreign]], None]:
    """Puts a function in place of `owner.name`. It gets the original first, and then the arguments."""

    def replace(wrapper: Callable[..., Foreign]) -> None:
        original = getattr(owner, name)

        @functools.wraps(original)
        def replacement(*arguments: object, **options: object) -> Foreign:
            return wrapper(original, *arguments, **options)

        setattr(owner, name, replacement)

    return replace


def bind(function: Callable[..., Foreign], arguments: Iterable[object], options: dict[str, object]) -> Foreign:
    """The call's arguments, bound so that they can be read and changed by name."""
    bound = inspect.signature(function).bind(*arguments, **options)
    bound.apply_defaults()
    return bound


def is_inside(file: str, *packages: Foreign) -> bool:
    return file.startswith(tuple(os.path.dirname(package.__file__) + os.sep for package in packages))


# Comments for the PTX, which connection/kernel_notes.h reads.
FRAMEWORK_NOTE = "\n// warpsim: framework\n"


def language_note(language: str) -> str:
    return f"\n// warpsim: language {language}\n"


def parameters_note(kernel: str, parameters: Iterable[tuple[str, int] | None]) -> str:
    """For each parameter in the PTX: an array's name and the size of its elements, or None."""
    words = " ".join("-" if array is None else f"{array[0]}:{array[1]}" for array in parameters)
    return f"\n// warpsim: parameters {kernel} {words}\n"
