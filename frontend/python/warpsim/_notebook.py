"""`%%warpsim`, which `%load_ext warpsim` brings."""

import re
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ._code import EXTENSIONS
from ._command import PROGRAM, offer_compilers
from ._core import Error
from ._result import as_frame


@dataclass(frozen=True)
class Page:
    html: str = field(repr=False)

    def _repr_html_(self) -> str:
        return as_frame(self.html)


def _language_of(cell: str) -> str:
    if re.search(r"^\s*#\s*version\b", cell, re.MULTILINE):
        return "glsl"
    if re.search(r"^\s*\[numthreads\b", cell, re.MULTILINE):
        return "hlsl"
    return "ptx" if re.search(r"^\s*(\.visible\s+)?\.entry\s", cell, re.MULTILINE) else "cuda"


def warpsim(line: str, cell: str) -> Page | None:
    """Runs a cell of CUDA, PTX, GLSL or HLSL, and shows the viewer. The line takes the options of `warpsim run`."""
    offer_compilers()
    words = shlex.split(line)
    with tempfile.TemporaryDirectory(prefix="warpsim-") as folder:
        source, page = Path(folder, "cell" + EXTENSIONS[_language_of(cell)]), Path(folder, "page.html")
        # The cell's first line is the one with the options.
        source.write_text("\n" + cell, encoding="utf-8")
        recording = [] if any(word.startswith("--explore") for word in words) else [f"--html={page}"]
        command = [str(PROGRAM), "run", str(source), *recording, *words]
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
        messages = done.stderr.replace(folder + "/", "")
        if done.returncode == 2 and not page.exists():
            raise Error(messages)
        sys.stdout.write(done.stdout + messages)
        return Page(page.read_text(encoding="utf-8")) if page.exists() else None


def load_ipython_extension(shell: Any) -> None:
    shell.register_magic_function(warpsim, "cell")
