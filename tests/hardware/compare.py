#!/usr/bin/env python3
"""Compares warpsim with an NVIDIA GPU (sm_90 or later), bit for bit, on seeded random kernels.

`record` runs the kernels on the GPU and saves what they wrote; `check` needs only that file and warpsim.
"""

import argparse
import json
import struct
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from random import Random
from zipfile import ZIP_DEFLATED, ZipFile

from gpu import Gpu
from kernel import ROW_BYTES, THREADS, Kernel
from matrix_kernels import matrix_kernels, sparse_kernels
from scalar_kernels import contraction_kernels, form_kernels, random_kernels
from video_kernels import video_kernels


def kernels(suite: str, seed: int, count: int) -> Iterator[Kernel]:
    rng = Random(seed)
    if suite == "random":
        return random_kernels(rng, count)
    if suite == "contraction":
        return contraction_kernels(rng, count)
    if suite == "video":
        return video_kernels(rng, count)
    if suite == "sparse":
        return sparse_kernels(rng)
    return form_kernels(rng) if suite == "forms" else matrix_kernels(rng)


def record(recording: Path, suite: str, seed: int, count: int) -> None:
    gpu = Gpu()
    with ZipFile(recording, "w", ZIP_DEFLATED) as archive:
        archive.writestr("about.json", json.dumps({"gpu": gpu.name, "suite": suite, "seed": seed, "count": count}))
        for kernel in kernels(suite, seed, count):
            archive.writestr(kernel.name, gpu.run(kernel))


def simulate(kernel: Kernel, warpsim: Path, options: list[str], folder: Path) -> bytes:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "kernel.ptx").write_text(kernel.ptx())
    (folder / "in.bin").write_bytes(kernel.input)
    command = [str(warpsim.resolve()), "run", "kernel.ptx", "--grid", "1", "--block", str(THREADS), *options]
    command += ["--arg", "in=u8@in.bin", "--arg", f"out=u8[{len(kernel.rows) * ROW_BYTES}]:zeros"]
    subprocess.run([*command, "--save", "out=out.bin"], cwd=folder, check=True, capture_output=True, text=True)
    return (folder / "out.bin").read_bytes()


def differences(kernel: Kernel, got: bytes, want: bytes) -> Iterator[str]:
    """A line for each row that differs."""
    for row, origin in enumerate(kernel.rows):
        cells = zip(*(struct.unpack_from(f"<{THREADS}Q", data, row * ROW_BYTES) for data in (got, want)))
        if wrong := [(thread, ours, theirs) for thread, (ours, theirs) in enumerate(cells) if ours != theirs]:
            thread, ours, theirs = wrong[0]
            yield f"row {row}, {origin}: {len(wrong)} threads; thread {thread} has {ours:#x}, the GPU {theirs:#x}"


def check(recording: Path, warpsim: Path, options: list[str], keep: Path | None) -> bool:
    verdicts = []
    with ZipFile(recording) as archive, tempfile.TemporaryDirectory() as scratch:
        about = json.loads(archive.read("about.json"))
        for kernel in kernels(about["suite"], about["seed"], about["count"]):
            try:
                got = simulate(kernel, warpsim, options, keep / kernel.name if keep else Path(scratch))
                problems = list(differences(kernel, got, archive.read(kernel.name)))
            except subprocess.CalledProcessError as error:
                problems = [error.stderr]
            for problem in problems if about["suite"] in ("forms", "video") else problems[:1]:
                print(f"{kernel.name}: {problem}")
            verdicts.append(not problems)
    print(f"{sum(verdicts)} of {len(verdicts)} kernels give the bits of the {about['gpu']}")
    return all(verdicts)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    recorder = commands.add_parser("record", help="run a suite on the GPU")
    recorder.add_argument("suite", choices=("random", "contraction", "video", "forms", "matrix", "sparse"))
    recorder.add_argument("recording", type=Path, help="the .zip file to write")
    recorder.add_argument("--seed", type=int, default=1)
    recorder.add_argument("--count", type=int, default=300, help="of kernels in the first three suites")
    checker = commands.add_parser("check", help="run a recording's kernels in warpsim")
    checker.add_argument("recording", type=Path)
    checker.add_argument("--warpsim", type=Path, default=Path("build/warpsim"))
    checker.add_argument("--also", default="", help="further options for warpsim, as in --also='--model independent'")
    checker.add_argument("--keep", type=Path, help="write each kernel and its buffers under this folder")
    options = parser.parse_args()
    if options.command == "record":
        record(options.recording, options.suite, options.seed, options.count)
        return 0
    return 0 if check(options.recording, options.warpsim, options.also.split(), options.keep) else 1


if __name__ == "__main__":
    sys.exit(main())
