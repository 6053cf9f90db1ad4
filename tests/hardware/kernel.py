"""A test kernel, and the operands that it is given."""

import struct
from dataclasses import dataclass, field
from itertools import product
from random import Random

THREADS = 256
ROW_BYTES = 8 * THREADS
FRACTION_BITS = {"f16": 10, "bf16": 7, "tf32": 23, "f32": 23, "f64": 52}


def spell(patterns: str) -> list[str]:
    """Expands braces as a shell does: 'a{,.b} c' is a, a.b and c."""
    words = []
    for pattern in patterns.split():
        choices = [part.split(",") for part in pattern.replace("}", "{").split("{")]
        words += ["".join(parts) for parts in product(*choices)]
    return words


def width(kind: str) -> int:
    """The bits of a PTX type."""
    return 1 if kind == "pred" else 32 if kind.endswith("x2") else int(kind.lstrip("bstuf"))


def random_float(rng: Random, kind: str, low: int, high: int) -> int:
    """The bits of a float whose exponent is in this range, as far as the format goes. Short fractions make ties."""
    bits, fraction_bits = width(kind), FRACTION_BITS[kind]
    bias = 2 ** (bits - fraction_bits - 2) - 1
    exponent = rng.randint(max(bias + low, 0), min(max(bias + high, 0), 2 * bias))
    zeros = rng.choice((0, rng.randint(0, fraction_bits)))
    return rng.getrandbits(1) << bits - 1 | exponent << fraction_bits | rng.getrandbits(fraction_bits) >> zeros << zeros


def edge_float(rng: Random, kind: str) -> int:
    """At or beside zero, the least normal number, 1 or infinity; so NaNs too."""
    bits, least_normal = width(kind), 1 << FRACTION_BITS[kind]
    infinity = (1 << bits - 1) - least_normal
    edge = rng.choice((0, least_normal, (infinity - least_normal) // 2, infinity))
    return rng.getrandbits(1) << bits - 1 | max(edge + rng.choice((0, 0, 0, 1, -1, -2, least_normal // 2)), 0)


def random_operand(rng: Random, kind: str) -> int:
    """The bits of a value that is likely to meet an instruction's corners."""
    if kind.endswith("x2"):
        return random_operand(rng, kind[:-2]) | random_operand(rng, kind[:-2]) << 16
    if kind in FRACTION_BITS:
        if rng.random() < 0.3:
            return edge_float(rng, kind)
        return random_float(rng, kind, *rng.choice(((-2, 2), (-2, 2), (-26, 66), (-1024, 1024))))
    bits = width(kind)
    near_power = rng.choice((1, -1)) * (1 << rng.randrange(bits)) + rng.randint(-1, 1)
    return rng.choice((rng.getrandbits(bits), rng.getrandbits(bits), rng.randint(-2, 66), near_power)) % (1 << bits)


@dataclass
class Kernel:
    """One block. Its two buffers are rows with a 64-bit cell per thread; %in and %out point at the thread's column."""

    name: str
    code: list[str] = field(default_factory=list)
    input: bytearray = field(default_factory=bytearray)
    rows: list[str] = field(default_factory=list)  # what wrote each output row
    registers: int = 0

    def add(self, *statements: str) -> None:
        self.code += [statement if statement.endswith(":") else f"  {statement};" for statement in statements]

    def register(self, bits: int) -> str:
        self.registers += 1
        name = f"%v{self.registers}_{bits}"
        self.code.insert(0, f"  .reg .{'pred' if bits == 1 else f'b{bits}'} {name};")
        return name

    def load(self, bits: int, values: list[int]) -> str:
        """A new register with these values, one per thread."""
        name, address = self.register(bits), f"[%in+{len(self.input)}]"
        self.input += struct.pack(f"<{THREADS}Q", *values)
        if bits == 1:
            self.add(f"ld.global.b32 %flag, {address}", f"setp.ne.u32 {name}, %flag, 0")
        else:
            self.add(f"ld.global.b{bits} {name}, {address}")
        return name

    def store(self, register: str, origin: str) -> None:
        bits, address = int(register.rpartition("_")[2]), f"[%out+{len(self.rows) * ROW_BYTES}]"
        self.rows.append(origin)
        if bits == 1:
            self.add(f"selp.u32 %flag, 1, 0, {register}", f"st.global.b32 {address}, %flag")
        else:
            self.add(f"st.global.b{bits} {address}, {register}")

    def ptx(self) -> str:
        head = [".version 8.5", ".target sm_90", ".address_size 64"]
        head += [".visible .entry test(.param .u64 in, .param .u64 out)", "{"]
        head += ["  .reg .b32 %thread, %flag;", "  .reg .b64 %in, %out;", "  mov.u32 %thread, %tid.x;"]
        for name in ("in", "out"):
            head += [f"  ld.param.u64 %{name}, [{name}];", f"  cvta.to.global.u64 %{name}, %{name};"]
            head += [f"  mad.wide.u32 %{name}, %thread, 8, %{name};"]
        return "\n".join([*head, *self.code, "  ret;", "}", ""])
