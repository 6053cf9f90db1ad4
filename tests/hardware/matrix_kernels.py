"""Kernels of `mma` and `wmma`, one per form, on operands whose sums are inexact."""

import re
from collections.abc import Iterator
from itertools import product
from random import Random

from kernel import FRACTION_BITS, ROW_BYTES, THREADS, Kernel, edge_float, random_float, spell, width

LAYOUTS = "{row,col}.{row,col}"
WMMA_SHAPES = "{m16n16k16,m8n32k16,m32n8k16}"
MMA = f"""m8n8k4.{LAYOUTS}.{{f16.f16.f16.f16,f32.f16.f16.f16,f32.f16.f16.f32}}
    m8n8k4.row.col{{,.rz,.rm,.rp}}.f64.f64.f64.f64
    m16n8k{{8,16}}.row.col.{{f16.f16.f16.f16,f32.f16.f16.f32,f32.bf16.bf16.f32}} m16n8k{{4,8}}.row.col.f32.tf32.tf32.f32
    {{m8n8k16,m16n8k16,m16n8k32}}.row.col{{,.satfinite}}.s32.{{s8,u8}}.{{s8,u8}}.s32
    {{m8n8k32,m16n8k32,m16n8k64}}.row.col{{,.satfinite}}.s32.{{s4,u4}}.{{s4,u4}}.s32
    {{m8n8k128,m16n8k128,m16n8k256}}.row.col.s32.b1.b1.s32.{{xor,and}}.popc"""
SPARSE = """m16n8k{16,32}.row.col.{f16.f16.f16.f16,f32.f16.f16.f32,f32.bf16.bf16.f32}
    m16n8k{8,16}.row.col.f32.tf32.tf32.f32 m16n8k{32,64}.row.col{,.satfinite}.s32.{s8.u8,u8.s8}.s32
    m16n8k{64,128}.row.col{,.satfinite}.s32.{s4.u4,u4.s4}.s32"""
WMMA = f"""sync.aligned.{LAYOUTS}.{WMMA_SHAPES}.{{f16.f16,f16.f32,f32.f16,f32.f32,f32.bf16.bf16.f32}}
    sync.aligned.{LAYOUTS}.{WMMA_SHAPES}.s32.{{s8.s8,u8.u8}}.s32{{,.satfinite}}
    sync.aligned.{LAYOUTS}.m16n16k8.f32.tf32.tf32.f32 sync.aligned.{LAYOUTS}.m8n8k4{{,.rz,.rm,.rp}}.f64.f64.f64.f64
    sync.aligned.row.col.m8n8k32.s32.{{s4.s4,u4.u4}}.s32{{,.satfinite}}
    {{xor,and}}.popc.sync.aligned.row.col.m8n8k128.s32.b1.b1.s32"""
FRAGMENTS = f"""{{a,b}}.{{row,col}}.{WMMA_SHAPES}.{{f16,bf16,s8,u8}} {{c,d}}.{{row,col}}.{WMMA_SHAPES}.{{f16,f32,s32}}
    {{a,b}}.{{row,col}}.m16n16k8.tf32 {{c,d}}.{{row,col}}.m16n16k8.f32 {{a,b,c,d}}.{{row,col}}.m8n8k4.f64
    {{a.row,b.col}}.{{m8n8k32.s4,m8n8k32.u4,m8n8k128.b1}} {{c,d}}.{{row,col}}.m8n8k{{32,128}}.s32"""
# The range of exponents in each warp; the last two also get zeros, infinities and NaNs.
EXPONENTS = [(0, 0), (-2, 2), (-6, 4), (-14, 6), (-15, -8), (-78, -66), (-127, 60), (-2, 2)]


def random_register(rng: Random, kind: str, warp: int, is_sum: bool) -> int:
    if kind == "s32":
        return rng.choice((rng.getrandbits(32), 2**31 + rng.randint(-1, 1) * rng.getrandbits(rng.randint(1, 16))))
    if kind not in FRACTION_BITS:
        return rng.getrandbits(32)
    if is_sum and rng.random() < 0.3:
        return rng.getrandbits(1) << width(kind) - 1
    low, high = (exponent * (2 if is_sum else 1) for exponent in EXPONENTS[warp])
    elements = [
        edge_float(rng, kind) if warp >= 6 and rng.random() < 0.1 else random_float(rng, kind, low, high)
        for _ in range(2 if width(kind) == 16 else 1)
    ]
    return sum(element << 16 * index for index, element in enumerate(elements))


def dimensions(opcode: str, matrix: str) -> tuple[int, int]:
    m, n, k = map(int, re.findall(r"m(\d+)n(\d+)k(\d+)", opcode)[0])
    return {"a": (m, k), "b": (k, n)}.get(matrix, (m, n))


def register_count(opcode: str, matrix: str, kind: str) -> int:
    if opcode.startswith("wmma") and kind == "f16" and matrix in "ab":
        return 8
    rows, columns = dimensions(opcode, matrix)
    columns //= 2 if opcode.startswith("mma.sp") and matrix == "a" else 1
    lanes = 8 if "m8n8k4" in opcode and kind != "f64" else 32
    return rows * columns * width(kind) // max(width(kind), 32) // lanes


def braced(registers: list[str]) -> str:
    return "{" + ", ".join(registers) + "}"


def load_fragment(kernel: Kernel, rng: Random, opcode: str, matrix: str, kind: str) -> str:
    rows = [
        [random_register(rng, kind, thread // 32, matrix in "cd") for thread in range(THREADS)]
        for _ in range(register_count(opcode, matrix, kind))
    ]
    return braced([kernel.load(max(width(kind), 32), row) for row in rows])


def add_with_results(kernel: Kernel, matrix: str, kind: str, opcode: str, sources: str) -> None:
    results = [kernel.register(max(width(kind), 32)) for _ in range(register_count(opcode, matrix, kind))]
    kernel.add(f"{opcode} {braced(results)}, {sources}")
    for index, result in enumerate(results):
        kernel.store(result, f"register {index}")


def product_kernel(rng: Random, opcode: str) -> Kernel:
    kernel, kinds = Kernel(opcode), re.findall(r"\.((?:[busf]|bf|tf)\d+)", opcode)
    d, a, b, c = kinds if len(kinds) == 4 else (kinds[0], "f16", "f16", kinds[1])
    sources = [load_fragment(kernel, rng, opcode, matrix, kind) for matrix, kind in zip("abc", (a, b, c))]
    add_with_results(kernel, "d", d, opcode, ", ".join(sources))
    return kernel


def transfer_kernel(rng: Random, fragment: str, stride: str) -> Kernel:
    """Each warp loads or stores a matrix in 8 KiB of its own."""
    matrix, layout, shape, kind = fragment.split(".")
    opcode = f"wmma.{'store' if matrix == 'd' else 'load'}.{matrix}.sync.aligned.{layout}.{shape}.global.{kind}"
    kernel = Kernel(opcode + ("-strided" if stride else ""))
    base, area = kernel.register(64), 8192 * THREADS // 32
    kernel.add(f"ld.param.u64 {base}, [{'out' if matrix == 'd' else 'in'}]", f"cvta.to.global.u64 {base}, {base}")
    kernel.add("shr.u32 %flag, %thread, 5", f"mad.wide.u32 {base}, %flag, 8192, {base}")
    if matrix == "d":
        kernel.add(f"{opcode} [{base}], {load_fragment(kernel, rng, opcode, matrix, kind)}{stride}")
        kernel.rows = ["memory"] * (area // ROW_BYTES)
    else:
        kernel.input += rng.randbytes(area)
        add_with_results(kernel, matrix, kind, opcode, f"[{base}]{stride}")
    return kernel


def matrix_kernels(rng: Random) -> Iterator[Kernel]:
    for opcode in [f"mma.sync.aligned.{form}" for form in spell(MMA)] + [f"wmma.mma.{form}" for form in spell(WMMA)]:
        yield product_kernel(rng, opcode)
    for fragment, strided in product(spell(FRAGMENTS), (False, True)):
        stride = max(48, 384 // width(fragment.rpartition(".")[2]))
        yield transfer_kernel(rng, fragment, f", {stride}" if strided else "")


def sparse_kernels(rng: Random) -> Iterator[Kernel]:
    for form, ordered in product(spell(SPARSE), ("", "::ordered_metadata")):
        opcode = f"mma.sp{ordered}.sync.aligned.{form}"
        kernel, (d, a, b, c) = Kernel(opcode.replace("::", "-")), form.split(".")[-4:]
        pairs = [0x4, 0xE] if a == "tf32" else [0x4, 0x8, 0xC, 0x9, 0xD, 0xE] + ([] if ordered else [0x1, 0x6, 0xB])
        metadata = [sum(rng.choice(pairs) << shift for shift in range(0, 32, 4)) for _ in range(THREADS)]
        sources = [load_fragment(kernel, rng, opcode, matrix, kind) for matrix, kind in zip("abc", (a, b, c))]
        sources.append(kernel.load(32, metadata))
        for selector in range((8 if a in FRACTION_BITS else 4) // register_count(opcode, "a", a)):
            add_with_results(kernel, "d", d, opcode, ", ".join([*sources, str(selector)]))
        yield kernel
