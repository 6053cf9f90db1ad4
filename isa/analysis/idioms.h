#pragma once

#include <map>

#include "isa/module.h"

namespace warpsim::isa {

class Paths;
class ValueFlow;

/// An access's part in a customary pattern of synchronisation. Such patterns race by the letter of the memory model,
/// and the instruction alone does not show them: the code around it does.
struct Idiom {
  /// A load whose value is only a first guess for a compare-and-swap on the same address, which checks it.
  bool seeds_swap : 1 = false;
  /// A load whose value decides whether a compare-and-swap on the same address is tried.
  bool probes_for_swap : 1 = false;
  /// A compare-and-swap that expects what such a load gave, and so stands for some other atomic update.
  bool emulates_atomic : 1 = false;
  /// A compare-and-swap that expects anything else, and whose success decides the path.
  bool may_take_lock : 1 = false;
  /// A load that decides the path on the way to a compare-and-swap, and that swap. Their addresses may differ in form,
  /// as when a hash table reads a bucket and claims one of its slots, so only a run can tell whether they meet.
  bool leads_to_swap : 1 = false, follows_load : 1 = false;
  /// A volatile or atomic read that decides the path, with an acquiring fence after it.
  bool reads_flag : 1 = false;
  /// As reads_flag, in a loop that only waits.
  bool polls_flag : 1 = false;
  /// A volatile or atomic write with a releasing fence before it.
  bool sets_flag : 1 = false;
};

/// The accesses of a kernel and its functions that have a part in any.
std::map<CodePoint, Idiom> find_idioms(const Module& module, std::uint32_t kernel);

/// Whether a read decides the path, and may repeat with no other access, barrier or fence between.
bool polls(const Module& module, const Paths& paths, const ValueFlow& flow, CodePoint read);

}  // namespace warpsim::isa
