// Gathers the fragments of an mma into matrices, and spreads the result again.
#include "sim/exec/matrix/product.h"

#include "sim/block/block.h"
#include "sim/exec/compute/fp8.h"
#include "sim/exec/matrix/accumulate.h"

namespace warpsim::sim::matrix {
namespace {

using namespace compute;
using isa::Type;

/// What the handler needs of the instruction. It travels as the mode.
struct ProductForm {
  u32 log_m : 3, log_n : 3, log_k : 4;
  u32 a_type : 5, b_type : 5, half_c : 1, half_d : 1;
  u32 is_wmma : 1, a_by_column : 1, b_by_row : 1;
  u32 rounding : 2, saturates : 1, counts_differences : 1, selector : 2, unused : 1;

  Shape shape() const { return {1U << log_m, 1U << log_n, 1U << log_k}; }
  Type a() const { return static_cast<Type>(a_type); }
  Type b() const { return static_cast<Type>(b_type); }
  Type c() const { return half_c != 0 ? Type::f16 : wide_sum(); }
  Type d() const { return half_d != 0 ? Type::f16 : wide_sum(); }
  Type wide_sum() const { return a() == Type::f64 ? Type::f64 : isa::is_float(a()) ? Type::f32 : Type::s32; }
};

using Lanes = std::array<double, chunk_lanes>;

/// The registers of one warp that a step reads or writes.
struct Warp {
  std::byte* registers;
  unsigned chunk;
  ChunkMask mask;

  /// One element of each lane's fragment.
  Lanes read(const Slot* fragment, Type type, unsigned element) const {
    const unsigned bits = isa::bits_of(type), first_bit = element * bits;
    const auto each = [&]<class Word>(Word, auto decode) {
      const Word* words = fragment[first_bit / width<Word>].template in<Word>(registers, chunk);
      Lanes lanes;
      for (unsigned lane = 0; lane < chunk_lanes; ++lane) lanes[lane] = decode(words[lane] >> first_bit % width<Word>);
      return lanes;
    };
    if (type == Type::f64) return each(u64{}, [](u64 word) { return from_word<double>(word); });
    if (type == Type::f32) return each(u32{}, [](u32 word) { return from_word<float>(word); });
    if (type == Type::tf32) return each(u32{}, [](u32 word) { return from_word<float>(word & 0xFFFFE000); });
    if (type == Type::f16) return each(u32{}, [](u32 word) { return F16::to_float(word); });
    if (type == Type::bf16) return each(u32{}, [](u32 word) { return BF16::to_float(word); });
    if (type == Type::e4m3) return each(u32{}, [](u32 word) { return E4M3::to_float(word); });
    if (type == Type::e5m2) return each(u32{}, [](u32 word) { return E5M2::to_float(word); });
    return each(u32{}, [&](u32 word) { return static_cast<s32>(extend(word, bits, isa::is_signed(type))); });
  }

  /// Writes the fragment of D, whose elements `sum(lane, element)` gives.
  template <class Sum>
  void write(const Slot* fragment, ProductForm form, unsigned elements, Sum sum) const {
    const auto each = [&](unsigned count, auto encode) {
      for (unsigned index = 0; index < count; ++index) {
        auto* words = fragment[index].template in<decltype(encode(0, 0))>(registers, chunk);
        write_lanes(words, mask, [&](unsigned lane) { return encode(lane, index); });
      }
    };
    if (form.d() == Type::f16) {
      const auto half = [&](unsigned lane, unsigned at) { return F16::from_float(static_cast<float>(sum(lane, at))); };
      each(elements / 2,
           [&](unsigned lane, unsigned at) { return pair_of(half(lane, 2 * at), half(lane, 2 * at + 1)); });
    } else if (form.d() == Type::f32) {
      each(elements,
           [&](unsigned lane, unsigned at) { return to_word(settle_nan(static_cast<float>(sum(lane, at)))); });
    } else if (form.d() == Type::f64) {
      each(elements, [&](unsigned lane, unsigned at) { return to_word(sum(lane, at)); });
    } else {
      each(elements, [&](unsigned lane, unsigned at) {
        const auto exact = static_cast<s64>(sum(lane, at));
        return static_cast<u32>(form.saturates != 0 ? clamp_to_s32(exact) : exact);
      });
    }
  }
};

/// Where in a row-major matrix the elements of a fragment lie.
class Placement {
 public:
  Placement(const Fragment& fragment, unsigned columns) : fragment_(fragment) {
    const auto index_of = [&](Cell cell) { return cell.row * columns + cell.column; };
    for (unsigned lane = 0; lane < chunk_lanes; ++lane) of_lane_[lane] = index_of(fragment.lane_offset(lane));
    for (unsigned at = 0; at < fragment.elements; ++at) of_element_[at] = index_of(fragment.first_cell(at));
  }

  const Fragment& fragment() const { return fragment_; }
  unsigned index(unsigned lane, unsigned element) const { return of_lane_[lane] + of_element_[element]; }

  void gather(const Warp& warp, const Slot* registers, Type type, double* matrix) const {
    for (unsigned element = 0; element < fragment_.elements; ++element) {
      const Lanes lanes = warp.read(registers, type, element);
      for (unsigned lane = 0; lane < chunk_lanes; ++lane) matrix[index(lane, element)] = lanes[lane];
    }
  }

 private:
  Fragment fragment_;
  std::array<unsigned, chunk_lanes> of_lane_;
  std::array<unsigned, std::tuple_size_v<decltype(Matrices::a)> / chunk_lanes> of_element_;
};

void accumulate(Matrices& matrices, ProductForm form, const Block& block) {
  if (form.a() == Type::f64) return accumulate_doubles(matrices, static_cast<Rounding>(form.rounding));
  if (!isa::is_float(form.a())) return accumulate_integers(matrices, form.counts_differences != 0);
  if (isa::is_fp8(form.a())) return accumulate_widened(matrices, form.d(), block.context.options.shortcuts);
  // A wmma of tf32 runs as two products of half the depth.
  const unsigned depth = form.is_wmma != 0 && form.a() == Type::tf32 ? 4 : matrices.shape.k;
  accumulate_aligned(matrices, form.a(), form.c() == form.d() ? form.d() : Type::f32, depth,
                     block.context.options.shortcuts);
}

void multiply(const Operands& operands, const ThreadSet& threads, std::byte* registers, Block& block) {
  const auto form = std::bit_cast<ProductForm>(operands.mode);
  Matrices matrices;
  const Shape shape = matrices.shape = form.shape();
  const bool is_wmma = form.is_wmma != 0;
  const Placement a({shape, Role::a, form.a(), is_wmma}, shape.k), b({shape, Role::b, form.b(), is_wmma}, shape.n);
  const Placement sums({shape, Role::accumulator, form.c(), is_wmma}, shape.n);
  const Slot* b_registers = operands.in + a.fragment().registers;
  for (const unsigned chunk : threads.chunks()) {
    const Warp warp{registers, chunk, threads.masks[chunk]};
    a.gather(warp, operands.in, form.a(), matrices.a.data());
    b.gather(warp, b_registers, form.b(), matrices.b.data());
    sums.gather(warp, b_registers + b.fragment().registers, form.c(), matrices.sums.data());
    accumulate(matrices, form, block);
    warp.write(operands.out, form, sums.fragment().elements,
               [&](unsigned lane, unsigned element) { return matrices.sums[sums.index(lane, element)]; });
  }
}

/// Each row of A is multiplied, as it is stored, by the rows of B that its metadata picks.
void multiply_sparse(const Operands& operands, const ThreadSet& threads, std::byte* registers, Block& block) {
  const auto form = std::bit_cast<ProductForm>(operands.mode);
  const auto [m, n, k] = form.shape();
  const unsigned depth = k / 2;
  const Placement a({{m, n, depth}, Role::a, form.a(), false}, depth), b({form.shape(), Role::b, form.b(), false}, n);
  const Placement sums({form.shape(), Role::accumulator, form.c(), false}, n);
  const Slot* b_registers = operands.in + a.fragment().registers;
  const Slot* c_registers = b_registers + b.fragment().registers;
  Matrices whole, one_row;
  one_row.shape = {1, n, depth};
  for (const unsigned chunk : threads.chunks()) {
    const Warp warp{registers, chunk, threads.masks[chunk]};
    a.gather(warp, operands.in, form.a(), whole.a.data());
    b.gather(warp, b_registers, form.b(), whole.b.data());
    sums.gather(warp, c_registers, form.c(), whole.sums.data());
    const u32* metadata = c_registers[sums.fragment().registers].in<u32>(registers, chunk);
    for (unsigned row = 0; row < m; ++row) {
      std::copy_n(&whole.a[row * depth], depth, one_row.a.data());
      for (unsigned kept = 0; kept < depth; ++kept)
        std::copy_n(&whole.b[sparse_column({form.a(), k, form.selector, metadata}, row, kept) * n], n,
                    &one_row.b[kept * n]);
      std::copy_n(&whole.sums[row * n], n, one_row.sums.data());
      accumulate(one_row, form, block);
      std::copy_n(one_row.sums.data(), n, &whole.sums[row * n]);
    }
    warp.write(operands.out, form, sums.fragment().elements,
               [&](unsigned lane, unsigned element) { return whole.sums[sums.index(lane, element)]; });
  }
}

// mma.m8n8k4 on f16 is four separate products, each held by lanes 4p to 4p + 3 and the four lanes 16 above them.

unsigned product_of(unsigned lane) { return lane / 4 % 4; }
unsigned upper_half(unsigned lane) { return lane / 16 * 4; }

/// As a cell of A, or of B transposed. A lane holds either a whole line of four or a piece across the lines.
Cell quad_factor_cell(unsigned lane, unsigned element, bool across) {
  return across ? Cell{element + upper_half(lane), lane % 4} : Cell{lane % 4 + upper_half(lane), element};
}

unsigned quad_sum_index(unsigned lane, unsigned element, Type type) {
  if (type == Type::f16) return (lane % 4 + upper_half(lane)) * 8 + element;
  return ((lane & 1) + (element & 2) + upper_half(lane)) * 8 + (element & 5) + (lane & 2);
}

void multiply_quads(const Operands& operands, const ThreadSet& threads, std::byte* registers, Block& /*block*/) {
  const auto form = std::bit_cast<ProductForm>(operands.mode);
  std::vector<Matrices> products(4);
  for (const unsigned chunk : threads.chunks()) {
    const Warp warp{registers, chunk, threads.masks[chunk]};
    for (unsigned element = 0; element < 4; ++element) {
      const Lanes a = warp.read(operands.in, Type::f16, element), b = warp.read(operands.in + 2, Type::f16, element);
      for (unsigned lane = 0; lane < chunk_lanes; ++lane) {
        const Cell in_a = quad_factor_cell(lane, element, form.a_by_column != 0);
        const Cell in_b = quad_factor_cell(lane, element, form.b_by_row != 0);
        products[product_of(lane)].a[in_a.row * 4 + in_a.column] = a[lane];
        products[product_of(lane)].b[in_b.column * 8 + in_b.row] = b[lane];
      }
    }
    for (unsigned element = 0; element < 8; ++element) {
      const Lanes c = warp.read(operands.in + 4, form.c(), element);
      for (unsigned lane = 0; lane < chunk_lanes; ++lane) {
        products[product_of(lane)].sums[quad_sum_index(lane, element, form.c())] = c[lane];
      }
    }
    for (Matrices& product : products) {
      product.shape = form.shape();
      accumulate_singles(product);
    }
    warp.write(operands.out, form, 8, [&](unsigned lane, unsigned element) {
      return products[product_of(lane)].sums[quad_sum_index(lane, element, form.d())];
    });
  }
}

}  // namespace

Binding bind_product(const isa::Instruction& instruction) {
  const std::vector<Type>& types = instruction.mnemonic->types;
  const isa::MatrixForm& shape = instruction.mnemonic->matrix;
  ProductForm form{};
  form.log_m = std::countr_zero(shape.m), form.log_n = std::countr_zero(shape.n),
  form.log_k = std::countr_zero(shape.k);
  form.a_type = static_cast<u32>(types.size() == 4 ? types[1] : Type::f16);
  form.b_type = static_cast<u32>(types.size() == 4 ? types[2] : Type::f16);
  form.half_d = types.front() == Type::f16, form.half_c = types.back() == Type::f16;
  form.is_wmma = instruction.is(Op::wmma_mma);
  form.a_by_column = !shape.first_by_row;
  form.b_by_row = shape.second_by_row;
  form.rounding = float_mode(instruction).bits & flag::rounding;
  form.saturates = instruction.has(Modifier::satfinite), form.counts_differences = instruction.has(Modifier::xor_);
  if (instruction.is(Op::mma_sp, Op::mma_sp_ordered)) {
    form.selector = instruction.operands.back().value % 4;
    return {multiply_sparse, std::bit_cast<u32>(form)};
  }
  const bool by_quads = shape.k == 4 && form.a() == Type::f16;
  return {by_quads ? multiply_quads : vector_code<multiply>(), std::bit_cast<u32>(form)};
}

}  // namespace warpsim::sim::matrix
