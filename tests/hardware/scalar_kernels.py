"""Kernels of compute instructions: every form alone, and random programs."""

from collections.abc import Iterator
from random import Random

from forms import Form, families, register_bits
from kernel import FRACTION_BITS, THREADS, Kernel, random_float, random_operand, spell, width

FORMS_PER_KERNEL = 40
POOL_TYPES = spell("pred u16 f16 bf16 u32 f32 f16x2 bf16x2 u64 f64 u8 u5")

# Random programs steer round the places where ptxas 13.0 departs from the manual, or changes the bits of a NaN.
LOSES_ITS_GUARD = ("set.", "testp.")
KEEPS_AN_OVERFLOW = ("abs.s16", "neg.s16")  # -32768 becomes +32768 for the next instruction.
IGNORES_HUGE_CONSTANTS = ("shl.", "shr.")
MAY_BECOME_A_MOVE = ("abs.", "neg.", "min.", "max.")


def load_random(kernel: Kernel, rng: Random, kind: str, bits: int) -> str:
    return kernel.load(bits, [random_operand(rng, kind) for _ in range(THREADS)])


def hide_nan(kernel: Kernel, register: str, kind: str) -> None:
    """Replaces a NaN whose bits the assembler decides, as it does for two f64 NaNs by ordering the operands."""
    is_nan = kernel.register(1)
    kernel.add(f"setp.nan.{kind} {is_nan}, {register}, {register}")
    kernel.add(f"selp.b{width(kind)} {register}, -1, {register}, {is_nan}")


def form_kernels(rng: Random) -> Iterator[Kernel]:
    forms = list({form.opcode: form for family in families() for form in family}.values())
    for first in range(0, len(forms), FORMS_PER_KERNEL):
        kernel = Kernel(f"forms-{first // FORMS_PER_KERNEL}")
        for form in forms[first : first + FORMS_PER_KERNEL]:
            sources = [load_random(kernel, rng, kind, register_bits(form, kind)) for kind in form.sources]
            result = kernel.register(register_bits(form, form.result))
            kernel.add(f"{form.opcode} {result}, {', '.join(sources)}")
            if form.result == "f64" and len(sources) > 1:
                hide_nan(kernel, result, "f64")
            kernel.store(result, form.opcode)
        yield kernel


class RandomProgram:
    """Statements over a pool of registers. Each result is stored, so the first wrong row names the culprit."""

    def __init__(self, name: str, rng: Random, forms: list[list[Form]]) -> None:
        self.kernel, self.rng, self.forms, self.labels = Kernel(name), rng, forms, 0
        self.pool = {
            kind: [load_random(self.kernel, rng, kind, 32 if kind in ("u8", "u5") else width(kind)) for _ in range(4)]
            for kind in POOL_TYPES
        }

    def pick(self, kind: str, bits: int) -> str:
        """Mostly a register that holds this type; at times the bits of another."""
        if kind in self.pool and bits == 32 and width(kind) < 16:
            return self.rng.choice(self.pool[kind])
        alike = [other for other in POOL_TYPES if width(other) == bits]
        wanted = kind if kind in alike else alike[0]
        return self.rng.choice(self.pool[wanted if self.rng.random() < 0.9 else self.rng.choice(alike)])

    def source(self, form: Form, kind: str) -> str:
        takes_constant = kind[0] in "us" and width(kind) >= 16 and not form.opcode.startswith(("div", "rem", "v"))
        if takes_constant and self.rng.random() < 0.1:
            return hex(random_operand(self.rng, "u8" if form.opcode.startswith(IGNORES_HUGE_CONSTANTS) else kind))
        return self.pick(kind, register_bits(form, kind))

    def condition(self) -> str:
        return f"@{self.rng.choice(('', '!'))}{self.pick('pred', 1)}"

    def label(self) -> str:
        self.labels += 1
        return f"L{self.labels}"

    def compute(self) -> None:
        form = self.rng.choice(self.rng.choice(self.forms))
        result = self.pick(form.result, register_bits(form, form.result))
        is_guarded = self.rng.random() < 0.1 and not form.opcode.startswith(LOSES_ITS_GUARD)
        guard = f"{self.condition()} " if is_guarded else ""
        statement = f"{guard}{form.opcode} {', '.join([result, *(self.source(form, kind) for kind in form.sources)])}"
        self.kernel.add(statement)
        if form.result == "f64" or (form.opcode.startswith(MAY_BECOME_A_MOVE) and form.result in FRACTION_BITS):
            hide_nan(self.kernel, result, form.result)
        self.kernel.store(result, statement)

    def carry_chain(self) -> None:
        kind = self.rng.choice(spell("{u,s}{32,64}"))
        steps = [self.rng.choice(spell(f"{{add{c},sub{c},mad{c}.lo,mad{c}.hi}}.cc.{kind}")) for c in ("", "c", "c")]
        for opcode in steps:
            operands = [self.pick(kind, width(kind)) for _ in range(4 if opcode.startswith("mad") else 3)]
            statement = f"{opcode} {', '.join(operands)}"
            self.kernel.add(statement)
            self.kernel.store(operands[0], statement)

    def branch(self, depth: int, exits: list[str]) -> None:
        otherwise, end = self.label(), self.label()
        self.kernel.add(f"{self.condition()} bra {otherwise}")
        self.block(self.rng.randint(1, 4), depth - 1, exits)
        self.kernel.add(f"bra {end}", f"{otherwise}:")
        self.block(self.rng.randint(0, 4), depth - 1, exits)
        self.kernel.add(f"{end}:")

    def loop(self, depth: int, exits: list[str]) -> None:
        top, end, laps, done = self.label(), self.label(), self.kernel.register(32), self.kernel.register(1)
        self.kernel.add(f"and.b32 {laps}, {self.pick('u32', 32)}, 3", f"{top}:")
        self.kernel.add(f"setp.eq.u32 {done}, {laps}, 0", f"@{done} bra {end}", f"sub.u32 {laps}, {laps}, 1")
        self.block(self.rng.randint(1, 4), depth - 1, [*exits, f"bra {top}", f"bra {end}"])
        self.kernel.add(f"bra {top}", f"{end}:")

    def block(self, length: int, depth: int, exits: list[str]) -> None:
        for _ in range(length):
            draw = self.rng.random()
            if depth > 0 and draw < 0.25:
                self.rng.choice((self.branch, self.loop))(depth, exits)
            elif exits and draw > 0.9:
                self.kernel.add(f"{self.condition()} {self.rng.choice(['ret', *exits * 3])}")
            elif self.rng.random() < 0.03:
                self.carry_chain()
            else:
                self.compute()


def random_kernels(rng: Random, count: int) -> Iterator[Kernel]:
    forms = [[form for form in family if form.opcode not in KEEPS_AN_OVERFLOW] for family in families()]
    for index in range(count):
        branching = index % 2 == 1
        program = RandomProgram(f"{'branching' if branching else 'straight'}-{index}", rng, forms)
        program.block(16 if branching else 40, 3 if branching else 0, [])
        yield program.kernel


def add_expression(kernel: Kernel, rng: Random) -> None:
    """A few products and sums with no rounding named, which the assembler may fuse."""
    kind = rng.choice(("f32", "f32", "f64", "f16"))
    values: list[str] = []
    unused: list[str] = []
    statements = []

    def source() -> str:
        if unused and rng.random() < 0.6:
            return unused.pop(rng.randrange(len(unused)))
        if values and rng.random() < 0.3:
            return rng.choice(values)
        return kernel.load(width(kind), [random_float(rng, kind, -1, 0) for _ in range(THREADS)])

    for _ in range(rng.randint(2, 7)):
        name = rng.choice(("mul", "mul", "mul", "mul", "add", "add", "sub", "sub", "neg"))
        sources = [source() for _ in range(1 if name == "neg" else 2)]
        values.append(kernel.register(width(kind)))
        unused.append(values[-1])
        statements.append(f"{name}.{kind} {', '.join([values[-1], *sources])}")
    kernel.add(*statements)
    for value in unused:
        kernel.store(value, "; ".join(statements))


def contraction_kernels(rng: Random, count: int) -> Iterator[Kernel]:
    for index in range(count):
        kernel = Kernel(f"contraction-{index}")
        add_expression(kernel, rng)
        yield kernel
