"""The compute instructions whose results are exact, each in all its forms."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from kernel import spell, width

INTEGER = "{u,s}{16,32,64}"
BITS = "b{16,32,64}"
ROUND = "{rn,rz,rm,rp}"
TO_WHOLE = "{rni,rzi,rmi,rpi}"
FLOAT_TEST = "{eq,ne,lt,le,gt,ge,equ,neu,ltu,leu,gtu,geu,num,nan}"
HALF = "{f16,ftz.f16,bf16}{,x2}"

# Opcodes, then the types of the result and the sources. T is the last type written, D the first, and W is twice T.
TABLE = [
    (f"{{add,sub,min,max,mul.lo,mul.hi,div,rem}}.{INTEGER} {{add,sub}}.sat.s32 mul24.{{lo,hi}}.{{u,s}}32", "T T T"),
    (f"{{sad,mad.lo,mad.hi}}.{INTEGER} mad24.{{lo,hi}}.{{u,s}}32 {{mad,mad24}}.hi.sat.s32", "T T T T"),
    ("mul.wide.{u,s}{16,32}", "W T T"),
    ("mad.wide.{u,s}{16,32}", "W T T W"),
    (
        "{dp4a,dp2a.lo,dp2a.hi}.{u,s}32.{u,s}32 prmt.b32{,.f4e,.b4e,.rc8,.ecl,.ecr,.rc16} shf.{l,r}.{clamp,wrap}.b32",
        "T T T T",
    ),
    (f"{{abs,neg}}.s{{16,32,64}} {{not,cnot}}.{BITS} brev.b{{32,64}} not.pred", "T T"),
    (f"{{and,or,xor}}.{BITS} {{and,or,xor}}.pred szext.{{clamp,wrap}}.{{u,s}}32 bmsk.{{clamp,wrap}}.b32", "T T T"),
    (f"shl.{BITS} shr.{INTEGER}", "T T u32"),
    ("{popc,clz}.b{32,64} bfind{,.shiftamt}.{u,s}{32,64}", "u32 T"),
    ("bfe.{u,s}{32,64}", "T T u8 u8"),
    ("bfi.b{32,64}", "T T T u8 u8"),
    ("fns.b32", "T T u5 s32"),
    (f"selp.{BITS}", "T T T pred"),
    (f"slct.{BITS}.{{s32,f32}} slct.ftz.b32.f32", "D D D T"),
    (f"setp.{{eq,ne,lt,le,gt,ge}}.{INTEGER} setp.{FLOAT_TEST}.{{f16,ftz.f16,bf16,f32,ftz.f32,f64}}", "pred T T"),
    ("setp.{eq,gt}.{and,or,xor}.{s16,u64,f16,f32}", "pred T T pred"),
    ("set.{ne,le}.{u32,f32,f16,bf16}.{s16,u32,s64,f16,f32,f64} set.ltu.ftz.{s32,f16}.{f16,f32}", "D T T"),
    ("set.{eq,gtu}.{u16,s16,s32}.{f16,bf16} set.{eq,gtu}.{u32,f16x2}.f16x2 set.{eq,gtu}.{s32,bf16x2}.bf16x2", "D T T"),
    ("set.ge.{and,or,xor}.u32.{s32,f64,f16x2}", "D T T pred"),
    ("testp.{finite,infinite,number,notanumber,normal,subnormal}.f{32,64}", "pred T"),
    (
        f"{{add,sub,mul}}.{ROUND}{{,.ftz}}{{,.sat}}.f32 div.{ROUND}{{,.ftz}}.f32 {{add,sub,mul,div}}.{ROUND}.f64",
        "T T T",
    ),
    (f"fma.{ROUND}{{,.ftz}}{{,.sat}}.f32 fma.{ROUND}.f64", "T T T T"),
    (f"{{sqrt,rcp}}.{ROUND}.{{f32,ftz.f32,f64}} {{abs,neg}}.{{f32,ftz.f32,f64}} {{abs,neg}}.{HALF}", "T T"),
    ("{min,max}{,.ftz}{,.NaN}{,.xorsign.abs}.{f32,f16,f16x2} {min,max}{,.NaN}{,.xorsign.abs}.bf16{,x2}", "T T T"),
    (
        f"{{min,max}}.f64 copysign.f{{32,64}} {{add,sub,mul}}.rn.{HALF} {{add,sub,mul}}.rn{{,.ftz}}.sat.f16{{,x2}}",
        "T T T",
    ),
    ("fma.rn{,.ftz}{,.sat,.relu}.f16{,x2} fma.rn{,.relu}.bf16{,x2}", "T T T T"),
    ("cvt.{rn,rz}.relu.{f16,bf16}.f32 cvt.{rn,rz}{,.relu}.satfinite.{f16,bf16}.f32", "D T"),
    ("cvt.rna{,.satfinite}.tf32.f32", "D T"),
    ("cvt.{rn,rz}{,.relu}{,.satfinite}.{f16,bf16}x2.f32", "D T T"),
    ("v{add,sub,avrg,absdiff,min,max}{2,4}.{u32.u32.u32,s32.s32.s32,u32.s32.u32,s32.u32.s32}{,.sat,.add}", "T T T T"),
    ("vset{2,4}.{u32.u32,s32.s32,s32.u32}.{eq,ne,lt,ge}{,.add}", "T T T T"),
    ("cvt.pack.sat.{u,s}16.s32", "u32 s32 s32"),
    ("cvt.pack.sat.{u,s}{2,4,8}.s32.b32", "u32 s32 s32 b32"),
]
NOT_IN_PTX = r"set\..*\.f32\.f16|cvt.*(bf16\.[us]8|[us]8\.bf16)|cvt.*sat\.(bf16\..*|.*\.bf16)"


@dataclass(frozen=True)
class Form:
    opcode: str
    result: str
    sources: list[str]


def conversions() -> Iterator[str]:
    integers, floats = spell("{u,s}{8,16,32,64}"), ["f16", "bf16", "f32", "f64"]
    for to, source in product(integers + floats, repeat=2):
        ftz = "{,.ftz}" if "f32" in (to, source) else ""
        if to in integers and source in integers:
            holds_all = width(to) >= width(source) if to[0] == source[0] else to[0] == "s" and width(to) > width(source)
            modifiers = "" if holds_all else "{,.sat}"
        elif to in integers:
            modifiers = f".{TO_WHOLE}{ftz}"
        elif to == source:
            modifiers = f"{{,.rni,.rzi,.rmi,.rpi}}{ftz}{{,.sat}}"
        elif source in floats and width(to) > width(source):
            modifiers = f"{ftz}{{,.sat}}"
        else:
            modifiers = f".{ROUND}{ftz}{{,.sat}}"
        yield f"cvt{modifiers}.{to}.{source}"


def form_of(opcode: str, signature: str) -> Form:
    types = re.findall(r"\.(pred|(?:[busf]|bf|tf)\d+(?:x2)?)(?=\.|$)", opcode)
    named = {"D": types[0], "T": types[-1], "W": f"{types[-1][0]}{2 * width(types[-1])}"}
    result, *sources = (named.get(kind, kind) for kind in signature.split())
    return Form(opcode, result, sources)


def families() -> list[list[Form]]:
    """The forms, grouped so that a draw of a family and then of a form favours no opcode for having many forms."""
    rows = [*TABLE, *[(" ".join(conversions()), "D T")] * 4]
    return [
        [form_of(opcode, signature) for opcode in spell(patterns) if not re.fullmatch(NOT_IN_PTX, opcode)]
        for patterns, signature in rows
    ]


def register_bits(form: Form, kind: str) -> int:
    """Narrow types live in wider registers: in `cvt` 16 bits, and elsewhere, as positions and lengths, 32."""
    return width(kind) if kind == "pred" or width(kind) >= 16 else 16 if form.opcode.startswith("cvt") else 32
