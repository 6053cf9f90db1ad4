#!/usr/bin/env python3
"""Runs seeded random shaders on warpsim, under both models, and on Mesa's lavapipe, and compares their buffers."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True
from random_shader import WORDS_PER_INVOCATION, Generator
from vulkan import Lavapipe

WORKGROUPS = 2
LAVAPIPE_SUBGROUP_SIZE = 8


def difference(warpsim: str, lavapipe: Lavapipe, generator: Generator, folder: Path) -> str | None:
    source, spirv, given, result = (folder / name for name in ("shader.comp", "shader.spv", "in.bin", "out.bin"))
    source.write_text(generator.shader())
    subprocess.run(["glslangValidator", "--quiet", "--target-env", "vulkan1.1", source, "-o", spirv], check=True)
    data = generator.random.randbytes(4 * WORDS_PER_INVOCATION * generator.workgroup_size * WORKGROUPS)
    given.write_bytes(data)
    expected = lavapipe.run(spirv.read_bytes(), WORKGROUPS, data)
    warp_size = LAVAPIPE_SUBGROUP_SIZE if generator.subgroups else generator.random.choice((1, 8, 32, 32, 64))
    # Optimised SPIR-V has phis and other shapes of control flow than glslang's.
    subprocess.run(["spirv-opt", "-O", spirv, "-o", spirv], check=True)
    for model, file in (("stack", source), ("independent", spirv)):
        command = [warpsim, "run", str(file), "--model", model, "--warp-size", str(warp_size), "--strict"]
        command += ["--grid", str(WORKGROUPS), "--arg", f"0=u32@{given}", "--save", f"0={result}"]
        run = subprocess.run(command, capture_output=True, text=True, check=False)
        if run.returncode != 0:
            return f"{model}: exit status {run.returncode}\n{run.stderr}"
        if result.read_bytes() != expected:
            return f"{model}: the buffers differ"
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warpsim")
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--subgroups", action="store_true", help="add subgroup operations in divergent flow")
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the last shader and its data")
    options = parser.parse_args()
    lavapipe = Lavapipe()
    agreed = 0
    with tempfile.TemporaryDirectory() as scratch:
        for seed in range(options.first_seed, options.first_seed + options.count):
            generator = Generator(seed, options.subgroups)
            if problem := difference(options.warpsim, lavapipe, generator, options.keep or Path(scratch)):
                print(f"seed {seed}, {problem}", flush=True)
            else:
                agreed += 1
    print(f"{agreed} of {options.count} shaders agree")
    return 0 if agreed == options.count else 1


if __name__ == "__main__":
    sys.exit(main())
