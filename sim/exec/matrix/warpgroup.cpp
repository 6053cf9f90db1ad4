#include "sim/exec/matrix/warpgroup.h"

#include <cstring>
#include <span>

#include "sim/exec/compute/fp8.h"
#include "sim/exec/matrix/accumulate.h"
#include "sim/exec/matrix/descriptor.h"

namespace warpsim::sim::matrix {
namespace {

using namespace compute;
using isa::Type;

constexpr unsigned warp_rows = 16, a_line_bytes = 32, most_columns = 256, warps_per_group = 4;

/// Calls `put(index, value)` for the first `count` elements of a line.
template <class Put>
void decode_line(const std::byte* line, Type type, unsigned count, Put&& put) {
  const auto each = [&]<class Word>(Word, auto decode) {
    const auto* const words = reinterpret_cast<const Word*>(line);
    for (unsigned index = 0; index < count; ++index) put(index, decode(words[index]));
  };
  if (type == Type::f16) return each(u16{}, [](u32 bits) { return F16::to_float(bits); });
  if (type == Type::bf16) return each(u16{}, [](u32 bits) { return BF16::to_float(bits); });
  if (type == Type::tf32) return each(u32{}, [](u32 bits) { return from_word<float>(bits & 0xFFFFE000); });
  if (type == Type::e4m3) return each(u8{}, [](u32 bits) { return E4M3::to_float(bits); });
  if (type == Type::e5m2) return each(u8{}, [](u32 bits) { return E5M2::to_float(bits); });
  if (type == Type::s8) return each(s8{}, [](s8 value) { return static_cast<float>(value); });
  if (type == Type::u8) return each(u8{}, [](u8 value) { return static_cast<float>(value); });
  for (unsigned index = 0; index < count; ++index)
    put(index, static_cast<float>(std::to_integer<u32>(line[index / 8]) >> index % 8 & 1));
}

/// One warp's part. It goes through the columns a few at a time, as products of the size that `mma` has.
class WarpProduct {
 public:
  WarpProduct(const Step& step, Block& block, unsigned warp, ChunkMask lanes)
      : step_(step),
        block_(block),
        instruction_(*step.instruction),
        form_(std::bit_cast<WarpgroupForm>(step.mode)),
        warp_(warp),
        leader_(warp * chunk_lanes + std::countr_zero(lanes)),
        lanes_(lanes),
        sum_type_(instruction_.mnemonic->types[0]),
        a_type_(instruction_.mnemonic->types[1]),
        b_type_(instruction_.mnemonic->types[2]),
        k_(instruction_.mnemonic->matrix.k),
        depth_(instruction_.is(Op::wgmma_sp) ? k_ / 2 : k_),
        b_line_bytes_(k_ * isa::bits_of(b_type_) / 8) {}

  void run() {
    const unsigned n = instruction_.mnemonic->matrix.n;
    read_a();
    read_factor(step_, leader_, block_, {extra(ProductSources::b), 0, n, b_line_bytes_, form_.transposes_b != 0, true},
                b_.data());
    for (unsigned first = 0; first < n; first += tile_.shape.n) {
      const bool takes_16 = n - first >= 16 && k_ * 16 <= tile_.b.size();
      tile_.shape = {warp_rows, takes_16 ? 16U : 8U, depth_};
      multiply_tile(first);
    }
  }

 private:
  void multiply_tile(unsigned first_column) {
    read_b(first_column);
    read_sums(first_column);
    if (depth_ == k_) {
      accumulate(tile_);
    } else {
      accumulate_sparse();
    }
    write_sums(first_column);
  }

  u64 extra(unsigned position) const { return block_.source(step_, step_.results.size() + position, leader_); }
  const u32* words_of(unsigned position) const { return step_.in[position].in<u32>(block_.registers(), warp_); }

  void read_a() {
    alignas(32) std::array<std::byte, warp_rows * a_line_bytes> bytes;
    const unsigned first = step_.results.size() + ProductSources::a;
    if (step_.sources.size() == first + 1) {
      const unsigned top = warp_ % warps_per_group * warp_rows;
      read_factor(step_, leader_, block_,
                  {extra(ProductSources::a), top, warp_rows, a_line_bytes, form_.transposes_a != 0, false},
                  bytes.data());
    } else {
      for (unsigned index = 0; index < 4; ++index) {
        for (unsigned lane = 0; lane < chunk_lanes; ++lane) {
          const unsigned row = lane / 4 + index % 2 * 8, byte = index / 2 * 16 + lane % 4 * 4;
          std::memcpy(&bytes[row * a_line_bytes + byte], words_of(first + index) + lane, sizeof(u32));
        }
      }
    }
    for (unsigned row = 0; row < warp_rows; ++row) {
      decode_line(&bytes[row * a_line_bytes], a_type_, depth_,
                  [&](unsigned k, float value) { tile_.a[row * depth_ + k] = form_.negates != 0 ? -value : value; });
    }
  }

  void read_b(unsigned first_column) {
    const unsigned n = tile_.shape.n, k = k_;
    alignas(64) std::array<float, std::tuple_size_v<decltype(Matrices::b)>> lines;
    decode_line(&b_[first_column * b_line_bytes_], b_type_, n * k,
                [&](unsigned at, float value) { lines[at] = value; });
    for (unsigned term = 0; term < k; ++term) {
      for (unsigned column = 0; column < n; ++column) tile_.b[term * n + column] = lines[column * k + term];
    }
  }

  /// A lane holds two neighbouring sums from each 8 x 8 part of the tile: `visit(pair, lane, sums)`. The pairs of the
  /// whole product count down first, and then across.
  template <class Visit>
  void for_each_pair(unsigned first_column, ChunkMask lanes, Visit&& visit) {
    const unsigned n = tile_.shape.n;
    for (unsigned part = 0; part < n / 4; ++part) {
      double* const corner = &tile_.sums[part % 2 * 8 * n + part / 2 * 8];
      for_each_lane(
          lanes, [&](std::size_t lane) { visit(first_column / 4 + part, lane, corner + lane / 4 * n + lane % 4 * 2); });
    }
  }

  void read_sums(unsigned first_column) {
    if (extra(ProductSources::adds) == 0) return tile_.sums.fill(0);
    for_each_pair(first_column, whole_chunk, [&](unsigned pair, std::size_t lane, double* sums) {
      for (unsigned half = 0; half < 2; ++half) {
        if (sum_type_ == Type::f16) {
          sums[half] = F16::to_float(words_of(pair)[lane] >> 16 * half);
        } else {
          const u32 word = words_of(2 * pair + half)[lane];
          sums[half] = sum_type_ == Type::f32 ? double{from_word<float>(word)} : static_cast<s32>(word);
        }
      }
    });
  }

  void write_sums(unsigned first_column) {
    const auto result = [&](unsigned position) { return step_.out[position].in<u32>(block_.registers(), warp_); };
    const bool saturates = instruction_.has(Modifier::satfinite);
    const auto encode = [&](double sum) -> u32 {
      if (sum_type_ == Type::f32) return to_word(settle_nan(static_cast<float>(sum)));
      if (sum_type_ == Type::f16) return F16::from_float(static_cast<float>(sum));
      return saturates ? clamp_to_s32(static_cast<s64>(sum)) : static_cast<s64>(sum);
    };
    for_each_pair(first_column, lanes_, [&](unsigned pair, std::size_t lane, const double* sums) {
      if (sum_type_ == Type::f16) {
        result(pair)[lane] = pair_of(encode(sums[0]), encode(sums[1]));
      } else {
        for (unsigned half = 0; half < 2; ++half) result(2 * pair + half)[lane] = encode(sums[half]);
      }
    });
  }

  void accumulate(Matrices& matrices) const {
    if (sum_type_ == Type::s32) return accumulate_integers(matrices, false);
    if (isa::is_fp8(a_type_)) return accumulate_bytes(matrices, a_type_, b_type_, sum_type_);
    accumulate_aligned(matrices, a_type_, sum_type_, depth_, block_.context.options.shortcuts);
  }

  /// Each row of A is multiplied, as it is stored, by the rows of B that its metadata picks.
  [[gnu::noinline]] void accumulate_sparse() {
    const unsigned n = tile_.shape.n;
    const Sparsity sparsity{a_type_, k_, form_.selector, words_of(step_.results.size() + ProductSources::metadata)};
    Matrices one_row;
    one_row.shape = {1, n, depth_};
    for (unsigned row = 0; row < warp_rows; ++row) {
      std::copy_n(&tile_.a[row * depth_], depth_, one_row.a.data());
      for (unsigned kept = 0; kept < depth_; ++kept)
        std::copy_n(&tile_.b[sparse_column(sparsity, row, kept) * n], n, &one_row.b[kept * n]);
      std::copy_n(&tile_.sums[row * n], n, one_row.sums.data());
      accumulate(one_row);
      std::copy_n(one_row.sums.data(), n, &tile_.sums[row * n]);
    }
  }

  const Step& step_;
  Block& block_;
  const isa::Instruction& instruction_;
  const WarpgroupForm form_;
  const unsigned warp_, leader_;
  const ChunkMask lanes_;
  const Type sum_type_, a_type_, b_type_;
  const unsigned k_, depth_, b_line_bytes_;  // `depth_` is the length of A's rows as they are stored.
  alignas(32) std::array<std::byte, most_columns * 2 * a_line_bytes> b_;
  Matrices tile_;
};

void multiply_in_warp(const Step& step, Block& block, unsigned warp, ChunkMask lanes) {
  WarpProduct(step, block, warp, lanes).run();
}

}  // namespace

void multiply_in_warpgroup(const Operands& operands, const ThreadSet& threads, std::byte* /*registers*/, Block& block) {
  const auto& step = static_cast<const Step&>(operands);
  for (const unsigned warp : threads.chunks()) vector_code<multiply_in_warp>()(step, block, warp, threads.masks[warp]);
  block.notify(&Monitor::on_async_event, AsyncEvent::product_start, step, threads);
}

}  // namespace warpsim::sim::matrix
