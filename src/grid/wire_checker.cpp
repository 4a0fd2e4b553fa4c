#include "grid/wire_checker.h"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "grid/wire_network.h"

namespace tandem::grid {
namespace {

using namespace wire;

struct Service {
  Cycle slot = 0;
  Location at;
  std::size_t instruction = 0;
  std::size_t operand = 0;
};

struct Instruction {
  Tile tile;
  Op op = Op::set;
  Predicate predicate = Predicate::lt;
  std::array<Word, 3> sources{};  // for `set` and `recv`, the first is the word to write
};

struct TapeUse {
  Cycle at_port = 0;
  std::size_t instruction = 0;
};

struct CellState {
  Word value = 0;
  bool is_written = false;
  // Since the barrier numbered `interval`:
  bool is_changed = false;
  bool is_shared = false;
  Tile first_user;
  std::uint64_t interval = 0;
};

}  // namespace

class WireChecker::State {
 public:
  explicit State(WireCheckOptions options) : options_(std::move(options)) {}

  void add(const TraceLine& line) {
    if (!on_grid(line.tile)) illegal(line.tile, 0, "there is no such tile");
    Cycle& free_from = free_from_[static_cast<std::size_t>(tile_number(line.tile))];
    if (line.op == Op::loop || line.accesses.size() != operand_count(line.op)) {
      illegal(line.tile, free_from, "{} cannot have {} accesses", name_of(line.op),
              line.accesses.size());
    }
    for (std::size_t operand = 0; const TraceAccess& access : line.accesses) {
      const auto [start, finish] = add_access(line, access, operand == source_count(line.op));
      if (start < free_from)
        illegal(line.tile, start, "rule 1: an access starts while the last is in flight, until {}",
                free_from);
      if (start < barrier_at_)
        illegal(line.tile, start, "rule 6: an access starts before the barrier at {}", barrier_at_);
      free_from = finish;
      report_.cost.cycles = std::max(report_.cost.cycles, finish);
      services_.push_back({.slot = access.slot,
                           .at = access.at,
                           .instruction = instructions_.size(),
                           .operand = operand++});
    }
    instructions_.push_back(
        {.tile = line.tile, .op = line.op, .predicate = line.predicate, .sources = {line.imm}});
    ++report_.instructions;
  }

  void barrier() {
    network_.settle();
    feed_inputs();
    serve_accesses();
    collect_outputs();
    instructions_.clear();
    barrier_at_ = report_.cost.cycles;
    ++interval_;
  }

  WireReport finish() {
    barrier();
    report_.cost.energy_fj += network_.energy_fj();
    if (!options_.input) return report_;
    std::size_t sent = 0;
    for (const auto& words : outputs_) sent += words.size();
    for (std::size_t port = 0; port < kColumns; ++port) {
      const Tile tile{.i = static_cast<int>(port), .j = 0};
      if (port + (received_.at(port) * kColumns) < options_.input->size())
        illegal(tile, barrier_at_, "its port's input is not all received");
      if (port + (outputs_.at(port).size() * kColumns) < sent)
        illegal(tile, barrier_at_, "its port's output leaves a gap in the tape");
    }
    for (std::size_t word = 0; word < sent; ++word)
      report_.output.push_back(outputs_.at(word % kColumns)[word / kColumns]);
    return report_;
  }

 private:
  /// Returns the cycle at which the access starts, and the first at which it has finished.
  std::pair<Cycle, Cycle> add_access(const TraceLine& line, const TraceAccess& access,
                                     bool is_write) {
    const auto& [owner, cell] = access.at;
    if (!on_grid(owner) || !holds_data(cell)) {
      illegal(line.tile, access.slot, "cell [{},{},{},{}] holds no data", owner.i, owner.j, cell.u,
              cell.v);
    }
    const std::size_t words = uses_tape(line.op) ? 1 : (owner == line.tile ? 0 : 2);
    if (access.words.size() != words)
      illegal(line.tile, access.slot, "the access moves {} words over links, not {}", words,
              access.words.size());
    report_.cost.energy_fj +=
        static_cast<unsigned>(std::max(50, 2 * (std::abs(cell.u - 64) + std::abs(cell.v - 63))));
    if (uses_tape(line.op)) return add_tape_access(line, access);
    if (words == 0) return {access.slot, access.slot + 1};

    const std::vector<Link> there = route(line.tile, owner);
    const std::vector<Cycle>& first = access.words[0];
    const std::vector<Cycle>& second = access.words[1];
    network_.add_word(line.tile, there, first, access.slot, true);
    if (is_write) {
      network_.add_word(line.tile, there, second, access.slot, false);
      for (std::size_t hop = 0; hop < there.size(); ++hop) {
        if (second[hop] <= first[hop])
          illegal(line.tile, second[hop], "a write's data is not behind its address");
      }
      return {first.front(), access.slot + 1};
    }
    network_.add_word(line.tile, retraced(there), second, std::nullopt, false);
    if (second.front() <= access.slot)
      illegal(line.tile, second.front(), "a reply leaves before its read is served");
    if (second.front() > access.slot + 1)
      network_.add_wait({.owner = owner, .from = access.slot + 1, .until = second.front()});
    return {first.front(), second.back() + 1};
  }

  std::pair<Cycle, Cycle> add_tape_access(const TraceLine& line, const TraceAccess& access) {
    if (access.at.tile != line.tile)
      illegal(line.tile, access.slot, "a tape operand must lie in the issuer's own tile");
    const Tile port{.i = line.tile.i, .j = -1};
    const std::vector<Cycle>& word = access.words[0];
    if (line.op == Op::recv) {
      network_.add_word(line.tile, route(port, line.tile), word, access.slot, false);
      receives_[port.i].push_back({.at_port = word.front(), .instruction = instructions_.size()});
      return {word.front(), access.slot + 1};
    }
    network_.add_word(line.tile, route(line.tile, port), word, std::nullopt, false);
    if (word.front() <= access.slot)
      illegal(line.tile, word.front(), "a word is sent before it is read");
    sends_[port.i].push_back({.at_port = word.back(), .instruction = instructions_.size()});
    return {access.slot, word.back() + 1};
  }

  void feed_inputs() {
    for (auto& [port, uses] : std::exchange(receives_, {})) {
      std::ranges::sort(uses, {}, &TapeUse::at_port);
      for (const TapeUse& use : uses) {
        const std::size_t word = static_cast<std::size_t>(port) +
                                 (received_.at(static_cast<std::size_t>(port))++ * kColumns);
        if (!options_.input) continue;
        if (word >= options_.input->size())
          illegal(instructions_[use.instruction].tile, use.at_port, "recv finds its tape empty");
        instructions_[use.instruction].sources[0] = (*options_.input)[word];
      }
    }
  }

  void collect_outputs() {
    for (auto& [port, uses] : std::exchange(sends_, {})) {
      std::ranges::sort(uses, {}, &TapeUse::at_port);
      for (const TapeUse& use : uses)
        outputs_.at(static_cast<std::size_t>(port))
            .push_back(instructions_[use.instruction].sources[0]);
    }
  }

  void serve_accesses() {
    std::ranges::sort(services_, {}, [](const Service& service) {
      return std::tie(service.slot, service.at.tile);
    });
    const auto clash =
        std::ranges::adjacent_find(services_, [](const Service& a, const Service& b) {
          return a.slot == b.slot && a.at.tile == b.at.tile;
        });
    if (clash != services_.end())
      illegal(clash->at.tile, clash->slot, "rule 2: its scratch serves two accesses");
    for (const Service& service : services_) serve(service);
    services_.clear();
  }

  void serve(const Service& service) {
    Instruction& instruction = instructions_[service.instruction];
    const auto& [owner, where] = service.at;
    CellState& cell = cells_[(((tile_number(owner) * kTileSide) + where.u) * kTileSide) + where.v];
    const bool is_write = service.operand == source_count(instruction.op);
    if (cell.interval != interval_)
      cell = {.value = cell.value,
              .is_written = cell.is_written,
              .first_user = instruction.tile,
              .interval = interval_};
    cell.is_changed |= is_write;
    cell.is_shared |= cell.first_user != instruction.tile;
    if (options_.only_barriers_order && cell.is_changed && cell.is_shared) {
      illegal(instruction.tile, service.slot,
              "rule 5: it races with another processor for cell [{},{},{},{}]", owner.i, owner.j,
              where.u, where.v);
    }
    if (is_write) {
      const auto [a, b, c] = instruction.sources;
      cell.value = apply(instruction.op, instruction.predicate, a, b, c);
      cell.is_written = true;
    } else if (cell.is_written || options_.cells_start_written) {
      instruction.sources.at(service.operand) = cell.value;
    } else {
      illegal(instruction.tile, service.slot, "cell [{},{},{},{}] is read before it is written",
              owner.i, owner.j, where.u, where.v);
    }
  }

  WireCheckOptions options_;
  WireReport report_;
  Network network_;
  std::vector<Cycle> free_from_ = std::vector<Cycle>(kTiles);  // by processor
  Cycle barrier_at_ = 0;
  std::uint64_t interval_ = 1;
  std::unordered_map<int, CellState> cells_;
  std::array<std::size_t, kColumns> received_{};
  std::array<std::vector<Word>, kColumns> outputs_;

  // Since the last barrier:
  std::vector<Instruction> instructions_;
  std::vector<Service> services_;
  std::map<int, std::vector<TapeUse>> receives_;  // by port
  std::map<int, std::vector<TapeUse>> sends_;
};

WireChecker::WireChecker(WireCheckOptions options)
    : state_(std::make_unique<State>(std::move(options))) {}
WireChecker::~WireChecker() = default;
void WireChecker::add(const TraceLine& line) { state_->add(line); }
void WireChecker::barrier() { state_->barrier(); }
WireReport WireChecker::finish() { return state_->finish(); }

}  // namespace tandem::grid
