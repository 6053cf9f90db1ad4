"""CuPy: no memory pool, and kernels in strings at their lines of Python."""

import inspect
import re
import sys
from collections.abc import Iterator

from . import strings
from .patching import FRAMEWORK_NOTE, Foreign, around, bind, is_inside

# Which arguments of each class hold code, by position and name.
_CODE = {
    "RawKernel": {0: "code"},
    "RawModule": {0: "code"},
    "ElementwiseKernel": {2: "operation"},
    "ReductionKernel": {2: "map_expr", 3: "reduce_expr", 4: "post_map_expr"},
}

_users_code: dict[str, strings.Snippet] = {}


def _calling_files() -> Iterator[str]:
    frame = inspect.currentframe()
    while frame is not None:
        if frame.f_code.co_filename != __file__:
            yield frame.f_code.co_filename
        frame = frame.f_back


def _is_cupys(file: str) -> bool:
    return is_inside(file, *(sys.modules[name] for name in ("cupy", "cupyx") if name in sys.modules))


def _noting_code(base: Foreign, arguments_with_code: dict[int, str]) -> type:
    """CuPy compiles at the first launch, when nothing tells any more who has made the kernel."""

    class SameInstances(type):
        def __instancecheck__(cls, instance: object) -> bool:
            return isinstance(instance, base) if cls is noting else super().__instancecheck__(instance)

    def initialise(kernel: object, *arguments: object, **options: object) -> None:
        base.__init__(kernel, *arguments, **options)
        files = list(_calling_files())
        for position, name in arguments_with_code.items():
            code = arguments[position] if position < len(arguments) else options.get(name)
            if isinstance(code, str) and code.strip() and not _is_cupys(files[0]):
                _users_code[code] = strings.find(code, files)

    members = {"__init__": initialise, "__module__": "cupy", "__doc__": base.__doc__}
    noting = SameInstances(base.__name__, (base,), members)
    return noting


def _replace_pool(cuda: Foreign) -> None:
    """A cached block would hide an overrun. But a captured graph counts on the pool to keep its temporary arrays."""
    captured: list[Foreign] = []

    def allocate(size: int) -> Foreign:
        pointer = cuda.MemoryPointer(cuda.Memory(size), 0)
        if cuda.get_current_stream().is_capturing():
            captured.append(pointer)
        return pointer

    cuda.set_allocator(allocate)


def adapt(cupy: Foreign) -> None:
    _replace_pool(cupy.cuda)
    for name, arguments_with_code in _CODE.items():
        setattr(cupy, name, _noting_code(getattr(cupy, name), arguments_with_code))
    compiler = cupy.cuda.compiler

    @around(compiler, "_compile_module_with_cache")
    def with_places(original: Foreign, source: str, *arguments: object, **options: object) -> Foreign:
        snippets = [snippet for snippet in _users_code.values() if snippet.text in source]
        is_users = snippets or "/cupyx/jit/" in next(file for file in _calling_files() if "patching" not in file)
        notes = strings.parameter_notes(source) + ("" if is_users else FRAMEWORK_NOTE)
        return original(strings.with_places(source, snippets) + notes, *arguments, **options)

    def with_notes(ptx: bytes, source: str) -> bytes:
        return ptx.rstrip(b"\0") + "".join(re.findall(r"\n// warpsim: .*\n", source)).encode()

    @around(compiler._NVRTCProgram, "compile")
    def from_nvrtc(original: Foreign, program: Foreign, *arguments: object, **options: object) -> Foreign:
        ptx, names = original(program, *arguments, **options)
        return with_notes(ptx, program.src), names

    @around(compiler, "compile_using_nvcc")
    def from_nvcc(original: Foreign, *arguments: object, **options: object) -> Foreign:
        call = bind(original, arguments, options)
        call.arguments.update(code_type="ptx", separate_compilation=False)
        return with_notes(original(*call.args, **call.kwargs), call.arguments["source"])
