"""numba-cuda: PTX in place of LTO code, with lines and the names of arrays."""

from collections.abc import Iterator
from importlib import import_module

from .patching import FRAMEWORK_NOTE, Foreign, around, bind, is_inside, language_note, parameters_note


def _parameters(kernel: Foreign) -> Iterator[tuple[str, int] | None]:
    """An array becomes several parameters: its owners, sizes, address, shape and strides."""
    context = kernel.target_context
    for name, kind in zip(kernel.fndesc.args, kernel.fndesc.argtypes):
        is_array = hasattr(kind, "ndim") and hasattr(kind, "layout")
        for _ in context.get_arg_packer([kind]).argument_types:
            yield (name, context.get_abi_sizeof(context.get_data_type(kind.dtype))) if is_array else None


def _name_shared_arrays() -> None:
    """Gives each the symbol that C++ would, so that findings call it after its variable."""
    target = "shared"

    @around(import_module("numba.cuda.lowering").Lower, "lower_assign")
    def noting_target(original: Foreign, lowering: Foreign, kind: Foreign, assignment: Foreign) -> Foreign:
        nonlocal target
        name = assignment.target.unversioned_name
        target = name if name.isascii() and name.isidentifier() else "shared"
        return original(lowering, kind, assignment)

    @around(import_module("numba.cuda.cudaimpl"), "_get_unique_smem_id")
    def after_target(original: Foreign, prefix: str) -> str:
        scope = original(prefix)
        return f"_ZN{len(scope)}{scope}{len(target)}{target}E"


def adapt(cuda: Foreign) -> None:
    if import_module("numba.cuda.core.config").ENABLE_CUDASIM:
        return
    _name_shared_arrays()
    dispatcher = import_module("numba.cuda.dispatcher")

    @around(dispatcher, "compile_cuda")
    def with_lines(original: Foreign, *arguments: object, **options: object) -> Foreign:
        call = bind(original, arguments, options)
        call.arguments["lineinfo"] = not call.arguments["debug"]
        if "lto" in call.arguments:
            call.arguments["lto"] = False
        return original(*call.args, **call.kwargs)

    @around(dispatcher._Kernel, "__init__")
    def with_notes(original: Foreign, kernel: Foreign, *arguments: object, **options: object) -> None:
        original(kernel, *arguments, **options)
        notes = language_note("numba") + parameters_note(kernel.entry_name, _parameters(kernel))
        file = kernel.py_func.__code__.co_filename
        if is_inside(file, cuda) and "/tests/" not in file:
            notes += FRAMEWORK_NOTE
        cache = kernel._codelibrary._ptx_cache
        for target, ptx in cache.items():
            cache[target] = ptx + notes if isinstance(ptx, str) else [ptx[0] + notes, *ptx[1:]]

    # The simulator supplies the functions of the device runtime.
    @around(import_module("numba.cuda.codegen").CUDACodeLibrary, "get_cubin")
    def without_archive(original: Foreign, library: Foreign, *arguments: object, **options: object) -> Foreign:
        library.needs_cudadevrt = False
        return original(library, *arguments, **options)
