#!/usr/bin/env python3
"""Compares warpsim with an H100 on seeded random tensor maps: which ones the driver takes, and what a copy does.

`record` runs the trials on the GPU and saves what came of them; `check` runs this script under `warpsim exec`.
"""

import argparse
import ctypes
import json
import struct
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random
from zipfile import ZIP_DEFLATED, ZipFile

from gpu import Gpu
from tensor_trials import Trial, random_trial

FAULT = b"fault"


def encode(gpu: Gpu, trial: Trial, base: int, to: int) -> int:
    def array(kind: type, values: list[int]) -> ctypes.Array:
        return (kind * 8)(*values)

    u32, u64, s32 = ctypes.c_uint32, ctypes.c_uint64, ctypes.c_int32
    shape = [array(u32, trial.box)]
    if trial.is_im2col:
        shape = [array(s32, trial.lower), array(s32, trial.upper), *trial.box]
    return gpu.driver["cuTensorMapEncodeIm2col" if trial.is_im2col else "cuTensorMapEncodeTiled"](
        *(u64(to), trial.type, len(trial.sizes), u64(base + trial.skew), array(u64, trial.sizes)),
        *(array(u64, trial.strides), *shape, array(u32, trial.steps), trial.interleave, trial.swizzle, 0, trial.fill),
    )


def outcome_of(gpu: Gpu, trial: Trial, functions: dict[str, ctypes.c_void_p]) -> bytes:
    """The driver's error, or which bits of the tile or tensor have changed. A load adds whether its bytes all came."""
    tensor, tile = trial.contents()
    buffers = [gpu.upload(tensor), gpu.upload(tile + bytes(4))]
    room = ctypes.create_string_buffer(256)
    tensor_map = (ctypes.addressof(room) + 127) // 128 * 128
    if error := encode(gpu, trial, buffers[0].value, tensor_map):
        return f"error {error}".encode()
    ptx = trial.ptx()
    if ptx not in functions:
        module, functions[ptx] = ctypes.c_void_p(), ctypes.c_void_p()
        gpu.call("cuModuleLoadData", ctypes.byref(module), ptx.encode())
        gpu.call("cuModuleGetFunction", ctypes.byref(functions[ptx]), module, b"test")
    numbers = [*(trial.at + [0] * 5)[:5], *(trial.offsets + [0] * 3)[:3], trial.shift, trial.box_bytes()]
    packed = ctypes.create_string_buffer(struct.pack("<10i", *numbers))
    parameters = (ctypes.c_void_p * 3)(tensor_map, ctypes.addressof(buffers[1]), ctypes.addressof(packed))
    gpu.call("cuLaunchKernel", functions[ptx], 1, 1, 1, 128, 1, 1, 0, None, parameters, None)
    before, source = (tile + bytes(4), buffers[1]) if trial.operation == "load" else (tensor, buffers[0])
    after = ctypes.create_string_buffer(len(before))
    if gpu.driver.cuMemcpyDtoH_v2(after, source, ctypes.c_size_t(len(before))):
        return FAULT
    for buffer in buffers:
        gpu.call("cuMemFree_v2", buffer)
    return (int.from_bytes(before, "little") ^ int.from_bytes(after.raw, "little")).to_bytes(len(before), "little")


def trial_of(seed: int, number: int) -> Trial:
    return random_trial(Random(f"{seed} {number}"))


def run_until_fault(folder: Path, seed: int, count: int) -> None:
    gpu, functions = Gpu(), {}
    for number in range(len(list(folder.iterdir())), count):
        outcome = outcome_of(gpu, trial_of(seed, number), functions)
        (folder / str(number)).write_bytes(outcome)
        if outcome == FAULT:
            return


def outcomes(launcher: list[str], seed: int, count: int) -> list[bytes]:
    """A fault spoils its process's context, so a new process goes on from there."""
    with tempfile.TemporaryDirectory() as scratch:
        folder, done = Path(scratch), 0
        while done < count:
            command = [*launcher, sys.executable, __file__, "run", scratch, f"--seed={seed}", f"--count={count}"]
            errors = subprocess.run(command, check=False, capture_output=True, text=True).stderr
            done, before = len(list(folder.iterdir())), done
            if done == before:
                sys.exit(f"{trial_of(seed, done)} cannot be run:\n{errors}")
        return [(folder / str(number)).read_bytes() for number in range(count)]


def summary(outcome: bytes) -> str:
    return outcome.decode() if outcome == FAULT or outcome.startswith(b"error") else "a copy"


def check(recording: Path, warpsim: Path) -> bool:
    with ZipFile(recording) as archive:
        about = json.loads(archive.read("about.json"))
        wanted = [archive.read(str(number)) for number in range(about["count"])]
    got = outcomes([str(warpsim.resolve()), "exec", "--arch", "sm_90a", "--"], about["seed"], about["count"])
    for number, (ours, theirs) in enumerate(zip(got, wanted)):
        if ours != theirs:
            print(f"{number}: {summary(ours)} here, {summary(theirs)} on the GPU: {trial_of(about['seed'], number)}")
    alike = [summary(theirs) for ours, theirs in zip(got, wanted) if ours == theirs]
    kinds = ", ".join(f"{alike.count(kind)} times {kind}" for kind in sorted(set(alike)))
    print(f"{len(alike)} of {len(wanted)} trials end as on the GPU: {kinds}")
    return len(alike) == len(wanted)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=("record", "check", "run"))
    parser.add_argument("path", type=Path, help="the recording, a .zip file")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=300)
    parser.add_argument("--warpsim", type=Path, default=Path("build/warpsim"))
    options = parser.parse_args()
    if options.command == "check":
        return 0 if check(options.path, options.warpsim) else 1
    if options.command == "run":
        run_until_fault(options.path, options.seed, options.count)
        return 0
    with ZipFile(options.path, "w", ZIP_DEFLATED) as archive:
        archive.writestr("about.json", json.dumps({"seed": options.seed, "count": options.count}))
        for number, outcome in enumerate(outcomes([], options.seed, options.count)):
            archive.writestr(str(number), outcome)
    return 0


if __name__ == "__main__":
    sys.exit(main())
