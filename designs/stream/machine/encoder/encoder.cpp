#include "tandem/encoder.h"

#include <algorithm>
#include <bit>

#include "descriptor.h"
#include "schedule.h"

namespace stream {
namespace {

using Image = std::array<uint8_t, sizeof(Descriptor)>;

/// Each passes a run of rows over one tile of weights.
int64_t count_issues(const Schedule& schedule) {
  const auto& trips = schedule.trips;
  return trips[kImage] * trips[kGroup] * trips[kM] * schedule.n_blocks * trips[kK];
}

class StreamEncoder final : public tandem::Encoder {
 public:
  explicit StreamEncoder(const tandem::KnobValues& knobs)
      : machine_{.side = knobs["T"],
                 .a_rows = knobs["A_KIB"] * 1024 / knobs["T"],
                 .b_tiles = knobs["B_KIB"] * 1024 / (knobs["T"] * knobs["T"]),
                 .accumulator_rows = knobs["ACC_ROWS"],
                 .after_sum = knobs["AFTER_SUM"]} {}

  [[nodiscard]] tandem::Tile tile() const override {
    return {.k = int32_t(machine_.side), .n = int32_t(machine_.side)};
  }

  [[nodiscard]] std::vector<tandem::Cause> causes() const override {
    return {
        {"after-sum", "a bias needs AFTER_SUM of 1, and a requantised result 2"},
        {"image-size", "a side of the padded input is too long for the window's counters"},
        {"array", "the array runs K by N, and no other ranks"},
        {"split-k", "the machine has one K loop"},
        {"rows-order", "the inner of two M loops must be the innermost loop"},
        {"staging",
         "a tile is staged directly outside a loop that reads it again, or else one step ahead; "
         "B always stays for the innermost M loop"},
        {"accumulators", "the rows of partial sums inside the K loop exceed ACC_ROWS"},
        {"a-buffer", "A's tile has more rows of T than A_KIB holds"},
        {"b-buffer",
         "B's tile, with its biases and scales, has more T by T entries than B_KIB holds"},
        {"trip-count", "a loop is too long for its counter"}};
  }

  [[nodiscard]] tandem::Answer encode(const tandem::Workload& workload,
                                      const tandem::Layout& layout,
                                      const tandem::Nest& nest) const override {
    return make_schedule(machine_, workload, nest).transform([&](const Schedule& schedule) {
      const auto image =
          std::bit_cast<Image>(make_descriptor(machine_, workload, layout, schedule));
      return tandem::Program{{image.begin(), image.end()}, count_issues(schedule)};
    });
  }

  [[nodiscard]] std::string listing(std::span<const uint8_t> bytes) const override {
    Image image{};
    std::copy_n(bytes.begin(), std::min(bytes.size(), image.size()), image.begin());
    return describe(std::bit_cast<Descriptor>(image));
  }

 private:
  Machine machine_;
};

}  // namespace
}  // namespace stream

std::unique_ptr<tandem::Encoder> tandem::make_encoder(const KnobValues& knobs) {
  return std::make_unique<stream::StreamEncoder>(knobs);
}
