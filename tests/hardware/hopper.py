#!/usr/bin/env python3
"""Seeded random products, tensor maps and copies of sm_90, for comparing warpsim with a GPU bit for bit.

hopper.py record gpu.zip                                   on the GPU's machine
warpsim exec --arch sm_90a --check none -- hopper.py check gpu.zip
"""

import argparse
import ctypes
import math
import random
import struct
import sys
import zipfile
from ctypes import byref, c_int, c_size_t, c_uint32, c_uint64, c_void_p

HEAD = """.version 8.7
.target sm_90a
.address_size 64
.visible .entry k(.param .u64 in, .param .u64 out, .param .align 64 .b8 map[128]) {
.shared .align 1024 .b8 tile[40960]; .shared .align 8 .b64 bar;
.reg .pred p; .reg .b32 t, s, i, w, r<140>; .reg .b64 a, b, c, m, x, y, d<24>; .reg .b16 h<4>;
ld.param.u64 a, [in]; ld.param.u64 b, [out]; mov.u32 t, %tid.x; mov.u32 s, tile; cvta.param.u64 m, map;
shl.b32 i, t, 2;
FILL: cvt.u64.u32 c, i; add.u64 c, c, a; ld.global.u32 w, [c]; add.u32 r0, s, i; st.shared.u32 [r0], w;
add.u32 i, i, 512; setp.lt.u32 p, i, 40960; @p bra FILL;
fence.proxy.async; bar.sync 0;
mad.wide.u32 x, t, 1024, a; add.u64 x, x, 40960; mad.wide.u32 y, t, 1024, b;
"""
TILE_BYTES, OUT_BYTES = 40960, 131072
# Exponent bits, fraction bits and bytes.
FLOATS = {"f16": (5, 10, 2), "bf16": (8, 7, 2), "tf32": (8, 23, 4), "f32": (8, 23, 4), "f64": (11, 52, 8),
          "e4m3": (4, 3, 1), "e5m2": (5, 2, 1)}  # fmt: skip
# The metadata of a sparse product: which two of four elements are kept.
PLACES = [0x4, 0x8, 0x9, 0xC, 0xD, 0xE]
MAP_TYPES = ["u8", "u16", "u32", "s32", "u64", "s64", "f16", "f32", "f64", "bf16", "f32", "tf32", "tf32"]


class Gpu:
    def __init__(self):
        self.cuda = ctypes.CDLL("libcuda.so.1")
        context = c_void_p()
        self.call("cuInit", 0)
        self.call("cuDevicePrimaryCtxRetain", byref(context), 0)
        self.call("cuCtxSetCurrent", context)
        self.source, self.target = c_uint64(), c_uint64()
        for buffer in self.source, self.target:
            self.call("cuMemAlloc_v2", byref(buffer), c_size_t(TILE_BYTES + OUT_BYTES))

    def call(self, name, *arguments):
        if error := getattr(self.cuda, name)(*arguments):
            raise RuntimeError(f"{name} failed with {error}")

    def run(self, body, data, before=bytes(OUT_BYTES), tensor_map=bytes(128)):
        """`data` starts with what the tile gets, and then has 1 KiB for each thread. Returns the output buffer."""
        module, kernel = c_void_p(), c_void_p()
        self.call("cuModuleLoadData", byref(module), (HEAD + body + "\nret; }").encode())
        self.call("cuModuleGetFunction", byref(kernel), module, b"k")
        for buffer, content in (self.source, data), (self.target, before):
            self.call("cuMemcpyHtoD_v2", buffer, content, c_size_t(len(content)))
        arguments = [self.source, self.target, ctypes.create_string_buffer(tensor_map, 128)]
        pointers = (c_void_p * 3)(*map(ctypes.addressof, arguments))
        self.call("cuLaunchKernel", kernel, 1, 1, 1, 128, 1, 1, 0, None, pointers, None)
        result = ctypes.create_string_buffer(OUT_BYTES)
        self.call("cuMemcpyDtoH_v2", result, self.target, c_size_t(OUT_BYTES))
        self.call("cuModuleUnload", module)
        return result.raw

    def encode(self, address, kind, sizes, pitches, box, steps, swizzle, fill, corners=None, interleave=0):
        """The driver's result, and the map."""
        room = ctypes.create_string_buffer(192)
        start = -ctypes.addressof(room) % 64

        def array(element, values):
            return (element * 5)(*values)

        tensor = c_void_p(ctypes.addressof(room) + start), kind, len(sizes), c_uint64(address)
        tensor += array(c_uint64, sizes), array(c_uint64, pitches)
        rest = array(c_uint32, steps), interleave, swizzle, 0, fill
        if corners:
            result = self.cuda.cuTensorMapEncodeIm2col(*tensor, *(array(c_int, c) for c in corners), *box, *rest)
        else:
            result = self.cuda.cuTensorMapEncodeTiled(*tensor, array(c_uint32, box), *rest)
        return result, room.raw[start : start + 128]


def size_of(kind):
    return FLOATS[kind][2] if kind in FLOATS else max(int(kind[1:]) // 8, 1)


def numbers(rng, kind, count, spread=3):
    """`count` bytes of finite numbers with exponents near 0, or with no `spread` of any bits."""
    if kind not in FLOATS or not spread:
        return rng.randbytes(count)
    exponent, fraction, size = FLOATS[kind]
    bias = 2 ** (exponent - 1) - 1
    pool = [
        (rng.getrandbits(1) << exponent | bias + rng.randint(-spread, spread)) << fraction | rng.getrandbits(fraction)
        for _ in range(509)
    ]
    return struct.pack(f"<{count // size}{' BH I   Q'[size]}", *rng.choices(pool, k=count // size))


def vector(names):
    return "{" + ", ".join(map(str, names)) + "}"


def registers(first, count, stem="r"):
    return [f"{stem}{first + index}" for index in range(count)]


def moves(names, offset, load):
    size = 8 if names[0][0] == "d" else 4
    form = "ld.global.b{0} {1}, [x+{2}];" if load else "st.global.b{0} [y+{2}], {1};"
    return "\n".join(form.format(8 * size, name, offset + size * index) for index, name in enumerate(names))


def descriptor(rng, register, first, room, rows, row_bytes, transposed):
    """Sets a register to a random layout of a factor that stays within its room."""
    while True:
        mode = rng.randrange(4)
        width = [16, 128, 64, 32][mode]
        leading, stride = (rng.randint(1, 8) * 128 for _ in range(2))
        start = rng.randrange(8) * 128 + (0 if transposed else rng.randrange(0, max(width - row_bytes, 0) + 1, 32))
        by_row, by_byte = (leading, stride) if transposed and not mode else (stride, leading)
        if start + rows // 8 * by_row + row_bytes // width * by_byte + 1024 <= room:
            break
    bits = leading >> 4 << 16 | stride >> 4 << 32 | rng.choice([0, rng.randrange(8)]) * bool(mode) << 49 | mode << 62
    note = f"swizzle {width} base {bits >> 49 & 7} start {start}" + " transposed" * transposed
    return f"add.u32 w, s, {first + start}; shr.u32 w, w, 4; cvt.u64.u32 c, w; or.b64 {register}, c, {bits:#x};", note


def wgmma(gpu, rng, sparse=False):
    fp8, bytes_ = ["e4m3", "e5m2"], ["u8", "s8"]
    choices = [
        (["f32", "f16"], ["f16"]),
        (["f32"], ["bf16"]),
        (["f32"], ["tf32"]),
        (["f32", "f16"], fp8),
        (["s32"], bytes_),
    ]
    sums, factors = rng.choice(choices + [(["s32"], ["b1"])] * (not sparse))
    d, a, b = rng.choice(sums), rng.choice(factors), rng.choice(factors)
    n = rng.choice([8, 16, 24, *range(32, 257, 16)]) if d == "s32" else rng.randrange(8, 257, 8)
    k = (256 if a == "b1" else 32 // size_of(a)) * (1 + sparse)
    is_half, a_is_shared = a in ("f16", "bf16"), rng.random() < 0.6
    ta, tb = (int(is_half and rng.random() < 0.5) for _ in range(2))
    set_a, note_a = descriptor(rng, "d0", 0, 12288, *((16, 128) if ta else (64, 32)), ta)
    set_b, note_b = descriptor(rng, "d1", 12288, 28672, *((k, 2 * n) if tb else (n, 32 * (1 + sparse))), tb)
    sum_registers = registers(8, n // (4 if d == "f16" else 2))
    operands = [vector(sum_registers), "d0" if a_is_shared else vector(registers(0, 4)), "d1"]
    operands += ["r4", rng.randrange(2) if size_of(a) > 1 else 0] * sparse + ["p"]
    operands += [rng.choice([1, -1]) for _ in range(2 * (d != "s32"))] + ([ta] * a_is_shared + [tb]) * is_half
    opcode = f"wgmma.mma_async{'.sp' * sparse}.sync.aligned.m64n{n}k{k}"
    opcode += ".satfinite" * (a in bytes_ and rng.random() < 0.5) + f".{d}.{a}.{b}" + ".and.popc" * (a == "b1")
    body = f"""{moves(registers(0, 5), 0, True)} {moves(sum_registers, 32, True)} {set_a} {set_b}
        setp.lt.u32 p, t, {rng.choice([0, 128, 128])}; wgmma.fence.sync.aligned; {opcode} {", ".join(map(str, operands))};
        wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0; {moves(sum_registers, 0, False)}"""
    spread = rng.choice([0, 2, 3, 6])
    places = [0x4, 0xE] if a == "tf32" else PLACES
    metadata = [sum(rng.choice(places) << 4 * digit for digit in range(8)) for _ in range(128)]
    own, start = numbers(rng, a, 2048, spread), numbers(rng, d, 65536, spread)
    data = numbers(rng, a, 12288, spread) + numbers(rng, b, 28672, spread)
    for t in range(128):
        data += (own[16 * t :][:16] + struct.pack("<I12x", metadata[t]) + start[512 * t :][:512]).ljust(1024, b"\0")
    return f"{opcode} spread {spread}; A {note_a if a_is_shared else 'in registers'}; B {note_b}", gpu.run(body, data)


def by_thread(pools):
    """A kernel's data, in which each thread gets 64 bytes of each pool."""
    own = (b"".join(pool[64 * t :][:64] for pool in pools).ljust(1024, b"\0") for t in range(128))
    return bytes(TILE_BYTES) + b"".join(own)


def mma(gpu, rng):
    if rng.random() < 0.3:
        k, d, a, b, stem = rng.choice([4, 8, 16]), "f64", "f64", "f64", "d"
        counts = k // 2, k // 4, 4
    else:
        k, d, stem = rng.choice([16, 32]), rng.choice(["f32", "f16"]), "r"
        a, b = rng.choices(["e4m3", "e5m2"], k=2)
        counts = k // 8, k // 16, 4 if d == "f32" else 2
    parts = [registers(8 * index, count, stem) for index, count in enumerate(counts)]
    opcode = f"mma.sync.aligned.m16n8k{k}.row.col.{d}.{a}.{b}.{d}"
    body = "".join(moves(part, 64 * index, True) for index, part in enumerate(parts))
    body += f"{opcode} {', '.join(map(vector, [parts[2], *parts]))}; {moves(parts[2], 0, False)}"
    spread = rng.choice([0, 2, 3, 6])
    pools = [numbers(rng, kind, 8192, spread) for kind in (a, b, d)]
    return f"{opcode} spread {spread}", gpu.run(body, by_thread(pools))


def sparse_mma(gpu, rng):
    a, b = rng.choices(["e4m3", "e5m2"], k=2)
    parts = [registers(8 * index, 4) for index in range(3)]
    opcode = f"mma.sp{rng.choice(['', '::ordered_metadata'])}.sync.aligned.m16n8k64.row.col.f32.{a}.{b}.f32"
    body = "".join(moves(part, 64 * index, True) for index, part in enumerate([*parts, ["r24"]]))
    body += f"{opcode} {', '.join(map(vector, [parts[2], *parts]))}, r24, 0; {moves(parts[2], 0, False)}"
    spread = rng.choice([0, 2, 3, 6])
    pools = [numbers(rng, kind, 8192, spread) for kind in (a, b, "f32")]
    pools.append(bytes(rng.choice(PLACES) << 4 | rng.choice(PLACES) for _ in range(8192)))
    return f"{opcode} spread {spread}", gpu.run(body, by_thread(pools))


def random_tensor(rng, kind, axes):
    """Sizes and pitches, a swizzle, and the elements of a row of the box."""
    element = size_of(MAP_TYPES[kind])
    sizes = [rng.randint(1, 160 // element), *(rng.randint(1, 20 // axes + 1) for _ in range(axes - 1))]
    pitches = [-(-sizes[0] * element // 16) * 16 + 16 * rng.randrange(2)]
    for size in sizes[1:]:
        pitches.append(pitches[-1] * size)
    swizzle = rng.randrange(4)
    return sizes, pitches[:-1], swizzle, rng.randint(1, 1 << swizzle if swizzle else 8) * 16 // element


def load(copy, count):
    """The tile, and then whether the copy has brought just the bytes that were expected."""
    return f"""setp.eq.u32 p, t, 0; @!p bra WAIT; mbarrier.init.shared.b64 [bar], 1; fence.proxy.async;
        mbarrier.arrive.expect_tx.shared.b64 _, [bar], {count}; {copy}
        WAIT: bar.sync 0; mov.u32 i, 0;
        AGAIN: mbarrier.test_wait.parity.shared.b64 p, [bar], 0; @p bra DONE;
        add.u32 i, i, 1; setp.lt.u32 p, i, 20000; @p bra AGAIN;
        DONE: selp.u32 w, 1, 0, p; st.global.u32 [b+{TILE_BYTES}], w; shl.b32 i, t, 2;
        DUMP: add.u32 r0, s, i; ld.shared.u32 w, [r0]; cvt.u64.u32 c, i; add.u64 c, c, b; st.global.u32 [c], w;
        add.u32 i, i, 512; setp.lt.u32 p, i, {TILE_BYTES}; @p bra DUMP;"""


def tensor(gpu, rng, im2col=False, stores=False):
    kind, axes = rng.randrange(13), rng.randint(3 if im2col else 1, 5)
    name = MAP_TYPES[kind]
    sizes, pitches, swizzle, row = random_tensor(rng, kind, axes)
    steps = [1] + [rng.choice([1, 1, 2, 3]) for _ in range(axes - 1)]
    per_unit, least = 16 // size_of(name), 0 if stores else -2
    at = [rng.randint(least, sizes[0] // per_unit) * per_unit] + [rng.randint(least, size) for size in sizes[1:]]
    corners, offsets = None, ""
    if im2col:
        lower = [0 if stores else rng.randint(-2, 0) for _ in sizes[1:-1]]
        upper = [0 if stores else rng.randint(max(1 + low - size, -2), 1) for low, size in zip(lower, sizes[1:])]
        corners, box = (lower, upper), [row, rng.randint(1, 64)]
        at[1:] = [rng.randrange(low, size + up) for low, up, size in zip(lower, upper, sizes[1:])]
        at.append(rng.randrange(sizes[-1]))
        offsets, rows = ", " + vector(rng.randrange(3) for _ in lower), box[1]
    else:
        box = [row] + [rng.randint(1, 12 // axes + 1) for _ in range(axes - 1)]
        rows = math.prod(-(-length // step) for length, step in zip(box[1:], steps[1:]))
    fill = int(name in FLOATS and rng.random() < 0.5)
    address = gpu.target.value if stores else gpu.source.value + TILE_BYTES
    result, tensor_map = gpu.encode(address, kind, sizes, pitches, box, steps, swizzle, fill, corners)
    note = f"type {kind} sizes {sizes} box {box} steps {steps} at {at} swizzle {swizzle} fill {fill} {corners}{offsets}"
    if result:
        return note, bytes([result])
    tile, place = f"[s+{128 * rng.randrange(8)}]", f"[m, {vector(at)}]"
    spread = rng.choice([0, 3])
    data = numbers(rng, name, TILE_BYTES + OUT_BYTES, spread)
    if not stores:
        mode = "im2col" if im2col else "tile"
        copy = f"cp.async.bulk.tensor.{axes}d.shared::cluster.global.{mode}.mbarrier::complete_tx::bytes"
        body = load(f"{copy} {tile}, {place}, [bar]{offsets};", rows * row * size_of(name))
        return note, gpu.run(body, data, tensor_map=tensor_map)
    reductions = {2: "add min max inc dec and or xor", 3: "add min max", 4: "add min max and or xor", 5: "min max"}
    reductions |= {6: "add min max", 9: "add min max", 7: "add", 8: "add", 10: "add"}
    fold = rng.choice(["", *reductions.get(kind, "").split()])
    copy = f"cp{'.reduce' * bool(fold)}.async.bulk.tensor.{axes}d.global.shared::cta{'.' * bool(fold)}{fold}"
    body = f"""setp.eq.u32 p, t, 0; @p {copy}.{"im2col_no_offs" if im2col else "tile"}.bulk_group {place}, {tile};
        cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;"""
    after = gpu.run(body, data, numbers(rng, name, OUT_BYTES, spread), tensor_map)
    return f"{fold} spread {spread} {note}", after[: (pitches[-1] * sizes[-1] if pitches else 256) + 256]


def encoding(gpu, rng):
    """Whether the driver takes a map of which one argument is changed."""
    kind, axes = rng.randrange(13), rng.randint(1, 5)
    sizes, pitches, swizzle, row = random_tensor(rng, kind, axes)
    corners = ([0] * (axes - 2), [0] * (axes - 2)) if axes > 2 and rng.random() < 0.4 else None
    box, steps, others = [row] + [2] * (1 if corners else axes - 1), [1] * axes, [kind, swizzle, 0, 0]
    changed = rng.choice([part for part in (sizes, pitches, box, steps, others, *(corners or [])) if part])
    edges = [0, 1, 2, 3, 4, 8, 9, 12, 15, 16, 17, 127, 128, 256, 257, 1024, 1025]
    edges += [2**32, 2**32 + 1, 2**40 - 16, 2**40] if changed is sizes or changed is pitches else []
    edges += [-1, -16, -17, -128, -129] if corners and any(changed is corner for corner in corners) else []
    changed[rng.randrange(len(changed))] = rng.choice(edges)
    kind, swizzle, fill, offset = others
    address, interleave = gpu.source.value + offset, rng.choice([0, 0, 0, 1, 2])
    result, _ = gpu.encode(address, kind, sizes, pitches, box, steps, swizzle, fill, corners, interleave)
    return f"{others} {interleave} sizes {sizes} pitches {pitches} box {box} steps {steps} {corners}", bytes([result % 256])


def scalars(gpu, rng):
    """Conversions, vector atomics and bulk reductions, on any bits and on denormals."""
    kind = rng.choice(["f16", "bf16", "f32", "f64"])
    fold = rng.choice(["add", "min", "max"]) if size_of(kind) == 2 else "add"
    mask = rng.choice([0xFF, 0x80, 0x7F])

    def bits(count):
        content = bytearray(rng.randbytes(count))
        for at in range(size_of(kind) - 1, count, size_of(kind)):
            content[at] = content[at] | mask if mask == 0x7F and rng.random() < 0.5 else content[at] & mask
        return bytes(content)

    exact = ".noftz" * (size_of(kind) == 2)
    tf32 = f"cvt.{rng.choice(['rn', 'rz'])}{rng.choice(['', '.relu'])}.tf32.f32"
    narrow = f"cvt.rn{rng.choice(['', '.relu'])}.f16x2.{rng.choice(['e4m3', 'e5m2'])}x2"
    statements = [
        f"{tf32} r0, r0; {tf32} r1, 0f7F7FFFFF; {tf32} r2, 0fFF800000;" + moves(registers(0, 3), 0, False),
        f"cvt.u16.u32 h0, r1; {narrow} r0, h0;" + moves(["r0"], 0, False),
        f"""setp.eq.u32 p, t, 0; @p cp.reduce.async.bulk.global.shared::cta.bulk_group.{fold}{exact * (fold == "add")}.{kind}
            [b], [s], 4096; cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;""",
    ]
    if kind != "f64":
        statements.append(f"red.global.{fold}{exact}.v4.{kind}{'x2' * bool(exact)} [y], {vector(registers(0, 4))};")
    statement = rng.choice(statements)
    body = moves(registers(0, 4), 0, True) + statement
    after = gpu.run(body, bits(TILE_BYTES + OUT_BYTES), bits(OUT_BYTES))
    own = b"".join(after[at : at + 16] for at in range(0, OUT_BYTES, 1024))
    return " ".join(statement.split())[:110] + f" mask {mask}", after[:4096] + own


SUITES = {
    "wgmma": wgmma,
    "sparse-wgmma": lambda gpu, rng: wgmma(gpu, rng, sparse=True),
    "mma": mma,
    "sparse-mma": sparse_mma,
    "tensor-load": tensor,
    "tensor-store": lambda gpu, rng: tensor(gpu, rng, stores=True),
    "im2col-load": lambda gpu, rng: tensor(gpu, rng, im2col=True),
    "im2col-store": lambda gpu, rng: tensor(gpu, rng, im2col=True, stores=True),
    "encoding": encoding,
    "scalars": scalars,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("action", choices=["record", "check"])
    parser.add_argument("recording")
    parser.add_argument("suites", nargs="*", default=list(SUITES))
    parser.add_argument("--count", type=int, default=200, help="of each suite's cases to record")
    arguments = parser.parse_args()
    gpu, records, differing = Gpu(), arguments.action == "record", 0
    with zipfile.ZipFile(arguments.recording, "a" if records else "r", zipfile.ZIP_DEFLATED) as recording:
        for suite in arguments.suites:
            names = [name for name in recording.namelist() if name.startswith(suite + "/")]
            same = 0
            for name in [f"{suite}/{seed}" for seed in range(arguments.count)] if records else names:
                note, result = SUITES[suite](gpu, random.Random(name))
                if records:
                    recording.writestr(name, result)
                elif result == recording.read(name):
                    same += 1
                else:
                    differing += 1
                    print(f"{name} differs: {note}")
            print(f"{suite}: recorded" if records else f"{suite}: {same} of {len(names)} identical")
    return int(differing != 0)


if __name__ == "__main__":
    sys.exit(main())
