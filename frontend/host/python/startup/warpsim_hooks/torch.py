"""PyTorch: its own operators run on the CPU, and the user's kernels are simulated."""

import inspect
import os
from importlib import import_module

from . import strings
from .patching import Foreign, around


def adapt(torch: Foreign) -> None:
    if torch.version.cuda is None:
        return
    # Without these, convolutions, recurrent layers and attention come apart into operators that the CPU has.
    torch.backends.cudnn.enabled = False
    torch.backends.cuda.enable_flash_sdp(False)
    torch.backends.cuda.enable_mem_efficient_sdp(False)
    torch.backends.cuda.enable_cudnn_sdp(False)
    # With several candidates, torch.compile would time each of them a hundred times.
    os.environ.setdefault("TORCHINDUCTOR_DETERMINISTIC", "1")
    torch.cuda._lazy_call(lambda: import_module(".torch_operators", __package__).replace_all())

    utilities = import_module("torch.cuda._utils")
    if hasattr(utilities, "_nvrtc_compile"):

        @around(utilities, "_nvrtc_compile")
        def with_places(original: Foreign, source: str, *arguments: object, **options: object) -> Foreign:
            snippet = strings.find(source, (frame.filename for frame in inspect.stack(0)))
            ptx, name = original(strings.with_places(source, [snippet]), *arguments, **options)
            notes = strings.parameter_notes(source)
            return ptx + notes if isinstance(ptx, str) else ptx.rstrip(b"\0") + notes.encode(), name
