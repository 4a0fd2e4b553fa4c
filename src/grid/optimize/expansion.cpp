#include "grid/optimize/expansion.h"

#include <numeric>

namespace tandem::grid::plan {
namespace {

constexpr Int kMostNewWords = Int{1} << 23;

bool lies_in(std::span<const Hull> arrays, Int word) {
  const size_t index = index_of(arrays, word);
  return index < arrays.size() && arrays[index].low <= word;
}

}  // namespace

std::optional<Expansion> Expansion::of(const Statement& loop, std::span<const Hull> arrays,
                                       Int words) {
  Expansion result;
  result.arrays_.assign_range(arrays);
  result.records_.resize(arrays.size());
  result.trips_ = loop.count;
  const AccessMap trip(body_at(loop, 0));
  for (const Use& use : trip.uses()) {
    if (use.written && lies_in(arrays, use.word)) result.written_.push_back(use.word);
  }
  std::ranges::sort(result.written_);

  for (const Access& access : trip.accesses()) {
    if (!lies_in(arrays, access.word)) continue;
    const bool is_copied = result.has(access.word);
    bool is_mixed = false;
    for_each_point(access.sweeps, access.word, 0,
                   [&](Int word, Int) { is_mixed |= result.has(word) != is_copied; });
    if (is_mixed) return std::nullopt;
    if (!is_copied) continue;
    Int& period = result.records_[index_of(arrays, access.word)].period;
    for (const Sweep& sweep : access.sweeps) period = std::gcd(period, sweep.stride);
  }
  for (const Int word : result.written_) {
    const size_t array = index_of(arrays, word);
    Records& records = result.records_[array];
    if (records.period == 0) records.period = arrays[array].size();
    const Int field = (word - arrays[array].low) % records.period;
    records.fields.try_emplace(field, std::ssize(records.fields));
  }

  result.end_ = words;
  for (size_t array = 0; Records& records : result.records_) {
    records.first = result.end_;
    records.size = ceil_div(arrays[array++].size(), records.period) * std::ssize(records.fields);
    if (loop.count > (words + kMostNewWords - result.end_) / records.size) return std::nullopt;
    result.end_ += loop.count * records.size;
  }
  return result;
}

Address Expansion::own(Address address) const {
  const size_t array = index_of(arrays_, address.word);
  const Records& records = records_[array];
  const Int offset = address.word - arrays_[array].low;
  const Int width = std::ssize(records.fields);
  address.word =
      records.first + offset / records.period * width + records.fields.at(offset % records.period);
  for (Int& stride : address.strides) stride = stride / records.period * width;
  address.strides.resize(std::max<size_t>(address.strides.size(), 1));
  address.strides[0] = records.size;
  return address;
}

Code Expansion::applied_to(Code body) const {
  for_each_operand(body, [&](Address& address, auto) {
    if (has(address.word)) address = own(std::move(address));
  });
  return body;
}

Code Expansion::last_values() const {
  Code code;
  for (const Int word : written_) {
    const Address copy = own({word});
    code.push_back(copy_of({word}, {copy.word + (trips_ - 1) * copy.stride(0)}));
  }
  return code;
}

}  // namespace tandem::grid::plan
