"""Writes random GLSL compute shaders that have no race and nothing undefined."""

import random
from dataclasses import dataclass, replace

VARIABLES = ("a", "b", "c", "d")
WORDS_PER_INVOCATION = len(VARIABLES)

BINARY = (
    "({} + {})", "({} - {})", "({} * {})", "({} ^ {})", "({} | {})", "({} & {})", "min({}, {})", "max({}, {})",
    "({} / ({} | 1u))", "({} % ({} | 1u))", "({} << ({} & 31u))", "({} >> ({} & 31u))",
    "uint(int({}) >> ({} & 31u))", "uint(int({}) / int(({} & 255u) + 1u))", "uint(min(int({}), int({})))",
    "bitfieldInsert({}, {}, 5, 9)", "uvec2({}, {})[b & 1u]",
)  # fmt: skip
UNARY = (
    "(~{})", "(0u - {})", "uint(bitCount({}))", "uint(findMSB({}))", "uint(findLSB({}))", "uint(findMSB(int({})))",
    "bitfieldReverse({})", "uint(bitfieldExtract(int({}), 3, 11))", "uint(abs(int({})))", "uint(sign(int({})))",
    "list[{} % 5u]", "PRIMES[{} & 3u]", "({} & 15u)", "({} % 7u)", "({} / 4u)",
)  # fmt: skip
CONDITIONS = ("({} < {})", "(int({}) >= int({}))", "((({} ^ {}) & 1u) == 0u)", "(({} & 3u) != ({} & 3u))")
SUBGROUP = (
    "subgroupAdd({})", "subgroupXor({})", "subgroupMax({})", "subgroupInclusiveAdd({})", "subgroupExclusiveAdd({})",
    "subgroupBallot(({} & 1u) == 0u).x", "uint(subgroupAny(({} & 7u) == 0u))",
)  # fmt: skip


@dataclass(frozen=True)
class Scope:
    """What a statement may do where it stands."""

    depth: int
    counters: tuple[str, ...] = ()
    callable_functions: int = 0
    may_return: bool = False
    may_break: bool = False
    may_continue: bool = False
    is_uniform: bool = False


class Generator:
    def __init__(self, seed: int, subgroups: bool) -> None:
        self.random = random.Random(seed)
        self.subgroups = subgroups
        self.workgroup_size = self.random.choice((8, 24, 32, 40, 64, 72))

    def expression(self, scope: Scope, depth: int = 2) -> str:
        kind = self.random.random()
        if depth == 0 or kind < 0.2:
            number = self.random.choice((0, 1, 2, 7, 255, 2**31, 2**32 - 1, self.random.getrandbits(32)))
            return self.random.choice((*VARIABLES, *VARIABLES, *scope.counters, "me", "total", f"opaque({number}u)"))
        first, second = (self.expression(scope, depth - 1) for _ in range(2))
        if kind < 0.3:
            return f"({self.condition(scope, depth - 1)} ? {first} : {second})"
        return self.random.choice(UNARY if kind < 0.5 else BINARY).format(first, second)

    def condition(self, scope: Scope, depth: int = 1) -> str:
        test = self.random.choice(CONDITIONS).format(self.expression(scope, depth), self.expression(scope, depth))
        if depth > 0 and self.random.random() < 0.25:
            return f"({test} {self.random.choice(('&&', '||'))} !{self.condition(scope, depth - 1)})"
        return test

    def assignment(self, scope: Scope) -> str:
        one, other = self.random.sample(VARIABLES, 2)
        value = self.expression(scope)
        forms = [f"{one} += {value};", f"{one} = {other} ^ {value};", f"total += {value};"]
        forms += [f"list[{one} % 5u] = {value};", f"{{ uint old = {one}; {one} = {other}; {other} = old; }}"]
        if scope.callable_functions:
            function = self.random.randrange(scope.callable_functions)
            forms += [f"{{ uint result = f{function}({value}, {other}); {one} ^= result; }}"] * 2
        if self.subgroups:
            forms += [f"{one} += {self.random.choice(SUBGROUP).format(value)};"] * 3
        return self.random.choice(forms)

    def block(self, scope: Scope) -> str:
        statements = [self.statement(scope) for _ in range(self.random.randint(1, 3))]
        return "{\n" + "\n".join(statements) + "\n}"

    def jump(self, scope: Scope) -> str:
        jumps = ["break;"] * scope.may_break + ["continue;"] * scope.may_continue
        jumps += [f"return {self.expression(scope)};"] * scope.may_return
        if not jumps:
            return self.assignment(scope)
        first = self.random.choice(("", self.assignment(scope)))
        return f"if {self.condition(scope)} {{ {first} {self.random.choice(jumps)} }}"

    def selection(self, scope: Scope) -> str:
        inner = replace(scope, is_uniform=False)
        otherwise = f" else {self.block(inner)}" if self.random.random() < 0.5 else ""
        return f"if {self.condition(scope)} {self.block(inner)}{otherwise}"

    def loop(self, scope: Scope) -> str:
        i = f"i{scope.depth}"
        inner = replace(scope, counters=(*scope.counters, i))
        laps = f"{self.random.randint(1, 3)}u"
        if scope.is_uniform and self.random.random() < 0.5:
            return f"for (uint {i} = 0u; {i} < {laps} + gl_WorkGroupID.x; ++{i}) {self.block(inner)}"
        laps = self.random.choice((laps, f"({self.expression(scope, 1)} & 3u)"))
        body = self.block(replace(inner, may_break=True, may_continue=True, is_uniform=False))
        return self.random.choice((
            f"for (uint {i} = 0u; {i} < {laps}; ++{i}) {body}",
            f"{{ uint {i} = 0u; do {body} while (++{i} < {laps}); }}",
            f"{{ uint {i} = 0u; while (true) {{ if ({i}++ >= {laps}) break; {body} }} }}",
        ))  # fmt: skip

    def switch(self, scope: Scope) -> str:
        inner = replace(scope, may_break=True, is_uniform=False)
        labels = [f"case {value}u:" for value in range(self.random.randint(1, 3))] + ["default:"]
        self.random.shuffle(labels)
        # Whether lanes rejoin where a case falls through is up to the implementation.
        endings = ("break;",) if self.subgroups else ("break;", "")
        cases = "\n".join(f"{label} {self.block(inner)} {self.random.choice(endings)}" for label in labels)
        return f"switch ({self.expression(scope, 1)} & 3u) {{\n{cases}\n}}"

    def exchange(self, scope: Scope) -> str:
        slot = f"work[{self.expression(scope, 1)} % {self.workgroup_size}u]"
        update = self.random.choice(("atomicAdd", "atomicXor", "atomicMax"))
        return (
            f"work[me] = {self.expression(scope)}; barrier();\n{update}({slot}, {self.expression(scope)}); barrier();\n"
            f"{self.random.choice(VARIABLES)} += work[{self.expression(scope, 1)} % {self.workgroup_size}u]; barrier();"
        )

    def statement(self, scope: Scope) -> str:
        kinds = [self.assignment, self.assignment, self.jump] + [self.exchange] * scope.is_uniform
        if scope.depth > 0:
            kinds += [self.selection, self.selection, self.loop, self.loop, self.switch]
        return self.random.choice(kinds)(replace(scope, depth=max(scope.depth - 1, 0)))

    def shader(self) -> str:
        functions = self.random.randint(1, 2)
        extensions = ("arithmetic", "ballot", "vote") if self.subgroups else ()
        lines = ["#version 450", *(f"#extension GL_KHR_shader_subgroup_{name} : require" for name in extensions)]
        lines += [
            f"layout(local_size_x = {self.workgroup_size}) in;",
            "layout(std430, binding = 0) buffer Data { uvec4 data[]; };",
            f"shared uint work[{self.workgroup_size}];",
            "const uint PRIMES[4] = uint[](2u, 3u, 5u, 7u);",
            "uint me, total = 1u, list[5] = uint[](9u, 8u, 7u, 6u, 5u);",
            "uint opaque(uint x) { return x; }  // Leaves the folding of constants to the code under test.",
        ]
        for index in range(functions):
            body = self.block(Scope(depth=2, callable_functions=index, may_return=True))
            lines += [f"uint f{index}(uint a, inout uint b) {{\nuint c = a * b, d = a + me;\n{body}\nreturn c ^ d;\n}}"]
        scope = Scope(depth=3, callable_functions=functions, is_uniform=True)
        lines += [
            "void main() {\nme = gl_LocalInvocationIndex;\nuvec4 given = data[gl_GlobalInvocationID.x];",
            "uint a = given.x, b = given.y, c = given.z, d = given.w;",
            self.block(scope),
            self.exchange(scope),
            self.block(scope),
            "data[gl_GlobalInvocationID.x] = uvec4(a, b, c + list[a % 5u], d + total);\n}\n",
        ]
        return "\n".join(lines)
