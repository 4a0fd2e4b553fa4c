#include "nest/baseline_mapspace.h"

#include <algorithm>

#include "core/error.h"
#include "nest/shape.h"

namespace tandem {
namespace {

constexpr size_t kInnerLoops = 3;
constexpr uint64_t kMaxNests = 1'000'000'000;

/// The factors of one rank's loops, outer first: none, one or two.
using Factors = std::vector<int32_t>;

std::vector<int32_t> divisors(int32_t extent) {
  std::vector<int32_t> found;
  for (int32_t divisor = 1; divisor <= extent; ++divisor) {
    if (extent % divisor == 0) found.push_back(divisor);
  }
  return found;
}

std::vector<Factors> splits(int32_t extent) {
  if (extent == 1) return {Factors{}};
  std::vector<Factors> found{{extent}};
  for (const int32_t outer : divisors(extent)) {
    if (outer > 1 && outer < extent) found.push_back({outer, extent / outer});
  }
  return found;
}

/// Every sequence of ranks with these numbers of M, K and N loops.
std::vector<std::vector<Rank>> orders(size_t m, size_t k, size_t n) {
  std::vector<Rank> order(m, Rank::M);
  order.insert(order.end(), k, Rank::K);
  order.insert(order.end(), n, Rank::N);
  std::vector<std::vector<Rank>> found;
  do {
    found.push_back(order);
  } while (std::ranges::next_permutation(order).found);
  return found;
}

class BaselineMapspace final : public Mapspace {
 public:
  BaselineMapspace(const Workload& workload, Tile tile) : workload_(workload), tile_(tile) {
    for (size_t counts = 0; counts < orders_.size(); ++counts) {
      orders_[counts] = orders(counts / 9, counts / 3 % 3, counts % 3);
    }
    const auto m = int32_t(workload.m());
    const auto k_splits = splits(workload.k / tile.k);
    const auto n_splits = splits(workload.n / tile.n);
    for (const int32_t rows : divisors(m)) {
      for (const Factors& m_split : splits(m / rows)) {
        for (const Factors& k_split : k_splits) {
          for (const Factors& n_split : n_splits) add(rows, {m_split, k_split, n_split});
        }
      }
    }
  }

  [[nodiscard]] uint64_t size() const override { return size_; }

  [[nodiscard]] Nest at(uint64_t index) const override {
    const Tiling& tiling =
        *std::prev(std::ranges::upper_bound(tilings_, index, {}, &Tiling::first));
    Nest nest;
    std::array<size_t, 3> used{};
    for (const Rank rank : orders_of(tiling)[index - tiling.first]) {
      nest.push(
          {.rank = rank, .factor = tiling.splits[size_t(rank)][used[size_t(rank)]++], .level = 1});
    }
    return around_multiply(nest, tiling.rows);
  }

  [[nodiscard]] std::string name(const Nest& nest) const override {
    const auto outer = nest.loops().first(nest.depth - kInnerLoops);
    std::string text;
    for (const Loop& loop : outer) {
      text += fmt::format("{}{}{}", text.empty() ? "" : ">", "MKN"[size_t(loop.rank)], loop.factor);
    }
    return fmt::format("{} rows={}", text.empty() ? "-" : text, nest.loops()[outer.size()].factor);
  }

  [[nodiscard]] std::optional<Nest> canonical() const override {
    Nest nest;
    nest.push({.rank = Rank::N, .factor = workload_.n / tile_.n, .level = 1});
    nest.push({.rank = Rank::K, .factor = workload_.k / tile_.k, .level = 1});
    return around_multiply(nest, int32_t(workload_.m()));
  }

 private:
  /// One choice of factors; its nests are the orders of its loops, numbered from `first`.
  struct Tiling {
    uint64_t first;
    int32_t rows;
    std::array<Factors, 3> splits;
  };

  void add(int32_t rows, std::array<Factors, 3> by_rank) {
    tilings_.push_back({size_, rows, std::move(by_rank)});
    size_ += orders_of(tilings_.back()).size();
    if (size_ > kMaxNests) bad_input("{} has over {} nests", shape_text(workload_), kMaxNests);
  }

  [[nodiscard]] const std::vector<std::vector<Rank>>& orders_of(const Tiling& tiling) const {
    return orders_[9 * tiling.splits[0].size() + 3 * tiling.splits[1].size() +
                   tiling.splits[2].size()];
  }

  [[nodiscard]] Nest around_multiply(Nest nest, int32_t rows) const {
    nest.push({.rank = Rank::M, .factor = rows});
    nest.push({.rank = Rank::K, .factor = tile_.k, .spatial = true});
    nest.push({.rank = Rank::N, .factor = tile_.n, .spatial = true});
    return nest;
  }

  Workload workload_;
  Tile tile_;
  std::array<std::vector<std::vector<Rank>>, 27> orders_;
  std::vector<Tiling> tilings_;
  uint64_t size_ = 0;
};

}  // namespace

std::unique_ptr<Mapspace> make_baseline_mapspace(const Workload& workload, Tile tile) {
  if (!workload.is_plain_gemm()) {
    bad_input(
        "shape '{}': the baseline mapspace holds only single int8 GEMMs with saturated "
        "results; use a design in the tiled mapspace, such as stream",
        shape_text(workload));
  }
  if (workload.k % tile.k != 0 || workload.n % tile.n != 0) {
    bad_input(
        "shape '{}': in the baseline mapspace K must be a multiple of {} and N of {}, the "
        "sides of the tile",
        shape_text(workload), tile.k, tile.n);
  }
  return std::make_unique<BaselineMapspace>(workload, tile);
}

}  // namespace tandem
