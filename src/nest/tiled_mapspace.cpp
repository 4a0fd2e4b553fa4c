// Nests are numbered, not stored. They fall into a few families, one for each array and each set of
// split ranks, and an index within a family is a mixed-radix number: a pattern of loops and staging
// levels, then a tile size for each split rank.
#include "nest/tiled_mapspace.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "nest/tiled_traffic.h"

namespace tandem {
namespace {

constexpr int64_t kLargestTile = 1024;
constexpr std::array kRanks{Rank::M, Rank::K, Rank::N};
constexpr std::array<std::array<Rank, 2>, 3> kArrayRanks{
    {{Rank::K, Rank::N}, {Rank::M, Rank::N}, {Rank::K, Rank::M}}};

template <typename Value>
struct ByRank {
  std::array<Value, kRanks.size()> values{};
  Value& operator[](Rank rank) { return values[std::to_underlying(rank)]; }
  const Value& operator[](Rank rank) const { return values[std::to_underlying(rank)]; }
};

struct Split {
  int32_t outer = 1;
  int32_t inner = 1;
};

std::vector<Split> splits_of(int64_t blocks) {
  std::vector<Split> splits;
  for (int64_t longest = 2; longest <= kLargestTile && longest < blocks; longest *= 2) {
    const int64_t tiles = ceil_div(blocks, longest);
    splits.push_back({static_cast<int32_t>(tiles), static_cast<int32_t>(ceil_div(blocks, tiles))});
  }
  return splits;
}

/// The words of one pass over a tensor, for each length of piece that a nest can give it.
class PassWords {
 public:
  PassWords() = default;
  PassWords(int64_t blocks, const auto& words_of) {
    pieces_.emplace_back(1, words_of(1));
    for (const Split& split : splits_of(blocks)) {
      pieces_.emplace_back(split.inner, words_of(split.inner));
    }
    pieces_.emplace_back(blocks, words_of(blocks));
  }

  /// Both loops of a ragged rank multiply to more than its length, which also means all of it.
  uint64_t operator()(int64_t piece) const {
    for (const auto& [length, words] : pieces_) {
      if (length >= piece) return words;
    }
    return pieces_.back().second;
  }

 private:
  std::vector<std::pair<int64_t, uint64_t>> pieces_;
};

/// The workload as one choice of the array's ranks cuts it up.
struct Blocking {
  std::array<Loop, 2> array;
  ByRank<int64_t> blocks;
  ByRank<std::vector<Split>> splits;
  PassWords a_words;
  PassWords b_words;
  PassWords c_words;
};

Blocking make_blocking(const Workload& workload, Tile tile, PortBytes ports,
                       std::array<Rank, 2> ranks) {
  ByRank<int64_t> side{{1, 1, 1}};
  side[ranks[0]] = tile.k;
  side[ranks[1]] = tile.n;
  const int64_t pixels = workload.m() / (workload.weights_per_image ? workload.images : 1);

  Blocking cut;
  cut.array = {Loop{ranks[0], tile.k, 0, true}, Loop{ranks[1], tile.n, 0, true}};
  cut.blocks[Rank::M] = ceil_div(pixels, side[Rank::M]);
  cut.blocks[Rank::K] = workload.taps() * ceil_div(workload.k, side[Rank::K]);
  cut.blocks[Rank::N] = ceil_div(workload.n, side[Rank::N]);
  for (const Rank rank : kRanks) cut.splits[rank] = splits_of(cut.blocks[rank]);
  cut.a_words = PassWords(cut.blocks[Rank::K], [&](int64_t piece) {
    return a_pass_words(workload, ports, side[Rank::K], piece);
  });
  cut.b_words = PassWords(cut.blocks[Rank::N], [&](int64_t piece) {
    return b_pass_words(workload, ports, piece * side[Rank::N]);
  });
  cut.c_words = PassWords(cut.blocks[Rank::N], [&](int64_t piece) {
    return c_pass_words(workload, ports, piece * side[Rank::N]);
  });
  return cut;
}

/// An order of loops and the two staging levels. A rank that comes twice is split.
struct Pattern {
  std::array<Rank, 2 * kRanks.size()> order{};
  uint8_t depth = 0;
  uint8_t a_stage = 0;
  uint8_t b_stage = 0;
};

/// `order` must be sorted.
std::vector<Pattern> patterns_of(std::vector<Rank> order) {
  std::vector<Pattern> patterns;
  do {
    if (std::ranges::adjacent_find(order) != order.end()) continue;
    Pattern pattern{.depth = static_cast<uint8_t>(order.size())};
    std::ranges::copy(order, pattern.order.begin());
    // Staging A outside an M loop, or B outside a K loop, would only make its tile larger.
    const auto is_level = [&](size_t stage, Rank idle) {
      return stage == order.size() || order[stage] != idle;
    };
    for (pattern.a_stage = 0; pattern.a_stage <= pattern.depth; ++pattern.a_stage) {
      for (pattern.b_stage = 0; pattern.b_stage <= pattern.depth; ++pattern.b_stage) {
        if (is_level(pattern.a_stage, Rank::M) && is_level(pattern.b_stage, Rank::K)) {
          patterns.push_back(pattern);
        }
      }
    }
  } while (std::ranges::next_permutation(order).found);
  return patterns;
}

struct Family {
  uint64_t first_index = 0;
  size_t blocking = 0;
  ByRank<bool> split;
  std::vector<Pattern> patterns;
};

class TiledMapspace final : public Mapspace {
 public:
  TiledMapspace(const Workload& workload, Tile tile, PortBytes ports)
      : zero_point_words_(workload.a_zero_point || workload.result == Result::requantised ? 1 : 0) {
    if (workload.weights_per_image && workload.images > 1) {
      outermost_.push({Rank::Image, workload.images, 2});
    }
    if (workload.groups > 1) outermost_.push({Rank::Group, workload.groups, 2});
    for (size_t blocking = 0; blocking < kArrayRanks.size(); ++blocking) {
      blockings_[blocking] = make_blocking(workload, tile, ports, kArrayRanks[blocking]);
      for (unsigned set = 0; set < 1U << kRanks.size(); ++set) {
        add_family(blocking, {{(set & 1) != 0, (set & 2) != 0, (set & 4) != 0}});
      }
    }
  }

  [[nodiscard]] uint64_t size() const override { return size_; }

  [[nodiscard]] Nest at(uint64_t index) const override {
    const Family& family =
        *std::prev(std::ranges::upper_bound(families_, index, {}, &Family::first_index));
    const Blocking& cut = blockings_[family.blocking];
    auto digits = static_cast<uint32_t>(index - family.first_index);
    const auto take = [&digits](const auto& choices) -> const auto& {
      const auto radix = static_cast<uint32_t>(choices.size());
      return choices[std::exchange(digits, digits / radix) % radix];
    };

    const Pattern& pattern = take(family.patterns);
    Nest nest = outermost_;
    nest.a_stage = nest.depth + pattern.a_stage;
    nest.b_stage = nest.depth + pattern.b_stage;
    ByRank<int32_t> inner;
    for (const Rank rank : std::span(pattern.order).first(pattern.depth)) {
      if (!family.split[rank]) {
        nest.push({rank, static_cast<int32_t>(cut.blocks[rank]), 1});
      } else if (inner[rank] != 0) {
        nest.push({rank, inner[rank], 1});
      } else {
        const Split& split = take(cut.splits[rank]);
        inner[rank] = split.inner;
        nest.push({rank, split.outer, 2});
      }
    }
    for (const Loop& loop : cut.array) nest.push(loop);
    return nest;
  }

  [[nodiscard]] std::string name(const Nest& nest) const override {
    const auto letter = [](const Loop& loop) {
      const std::string_view letters = loop.level == 2 ? "mkngi" : "MKNGI";
      return letters[std::to_underlying(loop.rank)];
    };
    const auto loops = nest.loops();
    std::string text;
    for (size_t at = 0;; ++at) {
      if (at == nest.a_stage) text += 'A';
      if (at == nest.b_stage) text += 'B';
      if (at == nest.a_stage || at == nest.b_stage) text += ':';
      if (loops[at].spatial) {
        return fmt::format("{}[{}{},{}{}]", text, letter(loops[at]), loops[at].factor,
                           letter(loops[at + 1]), loops[at + 1].factor);
      }
      fmt::format_to(std::back_inserter(text), "{}{}>", letter(loops[at]), loops[at].factor);
    }
  }

  [[nodiscard]] uint64_t port_words(const Nest& nest) const override {
    const auto loops = nest.loops();
    const std::array ranks{loops[nest.depth - 2].rank, loops[nest.depth - 1].rank};
    const Blocking& cut = blockings_[std::ranges::find(kArrayRanks, ranks) - kArrayRanks.begin()];

    int64_t a_passes = 1;
    int64_t b_passes = 1;
    int64_t a_piece = 1;
    int64_t b_piece = 1;
    int64_t c_piece = 1;
    bool summing = false;
    for (int at = outermost_.depth; at < nest.depth - 2; ++at) {
      const Loop& loop = loops[at];
      if (loop.rank == Rank::M) {
        if (at < nest.b_stage) b_passes *= loop.factor;
      } else if (loop.rank == Rank::K) {
        summing = true;
        if (at >= nest.a_stage) a_piece *= loop.factor;
      } else {
        if (at < nest.a_stage) a_passes *= loop.factor;
        if (at >= nest.b_stage) b_piece *= loop.factor;
        if (summing) c_piece *= loop.factor;
      }
    }
    return std::min(a_passes, cut.blocks[Rank::N]) * cut.a_words(a_piece) +
           std::min(b_passes, cut.blocks[Rank::M]) * cut.b_words(b_piece) + cut.c_words(c_piece) +
           zero_point_words_;
  }

 private:
  void add_family(size_t blocking, ByRank<bool> split) {
    const Blocking& cut = blockings_[blocking];
    std::vector<Rank> order;
    uint64_t tilings = 1;
    for (const Rank rank : kRanks) {
      if (cut.blocks[rank] > 1) order.push_back(rank);
      if (!split[rank]) continue;
      order.push_back(rank);
      tilings *= cut.splits[rank].size();
    }
    if (tilings == 0) return;
    std::vector<Pattern> patterns = patterns_of(order);
    if (patterns.empty()) return;
    families_.push_back({size_, blocking, split, std::move(patterns)});
    size_ += tilings * families_.back().patterns.size();
  }

  uint64_t zero_point_words_;
  Nest outermost_;
  std::array<Blocking, kArrayRanks.size()> blockings_;
  std::vector<Family> families_;
  uint64_t size_ = 0;
};

}  // namespace

std::unique_ptr<Mapspace> make_tiled_mapspace(const Workload& workload, Tile tile,
                                              PortBytes ports) {
  return std::make_unique<TiledMapspace>(workload, tile, ports);
}

}  // namespace tandem
