#pragma once

#include <cstring>
#include <map>
#include <string>

#include "frontend/support/process.h"
#include "sim/observer.h"

// A copy of the process can replay a launch, and this one observe that as if it ran here. The copy sends each event
// and then answers questions about its blocks, until it is told to go on.
namespace warpsim::debugger {

/// Messages between two copies of one program, so plain data goes as it lies in memory.
class Wire {
 public:
  struct Broken {};

  explicit Wire(support::Descriptor socket) : socket_(std::move(socket)) {}

  template <class Plain>
  Wire& put(const Plain& value) {
    static_assert(std::is_trivially_copyable_v<Plain>);
    out_.append(reinterpret_cast<const char*>(&value), sizeof value);
    return *this;
  }
  template <class Items>
  Wire& put_all(const Items& items) {
    put(items.size());
    for (const auto& item : items) put(item);
    return *this;
  }
  template <class Plain>
  Plain take() {
    Plain value;
    std::memcpy(static_cast<void*>(&value), &in_.at(std::exchange(taken_, taken_ + sizeof value)), sizeof value);
    return value;
  }
  template <class Items>
  Items take_all() {
    Items items(take<std::size_t>(), typename Items::value_type());
    for (auto& item : items) item = take<typename Items::value_type>();
    return items;
  }

  /// These throw Broken if the other side has gone.
  void send();
  Wire& receive();

 private:
  support::Descriptor socket_;
  std::string out_, in_;
  std::size_t taken_ = 0;
};

/// In the copy: passes all events on, from one instruction on. It ends the process when it is no longer wanted.
class Transmitter final : public sim::Observer {
 public:
  /// It passes over `skipped` instructions. `blocks` are those that are running now.
  Transmitter(Wire& wire, std::uint64_t skipped, std::map<sim::Dim3, const sim::BlockView*> blocks)
      : wire_(wire), skipped_(skipped), blocks_(std::move(blocks)) {}

  void on_block_start(const sim::BlockView& block) override;
  void on_block_end(const sim::BlockView& block) override;
  void before_instruction(const sim::WarpEvent& event) override;
  void on_instruction(const sim::WarpEvent& event) override;
  void on_finding(const sim::Finding& finding) override;

 private:
  void put_event(const sim::WarpEvent& event);
  void send_and_answer();

  Wire& wire_;
  std::uint64_t skipped_;
  std::map<sim::Dim3, const sim::BlockView*> blocks_;
  bool has_begun_ = false;
};

/// Gives the copy's events to `observer`, until that throws. A finding comes empty, to mark its place.
[[noreturn]] void receive_events(Wire& wire, const isa::Module& module, sim::Observer& observer);

}  // namespace warpsim::debugger
