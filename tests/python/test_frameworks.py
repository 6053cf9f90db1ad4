import importlib.util
import os

import pytest

needs_torch = pytest.mark.skipif(not importlib.util.find_spec("torch"), reason="PyTorch is not installed")


def lines_of(finding):
    return sorted(site["line"] for site in finding["sites"])


def test_numba_names_lines_and_arrays(execute):
    run = execute("""
        from numba import cuda
        import numpy
        @cuda.jit
        def shift(count, values):
            tile = cuda.shared.array(64, numpy.int16)
            tile[cuda.threadIdx.x] = cuda.threadIdx.x
            values[cuda.threadIdx.x + count] = tile[cuda.blockDim.x - 1 - cuda.threadIdx.x]
        values = cuda.to_device(numpy.zeros(64, numpy.int16))
        shift[1, 64](0, values)
        shift[1, 1](50, values[16:])
    """)
    race = next(finding for finding in run.findings if finding["kind"] == "race")
    assert (race["memory"], lines_of(race), race["launch"]["line"]) == ("tile", [6, 7], 9)
    assert "`cuda.syncthreads()`" in race["hint"]
    assert "`values[50]`" in run.err


def test_cupy_shows_strings_and_hides_no_overrun(execute):
    script = """
        import cupy
        code = '''
        extern "C" __global__ void fill(float* out) {
          out[threadIdx.x] = VALUE;
        }'''
        cupy.RawKernel(%s, "fill", ("-DVALUE=1",))((1,), (11,), (cupy.empty(10, "f"),))
    """
    literal = execute(script % "code").findings[0]
    assert (literal["memory"], literal["sites"][0]["line"]) == ("out", 4)
    assert literal["sites"][0]["file"].endswith("test_it.py")
    assert "out[threadIdx.x] = 2;" in execute(script % "code.replace('VALUE', '2')").err


def test_a_frameworks_own_findings_are_suppressed_unless_the_argument_is_bad(execute):
    scatter = execute("""
        import cupy
        values = cupy.zeros(4)
        values[cupy.zeros(64, int)] = cupy.arange(64.0)
    """)
    assert (scatter.status, len(scatter.suppressed)) == (0, 1)
    assert execute("import cupy; cupy.empty(4) + 1").findings[0]["kind"] == "uninitialized"


def test_a_cache_that_the_script_chooses_stays_clean(execute, tmp_path):
    run = execute("""
        import os
        os.environ["CUPY_CACHE_DIR"] = "mine"
        import cupy
        print(cupy.arange(5).sum())
    """)
    assert run.out == "10\n"
    assert not (tmp_path / "mine").exists()


def test_a_framework_that_cannot_be_hooked_is_named(execute, tmp_path):
    (tmp_path / "cupy.py").write_text("")
    run = execute("import cupy; print('unchecked')")
    assert (run.status, run.out) == (2, "")
    assert "cannot adapt `cupy`" in run.err


def test_another_sitecustomize_still_runs(execute, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.is_mine = True")
    environment = {**os.environ, "PYTHONPATH": str(tmp_path)}
    assert execute("import sys; print(sys.is_mine)", environment=environment).out == "True\n"


@pytest.mark.parametrize("workers", [[], ["-n", "2"]])
def test_pytest_fails_the_test_with_the_bug(execute, workers):
    script = """
        import cupy, pytest
        code = 'extern "C" __global__ void add(int* x, int step) { x[threadIdx.x * step] += threadIdx.x; }'
        def add(step):
            x = cupy.zeros(64, "i")
            cupy.RawKernel(code, "add")((1,), (64,), (x, step))
            return x.get()
        def test_overrun(): add(2)
        def test_race(): add(0)
        def test_race_again(): add(0)
        @pytest.mark.warpsim_suppress("race", "lockstep-race")
        def test_meant(): add(0)
        @pytest.mark.warpsim_suppress("rase")
        def test_misspelt(): pass
        def test_right(): assert add(1)[5] == 5
    """
    run = execute(script, "-m", "pytest", "--strict-markers", "-o", "python_files=*.py", *workers)
    assert "3 failed, 2 passed, 2 errors" in run.out
    assert "error[out-of-bounds]" in run.out
    assert "test_meant" not in run.out
    assert run.status == 1


@needs_torch
def test_pytorchs_operators_agree_with_the_cpu(execute):
    run = execute("""
        import torch
        def work(device):
            x = torch.arange(24.0, device=device).reshape(4, 6).requires_grad_()
            y = (x.T @ (x % 5)).softmax(0).half().float()
            y[::2].sum().backward()
            out = torch.empty(0, device=device)
            torch.cat([y.detach(), x.grad], out=out)
            out[:, 1::2].add_(1)
            return out.sort(1).values.cpu()
        print(torch.allclose(work("cuda"), work("cpu")))
    """)
    assert (run.out, run.status) == ("True\n", 0)


@needs_torch
def test_triton_names_its_arrays_and_operators_are_work_of_their_stream(execute):
    run = execute("""
        import torch, triton, triton.language as tl
        @triton.jit
        def clear(BLOCK: tl.constexpr, target):
            tl.store(target + tl.arange(0, BLOCK), 0)
        x = torch.ones(64, device="cuda")
        with torch.cuda.stream(torch.cuda.Stream()):
            clear[(1,)](64, x)
        torch.cuda.synchronize()
        clear[(1,)](64, x[4:])
    """)
    race, overrun = run.findings
    assert (race["kind"], lines_of(race)) == ("stream-race", [5, 7])
    assert (overrun["memory"], lines_of(overrun)) == ("target", [4])


def test_numba_synchronises_a_grid(execute):
    script = """
        from numba import cuda
        import numpy
        def make():
            @cuda.jit
            def mirror(values, out):
                values[cuda.grid(1)] = cuda.grid(1)
                %s
                out[cuda.grid(1)] = values[127 - cuda.grid(1)]
            return mirror
        out = numpy.zeros(128, numpy.int32)
        make()[4, 32](numpy.zeros_like(out), out)
        print(out[0])
    """
    run = execute(script % "cuda.cg.this_grid().sync()")
    assert (run.status, run.findings, run.out) == (0, [], "127\n")
    assert execute(script % "pass").findings[0]["kernel"].endswith("make::mirror")


def test_a_refusal_fails_one_test(execute):
    script = """
        import cupy
        def test_refused():
            code = 'extern "C" __global__ void k(int* p) { asm volatile("unheard.of;"); }'
            cupy.RawKernel(code, "k")((1,), (1,), (cupy.zeros(1, "i"),))
        def test_library():
            cupy.fft.fft(cupy.ones(8))
        def test_later():
            assert cupy.ones(4)[1] == 1
    """
    run = execute(script, "-m", "pytest")
    assert "2 failed, 1 passed" in run.out
    assert "`cufft" in run.out


def test_a_cupy_graph_keeps_its_temporary_arrays(execute):
    run = execute("""
        import cupy
        values = cupy.ones(4)
        with cupy.cuda.Stream() as stream:
            stream.begin_capture()
            result = values * 3 + 1
            stream.end_capture().launch()
            print(result[2])
    """)
    assert (run.status, run.out) == (0, "4.0\n")


@needs_torch
def test_torch_attention_needs_no_cudnn(execute):
    run = execute("""
        import torch
        values = torch.ones(1, 1, 4, 8, device="cuda", dtype=torch.float16)
        print(torch.nn.functional.scaled_dot_product_attention(values, values, values).sum().item())
    """)
    assert (run.status, run.out) == (0, "32.0\n")
