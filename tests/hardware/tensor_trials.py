"""One random tensor map, and one copy through it. A few break a rule on purpose."""

from dataclasses import dataclass, field
from math import prod
from random import Random

TILE_BYTES = 16384
TENSOR_BYTES = 160 << 10
ELEMENT_BYTES = [1, 2, 4, 4, 8, 8, 2, 4, 8, 2, 4, 4, 4]  # By CUtensorMapDataType.
FIRST_FLOAT = 6
REDUCTIONS = ("add", "min", "max", "inc", "dec", "and", "or", "xor")

KERNEL = """.version 8.5
.target sm_90a
.address_size 64
.visible .entry test(.param .align 64 .b8 map[128], .param .u64 data, .param .align 4 .b8 numbers[40]) {{
  .shared .align 1024 .b8 tile[{size}];
  .shared .align 8 .b64 barrier;
  .reg .pred %p, %first;
  .reg .b16 %o<3>;
  .reg .b32 %c<5>, %t, %at, %word, %tile, %bytes, %tries;
  .reg .b64 %map, %data, %from;
  mov.u32 %t, %tid.x; setp.eq.u32 %first, %t, 0; mov.u32 %tile, tile;
  mov.u64 %map, map; cvta.param.u64 %map, %map; ld.param.u64 %data, [data];
  {numbers}
  shl.b32 %at, %t, 2;
fill:
  mad.wide.u32 %from, %at, 1, %data; ld.u32 %word, [%from]; add.u32 %tries, %tile, %at; st.shared.u32 [%tries], %word;
  add.u32 %at, %at, 512; setp.lt.u32 %p, %at, {size}; @%p bra fill;
  @%first mbarrier.init.shared.b64 [barrier], 1;
  fence.proxy.async; bar.sync 0;
  ld.param.u32 %at, [numbers+32]; add.u32 %at, %at, %tile; ld.param.u32 %bytes, [numbers+36];
  {copy}
}}
"""
STORE = "@%first {} [%map, {}], [%at]; cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;"
LOAD = """@%first mbarrier.arrive.expect_tx.shared.b64 _, [barrier], %bytes;
  @%first {} [%at], [%map, {}], [barrier]{};
  mov.u32 %tries, 0;
wait:
  mbarrier.test_wait.parity.shared.b64 %p, [barrier], 0; @%p bra done;
  add.u32 %tries, %tries, 1; setp.lt.u32 %p, %tries, 3000; @%p bra wait;
done:
  bar.sync 0; selp.u32 %word, 0, 1, %p; @%first st.u32 [%data+{size}], %word; shl.b32 %at, %t, 2;
dump:
  mad.wide.u32 %from, %at, 1, %data; add.u32 %tries, %tile, %at; ld.shared.u32 %word, [%tries]; st.u32 [%from], %word;
  add.u32 %at, %at, 512; setp.lt.u32 %p, %at, {size}; @%p bra dump;"""


@dataclass
class Trial:
    """The map's fields are the driver's arguments. With im2col, `box` holds the channels and the pixels."""

    operation: str  # load, store or a reduction
    is_im2col: bool
    type: int
    interleave: int
    swizzle: int
    fill: int
    sizes: list[int] = field(default_factory=list)
    strides: list[int] = field(default_factory=list)
    box: list[int] = field(default_factory=list)
    steps: list[int] = field(default_factory=list)
    lower: list[int] = field(default_factory=list)
    upper: list[int] = field(default_factory=list)
    skew: int = 0  # of the tensor in its buffer
    at: list[int] = field(default_factory=list)
    offsets: list[int] = field(default_factory=list)
    shift: int = 0  # of the box in the tile
    seed: int = 0

    def unit_bytes(self) -> int:
        """What the first dimension counts."""
        return 8 << self.interleave if self.interleave else ELEMENT_BYTES[self.type]

    def box_bytes(self) -> int:
        if self.is_im2col:
            return self.box[1] * (self.unit_bytes() if self.interleave else self.box[0] * self.unit_bytes())
        steps = [self.steps[0] if self.interleave else 1, *self.steps[1:]]
        return self.unit_bytes() * prod(-(-size // step) for size, step in zip(self.box, steps))

    def contents(self) -> tuple[bytes, bytes]:
        """Of the tensor's buffer and of the tile."""
        rng = Random(self.seed)
        return rng.randbytes(TENSOR_BYTES), rng.randbytes(TILE_BYTES)

    def ptx(self) -> str:
        rank = len(self.at)
        numbers = [f"ld.param.u32 %c{axis}, [numbers+{4 * axis}];" for axis in range(5)]
        numbers += [f"ld.param.u16 %o{axis}, [numbers+{20 + 4 * axis}];" for axis in range(3)]
        at, offsets = ("{" + ", ".join(f"%{name}{axis}" for axis in range(count)) + "}" for name, count in (("c", rank), ("o", rank - 2)))
        if self.operation == "load":
            mode = "im2col" if self.is_im2col else "tile"
            opcode = f"cp.async.bulk.tensor.{rank}d.shared::cluster.global.{mode}.mbarrier::complete_tx::bytes"
            copy = LOAD.format(opcode, at, f", {offsets}" if self.is_im2col else "", size=TILE_BYTES)
        else:
            name, fold = ("cp", "") if self.operation == "store" else ("cp.reduce", f".{self.operation}")
            mode = "im2col_no_offs" if self.is_im2col else "tile"
            copy = STORE.format(f"{name}.async.bulk.tensor.{rank}d.global.shared::cta{fold}.{mode}.bulk_group", at)
        return KERNEL.format(size=TILE_BYTES, numbers=" ".join(numbers), copy=copy)


def shape_tensor(rng: Random, trial: Trial, rank: int) -> None:
    trial.sizes = [rng.randint(1, 200 // trial.unit_bytes() + 4)] + [rng.randint(1, 24 // rank + 1) for _ in range(rank - 1)]
    alignment, extent = (32 if trial.interleave == 2 else 16), trial.sizes[0] * trial.unit_bytes()
    for size in trial.sizes[1:]:
        trial.strides.append((-(-extent // alignment) + rng.randrange(2)) * alignment)
        extent = trial.strides[-1] * size
    trial.steps = [rng.choice((1, 1, 1, 1, 2, 3)) for _ in range(rank)]
    trial.skew, trial.shift = alignment * rng.randrange(8), 128 * rng.choice((0, rng.randrange(8)))


def place_box(rng: Random, trial: Trial) -> None:
    """Only a load may start before the tensor."""
    loads, unit, rank = trial.operation == "load", trial.unit_bytes(), len(trial.sizes)
    per_piece = max(16 // unit, 1)
    pieces = rng.randint(1, 1 << trial.swizzle if trial.swizzle else 10)
    width = per_piece * rng.choice((pieces, 1 << trial.swizzle if trial.swizzle else pieces))
    trial.at = [per_piece * rng.randint(-2 * loads, trial.sizes[0] // per_piece)]
    if not trial.is_im2col:
        trial.box = [width] + [rng.randint(1, (16, 6, 3, 2)[rank - 2]) for _ in range(rank - 1)]
        trial.at += [rng.randint(-2 * loads, size - 1) for size in trial.sizes[1:]]
        return
    trial.box = [width, rng.randint(1, 48)]
    for size in trial.sizes[1:-1]:
        trial.lower.append(rng.randint(-2, 0) if loads and rng.random() < 0.7 else rng.randint(0, min(size - 1, 1)))
        trial.upper.append(rng.randint(max(trial.lower[-1] - size + 1, -2), 2 * loads))
        trial.at.append(rng.randint(trial.lower[-1], size - 1 + trial.upper[-1]))
        trial.offsets.append(rng.randrange(3))
    trial.at.append(rng.randrange(trial.sizes[-1]))


def spoil_map(rng: Random, trial: Trial) -> None:
    """Moves one argument to a limit of the driver's, or past it."""
    choices = {"sizes": (0, 2**32 + 1), "strides": (0, 8, 16, 2**40), "box": (0, 1, 3, 1025 if trial.is_im2col else 257), "steps": (0, 8, 9)}
    choices |= {"lower": (-32769, -129, -17, 16, 128), "upper": (-32769, -129, -17, -16, 16, 128)}
    scalars = {"skew": (8, 16), "fill": (1, 2), "swizzle": (1, 2, 4, 7), "type": (13, 16), "interleave": (3,)}
    name = rng.choice([name for name in choices if getattr(trial, name)] + list(scalars))
    if name in scalars:
        setattr(trial, name, rng.choice(scalars[name]))
    else:
        getattr(trial, name)[rng.randrange(len(getattr(trial, name)))] = rng.choice(choices[name])


def spoil_copy(rng: Random, trial: Trial) -> None:
    axis = rng.choice((0, rng.randrange(len(trial.at))))
    trial.at[axis] = rng.choice((trial.at[axis] + 1, -16, 64))


def random_trial(rng: Random) -> Trial:
    operation = rng.choice(("load", "load", "load", "store", "store", "add", rng.choice(REDUCTIONS)))
    is_im2col, interleave = rng.random() < 0.3, rng.choice((0,) * 12 + (1, 2))
    kind = rng.randrange(len(ELEMENT_BYTES))
    swizzle = 1 if interleave == 2 else rng.randrange(4)
    trial = Trial(operation, is_im2col, kind, interleave, swizzle, int(kind >= FIRST_FLOAT and rng.random() < 0.5))
    trial.seed = rng.getrandbits(32)
    shape_tensor(rng, trial, rng.randint(3 if is_im2col or interleave else 1, 5))
    place_box(rng, trial)
    if rng.random() < 0.2:
        rng.choice((spoil_map, spoil_map, spoil_map, spoil_copy))(rng, trial)
    return trial
