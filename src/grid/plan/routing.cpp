#include "grid/plan/routing.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace tandem::grid::plan {
namespace {

/// An exchange whose words cross more links than this is put in rounds, which score faster.
constexpr Int kLinksWorthRounds = 1'000'000;
constexpr Int kMostRounds = 128;

/// Lets whichever end of a transfer has less to do issue it.
class Issuers {
 public:
  void choose(Transfer& transfer) {
    const Int words = length(transfer.from.words);
    const int links = transfer.links();
    Int& sender = load_[transfer.from.tile];
    Int& receiver = load_[transfer.to.tile];
    const Int if_pushed = sender + words * (1 + write_cycles(links));
    const Int if_pulled = receiver + words * (1 + read_cycles(links));
    // Between neighbours a pull takes no longer, and leaves a parent free to serve its others.
    transfer.pushed = links > 1 && if_pushed < if_pulled;
    (transfer.pushed ? sender : receiver) = transfer.pushed ? if_pushed : if_pulled;
  }

 private:
  std::map<Tile, Int> load_;
};

struct Ranked {
  Transfer transfer;
  int depth = 0;
};

void add_transfers(const Delivery& delivery, std::vector<Ranked>& transfers) {
  const Side source{delivery.from, runs_of(delivery.read), delivery.read_strides};
  const Side target{delivery.from, runs_of(delivery.write), delivery.write_strides};
  const size_t first = transfers.size();
  for (const Branch& branch : spanning_tree(delivery.from, delivery.to)) {
    Transfer transfer{.from = branch.parent == 0 ? source : target, .to = target};
    transfer.from.tile = branch.from;
    transfer.to.tile = branch.to;
    if (branch.parent != 0) transfer.after = first + branch.parent - 1;
    transfers.push_back({std::move(transfer), branch.depth});
  }
  const bool in_place = source.words == target.words && source.strides == target.strides;
  if (!in_place && std::ranges::contains(delivery.to, delivery.from)) {
    transfers.push_back({{.from = source, .to = target}, 1});
  }
}

/// Listing transfers by depth puts each after the one it waits for, so there is no deadlock.
Exchange exchange_of(std::span<const Delivery> deliveries, Int rounds) {
  std::vector<Ranked> ranked;
  for (const Delivery& delivery : deliveries) add_transfers(delivery, ranked);
  std::vector<size_t> order(ranked.size());
  std::ranges::iota(order, size_t{0});
  std::ranges::stable_sort(order, {}, [&](size_t index) { return ranked[index].depth; });

  Exchange exchange{.rounds = rounds};
  std::vector<size_t> listed_at(ranked.size());
  Issuers issuers;
  for (const size_t index : order) {
    Transfer& transfer = ranked[index].transfer;
    if (transfer.after) transfer.after = listed_at[*transfer.after];
    issuers.choose(transfer);
    listed_at[index] = exchange.transfers.size();
    exchange.transfers.push_back(std::move(transfer));
  }
  return exchange;
}

/// The number of rounds that leaves the fewest links to schedule, in one round and the remainder.
Int best_rounds(std::span<const Delivery> deliveries) {
  std::map<Int, Int> links_by_length;
  for (const Delivery& delivery : deliveries) {
    if (delivery.to.size() != 1) continue;
    links_by_length[std::ssize(delivery.read)] += links_between(delivery.from, delivery.to[0]);
  }
  const auto to_schedule = [&](Int rounds) {
    Int total = 0;
    for (const auto& [words, links] : links_by_length) {
      total += (words / rounds + words % rounds) * links;
    }
    return total;
  };
  Int best = 1;
  for (Int rounds = 2; rounds <= kMostRounds && to_schedule(best) > kLinksWorthRounds; ++rounds) {
    if (to_schedule(rounds) < to_schedule(best)) best = rounds;
  }
  return best;
}

/// Takes from each delivery to one tile as many words as divide into `rounds`.
std::vector<Delivery> take_whole_rounds(std::vector<Delivery>& deliveries, Int rounds) {
  std::vector<Delivery> taken;
  for (Delivery& delivery : deliveries) {
    const Int words = std::ssize(delivery.read) / rounds * rounds;
    if (delivery.to.size() != 1 || words == 0) continue;
    Delivery& part = taken.emplace_back(delivery);
    part.read.resize(words);
    part.write.resize(words);
    delivery.read.erase(delivery.read.begin(), delivery.read.begin() + words);
    delivery.write.erase(delivery.write.begin(), delivery.write.begin() + words);
  }
  std::erase_if(deliveries, [](const Delivery& delivery) { return delivery.read.empty(); });
  return taken;
}

}  // namespace

std::vector<Branch> spanning_tree(Tile root, std::span<const Tile> tiles) {
  std::vector<Branch> candidates;
  for (const Tile tile : tiles) {
    if (tile != root) candidates.push_back({.from = root, .to = tile});
  }
  const auto price = [](const Branch& b) {
    return std::pair(links_between(b.from, b.to), b.depth);
  };
  std::vector<Branch> tree;
  while (!candidates.empty()) {
    const auto cheapest = std::ranges::min_element(candidates, {}, price);
    const Branch joined = tree.emplace_back(*cheapest);
    *cheapest = candidates.back();
    candidates.pop_back();
    for (Branch& candidate : candidates) {
      const Branch through{tree.size(), joined.to, candidate.to, joined.depth + 1};
      if (price(through) < price(candidate)) candidate = through;
    }
  }
  return tree;
}

std::vector<Phase> route(std::vector<Delivery> deliveries) {
  std::vector<Phase> phases;
  const auto add = [&](std::span<const Delivery> some, Int rounds) {
    Exchange exchange = exchange_of(some, rounds);
    if (!exchange.transfers.empty()) phases.push_back({std::move(exchange)});
  };
  for (Int rounds = best_rounds(deliveries); rounds > 1; rounds = best_rounds(deliveries)) {
    add(take_whole_rounds(deliveries, rounds), rounds);
  }
  add(deliveries, 1);
  return phases;
}

}  // namespace tandem::grid::plan
