#include "frontend/debugger/model/remote.h"

#include <sys/socket.h>
#include <unistd.h>

namespace warpsim::debugger {
namespace {

enum class News : std::uint8_t { block_start, block_end, before_instruction, instruction, finding };
enum class Question : std::uint8_t {
  go_on,
  stop,
  stack,
  read_register,
  address_of,
  read_memory,
  place_of,
  flights,
  phases
};

class RemoteBlock final : public sim::BlockView {
 public:
  RemoteBlock(Wire& wire, sim::Dim3 index, unsigned warps) : wire_(wire), index_(index), warps_(warps) {}

  sim::Dim3 index() const override { return index_; }
  unsigned warp_count() const override { return warps_; }
  std::vector<sim::StackEntry> stack(unsigned warp) const override {
    return ask(Question::stack, warp).take_all<std::vector<sim::StackEntry>>();
  }
  std::uint64_t read_register(std::uint32_t function, std::uint32_t reg, unsigned thread) const override {
    return ask(Question::read_register, thread, function, reg).take<std::uint64_t>();
  }
  std::optional<sim::Address> address_of(std::uint32_t variable, unsigned thread) const override {
    return ask(Question::address_of, thread, variable).take<std::optional<sim::Address>>();
  }
  bool read_memory(sim::Address address, std::span<std::byte> bytes, unsigned thread) const override {
    const auto read = ask(Question::read_memory, thread, address, bytes.size()).take_all<std::vector<std::byte>>();
    std::ranges::copy(read, bytes.begin());
    return read.size() == bytes.size();
  }
  std::optional<sim::MemoryPlace> place_of(sim::Address address) const override {
    if (!ask(Question::place_of, 0, address).take<bool>()) return std::nullopt;
    return sim::MemoryPlace{wire_.take<isa::Space>(), wire_.take_all<std::string>(), wire_.take<std::int64_t>(),
                            wire_.take<std::uint64_t>(), wire_.take<std::uint32_t>()};
  }
  std::vector<sim::Flight> flights() const override {
    return ask(Question::flights, 0).take_all<std::vector<sim::Flight>>();
  }
  std::vector<sim::BarrierPhase> barrier_phases() const override {
    return ask(Question::phases, 0).take_all<std::vector<sim::BarrierPhase>>();
  }

 private:
  /// `whom` is a warp or a thread.
  Wire& ask(Question question, unsigned whom, std::uint64_t first = 0, std::uint64_t second = 0) const {
    wire_.put(question).put(index_).put(whom).put(first).put(second).send();
    return wire_.receive();
  }

  Wire& wire_;
  sim::Dim3 index_;
  unsigned warps_;
};

void answer(Wire& wire, Question question, const sim::BlockView& block) {
  const auto whom = wire.take<unsigned>();
  const auto first = wire.take<std::uint64_t>(), second = wire.take<std::uint64_t>();
  if (question == Question::stack) wire.put_all(block.stack(whom));
  if (question == Question::read_register) wire.put(block.read_register(first, second, whom));
  if (question == Question::address_of) wire.put(block.address_of(first, whom));
  if (question == Question::flights) wire.put_all(block.flights());
  if (question == Question::phases) wire.put_all(block.barrier_phases());
  if (question == Question::read_memory) {
    std::vector<std::byte> bytes(second);
    if (!block.read_memory(first, bytes, whom)) bytes.clear();
    wire.put_all(bytes);
  }
  if (question == Question::place_of) {
    const std::optional<sim::MemoryPlace> place = block.place_of(first);
    wire.put(place.has_value());
    if (place)
      wire.put(place->space).put_all(place->name).put(place->offset).put(place->size).put(place->element_bytes);
  }
}

void tell_instruction(Wire& wire, News news, const sim::BlockView& block, const isa::Module& module,
                      sim::Observer& observer) {
  const auto warp = wire.take<unsigned>();
  const auto code = wire.take<isa::CodePoint>();
  sim::WarpEvent event{block, warp, code, module.at(code), wire.take<sim::LaneMask>(), wire.take<sim::LaneMask>()};
  std::vector<sim::LaneAccesses> accesses(wire.take<std::size_t>());
  std::vector<std::vector<sim::Address>> addresses;
  for (sim::LaneAccesses& access : accesses) {
    access = wire.take<sim::LaneAccesses>();
    access.addresses = addresses.emplace_back(wire.take_all<std::vector<sim::Address>>());
  }
  event.accesses = accesses;
  news == News::instruction ? observer.on_instruction(event) : observer.before_instruction(event);
}

}  // namespace

void Wire::send() {
  const std::size_t size = out_.size();
  const std::string whole = std::string(reinterpret_cast<const char*>(&size), sizeof size) + std::exchange(out_, {});
  for (std::string_view rest = whole; !rest.empty();) {
    const ssize_t sent = TEMP_FAILURE_RETRY(::send(socket_.number(), rest.data(), rest.size(), MSG_NOSIGNAL));
    if (sent <= 0) throw Broken{};
    rest.remove_prefix(sent);
  }
}

Wire& Wire::receive() {
  const auto fill = [&](std::span<std::byte> rest) {
    while (!rest.empty()) {
      const ssize_t count = TEMP_FAILURE_RETRY(recv(socket_.number(), rest.data(), rest.size(), 0));
      if (count <= 0) throw Broken{};
      rest = rest.subspan(count);
    }
  };
  std::size_t size = 0;
  fill(std::as_writable_bytes(std::span(&size, 1)));
  in_.resize(size);
  fill(std::as_writable_bytes(std::span(in_)));
  taken_ = 0;
  return *this;
}

void Transmitter::send_and_answer() {
  for (wire_.send();; wire_.send()) {
    const auto question = wire_.receive().take<Question>();
    if (question == Question::go_on) return;
    if (question == Question::stop) _exit(0);
    answer(wire_, question, *blocks_.at(wire_.take<sim::Dim3>()));
  }
}

void Transmitter::put_event(const sim::WarpEvent& event) {
  wire_.put(event.block.index())
      .put(event.warp)
      .put(event.code)
      .put(event.active)
      .put(event.executed)
      .put(event.accesses.size());
  for (const sim::LaneAccesses& access : event.accesses) wire_.put(access).put_all(access.addresses);
}

void Transmitter::on_block_start(const sim::BlockView& block) {
  blocks_[block.index()] = &block;
  if (!has_begun_) return;
  wire_.put(News::block_start).put(block.index()).put(block.warp_count());
  send_and_answer();
}

void Transmitter::on_block_end(const sim::BlockView& block) {
  if (has_begun_) {
    wire_.put(News::block_end).put(block.index());
    send_and_answer();
  }
  blocks_.erase(block.index());
}

void Transmitter::before_instruction(const sim::WarpEvent& event) {
  if (skipped_ != 0) return void(--skipped_);
  if (!std::exchange(has_begun_, true)) {
    for (const auto& [index, block] : blocks_) on_block_start(*block);
  }
  wire_.put(News::before_instruction);
  put_event(event);
  send_and_answer();
}

void Transmitter::on_instruction(const sim::WarpEvent& event) {
  if (!has_begun_) return;
  wire_.put(News::instruction);
  put_event(event);
  send_and_answer();
}

void Transmitter::on_finding(const sim::Finding& /*finding*/) {
  if (!has_begun_) return;
  wire_.put(News::finding);
  send_and_answer();
}

void receive_events(Wire& wire, const isa::Module& module, sim::Observer& observer) {
  std::map<sim::Dim3, RemoteBlock> blocks;
  try {
    for (;; wire.put(Question::go_on).send()) {
      const auto news = wire.receive().take<News>();
      const sim::Dim3 index = news == News::finding ? sim::Dim3() : wire.take<sim::Dim3>();
      if (news == News::finding) {
        observer.on_finding({});
      } else if (news == News::block_start) {
        observer.on_block_start(blocks.try_emplace(index, wire, index, wire.take<unsigned>()).first->second);
      } else if (news == News::block_end) {
        observer.on_block_end(blocks.at(index));
        blocks.erase(index);
      } else {
        tell_instruction(wire, news, blocks.at(index), module, observer);
      }
    }
  } catch (...) {
    wire.put(Question::stop).send();
    throw;
  }
}

}  // namespace warpsim::debugger
