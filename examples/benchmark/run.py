#!/usr/bin/env python3
"""Times warpsim on the kernels beside this file, with checks off and on, on one CPU thread and on several."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
WORDS = 1 << 23
# Kernel -> grid, block and arguments.
LAUNCHES = {
    "blend": (WORDS // 256, "256", [f"a=f32[{WORDS}]:iota", f"b=f32[{WORDS}]:zeros", f"out=f32[{WORDS}]", "weight=0.5"]),
    "transpose": ("128,128", "16,16", ["in=f32[4194304]:iota", "out=f32[4194304]", "size=2048"]),
    "total": (WORDS // 256, "256", [f"values=i32[{WORDS}]:iota", "sum=i32[1]:zeros"]),
    "collatz": (1024, "256", ["steps=u32[262144]"]),
    "attract": (32, "256", ["positions=f32[8192]:random=1", "forces=f32[8192]", "count=8192"]),
}


def best_run(warpsim: Path, kernel: str, check: str, threads: int, repeats: int) -> tuple[float, int]:
    """The shortest time of the launch in seconds, and its lane instructions."""
    grid, block, arguments = LAUNCHES[kernel]
    runs = []
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.json")
        command = [str(warpsim), "run", str(HERE / "kernels.cu"), "--kernel", kernel, "--grid", str(grid), "--block", block]
        command += [word for argument in arguments for word in ("--arg", argument)]
        command += ["--check", check, "--threads", str(threads), "--strict", "--report", str(report)]
        for _ in range(repeats):
            done = subprocess.run(command, capture_output=True, text=True)
            if done.returncode:
                sys.exit(f"{kernel} failed:\n{done.stderr}")
            stats = json.loads(report.read_text())["stats"]
            runs.append((stats["seconds"], stats["lane_instructions"]))
    return min(runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--warpsim", type=Path, default=HERE.parents[1] / "build" / "warpsim")
    parser.add_argument("--threads", type=int, default=os.cpu_count(), help="for the parallel runs (default: all cores)")
    parser.add_argument("--repeats", type=int, default=3, help="the best of this many runs counts (default 3)")
    options = parser.parse_args()

    titles = ["none, ms", "all, ms", "1e9 lanes/s", "all / none", "speed-up, none", "speed-up, all"]
    print(f"{'':16}", *(f"{title:>15}" for title in titles))
    rows = []
    for kernel in LAUNCHES:
        (unchecked, lanes), (checked, _), (unchecked_parallel, _), (checked_parallel, _) = (
            best_run(options.warpsim, kernel, check, threads, options.repeats)
            for threads in (1, options.threads)
            for check in ("none", "all")
        )
        rates = [lanes / unchecked / 1e9, checked / unchecked, unchecked / unchecked_parallel, checked / checked_parallel]
        rows.append([unchecked * 1e3, checked * 1e3, *rates])
        print(f"{kernel:16}", *(f"{value:15.2f}" for value in rows[-1]), flush=True)
    print(f"{'geometric mean':16}", *(f"{statistics.geometric_mean(column):15.2f}" for column in zip(*rows)))
    print(f"\nTimes are on one thread, and speed-ups on {options.threads}.")


if __name__ == "__main__":
    main()
