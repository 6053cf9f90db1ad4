import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import nbclient
import nbformat
import numpy
import pytest
import warpsim

EXAMPLES = Path(__file__).parents[2] / "examples"
SCALE = "__global__ void scale(float* out, const float* in, float by) { out[threadIdx.x] = by * in[threadIdx.x]; }"


def test_a_launch_leaves_its_results_in_the_arrays():
    out, source = numpy.zeros((4, 8), "f"), numpy.arange(32, dtype="f")
    source.flags.writeable = False
    result = warpsim.loads(SCALE).launch({"out": out, "in": source, "by": numpy.float32(2.5)}, block=32, stats=True)
    assert result.ok
    assert out[3, 7] == 77.5
    assert result.stats["global_load_sectors"] == 4


def test_findings_are_objects_and_the_viewer_shows_the_same_launch():
    code = warpsim.load(EXAMPLES / "race.cu")
    assert sorted(code.kernels) == ["faulty", "repaired"]
    result = code.launch({"data": numpy.arange(64, dtype="i")}, kernel="faulty", block=64)
    del code
    assert not result.ok
    assert [site.line for site in result.findings[0].sites] == [10, 11]
    assert "error[race]" in str(result)
    assert "with no barrier between" in result._repr_html_()


def test_a_shader_takes_its_arguments_by_name():
    source = "#version 450\nlayout(local_size_x = 4) in;\nlayout(binding = 0) buffer B { uint v[]; };\n"
    values = numpy.zeros(4, numpy.uint32)
    warpsim.loads(source + "void main() { v[gl_LocalInvocationIndex] = 7; }", "glsl").launch({"v": values})
    assert values.tolist() == [7] * 4


def test_bad_input_names_the_argument_or_line():
    code, good = warpsim.loads(SCALE), numpy.zeros(32, "f")
    frozen = numpy.frombuffer(bytes(128), "f")
    for bad in (numpy.zeros(32), numpy.zeros(32, "i"), numpy.zeros(64, "f")[::2], frozen, good[1:], [0.0]):
        with pytest.raises((TypeError, ValueError), match="`out`"):
            code.launch({"out": bad, "in": good, "by": 1})
    with pytest.raises(warpsim.Error, match="takes 3 arguments"):
        code.launch({})
    with pytest.raises(warpsim.Error, match="--colour"):
        code.launch({}, colour=True)
    with pytest.raises(warpsim.Error, match=r"source\.cu\W2"):
        warpsim.loads("__global__ void k() {\n missing = 1; }")
    with pytest.raises(warpsim.Error, match=r"source\.ptx:2"):
        warpsim.loads(".entry k() {\n nonsense; }", "ptx")


def test_other_threads_run_and_ctrl_c_stops_a_launch():
    code = warpsim.loads("__global__ void count(unsigned long long* n) { while (atomicAdd(n, 1) != ~0ull); }")
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        code.launch({"n": numpy.zeros(1, numpy.uint64)}, block=1)


def test_the_command_needs_nothing_of_the_system():
    alone = {"PATH": str(Path(sys.executable).parent)}
    for lesson in ("stack", "barrier"):
        subprocess.run(["warpsim", "learn", lesson], env=alone, check=True)
    for file in ("bin/warpsim", warpsim._core.__file__):
        needs = subprocess.check_output(["ldd", Path(warpsim.__file__).parent / file], text=True).splitlines()
        outside = {line.split()[0].split(".")[0] for line in needs if "=>" in line and "bundled" not in line}
        assert outside <= {"libc", "libm", "libgcc_s", "libstdc++"}


def test_the_example_notebook_runs():
    notebook = nbformat.read(EXAMPLES / "notebook.ipynb", 4)
    nbclient.execute(notebook)
    outputs = str([cell.get("outputs") for cell in notebook.cells])
    assert outputs.count("<iframe") == 4
    assert "error[race]" in outputs
