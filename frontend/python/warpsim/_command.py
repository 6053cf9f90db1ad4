"""The `warpsim` command, and the compilers that it starts."""

import os
import shutil
import signal
import sys
from pathlib import Path

_PACKAGE = Path(__file__).parent
PROGRAM = _PACKAGE / "bin" / "warpsim"


def offer_compilers() -> None:
    """Puts those that came in wheels last on the PATH, so that the system's are preferred."""
    folders = [_PACKAGE / "libexec"]
    if not any(map(shutil.which, ["clang++-19", "clang++"])):
        folders += [Path(entry, "nvidia", "cu13", "bin") for entry in sys.path]
    path = os.environ.get("PATH", os.defpath).split(os.pathsep)
    os.environ["PATH"] = os.pathsep.join(path + [str(new) for new in folders if new.is_dir() and str(new) not in path])


def main() -> None:
    offer_compilers()
    # Python ignores these, and the programs that warpsim starts would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(PROGRAM, [str(PROGRAM), *sys.argv[1:]])
