"""Kernels of the video instructions, with random types, modifiers and selectors.

They keep to the forms in which ptxas 13.0 follows the manual. It has no hardware for the scalar ones, and its stand-ins
go wrong with `.sat`, with a second `.min` or `.max`, with `.h1` as the destination and with the shifts of `vmad`.
"""

from collections.abc import Iterator
from random import Random

from kernel import Kernel, spell
from scalar_kernels import load_random

PARTS = ["", "", ".b0", ".b1", ".b2", ".b3", ".h0", ".h1"]
TESTS = spell(".{eq,ne,lt,le,gt,ge}")
STATEMENTS_PER_KERNEL = 20


def types(rng: Random, count: int) -> str:
    return "".join(rng.choice((".u32", ".s32")) for _ in range(count))


def scalar_statement(rng: Random) -> str:
    name = rng.choice(spell("v{add,sub,absdiff,min,max,shl,shr,set}"))
    if name == "vset":
        opcode = name + types(rng, 2) + rng.choice(TESTS)
    elif name in ("vshl", "vshr"):
        opcode = f"{name}{types(rng, 2)}.u32{rng.choice(('.clamp', '.wrap'))}"
    else:
        opcode = name + types(rng, 3)
    sources = f"A{rng.choice(PARTS)}, B{rng.choice(PARTS)}"
    merged = rng.choice(PARTS[2:-1])
    return rng.choice((f"{opcode} D, {sources}", f"{opcode}.add D, {sources}, C", f"{opcode} D{merged}, {sources}, C"))


def product_statement(rng: Random) -> str:
    plus_one, *signs = rng.choice((".po,,,", ",,,", ",-,,", ",,-,", ",,,-", ",-,-,", ",-,-,-")).split(",")
    opcode = f"vmad{types(rng, 3)}{plus_one}"
    return f"{opcode} D, {signs[0]}A{rng.choice(PARTS)}, {signs[1]}B{rng.choice(PARTS)}, {signs[2]}C"


def packed_statement(rng: Random) -> str:
    name, fields = rng.choice(spell("v{add,sub,avrg,absdiff,min,max,set}")), rng.choice((2, 4))
    if name == "vset":
        opcode = f"{name}{fields}{types(rng, 2)}{rng.choice(TESTS)}{rng.choice(('', '.add'))}"
    else:
        opcode = f"{name}{fields}{types(rng, 3)}{rng.choice(('', '.sat', '.add'))}"
    mask = sorted(rng.sample(range(fields), rng.randint(1, fields)), reverse=True)
    picks = [mask, *(rng.choices(range(2 * fields), k=fields) for _ in "ab")]
    d, a, b = (rng.choice(("", (".h" if fields == 2 else ".b") + "".join(map(str, digits)))) for digits in picks)
    return f"{opcode} D{d}, A{a}, B{b}, C"


def video_kernels(rng: Random, count: int) -> Iterator[Kernel]:
    for index in range(count):
        kernel = Kernel(f"video-{index}")
        sources = {letter: load_random(kernel, rng, "u32", 32) for letter in "ABC"}
        for _ in range(STATEMENTS_PER_KERNEL):
            statement = rng.choice((scalar_statement, scalar_statement, product_statement, packed_statement))(rng)
            result = kernel.register(32)
            kernel.add(statement.translate(str.maketrans({**sources, "D": result})))
            kernel.store(result, statement)
        yield kernel
