#include "learn/disguise.h"

namespace tandem::learn {

Draw disguised(Draw draw, const Tier& tier, LabelOrder order, Random& secret) {
  const std::size_t train_pixels = std::size_t{tier.train} * tier.features();
  const std::size_t test_pixels = std::size_t{tier.test} * tier.features();
  const bool labels_last = order == LabelOrder::last;
  const std::span<grid::Word> input = draw.input;

  const std::vector<std::uint32_t> classes = secret.permutation(kDigits);
  for (const auto labels :
       {input.subspan(train_pixels + (labels_last ? test_pixels : 0), tier.train),
        std::span(draw.labels)}) {
    for (grid::Word& label : labels) label = classes[label];
  }
  if (tier.name != "small") return draw;

  const std::vector<std::uint32_t> positions = secret.permutation(tier.features());
  std::vector<grid::Word> image;
  for (const auto pixels :
       {input.first(train_pixels),
        input.subspan(train_pixels + (labels_last ? 0 : tier.train), test_pixels)}) {
    for (std::size_t first = 0; first < pixels.size(); first += positions.size()) {
      image.assign_range(pixels.subspan(first, positions.size()));
      for (std::size_t p = 0; p < positions.size(); ++p) pixels[first + p] = image[positions[p]];
    }
  }
  return draw;
}

}  // namespace tandem::learn
