"""Computes PyTorch's own CUDA operators with its CPU back end, in place on the simulated memory.

Its wheels hold no PTX for them. Each call still counts as work of the current stream, on the bytes of its operands.
"""

import contextlib
import functools
import numbers
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module

from . import runtime
from .patching import Foreign

torch: Foreign = sys.modules["torch"]

# Their CUDA forms launch no kernel: they allocate, make a view, or copy bytes.
_KEPT = {
    "_efficientzerotensor", "_fused_sdp_choice", "_local_scalar_dense", "_nested_view_from_buffer", "_pin_memory",
    "_reshape_alias", "_resize_output_", "as_strided", "empty", "empty_strided", "is_pinned", "is_set_to",
    "record_stream", "resize_", "set_", "unfold", "view", "view_as_complex", "view_as_real",
}  # fmt: skip
# They have one form for all devices, which chooses a kernel by itself.
_ALSO_REPLACED = ["aten::convolution", "aten::convolution_backward", "aten::_convolution", "aten::copy_"]

# A GPU computes these in float32 whatever their type, and the CPU does not. So many results get that type back.
_WIDENED = {
    "addmm": 1, "bmm": 1, "convolution": 1, "convolution_backward": 3, "embedding_dense_backward": 1, "mm": 1,
    "native_group_norm_backward": 3, "native_layer_norm": 1, "native_layer_norm_backward": 3,
}  # fmt: skip

_libraries: list[Foreign] = []


def _map_tensors(function: Callable[[Foreign], Foreign], value: Foreign) -> Foreign:
    if isinstance(value, (list, tuple)):
        return [_map_tensors(function, item) for item in value]
    return function(value) if isinstance(value, torch.Tensor) else value


class _Call:
    """The operands of one call, as the CPU sees them."""

    def __init__(self) -> None:
        self.device = torch.device("cuda", torch.cuda.current_device())
        self._storages: dict[int, Foreign] = {}
        self._twins: dict[int, tuple[Foreign, Foreign]] = {}  # On the CPU and on the device, by the first one's id.
        self._operands: list[runtime.Operand] = []

    def on_cpu(self, tensor: Foreign, is_written: bool) -> Foreign:
        if not tensor.is_cuda:
            return tensor
        self.device = tensor.device
        if tensor.numel() == 0 or tensor._is_zerotensor():
            twin = torch.zeros(tensor.shape, dtype=tensor.dtype, device="cpu")
        else:
            twin = torch.empty(0, dtype=tensor.dtype, device="cpu")
            twin.set_(self._storage(tensor.untyped_storage()), tensor.storage_offset(), tensor.shape, tensor.stride())
            torch._C._set_conj(twin, tensor.is_conj())
            torch._C._set_neg(twin, tensor.is_neg())
            layout = tensor.data_ptr(), tensor.element_size(), tensor.shape, tensor.stride()
            self._operands.append(runtime.operand(*layout, is_written))
        self._twins[id(twin)] = twin, tensor
        return twin

    def on_device(self, result: Foreign) -> Foreign:
        if id(result) not in self._twins:
            if 0 in result.stride():
                result = result.contiguous()
            tensor = torch.empty_strided(result.shape, result.stride(), dtype=result.dtype, device=self.device)
            self.on_cpu(tensor, is_written=True).copy_(result)
            return tensor
        return self._twins[id(result)][1]

    def finish(self, name: str) -> None:
        # An `out` tensor gets its shape from the operator.
        for twin, tensor in list(self._twins.values()):
            if twin.shape != tensor.shape:
                self.on_cpu(tensor.resize_(twin.shape), is_written=True).copy_(twin)
        runtime.record_operator(name, torch.cuda.current_stream(self.device).cuda_stream, self._operands)

    def _storage(self, storage: Foreign) -> Foreign:
        """Views of one tensor must share a storage, or the operator would not see that they overlap."""
        address = storage.data_ptr()
        if address not in self._storages:
            memory = runtime.borrow(address, storage.nbytes())
            self._storages[address] = torch.frombuffer(memory, dtype=torch.uint8).untyped_storage()
        return self._storages[address]


@contextlib.contextmanager
def _drawing_from(generator: Foreign) -> Iterator[None]:
    """Makes the CPU's random numbers depend on a CUDA generator alone, and moves that on."""
    state, offset = torch.get_rng_state(), generator.get_offset()
    generator.set_offset(offset + 4)
    torch.default_generator.manual_seed(hash((generator.initial_seed(), offset)))
    try:
        yield
    finally:
        torch.set_rng_state(state)


@functools.cache
def _operator(name: str) -> Foreign:
    packet, _, overload = name.removeprefix("aten::").partition(".")
    return getattr(getattr(torch.ops.aten, packet), overload or "default")


def _as_operand(number: object, name: str, arguments: Iterable[object]) -> Foreign:
    """PyTorch hands us a number for a tensor that it had made of one, but only some operators take that back."""
    if torch._C._should_allow_numbers_as_tensors(name.removeprefix("aten::").partition(".")[0]):
        return number
    beside = next((each for each in arguments if isinstance(each, torch.Tensor)), number)
    return torch.tensor(number, dtype=torch.result_type(beside, number), device="cpu")


def _run_on_cpu(name: str, *arguments: Foreign, **options: Foreign) -> Foreign:
    operator, call = _operator(name), _Call()
    generators = []

    def convert(parameter: Foreign, value: Foreign) -> Foreign:
        if isinstance(value, torch.device):
            return torch.device("cpu")
        if isinstance(value, torch.Generator):
            generators.append(value)
            return None
        if isinstance(value, numbers.Number) and isinstance(parameter.type, torch.TensorType):
            return _as_operand(value, name, arguments)
        is_written = parameter.alias_info is not None and parameter.alias_info.is_write
        return _map_tensors(lambda tensor: call.on_cpu(tensor, is_written), value)

    parameters = operator._schema.arguments
    arguments = tuple(map(convert, parameters, arguments))
    options = {each.name: convert(each, options[each.name]) for each in parameters if each.name in options}
    with contextlib.ExitStack() as stack:
        stack.enter_context(torch.autocast("cpu", enabled=False))
        if torch.Tag.nondeterministic_seeded in operator.tags:
            generators.append(torch.cuda.default_generators[call.device.index])
            stack.enter_context(_drawing_from(generators[0]))
        result = _cpu_form(name)(*arguments, **options)
        moved = _map_tensors(call.on_device, result)
        call.finish(f"`{name.partition('.')[0]}`")
    return tuple(moved) if isinstance(result, tuple) else moved


def _in_float32(operator: Foreign, narrowed: int, *arguments: Foreign, **options: Foreign) -> Foreign:
    dtype = arguments[0].dtype
    if dtype not in (torch.float16, torch.bfloat16):
        return operator(*arguments, **options)
    result = operator(*_map_tensors(lambda each: each.float() if each.dtype == dtype else each, arguments), **options)
    if not isinstance(result, tuple):
        return result.to(dtype)
    return *_map_tensors(lambda each: each.to(dtype), result[:narrowed]), *result[narrowed:]


@functools.cache
def _cpu_form(name: str) -> Foreign:
    operator = _operator(name)
    if narrowed := _WIDENED.get(name.removeprefix("aten::")):
        return functools.partial(_in_float32, operator, narrowed)
    if torch._C._dispatch_has_computed_kernel_for_dispatch_key(name, "CPU"):
        return operator
    decomposition = import_module("torch._decomp").decomposition_table.get(operator)
    if decomposition is None:
        raise NotImplementedError(f"warpsim does not support `{name}`: PyTorch has it only as machine code for a GPU")
    return decomposition


def _copy(target: Foreign, source: Foreign, non_blocking: bool = False) -> Foreign:
    """What a GPU does with cudaMemcpyAsync stays so, since the host may wait for that."""

    def kind(tensor: Foreign) -> tuple[object, ...]:
        return tensor.dtype, tensor.shape, tensor.is_conj(), tensor.is_neg(), tensor.is_contiguous()

    if not isinstance(source, torch.Tensor):
        source = torch.tensor(source, device="cpu")
    if target.is_cuda and source.is_cuda and not (kind(target) == kind(source) and target.is_contiguous()):
        return _run_on_cpu("aten::copy_", target, source)
    keys = torch._C.DispatchKeySet(torch._C.DispatchKey.CPU)
    return torch.ops.aten.copy_.default.redispatch(keys, target, source, non_blocking)


def replace_all() -> None:
    library = torch.library.Library("aten", "IMPL")
    _libraries.append(library)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # That a kernel is being replaced.
        for name in {*torch._C._dispatch_get_registrations_for_dispatch_key("CUDA"), *_ALSO_REPLACED}:
            short = name.removeprefix("aten::")
            if short != name and short.partition(".")[0] not in _KEPT:
                kernel = _copy if short == "copy_" else functools.partial(_run_on_cpu, name)
                library.m.impl(short, "CUDA", kernel, False)
