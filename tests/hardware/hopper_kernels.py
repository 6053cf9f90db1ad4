"""Kernels of what sm_89 and sm_90 add: `wgmma` on random tiles and descriptors, and the plain instructions."""

from collections.abc import Iterator
from random import Random

from forms import form_of
from kernel import FRACTION_BITS, ROW_BYTES, THREADS, Kernel, edge_float, random_float, random_operand, spell, width
from matrix_kernels import braced, product_kernel, sparse_kernels
from scalar_kernels import form_kernels

FP8 = "{e4m3,e5m2}"
FORMS = [
    ("{add,min,max}.{u,s}16x2 {min,max}.relu.{s32,s16x2}", "T T T"),
    (f"cvt.rn.satfinite{{,.relu}}.{FP8}x2.f32", "D T T"),
    (f"cvt.rn.satfinite{{,.relu}}.{FP8}x2.f16x2 cvt.rn{{,.relu}}.f16x2.{FP8}x2", "D T"),
    ("cvt.{rn,rz}{,.relu}.tf32.f32", "D T"),
]
FP8_PAIRS = spell(f"{FP8}.{FP8}")
PRODUCTS = [
    ["f32.f16.f16", "f16.f16.f16"],
    ["f32.bf16.bf16"],
    ["f32.tf32.tf32"],
    [f"{sums}.{pair}" for sums in ("f32", "f16") for pair in FP8_PAIRS],
    spell("s32.{s8,u8}.{s8,u8}") + ["s32.b1.b1"],
]
TILE_BYTES = 22 * ROW_BYTES
SWIZZLE_CODES = {16: 0, 128: 1, 64: 2, 32: 3}
# The range of the factors' exponents, and how many are zeros, infinities or NaNs.
MAGNITUDES = [(0, 0, 0), (-2, 2, 0), (-2, 2, 0), (-6, 4, 0), (-14, 6, 0), (-15, -6, 0), (-78, -66, 0), (-2, 2, 0.02)]


def random_word(rng: Random, kind: str, low: int, high: int, edges: float) -> int:
    if kind not in FRACTION_BITS:
        return rng.choice((rng.getrandbits(32), 2**31 + rng.randint(-(2**15), 2**15))) if kind == "s32" else rng.getrandbits(32)
    pick = lambda: edge_float(rng, kind) if rng.random() < edges else random_float(rng, kind, low, high)  # noqa: E731
    return sum(pick() << shift for shift in range(0, 32, width(kind)))


def random_descriptor(rng: Random, lines: int) -> int:
    """Of any matrix with so many rows or columns that stays inside the tile. Its start counts from the tile's."""
    while True:
        span = rng.choice(list(SWIZZLE_CODES))
        unit = rng.choice((16, 8 * span, 8 * span))
        leading, stride = (unit * rng.randint(0, 1100 // unit + 1) for _ in range(2))
        start = 1024 * rng.randrange(16) + rng.choice((0, 32 * rng.randrange(4), 16 * rng.randrange(64)))
        base = rng.choice((0, 0, rng.randrange(8)))
        if start + (lines // 8 + 3) * stride + (lines // 16 + 4) * leading + 2048 < TILE_BYTES:
            return start // 16 | leading // 16 << 16 | stride // 16 << 32 | base << 49 | SWIZZLE_CODES[span] << 62


def fill_tile(kernel: Kernel, rng: Random, words: list[int]) -> str:
    """Gives a register with the tile's address as a descriptor has it."""
    own, start = kernel.register(32), kernel.register(64)
    kernel.add(f".shared .align 1024 .b8 tile[{TILE_BYTES}]", f"mov.u32 {own}, tile", f"cvt.u64.u32 {start}, {own}")
    kernel.add(f"bfe.u64 {start}, {start}, 4, 14", f"mad.lo.u32 {own}, %thread, 8, {own}")
    for row in range(0, TILE_BYTES, ROW_BYTES):
        values = [low | high << 32 for low, high in zip(rng.choices(words, k=THREADS), rng.choices(words, k=THREADS))]
        kernel.add(f"st.shared.b64 [{own}+{row}], {kernel.load(64, values)}")
    kernel.add("fence.proxy.async", "bar.sync 0")
    return start


def wgmma_kernel(rng: Random, number: int) -> Kernel:
    """Its two warpgroups have descriptors of their own."""
    types = rng.choice(rng.choice(PRODUCTS))
    sums, a, _ = types.split(".")
    is_sparse, from_registers = a != "b1" and rng.random() < 0.3, rng.random() < 0.4
    n = 8 * rng.randint(1, rng.choice((2, 4, 8, 32)))
    n += 8 if sums == "s32" and n > 24 and n % 16 != 0 else 0
    shape = f"m64n{n}k{256 // width(a) * (2 if is_sparse else 1)}"
    suffix = ".and.popc" if a == "b1" else ".satfinite" if sums == "s32" and rng.random() < 0.5 else ""
    opcode = f"wgmma.mma_async{'.sp' if is_sparse else ''}.sync.aligned.{shape}.{types}{suffix}"
    kernel = Kernel(f"{number}-{opcode}")
    low, high, edges = rng.choice(MAGNITUDES)
    words = [random_word(rng, a, low, high, edges) for _ in range(1024)]
    start = fill_tile(kernel, rng, words)
    layouts = []

    def descriptor(lines: int) -> str:
        pair = [random_descriptor(rng, lines) for _ in range(2)]
        layouts.append("/".join(map(hex, pair)))
        register = kernel.load(64, [pair[thread // 128] for thread in range(THREADS)])
        kernel.add(f"add.u64 {register}, {register}, {start}")
        return register

    old_sums = [random_word(rng, sums, 2 * low, 2 * high, edges) for _ in range(256)] + [0] * 64
    d = [kernel.load(32, rng.choices(old_sums, k=THREADS)) for _ in range(n * width(sums) // 64)]
    fragment = [kernel.load(32, rng.choices(words, k=THREADS)) for _ in range(4)]
    operands = [braced(d), braced(fragment) if from_registers else descriptor(64), descriptor(n)]
    if is_sparse:
        pairs = [0x4, 0xE] if a == "tf32" else [0x4, 0x8, 0xC, 0x9, 0xD, 0xE]
        metadata = [sum(rng.choice(pairs) << shift for shift in range(0, 32, 4)) for _ in range(THREADS)]
        operands += [kernel.load(32, metadata), str(rng.randrange(2 if width(a) > 8 else 1))]
    operands.append(kernel.load(1, [rng.random() < 0.8] * THREADS))
    constants = [rng.choice((1, 1, -1)) for _ in range(2 if sums != "s32" else 0)]
    constants += [rng.randrange(2) for _ in range(2 - from_registers if width(a) == 16 else 0)]
    kernel.add("wgmma.fence.sync.aligned", f"{opcode} {', '.join(operands + list(map(str, constants)))}")
    kernel.add("wgmma.commit_group.sync.aligned", "wgmma.wait_group.sync.aligned 0")
    for register in d:
        kernel.store(register, f"descriptors {' '.join(layouts)}, constants {constants}")
    return kernel


def wgmma_kernels(rng: Random, count: int) -> Iterator[Kernel]:
    return (wgmma_kernel(rng, number) for number in range(count))


def atomic_kernel(rng: Random) -> Kernel:
    """Each thread updates a cell of its own with a vector of 64 bits."""
    kernel = Kernel("vector-atomics")
    for form in spell("add.v2.f32 {add,min,max}.noftz.v2.{f16x2,bf16x2}"):
        kind = form.rpartition(".")[2]
        old, *terms = (kernel.load(32, [random_operand(rng, kind) for _ in range(THREADS)]) for _ in range(3))
        cell = f"[%out+{len(kernel.rows) * ROW_BYTES}]"
        kernel.store(old, form)
        kernel.add(f"red.global.{form} {cell}, {braced(terms)}")
    return kernel


def hopper_kernels(rng: Random) -> Iterator[Kernel]:
    yield from form_kernels(rng, [form_of(opcode, types) for patterns, types in FORMS for opcode in spell(patterns)])
    yield atomic_kernel(rng)
    products = spell("m16n8k{4,8,16}.row.col{,.rz,.rp}.f64.f64.f64.f64")
    products += [f"m16n8k{k}.row.col.{d}.{pair}.{d}" for k in (16, 32) for d in ("f32", "f16") for pair in FP8_PAIRS]
    for form in products:
        yield product_kernel(rng, f"mma.sync.aligned.{form}")
    yield from sparse_kernels(rng, f"m16n8k64.row.col.f32.{FP8}.{FP8}.f32")
