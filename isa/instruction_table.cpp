#include "isa/instruction_table.h"

#include <map>

namespace warpsim::isa {
namespace {

using Rows = std::vector<InstructionRow>;
using enum Category;

// clang-format off
Rows arithmetic_rows() {
  const std::vector<std::string_view> sum{
      "$int : d, a, b", "sat s32 : d, a, b", "cc $word : d, a, b", "$round? ftz? sat? f32 : d, a, b",
      "$round? f64 : d, a, b", "rn? ftz? sat? $half : d, a, b", "rn? $bfloat : d, a, b",
      "$round? sat? f32 f16|bf16 : refused"};
  const std::vector<std::string_view> extreme{
      "$int : d, a, b", "ftz? NaN? f32|$half : d, a, b", "ftz? NaN? xorsign abs f32|$half : d, a, b", "f64 : d, a, b",
      "NaN? $bfloat : d, a, b", "NaN? xorsign abs $bfloat : d, a, b", "relu s32 : refused",
      "ftz? NaN? abs? f32 : refused"};
  const std::vector<std::string_view> sign{"s16|s32|s64|f64|$bfloat : d, a", "ftz? f32|$half : d, a"};
  return {
      {"add", compute, "Sum; .cc sets the carry flag.", sum},
      {"sub", compute, "Difference; .cc sets the carry flag.", sum},
      {"addc", compute, "Sum with the carry flag.", {"cc? $word : d, a, b"}},
      {"subc", compute, "Difference with the carry flag as borrow.", {"cc? $word : d, a, b"}},
      {"mul", compute, "Product; of integers the lower half, the upper half or all of it.",
       {"lo|hi $int : d, a, b", "wide u16|u32|s16|s32 : d:wide, a, b", "$round? ftz? sat? f32 : d, a, b",
        "$round? f64 : d, a, b", "rn? ftz? sat? $half : d, a, b", "rn? $bfloat : d, a, b"}},
      {"mad", compute, "a * b + c.",
       {"lo|hi $int : d, a, b, c", "wide u16|u32|s16|s32 : d:wide, a, b, c:wide", "hi sat s32 : d, a, b, c",
        "lo|hi cc $word : d, a, b, c", "$round ftz? sat? f32 : d, a, b, c", "$round f64 : d, a, b, c"}},
      {"madc", compute, "Half of a * b, plus c and the carry flag.", {"lo|hi cc? $word : d, a, b, c"}},
      {"mul24", compute, "32 bits of the product of 24-bit integers.", {"lo|hi u32|s32 : d, a, b"}},
      {"mad24", compute, "32 bits of the product of 24-bit integers, plus c.",
       {"lo|hi u32|s32 : d, a, b, c", "hi sat s32 : d, a, b, c"}},
      {"fma", compute, "a * b + c, rounded once.",
       {"$round ftz? sat? f32 : d, a, b, c", "$round f64 : d, a, b, c", "rn ftz? sat|relu? $half : d, a, b, c",
        "rn relu? $bfloat : d, a, b, c", "$round relu? $bfloat : refused", "$round sat? f32 f16|bf16 : refused"}},
      {"sad", compute, "|a - b| + c.", {"$int : d, a, b, c"}},
      {"div", compute, "Quotient.",
       {"$int : d, a, b", "approx|full|$round ftz? f32 : d, a, b", "$round f64 : d, a, b"}},
      {"rem", compute, "Remainder of an integer division.", {"$int : d, a, b"}},
      {"abs", compute, "Absolute value.", sign},
      {"neg", compute, "Negation.", sign},
      {"min", compute, "The smaller of two values.", extreme},
      {"max", compute, "The larger of two values.", extreme},
      {"dp4a", compute, "Dot product of four bytes with four bytes, plus c.", {"u32|s32 u32|s32 : d, a, b:1, c"}},
      {"dp2a", compute, "Dot product of two 16-bit values with two bytes, plus c.",
       {"lo|hi u32|s32 u32|s32 : d, a, b:1, c"}},
      {"copysign", compute, "b with the sign of a.", {"f32|f64 : d, a, b"}},
      {"rcp", compute, "Reciprocal.",
       {"approx|$round ftz? f32 : d, a", "$round ftz? f64 : d, a", "approx ftz f64 : d, a"}},
      {"sqrt", compute, "Square root.", {"approx|$round ftz? f32 : d, a", "$round f64 : d, a"}},
      {"rsqrt", compute, "Reciprocal of the square root.", {"approx ftz? f32|f64 : d, a"}},
      {"sin", compute, "Sine.", {"approx ftz? f32 : d, a"}},
      {"cos", compute, "Cosine.", {"approx ftz? f32 : d, a"}},
      {"lg2", compute, "Logarithm to base 2.", {"approx ftz? f32 : d, a"}},
      {"ex2", compute, "2 to the power of a.",
       {"approx ftz? f32 : d, a", "approx $half : d, a", "approx ftz $bfloat : d, a"}},
      {"tanh", compute, "Hyperbolic tangent.", {"approx f32|$half|$bfloat : d, a"}},
  };
}

Rows bit_rows() {
  return {
      {"and", compute, "Bitwise and.", {"pred|$bits : d, a, b"}},
      {"or", compute, "Bitwise or.", {"pred|$bits : d, a, b"}},
      {"xor", compute, "Bitwise exclusive or.", {"pred|$bits : d, a, b"}},
      {"not", compute, "Bitwise complement.", {"pred|$bits : d, a"}},
      {"cnot", compute, "1 if a is zero, else 0.", {"$bits : d, a"}},
      {"lop3", compute, "Any bitwise function of three values, given by its truth table.",
       {"b32 : d, a, b, c, table:constant", "and|or b32 : d|p, a, b, c, table:constant, q:pred"}},
      {"shl", compute, "Shift left.", {"$bits : d, a, b:u32"}},
      {"shr", compute, "Shift right; a signed type keeps its sign.", {"$bits|$int : d, a, b:u32"}},
      {"shf", compute, "Shift the 64 bits b:a and keep 32.", {"l|r clamp|wrap b32 : d, a, b, c:u32"}},
      {"popc", compute, "Count the bits that are set.", {"b32|b64 : d:u32, a"}},
      {"clz", compute, "Count the leading zeros.", {"b32|b64 : d:u32, a"}},
      {"bfind", compute, "Find the highest bit that is not a sign bit.", {"shiftamt? $word : d:u32, a"}},
      {"fns", compute, "Find the n-th set bit from a given one.", {"b32 : d, mask, base:u32, offset:s32"}},
      {"brev", compute, "Reverse the bits.", {"b32|b64 : d, a"}},
      {"bfe", compute, "Extract a bit field.", {"$word : d, a, start:u32, length:u32"}},
      {"bfi", compute, "Insert a as a bit field of b.", {"b32|b64 : d, a, b, start:u32, length:u32"}},
      {"bmsk", compute, "Make a mask of adjacent bits.", {"clamp|wrap b32 : d, start:u32, length:u32"}},
      {"szext", compute, "Extend the lowest b bits of a.", {"clamp|wrap u32|s32 : d, a, b:u32"}},
      {"prmt", compute, "Pick four of the eight bytes of a and b.", {"b32 f4e|b4e|rc8|ecl|ecr|rc16? : d, a, b, c"}},
  };
}

Rows video_rows() {
  const std::vector<std::string_view> packed{"u32|s32 u32|s32 u32|s32 sat|add? : d, a:1, b:2, c"};
  const std::vector<std::string_view> compared{"u32|s32 u32|s32 eq|ne|lt|le|gt|ge add? : d:u32, a, b:1, c:u32"};
  const std::vector<std::string_view> scalar{"u32|s32 u32|s32 u32|s32 sat? : d, a:1, b:2, c?",
                                             "u32|s32 u32|s32 u32|s32 sat? add|min|max : d, a:1, b:2, c"};
  const std::vector<std::string_view> shift{"u32|s32 u32|s32 u32 sat? clamp|wrap : d, a:1, b:2, c?",
                                            "u32|s32 u32|s32 u32 sat? clamp|wrap add|min|max : d, a:1, b:2, c"};
  return {
      {"vadd", compute, "Sum of a byte, half or word of a and one of b.", scalar},
      {"vsub", compute, "Difference of a byte, half or word of a and one of b.", scalar},
      {"vabsdiff", compute, "Absolute difference of a byte, half or word of a and one of b.", scalar},
      {"vmin", compute, "Minimum of a byte, half or word of a and one of b.", scalar},
      {"vmax", compute, "Maximum of a byte, half or word of a and one of b.", scalar},
      {"vshl", compute, "Shift a byte, half or word of a left.", shift},
      {"vshr", compute, "Shift a byte, half or word of a right.", shift},
      {"vmad", compute, "Product of a byte, half or word of a and one of b, plus c.",
       {"u32|s32 u32|s32 u32|s32 po? sat? shr7|shr15? : d, a:1, b:2, c"}},
      {"vset", compute, "Compare a byte, half or word of a with one of b.",
       {"u32|s32 u32|s32 eq|ne|lt|le|gt|ge : d:u32, a, b:1, c:u32?",
        "u32|s32 u32|s32 eq|ne|lt|le|gt|ge add|min|max : d:u32, a, b:1, c:u32"}},
      {"vadd2", compute, "Sums of the halves of a and b.", packed},
      {"vsub2", compute, "Differences of the halves of a and b.", packed},
      {"vavrg2", compute, "Averages of the halves of a and b.", packed},
      {"vabsdiff2", compute, "Absolute differences of the halves of a and b.", packed},
      {"vmin2", compute, "Minima of the halves of a and b.", packed},
      {"vmax2", compute, "Maxima of the halves of a and b.", packed},
      {"vset2", compute, "Compare the halves of a and b.", compared},
      {"vadd4", compute, "Sums of the bytes of a and b.", packed},
      {"vsub4", compute, "Differences of the bytes of a and b.", packed},
      {"vavrg4", compute, "Averages of the bytes of a and b.", packed},
      {"vabsdiff4", compute, "Absolute differences of the bytes of a and b.", packed},
      {"vmin4", compute, "Minima of the bytes of a and b.", packed},
      {"vmax4", compute, "Maxima of the bytes of a and b.", packed},
      {"vset4", compute, "Compare the bytes of a and b.", compared},
  };
}

Rows comparison_rows() {
  return {
      {"setp", compute, "Compare into a predicate, and its complement into a second.",
       {"eq|ne $logic? $bits : d:pred|q, a, b, c:logic?", "$order $logic? $int : d:pred|q, a, b, c:logic?",
        "$compare $logic? ftz? f32|$half : d:pred|q, a, b, c:logic?",
        "$compare $logic? f64|$bfloat : d:pred|q, a, b, c:logic?"}},
      {"set", compute, "Compare into a number: all ones or 1.0 if true, else zero.",
       {"eq|ne $logic? $truth $bits : d, a:1, b:1, c:logic?", "$order $logic? $truth $int : d, a:1, b:1, c:logic?",
        "$compare $logic? ftz? $truth f32 : d, a:1, b:1, c:logic?",
        "$compare $logic? $truth f64 : d, a:1, b:1, c:logic?",
        "$compare $logic? ftz? u16|u32|s16|s32|f16|bf16 f16 : d, a:1, b:1, c:logic?",
        "$compare $logic? u16|u32|s16|s32|bf16 bf16 : d, a:1, b:1, c:logic?",
        "$compare $logic? ftz? u32|s32|f16x2 f16x2 : d, a:1, b:1, c:logic?",
        "$compare $logic? u32|s32|bf16x2 bf16x2 : d, a:1, b:1, c:logic?"}},
      {"selp", compute, "a if the predicate holds, else b.", {"$bits|$int|f32|f64 : d, a, b, c:pred"}},
      {"slct", compute, "a if c is not negative, else b.",
       {"$bits|$int|f32|f64 s32 : d, a, b, c:1", "ftz? $bits|$int|f32|f64 f32 : d, a, b, c:1"}},
      {"testp", compute, "Test the class of a float.",
       {"finite|infinite|number|notanumber|normal|subnormal f32|f64 : d:pred, a"}},
  };
}

Rows conversion_rows() {
  return {
      {"mov", compute, "Copy a value or an address; pack or unpack a vector.",
       {"pred|$int|f32|f64 : d, a", "$bits : d*parts, a*parts", "v2|v4 $bits|$int|f32|f64 : d*n, a*n",
        "b128 : d*n, a*n"}},
      {"cvt", compute, "Convert from the second type to the first.",
       {"sat? u8|s8|$int u8|s8|$int : d+, a:1+", "$whole ftz? sat? u8|s8|$int $float : d+, a:1+",
        "$round ftz? sat? $float u8|s8|$int : d+, a:1+", "$whole? ftz? sat? f16 f16 : d+, a:1+",
        "$whole? bf16 bf16 : d+, a:1+", "$whole? ftz? sat? f32 f32 : d+, a:1+", "$whole? sat? f64 f64 : d+, a:1+",
        "ftz? sat? f32|f64 f16 : d+, a:1+", "ftz? sat? f64 f32 : d+, a:1+", "$round? ftz? f16|f32|f64 bf16 : d+, a:1+",
        "$round? bf16 f16 : d+, a:1+", "$round ftz? sat? f16|bf16 f32 : d+, a:1+",
        "$round ftz? sat? f16|bf16|f32 f64 : d+, a:1+", "rn|rz relu? satfinite? f16|bf16 f32 : d+, a:1+",
        "rn|rz relu? satfinite? f16x2|bf16x2 f32 : d+, a:1+, b:1+", "rna satfinite? tf32 f32 : d+, a:1+",
        "rn|rz relu? satfinite? tf32 f32 : refused"}},
      {"cvt.pack", compute, "Saturate two integers and pack them.",
       {"sat u16|s16 s32 : d:u32, a:1, b:1", "sat u2|s2|u4|s4|u8|s8 s32 b32 : d:u32, a:1, b:1, c:2"}},
      {"cvta", compute, "Convert an address to a generic one, or back with .to.", {"to? $space u32|u64 : d, a"}},
      {"isspacep", compute, "Test whether a generic address lies in a state space.", {"$space : d:pred, a:pointer"}},
      {"alloca", compute, "Take local memory from the stack, until the function returns.",
       {"local? u32|u64 : d, bytes, alignment:constant?"}},
      {"stacksave", compute, "Remember how much `alloca` has taken.", {"u32|u64 : d"}},
      {"stackrestore", compute, "Give back what `alloca` has taken since a `stacksave`.", {"u32|u64 : a"}},
      {"createpolicy", compute, "Make a cache policy, which changes no result.",
       {"fractional $keep $drop? b64 : d, fraction:f32?",
        "range global? $keep $drop? b64 : d, [a], primary:u32, total:u32",
        "cvt L2 b64 : d, a"}},
  };
}

Rows memory_rows() {
  const std::vector<std::string_view> arrive{
      "release|relaxed? cta? $shared? b64 : d, [a], count:u32?",
      "noComplete release|relaxed? cta? $shared? b64 : d, [a], count:u32"};
  return {
      {"ld", load, "Load from memory.",
       {"weak|volatile? $space? ca|cg|cs|lu|cv? $l1? $l2? $hint? $fetch? v2|v4? $data : d+*n, [a]",
        "relaxed|acquire $scope $reach? $l1? $l2? $hint? $fetch? v2|v4? $data : d+*n, [a]",
        "global ca|cg|cs? nc $l1? $l2? $hint? $fetch? v2|v4? $data : d+*n, [a]",
        "mmio relaxed sys global? $data : d+*n, [a]",
        "weak|volatile? $space? ca|cg|cs|lu|cv? nc? $l1? $hint? $fetch? b128 : d*n, [a]",
        "mmio? relaxed|acquire $scope $reach? $l1? $hint? $fetch? b128 : d*n, [a]"}},
      {"ldu", load, "Load from an address that the whole warp shares.",
       {"global? v2|v4? $data : d+*n, [a]", "global? b128 : d*n, [a]"}},
      {"st", store, "Store to memory.",
       {"weak|volatile? $reach|local|param|param::func? wb|cg|cs|wt? $l1? $l2? $hint? v2|v4? $data : [a], b+*n",
        "relaxed|release $scope $reach? $l1? $l2? $hint? v2|v4? $data : [a], b+*n",
        "mmio relaxed sys global? $data : [a], b+*n",
        "weak|volatile? $reach|local|param|param::func? wb|cg|cs|wt? $l1? $hint? b128 : [a], b*n",
        "mmio? relaxed|release $scope $reach? $l1? $hint? b128 : [a], b*n"}},
      {"atom", atomic, "Update memory in one step and return the old value.",
       {"$ordering? $scope? $reach? and|or|xor|exch $hint? b32|b64 : d, [a], b",
        "$ordering? $scope? $reach? cas $bits : d, [a], b, c",
        "$ordering? $scope? $reach? add $hint? $word|f32|f64 : d, [a], b",
        "$ordering? $scope? $reach? min|max $hint? $word : d, [a], b",
        "$ordering? $scope? $reach? inc|dec $hint? u32 : d, [a], b",
        "$ordering? $scope? $reach? add noftz $hint? $half|$bfloat : d, [a], b",
        "$ordering? $scope? $reach? add|min|max noftz? $hint? v2|v4 f32|$half|$bfloat : refused"}},
      {"red", atomic, "Update memory in one step.",
       {"relaxed|release? $scope? $reach? and|or|xor $hint? b32|b64 : [a], b",
        "relaxed|release? $scope? $reach? add $hint? $word|f32|f64 : [a], b",
        "relaxed|release? $scope? $reach? min|max $hint? $word : [a], b",
        "relaxed|release? $scope? $reach? inc|dec $hint? u32 : [a], b",
        "relaxed|release? $scope? $reach? add noftz $hint? $half|$bfloat : [a], b",
        "relaxed|release? $scope? $reach? add|min|max noftz? $hint? v2|v4 f32|$half|$bfloat : refused"}},
      {"membar", fence, "Order this thread's memory accesses.", {"cta|gl|sys :", "proxy alias :"}},
      {"fence", fence, "Order this thread's memory accesses.",
       {"sc|acq_rel|acquire|release? $scope :", "proxy alias :",
        "proxy async|async::generic|tensormap::generic acquire|release? $scope? $reach? : refused"}},
      {"cp.async", async, "Start a copy from global to shared memory.",
       {"ca|cg $shared global $hint? $fetch? : [to], [from], bytes:constant, present:count?"}},
      {"cp.async.commit_group", async, "Close a group of the copies started so far.", {":"}},
      {"cp.async.wait_group", async, "Wait until at most n groups of copies are pending.", {": n:constant"}},
      {"cp.async.wait_all", async, "Wait for all of this thread's copies.", {":"}},
      {"cp.async.mbarrier.arrive", async, "Arrive on an mbarrier once this thread's copies are done.",
       {"noinc? $shared? b64 : [a]"}},
      {"mbarrier.init", async, "Set up a barrier in shared memory.", {"$shared? b64 : [a], count:u32"}},
      {"mbarrier.inval", async, "End the life of an mbarrier.", {"$shared? b64 : [a]"}},
      {"mbarrier.arrive", async, "Arrive on an mbarrier and return its state.", arrive},
      {"mbarrier.arrive_drop", async, "Arrive on an mbarrier and leave its later phases.", arrive},
      {"mbarrier.test_wait", async, "Test whether a phase of an mbarrier is complete.",
       {"acquire|relaxed? cta? $shared? b64 : d:pred, [a], state",
        "parity acquire|relaxed? cta? $shared? b64 : d:pred, [a], parity:u32"}},
      {"mbarrier.try_wait", async, "Wait a while for a phase of an mbarrier to complete.",
       {"acquire|relaxed? cta? $shared? b64 : d:pred, [a], state, time:u32?",
        "parity acquire|relaxed? cta? $shared? b64 : d:pred, [a], parity:u32, time:u32?"}},
      {"mbarrier.pending_count", async, "The arrivals that an mbarrier's state still expects.", {"b64 : d:u32, state"}},
      {"prefetch", hint, "Bring a line into a cache.",
       {"global|local? L1|L2 : [a]", "global? L2::evict_last|L2::evict_normal : [a]"}},
      {"prefetchu", hint, "Bring a line into the uniform cache.", {"L1 : [a]"}},
      {"applypriority", hint, "Change how soon a line leaves the cache.",
       {"global? L2::evict_normal : [a], bytes:constant"}},
      {"discard", hint, "Let the cache drop a line unwritten.", {"global? L2 : [a], bytes:constant"}},
  };
}

Rows warp_rows() {
  return {
      {"bar", barrier, "Barrier of a block, which whole warps reach together.",
       {"cta? sync : id:u32, threads:u32?", "cta? arrive : id:u32, threads:u32",
        "cta? red popc u32 : d, id:u32, threads:u32?, c:pred",
        "cta? red and|or pred : d, id:u32, threads:u32?, c:pred"}},
      {"barrier", barrier, "Barrier of a block, which threads may reach one by one unless it is .aligned.",
       {"cta? sync aligned? : id:u32, threads:u32?", "cta? arrive aligned? : id:u32, threads:u32",
        "cta? red popc aligned? u32 : d, id:u32, threads:u32?, c:pred",
        "cta? red and|or aligned? pred : d, id:u32, threads:u32?, c:pred"}},
      {"bar.warp.sync", collective, "Wait for the named lanes of the warp.", {": members:mask"}},
      {"shfl", collective, "Read a register of another lane.",
       {"sync up|down|bfly|idx b32 : d|p, a, lane, clamp, members:mask", "up|down|bfly|idx b32 : refused"}},
      {"vote", collective, "Combine a predicate over lanes.",
       {"sync all|any|uni pred : d, a, members:mask", "sync ballot b32|b64 : d, a:pred, members:mask",
        "all|any|uni|ballot pred|b32 : refused"}},
      {"match", collective, "Find the lanes that hold the same value.",
       {"any sync b32|b64 : d:mask, a, members:mask", "all sync b32|b64 : d:mask|p, a, members:mask"}},
      {"redux", collective, "Reduce a value over lanes.",
       {"sync add|min|max u32|s32 : d, a, members:mask", "sync and|or|xor b32 : d, a, members:mask",
        "sync min|max abs? NaN? f32 : refused"}},
      {"activemask", collective, "The lanes that run this instruction together.", {"b32|b64 : d"}},
  };
}

Rows matrix_rows() {
  const std::vector<std::string_view> sparse{
      "sync aligned m16n8k16|m16n8k32 row col f16|f32 f16 f16 f16|f32 : d*C, a:1*S, b:2*B, c:3*C, e:b32, f:constant",
      "sync aligned m16n8k16|m16n8k32 row col f32 bf16 bf16 f32 : d*C, a:1*S, b:2*B, c:3*C, e:b32, f:constant",
      "sync aligned m16n8k8|m16n8k16 row col f32 tf32 tf32 f32 : d*C, a:1*S, b:2*B, c:3*C, e:b32, f:constant",
      "sync aligned m16n8k32|m16n8k64 row col satfinite? s32 u8|s8 u8|s8 s32 : "
      "d*C, a:1*S, b:2*B, c:3*C, e:b32, f:constant",
      "sync aligned m16n8k64|m16n8k128 row col satfinite? s32 u4|s4 u4|s4 s32 : "
      "d*C, a:1*S, b:2*B, c:3*C, e:b32, f:constant"};
  return {
      {"ldmatrix", matrix, "Load 8x8 matrices from shared memory, a row per address.",
       {"sync aligned m8n8 x1|x2|x4 trans? $shared? b16 : d:b32*n, [a]",
        "sync aligned m16n16 x1|x2 trans $shared? b8 : refused"}},
      {"movmatrix", matrix, "Transpose an 8x8 matrix across the warp.", {"sync aligned m8n8 trans b16 : d:b32, a:b32"}},
      {"mma", matrix, "Matrix a * b + c, on fragments with a documented layout.",
       {"sync aligned m8n8k4 $layout $layout f16|f32 f16 f16 f16|f32 : d*C, a:1*A, b:2*B, c:3*C",
        "sync aligned m16n8k8|m16n8k16 row col f16|f32 f16 f16 f16|f32 : d*C, a:1*A, b:2*B, c:3*C",
        "sync aligned m16n8k8|m16n8k16 row col f32 bf16 bf16 f32 : d*C, a:1*A, b:2*B, c:3*C",
        "sync aligned m16n8k4|m16n8k8 row col f32 tf32 tf32 f32 : d*C, a:1*A, b:2*B, c:3*C",
        "sync aligned m8n8k4 row col $round? f64 f64 f64 f64 : d*C, a:1*A, b:2*B, c:3*C",
        "sync aligned m8n8k16|m16n8k16|m16n8k32 row col satfinite? s32 u8|s8 u8|s8 s32 : d*C, a:1*A, b:2*B, c:3*C",
        "sync aligned m8n8k32|m16n8k32|m16n8k64 row col satfinite? s32 u4|s4 u4|s4 s32 : d*C, a:1*A, b:2*B, c:3*C",
        "sync aligned m8n8k128|m16n8k128|m16n8k256 row col s32 b1 b1 s32 xor|and popc : d*C, a:1*A, b:2*B, c:3*C",
        "sync aligned m16n8k4|m16n8k8|m16n8k16 row col $round? f64 f64 f64 f64 : refused"}},
      {"mma.sp", matrix, "As mma, with half of a left out; e says where the other half lies.", sparse},
      {"mma.sp::ordered_metadata", matrix, "As mma.sp, with the places in e in rising order.", sparse},
      {"wmma.load", matrix, "Load a matrix into fragments.",
       {"a sync aligned? $layout $tile $reach? f16|bf16|u8|s8 : d*A, [p], stride:u32?",
        "b sync aligned? $layout $tile $reach? f16|bf16|u8|s8 : d*B, [p], stride:u32?",
        "c sync aligned? $layout $tile $reach? f16|f32|s32 : d*C, [p], stride:u32?",
        "a sync aligned? $layout m16n16k8 $reach? tf32 : d*A, [p], stride:u32?",
        "b sync aligned? $layout m16n16k8 $reach? tf32 : d*B, [p], stride:u32?",
        "c sync aligned? $layout m16n16k8 $reach? f32 : d*C, [p], stride:u32?",
        "a|b sync aligned? $layout m8n8k4 $reach? f64 : d*A, [p], stride:u32?",
        "c sync aligned? $layout m8n8k4 $reach? f64 : d*C, [p], stride:u32?",
        "a|b sync aligned? $layout m8n8k32 $reach? u4|s4 : d*A, [p], stride:u32?",
        "a|b sync aligned? $layout m8n8k128 $reach? b1 : d*A, [p], stride:u32?",
        "c sync aligned? $layout m8n8k32|m8n8k128 $reach? s32 : d*C, [p], stride:u32?"}},
      {"wmma.store", matrix, "Store fragments as a matrix.",
       {"d sync aligned? $layout $tile $reach? f16|f32|s32 : [p], a*C, stride:u32?",
        "d sync aligned? $layout m16n16k8 $reach? f32 : [p], a*C, stride:u32?",
        "d sync aligned? $layout m8n8k4 $reach? f64 : [p], a*C, stride:u32?",
        "d sync aligned? $layout m8n8k32|m8n8k128 $reach? s32 : [p], a*C, stride:u32?"}},
      {"wmma.mma", matrix, "Matrix a * b + c, on the fragments of wmma.load.",
       {"sync aligned? $layout $layout $tile f16|f32 f16|f32 satfinite? : d*C, a:f16*A, b:f16*B, c:1*C",
        "sync aligned? $layout $layout $tile s32 u8|s8 u8|s8 s32 satfinite? : d*C, a:1*A, b:2*B, c:3*C",
        "sync aligned? $layout $layout $tile f32 bf16 bf16 f32 : d*C, a:1*A, b:2*B, c:3*C",
        "sync aligned? $layout $layout m16n16k8 f32 tf32 tf32 f32 : d*C, a:1*A, b:2*B, c:3*C",
        "sync aligned? $layout $layout m8n8k4 $round? f64 f64 f64 f64 : d*C, a:1*A, b:2*B, c:3*C",
        "sync aligned? row col m8n8k32 s32 u4|s4 u4|s4 s32 satfinite? : d*C, a:1*A, b:2*B, c:3*C",
        "xor|and popc sync aligned? row col m8n8k128 s32 b1 b1 s32 : d*C, a:1*A, b:2*B, c:3*C"}},
  };
}

Rows control_rows() {
  return {
      {"bra", branch, "Jump to a label.", {"uni? : target:label"}},
      {"brx.idx", branch, "Jump to one label of a .branchtargets list.", {"uni? : index:u32, targets:labels"}},
      {"call", call, "Call a function, by name or through a register.",
       {"uni? : (results)?, function, (arguments)?, prototype?"}},
      {"ret", leave, "Return from a function, or end the thread in a kernel.", {"uni? :"}},
      {"exit", leave, "End the thread.", {":"}},
      {"trap", leave, "Abort the kernel.", {":"}},
      {"brkpt", leave, "Stop at a breakpoint.", {":"}},
      {"nanosleep", hint, "Let other threads run for a while.", {"u32 : time"}},
      {"pmevent", hint, "Signal a performance counter.", {"mask? : event:constant"}},
  };
}

Rows refused_rows() {
  Rows rows;
  const auto refuse = [&](std::string_view summary, std::initializer_list<std::string_view> names) {
    for (const std::string_view name : names) rows.push_back({name, unsupported, summary, {}});
  };
  refuse("Texture access.", {"tex", "tld4", "txq", "istypep"});
  refuse("Surface access.", {"suld", "sust", "sured", "suq"});
  refuse("Needs sm_90 or later.",
         {"barrier.cluster", "clusterlaunchcontrol", "cp.async.bulk", "cp.reduce", "elect", "getctarank",
          "griddepcontrol", "mapa", "mbarrier.complete_tx", "mbarrier.expect_tx", "multimem", "red.async",
          "setmaxnreg", "st.async", "st.bulk", "stmatrix", "tcgen05", "tensormap", "wgmma"});
  return rows;
}
// clang-format on

}  // namespace

std::span<const InstructionRow> instruction_table() {
  // Never destroyed, like the other tables of the parser: a user's global destructor may still load a module.
  static const Rows& table = *new Rows([] {
    Rows rows;
    for (const auto family : {arithmetic_rows, bit_rows, video_rows, comparison_rows, conversion_rows, memory_rows,
                              warp_rows, matrix_rows, control_rows, refused_rows}) {
      for (InstructionRow& row : family()) rows.push_back(std::move(row));
    }
    return rows;
  }());
  return table;
}

std::string_view word_set(std::string_view name) {
  static const auto& sets = *new std::map<std::string_view, std::string_view>{
      {"$bits", "b16|b32|b64"},
      {"$int", "u16|u32|u64|s16|s32|s64"},
      {"$word", "u32|u64|s32|s64"},
      {"$half", "f16|f16x2"},
      {"$bfloat", "bf16|bf16x2"},
      {"$float", "f16|bf16|f32|f64"},
      {"$truth", "u32|s32|f16|bf16|f32"},
      {"$data", "b8|$bits|u8|s8|$int|f32|f64"},
      {"$round", "rn|rz|rm|rp"},
      {"$whole", "rni|rzi|rmi|rpi"},
      {"$order", "eq|ne|lt|le|gt|ge|lo|ls|hi|hs"},
      {"$compare", "eq|ne|lt|le|gt|ge|equ|neu|ltu|leu|gtu|geu|num|nan"},
      {"$logic", "and|or|xor"},
      {"$shared", "shared|shared::cta"},
      {"$reach", "global|$shared"},
      {"$space", "$reach|local|const|param|param::entry|param::func"},
      {"$scope", "cta|gpu|sys"},
      {"$ordering", "relaxed|acquire|release|acq_rel"},
      {"$l1", "L1::evict_normal|L1::evict_unchanged|L1::evict_first|L1::evict_last|L1::no_allocate"},
      {"$l2", "L2::evict_normal|L2::evict_first|L2::evict_last"},
      {"$hint", "L2::cache_hint"},
      {"$fetch", "L2::64B|L2::128B|L2::256B"},
      {"$keep", "$l2|L2::evict_unchanged"},
      {"$drop", "L2::evict_first|L2::evict_unchanged"},
      {"$layout", "row|col"},
      {"$tile", "m16n16k16|m8n32k16|m32n8k16"},
  };
  return sets.at(name);
}

std::string_view refused_words() {
  return "b128|u16x2|s16x2|f32x2|e4m3|e5m2|e4m3x2|e5m2x2|e4m3x4|e5m2x4|e2m1|e2m3|e3m2|e2m1x2|e2m3x2|e3m2x2|e2m1x4|"
         "e2m3x4|e3m2x4|ue8m0|ue8m0x2|ue4m3|b8x16|b6x16_p32|b4x16_p64|m8n16|v8|rs|oob|unified|cluster|shared::cluster|"
         "expect_tx|tensormap|mbarrier_init|sync_restrict::shared::cta|sync_restrict::shared::cluster|block_scale|"
         "scale_vec::1X|scale_vec::2X|scale_vec::4X|kind::f8f6f4|kind::mxf8f6f4|kind::mxf4|kind::mxf4nvf4";
}

}  // namespace warpsim::isa
