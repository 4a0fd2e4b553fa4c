#pragma once

#include <algorithm>
#include <functional>
#include <vector>

namespace tandem::grid::plan {

/// Keeps the items that no other matches or beats on both costs, in order of rising energy.
/// `cost_of(item)` has an `energy_fj` and `cycles`. Of equal items the first stays.
template <typename Item, typename CostOf>
void keep_front(std::vector<Item>& items, CostOf cost_of) {
  std::ranges::stable_sort(items, {}, [&](const Item& item) {
    const auto cost = std::invoke(cost_of, item);
    return std::pair(cost.energy_fj, cost.cycles);
  });
  std::vector<Item> front;
  for (Item& item : items) {
    if (front.empty() ||
        std::invoke(cost_of, item).cycles < std::invoke(cost_of, front.back()).cycles) {
      front.push_back(std::move(item));
    }
  }
  items = std::move(front);
}

}  // namespace tandem::grid::plan
