#include "frontend/host/loader/audit/jumps.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

// A jump puts the LazyFunction's address in a register that holds no argument, and goes to its target. At first that is
// `warpsim_first_call`, which saves the argument registers around a call of `bind`.
extern "C" {
[[gnu::visibility("hidden")]] void warpsim_first_call();
[[gnu::used]] void* warpsim_bind(warpsim::loader::LazyFunction* function) { return function->bind(); }
}

namespace warpsim::loader {
namespace {

template <class... Parts>
void write_code(std::byte* const code, const Parts&... parts) {
  std::byte* end = code;
  ((std::memcpy(end, &parts, sizeof parts), end += sizeof parts), ...);
  __builtin___clear_cache(reinterpret_cast<char*>(code), reinterpret_cast<char*>(end));
}

}  // namespace

#if defined(__x86_64__)

asm(R"(
  .pushsection .text
  .type warpsim_first_call, @function
warpsim_first_call:
  .cfi_startproc
  .irp r, rax, rdi, rsi, rdx, rcx, r8, r9
  push %\r
  .cfi_adjust_cfa_offset 8
  .endr
  sub $128, %rsp
  .cfi_adjust_cfa_offset 128
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7
  movups %xmm\n, 16 * \n(%rsp)
  .endr
  mov %r11, %rdi
  call warpsim_bind
  mov %rax, %r11
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7
  movups 16 * \n(%rsp), %xmm\n
  .endr
  add $128, %rsp
  .cfi_adjust_cfa_offset -128
  .irp r, r9, r8, rcx, rdx, rsi, rdi, rax
  pop %\r
  .cfi_adjust_cfa_offset -8
  .endr
  jmp *%r11
  .cfi_endproc
  .popsection
)");

const std::size_t jump_size = 14;
constexpr std::size_t near_jump_size = 5;

void write_jump(std::byte* code, LazyFunction& function) {
  write_code(code, std::array<std::uint8_t, 2>{0x49, 0xbb}, reinterpret_cast<std::uint64_t>(&function),  // mov $, %r11
             std::array<std::uint8_t, 4>{0x41, 0xff, 0x63, 0x08});                                       // jmp *8(%r11)
}

static void write_near_jump(std::byte* code, const std::byte* target) {
  write_code(code, std::uint8_t{0xe9}, static_cast<std::int32_t>(target - (code + near_jump_size)));  // jmp
}

#elif defined(__aarch64__)

asm(R"(
  .pushsection .text
  .balign 4
  .type warpsim_first_call, %function
warpsim_first_call:
  .cfi_startproc
  hint #34  // bti c
  stp x29, x30, [sp, #-224]!
  .cfi_def_cfa_offset 224
  .cfi_offset 29, -224
  .cfi_offset 30, -216
  mov x29, sp
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8
  str x\n, [sp, #16 + 8 * \n]
  .endr
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7
  str q\n, [sp, #96 + 16 * \n]
  .endr
  mov x0, x16
  bl warpsim_bind
  mov x17, x0
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8
  ldr x\n, [sp, #16 + 8 * \n]
  .endr
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7
  ldr q\n, [sp, #96 + 16 * \n]
  .endr
  ldp x29, x30, [sp], #224
  .cfi_def_cfa_offset 0
  .cfi_restore 29
  .cfi_restore 30
  br x17
  .cfi_endproc
  .popsection
)");

const std::size_t jump_size = 20;
constexpr std::size_t near_jump_size = 4;

void write_jump(std::byte* code, LazyFunction& function) {
  write_code(code, 0x58000070U,  // ldr x16, .+12
             0xf9400611U,        // ldr x17, [x16, #8]
             0xd61f0220U,        // br x17
             reinterpret_cast<std::uint64_t>(&function));
}

static void write_near_jump(std::byte* code, const std::byte* target) {
  write_code(code, 0x14000000U | (static_cast<std::uint32_t>((target - code) / 4) & 0x03ffffffU));  // b
}

#else
#error "warpsim runs built programs on x86-64 and 64-bit Arm"
#endif

LazyFunction::LazyFunction() : target_(reinterpret_cast<void*>(warpsim_first_call)) {}

// A function that is too short for a jump gets a near one, into the body of a long function that no longer runs.
void overwrite(std::span<Patch> patches) {
  std::ranges::sort(patches, std::greater(), [](const Patch& patch) { return patch.body.size(); });
  std::span<std::byte> spare;
  for (const auto& [body, function] : patches) {
    if (body.size() >= jump_size) {
      write_jump(body.data(), *function);
      if (spare.empty()) spare = body.subspan(jump_size);
    } else if (body.size() >= near_jump_size && spare.size() >= jump_size) {
      write_jump(spare.data(), *function);
      write_near_jump(body.data(), spare.data());
      spare = spare.subspan(jump_size);
    }
    // What is shorter still can do no more than return.
  }
}

}  // namespace warpsim::loader
